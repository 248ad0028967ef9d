"""Reading coordinates, in which every line runs left to right and lines follow each other downwards.

Sideways pages, skewed scans, vertical writing and right-to-left pages all turn into this one case.
"""

from __future__ import annotations

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from afpdf.model.geometry import Box

Floats = NDArray[np.float32]
Coordinate = TypeVar("Coordinate", float, Floats)


class Frame:
    """Text set at `angle` degrees clockwise on a page; `mirrored` where it reads right to left."""

    __slots__ = ("angle", "height", "is_plain", "mirrored", "page_height", "page_width", "skew", "width")

    def __init__(
        self, page_width: float, page_height: float, angle: int = 0, mirrored: bool = False, skew: float = 0.0
    ) -> None:
        self.page_width, self.page_height, self.angle, self.mirrored = page_width, page_height, angle, mirrored
        self.skew = skew  # as in `Page`
        self.width, self.height = (page_height, page_width) if angle % 180 else (page_width, page_height)
        self.is_plain = not (angle or mirrored or skew)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def edges(
        self, x0: Coordinate, y0: Coordinate, x1: Coordinate, y1: Coordinate
    ) -> tuple[Coordinate, Coordinate, Coordinate, Coordinate]:
        """The edges of a level page as reading edges, for one box or for columns of them."""
        if self.angle == 90:
            x0, y0, x1, y1 = y0, self.page_width - x1, y1, self.page_width - x0
        elif self.angle == 180:
            x0, y0, x1, y1 = self.page_width - x1, self.page_height - y1, self.page_width - x0, self.page_height - y0
        elif self.angle == 270:
            x0, y0, x1, y1 = self.page_height - y1, x0, self.page_height - y0, x1
        if self.mirrored:
            x0, x1 = self.width - x1, self.width - x0
        return x0, y0, x1, y1

    def baselines(self, baselines: Floats) -> Floats:
        return self.height - baselines if self.angle in (90, 180) else baselines

    def levelled(
        self, x0: Coordinate, y0: Coordinate, x1: Coordinate, y1: Coordinate
    ) -> tuple[Coordinate, Coordinate, Coordinate, Coordinate]:
        """The edges of the skewed print that page edges hold, once the page is turned level about its middle."""
        x, y, cos, sin = self._turned(x0, y0, x1, y1, -self.skew)
        twice = 2 * (cos * cos - sin * sin)
        across, down = abs((x1 - x0) * cos - (y1 - y0) * sin) / twice, abs((y1 - y0) * cos - (x1 - x0) * sin) / twice
        return x - across, y - down, x + across, y + down

    def from_page(self, box: Box) -> Box:
        return box if self.is_plain else Box(*self.edges(*(self.levelled(*box) if self.skew else box)))

    def to_page(self, box: Box) -> Box:
        if self.is_plain:
            return box
        if self.mirrored:
            box = Box(self.width - box.x1, box.y0, self.width - box.x0, box.y1)
        box = Frame(self.width, self.height, -self.angle % 360).from_page(box)
        if not self.skew:
            return box
        x, y, cos, sin = self._turned(*box, self.skew)
        across, down = (box.width * cos + box.height * sin) / 2, (box.height * cos + box.width * sin) / 2
        xs = [min(max(edge, 0.0), self.page_width) for edge in (x - across, x + across)]
        ys = [min(max(edge, 0.0), self.page_height) for edge in (y - down, y + down)]
        return Box(xs[0], ys[0], xs[1], ys[1])

    def _turned(
        self, x0: Coordinate, y0: Coordinate, x1: Coordinate, y1: Coordinate, degrees: float
    ) -> tuple[Any, Any, float, float]:
        """Where the middle of a box goes when the page turns clockwise, and the turn's cosine and unsigned sine."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        x, y = (x0 + x1 - self.page_width) / 2, (y0 + y1 - self.page_height) / 2
        x, y = self.page_width / 2 + x * cos - y * sin, self.page_height / 2 + x * sin + y * cos
        return x, y, cos, abs(sin)
