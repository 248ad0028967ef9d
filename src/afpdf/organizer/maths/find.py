"""Find the formulas among a sheet's glyphs."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from itertools import compress
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from afpdf.model.evidence import Page
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import MAX_RAG_EM, SLACK_PT, WORD_SPACE_EM
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.bars import MAX_BAR_WEIGHT_PT
from afpdf.organizer.maths.choice import choose_formulas
from afpdf.organizer.maths.extent import expressions
from afpdf.organizer.maths.faces import AXIS_EM
from afpdf.organizer.maths.names import claim_words
from afpdf.organizer.maths.parts import Board, combine
from afpdf.organizer.maths.rows import Row, nodes_of
from afpdf.organizer.maths.setting import Placed, set_on_lines
from afpdf.organizer.maths.stream import Stream
from afpdf.organizer.maths.structure import build_rows
from afpdf.organizer.maths.tokens import find_tokens, is_near, may_hold_formulas
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.formula import UNKNOWN, FormulaTree
from afpdf.organizer.types.frame import Floats, Frame
from afpdf.organizer.types.line import MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM, FontStyle, box_of, same_size

# More rules than this are a chart or a form.
MAX_RULES = 1000
# A bar lies this close to a glyph of its formula.
_CELL_PT = 12
# The cells in one column of that grid, which is higher than any page.
_COLUMN = 2048
# The line over the smallest "i" is twice as wide. What is narrower is a step in the curve of a chart.
MIN_BAR_WIDTH_PT = 1

_Y0 = attrgetter("y0")
_CLINGING = frozenset(",.;:)-’")


class Found(NamedTuple):
    """Glyphs whose `formulas` column counts from 1 in `formulas`, and their page without the formulas' bars."""

    glyphs: GlyphArrays
    formulas: list[FormulaTree]
    page: Page


def find_formulas(glyphs: GlyphArrays, fonts: Sequence[FontStyle], page: Page, frame: Frame) -> Found:
    if not may_hold_formulas(glyphs, fonts, has_bars=bool(page.rules or page.images)):
        return Found(glyphs, [], page)
    drawn = _possible_bars(page, frame, glyphs)
    boxes = list(map(frame.from_page, drawn))
    if (tokens := find_tokens(glyphs, fonts, boxes)) is None:
        return Found(glyphs, [], page)
    em = fonts[tokens.prose_style].size
    rows, bars = build_rows(tokens, glyphs, boxes, em)
    stream = Stream(rows, tokens)
    claim_words(stream)
    placed: list[Placed] = []
    for found in choose_formulas(stream, expressions(stream)):
        start = found.start
        while start < found.stop:  # row by row
            end = found.stop if stream.rows[start] is stream.rows[found[-1]] else stream.gaps.index(inf, start + 1)
            if one := _place(stream, start, end, glyphs, em):
                placed.append(one)
            start = end
    if not placed:
        return Found(glyphs, [], page)
    loose = [bar.box for bar in bars.all if not bar.is_spent]
    _doubt_drawn_in(placed, loose + [frame.from_page(shape.box) for shape in page.drawings[:MAX_RULES]])
    _doubt_strays_in(placed, [row for row in rows if _may_be_stray(row, em)], glyphs)
    if spent := len(loose) < len(boxes) and {drawn[~at] for one in placed for at in one.whole.glyphs if at < 0}:
        rules = tuple([rule for rule in page.rules if rule.box not in spent])
        page = replace(page, rules=rules, images=tuple([image for image in page.images if image.box not in spent]))
    formulas = [FormulaTree(one.whole.nodes, box_of([one.whole]), page.number, frame) for one in placed]
    return Found(set_on_lines(glyphs, placed, fonts), formulas, page)


def _possible_bars(page: Page, frame: Frame, glyphs: GlyphArrays) -> list[Box]:
    """The thin level rules, on the page. PostScript prints one as a bitmap of one pixel."""
    drawn = [rule.box for rule in page.rules] + [image.box for image in page.images]
    level = [
        (on_page, box)
        for on_page, box in zip(drawn, drawn if frame.is_plain else map(frame.from_page, drawn), strict=True)
        if (width := box.x1 - box.x0) > MIN_BAR_WIDTH_PT and box.y1 - box.y0 < min(MAX_BAR_WEIGHT_PT, width / 2)
    ]
    if len(drawn) > MAX_RULES and level:  # most belong to charts, far from any glyph
        xs, ys = np.array([((box.x0 + box.x1) / 2, box.y0) for _, box in level], np.float32).T
        inked = _cells(glyphs.x0, glyphs.baselines)
        beside = np.concatenate((inked - _COLUMN, inked, inked + _COLUMN))
        level = list(compress(level, is_near(_cells(xs, ys), beside, 1.5).tolist()))  # or one cell up or down
    return [on_page for on_page, _ in level[:MAX_RULES]]


def _cells(xs: Floats, ys: Floats) -> Floats:
    """The number of the square of a grid that each point lies in, counted down its columns."""
    cells: Floats = np.floor(xs / _CELL_PT) * _COLUMN + np.floor(ys / _CELL_PT)
    return cells


def _place(stream: Stream, start: int, end: int, glyphs: GlyphArrays, prose_size: float) -> Placed | None:
    """The stretch of a formula on one row. It takes the style of the words beside it."""
    row, parts = stream.rows[start], stream.parts[start:end]
    whole = parts[0] if len(parts) == 1 else combine(parts[0], parts, nodes_of(parts))
    if whole.glyphs[0] < 0 and max(whole.glyphs) < 0:  # only a drawn underscore
        return None
    before = stream.parts[start - 1] if stream.gaps[start] < inf else None
    after = stream.parts[end] if stream.gaps[end] < inf else None
    for host in (after, before):
        if host and host.kind <= kinds.PUNCTUATION and host.size == row.size and not host.face.is_maths:
            style = glyphs.styles.item(host.glyphs[0])
            break
    else:
        if row.floats or same_size(row.size, prose_size):
            style = stream.tokens.prose_style
        else:
            style = glyphs.styles.item(max([at for at in whole.glyphs if at >= 0], key=glyphs.sizes.item))
    right = whole.x1
    if after and after.text[:1] in _CLINGING and 0 < after.x0 - right < WORD_SPACE_EM * row.size:
        right = after.x0  # an italic correction is no space
    return Placed(whole, row, row.axis + AXIS_EM * prose_size if row.floats else row.baseline, style, right)


def _may_be_stray(row: Row, em: float) -> bool:
    """Whether a row could be a script or a symbol that found no place."""
    is_slight = row.floats or row.size < MAX_SCRIPT_SIZE_RATIO * em or len(row.bases) == 1
    return is_slight and row.right - row.bases[0].x0 < MAX_RAG_EM * em


def _doubt_drawn_in(placed: list[Placed], drawn: list[Box]) -> None:
    """A formula is uncertain if a bar or a curve that is no part of it lies within it."""
    drawn.sort(key=_Y0)
    tops = list(map(_Y0, drawn))
    for one in placed if drawn else ():
        whole, margin = one.whole, MIN_SPACE_EM * one.row.size
        reach = SLACK_PT + 2 * margin
        for x0, y0, x1, y1 in drawn[bisect(tops, whole.y0 - reach) : bisect(tops, whole.y1)]:
            is_inside = whole.x0 - reach - margin <= x0 <= whole.x1 and whole.x0 <= x1 <= whole.x1 + reach
            is_slight = x1 - x0 < whole.x1 - whole.x0 + margin or y0 > whole.y0
            if is_inside and is_slight and whole.y0 <= y1 <= whole.y1 + reach:
                whole.nodes = (*whole.nodes, UNKNOWN)
                break


def _doubt_strays_in(placed: list[Placed], strays: list[Row], glyphs: GlyphArrays) -> None:
    """So it is if glyphs that are no part of it do, and so are the formulas among those."""
    rows = {combine(row.last, row.members, ()): row for row in strays}
    board, doubted = Board(list(rows), glyphs), set[Row]()
    for one in placed if strays else ():
        whole, margin = one.whole, MIN_SPACE_EM * one.row.size
        for stray in board.near(whole.x0 - margin, whole.y0 + margin, whole.x1 + margin, whole.y1 - margin):
            if rows[stray] is not one.row:
                whole.nodes = (*whole.nodes, UNKNOWN)
                doubted.add(rows[stray])
    for one in placed if doubted else ():
        if one.row in doubted:
            one.whole.nodes = (*one.whole.nodes, UNKNOWN)
