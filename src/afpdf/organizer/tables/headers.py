"""Mark the headers of a table that has no tags to say so."""

from __future__ import annotations

from collections import Counter

from afpdf.organizer.tables.content import is_figure
from afpdf.organizer.tables.grid import Grid, GridCell


def mark_headers(grid: Grid, head: int) -> None:
    """`head` rows lie above the header's rule or the first figures. A span that starts there carries the header on."""
    head = head or int(_is_emphasised([cell for cell in grid.cells if cell.row == 0]))
    for cell in grid.cells:
        if cell.row < head < cell.row + cell.row_span < grid.rows:
            head = cell.row + cell.row_span
    body = [cell for cell in grid.cells if cell.row >= head and cell.lines]
    stub = _has_stub(body)
    filled = Counter([cell.row for cell in body])
    for cell in grid.cells:
        if cell.row < head:
            cell.role = "corner" if stub and cell.column == 0 and not cell.lines else "column_header"
        elif cell.column == 0 and cell.lines:
            if cell.column_span == grid.columns and filled[cell.row] == 1:
                cell.role = "section"
            elif stub:
                cell.role = "row_header"


def _is_emphasised(cells: list[GridCell]) -> bool:
    lines = [line for cell in cells for line in cell.lines]
    return bool(lines) and all(line.look.bold for line in lines)


def _has_stub(body: list[GridCell]) -> bool:
    """Whether the first column names the rows: it is bold where the rest is not, or has words beside figures."""
    first, rest = [cell for cell in body if cell.column == 0], [cell for cell in body if cell.column]
    if _is_emphasised(first) and not _is_emphasised(rest):
        return True
    return 2 * sum([is_figure(cell.text) for cell in first]) < len(first) and 2 * sum(
        [is_figure(cell.text) for cell in rest]
    ) > len(rest)
