"""Find the rows at a page's edge that repeat from page to page, and the heights at which they run."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
from functools import lru_cache
from math import inf

from afpdf.organizer.furniture.edge_rows import MARGIN_ZONE_SHARE, EdgeRow, body_depths
from afpdf.organizer.text.line import Line
from afpdf.organizer.text.measures import MAX_NUMBER_CHARS
from afpdf.organizer.text.provisions import parse_label

# Running heads alternate between facing pages and skip chapter openings and full-page floats.
REPEAT_REACH_PAGES = 4
# A height is a running head's when most pages with text there repeat it; the body's first line seldom repeats.
MIN_REPEAT_SHARE = 0.5
# A running head keeps its height to within this. Papers within the second of each other are one format.
SAME_HEIGHT_PT = 2.5
SAME_PAPER_PT = 10


# Digits anywhere, or a roman numeral as the first or last word. Opening with a class lets the search skip ahead.
_NUMBER = re.compile(r"([\divx](?:(?<=\d)\d{0,8}|(?<=^.)[ivx]{0,5}\b|(?<= .)[ivx]{0,5}$))")


def _count_pages(earlier: list[str], later: list[str], pages: int) -> bool:
    """Whether the numbers that differ between two texts, so many pages apart, could be page numbers."""
    for a, b in zip(earlier, later, strict=False):
        if a != b and a.isdecimal() and b.isdecimal() and int(b) - int(a) not in (pages, 2 * pages):
            return False
    return True


@lru_cache(maxsize=1)  # a line is compared with several pages in turn
def _is_bare_label(text: str) -> bool:
    """Whether a line is like "Article 7", whose number may rise with the page by chance."""
    label = parse_label(text)
    return label is not None and label.text == text


def mark_running(margins: list[list[EdgeRow]]) -> None:
    """Set `repeats` and `running` on the rows that the sheets have at one edge."""
    rows = [row for margin in margins for row in margin]
    _mark_repeats(rows)
    _mark_heights(rows)
    _unmark_body(rows, sorted(body_depths(margins)))
    _mark_strays(rows)


def _mark_repeats(rows: list[EdgeRow]) -> None:
    """A row repeats when half of its text does, or when it stands clear and a number in it counts the pages."""
    seen: dict[str, list[tuple[EdgeRow, int, list[str]]]] = defaultdict(list)
    repeated_chars: dict[EdgeRow, dict[Line | str, float]] = defaultdict(dict)
    for row in rows:
        page = row.sheet.number
        for line in row.lines:
            text = line.text.lower()
            parts = _NUMBER.split(text)
            numbers = parts[1::2]
            earlier = seen["#".join(parts[::2]).replace(" ", "")]
            for other, other_page, other_numbers in earlier[-2 * REPEAT_REACH_PAGES :]:
                if page == other_page or abs(other.depth - row.depth) > 2 * SAME_HEIGHT_PT:
                    continue
                counts = numbers != other_numbers
                if not counts or (
                    _count_pages(other_numbers, numbers, page - other_page) and not _is_bare_label(line.text)
                ):
                    chars = inf if counts and row.stands_clear else len(text)
                    repeated_chars[row][line] = repeated_chars[other][text] = chars
            earlier.append((row, page, numbers))
    for row, found in repeated_chars.items():
        row.repeats = 2 * sum(found.values()) >= sum([len(line.text) for line in row.lines])


def _mark_heights(rows: list[EdgeRow]) -> None:
    """At a height where most rows repeat, those in the same type are running heads too, as a chapter's first is."""
    heights: dict[tuple[int, int], list[EdgeRow]] = defaultdict(list)
    for row in rows:
        heights[round(row.sheet.frame.height / SAME_PAPER_PT), round(row.depth / SAME_HEIGHT_PT)].append(row)
    for (paper, step), here in heights.items():
        near = [*heights.get((paper, step - 1), ()), *here, *heights.get((paper, step + 1), ())]
        repeated = [row.size for row in near if row.repeats]
        if len(repeated) > 1 and len(repeated) >= MIN_REPEAT_SHARE * len(near):
            sizes = set(repeated)
            for row in here:
                row.running = row.repeats or (row.size in sizes and row.stands_clear)


def _unmark_body(rows: list[EdgeRow], body_starts: list[float]) -> None:
    """A row that repeats where most other pages have their body, as in a form letter, is body too."""
    running = sorted(row.depth for row in rows if row.running)
    for row in rows:
        if row.running and not row.is_page_number:
            peers = bisect(running, row.depth + SAME_HEIGHT_PT) - bisect(running, row.depth - SAME_HEIGHT_PT)
            row.running = bisect(body_starts, row.depth + row.size) <= peers


def _mark_strays(rows: list[EdgeRow]) -> None:
    """A page of another size has its running head at a height of its own."""
    strays = [row for row in rows if row.repeats and not row.running]
    texts = {row.lines[0].text for row in rows if row.running} if strays else ()
    known = {_NUMBER.sub("#", text) for text in texts if len(text) > MAX_NUMBER_CHARS}
    for row in strays:
        if row.depth < MARGIN_ZONE_SHARE * max(row.sheet.frame.height, row.sheet.frame.width):
            row.running = _NUMBER.sub("#", row.lines[0].text) in known
