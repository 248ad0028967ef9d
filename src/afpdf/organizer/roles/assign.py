"""Gather what the finders propose for each passage, and decide its role once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

from afpdf.model.evidence import Evidence
from afpdf.model.options import Processing
from afpdf.organizer.lexicon.sections import parse_section_number
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.bookmarks import Bookmarks
from afpdf.organizer.roles.clause_titles import clause_titles
from afpdf.organizer.roles.clauses import clauses, read_clauses
from afpdf.organizer.roles.decision import Decision, Proposal, choose
from afpdf.organizer.roles.first_items import part_first_items
from afpdf.organizer.roles.headings import centred_numerals, styled_headings, tagged_headings
from afpdf.organizer.roles.legal import join_stacked_labels, provisions, read_labels
from afpdf.organizer.roles.list_items import list_items
from afpdf.organizer.roles.opinions import opinions
from afpdf.organizer.roles.outline import levels
from afpdf.organizer.roles.remarks import part_remarks
from afpdf.organizer.roles.run_in import run_in_headings
from afpdf.organizer.roles.theorems import theorems, with_whole_theorems
from afpdf.organizer.roles.title import find_title, with_all_lines
from afpdf.organizer.scholarly.front_parts import front_parts
from afpdf.organizer.scholarly.notes import with_notes_ahead
from afpdf.organizer.scholarly.references import cut_references, reference_entries
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Passage

# A heading stands within a few lines of the float under it.
MAX_FLOAT_GAP_EM = 4

# No finder sees what another proposes, so their order does not matter. A new role needs a finder here, its name in
# `Role`, and its signs in `Weight`.
FINDERS: tuple[Callable[[Body], Iterable[Proposal]], ...] = (
    provisions,
    clauses,
    clause_titles,
    opinions,
    tagged_headings,
    centred_numerals,
    styled_headings,
    run_in_headings,
    theorems,
    front_parts,
)


def assign_roles(
    entries: Sequence[Passage | Float], evidence: Evidence, profile: Profile, processing: Processing
) -> list[Decision | Float]:
    entries, references = cut_references(entries, processing)
    passages = _body_passages(entries)
    if parted := part_remarks(passages) | part_first_items(passages) | join_stacked_labels(passages):
        entries = [part for x in entries for part in (parted.get(x, (x,)) if isinstance(x, Passage) else (x,))]
    replaced, labels, titled = read_labels(_body_passages(entries), profile)
    if replaced:
        entries = [new for x in entries if (new := replaced.get(x, x) if isinstance(x, Passage) else x)]
    passages = _body_passages(entries)
    first_page = next((page for page in evidence.pages[:1] if page.number == 1), None)
    title = find_title(passages, labels, profile, evidence.metadata.title) if first_page else None
    if title:
        title, entries = with_all_lines(title, entries, profile)
        passages = _body_passages(entries)
    start = passages.index(title.passage) + 1 if title else 0
    numbered, over_floats = read_clauses(passages, labels, profile), dict(_over_floats(entries))
    footnotes = [entry for entry in entries if isinstance(entry, Passage) and entry.kind == "footnote"]
    bookmarks = Bookmarks(evidence.bookmarks)
    body = Body(
        passages, start, labels, titled, numbered, over_floats, bookmarks, profile, footnotes, references, first_page
    )

    proposals: dict[Passage, list[Proposal]] = defaultdict(list)
    cited = reference_entries(body, lists=processing.lists)
    found = chain([title] if title else (), cited, *(find(body) for find in FINDERS))
    for proposal in chain(found, list_items(body) if processing.lists else ()):
        proposals[proposal.passage].append(proposal)
    return with_notes_ahead(with_whole_theorems(_decide(entries, proposals, body)))


def _decide(
    entries: Sequence[Passage | Float], proposals: Mapping[Passage, list[Proposal]], body: Body
) -> list[Decision | Float]:
    chosen = {passage: choose(rivals) for passage, rivals in proposals.items()}
    level_of = levels([best for passage in body.passages if (best := chosen.get(passage))], body)
    decisions: list[Decision | Float] = []
    for entry in entries:
        if isinstance(entry, Float):
            decisions.append(entry)
        elif (best := chosen.get(entry)) and best.purpose and entry.kind == "footnote":
            decisions.append(Decision(entry, "footnote", signs=best.signs, purpose=best.purpose))
        elif entry.kind != "paragraph" and not (best and best.purpose):
            decisions.append(Decision(entry, entry.kind))
        elif best:
            passage = best.head
            number = body.number_of(entry) or (best.role == "heading" and parse_section_number(passage.first.text))
            label, marker = number.text if number else "", passage.marker if best.role == "item" else None
            rejected = tuple([other for other in proposals[entry] if other is not best])
            level = level_of.get(entry, 0)
            decisions.append(Decision(passage, best.role, level, label, marker, best.signs, rejected, best.purpose))
            if best.parts:
                purpose = next((other.purpose for other in rejected if other.score > 0 and other.purpose), None)
                decisions.append(Decision(best.parts[1], "paragraph", purpose=purpose))
        else:
            decisions.append(Decision(entry, "paragraph", rejected=tuple(proposals.get(entry, ()))))
    return decisions


def _body_passages(entries: Sequence[Passage | Float]) -> list[Passage]:
    return [entry for entry in entries if isinstance(entry, Passage) and entry.kind not in ("footnote", "caption")]


def _over_floats(entries: Sequence[Passage | Float]) -> Iterator[tuple[Passage, Float | None]]:
    for entry, following in pairwise(entries):
        if isinstance(entry, Passage) and (not isinstance(following, Passage) or following.kind == "caption"):
            box = following.box if isinstance(following, Float) else following.stack.box
            if 0 < box.y0 - entry.last.y0 < MAX_FLOAT_GAP_EM * entry.last.size:
                yield entry, following if isinstance(following, Float) else None
