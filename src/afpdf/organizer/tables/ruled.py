"""Propose the places that rules mark out: grids, and stacks of level rules of one length."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

import numpy as np
from msgspec import Struct

from afpdf.model.geometry import Box, union
from afpdf.organizer.captions import caption_kind, caption_label
from afpdf.organizer.line import Line, rows_of
from afpdf.organizer.tables.area import Surface
from afpdf.organizer.tables.content import is_figure, is_prose
from afpdf.organizer.tables.prose import share_of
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
# A row keeps no more space than this between its text and its rules.
MAX_PADDING_EM = 1.5
# The rows of a table are seldom longer than this when their cells are paragraphs.
MAX_PROSE_ROW_LINES = 14


class Band(Enum):
    """What lies between two rules."""

    GRID = auto()  # upright rules divide it
    ROWS = auto()
    LABEL = auto()  # a short text without columns
    NOTE = auto()  # a longer one, which belongs to a table only between its rows
    THIN = auto()
    OTHER = auto()


class Stack(Struct, eq=False):
    """The heights at which rules run from `x0` to `x1`."""

    x0: float
    x1: float
    levels: list[float]
    upright: list[Ruling]


def ruled_boxes(surface: Surface) -> Iterator[Box]:
    """Each stack is read when its turn comes, so that it sees what earlier tables have left."""
    em = surface.body_size
    for stack in _stacks(surface):
        inner = [one for one in stack.upright if stack.x0 + em / 2 < one.at < stack.x1 - em / 2]
        run: list[tuple[Box, Band]] = []
        after_label = False
        for top, bottom in pairwise(sorted(set(stack.levels))):
            box = Box(stack.x0, top, stack.x1, bottom)
            lines = surface.lines_in(box)
            band = _classify(surface, box, lines, inner)
            if lines:
                if after_label and _is_one_text(lines):
                    band = Band.OTHER
                after_label = len(lines) == 1 and caption_label(lines[0].text) == lines[0].text.rstrip(".:")
            if band is Band.OTHER or (
                band is not Band.THIN and (_leaves_grid(surface, run, box, band) or _starts_again(surface, run, lines))
            ):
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
            stack.upright += part.upright
        else:
            stacks.append(known.setdefault((left, right), part))
    return stacks


def _parts(surface: Surface) -> Iterator[Stack]:
    for level, upright in _connected(surface.level.members, surface.upright.members):
        x0 = min([one.start for one in level] + [one.at for one in upright])
        x1 = max([one.end for one in level] + [one.at for one in upright])
        ends = [min([one.start for one in upright]), max([one.end for one in upright])] if upright else []
        yield Stack(x0, x1, ends + [one.at for one in level if 2 * (one.end - one.start) >= x1 - x0], upright)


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


def _classify(surface: Surface, box: Box, lines: list[Line], inner: list[Ruling]) -> Band:
    em = surface.body_size
    if not lines and box.height <= MAX_EMPTY_BAND_EM * em:
        return Band.THIN
    walls = [one for one in inner if min(one.end, box.y1) - max(one.start, box.y0) >= 0.8 * box.height]
    if any(one.drawn for one in walls):
        return Band.OTHER if _is_ruled_page(surface, box, lines) else Band.GRID
    if not lines or any(max(box.x0 - line.x0, line.x1 - box.x1) > MAX_OVERHANG_EM * em for line in lines):
        return Band.OTHER
    rows = rows_of(lines)
    if any(
        caption_kind(" ".join([line.text for line in row[:2]])) and _opens_block(row, above)
        for above, row in pairwise([[], *rows])
    ):
        return Band.OTHER
    if max(map(len, rows)) == 1 and (walls or len(rows) <= MAX_LABEL_LINES or not any(map(is_prose, lines[1::2]))):
        return Band.GRID if walls and len(rows) <= MAX_LABEL_LINES else _single_column(lines, box, em)
    if _is_running_text(surface, rows, box):
        return Band.OTHER
    return Band.GRID if walls else Band.ROWS


def _is_ruled_page(surface: Surface, box: Box, lines: list[Line]) -> bool:
    """Whether upright rules part the page's own columns of text, as in a gazette."""
    return (
        len(lines) > 2 * MAX_PROSE_ROW_LINES and not _is_boxed(surface, box) and share_of(lines, surface.running) > 0.6
    )


def _single_column(lines: list[Line], box: Box, em: float) -> Band:
    padding = max(lines[0].y0 - box.y0, box.y1 - lines[-1].y1)
    if padding > MAX_PADDING_EM * em or (len(lines) > 1 and lines[0].width > 0.8 * box.width):
        return Band.OTHER
    if len(lines) > MAX_LABEL_LINES:
        return Band.ROWS
    return Band.LABEL if len(lines) == 1 and padding < em * 0.8 and lines[0].size < 1.25 * em else Band.NOTE


def _is_one_text(lines: list[Line]) -> bool:
    """Whether some lines are a sentence: they end in a full stop, or have no gap wider than loose word spaces."""
    rows = rows_of(lines)
    if len(rows[-1]) == 1 and rows[-1][0].text[-1] == ".":
        return len(rows) <= MAX_LABEL_LINES
    return all(b.x0 - a.x1 < 2.5 * a.size for row in rows for a, b in pairwise(row))


def _opens_block(row: list[Line], above: list[Line]) -> bool:
    """A row of a table may cite another table, but a caption has its line to itself."""
    return len(row) <= 2 and (not above or len(above) == 1 or row[0].y0 - above[0].y1 > row[0].size / 2)


def _is_running_text(surface: Surface, rows: list[list[Line]], box: Box) -> bool:
    """Whether a band holds the page's paragraphs, in one column or in several, and not those of cells."""
    em = surface.body_size
    lines = [line for row in rows for line in row]
    flowing = [line for line in lines if line in surface.running]
    across = [line for line in flowing if line.width > 0.8 * box.width and line.x0 < box.x0 + 0.05 * box.width]
    if len(across) > 1 or (max(map(len, rows)) == 1 and lines[0].x0 < box.x0 + box.width / 4):
        return True
    wide = [line for line in flowing if line.width > 0.28 * box.width]
    at_margin = [line for line in wide if line.x0 < box.x0 + 3 * em]
    if (
        len(rows) > MAX_PROSE_ROW_LINES
        and share_of(lines, set(wide)) > 0.55
        and len(rows[0]) < 3
        and not _is_boxed(surface, box)
    ):
        return True
    paired = sum([all(map(is_prose, row)) for row in rows])
    return len(at_margin) > 1 and 2 * paired > len(rows) and at_margin[0].width > 0.4 * box.width


def _leaves_grid(surface: Surface, run: list[tuple[Box, Band]], box: Box, band: Band) -> bool:
    """Whether a boxed grid ends here, or begins: text between two such grids has no rule at its side."""
    before = next(((place, kind) for place, kind in reversed(run) if kind is not Band.THIN), None)
    if before is None or Band.GRID not in (band, before[1]) or Band.ROWS in (band, before[1]):
        return False
    return _is_boxed(surface, box) != _is_boxed(surface, before[0])


def _starts_again(surface: Surface, run: list[tuple[Box, Band]], lines: list[Line]) -> bool:
    """Whether a header follows the figures of one table and a title or note. After a section's label come figures."""
    if (
        len(run) < 3
        or run[-1][1] not in (Band.LABEL, Band.NOTE)
        or len(lines) < 2
        or any(is_figure(line.text) for line in lines)
    ):
        return False
    before = surface.lines_in(run[-2][0])
    return 2 * sum([is_figure(line.text) for line in before]) >= len(before) > 0 and not _is_boxed(surface, run[-1][0])


def _is_boxed(surface: Surface, box: Box) -> bool:
    slack, y = SAME_EDGE_EM * surface.body_size, (box.y0 + box.y1) / 2
    return any(
        one.drawn and one.start <= y <= one.end for one in surface.upright.between(box.x0 - slack, box.x0 + slack)
    )


def _trimmed(run: list[tuple[Box, Band]]) -> Iterator[Box]:
    """The box from the first band with columns, or a label over it, to the last. Notes in the frame stay outside."""
    bands = [(box, band) for box, band in run if band is not Band.THIN]
    if kept := [at for at, (_, band) in enumerate(bands) if band in (Band.GRID, Band.ROWS)]:
        first = kept[0] - (kept[0] > 0 and bands[kept[0] - 1][1] is Band.LABEL)
        yield union([bands[first][0], bands[kept[-1]][0]])
    elif len(bands) > MAX_LABEL_LINES:
        yield union([box for box, _ in bands])
