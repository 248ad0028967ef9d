"""Set each formula on its line as if it were one word, so that later stages need not know its structure."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from afpdf.model.evidence import GlyphFlag
from afpdf.model.geometry import Box
from afpdf.organizer.maths.rows import Row
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.formula import Nodes
from afpdf.organizer.types.line import FontStyle


class Placed(Struct):
    """A formula on one row, with the baseline, the style and the right edge that its glyphs are to have."""

    nodes: Nodes
    box: Box
    glyphs: list[int]  # and bars, as in a part
    row: Row
    baseline: float
    style: int
    right: float


def set_on_lines(glyphs: GlyphArrays, placed: list[Placed], fonts: Sequence[FontStyle]) -> GlyphArrays:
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
