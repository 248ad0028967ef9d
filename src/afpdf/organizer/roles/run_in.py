"""Split headings that open a paragraph's first line from that paragraph."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from afpdf.organizer.geometry.measures import MAX_MARK_CHARS, MIN_INDENT_EM
from afpdf.organizer.roles.bookmarks import Bookmarks
from afpdf.organizer.roles.heading_style import NUMBERING, has_subsection_number
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import FontStyle, Line, Span
from afpdf.organizer.types.passage import Passage

# A quad after the heading stands in for its full stop.
MIN_QUAD_EM = 0.6
# A run-in heading takes two lines at most, and ends on the third at the latest. Its paragraph is at least a line.
MAX_RUN_IN_LINES = 2
MAX_RUN_IN_CHARS = 160
MIN_REST_CHARS = 80
# That paragraph is body text, to within this share of its size.
BODY_SIZE_SLACK = 0.06

_STATEMENT = re.compile(r"\w+\.? [\d.]+(?: \(.*\))?\.?$|Proof|.*, [A-Z]\.")  # "Lemma 2." or a cited author

_Cut = tuple[int, int]  # the line and span at which the paragraph starts


def split_run_in_headings(
    passages: Sequence[Passage], profile: Profile, bookmarks: Bookmarks, body_start: int
) -> dict[Passage, Passage]:
    """Each paragraph that lost its opening words, with the heading they became."""
    styles: dict[tuple[bool, bool, str, str], list[tuple[Passage, _Cut]]] = defaultdict(list)
    for passage in passages[body_start:]:
        if passage.kind == "paragraph" and not passage.label and (cut := _cut(passage, profile)):
            font = next((s.font for s in passage.first.spans if s.text[-1:].isalpha()), passage.first.spans[0].font)
            styles[font.bold, font.italic, font.family, _ending(passage, cut)].append((passage, cut))
    headings = {}
    for (_, _, _, ending), members in styles.items():
        convention = ending in (".", " ") and len({passage.page for passage, _ in members}) > 1
        for passage, cut in members:
            text = "".join(span.text for span in _opening(passage, cut))
            listed = ending != ":" and bookmarks.lists(text, passage.page)
            usual = convention and not passage.marker and not passage.first.tag and not _STATEMENT.match(text)
            if has_subsection_number(text) or listed or usual or passage.first.opens_with_heading:
                headings[passage] = _split(passage, cut)
    _mark_unaccompanied(passages[body_start:], {heading.first.spans[0].font for heading in headings.values()})
    return headings


def _mark_unaccompanied(passages: Sequence[Passage], fonts: set[FontStyle]) -> None:
    """A run-in heading that fills its line, or has a list under it, has become a passage of its own."""
    for passage in passages if fonts else ():
        if passage.kind != "paragraph" or passage.marker or passage.last.font not in fonts:
            continue
        emphasised = passage.has_at_most(MAX_RUN_IN_LINES) and (passage.font.italic or passage.font.bold)
        if emphasised and passage.last.text[-1] == "." and all(line.font in fonts for line in passage.lines):
            passage.kind, passage.run_in = "heading", True


def _cut(passage: Passage, profile: Profile) -> _Cut | None:
    """Where emphasised opening words give way to plain text."""
    if not _could_have_run_in(passage, profile):
        return None
    plain, length = passage.last.font, 0
    for row, line in enumerate(passage.pieces[0].lines[: MAX_RUN_IN_LINES + 1]):
        for index, span in enumerate(line.spans):
            if _is_plain_text(span, plain):
                if not MAX_MARK_CHARS < length <= MAX_RUN_IN_CHARS:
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
    return not hangs or NUMBERING.match(first.text) is not None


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


def _split(passage: Passage, cut: _Cut) -> Passage:
    piece = passage.pieces[0]
    row, index = cut
    head: list[Line] = piece.lines[:row]
    line, ink = piece.lines[row], piece.stack.sheet.ink
    span = line.spans[index]
    offset = sum(len(s.text) for s in line.spans[:index]) + len(span.text) - len(span.text.lstrip(".:— "))
    parts = ink.split(line, [ink.x_at(line, offset)]) if offset else [line]
    head += parts[:-1]
    passage.replace_opening(row + 1, parts[-1])
    passage.marker = None
    heading = Passage(piece.stack, head, "heading")
    heading.run_in = True
    return heading
