"""Decide which rows at the top and bottom of each sheet are its header and footer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from afpdf.organizer.furniture.edge_rows import (
    ALTERNATE_PAGE_SHARE,
    MARGIN_ZONE_SHARE,
    MAX_HEAD_PARTS,
    MAX_ROWS,
    MIN_PAGES_FOR_REPETITION,
    PAGE_NUMBER,
    Edge,
    EdgeRow,
    edge_rows,
)
from afpdf.organizer.furniture.repetition import mark_running
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    DISPLAY_TYPE,
    FEW,
    LARGE_TYPE,
    LARGER_TYPE,
    MAX_MARKER_GAP_EM,
    MOST,
    SMALL_TYPE,
    SMALLER_TYPE,
)
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.lexicon.provisions import division_named
from afpdf.organizer.sheets.profile import USUAL_PITCH_EM
from afpdf.organizer.types.line import Line, rows_of
from afpdf.organizer.types.sheet import Sheet

# Without repetition, type as large as the body must lie in the outer half of the margin, and this clear of the text.
MIN_LONE_CLEARANCE_EM = 2
# A paragraph of more lines than this that does not recur is text, however small and far out.
MAX_IMPRINT_LINES = 3


def running_heads(sheets: Sequence[Sheet], edge: Edge, body_size: float) -> list[EdgeRow]:
    margins = [edge_rows(sheet, edge) for sheet in sheets]
    mark_running(margins, body_size)
    frame = _frame_depth(margins, body_size)
    found = [row for rows in margins for row in _furniture_rows(rows, body_size, frame)]
    return _without_titles(found, sheets, body_size) if edge == "header" else found


def _frame_depth(margins: list[list[EdgeRow]], body_size: float) -> float | None:
    """How near to the edge the body comes, if there are pages enough to tell. The first may have a masthead."""
    depths = []
    for rows in margins[1:]:
        for row in rows:
            could_be_head = row.in_margin and row.size < SMALLER_TYPE * body_size and not row.tabular
            if not (row.running or row.is_page_number or could_be_head):
                depths.append(row.depth)
                break
    if len(depths) < MIN_PAGES_FOR_REPETITION - 1:
        return None
    return sorted(depths)[int(FEW * len(depths))]


def _is_body_text(row: EdgeRow, body_size: float) -> bool:
    return row.tabular or (row.runs_on and row.size >= SMALL_TYPE * body_size)


def _furniture_rows(rows: list[EdgeRow], body_size: float, frame: float | None) -> list[EdgeRow]:
    """The outer rows that each have a proof, and that are parted from the body."""
    found: list[EdgeRow] = []
    pending: list[EdgeRow] = []  # set close to the next row, so that they go only if it does
    for index, row in enumerate(rows):
        if _is_furniture(row, body_size, frame, outermost=index == len(found)):
            pending.append(row)
            if sum(one.runs_on and not one.running for one in pending) >= MAX_IMPRINT_LINES:
                break
            if _is_parted(row):
                found += pending
                pending = []
        elif row.size > LARGE_TYPE * body_size or _is_body_text(row, body_size):
            break
        elif any(inner.running and inner.repeats for inner in rows[index + 1 :]):
            pending = []
        else:
            break
    return found


def _is_parted(row: EdgeRow) -> bool:
    """A head that repeats may be set close to the body. A table's header row also repeats, but has many cells."""
    if row.is_page_number:
        return True
    if row.runs_on and not row.counts:
        return False
    return row.stands_clear or (row.running and row.repeats and len(row.lines) <= MAX_HEAD_PARTS)


def _is_furniture(row: EdgeRow, body_size: float, frame: float | None, *, outermost: bool) -> bool:
    first = row.lines[0]
    recurs = row.running and row.repeats
    is_artifact = row.in_margin and first.spans[0].artifact and all(line.spans[0].artifact for line in row.lines)
    if _is_table_row_or_note(row) or (not recurs and (row.is_typed_in or _is_formula(row))):
        return False
    # Repetition in the margin outweighs an item's marker. Captions of long tables repeat too, so they need more.
    is_item = not (row.is_page_number or (recurs and row.in_margin)) and parse_marker(row.text)
    is_label = division_named(row.text) == "chapter"  # over its number
    if is_item or is_label or (caption_kind(first.text) and not (recurs and is_artifact)):
        return False
    if recurs:  # slides and forms repeat their headings too, but lower down and in larger type
        largest = LARGER_TYPE if first.font.bold else LARGE_TYPE
        return row.in_margin or row.is_page_number or row.size <= largest * body_size
    if row.running:
        return row.size <= DISPLAY_TYPE * body_size
    if is_artifact:
        return True
    return row.size <= LARGE_TYPE * body_size and _is_placed_apart(row, body_size, frame, outermost=outermost)


def _is_formula(row: EdgeRow) -> bool:
    return any(2 * len(span.text) > len(line.text) for line in row.lines for span in line.spans if span.formula)


def _without_titles(heads: list[EdgeRow], sheets: Sequence[Sheet], body_size: float) -> list[EdgeRow]:
    """A head that stands out, names a part of the document and echoes no heading is its title where it starts."""
    parts: dict[str, list[EdgeRow]] = defaultdict(list)
    for row in heads:
        stands_out = row.size > LARGER_TYPE * body_size or (row.lines[0].font.bold and not row.repeats)
        if stands_out and row.running and not (row.counts or row.is_page_number):
            parts[row.text].append(row)
    titles: dict[Sheet, float] = {}
    for first, *later in parts.values():
        # Slides share a title more often than parts do. Display type on most pages is a logo.
        share = MOST if first.size > DISPLAY_TYPE * body_size else ALTERNATE_PAGE_SHARE
        names_part = first.sheet is not sheets[0] and len(later) < share * len(sheets)  # and is no masthead
        names_whole = first.sheet is sheets[0] and _is_largest(first, body_size)
        if (first.templated or names_part or names_whole) and not _is_echo(first, sheets[0]):
            titles[first.sheet] = min(first.depth, titles.get(first.sheet, inf))
    return [row for row in heads if row.depth < titles.get(row.sheet, inf) or row.counts]


def _is_largest(head: EdgeRow, body_size: float) -> bool:
    """Whether a head is in display type, over a page of text that has no other title."""
    others = [line.size for line in head.sheet.lines if line not in head.lines]
    return len(others) > MAX_ROWS and head.size > max(DISPLAY_TYPE * body_size, LARGE_TYPE * max(others))


def _is_echo(head: EdgeRow, title_page: Sheet) -> bool:
    """Whether the file marks a head as no content, or it repeats a heading on its page or the document's title."""
    large = [line for line in title_page.lines if line.size > head.size] if title_page is not head.sheet else []
    own = rows_of(line for line in head.sheet.lines if line not in head.lines)
    words = _words(head.lines)
    return head.lines[0].spans[0].artifact or words in _words(large) or words in map(_words, own)


def _words(lines: list[Line]) -> str:
    return "".join(filter(str.isalpha, "".join([line.text for line in lines]).casefold()))


def _is_table_row_or_note(row: EdgeRow) -> bool:
    first = row.lines[0]
    names_page = row.counts and any(map(str.isalpha, row.text))  # unlike the years over a table
    is_head = row.repeats and (row.in_margin or names_page) and len(row.lines) < MAX_HEAD_PARTS
    is_table_row = not is_head and row.tabular
    is_note = first.spans[0].shift > 0 and not row.repeats
    return is_table_row or is_note


def _is_placed_apart(row: EdgeRow, body_size: float, frame: float | None, *, outermost: bool) -> bool:
    """Whether a row that does not repeat is furniture by its place and size."""
    first, last = row.lines[0], row.lines[-1]
    if row.is_page_number:
        return outermost and (row.in_margin or row.clearance_em >= BLANK_LINE_EM)
    if first.text[0] in "*†‡" or row.follows_heading:
        return False
    has_number = len(row.lines) > 1 and any(PAGE_NUMBER.fullmatch(line.text) for line in (first, last))
    if frame is not None:
        is_outside = row.in_margin and row.size <= body_size and row.depth < frame - USUAL_PITCH_EM * row.size
        is_small = row.size < SMALLER_TYPE * body_size
        if row.sheet.number > 1:  # only the first page has a masthead and an imprint of its own
            return has_number and (
                is_outside or (is_small and row.in_margin and bool(PAGE_NUMBER.fullmatch(last.text)))
            )
        if is_outside or not is_small:
            return is_outside and (is_small or not row.ends_sentence)
    if has_number:
        return _is_head_with_page_number(row, outermost=outermost)
    has_bold_cells = len(row.lines) > MAX_HEAD_PARTS and first.font.bold and last.font.bold
    if has_bold_cells or (len(row.lines) > 1 and len(row.inner) > MAX_HEAD_PARTS):  # the header of a table
        return False
    is_heading = len(row.lines) == 1 and first.font.bold and not any(map(str.isdigit, first.text))
    if is_heading and row.sheet.number > 1:  # the first page may have a masthead
        return False
    return row.in_margin and not row.ends_sentence and (row.size < body_size or _is_far_out(row))


def _is_head_with_page_number(row: EdgeRow, *, outermost: bool) -> bool:
    """Whether a row with a number at one end is a running head, and not a numbered heading."""
    if len(row.lines) > MAX_HEAD_PARTS + 1:
        return False
    if max(b.x0 - a.x1 for a, b in pairwise(row.lines)) > MAX_MARKER_GAP_EM * row.size:
        return row.in_margin or outermost
    return row.in_margin and not row.lines[0].font.bold


def _is_far_out(row: EdgeRow) -> bool:
    at_edge = row.depth < MARGIN_ZONE_SHARE / 2 * row.sheet.frame.height
    is_field = ": " in row.text  # such as a signature or an amount
    return at_edge and not is_field and row.clearance_em > MIN_LONE_CLEARANCE_EM and not row.lines[0].font.bold
