"""Take a caption and notes out of a grid whose frame or tags enclose them."""

from __future__ import annotations

from statistics import median_low

from afpdf.model.geometry import union
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.lexicon.notes import NOTE_OPENING
from afpdf.organizer.tables.content import is_prose
from afpdf.organizer.types.grid import Grid, GridCell
from afpdf.organizer.types.line import Line, same_size


def trim(grid: Grid) -> tuple[int, list[Line]]:
    """Remove those rows. Return how many went from the top, and the lines of all."""
    first, last = _lone_cell(grid, 0), grid.rows
    top = int(first is not None and caption_kind(first.text) == "table")
    while (cell := _lone_cell(grid, last - 1)) and _is_note(cell, grid, captioned=bool(top)):
        last -= 1
    if not top and last == grid.rows:
        return 0, []
    kept = [cell for cell in grid.cells if top <= cell.row < last]
    if last - top < 2 or any(cell.row + cell.row_span > last for cell in kept):
        return 0, []
    freed = [line for cell in grid.cells if not top <= cell.row < last for line in cell.lines]
    for cell in kept:
        cell.row -= top
    grid.cells, grid.rows, grid.box = kept, last - top, union([cell.box for cell in kept])
    return top, freed


def _lone_cell(grid: Grid, row: int) -> GridCell | None:
    """The only text of a row, if it reaches across the table."""
    cells = [cell for cell in grid.cells if cell.row == row and cell.lines]
    return (
        cells[0] if len(cells) == 1 and cells[0].row_span == 1 and 2 * cells[0].column_span > grid.columns > 1 else None
    )


def _is_note(cell: GridCell, grid: Grid, *, captioned: bool) -> bool:
    """A note opens with a mark or a keyword, or is a sentence in smaller type or in one frame with the caption."""
    line = min(cell.lines, key=lambda line: (line.y0, line.x0))
    if line.spans[0].shift > 0 or NOTE_OPENING.match(line.text):
        return True
    size = median_low([other.size for other in grid.lines])
    return is_prose(line) and (captioned or (line.size < size and not same_size(line.size, size)))
