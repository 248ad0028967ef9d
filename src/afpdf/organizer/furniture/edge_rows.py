"""The rows of text nearest the top and bottom of a sheet, among which running heads are looked for."""

from __future__ import annotations

import re
from itertools import islice, pairwise
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.boxes import misalignment
from afpdf.organizer.text.line import Line, rows_of

# Repeated text is looked for this far into the page, since small formats are often printed on large paper.
REPEAT_ZONE_SHARE = 0.24
# Text that does not repeat must lie in the margin proper: the outer inch or so of the page.
MARGIN_ZONE_SHARE = 0.1
# White space between furniture and the body, beyond that between two lines.
MIN_SEPARATION_EM = 0.75
# Rows of a table may be spaced this far apart.
MIN_TABLE_SEPARATION_EM = 1.3
# A masthead or an imprint takes up to so many rows, of up to so many fragments each.
MAX_ROWS = 6
MAX_ROW_FRAGMENTS = 5
# A running head has a left, a middle and a right part.
MAX_HEAD_PARTS = 3
# The cells of a column share an edge or their middle to within this.
ALIGNED_PT = 1
# A table's header may leave this many of its columns unnamed.
MAX_EMPTY_CELLS = 2
# Repetition says nothing with fewer pages than this.
MIN_PAGES_FOR_REPETITION = 3


Edge = Literal["header", "footer"]

PAGE_NUMBER = re.compile(
    r"[-–—|\[ ]*(?:(?:page|p\.|seite|página|pagina|sida|第) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|von|de|sur|/|\|) ?\d{1,4})?(?: ?页| ?\| ?page)?[-–—|\] ]*",
    re.IGNORECASE,
)


class EdgeRow(Struct, eq=False):
    """A row of text near the top or bottom of a sheet. `depth` is its baseline's distance from that edge."""

    sheet: Sheet
    lines: list[Line]
    depth: float
    clearance_em: float  # white space between it and the next row inwards
    size: float
    inner: list[Line]  # the next row inwards
    repeats: bool = False  # nearby pages have its text at its height
    running: bool = False  # it stands at the height of a running head

    @property
    def in_margin(self) -> bool:
        return self.depth <= MARGIN_ZONE_SHARE * self.sheet.frame.height

    @property
    def stands_clear(self) -> bool:
        return self.clearance_em >= MIN_SEPARATION_EM

    @property
    def tabular(self) -> bool:
        """Whether its fragments line up with those of the next row inwards."""
        return self.clearance_em < MIN_TABLE_SEPARATION_EM and _share_columns(self.lines, self.inner)

    @property
    def is_page_number(self) -> bool:
        text = " ".join([line.text for line in self.lines])
        return len(self.lines) <= MAX_HEAD_PARTS and bool(PAGE_NUMBER.fullmatch(text))


def edge_rows(sheet: Sheet, edge: Edge) -> list[EdgeRow]:
    """The rows nearest an edge, from the outside in."""
    height = sheet.frame.height
    level = sorted(sheet.level_lines, key=attrgetter("baseline"), reverse=edge == "footer")
    rows = rows_of(level[: MAX_ROW_FRAGMENTS * MAX_ROWS])
    if edge == "footer":
        rows.reverse()
    result: list[EdgeRow] = []
    for lines, inner in islice(pairwise([*rows, []]), MAX_ROWS):
        main = lines[0] if len(lines) == 1 else max(lines, key=attrgetter("width"))
        depth = main.baseline if edge == "header" else height - main.baseline
        could_be_framed_head = not result and depth <= MARGIN_ZONE_SHARE * height
        if depth > REPEAT_ZONE_SHARE * height or (not could_be_framed_head and sheet.is_boxed(main)):
            break
        gaps = [line.y0 - main.y1 if edge == "header" else main.y0 - line.y1 for line in inner]
        clearance_em = (min(gaps) if gaps else height) / main.size
        result.append(EdgeRow(sheet, lines, depth, clearance_em, main.size, inner))
    return result


def body_depths(margins: list[list[EdgeRow]]) -> list[float]:
    """How far from the edge each sheet's first row that is no running head lies."""
    return [depth for rows in margins if (depth := next((row.depth for row in rows if not row.running), None))]


def _share_columns(lines: list[Line], inner: list[Line]) -> bool:
    if len(lines) < 2 or len(inner) > len(lines) + MAX_EMPTY_CELLS:
        return False
    return sum(any(misalignment(a, b) < ALIGNED_PT for b in inner) for a in lines) > len(lines) / 2
