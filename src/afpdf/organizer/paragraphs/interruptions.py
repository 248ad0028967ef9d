"""Whether a passage that a column, a page or a float interrupts could go on in a later stack."""

from __future__ import annotations

from itertools import pairwise

from afpdf.organizer.geometry.measures import (
    CLOSE_PITCH_EM,
    LARGER_TYPE,
    MAX_HEAD_LINES,
    MAX_NUMBER_CHARS,
    MAX_RAG_EM,
    MIN_COLUMN_EM,
    MIN_INDENT_EM,
    SMALLER_TYPE,
)
from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.lexicon.sections import has_subsection_number
from afpdf.organizer.lines.gutters import ALIGNED_EM
from afpdf.organizer.paragraphs.short_lines import FULL_STOP
from afpdf.organizer.paragraphs.signs import BreakSign
from afpdf.organizer.types.line import Line, same_size
from afpdf.organizer.types.passage import Draft
from afpdf.organizer.types.stack import Stack

# The last line of a column is at least this wide, however narrow the column. Less is a label or a paragraph's end.
MIN_COLUMN_LINE_EM = 8
# A paragraph's only line so far, or one that other text comes after, must be plainly full to be carried on.
MIN_FULL_LINE_EM = 14.5


def leads_in(passage: Draft) -> bool:
    """Whether a passage is complete before a table. Only justified lines show that it may go on after a full stop."""
    is_complete = ends_sentence(passage.last) and (passage.is_one_line or not passage.pieces[-1].margins.justified)
    return is_complete and passage.origin != "caption"


def is_cut_off(passage: Draft) -> bool:
    """Whether a passage of several lines stops in mid-sentence at the end of a full line."""
    last = passage.last
    full = passage.pieces[-1].margins.right - last.x1 < MAX_RAG_EM * last.size
    if not full or passage.is_one_line or ends_sentence(last):
        return False
    return not passage.pieces[-1].ends_centred and not _is_phrase(passage)


def ends_unmarked(passage: Draft, stack: Stack) -> bool:
    """Whether a full stop ends a column of ragged text without indents, where nothing else could show a break."""
    piece = passage.pieces[-1]
    if passage.marker or passage.is_one_line or not FULL_STOP.search(passage.last.text[-MAX_NUMBER_CHARS:]):
        return False
    edge = piece.stack.box.x1 - MIN_INDENT_EM * stack.size
    is_ragged = not piece.margins.justified and any(line.x1 < edge for line in piece.lines)
    return is_ragged and not _has_indents(piece.stack) and not _has_indents(stack)


def runs_past_full_stop(passage: Draft, stack: Stack) -> bool:
    """Whether a justified paragraph ends on a full line, as few do, and the text after it is in its type."""
    last, margins = passage.last, passage.pieces[-1].margins
    is_full = margins.justified and margins.right - last.x1 < ALIGNED_EM * last.size
    return is_full and not passage.is_one_line and stack.lines[0].spans[0].font == last.font


def _has_indents(stack: Stack) -> bool:
    least, edge = MIN_INDENT_EM * stack.size, stack.box.x1 - MAX_RAG_EM * stack.size
    return any(a.x0 - b.x0 > least and a.x1 > edge and b.text[0].islower() for a, b in pairwise(stack.lines))


def _is_phrase(passage: Draft) -> bool:
    """Whether a passage is a few narrow, ragged lines, as in the panel of a slide, which end without a stop."""
    is_narrow = passage.last_stack.box.width < MIN_COLUMN_EM * passage.last.size
    return is_narrow and passage.count <= MAX_HEAD_LINES and not passage.pieces[-1].margins.justified


def is_sentence_or_item(passage: Draft) -> bool:
    """Whether a passage is an item, a sentence or wrapped lines, unlike the loose labels of a float."""
    is_wrapped = not passage.is_one_line and passage.last_stack.box.width >= MIN_COLUMN_EM * passage.last.size
    return passage.origin == "text" and (is_wrapped or bool(passage.marker) or ends_sentence(passage.last))


def overtakes(passage: Draft, line: Line) -> bool:
    if passage.first.turned:
        return False
    return passage.origin == "listing" or passage.pieces[0].font.size >= SMALLER_TYPE * line.size


def could_head(passage: Draft, line: Line, skipped_text: bool) -> bool:
    """Whether a passage in another type could be the heading that a line stands under."""
    return (
        not skipped_text and passage.count <= MAX_HEAD_LINES and passage.pieces[0].font.size >= SMALLER_TYPE * line.size
    )


def is_above(passage: Draft, stack: Stack) -> bool:
    own, line = passage.last_stack, stack.lines[0]
    right = max(passage.pieces[-1].margins.right, own.box.x1)
    is_higher = own.sheet is stack.sheet and passage.last.baseline < line.baseline
    return is_higher and line.x0 < right and own.box.x0 < max(line.x1, stack.box.x1)


def is_same_type(passage: Draft, stack: Stack) -> bool:
    a, b = passage.last_stack.font, stack.font
    line = stack.lines[0]
    if passage.last.font == line.font:
        return True
    if line.spans[0].font in (passage.last.font, passage.last.spans[-1].font) and opens_mid_sentence(line):
        return True
    return same_size(a.size, b.size) and a.family == b.family and a.bold == b.bold


def ends_column(passage: Draft, stack: Stack) -> bool:
    """Whether a passage reaches the end of its stack, so that it could go on in another."""
    own, last, line = passage.last_stack, passage.last, stack.lines[0]
    if last is not own.lines[-1] or last.turned:
        return False
    if passage.origin != "caption" or (last.tag and last.tag is line.tag):
        return True
    return own.sheet is stack.sheet and abs(passage.first.baseline - line.baseline) < last.size  # set in columns


def detour(passage: Draft, line: Line, stack: Stack, skipped_text: bool, mid_sentence: bool) -> float:
    """What speaks against a passage going on elsewhere than right below its last line."""
    own, last = passage.last_stack, passage.last
    if last.tag and last.tag is line.tag:
        return 0.0
    if not mid_sentence and _stands_apart(passage, skipped_text):
        return BreakSign.AFTER_HEADING_OR_LABEL
    if passage.origin == "caption":
        return 0.0
    if has_subsection_number(line.text) and ends_sentence(last):
        return BreakSign.AFTER_HEADING_OR_LABEL
    is_level = own.sheet is stack.sheet and abs(passage.first.baseline - line.baseline) < last.size
    if is_level and not mid_sentence and _is_phrase(passage):
        return BreakSign.AFTER_HEADING_OR_LABEL
    least_em = MIN_FULL_LINE_EM if passage.is_one_line else MIN_COLUMN_LINE_EM
    if passage.origin != "listing" and last.width < least_em * last.size:
        goes_on = mid_sentence and not skipped_text and not ends_sentence(last)
        return 0.0 if goes_on else BreakSign.AFTER_HEADING_OR_LABEL
    turns_page = passage.pieces[-1].margins.justified and own.sheet is not stack.sheet
    return BreakSign.PAST_OTHER_TEXT if skipped_text and ends_sentence(last) and not turns_page else 0.0


def is_heading_of(passage: Draft, line: Line) -> bool:
    """Whether a short passage in larger or bolder type stands close above a line."""
    font = passage.pieces[0].font
    stands_out = font.size > LARGER_TYPE * line.size or (font.bold and not line.font.bold)
    close = gap_em(passage, line) < CLOSE_PITCH_EM
    return passage.origin == "text" and stands_out and close and passage.count <= 2


def _stands_apart(passage: Draft, skipped_text: bool) -> bool:
    """Whether a passage could be a heading, or is too slight to be carried on past other text."""
    last = passage.last
    if passage.is_one_line:
        return skipped_text or last.font.bold or last.text.isupper()
    return skipped_text and last.width < MIN_FULL_LINE_EM * last.size


def gap_em(passage: Draft, line: Line) -> float:
    return (line.y0 - passage.last.y1) / line.size
