"""Turn strokes, dashes and the edges of shading into whole straight lines."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from operator import attrgetter, itemgetter

from msgspec import Struct

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box, as_box
from afpdf.organizer.tables.measures import SLACK_PT

# Dashes and per-cell segments leave gaps up to this; the gap between the rules of two spanning headers is wider.
MAX_DASH_GAP_PT = 3.2
# Anything shorter is a dot, a tick or the joint of two rules.
MIN_RULING_PT = 5.0
# More lines in one direction than fit a page with text between them: the shortest belong to a drawing.
MAX_RULINGS = 2000
# A fill whose channels are all this light is the colour of the paper.
MIN_PAPER_CHANNEL = 253

Segment = tuple[float, float, float]  # position, start, end
_START, _AT = itemgetter(1), attrgetter("at")
_TOP, _ROW_ORDER = itemgetter(1), itemgetter(1, 3, 0)


class Ruling(Struct, eq=False, gc=False):
    """A horizontal line at height `at`, or a vertical one at that x. One that is not `drawn` is the edge of shading."""

    at: float
    start: float
    end: float
    drawn: bool = True


def any_passes(rulings: Iterable[Ruling], along: float) -> bool:
    """Whether one of these lines passes a place along its way."""
    for ruling in rulings:  # noqa: SIM110, since a generator costs more than the few comparisons
        if ruling.start <= along <= ruling.end:
            return True
    return False


class Rulings:
    """The lines of one direction, given in order of position."""

    def __init__(self, members: list[Ruling]) -> None:
        self.members = members
        self._positions = list(map(_AT, members))

    def between(self, low: float, high: float) -> list[Ruling]:
        return self.members[bisect_left(self._positions, low) : bisect_right(self._positions, high)]

    def within(self, low: float, high: float, start: float, end: float) -> list[Ruling]:
        """The lines between two positions that run some way from `start` to `end`."""
        first, last = start + MIN_RULING_PT, end - MIN_RULING_PT
        return [one for one in self.between(low, high) if one.start <= last and first <= one.end and first <= end]


def find_rulings(rules: Sequence[Shape], fills: Sequence[Shape]) -> tuple[Rulings, Rulings]:
    """The horizontal lines and the vertical ones."""
    horizontal: list[Segment] = []
    vertical: list[Segment] = []
    for rule in rules:
        x0, y0, x1, y1 = rule.box
        if 2 * (x1 - x0) > y1 - y0:
            horizontal.append(((y0 + y1) / 2, x0, x1))
        if 2 * (y1 - y0) > x1 - x0:
            vertical.append(((x0 + x1) / 2, y0, y1))
    horizontal_edges: list[Segment] = []
    vertical_edges: list[Segment] = []
    for boxes in _shades(fills) if fills else ():
        horizontal_edges += _outline(
            [(y0, x0, x1) for x0, y0, x1, _ in boxes], [(y1, x0, x1) for x0, _, x1, y1 in boxes]
        )
        vertical_edges += _outline([(x0, y0, y1) for x0, y0, _, y1 in boxes], [(x1, y0, y1) for _, y0, x1, y1 in boxes])
    return _rulings(horizontal, horizontal_edges), _rulings(vertical, vertical_edges)


def _rulings(strokes: list[Segment], edges: list[Segment]) -> Rulings:
    found = _joined(strokes, drawn=True) if strokes else []
    if edges:
        found += _joined(edges, drawn=False)
    found.sort(key=lambda ruling: ruling.start - ruling.end)
    return Rulings(sorted(found[:MAX_RULINGS], key=_AT))


def _collinear(segments: Iterable[Segment]) -> list[list[Segment]]:
    """Groups measured from their first member, so that close rules cannot chain into one."""
    groups: list[list[Segment]] = []
    position = -inf
    for segment in sorted(segments):
        if segment[0] - position > SLACK_PT:
            position = segment[0]
            groups.append([segment])
        else:
            groups[-1].append(segment)
    return groups


def _joined(segments: Iterable[Segment], *, drawn: bool) -> list[Ruling]:
    rulings = []
    for group in _collinear(segments):
        if len(group) > 1:
            group.sort(key=_START)
        at, start, end = group[0]
        for position, first, last in group:
            if first > end + MAX_DASH_GAP_PT:
                if end - start >= MIN_RULING_PT:
                    rulings.append(Ruling(at, start, end, drawn))
                at, start = position, first
            if last > end:
                end = last
        if end - start >= MIN_RULING_PT:
            rulings.append(Ruling(at, start, end, drawn))
    return rulings


def _shades(fills: Sequence[Shape]) -> list[list[Box]]:
    """The boxes of each colour but the paper's."""
    if len(fills) > MAX_RULINGS:
        fills = sorted(fills, key=lambda fill: -fill.box.area)[:MAX_RULINGS]
    return [uncovered(_stripes(boxes)) for rgba, boxes in by_colour(fills).items() if is_tinted(rgba)]


def by_colour(shapes: Iterable[Shape]) -> dict[int, list[Box]]:
    colours = defaultdict(list)
    for shape in shapes:
        colours[shape.rgba].append(shape.box)
    return colours


def _stripes(boxes: list[Box]) -> list[Box]:
    """The boxes, with those of one height that touch made one."""
    stripes: list[list[float]] = []
    last = [inf] * 4
    for x0, y0, x1, y1 in sorted(boxes, key=_ROW_ORDER):
        if y0 != last[1] or y1 != last[3] or x0 > last[2] + SLACK_PT:
            stripes.append(last := [x0, y0, x1, y1])
        elif x1 > last[2]:
            last[2] = x1
    return list(map(as_box, stripes))


def is_tinted(rgba: int) -> bool:
    return min(rgba.to_bytes(4)[:3]) < MIN_PAPER_CHANNEL


def uncovered(boxes: list[Box]) -> list[Box]:
    """The boxes that lie in no larger one. Word processors paint the colour of a cell again behind each line."""
    if len(boxes) < 2:
        return boxes
    downwards = sorted(boxes, key=_TOP)
    tops, slack = list(map(_TOP, downwards)), SLACK_PT / 2
    kept: list[Box] = []
    covered: set[Box] = set()
    for _, box in sorted([((box.x0 - box.x1) * (box.y1 - box.y0), box) for box in boxes]):
        if box not in covered:
            kept.append(box)
            left, right, bottom = box.x0 - slack, box.x1 + slack, box.y1 + slack
            for other in downwards[bisect_left(tops, box.y0 - slack) : bisect_right(tops, bottom)]:
                if left <= other.x0 and other.x1 <= right and other.y1 <= bottom:
                    covered.add(other)
    return kept


def _outline(opening: list[Segment], closing: list[Segment]) -> Iterator[Segment]:
    """The edges that show: where one box of a colour ends and the next begins, there is none."""
    opens = set(opening)
    for group in _collinear([*opens, *closing]):
        if len(group) == 1:
            yield group[0]
            continue
        steps: list[tuple[float, int]] = []
        for segment in group:
            sign = 1 if segment in opens else -1
            opens.discard(segment)
            steps += [(segment[1], sign), (segment[2], -sign)]
        depth, start = 0, 0.0
        for along, step in sorted(steps):
            if depth and along - start > SLACK_PT:
                yield group[0][0], start, along
            depth, start = depth + step, along
