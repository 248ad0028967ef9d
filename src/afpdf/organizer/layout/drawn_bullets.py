"""Open each line that has a dot or square drawn before it with a bullet character."""

from __future__ import annotations

from operator import attrgetter

from msgspec.structs import replace

from afpdf.model.evidence import PlacedImage, Shape
from afpdf.model.geometry import Box
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.box_index import BoxIndex
from afpdf.organizer.text.line import Line, Span, make_line
from afpdf.organizer.text.markers import parse_marker
from afpdf.organizer.text.measures import LARGE_TYPE, median

# A drawn bullet is a small square shape about an em before its text.
BULLET_SIZE_RANGE_EM = (0.15, 0.7)
MAX_BULLET_GAP_EM = 2.5
# It is about as wide as it is tall.
BULLET_ASPECT_RANGE = (0.7, 1.4)
# It may be filled and stroked. With more shapes this close, it is part of a logo or chart.
MAX_BULLET_SHAPES = 2
BULLET_CLEARANCE_EM = 0.25


def with_drawn_bullets(sheet: Sheet, lines: list[Line]) -> list[Line]:
    graphics = BoxIndex(sheet.graphics)
    if not graphics.items:
        return lines
    widest = BULLET_SIZE_RANGE_EM[1] * max([line.size for line in lines], default=0)
    dots = BoxIndex([shape for shape in graphics.items if _is_dot(shape.box, widest)])
    if not 0 < len(dots.items) <= len(lines):
        return lines
    largest = LARGE_TYPE * median([line.size for line in lines])
    text = BoxIndex(lines)
    bulleted: dict[Box, Line] = {}
    top, bottom = min(dot.box.y0 for dot in dots.items), max(dot.box.y1 for dot in dots.items)
    for line in [line for line in lines if top < line.y1 and line.y0 < bottom]:
        dot = _dot_before(line, dots)
        if not dot or line.size > largest or parse_marker(line.text) or text.touching(dot):
            continue
        if len(graphics.touching(dot.grown(BULLET_CLEARANCE_EM * line.size))) <= MAX_BULLET_SHAPES:
            bulleted.setdefault(dot, line)
    opened = {line: _with_bullet(line, dot) for dot, line in bulleted.items()}
    return [opened.get(line, line) for line in lines]


def _is_dot(box: Box, widest: float) -> bool:
    low, high = BULLET_ASPECT_RANGE
    return box.x1 - box.x0 <= widest and low < box.width / (box.height or 1) < high


def _dot_before(line: Line, dots: BoxIndex[Shape | PlacedImage]) -> Box | None:
    near = dots.touching(Box(line.x0 - MAX_BULLET_GAP_EM * line.size, line.y0, line.x0, line.y1))
    if not near:
        return None
    before = [dot.box for dot in near if line.y0 < dot.box.y0 and dot.box.y1 < line.y1 and dot.box.x1 < line.x0]
    nearest = max(before, key=attrgetter("x1"), default=None)
    low, high = BULLET_SIZE_RANGE_EM
    return nearest if nearest and low <= nearest.width / line.size <= high else None


def _with_bullet(line: Line, dot: Box) -> Line:
    first = line.spans[0]
    bullet = Span("•", first.start, first.start, dot.x0, dot.x1, line.baseline, line.look)
    return make_line([bullet, replace(first, text=" " + first.text), *line.spans[1:]])
