"""Take out the rows and columns that only make space."""

from __future__ import annotations

from bisect import bisect_left
from operator import attrgetter, itemgetter

from afpdf.organizer.geometry.measures import MAX_INDENT_EM
from afpdf.organizer.types.grid import Grid


def drop_padding(grid: Grid, head: int) -> int:
    """Remove them, and return how many rows the header keeps. Empty rows between rules stay, for filling in."""
    filled = [cell for cell in grid.cells if cell.lines]
    if grid.element is None:
        if len(grid.cells) == grid.rows * grid.columns or not grid.sheet.is_boxed(filled[0].lines[0]):
            return head
        empty, em = [cell for cell in grid.cells if not cell.lines], filled[0].lines[0].size
        low = {cell.row for cell in empty if cell.box.height < em}
        narrow = {cell.column for cell in empty if cell.box.width < MAX_INDENT_EM * em}
        rows = _slivers({(cell.row, cell.row_span) for cell in filled}, low)
        columns = _slivers({(cell.column, cell.column_span) for cell in filled}, narrow)
    else:
        used = {row for cell in filled for row in range(cell.row, cell.row + cell.row_span)}
        rows, columns = [row for row in range(max(used)) if row not in used], []
        if not rows or grid.sheet.is_boxed(filled[0].lines[0]):
            return head
    for cell in grid.cells:
        cell.row, cell.row_span = _without(rows, cell.row, cell.row_span)
        cell.column, cell.column_span = _without(columns, cell.column, cell.column_span)
    kept = [cell for cell in grid.cells if cell.row_span and cell.column_span]
    grid.cells = sorted(kept, key=attrgetter("row", "column"))
    grid.rows, grid.columns = grid.rows - len(rows), grid.columns - len(columns)
    return head - bisect_left(rows, head)


def _slivers(extents: set[tuple[int, int]], empty: set[int]) -> list[int]:
    """Where thin `empty` cells start that texts span and none needs, as around a table in a cell."""
    needed: set[int] = set()
    spanned: set[int] = set()
    for start, span in sorted(extents, key=itemgetter(1, 0)):
        spanned.update(range(start, start + span))
        if needed.isdisjoint(range(start, start + span)):
            needed.add(start)
    return sorted(empty & spanned - needed)


def _without(dropped: list[int], start: int, span: int) -> tuple[int, int]:
    before, through = bisect_left(dropped, start), bisect_left(dropped, start + span)
    return start - before, span - (through - before)
