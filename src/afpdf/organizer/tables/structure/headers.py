"""Find and mark the headers of a table that has no tags to say so."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter

from afpdf.organizer.geometry.measures import MAX_HEAD_LINES
from afpdf.organizer.tables.area import Divider
from afpdf.organizer.tables.content import AMOUNT, is_number, is_period
from afpdf.organizer.tables.measures import MAX_LABEL_LINES, MAX_ROW_LINES
from afpdf.organizer.tables.structure.columns import Columns, ColumnText, has_values
from afpdf.organizer.types.grid import Grid, GridCell

# What looks like a value and names a column: "(1)" or "%".
_COLUMN_NUMBER = re.compile(r"[(\[]\D*\d?\D*[)\]]|\D*%\D*")


def header_lines(columns: Columns, ruled: list[Divider]) -> int:
    """How many rows of text the header has: those above a rule across the table, or above the first numbers."""
    rows = columns.rows
    if columns.count > 1 and all(row[-1].last == 0 for row in rows):  # prompts beside cells to fill in
        return 0
    data = next((at for at in range(len(rows)) if _opens_body(rows, at)), len(rows))
    if count := _lines_above_rule(columns, ruled, data):
        return count
    if data == len(rows):
        return 0
    wraps = data > 0 and rows[data - 1][0].first > 0  # a cell of the row above, and no label
    stub = min(columns.of_values - {0}, default=1)
    while data and rows[data - 1][-1].first < stub and (len(rows[data - 1]) == 1 or rows[data - 1][-1].first == 0):
        data -= 1  # the label of the first group, or the first lines of a row's label
    if _is_too_tall(rows[:data]) or (
        data > MAX_HEAD_LINES and sum([row[0].first == 0 for row in rows[:data]]) > MAX_LABEL_LINES
    ):
        return 0
    above = rows[
        : max(data - 1 + (wraps and len(rows[data]) == 1), 0)
    ]  # the last row of a header may be numbers, such as the values of a parameter
    is_body = any(_is_data(row) or 2 * sum([one.valued for one in row[1:]]) > len(row) for row in above)
    names = [row for row in rows[:data] if len(row) == columns.count == 2 and row[0].line.text[0].isupper()]
    is_list = len(names) > 1 and not rows[0][-1].line.font.bold  # names and values, of which the first are words
    return 0 if is_body or is_list else data


def _is_too_tall(rows: list[list[ColumnText]]) -> bool:
    """Counted by column, since headers that are centred in their height have many baselines between them."""
    if len(rows) <= MAX_ROW_LINES:
        return False
    lines = Counter([piece.first for row in rows for piece in row])
    return lines[0] > MAX_LABEL_LINES or max(lines.values()) > MAX_ROW_LINES


def _opens_body(rows: list[list[ColumnText]], at: int) -> bool:
    """Whether a row has a label and values. They may stand between the two lines of their label."""
    row = rows[at]
    if 1 < at < len(rows) - 1 and row[0].first and rows[at - 1][-1].last == rows[at + 1][-1].last == 0:
        row = [*rows[at - 1], *row]
    return (_is_data(row) and (at > 0 or _is_amounts(row))) or (at > 0 and _is_under_names(row, rows[at - 1]))


def _is_under_names(row: list[ColumnText], above: list[ColumnText]) -> bool:
    """Whether a row has a label and plain numbers, perhaps with units, each under a bold header of its own."""
    if row[0].first or len(row) <= 2 or not all(piece.line.font.bold and not piece.numeric for piece in above):
        return False
    names = {piece.first for piece in above}
    entries = [piece.line for piece in row[1:] if piece.first in names and not piece.line.font.bold]
    measures = sum([line.text[0].isdigit() and not is_period(line.text) for line in entries])
    return measures == len(row) - 1


def _lines_above_rule(columns: Columns, ruled: list[Divider], data: int) -> int:
    """A rule under a title or a few spanning headers does not end the header."""
    rows = columns.rows
    heights = [row[0].line.y_mid for row in rows]
    merged = sum([not wall.walls(heights[0]) for wall in columns.dividers if any(one.drawn for one in wall.rulings)])
    for divider in ruled:
        if all(divider.walls((low + high) / 2) for low, high in columns.extents):
            count = bisect_left(heights, divider.at)
            is_drawn = data == 0 or any(one.drawn for one in divider.rulings)  # the first stripe may start a row lower
            if (
                _is_too_tall(rows[:count])
                or count == len(rows)
                or any(map(_is_amounts, rows[:count]))
                or (count > 1 and all(map(_is_named_value, rows[:count])))
                or (data < count - is_drawn and _is_data(rows[count - 1]))
                or (0 < data < count and _is_under_names(rows[data], rows[data - 1]))
            ):
                break
            headed = {piece.first for row in rows[:count] for piece in row}
            if data < len(rows) and _carries_header_on(rows[count:data]):
                continue
            if (
                2 * len(headed) > max(columns.count - merged, 2)
                or (len(rows[count]) == 1 and not rows[count][0].first)
                or _is_data(rows[count])
            ):
                return _without_group_label(rows, count, ruled, divider)
    return 0


def _carries_header_on(rows: list[list[ColumnText]]) -> bool:
    """Whether the few rows between a rule and the first values name columns too, or give their date or unit."""
    if not 0 < len(rows) <= MAX_HEAD_LINES + 1 or any(map(has_values, rows)):
        return False
    texts = [piece.line.text for piece in rows[0][1:]]
    dated = len(texts) > 1 and (
        all(map(is_period, texts)) or (len(set(texts)) == 1 and all(len(row) == 1 for row in rows[1:]))
    )
    return dated or (rows[0][0].first > 0 and any(len(row) > 1 for row in rows[:2]))


def _without_group_label(rows: list[list[ColumnText]], count: int, ruled: list[Divider], foot: Divider) -> int:
    """Under the rules of the column headers, or where only a stripe ends them, a lone label heads the first group."""
    last = max([at for at, row in enumerate(rows[:count]) if row[-1].first], default=count - 1)
    if last >= count - 1:
        return count
    top, bottom = rows[last][-1].line.y_mid, rows[last + 1][0].line.y_mid
    underlined = any(top < one.at < bottom for one in ruled)
    striped = not any(ruling.drawn for ruling in foot.rulings) and rows[last][0].first > 0
    return last + 1 if underlined or striped or rows[count - 1][0].line.text[-1] == ":" else count


def _is_named_value(row: list[ColumnText]) -> bool:
    return len(row) == 2 and row[0].line.font.bold and not row[1].line.font.bold


def _is_amounts(row: list[ColumnText]) -> bool:
    """Whether a row has numbers that no header has: sums of money, or thousands."""
    return (
        _is_data(row)
        and all(piece.valued for piece in row[1:])
        and any(AMOUNT.search(piece.line.text) for piece in row[1:])
    )


def _is_data(row: list[ColumnText]) -> bool:
    if row[0].first or len(row) < 2:
        return False
    return 2 * sum([one.valued and not _COLUMN_NUMBER.fullmatch(one.line.text) for one in row[1:]]) >= len(row) - 1


def mark_headers(grid: Grid, head: int) -> None:
    """`head` rows lie above the header's rule or the first numbers. A span that starts there carries the header on."""
    head = head or int(_is_emphasised([cell for cell in grid.cells if cell.row == 0]))
    if head == 1 and _pairs_names_with_values(grid):
        head = 0
    for cell in grid.cells:
        if cell.row < head < cell.row + cell.row_span < grid.rows:
            head = cell.row + cell.row_span
    body = [cell for cell in grid.cells if cell.row >= head and cell.lines]
    stub = _has_stub(body)
    for cell in grid.cells:
        if cell.row < head:
            cell.role = "corner" if stub and cell.column == 0 and not cell.lines else "column_header"
        elif cell.column == 0 and cell.lines:
            if cell.column_span == grid.columns:
                cell.role = "section"
            elif stub:
                cell.role = "row_header"


def _pairs_names_with_values(grid: Grid) -> bool:
    """Whether the first of two columns is bold from the top, and the first value is plain."""
    if grid.columns != 2 or len(grid.cells) < 2 or grid.cells[1].row or not grid.cells[0].lines:
        return False
    value = grid.cells[1].lines
    return _is_emphasised([cell for cell in grid.cells if not cell.column]) and bool(value) and not value[0].font.bold


def _is_emphasised(cells: list[GridCell]) -> bool:
    return any(cell.lines for cell in cells) and all(line.font.bold for cell in cells for line in cell.lines)


def _has_stub(body: list[GridCell]) -> bool:
    """Whether the first column names the rows: it is bold where the rest is not, or has words beside numbers."""
    first, rest = [cell for cell in body if cell.column == 0], [cell for cell in body if cell.column]
    if _is_emphasised(first) and not _is_emphasised(rest):
        return True
    return 2 * sum([is_number(cell.text) for cell in first]) < len(first) and 2 * sum(
        [is_number(cell.text) for cell in rest]
    ) > len(rest)
