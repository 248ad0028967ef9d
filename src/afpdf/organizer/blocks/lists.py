"""Confirm list markers by their neighbours, and nest the items."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from afpdf.model.article import ListBlock, ListItem, Region
from afpdf.model.geometry import union
from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.text.markers import WEAK_BULLETS, Marker

# Sublists, quotations and further paragraphs may lie between two numbers of one list.
NEIGHBOUR_REACH = 30
# Levels are indented by an em or more; right-aligned numbers shift by less.
MIN_LEVEL_INDENT_EM = 0.9
MAX_DEPTH = 12


def confirm_markers(passages: Sequence[Passage]) -> None:
    """Clear each marker that no neighbour bears out, such as an initial or a year."""
    marked = [passage for passage in passages if passage.marker]
    markers = [passage.marker for passage in marked if passage.marker]
    for at, (passage, marker) in enumerate(zip(marked, markers, strict=True)):
        tagged = passage.first.tag and passage.first.tag.role == "LI"
        empty = len(passage.text) <= len(marker.text)
        before, after = markers[max(at - NEIGHBOUR_REACH, 0) : at], markers[at + 1 : at + 1 + NEIGHBOUR_REACH]
        if passage.kind != "paragraph" or empty or not (tagged or _is_borne_out(marker, before, after)):
            passage.marker = None


def _is_borne_out(marker: Marker, before: list[Marker], after: list[Marker]) -> bool:
    if marker.is_bullet:
        return marker.text not in WEAK_BULLETS or marker in (*before[-2:], *after[:2])
    return any(_succeeds(other, marker) for other in reversed(before)) or any(_succeeds(marker, x) for x in after)


def _succeeds(earlier: Marker, later: Marker) -> bool:
    inserted = earlier.text != later.text  # "9a." after "9."
    return any(
        series == other and (place + 1 == next_place or (place == next_place and inserted))
        for series, place in earlier.readings
        for other, next_place in later.readings
    )


class _Level(Struct):
    block: ListBlock
    marker: Marker
    indent: float


class ListBuilder:
    """Nests a run of items by their markers and indents."""

    def __init__(self) -> None:
        self._levels: list[_Level] = []

    @property
    def is_open(self) -> bool:
        return bool(self._levels)

    def close(self) -> None:
        self._levels = []

    def add(self, passage: Passage, marker: Marker, item: ListItem) -> ListBlock | None:
        """Place an item. Returns the list if the item opens a new outermost one."""
        indent = passage.first.x0 - passage.stack.left
        depth = self._depth(passage, marker, indent)
        peer = depth < len(self._levels) and _same_series(self._levels[depth].marker, marker)
        block = self._levels[depth].block if peer else ListBlock(regions=[], items=[], ordered=not marker.is_bullet)
        if peer:
            marker = _as_successor(self._levels[depth].marker, marker)
        self._levels[depth:] = [_Level(block, marker, indent)]
        if depth and not peer:
            self._levels[depth - 1].block.items[-1].sublists.append(block)
        block.items.append(item)
        for level in self._levels:
            _cover(level.block, item.regions)
        return None if peer or depth else block

    def _depth(self, passage: Passage, marker: Marker, indent: float) -> int:
        levels, tag = self._levels, passage.first.tag
        step = MIN_LEVEL_INDENT_EM * passage.first.size
        inward = list(reversed(range(len(levels))))
        following = [at for at in inward if _succeeds(levels[at].marker, marker)]
        opens_series = any(place == 1 for _, place in marker.readings)
        if following and not (opens_series and indent > levels[-1].indent + step):
            return min(following, key=lambda at: abs(levels[at].indent - indent) > 2 * step)
        alike = [at for at in inward if _same_series(levels[at].marker, marker)]
        if aligned := [at for at in alike if abs(levels[at].indent - indent) < step]:
            return aligned[0]
        if tag and tag.role == "LI" and tag.level > 1:
            return min(tag.level - 1, len(levels), MAX_DEPTH)
        if levels and not alike and not marker.is_bullet and indent > levels[-1].indent - step:
            return min(len(levels), MAX_DEPTH)  # statutes nest by the kind of number alone
        return min(sum(level.indent < indent - step / 2 for level in levels), MAX_DEPTH)


def _same_series(a: Marker, b: Marker) -> bool:
    if a.is_bullet or b.is_bullet:
        return a.text == b.text
    return any(series == other for series, _ in a.readings for other, _ in b.readings)


def _as_successor(earlier: Marker, marker: Marker) -> Marker:
    """The marker with only the readings that its list allows."""
    series = {series for series, _ in earlier.readings}
    return Marker(marker.text, tuple(reading for reading in marker.readings if reading[0] in series))


def _cover(block: ListBlock, regions: list[Region]) -> None:
    for region in regions:
        same = [at for at, own in enumerate(block.regions[-3:]) if own.page == region.page]
        if same:
            at = len(block.regions[:-3]) + same[0]
            block.regions[at] = Region(region.page, union([block.regions[at].box, region.box]))
        else:
            block.regions.append(Region(region.page, region.box))
