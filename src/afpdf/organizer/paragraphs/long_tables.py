"""Join the parts of a table that runs over pages."""

from __future__ import annotations

from afpdf.organizer.layout.floats import Float
from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.paragraphs.flow import Entry
from afpdf.organizer.tables.assemble import continues
from afpdf.organizer.text.captions import caption_label

# "(Continued)" and its like, between two parts of a table.
MAX_CONTINUED_CHARS = 40


def join_tables(entries: list[Entry]) -> tuple[list[Entry], list[Passage]]:
    """The entries with each table's parts merged, and the captions and remarks that only say it goes on."""
    kept: list[Entry] = []
    remarks: list[Passage] = []
    table: Float | None = None
    at = 0
    for entry in entries:
        if isinstance(entry, Float) and entry.grids:
            between = [
                other for other in kept[at + 1 :] if not (isinstance(other, Passage) and other.kind == "footnote")
            ]
            if table and _goes_on(table, entry, between):
                table.grids = [*table.grids, *entry.grids]
                table.notes += entry.notes
                dropped = [other for other in between if isinstance(other, Passage) and _is_remark(other, table)]
                kept[at + 1 :] = [other for other in kept[at + 1 :] if other not in dropped]
                remarks += dropped
                continue
            table, at = entry, len(kept)
        kept.append(entry)
    return kept, remarks


def _is_remark(passage: Passage, table: Float) -> bool:
    text = passage.text
    if passage.kind == "caption" and table.caption:
        return passage.first is not table.caption.lines[0] and caption_label(text) == _label(table)
    if passage.first.spans[0].artifact:  # how a tagged table repeats its header
        return True
    return len(text) <= MAX_CONTINUED_CHARS and "cont" in text.lower()


def _label(table: Float) -> str:
    return caption_label(table.caption.lines[0].text) if table.caption else ""


def _goes_on(table: Float, part: Float, between: list[Entry]) -> bool:
    if part.sheet.number != table.grids[-1].sheet.number + 1 or (part.caption and _label(part) != _label(table)):
        return False
    clear = all(isinstance(other, Passage) and _is_remark(other, table) for other in between)
    return (clear or part.caption is not None) and continues(table.grids[-1], part.grids[0])
