"""Find the paragraphs of a paper's abstract."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set

from afpdf.organizer.geometry.measures import BLANK_LINE_EM, MAX_INDENT_EM, MAX_SHORT_LINE_CHARS
from afpdf.organizer.lexicon.punctuation import ends_sentence
from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL, ABSTRACT_PART, CONTINUED, KEYWORDS_LABEL, OTHER_LABEL
from afpdf.organizer.roles.front_matter import is_running_text
from afpdf.organizer.roles.weights import Signs, total, weigh
from afpdf.organizer.scholarly.first_page import Opening, gap_em, is_close_under, opens_section
from afpdf.organizer.types.line import box_of, same_size
from afpdf.organizer.types.passage import Passage

_FIRST_SECTION = re.compile(r"\d.*|introduction|background", re.IGNORECASE)


def find_abstract(opening: Opening, byline: Sequence[Passage], taken: Set[Passage]) -> tuple[list[Passage], Signs]:
    """The labelled abstract in the language of the title, or else the first paragraph if it is set apart."""
    passages = [x for x in opening.passages if x.kind != "footnote" and x not in taken and x is not opening.title]
    labels = [(at, match) for at, x in enumerate(passages) if (match := ABSTRACT_LABEL.match(x.text))]
    abstracts: list[list[Passage]] = []
    for at, match in labels:
        label, is_alone = passages[at], match.end() == len(passages[at].text)
        if (match["weak"] and (abstracts or not byline)) or (
            not is_alone and (label.text[0].islower() or not label.is_prose)
        ):
            continue
        if found := _paragraphs(_from_label(label, passages[at + 1 :]) if is_alone else passages[at:], opening):
            abstracts.append(found)
    if abstracts:
        words = set(opening.title.text.lower().split()) if opening.title else set()
        shared = [len(words.intersection(" ".join([x.text for x in found]).lower().split())) for found in abstracts]
        return abstracts[shared.index(max(shared))], weigh(FRONT_PART=True)
    for at, passage in enumerate(passages if byline else ()):
        if passage.page > opening.page or (opens_section(passage) and gap_em(byline[0], passage) is not None):
            break
        under_title = opening.title is not None and gap_em(opening.title, passage) is not None
        is_long = not passage.has_at_most(2) or ABSTRACT_PART.match(passage.text)
        if under_title and is_long and is_running_text(passage):
            found = _paragraphs(passages[at:], opening)
            signs = _unlabelled_signs(found, passages, opening) if found else ()
            return (found, signs + weigh(FRONT_PART=True)) if total(signs) > 0 else ([], ())
    return [], ()


def _from_label(label: Passage, following: list[Passage]) -> list[Passage]:
    """The passages from the one that stands under or beside a label. A margin may be read between the two."""
    for at, passage in enumerate(following):
        is_level = abs(passage.first.baseline - label.first.baseline) < label.first.size
        if is_close_under(label, passage, MAX_INDENT_EM) or (is_level and passage.is_prose):
            return following[at:]
    return following


def _paragraphs(passages: list[Passage], opening: Opening) -> list[Passage]:
    """Those that go on from the first in its type. Boxes and margins may come between the parts of a structured one."""
    found: list[Passage] = []
    part_heading = passages[0] if passages and _is_part_heading(passages[0]) else None
    previous, skipped = None, False
    for passage in passages:
        text = passage.text
        if part_heading and passage.font == part_heading.font and not passage.is_prose:
            if (found and _FIRST_SECTION.fullmatch(text)) or KEYWORDS_LABEL.match(text):
                break
            previous, skipped = passage, False
            continue
        if CONTINUED.match(text):
            continue
        if opens_section(passage) or OTHER_LABEL.match(text) or KEYWORDS_LABEL.match(text):
            break
        if found and ABSTRACT_LABEL.match(text):
            break
        if not found or _goes_on(found, previous or found[-1], passage, opening, skipped=skipped):
            found.append(passage)
            previous, skipped = passage, False
        elif part_heading or not ends_sentence(found[-1].last) or ABSTRACT_PART.match(_after_label(found[0])):
            skipped = True
        else:
            break
    return found if any(passage.is_prose for passage in found) else []


def _is_part_heading(passage: Passage) -> bool:
    return ABSTRACT_PART.fullmatch(passage.text) is not None


def _after_label(passage: Passage) -> str:
    match = ABSTRACT_LABEL.match(passage.text)
    return passage.text[match.end() :] if match else passage.text


def _goes_on(found: list[Passage], previous: Passage, passage: Passage, opening: Opening, *, skipped: bool) -> bool:
    first, last = found[0], found[-1]
    if ABSTRACT_PART.match(passage.text) and not _is_part_heading(passage) and ABSTRACT_PART.match(_after_label(first)):
        return passage.font.size <= first.font.size + 1 and passage.page <= last.page + 1
    if not same_size(passage.font.size, first.font.size) or passage.font.bold != first.font.bold:
        return False
    if previous is not last:
        return True  # under the heading of a part
    is_cut_off = not ends_sentence(last.last) and len(last.last.text) > MAX_SHORT_LINE_CHARS / 2
    if (gap := gap_em(last, passage)) is None:
        in_own_type = not opening.profile.is_body(first.font) and passage.font == first.font
        return not passage.marker and passage.is_prose and (is_cut_off or (in_own_type and not skipped))
    is_text = passage.is_prose or ends_sentence(passage.last)
    return not skipped and gap < BLANK_LINE_EM and is_text


def _unlabelled_signs(found: list[Passage], passages: list[Passage], opening: Opening) -> Signs:
    first, body = found[0], opening.profile.body
    at = passages.index(found[-1]) + 1
    following = passages[at : at + 2]
    text = next((x for x in passages[at:] if x.is_prose and opening.profile.is_body(x.font)), first)
    widths = [box_of(x.pieces[0].lines).width for x in (first, text)]
    return weigh(
        OWN_TYPE=not opening.profile.is_body(first.font) or first.font.is_emphasised_in(body),
        OWN_MEASURE=abs(widths[0] - widths[1]) > MAX_INDENT_EM * body.size,
        BEFORE_FIRST_SECTION=any(opens_section(x) or KEYWORDS_LABEL.match(x.text) for x in following),
    )
