"""Find the lists of references, and make each of their entries one passage."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from afpdf.model.options import Processing
from afpdf.organizer.geometry.measures import MAX_SHORT_LINE_CHARS, MOST, NEARLY_ALL
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.lexicon.scholarly import REFERENCES_HEADING
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.heading_style import MIN_CONVENTION
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.scholarly.reference_entries import (
    PERSON,
    Entry,
    as_passage,
    is_citation,
    listed_entries,
    numbered_entries,
    parse_number,
    rows_of,
    unnumbered_entries,
)
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Passage


def cut_references(
    entries: Sequence[Passage | Float], processing: Processing
) -> tuple[Sequence[Passage | Float], set[Passage]]:
    """The flow with each list cut anew and kept together, and the entries of those lists."""
    passages = [x for x in entries if isinstance(x, Passage) and x.kind not in ("caption", "entry")]
    replaced: dict[Passage, list[Passage]] = {}
    references: set[Passage] = set()
    starts = list(_starts(passages)) if processing.merge_paragraphs else []
    ends = [at for at, is_headed in starts if is_headed]
    for start, is_headed in starts:
        if passages[start] in replaced:
            continue
        end = next((at - 1 for at in ends if at > start), len(passages))
        if found := _entries([x for x in passages[start:end] if x not in replaced], is_headed=is_headed):
            made = [passage for entry in found for passage in _passages(entry, join_pages=processing.join_pages)]
            used = {row.line for entry in found for row in entry}
            for passage in dict.fromkeys(row.passage for entry in found for row in entry):
                rest = [row for row in rows_of(passage) if row.line not in used]
                replaced[passage] = [as_passage(rest, None)] if rest else []
            replaced[found[0][0].passage] += made
            references.update(made)
    if not replaced:
        return entries, references
    return [new for x in entries for new in (replaced.get(x, [x]) if isinstance(x, Passage) else [x])], references


def _starts(passages: Sequence[Passage]) -> Iterator[tuple[int, bool]]:
    """Where a list may start, and whether that is under its heading."""
    for at, passage in enumerate(passages):
        text = passage.text
        if len(text) < MAX_SHORT_LINE_CHARS / 2 and REFERENCES_HEADING.fullmatch(text):
            if at + 1 < len(passages):
                yield at + 1, True
        elif text.startswith("[1]" if passage.kind == "footnote" else ("[1]", "1. ")) and _names_author(text):
            yield at, False


def _entries(passages: list[Passage], *, is_headed: bool) -> list[Entry]:
    if not passages:
        return []
    first = next((at for at, x in enumerate(passages) if x.page > passages[0].page or _is_first(x)), 0)
    if first and is_headed and _is_first(passages[first]) and not is_citation(passages[0].text):
        passages = passages[first:]  # after a remark, or after text that is read between heading and list
    if parse_number(passages[0].text):
        found = numbered_entries(_in_order(passages))
    else:
        found = listed_entries(passages) if _item_marker(passages[0]) else unnumbered_entries(passages)
    cited = [text for entry in found if is_citation(text := " ".join([row.line.text for row in entry]))]
    if is_headed:
        return found if len(cited) >= MOST * len(found) else []
    by_people = sum(map(_names_author, cited))
    return (
        found if len(cited) >= NEARLY_ALL * len(found) and by_people >= max(MOST * len(found), MIN_CONVENTION) else []
    )


def _names_author(text: str) -> bool:
    return PERSON.search(text, 0, MAX_SHORT_LINE_CHARS // 2) is not None


def _item_marker(passage: Passage) -> Marker | None:
    """A bullet or a small letter. A capital is an author's initial."""
    return passage.marker if passage.marker and not passage.marker.text.isupper() else None


def _is_first(passage: Passage) -> bool:
    number = parse_number(passage.text)
    return number is not None and number.could_be_first and is_citation(passage.text)


def _in_order(passages: list[Passage]) -> list[Passage]:
    """Entries at the foot of a column look like footnotes, which are read last. They go back to their column."""
    ordered: list[Passage] = []
    for passage in passages:
        at = len(ordered)
        if passage.kind == "footnote":
            while at and ordered[at - 1].page == passage.page and ordered[at - 1].first.x0 > passage.stack.box.x1:
                at -= 1
        ordered.insert(at, passage)
    return ordered


def _passages(entry: Entry, *, join_pages: bool) -> Iterator[Passage]:
    first = entry[0]
    marker = parse_number(first.line.text) or (_item_marker(first.passage) if first.opens_passage else None)
    for _, rows in groupby(entry, lambda row: join_pages or row.piece.stack.sheet.number):
        yield as_passage(list(rows), marker)
        marker = None


def reference_entries(body: Body, *, lists: bool) -> Iterator[Proposal]:
    for passage in body.references:
        is_item = passage.marker is not None and lists and passage.text != passage.marker.text
        yield Proposal(passage, "item" if is_item else "paragraph", weigh(REFERENCE_ENTRY=True), purpose="reference")
