"""Propose list items, where the neighbours of a marker bear it out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, pairwise

from afpdf.organizer.geometry.measures import MIN_INDENT_EM
from afpdf.organizer.lexicon.markers import WEAK_BULLETS, Marker
from afpdf.organizer.lexicon.sections import says_continued
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.types.passage import Passage

# Sublists, quotations and further paragraphs may lie between two numbers of one list.
NEIGHBOUR_REACH = 30
# A dash also opens speech and ranges, so its like must be the next marker or the one after.
DASH_REACH = 2


def list_items(body: Body) -> Iterator[Proposal]:
    """A marker on its own may be an initial or a year."""
    marked = [passage for passage in body.passages if passage.marker and passage not in body.labels]
    marked = [passage for passage in marked if not (passage.font.bold and says_continued(passage.text))]
    markers = [passage.marker for passage in marked if passage.marker]
    nested = {below for above, below in pairwise(body.passages) if below.marker and _is_subitem(above, below)}
    for at, (passage, marker) in enumerate(zip(marked, markers, strict=True)):
        tagged = passage.first.tag and passage.first.tag.role == "LI"
        empty = len(passage.first.text) <= len(marker.text) and len(passage.text) <= len(marker.text)
        if empty and not any(other.shares_line_with(passage) for other in marked[at + 1 : at + 2]):
            continue
        if tagged or _is_borne_out(markers, at) or passage in nested:
            yield Proposal(passage, "item", weigh(LIST_MARKER=True, SHORT_ITEM=_is_among_text(marked, markers, at)))


def _is_among_text(marked: list[Passage], markers: list[Marker], at: int) -> bool:
    """Whether a short item in brackets, such as "(b) Notice.", counts beside an item that is running text."""
    if not markers[at].text.startswith("(") or marked[at].is_prose or not marked[at].is_one_line:
        return False
    return any(marked[other].is_prose for other in _neighbours(markers, at))


def _is_subitem(above: Passage, passage: Passage) -> bool:
    """Whether a bullet is set in right under an item. There it needs no second of its kind."""
    is_inset = passage.first.x0 - above.first.x0 > MIN_INDENT_EM * above.first.size
    return bool(above.marker and passage.marker and passage.marker.is_bullet and is_inset)


def _is_borne_out(markers: list[Marker], at: int) -> bool:
    marker = markers[at]
    if marker.is_bullet:
        return (
            marker.text not in WEAK_BULLETS or markers[max(at - DASH_REACH, 0) : at + 1 + DASH_REACH].count(marker) > 1
        )
    return next(_neighbours(markers, at), None) is not None


def _neighbours(markers: list[Marker], at: int) -> Iterator[int]:
    """Where the number before a marker stands, and where the one after it does."""
    marker = markers[at]
    before, after = range(at - 1, max(at - NEIGHBOUR_REACH, 0) - 1, -1), range(at + 1, len(markers))[:NEIGHBOUR_REACH]
    yield from islice((other for other in before if marker.succeeds(markers[other])), 1)
    yield from islice((other for other in after if markers[other].succeeds(marker)), 1)
