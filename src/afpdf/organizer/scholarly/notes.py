"""Find a paper's keywords, and its notes on correspondence, funding, licence and publication."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from afpdf.model.blocks import Role
from afpdf.organizer.geometry.measures import BLANK_LINE_EM, LARGER_TYPE, MAX_SHORT_LINE_CHARS, MIN_INDENT_EM
from afpdf.organizer.lexicon.scholarly import DOI, KEYWORDS_LABEL, LICENCE, OTHER_LABEL, parse_note
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Decision, Proposal
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.scholarly.first_page import Opening, has_label, is_close_under, opens_section
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Passage

_ADDRESSES = re.compile(r"\W{0,9}(?:[{\[][^@]*|\S+)@ ?[\w-]+\.\w")
_AHEAD_OF_TEXT = ("author", "affiliation", "correspondence", "funding", "licence", "imprint")


def find_keywords(opening: Opening) -> list[Passage]:
    """Each list of keywords, without a label that stands alone."""
    found: list[Passage] = []
    for at, passage in enumerate(opening.passages):
        if (label := KEYWORDS_LABEL.match(passage.text)) and not passage.text[0].islower():
            if label.end() == len(passage.text):
                found += _under(passage, opening.passages[at + 1 :])
            elif not opening.profile.is_body(passage.font) or _is_set_off(passage, label[0]):
                found.append(passage)
    return found


def _is_set_off(passage: Passage, label: str) -> bool:
    """Whether the opening word is a label, and not the subject of a sentence."""
    return not label.rstrip()[-1].isalpha() or label.isupper() or len(passage.first.spans[0].text) <= len(label)


def front_notes(opening: Opening) -> dict[Passage, Role]:
    """The notes on the page of the title. A label that stands alone is part of its note."""
    page = opening.first_page
    notes: dict[Passage, Role] = {}
    for at, passage in enumerate(page):
        text, is_body = passage.text, opening.profile.is_body(passage.font)
        role, is_label = parse_note(text) or (None, False)
        if is_label and text[-1] != ":" and passage.font.size > LARGER_TYPE * opening.profile.body.size:
            continue  # the heading of a section
        if role and is_label:
            notes |= dict.fromkeys([passage, *_under(passage, page[at + 1 :])], role)
        elif role and not (is_body and role in ("funding", "imprint") and not passage.has_at_most(2)):
            notes[passage] = role
        elif passage in notes or has_label(passage) or passage.first.spans[0].shift > 0:
            continue
        elif (
            LICENCE.search(text, 0, 2 * MAX_SHORT_LINE_CHARS)
            and (not is_body or passage.has_at_most(2))
            and not _is_abstract(page, at)
        ):
            notes[passage] = "licence"
        elif _ADDRESSES.match(passage.first.text):
            notes[passage] = "correspondence"
    return notes


def _is_abstract(page: Sequence[Passage], at: int) -> bool:
    """An abstract may end with a line of copyright, or speak of licences."""
    return at > 0 and page[at - 1].is_one_line and has_label(page[at - 1])


def _under(label: Passage, following: Sequence[Passage]) -> Iterator[Passage]:
    """What a label heads: the next passage, and those in its type that follow with no space between."""
    above, reach_em = label, BLANK_LINE_EM
    for passage in following:
        if not is_close_under(above, passage, reach_em) or (above is not label and passage.font != above.font):
            return
        if has_label(passage) or opens_section(passage) or OTHER_LABEL.match(passage.text):
            return
        yield passage
        above, reach_em = passage, MIN_INDENT_EM


def later_notes(body: Body, opening: Opening) -> Iterator[Proposal]:
    """Notes among the sections at the end. They stay where they are, and only an imprint's label is no heading."""
    for above, passage in pairwise(body.passages):
        if passage.page > opening.page and passage.kind == "paragraph" and not passage.marker:
            own = parse_note(passage.text)
            heading = parse_note(above.text) if len(above.text) < MAX_SHORT_LINE_CHARS / 2 else None
            note = heading if heading and heading[1] else own if own and not own[1] else None
            if heading and note is heading and note[0] in ("imprint", "licence") and above.text[-1] == ":":
                yield Proposal(above, "paragraph", weigh(LABEL_OF_NOTE=True), purpose=note[0])
            if note and (note is heading or passage.text[0] != passage.text[0].lower() or note[0] == "licence"):
                yield Proposal(passage, "paragraph", weigh(WORDING_OF_NOTE=True), purpose=note[0])
            elif passage.is_one_line and DOI.fullmatch(passage.text):
                yield Proposal(passage, "paragraph", weigh(WORDING_OF_NOTE=True), purpose="imprint")


def with_notes_ahead(entries: list[Decision | Float]) -> list[Decision | Float]:
    """The byline and the notes of the first page move ahead of the abstract and the text, wherever they are printed."""
    title = next((at for at, x in enumerate(entries) if isinstance(x, Decision) and x.role == "title"), None)
    if title is None:
        return entries
    start, moved = None, []
    page = _page(entries[title])
    for at in range(title + 1, len(entries)):
        entry = entries[at]
        if _page(entry) > page + 1:
            break
        if not isinstance(entry, Decision) or entry.passage.page != page:
            continue
        if entry.purpose in _AHEAD_OF_TEXT:
            if start is not None:
                moved.append(entry)
        elif start is None and _opens_text(entry):
            start = at
    if not moved:
        return entries
    gone = set(moved)
    return [*entries[:start], *moved, *(x for x in entries[start:] if x not in gone)]


def _opens_text(entry: Decision) -> bool:
    passage = entry.passage
    if entry.role == "heading":
        return opens_section(passage) or has_label(passage) or not passage.is_prose
    return entry.purpose == "abstract" or (
        entry.role == "paragraph" and not passage.has_at_most(2) and passage.is_prose
    )


def _page(entry: Decision | Float) -> int:
    return entry.sheet.number if isinstance(entry, Float) else entry.passage.page
