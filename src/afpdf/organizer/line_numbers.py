"""Find the numbers printed in the margin beside the lines of a bill or manuscript."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from afpdf.organizer.line import Line
from afpdf.organizer.sheet import Sheet

MIN_NUMBERS = 4
# Numbers count every line or every fifth one.
STEPS = (1, 5)
# Numbered lines are consecutive lines of prose, so many open in mid-sentence; list items and table rows do not.
MIN_MID_SENTENCE_SHARE = 0.25
MAX_CELLS_PER_ROW = 1.7

_LEADING_NUMBER = re.compile(r"\d{1,4}(?= |$)")


def take_line_numbers(sheet: Sheet) -> list[Line]:
    """Remove a sheet's line numbers and return them."""
    candidates = [line for line in sheet.lines if line.text[0].isdecimal() and _LEADING_NUMBER.match(line.text)]
    if len(candidates) < MIN_NUMBERS:
        return []
    columns: dict[int, list[Line]] = defaultdict(list)
    for line in sorted(candidates, key=lambda line: line.x0):
        key = next((x for x in columns if abs(line.x0 - x) <= 1.1 * line.size), round(line.x0))
        columns[key].append(line)
    numbers: list[Line] = []
    for column in columns.values():
        column.sort(key=lambda line: line.baseline)
        if len(column) >= MIN_NUMBERS and _counts_lines(sheet, column):
            for line in column:
                cut = [] if line.text.isdecimal() else [sheet.ink.x_at(line, line.text.index(" ") + 1)]
                number, *rest = sheet.ink.split(line, cut)
                at = sheet.lines.index(line)
                sheet.lines[at : at + 1] = rest
                numbers.append(number)
    return numbers


def _counts_lines(sheet: Sheet, column: list[Line]) -> bool:
    values = [int(line.text.partition(" ")[0]) for line in column]
    steps = [b - a for a, b in pairwise(values)]
    step = max(STEPS, key=steps.count)
    if steps.count(step) < 0.9 * len(steps):
        return False
    members = set(column)
    top, bottom = column[0].y0, column[-1].y1
    left, right = min(line.x0 for line in column), min(line.x1 for line in column)
    beside = [line for line in sheet.lines if line not in members and top <= line.y_mid <= bottom and not line.turned]
    if any(line.x0 < left + column[0].size / 2 and line.x1 > left for line in beside):
        return False
    if not (all(line.x0 >= left for line in beside) or all(line.x1 <= right for line in beside)):
        return False
    texts = [line.text for line in beside if line.size < 2 * column[0].size] + [
        line.text.partition(" ")[2] for line in column if " " in line.text
    ]
    lines_counted = step * (len(column) - 1) + 1
    mid_sentence = sum(text[0].islower() for text in texts if " " in text)
    if step == 1 and len({round(line.baseline) for line in beside}) > 1.5 * lines_counted:
        return False
    phrases = sum(" " in text for text in texts)
    return phrases <= MAX_CELLS_PER_ROW * lines_counted and mid_sentence >= MIN_MID_SENTENCE_SHARE * phrases > 0
