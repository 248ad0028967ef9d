"""Find the gutters of white space that part the columns of a table, or its rows."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from math import inf
from operator import attrgetter

from msgspec import Struct

from afpdf.organizer.tables.rulings import MAX_RULINGS

Extent = tuple[float, float]


class Gutter(Struct, eq=False, gc=False):
    """A stretch where less ink lies than on either side. `crossed` counts the extents that run through it."""

    low: float
    high: float
    middle: float
    crossed: int


def find_gutters(lows: list[float], highs: list[float]) -> list[Gutter]:
    """Every local minimum of the number of extents that cover a position, in order, given both their ends."""
    highs = sorted(highs)
    gutters = []
    closed = 0
    for opened, low in enumerate(sorted(lows)):
        if closed < len(highs) and highs[closed] <= low:
            closed = bisect_right(highs, low, closed)
            gutters.append(Gutter(end := highs[closed - 1], low, (end + low) / 2, opened - closed))
    if len(gutters) > MAX_RULINGS:
        return sorted(nsmallest(MAX_RULINGS, gutters, key=attrgetter("crossed")), key=attrgetter("low"))
    return gutters


def _narrowness(gaps: list[Extent]) -> float:
    return sum([1 / (high - low) if high - low > 1 else 1 for low, high in gaps])


class Boundaries:
    """Positions chosen so far, and the gaps between neighbouring texts that none of them parts yet."""

    def __init__(self, positions: Iterable[float], gaps: Sequence[Extent], gutters: Sequence[Gutter]) -> None:
        self._positions = walls = [-inf, *sorted(positions), inf]
        middles = [gutter.middle for gutter in gutters]
        within: list[list[Extent]] = [[] for _ in gutters]
        if len(walls) > 2:
            gaps = [gap for gap in gaps if walls[bisect_left(walls, gap[0])] > gap[1]]
        for gap in gaps:
            for own in within[bisect_left(middles, gap[0]) : bisect_left(middles, gap[1])]:
                own.append(gap)
        self._gaps = dict(zip(gutters, within, strict=True))

    def clearest_first(self) -> list[Gutter]:
        """Those that lie in a gap: the least crossed first, then those in most gaps. A narrow gap says more."""
        weights = {one: _narrowness(gaps) for one, gaps in self._gaps.items() if gaps}
        return sorted(weights, key=lambda one: (one.crossed, -weights[one], one.low - one.high))

    def open_gaps(self, gutter: Gutter) -> list[Extent]:
        """The gaps that a boundary in this gutter would be the first to part."""
        at = bisect_left(self._positions, gutter.middle)
        before, after = self._positions[at - 1], self._positions[at]
        return [gap for gap in self._gaps[gutter] if before < gap[0] and gap[1] < after]

    def add(self, position: float) -> None:
        insort(self._positions, position)
