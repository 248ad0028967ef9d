"""Find tables of contents: titles that lead to a column of page numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import filterfalse, pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    MAX_INDENT_EM,
    MAX_LABEL_CHARS,
    MAX_TAB_EM,
    MIN_COLUMN_EM,
    NEARLY_ALL,
    PAGE_REACH_PT,
)
from afpdf.organizer.lexicon.captions import PAGE_WORD
from afpdf.organizer.lexicon.punctuation import MAX_ENDING_CHARS, letters_of
from afpdf.organizer.lexicon.sections import names_contents
from afpdf.organizer.types.line import Line, join_lines, rows_of
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack, make_stack

# So many titles with leaders are contents. Without leaders, only a longer run tells them from a two-column table.
MIN_ENTRIES = 3
MIN_ENTRIES_WITHOUT_LEADERS = 5
# Some levels of a list have no leaders.
MIN_LED_SHARE = 1 / 3
# Without leaders, nearly all entries have their row to themselves, as a label, a title and a number at most. Their
# numbers are no years.
MAX_ENTRY_FRAGMENTS = 3
MAX_PAGE_NUMBER = 1500
# Between two numbers may lie a title that wraps and the name of a part. Typed leaders leave the numbers ragged.
MAX_ENTRY_GAP_EM = 9
MAX_NUMBER_DRIFT_EM = 1.5
# Contents are set in up to so many columns.
MAX_COLUMNS = 4
# A tab follows the label of an entry, while a gap within its title is a loose space.
MAX_TITLE_GAP_EM = 1.2
# A title that wraps fills this share of the measure.
MIN_WRAPPED_SHARE = 2 / 3

_PAGE = r"(?:[A-Z]{1,2}[-–])?\d{1,4}(?:[-–]\d{1,3})?|[ivxl]{1,6}"
_LEADER = r"(?:[.·…_‥․] ?){4,}|…{2,} ?"
_PAGE_NUMBER = re.compile(_PAGE)
_PAGE_HEADER = re.compile(r"(?:p[aá]g(?:e|ina)|seite)s?(?: no\.?)?", re.IGNORECASE)
_AMOUNT = re.compile(r"[\d$€£¥%(),.’'+−–— -]+")
_LEADER_START = re.compile(r"[.·…_‥․] ?[.·…_‥․]")  # far quicker to miss than a whole leader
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
    ends = [line for line in ends if _PAGE_NUMBER.fullmatch(line.text) or _ends_in_led_number(line.text)]
    if len(ends) < least:
        return []
    wanted = set(ends)
    lines = BoxIndex(sheet.horizontal_lines)
    rows = filterfalse(wanted.isdisjoint, rows_of(lines.items))
    entries = [entry for row in rows for at in _ends(row, wanted) if (entry := _entry(row, at))]
    if not (groups := [group for group in _groups(entries) if len(group) >= least]):
        return []
    announced = least < MIN_ENTRIES or any(names_contents(line.text) for line in lines.items)
    stacks = []
    taken: set[Line] = set()
    for group in groups:
        if _is_contents(group, least, announced=announced) and not _is_table(sheet, group, lines):
            stacks += _stacks(sheet, group, lines, taken)
    sheet.take(taken)
    return stacks


def _ends(row: list[Line], wanted: set[Line]) -> list[int]:
    """Where page numbers stand in a row. One that only amounts follow is an amount too, as in a statement."""
    last = len(row) - 1
    amounts = last
    while amounts > 0 and _AMOUNT.fullmatch(row[amounts].text):
        amounts -= 1
    return [at for at, end in enumerate(row) if end in wanted and not amounts <= at < last]


def _entry(row: list[Line], end: int) -> _Entry | None:
    """The fragments that lead to a page number, back to the previous one."""
    start, titled = end, False
    while start and not _ends_in_led_number(row[start - 1].text):
        line, before = row[start], row[start - 1]
        titled = titled or any(map(str.isalpha, line.text.rstrip("ivxl")))
        reach_em = MAX_TAB_EM if len(before.text) <= MAX_LABEL_CHARS else MAX_TITLE_GAP_EM
        if titled and line.x0 - before.x1 > reach_em * line.size:
            break
        start -= 1
    fragments = row[start : end + 1]
    text = " ".join([line.text for line in fragments])
    if len(letters_of(text)) < 2 or not (match := _entry_end(text)):
        return None
    linked = start == 0 and any(span.link and span.link.page for line in fragments for span in line.spans)
    alone = len(fragments) == len(row) <= MAX_ENTRY_FRAGMENTS
    return _Entry(fragments, match[1], linked or _ends_in_led_number(text), alone)


def _entry_end(text: str) -> re.Match[str] | None:
    return ENTRY_END.search(text[-MAX_ENDING_CHARS:])


def _ends_in_led_number(text: str) -> bool:
    ending = text[-MAX_ENDING_CHARS:]
    return _LEADER_START.search(ending) is not None and _LED_NUMBER.search(ending) is not None


def _groups(entries: list[_Entry]) -> list[list[_Entry]]:
    """Entries whose numbers stand one below the other."""
    groups: list[list[_Entry]] = []
    for entry in entries:
        end = entry.fragments[-1]
        for group in groups[-MAX_COLUMNS:]:
            above = group[-1].fragments[-1]
            aligned = abs(above.x1 - end.x1) < MAX_NUMBER_DRIFT_EM * end.size
            if aligned and end.baseline - above.baseline < MAX_ENTRY_GAP_EM * end.size:
                group.append(entry)
                break
        else:
            groups.append([entry])
    return groups


def _is_contents(group: list[_Entry], least: int, *, announced: bool) -> bool:
    """`announced` says that the page has the heading of contents, or follows a page of them."""
    pages = [int(entry.page) for entry in group if entry.page.isdecimal()]
    rises = sum(a <= b for a, b in pairwise(pages))  # they start again for a list of figures or an annex
    if sum(entry.led for entry in group) >= max(least, MIN_LED_SHARE * len(group)):
        return rises >= NEARLY_ALL * (len(pages) - 1) - 1
    if len(group) < MIN_ENTRIES_WITHOUT_LEADERS or rises < len(pages) - 1:
        return False
    if not announced and 2 * len(set(pages)) <= len(group):  # though short clauses do share their pages
        return False
    titles = [max(entry.fragments, key=attrgetter("width")) for entry in group]
    width = group[0].fragments[-1].x1 - min(line.x0 for line in titles)
    alone = sum(entry.alone for entry in group) > NEARLY_ALL * len(group)
    return alone and width > MIN_COLUMN_EM * titles[0].size and pages[-1] < MAX_PAGE_NUMBER


def _is_table(sheet: Sheet, group: list[_Entry], lines: BoxIndex[Line]) -> bool:
    """Whether numbers without leaders stand in ruled cells, or under a header that does not call them pages."""
    first = group[0].fragments[-1]
    if any(entry.led for entry in group):
        return False
    above = [line for line in lines.between(first.y0 - BLANK_LINE_EM * first.size, first.y0) if line.y_mid < first.y0]
    headers = [line for line in above if not side_by_side(line, first)]
    if any(PAGE_WORD.search(line.text) for line in headers):
        return False
    is_named = len(above) > len(headers) > 0 and not any(line.text[-1].isdecimal() for line in headers)
    return sheet.is_boxed(first) or (is_named and not any(_PAGE_NUMBER.fullmatch(line.text) for line in headers))


def _listed(rows: list[list[Line]], first: Line, last: Line) -> list[list[Line]]:
    """The rows from the first entry to the last, and those next to them whose page number is out of line."""
    within = [at for at, row in enumerate(rows) if any(first.y0 < line.baseline < last.y1 for line in row)]
    if not within:  # they were taken with the entries of an earlier column
        return []
    start, end = within[0], within[-1]

    def is_entry(at: int, neighbour: int) -> bool:
        if (
            not 0 <= at < len(rows)
            or abs(rows[at][0].baseline - rows[neighbour][0].baseline) > 2 * BLANK_LINE_EM * first.size
        ):
            return False
        return bool(_entry_end(" ".join(line.text for line in rows[at]))) and len(rows[at]) > 1

    while is_entry(start - 1, start):
        start -= 1
    if start and len(above := rows[start - 1]) == 1 and _PAGE_HEADER.fullmatch(above[0].text):
        start -= 1
    while is_entry(end + 1, end):
        end += 1
    return rows[start : end + 1]


def _stacks(sheet: Sheet, group: list[_Entry], lines: BoxIndex[Line], taken: set[Line]) -> list[Stack]:
    """A stack for each entry, with the lines that it wraps over. Titles of parts are entries without a page."""
    ends = {entry.fragments[-1] for entry in group}
    first, last = group[0].fragments[-1], group[-1].fragments[-1]
    left = min(entry.fragments[0].x0 for entry in group) - MAX_INDENT_EM * first.size
    near = [line for line in lines.between(first.y0 - PAGE_REACH_PT, last.y1 + PAGE_REACH_PT) if line not in taken]
    column = [line for line in near if line.x0 >= left and line.x1 <= last.x1 + MAX_NUMBER_DRIFT_EM * line.size]
    rows = _listed(rows_of(column), first, last)
    taken.update(*rows)
    stacks, pending = [], []
    for row, below in pairwise([*rows, []]):
        line = join_lines(row)
        pending.append(line)
        wraps = below and (line.x1 - left > MIN_WRAPPED_SHARE * (last.x1 - left) or below[0].text[0].islower())
        at_margin = abs(line.x1 - last.x1) < line.size / 2 and line.text[-1].isdecimal()  # after too short a leader
        if (
            row[-1] in ends
            or not wraps
            or at_margin
            or _PAGE_HEADER.fullmatch(line.text)
            or _PAGE_NUMBER.fullmatch(row[-1].text)
        ):
            stacks.append(replace(make_stack(sheet, pending), role="entry", caption=None))
            pending = []
    return stacks
