"""Read coloured boxes that are set out in rows and columns, as on a slide, as the cells of a ruled table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import MAX_COMPARED, ROW_STEP_PT
from afpdf.organizer.tables.measures import MAX_PADDING_EM, MIN_ROWS, MOST_SHARE, SLACK_PT
from afpdf.organizer.tables.rulings import uncovered
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.sheet import Sheet

Tiles = list[list[Shape]]  # row by row


def tilings(sheet: Sheet, em: float) -> list[Tiles]:
    """The groups of boxes that stand a little apart, with text in most of them and a header."""
    if len(sheet.fills) + len(sheet.drawings) < 2 * MIN_ROWS:
        return []
    shapes = [one for one in (*sheet.fills, *sheet.drawings) if one.box.height > em and one.box.width > 2 * em]
    if not 2 * MIN_ROWS <= len(shapes) <= MAX_COMPARED:
        return []
    reach = MAX_PADDING_EM * em
    groups: list[Tiles] = []
    for row in _rows(shapes, reach):
        if group := next((group for group in groups if _lies_under(group[-1], row, reach)), None):
            group.append(row)
        else:
            groups.append([row])
    text = BoxIndex(sheet.lines)
    return [group for group in groups if len(group) >= MIN_ROWS and _is_headed_text(group, text)]


def _rows(shapes: list[Shape], reach: float) -> Iterator[list[Shape]]:
    """Boxes of one height that follow each other, from the top down. A box's outline is not a second box."""
    levels: dict[int, list[Shape]] = defaultdict(list)
    level = -1
    for shape in sorted(uncovered(shapes), key=lambda one: one.box.y0):
        first = levels[level][0].box if levels else None
        level += first is None or shape.box.y0 - first.y0 > ROW_STEP_PT
        levels[level].append(shape)
    for members in levels.values():
        rows: list[list[Shape]] = []
        for shape in sorted(members, key=lambda one: one.box.x0):
            last = rows[-1][-1].box if rows else None
            if last is None or abs(last.y1 - shape.box.y1) > ROW_STEP_PT:
                rows.append([shape])
            elif SLACK_PT < shape.box.x0 - last.x1 < reach:
                rows[-1].append(shape)
            elif shape.box.x1 - last.x1 > ROW_STEP_PT:
                rows.append([shape])
        yield from (row for row in rows if len(row) > 1)


def _lies_under(upper: list[Shape], lower: list[Shape], reach: float) -> bool:
    """One row may lack a box, such as the corner, or have one that spans columns. Stripes lie a row apart."""
    if not -SLACK_PT < lower[0].box.y0 - upper[0].box.y1 < min(reach, upper[0].box.height / 2):
        return False
    fewer, more = sorted((upper, lower), key=len)
    return all(any(abs(one.box.x0 - other.box.x0) < ROW_STEP_PT for other in more) for one in fewer)


def _is_headed_text(tiles: Tiles, text: BoxIndex[Line]) -> bool:
    """Cards that are all alike are a list, and so are those that each have a heading of their own."""
    held = {
        tile: [line for line in text.touching(tile.box) if tile.box.holds(line.x_mid, line.y_mid)]
        for row in tiles
        for tile in row
    }
    plain = sum([len({(line.size, line.font.bold) for line in lines}) == 1 for lines in held.values()])

    def looks(cells: list[Shape]) -> set[tuple[int, bool]]:
        return {(tile.rgba, line.font.bold) for tile in cells for line in held[tile]}

    has_header = looks(tiles[0]).isdisjoint(looks([tile for row in tiles[1:] for tile in row[1:]]))
    has_stub = looks([row[0] for row in tiles[1:]]).isdisjoint(looks([tile for row in tiles for tile in row[1:]]))
    return plain > MOST_SHARE * len(held) and (has_header or has_stub)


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
        own = [x for x in walls if not any(tile.box.x0 < x < tile.box.x1 for tile in row)]
        yield from (Shape(Box(x, top, x, bottom)) for x in (x0, *own, x1))
