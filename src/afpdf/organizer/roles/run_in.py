"""Propose the headings that open a paragraph's first line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from afpdf.organizer.geometry.measures import MAX_MARK_CHARS, MIN_INDENT_EM
from afpdf.organizer.lexicon.punctuation import letters_of
from afpdf.organizer.lexicon.sections import has_subsection_number, parse_section_number
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.editing import divided
from afpdf.organizer.roles.weights import total, weigh
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import FontStyle, Span
from afpdf.organizer.types.passage import Passage

# A quad after the heading stands in for its full stop.
MIN_QUAD_EM = 0.6
# A run-in heading takes two lines at most, and ends on the third at the latest. Its paragraph is at least a line.
MAX_RUN_IN_LINES = 2
MIN_REST_CHARS = 80
# That paragraph is body text, to within this share of its size.
BODY_SIZE_SLACK = 0.06

_STATEMENT = re.compile(r"\w+\.? [\d.]+(?: \(.*\))?\.?$|Proof|.*, [A-Z]\.")  # "Lemma 2." or a cited author

_Cut = tuple[int, int]  # the line and span at which the paragraph starts


def run_in_headings(body: Body) -> Iterator[Proposal]:
    passages = [passage for passage in body.passages[body.start :] if body.is_unlabelled_text(passage)]
    styles: dict[tuple[bool, bool, str, str], list[tuple[Passage, _Cut]]] = defaultdict(list)
    for passage in passages:
        if cut := _cut(passage, body.profile):
            font = next((s.font for s in passage.first.spans if s.text[-1:].isalpha()), passage.first.spans[0].font)
            styles[font.bold, font.italic, font.family, _ending(passage, cut)].append((passage, cut))
    fonts = set()
    for (_, _, _, ending), members in styles.items():
        convention = ending in (".", " ") and len({passage.page for passage, _ in members}) > 1
        for passage, cut in members:
            text = "".join(span.text for span in _opening(passage, cut))
            signs = weigh(
                HEADING_TAG=passage.first.opens_with_heading,
                BOOKMARKED=ending != ":" and body.bookmarks.lists(text, passage.page),
                SUBSECTION_NUMBER=has_subsection_number(text),
                RECURRING_RUN_IN=convention and not passage.marker and not passage.first.tag,
                STATEMENT_OR_AUTHOR=bool(_STATEMENT.match(text)),
            )
            if total(signs) > 0:
                fonts.add(passage.first.spans[0].font)
                yield Proposal(passage, "heading", signs, run_in=True, parts=_split(passage, cut))
    for passage in passages if fonts else ():
        if _is_unaccompanied(passage, fonts):
            yield Proposal(passage, "heading", weigh(TYPE_OF_RUN_IN=True), run_in=True)


def _is_unaccompanied(passage: Passage, fonts: set[FontStyle]) -> bool:
    """A run-in heading that fills its line, or has a list under it, has become a passage of its own."""
    if passage.marker or passage.last.font not in fonts or not passage.has_at_most(MAX_RUN_IN_LINES):
        return False
    emphasised = passage.font.italic or passage.font.bold
    return emphasised and passage.last.text[-1] == "." and all(line.font in fonts for line in passage.lines)


def _cut(passage: Passage, profile: Profile) -> _Cut | None:
    """Where emphasised opening words give way to plain text."""
    if not _could_have_run_in(passage, profile):
        return None
    plain, length = passage.last.font, 0
    for row, line in enumerate(passage.pieces[0].lines[: MAX_RUN_IN_LINES + 1]):
        for index, span in enumerate(line.spans):
            if _is_plain_text(span, plain):
                if length <= MAX_MARK_CHARS or not letters_of(passage.text[:length]):
                    return None
                rest = sum([len(other.text) for other in passage.lines]) - length
                return (row, index) if rest >= MIN_REST_CHARS and _ending(passage, (row, index)) else None
            length += len(span.text)
    return None


def _could_have_run_in(passage: Passage, profile: Profile) -> bool:
    lines, first, plain = passage.pieces[0].lines, passage.first, passage.last.font
    if len(first.spans) == 1 and (len(lines) == 1 or first.font == plain):
        return False
    if plain.bold or abs(plain.size - profile.body.size) > BODY_SIZE_SLACK * plain.size:
        return False
    if first.text[0].islower() or first.spans[0].shift:
        return False
    hangs = len(lines) > 1 and lines[1].x0 > first.x0 + MIN_INDENT_EM * plain.size  # as in a bibliography or glossary
    return not hangs or parse_section_number(first.text) is not None


def _is_plain_text(span: Span, plain: FontStyle) -> bool:
    emphasised = span.font.is_emphasised_in(plain) or span.font.family != plain.family
    return not emphasised and not span.shift and any(map(str.isalpha, span.text))


def _opening(passage: Passage, cut: _Cut) -> list[Span]:
    lines = passage.pieces[0].lines
    return [span for line in lines[: cut[0]] for span in line.spans] + lines[cut[0]].spans[: cut[1]]


def _ending(passage: Passage, cut: _Cut) -> str:
    """What closes the opening words: a mark, a quad, or nothing if the sentence simply goes on."""
    before, after = _opening(passage, cut)[-1], passage.pieces[0].lines[cut[0]].spans[cut[1]]
    rest = after.text.lstrip()
    mark = before.text[-1] if before.text[-1] in ".:?—–" else rest[0] if rest[0] in ".:—" else ""
    if rest.lstrip(".:— ")[:1].islower():
        return ""
    if mark:
        return ":" if mark == ":" else "."
    return " " if cut[1] and after.x0 - before.x1 >= MIN_QUAD_EM * after.font.size else ""


def _split(passage: Passage, cut: _Cut) -> tuple[Passage, Passage]:
    piece = passage.pieces[0]
    row, index = cut
    line, glyphs = piece.lines[row], piece.stack.sheet.glyphs
    span = line.spans[index]
    offset = sum(len(s.text) for s in line.spans[:index]) + len(span.text) - len(span.text.lstrip(".:— "))
    parts = glyphs.split(line, [glyphs.x_at(line, offset)]) if offset else [line]
    return divided(passage, [*piece.lines[:row], *parts[:-1]], [parts[-1], *piece.lines[row + 1 :]])
