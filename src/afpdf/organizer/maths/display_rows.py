"""The lines that form one row of a display, and its equation number."""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from afpdf.model.geometry import Box, as_box, union
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import (
    MAX_MARKER_GAP_EM,
    MAX_TAB_EM,
    MIN_PROSE_LINE_EM,
    WORD_SPACE_EM,
)
from afpdf.organizer.lexicon.equations import EQUATION_NUMBER
from afpdf.organizer.lexicon.writing_systems import EAST_ASIAN_LETTER
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.line import ROW_REACH_EM, Line, Span

# More of a row than this in upright words makes it prose, unless it is numbered or set well apart.
MAX_WORD_SHARE = 0.45
# An italic stretch up to this long is a product of variables, and a longer one a word.
MAX_VARIABLE_CHARS = 4
WORD = re.compile(
    r"(?<![\w.])(?!sin|cos|tan|log|exp|max|min|lim|det|arg)[A-Za-zÀ-ÿ]{2,}\b|[\u0400-\u1fff]|" + EAST_ASIAN_LETTER
)


class DisplayRow(Struct, eq=False):
    lines: list[Line]
    box: Box  # with its fractions and limits
    size: float
    number: Line | None = None


def full_box(line: Line) -> Box:
    top, bottom = line.y0, line.y1
    for span in line.spans:
        if span.formula:
            _, y0, _, y1 = span.formula.box
            top, bottom = y0 if y0 < top else top, y1 if y1 > bottom else bottom
    return as_box((line.x0, top, line.x1, bottom))


def spans_text(spans: Sequence[Span]) -> str:
    return "".join([span.text for span in spans])


def word_share(lines: Sequence[Line]) -> float:
    spans = [span for line in lines for span in line.spans]
    upright = "".join([" " if _is_symbol(span) else span.text for span in spans])
    return sum(map(len, WORD.findall(upright))) / len(spans_text(spans).replace(" ", ""))


def opens_with_words(line: Line) -> bool:
    return not _is_symbol(line.spans[0]) and WORD.search(line.spans[0].text) is not None


def _is_symbol(span: Span) -> bool:
    return bool(span.formula or span.shift) or (span.font.italic and len(span.text) <= MAX_VARIABLE_CHARS)


def is_number(line: Line) -> bool:
    return EQUATION_NUMBER.fullmatch(line.text) is not None and not line.spans[0].formula


def _in_turn(first: Line, second: Line) -> bool:
    return abs(second.spans[0].start - first.spans[-1].end) <= 1


def gather_row(seed: Line, lines: BoxIndex[Line], taken: set[Line], numbers: set[Line]) -> DisplayRow:
    """A line with those that go on from it on either side, and their number."""
    em = seed.size
    near = [line for line in lines.between(seed.y0 - em, seed.y1 + em) if line not in taken]
    level = [line for line in near if abs(line.baseline - seed.baseline) < WORD_SPACE_EM * em and line not in numbers]
    level.sort(key=attrgetter("x0"))
    row: list[Line] = []
    for line in level:
        if row and not (_in_turn(row[-1], line) and line.x0 - row[-1].x1 < 2 * MAX_TAB_EM * em):
            if seed in row:
                break
            row = []
        row.append(line)
    row = row or [seed]
    box = union(map(full_box, row))
    number = None if numbers.isdisjoint(near) else _number_of(row, box, [line for line in near if line not in row])
    return DisplayRow(row, box, em, number)


def _number_of(row: list[Line], box: Box, near: list[Line]) -> Line | None:
    """It stands beside the row, or between two, or under the end of one that leaves it no room."""
    baseline, em = row[0].baseline, row[0].size
    least_gap = MAX_MARKER_GAP_EM if word_share(row) else FRAGMENT_GAP_EM  # or it marks an item
    numbers = [
        line
        for line in near
        if is_number(line) and not any(_is_between(other, line, box) for other in near)
        if line.x0 > box.x1 or box.x0 - line.x1 > least_gap * em or (line.x1 > box.x1 and line.y_mid > box.y1)
    ]
    number = min(numbers, key=lambda line: (abs(line.baseline - baseline) // em, -line.x0), default=None)
    if number is None or abs(number.baseline - baseline) < ROW_REACH_EM * em:
        return number
    level = [line for line in near if line is not number and abs(line.baseline - number.baseline) < WORD_SPACE_EM * em]
    is_anothers = any(line.x1 > box.x0 and line.x0 < box.x1 for line in level)
    return None if is_anothers or word_share(row) > MAX_WORD_SHARE else number


def _is_between(line: Line, number: Line, box: Box) -> bool:
    """Whether a line of another column parts a number from a row."""
    left, right = (box.x1, number.x0) if number.x0 > box.x1 else (number.x1, box.x0)
    is_level = abs(line.baseline - number.baseline) < WORD_SPACE_EM * line.size
    return line is not number and left <= line.x0 < right and (is_level or line.width > MIN_PROSE_LINE_EM * line.size)
