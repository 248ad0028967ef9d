"""Read tables from the structure tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from afpdf.model.article import CellRole
from afpdf.model.evidence import Mark, StructElement
from afpdf.model.geometry import Box, union
from afpdf.organizer.tables.checks.doubts import holds_several_values
from afpdf.organizer.tables.content import AMOUNT, is_one_value, is_period, is_value
from afpdf.organizer.tables.measures import FEW_SHARE, SLACK_PT
from afpdf.organizer.types.grid import Grid, GridCell, TooLarge
from afpdf.organizer.types.line import Line, box_of
from afpdf.organizer.types.sheet import Sheet

_NOWHERE = Box(0, 0, 0, 0)
_HEADINGS = frozenset({"H", "H1", "H2", "H3", "H4", "H5", "H6"})


class TaggedCell(Struct, eq=False):
    """A `TH` or `TD`, with the marked content anywhere below it."""

    element: StructElement
    marks: list[Mark]
    roles: set[str]
    in_head: bool


class TaggedTable(Struct, eq=False):
    """A `Table` element as rows of cells."""

    index: int
    rows: list[list[TaggedCell]]
    opens_mid_row: bool = False  # its first row began on an earlier page


def tagged_tables(structure: Sequence[StructElement]) -> list[TaggedTable]:
    """The outermost tables that arrange data. A table inside one of their cells is that cell's text."""
    tables: list[TaggedTable] = []
    nested: set[int] = set()
    for index, element in enumerate(structure):
        if element.role == "Table" and index not in nested:
            inside: set[int] = set()
            table = TaggedTable(index, list(_rows(structure, index, inside)))
            if not _is_layout(table):
                tables.append(table)
                nested |= inside
    return tables


def _below(structure: Sequence[StructElement], index: int, stop: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """The nearest descendants with one of the `stop` roles, in order, each with the role of its parent."""
    stack = [(child, "") for child in reversed(structure[index].children)]
    while stack:
        child, parent = stack.pop()
        if isinstance(child, int):
            element = structure[child]
            if element.role in stop:
                yield child, parent
            elif element.role != "Table":
                stack += [(grandchild, element.role) for grandchild in reversed(element.children)]


def _rows(structure: Sequence[StructElement], table: int, inside: set[int]) -> Iterator[list[TaggedCell]]:
    for row, section in sorted(_below(structure, table, ("TR",)), key=lambda found: found[1] == "TFoot"):
        yield [_cell(structure, cell, section == "THead", inside) for cell, _ in _below(structure, row, ("TH", "TD"))]


def _cell(structure: Sequence[StructElement], index: int, in_head: bool, inside: set[int]) -> TaggedCell:
    cell = TaggedCell(structure[index], [], set(), in_head)
    stack = list(cell.element.children)
    while stack:
        child = stack.pop()
        if isinstance(child, int):
            stack += structure[child].children
            cell.roles.add(structure[child].role)
            inside.add(child)
        else:
            cell.marks.append(child)
    return cell


def _is_layout(table: TaggedTable) -> bool:
    """Whether a table only places things on the page: one row or column, or sections and tables in its cells."""
    filled = [[cell for cell in row if cell.marks] for row in table.rows]
    if sum(map(bool, filled)) < 2 or max(map(len, table.rows)) < 2:
        return True
    cells = [cell for row in filled for cell in row]
    if any(cell.element.role == "TH" for cell in cells):
        return False
    return 2 * sum(
        "Table" in cell.roles or ("P" in cell.roles and bool(cell.roles & _HEADINGS)) for cell in cells
    ) >= len(filled)


def rows_by_page(tables: Sequence[TaggedTable]) -> dict[int, list[TaggedTable]]:
    """For each page, the part of each table that lies on it. A row without content goes with the row before."""
    parts: dict[int, list[TaggedTable]] = defaultdict(list)
    for table in tables:
        pages = [{mark.page for cell in row for mark in cell.marks} for row in table.rows]
        page = min(next(filter(None, pages)))
        for row, own in zip(table.rows, pages, strict=True):
            for number in sorted(own) or [page]:
                if not parts[number] or parts[number][-1].index != table.index:
                    parts[number].append(TaggedTable(table.index, [], number > min(own, default=number)))
                parts[number][-1].rows.append(row)
                page = number
    return parts


def lines_by_cell(sheet: Sheet, tables: Sequence[TaggedTable]) -> dict[TaggedCell, list[Line]]:
    """The fragments of each cell. Those of the sheet that run from one cell into another are cut there."""
    cells = [cell for table in tables for row in table.rows for cell in row]
    owners = {mark.mcid: cell for cell in cells for mark in cell.marks if mark.page == sheet.number}
    found: dict[TaggedCell, list[Line]] = defaultdict(list)
    lines: list[Line] = []
    for line in sheet.lines:
        pieces = [line]
        if len(line.spans) > 1 and not line.turned:
            spans = sorted([span for span in line.spans if span.mcid in owners], key=lambda span: span.x0)
            if firsts := [b for a, b in pairwise(spans) if owners[a.mcid] is not owners[b.mcid]]:
                pieces = sheet.glyphs.split_spans(line, firsts)
        lines += pieces
        for piece in pieces:
            for span in piece.spans:
                if span.mcid in owners:
                    found[owners[span.mcid]].append(piece)
                    break
    sheet.lines = lines
    return found


def tagged_grid(sheet: Sheet, table: TaggedTable, lines: dict[TaggedCell, list[Line]], max_cells: int) -> Grid | None:
    """The grid of a table's rows on one sheet, laid out as HTML does it."""
    cells: list[GridCell] = []
    busy_until: list[int] = []  # for each column, the first row that no span covers
    height = len(table.rows)
    for row, members in enumerate(table.rows):
        column = 0
        heads_columns = all(cell.element.role == "TH" or cell not in lines for cell in members)
        for cell in members:
            while column < len(busy_until) and busy_until[column] > row:
                column += 1
            down, across = cell.element.row_span, cell.element.column_span
            down, across = min(down, height - row) if down > 1 else 1, across if across > 1 else 1
            if (column + across) * height > max_cells:
                raise TooLarge
            if across > 1:
                across = next(
                    (n for n, until in enumerate(busy_until[column : column + across]) if until > row), across
                )
            busy_until[column : column + across] = [row + down] * across
            own = lines.get(cell, [])
            box = box_of(own) if own else _NOWHERE
            cells.append(GridCell(row, column, down, across, box, own, _role(cell, heads_columns=heads_columns)))
            column += across
    boxes = [cell.box for cell in cells if cell.lines]
    if not boxes:
        return None
    grid = Grid(sheet, union(boxes), height, len(busy_until), cells, table.index, table.opens_mid_row)
    _place_empty_cells(grid)
    return grid


def _role(cell: TaggedCell, *, heads_columns: bool) -> CellRole:
    if cell.element.role != "TH":
        return "column_header" if cell.in_head else "data"
    if cell.element.scope == "both":
        return "corner"
    if cell.element.scope:
        return "row_header" if cell.element.scope == "row" else "column_header"
    return "column_header" if cell.in_head or heads_columns else "row_header"


def _place_empty_cells(grid: Grid) -> None:
    """An empty cell lies where the text of its row and of its column would cross."""
    across = {cell.column: cell.box for cell in grid.cells if cell.lines}
    down = {cell.row: cell.box for cell in grid.cells if cell.lines}
    for cell in grid.cells:
        if not cell.lines:
            column, row = across.get(cell.column, grid.box), down.get(cell.row, grid.box)
            cell.box = Box(column.x0, row.y0, column.x1, row.y1)


def holds_ruled_table(table: TaggedTable, grid: Grid) -> bool:
    """Whether a cell between rules holds a table. Those rules then show the rows of both."""
    nesting = any("Table" in cell.roles for row in table.rows for cell in row)
    return nesting and all(grid.sheet.is_boxed(cell.lines[0]) for cell in grid.cells if cell.lines)


def misplaces_values(grid: Grid) -> bool:
    """Whether the tags of a table of numbers follow how it was typed, and not how it reads.

    They then give signs or spacing cells of their own, several values one cell, or a value to the wrong column.
    """
    values = [cell for cell in grid.cells if cell.lines and cell.column and is_value(cell.text)]
    filled = [cell for cell in grid.cells if cell.lines]
    if len(values) < max(2, FEW_SHARE * len(filled)):
        return False
    if any(is_one_value(a.text, b.text) for a, b in pairwise(filled) if a.row == b.row):
        return True
    years = [cell.column for cell in filled if not cell.row and cell.column_span == 1 and is_period(cell.text)]
    bare = {cell.column for cell in values} - {cell.column for cell in filled if not cell.row}
    if any(a + 1 in bare and b > a + 1 for a, b in pairwise(years)):  # each year is tagged over one of its columns
        return True
    if not any(AMOUNT.search(cell.text) for cell in values):
        return False
    if len({cell.column for cell in filled}) < grid.columns or any(holds_several_values(cell.text) for cell in values):
        return True
    tagged = set(grid.lines)
    if any(line not in tagged and grid.box.holds(line.x_mid, line.y_mid) for line in grid.sheet.lines):
        return True
    extents: dict[int, Box] = {}
    for cell in filled:
        if cell.column_span == 1 and (cell.column or is_value(cell.text)):
            extents[cell.column] = union([extents.get(cell.column, cell.box), cell.box])
    return any(extents[a].x1 > extents[b].x0 + SLACK_PT for a, b in pairwise(sorted(extents))) or any(
        cell.column_span > 1 for cell in values
    )
