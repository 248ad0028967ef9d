"""Find the numbers printed in the margin beside the lines of a bill or manuscript."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line

MIN_NUMBERS = 4
MIN_NUMBERED_PAGES = 2
# Numbers count every line or every fifth one.
STEPS = (1, 5)
# Numbered lines are consecutive lines of prose, so many open in mid-sentence; list items and table rows do not.
MIN_MID_SENTENCE_SHARE = 0.25
MAX_CELLS_PER_ROW = 1.7

_LEADING_NUMBER = re.compile(r"\d{1,4}(?= |$)")


def take_line_numbers(sheets: Sequence[Sheet]) -> list[tuple[Sheet, Line]]:
    """Remove the line numbers and return them. A page with only a few goes by where the other pages have theirs."""
    columns = [(sheet, column) for sheet in sheets for column in _number_columns(sheet)]
    sure = [len(column) >= MIN_NUMBERS and _counts_lines(sheet, column) for sheet, column in columns]
    places = Counter(round(column[0].x0) for (_, column), found in zip(columns, sure, strict=True) if found)
    return [
        (sheet, _take_number(sheet, line))
        for (sheet, column), found in zip(columns, sure, strict=True)
        if found or (places[round(column[0].x0)] >= MIN_NUMBERED_PAGES and _step(column))
        for line in column
    ]


def _number_columns(sheet: Sheet) -> Iterable[list[Line]]:
    """The lines that open with a number, grouped by where they start, from top to bottom."""
    candidates = [line for line in sheet.lines if line.text[0].isdecimal() and _LEADING_NUMBER.match(line.text)]
    columns: list[list[Line]] = []
    for line in sorted(candidates, key=lambda line: line.x0):
        if not columns or line.x0 - columns[-1][0].x0 > 1.1 * line.size:
            columns.append([])
        columns[-1].append(line)
    return (sorted(column, key=lambda line: line.baseline) for column in columns)


def _take_number(sheet: Sheet, line: Line) -> Line:
    cut = [] if line.text.isdecimal() else [sheet.ink.x_at(line, line.text.index(" ") + 1)]
    number, *rest = sheet.ink.split(line, cut)
    at = sheet.lines.index(line)
    sheet.lines[at : at + 1] = rest
    return number


def _step(column: list[Line]) -> int:
    """By how much the numbers rise, or 0 if they do not count lines."""
    steps = [b - a for a, b in pairwise(int(line.text.partition(" ")[0]) for line in column)]
    step = max(STEPS, key=steps.count)
    return step if steps.count(step) >= 0.9 * len(steps) else 0


def _counts_lines(sheet: Sheet, column: list[Line]) -> bool:
    step = _step(column)
    if not step or sheet.is_boxed(column[0]):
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
    if len({round(line.baseline) for line in beside}) > 1.5 * lines_counted:
        return False
    if step > 1:
        return lines_counted / MAX_CELLS_PER_ROW <= len({round(line.baseline) for line in beside}) + 2
    phrases = sum(" " in text for text in texts)
    return phrases <= MAX_CELLS_PER_ROW * lines_counted and mid_sentence >= MIN_MID_SENTENCE_SHARE * phrases > 0
