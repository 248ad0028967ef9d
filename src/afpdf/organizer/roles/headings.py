"""Propose headings: those that are tagged, those that are a bare numeral, and those in a style of their own."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import fsum

from msgspec import Struct

from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    DISPLAY_TYPE,
    FEW,
    LARGER_TYPE,
    MAX_HEADING_CHARS,
    SMALL_TYPE,
    SMALLER_TYPE,
)
from afpdf.organizer.lexicon.markers import parse_bare_number
from afpdf.organizer.lexicon.punctuation import ends_sentence
from afpdf.organizer.lexicon.sections import (
    is_usual_name,
    names_back_matter,
    parse_section_number,
    reads_as_title,
    says_continued,
)
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.front_matter import front_matter, front_matter_signs, is_running_text
from afpdf.organizer.roles.heading_signs import (
    is_kicker,
    is_set_in,
    place_signs,
    rare_wording_signs,
    text_size_below,
    type_signs,
    wording_signs,
)
from afpdf.organizer.roles.heading_style import LINE_CHARS, MIN_CONVENTION, Style, style_of
from afpdf.organizer.roles.opinions import is_under_signature, names_party
from afpdf.organizer.roles.panels import heads_beside_title, type_of_bullets
from afpdf.organizer.roles.weights import Signs, total, weigh
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import FontStyle
from afpdf.organizer.types.passage import Passage

# A heading in a narrow column may take so many lines, or more if they have a word or two each.
MAX_HEADING_LINES = 6

_REMARK = re.compile(r"[(\[](?=.*[a-z\d])[^()\[\]]*[)\]]$")


class _Candidate(Struct, frozen=True):
    index: int
    signs: Signs
    score: float  # of those signs
    rare_wording: Signs


def tagged_headings(body: Body) -> Iterator[Proposal]:
    for index, passage in enumerate(body.passages):
        if passage.first.tag and _has_heading_tag(passage):
            signs = weigh(
                HEADING_TAG=True,
                NUMBERED_TEXT=_is_numbered_text(passage, body),
                UNDER_SIGNATURE=not _stands_out(passage.font, body) and is_under_signature(body.passages, index),
            )
            yield Proposal(passage, "heading", signs)


def _stands_out(font: FontStyle, body: Body) -> bool:
    return font.is_emphasised_in(body.profile.body) or font.size > LARGER_TYPE * body.profile.body.size


def _is_numbered_text(passage: Passage, body: Body) -> bool:
    """Whether a clause or an item is a sentence in plain type. Word numbers them through its heading styles."""
    number = body.number_of(passage) or passage.marker
    if not number or _stands_out(passage.last.spans[-1].font, body):
        return False
    text = passage.text[len(number.text) :]
    return (ends_sentence(passage.last) or not passage.is_one_line) and text[-1:] != "?" and not reads_as_title(text)


def tags_headings(body: Body) -> bool:
    """Whether the document tags its headings, so that the lack of such a tag says something."""
    return sum([_has_heading_tag(x) for x in body.passages if x.first.tag]) >= MIN_CONVENTION


def _has_heading_tag(passage: Passage) -> bool:
    tag = passage.first.tag
    return tag is not None and tag.role in ("H", "Title") and len(passage.text) <= MAX_HEADING_CHARS


def centred_numerals(body: Body) -> Iterator[Proposal]:
    """Opinions and essays head their parts with a centred numeral or letter and no title."""
    found = None
    for following, passage in pairwise(reversed(body.passages)):
        if not passage.is_one_line or not (number := parse_bare_number(passage.text)) or number.text != passage.text:
            continue
        is_ornament = not SMALL_TYPE <= passage.font.size / following.font.size < DISPLAY_TYPE  # or a page number
        over_heading = following is found or following in body.titled or _has_heading_tag(following)
        if (
            passage.is_centred
            and not is_ornament
            and (over_heading or following.is_prose or ends_sentence(following.last))
        ):
            found = passage
            yield Proposal(passage, "heading", weigh(CENTRED_NUMERAL=True))


def styled_headings(body: Body) -> Iterator[Proposal]:
    """Short passages whose type stands out."""
    found = dict(_judged_by_style(body))
    for index, signs in found.items():
        passage, below = body.passages[index], found.get(index + 1)
        if below and total(below) > 0:
            following = body.passages[index + 1]
            signs += weigh(
                KICKER=is_kicker(passage, following),
                OVER_SUBHEADING="OVER_TEXT" in dict(below) and is_set_in(following, passage),
            )
        yield Proposal(passage, "heading", signs)


def _judged_by_style(body: Body) -> Iterator[tuple[int, Signs]]:
    """The index and the signs of each candidate. Those in one style are judged together."""
    bookmarked, front = set(body.bookmarks.match(body.passages)), front_matter(body)
    tagged = {(x.text, x.font) for x in body.passages if x.first.tag and _has_heading_tag(x)}
    trusts_tags, beside_title = tags_headings(body), heads_beside_title(body)
    end = _start_of_imprint(body)
    for style, candidates in _candidates_by_style(body, bookmarked).items():
        echoes, sentences = _echoes(candidates, body), _sentences(candidates, style, body)
        typical = [x for x in candidates if not x.rare_wording]
        in_body = [x.score for x in typical if x.index not in front]
        scores = in_body or [x.score for x in typical]
        if len(scores) > 1 / FEW:  # a remark in the style of many headings says little about them
            scores = sorted(scores)[1:]
        mean = fsum(scores) / len(scores) if scores else 0.0
        # Authors tag the main headings through a style, and often set a lower rank by hand.
        is_set_by_hand = len(in_body) >= MIN_CONVENTION and min(in_body) > 0
        for candidate in candidates:
            passage = body.passages[candidate.index]
            shortfall, tag = mean - candidate.score if scores else 0.0, passage.first.tag
            signs = candidate.signs + candidate.rare_wording
            signs += weigh(
                REST_OF_STYLE=shortfall * (len(typical) < MIN_CONVENTION),
                REST_OF_COMMON_STYLE=shortfall * (len(typical) >= MIN_CONVENTION),
                SET_LIKE_HEADINGS=bool(candidate.rare_wording and in_body and candidate.index not in front)
                and min(mean, candidate.score) > 0,
                AFTER_REFERENCES=candidates[0].index >= end and not _is_section(passage),
                BEFORE_TITLE=candidate.index < body.start
                and candidate.index not in beside_title
                and not _heads_body_text(body, candidate.index),
                BOOKMARKED=passage in bookmarked,
                TAGGED_AS_TEXT=trusts_tags
                and not (is_set_by_hand and candidate.index not in front)
                and bool(tag and tag.role != "H")
                and (passage.text, passage.font) not in tagged,
                PARTY_OR_SIGNER=names_party(body.passages, candidate.index),
                OVER_CLAUSE=_is_over_clause(body, candidate.index),
                CONTINUED=candidate.index in echoes or says_continued(passage.text),
                REMARK=_REMARK.match(passage.text) is not None,
                ONE_OF_SENTENCES=candidate.index in sentences,
                NUMBERED_TEXT=passage in body.clauses and _is_numbered_text(passage, body),
            )
            if candidate.index in front:
                signs += front_matter_signs(body.passages, candidate.index, style_recurs=bool(in_body))
            yield candidate.index, signs


def _echoes(candidates: list[_Candidate], body: Body) -> set[int]:
    """Where a heading opens page after page of its section. Only the first time counts."""
    passages = body.passages
    places: dict[str, list[int]] = defaultdict(list)
    for candidate in candidates:
        places[passages[candidate.index].text].append(candidate.index)
    return {
        later
        for alike in places.values()
        if len(alike) >= MIN_CONVENTION and all(passages[at - 1].page < passages[at].page for at in alike[1:])
        for earlier, later in pairwise(alike)
        if passages[later].page - passages[earlier].page <= 2
    }


def _sentences(candidates: list[_Candidate], style: Style, body: Body) -> set[int]:
    """Where sentences in bold head the text on page after page, as the risks in a company's report do."""
    found = {
        x.index
        for x in (candidates if style.bold and not style.capitals else ())
        if {"FULL_STOP_AFTER_SENTENCE", "OVER_TEXT"} <= dict(x.signs).keys()
        and not body.passages[x.index + 1].font.bold
    }
    return found if len({body.passages[at].page for at in found}) > MIN_CONVENTION else set()


def _start_of_imprint(body: Body) -> int:
    """The index of what follows the references on a paper's last page, where publishers put notices of their own."""
    passages = body.passages
    for index in reversed(range(len(passages) if body.references else 0)):
        if passages[index].page < passages[-1].page:
            break
        if passages[index] in body.references:
            return index + 1
    return len(passages)


def _is_section(passage: Passage) -> bool:
    text = passage.text
    return is_usual_name(text) or names_back_matter(text) or parse_section_number(text) is not None


def _is_over_clause(body: Body, index: int) -> bool:
    """Whether a passage without a number or a full stop stands right over a numbered paragraph."""
    passage, following = body.passages[index], body.passages[min(index + 1, len(body.passages) - 1)]
    clause = body.clauses.get(following)
    return bool(clause and clause.count and not clause.titled) and not passage.marker and passage.text[-1] not in '.”"'


def _heads_body_text(body: Body, index: int) -> bool:
    """Whether running text or a list, no smaller than the body, starts right below a passage."""
    passage, following = body.passages[index : index + 2]
    is_text = (is_running_text(following) or following.marker is not None) and index + 2 < body.start
    gap = following.first.y0 - passage.last.y1
    is_close = 0 < gap < BLANK_LINE_EM * passage.font.size and not side_by_side(passage.last, following.first)
    return is_text and is_close and following.font.size >= SMALLER_TYPE * body.profile.body.size


def _candidates_by_style(body: Body, bookmarked: set[Passage]) -> dict[Style, list[_Candidate]]:
    styles: dict[Style, list[_Candidate]] = defaultdict(list)
    passages, font, bulleted = body.passages, body.profile.body, type_of_bullets(body)
    for index, passage in enumerate(passages):
        if index + 1 == body.start or not body.is_unlabelled_text(passage):
            continue
        is_plain = passage.font == bulleted or _is_plain(passage, body.profile)
        if (is_plain and passage not in bookmarked) or not _could_be_heading(passage):
            continue
        style = style_of(passage)
        signs = type_signs(passage, style, font, text_size_below(passages, index) or font.size)
        if total(signs) > 0 or passage in bookmarked or is_usual_name(passage.first.text):
            signs += weigh(SHORT_PASSAGE=True) + wording_signs(passage, style, font) + place_signs(body, index, style)
            styles[style].append(_Candidate(index, signs, total(signs), rare_wording_signs(passage)))
    return styles


def _is_plain(passage: Passage, profile: Profile) -> bool:
    """Whether a passage is a sentence with nothing to set it off, as most are."""
    font, text = passage.last.font, passage.last.text
    if text[-1] not in ".,;，；。" or (passage.is_one_line and text[-1] == "."):
        return False
    return not (font.size > profile.body.size or font.bold or font.italic or text.isupper())


def _could_be_heading(passage: Passage) -> bool:
    first = passage.first
    if len(passage.pieces) > 2 or first.turned:
        return False
    if not passage.has_at_most(MAX_HEADING_LINES) and len(passage.text) > LINE_CHARS:
        return False
    if first.spans[0].shift > 0 or (passage.marker and passage.marker.is_bullet):
        return False
    return len(passage.text) <= MAX_HEADING_CHARS and not _has_heading_tag(passage)
