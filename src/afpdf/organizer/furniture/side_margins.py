"""Find the page numbers and running heads that recur in a side margin, level with the body."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from afpdf.organizer.furniture.edge_rows import MIN_PAGES_FOR_REPETITION
from afpdf.organizer.geometry.measures import MAX_NUMBER_CHARS
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.types.line import Line, box_of
from afpdf.organizer.types.sheet import Sheet

# They alternate between facing pages, so each side has them on less than half.
MIN_PAGE_SHARE = 0.3
# So many lines of this width show where the body's margins are.
MIN_FULL_LINES = 3
MIN_FULL_LINE_EM = 20
# More lines than this in one style beside the prose are a table's figures, or a column of their own.
MAX_MARGIN_LINES = 5
# Heights are compared in steps of this.
HEIGHT_STEP_PT = 4


def find_in_side_margins(sheets: Sequence[Sheet]) -> list[tuple[Sheet, Line]]:
    places: dict[tuple[str, bool, int], list[tuple[Sheet, Line]]] = defaultdict(list)
    for sheet in sheets:
        full = [line for line in sheet.lines if line.x1 - line.x0 > MIN_FULL_LINE_EM * line.size]
        if len(full) < MIN_FULL_LINES:
            continue
        left, _, right, _ = box_of(full)
        beside = [line for line in sheet.horizontal_lines if line.x0 > right + line.size or line.x1 < left - line.size]
        fonts = Counter(line.font for line in beside)
        for line in beside:
            if fonts[line.font] > MAX_MARGIN_LINES:
                continue
            place = _constant_text(line, sheet), line.x0 > right, round(line.baseline / HEIGHT_STEP_PT)
            places[place].append((sheet, line))
    least = max(MIN_PAGES_FOR_REPETITION, MIN_PAGE_SHARE * len(sheets))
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
