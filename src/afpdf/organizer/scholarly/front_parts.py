"""Propose what each passage at the start of a paper is for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from afpdf.organizer.geometry.measures import BLANK_LINE_EM
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.scholarly.abstract import find_abstract
from afpdf.organizer.scholarly.affiliations import find_affiliations
from afpdf.organizer.scholarly.byline import find_byline
from afpdf.organizer.scholarly.first_page import Opening, gap_em, is_close_under, read_opening
from afpdf.organizer.scholarly.notes import find_keywords, front_notes, later_notes
from afpdf.organizer.types.passage import Passage


def front_parts(body: Body) -> Iterator[Proposal]:
    """The parts that their wording gives away go first, and each later part is sought among the rest."""
    if not (opening := read_opening(body)):
        return
    parts = front_notes(opening)
    parts.update(dict.fromkeys(find_keywords(opening), "keywords"))
    proposals = find_byline(opening, parts.keys())
    byline = [proposal.passage for proposal in proposals]
    if not byline and not opening.is_labelled:
        return
    if byline:
        parts.update(dict.fromkeys(find_affiliations(body, opening, byline, {*parts, *byline}), "affiliation"))
    abstract, signs = find_abstract(opening, byline, {*parts, *byline})
    if not abstract and not opening.title:
        return
    yield from proposals
    for passage in _subtitles(opening, byline):
        if passage not in parts and passage not in byline and passage not in abstract:
            yield Proposal(passage, "paragraph", weigh(FRONT_PART=True))
    for passage in abstract:
        is_bullet = passage.marker is not None and passage.marker.is_bullet
        yield Proposal(passage, "item" if is_bullet else "paragraph", signs, purpose="abstract")
    for passage, purpose in parts.items():
        yield Proposal(passage, "paragraph", weigh(FRONT_PART=True), purpose=purpose)
    yield from later_notes(body, opening)


def _subtitles(opening: Opening, byline: Sequence[Passage]) -> Iterator[Passage]:
    """What stands higher than the names, such as a subtitle or the kind of article, heads no section."""
    if opening.title and byline:
        top = min([x.first.y0 for x in byline])
        for passage, following in pairwise(opening.first_page):
            if passage.last.y1 >= top or passage.marker:
                continue
            if gap_em(opening.title, passage) is not None or not is_close_under(passage, following, BLANK_LINE_EM):
                yield passage
