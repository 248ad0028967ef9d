"""Propose the places where short texts line up in rows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.content import is_prose
from afpdf.organizer.tables.measures import MAX_FULL_ROW_GAP_EM, MAX_ROW_GAP_EM, MIN_ROWS
from afpdf.organizer.types.line import Line, box_of, rows_of

# Labels of groups and wrapped lines that may come between two rows of several cells.
MAX_LINES_BETWEEN = 4
# Two rows of one table share a gap among their first few.
MAX_COMPARED_CELLS = 12


class RowRun(Struct, eq=False):
    """Rows of several fragments each, one under the other."""

    rows: list[list[Line]]
    x0: float
    x1: float


def aligned_boxes(index: SheetIndex) -> list[Box]:
    horizontal = [line for line in index.lines if not line.turned]
    rows = [row for row in rows_of(horizontal) if len(row) > 1 and not all(map(is_prose, row))]
    if len(rows) < MIN_ROWS:
        return []
    running = index.running
    groups = [list(group) for row in rows for flows, group in groupby(row, key=running.__contains__) if not flows]
    strips = [strip for strip in groups if len(strip) > 1]
    runs = _runs(index, strips) if len(strips) >= MIN_ROWS else ()
    return [box_of([line for row in run.rows for line in row]) for run in runs if len(run.rows) >= MIN_ROWS]


def _runs(index: SheetIndex, strips: list[list[Line]]) -> Iterator[RowRun]:
    current: list[RowRun] = []
    for strip in strips:
        x0, x1 = strip[0].x0, strip[-1].x1
        for run in [run for run in current if run.x0 < x1 and x0 < run.x1]:
            if _carries_on(index, run, strip):
                run.rows.append(strip)
                run.x0, run.x1 = min(run.x0, x0), max(run.x1, x1)
                break
            current.remove(run)
            yield run
        else:
            current.append(RowRun([strip], x0, x1))
    yield from current


def _carries_on(index: SheetIndex, run: RowRun, strip: list[Line]) -> bool:
    last = run.rows[-1]
    between = index.lines_in(Box(run.x0, last[0].y1, run.x1, strip[0].y0))
    if len(between) > MAX_LINES_BETWEEN or any(caption_kind(line.text) for line in (last[0], *between, strip[0])):
        return False
    crossing = [line for line in between if line.x0 < last[0].x1 and line.x1 > last[1].x0]
    if any(line in index.running or (is_prose(line) and line.x1 > run.x1) for line in crossing):
        return False
    gap = max([below.y0 - above.y1 for above, below in pairwise([last[0], *between, strip[0]])])
    if gap > (MAX_FULL_ROW_GAP_EM if len(last) == len(strip) else MAX_ROW_GAP_EM) * strip[0].size:
        return False
    upper, lower = last[:MAX_COMPARED_CELLS], strip[:MAX_COMPARED_CELLS]
    return any(a.x1 < d.x0 and c.x1 < b.x0 for a, b in pairwise(upper) for c, d in pairwise(lower))
