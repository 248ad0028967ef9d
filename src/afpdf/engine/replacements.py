"""Boxes for /ActualText. PDFium deals its letters out over the ink of the span's first text object only."""

from __future__ import annotations

import numpy as np

from afpdf.engine.bidi import has_right_to_left
from afpdf.engine.native import Floats, Ints
from afpdf.engine.objects import Objects
from afpdf.engine.runs import Runs


def fit_replacements(objects: Objects, runs: Runs, run_ids: Ints, codes: Ints, boxes: Floats) -> None:
    """Stretch replacement text over all that it replaces on its line, so that no false gap opens beside it."""
    spans = objects.spans[runs.rows]
    replaced = np.flatnonzero(spans)
    if not len(replaced):
        return
    bounds = objects.bounds(runs.rows[replaced])
    members: dict[int, list[int]] = {}
    for place, span in enumerate(spans[replaced].tolist()):
        members.setdefault(span, []).append(place)
    letters: dict[int, list[int]] = {}
    for glyph in np.flatnonzero(spans[run_ids]).tolist():
        letters.setdefault(int(spans[run_ids[glyph]]), []).append(glyph)
    for span, glyphs in letters.items():
        run = run_ids[glyphs[0]]
        setting = runs.settings[runs.setting_ids[run]]
        if setting.angle or (run_ids[glyphs] != run).any():
            continue
        origins = runs.origins[replaced[members[span]]]
        on_line = np.abs(origins[:, 1] - runs.origins[run, 1]) < setting.size_pt / 2
        left = min(origins[on_line, 0].min(), boxes[glyphs, 0].min())
        right = max(bounds[members[span]][on_line, 2].max(), boxes[glyphs, 2].max())
        ends = boxes[glyphs, ::2]
        if has_right_to_left(codes[glyphs]):
            # The letters share one box, as those of a ligature do, since PDFium lays them out from the left.
            order = np.argsort(ends[:, 0], kind="stable")
            codes[glyphs] = codes[glyphs][order]
            ends = np.array([[0.0, 1.0]])
        share = (ends - ends.min()) / (np.ptp(ends) or 1)
        boxes[glyphs, ::2] = left + share * (right - left)
