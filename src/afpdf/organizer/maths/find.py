"""Find the formulas among a sheet's glyphs, and set each on its line as if it were one word."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from afpdf.model.evidence import GlyphFlag, Page, Shape
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import SLACK_PT, WORD_SPACE_EM
from afpdf.organizer.maths.bars import Bars
from afpdf.organizer.maths.extent import Extents
from afpdf.organizer.maths.faces import AXIS_EM, Kind
from afpdf.organizer.maths.parts import combine
from afpdf.organizer.maths.rows import nodes_of
from afpdf.organizer.maths.structure import build_rows
from afpdf.organizer.maths.tokens import find_tokens
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.formula import UNKNOWN, Formula, Nodes
from afpdf.organizer.types.frame import Frame
from afpdf.organizer.types.line import FontStyle, same_size

# The bar of a fraction is thinner than this even on a slide.
MAX_BAR_WEIGHT_PT = 1.6
# More rules than this are a chart or a form.
MAX_RULES = 1000


class Found(NamedTuple):
    """Glyphs whose `formulas` column counts from 1 in `formulas`, and the rules that are no part of any."""

    glyphs: GlyphArrays
    formulas: list[Formula]
    rules: tuple[Shape, ...]


class _Placed(Struct):
    nodes: Nodes
    box: Box
    glyphs: list[int]  # and bars
    baseline: float
    style: int
    right: float


def find_formulas(glyphs: GlyphArrays, fonts: Sequence[FontStyle], page: Page, frame: Frame) -> Found:
    rules = page.rules
    boxes = [rule.box if frame.is_plain else frame.from_page(rule.box) for rule in rules[:MAX_RULES]]
    level = [at for at, (x0, y0, x1, y1) in enumerate(boxes) if y1 - y0 < MAX_BAR_WEIGHT_PT and 2 * (y1 - y0) < x1 - x0]
    boxes = [boxes[at] for at in level]
    if not len(glyphs) or (tokens := find_tokens(glyphs, fonts, boxes)) is None:
        return Found(glyphs, [], rules)
    rows, bars = build_rows(tokens, glyphs, boxes, fonts[tokens.prose_style].size)
    extents = Extents(rows, tokens)
    placed = [
        one
        for found in extents.formulas()
        for one in _place(found, extents, bars, glyphs, tokens.prose_style, fonts[tokens.prose_style].size)
    ]
    if not placed:
        return Found(glyphs, [], rules)
    spent = {level[~index] for one in placed for index in one.glyphs if index < 0}
    left = tuple(rule for at, rule in enumerate(rules) if at not in spent)
    return Found(
        _set_on_lines(glyphs, placed, fonts), [Formula(one.nodes, one.box, page.number, frame) for one in placed], left
    )


def _place(
    found: range, extents: Extents, bars: Bars, glyphs: GlyphArrays, prose_style: int, prose_size: float
) -> Iterator[_Placed]:
    """The stretch of a formula on each of its rows. It takes the style of the words beside it."""
    for row, group in groupby(found, extents.rows.__getitem__):
        places = list(group)
        parts = extents.parts[places[0] : places[-1] + 1]
        whole = combine(parts[0], parts, nodes_of(parts))
        box = Box(whole.x0, whole.y0, whole.x1, whole.y1)
        if any(box.x0 - SLACK_PT < bar.box.x0 and bar.box.x1 < box.x1 + SLACK_PT for bar in bars.left_in(box)):
            whole.nodes = [*whole.nodes, UNKNOWN]
        beside = [
            at for at in (places[-1] + 1, places[0] - 1) if 0 <= at < len(extents.parts) and extents.rows[at] is row
        ]
        hosts = [
            part
            for at in beside
            if (part := extents.parts[at]).kind <= Kind.PUNCTUATION and part.size == row.size and not part.face.is_maths
        ]
        if hosts:
            style = glyphs.styles.item(hosts[0].glyphs[0])
        elif row.floats or same_size(row.size, prose_size):
            style = prose_style
        else:
            style = glyphs.styles.item(max([at for at in whole.glyphs if at >= 0], key=glyphs.sizes.item))
        right = whole.x1
        if beside and beside[0] > places[-1] and (after := extents.parts[beside[0]]).text[:1] in ",.;:)-’":
            right = after.x0 if 0 < after.x0 - right < WORD_SPACE_EM * row.size else right  # an italic correction
        baseline = row.axis + AXIS_EM * prose_size if row.floats else row.baseline
        yield _Placed(whole.nodes, box, whole.glyphs, baseline, style, right)


def _set_on_lines(glyphs: GlyphArrays, placed: list[_Placed], fonts: Sequence[FontStyle]) -> GlyphArrays:
    """Put each formula's glyphs side by side in reading order, with one baseline and style and no gaps."""
    members = [[index for index in one.glyphs if index >= 0] for one in placed]
    which, counts = np.array([index for own in members for index in own]), np.array(list(map(len, members)))
    starts = counts.cumsum() - counts
    ranks, firsts = np.arange(len(which)) - starts.repeat(counts), np.minimum.reduceat(which, starts)
    facts = [(one.box.x0, one.right, one.baseline, one.style, fonts[one.style].size) for one in placed]
    lefts, rights, baselines, styles, sizes = np.array(facts).repeat(counts, 0).T
    steps = (rights - lefts) / counts.repeat(counts)
    spacing = np.uint16(GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE)
    spaces = glyphs.flags[firsts] & spacing
    glyphs = GlyphArrays(*[column.copy() for column in astuple(glyphs)])
    glyphs.x0[which], glyphs.x1[which] = lefts + ranks * steps, lefts + (ranks + 1) * steps
    glyphs.baselines[which], glyphs.styles[which], glyphs.sizes[which] = baselines, styles, sizes
    glyphs.formulas[which] = np.arange(1, len(placed) + 1).repeat(counts)
    glyphs.flags[which] &= ~spacing
    glyphs.flags[which[starts]] |= spaces
    places = np.arange(len(glyphs), dtype=np.float64)
    places[which] = firsts.repeat(counts) + ranks / counts.repeat(counts)
    return glyphs.take(places.argsort(kind="stable"))
