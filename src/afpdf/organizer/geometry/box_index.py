"""Find what lies in a part of a page without going through all that is on it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import chain
from math import inf
from operator import attrgetter
from typing import Any, Generic, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import MAX_COMPARED
from afpdf.organizer.types.line import Line

# Sorting the boxes costs as much as going through them for so many questions.
MAX_UNINDEXED_QUESTIONS = 6

Boxed = TypeVar("Boxed")

_BOX = attrgetter("box")


class _Columns(Struct):
    """Boxes sorted by their tops. `reaches` holds the lowest bottom so far, and `order` their given places."""

    tops: list[float]
    reaches: list[float]
    order: NDArray[np.intp]
    x0: NDArray[np.float64]
    x1: NDArray[np.float64]
    y1: NDArray[np.float64]


class BoxIndex(Generic[Boxed]):
    """Items with boxes. The index is built only once it pays, since most pages raise few questions or none."""

    __slots__ = ("_box", "_boxed", "_columns", "_questions", "items")

    def __init__(self, items: Sequence[Boxed], box: Callable[[Boxed], Box] = _BOX) -> None:
        self.items, self._box, self._questions = items, box, 0
        self._boxed: list[tuple[Any, Boxed]] = []
        self._columns: _Columns | None = None

    def touching(self, box: Box) -> list[Boxed]:
        """The items whose boxes touch a box, in their given order."""
        return self._within(box.x0, box.y0, box.x1, box.y1) if self.items else []

    def between(self, top: float, bottom: float) -> list[Boxed]:
        """The items that reach into a band across the page, in their given order."""
        return self._within(-inf, top, inf, bottom)

    def _within(self, left: float, top: float, right: float, bottom: float) -> list[Boxed]:
        items = self.items
        self._questions += 1
        if len(items) <= MAX_COMPARED or self._questions <= MAX_UNINDEXED_QUESTIONS:
            if not self._boxed:
                box_of, is_own = self._box, self._box is _BOX  # a line has the edges of its box
                self._boxed = [(item if is_own and type(item) is Line else box_of(item), item) for item in items]
            return [
                item
                for box, item in self._boxed
                if box.y0 <= bottom and box.y1 >= top and box.x0 <= right and box.x1 >= left
            ]
        columns = self._columns = self._columns or self._from_the_top()
        band = slice(bisect_left(columns.reaches, top), bisect_right(columns.tops, bottom))
        if band.start >= band.stop:
            return []
        hits = columns.order[band][(columns.x0[band] <= right) & (columns.x1[band] >= left) & (columns.y1[band] >= top)]
        return [items[at] for at in sorted(hits.tolist())]

    def _from_the_top(self) -> _Columns:
        edges = np.fromiter(chain.from_iterable(map(self._box, self.items)), np.float64).reshape(-1, 4)
        order = edges[:, 1].argsort()
        x0, y0, x1, y1 = edges[order].T.copy()
        return _Columns(y0.tolist(), np.maximum.accumulate(y1).tolist(), order, x0, x1, y1)
