"""Follow a table's rows beyond its rules: a header above the first, or rows below the last."""

from __future__ import annotations

from bisect import bisect_left
from itertools import takewhile
from math import inf
from operator import attrgetter

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import LARGER_TYPE
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.tables.area import Area, SheetIndex
from afpdf.organizer.tables.content import AMOUNT, is_period, is_prose, is_value
from afpdf.organizer.tables.measures import (
    ACROSS_SHARE,
    MAX_FULL_ROW_GAP_EM,
    MAX_GROUP_GAP_EM,
    MAX_LEADING_EM,
    MAX_PADDING_EM,
    MAX_ROW_GAP_EM,
    MAX_ROW_LINES,
    RULE_SLACK_EM,
)
from afpdf.organizer.tables.structure.columns import Columns
from afpdf.organizer.types.line import Line, box_of, rows_of

# Its text differs in size by no more than this ratio. A lone line that is larger at all is a heading.
MAX_SIZE_RATIO = 1.3
# The lines of one cell or caption leave less white between them than this.
MAX_WRAP_GAP_EM = 0.5


def grown(index: SheetIndex, area: Area, columns: Columns) -> Box:
    """An area's box with the rows above and below it that keep to its columns, as far as the next rule across them."""
    x0, y0, x1, y1 = area.box
    least = ACROSS_SHARE * (x1 - x0)
    outer = index.horizontal.between(-inf, y0) + index.horizontal.between(y1, inf)
    across = [one.at for one in outer if min(one.end, x1) - max(one.start, x0) > least]
    ceiling = max([y for y in across if y < y0 - area.em], default=0)
    floor = min([y for y in across if y > y1 + area.em], default=inf)
    headed = bool(area.horizontal.between(y0 - 1, y0 + 1)) and all(piece.line.font.bold for piece in columns.rows[0])
    rows = [] if headed else rows_of(index.lines_in(Box(x0, ceiling, x1, y0)))
    above = _further_rows(area, columns, rows[::-1], upwards=True)
    if columns.of_values - {0} and not (columns.are_ruled and area.horizontal.between(y0 - 1, y0 + 1)):
        above += _header(index, area, columns)
    below = _further_rows(area, columns, rows_of(index.lines_in(Box(x0, y1, x1, floor))), upwards=False)
    return Box(x0, min([y0, *[line.y0 for line in above]]), x1, max([y1, *[line.y1 for line in below]]))


def _header(index: SheetIndex, area: Area, columns: Columns) -> list[Line]:
    """The stacked headers over columns of values, and the labels between them and the first values."""
    (x0, edge, x1, _), em = area.box, area.em
    first = min(columns.of_values - {0})
    stub_end, start = columns.extents[0][1], columns.extents[first][0]
    inside = list(takewhile(lambda row: not any(is_value(piece.line.text) for piece in row[1:]), columns.rows))
    headed = {piece.first for row in inside for piece in row if piece.first}
    lines: list[Line] = []
    kept = 0
    reach = 2 * MAX_ROW_LINES * MAX_LEADING_EM * em
    for row in reversed(rows_of(index.lines_in(Box(x0, edge - reach, x1 + em, edge)))):
        own = box_of(row)
        rules = [
            one
            for one in index.horizontal.between(own.y1 - RULE_SLACK_EM * em, edge + RULE_SLACK_EM * em)
            if one.start < x1 and one.end > x0
        ]
        closed = any(one.drawn and min(one.end, x1) - max(one.start, x0) > ACROSS_SHARE * (x1 - x0) for one in rules)
        heads = [
            line
            for line in row
            if line.x0 > min(stub_end, (x0 + start) / 2)
            and line.x_mid > min(stub_end, start - em)
            and (len(row) > 1 or line.x1 > start)
        ]
        labels = [line for line in row if line not in heads]
        if edge - own.y1 > (MAX_ROW_GAP_EM if headed else MAX_GROUP_GAP_EM) * em or caption_kind(row[0].text):
            break
        if any((line.size > MAX_SIZE_RATIO * em and not line.turned) or line.x_mid > x1 + em for line in row) or any(
            line.x1 > start + em or line.x0 < x0 - MAX_GROUP_GAP_EM * em for line in labels
        ):
            break
        if any(
            (line in index.running and not line.font.bold and len(heads) == 1)
            or (line.x0 < stub_end - em and line.x_mid < start)
            for line in heads
        ) or any(AMOUNT.search(line.text) and is_value(line.text) for line in heads):
            break
        if (
            headed
            and closed
            and (not heads or (len(heads) == 1 and not is_period(heads[0].text)) or edge - own.y1 > em)
        ):
            break
        if headed and not heads and edge - own.y1 > MAX_WRAP_GAP_EM * em:
            break
        wraps = (
            not heads
            and kept == len(lines)
            and not rules
            and not headed
            and edge - own.y1 < MAX_WRAP_GAP_EM * em
            and row[0].text[-1] != "."
            and (lines[-1] if lines else columns.rows[0][0].line).text[0].islower()
        )
        lines += row
        edge = own.y0
        if heads or wraps:
            kept = len(lines)
        headed |= {bisect_left(columns.dividers, line.x_mid, key=attrgetter("at")) for line in heads}
    return lines[:kept]


def _further_rows(area: Area, columns: Columns, rows: list[list[Line]], *, upwards: bool) -> list[Line]:
    """The lines of the nearest rows, up to the last that fills several columns or wraps a cell of one that does."""
    box, em = area.box, area.em
    edge = box.y0 if upwards else box.y1
    lines: list[Line] = []
    kept = sure = 0
    for row in rows:
        own = box_of(row)
        gap = edge - own.y1 if upwards else own.y0 - edge
        places = _places(row, area, columns, spanning=upwards)
        if not places or caption_kind(row[0].text):
            return lines[: sure if upwards and gap < MAX_WRAP_GAP_EM * em else kept]
        full = len(places) > 1 and 2 * len(places) >= columns.count
        reach = MAX_FULL_ROW_GAP_EM if len(places) == columns.count and lines and not upwards else MAX_ROW_GAP_EM
        mid_sentence = not lines and any(is_prose(line) and line.text[0].islower() for line in row)
        if gap > reach * em or (mid_sentence and area.horizontal.members):
            break
        wraps = (
            (min(places) > 0 or (not upwards and row[0].text[0].islower()))
            and gap < MAX_WRAP_GAP_EM * em
            and kept == len(lines)
            and (kept > 0 or not area.horizontal.members)
        )
        edge = own.y0 if upwards else own.y1
        lines += row
        if full or wraps:
            kept = len(lines)
            sure = kept if len(places) > 1 else sure
    return lines[:kept]


def _places(row: list[Line], area: Area, columns: Columns, *, spanning: bool) -> set[int]:
    """The columns in which a row's fragments start, or none if it does not belong to the table."""
    overhang = max(area.box.x0 - row[0].x0, row[-1].x1 - area.box.x1)
    if overhang > MAX_PADDING_EM * area.em or (len(row) > 1 and all(map(is_prose, row))):
        return set()
    largest = MAX_SIZE_RATIO if len(row) > 1 else LARGER_TYPE
    places = set()
    for line in row:
        under = [at for at, (low, high) in enumerate(columns.extents) if line.x0 < high and low < line.x1]
        fits = len(under) < 2 or (spanning and under[0] > 0 and not is_prose(line))
        if not fits or not 1 / MAX_SIZE_RATIO < line.size / area.em < largest:
            return set()
        places.add(under[0] if under else bisect_left(columns.dividers, line.x_mid, key=attrgetter("at")))
    return places
