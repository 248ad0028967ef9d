"""Propose what each passage at the start of a paper is for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.scholarly.abstract import find_abstract
from afpdf.organizer.scholarly.affiliations import find_affiliations
from afpdf.organizer.scholarly.byline import find_byline
from afpdf.organizer.scholarly.first_page import Opening, gap_em, read_opening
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
    """What stands between the title and the names heads no section."""
    if opening.title and byline:
        for passage in opening.first_page:
            is_under = gap_em(opening.title, passage) is not None
            if is_under and not passage.marker and all(passage.last.y1 < x.first.y0 for x in byline):
                yield passage
