"""Find numbered clauses and paragraphs, such as "2.12" or a judgment's "27.", by how their numbers count."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from afpdf.organizer.geometry.measures import FEW, MOST, SMALL_TYPE
from afpdf.organizer.lexicon.markers import MAX_STEP, Marker
from afpdf.organizer.lexicon.punctuation import ends_sentence, letters_and_digits
from afpdf.organizer.lexicon.sections import parse_clause_number, reads_as_title, says_continued
from afpdf.organizer.roles.body import Body, Clause
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.heading_style import MIN_CONVENTION
from afpdf.organizer.roles.legal import NEIGHBOUR_REACH
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.passage import Passage

_Numbered = tuple[int, Marker]  # the index of a passage, and the number that opens it


def clauses(body: Body) -> Iterator[Proposal]:
    """A clause opens a section whatever its type. It is a heading if it holds a title and no more."""
    for passage, clause in body.clauses.items():
        yield Proposal(passage, "paragraph", weigh(CLAUSE_NUMBER=True))
        if clause.titled:
            yield Proposal(passage, "heading", weigh(CLAUSE_TITLE=True))


def read_clauses(
    passages: Sequence[Passage], labels: Mapping[Passage, Marker], profile: Profile
) -> dict[Passage, Clause]:
    found = [
        (index, number)
        for index, passage in enumerate(passages)
        if passage.kind == "paragraph" and (number := labels.get(passage) or _number(passages, index))
    ]
    found = _without_listed([x for x in found if x[1].path and not says_continued(passages[x[0]].text)], passages)
    decimal = _in_sequence(found)
    counts = _counts([x for x in found if x[1].depth == 1 and passages[x[0]] not in labels], passages)
    parents = _parents(found, decimal, counts, passages)
    counts = [count for count in counts if _numbers_the_text(count, parents, passages, profile)]
    result = {}
    for serial, count in enumerate([decimal, *counts]):
        titled = {index for index, number in count if _is_titled(passages, index, number)}
        for index, number in count:
            # Among numbered paragraphs, a short one is no title.
            has_title = index in titled and (not serial or index in parents or len(titled) > MOST * len(count))
            if passages[index] not in labels:
                result[passages[index]] = Clause(number, serial, has_title)
    return result


def _number(passages: Sequence[Passage], index: int) -> Marker | None:
    """The number that opens a passage. It may be all of it, before a first item on its line."""
    passage, following = passages[index], passages[min(index + 1, len(passages) - 1)]
    return parse_clause_number(passage.text + " (" if following.shares_line_with(passage) else passage.text)


def _without_listed(found: list[_Numbered], passages: Sequence[Passage]) -> list[_Numbered]:
    """Without the lines of a table of contents, which stand together and come again later."""
    keys = {index: letters_and_digits(passages[index].text) for index, _ in found if passages[index].is_one_line}
    last = {key: index for index, key in keys.items()}
    listed = {index for index, key in keys.items() if last[key] != index}
    return [x for x in found if x[0] not in listed or listed.isdisjoint((x[0] - 1, x[0] + 1))]


def _in_sequence(found: list[_Numbered]) -> list[_Numbered]:
    """The numbers of several parts that a neighbour bears out: the one before, the one after, or their parent."""
    decimal = [at for at, (_, number) in enumerate(found) if number.depth > 1]
    kept = set()
    for place, at in enumerate(decimal):
        number = found[at][1]
        for earlier in decimal[max(place - NEIGHBOUR_REACH, 0) : place]:
            if number.counts_on(found[earlier][1]):
                kept |= {earlier, at}
        if at and found[at - 1][1].path == number.path[:-1] and number.could_be_first:
            kept.add(at)
    return [found[at] for at in sorted(kept)]


def _parents(
    found: list[_Numbered], decimal: list[_Numbered], counts: list[list[_Numbered]], passages: Sequence[Passage]
) -> set[int]:
    """The passages whose whole number, such as "2.", has subclauses after it and before its count goes on."""
    subclauses = {index for index, _ in decimal}
    next_of = {earlier: later for count in counts for (earlier, _), (later, _) in pairwise(count)}
    parents = set()
    since: list[_Numbered] = []  # the last subclause
    for index, number in found:
        if number.depth == 1:
            since.append((index, number))
        elif index in subclauses:
            rivals = [x for x in since if number.counts_on(x[1]) and x[1].path == number.path[:1]]
            rivals = [x for x in rivals if next_of.get(x[0], index) >= index]
            rivals = [x for x in rivals if x[0] + 1 == index or _is_titled(passages, *x)] or rivals
            parents.update([x[0] for x in rivals[:1]])
            since = []
    return parents


def _counts(whole: list[_Numbered], passages: Sequence[Passage]) -> list[list[_Numbered]]:
    """Whole numbers, gathered into the counts that they belong to. A list within a clause is a count of its own."""
    counts: list[list[_Numbered]] = []
    waiting: dict[int, list[list[_Numbered]]] = {}  # by the number that they have reached
    for index, number in whole:
        place = number.path[0]
        if place == 1:  # the counts that are set like this one are over
            waiting = {
                reached: [x for x in alike[-NEIGHBOUR_REACH:] if _unlikeness(x[-1], (index, number), passages)]
                for reached, alike in waiting.items()
                if alike
            }
        rivals = [
            (_unlikeness(count[-1], (index, number), passages) + place - reached, -count[-1][0], count)
            for reached in range(place - MAX_STEP, place + number.text.rstrip(".")[-1].isalpha())
            for count in waiting.get(reached, [])[-NEIGHBOUR_REACH:]
        ]
        cost, _, count = min(rivals, default=(0, 0, []))
        if count and cost <= MAX_STEP:
            waiting[count[-1][1].path[0]].remove(count)
        else:
            counts.append(count := [])
        count.append((index, number))
        waiting.setdefault(place, []).append(count)
    return counts


def _unlikeness(earlier: _Numbered, later: _Numbered, passages: Sequence[Passage]) -> int:
    """In how many ways two numbers are set differently. Another size counts twice."""
    a, b = passages[earlier[0]].first, passages[later[0]].first
    indents = [x.first.x0 - x.pieces[0].margins.left for x in (passages[earlier[0]], passages[later[0]])]
    return (
        2 * (not same_size(a.size, b.size))
        + (a.spans[0].font.bold != b.spans[0].font.bold)
        + (earlier[1].text.strip("0123456789") != later[1].text.strip("0123456789"))
        + (min(abs(a.x0 - b.x0), abs(indents[0] - indents[1])) > a.size)
    )


def _numbers_the_text(count: list[_Numbered], parents: set[int], passages: Sequence[Passage], profile: Profile) -> bool:
    """Whether a count is no mere list: it has subclauses, goes on under headings, or runs through the document."""
    if sum([index in parents for index, _ in count]) > FEW * len(count):
        return True
    first, last = count[0][0], count[-1][0]
    if len(count) <= MIN_CONVENTION or passages[last].font.size < SMALL_TYPE * profile.body.size:
        return False
    before = [passages[later - 1] for (earlier, _), (later, _) in pairwise(count) if later > earlier + 1]
    if sum(map(_is_cross_heading, before)) >= NEIGHBOUR_REACH:
        return sum([not reads_as_title(passages[at].text[len(x.text) :]) for at, x in count]) > MOST * len(count)
    pages = passages[last].page - passages[first].page
    is_long = pages > 1 and pages >= MOST * (passages[-1].page - passages[0].page)
    return is_long and len(before) > FEW * len(count)  # nothing stands between the entries of a bibliography


def _is_cross_heading(passage: Passage) -> bool:
    return passage.is_one_line and not ends_sentence(passage.last) and reads_as_title(passage.text)


def _is_titled(passages: Sequence[Passage], index: int, number: Marker) -> bool:
    """Whether a clause is a title, with text or a subclause under it."""
    if index + 1 == len(passages) or not reads_as_title(passages[index].text[len(number.text) :]):
        return False
    following = passages[index + 1]
    if under := parse_clause_number(following.text):
        return under.path[:-1] == number.path
    return following.is_prose or following.marker is not None or ends_sentence(following.last)
