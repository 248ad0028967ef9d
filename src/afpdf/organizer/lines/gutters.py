"""Tell a gutter from a wide space, by the rows above and below it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice, pairwise
from operator import attrgetter

from afpdf.organizer.geometry.measures import (
    CLOSE_PITCH_EM,
    MAX_MARKER_GAP_EM,
    MIN_COLUMN_EM,
    MIN_PROSE_LINE_EM,
    SLACK_PT,
)
from afpdf.organizer.types.line import Line

# Rows this far above and below show whether a gap is a gutter.
GUTTER_REACH_EM = 6
# The edge of a column is so many lines, wider than cells and labels, that start or end this close to each other.
MIN_ALIGNED_LINES = 3
MIN_COLUMN_WIDTH_EM = 5
ALIGNED_EM = 0.12
# A gap is bridged by one of the two lines above or below it, or by the next in double spacing.
BRIDGE_REACH_EM = 2.6


class Gutters:
    """A sheet's fragments row by row, which show whether a gap is part of a gutter."""

    def __init__(self, rows: list[list[Line]]) -> None:
        self.rows = rows
        self._reaches: dict[int, list[float]] = {}  # row → how far right its fragments have reached, one by one

    def is_gutter(self, left: Line, right: Line, row: int) -> bool:
        """Whether white space runs on from a gap, up or down, along the edge of a column."""
        far_edge = right.x0 + MAX_MARKER_GAP_EM * right.size
        for way in (-1, 1):
            edges = []
            for line in self._nearby(row, way, GUTTER_REACH_EM * right.size, left.x1 - right.size, far_edge):
                if line.x0 < left.x1 and line.x1 > right.x0 - right.size / 2:
                    break
                if left.x1 < line.x0 < far_edge and line.width > MIN_COLUMN_WIDTH_EM * line.size:
                    edges.append(line.x0)
            edges.append(right.x0)
            if len(edges) >= MIN_ALIGNED_LINES and _are_aligned(edges, ALIGNED_EM * right.size):
                return True
        return False

    def ends_column(self, label: Line, row: int) -> bool:
        """Whether a label ends flush with lines of prose above or below it, as the number of an equation does."""
        reach, width = GUTTER_REACH_EM * label.size, MIN_PROSE_LINE_EM * label.size
        near = (line for way in (-1, 1) for line in self._nearby(row, way, reach, label.x0, label.x1))
        return sum([line.width > width and abs(line.x1 - label.x1) < ALIGNED_EM * label.size for line in near]) > 1

    def is_right_tab(self, line: Line, row: int) -> bool:
        """Whether a short fragment, such as a date, is ranged right at a margin and is no line of a column."""
        slack = ALIGNED_EM * line.size
        if line.width > MIN_COLUMN_EM * line.size or line.text[0].islower():
            return False
        ends = self._ends
        shared = bisect_right(ends, line.x1 + slack) - bisect_left(ends, line.x1 - slack) > 1
        if not shared and line.x1 < ends[-1] - line.size:
            return False
        return not any(
            abs(other.x0 - line.x0) < slack and (abs(other.x1 - line.x1) > slack or other.text[0].islower())
            for way in (-1, 1)
            for other in self._nearby(row, way, GUTTER_REACH_EM * line.size, line.x0, line.x1)
        )

    @cached_property
    def _ends(self) -> list[float]:
        return sorted([line.x1 for row in self.rows for line in row])

    def wraps_below(self, left: Line, right: Line, row: int) -> bool:
        """Whether the text left of a gap goes on underneath, as a note in the margin does."""
        below = self._nearby(row, 1, CLOSE_PITCH_EM * left.size, left.x0, right.x0)
        return any(line.x1 < right.x0 and line.x1 > left.x0 and line.text[0].islower() for line in below)

    def opens_side_note(self, left: Line, right: Line, row: int) -> bool:
        """Whether the text left of a gap goes on in several narrow lines, which are printed one after the other."""
        reach = MIN_ALIGNED_LINES * CLOSE_PITCH_EM * left.size
        below = islice(self._nearby(row, 1, reach, left.x0, left.x1), MIN_ALIGNED_LINES)
        own = [x for x in below if abs(x.x0 - left.x0) < SLACK_PT and x.x1 < right.x0 and x.text[0].islower()]
        return len(own) == MIN_ALIGNED_LINES and all(a.spans[-1].end == b.spans[0].start for a, b in pairwise(own))

    def is_bridged(self, left: Line, right: Line, row: int) -> bool:
        """Whether a neighbouring line runs across a gap."""
        middle, reach = (left.x1 + right.x0) / 2, BRIDGE_REACH_EM * right.size
        for way in (-1, 1):
            for line in self._nearby(row, way, reach, middle, middle):
                if line.x0 < middle < line.x1:
                    return True
        return False

    def _nearby(self, row: int, way: int, reach: float, x0: float, x1: float) -> Iterator[Line]:
        """The fragments up or down from a row that may lie between `x0` and `x1`, the nearest row first."""
        rows = self.rows
        baseline = rows[row][0].baseline
        row += way
        while 0 <= row < len(rows) and abs(rows[row][0].baseline - baseline) <= reach:
            yield from self._between(row, x0, x1)
            row += way

    def _between(self, row: int, x0: float, x1: float) -> list[Line]:
        lines = self.rows[row]
        if row not in self._reaches:
            self._reaches[row] = list(accumulate([line.x1 for line in lines], max))
        return lines[bisect_left(self._reaches[row], x0) : bisect_right(lines, x1, key=attrgetter("x0"))]


def _are_aligned(edges: list[float], slack: float) -> bool:
    return any(len([x for x in edges if abs(edge - x) < slack]) >= MIN_ALIGNED_LINES for edge in edges)
