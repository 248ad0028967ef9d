"""Turn strokes, dashes and the edges of shading into whole straight lines."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from operator import attrgetter

import numpy as np
from msgspec import Struct

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box

# The segments of one rule are drawn within a point of each other, even where their weights differ.
SNAP_PT = 1.0
# Dashes and per-cell segments leave gaps up to this; the gap between the rules of two spanning headers is wider.
MAX_DASH_GAP_PT = 3.2
# Anything shorter is a dot, a tick or the joint of two rules.
MIN_RULING_PT = 5.0
# More lines in one direction than fit a page with text between them: the shortest belong to a drawing.
MAX_RULINGS = 2000
# A fill whose channels are all this light is the colour of the paper.
MIN_PAPER_CHANNEL = 253

Segment = tuple[float, float, float]  # position, start, end


class Ruling(Struct, eq=False, gc=False):
    """A level line at height `at`, or an upright one at that x. One that is not `drawn` is the edge of shading."""

    at: float
    start: float
    end: float
    drawn: bool = True


class Rulings:
    """The lines of one direction, in order of position."""

    def __init__(self, members: Iterable[Ruling]) -> None:
        self.members = sorted(members, key=attrgetter("at"))
        self._positions = [ruling.at for ruling in self.members]

    def between(self, low: float, high: float) -> list[Ruling]:
        return self.members[bisect_left(self._positions, low) : bisect_right(self._positions, high)]

    def cross(self, low: float, high: float, along: float) -> bool:
        """Whether a line is crossed on the way from `low` to `high`."""
        return any(ruling.start <= along <= ruling.end for ruling in self.between(low, high))

    def within(self, low: float, high: float, start: float, end: float) -> Rulings:
        """The lines between two positions that run some way from `start` to `end`."""
        near = self.between(low, high)
        return Rulings([one for one in near if min(one.end, end) - max(one.start, start) >= MIN_RULING_PT])


def find_rulings(rules: Sequence[Shape], fills: Sequence[Shape]) -> tuple[Rulings, Rulings]:
    """The level lines and the upright ones."""
    level: list[Segment] = []
    upright: list[Segment] = []
    for rule in rules:
        x0, y0, x1, y1 = rule.box
        if 2 * (x1 - x0) > y1 - y0:
            level.append(((y0 + y1) / 2, x0, x1))
        if 2 * (y1 - y0) > x1 - x0:
            upright.append(((x0 + x1) / 2, y0, y1))
    level_edges: list[Segment] = []
    upright_edges: list[Segment] = []
    for boxes in _shades(fills):
        level_edges += _outline([(y0, x0, x1) for x0, y0, x1, _ in boxes], [(y1, x0, x1) for x0, _, x1, y1 in boxes])
        upright_edges += _outline([(x0, y0, y1) for x0, y0, _, y1 in boxes], [(x1, y0, y1) for _, y0, x1, y1 in boxes])
    return _rulings(level, level_edges), _rulings(upright, upright_edges)


def _rulings(strokes: list[Segment], edges: list[Segment]) -> Rulings:
    found = [Ruling(*segment) for segment in _joined(strokes)]
    found += [Ruling(*segment, drawn=False) for segment in _joined(edges)]
    return Rulings(nlargest(MAX_RULINGS, found, key=lambda ruling: ruling.end - ruling.start))


def _collinear(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    """Groups measured from their first member, so that close rules cannot chain into one."""
    group: list[Segment] = []
    for segment in sorted(segments):
        if group and segment[0] - group[0][0] > SNAP_PT:
            yield group
            group = []
        group.append(segment)
    if group:
        yield group


def _joined(segments: Iterable[Segment]) -> Iterator[Segment]:
    for group in _collinear(segments):
        group.sort(key=lambda segment: segment[1])
        at, start, end = group[0]
        for position, first, last in group:
            if first > end + MAX_DASH_GAP_PT:
                if end - start >= MIN_RULING_PT:
                    yield at, start, end
                at, start = position, first
            end = max(end, last)
        if end - start >= MIN_RULING_PT:
            yield at, start, end


def _shades(fills: Sequence[Shape]) -> Iterator[list[Box]]:
    """The boxes of each colour, without those painted over the same colour, as word processors do behind each line."""
    colours: dict[int, set[Box]] = defaultdict(set)
    for fill in nlargest(MAX_RULINGS, fills, key=lambda fill: fill.box.area):
        if min(fill.rgba.to_bytes(4, "big")[:3]) < MIN_PAPER_CHANNEL:
            colours[fill.rgba].add(fill.box)
    for members in colours.values():
        boxes = sorted(members, key=lambda box: (-box.area, box))
        if len(boxes) > 1:
            edges = np.array(boxes, np.float32) * np.array([1, 1, -1, -1], np.float32)
            inside = np.tri(len(boxes), k=-1, dtype=np.bool_)
            for edge in edges.T:
                inside &= edge[:, None] >= edge - SNAP_PT / 2
            boxes = [boxes[at] for at in np.flatnonzero(~inside.any(axis=1)).tolist()]
        yield boxes


def _outline(opening: list[Segment], closing: list[Segment]) -> Iterator[Segment]:
    """The edges that show: where one box of a colour ends and the next begins, there is none."""
    opens = set(opening)
    for group in _collinear([*opens, *closing]):
        steps: list[tuple[float, int]] = []
        for segment in group:
            sign = 1 if segment in opens else -1
            opens.discard(segment)
            steps += [(segment[1], sign), (segment[2], -sign)]
        depth, start = 0, 0.0
        for along, step in sorted(steps):
            if depth and along - start > SNAP_PT:
                yield group[0][0], start, along
            depth, start = depth + step, along
