"""Reading coordinates, in which every line runs left to right and lines follow each other downwards.

Sideways pages, vertical writing and right-to-left pages all turn into this one case.
"""

from __future__ import annotations

from typing import TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from afpdf.model.geometry import Box

Floats = NDArray[np.float32]
Coordinate = TypeVar("Coordinate", float, Floats)


class Frame(Struct, frozen=True):
    """Text set at `angle` degrees clockwise on a page; `mirrored` where it reads right to left."""

    page_width: float
    page_height: float
    angle: int = 0
    mirrored: bool = False

    @property
    def is_plain(self) -> bool:
        return not self.angle and not self.mirrored

    @property
    def width(self) -> float:
        return self.page_height if self.angle % 180 else self.page_width

    @property
    def height(self) -> float:
        return self.page_width if self.angle % 180 else self.page_height

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def edges(
        self, x0: Coordinate, y0: Coordinate, x1: Coordinate, y1: Coordinate
    ) -> tuple[Coordinate, Coordinate, Coordinate, Coordinate]:
        """Page edges as reading edges, for one box or for columns of them."""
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

    def from_page(self, box: Box) -> Box:
        return box if self.is_plain else Box(*self.edges(*box))

    def to_page(self, box: Box) -> Box:
        if self.is_plain:
            return box
        if self.mirrored:
            box = Box(self.width - box.x1, box.y0, self.width - box.x0, box.y1)
        return Frame(self.width, self.height, -self.angle % 360).from_page(box)
