"""Find the numbers printed in the margin beside the lines of a bill, a manuscript or a listing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from afpdf.organizer.furniture.edge_rows import MIN_MID_SENTENCE_SHARE, MIN_PAGES_FOR_REPETITION
from afpdf.organizer.furniture.listing_numbers import STEPS, Listings
from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import MIN_INDENT_EM, NEARLY_ALL, POSTER_TYPE, SMALL_TYPE
from afpdf.organizer.sheets.profile import PITCH_RANGE_EM
from afpdf.organizer.types.line import Line, box_of, same_size
from afpdf.organizer.types.sheet import Sheet

# So many numbers show that a page's lines are counted.
MIN_NUMBERS = 4
# Small numbers need no other sign when there are this many.
MIN_FINE_NUMBERS = 12
# Numbers that are ranged right start up to two digits apart.
MAX_NUMBER_SHIFT_EM = 1.1
# Headings and scripts add baselines and phrases, up to this many in all for each counted line. A table has more.
MAX_PARTS_PER_LINE = 1.6

_X0, _BASELINE = attrgetter("x0"), attrgetter("baseline")
_LEADING_NUMBER = re.compile(r"\d{1,4}(?= |$)")


def take_line_numbers(sheets: Sequence[Sheet]) -> list[tuple[Sheet, Line]]:
    """Remove the line numbers and return them. A page with only a few goes by where the other pages have theirs."""
    found, columns, rulers = [], [], 0
    for sheet in sheets:
        listings = Listings(sheet)
        for column in _number_columns(sheet):
            if len(column) > 1 and (of_code := listings.numbers_in(column)):
                found += [(sheet, number) for number in _take_numbers(sheet, of_code)]
                taken = set(of_code)
                column = [line for line in column if line not in taken]
            if ruler := _ruler(sheet, column, MIN_NUMBERS if rulers < MIN_PAGES_FOR_REPETITION - 1 else 2):
                columns.append((sheet, ruler, True))
                rulers += 1
            elif column and (step := _step(column)) and not listings.marks_notes(column):
                columns.append((sheet, column, len(column) >= MIN_NUMBERS and _counts_lines(sheet, column, step)))
    places = Counter(round(column[0].x0) for _, column, sure in columns if sure)
    return found + [
        (sheet, number)
        for sheet, column, sure in columns
        if sure or places[round(column[0].x0)] >= MIN_PAGES_FOR_REPETITION - 1
        for number in _take_numbers(sheet, column)
    ]


def _take_numbers(sheet: Sheet, column: list[Line]) -> list[Line]:
    numbers, rests = [], {}
    for line in column:
        cut = [] if line.text.isdecimal() else [sheet.glyphs.x_at(line, line.text.index(" ") + 1)]
        number, *rests[line] = sheet.glyphs.split(line, cut)
        numbers.append(number)
    sheet.lines = [rest for line in sheet.lines for rest in rests.get(line, [line])]
    return numbers


def _number_columns(sheet: Sheet) -> list[list[Line]]:
    """The lines that open with a number, grouped by where they start, from top to bottom."""
    candidates = [line for line in sheet.lines if line.text[0].isdecimal() and _LEADING_NUMBER.match(line.text)]
    columns: list[list[Line]] = []
    for line in sorted(candidates, key=_X0):
        if not columns or line.x0 - columns[-1][0].x0 > MAX_NUMBER_SHIFT_EM * line.size:
            columns.append([])
        columns[-1].append(line)
    for column in columns:
        column.sort(key=_BASELINE)
    return columns


def _step(column: list[Line]) -> int:
    """By how much the numbers rise, or 0 if they do not count lines."""
    steps = [b - a for a, b in pairwise(int(line.text.partition(" ")[0]) for line in column)]
    step = max(STEPS, key=steps.count)
    return step if steps.count(step) >= NEARLY_ALL * len(steps) else 0


def _counts_lines(sheet: Sheet, column: list[Line], step: int) -> bool:
    if sheet.is_boxed(column[0]):
        return False
    members = set(column)
    top, bottom = column[0].y0, column[-1].y1
    beside = [line for line in sheet.horizontal_lines if line not in members and top <= line.y_mid <= bottom]
    if _is_fine_print(column, beside):
        return True
    lines_counted = step * (len(column) - 1) + 1
    baselines = len({round(line.baseline) for line in beside})
    if not _is_in_margin(column, beside) or baselines > MAX_PARTS_PER_LINE * lines_counted:
        return False
    if step > 1:  # the first and last line may be joined to their numbers
        return lines_counted / MAX_PARTS_PER_LINE <= baselines + 2
    texts = [line.text for line in beside if line.size < POSTER_TYPE * column[0].size]
    texts += [line.text.partition(" ")[2] for line in column]
    phrases = [text for text in texts if " " in text]
    mid_sentence = sum(text[0].islower() for text in phrases)
    is_prose = mid_sentence >= MIN_MID_SENTENCE_SHARE * len(phrases)
    return is_prose and 0 < len(phrases) <= MAX_PARTS_PER_LINE * lines_counted


def _ruler(sheet: Sheet, column: list[Line], least: int) -> list[Line]:
    """Numbers for every fifth line that stand where their values say, as in the gutter of a patent. Some may lack."""
    if len(column) < least:
        return []
    numbers = [line for line in column if line.text.isdecimal() and int(line.text) % STEPS[-1] == 0]
    if len(numbers) < least or sheet.is_boxed(numbers[0]):
        return []
    rises = [(int(b.text) - int(a.text), b.baseline - a.baseline) for a, b in pairwise(numbers)]
    pitches = [drop / lines if lines > 0 else 0 for lines, drop in rises]
    low, high = PITCH_RANGE_EM
    if not low < min(pitches) / numbers[0].size < high or not same_size(min(pitches), max(pitches)):
        return []
    box, members = box_of(numbers), set(numbers)
    beside = [line for line in sheet.horizontal_lines if line not in members and box.y0 <= line.y_mid <= box.y1]
    is_filled = len(beside) >= int(numbers[-1].text) - int(numbers[0].text)
    return numbers if is_filled and all(side_by_side(line, box) for line in beside) else []


def _is_fine_print(column: list[Line], beside: list[Line]) -> bool:
    """Whether many numbers stand alone in much smaller type than the text, which is how manuscripts are numbered."""
    if len(column) < MIN_FINE_NUMBERS or not beside or not all(line.text.isdecimal() for line in column):
        return False
    box = box_of(column)
    if any(0 <= line.x0 - box.x1 < line.size / 2 for line in beside):
        return False  # they are the marks of notes
    crossed = not all(side_by_side(line, box) for line in beside)
    return not crossed and column[0].size < SMALL_TYPE * max(beside, key=lambda line: line.width).size


def _is_in_margin(column: list[Line], beside: list[Line]) -> bool:
    """Whether all other text stays clear of the numbers, on one side of them."""
    left, right = min(line.x0 for line in column), min(line.x1 for line in column)
    if any(line.x0 < left + MIN_INDENT_EM * column[0].size and line.x1 > left for line in beside):
        return False
    return all(line.x0 >= left for line in beside) or all(line.x1 <= right for line in beside)
