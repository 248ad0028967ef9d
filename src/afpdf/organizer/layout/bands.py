"""Cut a part of a sheet into bands or into columns. Consecutive bands that share a gutter are one band."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from math import inf
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from afpdf.organizer.layout.floats import Float, Item
from afpdf.organizer.text.measures import MAX_HEAD_LINES

# Neighbouring boxes may overlap by this much, through overhanging glyphs and tight leading.
OVERLAP_PT = 2.5


_Part = TypeVar("_Part")


class _Column(Struct, eq=False, gc=False):
    """What matters about some items that lie above each other, so that a band need not go through them again."""

    x0: float
    x1: float
    first: float  # the range of its text in the content stream, which is empty if it holds only floats
    last: float
    tallest: float  # the most lines in a stack; a float counts as endless
    passages: int  # stacks that are too long for headings

    @property
    def has_text(self) -> bool:
        return self.first <= self.last


class _Band(Struct, eq=False):
    items: list[Item]
    columns: list[_Column]


def columns_of(items: list[Item]) -> list[list[Item]]:
    return _split(items, attrgetter("box.x0", "box.x1"))


def bands_of(items: list[Item]) -> list[list[Item]]:
    bands: list[_Band] = []
    for row in _split(items, attrgetter("box.y0", "box.y1")):
        band = _Band(row[:], _joined([_column(item) for item in row]))
        if not bands or not _shares_columns(bands[-1], band):
            bands.append(band)
            continue
        _extend(bands[-1], band)
        while len(bands) > 1 and len(row) > 1 and len(bands[-2].columns) == 1 and _shares_columns(*bands[-2:]):
            _extend(bands[-2], bands.pop())  # what heads one of the columns
    return [band.items for band in bands]


def _split(parts: list[_Part], extent: Callable[[_Part], tuple[float, float]]) -> list[list[_Part]]:
    """Groups of parts with a clear cut between their extents."""
    if len(parts) == 1:
        return [parts]
    groups: list[list[_Part]] = []
    reach = -inf
    for part in sorted(parts, key=lambda part: extent(part)[0]):
        start, end = extent(part)
        if start >= reach - OVERLAP_PT:
            groups.append([])
        groups[-1].append(part)
        reach = max(reach, end)
    return groups


def _column(item: Item) -> _Column:
    if isinstance(item, Float):
        return _Column(item.box.x0, item.box.x1, inf, -inf, inf, 0)
    first, last = sorted((item.lines[0].order, item.lines[-1].order))
    return _Column(item.box.x0, item.box.x1, first, last, len(item.lines), int(len(item.lines) > MAX_HEAD_LINES))


def _overlapping(columns: list[_Column]) -> list[list[_Column]]:
    return _split(columns, attrgetter("x0", "x1"))


def _joined(columns: list[_Column]) -> list[_Column]:
    return [_as_one(group) for group in _overlapping(columns)]


def _as_one(columns: list[_Column]) -> _Column:
    if len(columns) == 1:
        return columns[0]
    x0, x1, first, last, tallest, passages = zip(*map(astuple, columns), strict=True)
    return _Column(min(x0), max(x1), min(first), max(last), max(tallest), sum(passages))


def _extend(band: _Band, below: _Band) -> None:
    band.items += below.items
    band.columns = _joined(band.columns + below.columns)


def _shares_columns(above: _Band, below: _Band) -> bool:
    """Whether two bands are parts of the same columns. The content stream settles what geometry leaves open."""
    groups = _overlapping(above.columns + below.columns)
    if sum(any(column.has_text for column in group) for group in groups) < 2:
        return False  # nothing but floats stands beside the text, and they have ended
    upper, lower, leftmost = _as_one(above.columns), _as_one(below.columns), set(groups[0])
    if not upper.has_text or not lower.has_text or upper.last > lower.first or leftmost.isdisjoint(below.columns):
        return True
    # The upper band was finished before the lower began: that is its own band, unless the file goes row by row.
    if upper.tallest == 1 and lower.passages > 1:
        return True  # the headings of the columns below
    texts = [column for column in above.columns if column.has_text]
    if len(texts) < 2:
        return not leftmost.isdisjoint(above.columns)
    return any(left.last > right.first for left, right in pairwise(texts))
