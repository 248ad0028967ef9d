"""Nest list items by their markers and indents."""

from __future__ import annotations

from msgspec import Struct

from afpdf.model.article import ListBlock, ListItem
from afpdf.organizer.geometry.measures import MIN_INSET_EM
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.tree.regions import cover
from afpdf.organizer.types.passage import Passage

# Items that step in further than any list does stay at this depth.
MAX_DEPTH = 12


class _Level(Struct):
    block: ListBlock
    marker: Marker
    indent: float


class ListBuilder:
    """Takes a run of items, and keeps the lists that are open."""

    def __init__(self) -> None:
        self._levels: list[_Level] = []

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
            cover(level.block.regions, item.regions)
        return None if peer or depth else block

    def _depth(self, passage: Passage, marker: Marker, indent: float) -> int:
        levels, tag = self._levels, passage.first.tag
        step = MIN_INSET_EM * passage.first.size
        inward = range(len(levels) - 1, -1, -1)
        following = [at for at in inward if marker.succeeds(levels[at].marker)] if marker.readings else []
        if following and not (indent > levels[-1].indent + step and marker.could_be_first):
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
    return not dict(a.readings).keys().isdisjoint(dict(b.readings))


def _as_successor(earlier: Marker, marker: Marker) -> Marker:
    """The marker with only the readings that its list allows."""
    series = dict(earlier.readings)
    return Marker(marker.text, tuple([reading for reading in marker.readings if reading[0] in series]))
