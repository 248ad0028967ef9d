"""Find tables of contents: titles that lead to a column of page numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from afpdf.organizer.layout.stacks import Stack, make_stack
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line, join_lines, rows_of

MIN_ENTRIES = 3
# Without leaders, only a longer run of rising numbers tells contents from a two-column table.
MIN_ENTRIES_WITHOUT_LEADERS = 5
MIN_RISING_SHARE = 0.85
MAX_ENTRY_GAP_EM = 9
MAX_LABEL_GAP_EM = 7

_PAGE = r"(?:[A-Z]{1,2}[-–])?\d{1,4}(?:[-–]\d{1,3})?|[ivxl]{1,6}"
_LEADER = r"(?:[.·…_‥․] ?){4,}|…{2,} ?"
_PAGE_NUMBER = re.compile(_PAGE)
_LED_NUMBER = re.compile(rf"(?:{_LEADER})({_PAGE})$")
ENTRY_END = re.compile(rf" ?(?:(?:{_LEADER})| )({_PAGE})$")


class _Entry(Struct, eq=False):
    fragments: list[Line]
    page: str
    led: bool  # by dots, or by a link
    alone: bool  # nothing else is on its row


def take_contents(sheets: Sequence[Sheet]) -> dict[Sheet, list[Stack]]:
    found: dict[Sheet, list[Stack]] = {}
    stacks: list[Stack] = []
    for sheet in sheets:
        stacks = found[sheet] = _take(sheet, least=1 if stacks else MIN_ENTRIES)  # the end of a list may be short
    return found


def _take(sheet: Sheet, *, least: int) -> list[Stack]:
    ends = [line for line in sheet.lines if line.text[-1] in "0123456789ivxl" and not line.turned]
    ends = [line for line in ends if _PAGE_NUMBER.fullmatch(line.text) or _LED_NUMBER.search(line.text[-24:])]
    if len(ends) < least:
        return []
    wanted = set(ends)
    rows = rows_of([line for line in sheet.lines if not line.turned])
    entries = [entry for row in rows for at, end in enumerate(row) if end in wanted and (entry := _entry(row, at))]
    stacks = []
    for group in _groups(entries):
        if _is_contents(group, least):
            stacks += _stacks(sheet, group)
    return stacks


def _entry(row: list[Line], end: int) -> _Entry | None:
    """The fragments that lead to a page number, back to the previous one."""
    start = end
    while start and not _LED_NUMBER.search(row[start - 1].text[-24:]):
        titled = any(char.isalpha() for line in row[start : end + 1] for char in line.text.rstrip("ivxl"))
        reach_em = MAX_LABEL_GAP_EM if len(row[start - 1].text) < 14 else 1.2
        if titled and row[start].x0 - row[start - 1].x1 > reach_em * row[start].size:
            break
        start -= 1
    fragments = row[start : end + 1]
    text = " ".join([line.text for line in fragments])
    match, led = ENTRY_END.search(text[-400:]), bool(_LED_NUMBER.search(text[-24:]))
    if not match or sum(char.isalpha() for char in text) < 2:
        return None
    linked = any(span.link and span.link.page for line in fragments for span in line.spans) and start == 0
    alone = end == len(row) - 1 and start == 0 and len(fragments) <= 3
    return _Entry(fragments, match[1], led or linked, alone)


def _groups(entries: list[_Entry]) -> list[list[_Entry]]:
    """Entries whose numbers stand one below the other."""
    groups: list[list[_Entry]] = []
    for entry in entries:
        end = entry.fragments[-1]
        for group in groups[-4:]:
            above = group[-1].fragments[-1]
            if abs(above.x1 - end.x1) < 1.5 * end.size and end.baseline - above.baseline < MAX_ENTRY_GAP_EM * end.size:
                group.append(entry)
                break
        else:
            groups.append([entry])
    return groups


def _is_contents(group: list[_Entry], least: int) -> bool:
    pages = [int(entry.page) for entry in group if entry.page.isdecimal()]
    rising = sum(a <= b for a, b in pairwise(pages)) >= MIN_RISING_SHARE * (len(pages) - 1) - 1
    if sum(entry.led for entry in group) >= max(least, len(group) / 3):
        return rising
    titles = [max(entry.fragments, key=lambda line: line.width) for entry in group]
    wide = group[0].fragments[-1].x1 - min(line.x0 for line in titles) > 22 * titles[0].size
    ordered = all(a <= b for a, b in pairwise(pages)) and 2 * len(set(pages)) > len(group)
    alone = sum(entry.alone for entry in group) > MIN_RISING_SHARE * len(group)
    return len(group) >= MIN_ENTRIES_WITHOUT_LEADERS and ordered and wide and alone and pages[-1] < 1500


def _listed(rows: list[list[Line]], first: Line, last: Line) -> list[list[Line]]:
    """The rows from the first entry to the last, and those next to them whose page number is out of line."""
    start, end = (next((at for at, row in enumerate(rows) if line in row), 0) for line in (first, last))

    def is_entry(at: int, neighbour: int) -> bool:
        if not 0 <= at < len(rows) or abs(rows[at][0].baseline - rows[neighbour][0].baseline) > 3 * first.size:
            return False
        return bool(ENTRY_END.search(" ".join(line.text for line in rows[at])[-40:])) and len(rows[at]) > 1

    while is_entry(start - 1, start):
        start -= 1
    while is_entry(end + 1, end):
        end += 1
    return rows[start : end + 1]


def _stacks(sheet: Sheet, group: list[_Entry]) -> list[Stack]:
    """A stack for each entry, with the lines that it wraps over. Titles of parts are entries without a page."""
    ends = {entry.fragments[-1] for entry in group}
    first, last = group[0].fragments[-1], group[-1].fragments[-1]
    left = min(entry.fragments[0].x0 for entry in group) - 3 * first.size
    column = [
        line for line in sheet.lines if line.x0 >= left and line.x1 <= last.x1 + 2 * line.size and not line.turned
    ]
    rows = _listed(rows_of(column), first, last)
    inside = [line for row in rows for line in row]
    sheet.take(inside)
    stacks, pending = [], []
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        line = join_lines(row)
        pending.append(line)
        wraps = below and (line.x1 > last.x1 - (last.x1 - left) / 3 or below[0].text[0].islower())
        if row[-1] in ends or not wraps or _PAGE_NUMBER.fullmatch(row[-1].text):
            stacks.append(make_stack(sheet, pending))
            stacks[-1].role, stacks[-1].caption, pending = "entry", None, []
    return stacks
