"""Text that is printed twice. PDFium lists the first print only, so the second is a run with no glyphs."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from afpdf.engine.native import Ints, Mask, rows_of
from afpdf.engine.objects import Objects
from afpdf.engine.runs import Runs
from afpdf.engine.space import areas, has_area, intersect

# PDFium compares a text object with this many before it, and a character with 7.
LOOK_BACK = 7
# Two prints of the same text share at least this much of their boxes.
MIN_SHARED_AREA = 0.4
# A second print makes strokes thicker when it is moved by about the width of a hairline, up to that of a stem.
BOLD_SHIFT_EM = (0.002, 0.15)


class Twins(NamedTuple):
    """Pairs of runs."""

    firsts: Ints
    seconds: Ints

    def emboldened(self, runs: Runs) -> Mask:
        """The runs that their second print makes bold. One in another colour is a shadow or an outline."""
        bold = np.zeros(len(runs.rows), bool)
        for first, second in zip(self.firsts.tolist(), self.seconds.tolist(), strict=True):
            shift = math.dist(runs.origins[:, first], runs.origins[:, second])
            one, other = runs.settings[runs.setting_ids[first]], runs.settings[runs.setting_ids[second]]
            shifted = BOLD_SHIFT_EM[0] <= shift / one.size_pt <= BOLD_SHIFT_EM[1]
            outlined = {one.render_mode, other.render_mode} == {0, 1}
            bold[first] |= one.rgba == other.rgba and (outlined or (shifted and one.paints and other.paints))
        return bold


def find_twins(objects: Objects, runs: Runs, glyph_runs: Ints) -> Twins:
    counts = np.bincount(glyph_runs, minlength=len(runs.rows))
    seconds = rows_of(counts == 0)
    if len(seconds):
        boxes = objects.bounds(runs.rows[seconds])
        # Most are runs of spaces.
        kept = rows_of(has_area(boxes) & (objects.spans[runs.rows[seconds]] == 0))
        seconds, boxes = seconds[kept], boxes.take(kept, 0)
    if not len(seconds):
        return Twins(seconds, seconds)
    earlier = rows_of(counts)
    nearby = earlier[(np.searchsorted(earlier, seconds)[:, None] - np.arange(1, LOOK_BACK + 1)).clip(0)]
    others = objects.bounds(runs.rows[nearby.ravel()]).reshape(-1, LOOK_BACK, 4)
    shares = areas(intersect(others, boxes[:, None])) / np.maximum(areas(others), areas(boxes)[:, None])
    found = shares.max(axis=1) >= MIN_SHARED_AREA
    return Twins(nearby[np.arange(len(seconds)), shares.argmax(axis=1)][found], seconds[found])
