"""Find the channels of white space that part the columns of a table, or its rows."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from operator import attrgetter

from msgspec import Struct

# Scattered labels leave a channel every few points. No page has this many columns or rows.
MAX_CHANNELS = 2000

Extent = tuple[float, float]


class Channel(Struct, eq=False, gc=False):
    """A stretch where less ink lies than on either side. `crossed` counts the extents that run through it."""

    low: float
    high: float
    crossed: int

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


def find_channels(extents: Iterable[Extent]) -> list[Channel]:
    """Every local minimum of the number of extents that cover a position, in order."""
    steps = sorted([step for low, high in extents for step in ((low, 1), (high, -1))])
    channels = []
    depth, last_at, last_step = 0, 0.0, 1
    for at, step in steps:
        if step > last_step:
            channels.append(Channel(last_at, at, depth))
        depth, last_at, last_step = depth + step, at, step
    if len(channels) > MAX_CHANNELS:
        return sorted(nsmallest(MAX_CHANNELS, channels, key=attrgetter("crossed")), key=attrgetter("low"))
    return channels


class Boundaries:
    """Positions chosen so far, and the gaps between neighbouring texts that none of them parts yet."""

    def __init__(self, positions: Iterable[float], gaps: Sequence[Extent], channels: Sequence[Channel]) -> None:
        self.positions = sorted(positions)
        middles = [channel.middle for channel in channels]
        self._gaps: dict[Channel, list[Extent]] = {channel: [] for channel in channels}
        for gap in gaps:
            if not self._parts(gap):
                for channel in channels[bisect_left(middles, gap[0]) : bisect_left(middles, gap[1])]:
                    self._gaps[channel].append(gap)

    def clearest_first(self) -> list[Channel]:
        """The least crossed channels first, then those in most gaps. A narrow gap says more than a wide one."""
        weights = {one: sum([1 / max(high - low, 1) for low, high in gaps]) for one, gaps in self._gaps.items()}
        return sorted(weights, key=lambda one: (one.crossed, -weights[one], one.low - one.high))

    def open_gaps(self, channel: Channel) -> list[Extent]:
        """The gaps that a boundary in this channel would be the first to part."""
        return [gap for gap in self._gaps[channel] if not self._parts(gap)]

    def add(self, position: float) -> None:
        insort(self.positions, position)

    def _parts(self, gap: Extent) -> bool:
        at = bisect_left(self.positions, gap[0])
        return at < len(self.positions) and self.positions[at] <= gap[1]
