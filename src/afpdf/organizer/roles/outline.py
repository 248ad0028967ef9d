"""Give each heading and provision its level. Numbers that count in sequence decide before anything else does."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.lexicon.scholarly import REFERENCES_HEADING
from afpdf.organizer.lexicon.sections import names_abstract, names_back_matter, names_conclusions, names_contents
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
    for member, rank in zip(members, ranks, strict=True):
        if path and members[path[-1].index].passage in before_title and member.passage not in before_title:
            path.clear()  # the title ends the sections of a sidebar that is read before it
        if rank is opening:  # the large type of a cover or half title is not above the numbered sections
            path = [other for other in path if other.style in numbered_styles or other.tagged or other.bookmarked]
        if (
            path
            and not (rank.depth > 1 or rank.tagged)
            and _ends_paper(members[path[0].index].head.text, member.head.text)
        ):
            path.clear()
        least, most = kinship.bounds(rank, path)
        path[least:] = [*_above(rank, path[least:most], inside), rank]
        found[member.passage] = min(len(path), MAX_LEVEL)
        if (
            len(path) == 1
            and not rank.tagged
            and names_abstract(member.head.text)
            and not _has_bookmarks_within(rank, ranks)
        ):
            path.clear()  # it has no subsections
        elif not rank.tagged and names_contents(member.head.text):
            path.pop()
    return found


def _ends_paper(section: str, heading: str) -> bool:
    """Acknowledgements and their like are no part of the conclusions, however small their heading is."""
    if REFERENCES_HEADING.fullmatch(heading):
        return names_conclusions(section) or names_back_matter(section)
    return names_back_matter(heading) and names_conclusions(section)


def _has_bookmarks_within(rank: Rank, ranks: Sequence[Rank]) -> bool:
    return any(0 < rank.bookmarked < following.bookmarked for following in ranks[rank.index + 1 : rank.index + 2])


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
