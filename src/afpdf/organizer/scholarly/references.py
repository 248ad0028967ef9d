"""Find the lists of references, and make each of their entries one passage."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from afpdf.model.options import Processing
from afpdf.organizer.geometry.measures import MAX_SHORT_LINE_CHARS, MOST, NEARLY_ALL
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.lexicon.scholarly import REFERENCES_HEADING
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.heading_style import MIN_CONVENTION
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.scholarly.labels import parted_at_labels
from afpdf.organizer.scholarly.reference_entries import (
    PERSON,
    Entry,
    as_passage,
    is_citation,
    listed_entries,
    numbered_entries,
    parse_number,
    rows_of,
    text_of,
    unnumbered_entries,
)
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Passage


def cut_references(
    entries: Sequence[Passage | Float], processing: Processing
) -> tuple[Sequence[Passage | Float], set[Passage]]:
    """The flow with each list cut anew and kept together, and the entries of those lists."""
    if not processing.merge_paragraphs:
        return entries, set()
    entries = parted_at_labels(entries)
    passages = [x for x in entries if isinstance(x, Passage) and x.kind not in ("caption", "entry")]
    replaced: dict[Passage, list[Passage]] = {}
    references: set[Passage] = set()
    for found in _lists(passages):
        made = [passage for entry in found for passage in _passages(entry, join_pages=processing.join_pages)]
        used = {row.line for entry in found for row in entry}
        for passage in dict.fromkeys(row.passage for entry in found for row in entry):
            rest = [row for row in rows_of(passage) if row.line not in used]
            replaced[passage] = [as_passage(rest, None)] if rest else []
        replaced[found[0][0].passage] += made
        references.update(made)
    return [new for x in entries for new in (replaced.get(x, [x]) if isinstance(x, Passage) else [x])], references


def _lists(passages: Sequence[Passage]) -> Iterator[list[Entry]]:
    """A list starts under its heading, or with several entries in a row. It ends before the next such heading."""
    headings = [at for at, passage in enumerate(passages) if _is_heading(passage)]
    for heading, end in pairwise([-1, *headings, len(passages)]):
        part = passages[heading + 1 : end]
        seen: set[Passage] = set()
        if heading >= 0 and part and (found := _entries(_from_first_entry(part))) and _cite(found, MOST):
            seen.update(row.passage for entry in found for row in entry)
            yield found
        part = [passage for passage in part if passage not in seen]
        for at, passage in enumerate(part):
            if passage not in seen and _opens_list(part, at):
                found = _entries([x for x in part[at:] if x not in seen])
                seen.update(row.passage for entry in found for row in entry)
                by_people = sum([bool(PERSON.match(entry[0].line.text)) for entry in found])
                if _cite(found, NEARLY_ALL) and by_people >= max(MOST * len(found), MIN_CONVENTION):
                    yield found


def _is_heading(passage: Passage) -> bool:
    return len(passage.text) < MAX_SHORT_LINE_CHARS and REFERENCES_HEADING.fullmatch(passage.text) is not None


def _opens_list(passages: Sequence[Passage], at: int) -> bool:
    """Works that are cited in footnotes are no list, but a list at the foot of a page may pass for notes."""
    first = passages[at]
    if first.kind == "footnote" and not first.text.startswith("[1]"):
        return False
    if first.text.startswith(("[1]", "1. ", "(1)")):
        return is_citation(first.text) and any(PERSON.match(x.text) for x in passages[at : at + MIN_CONVENTION])
    return bool(PERSON.match(first.text)) and all(is_citation(x.text) for x in passages[at : at + 2])


def _from_first_entry(passages: Sequence[Passage]) -> Sequence[Passage]:
    """A remark, a margin or the notes of the page may be read between a heading and its list."""
    if passages[0].kind == "footnote" or not is_citation(passages[0].text):
        for at, passage in enumerate(passages):
            if passage.page > passages[0].page + 1:
                break
            number = parse_number(passage.text)
            if number and number.could_be_first and (not at or is_citation(passage.text)):
                return passages[at:]
            if not number and PERSON.match(passage.text) and is_citation(passage.text):
                return passages if PERSON.match(passages[0].text) else passages[at:]
    return passages


def _entries(passages: Sequence[Passage]) -> list[Entry]:
    if parse_number(passages[0].text):
        return numbered_entries(_in_order(passages))
    return listed_entries(passages) if _item_marker(passages[0]) else unnumbered_entries(passages)


def _cite(entries: list[Entry], share: float) -> bool:
    return sum([is_citation(text_of(entry)) for entry in entries]) >= share * len(entries)


def _item_marker(passage: Passage) -> Marker | None:
    """A bullet or a small letter. A capital is an author's initial."""
    return passage.marker if passage.marker and not passage.marker.text.isupper() else None


def _in_order(passages: Sequence[Passage]) -> list[Passage]:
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
