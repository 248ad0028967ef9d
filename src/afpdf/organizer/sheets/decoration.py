"""Find the glyphs that a link covers, or that a rule underlines or strikes out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, count
from operator import itemgetter, lt

import numpy as np
from numpy.typing import NDArray

from afpdf.model.evidence import GlyphFlag, Shape
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import MAX_BASELINE_JITTER_EM
from afpdf.organizer.sheets.glyphs import GlyphArrays, Indices, Mask, stretch_ends

# Where a rule lies, in ems below the baseline, when it underlines or strikes out text.
UNDERLINE_BAND_EM = (-0.02, 0.3)
STRIKE_BAND_EM = (-0.45, -0.18)
# Such a rule ends with the text, give or take a space. The rule of a table or a heading runs on.
MAX_DECORATION_OVERHANG_EM = 0.45
MAX_DECORATION_WEIGHT_EM = 0.15
# A strike crosses a letter. A shorter stroke within it is part of its outline, as in an embossed title.
MIN_STRIKE_SHARE = 0.75
# The bits of a glyph's traits.
UNDERLINE, STRIKE, ARTIFACT = 1, GlyphFlag.STRUCK, GlyphFlag.ARTIFACT

_HEIGHT = itemgetter(0)
_BANDS_EM = np.array([UNDERLINE_BAND_EM, STRIKE_BAND_EM], np.float32)[:, :, None]


def link_numbers(glyphs: GlyphArrays, boxes: Sequence[Box]) -> Indices:
    """For each glyph, the number of the link box over it, counted from 1."""
    linked = np.zeros(len(glyphs), np.intp)
    y = glyphs.baselines + sum(STRIKE_BAND_EM) / 2 * glyphs.sizes  # the middle of the small letters
    by_height = y.argsort(kind="stable")
    xs = ((glyphs.x0 + glyphs.x1) / 2).take(by_height)
    heights = y.take(by_height).astype(np.float64)
    tops, bottoms = heights.searchsorted([[box.y0 for box in boxes], [box.y1 for box in boxes]]).tolist()
    for number, (box, top, bottom) in enumerate(zip(boxes, tops, bottoms, strict=True), 1):
        middles = xs[top:bottom]
        linked[by_height[top:bottom][(middles >= box.x0) & (middles <= box.x1)]] = number
    return linked


def decorate(glyphs: GlyphArrays, starts: Mask, rules: Sequence[Shape], traits: NDArray[np.integer]) -> set[int]:
    """Mark underlined and struck glyphs in `traits`, and return the rules that do it."""
    boxes = enumerate([rule.box for rule in rules])
    horizontal = [((y0 + y1) / 2, at, x0, x1, y1 - y0) for at, (x0, y0, x1, y1) in boxes if y1 - y0 <= (x1 - x0) / 2]
    horizontal.sort(key=_HEIGHT)
    spent: set[int] = set()
    if not horizontal:
        return spent
    firsts = starts.nonzero()[0]
    ends = stretch_ends(firsts, len(starts))
    middles = (firsts + ends) // 2
    baselines, sizes = glyphs.baselines[middles], glyphs.sizes[middles]
    heights = np.array(list(map(_HEIGHT, horizontal)), np.float32)
    bands = heights.searchsorted(baselines + _BANDS_EM * sizes)
    if not np.count_nonzero(bands[:, 0] != bands[:, 1]):
        return spent
    slack = MAX_DECORATION_OVERHANG_EM * sizes
    lefts, rights = (glyphs.x0[firsts] - slack).tolist(), (glyphs.x1[ends - 1] + slack).tolist()
    for trait, (lows, highs) in zip((UNDERLINE, STRIKE), bands.tolist(), strict=True):
        opened: dict[int, int] = {}  # rule → the fragment that it starts in
        for at in compress(count(), map(lt, lows, highs)):
            left, right, size = lefts[at], rights[at], sizes.item(at)
            for _, index, x0, x1, weight in horizontal[lows[at] : highs[at]]:
                if left <= x0 < right and weight <= MAX_DECORATION_WEIGHT_EM * size:
                    opened[index] = at
                # Only a strike runs on over several fragments; a rule under them belongs to a table.
                if index in opened and left < x1 <= right and (opened[index] == at or trait == STRIKE):
                    covered = slice(firsts[opened[index]], ends[at])
                    x = (glyphs.x0[covered] + glyphs.x1[covered]) / 2
                    marked = (x > x0) & (x < x1)
                    if trait == STRIKE:
                        marked &= np.abs(glyphs.baselines[covered] - baselines[at]) < MAX_BASELINE_JITTER_EM * size
                        marked &= x1 - x0 >= MIN_STRIKE_SHARE * (glyphs.x1[covered] - glyphs.x0[covered])
                    traits[covered][marked] |= trait
                    spent.add(index)
    return spent
