"""Boxes for /ActualText. PDFium deals its letters out over the ink of the span's first text object only."""

from __future__ import annotations

from collections.abc import Callable
from itertools import cycle
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from afpdf.engine.bidi import has_right_to_left
from afpdf.engine.native import Ints, rows_of
from afpdf.engine.objects import Objects
from afpdf.engine.runs import Runs
from afpdf.engine.table import GlyphTable
from afpdf.model.evidence import GlyphFlag

# Less than any space between words.
MAX_TOUCHING_EM = 0.12

_Row = TypeVar("_Row")


class _Letter(NamedTuple):
    row: int
    run: int
    code: int
    left: float
    right: float


class _Member(NamedTuple):
    """A run in a span."""

    x: float
    y: float
    right: float


def fit_replacements(objects: Objects, runs: Runs, table: GlyphTable) -> GlyphTable:
    """Stretch replacement text over all that it replaces on its line, and give it once."""
    spans = objects.spans[runs.rows]
    replaced = rows_of(spans)
    if not len(replaced):
        return table
    rights = objects.bounds(runs.rows[replaced])[:, 2]
    members = _by_span(spans[replaced], _Member, *runs.origins[:, replaced], rights)
    rows = rows_of(spans[table.runs])
    columns = rows, table.runs[rows], table.codes[rows], table.boxes[rows, 0], table.boxes[rows, 2]
    mixed = has_right_to_left(table.codes[rows])
    repeated: list[int] = []
    for span, listed in _by_span(spans[table.runs[rows]], _Letter, *columns).items():
        run = listed[0].run
        letters = [letter for letter in listed if letter.run == run]
        # PDFium repeats the text when another object comes between those of a span.
        if any(one.code != other.code for one, other in zip(listed, cycle(letters))):
            continue
        repeated += [letter.row for letter in listed[len(letters) :]]
        setting, y = runs.settings[runs.setting_ids[run]], runs.origins.item(1, run)
        if setting.angle == 0 and runs.setting_ids[run] not in table.vertical:
            on_line = [member for member in members[span] if abs(member.y - y) < setting.size_pt / 2]
            reverse = mixed and has_right_to_left(np.array([letter.code for letter in letters]))
            _stretch(table, letters, min(m.x for m in on_line), max(m.right for m in on_line), right_to_left=reverse)
    if repeated:
        table = table.select(np.delete(np.arange(len(table.runs)), repeated))
    in_span = spans[table.runs] != 0
    after = rows_of(in_span[:-1] | in_span[1:]) + 1
    left, top, _, bottom = table.boxes.take(after, 0).T
    gaps = (left - table.boxes[after - 1, 2]) / (bottom - top)
    table.flags[after[(gaps < MAX_TOUCHING_EM) & (gaps > -1)]] &= ~GlyphFlag.GAP_BEFORE
    return table


def _by_span(spans: Ints, kind: Callable[..., _Row], *columns: NDArray[Any]) -> dict[int, list[_Row]]:
    groups: dict[int, list[_Row]] = {}
    for span, row in zip(spans.tolist(), map(kind, *(column.tolist() for column in columns)), strict=True):
        groups.setdefault(span, []).append(row)
    return groups


def _stretch(table: GlyphTable, letters: list[_Letter], left: float, right: float, *, right_to_left: bool) -> None:
    low, high = min(letter.left for letter in letters), max(letter.right for letter in letters)
    left, right = min(left, low), max(right, high)
    if right_to_left:
        # PDFium lays the letters out from the left. Sharing one box, as those of a ligature do, keeps their order.
        rows = [letter.row for letter in letters]
        table.codes[rows] = [letter.code for letter in sorted(letters, key=attrgetter("left"))]
        table.boxes[rows, ::2] = left, right
        return
    for letter in letters:
        table.boxes[letter.row, 0] = left + (letter.left - low) / (high - low or 1) * (right - left)
        table.boxes[letter.row, 2] = left + (letter.right - low) / (high - low or 1) * (right - left)
