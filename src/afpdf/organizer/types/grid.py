"""The grid that every detector produces: one table on one sheet, in reading coordinates."""

from __future__ import annotations

from msgspec import Struct

from afpdf.model.article import COLUMN_HEADERS, CellRole
from afpdf.model.geometry import Box
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.sheet import Sheet


class GridCell(Struct, eq=False, gc=False):
    """A cell and the fragments in it. An empty cell has none."""

    row: int
    column: int
    row_span: int
    column_span: int
    box: Box
    lines: list[Line]
    role: CellRole = "data"

    @property
    def text(self) -> str:
        return self.lines[0].text if len(self.lines) == 1 else " ".join([line.text for line in self.lines])


class Grid(Struct, eq=False):
    """Cells are in row order and never overlap. `element` is the structure element of a tagged table."""

    sheet: Sheet
    box: Box
    rows: int
    columns: int
    cells: list[GridCell]
    element: int | None = None
    opens_mid_row: bool = False  # the tags say that its first row began on the page before

    @property
    def lines(self) -> list[Line]:
        return [line for cell in self.cells for line in cell.lines]

    @property
    def header_rows(self) -> int:
        """How many rows at the top hold column headers."""
        count = 0
        for cell in self.cells:
            if cell.row > count:
                break
            if cell.role in COLUMN_HEADERS:
                count = max(count, cell.row + cell.row_span)
        return count


class TooLarge(Exception):
    """A candidate has more grid positions than the limit allows."""
