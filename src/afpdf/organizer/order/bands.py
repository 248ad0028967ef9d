"""Cut a part of a sheet into bands or into columns. Consecutive bands that share a gutter are one band."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from math import inf
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

from afpdf.organizer.geometry.measures import LARGER_TYPE, MAX_HEAD_LINES
from afpdf.organizer.types.float import Item
from afpdf.organizer.types.stack import Stack

# Neighbouring boxes may overlap by this much, through overhanging glyphs and tight leading.
OVERLAP_PT = 2.5


_Part = TypeVar("_Part")
_Edge = Callable[[_Part], float]
_LEFT, _TOP, _RIGHT, _BOTTOM = (attrgetter(f"box.{edge}") for edge in ("x0", "y0", "x1", "y1"))
_START, _END = attrgetter("x0"), attrgetter("x1")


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
    last_row: list[Item]


def columns_of(items: list[Item]) -> list[list[Item]]:
    return _split(items, _LEFT, _RIGHT)


def bands_of(items: list[Item]) -> list[list[Item]]:
    if len(items) == 1:
        return [items]
    bands: list[_Band] = []
    for row in _split(items, _TOP, _BOTTOM):
        band = _Band(row[:], _joined(list(map(_column, row))), row)
        if not bands or not _shares_columns(bands[-1], band):
            bands.append(band)
            continue
        _extend(bands[-1], band)
        while len(bands) > 1 and len(row) > 1 and len(bands[-2].columns) == 1 and _shares_columns(*bands[-2:]):
            _extend(bands[-2], bands.pop())  # what heads one of the columns
    return [band.items for band in bands]


def _split(parts: list[_Part], start: _Edge[_Part], end: _Edge[_Part]) -> list[list[_Part]]:
    """Groups of parts with a clear cut between their extents."""
    groups: list[list[_Part]] = []
    reach = -inf
    for part in sorted(parts, key=start):
        if start(part) >= reach - OVERLAP_PT:
            groups.append([])
        groups[-1].append(part)
        if (edge := end(part)) > reach:
            reach = edge
    return groups


def _column(item: Item) -> _Column:
    if not isinstance(item, Stack):
        return _Column(item.box.x0, item.box.x1, inf, -inf, inf, 0)
    first, last = item.lines[0].order, item.lines[-1].order
    if first > last:
        first, last = last, first
    return _Column(item.box.x0, item.box.x1, first, last, len(item.lines), int(len(item.lines) > MAX_HEAD_LINES))


def _overlapping(columns: list[_Column]) -> list[list[_Column]]:
    return _split(columns, _START, _END)


def _joined(columns: list[_Column]) -> list[_Column]:
    return list(map(_as_one, _overlapping(columns))) if len(columns) > 1 else columns


def _as_one(columns: list[_Column]) -> _Column:
    if len(columns) == 1:
        return columns[0]
    whole = _Column(inf, -inf, inf, -inf, 0, 0)
    for part in columns:
        whole.x0 = part.x0 if part.x0 < whole.x0 else whole.x0
        whole.x1 = part.x1 if part.x1 > whole.x1 else whole.x1
        whole.first = part.first if part.first < whole.first else whole.first
        whole.last = part.last if part.last > whole.last else whole.last
        whole.tallest = part.tallest if part.tallest > whole.tallest else whole.tallest
        whole.passages += part.passages
    return whole


def _extend(band: _Band, below: _Band) -> None:
    band.items += below.items
    band.last_row = below.last_row
    band.columns = _joined(band.columns + below.columns)


def _heads_panels(above: _Band, below: _Band, columns: int) -> bool:
    """Whether a band is a row of titles in one type, each over plainer text of its own, as on a slide."""
    if not len(above.last_row) == len(above.columns) == len(below.columns) == columns:
        return False
    fonts = {item.font if isinstance(item, Stack) else None for item in above.last_row}
    if len(fonts) > 1 or (head := fonts.pop()) is None:
        return False
    texts = [item.font for item in below.items if isinstance(item, Stack)]
    return all(head.size > LARGER_TYPE * text.size or (head.bold and not text.bold) for text in texts)


def _shares_columns(above: _Band, below: _Band) -> bool:
    """Whether two bands are parts of the same columns. The content stream settles what geometry leaves open."""
    groups = _overlapping(above.columns + below.columns)
    if len(groups) < 2 or len({at for at, group in enumerate(groups) for column in group if column.has_text}) < 2:
        return False  # nothing but floats stands beside the text, and they have ended
    upper, lower, leftmost = _as_one(above.columns), _as_one(below.columns), set(groups[0])
    if not upper.has_text or not lower.has_text or upper.last > lower.first or leftmost.isdisjoint(below.columns):
        return True
    # The upper band was finished before the lower began: that is its own band, unless the file goes row by row.
    if (upper.tallest == 1 and lower.passages > 1) or _heads_panels(above, below, len(groups)):
        return True  # the headings of the columns below
    texts = [column for column in above.columns if column.has_text]
    if len(texts) < 2:
        spans_columns = len(above.columns) == 1 and len(groups) < len(below.columns)  # as the title of a slide does
        return not spans_columns and not leftmost.isdisjoint(above.columns)
    return any(left.last > right.first for left, right in pairwise(texts))
