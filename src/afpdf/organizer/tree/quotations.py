"""Recognise a block quotation by its inset from the text that introduces it."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.article import Block, Figure, Footnote, ListBlock, ListItem, Paragraph
from afpdf.organizer.geometry.measures import MIN_INSET_EM
from afpdf.organizer.types.line import box_of
from afpdf.organizer.types.passage import Passage

# Text that is set in further is a signature, an epigraph or another column.
MAX_QUOTATION_INSET_EM = 12
# Notes and figures may come between the two, up to so many blocks with the introduction.
INTRODUCTION_REACH = 5


def is_quotation(passage: Passage, earlier: Sequence[Block], *, aligns_with_item: bool) -> bool:
    if passage.first.tag and passage.first.tag.quoted:
        return True
    wraps, quoted = len(passage.pieces[0].lines) > 1, passage.first.text[0] in '“"‘«„'
    if not (wraps or quoted) or (before := _text_before(earlier)) is None:
        return False
    if isinstance(before, Paragraph) and before.quotation:
        return abs(_inset_em(passage, before)) < MIN_INSET_EM
    introduced = quoted or (not aligns_with_item and bool(before.runs) and before.runs[-1].text.endswith((":", "—")))
    return wraps and introduced and MIN_INSET_EM <= _inset_em(passage, before) < MAX_QUOTATION_INSET_EM


def _text_before(earlier: Sequence[Block | ListItem]) -> Paragraph | ListItem | None:
    for block in reversed(earlier[-INTRODUCTION_REACH:]):
        if isinstance(block, Paragraph | ListItem):
            return block
        if isinstance(block, ListBlock):
            return _text_before([block.items[-1], *block.items[-1].blocks[-INTRODUCTION_REACH:]])
        if not isinstance(block, Footnote | Figure):
            break
    return None


def _inset_em(passage: Passage, before: Paragraph | ListItem) -> float:
    piece, region = passage.pieces[0], before.regions[-1]
    margin = piece.stack.sheet.frame.from_page(region.box).x0 if region.page == passage.page else piece.margins.left
    return (box_of(piece.lines).x0 - margin) / passage.first.size
