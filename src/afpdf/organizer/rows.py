"""Join the fragments of each printed line, without joining across a gutter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from afpdf.model.evidence import NO_MCID
from afpdf.organizer.ink import FRAGMENT_GAP_EM
from afpdf.organizer.line import Line, Span, join_lines, make_line, rows_of
from afpdf.organizer.markers import parse_marker
from afpdf.organizer.sheet import Sheet

# A tab after a marker or label, and the loosest space of a justified line, stay under this.
MAX_TAB_EM = 4.5
# Rows this far above and below show whether a gap is a gutter.
GUTTER_REACH_EM = 4.2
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
    for index, row in enumerate(rows):
        if len(row) == 1:
            lines += row
            continue
        group, reach = [row[0]], row[0]
        for fragment in row[1:]:
            if _same_line(group, reach, fragment, rows, index):
                group.append(fragment)
                reach = fragment if fragment.x1 > reach.x1 else reach
            else:
                lines.append(_merged(sheet, group))
                group, reach = [fragment], fragment
        lines.append(_merged(sheet, group))
    sheet.lines = _with_drawn_bullets(sheet, lines) + turned


def _merged(sheet: Sheet, group: list[Line]) -> Line:
    """One line, also where a word was printed later into a gap left for it."""
    if len(group) == 1:
        return group[0]
    inserted = [b.x0 for a, b in pairwise(group) if b.x1 < a.x1 - a.size and len(b.text) < len(a.text)]
    if inserted:
        group = [part for line in group for part in sheet.ink.split(line, [x for x in inserted if x > line.x0])]
    return join_lines(group)


def _same_line(group: list[Line], left: Line, right: Line, rows: Sequence[list[Line]], index: int) -> bool:
    em = max(left.size, right.size)
    gap_em = (right.x0 - left.x1) / em
    if gap_em < -2 and min(left.width, right.width) > 6 * em and abs(left.baseline - right.baseline) > 0.2 * em:
        return False
    consecutive = abs(right.spans[0].start - left.spans[-1].end) <= 1
    if gap_em < (FRAGMENT_GAP_EM if consecutive else FRAGMENT_GAP_EM / 2):
        return True
    if len(group) == 1 and _is_label(left.text):
        return gap_em <= MAX_TAB_EM or (consecutive and gap_em <= 2 * MAX_TAB_EM)
    if _FORMULA_NUMBER.fullmatch(right.text) or (right.text.isdecimal() and right is rows[index][-1]):
        return consecutive
    if abs(left.baseline - right.baseline) > 0.25 * em and min(len(left.text), len(right.text)) > 3:
        return False
    verdicts = [_gap_is_gutter(left, right, rows, index, way) for way in (-1, 1)]
    if True in verdicts and (not consecutive or sum(line.width for line in group) > 6 * em):
        return False
    return (consecutive and (gap_em <= MAX_TAB_EM or False in verdicts)) or (False in verdicts and gap_em <= 2)


def _is_label(text: str) -> bool:
    if len(text) > 12:
        return False
    marker = parse_marker(text)
    return bool((marker and marker.text == text) or _LABEL.fullmatch(text))


def _gap_is_gutter(left: Line, right: Line, rows: Sequence[list[Line]], index: int, way: int) -> bool | None:
    """Whether white space goes on from a gap, up or down, along the edge of a column. None if nothing shows it."""
    middle, aligned = right.x0 - FRAGMENT_GAP_EM / 2 * right.size, 0
    index += way
    while 0 <= index < len(rows) and abs(rows[index][0].baseline - right.baseline) <= GUTTER_REACH_EM * right.size:
        for line in rows[index]:
            if line.x0 < left.x1 and line.x1 > right.x0:
                return bool(aligned)
            if abs(line.x0 - right.x0) < 0.2 * right.size or (left.x1 < line.x0 < right.x0 + 2 * right.size < line.x1):
                aligned += 1
            elif line.x0 < middle < line.x1 and not aligned:
                return False
        if aligned > 1:
            return True
        index += way
    return True if aligned and right.x0 - left.x1 > 2 * right.size else None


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
        letter = replace(capital.spans[0], text=capital.text, look=first.spans[0].look, baseline=first.baseline)
        lines = [make_line([letter, *line.spans]) if line is first else line for line in lines if line is not capital]
        for line in beside:
            line.x0 = capital.x0
    return lines


def _with_drawn_bullets(sheet: Sheet, lines: list[Line]) -> list[Line]:
    """Open each line that has a dot or square drawn before it with a bullet character."""
    low, high = BULLET_SIZE_RANGE_EM
    largest = high * max((line.size for line in lines), default=0)
    shapes = sheet.graphics
    dots = [s.box for s in shapes if s.box.x1 - s.box.x0 <= largest and 0.7 < s.box.width / (s.box.height or 1) < 1.4]
    if not dots or len(dots) > 2 * len(lines):
        return lines
    for index, line in enumerate(lines):
        before = [dot for dot in dots if line.y0 < dot.y0 and dot.y1 < line.y1 and dot.x1 < line.x0]
        dot = max(before, key=lambda dot: dot.x1, default=None)
        if not dot or line.x0 - dot.x1 > MAX_BULLET_GAP_EM * line.size or not low <= dot.width / line.size <= high:
            continue
        if parse_marker(line.text) or any(other.box.touches(dot) for other in lines):
            continue
        first = line.spans[0]
        at = first.start
        bullet = Span("•", at, at, dot.x0, dot.x1, line.baseline, line.look, NO_MCID, None, False, False, False)
        lines[index] = make_line([bullet, replace(first, text=" " + first.text), *line.spans[1:]])
    return lines
