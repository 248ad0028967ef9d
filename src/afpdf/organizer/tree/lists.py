"""Nest list items by how their markers count, or else by their indents, with the blocks that continue them."""

from __future__ import annotations

from msgspec import Struct

from afpdf.model.article import (
    Block,
    Code,
    Figure,
    Footnote,
    Formula,
    ListBlock,
    ListItem,
    Located,
    Paragraph,
    Table,
    Text,
)
from afpdf.organizer.geometry.measures import MIN_INSET_EM
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.tree.continuation import Fit, fit_in_item, is_aligned
from afpdf.organizer.tree.counts import Counted
from afpdf.organizer.tree.regions import cover
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Passage

# Items that step in further than any list does stay at this depth.
MAX_DEPTH = 12


class _Level(Struct):
    """An open list, with the passage of its latest item."""

    block: ListBlock
    marker: Marker
    indent: float
    passage: Passage
    goes_on: bool


class ListBuilder:
    """Adds items and other blocks to `blocks`, or to the list that is open at its end."""

    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks
        self._levels: list[_Level] = []
        # Blocks that are only set in, with their depths. They join their item if the list goes on below them.
        self._undecided: list[tuple[Block, int]] = []

    def add(self, block: Block, source: Passage | Float | None = None) -> None:
        """Place a block that is no item. One that no item holds closes the lists, unless it is a footnote."""
        depth, fit = self._holder(block, source) if source else (0, Fit.OUTSIDE)
        if depth <= (held := self._held()) and source and _could_stand_in_item(block):
            depth, fit = held, Fit.INSIDE
        self._blocks.append(block)
        if fit is not Fit.OUTSIDE:
            self._undecided.append((block, depth))
            if fit is Fit.INSIDE:
                self._adopt()
        elif not isinstance(block, Footnote):
            self._levels, self._undecided = [], []

    def aligns_with_item(self, passage: Passage) -> bool:
        return any(is_aligned(passage, level.passage) for level in self._levels)

    def add_item(self, passage: Passage, counted: Counted, item: ListItem) -> None:
        marker = counted.marker
        if self._undecided:
            if self._held() >= 0 or self._goes_on_with(marker):
                self._adopt()
            else:
                self._levels, self._undecided = [], []
        indent = passage.first.x0 - passage.pieces[0].margins.left
        depth = self._depth(passage, marker, indent)
        peer = depth < len(self._levels) and _is_peer(self._levels[depth], marker)
        block = self._levels[depth].block if peer else ListBlock(regions=[], items=[], ordered=not marker.is_bullet)
        if peer:
            marker = _as_successor(self._levels[depth].marker, marker)
        self._levels[depth:] = [_Level(block, marker, indent, passage, counted.goes_on)]
        if not peer:
            (self._levels[depth - 1].block.items[-1].blocks if depth else self._blocks).append(block)
        block.items.append(item)
        self._cover(item)

    def _held(self) -> int:
        """The depth of the innermost item whose list goes on, or -1. All that comes until then is within that item."""
        return max([at for at, level in enumerate(self._levels) if level.goes_on], default=-1)

    def _cover(self, part: Located) -> None:
        for level in self._levels:
            cover(level.block.regions, part.regions)

    def _holder(self, block: Block, source: Passage | Float) -> tuple[int, Fit]:
        """The innermost open item that could hold a block."""
        for depth in reversed(range(len(self._levels))):
            level = self._levels[depth]
            if (fit := fit_in_item(block, source, level.passage, level.block.regions[-1])) is not Fit.OUTSIDE:
                return depth, fit
        return 0, Fit.OUTSIDE

    def _goes_on_with(self, marker: Marker) -> bool:
        """A bullet says less than the next number does: text above it may be the heading of another list."""
        if marker.is_bullet and any(isinstance(block, Text) for block, _ in self._undecided):
            return False
        return any(marker == x.marker if marker.is_bullet else marker.succeeds(x.marker) for x in self._levels)

    def _adopt(self) -> None:
        """Move the undecided blocks into their items. Footnotes among them stay after the list."""
        notes = []
        for block, _ in reversed(self._undecided):
            while (last := self._blocks.pop()) is not block:
                notes.append(last)
        self._blocks += reversed(notes)
        for block, depth in self._undecided:
            del self._levels[depth + 1 :]
            self._levels[-1].block.items[-1].blocks.append(block)
            self._cover(block)
        self._undecided = []

    def _depth(self, passage: Passage, marker: Marker, indent: float) -> int:
        levels, step = self._levels, MIN_INSET_EM * passage.first.size
        following = (
            [at for at in reversed(range(len(levels))) if marker.succeeds(levels[at].marker)] if marker.readings else []
        )
        if following and not (indent > levels[-1].indent + step and marker.could_be_first):
            return min(following, key=lambda at: abs(levels[at].indent - indent) > 2 * step)
        if levels and passage.shares_line_with(levels[-1].passage):
            return min(len(levels), MAX_DEPTH)
        return max(self._depth_by_look(passage, marker, indent), min(self._held() + 1, MAX_DEPTH))

    def _depth_by_look(self, passage: Passage, marker: Marker, indent: float) -> int:
        levels, tag = self._levels, passage.first.tag
        step = MIN_INSET_EM * passage.first.size
        inward = range(len(levels) - 1, -1, -1)
        alike = [at for at in inward if _same_series(levels[at].marker, marker)]
        if aligned := [at for at in alike if abs(levels[at].indent - indent) < step]:
            return aligned[0]
        if tag and tag.role == "LI" and tag.level > 1:
            return min(tag.level - 1, len(levels), MAX_DEPTH)
        if levels and not alike and not marker.is_bullet and indent > levels[-1].indent - step:
            return min(len(levels), MAX_DEPTH)  # statutes nest by the kind of number alone
        return min(sum(level.indent < indent - step / 2 for level in levels), MAX_DEPTH)


def _could_stand_in_item(block: Block) -> bool:
    """A float with a caption may have come from anywhere, and a block with a role belongs to the document."""
    if isinstance(block, Table | Figure):
        return not block.caption and not (isinstance(block, Figure) and block.scan)
    return isinstance(block, Paragraph | Code | Formula) and not block.role and not getattr(block, "label", "")


def _is_peer(level: _Level, marker: Marker) -> bool:
    """Whether an item joins this list. Numbers that start again after a block of the last item open another."""
    held = level.block.items[-1].blocks
    if held and not isinstance(held[-1], ListBlock) and not marker.is_bullet and not marker.succeeds(level.marker):
        return False
    return _same_series(level.marker, marker)


def _same_series(a: Marker, b: Marker) -> bool:
    if a.is_bullet or b.is_bullet:
        return a.text == b.text
    return not dict(a.readings).keys().isdisjoint(dict(b.readings))


def _as_successor(earlier: Marker, marker: Marker) -> Marker:
    """The marker with only the readings that its list allows."""
    series = dict(earlier.readings)
    return Marker(marker.text, tuple([reading for reading in marker.readings if reading[0] in series]))
