"""Find the page numbers and running heads that recur in a side margin, beside the body."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from afpdf.organizer.furniture.edge_rows import ALTERNATE_PAGE_SHARE, MAX_ROWS, MIN_PAGES_FOR_REPETITION
from afpdf.organizer.geometry.measures import MAX_NUMBER_CHARS, MIN_COLUMN_EM, ROW_STEP_PT
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.types.line import Line, box_of
from afpdf.organizer.types.sheet import Sheet

# So many full lines show where the body's margins are.
MIN_FULL_LINES = 3


def find_in_side_margins(sheets: Sequence[Sheet]) -> list[tuple[Sheet, Line]]:
    places: dict[tuple[str, bool, int], list[tuple[Sheet, Line]]] = defaultdict(list)
    for sheet in sheets:
        full = [line for line in sheet.lines if line.x1 - line.x0 > MIN_COLUMN_EM * line.size]
        if len(full) < MIN_FULL_LINES:
            continue
        left, _, right, _ = box_of(full)
        beside = [x for x in sheet.lines if (x.x0 > right + x.size or x.x1 < left - x.size) and not x.turned]
        fonts = Counter([line.font for line in beside]) if beside else {}
        for line in beside:
            if fonts[line.font] >= MAX_ROWS:  # a table's numbers, or a column of its own
                continue
            place = _constant_text(line, sheet), line.x0 > right, round(line.baseline / ROW_STEP_PT)
            places[place].append((sheet, line))
    least = max(MIN_PAGES_FOR_REPETITION, ALTERNATE_PAGE_SHARE * len(sheets))
    return [
        one
        for (text, _, _), found in places.items()
        if len({sheet.number for sheet, _ in found}) >= least and not parse_marker(text)
        for one in found
    ]


def _constant_text(line: Line, sheet: Sheet) -> str:
    """What stays the same from page to page: the text, or a page number's offset from the sheet's."""
    is_number = line.text.isdecimal() and len(line.text) <= MAX_NUMBER_CHARS
    return str(int(line.text) - sheet.number) if is_number else line.text
