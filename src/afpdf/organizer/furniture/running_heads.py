"""Decide which rows at the top and bottom of each sheet are its header and footer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from afpdf.organizer.furniture.edge_rows import (
    MARGIN_ZONE_SHARE,
    MAX_HEAD_PARTS,
    MIN_PAGES_FOR_REPETITION,
    PAGE_NUMBER,
    Edge,
    EdgeRow,
    body_depths,
    edge_rows,
)
from afpdf.organizer.furniture.repetition import mark_running
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.captions import caption_kind
from afpdf.organizer.text.markers import parse_marker
from afpdf.organizer.text.measures import DISPLAY_TYPE, LARGE_TYPE, LARGER_TYPE, median

# A page number outside the margin proper stands well clear of the text, unlike the last cell of a column.
MIN_FOLIO_CLEARANCE_EM = 1.5
# Text outside the usual body area lies at least a line beyond it.
MIN_OUTSIDE_BODY_EM = 1.2
# The parts of a running head lie further apart than a heading and its number.
MIN_PART_GAP_EM = 2
# Without repetition, type as large as the body must lie in the outer half of the margin, and this clear of the text.
MIN_LONE_CLEARANCE_EM = 2


def running_heads(sheets: Sequence[Sheet], edge: Edge, body_size: float) -> list[EdgeRow]:
    margins = [edge_rows(sheet, edge) for sheet in sheets]
    mark_running(margins)
    depths = body_depths(margins)
    body_depth = median(depths) if len(depths) >= MIN_PAGES_FOR_REPETITION else None
    return [row for rows in margins for row in _furniture_rows(rows, body_size, body_depth)]


def _furniture_rows(rows: list[EdgeRow], body_size: float, body_depth: float | None) -> list[EdgeRow]:
    """The outer rows that are furniture: those up to the last that is, provided white space follows."""
    count = 0
    for index, row in enumerate(rows):
        if _is_furniture(row, body_size, body_depth, outermost=index == count):
            if row.stands_clear or _is_sure(row):
                count = index + 1
        elif row.size > LARGE_TYPE * body_size or not any(x.running and x.repeats for x in rows[index + 1 :]):
            break
    return rows[:count]


def _is_sure(row: EdgeRow) -> bool:
    """Furniture even where it is set close to the body. A table's header row also repeats, but has many cells."""
    return (row.running and row.repeats and len(row.lines) <= MAX_HEAD_PARTS) or row.is_page_number


def _is_furniture(row: EdgeRow, body_size: float, body_depth: float | None, *, outermost: bool) -> bool:
    first = row.lines[0]
    if _is_float_or_note(row):
        return False
    if row.running and row.repeats:  # slides and forms repeat their headings too, but lower down and in larger type
        return row.in_margin or row.size <= LARGER_TYPE * body_size or not first.look.bold
    if parse_marker(first.text) and not row.is_page_number:
        return False
    if row.running:
        return row.size <= DISPLAY_TYPE * body_size
    if row.in_margin and all(line.spans[0].artifact for line in row.lines):
        return True
    return row.size <= LARGE_TYPE * body_size and _is_placed_apart(row, body_size, body_depth, outermost=outermost)


def _is_float_or_note(row: EdgeRow) -> bool:
    first = row.lines[0]
    is_table_row = not (row.repeats and len(row.lines) < MAX_HEAD_PARTS) and row.tabular
    is_note = first.spans[0].shift > 0 and not row.repeats
    return is_table_row or is_note or caption_kind(first.text) is not None


def _is_placed_apart(row: EdgeRow, body_size: float, body_depth: float | None, *, outermost: bool) -> bool:
    """Whether a row that does not repeat is furniture by its place and size."""
    first, last = row.lines[0], row.lines[-1]
    if row.is_page_number:
        return outermost and (row.in_margin or row.clearance_em >= MIN_FOLIO_CLEARANCE_EM)
    if first.text[0] in "*†‡":
        return False
    if body_depth is not None:
        return row.in_margin and row.size <= body_size and row.depth < body_depth - MIN_OUTSIDE_BODY_EM * row.size
    if len(row.lines) > 1 and (PAGE_NUMBER.fullmatch(last.text) or PAGE_NUMBER.fullmatch(first.text)):
        return _is_head_with_page_number(row, outermost=outermost)
    return row.in_margin and last.text[-1] != "." and (row.size < body_size or _is_far_out(row))


def _is_head_with_page_number(row: EdgeRow, *, outermost: bool) -> bool:
    """Whether a row with a number at one end is a running head, and not a numbered heading."""
    if len(row.lines) > MAX_HEAD_PARTS + 1:
        return False
    if max(b.x0 - a.x1 for a, b in pairwise(row.lines)) > MIN_PART_GAP_EM * row.size:
        return row.in_margin or outermost
    return row.in_margin and not row.lines[0].look.bold


def _is_far_out(row: EdgeRow) -> bool:
    at_edge = row.depth < MARGIN_ZONE_SHARE / 2 * row.sheet.frame.height
    return at_edge and row.clearance_em > MIN_LONE_CLEARANCE_EM and not row.lines[0].look.bold
