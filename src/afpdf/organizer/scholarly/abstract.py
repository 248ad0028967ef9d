"""Find the paragraphs of a paper's abstract."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set

from afpdf.organizer.geometry.measures import BLANK_LINE_EM, LARGE_TYPE, MAX_INDENT_EM, MAX_RAG_EM
from afpdf.organizer.lexicon.punctuation import ends_sentence
from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL, ABSTRACT_PART, CONTINUED, KEYWORDS_LABEL, OTHER_LABEL
from afpdf.organizer.roles.front_matter import is_running_text
from afpdf.organizer.roles.weights import Signs, total, weigh
from afpdf.organizer.scholarly.first_page import Opening, gap_em, is_close_under, opens_section
from afpdf.organizer.types.line import box_of, same_size
from afpdf.organizer.types.passage import Passage

# An abstract in one piece has some 300 words. Far more, in the type of the text, is that text without its heading.
MAX_ABSTRACT_CHARS = 4000

_FIRST_SECTION = re.compile(r"\d.*|introduction|background", re.IGNORECASE)
_LAST_PART = re.compile(r"conclusion|interpretation|discussion|significance", re.IGNORECASE)


def find_abstract(opening: Opening, byline: Sequence[Passage], taken: Set[Passage]) -> tuple[list[Passage], Signs]:
    """The labelled abstract in the language of the title, or else the first paragraph if it is set apart."""
    passages = [x for x in opening.passages if x.kind != "footnote" and x not in taken and x is not opening.title]
    if abstracts := _labelled(passages, opening, has_byline=bool(byline)):
        words = set(opening.title.text.lower().split()) if opening.title else set()
        shared = [len(words.intersection(" ".join([x.text for x in found]).lower().split())) for found in abstracts]
        return abstracts[shared.index(max(shared))], weigh(FRONT_PART=True)
    if not byline or not opening.title:
        return [], ()
    for at, passage in enumerate(passages):
        if passage.page > opening.page or gap_em(opening.title, passage) is None:
            continue
        if opens_section(passage) and not _heads_parts(passages[at:]):
            break
        is_long = not passage.has_at_most(2) or ABSTRACT_PART.match(passage.text)
        if opens_section(passage) or (is_long and is_running_text(passage)):
            found = _paragraphs(passages[at:], opening)
            signs = _unlabelled_signs(found, passages, opening) if found else ()
            return (found, signs + weigh(FRONT_PART=True)) if total(signs) > 0 else ([], ())
    return [], ()


def _labelled(passages: list[Passage], opening: Opening, *, has_byline: bool) -> list[list[Passage]]:
    """Reports have a "Summary" too, so that counts only under a byline."""
    abstracts: list[list[Passage]] = []
    for at, label in enumerate(passages):
        if not (match := ABSTRACT_LABEL.match(label.text)) or (match["weak"] and (any(abstracts) or not has_byline)):
            continue
        if match.end() == len(label.text):
            abstracts.append(_paragraphs(_from_label(label, passages[at + 1 :]), opening))
        elif label.is_prose and not label.text[0].islower():
            abstracts.append(_paragraphs(passages[at:], opening))
    return [found for found in abstracts if found]


def _heads_parts(passages: list[Passage]) -> bool:
    """Whether headings such as "Background" come to a conclusion on one page, and the text only starts after that."""
    names = [x.text for x in passages if _is_part_heading(x) and x.page == passages[0].page]
    later = [x for x in passages if x.page > passages[0].page and x.is_prose]
    return _is_part_heading(passages[0]) and any(map(_LAST_PART.match, names)) and len(later) > len(names)


def _from_label(label: Passage, following: list[Passage]) -> list[Passage]:
    """The passages from the one that stands under or beside a label. A margin may be read between the two."""
    for at, passage in enumerate(following):
        is_level = abs(passage.first.baseline - label.first.baseline) < label.first.size
        if is_close_under(label, passage, MAX_INDENT_EM) or (is_level and passage.is_prose):
            return following[at:]
    return following


def _paragraphs(passages: list[Passage], opening: Opening) -> list[Passage]:
    """Those that go on from the first in its type. Boxes and margins may come between them until it has ended."""
    if not passages:
        return []
    found: list[Passage] = []
    heading = passages[0].font if _is_part_heading(passages[0]) else None
    is_structured = bool(heading or ABSTRACT_PART.match(_after_label(passages[0])))
    is_complete, under_heading, skipped = not is_structured, False, False
    for passage in passages:
        text = passage.text
        is_label = OTHER_LABEL.match(text) or KEYWORDS_LABEL.match(text)
        if passage.font == heading and not passage.is_prose and not is_label:
            if found and _FIRST_SECTION.fullmatch(text):
                break
            under_heading = True
        elif opens_section(passage) or (found and ABSTRACT_LABEL.match(text)):
            break
        elif CONTINUED.match(text):
            continue
        elif not is_label and (not found or _goes_on(found, passage, opening, under_heading, skipped)):
            found.append(passage)
            under_heading = skipped = False
        elif not found or (is_complete and not _is_cut_off(found[-1]) and (is_label or not is_structured)):
            break
        else:
            skipped = True
            continue
        is_complete = is_complete or bool(_LAST_PART.match(text))
    if not is_structured and opening.profile.is_body(passages[0].font):
        found = found if sum([len(x.text) for x in found]) < MAX_ABSTRACT_CHARS else found[:1]
    return found if any(passage.is_prose for passage in found) else []


def _is_part_heading(passage: Passage) -> bool:
    return ABSTRACT_PART.fullmatch(passage.text) is not None


def _after_label(passage: Passage) -> str:
    match = ABSTRACT_LABEL.match(passage.text)
    return passage.text[match.end() :] if match else passage.text


def _is_cut_off(passage: Passage) -> bool:
    last = passage.last
    is_full = box_of(passage.pieces[-1].lines).x1 - last.x1 < MAX_RAG_EM * last.size
    return is_full and not passage.is_one_line and not ends_sentence(last)


def _goes_on(found: list[Passage], passage: Passage, opening: Opening, under_heading: bool, skipped: bool) -> bool:
    first, last = found[0], found[-1]
    if passage.page > last.last_stack.sheet.number + 1:
        return False
    if ABSTRACT_PART.match(passage.text) and not _is_part_heading(passage) and ABSTRACT_PART.match(_after_label(first)):
        return passage.font.size < LARGE_TYPE * first.font.size
    if not same_size(passage.font.size, first.font.size) or passage.font.bold != first.font.bold:
        return False
    if under_heading:
        return True
    if (gap := gap_em(last, passage)) is not None:
        return not skipped and gap < BLANK_LINE_EM and (passage.is_prose or ends_sentence(passage.last))
    if passage.marker or not passage.is_prose:
        return False
    in_own_type = not opening.profile.is_body(first.font) and passage.font == first.font
    return _is_cut_off(last) or (not skipped and (in_own_type or _is_before_keywords(passage, opening)))


def _is_before_keywords(passage: Passage, opening: Opening) -> bool:
    at = opening.passages.index(passage) + 1
    return any(KEYWORDS_LABEL.match(x.text) for x in opening.passages[at : at + 1])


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
