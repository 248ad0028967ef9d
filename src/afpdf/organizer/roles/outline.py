"""Give each heading and provision its level. Numbers that count in sequence decide before anything else does."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from afpdf.organizer.lexicon.scholarly import REFERENCES_HEADING
from afpdf.organizer.lexicon.sections import (
    gathers_statements,
    names_abstract,
    names_back_matter,
    names_conclusions,
    names_contents,
)
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.kinship import Kinship
from afpdf.organizer.roles.ranks import Inside, Rank, compare, divisions_inside, ranks_of
from afpdf.organizer.types.passage import Passage

# No document nests deeper on purpose.
MAX_LEVEL = 9


def levels(chosen: Sequence[Proposal], body: Body) -> dict[Passage, int]:
    """The level of each heading and provision among the chosen proposals, which are in reading order."""
    members = [x for x in chosen if x.role == "heading" or (x.role == "paragraph" and body.number_of(x.passage))]
    ranks = ranks_of(members, body)
    kinship, inside = Kinship(ranks), divisions_inside(body)
    found = {}
    path: list[Rank] = []  # the open sections, the outermost first
    opening = next((rank for rank in ranks if rank.depth or rank.division or rank.count), None)
    numbered_styles = {rank.style for rank in ranks[opening.index if opening else 0 :]}
    before_title = set(body.passages[: body.start])
    closing = _start_of_back_matter(members) if body.references else len(members)
    abstract = {x.passage for x in chosen if x.purpose == "abstract"}
    over_abstract = {upper for upper, lower in pairwise(body.passages if abstract else ()) if lower in abstract}
    for member, rank in zip(members, ranks, strict=True):
        if path and members[path[-1].index].passage in before_title and member.passage not in before_title:
            path.clear()  # the title ends the sections of a sidebar that is read before it
        if rank is opening:  # the large type of a cover or half title is not above the numbered sections
            path = [other for other in path if other.style in numbered_styles or other.tagged or other.bookmarked]
        if path and not (rank.depth > 1 or rank.tagged):
            section, text = members[path[0].index].head.text, member.head.text
            if _ends_paper(section, text, is_closing=rank.index >= closing):
                path.clear()
        least, most = kinship.bounds(rank, path)
        path[least:] = [*_above(rank, path[least:most], inside), rank]
        found[member.passage] = min(len(path), MAX_LEVEL)
        if names_abstract(members[path[0].index].head.text) and not path[0].tagged:
            following = members[min(rank.index + 1, len(members) - 1)]
            has_part = following.passage in over_abstract and not names_abstract(following.head.text)
            if (
                not has_part
                and (member.passage in over_abstract or len(path) == 1)
                and not _has_bookmarks_within(path[0], ranks)
            ):
                path.clear()  # it has no subsections but its own parts
        elif not rank.tagged and names_contents(member.head.text):
            path.pop()
    return found


def _start_of_back_matter(members: Sequence[Proposal]) -> int:
    """The index from which nothing but acknowledgements and their like lead up to the first list of references."""
    end = next((at for at, x in enumerate(members) if REFERENCES_HEADING.fullmatch(x.head.text)), len(members))
    return next((at + 1 for at in reversed(range(end)) if not names_back_matter(members[at].head.text)), 0)


def _ends_paper(section: str, heading: str, *, is_closing: bool) -> bool:
    """Acknowledgements and their like are no part of the last section, however small their heading is."""
    if REFERENCES_HEADING.fullmatch(heading):
        return names_conclusions(section) or names_back_matter(section)
    return (is_closing or names_conclusions(section)) and names_back_matter(heading) and not gathers_statements(section)


def _has_bookmarks_within(rank: Rank, ranks: Sequence[Rank]) -> bool:
    smaller = (x for x in ranks[rank.index + 1 : rank.index + 2] if x.style.size <= rank.style.size)
    return any(0 < rank.bookmarked < following.bookmarked for following in smaller)


def _above(rank: Rank, path: list[Rank], inside: Inside) -> list[Rank]:
    """The open sections that a heading lies within, going by its rank."""
    del path[next((i + 1 for i, other in enumerate(path) if _ends(rank, other, inside)), len(path)) :]
    peer = next((i for i in reversed(range(len(path))) if compare(path[i], rank, inside) == 0), None)
    if peer is not None and all(compare(other, rank, inside) != 1 for other in path[peer + 1 :]):
        return path[:peer]
    while path and compare(path[-1], rank, inside) in (0, -1):
        path.pop()
    return path


def _ends(rank: Rank, section: Rank, inside: Inside) -> bool:
    """Whether a number, a label or a tag ends a section, and with it whatever came after that."""
    if rank.depth > 1:
        return section.depth >= rank.depth
    if rank.division and section.division:
        return compare(section, rank, inside) != 1
    return rank.tagged == section.tagged > 0
