"""What tags, bookmarks, labels and type say about which of two headings ranks higher."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from afpdf.organizer.geometry.measures import MAX_TAB_EM, MIN_INSET_EM, SMALL_TYPE
from afpdf.organizer.lexicon.markers import Marker, path_of
from afpdf.organizer.lexicon.provisions import DIVISIONS, PROVISIONS, quotes_label
from afpdf.organizer.lexicon.sections import is_usual_name, names_back_matter, parse_section_number
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.heading_style import Style, style_of
from afpdf.organizer.roles.opinions import opens_opinion
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.passage import Passage

# A style is centred when more than the second share of its headings are, and is not when less than the first are.
# A heading that fills its line looks like either.
CENTRED_SHARE_RANGE = (0.15, 0.7)
_LONG_WORD = re.compile(r"[^\W\d]{7}")  # longer than acronyms are
_USUAL_NESTING = {division: rank for rank, division in enumerate(DIVISIONS)}

Inside = set[tuple[str, str]]  # pairs of an outer and an inner division


class Rank(Struct, frozen=True, eq=False):
    """What is known about the rank of a heading or provision. Empty fields are unknown."""

    index: int  # among the ranks
    position: int  # among the body's passages
    style: Style
    centred: bool
    x: int  # where it starts, in points
    indent: float | None  # from its margin, if it is ranged left like others in its style
    number: Marker | None
    count: int  # of clauses with whole numbers; see `Clause`
    division: str
    provision: bool  # it holds text, and no heading but a lesser provision
    opinion: bool  # of a judge who concurs or dissents
    usual: bool  # it has the name of a main section, such as "References"
    within_list: bool  # the item under it counts on from one above it
    quoted: bool  # from another act
    series: str  # the kind of numbering
    depth: int  # of decimal numbering
    tagged: int
    bookmarked: int
    unique: bool = False  # it has no number, and no other heading has its style

    @property
    def path(self) -> tuple[int, ...]:
        return self.number.path if self.number else ()


def ranks_of(members: Sequence[Proposal], body: Body) -> list[Rank]:
    bookmarked = body.bookmarks.match([x.head for x in members if x.role == "heading"])
    positions = {passage: at for at, passage in enumerate(body.passages)}
    ranks = [_rank(x, at, body, positions, bookmarked.get(x.head, 0)) for at, x in enumerate(members)]
    return _generalized(_without_skipped_levels(_with_lettered_parents(_without_acronyms(ranks, members))))


def _with_lettered_parents(ranks: list[Rank]) -> list[Rank]:
    """The letter of an appendix is a section's number where "A.1" follows "A."."""
    for rank, child in pairwise(ranks):
        if rank.number and rank.series and child.path[1:] == (1,) and child.path[:1] == path_of(rank.number.text):
            ranks[rank.index] = replace(rank, number=replace(rank.number, path=child.path[:1]), series="1", depth=1)
    return ranks


def _without_skipped_levels(ranks: list[Rank]) -> list[Rank]:
    """Where an author skips a rank, LaTeX bookmarks the first heading one level up, and its peers as its children."""
    for first, second in pairwise(ranks[1:]):
        is_first = 0 < ranks[first.index - 1].bookmarked < first.bookmarked < second.bookmarked
        if is_first and first.style == second.style and not (first.number or second.number):
            after = (x.bookmarked for x in ranks[second.index :] if 0 < x.bookmarked <= first.bookmarked)
            if next(after, 0) < first.bookmarked:
                ranks[first.index] = replace(first, bookmarked=second.bookmarked)
    return ranks


def _without_acronyms(ranks: list[Rank], members: Sequence[Proposal]) -> list[Rank]:
    """Capitals are no rank where only short words are set in them, as "DNA" is beside "Proteins"."""
    worded = {x.style for x in ranks if not x.style.capitals or _LONG_WORD.search(members[x.index].head.text)}
    return [
        replace(x, style=twin) if x.style not in worded and (twin := replace(x.style, capitals=False)) in worded else x
        for x in ranks
    ]


def _generalized(ranks: list[Rank]) -> list[Rank]:
    """Ranks without evidence that is the same for all, and with what is known of each style filled in."""
    tags_nest = len({rank.tagged for rank in ranks} - {0}) > 1
    bookmarks_nest = len({rank.bookmarked for rank in ranks} - {0}) > 1
    styles: dict[Style, list[Rank]] = defaultdict(list)
    for rank in ranks:
        styles[rank.style].append(rank)
    levels = {style: min((x.bookmarked for x in alike if x.bookmarked), default=0) for style, alike in styles.items()}
    centred = {style: sum([rank.centred for rank in alike]) / len(alike) for style, alike in styles.items()}
    starts = Counter((rank.style, rank.x) for rank in ranks if not rank.centred)  # a line from there is ranged left
    seldom, mostly = CENTRED_SHARE_RANGE
    return [
        replace(
            rank,
            unique=len(styles[rank.style]) == 1 and not rank.number,
            tagged=rank.tagged * tags_nest,
            bookmarked=(rank.bookmarked or levels[rank.style] * (rank.division != "annex")) * bookmarks_nest,
            centred=centred[rank.style] > mostly or (centred[rank.style] >= seldom and not starts[rank.style, rank.x]),
            indent=rank.indent if starts[rank.style, rank.x] > 1 else None,
        )
        for rank in ranks
    ]


def _rank(member: Proposal, index: int, body: Body, positions: dict[Passage, int], bookmarked: int) -> Rank:
    head, tag = member.head, member.head.first.tag
    label, clause = body.labels.get(member.passage), body.clauses.get(member.passage)
    is_text, position = member.role == "paragraph", positions[member.passage]
    number = body.number_of(member.passage) or parse_section_number(head.first.text) or head.marker
    is_plain = number is not None and not label
    return Rank(
        index=index,
        position=position,
        style=replace(style_of(head), run_in=member.run_in),
        centred=head.is_centred,
        x=round(head.first.x0),
        indent=head.first.x0 - head.pieces[0].margins.left,
        number=number,
        count=clause.count if clause else 0,
        division=label.series if label else "",
        provision=is_text or (label is not None and label.series in PROVISIONS),
        opinion=not is_text and opens_opinion(body.passages, position, head.text),
        usual=is_usual_name(head.text) or names_back_matter(head.text),
        within_list=any(_counts_on(x, body) for x in body.passages[position + 1 : position + 2]),
        quoted=quotes_label(head.text),
        series=number.series if number and is_plain else "",
        depth=number.depth if number and is_plain and (number.depth > 1 or not is_text) else 0,
        tagged=tag.level if tag and tag.role == "H" and not is_text else 0,
        bookmarked=bookmarked,
    )


def _counts_on(passage: Passage, body: Body) -> bool:
    marker = passage.marker
    return bool(marker and marker.text.startswith("(") and not marker.could_be_first and not body.number_of(passage))


def divisions_inside(body: Body) -> Inside:
    """Pairs of an outer and an inner division, shown by a first inner one that directly follows the outer."""
    pairs = {
        (a.series, b.series)
        for a, b in pairwise(map(body.labels.get, body.passages))
        if a and b and b.could_be_first and a.series not in (*PROVISIONS, b.series)
    }
    for _ in DIVISIONS:
        pairs |= {(a, d) for a, b in pairs for c, d in pairs if b == c}
    return pairs


def compare(earlier: Rank, later: Rank, inside: Inside) -> int | None:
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
    if earlier.bookmarked and later.bookmarked and not (earlier.style.run_in and earlier.style == later.style):
        return _sign(later.bookmarked - earlier.bookmarked)
    if earlier.provision and later.provision and later.count and not earlier.division:
        return -1 if earlier.depth else 0  # numbered paragraphs that start again
    if earlier.provision and not later.provision and later.style.size < SMALL_TYPE * earlier.style.size:
        return 1  # a section of a paper may be numbered with "§" too
    if later.provision or earlier.provision:
        return None if later.provision else -1
    return _compare_styles(earlier, later)


def _compare_styles(earlier: Rank, later: Rank) -> int | None:
    a, b = earlier.style, later.style
    if a.run_in != b.run_in:
        return 1 if b.run_in else -1
    # A heading in capitals may be a little smaller than one in lower case that it outranks.
    if not same_size(a.size, b.size) and (
        a.capitals == b.capitals or min(a.size, b.size) < SMALL_TYPE * max(a.size, b.size)
    ):
        return _sign(a.size - b.size)
    if outdented := _compare_indents(earlier, later):
        return outdented
    centred = (False, False) if earlier.series == later.series != "" else (earlier.centred, later.centred)
    for raises_earlier, raises_later in ((a.capitals, b.capitals), (a.bold, b.bold), (b.italic, a.italic), centred):
        if raises_earlier != raises_later:
            return 1 if raises_earlier else -1
    if (a.rgb, a.underlined) != (b.rgb, b.underlined) or (a.family != b.family and a.family and b.family):
        return -1 if earlier.unique and not later.unique else None  # the title of a box is no rank
    if earlier.series and later.series and earlier.series != later.series:
        return None
    if max(earlier.depth, later.depth) > 1:  # an unnumbered heading is a step below a numbered subsection
        return 1 if earlier.depth else -1
    return 0


def _compare_indents(earlier: Rank, later: Rank) -> int:
    """A heading that is set in ranks lower. Numbers hang, and facing pages shift the margin too, so neither counts."""
    if earlier.number or later.number or earlier.indent is None or later.indent is None or later.style.run_in:
        return 0
    step, em = later.indent - earlier.indent, later.style.size
    is_inset = abs(step) > MIN_INSET_EM * em and max(earlier.indent, later.indent) < MAX_TAB_EM * em
    return _sign(step) if is_inset and abs(later.x - earlier.x - step) < MIN_INSET_EM * em else 0


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)
