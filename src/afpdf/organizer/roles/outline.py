"""Give each heading and provision its level."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from afpdf.organizer.geometry.measures import SMALL_TYPE
from afpdf.organizer.lexicon.provisions import DIVISIONS, PROVISIONS
from afpdf.organizer.lexicon.sections import names_abstract, parse_section_number
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.heading_style import Style, style_of
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.passage import Passage

# No document nests deeper on purpose.
MAX_LEVEL = 9
# A style is centred when more than the second share of its headings are, and is not when less than the first are.
# A heading that fills its line looks like either.
CENTRED_SHARE_RANGE = (0.15, 0.7)
_USUAL_NESTING = {division: rank for rank, division in enumerate(DIVISIONS)}


class _Rank(Struct, frozen=True):
    """What is known about a heading's rank. Empty fields are unknown."""

    style: Style
    centred: bool
    division: str
    provision: bool  # it holds text, and no heading but a lesser provision
    series: str  # the kind of numbering
    depth: int  # of decimal numbering
    tagged: int
    bookmarked: int


def levels(chosen: Sequence[Proposal], body: Body) -> dict[Passage, int]:
    """The level of each heading and provision among the chosen proposals, which are in reading order."""
    members = [x for x in chosen if x.role == "heading" or x.passage in body.labels]
    bookmarked = body.bookmarks.match([x.passage for x in members if x.role == "heading"])
    ranks = _generalized([_rank(x, body, bookmarked.get(x.passage, 0)) for x in members])
    inside = _divisions_inside(body)
    found = {}
    path: list[_Rank] = []
    opening = next((at for at, rank in enumerate(ranks) if rank.depth or rank.division), 0)
    numbered_styles = {rank.style for rank in ranks[opening:]}
    for at, (member, rank) in enumerate(zip(members, ranks, strict=True)):
        if at == opening:  # the large type of a cover or half title is not above the numbered sections
            path = [other for other in path if other.style in numbered_styles or other.tagged or other.bookmarked]
        if rank.depth > 1:  # whatever came after a section of this depth was within it
            del path[next((i + 1 for i, other in enumerate(path) if other.depth >= rank.depth), len(path)) :]
        peer = next((i for i in reversed(range(len(path))) if _compare(path[i], rank, inside) == 0), None)
        if peer is not None and all(_compare(other, rank, inside) != 1 for other in path[peer + 1 :]):
            del path[peer:]
        else:
            while path and _compare(path[-1], rank, inside) in (0, -1):
                path.pop()
        path.append(rank)
        found[member.passage] = min(len(path), MAX_LEVEL)
        if len(path) == 1 and not rank.tagged and names_abstract(member.passage.text):
            path.clear()  # it has no subsections
    return found


def _generalized(ranks: list[_Rank]) -> list[_Rank]:
    """Ranks without evidence that is the same for all, and with what is known of each style filled in."""
    tags_nest = len({rank.tagged for rank in ranks} - {0}) > 1
    bookmarks_nest = len({rank.bookmarked for rank in ranks} - {0}) > 1
    styles: dict[Style, list[_Rank]] = defaultdict(list)
    for rank in ranks:
        styles[rank.style].append(rank)
    levels = {style: min((x.bookmarked for x in alike if x.bookmarked), default=0) for style, alike in styles.items()}
    centred = {style: sum([rank.centred for rank in alike]) / len(alike) for style, alike in styles.items()}
    seldom, mostly = CENTRED_SHARE_RANGE
    return [
        replace(
            rank,
            tagged=rank.tagged if tags_nest else 0,
            bookmarked=(rank.bookmarked or levels[rank.style]) if bookmarks_nest else 0,
            centred=centred[rank.style] > mostly or (rank.centred and centred[rank.style] >= seldom),
        )
        for rank in ranks
    ]


def _rank(member: Proposal, body: Body, bookmarked: int) -> _Rank:
    passage, tag, label = member.passage, member.passage.first.tag, body.labels.get(member.passage)
    number = parse_section_number(passage.first.text) or (None if label else passage.marker)
    series, depth = (number.series, number.depth) if number else ("", 0)
    division = label.series if label else ""
    provision = division in PROVISIONS or member.role == "paragraph"
    tagged = tag.level if tag and tag.role == "H" else 0
    style = replace(style_of(passage), run_in=member.run_in)
    return _Rank(style, passage.is_centred, division, provision, series, depth, tagged, bookmarked)


def _divisions_inside(body: Body) -> set[tuple[str, str]]:
    """Pairs of an outer and an inner division, shown by a first inner one that directly follows the outer."""
    pairs = {
        (a.series, b.series)
        for a, b in pairwise(map(body.labels.get, body.passages))
        if a and b and b.could_be_first and a.series not in (*PROVISIONS, b.series)
    }
    for _ in DIVISIONS:
        pairs |= {(a, d) for a, b in pairs for c, d in pairs if b == c}
    return pairs


def _compare(earlier: _Rank, later: _Rank, inside: set[tuple[str, str]]) -> int | None:
    """1 if the earlier heading ranks higher, -1 if lower, 0 if they are peers, None if nothing tells."""
    if earlier.division and later.division:
        pair = earlier.division, later.division
        if earlier.division == later.division:
            return 0
        if (pair in inside) != (pair[::-1] in inside):
            return 1 if pair in inside else -1
        return _sign(_USUAL_NESTING[later.division] - _USUAL_NESTING[earlier.division])
    if earlier.tagged and later.tagged:
        return _sign(later.tagged - earlier.tagged)
    if earlier.depth and later.depth and (earlier.depth != later.depth or earlier.depth > 1):
        return _sign(later.depth - earlier.depth)
    if earlier.bookmarked and later.bookmarked:
        return _sign(later.bookmarked - earlier.bookmarked)
    if later.provision or earlier.provision:
        return None if later.provision else -1
    return _compare_styles(earlier, later)


def _compare_styles(earlier: _Rank, later: _Rank) -> int | None:
    a, b = earlier.style, later.style
    if a.run_in != b.run_in:
        return 1 if b.run_in else -1
    # A heading in capitals may be a little smaller than one in lower case that it outranks.
    if not same_size(a.size, b.size) and (
        a.capitals == b.capitals or min(a.size, b.size) < SMALL_TYPE * max(a.size, b.size)
    ):
        return _sign(a.size - b.size)
    centred = (False, False) if earlier.series == later.series != "" else (earlier.centred, later.centred)
    for raises_earlier, raises_later in ((a.capitals, b.capitals), (a.bold, b.bold), (b.italic, a.italic), centred):
        if raises_earlier != raises_later:
            return 1 if raises_earlier else -1
    if (a.rgb, a.underlined) != (b.rgb, b.underlined) or (a.family != b.family and a.family and b.family):
        return None
    if earlier.series and later.series and earlier.series != later.series:
        return None
    if max(earlier.depth, later.depth) > 1:  # an unnumbered heading is a step below a numbered subsection
        return 1 if earlier.depth else -1
    return 0


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
