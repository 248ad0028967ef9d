"""Join the grids of consecutive pages into one `Table`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from afpdf.model.article import COLUMN_HEADERS, Cell, Furniture, Region, Run, Table
from afpdf.organizer.types.grid import Grid, GridCell
from afpdf.organizer.wording.runs import Wording


def continues(earlier: Grid, later: Grid) -> bool:
    """Whether a grid that opens a page carries on the one that closed the page before."""
    if earlier.element is not None and later.element is not None:
        return earlier.element == later.element
    if earlier.columns != later.columns:
        return False
    if _repeated_rows(earlier, later):
        return True
    return not _has_own_header(later) and _columns_agree(earlier, later)


def _has_own_header(grid: Grid) -> bool:
    """Whether the first row is bold throughout. A rule under it proves nothing, as every row may have one."""
    first = [cell for cell in grid.cells if cell.row == 0 and cell.lines]
    return len(first) > 1 and all(cell.role == "column_header" and cell.lines[0].font.bold for cell in first)


def _columns_agree(earlier: Grid, later: Grid) -> bool:
    """Whether each column lies under its namesake, allowing for the margins of facing pages."""
    above, below = _column_extents(earlier), _column_extents(later)
    return any(
        all(x0 + shift < above[at][1] and above[at][0] < x1 + shift for at, (x0, x1) in below.items() if at in above)
        for shift in (0, earlier.box.x0 - later.box.x0)
    )


def _column_extents(grid: Grid) -> dict[int, tuple[float, float]]:
    extents: dict[int, tuple[float, float]] = {}
    for cell in grid.cells:
        if cell.column_span == 1 and cell.lines:
            x0, x1 = extents.get(cell.column, (cell.box.x0, cell.box.x1))
            extents[cell.column] = min(x0, cell.box.x0), max(x1, cell.box.x1)
    return extents


def _repeated_rows(first: Grid, later: Grid) -> int:
    """How many rows at the top of `later` repeat those of `first`. No span reaches out of them."""
    most = min(max(first.header_rows, later.header_rows, 1), later.rows - 1)
    upper, lower = (groupby(grid.cells, key=attrgetter("row")) for grid in (first, later))
    count = reach = 0
    for (_, originals), (row, group) in zip(upper, lower, strict=False):
        cells = list(group)
        if row >= most or _wording(originals) != _wording(cells):
            break
        reach = max([reach, *[row + cell.row_span for cell in cells]])
        if reach <= row + 1:
            count = row + 1
    return count


def _wording(cells: Iterable[GridCell]) -> list[str]:
    return ["".join(cell.text.split()) for cell in cells if cell.lines]


def build_table(grids: Sequence[Grid], wording: Wording) -> tuple[Table, list[Furniture]]:
    """One table with a region for each grid, and the header rows that the later grids repeat."""
    cells: list[Cell] = []
    regions: list[Region] = []
    furniture: list[Furniture] = []
    rows = 0
    for grid in grids:
        repeated = 0 if grid is grids[0] else _repeated_rows(grids[0], grid)
        guessed_header = grid is not grids[0] and grid.element is None
        for source in grid.cells:
            cell = _cell(grid, source, rows - repeated, wording)
            if source.row >= repeated:
                if guessed_header and cell.role in COLUMN_HEADERS:
                    cell.role = "data"
                cells.append(cell)
            elif cell.runs:
                furniture.append(Furniture(regions=cell.regions, runs=cell.runs, role="table_header"))
        regions.append(grid.sheet.region(grid.box, rows, rows + grid.rows - repeated))
        rows += grid.rows - repeated
    return Table(regions=regions, rows=rows, columns=max(grid.columns for grid in grids), cells=cells), furniture


def _cell(grid: Grid, cell: GridCell, first_row: int, wording: Wording) -> Cell:
    runs: list[Run] = wording.cell(grid.sheet, cell.lines) if cell.lines else []
    return Cell(
        regions=[grid.sheet.region(cell.box, 0, sum([len(run.text) for run in runs]))],
        runs=runs,
        rtl=grid.sheet.frame.mirrored,
        row=first_row + cell.row,
        column=cell.column,
        row_span=cell.row_span,
        column_span=cell.column_span,
        role=cell.role,
    )
