"""Decide whether a candidate is a table, by weighing the signs for and against."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import accumulate, chain

from afpdf.model.geometry import Box
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.tables.area import Area, SheetIndex
from afpdf.organizer.tables.checks.candidate import OUTLINE_RULES, Candidate
from afpdf.organizer.tables.checks.lookalikes import (
    has_axis,
    has_equations,
    is_author_block,
    is_contents,
    is_dated_entries,
    is_form,
    is_formulas,
    is_framed_page,
    is_index,
    is_justified,
    is_list,
    is_listing,
    is_struck,
    labels_picture,
    lies_among_graphics,
)
from afpdf.organizer.tables.content import (
    AMOUNT,
    is_marker,
    is_number,
    is_period,
    is_prose,
    is_value,
)
from afpdf.organizer.tables.measures import FEW_SHARE, MAX_LEADING_EM, MAX_ROW_LINES, MIN_ROWS, MOST_SHARE
from afpdf.organizer.tables.prose import MOSTLY_PARAGRAPHS_SHARE, share_of
from afpdf.organizer.types.line import rows_of

# How much of an uncaptioned grid holds text: when boxed and labelled, like a worksheet; when ruled; when only aligned.
MIN_WORKSHEET_FILLED_SHARE = 0.15
MIN_RULED_FILLED_SHARE = 0.35
MIN_ALIGNED_FILLED_SHARE = 0.6


class Origin(Enum):
    """What proposed a place."""

    TAGS = auto()
    TOTALS = auto()
    HEADER = auto()
    RULES = auto()
    VALUES = auto()
    ALIGNMENT = auto()


class TableWeight:
    """A candidate is a table when its signs add up to more than zero. Rules outweigh what its text looks like."""

    BOXED = 9
    RULED_CAPTION = 9
    RULED_ROWS = 2
    HEADER_RULE = 2
    COLUMNS = 2
    HEADED_VALUES = 2
    AMOUNTS = 7
    # Wording
    CONTENTS = -3
    AUTHORS = -3
    LIST = -5
    FORMULAS = -5
    LISTING = -7
    AXIS = -12
    # Layout
    DATED_ENTRIES = -7
    LONE_LINES = -7  # most rows have no second cell, as between the frames of listings
    PARAGRAPHS = -6
    PICTURE = -6


def is_table(candidate: Candidate, origin: Origin) -> bool:
    if origin in (Origin.TAGS, Origin.TOTALS, Origin.HEADER):
        return True
    ruled = origin is Origin.RULES
    if candidate.grid.columns == 1:
        return _is_boxed_list(candidate)
    if not _is_grid(candidate):
        return False
    signs = chain(_signs_of_values(candidate) if origin is Origin.VALUES else (), _signs_for(candidate, ruled=ruled))
    if not (first := next(signs, 0)):
        return False
    return any(total > 0 for total in accumulate(signs, initial=first + sum(_signs_against(candidate, ruled=ruled))))


def is_hopeless(index: SheetIndex, area: Area, origin: Origin) -> bool:
    """Whether an area without a frame needs no grid: it looks like something else, and nothing can outweigh that."""
    if origin not in (Origin.VALUES, Origin.ALIGNMENT):
        return False
    if not (lies_among_graphics(area) or has_equations(area) or _is_passage(index, area, origin)):
        return False
    (x0, y0, x1, y1), reach = area.box, MAX_ROW_LINES * MAX_LEADING_EM * area.em
    around = Box(x0 - reach, y0 - reach, x1, y1 + reach)
    if origin is Origin.VALUES and (
        sum([is_value(line.text) and AMOUNT.search(line.text) is not None for line in area.lines]) > 1
        or any(is_period(x.text) for x in index.lines_in(around) if x.y0 <= y0 and not is_prose(x))
    ):
        return False
    return not any(caption_kind(line.text) == "table" for line in index.captions_in(around))


def _is_passage(index: SheetIndex, area: Area, origin: Origin) -> bool:
    """Whether the texts are paragraphs without rows of values, or the words of a loosely justified line."""
    rows = [row for row in rows_of(area.lines) if len(row) > 1]
    loose = [row for row in rows if is_justified(row)]
    if share_of(area.lines, index.running) > (MOSTLY_PARAGRAPHS_SHARE if origin is Origin.VALUES else FEW_SHARE):
        return sum([sum([is_value(line.text) for line in row[1:]]) > 1 for row in rows]) < MIN_ROWS + len(loose)
    return origin is Origin.ALIGNMENT and 2 * len({round(row[1].x0) for row in loose}) > len(rows)


def _is_grid(candidate: Candidate) -> bool:
    """Whether texts stand in rows and columns at all."""
    filled = (
        len(candidate.columns) > 1 and candidate.grid.rows > 1 and candidate.full_rows and not _is_sparse(candidate)
    )
    if not (filled or candidate.is_worksheet):
        return False
    return not (
        is_framed_page(candidate) or is_form(candidate) or (is_struck(candidate.area) and not candidate.is_captioned)
    )


def _signs_for(candidate: Candidate, *, ruled: bool) -> Iterator[int]:
    if ruled and ((candidate.is_boxed and len(candidate.filled) > 2) or candidate.is_worksheet):
        yield TableWeight.BOXED
    if ruled and candidate.is_captioned and (candidate.full_rows > 1 or candidate.grid.rows > MIN_ROWS):
        yield TableWeight.RULED_CAPTION
    if candidate.full_rows < 2:
        return
    if ruled and candidate.rules_its_rows:
        yield TableWeight.RULED_ROWS
    if (
        ruled
        and candidate.full_rules >= OUTLINE_RULES
        and candidate.head
        and not candidate.grid.cells[0].text.isdigit()
    ):
        yield TableWeight.HEADER_RULE
    if _has_ruled_columns(candidate) if ruled else _has_aligned_columns(candidate):
        yield TableWeight.COLUMNS


def _signs_of_values(candidate: Candidate) -> Iterator[int]:
    if not candidate.lines_up:
        return
    body = [cell.text for cell in candidate.filled if cell.row >= candidate.head and cell.column]
    values = list(filter(is_value, body))
    if candidate.head and len(values) > max(MIN_ROWS, len(body) / 2):
        yield TableWeight.HEADED_VALUES
    dated = any(is_period(cell.text) for cell in candidate.filled if cell.row < candidate.head)
    worded = not all(is_value(cell.text) for cell in candidate.filled)
    if (
        worded
        and 2 * len(values) > len(body)
        and ((dated and len(values) > 1) or sum([bool(AMOUNT.search(text)) for text in values]) > 1)
    ):
        yield TableWeight.AMOUNTS


def _signs_against(candidate: Candidate, *, ruled: bool) -> Iterator[int]:
    columns = candidate.columns
    if is_contents(candidate):
        yield TableWeight.CONTENTS
    if is_author_block(candidate):
        yield TableWeight.AUTHORS
    if is_list(columns):
        yield TableWeight.LIST
    if is_dated_entries(candidate):
        yield TableWeight.DATED_ENTRIES
    if is_formulas(candidate):
        yield TableWeight.FORMULAS
    if is_listing(candidate):
        yield TableWeight.LISTING
    if has_axis(candidate) and not candidate.is_captioned:
        yield TableWeight.AXIS
    if ruled and 2 * candidate.full_rows < len(candidate.rows) and not (candidate.is_boxed or candidate.is_captioned):
        yield TableWeight.LONE_LINES
    if not (ruled and (candidate.rules_its_rows or candidate.is_boxed)) and _is_page_text(candidate, ruled=ruled):
        yield TableWeight.PARAGRAPHS
    if labels_picture(candidate, ruled=ruled) and not candidate.is_captioned:
        yield TableWeight.PICTURE


def _is_boxed_list(candidate: Candidate) -> bool:
    """A bold header and entries, each in its box."""
    cells, area = candidate.grid.cells, candidate.area
    if len(cells[1:]) <= MIN_ROWS or not all(cell.lines for cell in cells):
        return False
    headed = cells[0].lines[0].font.bold and len(cells[0].lines) <= 2
    return headed and len(area.vertical.members) > 1 and len(area.horizontal.members) > len(cells)


def _is_sparse(candidate: Candidate) -> bool:
    """Whether the grid is mostly empty, as that of a form or a diagram is."""
    grid = candidate.grid
    if 2 * candidate.filled_share < 1 and candidate.caption == "figure":
        return True
    across = sum([cell.column_span for cell in candidate.rows[0]]) / grid.columns
    down = sum([cell.row_span for cell in candidate.columns[0]]) / grid.rows
    if max(across, down) <= MOST_SHARE:
        sparse = len(candidate.filled) < MIN_RULED_FILLED_SHARE * grid.rows * grid.columns
    else:
        sparse = candidate.filled_share < (MIN_WORKSHEET_FILLED_SHARE if candidate.is_boxed else MIN_RULED_FILLED_SHARE)
    return sparse and not candidate.is_captioned


def _is_page_text(candidate: Candidate, *, ruled: bool) -> bool:
    """Whether the texts are paragraphs."""
    share = candidate.running_share
    runs_on = share > MOSTLY_PARAGRAPHS_SHARE or (share > FEW_SHARE and not ruled and not candidate.is_captioned)
    is_long = (2 * sum([is_prose(cell.lines[0]) for cell in one]) > len(one) for one in reversed(candidate.columns))
    return (runs_on or all(is_long)) and not (candidate.has_records and candidate.lines_up)


def _has_ruled_columns(candidate: Candidate) -> bool:
    """Two rules alone may only set off a passage, but not one that fills every cell under a header."""
    gridded = candidate.full_rules >= OUTLINE_RULES or (len(candidate.columns) > 2 and candidate.full_rows > 2)
    is_headed = candidate.head and len(candidate.columns) > 2 and candidate.filled_share == 1
    return candidate.has_numbers or (gridded and bool(is_headed or candidate.running_share < FEW_SHARE))


def _has_aligned_columns(candidate: Candidate) -> bool:
    columns = candidate.columns
    if candidate.full_rows < max(MIN_ROWS, len(candidate.rows) / 2):
        return False
    if candidate.is_captioned:
        return True
    if candidate.filled_share < MIN_ALIGNED_FILLED_SHARE or not candidate.lines_up or is_index(columns):
        return False
    if len(columns) == 2 and candidate.full_rows == MIN_ROWS:
        headed_numbers = [is_number(cell.text) for cell in columns[1][-MIN_ROWS:]] == [False, True, True]
        return headed_numbers and not any(map(is_prose, candidate.area.lines))
    return candidate.has_numbers or _is_table_of_words(candidate)


def _is_table_of_words(candidate: Candidate) -> bool:
    """Not code, nor lists side by side, nor the spaced-out characters of names."""
    texts = [cell.text for cell in candidate.filled]
    signs = Counter([text for text in texts if len(text) < 2 and not text.isalnum()])  # bullets recur; symbols do not
    items = sum(
        [
            len(text) < 2 or is_marker(text.partition(" ")[0]) or parse_marker(text) is not None
            for text in texts
            if signs[text] != 1
        ]
    )
    if candidate.full_rows <= MIN_ROWS or candidate.area.lines[0].font.monospace or items > FEW_SHARE * len(texts):
        return False
    paired = candidate.full_rows >= len(candidate.columns[0]) - 1
    return len(candidate.columns) > 2 or (paired and _sets_off_keys(candidate))


def _sets_off_keys(candidate: Candidate) -> bool:
    """Whether two columns are marked as names and values: by their styles, or by a rule at the head or the foot.

    So are many different names, when the same few values recur beside them.
    """
    names, entries = ({cell.text for cell in column} for column in candidate.columns)
    if len(names) > MAX_ROW_LINES and len(entries) < MOST_SHARE * len(names):
        return True
    keys, values = (
        {(cell.lines[0].font.face, cell.lines[0].font.rgb) for cell in column[1:]} for column in candidate.columns
    )
    box, horizontal, em = candidate.grid.box, candidate.index.horizontal, candidate.index.body_size
    rules = horizontal.between(box.y0 - em, box.y0 + 2 * em) + horizontal.between(box.y1, box.y1 + em)
    return not keys & values or any(one.start < box.x0 + em and one.end > box.x1 - 2 * em for one in rules)
