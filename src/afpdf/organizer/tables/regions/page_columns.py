"""Tell a place that has caught lines of both columns of a page from a table that spans them."""

from __future__ import annotations

from bisect import bisect_left

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import MOST
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.measures import MIN_ROWS, SLACK_PT
from afpdf.organizer.tables.structure.gaps import find_gutters
from afpdf.organizer.types.line import Line, box_of


def column_halves(index: SheetIndex, lines: list[Line]) -> list[Box]:
    """The two sides of a gutter that the sheet's running text keeps clear too, if they share few baselines."""
    if len(running := index.running) < 2 * MIN_ROWS:
        return []
    for gutter in find_gutters([line.x0 for line in lines], [line.x1 for line in lines]):
        if gutter.crossed:
            continue
        before = [line for line in running if line.x1 < gutter.high]
        beyond = [line for line in running if line.x0 > gutter.low]
        if min(len(before), len(beyond)) < MIN_ROWS or len(before) + len(beyond) < len(running):
            continue
        left, right = [x for x in lines if x.x0 < gutter.middle], [x for x in lines if x.x0 > gutter.middle]
        if max(_level_share(left, right), _level_share(right, left)) <= MOST:
            return [box_of(left), box_of(right)]
    return []


def _level_share(lines: list[Line], others: list[Line]) -> float:
    heights = sorted([other.baseline for other in others])
    level = [bisect_left(heights, x.baseline - SLACK_PT) < bisect_left(heights, x.baseline + SLACK_PT) for x in lines]
    return sum(level) / len(level)
