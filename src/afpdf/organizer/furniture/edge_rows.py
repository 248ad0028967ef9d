"""The rows of text nearest the top and bottom of a sheet, among which running heads are looked for."""

from __future__ import annotations

import re
from math import inf
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from afpdf.organizer.geometry.boxes import misalignment
from afpdf.organizer.geometry.measures import BLANK_LINE_EM, MAX_INDENT_EM, MIN_PROSE_LINE_EM, SLACK_PT
from afpdf.organizer.types.line import Line, rows_of, same_size
from afpdf.organizer.types.sheet import Sheet

# Repeated text is looked for this far into the page, since small formats are often printed on large paper.
REPEAT_ZONE_SHARE = 0.24
# Text that does not repeat must lie in the margin proper: the outer inch or so of the page.
MARGIN_ZONE_SHARE = 0.1
# White space between furniture and the body, beyond that between two lines.
MIN_SEPARATION_EM = 0.75
# A masthead or an imprint takes up to so many rows, of up to so many fragments each.
MAX_ROWS = 6
MAX_ROW_FRAGMENTS = 5
# A running head has a left, a middle and a right part.
MAX_HEAD_PARTS = 3
# A table's header may leave this many of its columns unnamed.
MAX_EMPTY_CELLS = 2
# Repetition says nothing with fewer pages than this.
MIN_PAGES_FOR_REPETITION = 3
# What runs through a whole document is on more than this share of its pages, even if only on left or right ones.
ALTERNATE_PAGE_SHARE = 0.3
# Line and page numbers fall anywhere in the text, so that this share are in mid-sentence. Those of items never are.
MIN_MID_SENTENCE_SHARE = 0.25


Edge = Literal["header", "footer"]

PAGE_NUMBER = re.compile(
    r"[-–—|\[ ]*(?:(?:page|p\.|seite|página|pagina|sida|第) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|von|de|sur|/|\|) ?\d{1,4})?(?: ?页| ?\| ?page)?[-–—|\] ]*",
    re.IGNORECASE,
)
TWO_NUMBERS = re.compile(r"(\d{1,3}) (\d{1,3})")  # and not two years
_BASELINE, _WIDTH = attrgetter("baseline"), attrgetter("width")


class EdgeRow(Struct, eq=False):
    """A row of text near the top or bottom of a sheet. `depth` is its baseline's distance from that edge."""

    sheet: Sheet
    lines: list[Line]
    depth: float
    clearance_em: float  # white space between it and the next row inwards
    size: float
    inner: list[Line]  # the next row inwards
    beyond: list[list[Line]]  # and some more after that
    runs_on: bool  # it and the next row inwards are lines of one paragraph
    in_margin: bool
    repeats: bool = False  # other pages have its text at its height
    counts: bool = False  # a number in it rises with the pages
    templated: bool = False  # its page is much like another all over, so that what repeats there proves little
    running: bool = False  # it stands at the height of a running head

    @property
    def text(self) -> str:
        return self.lines[0].text if len(self.lines) == 1 else " ".join([line.text for line in self.lines])

    @property
    def ends_sentence(self) -> bool:
        return self.lines[-1].text[-1] in ".:;。："

    @property
    def stands_clear(self) -> bool:
        return self.clearance_em >= MIN_SEPARATION_EM

    @property
    def tabular(self) -> bool:
        """Whether its fragments line up with the cells of a table further in."""
        if len(self.lines) < 2 or self.clearance_em >= 2 * BLANK_LINE_EM:  # further than a total is set off
            return False
        if self.clearance_em < BLANK_LINE_EM and _share_columns(self.lines, self.inner):
            return True
        if self.in_margin and (self.repeats or self.running):
            return False
        rows = [self.inner] if self.in_margin else [self.inner, *self.beyond]
        return any(_are_cells(row[1:], len(self.lines) - 1) and _share_columns(self.lines, row) for row in rows)

    @property
    def is_typed_in(self) -> bool:
        """Whether someone added it to the finished page, as an answer in a form."""
        if not self.sheet.page.annotations:
            return False
        frame = self.sheet.frame
        boxes = [frame.from_page(one.box) for one in self.sheet.page.annotations if one.kind == "typed_text"]
        return any(box.holds(line.x_mid, line.y_mid) for box in boxes for line in self.lines)

    @property
    def follows_heading(self) -> bool:
        """Whether it is the text under a bold heading, which would otherwise end the page."""
        if len(self.inner) != 1 or self.clearance_em >= BLANK_LINE_EM:
            return False
        line, above = self.lines[0], self.inner[0]
        stands_out = above.font.bold and not line.font.bold and above.size > line.size
        return stands_out and above.baseline < line.baseline and abs(above.x0 - line.x0) < SLACK_PT

    @property
    def is_page_number(self) -> bool:
        """Whether it is the number of the page, or those of its two halves or columns."""
        if len(self.lines) == 2 and (pair := TWO_NUMBERS.fullmatch(self.text)):
            return int(pair[1]) + 1 == int(pair[2]) and self.lines[0].x1 < self.sheet.frame.width / 2 < self.lines[1].x0
        return len(self.lines) <= MAX_HEAD_PARTS and bool(PAGE_NUMBER.fullmatch(self.text))


def edge_rows(sheet: Sheet, edge: Edge) -> list[EdgeRow]:
    """The rows nearest an edge, from the outside in."""
    height, at_top = sheet.frame.height, edge == "header"
    outside_in = sorted(sheet.horizontal_lines, key=_BASELINE, reverse=not at_top)
    rows = rows_of(outside_in[: MAX_ROW_FRAGMENTS * MAX_ROWS])
    if not at_top:
        rows.reverse()
    mains = [lines[0] if len(lines) == 1 else max(lines, key=_WIDTH) for lines in rows[: MAX_ROWS + 2]]
    result: list[EdgeRow] = []
    rows += [], []
    for index, main in enumerate(mains[:MAX_ROWS]):
        depth = main.baseline if at_top else height - main.baseline
        could_be_framed_head = not result and depth <= MARGIN_ZONE_SHARE * height
        if depth > REPEAT_ZONE_SHARE * height or (not could_be_framed_head and sheet.is_boxed(main)):
            break
        inner, gap = rows[index + 1], inf if rows[index + 1] else height
        for line in inner:
            if (own := line.y0 - main.y1 if at_top else main.y0 - line.y1) < gap:
                gap = own
        runs_on = bool(inner) and _runs_on(*mains[index : index + 3])
        beyond, in_margin = rows[index + 2 : index + MAX_ROWS], depth <= MARGIN_ZONE_SHARE * height
        result.append(EdgeRow(sheet, rows[index], depth, gap / main.size, main.size, inner, beyond, runs_on, in_margin))
    return result


def _runs_on(line: Line, other: Line, beyond: Line | None = None) -> bool:
    """Whether a line has the style, the pitch and the margin of the two that follow it inwards."""
    size = line.size
    upper, lower = (line, other) if line.baseline < other.baseline else (other, line)
    if not same_size(size, other.size) or line.font.bold != other.font.bold or upper.width < MIN_PROSE_LINE_EM * size:
        return False
    gap_em = (lower.y0 - upper.y1) / size
    if gap_em > BLANK_LINE_EM or abs(upper.x0 - lower.x0) > MAX_INDENT_EM * size:
        return False
    pitch = abs(beyond.baseline - other.baseline) if beyond else 0
    return gap_em < MIN_SEPARATION_EM or abs(lower.baseline - upper.baseline - pitch) < SLACK_PT


def _are_cells(lines: list[Line], least: int) -> bool:
    return sum(line.width < MIN_PROSE_LINE_EM * line.size for line in lines) >= least


def _share_columns(lines: list[Line], inner: list[Line]) -> bool:
    if len(inner) > len(lines) + MAX_EMPTY_CELLS:
        return False
    return sum(any(misalignment(a, b) < SLACK_PT for b in inner) for a in lines) > len(lines) / 2
