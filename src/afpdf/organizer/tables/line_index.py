"""Find the fragments in a part of a sheet."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from afpdf.organizer.tables.measures import SLACK_PT
from afpdf.organizer.types.line import Line


class LineIndex:
    """Fragments from the top down, by the height of their middles."""

    def __init__(self, lines: Iterable[Line]) -> None:
        heights = {line: (line.y0 + line.y1) / 2 for line in lines}
        self.lines = sorted(heights, key=heights.__getitem__)
        self._heights = sorted(heights.values())

    def lines_at(self, top: float, bottom: float) -> list[Line]:
        return self.lines[bisect_left(self._heights, top) : bisect_left(self._heights, bottom)]

    def lines_in(self, box: tuple[float, float, float, float]) -> list[Line]:
        """The fragments that reach into a box."""
        left, top, right, bottom = box
        left, right = left + SLACK_PT, right - SLACK_PT
        lines = self.lines_at(top, bottom)
        return lines and [line for line in lines if line.x0 < right and line.x1 > left]
