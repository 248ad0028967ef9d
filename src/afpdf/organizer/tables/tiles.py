"""Read coloured boxes that are set out in rows and columns as the cells of a ruled table.

A slide sets them a little apart. A word processor paints each shaded cell by itself, often in every other row only.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import MAX_COMPARED, ROW_STEP_PT
from afpdf.organizer.tables.content import is_prose, is_value
from afpdf.organizer.tables.line_index import LineIndex
from afpdf.organizer.tables.measures import (
    FEW_SHARE,
    MAX_GROUP_GAP_EM,
    MAX_LABEL_LINES,
    MAX_PADDING_EM,
    MIN_ROWS,
    MOST_SHARE,
    SLACK_PT,
)
from afpdf.organizer.tables.rulings import by_colour, is_tinted, uncovered
from afpdf.organizer.types.line import Line, box_of
from afpdf.organizer.types.sheet import Sheet

Row = list[Shape]
Tiles = list[Row]
_UNPAINTED = 0

# Shading does not show the cells of a table of numbers, where a sign may have a box of its own. With this share of
# values beside its boxes, a page has only such tables.
MAX_PAGE_VALUE_SHARE = 0.45


def tilings(sheet: Sheet, em: float) -> list[Tiles]:
    """The groups of boxes that have a header, with the cells that are not painted put in."""
    if len(sheet.fills) + len(sheet.drawings) < 2 * MIN_ROWS:
        return []
    shapes = [
        one for one in sheet.fills + sheet.drawings if (box := one.box).y1 - box.y0 > em and box.x1 - box.x0 > 2 * em
    ]
    if not 2 * MIN_ROWS <= len(shapes) <= 2 * MAX_COMPARED:
        return []
    if _share_of_values(shapes, sheet) > MAX_PAGE_VALUE_SHARE and any(
        a.box.y0 == b.box.y0 and abs(b.box.x0 - a.box.x1) <= SLACK_PT for a, b in pairwise(shapes)
    ):
        return []
    page = _Page(sheet, em)
    groups: list[Tiles] = []
    for row in _rows(shapes, MAX_GROUP_GAP_EM * em):
        for group in groups[::-1][:MIN_ROWS]:
            if (between := page.rows_between(group[-1], row)) is not None:
                group += [*between, row]
                break
        else:
            groups.append([row])
    whole = [
        page.completed(group)
        for group in [page.with_stub(group[0], shapes) if len(group) == 1 else group for group in groups]
        if len(group) > 1 and any(is_tinted(tile.rgba) for row in group for tile in row)
    ]
    return [tiles for tiles in whole if len(tiles) >= MIN_ROWS and page.is_table(tiles)]


def _share_of_values(shapes: Row, sheet: Sheet) -> float:
    """Among the texts at the height of some boxes."""
    _, top, _, bottom = union([shape.box for shape in shapes])
    beside = [line.text for line in sheet.lines if line.y1 >= top and line.y0 <= bottom]
    return sum(map(is_value, beside)) / max(len(beside), 1)


def _rows(shapes: list[Shape], reach: float) -> Iterator[Row]:
    """Boxes of one height that follow each other, from the top down. A box's outline is not a second box."""
    levels: list[Row] = []
    colours = by_colour(_without_backgrounds(shapes))
    shapes = [Shape(box, rgba) for rgba, boxes in colours.items() for box in uncovered(boxes)]
    for shape in sorted(shapes, key=lambda one: one.box.y0):
        if not levels or shape.box.y0 - levels[-1][0].box.y0 > ROW_STEP_PT:
            levels.append([])
        levels[-1].append(shape)
    for members in levels:
        rows: Tiles = []
        for shape in sorted(members, key=lambda one: one.box.x0):
            last = rows[-1][-1].box if rows else None
            if last is None or abs(last.y1 - shape.box.y1) > ROW_STEP_PT or shape.box.x0 - last.x1 > reach:
                rows.append([shape])
            elif shape.box.x0 > last.x1 - ROW_STEP_PT:
                rows[-1].append(shape)
            elif abs(shape.box.width - last.width) < 2 * ROW_STEP_PT:
                rows[-1][-1] = shape
        yield from (row for row in rows if len(row) > 1)


def _without_backgrounds(shapes: list[Shape]) -> list[Shape]:
    """A table's own background shares each of its upper corners with a narrower box."""
    starts: dict[tuple[int, int], float] = {}
    ends: dict[tuple[int, int], float] = {}
    for x0, y0, x1, _ in sorted([shape.box for shape in shapes], key=lambda box: -box.width):
        starts[round(x0), round(y0)], ends[round(x1), round(y0)] = x1, x0
    return [
        one
        for one in shapes
        if starts[round(one.box.x0), round(one.box.y0)] > ends[round(one.box.x1), round(one.box.y0)] + SLACK_PT
    ]


def _unpainted(row: Row, top: float, bottom: float) -> Row:
    return [Shape(Box(tile.box.x0, top, tile.box.x1, bottom), _UNPAINTED) for tile in row]


def _touch(row: Row) -> bool:
    return row[1].box.x0 - row[0].box.x1 <= SLACK_PT


class _Page:
    """The text and the rules among which boxes lie."""

    def __init__(self, sheet: Sheet, em: float) -> None:
        self._sheet, self._em = sheet, em
        self._rules, self._drawings = BoxIndex(sheet.rules), BoxIndex(sheet.drawings)
        self._text = LineIndex(sheet.lines)

    def _held(self, box: Box) -> list[Line]:
        return [line for line in self._text.lines_at(box.y0, box.y1) if box.x0 <= (line.x0 + line.x1) / 2 <= box.x1]

    def rows_between(self, upper: Row, lower: Row) -> Tiles | None:
        """None if two rows are not of one table. One may lack a box, such as the corner, or have one that spans."""
        fewer, more = sorted((upper, lower), key=len)
        top, bottom = upper[0].box.y1, lower[0].box.y0
        if top - bottom > ROW_STEP_PT or not all(
            any(abs(one.box.x0 - other.box.x0) < ROW_STEP_PT for other in more) for one in fewer
        ):
            return None
        if not _touch(upper):
            return [] if SLACK_PT < bottom - top < MOST_SHARE * upper[0].box.height else None
        if bottom - top < self._em:
            return []
        row = _unpainted(more, top, bottom)
        blank = abs(bottom - top - lower[0].box.height) < self._em and not self._held(outline([row]))
        return [row] if blank or self._is_row(row) else None

    def _is_row(self, row: Row) -> bool:
        """Whether unpainted cells hold one row of text, which keeps to them."""
        box, held = outline([row]), [self._held(tile.box) for tile in row]
        lines = [line for own in held for line in own]
        if not lines or len(held[0]) > MAX_LABEL_LINES or self._rules.touching(box.grown(-self._em / 2)):
            return False
        inside = all(
            tile.box.x0 - SLACK_PT < line.x0 and line.x1 < tile.box.x1 + SLACK_PT
            for tile, own in zip(row, held, strict=True)
            for line in own
        )
        text, padding = box_of(lines), 2 * MAX_PADDING_EM * self._em
        return inside and box.height - text.height < padding and (sum(map(bool, held)) > 1 or box.height < padding)

    def with_stub(self, head: Row, shapes: list[Shape]) -> Tiles:
        """The rows under a header, where nothing but their painted first cells shows them. The corner may be blank."""
        first, bottom = head[0].box, head[0].box.y1
        below = [one for one in shapes if one.box.y0 > bottom - ROW_STEP_PT and is_tinted(one.rgba)]
        rows: Tiles = []
        for shape in sorted(below, key=lambda one: one.box.y0):
            x0, y0, x1, y1 = shape.box
            is_first = abs(x1 - first.x0) < ROW_STEP_PT or abs(x0 - first.x0) + abs(x1 - first.x1) < ROW_STEP_PT
            if is_first and abs(y0 - bottom) < ROW_STEP_PT:
                rows.append([shape, *_unpainted([one for one in head if one.box.x0 > x1 - ROW_STEP_PT], y0, y1)])
                bottom = y1
        if not rows or len(rows[0]) < 2:
            return [head]
        body = outline([row[1:] for row in rows]).grown(-self._em / 2)
        if any(x.box.width > self._em and x.box.touches(body) for x in below + self._rules.touching(body)):
            return [head]
        corner = _unpainted(rows[0][:1], first.y0, first.y1) if len(rows[0]) > len(head) else []
        return [corner + head, *rows]

    def completed(self, tiles: Tiles) -> Tiles:
        """With a stub that is not painted, and the unpainted first and last rows that a rule closes."""
        x0, y0, x1, y1 = outline(tiles)
        fullest = max(tiles, key=len)
        stub = self._held(Box(x0 - max([tile.box.width for tile in fullest]), y0, x0, y1))
        named = sum([any(row[0].box.y0 < line.y_mid < row[0].box.y1 for line in stub) for row in tiles])
        if named > MOST_SHARE * len(tiles) and not any(map(is_prose, stub)):
            left = box_of(stub).x0 - SLACK_PT
            tiles = [[Shape(Box(left, row[0].box.y0, x0, row[0].box.y1), _UNPAINTED), *row] for row in tiles]
            fullest = max(tiles, key=len)
        reach = 2 * max([row[0].box.height for row in tiles])
        rules = [one.box for one in self._rules.touching(Box(x1 - self._em, y0 - reach, x1 - self._em, y1 + reach))]
        top = max([box.y1 for box in rules if box.y1 < y0 - self._em], default=y0 - MAX_PADDING_EM * self._em)
        bottom = min([box.y0 for box in rules if box.y0 > y1 + self._em], default=y1)
        first, last = _unpainted(fullest, top, y0), _unpainted(fullest, y1, bottom)
        heads = self._is_row(first) and sum([bool(self._held(tile.box)) for tile in first]) > 1
        return [*[first] * heads, *tiles, *[last] * (bottom > y1 and self._is_row(last))]

    def is_table(self, tiles: Tiles) -> bool:
        """Cards that are all alike are a list, and so are those with a heading each. Arrows make a diagram."""
        if _touch(tiles[-1]) and _share_of_values([tile for row in tiles for tile in row], self._sheet) > FEW_SHARE:
            return False
        held = {tile: self._held(tile.box) for row in tiles for tile in row}
        filled = [lines for lines in held.values() if lines]
        box = outline(tiles)
        plain = sum([len({(line.size, line.font.bold) for line in lines}) == 1 for lines in filled])
        if not _touch(tiles[-1]) and plain < MOST_SHARE * len(held):
            return False
        marks = [one.box for one in self._drawings.touching(box.grown(-self._em))]
        if any(
            not any(holds_most(tile.box, mark) for tile in held)
            for mark in marks[:MAX_COMPARED]
            if mark.area < box.area
        ):
            return False

        def looks(cells: list[Shape]) -> set[tuple[int, bool, int]]:
            return {(tile.rgba, line.font.bold, line.font.rgb) for tile in cells for line in held[tile]}

        head, stub = looks(tiles[0][1:]), looks([row[0] for row in tiles[1:]])
        body = looks([tile for row in tiles[1:] for tile in row[1:]])
        return bool(head) and (head.isdisjoint(body) or (bool(stub) and stub.isdisjoint(body)))


def outline(tiles: Tiles) -> Box:
    return union([tile.box for row in tiles for tile in row])


def rules_between(tiles: Tiles) -> Iterator[Shape]:
    """A frame, and rules down the middle of the gaps."""
    x0, y0, x1, y1 = outline(tiles)
    ys = [y0, *[(upper[0].box.y1 + lower[0].box.y0) / 2 for upper, lower in pairwise(tiles)], y1]
    yield from (Shape(Box(x0, y, x1, y)) for y in ys)
    fullest = max(tiles, key=len)
    walls = [(left.box.x1 + right.box.x0) / 2 for left, right in pairwise(fullest)]
    for row, (top, bottom) in zip(tiles, pairwise(ys), strict=True):
        own = [x for x in walls if not any(tile.box.x0 + ROW_STEP_PT < x < tile.box.x1 - ROW_STEP_PT for tile in row)]
        yield from (Shape(Box(x, top, x, bottom)) for x in (x0, *own, x1))
