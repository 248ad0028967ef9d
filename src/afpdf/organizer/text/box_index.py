"""Find what lies in a part of a page without going through all that is on it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from math import inf
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from afpdf.model.geometry import Box

Boxed = TypeVar("Boxed")


class _Columns(NamedTuple):
    """Boxes sorted by their tops. `reaches` holds the lowest bottom so far, and `order` their given places."""

    tops: list[float]
    reaches: list[float]
    order: NDArray[np.intp]
    x0: NDArray[np.float64]
    x1: NDArray[np.float64]
    y1: NDArray[np.float64]


class BoxIndex(Generic[Boxed]):
    """Items with boxes. The index is built at the first question, since most pages raise none."""

    def __init__(self, items: Sequence[Boxed], box: Callable[[Boxed], Box] = attrgetter("box")) -> None:
        self.items, self._box = items, box

    def touching(self, box: Box) -> list[Boxed]:
        """The items whose boxes touch a box, in their given order."""
        if not self.items:
            return []
        tops, reaches, order, x0, x1, y1 = self._from_the_top
        start, end = bisect_left(reaches, box.y0), bisect_right(tops, box.y1)
        if start >= end:
            return []
        hits = order[start:end][(x0[start:end] <= box.x1) & (x1[start:end] >= box.x0) & (y1[start:end] >= box.y0)]
        return [self.items[at] for at in sorted(hits.tolist())]

    def between(self, top: float, bottom: float) -> list[Boxed]:
        """The items that reach into a band across the page, in their given order."""
        return self.touching(Box(-inf, top, inf, bottom))

    @cached_property
    def _from_the_top(self) -> _Columns:
        edges = np.fromiter(chain.from_iterable(map(self._box, self.items)), np.float64).reshape(-1, 4)
        order = np.argsort(edges[:, 1])
        x0, y0, x1, y1 = edges[order].T.copy()
        return _Columns(y0.tolist(), np.maximum.accumulate(y1).tolist(), order, x0, x1, y1)
