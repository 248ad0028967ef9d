"""How boxes lie to each other."""

from __future__ import annotations

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import MOST
from afpdf.organizer.types.line import Line


def side_by_side(a: Box | Line, b: Box | Line) -> bool:
    """Whether no part of one lies above or below the other."""
    return a.x0 >= b.x1 or b.x0 >= a.x1


def holds_most(area: Box, box: Box, share: float = MOST) -> bool:
    """Whether more than a share of a box lies within an area."""
    return area.shared_area(box) > share * box.area


def gaps_between(a: Box, b: Box) -> tuple[float, float]:
    """The white space between two boxes across and down. It is negative where they overlap."""
    return max(a.x0 - b.x1, b.x0 - a.x1), max(a.y0 - b.y1, b.y0 - a.y1)


def misalignment(a: Line, b: Line) -> float:
    """How far two lines are from sharing their start, their end or their middle."""
    start, end, middle = abs(a.x0 - b.x0), abs(a.x1 - b.x1), abs((a.x0 + a.x1) - (b.x0 + b.x1)) / 2
    edge = start if start < end else end
    return edge if edge < middle else middle
