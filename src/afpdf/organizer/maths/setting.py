"""Set each formula on its line as if it were one word, so that later stages need not know its structure."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from afpdf.model.evidence import GlyphFlag
from afpdf.organizer.maths.parts import Part
from afpdf.organizer.maths.rows import Row
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.line import FontStyle

_SPACING = np.uint16(GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE)


class Placed(Struct, gc=False):
    """A formula on one row, with the baseline, the style and the right edge that its glyphs are to have."""

    whole: Part
    row: Row
    baseline: float
    style: int
    right: float


def set_on_lines(glyphs: GlyphArrays, placed: list[Placed], fonts: Sequence[FontStyle]) -> GlyphArrays:
    """Put each formula's glyphs side by side in reading order, with one baseline and style and no gaps."""
    members: list[int] = []
    facts: list[float] = []
    for one in placed:
        members += one.whole.glyphs
        facts += len(one.whole.glyphs), one.whole.x0, one.right, one.baseline, one.style, fonts[one.style].size
    which, table = np.array(members, np.intp), np.array(facts, np.float64).reshape(-1, 6).T
    owners = np.arange(len(placed)).repeat(table[0].astype(np.intp))[which >= 0]  # without the bars
    which, counts = which[which >= 0], np.bincount(owners)
    starts = counts.cumsum() - counts
    ranks, firsts = np.arange(len(which)) - starts[owners], np.minimum.reduceat(which, starts)
    _, lefts, rights, baselines, styles, sizes = table.take(owners, 1)
    lengths = counts[owners]
    steps = (rights - lefts) / lengths
    spaces = glyphs.flags[firsts] & _SPACING
    places = np.arange(len(glyphs), dtype=np.float64)
    places[which] = firsts[owners] + ranks / lengths
    order = places.argsort(kind="stable")
    which = places.take(order).searchsorted(places[which])
    moved = (order != np.arange(len(order))).nonzero()[0]  # few are
    glyphs, sources = glyphs.copy(), order[moved]
    for column in astuple(glyphs):
        column[moved] = column[sources]
    glyphs.x0[which], glyphs.x1[which] = lefts + ranks * steps, lefts + (ranks + 1) * steps
    glyphs.baselines[which], glyphs.styles[which], glyphs.sizes[which] = baselines, styles, sizes
    glyphs.formulas[which] = owners + 1
    glyphs.flags[which] &= ~_SPACING
    glyphs.flags[which[starts]] |= spaces
    return glyphs
