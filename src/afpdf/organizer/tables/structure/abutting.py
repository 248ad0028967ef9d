"""Find the walls of a spreadsheet without grid lines, where a number set right meets a text set left."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from math import inf

from afpdf.organizer.tables.area import Area
from afpdf.organizer.tables.content import is_number
from afpdf.organizer.tables.measures import MIN_CELL_GAP_EM, MIN_ROWS, MOST_SHARE, SLACK_PT
from afpdf.organizer.types.line import MIN_SPACE_EM, Line

_NUMBER_AND_WORD = re.compile(r"[^ \d]*+\d[^ ]*+ [^\W\d_]")


def abutting_walls(area: Area, rows: list[list[Line]]) -> list[float]:
    """Where a column of numbers ends, if a header starts just after it, or texts do that are no units of theirs."""
    rows = [row for row in rows if len(row) > 1]
    if len(rows) < MIN_ROWS:
        return []
    ends: dict[int, list[tuple[Line, Line | None]]] = defaultdict(list)
    headers = [line.x0 for line in rows[0][1:] if line.text[0].isalpha() and not line.turned]
    least, reach = max(MIN_ROWS, MOST_SHARE * len(rows)), MIN_CELL_GAP_EM * area.em
    lines = [line for row in rows for line in row]
    if sum([_NUMBER_AND_WORD.match(line.text) is not None for line in lines if " " in line.text]) < least:
        # Only a header can show a wall.
        stops = [*headers, inf]
        lines = [
            x
            for x in (lines if headers else ())
            if stops[bisect_right(stops, x.x0 if " " in x.text else x.x1 - 2 * SLACK_PT)] < x.x1 + reach + 2 * SLACK_PT
        ]
    for line in lines:
        if (parts := _number_and_text(area, line)) and (parts[1] or headers):
            at = round(parts[0].x1)
            ends[next((near for near in (at - 1, at + 1) if near in ends), at)].append(parts)
    walls = []
    for pairs in ends.values():
        end = max([number.x1 for number, _ in pairs])
        texts = [text for _, text in pairs if text]
        start = next((x for x in headers if 0 < x - end < reach), None)
        if start is None and len(texts) >= least:
            ragged = _vary([number.x0 for number, _ in pairs]) and _vary([text.x1 for text in texts])
            start = texts[0].x0 if ragged or area.sheet.glyphs.are_set_apart(texts) else None
        if start is not None and not _vary([start, *[text.x0 for text in texts]]):
            wall = (end + start) / 2
            if sum([line.x0 < wall < line.x1 for row in rows for line in row]) == len(texts):
                walls.append(wall)
    return sorted(walls)


def header_walls(area: Area, head: list[Line], starts: list[float]) -> list[float]:
    """Where a header of one fragment parts, if a word of it begins at the start of each of several columns."""
    line = head[0]
    if len(head) > 1 or len(starts) < MIN_ROWS or line.turned or not line.font.bold or line.x1 < starts[-1]:
        return []
    gaps = area.sheet.glyphs.gaps(line, MIN_SPACE_EM * line.size)
    walls = [(low + high) / 2 for low, high in gaps if any(abs(high - x) < SLACK_PT for x in starts[1:])]
    return walls if len(walls) == len(starts) - 1 else []


def _number_and_text(area: Area, line: Line) -> tuple[Line, Line | None] | None:
    """The number that opens a fragment, and what follows it."""
    first, _, rest = line.text.partition(" ")
    if line.turned or not is_number(first) or not any(map(str.isdigit, first)):
        return None
    if not rest:
        return line, None
    parts = area.sheet.glyphs.split(line, [area.sheet.glyphs.x_at(line, len(first) + 1)]) if rest[0].isalpha() else []
    return (parts[0], parts[1]) if len(parts) == 2 else None


def _vary(xs: list[float]) -> bool:
    return max(xs) - min(xs) > SLACK_PT
