"""Whether a block continues a list item, judged by where its left edge lies against the item's text."""

from __future__ import annotations

from enum import Enum, auto

from afpdf.model.article import Block, Code, Figure, Formula, Paragraph, Region, Table
from afpdf.organizer.geometry.measures import MIN_INSET_EM
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import box_of
from afpdf.organizer.types.passage import Passage


class Fit(Enum):
    OUTSIDE = auto()
    SET_IN = auto()  # as a centred line or a picture after the list would be, too
    INSIDE = auto()


def fit_in_item(block: Block, source: Passage | Float, item: Passage, above: Region) -> Fit:
    """`above` is where the item's list has got to."""
    if isinstance(source, Passage):
        if not isinstance(block, Paragraph | Code | Formula) or (isinstance(block, Paragraph) and block.label):
            return Fit.OUTSIDE
        inset = _indent(source) - _text_indent(item)
    elif isinstance(block, Table | Figure) and _is_in_place(block, above):
        inset = source.box.x0 - item.pieces[0].margins.left - _text_indent(item)
    else:
        return Fit.OUTSIDE
    if inset <= -_tolerance(item):
        return Fit.OUTSIDE
    displayed = isinstance(block, Code | Formula) or (isinstance(block, Paragraph) and block.quotation)
    return Fit.INSIDE if _hangs(item) and (displayed or inset < _tolerance(item)) else Fit.SET_IN


def is_aligned(passage: Passage, item: Passage) -> bool:
    return _hangs(item) and abs(_indent(passage) - _text_indent(item)) < _tolerance(item)


def _is_in_place(block: Table | Figure, above: Region) -> bool:
    """One with a caption may have floated here, unless it stands right under the list."""
    page, box = block.regions[0].page, block.regions[0].box
    if page != above.page:
        return page > above.page and not block.caption and not (isinstance(block, Figure) and block.scan)
    return box.y1 > above.box.y1 and box.x0 < above.box.x1


def _tolerance(item: Passage) -> float:
    return MIN_INSET_EM * item.first.size / 2


def _indent(passage: Passage) -> float:
    piece = passage.pieces[0]
    return box_of(piece.lines).x0 - piece.margins.left


def _hangs(item: Passage) -> bool:
    """Whether the marker stands out to the left of the item's text, as far as its lines show."""
    lines = item.pieces[0].lines
    return len(lines) == 1 or lines[1].x0 > lines[0].x0 + _tolerance(item)


def _text_indent(item: Passage) -> float:
    """Where the text starts after the marker, from the edge of the column."""
    lines = item.pieces[0].lines
    start = lines[1] if len(lines) > 1 and _hangs(item) else item.stack.sheet.glyphs.words(item.first)[:2][-1]
    return max(start.x0, item.first.x0 + 2 * _tolerance(item)) - item.pieces[0].margins.left
