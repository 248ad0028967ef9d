"""Propose the places where short texts line up in rows, and follow a table's rows beyond its rules."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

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
    if max(low - high for high, low in zip(edges[::2], edges[1::2], strict=True)) > MAX_ROW_GAP_EM * size * (
        1.5 if len(last) == len(strip) else 1
    ):
        return False
    if len(between) > MAX_ROW_DISTANCE_EM:
        return False
    return any(a.x1 < d.x0 and c.x1 < b.x0 for a, b in pairwise(last[:12]) for c, d in pairwise(strip[:12]))


def grown(surface: Surface, area: Area, columns: Columns) -> Box:
    """An area's box with the rows above and below it that keep to its columns."""
    box, em = area.box, area.em
    xs = [divider.at for divider in columns.dividers]
    top, bottom = box.y0, box.y1
    for sign in (-1, 1):
        reach = Box(box.x0, box.y1, box.x1, surface.sheet.frame.height) if sign > 0 else Box(box.x0, 0, box.x1, box.y0)
        edge = box.y1 if sign > 0 else box.y0
        for row in rows_of(surface.lines_in(reach))[::sign]:
            own = box_of(row)
            gap = own.y0 - edge if sign > 0 else edge - own.y1
            if (
                gap > MAX_ROW_GAP_EM * em
                or own.x0 < box.x0 - 2 * em
                or own.x1 > box.x1 + 2 * em
                or caption_kind(row[0].text)
            ):
                break
            spans = [(bisect_left(xs, line.x0 + em / 2), bisect_left(xs, line.x1 - em / 2)) for line in row]
            if any(
                first < last and (sign > 0 or not first or is_prose(line))
                for line, (first, last) in zip(row, spans, strict=True)
            ):
                break
            if any(not 0.75 < line.size / em < 1.25 for line in row) or (len(row) > 1 and all(map(is_prose, row))):
                break
            edge = own.y1 if sign > 0 else own.y0
            filled = len({first for first, _ in spans})
            if (filled > 1 and 2 * filled >= columns.count) or (
                spans[0][0] > 0 and gap < em / 2 and not area.level.members
            ):
                top, bottom = min(top, own.y0), max(bottom, own.y1)
    return Box(box.x0, top, box.x1, bottom)
