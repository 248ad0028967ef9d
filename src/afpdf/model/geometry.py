"""Boxes in PDF points, with the origin at the top left of the page as a reader sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple


class Box(NamedTuple):
    """Left, top, right and bottom, after CropBox, Rotate and UserUnit."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    def holds(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1

    def grown(self, margin: float) -> Box:
        return as_box((self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin))

    def clipped(self, clip: Box) -> Box:
        return Box(max(self.x0, clip.x0), max(self.y0, clip.y0), min(self.x1, clip.x1), min(self.y1, clip.y1))

    def touches(self, other: Box) -> bool:
        return self.x0 <= other.x1 and other.x0 <= self.x1 and self.y0 <= other.y1 and other.y0 <= self.y1

    def shared_area(self, other: Box) -> float:
        (x0, y0, x1, y1), (left, top, right, bottom) = self, other
        width = (x1 if x1 < right else right) - (x0 if x0 > left else left)
        height = (y1 if y1 < bottom else bottom) - (y0 if y0 > top else top)
        return width * height if width > 0 and height > 0 else 0.0


# A box of four edges. Calling `Box` costs twice as much, since its constructor is written in Python.
as_box: Callable[[Iterable[float]], Box] = partial(tuple.__new__, Box)


def union(boxes: Iterable[Box]) -> Box:
    """The smallest box around one or more boxes."""
    others = iter(boxes)
    left, top, right, bottom = next(others)
    for x0, y0, x1, y1 in others:
        left, top = x0 if x0 < left else left, y0 if y0 < top else top
        right, bottom = x1 if x1 > right else right, y1 if y1 > bottom else bottom
    return as_box((left, top, right, bottom))
