"""Join the grids of consecutive pages into one `Table`."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.article import COLUMN_HEADERS, Cell, Furniture, Region, Table
from afpdf.organizer.tables.continuation import breaks_row, repeated_rows
from afpdf.organizer.types.grid import Grid, GridCell
from afpdf.organizer.wording.runs import Wording

Parts = list[tuple[Grid, GridCell]]  # of one cell, page by page


def build_table(grids: Sequence[Grid], wording: Wording) -> tuple[Table, list[Furniture]]:
    """One table with a region for each grid, and the header rows that the later grids repeat."""
    placed: list[tuple[int, Parts]] = []  # each cell with its row in the table
    latest: dict[int, Parts] = {}  # the lowest cell of each column so far
    regions: list[Region] = []
    furniture: list[Furniture] = []
    rows = 0
    for at, grid in enumerate(grids):
        repeated = repeated_rows(grids[0], grid) if at else 0
        first = repeated + bool(at and breaks_row(grids[at - 1], grid, repeated))
        for cell in grid.cells:
            if cell.row >= first:
                latest[cell.column] = [(grid, cell)]
                placed.append((rows + cell.row - first, latest[cell.column]))
            elif cell.lines and cell.row >= repeated:
                latest[max([column for column in latest if column <= cell.column])].append((grid, cell))
            elif cell.lines:
                runs, own = wording.cell([(grid, cell)])
                furniture.append(Furniture(regions=own, runs=runs, role="table_header"))
        regions.append(grid.sheet.region(grid.box, rows, rows + grid.rows - first))
        rows += grid.rows - first
    cells = [_cell(parts, row, wording, on_first_page=parts[0][0] is grids[0]) for row, parts in placed]
    return Table(regions=regions, rows=rows, columns=max(grid.columns for grid in grids), cells=cells), furniture


def _cell(parts: Parts, row: int, wording: Wording, *, on_first_page: bool) -> Cell:
    """On later pages only tags make a header, since any row may come to stand at the top."""
    grid, cell = parts[0]
    runs, regions = wording.cell(parts)
    guessed = not on_first_page and grid.element is None and cell.role in COLUMN_HEADERS
    return Cell(
        regions=regions,
        runs=runs,
        rtl=grid.sheet.frame.mirrored,
        row=row,
        column=cell.column,
        row_span=cell.row_span,
        column_span=cell.column_span,
        role="data" if guessed else cell.role,
    )
