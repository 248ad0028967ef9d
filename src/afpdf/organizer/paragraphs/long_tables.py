"""Join the parts of a table that runs over pages."""

from __future__ import annotations

import re

from afpdf.organizer.lexicon.captions import caption_label
from afpdf.organizer.paragraphs.flow import Entry
from afpdf.organizer.tables.continuation import continues
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Passage

# "(Continued)" and its like, between two parts of a table: alone, or set off at the end of the table's name.
MAX_CONTINUED_CHARS = 40
_GOES_ON = (
    r"(?:continued|continues|cont(?:['’]?d)?\.?|continuation|continuación|continuação|continua|continúa|suite"
    r"|fortsetzung|fortgesetzt|vervolg|segue|续表?|續表?)"
)
_CONTINUED = re.compile(
    rf"(?:(?:table )?|.*[(\[（,:–—-] ?|.*\d\.? ){_GOES_ON}(?: (?:on|from|overleaf)\b[\w ]*)?[)\]）.… ]*", re.IGNORECASE
)


def join_tables(entries: list[Entry]) -> tuple[list[Entry], list[Passage]]:
    """The entries with each table's parts merged, and the captions and remarks that only say it goes on."""
    merged: set[Entry] = set()
    remarks: list[Passage] = []
    table: Float | None = None
    pending: list[Passage] = []  # the remarks since the table's last part
    interrupted = False  # by anything but remarks and footnotes
    for entry in entries:
        if isinstance(entry, Float) and entry.grids:
            if table and _goes_on(table, entry, interrupted=interrupted):
                table.caption = table.caption or entry.caption
                table.grids += entry.grids
                table.notes += entry.notes
                merged.update((entry, *pending))
                remarks += pending
            else:
                table, interrupted = entry, False
            pending = []
        elif isinstance(entry, Float):
            interrupted = True
        elif table and entry.kind != "footnote":
            if _is_remark(entry, table):
                pending.append(entry)
            else:
                interrupted = True
    return [entry for entry in entries if entry not in merged], remarks


def _goes_on(table: Float, part: Float, *, interrupted: bool) -> bool:
    """A part may repeat the table's caption, or have its only one below it."""
    if part.sheet.number != table.grids[-1].sheet.number + 1:
        return False
    if part.caption and _label(part) == _label(table):
        return continues(table.grids[-1], part.grids[0])
    closes = part.caption and not table.caption and part.caption.lines[0].y0 > part.grids[0].box.y0
    return not interrupted and bool(closes or not part.caption) and continues(table.grids[-1], part.grids[0])


def _is_remark(passage: Passage, table: Float) -> bool:
    if passage.kind == "caption" and table.caption:
        return passage.first is not table.caption.lines[0] and caption_label(passage.text) == _label(table)
    if passage.first.spans[0].artifact:  # how a tagged table repeats its header
        return True
    short = len(passage.first.text) <= MAX_CONTINUED_CHARS and len(passage.text) <= MAX_CONTINUED_CHARS
    return short and bool(_CONTINUED.fullmatch(passage.text))


def _label(table: Float) -> str:
    return caption_label(table.caption.lines[0].text) if table.caption else ""
