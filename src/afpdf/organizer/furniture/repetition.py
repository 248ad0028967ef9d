"""Find the rows at a page's edge that repeat from page to page, and the heights at which they run."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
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


_NUMBER = re.compile(r"(?=[\divx])(\d{1,9}|^[ivx]{1,6}\b|(?<= )[ivx]{1,6}$)")


def _recurs(earlier: EdgeRow, earlier_numbers: list[str], later: EdgeRow, later_numbers: list[str]) -> bool:
    """Whether a text stands at the same height on a later page, with at most a page number changed."""
    pages = later.sheet.number - earlier.sheet.number
    if not pages or abs(earlier.depth - later.depth) > 2 * SAME_HEIGHT_PT:
        return False
    changed = [(a, b) for a, b in zip(earlier_numbers, later_numbers, strict=False) if a != b]
    return all(not (a.isdecimal() and b.isdecimal()) or int(b) - int(a) in (pages, 2 * pages) for a, b in changed)


def _is_bare_label(line: Line) -> bool:
    """Whether a line is like "Article 7", whose number may rise with the page by chance."""
    label = parse_label(line.text)
    return label is not None and label.text == line.text


def mark_running(margins: list[list[EdgeRow]]) -> None:
    """Set `repeats` and `running` on the rows that the sheets have at one edge."""
    rows = [row for margin in margins for row in margin]
    _mark_repeats(rows)
    _mark_heights(rows)
    _unmark_body(rows, sorted(body_depths(margins)))
    _mark_strays(rows)


def _mark_repeats(rows: list[EdgeRow]) -> None:
    """A row repeats when half of its text does, or when it stands clear and a number in it counts the pages."""
    seen: dict[str, list[tuple[EdgeRow, list[str]]]] = defaultdict(list)
    repeated_chars: dict[EdgeRow, dict[Line | str, float]] = defaultdict(dict)
    for row in rows:
        for line in row.lines:
            text = line.text.lower()
            parts = _NUMBER.split(text)
            numbers = parts[1::2]
            earlier = seen["#".join(parts[::2]).replace(" ", "")]
            for other, other_numbers in earlier[-2 * REPEAT_REACH_PAGES :]:
                counts = numbers != other_numbers
                if _recurs(other, other_numbers, row, numbers) and not (counts and _is_bare_label(line)):
                    chars = inf if counts and row.stands_clear else len(text)
                    repeated_chars[row][line] = repeated_chars[other][text] = chars
            earlier.append((row, numbers))
    for row, found in repeated_chars.items():
        row.repeats = 2 * sum(found.values()) >= sum(len(line.text) for line in row.lines)


def _mark_heights(rows: list[EdgeRow]) -> None:
    """At a height where most rows repeat, those in the same type are running heads too, as a chapter's first is."""
    heights: dict[tuple[int, int], list[EdgeRow]] = defaultdict(list)
    for row in rows:
        heights[round(row.sheet.frame.height / SAME_PAPER_PT), round(row.depth / SAME_HEIGHT_PT)].append(row)
    for (paper, step), here in heights.items():
        near = [row for at in (step - 1, step, step + 1) for row in heights.get((paper, at), ())]
        sizes = {row.size for row in near if row.repeats}
        if sum(row.repeats for row in near) >= max(2, MIN_REPEAT_SHARE * len(near)):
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
    texts = {row.lines[0].text for row in rows if row.running}
    known = {_NUMBER.sub("#", text) for text in texts if len(text) > MAX_NUMBER_CHARS}
    for row in rows:
        in_margin = row.depth < MARGIN_ZONE_SHARE * max(row.sheet.frame.height, row.sheet.frame.width)
        if in_margin and row.repeats and not row.running:
            row.running = _NUMBER.sub("#", row.lines[0].text) in known
