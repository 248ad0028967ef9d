"""Tell the numbers that count the lines of a listing from those that are data."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from msgspec.structs import replace

from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import MAX_HEAD_LINES, MIN_COLUMN_EM, MOST, NEARLY_ALL, SMALL_TYPE
from afpdf.organizer.sheets.glyphs import MAX_BASELINE_STEP_EM
from afpdf.organizer.types.line import MIN_RISE_EM, Line, Span, join_lines, rows_of
from afpdf.organizer.types.sheet import Sheet

# Numbers count every line or every fifth one.
STEPS = (1, 5)

_STATEMENT = re.compile(r"[={}]|\w ?\( ?\)|\w\(|\) ?[:;]$")


class Listings:
    """A sheet's fragments, which show what stands beside a column of numbers."""

    def __init__(self, sheet: Sheet) -> None:
        self._lines = sheet.lines
        self._index = BoxIndex(sheet.lines)

    def numbers_in(self, column: list[Line]) -> list[Line]:
        """Those of a column that count lines of code. Code in a text face is marked as monospace from here on."""
        return [line for run in _runs(column) if self._count_code(run) for line in run]

    def marks_notes(self, column: list[Line]) -> bool:
        """Whether most numbers are raised before the text that follows them."""
        return sum(map(self._is_raised, column)) > MOST * len(column)

    def _is_raised(self, number: Line) -> bool:
        if not number.text.isdecimal():
            return number.spans[0].shift > 0
        near = self._index.touching(number.box._replace(x1=number.x1 + number.size))
        drops = [(x.baseline - number.baseline) / x.size for x in near if x.x0 > number.x0]
        return MIN_RISE_EM <= min(drops, key=abs, default=0) < MAX_BASELINE_STEP_EM

    @cached_property
    def _has_monospace(self) -> bool:
        return any(line.spans[-1].font.monospace for line in self._lines)

    def _count_code(self, run: list[Line]) -> bool:
        """Whether numbers stand before code, and are no data: their type differs, or they count empty lines."""
        if len(run) <= MAX_HEAD_LINES and not self._has_monospace:
            return False
        code = [span for line in run if (span := self._text_after(line))]
        if len(code) < 2:
            return False
        number, font = run[0].spans[0].font, code[0].font
        indented = any(abs(span.x0 - code[0].x0) > font.size for span in code)
        if sum([span.font.monospace for span in code]) < NEARLY_ALL * len(code):
            return indented and len(run) > MAX_HEAD_LINES and self._mark_as_code(run)
        set_off = number.size < SMALL_TYPE * font.size or (indented and all(span.font != number for span in code))
        return set_off or len(code) < len(run)

    def _text_after(self, number: Line) -> Span | None:
        """What follows a number on its baseline. The mark of a note stands higher."""
        if not number.text.isdecimal():
            first, *rest = number.spans
            return rest[0] if first.text.isdecimal() and first.shift <= 0 else first
        near = self._index.touching(number.box._replace(x1=number.x1 + MIN_COLUMN_EM * number.size))
        level = [x for x in near if x.x0 > number.x0 and abs(x.baseline - number.baseline) < MIN_RISE_EM * x.size]
        return min(level, key=attrgetter("x0")).spans[0] if level else None

    def _mark_as_code(self, run: list[Line]) -> bool:
        """Mark the lines if they are statements without mathematics. LaTeX's listings default to the text face."""
        first, last = run[0], run[-1]
        level = self._index.between(first.y_mid, last.y_mid)
        rows = rows_of(line for line in level if line.order >= first.order and line.x1 > first.x0)
        # The lines of a column further right were printed after all of these.
        rows = [[x for x in row if x.order < last.order or (row is rows[-1] and _is_near(x, last))] for row in rows]
        texts = [join_lines(row).text for row in rows if row and not (len(row) == 1 and row[0].text.isdecimal())]
        spans = [span for row in rows for line in row for span in line.spans]
        if len(rows) > len(run) or sum([bool(_STATEMENT.search(text)) for text in texts]) <= MOST * len(texts):
            return False
        if not any(text[-1] in "{;:" for text in texts):
            return False  # a table of settings opens no block and ends no statement
        if any(span.shift or (span.font.italic and len(span.text.strip()) == 1) for span in spans):
            return False
        for span in spans:
            span.font = replace(span.font, monospace=True)
        for row in rows:
            for line in row:
                line.font = replace(line.font, monospace=True)
        return True


def _is_near(line: Line, number: Line) -> bool:
    return line.x0 - number.x1 < MIN_COLUMN_EM * line.size


def _runs(column: list[Line]) -> Iterator[list[Line]]:
    """The stretches of a column in which the numbers count up."""
    values, fifth = [int(line.text.partition(" ")[0]) for line in column], STEPS[-1]
    ends = [at for at, (a, b) in enumerate(pairwise(values), 1) if b != a + 1 and b != a - a % fifth + fifth]
    return (column[start:end] for start, end in pairwise([0, *ends, len(column)]) if end - start > 1)
