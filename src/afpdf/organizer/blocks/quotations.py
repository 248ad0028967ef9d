"""Recognise a block quotation by its inset from the text that introduces it."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.article import Block, Figure, Footnote, ListBlock, ListItem, Paragraph
from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.text.line import box_of
from afpdf.organizer.text.measures import MIN_INSET_EM

# Text that is set in further is a signature, an epigraph or another column.
MAX_QUOTATION_INSET_EM = 12
# Notes and figures may come between the two, up to so many blocks with the introduction.
INTRODUCTION_REACH = 5


def is_quotation(passage: Passage, earlier: Sequence[Block]) -> bool:
    if passage.first.tag and passage.first.tag.quoted:
        return True
    before = _text_before(earlier)
    if before is None:
        return False
    inset_em = _inset(passage, before) / passage.first.size
    wraps, quoted = len(passage.pieces[0].lines) > 1, passage.first.text[0] in '“"‘«„'
    if isinstance(before, Paragraph) and before.quotation:
        return abs(inset_em) < MIN_INSET_EM and (wraps or quoted)
    set_in = wraps and MIN_INSET_EM <= inset_em < MAX_QUOTATION_INSET_EM
    return set_in and (quoted or before.text.endswith((":", "—")))


def _text_before(earlier: Sequence[Block]) -> Paragraph | ListItem | None:
    recent = reversed(earlier[-INTRODUCTION_REACH:])
    block = next((block for block in recent if not isinstance(block, Footnote | Figure)), None)
    if not isinstance(block, ListBlock):
        return block if isinstance(block, Paragraph) else None
    item = block.items[-1]
    while item.sublists:
        item = item.sublists[-1].items[-1]
    return item


def _inset(passage: Passage, before: Paragraph | ListItem) -> float:
    piece, region = passage.pieces[0], before.regions[-1]
    margin = piece.stack.sheet.frame.from_page(region.box).x0 if region.page == passage.page else piece.stack.left
    return box_of(piece.lines).x0 - margin
