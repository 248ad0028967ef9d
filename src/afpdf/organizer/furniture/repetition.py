"""Find the rows at a page's edge that repeat from page to page, and the heights at which they run."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter, defaultdict
from functools import cache, lru_cache

from afpdf.organizer.furniture.edge_rows import MARGIN_ZONE_SHARE, REPEAT_ZONE_SHARE, EdgeRow
from afpdf.organizer.geometry.measures import MAX_NUMBER_CHARS, MOST
from afpdf.organizer.lexicon.provisions import parse_label
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.sheet import Sheet

# Running heads alternate between facing pages and skip chapter openings and full-page floats.
REPEAT_REACH_PAGES = 4
# A running head keeps its height to within this. Papers within the second of each other are one format.
SAME_HEIGHT_PT = 2.5
SAME_PAPER_PT = 10
# A head that has this many pages is no chance repetition, even if other sections have their body at its height.
MIN_SECTION_PAGES = 5


# Digits anywhere, or a roman numeral as the first or last word. Opening with a class lets the search skip ahead.
_NUMBER = re.compile(r"([\divx](?:(?<=\d)\d{0,8}|(?<=^.)[ivx]{0,5}\b|(?<= .)[ivx]{0,5}$))")
_NUMERALS = b"0123456789ivx# "
_ITEM_NUMBER = re.compile(r"[\d.]+[.)]")


def _count_pages(earlier: list[str], later: list[str], pages: int) -> bool:
    """Whether the numbers that differ between two texts, so many pages apart, could be page numbers."""
    for a, b in zip(earlier, later, strict=False):
        if a != b and a.isdecimal() and b.isdecimal() and int(b) - int(a) not in (pages, 2 * pages):
            return False
    return True


@lru_cache(maxsize=1)  # a line is compared with several pages in turn
def _is_bare_label(text: str) -> bool:
    """Whether a line is like "Article 7" or "7.", whose number may rise with the page by chance."""
    label = parse_label(text)
    return (label is not None and label.text == text) or bool(_ITEM_NUMBER.fullmatch(text))


def mark_running(margins: list[list[EdgeRow]], body_size: float) -> None:
    """Record on the rows that the sheets have at one edge what the other pages show of them."""
    rows = [row for margin in margins for row in margin]
    _mark_repeats(rows)
    _mark_heights(rows)
    _unmark_body(margins, body_size)
    _mark_strays(rows)


def _mark_repeats(rows: list[EdgeRow]) -> None:
    """A row repeats when half of its text does, or when it stands clear and a number in it counts the pages."""
    seen: dict[str, list[tuple[EdgeRow, Line, list[str]]]] = defaultdict(list)
    repeated: dict[EdgeRow, set[Line]] = defaultdict(set)
    sources: dict[EdgeRow, set[Sheet]] = defaultdict(set)
    for row, line in _with_lookalikes(rows):
        parts = _NUMBER.split(line.text.lower())
        earlier, numbers = seen["#".join(parts[::2]).replace(" ", "")], parts[1::2]
        for other, other_line, other_numbers in earlier[-2 * REPEAT_REACH_PAGES :]:
            apart = row.sheet.number - other.sheet.number
            if not apart or abs(other.depth - row.depth) > 2 * SAME_HEIGHT_PT:
                continue
            if numbers != other_numbers:
                if not _count_pages(other_numbers, numbers, apart) or _is_bare_label(line.text):
                    continue
                row.counts = other.counts = True
            repeated[row].add(line)
            repeated[other].add(other_line)
            sources[row].add(other.sheet)
            sources[other].add(row.sheet)
        earlier.append((row, line, numbers))
    middle = cache(_middle)
    for row, found in repeated.items():
        row.templated = all(_are_alike(middle(row.sheet), middle(sheet)) for sheet in sources[row])
        if row.templated:
            is_set_off = row.in_margin and row.stands_clear and not row.runs_on
            row.repeats = len(found) == len(row.lines) and (row.is_page_number or is_set_off)
        else:
            most = 2 * sum([len(line.text) for line in found]) >= sum([len(line.text) for line in row.lines])
            row.repeats = most or (row.counts and row.stands_clear)


def _with_lookalikes(rows: list[EdgeRow]) -> list[tuple[EdgeRow, Line]]:
    """The lines whose letters another has too. Most of the body's have none, and need no search for numbers."""
    lines = [(row, line) for row in rows for line in row.lines]
    letters = [line.text.encode("ascii", "ignore").lower().translate(None, _NUMERALS) for _, line in lines]
    counts = Counter(letters)
    return [one for one, own in zip(lines, letters, strict=True) if counts[own] > 1]


def _middle(sheet: Sheet) -> tuple[set[str], int]:
    """The lines that are too far from the edges to be running heads, and their length."""
    zone = REPEAT_ZONE_SHARE * sheet.frame.height
    end = sheet.frame.height - zone
    texts = {line.text for line in sheet.lines if zone < line.baseline < end}
    return texts, sum(map(len, texts))


def _are_alike(a: tuple[set[str], int], b: tuple[set[str], int]) -> bool:
    """Pages that share most of their text are copies, or filled in from one template."""
    shared = a[0] & b[0]
    return bool(shared) and sum(map(len, shared)) >= MOST * max(a[1], b[1])


def _mark_heights(rows: list[EdgeRow]) -> None:
    """At a height where most rows repeat, those in the same type are running heads too, as a chapter's first is."""
    heights: dict[tuple[int, int], list[EdgeRow]] = defaultdict(list)
    for row in rows:
        heights[round(row.sheet.frame.height / SAME_PAPER_PT), round(row.depth / SAME_HEIGHT_PT)].append(row)
    for (paper, step), here in heights.items():
        near = [*heights.get((paper, step - 1), ()), *here, *heights.get((paper, step + 1), ())]
        repeated = [row for row in near if row.repeats]
        if len(repeated) > 1 and len(repeated) >= MOST * len(near):
            fonts = {line.font for row in repeated for line in row.lines}
            for row in here:
                row.running = row.repeats or (row.lines[0].font in fonts and _is_label(row))


def _is_label(row: EdgeRow) -> bool:
    return row.stands_clear and not (row.runs_on or row.templated or (row.ends_sentence and not row.in_margin))


def _unmark_body(margins: list[list[EdgeRow]], body_size: float) -> None:
    """A row that repeats where most other pages have their body, as in a form letter, is body too.

    The exception is a section's title in small type, said again at the head of its later pages.
    """
    starts = sorted(depth for rows in margins if (depth := next((r.depth for r in rows if not r.running), None)))
    running = [row for rows in margins for row in rows if row.running]
    depths = sorted(row.depth for row in running)
    inside = [
        row
        for row in running
        if bisect(starts, row.depth + row.size)
        > bisect(depths, row.depth + SAME_HEIGHT_PT) - bisect(depths, row.depth - SAME_HEIGHT_PT)
    ]
    pages = Counter(row.text for row in inside)
    said: set[str] = set()
    for row in inside:
        is_title = pages[row.text] >= MIN_SECTION_PAGES and row.in_margin and row.size < body_size
        row.running = row.is_page_number or (is_title and row.text in said)
        said.add(row.text)


def _mark_strays(rows: list[EdgeRow]) -> None:
    """A page of another size has its running head at a height of its own."""
    strays = [row for row in rows if row.repeats and not row.running]
    texts = {row.lines[0].text for row in rows if row.running} if strays else ()
    known = {_NUMBER.sub("#", text) for text in texts if len(text) > MAX_NUMBER_CHARS}
    for row in strays:
        if row.depth < MARGIN_ZONE_SHARE * max(row.sheet.frame.height, row.sheet.frame.width):
            row.running = _NUMBER.sub("#", row.lines[0].text) in known
