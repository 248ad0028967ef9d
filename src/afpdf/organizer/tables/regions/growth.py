"""Follow a table's rows beyond its rules: a header above the first, or rows below the last."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import takewhile
from math import inf
from operator import attrgetter

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import LARGER_TYPE, MAX_NUMBER_CHARS
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.tables.area import Area, SheetIndex
from afpdf.organizer.tables.content import AMOUNT, ends_open, is_period, is_prose, is_value
from afpdf.organizer.tables.measures import (
    ACROSS_SHARE,
    MAX_FULL_ROW_GAP_EM,
    MAX_GROUP_GAP_EM,
    MAX_LEADING_EM,
    MAX_PADDING_EM,
    MAX_ROW_GAP_EM,
    MAX_ROW_LINES,
    RULE_SLACK_EM,
    SLACK_PT,
)
from afpdf.organizer.tables.prose import MAX_INDENT_EM
from afpdf.organizer.tables.rulings import Ruling
from afpdf.organizer.tables.structure.abutting import header_walls
from afpdf.organizer.tables.structure.columns import Columns, ColumnText, has_values
from afpdf.organizer.types.line import Line, box_of, rows_of

# Its text differs in size by no more than this ratio. A lone line that is larger at all is a heading.
MAX_SIZE_RATIO = 1.3
# The lines of one cell or caption leave less white between them than this.
MAX_WRAP_GAP_EM = 0.5

_SUBCAPTION = re.compile(r"\([a-h]\) \w")


def grown(index: SheetIndex, area: Area, columns: Columns) -> Box:
    """An area's box with the rows above and below it that keep to its columns, as far as the next rule across them."""
    x0, y0, x1, y1 = area.box
    least = ACROSS_SHARE * (x1 - x0)
    outer = index.horizontal.between(-inf, y0) + index.horizontal.between(y1, inf)
    across = [one.at for one in outer if one.end - one.start > least and min(one.end, x1) - max(one.start, x0) > least]
    ceiling = max([y for y in across if y < y0 - area.em], default=0)
    floor = min([y for y in across if y > y1 + area.em], default=inf)
    if not area.vertical.members:  # the boxes of another table
        walls = [one for one in index.vertical.between(x0 - area.em, x0 + area.em) if one.drawn]
        floor = min([floor, *[one.start for one in walls if one.start > y1 - SLACK_PT]])
    closed = bool(area.horizontal.between(y0 - SLACK_PT, y0 + SLACK_PT))
    numeric = bool(columns.of_values - {0})
    head = list(takewhile(lambda row: not has_values(row), columns.rows))
    above = _header(index, area, columns, head) if numeric and not (closed and columns.are_ruled) else []
    first = columns.rows[0]
    named = columns.are_ruled and len(first) == columns.count and not any(piece.numeric for piece in first) and numeric
    headed = closed and (named or all(piece.line.font.bold for piece in first))
    if not headed and not (columns.are_numeric and (above or any(len(row) > 1 for row in head))):
        above += _further_rows(area, columns, rows_of(index.lines_in((x0, ceiling, x1, y0)))[::-1], upwards=True)
    below = _further_rows(area, columns, rows_of(index.lines_in((x0, y1, x1, floor))), upwards=False)
    return Box(x0, min([y0, *[line.y0 for line in above]]), x1, max([y1, *[line.y1 for line in below]]))


def _header(index: SheetIndex, area: Area, columns: Columns, inside: list[list[ColumnText]]) -> list[Line]:
    """The stacked headers over columns of values, and the labels under them. Some rows of it may lie `inside`."""
    (x0, edge, x1, _), em = area.box, area.em
    headed = any(piece.first for row in inside for piece in row)
    lines: list[Line] = []
    kept = 0
    families = {span.font.family for line in area.lines for span in line.spans}
    for row in reversed(rows_of(index.lines_in((x0, edge - 2 * MAX_ROW_LINES * MAX_LEADING_EM * em, x1 + em, edge)))):
        heads, own = _heads(index, area, columns, row), box_of(row)
        if heads is None or (headed and any(line.font.family not in families for line in heads)):  # a chart's labels
            break
        gap_em = (edge - own.y1) / em
        rules = index.horizontal.within(own.y1 - RULE_SLACK_EM * em, edge + RULE_SLACK_EM * em, x0, x1)
        if gap_em > MAX_GROUP_GAP_EM or (headed and not _tops_header(heads, gap_em, rules, area, columns)):
            break
        below = lines[-1] if lines else columns.rows[0][0].line
        opens_label = not rules and gap_em < MAX_WRAP_GAP_EM and row[0].text[-1] != "." and below.text[0].islower()
        if heads or (opens_label and not headed and kept == len(lines)):
            kept = len(lines) + len(row)
        lines += row
        families.update([span.font.family for line in row for span in line.spans])
        edge, headed = own.y0, headed or bool(heads)
    return lines[:kept]


def _heads(index: SheetIndex, area: Area, columns: Columns, row: list[Line]) -> list[Line] | None:
    """The fragments of a row that stand over the values, or None if it is a caption, a title, prose or other values."""
    (x0, _, x1, _), em = area.box, area.em
    stub_end, start = columns.extents[0][1], columns.extents[min(columns.of_values - {0})][0]
    heads = []
    for line in row:
        if (line.size > MAX_SIZE_RATIO * em and not line.turned) or line.x_mid > x1 + em:
            return None
        clear = line.x0 > min(stub_end, (x0 + start) / 2) and line.x_mid > min(stub_end, start - em)
        if clear and (len(row) > 1 or line.x1 > start or line.x0 > stub_end):
            heads.append(line)
        elif line.x1 > start + em or line.x0 < x0 - MAX_INDENT_EM * em:
            return None
    ends_caption = (
        len(row) == 1 and row[0].text[0].islower() and row[0].text[-1] == "." and len(row[0].text) > MAX_NUMBER_CHARS
    )
    prose = len(heads) == 1 and (ends_caption or heads[0] in index.running) and not heads[0].font.bold
    strays = any((one.x0 < stub_end - em and one.x_mid < start) or _is_amount(one) for one in heads)
    subcaption = len(row) == 1 and _SUBCAPTION.match(row[0].text)
    return None if prose or strays or subcaption or caption_kind(row[0].text) else heads


def _is_amount(line: Line) -> bool:
    return is_value(line.text) and AMOUNT.search(line.text) is not None


def _tops_header(heads: list[Line], gap_em: float, rules: list[Ruling], area: Area, columns: Columns) -> bool:
    """Whether a row is one more of a header. Over a rule right across, a lone text is a title, or else a date
    or the end of one column's header.
    """
    box = area.box
    closed = any(
        one.drawn and min(one.end, box.x1) - max(one.start, box.x0) > ACROSS_SHARE * box.width for one in rules
    )
    if not heads:
        return not closed and gap_em <= MAX_WRAP_GAP_EM
    if all(is_value(line.text) for line in heads) and len(heads) > 1:  # the ticks of a chart, or days over their months
        return gap_em < MAX_WRAP_GAP_EM and not rules
    if len(heads) > 1:
        return gap_em <= MAX_FULL_ROW_GAP_EM
    is_flush = any(
        abs(heads[0].x1 - high) < SLACK_PT and low - area.em < heads[0].x_mid for low, high in columns.extents[1:-1]
    )
    is_title = gap_em > MAX_WRAP_GAP_EM and not rules and abs(heads[0].x_mid - (box.x0 + box.x1) / 2) < area.em
    return gap_em <= MAX_ROW_GAP_EM and not is_title and (not closed or is_period(heads[0].text) or is_flush)


def _further_rows(area: Area, columns: Columns, rows: list[list[Line]], *, upwards: bool) -> list[Line]:
    """The lines of the nearest rows, up to the last that fills several columns or wraps a cell of one that does."""
    if not rows:
        return []
    box, em = area.box, area.em
    edge = box.y0 if upwards else box.y1
    lines: list[Line] = []
    kept = sure = 0
    open_ended = not upwards and not area.horizontal.between(edge - em / 2, edge + em / 2)
    ruled_off = bool(area.horizontal.members) and not open_ended
    label = next((row[0].line for row in reversed(columns.rows) if not row[0].first), None)
    for row in rows:
        own = box_of(row)
        gap = edge - own.y1 if upwards else own.y0 - edge
        places = _places(row, area, columns, spanning=upwards)
        if not places or caption_kind(row[0].text):
            return lines[: sure if upwards and gap < MAX_WRAP_GAP_EM * em else kept]
        if not upwards and len(places) > 1 and columns.are_numeric and _is_header(row):
            break
        full = len(places) > 1 and 2 * len(places) >= columns.count
        reach = MAX_FULL_ROW_GAP_EM if len(places) == columns.count and lines and not upwards else MAX_ROW_GAP_EM
        mid_sentence = not lines and any(is_prose(line) and line.text[0].islower() for line in row)
        if gap > reach * em or (mid_sentence and ruled_off):
            break
        goes_on = open_ended and columns.are_numeric and label is not None and _carries_label_on(label, row[0], columns)
        wraps = (
            (min(places) > 0 or goes_on or (not upwards and row[0].text[0].islower()))
            and gap < MAX_WRAP_GAP_EM * em
            and kept == len(lines)
            and (kept > 0 or not ruled_off)
        )
        edge = own.y0 if upwards else own.y1
        lines += row
        if full or wraps:
            kept = len(lines)
            sure = kept if len(places) > 1 else sure
    return lines[:kept]


def _is_header(row: list[Line]) -> bool:
    """Whether a row under a table of numbers opens the next one: it has no value, and carries no cells on."""
    return not any(is_value(line.text) for line in row[1:]) and not all(line.text[0].islower() for line in row)


def _carries_label_on(label: Line, line: Line, columns: Columns) -> bool:
    """Whether the last label is unfinished, or a line in its type hangs under it or had no room beside it."""
    is_full = label.x1 + line.width / len(line.text.split()) > columns.extents[1][0] - label.size
    return ends_open(label.text) or (line.font == label.font and (is_full or line.x0 > label.x0 + line.size / 2))


def _places(row: list[Line], area: Area, columns: Columns, *, spanning: bool) -> set[int]:
    """The columns in which a row's fragments start, or none if it does not belong to the table."""
    if spanning and header_walls(area, row, [low for low, _ in columns.extents]):
        return set(range(columns.count))
    overhang = max(area.box.x0 - row[0].x0, row[-1].x1 - area.box.x1)
    if overhang > MAX_PADDING_EM * area.em or (
        len(row) > 1 and row[0].x0 < columns.extents[0][1] and all(map(is_prose, row))
    ):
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
