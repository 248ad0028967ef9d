"""Join the fragments of each printed line, without joining across a gutter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import median

from msgspec.structs import replace

from afpdf.model.evidence import NO_MCID
from afpdf.organizer.sheets.ink import FRAGMENT_GAP_EM
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line, Span, join_lines, make_line, rows_of
from afpdf.organizer.text.markers import parse_marker

# A tab after a marker or label, and the loosest space of a justified line, stay under this.
MAX_TAB_EM = 4.5
# Rows this far above and below show whether a gap is a gutter.
GUTTER_REACH_EM = 6
MIN_COLUMN_WIDTH_EM = 5
ALIGNED_EM = 0.1
MIN_DROP_CAPITAL_RATIO = 1.7
# A drawn bullet is a small square shape about an em before its text.
BULLET_SIZE_RANGE_EM = (0.15, 0.7)
MAX_BULLET_GAP_EM = 2.5

_LABEL = re.compile(r"[\d.]{1,10} ?\|?|\||[*†‡§¶]+|§ ?\d+\w?|第.{1,8}|[^\W\d_]")
_FORMULA_NUMBER = re.compile(r"\([A-Z]?[.\d]{1,6}[a-z]?\)")


def join_fragments(sheet: Sheet) -> None:
    """Replace a sheet's fragments by whole lines, from top to bottom."""
    turned = [line for line in sheet.lines if line.turned]
    rows = rows_of(_with_drop_capitals([line for line in sheet.lines if not line.turned]))
    lines: list[Line] = []
    grid = _Rows(rows)
    for index, row in enumerate(rows):
        if len(row) == 1:
            lines += row
            continue
        group, reach = [row[0]], row[0]
        for fragment in row[1:]:
            if _same_line(group, reach, fragment, grid, index):
                group.append(fragment)
                reach = fragment if fragment.x1 > reach.x1 else reach
            else:
                lines.append(_merged(sheet, group))
                group, reach = [fragment], fragment
        lines.append(_merged(sheet, group))
    lines.sort(key=attrgetter("baseline"))
    sheet.lines = _with_drawn_bullets(sheet, lines) + turned


def _merged(sheet: Sheet, group: list[Line]) -> Line:
    """One line, also where a word was printed later into a gap left for it."""
    if len(group) == 1:
        return group[0]
    inserted = [b.x0 for a, b in pairwise(group) if b.x1 < a.x1 - a.size and len(b.text) < len(a.text)]
    if inserted:
        group = [part for line in group for part in sheet.ink.split(line, [x for x in inserted if x > line.x0])]
    return join_lines(group)


def _same_line(group: list[Line], left: Line, right: Line, rows: _Rows, index: int) -> bool:
    em = max(left.size, right.size)
    gap_em, rise_em = (right.x0 - left.x1) / em, abs(left.baseline - right.baseline) / em
    if gap_em < -2 and min(left.width, right.width) > 6 * em and rise_em > 0.2:
        return False
    consecutive = abs(right.spans[0].start - left.spans[-1].end) <= 1
    if gap_em < (FRAGMENT_GAP_EM if consecutive else FRAGMENT_GAP_EM / 2):
        return True
    if len(group) == 1 and _is_label(left.text) and (consecutive or not left.text.isdecimal()):
        return gap_em <= MAX_TAB_EM * (1 + consecutive)
    if _FORMULA_NUMBER.fullmatch(right.text) or (right.text.isdecimal() and right is rows.rows[index][-1]):
        return consecutive
    if rise_em > 0.25 and min(len(left.text), len(right.text)) > 3:
        return False
    close = consecutive and gap_em <= MAX_TAB_EM
    if not close and not ((consecutive or gap_em <= 2) and rows.is_bridged(left, right, index)):
        return False
    tabbed = consecutive and left.x1 - group[0].x0 <= 6 * em and not rows.wraps_below(left, right, index)
    return tabbed or not rows.is_gutter(left, right, index)


def _is_label(text: str) -> bool:
    if len(text) > 12:
        return False
    marker = parse_marker(text)
    return bool((marker and marker.text == text) or _LABEL.fullmatch(text))


class _Rows:
    """A sheet's fragments row by row, which show whether a gap is part of a gutter."""

    def __init__(self, rows: list[list[Line]]) -> None:
        self.rows = rows

    def is_gutter(self, left: Line, right: Line, index: int) -> bool:
        """Whether white space runs on from a gap, up or down, along the edge of a column."""
        for way in (-1, 1):
            edges = []
            for line in self._nearby(index, way, GUTTER_REACH_EM * right.size):
                if line.x0 < left.x1 and line.x1 > right.x0 - right.size / 2:
                    break
                if left.x1 < line.x0 < right.x0 + 2.5 * right.size and line.width > MIN_COLUMN_WIDTH_EM * line.size:
                    edges.append(line.x0)
            edges += [right.x0] if edges else []
            if any(sum(abs(edge - other) < ALIGNED_EM * right.size for other in edges) > 2 for edge in edges):
                return True
        return False

    def wraps_below(self, left: Line, right: Line, index: int) -> bool:
        """Whether the text left of a gap goes on underneath, as a note in the margin does."""
        below = self._nearby(index, 1, 1.5 * left.size)
        return any(line.x1 < right.x0 and line.x1 > left.x0 and line.text[0].islower() for line in below)

    def is_bridged(self, left: Line, right: Line, index: int) -> bool:
        """Whether a neighbouring line runs across a gap."""
        near = [line for way in (-1, 1) for line in self._nearby(index, way, 2.6 * right.size)]
        middle = (left.x1 + right.x0) / 2
        return any(line.x0 < middle < line.x1 for line in near)

    def _nearby(self, index: int, way: int, reach: float) -> Iterator[Line]:
        baseline = self.rows[index][0].baseline
        index += way
        while 0 <= index < len(self.rows) and abs(self.rows[index][0].baseline - baseline) <= reach:
            yield from self.rows[index]
            index += way


def _with_drop_capitals(lines: list[Line]) -> list[Line]:
    """Put each drop capital at the start of the first line beside it, and give the others back their margin."""
    for capital in [line for line in lines if len(line.text) <= 2 and line.text[-1].isupper()]:
        beside = [
            line
            for line in lines
            if capital.size >= MIN_DROP_CAPITAL_RATIO * line.size
            and capital.y0 < line.baseline < capital.baseline + 0.6 * line.size
            and capital.x_mid < line.x0 < capital.x1 + 1.2 * line.size
            and len(line.text) > 3
        ]
        first = min(beside, key=lambda line: line.baseline, default=None)
        if first is None or first.baseline > capital.baseline - first.size / 2:
            continue
        letters = [replace(span, look=first.spans[0].look, baseline=first.baseline) for span in capital.spans]
        lines = [make_line([*letters, *line.spans]) if line is first else line for line in lines if line is not capital]
        for line in beside:
            line.x0 = capital.x0
    return lines


def _with_drawn_bullets(sheet: Sheet, lines: list[Line]) -> list[Line]:
    """Open each line that has a dot or square drawn before it with a bullet character."""
    low, high = BULLET_SIZE_RANGE_EM
    largest = high * max((line.size for line in lines), default=0)
    shapes = sheet.graphics
    dots = [s.box for s in shapes if s.box.x1 - s.box.x0 <= largest and 0.7 < s.box.width / (s.box.height or 1) < 1.4]
    if not dots or len(dots) > len(lines):
        return lines
    usual = median(line.size for line in lines)
    for index, line in enumerate(lines):
        before = [dot for dot in dots if line.y0 < dot.y0 and dot.y1 < line.y1 and dot.x1 < line.x0]
        dot = max(before, key=lambda dot: dot.x1, default=None)
        if not dot or line.x0 - dot.x1 > MAX_BULLET_GAP_EM * line.size or not low <= dot.width / line.size <= high:
            continue
        if line.size > 1.3 * usual or parse_marker(line.text) or any(other.box.touches(dot) for other in lines):
            continue
        if sum(shape.box.touches(dot.grown(line.size / 4)) for shape in shapes) > 2:  # part of a logo or chart
            continue
        first = line.spans[0]
        at = first.start
        bullet = Span("•", at, at, dot.x0, dot.x1, line.baseline, line.look, NO_MCID, None, False, False, False)
        lines[index] = make_line([bullet, replace(first, text=" " + first.text), *line.spans[1:]])
    return lines
