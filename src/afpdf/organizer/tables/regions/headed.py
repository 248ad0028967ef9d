"""Propose the places where wrapped texts hang under a bold header, with no rule to show their columns."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import PAGE_REACH_PT
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.content import is_marker, is_prose
from afpdf.organizer.tables.measures import ALIGNED_EM, MAX_FULL_ROW_GAP_EM, MIN_ROWS, MOST_SHARE
from afpdf.organizer.types.line import Line, box_of, rows_of


def headed_boxes(index: SheetIndex) -> Iterator[Box]:
    """Columns of the page have prose in the first column too, and a line of it in nearly every row."""
    for head in index.rows:
        if len(head) < MIN_ROWS or not all(line.font.bold and line.text[0].isalpha() for line in head):
            continue
        rows = _rows_under(index, head) if not any(map(is_prose, head)) else []
        labelled = [row for row in rows if row[0].x0 < head[0].x1]
        full = sum([len(row) > MOST_SHARE * len(head) for row in labelled])
        wraps = len(rows) - len(labelled)
        if min(full, wraps) >= MIN_ROWS and not any(is_prose(row[0]) or is_marker(row[0].text) for row in labelled):
            yield box_of([line for row in (head, *rows) for line in row])


def _rows_under(index: SheetIndex, head: list[Line]) -> list[list[Line]]:
    """The rows of text that start where a header does, and stop short of the next."""
    em, edge = head[0].size, head[0].y1
    starts = [line.x0 - ALIGNED_EM * em for line in head]
    rows: list[list[Line]] = []
    for row in rows_of(index.lines_at(edge, edge + PAGE_REACH_PT)):
        places = [bisect_right(starts, line.x0) for line in row]
        fits = all(
            at and at == bisect_right(starts, line.x1) and line.x0 - starts[at - 1] < 2 * ALIGNED_EM * em
            for at, line in zip(places, row, strict=True)
        )
        if not fits or row[0].y0 - edge > MAX_FULL_ROW_GAP_EM * em or all(line.font.bold for line in row):
            break
        rows.append(row)
        edge = row[0].y1
    return rows
