"""Propose the places that rules mark out: grids, and stacks of level rules of one length."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

import numpy as np
from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.captions import caption_kind
from afpdf.organizer.line import Line, rows_of
from afpdf.organizer.tables.area import Surface
from afpdf.organizer.tables.content import is_prose
from afpdf.organizer.tables.rulings import Ruling

# Rules that are meant to meet may stop this short of each other.
MAX_JOINT_GAP_PT = 2.5
# Nothing narrower holds two columns.
MIN_WIDTH_EM = 5
# The rules of one table end this close to each other.
SAME_EDGE_EM = 0.8
# An empty band higher than this lies between two tables, and not inside a double rule.
MAX_EMPTY_BAND_EM = 0.9
# A band without columns is a group's label or a spanning header if it has at most this many lines.
MAX_LABEL_LINES = 3
# Text may hang over the end of a table's rules by this much.
MAX_OVERHANG_EM = 1.5


class Band(Enum):
    """What lies between two rules."""

    GRID = auto()  # upright rules divide it
    ROWS = auto()
    LABEL = auto()
    THIN = auto()
    OTHER = auto()


class Stack(Struct, eq=False):
    """The heights at which rules run from `x0` to `x1`."""

    x0: float
    x1: float
    levels: list[float]


def ruled_boxes(surface: Surface) -> Iterator[Box]:
    """Each stack is read when its turn comes, so that it sees what earlier tables have left."""
    for stack in _stacks(surface):
        levels = sorted(set(stack.levels))
        run: list[tuple[Box, Band]] = []
        for top, bottom in pairwise(levels):
            box = Box(stack.x0, top, stack.x1, bottom)
            band = _classify(surface, box)
            if band is Band.OTHER or (band is not Band.THIN and _leaves_grid(surface, run, box, band)):
                yield from _trimmed(run)
                run = []
            if band is not Band.OTHER:
                run.append((box, band))
        yield from _trimmed(run)


def _stacks(surface: Surface) -> list[Stack]:
    """The widest first, so that the short rules in a header are not taken for a table of their own."""
    em = surface.body_size
    parts = [part for part in _parts(surface) if part.x1 - part.x0 >= MIN_WIDTH_EM * em]
    stacks: list[Stack] = []
    known: dict[tuple[int, int], Stack] = {}
    slack = SAME_EDGE_EM * em
    for part in sorted(parts, key=lambda part: part.x0 - part.x1):
        left, right = round(part.x0 / slack), round(part.x1 / slack)
        near = (known.get((left + i, right + j)) for i in (0, -1, 1) for j in (0, -1, 1))
        if stack := next(
            (one for one in near if one and max(abs(one.x0 - part.x0), abs(one.x1 - part.x1)) <= slack), None
        ):
            stack.levels += part.levels
        else:
            stacks.append(known.setdefault((left, right), part))
    return stacks


def _parts(surface: Surface) -> Iterator[Stack]:
    for level, upright in _connected(surface.level.members, surface.upright.members):
        x0 = min([one.start for one in level] + [one.at for one in upright])
        x1 = max([one.end for one in level] + [one.at for one in upright])
        ends = [min([one.start for one in upright]), max([one.end for one in upright])] if upright else []
        yield Stack(x0, x1, ends + [one.at for one in level if 2 * (one.end - one.start) >= x1 - x0])


def _connected(level: list[Ruling], upright: list[Ruling]) -> Iterator[tuple[list[Ruling], list[Ruling]]]:
    """The groups of rulings that touch. Each has a level one."""
    if not upright or not level:
        yield from (([one], []) for one in level)
        return
    y, left, right = np.array([(one.at, one.start, one.end) for one in level], np.float32).T[:, :, None]
    x, top, bottom = np.array([(one.at, one.start, one.end) for one in upright], np.float32).T
    gap = MAX_JOINT_GAP_PT
    meets = (x >= left - gap) & (x <= right + gap) & (y >= top - gap) & (y <= bottom + gap)
    seen = np.zeros(len(level), np.bool_)
    taken = np.zeros(len(upright), np.bool_)
    for start in range(len(level)):
        if not seen[start]:
            rows, columns, fresh = [], [], [start]
            while fresh:
                seen[fresh] = True
                rows += fresh
                reached = np.flatnonzero(meets[fresh].any(axis=0) & ~taken)
                taken[reached] = True
                columns += reached.tolist()
                fresh = np.flatnonzero(meets[:, reached].any(axis=1) & ~seen).tolist()
            yield [level[at] for at in rows], [upright[at] for at in columns]


def _classify(surface: Surface, box: Box) -> Band:
    em = surface.body_size
    lines = surface.lines_in(box)
    if not lines and box.height <= MAX_EMPTY_BAND_EM * em:
        return Band.THIN
    inner = surface.upright.between(box.x0 + em / 2, box.x1 - em / 2)
    if any(min(one.end, box.y1) - max(one.start, box.y0) >= 0.8 * box.height for one in inner):
        return Band.GRID
    if not lines or any(max(box.x0 - line.x0, line.x1 - box.x1) > MAX_OVERHANG_EM * em for line in lines):
        return Band.OTHER
    rows = rows_of(lines)
    if any(
        caption_kind(" ".join([line.text for line in row[:2]])) and _opens_block(row, above)
        for above, row in pairwise([[], *rows])
    ):
        return Band.OTHER
    if max(map(len, rows)) == 1 and len(rows) <= MAX_LABEL_LINES:
        padding = max(rows[0][0].y0 - box.y0, box.y1 - rows[-1][0].y1)
        return Band.LABEL if padding < 1.5 * em else Band.OTHER
    return Band.OTHER if _is_running_text(rows, box, em) else Band.ROWS


def _opens_block(row: list[Line], above: list[Line]) -> bool:
    """A row of a table may cite another table, but a caption has its line to itself."""
    return len(row) <= 2 and (not above or len(above) == 1 or row[0].y0 - above[0].y1 > row[0].size / 2)


def _is_running_text(rows: list[list[Line]], box: Box, em: float) -> bool:
    """Whether a band holds paragraphs, in one column or in several."""
    if max(map(len, rows)) == 1:
        return not any(row[0].x0 > box.x0 + box.width / 4 for row in rows) or any(
            row[0].width > 0.75 * box.width for row in rows
        )
    flowing = streak = 0
    for row in rows:
        line = row[0]
        at_margin = line.x0 < box.x0 + 3 * em and is_prose(line)
        across = at_margin and line.width > 0.8 * box.width
        streak = streak + 1 if across else 0
        if streak > MAX_LABEL_LINES:
            return True
        flowing += across or (at_margin and all(is_prose(other) for other in row[1:]) and line.size > 0.93 * em)
    return 5 * flowing > 2 * len(rows) and len(rows) > 2


def _leaves_grid(surface: Surface, run: list[tuple[Box, Band]], box: Box, band: Band) -> bool:
    """Whether a boxed grid ends here, or begins: text between two such grids has no rule at its side."""
    before = next(((place, kind) for place, kind in reversed(run) if kind is not Band.THIN), None)
    if before is None or Band.GRID not in (band, before[1]) or Band.ROWS in (band, before[1]):
        return False
    return _is_boxed(surface, box) != _is_boxed(surface, before[0])


def _is_boxed(surface: Surface, box: Box) -> bool:
    slack, y = SAME_EDGE_EM * surface.body_size, (box.y0 + box.y1) / 2
    return any(
        one.drawn and one.start <= y <= one.end for one in surface.upright.between(box.x0 - slack, box.x0 + slack)
    )


def _trimmed(run: list[tuple[Box, Band]]) -> Iterator[Box]:
    """The box from the first band with columns to the last. A title or a note in the frame stays outside."""
    boxes = [box for box, band in run if band in (Band.GRID, Band.ROWS)]
    if boxes:
        yield Box(boxes[0].x0, boxes[0].y0, boxes[0].x1, boxes[-1].y1)
