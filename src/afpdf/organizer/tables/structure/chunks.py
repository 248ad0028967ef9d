"""Cut the rows of an area into the stretches that no column boundary may divide."""

from __future__ import annotations

from bisect import bisect_left
from itertools import pairwise, takewhile
from math import inf

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_INDENT_EM
from afpdf.organizer.tables.area import Area
from afpdf.organizer.tables.content import CURRENCY, belong_together, is_number, is_one_value, is_value
from afpdf.organizer.tables.measures import (
    MAX_PADDING_EM,
    MIN_CELL_GAP_EM,
    SLACK_PT,
)
from afpdf.organizer.tables.structure.gaps import Extent, find_gutters
from afpdf.organizer.types.line import MIN_SPACE_EM, Line

# A space in a fixed-pitch font is 0.6 em.
MIN_MONOSPACE_CELL_GAP_EM = 0.75
# Fragments closer than this are one text. It is a little under the gap that parts cells, so that those stay apart.
MAX_CHUNK_GAP_EM = 0.405


class Chunk(Struct, gc=False):
    """A stretch of a row that no white space divides. `valued` says that its text is a value."""

    x0: float
    x1: float
    text: str
    valued: bool = False


class ChunkRow(Struct, eq=False):
    """A row's fragments as chunks, and the gaps between those.

    A gap is `weak` inside what may be one text, such as "4.1 ± 0.2". Some `firm` ones lie `before_values`.
    """

    lines: list[Line]
    chunks: list[Chunk]
    is_cut: bool  # its chunks are not simply its fragments
    has_values: bool = False
    firm: list[Extent] = []
    weak: list[Extent] = []
    before_values: list[Extent] = []
    joins: dict[tuple[Line, ...], Line] = {}


def chunk_row(area: Area, lines: list[Line], abutting: tuple[float, ...]) -> ChunkRow:
    chunks: list[Chunk] = []
    last, glyphs, is_cut = None, area.sheet.glyphs, False
    for line in lines:
        parts, text = [line], line.text
        if " " in text and not line.turned:
            least = (MIN_MONOSPACE_CELL_GAP_EM if line.font.monospace else MIN_CELL_GAP_EM) * line.size
            if text[-1] in "$€£¥" and is_number(text):  # the sign of the next column
                least = MIN_SPACE_EM * line.size
            if gaps := glyphs.gaps(line, least):
                parts, is_cut = glyphs.split(line, [(low + high) / 2 for low, high in gaps]), True
        if inner := abutting and [x for x in abutting if line.x0 < x < line.x1]:
            parts, is_cut = [piece for part in parts for piece in glyphs.split(part, inner)], True
        for part in parts:
            if last and _joins(last, part) and not (abutting and any(last.x1 <= x <= part.x0 for x in abutting)):
                last.x1, last.text = max(last.x1, part.x1), f"{last.text} {part.text}"
                last.valued = is_value(last.text)
            else:
                chunks.append(last := Chunk(part.x0, part.x1, part.text, is_value(part.text)))
    row = ChunkRow(lines, chunks, is_cut)
    padding = MAX_PADDING_EM * area.em
    for left, right in pairwise(chunks):
        gap, space = (left.x1 - SLACK_PT, right.x0 + SLACK_PT), right.x0 - left.x1
        if right.valued:
            row.has_values = True
        if belong_together(left.text, right.text) and (space < padding or not left.valued or right.text[0] != "("):
            row.weak.append(gap)
        else:
            row.firm.append(gap)
            if right.valued and (left.valued or space > padding):
                row.before_values.append(gap)
    return row


def _joins(chunk: Chunk, part: Line) -> bool:
    """The sign of a currency belongs to its number at any distance. A code that stands far off is a label."""
    gap = part.x0 - chunk.x1
    if gap >= MAX_CHUNK_GAP_EM * part.size and (
        not is_one_value(chunk.text, part.text) or (chunk.text[0].isalpha() and gap > MAX_INDENT_EM * part.size)
    ):
        return False
    return not (CURRENCY.fullmatch(part.text) and is_number(chunk.text))


def reaches(rows: list[ChunkRow], starts: list[float], ends: list[float]) -> list[float]:
    """How far each chunk of the rows reaches, given the `starts` and `ends` of those in rows of values.

    A header reaches its values, which are flush right, where it is centred in a wide column and clear of them.
    """
    head = takewhile(lambda row: not row.has_values, rows)
    labels = next((row for row in reversed(list(head)) if len(row.chunks) > 1), None) if ends else None
    found = [chunk.x1 for row in rows if row is not labels for chunk in row.chunks]
    if labels:
        clear = [one for one in find_gutters(starts, ends) if not one.crossed]
        lows = [*[gutter.low for gutter in clear], max(ends)]
        for chunk, after in pairwise([*labels.chunks, Chunk(inf, inf, "")]):
            at = min(bisect_left(lows, chunk.x0), len(clear))
            is_clear = at and chunk.x1 < clear[at - 1].high and after.x0 >= lows[at]
            found.append(clear[at - 1].high + SLACK_PT if is_clear else chunk.x1)
    return found
