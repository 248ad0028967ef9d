"""Decide which passages are headings, style by style."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import fsum

from afpdf.organizer.geometry.measures import DISPLAY_TYPE, MAX_HEADING_CHARS
from afpdf.organizer.lexicon.punctuation import ends_sentence, letters_of
from afpdf.organizer.roles.front_matter import front_matter, heads_prose
from afpdf.organizer.roles.heading_signs import HeadingSign, phrasing, prominence, setting
from afpdf.organizer.roles.heading_style import Style, is_usual_name, style_of
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.passage import Passage

# A heading in a narrow column may take so many lines.
MAX_HEADING_LINES = 6
# With fewer letters than this share, a line is figures or a formula.
MIN_LETTER_SHARE = 0.3
# How much of a passage's verdict comes from the other passages in its style, and how much once there are so many.
STYLE_WEIGHT = 0.5
ESTABLISHED_STYLE_WEIGHT = 0.65
MIN_ESTABLISHED = 4
# With so many heading tags, a document tags its headings, and not just its title.
MIN_HEADING_TAGS = 3
_BARE_NUMBER = re.compile(r"(?:[IVX]{1,5}|[A-H]|\d{1,2})\.?")
# Each alternative opens with a literal and looks back from it, which lets the search skip all other characters.
_NOT_A_HEADING = re.compile(
    r"@|:(?:(?<=http:)|(?<=https:))|\.(?<=www\.)|©|doi(?<!\wdoi)\b|\.\.{3}"  # an address, an imprint or a leader
    r"|= ?\d|< ?\d|> ?\d|=(?<= =) "  # an equation
    r"|;(?<=\d;)\d|:(?<=\d:)\d|, [A-Z]\.(?:[A-Z]\.|,| &)"  # a citation
)
_KEYWORDS = re.compile(r"(?:Key ?words|KEY ?WORDS) ?[:—].")


def mark_headings(passages: Sequence[Passage], profile: Profile, bookmarked: set[Passage], body_start: int) -> None:
    """`body_start` is the index of the first passage after the title."""
    tags_headings = _mark_tagged(passages) >= MIN_HEADING_TAGS
    _mark_bare_numbers(passages)
    front = front_matter(passages, profile, body_start)
    for scores in _scores_by_style(passages, profile, bookmarked).values():
        in_body = [score for index, score in scores.items() if index not in front]
        usual = fsum(in_body or scores.values()) / len(in_body or scores)
        weight = ESTABLISHED_STYLE_WEIGHT if len(scores) >= MIN_ESTABLISHED else STYLE_WEIGHT
        for index, score in scores.items():
            if index < body_start or (index in front and not heads_prose(passages, index, style_recurs=bool(in_body))):
                continue
            passage, tag = passages[index], passages[index].first.tag
            score += weight * (usual - score)
            if passage in bookmarked:
                score += HeadingSign.BOOKMARKED
            if tags_headings and tag and tag.role != "H":
                score += HeadingSign.TAGGED_AS_TEXT
            if score >= HeadingSign.ENOUGH:
                passage.kind = "heading"


def _scores_by_style(
    passages: Sequence[Passage], profile: Profile, bookmarked: set[Passage]
) -> dict[Style, dict[int, float]]:
    """The score of each passage that could be a heading, by its index."""
    scores: dict[Style, dict[int, float]] = defaultdict(dict)
    for index, passage in enumerate(passages):
        if passage.kind != "paragraph" or passage.label:
            continue
        if (passage not in bookmarked and _is_plain(passage, profile)) or not _could_be_heading(passage):
            continue
        style, following = style_of(passage), passages[index + 1] if index + 1 < len(passages) else passage
        score = prominence(passage, style, profile.body, following.font.size)
        if score > 0 or passage in bookmarked or is_usual_name(passage.first.text):
            scores[style][index] = (
                score + phrasing(passage, style, profile.body) + setting(passages, index, style, profile)
            )
    return scores


def _mark_tagged(passages: Sequence[Passage]) -> int:
    """Follow the heading tags that hold no more than a heading, and count them."""
    tagged = [passage for passage in passages if passage.first.tag and passage.first.tag.role in ("H", "Title")]
    headings = [passage for passage in tagged if passage.kind == "paragraph" and len(passage.text) <= MAX_HEADING_CHARS]
    for passage in headings:
        passage.kind = "heading"
    return len(headings)


def _mark_bare_numbers(passages: Sequence[Passage]) -> None:
    """Opinions and essays head their parts with a centred numeral or letter and no title."""
    for following, passage in pairwise(reversed(passages)):
        if passage.kind != "paragraph" or not passage.is_one_line or not _BARE_NUMBER.fullmatch(passage.first.text):
            continue
        is_ornament = passage.font.size >= DISPLAY_TYPE * following.font.size
        heads_text = following.is_prose or following.kind == "heading" or ends_sentence(following.last)
        if passage.is_centred and not is_ornament and heads_text:
            passage.kind = "heading"


def _is_plain(passage: Passage, profile: Profile) -> bool:
    """Whether a passage is a sentence with nothing to set it off, as most are."""
    font, text = passage.last.font, passage.last.text
    if text[-1] != "." or passage.is_one_line:
        return False
    return not (font.size > profile.body.size or font.bold or font.italic or text.isupper())


def _could_be_heading(passage: Passage) -> bool:
    first = passage.first
    if len(passage.pieces) > 2 or not passage.has_at_most(MAX_HEADING_LINES) or first.turned:
        return False
    if first.spans[0].shift > 0 or (passage.marker and passage.marker.is_bullet):
        return False
    text = passage.text
    if len(text) > MAX_HEADING_CHARS or text[-1] in ",;，；。" or text.count("+") > 1:
        return False
    if first.spans[0].link and all(span.link and span.link.href for span in first.spans):
        return False
    if _NOT_A_HEADING.search(text) or _KEYWORDS.match(text):
        return False
    letters = len(letters_of(text))
    return letters > 1 and letters >= MIN_LETTER_SHARE * len(text)
