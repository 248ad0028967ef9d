"""Boxes for /ActualText. PDFium starts all its letters at the origin of the span's first text object."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, cycle
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from afpdf.engine.pdfium.native import Ints, rows_where
from afpdf.engine.pdfium.objects import Objects
from afpdf.engine.text.bidi import has_right_to_left
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.text_objects import TextObjects
from afpdf.model.evidence import GlyphFlag

# Less than any space between words.
MAX_TOUCHING_EM = 0.12
# A usual space between words. A space in replacement text is no wider, or it would part the line.
SPACE_EM = 0.3

_Row = TypeVar("_Row")


class _Letter(NamedTuple):
    row: int
    text_id: int
    code: int
    is_spaced: bool
    x0: float
    y0: float
    x1: float
    y1: float


class _Member(NamedTuple):
    """A text object in a span."""

    x: float
    y: float
    x0: float
    y0: float
    x1: float
    y1: float


def fit_replacements(objects: Objects, text_objects: TextObjects, table: GlyphTable) -> GlyphTable:
    """Stretch replacement text over all that it replaces on its line, and give it once."""
    spans = objects.spans[text_objects.rows]
    replaced = rows_where(spans)
    if not len(replaced):
        return table
    members = _by_span(
        spans[replaced], _Member, *text_objects.origins[:, replaced], *objects.bounds(text_objects.rows[replaced]).T
    )
    rows = rows_where(spans[table.text_ids])
    columns = rows, table.text_ids[rows], table.codes[rows], table.flags[rows] != 0, *table.boxes[rows].T
    mixed = has_right_to_left(table.codes[rows])
    repeated: list[int] = []
    for span, listed in _by_span(spans[table.text_ids[rows]], _Letter, *columns).items():
        text_id = listed[0].text_id
        letters = [letter for letter in listed if letter.text_id == text_id]
        # PDFium repeats the text when another object comes between those of a span.
        if any(one.code != other.code for one, other in zip(listed, cycle(letters))):
            continue
        repeated += [letter.row for letter in listed[len(letters) :]]
        state = text_objects.states[text_objects.state_ids[text_id]]
        angle = (state.angle + 90 * (text_objects.state_ids[text_id] in table.vertical)) % 360
        if angle % 90:
            continue
        start, end = _extent(letters, members[span], text_objects.origins[:, text_id].tolist(), angle, state.size_pt)
        if angle == 0 and mixed and has_right_to_left(np.array([letter.code for letter in letters])):
            # PDFium lays the letters out from the left. Sharing one box, as those of a ligature do, keeps their order.
            own = [letter.row for letter in letters]
            table.codes[own] = [letter.code for letter in sorted(letters, key=attrgetter("x0"))]
            table.boxes[own, ::2] = start, end
        else:
            _deal_out(table, letters, start, end, angle, state.size_pt)
        if len(letters) == 1 and not chr(letters[0].code).isalnum():  # a tall bracket or a wide brace, set in pieces
            _, _, x0, y0, x1, y1 = zip(*members[span], strict=True)
            table.inks[letters[0].row] = min(x0), min(y0), max(x1), max(y1)
    if repeated:
        table = table.select(np.delete(np.arange(len(table.text_ids)), repeated))
    in_span = spans[table.text_ids] != 0
    after = rows_where(in_span[:-1] | in_span[1:]) + 1
    left, top, _, bottom = table.boxes.take(after, 0).T
    gaps = (left - table.boxes[after - 1, 2]) / (bottom - top)
    table.flags[after[(gaps < MAX_TOUCHING_EM) & (gaps > -1)]] &= ~GlyphFlag.GAP_BEFORE
    return table


def _by_span(spans: Ints, kind: Callable[..., _Row], *columns: NDArray[Any]) -> dict[int, list[_Row]]:
    groups: dict[int, list[_Row]] = {}
    for span, row in zip(spans.tolist(), map(kind, *(column.tolist() for column in columns)), strict=True):
        groups.setdefault(span, []).append(row)
    return groups


def _extent(
    letters: list[_Letter], members: list[_Member], origin: list[float], angle: int, size: float
) -> tuple[float, float]:
    """The least and the greatest coordinate, along the line, of what a span covers on its first line."""
    if angle % 180:
        edges = [(m.y, m.y0, m.y1) for m in members if abs(m.x - origin[0]) < size / 2]
        edges += [(letter.y0, letter.y0, letter.y1) for letter in letters]
    else:
        edges = [(m.x, m.x0 if angle else m.x, m.x1) for m in members if abs(m.y - origin[1]) < size / 2]
        edges += [(letter.x0, letter.x0, letter.x1) for letter in letters]
    return min(map(min, edges)), max(map(max, edges))


def _deal_out(table: GlyphTable, letters: list[_Letter], low: float, high: float, angle: int, size: float) -> None:
    """Give each letter an equal share of the line from `low` to `high`."""
    spaces = list(accumulate((letter.is_spaced for letter in letters[1:]), initial=0))
    space = min((high - low) / (len(letters) + spaces[-1]), SPACE_EM * size)
    width = (high - low - spaces[-1] * space) / len(letters)
    axis = angle // 90 % 2
    for place, (letter, before) in enumerate(zip(letters, spaces, strict=True)):
        offset = place * width + before * space
        start = low + offset if angle < 180 else high - offset - width
        table.boxes[letter.row, axis], table.boxes[letter.row, axis + 2] = start, start + width
