"""Settle what each passage of the flow is: title, heading, provision, list item or paragraph."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from afpdf.model.evidence import Evidence
from afpdf.model.options import Processing
from afpdf.organizer.figures.captions import Float
from afpdf.organizer.paragraphs.flow import Entry
from afpdf.organizer.roles.bookmarks import Bookmarks
from afpdf.organizer.roles.decision import Decision
from afpdf.organizer.roles.heading_style import NUMBERING
from afpdf.organizer.roles.headings import mark_headings
from afpdf.organizer.roles.legal import mark_provisions
from afpdf.organizer.roles.list_items import confirm_markers
from afpdf.organizer.roles.outline import assign_levels
from afpdf.organizer.roles.run_in import split_run_in_headings
from afpdf.organizer.roles.title import find_title
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.passage import Passage

# A heading stands within a few lines of the float under it.
MAX_FLOAT_GAP_EM = 4


def assign_roles(
    entries: list[Entry], evidence: Evidence, profile: Profile, processing: Processing
) -> list[Decision | Float]:
    _mark_over_floats(entries)
    passages = _body(entries)
    if merged := set(mark_provisions(passages, profile)):
        entries = [entry for entry in entries if entry not in merged]
        passages = _body(entries)
    opens_document = bool(evidence.pages) and evidence.pages[0].number == 1
    title = find_title(passages, profile, evidence.metadata.title) if opens_document else None
    body_start = 0 if title is None else title + 1
    bookmarks = Bookmarks(evidence.bookmarks)
    mark_headings(passages, profile, set(bookmarks.match(passages)), body_start)
    if run_in := split_run_in_headings(passages, profile, bookmarks, body_start):
        entries = list(_with_headings(entries, run_in))
        passages = _body(entries)
    assign_levels(passages, bookmarks.match([passage for passage in passages if passage.kind == "heading"]))
    everything = [entry for entry in entries if isinstance(entry, Passage)]
    if processing.lists:
        confirm_markers(everything)
    else:
        for passage in everything:
            passage.marker = None
    return [_decision(entry) if isinstance(entry, Passage) else entry for entry in entries]


def _decision(passage: Passage) -> Decision:
    number = NUMBERING.match(passage.first.text) if passage.kind == "heading" else None
    label = passage.label.text if passage.label else number[0].rstrip(" |") if number else ""
    return Decision(passage, "item" if passage.marker else passage.kind, passage.level, label, passage.marker)


def _body(entries: list[Entry]) -> list[Passage]:
    return [entry for entry in entries if isinstance(entry, Passage) and entry.kind not in ("footnote", "caption")]


def _mark_over_floats(entries: list[Entry]) -> None:
    for entry, following in pairwise(entries):
        if isinstance(entry, Passage) and (not isinstance(following, Passage) or following.kind == "caption"):
            box = following.box if isinstance(following, Float) else following.stack.box
            entry.over_float = 0 < box.y0 - entry.last.y0 < MAX_FLOAT_GAP_EM * entry.last.size


def _with_headings(entries: list[Entry], run_in: dict[Passage, Passage]) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, Passage) and entry in run_in:
            yield run_in[entry]
        yield entry
