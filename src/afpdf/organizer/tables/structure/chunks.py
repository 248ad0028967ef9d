"""Cut the rows of an area into the stretches that no column boundary may divide."""

from __future__ import annotations

from bisect import bisect_left
from itertools import pairwise, takewhile
from math import inf

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_INDENT_EM
from afpdf.organizer.tables.area import Area
from afpdf.organizer.tables.content import CURRENCY, is_number, is_one_value, is_value
from afpdf.organizer.tables.measures import (
    MIN_CELL_GAP_EM,
    SLACK_PT,
)
from afpdf.organizer.tables.structure.gaps import find_gutters
from afpdf.organizer.types.line import MIN_SPACE_EM, Line

# A space in a fixed-pitch font is 0.6 em.
MIN_MONOSPACE_CELL_GAP_EM = 0.75
# Fragments closer than this are one text. It is a little under the gap that parts cells, so that those stay apart.
MAX_CHUNK_GAP_EM = 0.405


class Chunk(Struct, gc=False):
    """A stretch of a row that no white space divides. No column starts before its `reach`."""

    x0: float
    x1: float
    text: str
    reach: float = 0.0


def chunks_of(area: Area, row: list[Line], abutting: list[float]) -> list[Chunk]:
    chunks: list[Chunk] = []
    for line in row:
        parts = [line]
        if " " in line.text and not line.turned:
            least = (MIN_MONOSPACE_CELL_GAP_EM if line.font.monospace else MIN_CELL_GAP_EM) * line.size
            if line.text[-1] in "$€£¥" and is_number(line.text):  # the sign of the next column
                least = MIN_SPACE_EM * line.size
            if gaps := area.sheet.glyphs.gaps(line, least):
                parts = area.sheet.glyphs.split(line, [(low + high) / 2 for low, high in gaps])
        if inner := abutting and [x for x in abutting if line.x0 < x < line.x1]:
            parts = [piece for part in parts for piece in area.sheet.glyphs.split(part, inner)]
        for part in parts:
            if chunks and _joins(chunks[-1], part) and not any(chunks[-1].x1 <= x <= part.x0 for x in abutting):
                chunks[-1] = Chunk(chunks[-1].x0, max(chunks[-1].x1, part.x1), f"{chunks[-1].text} {part.text}")
            else:
                chunks.append(Chunk(part.x0, part.x1, part.text))
    return chunks


def _joins(chunk: Chunk, part: Line) -> bool:
    """The sign of a currency belongs to its number at any distance. A code that stands far off is a label."""
    gap = part.x0 - chunk.x1
    if gap >= MAX_CHUNK_GAP_EM * part.size and (
        not is_one_value(chunk.text, part.text) or (chunk.text[0].isalpha() and gap > MAX_INDENT_EM * part.size)
    ):
        return False
    return not (CURRENCY.fullmatch(part.text) and is_number(chunk.text))


def has_values(row: list[Chunk]) -> bool:
    return any(is_value(chunk.text) for chunk in row[1:])


def reach_columns(rows: list[list[Chunk]]) -> None:
    """Let a header reach its values, which are flush right, where it is centred in a wide column and clear of them."""
    head = list(takewhile(lambda row: not has_values(row), rows))
    labels = next((row for row in reversed(head) if len(row) > 1), None)
    body = [chunk for row in rows[len(head) :] if has_values(row) for chunk in row] if labels else []
    clear = [one for one in find_gutters([one.x0 for one in body], [one.x1 for one in body]) if not one.crossed]
    lows = [*[gutter.low for gutter in clear], inf]
    for chunk, after in pairwise([*labels, Chunk(inf, inf, "")]) if labels else ():
        at = bisect_left(lows, chunk.x0)
        if at and chunk.x1 < clear[at - 1].high and after.x0 >= min(lows[at], max([one.x1 for one in body])):
            chunk.reach = clear[at - 1].high + SLACK_PT
