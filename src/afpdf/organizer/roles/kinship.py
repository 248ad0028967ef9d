"""What their numbers say about sections: 2.13 stands beside 2.12, and 2 does not end before either."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from afpdf.organizer.geometry.measures import LARGE_TYPE
from afpdf.organizer.lexicon.provisions import annex_name
from afpdf.organizer.roles.heading_style import Style
from afpdf.organizer.roles.legal import NEIGHBOUR_REACH
from afpdf.organizer.roles.ranks import Rank
from afpdf.organizer.types.line import same_size


class Kinship:
    def __init__(self, ranks: Sequence[Rank]) -> None:
        self._ranks = ranks
        self._siblings: dict[Rank, Rank] = {}  # the one before
        self._parents: dict[Rank, Rank] = {}
        self._next = _next_numbers(ranks)
        self._link_decimals()
        self._link_annexes()
        self._paths = {rank.path for rank in ranks}
        self._inner: set[tuple[Style, Style]] = set()  # a numbered style, and one that was found between its numbers
        first_annex = next((rank.index for rank in ranks if rank.division == "annex"), 0)
        self._before_annexes = {rank.style for rank in ranks[: first_annex + 1]}
        # A section is open at least until its last child or its next sibling.
        self._open_until = {parent: child.index for child, parent in self._parents.items()}
        self._open_until |= {earlier: later.index for later, earlier in self._siblings.items()}
        self._open_until |= {rank: len(ranks) for rank in ranks if rank.opinion}

    def bounds(self, rank: Rank, path: Sequence[Rank]) -> tuple[int, int]:
        """How many of the open sections hold a new one, at least and at most."""
        if rank.opinion:
            return 0, 0
        if (sibling := self._siblings.get(rank)) in path:
            return (path.index(sibling),) * 2
        least = max([at + 1 for at, other in enumerate(path) if self._holds(other, rank)], default=0)
        if rank.quoted:
            return (len(path) - (bool(path) and path[-1].quoted),) * 2
        if peers := [at for at in range(least, len(path)) if _is_next(path[at], rank)]:
            return (max(peers, key=lambda at: (path[at].style == rank.style, at)),) * 2
        closed = [at for at in range(least, len(path)) if self._closes(rank, path[at])]
        return least, min(closed, default=len(path))

    def _holds(self, section: Rank, rank: Rank) -> bool:
        if self._open_until.get(section, -1) < rank.index:
            return self._likely_holds(section, rank)
        if not section.provision or rank.number or rank.quoted:
            return True
        following = self._ranks[min(rank.index + 1, len(self._ranks) - 1)]
        is_cross_heading = following.position == rank.position + 1 and self._siblings.get(following) is section
        return not is_cross_heading

    def _likely_holds(self, section: Rank, rank: Rank) -> bool:
        """A heading between 3 and 4 is within 3, unless it stands over 4. The last number holds what the others did."""
        if section.provision:
            return rank.within_list and not rank.number
        if rank.division or rank.usual or _is_stated(section, rank):
            return False
        if rank.depth:
            return section.division == "annex" and rank.path == (1,) and rank.style == section.style
        if section.division == "annex":
            return rank.style not in self._before_annexes
        following = self._next.get(section)
        has_own_count = rank.number and not (section.division or (following and rank.number.could_be_first))
        is_larger = rank.style.size > LARGE_TYPE * section.style.size
        if has_own_count or (is_larger and not (following and rank.unique)):
            return False
        if not following:
            return section.number is not None and (section.style, rank.style) in self._inner
        if following.position - rank.position == following.index - rank.index:
            return False
        self._inner.add((section.style, rank.style))
        return True

    def _closes(self, rank: Rank, section: Rank) -> bool:
        """An annex ends the numbered text before it, and clause 3.1 ends clause 2."""
        if section.quoted:
            return True
        if rank.division == "annex":
            stands_over = not section.number and rank.position == section.position + 1
            return not (stands_over or _is_stated(section, rank) or section.division == "part")
        if not (rank.depth > 1 and section.count) or rank in self._parents:
            return False
        return section.path != rank.path[:1] and (rank.provision or rank.path[:1] not in self._paths)

    def _link_decimals(self) -> None:
        latest: dict[tuple[int, ...], Rank] = {}
        recent: list[Rank] = []  # those with a number of several parts
        for rank in self._ranks:
            if rank.division == "annex":
                latest, recent = {}, []
            if not rank.number or not rank.path or rank.quoted:
                continue
            if len(rank.path) > 1 and rank.division != "annex":
                before = next((x for x in recent[: -NEIGHBOUR_REACH - 1 : -1] if _counts_on(x, rank)), None)
                self._link(rank, before, latest, recent[-1] if recent else None)
                recent.append(rank)
            latest[rank.path] = rank

    def _link(self, rank: Rank, before: Rank | None, latest: dict[tuple[int, ...], Rank], last: Rank | None) -> None:
        """`before` is the number that this one counts on from, and `last` the one that comes right before it."""
        stem = rank.path[:-1]
        parent = self._if_open(latest.get(stem), rank)
        if before and len(before.path) > len(stem) and before.path[: len(stem)] == stem:
            if sibling := self._if_open(latest.get(before.path[: len(rank.path)]), rank):
                self._siblings[rank] = sibling
                parent = self._parents.get(sibling)
        elif parent and last and parent.index < last.index and not self._descends(last, parent):
            parent = None  # of another count
        if parent:
            self._parents[rank] = parent

    def _if_open(self, section: Rank | None, rank: Rank) -> Rank | None:
        """The section, unless the next whole number has ended it before `rank`."""
        top = section
        while top in self._parents:
            top = self._parents[top]
        return section if top and self._next.get(top, rank).index >= rank.index else None

    def _descends(self, rank: Rank | None, ancestor: Rank) -> bool:
        while rank and rank is not ancestor:
            rank = self._parents.get(rank)
        return rank is ancestor

    def _link_annexes(self) -> None:
        """Annexes of one name count on over whatever they hold, even annexes of another name."""
        latest: dict[tuple[str, int], Rank] = {}  # by name and place; place 0 is the latest of the name
        for rank in self._ranks:
            if rank.division == "annex" and rank.number:
                name, places = annex_name(rank.number), [place for _, place in rank.number.readings]
                last = latest.get((name, 0))
                before = [x for place in places if place > 1 and (x := latest.get((name, place - 1)))]
                if last and last.path[:1] == rank.path[:1] and last.path <= rank.path:  # "A-2" after "A-1"
                    self._siblings[rank] = last
                elif before:
                    self._siblings[rank] = max(before, key=attrgetter("index"))
                elif last and last.path < rank.path and not rank.number.could_be_first:
                    self._siblings[rank] = last
                latest.update({(name, place): rank for place in (0, *places)})


def _is_stated(one: Rank, other: Rank) -> bool:
    return bool((one.tagged and other.tagged) or (one.bookmarked and other.bookmarked))


def _next_numbers(ranks: Sequence[Rank]) -> dict[Rank, Rank]:
    """For each heading with a whole number or a label, the next of its count."""
    found = {}
    latest: dict[tuple[str, float], Rank] = {}
    for rank in ranks:
        if rank.number and len(rank.path) <= 1 and not rank.provision:
            key = rank.number.series, rank.style.size
            if (earlier := latest.get(key)) and _is_next(earlier, rank):
                found[earlier] = rank
            latest[key] = rank
    return found


def _counts_on(earlier: Rank, later: Rank) -> bool:
    return bool(earlier.number and later.number and later.number.counts_on(earlier.number))


def _is_next(earlier: Rank, later: Rank) -> bool:
    """Whether two whole numbers or letters are of one count."""
    if earlier.count and earlier.count == later.count:
        return True
    if not (earlier.number and later.number) or earlier.division != later.division or earlier.quoted:
        return False
    if max(len(earlier.path), len(later.path)) > 1 or (later.provision and later.count):
        return False
    if (earlier.provision != later.provision and not later.division) or not later.number.succeeds(earlier.number):
        return False
    stated = (earlier.tagged, later.tagged), (earlier.bookmarked, later.bookmarked)
    return same_size(earlier.style.size, later.style.size) and all(a == b or not (a and b) for a, b in stated)
