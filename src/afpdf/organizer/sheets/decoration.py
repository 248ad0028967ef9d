"""Find the glyphs that a link covers, or that a rule underlines or strikes out."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box
from afpdf.organizer.sheets.glyphs import GlyphRun, Indices, Mask

# Where a rule lies, in ems below the baseline, when it underlines or strikes out text.
UNDERLINE_BAND_EM = (-0.02, 0.3)
STRIKE_BAND_EM = (-0.45, -0.18)
# Such a rule ends with the text, give or take a space. The rule of a table or a heading runs on.
MAX_DECORATION_OVERHANG_EM = 0.45
MAX_DECORATION_WEIGHT_EM = 0.15
# A link covers a glyph if it covers the middle of its small letters, this far above the baseline.
GLYPH_MIDDLE_EM = 0.3
# Struck glyphs share a baseline to within this, unlike the parts of a fraction around its bar.
MAX_STRUCK_JITTER_EM = 0.1
# The bits of a glyph's traits.
UNDERLINE, STRIKE, ARTIFACT = 1, 2, 4


def link_numbers(run: GlyphRun, boxes: Sequence[Box]) -> Indices:
    """For each glyph, the number of the link box over it, counted from 1."""
    linked = np.zeros(len(run), np.intp)
    if boxes:
        x, y = (run.x0 + run.x1) / 2, run.baselines - GLYPH_MIDDLE_EM * run.sizes
        by_height = np.argsort(y, kind="stable")
        xs = x[by_height]
        bands = y[by_height].searchsorted([(box.y0, box.y1) for box in boxes]).tolist()
        for number, (box, (top, bottom)) in enumerate(zip(boxes, bands, strict=True), 1):
            middles = xs[top:bottom]
            linked[by_height[top:bottom][(middles >= box.x0) & (middles <= box.x1)]] = number
    return linked


def decorate(run: GlyphRun, starts: Mask, rules: Sequence[Shape], traits: NDArray[np.uint8]) -> set[int]:
    """Mark underlined and struck glyphs in `traits`, and return the rules that do it."""
    firsts = np.flatnonzero(starts)
    ends = np.append(firsts[1:], len(run))
    middles = (firsts + ends) // 2
    baselines, sizes = run.baselines[middles], run.sizes[middles]
    slack = MAX_DECORATION_OVERHANG_EM * sizes
    lefts, rights = run.x0[firsts] - slack, run.x1[ends - 1] + slack
    boxes = np.array([(rule.box.y0, rule.box.y1) for rule in rules], np.float32)
    heights = (boxes[:, 0] + boxes[:, 1]) / 2
    by_height = np.argsort(heights)
    spent: set[int] = set()
    for trait, band_em in ((UNDERLINE, UNDERLINE_BAND_EM), (STRIKE, STRIKE_BAND_EM)):
        low, high = (heights[by_height].searchsorted(baselines + edge * sizes) for edge in band_em)
        opened: dict[int, int] = {}  # rule → the fragment that it starts in
        for at in np.flatnonzero(high > low).tolist():
            left, right, size = float(lefts[at]), float(rights[at]), float(sizes[at])
            for index in by_height[low[at] : high[at]].tolist():
                box = rules[index].box
                if left <= box.x0 < right and box.height <= min(MAX_DECORATION_WEIGHT_EM * size, box.width / 2):
                    opened[index] = at
                # Only a strike runs on over several fragments; a rule under them belongs to a table.
                if left < box.x1 <= right and index in opened and (opened[index] == at or trait == STRIKE):
                    glyphs = slice(firsts[opened[index]], ends[at])
                    x = (run.x0[glyphs] + run.x1[glyphs]) / 2
                    marked = (x > box.x0) & (x < box.x1)
                    if trait == STRIKE:
                        marked &= np.abs(run.baselines[glyphs] - baselines[at]) < MAX_STRUCK_JITTER_EM * size
                    traits[glyphs][marked] |= trait
                    spent.add(index)
    return spent
