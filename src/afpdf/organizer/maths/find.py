"""Find the formulas among a sheet's glyphs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, compress, groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from afpdf.model.evidence import Page
from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import MAX_RAG_EM, SLACK_PT, WORD_SPACE_EM
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.bars import Bars
from afpdf.organizer.maths.choice import choose_formulas
from afpdf.organizer.maths.extent import expressions
from afpdf.organizer.maths.faces import AXIS_EM
from afpdf.organizer.maths.names import claim_words
from afpdf.organizer.maths.parts import combine
from afpdf.organizer.maths.rows import Row, nodes_of
from afpdf.organizer.maths.setting import Placed, set_on_lines
from afpdf.organizer.maths.stream import Stream
from afpdf.organizer.maths.structure import build_rows
from afpdf.organizer.maths.tokens import find_tokens, may_hold_formulas
from afpdf.organizer.sheets.glyphs import GlyphArrays, Indices
from afpdf.organizer.types.formula import UNKNOWN, FormulaTree
from afpdf.organizer.types.frame import Floats, Frame
from afpdf.organizer.types.line import MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM, FontStyle, same_size

# The bar of a fraction is thinner than this even on a slide.
MAX_BAR_WEIGHT_PT = 1.6
# More rules than this are a chart or a form.
MAX_RULES = 1000
# A bar lies this close to a glyph of its formula.
_CELL_PT = 12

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
    boxes = drawn if frame.is_plain else list(map(frame.from_page, drawn))
    if (tokens := find_tokens(glyphs, fonts, boxes)) is None:
        return Found(glyphs, [], page)
    em = fonts[tokens.prose_style].size
    rows, bars = build_rows(tokens, glyphs, boxes, em)
    stream = Stream(rows, tokens)
    claim_words(stream)
    placed = [
        one for found in choose_formulas(stream, expressions(stream)) for one in _place(found, stream, glyphs, em)
    ]
    if not placed:
        return Found(glyphs, [], page)
    curves = [frame.from_page(shape.box) for shape in page.drawings[:MAX_RULES]]
    _mark_doubts(placed, [row for row in rows if _may_be_stray(row, em)], bars, curves)
    if spent := {drawn[~index] for one in placed for index in one.glyphs if index < 0}:
        rules = tuple([rule for rule in page.rules if rule.box not in spent])
        page = replace(page, rules=rules, images=tuple([image for image in page.images if image.box not in spent]))
    formulas = [FormulaTree(one.nodes, one.box, page.number, frame) for one in placed]
    return Found(set_on_lines(glyphs, placed, fonts), formulas, page)


def _possible_bars(page: Page, frame: Frame, glyphs: GlyphArrays) -> list[Box]:
    """The thin level rules, on the page. PostScript prints one as a bitmap of one pixel."""
    drawn = [rule.box for rule in page.rules] + [image.box for image in page.images]
    if len(drawn) > MAX_RULES:  # most belong to charts, far from any glyph
        corners = np.fromiter(chain.from_iterable(drawn), np.float32).reshape(-1, 4).T
        x0, y0, x1, _ = frame.edges(corners[0], corners[1], corners[2], corners[3])
        inked = np.unique(_cells(glyphs.x0, glyphs.baselines))
        around = np.add.outer(inked, _cells(*np.mgrid[-1:2, -1:2].reshape(2, -1) * _CELL_PT))
        drawn = list(compress(drawn, np.isin(_cells((x0 + x1) / 2, y0), around).tolist()))
    boxes = drawn if frame.is_plain else map(frame.from_page, drawn)
    is_level = [y1 - y0 < MAX_BAR_WEIGHT_PT and 2 * (y1 - y0) < x1 - x0 for x0, y0, x1, y1 in boxes]
    return list(compress(drawn, is_level))[:MAX_RULES]


def _cells(xs: Floats, ys: Floats) -> Indices:
    """The number of the square of a grid that each point lies in."""
    cells: Indices = ((xs // _CELL_PT).astype(np.intp) << 16) + (ys // _CELL_PT).astype(np.intp)
    return cells


def _place(found: range, stream: Stream, glyphs: GlyphArrays, prose_size: float) -> Iterator[Placed]:
    """The stretch of a formula on each of its rows. It takes the style of the words beside it."""
    for row, group in groupby(found, stream.rows.__getitem__):
        places = list(group)
        parts = stream.parts[places[0] : places[-1] + 1]
        whole = parts[0] if len(parts) == 1 else combine(parts[0], parts, nodes_of(parts))
        if max(whole.glyphs) < 0:  # only a drawn underscore
            continue
        before, after = stream.neighbours(places[0])[0], stream.neighbours(places[-1])[1]
        hosts = [
            x
            for x in (after, before)
            if x and x.kind <= kinds.PUNCTUATION and x.size == row.size and not x.face.is_maths
        ]
        if hosts:
            style = glyphs.styles.item(hosts[0].glyphs[0])
        elif row.floats or same_size(row.size, prose_size):
            style = stream.tokens.prose_style
        else:
            style = glyphs.styles.item(max([at for at in whole.glyphs if at >= 0], key=glyphs.sizes.item))
        right = whole.x1
        if after and after.text[:1] in _CLINGING and 0 < after.x0 - right < WORD_SPACE_EM * row.size:
            right = after.x0  # an italic correction is no space
        baseline = row.axis + AXIS_EM * prose_size if row.floats else row.baseline
        yield Placed(
            whole.nodes, Box(whole.x0, whole.y0, whole.x1, whole.y1), whole.glyphs, row, baseline, style, right
        )


def _may_be_stray(row: Row, em: float) -> bool:
    """Whether a row could be a script or a symbol that found no place."""
    is_slight = row.floats or row.size < MAX_SCRIPT_SIZE_RATIO * em or len(row.bases) == 1
    return is_slight and row.right - row.bases[0].x0 < MAX_RAG_EM * em


def _mark_doubts(placed: list[Placed], strays: list[Row], bars: Bars, curves: list[Box]) -> None:
    """A formula is uncertain if a bar, a curve or a glyph that is no part of it lies within it."""
    loose = BoxIndex(strays, lambda row: union([Box(x.x0, x.y0, x.x1, x.y1) for x in row.members]))
    drawn = BoxIndex([*curves, *[bar.box for bar in bars.all if not bar.is_spent]], lambda box: box)
    doubted: set[Row] = set()
    for one in placed if strays or drawn.items else ():
        x0, y0, x1, y1 = box = one.box
        margin = MIN_SPACE_EM * one.row.size
        touched = [
            row for row in loose.touching(Box(x0 - margin, y0 + margin, x1 + margin, y1 - margin)) if row is not one.row
        ]
        reach = box.grown(SLACK_PT + 2 * margin)
        inside = [x for x in drawn.touching(box) if reach.holds(x.x0 + margin, x.y0) and reach.holds(x.x1, x.y1)]
        if touched or any(x.width < box.width + margin or x.y0 > y0 for x in inside):
            one.nodes = [*one.nodes, UNKNOWN]
            doubted.update(touched)
    for one in placed if doubted else ():
        if one.row in doubted:
            one.nodes = [*one.nodes, UNKNOWN]
