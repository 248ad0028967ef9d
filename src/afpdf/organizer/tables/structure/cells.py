"""Lay an area's texts into the grid that its dividers make, with the spans that missing rules show."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, compress, count, pairwise, product
from operator import or_

from afpdf.model.geometry import Box, as_box
from afpdf.organizer.tables.area import Area, Divider
from afpdf.organizer.tables.measures import ALIGNED_EM, RULE_SLACK_EM
from afpdf.organizer.tables.structure.columns import Columns
from afpdf.organizer.tables.structure.rows import Rows, rows_reached
from afpdf.organizer.types.grid import Grid, GridCell, TooLarge

Position = tuple[int, int]
CellRange = list[Position]  # in row order
_NOWHERE = Box(0, 0, 0, 0)


def lay_out(area: Area, columns: Columns, rows: Rows, max_cells: int) -> tuple[Grid, int]:
    """The grid, and how many of its rows the header takes."""
    xs = sorted([area.box.x0, *[divider.at for divider in columns.dividers], area.box.x1])
    ys = sorted([area.box.y0, *[divider.at for divider in rows.dividers], area.box.y1])
    height, width = len(ys) - 1, len(xs) - 1
    if height * width > max_cells:
        raise TooLarge
    owners = _place(rows, ys[1:-1])
    for positions in _merged_ranges(_openings(columns.dividers, ys), _openings(rows.dividers, xs)):
        _merge(positions, owners, columns, rows)
    head = 0 if rows.head_end is None else min(bisect_left(ys, rows.head_end - RULE_SLACK_EM * area.em), height)
    if head > 1:
        _stretch_headers(owners, head, rows, xs)
    _stretch_sections(owners, head, columns, ys)
    cells = []
    for position in product(range(height), range(width)):
        row, column = position
        cell = owners.get(position) or GridCell(row, column, 1, 1, _NOWHERE, [])
        if cell.row == row and cell.column == column:
            cell.box = as_box((xs[column], ys[row], xs[column + cell.column_span], ys[row + cell.row_span]))
            cells.append(cell)
    return Grid(area.sheet, area.box, height, width, cells), head


def _positions(top: int, left: int, bottom: int, right: int) -> list[Position]:
    return list(product(range(top, bottom + 1), range(left, right + 1)))


def _place(rows: Rows, ys: list[float]) -> dict[Position, GridCell]:
    """A cell for each text. One that starts in another's place is part of it; one that runs into it stops short."""
    owners: dict[Position, GridCell] = {}
    for text in rows.texts:
        top, bottom = rows_reached(text.top, text.bottom, text.pieces[0].line.size, ys)
        left, right = text.first, text.last
        cell = owners.get((top, left))
        if cell is None:
            cell = owners[top, left] = GridCell(top, left, 1, 1, _NOWHERE, [])
            if bottom > top or right > left:
                _spread(cell, max(top, bottom), right, owners)
        for piece in text.pieces:
            cell.lines += piece.parts
    return owners


def _spread(cell: GridCell, bottom: int, right: int, owners: dict[Position, GridCell]) -> None:
    """Let a cell reach towards a last row and column, as far as they are free."""
    top, left = cell.row, cell.column
    right = next((column - 1 for column in range(left + 1, right + 1) if (top, column) in owners), right)
    while bottom > top and any(position in owners for position in _positions(top + 1, left, bottom, right)):
        bottom -= 1
    cell.row_span, cell.column_span = bottom - top + 1, right - left + 1
    owners.update(dict.fromkeys(_positions(top, left, bottom, right), cell))


def _openings(dividers: list[Divider], edges: list[float]) -> list[list[bool]]:
    """For each divider, whether it is ruled but lacks its rule at each row or column along it."""
    middles = [(low + high) / 2 for low, high in pairwise(edges)]
    openings = []
    for divider in dividers:
        missing = [bool(divider.rulings)] * len(middles)
        for ruling in divider.rulings:
            start, end = bisect_left(middles, ruling.start), bisect_left(middles, ruling.end)
            missing[start:end] = [False] * (end - start)
        openings.append(missing)
    return openings


def _merged_ranges(across: list[list[bool]], down: list[list[bool]]) -> Iterator[CellRange]:
    """The rectangles of several positions that missing rules leave open to each other, and to no other.

    Positions are numbered row by row. The last of a row is closed to the right, and those of the last row below.
    """
    width, height = len(across) + 1, len(down) + 1
    to_right, to_below = [False] * (width * height), [*chain.from_iterable(down), *[False] * width]
    for column, missing in enumerate(across):
        to_right[column::width] = missing
    seen: set[int] = set()
    for start in compress(count(), map(or_, to_right, to_below)):
        if start not in seen:
            positions = _reachable(start, to_right, to_below, width)
            seen |= positions
            (top, left), (bottom, right) = divmod(start, width), divmod(max(positions), width)
            if len(positions) == (bottom - top + 1) * (right - left + 1) and all(
                left <= at % width <= right for at in positions
            ):
                yield _positions(top, left, bottom, right)


def _reachable(start: int, to_right: list[bool], to_below: list[bool], width: int) -> set[int]:
    positions, stack = set(), [start]
    while stack:
        if (at := stack.pop()) not in positions:
            positions.add(at)
            if to_right[at]:
                stack.append(at + 1)
            if to_right[at - 1]:
                stack.append(at - 1)
            if to_below[at]:
                stack.append(at + width)
            if to_below[at - width]:
                stack.append(at - width)
    return positions


def _is_enclosed(positions: CellRange, columns: Columns, rows: Rows) -> bool:
    """Whether drawn rules or the table's edges close a range on all sides."""
    (top, left), (bottom, right) = positions[0], positions[-1]
    sides = [
        *[rows.dividers[at] for at in (top - 1, bottom) if 0 <= at < len(rows.dividers)],
        *[columns.dividers[at] for at in (left - 1, right) if 0 <= at < len(columns.dividers)],
    ]
    return all(any(ruling.drawn for ruling in side.rulings) for side in sides)


def _merge(positions: CellRange, owners: dict[Position, GridCell], columns: Columns, rows: Rows) -> None:
    """Make a range one cell, if it holds one text, or is empty and enclosed."""
    (top, left), (bottom, right) = positions[0], positions[-1]
    inside = {owners[position] for position in positions if position in owners}
    if len(inside) > 1 or not (inside or _is_enclosed(positions, columns, rows)):
        return
    cell = inside.pop() if inside else GridCell(top, left, 1, 1, _NOWHERE, [])
    if (cell.row, cell.column) in positions and (
        cell.row + cell.row_span - 1,
        cell.column + cell.column_span - 1,
    ) in positions:
        cell.row, cell.column, cell.row_span, cell.column_span = top, left, bottom - top + 1, right - left + 1
        owners.update(dict.fromkeys(positions, cell))


def _stretch_headers(owners: dict[Position, GridCell], head: int, rows: Rows, xs: list[float]) -> None:
    """A header with nothing above or below it in the header reaches over those rows, as far as no rule stops it."""
    for cell in dict.fromkeys([owners[position] for position in sorted([one for one in owners if one[0] < head])]):
        middle = (xs[cell.column] + xs[cell.column + cell.column_span]) / 2
        columns = range(cell.column, cell.column + cell.column_span)
        for step in (1, -1):
            while 0 <= (row := cell.row + cell.row_span if step > 0 else cell.row - 1) < head:
                divider = rows.dividers[min(row, row - step)]
                if divider.walls(middle) or any((row, column) in owners for column in columns):
                    break
                owners.update({(row, column): cell for column in columns})
                cell.row, cell.row_span = min(cell.row, row), cell.row_span + 1


def _stretch_sections(owners: dict[Position, GridCell], head: int, columns: Columns, ys: list[float]) -> None:
    """A label with a row to itself heads a section of the table. One over an indented group is part of the stub."""
    for row in range(head, len(ys) - 2):
        cell, below = owners.get((row, 0)), owners.get((row + 1, 0))
        if cell is None or not cell.lines or cell.row_span > 1 or (row, cell.column_span) in owners:
            continue
        rest = range(cell.column_span, columns.count)
        if any((row, at) in owners or columns.dividers[at - 1].walls(cell.lines[0].y_mid) for at in rest):
            continue
        label = cell.lines[0]
        indented = below is not None and bool(below.lines) and below.lines[0].x0 > label.x0 + ALIGNED_EM * label.size
        if cell.column_span > 1 or (not indented and any((row + 1, at) in owners for at in rest)):
            cell.column_span = columns.count
            owners.update({(row, at): cell for at in rest})
