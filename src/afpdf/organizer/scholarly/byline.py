"""Find the passages that name a paper's authors."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence, Set

from afpdf.organizer.geometry.measures import LARGE_TYPE, MAX_HEAD_LINES, MAX_TAB_EM, MIN_INDENT_EM, SMALL_TYPE
from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL, EMAIL, INSTITUTION
from afpdf.organizer.roles.decision import Proposal, choose
from afpdf.organizer.roles.front_matter import is_running_text
from afpdf.organizer.roles.weights import Signs, weigh
from afpdf.organizer.scholarly.first_page import Opening, gap_em, is_close_under, opens_section
from afpdf.organizer.scholarly.names import Name, read_names, same_type, type_of
from afpdf.organizer.types.line import box_of
from afpdf.organizer.types.passage import Passage

_COMMON_WORD = re.compile(r"(?<![^ (])[a-z]++(?=[ ,]|\. )")


def find_byline(opening: Opening, taken: Set[Passage]) -> list[Proposal]:
    """The likeliest passage of names near the title, and the others in its type above the text, row by row."""
    if not (title := opening.title):
        return []
    page = [x for x in opening.first_page if x.stack.sheet is title.stack.sheet]
    common = set(_COMMON_WORD.findall(" ".join([x.text for x in opening.passages])))
    limits = [x for x in page if x.first.y0 > title.last.y0 and _ends_byline(x, opening)]
    named = {
        passage: names
        for passage in page
        if passage.kind != "footnote" and passage not in taken and not _is_under_any(passage, limits, title)
        if (names := read_names([passage]))
    }
    best = choose(Proposal(x, "paragraph", _signs(x, named, page, opening, common)) for x in named)
    if not best:
        return []
    font, members = type_of(best.passage.first), []
    for passage, names in named.items():
        alike = same_type(type_of(passage.first), font) and passage.last.y0 > title.last.y0
        if passage is best.passage or (alike and not _are_common_words(names, common)):
            members.append(passage)
    top = min([x.first.baseline for x in members])
    others = [x for x in page if x not in members and x.first.y0 > top and x not in limits]
    members = [x for x in members if x is best.passage or not _is_address(x, named[x], others)]
    kept = {name.passage for name in read_names(in_rows(members))} or {best.passage}
    return [
        Proposal(x, "paragraph", best.signs + weigh(FRONT_PART=True), purpose="author") for x in members if x in kept
    ]


def in_rows(passages: Sequence[Passage]) -> list[Passage]:
    """Names in a grid are read row by row, whatever order the columns of the page have."""
    return sorted(passages, key=lambda x: (round(x.first.baseline), x.first.x0))


def _is_address(passage: Passage, names: list[Name], others: list[Passage]) -> bool:
    """A town or a firm reads as a name, but it stands in a row of addresses or right under one."""
    if len(names) > 1 or names[0].marks or names[0].address:
        return False
    first = passage.first
    for other in others:
        if any(abs(x.baseline - first.baseline) < first.size / 2 and INSTITUTION.search(x.text) for x in other.lines):
            return not other.is_prose
    over_institution = any(INSTITUTION.search(line.text) for line in passage.lines[1:])
    above = [other for other in others if is_close_under(other, passage, MIN_INDENT_EM)]
    return bool(above) and not over_institution and not EMAIL.search(above[-1].last.text)  # which ends an address


def _ends_byline(passage: Passage, opening: Opening) -> bool:
    if ABSTRACT_LABEL.match(passage.text) or opens_section(passage):
        return True
    if passage.has_at_most(2) or passage.font.size > LARGE_TYPE * opening.profile.body.size:
        return False  # a subtitle or a translation of the title
    return is_running_text(passage) and not EMAIL.search(passage.text)


def _is_under_any(passage: Passage, limits: list[Passage], title: Passage) -> bool:
    """Text in a margin beside the title does not end the byline, and neither does text beside the names."""
    left, right = passage.first.x0, passage.first.x1
    for limit in limits:
        box = box_of(limit.pieces[0].lines)
        is_over = box.x0 < right and left < box.x1 and gap_em(title, limit) is not None
        if box.y0 < passage.first.y0 and (is_over or limit.is_one_line):
            return True
    return False


def _signs(
    passage: Passage, named: Mapping[Passage, list[Name]], page: list[Passage], opening: Opening, common: set[str]
) -> Signs:
    title, names = opening.title or passage, named[passage]
    gap = gap_em(title, passage)
    if gap is None:
        gap = gap_em(passage, title)
        gap = MAX_TAB_EM + (MAX_TAB_EM if gap is None else gap)
    below = {x: space for x in page if (space := gap_em(passage, x)) is not None}
    under = min(below, key=below.__getitem__, default=passage)
    address = " ".join([line.text for line in (*passage.lines, *under.lines[:MAX_HEAD_LINES])])
    return weigh(
        NAMES_IN_PAPER=opening.is_labelled,
        MARKED_NAMES=any(name.marks for name in names) and passage.first.spans[0].shift <= 0,
        SEVERAL_NAMES=len(names) > 1 or (under is not passage and under in named and under.font == passage.font),
        OVER_ADDRESS=bool(INSTITUTION.search(address) or EMAIL.search(address)),
        FAR_FROM_TITLE=max(gap, 0) / MAX_TAB_EM,
        NAMES_IN_SMALL_PRINT=type_of(passage.first).size < SMALL_TYPE * opening.profile.body.size,
        COMMON_WORDS=_are_common_words(names, common),
    )


def _are_common_words(names: list[Name], common: set[str]) -> bool:
    """Whether the text uses every word of a supposed name in lower case, as it does those of a subtitle."""
    return 2 * sum(common.issuperset(name.text.lower().split()) for name in names) >= len(names)
