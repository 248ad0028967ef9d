"""Find the document's title."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from afpdf.organizer.geometry.measures import DISPLAY_TYPE, MAX_HEADING_CHARS, MAX_MARK_CHARS, POSTER_TYPE
from afpdf.organizer.lexicon.punctuation import ends_sentence, letters_and_digits
from afpdf.organizer.roles.heading_style import NUMBERING
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import FontStyle
from afpdf.organizer.types.passage import Passage

# A title is the largest type near the start, but a journal's masthead of a word or two may be larger. So a passage
# scores its size only from this length on, and the second share of it at the least.
FULL_TITLE_CHARS = 35
SHORT_TITLE_WEIGHT = 0.45
# It is among the first passages, and above the first sentence of so many words in body type.
MAX_CANDIDATES = 60
MIN_SENTENCE_WORDS = 8
# Its size is a ratio to the body's, to which bold and capitals add. Beyond the most, larger type says nothing more.
MIN_TITLE_RATIO = 1.1
MAX_TITLE_RATIO = 3
BOLD_BONUS = 0.15
CAPITALS_BONUS = 0.05
# Agreeing with the PDF's metadata, on more than a word or two, counts double.
DECLARED_WEIGHT = 2
MIN_DECLARED_CHARS = 13
# One line above this range of the page's height is likely a masthead, and anything below it a publisher's mark.
TITLE_DEPTH_RANGE = (0.1, 0.6)
MISPLACED_WEIGHT = 0.7
# A line with raised marks between its words is likelier to list the authors.
NAMES_WEIGHT = 0.6


def find_title(passages: Sequence[Passage], profile: Profile, declared: str) -> int | None:
    """The index of the title, which is marked. `declared` is the title in the PDF's metadata."""
    key = letters_and_digits(declared)
    scores: dict[int, float] = {}
    first_page = [passage for passage in passages[:MAX_CANDIDATES] if passage.page == passages[0].page]
    sentences = [
        p.first.y0
        for p in first_page
        if profile.is_body(p.font) and p.text.count(" ") + 1 >= MIN_SENTENCE_WORDS and ends_sentence(p.last)
    ]
    text_top = min(sentences, default=float("inf"))
    for index, passage in enumerate(first_page):
        if passage.label and passage.kind == "heading" and passage.text == passage.label.text and not scores:
            return None  # the file opens with a chapter, and what follows is that chapter's title
        if passage.kind == "paragraph" and passage.first.y0 < text_top and (score := _score(passage, profile, key)):
            scores[index] = score
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    title = passages[best]
    modest = title.font.size < DISPLAY_TYPE * profile.body.size and letters_and_digits(title.text) != key
    if modest and [other.font for other in passages[best + 2 :]].count(title.font) > 1:
        return None  # the first of the section headings
    title.kind = "title"
    return best


def _score(passage: Passage, profile: Profile, declared: str) -> float:
    text, tag = passage.text, passage.first.tag
    tagged, ratio = tag is not None and tag.role == "Title", _apparent_ratio(passage, profile.body)
    if not tagged and ratio < (POSTER_TYPE if NUMBERING.match(text) else MIN_TITLE_RATIO):
        return 0
    key = letters_and_digits(text)
    if (
        not MAX_MARK_CHARS < len(key) <= MAX_HEADING_CHARS
        or passage.first.turned
        or passage.label
        or _is_sentence(passage)
    ):
        return 0
    if tagged:
        return inf
    fullness = min(len(text) / FULL_TITLE_CHARS, 1)
    score = min(ratio, MAX_TITLE_RATIO) * (SHORT_TITLE_WEIGHT + (1 - SHORT_TITLE_WEIGHT) * fullness)
    if min(len(key), len(declared)) >= MIN_DECLARED_CHARS and (declared.startswith(key) or key.startswith(declared)):
        score *= DECLARED_WEIGHT
    if "," in text and sum(span.shift > 0 for span in passage.first.spans) > 1:
        score *= NAMES_WEIGHT
    return score * MISPLACED_WEIGHT if _is_misplaced(passage) else score


def _apparent_ratio(passage: Passage, body: FontStyle) -> float:
    ratio = passage.font.size / body.size
    if passage.font.bold and not body.bold:
        ratio += BOLD_BONUS
    return ratio + CAPITALS_BONUS if passage.text.isupper() else ratio


def _is_misplaced(passage: Passage) -> bool:
    highest, lowest = TITLE_DEPTH_RANGE
    depth = passage.first.y0 / passage.stack.sheet.frame.height
    return depth > lowest or (depth < highest and passage.is_one_line)


def _is_sentence(passage: Passage) -> bool:
    return passage.last.text[-1] == "." and (passage.text[0].islower() or len(passage.text) > MAX_HEADING_CHARS / 2)
