"""Run the detectors over a document's sheets: tags first, then rules, then alignment."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, pairwise

from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import StructElement
from afpdf.model.geometry import Box, union
from afpdf.model.options import Limits, Processing
from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import SMALL_TYPE
from afpdf.organizer.tables.area import SheetIndex, shapes_outside
from afpdf.organizer.tables.checks.candidate import Candidate
from afpdf.organizer.tables.checks.decision import Origin, is_hopeless, is_table
from afpdf.organizer.tables.checks.lookalikes import is_artwork
from afpdf.organizer.tables.content import is_number, is_prose
from afpdf.organizer.tables.continuation import continues
from afpdf.organizer.tables.measures import FEW_SHARE, MIN_CELL_EM, MIN_ROWS
from afpdf.organizer.tables.regions.growth import grown
from afpdf.organizer.tables.regions.headed import headed_boxes
from afpdf.organizer.tables.regions.page_columns import column_halves
from afpdf.organizer.tables.regions.rule_stacks import find_stacks
from afpdf.organizer.tables.regions.ruled import captioned_boxes, ruled_boxes, twin_boxes
from afpdf.organizer.tables.regions.runs import place_of, value_runs, word_runs
from afpdf.organizer.tables.structure.cells import lay_out
from afpdf.organizer.tables.structure.columns import KnownRows, find_columns
from afpdf.organizer.tables.structure.headers import mark_headers
from afpdf.organizer.tables.structure.padding import drop_padding
from afpdf.organizer.tables.structure.rows import find_rows
from afpdf.organizer.tables.structure.trim import trim
from afpdf.organizer.tables.tagged import (
    TaggedTable,
    holds_ruled_table,
    lines_by_cell,
    misplaces_values,
    rows_by_page,
    tagged_grid,
    tagged_tables,
)
from afpdf.organizer.types.grid import Grid, GridCell, TooLarge
from afpdf.organizer.types.line import FontStyle, Line, box_of
from afpdf.organizer.types.sheet import Sheet

# A page with more places that look like a table is a drawing or a sheet of labels.
MAX_PLACES = 100
# Places overlap, as a frame and the grid in it do. Those of a sheet may hold its text this many times over.
MAX_READINGS = 8


def find_tables(
    sheets: Sequence[Sheet],
    structure: Sequence[StructElement],
    body: FontStyle,
    processing: Processing,
    limits: Limits,
) -> tuple[list[Grid], list[Diagnostic]]:
    """The tables of each sheet, from the top down. Their lines, rules and fills are taken off it."""
    if not processing.tables:
        return [], []
    tagged = rows_by_page(tagged_tables(structure)) if processing.use_tags else {}
    pages = None if processing.pages_with_tables is None else set(processing.pages_with_tables)
    searches = [_Search(sheet, body, limits.max_table_cells) for sheet in sheets]
    too_large: set[int] = set()
    for sheet, search in zip(sheets, searches, strict=True):
        searched = pages is None or sheet.number in pages
        search.read_tags(tagged.get(sheet.number, ()), audit=searched)
        if searched:
            search.read_geometry()
        if search.set_aside:
            sheet.give_back(search.set_aside)
            too_large.add(sheet.number)
    for earlier, later in pairwise(searches) if processing.join_pages else ():
        earlier.meet(later)
    grids = [grid for search in searches for grid in sorted(search.grids, key=lambda grid: (grid.box.y0, grid.box.x0))]
    if not too_large:
        return grids, []
    message = (
        f"A table with more than {limits.max_table_cells} cells on a page was read as text. "
        "Raise limits.max_table_cells to keep its grid."
    )
    return grids, [Diagnostic("table_too_large", "warning", message, tuple(sorted(too_large)))]


def _is_name(cell: GridCell) -> bool:
    return bool(cell.lines) and not is_number(cell.text) and not is_prose(cell.lines[0])


class _Search:
    """The tables found on one sheet, and the lines of those that are too large, kept from the later detectors."""

    def __init__(self, sheet: Sheet, body: FontStyle, max_cells: int) -> None:
        self._sheet, self._body, self._max_cells = sheet, body, max_cells
        self._allowance = MAX_READINGS * len(sheet.lines)
        self._rows: KnownRows = {}
        self._doubted: list[Grid] = []
        self._tried: set[tuple[Box, Origin, int]] = set()
        self._remnants: dict[Grid, list[Line]] = {}  # boxed rows that are too few to be a table by themselves
        self.grids: list[Grid] = []
        self.set_aside: list[Line] = []

    def read_tags(self, tables: Sequence[TaggedTable], *, audit: bool) -> None:
        lines = lines_by_cell(self._sheet, tables) if tables else {}
        for table in tables:
            try:
                grid = tagged_grid(self._sheet, table, lines, self._max_cells)
                if grid and audit and (misplaces_values(grid) or holds_ruled_table(table, grid)):
                    self._doubted.append(grid)
                elif grid:
                    self._keep(grid, grid.lines, head=0)
            except TooLarge:
                self._put_aside([line for row in table.rows for cell in row for line in lines.get(cell, ())])

    def read_geometry(self) -> None:
        index = SheetIndex(self._sheet, self._body)
        stacks = find_stacks(index)
        for box in islice(captioned_boxes(index, stacks), MAX_PLACES):
            self._try(index, box, Origin.RULES)
        runs, found = value_runs(index)[:MAX_PLACES], len(self.grids)
        for run in runs:
            if run.is_totals:
                self._try(index, run.box, Origin.TOTALS)
        for run in runs:
            if place := place_of(index, run, runs, stacks):
                self._try(index, place, Origin.VALUES)
        for box in islice(ruled_boxes(index, stacks), MAX_PLACES):
            self._try(index, box, Origin.RULES)
        for box in islice(headed_boxes(index), MAX_PLACES):
            self._try(index, box, Origin.HEADER)
        for run in value_runs(index)[:MAX_PLACES] if runs and len(self.grids) > found else runs:
            self._try(index, run.box, Origin.VALUES)
        for grid in self._doubted:
            self._try(index, grid.box, Origin.TAGS)
        for run in word_runs(index)[:MAX_PLACES]:
            self._try(index, run.box, Origin.ALIGNMENT)
        self._rows.clear()

    def meet(self, following: _Search) -> None:
        """Keep the remnant that a page's end has cut from a table, on either side of it."""
        if not (self._remnants or following._remnants):
            return
        last, first = self._at_edge(top=False), following._at_edge(top=True)
        if last and first and continues(last, first):
            for search, grid in ((self, last), (following, first)):
                if grid not in search.grids:
                    is_header = grid is last and grid.rows == 1 and all(map(_is_name, grid.cells))
                    search._keep(grid, search._remnants[grid], head=int(is_header))

    def _at_edge(self, *, top: bool) -> Grid | None:
        """The grid or remnant that no body text comes before, or after."""
        free = [one for one in self._remnants if not any(one.box.shared_area(grid.box) for grid in self.grids)]
        sign = 1 if top else -1
        grid = min([*self.grids, *free], key=lambda grid: sign * grid.box.y0, default=None)
        if grid is None:
            return None
        edge, least = grid.box.y0 if top else grid.box.y1, SMALL_TYPE * self._body.size
        return (
            None if any(sign * line.y_mid < sign * edge and line.size > least for line in self._sheet.lines) else grid
        )

    def _try(self, index: SheetIndex, box: Box, origin: Origin) -> None:
        lines = index.lines_in(box)
        overlaps = any(holds_most(box, grid.box, FEW_SHARE) for grid in self.grids)
        if overlaps or not 0 < len(lines) <= self._allowance or (box, origin, len(lines)) in self._tried:
            return
        self._tried.add((box, origin, len(lines)))
        self._allowance -= len(lines)
        shading = origin is Origin.RULES or origin is Origin.ALIGNMENT
        area = index.area(box, lines, shading=shading)
        if is_artwork(area) or is_hopeless(index, area, origin):
            return
        columns = find_columns(area, self._rows)
        if columns.count < 2 and not area.vertical.members:
            return
        if origin is not Origin.TOTALS and (larger := grown(index, area, columns)) != box:
            lines = index.lines_in(larger)
            area = index.area(union([larger, box_of(lines)]), lines, shading=shading)
            if (larger, origin, len(lines)) in self._tried or is_hopeless(index, area, origin):
                return
            self._tried.add((larger, origin, len(lines)))
            columns = find_columns(area, self._rows)
        if origin in (Origin.VALUES, Origin.ALIGNMENT) and (halves := column_halves(index, lines)):
            for half in halves if origin is Origin.VALUES else ():  # words line up in loosely set text too
                self._try(index, half, origin)
            return
        try:
            grid, head = lay_out(area, columns, find_rows(area, columns), self._max_cells)
        except TooLarge:
            self._put_aside(lines)
        else:
            if origin is Origin.RULES and (halves := twin_boxes(index, grid)):
                for half in halves:
                    self._try(index, half, origin)
                return
            if not is_table(Candidate(index, area, grid, head), origin):
                walls = sum([one.drawn for one in area.vertical.members])
                if origin is Origin.RULES and grid.rows <= MIN_ROWS and walls > grid.columns > 1:
                    self._remnants[grid] = lines
                return
            typed = [one for one in index.fillers if grid.box.grown(area.em / 2).holds(one.x_mid, one.baseline)]
            self._keep(grid, lines + typed, head)
        index.refresh()

    def _keep(self, grid: Grid, lines: list[Line], head: int) -> None:
        sheet = self._sheet
        sheet.take(lines)
        head = drop_padding(grid, head)
        top, freed = trim(grid)
        if freed:
            sheet.give_back(freed)
        if all(cell.role == "data" for cell in grid.cells):
            mark_headers(grid, max(head - top, 0))
        outline = grid.box.grown(MIN_CELL_EM * self._body.size)
        sheet.rules, sheet.fills = shapes_outside(outline, sheet.rules), shapes_outside(outline, sheet.fills)
        self.grids.append(grid)

    def _put_aside(self, lines: list[Line]) -> None:
        self._sheet.take(lines)
        self.set_aside += lines
