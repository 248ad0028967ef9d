"""Propose the document's title."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise, takewhile
from math import log

from msgspec.structs import replace

from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    CLOSE_PITCH_EM,
    DISPLAY_TYPE,
    LARGE_TYPE,
    LARGER_TYPE,
    MAX_COMPARED,
    MAX_HEADING_CHARS,
    MAX_LABEL_CHARS,
    MAX_MARK_CHARS,
    POSTER_TYPE,
    WORD_SPACE_EM,
)
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.lexicon.punctuation import ends_sentence, letters_and_digits
from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL
from afpdf.organizer.lexicon.sections import names_contents, parse_section_number
from afpdf.organizer.roles.decision import Proposal, choose
from afpdf.organizer.roles.editing import joined
from afpdf.organizer.roles.heading_style import MAX_PHRASE_CHARS, MIN_CONVENTION
from afpdf.organizer.roles.weights import Signs, weigh
from afpdf.organizer.scholarly.first_page import MAX_FRONT_PAGES
from afpdf.organizer.scholarly.names import read_names
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import FontStyle
from afpdf.organizer.types.passage import Passage

# A title is the largest type near the start, but one that is shorter than this may be a journal's masthead.
FULL_TITLE_CHARS = 35
# Its size is a ratio to the body's, to which bold adds. Beyond the most, larger type says nothing more.
MIN_TITLE_RATIO = 1.1
MAX_TITLE_RATIO = 3
BOLD_BONUS = 0.15
# One line above this range of the page's height is likely a masthead, and anything below it a publisher's mark.
TITLE_DEPTH_RANGE = (0.1, 0.6)


def find_title(
    passages: Sequence[Passage], labels: Mapping[Passage, Marker], profile: Profile, declared: str
) -> Proposal | None:
    """`declared` is the title in the PDF's metadata."""
    key = letters_and_digits(declared)
    first_page = list(takewhile(lambda passage: passage.page == passages[0].page, passages))
    sentences = [x for x in first_page if _is_body_sentence(x, profile)][:MAX_COMPARED]
    over_abstract = _over_abstract(first_page)
    least_size = _size_of_headings(first_page[len(over_abstract) :], profile)
    fonts = Counter((passage.font.size, passage.font.bold) for passage in first_page)
    candidates: list[Proposal] = []
    for passage in first_page:
        if label := labels.get(passage):
            if passage.is_one_line and passage.text == label.text and not choose(candidates):
                return None  # the file opens with a chapter, and what follows is that chapter's title
        elif passage.kind == "paragraph" and _could_open(passage, sentences, profile):
            if passage.font.size <= least_size and passage not in over_abstract and not _is_named(passage, key):
                continue
            signs = _signs(passage, profile, key, over_abstract=passage in over_abstract)
            signs += weigh(SUBTITLE=bool(signs and candidates) and _is_subtitle(passage, candidates[-1].passage))
            signs += weigh(ONE_OF_SEVERAL=bool(signs) and fonts[passage.font.size, passage.font.bold] >= MIN_CONVENTION)
            candidates.append(Proposal(passage, "title", signs))
    if not (best := choose(candidates)):
        return _over_names(passages) or _on_next_page(passages, len(first_page), labels, profile)
    title = best.passage
    modest = title.font.size < DISPLAY_TYPE * profile.body.size and letters_and_digits(title.text) != key
    if (
        modest
        and title not in over_abstract
        and [other.font for other in passages[passages.index(title) + 2 :]].count(title.font) > 1
    ):
        return None  # the first of the section headings
    return Proposal(title, "title", best.signs + weigh(BEST_TITLE=True))


def with_all_lines(
    title: Proposal, entries: Sequence[Passage | Float], profile: Profile
) -> tuple[Proposal, Sequence[Passage | Float]]:
    """A title whose lines became passages of their own, by their spacing or their type, is made one again."""
    whole, body = title.passage, profile.body
    start = end = entries.index(whole)
    if whole.font.size < LARGE_TYPE * body.size:
        return title, entries
    while start and isinstance(upper := entries[start - 1], Passage) and _is_one_title(upper, whole, body):
        whole, start = joined(upper, whole), start - 1
    while (
        end + 1 < len(entries) and isinstance(lower := entries[end + 1], Passage) and _is_one_title(whole, lower, body)
    ):
        whole, end = joined(whole, lower), end + 1
    rest, font = entries[end + 1 :], title.passage.font
    if start == end or any(isinstance(other, Passage) and other.font == font for other in rest):
        return title, entries  # headings are in that type too
    return replace(title, passage=whole), [*entries[:start], whole, *rest]


def _is_one_title(upper: Passage, lower: Passage, body: FontStyle) -> bool:
    above, line = upper.last, lower.first
    if upper.last_stack.sheet is not lower.stack.sheet or upper.kind != lower.kind:
        return False
    if upper.font != lower.font and not _is_second_half(upper, lower, body):
        return False
    is_aligned = min(abs(above.x0 - line.x0), abs(above.x_mid - line.x_mid), abs(above.x1 - line.x1)) < line.size
    is_close = above.baseline < line.baseline and line.y0 - above.y1 < BLANK_LINE_EM * line.size
    return is_aligned and is_close and not parse_section_number(lower.text) and above.tag is line.tag


def _is_second_half(upper: Passage, lower: Passage, body: FontStyle) -> bool:
    """Whether a title goes on in another type: after a word or two and a colon, or in the same very large size."""
    above, line = upper.last, lower.first
    if line.size < POSTER_TYPE * body.size:
        return False
    if above.text[-1] == ":" and len(upper.text) < FULL_TITLE_CHARS:
        return True
    return above.size == line.size and line.y0 - above.y1 < WORD_SPACE_EM * line.size


def _could_open(passage: Passage, sentences: Sequence[Passage], profile: Profile) -> bool:
    """Whether a passage stands above the text. The cover of a brochure need only have none above it in its panel."""
    higher = (other for other in sentences if other.first.y0 <= passage.first.y0)
    is_poster = passage.font.size >= POSTER_TYPE * profile.body.size
    return all(is_poster and side_by_side(other.stack.box, passage.stack.box) for other in higher)


def _size_of_headings(passages: Sequence[Passage], profile: Profile) -> float:
    """The largest type above the body's that opens several parts of the page. A title is larger."""
    turns = Counter(font for font, _ in groupby(x.font for x in passages if len(x.text) > MAX_MARK_CHARS))
    sizes = [font.size for font, count in turns.items() if count > 2]
    return max([size for size in sizes if size > LARGER_TYPE * profile.body.size], default=0)


def _is_named(passage: Passage, declared: str) -> bool:
    """Whether the file itself calls a passage its title."""
    return bool(passage.first.tag and passage.first.tag.role == "Title") or letters_and_digits(passage.text) == declared


def _over_names(passages: Sequence[Passage]) -> Proposal | None:
    """A manuscript may be typed in one size. Its title is the phrase over the first names before the abstract."""
    opening = list(takewhile(lambda passage: passage.page <= MAX_FRONT_PAGES, passages[:MAX_COMPARED]))
    for upper, lower in pairwise(_over_abstract(opening)):
        is_phrase = FULL_TITLE_CHARS < len(upper.text) <= MAX_HEADING_CHARS and upper.text[-1] != "."
        if is_phrase and upper.kind == "paragraph" and lower.page == opening[0].page and read_names([lower]):
            return Proposal(upper, "title", weigh(BEST_TITLE=True))
    return None


def _on_next_page(
    passages: Sequence[Passage], start: int, labels: Mapping[Passage, Marker], profile: Profile
) -> Proposal | None:
    """After a page with next to nothing on it, a paper is known by the names under its title."""
    rest = [x for x in passages[start : start + MAX_COMPARED] if x.page == 2]
    if not rest or sum([len(x.text) for x in passages[:start]]) > MAX_PHRASE_CHARS:
        return None
    title = find_title(rest, labels, profile, "")
    under = rest[rest.index(title.passage) + 1 :][:1] if title else []
    return title if under and len(read_names(under)) > 1 else None


def _over_abstract(passages: Sequence[Passage]) -> Sequence[Passage]:
    """What comes before an abstract is no section, and some of it is the title, however modest its type."""
    labels = (at for at, x in enumerate(passages) if (match := ABSTRACT_LABEL.match(x.text)) and not match["weak"])
    return passages[: next(labels, 0)]


def _is_subtitle(passage: Passage, upper: Passage) -> bool:
    """Whether a passage hangs right under a phrase in larger type."""
    is_close = 0 < passage.first.baseline - upper.last.baseline < CLOSE_PITCH_EM * upper.font.size
    return is_close and upper.font.size > LARGER_TYPE * passage.font.size and upper.text.count(" ") > 1


def _is_body_sentence(passage: Passage, profile: Profile) -> bool:
    is_long = len(passage.text) >= MAX_PHRASE_CHARS
    return is_long and profile.is_body(passage.font) and ends_sentence(passage.last)


def _signs(passage: Passage, profile: Profile, declared: str, *, over_abstract: bool) -> Signs:
    text, tag = passage.text, passage.first.tag
    tagged, ratio = tag is not None and tag.role == "Title", _apparent_ratio(passage, profile.body)
    if over_abstract and text.isupper() and len(text) > FULL_TITLE_CHARS:
        ratio += BOLD_BONUS
    if not tagged and ratio < (POSTER_TYPE if parse_section_number(text) else MIN_TITLE_RATIO):
        return ()
    key = letters_and_digits(text)
    if not MAX_MARK_CHARS < len(key) <= MAX_HEADING_CHARS or passage.first.turned or names_contents(text):
        return ()
    if tagged:
        return weigh(HEADING_TAG=True)
    agrees = declared.startswith(key) or key.startswith(declared)
    return weigh(
        PROMINENT=True,
        TITLE_SIZE=log(min(ratio, MAX_TITLE_RATIO)),
        SHORT_TITLE=max(1 - len(text) / FULL_TITLE_CHARS, 0),
        IN_METADATA=agrees and min(len(key), len(declared)) >= MAX_LABEL_CHARS,
        RAISED_MARKS="," in text and sum(span.shift > 0 for span in passage.first.spans) > 1,
        MISPLACED=_is_misplaced(passage),
        SENTENCE=text[-1] == "." and (text[0].islower() or len(text) > MAX_HEADING_CHARS / 2),
    )


def _apparent_ratio(passage: Passage, body: FontStyle) -> float:
    ratio = passage.font.size / body.size
    return ratio + BOLD_BONUS if passage.font.bold and not body.bold else ratio


def _is_misplaced(passage: Passage) -> bool:
    highest, lowest = TITLE_DEPTH_RANGE
    depth = passage.first.y0 / passage.stack.sheet.frame.height
    return depth > lowest or (depth < highest and passage.is_one_line)
