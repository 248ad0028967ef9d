"""Find the words that open a paragraph in a type of their own, and cut them from it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_MARK_CHARS, MIN_INDENT_EM, SMALL_TYPE
from afpdf.organizer.lexicon.sections import has_subsection_number, parse_section_number
from afpdf.organizer.roles.editing import divided
from afpdf.organizer.roles.heading_style import MAX_PHRASE_CHARS
from afpdf.organizer.types.line import FontStyle, Span, same_size
from afpdf.organizer.types.passage import Passage

# A quad after the heading stands in for its full stop.
MIN_QUAD_EM = 0.6
# After bold words, half a quad does.
MIN_QUAD_AFTER_BOLD_EM = 0.42
# A run-in heading ends on the third line at the latest.
MAX_RUN_IN_LINES = 3

_MARKS = ".:—–"
_FULL_STOP = re.compile(r"(?<=\w\w\w)\.(?= [A-Z])")


class LeadIn(Struct, frozen=True):
    passage: Passage
    text: str
    font: FontStyle
    ending: str  # "." for any stop, ":", or " " for a quad
    row: int  # the paragraph starts in this line,
    offset: int  # at this character

    @property
    def sentence_goes_on(self) -> bool:
        rest = self.passage.lines[self.row].text[self.offset :].lstrip(_MARKS + " ")
        return rest[:2].islower() and rest[0].isalpha()

    def parts(self) -> tuple[Passage, Passage] | None:
        """The lead-in and the rest, unless the line cannot be cut between them."""
        piece = self.passage.pieces[0]
        line, glyphs = piece.lines[self.row], piece.stack.sheet.glyphs
        offset = len(line.text) - len(line.text[self.offset :].lstrip(_MARKS + " "))
        *head, rest = glyphs.split(line, [glyphs.x_at(line, offset)]) if offset else [line]
        head = [*piece.lines[: self.row], *head]
        return divided(self.passage, head, [rest, *piece.lines[self.row + 1 :]]) if head else None


def find_lead_in(passage: Passage, body: FontStyle) -> LeadIn | None:
    """The opening words up to where a mark or a quad closes them, and plain text follows."""
    if not _could_have_lead_in(passage, body):
        return None
    plain = _plain_font(passage, body)
    if plain.bold or not (SMALL_TYPE * body.size <= plain.size <= body.size or same_size(plain.size, body.size)):
        return None
    text, font, before, set_off = "", None, None, 0
    for row, offset, span in _spans(passage):
        has_letters = not span.shift and any(map(str.isalpha, span.text))
        if has_letters and _is_set_off(span, plain):
            font, set_off = font or span.font, set_off + len(span.text)
            if has_subsection_number(passage.text) and (stop := _last_stop(span)):
                return LeadIn(passage, text + span.text[:stop], font, ".", row, offset + stop)
        elif has_letters or (font and text[-1] == "." and span.font == plain and span.text[0] == " "):
            if not font or not before or set_off < MAX_MARK_CHARS + (not text.isupper()) or 2 * set_off < len(text):
                return None
            if _is_closed_by_emphasis(text, before, plain) and (ending := _ending(text, before, span, offset)):
                return LeadIn(passage, text, font, ending, row, offset)
            if len(span.text) > MAX_PHRASE_CHARS / 2:  # more than a name, which is upright within italics
                return None
        text, before = text + (" " if row and not offset else "") + span.text, span
    return None


def _could_have_lead_in(passage: Passage, body: FontStyle) -> bool:
    lines, first = passage.pieces[0].lines, passage.first
    opening = first.spans[0]
    if len(first.spans) == 1 and (len(lines) == 1 or first.font == passage.last.font):
        return False
    if opening.shift or (opening.font is body and opening.text[:2].isalpha() and not opening.underline):
        return False
    hangs = len(lines) > 1 and lines[1].x0 > first.x0 + MIN_INDENT_EM * first.size  # as in a bibliography or glossary
    return not hangs or parse_section_number(first.text) is not None


def _plain_font(passage: Passage, body: FontStyle) -> FontStyle:
    """The type of the text after the opening words."""
    if passage.last.font is body:
        return body
    lengths: Counter[FontStyle] = Counter()
    for line in passage.lines:
        for span in line.spans[line is passage.first :]:
            lengths[span.font] += len(span.text)
    return max(lengths, key=lengths.__getitem__, default=body)


def _spans(passage: Passage) -> Iterator[tuple[int, int, Span]]:
    for row, line in enumerate(passage.pieces[0].lines[:MAX_RUN_IN_LINES]):
        offset = 0
        for span in line.spans:
            yield row, offset, span
            offset += len(span.text)


def _is_set_off(span: Span, plain: FontStyle) -> bool:
    font = span.font
    if font.is_emphasised_in(plain) or font.family != plain.family:
        return True
    is_small_capitals = font.size < plain.size and span.text.isupper()
    return not span.link and (font.face != plain.face or font.rgb != plain.rgb or span.underline or is_small_capitals)


def _last_stop(span: Span) -> int:
    """Where a full stop ends within emphasis that goes on for the first words of the text, as for a name."""
    stop = None if span.text[-1] in _MARKS else _FULL_STOP.search(span.text)
    return stop.end() if stop else 0


def _is_closed_by_emphasis(text: str, before: Span, plain: FontStyle) -> bool:
    return text[-1] in _MARKS or bool(before.shift) or _is_set_off(before, plain)


def _ending(text: str, before: Span, after: Span, offset: int) -> str:
    """What closes the opening words: a mark, a quad, or nothing."""
    rest = after.text.lstrip()
    mark = text[-1] if text[-1] in _MARKS + "?" else rest[0] if rest[0] in ".:—" else ""
    if mark:
        return ":" if mark == ":" else "."
    least_em = MIN_QUAD_AFTER_BOLD_EM if before.font.bold and rest[0].isupper() else MIN_QUAD_EM
    if not offset:  # the heading fills its line, which hides the quad
        return " " if before.font.bold and rest[:2].istitle() else ""
    return " " if after.x0 - before.x1 >= least_em * after.font.size else ""
