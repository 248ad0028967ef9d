"""Propose the places where short texts line up in rows, and follow a table's rows beyond its rules."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.captions import caption_kind
from afpdf.organizer.line import Line, box_of, rows_of
from afpdf.organizer.tables.area import Area, Surface
from afpdf.organizer.tables.columns import Columns
from afpdf.organizer.tables.content import is_prose

# Fewer rows line up by chance.
MIN_ROWS = 3
# Rows with several cells follow each other within this distance, even with a group's label between them.
MAX_ROW_DISTANCE_EM = 4.5
# White space higher than this ends a table that no rule closes.
MAX_ROW_GAP_EM = 1.6
# A row that fills every column may follow at a greater distance.
MAX_FULL_ROW_GAP_EM = 2.4


class Run(Struct, eq=False):
    """Rows of several fragments each, one under the other."""

    rows: list[list[Line]]
    x0: float
    x1: float


def aligned_boxes(surface: Surface) -> list[Box]:
    short = [line for line in surface.lines if not line.turned and not is_prose(line)]
    if len(short) < MIN_ROWS:
        return []
    rows = [row for row in rows_of([line for line in surface.lines if not line.turned]) if len(row) > 1]
    if len(rows) < MIN_ROWS:
        return []
    running = surface.running
    strips = [
        strip
        for row in rows
        for flows, group in groupby(row, key=running.__contains__)
        if not flows and len(strip := list(group)) > 1
    ]
    return [
        box_of([line for row in run.rows for line in row])
        for run in _runs(surface, strips, running)
        if len(run.rows) >= MIN_ROWS
    ]


def _runs(surface: Surface, strips: list[list[Line]], running: set[Line]) -> Iterator[Run]:
    current: list[Run] = []
    for strip in strips:
        x0, x1 = strip[0].x0, strip[-1].x1
        for run in [run for run in current if run.x0 < x1 and x0 < run.x1]:
            if _carries_on(surface, run, strip, running):
                run.rows.append(strip)
                run.x0, run.x1 = min(run.x0, x0), max(run.x1, x1)
                break
            current.remove(run)
            yield run
        else:
            current.append(Run([strip], x0, x1))
    yield from current


def _carries_on(surface: Surface, run: Run, strip: list[Line], running: set[Line]) -> bool:
    last, size = run.rows[-1], strip[0].size
    between = surface.lines_in(Box(run.x0, last[0].y1, run.x1, strip[0].y0))
    if any(
        caption_kind(line.text) or (line in running and line.x0 < last[0].x1 and line.x1 > last[1].x0)
        for line in between
    ):
        return False
    if caption_kind(strip[0].text) or caption_kind(last[0].text):
        return False
    edges = [last[0].y1, *[edge for line in between for edge in (line.y0, line.y1)], strip[0].y0]
    if (
        max(low - high for high, low in zip(edges[::2], edges[1::2], strict=True))
        > (MAX_FULL_ROW_GAP_EM if len(last) == len(strip) else MAX_ROW_GAP_EM) * size
    ):
        return False
    if len(between) > MAX_ROW_DISTANCE_EM:
        return False
    return any(a.x1 < d.x0 and c.x1 < b.x0 for a, b in pairwise(last[:12]) for c, d in pairwise(strip[:12]))


def grown(surface: Surface, area: Area, columns: Columns) -> Box:
    """An area's box with the rows above and below it that keep to its columns."""
    x0, y0, x1, y1 = area.box
    headed = bool(area.level.between(y0 - 1, y0 + 1)) and all(piece.line.look.bold for piece in columns.rows[0])
    rows = [] if headed else rows_of(surface.lines_in(Box(x0, 0, x1, y0)))
    above = _further_rows(area, columns, rows[::-1], upwards=True)
    below = _further_rows(area, columns, rows_of(surface.lines_in(Box(x0, y1, x1, inf))), upwards=False)
    return Box(x0, min([y0, *[line.y0 for line in above]]), x1, max([y1, *[line.y1 for line in below]]))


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
            return lines[: sure if upwards and gap < em / 2 else kept]
        full = len(places) > 1 and 2 * len(places) >= columns.count
        if gap > (MAX_FULL_ROW_GAP_EM if len(places) == columns.count and not upwards else MAX_ROW_GAP_EM) * em:
            break
        wraps = min(places) > 0 and gap < em / 2 and kept == len(lines) and (kept > 0 or not area.level.members)
        edge = own.y0 if upwards else own.y1
        lines += row
        if full or wraps:
            kept = len(lines)
            sure = kept if len(places) > 1 else sure
    return lines[:kept]


def _places(row: list[Line], area: Area, columns: Columns, *, spanning: bool) -> set[int]:
    """The columns in which a row's fragments start, or none if it does not belong to the table."""
    em = area.em
    if (
        row[0].x0 < area.box.x0 - 2 * em
        or row[-1].x1 > area.box.x1 + 2 * em
        or (len(row) > 1 and all(map(is_prose, row)))
    ):
        return set()
    places = set()
    for line in row:
        under = [at for at, (low, high) in enumerate(columns.extents) if line.x0 < high and low < line.x1]
        if not 0.75 < line.size / em < (1.25 if len(row) > 1 else 1.08) or (
            len(under) > 1 and (not spanning or not under[0] or is_prose(line))
        ):
            return set()
        places.add(under[0] if under else bisect_left(columns.dividers, line.x_mid, key=attrgetter("at")))
    return places
