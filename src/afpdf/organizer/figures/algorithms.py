"""Find algorithms: pseudocode that floats under or over its caption, between rules or without them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.boxes import holds_most, side_by_side
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    MAX_COMPARED,
    MAX_MARKER_GAP_EM,
    MAX_RAG_EM,
    MIN_COLUMN_EM,
    MIN_INDENT_EM,
)
from afpdf.organizer.lexicon.algorithms import LINE_NUMBER, STEP_OPENING, labels_algorithm
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import Line, box_of, join_lines, rows_of
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import make_stack

# So many of the nearest full lines show the measure of a column.
COLUMN_SAMPLE_LINES = 4
# A tall symbol parts two steps by less than this, and a float stands further from the text.
MAX_STEP_GAP_EM = 0.8

_Rows = list[list[Line]]


def take_algorithms(sheet: Sheet) -> list[Float]:
    """Their text and rules leave the sheet, so that no table, list or paragraph is made of them."""
    found = []
    for label in [line for line in sheet.lines if labels_algorithm(line.text) and not line.turned][:MAX_COMPARED]:
        if label in sheet.lines and (parts := _between_rules(sheet, label) or _without_rules(sheet, label)):
            caption, steps = (make_stack(sheet, [join_lines(row) for row in rows]) for rows in parts)
            box = box_of([*caption.lines, *steps.lines])
            sheet.take(line for rows in parts for row in rows for line in row)
            frame = Box(box.x0, box.y0, max(box.x1, _column(sheet, label).x1), box.y1).grown(label.size)
            sheet.rules = [rule for rule in sheet.rules if not holds_most(frame, rule.box)]
            found.append(Float(sheet, box, caption=caption, algorithm=steps))
    return found


def _between_rules(sheet: Sheet, label: Line) -> tuple[_Rows, _Rows] | None:
    """The caption and the steps, where rules of one length lie over the caption, under it and under the steps."""
    em = label.size
    spanning = (x.box for x in sheet.rules if x.box.x0 < label.x0 + em and x.box.x1 > label.x1 - em > x.box.x0)
    rules = sorted(spanning, key=attrgetter("y0"))
    top = next((rule for rule in rules if 0 < label.y_mid - rule.y0 < BLANK_LINE_EM * em), None)
    if top is None:
        return None
    alike = [rule.y0 for rule in rules if abs(rule.x0 - top.x0) + abs(rule.x1 - top.x1) < em]
    below = [y for y in alike if y > label.y_mid]
    if not below:
        return None
    caption = _rows_within(sheet, top, top.y0, below[0], em)
    if not caption or any(b.x0 - a.x1 > BLANK_LINE_EM * em for a, b in pairwise(caption[0])):
        return None  # a row of a table that compares algorithms
    if len(below) > 1 and not _reads_as_steps(caption[1:]):
        steps = _rows_within(sheet, top, below[0], next((y for y in below if y > below[0] + em), below[0]), em)
        if steps and (_reads_as_steps(steps) or steps[0][0].y0 - below[0] < em):
            return caption, steps
    if _reads_as_steps(caption[1:]):  # one frame holds both
        count = _caption_rows(caption, top)
        return (caption[:count], caption[count:]) if caption[count:] else None
    return None


def _rows_within(sheet: Sheet, measure: Box, top: float, bottom: float, em: float) -> _Rows:
    """The rows between two heights. Line numbers may hang in the margin."""
    hung = measure.x0 - MAX_MARKER_GAP_EM * em
    return rows_of(
        line
        for line in sheet.horizontal_lines
        if top < line.y_mid < bottom
        and (measure.x0 < line.x_mid < measure.x1 or (hung < line.x0 < measure.x0 and LINE_NUMBER.fullmatch(line.text)))
    )


def _without_rules(sheet: Sheet, label: Line) -> tuple[_Rows, _Rows] | None:
    """The caption and the steps that are set close to it, up to the white space that parts a float from the text."""
    if not label.spans[0].font.bold and ":" not in label.text and not label.text[:2].isupper():
        return None
    column = _column(sheet, label)
    rows = _rows_within(sheet, column, 0, sheet.frame.height, label.size)
    at = next((index for index, row in enumerate(rows) if label in row), None)
    if at is None:
        return None
    end = at + _caption_rows(rows[at:], column)
    above, below = _close_set(rows[at::-1])[::-1], _close_set(rows[end - 1 :])
    steps = next((steps for steps in (above, below) if _reads_as_steps(steps)), None)
    return (rows[at:end], steps) if steps else None


def _column(sheet: Sheet, label: Line) -> Box:
    """The measure of the text column that a label stands in."""
    wide = [x for x in sheet.horizontal_lines if x.width > MIN_COLUMN_EM * x.size and not side_by_side(x, label)]
    nearest = sorted(wide, key=lambda line: abs(line.baseline - label.baseline))
    if not (prose := [line for line in nearest if line is not label][:COLUMN_SAMPLE_LINES]):
        return sheet.frame.box
    return box_of([label, *prose])


def _caption_rows(rows: _Rows, measure: Box) -> int:
    """How many of these rows a caption takes: it goes on for as long as it fills them."""
    for count, (last, following) in enumerate(pairwise(rows), 1):
        em, first = last[-1].size, following[0]
        is_full = measure.x1 - last[-1].x1 < MAX_RAG_EM * em and first.y0 - last[-1].y1 < MIN_INDENT_EM * em
        if not is_full or _is_step(following):
            return count
    return len(rows)


def _close_set(rows: _Rows) -> _Rows:
    """The rows after the first, which is the caption's, until there is a blank line between two."""
    for count in range(1, len(rows)):
        a, b = box_of(rows[count - 1]), box_of(rows[count])
        reach_em = BLANK_LINE_EM if count == 1 else MAX_STEP_GAP_EM
        if max(a.y0 - b.y1, b.y0 - a.y1) > reach_em * max(line.size for line in rows[count]):
            return rows[1:count]
    return rows[1:]


def _is_step(row: Sequence[Line]) -> bool:
    first = row[0]
    return bool(LINE_NUMBER.match(first.text) or (first.spans[0].font.bold and STEP_OPENING.match(first.text)))


def _reads_as_steps(rows: _Rows) -> bool:
    return sum(map(_is_step, rows)) > 1
