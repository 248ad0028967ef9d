"""Where glyphs stand: boxes that span the advance, and baselines.

PDFium's loose box is the advance joined with the ink, so an italic f swallows the space after it. Glyphs with the same
setting, character and loose size are copies of one glyph; one specimen of each is measured, and corrects the rest.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from afpdf.engine.native import Floats, Ints, Mask, distinct, outputs, pdfium, rows_of
from afpdf.engine.probe import Ink
from afpdf.engine.runs import MIN_ITALIC_SHEAR, Runs, Setting
from afpdf.engine.space import Frame, finite, transform_boxes
from afpdf.engine.table import GlyphTable

# Fonts misstate their ascent too often to be asked. Most Latin faces divide the em about like this.
ASCENT_EM, DESCENT_EM = 0.8, 0.2
# The top of an ideograph's square above its baseline: the default of /DW2.
IDEOGRAPH_ASCENT_EM = 0.88
# An italic f overhangs its advance by 0.15 em. A larger difference means that the font gave another glyph's width.
MAX_OVERHANG_EM = 0.25
# In vertical writing a glyph's origin lies at least 0.88 em off the line that horizontal writing would follow.
MIN_VERTICAL_DROP_EM = 0.4
# Loose boxes that differ by less than this are the same size.
SIZE_STEP_PT = 0.02


@dataclass(frozen=True, slots=True)
class Specimens:
    """One row per distinct glyph, and two columns with a row per glyph."""

    glyphs: Ints  # the glyph that was measured
    indices: Ints  # its index in the text page
    codes: Ints
    setting_ids: Ints
    origins: Floats
    loose: Floats
    ink: Floats
    is_ligature: Mask
    of_glyph: Ints
    glyph_origins: Floats

    def ink_in_font(self, row: int, setting: Setting) -> Ink:
        """A specimen's ink as its font has it, at font size 1."""
        a, b, c, d = setting[1:5]
        inverse = np.array([d, -b, -c, a, 0, 0]) / (a * d - b * c or 1)
        return Ink(*transform_boxes(self.ink[row : row + 1] - np.tile(self.origins[row], 2), inverse)[0].tolist())


def find_specimens(
    text_page: int, indices: Ints, codes: Ints, loose: Floats, runs: Runs, run_ids: Ints, frame: Frame
) -> Specimens:
    """`loose` is as PDFium gives it: left, top, right and bottom in user space."""
    settings = runs.setting_ids[run_ids]
    left, top, right, bottom = finite(loose).T
    # The offset keeps round sizes, which are common, away from the edge between two steps.
    widths, heights = (((size / SIZE_STEP_PT + 0.37).astype(np.int64) & 0x7FF) for size in (right - left, top - bottom))
    glyphs, of_glyph = distinct(settings << 43 | (codes & 0x1FFFFF) << 22 | widths << 11 | heights)
    listed, measured = indices[glyphs], finite(loose[glyphs])
    origins = finite(outputs(pdfium.FPDFText_GetCharOrigin, "f8", 2, text_page, listed))
    ink = outputs(pdfium.FPDFText_GetCharBox, "f8", 4, text_page, listed)[:, [0, 2, 1, 3]]
    x, y = left + (origins[:, 0] - measured[:, 0])[of_glyph], top + (origins[:, 1] - measured[:, 1])[of_glyph]
    if len(unsteady := rows_of(_has_unsteady_ink(runs)[settings])):
        x[unsteady], y[unsteady] = finite(
            outputs(pdfium.FPDFText_GetCharOrigin, "f8", 2, text_page, indices[unsteady])
        ).T
    a, b, c, d, e, f = frame.matrix.tolist()
    glyph_origins = np.column_stack((a * x + c * y + e, b * x + d * y + f))
    before, after = loose[glyphs - 1], loose.take(glyphs + 1, 0, mode="wrap")
    is_ligature = ((measured == before).all(axis=1) | (measured == after).all(axis=1)) & (len(loose) > 1)
    measures = glyph_origins[glyphs], frame.place(measured), frame.place(finite(ink)), is_ligature
    return Specimens(glyphs, listed, codes[glyphs], settings[glyphs], *measures, of_glyph, glyph_origins)


def place_glyphs(specimens: Specimens, runs: Runs, run_ids: Ints) -> GlyphTable:
    """The glyphs with their boxes and baselines, and as yet no flags."""
    facts = np.array([(s.size_pt, s.angle, s.shear, *_direction(s.angle)) for s in runs.settings])
    facts = facts[specimens.setting_ids]
    sizes, angles, shears, along = facts[:, 0], facts[:, 1], facts[:, 2], facts[:, 3:]
    down = along[:, ::-1] * (-1, 1)
    offsets = specimens.origins - runs.origins[run_ids[specimens.glyphs]]
    drops = (offsets * down).sum(axis=1)
    writes_down = np.zeros(len(runs.settings), bool)
    writes_down[specimens.setting_ids[drops > MIN_VERTICAL_DROP_EM * sizes]] = True
    vertical = writes_down[specimens.setting_ids]

    start, end = _advances(specimens, along, sizes, shears, runs)
    if vertical.any():  # the glyph is centred on its column
        start[vertical], end[vertical] = 0, np.abs(2 * (offsets * along).sum(axis=1))[vertical]
    top = np.where(vertical, IDEOGRAPH_ASCENT_EM, ASCENT_EM) * -sizes
    turn = np.concatenate((along, down, np.zeros_like(along)), 1)
    reach = transform_boxes(np.column_stack((start, top, end, top + sizes)), turn)
    ink_reach = specimens.ink - np.concatenate((specimens.origins, specimens.origins), 1)

    of_glyph, origins = specimens.of_glyph, specimens.glyph_origins
    anchors = np.concatenate((origins, origins), 1)
    across = 1 - ((np.abs(along[:, 1]) > np.abs(along[:, 0])) ^ vertical)[of_glyph]
    # On a level or upright line the run's origin gives the baseline exactly, and the same for all its glyphs.
    baselines = runs.origins.take(2 * run_ids + across)
    slanted = rows_of((angles % 90 != 0)[of_glyph])
    baselines[slanted] = origins[slanted, across[slanted]]
    boxes, inks = anchors + reach.take(of_glyph, 0), anchors + ink_reach.take(of_glyph, 0)
    flags = np.zeros(len(run_ids), np.int64)
    return GlyphTable(
        specimens.codes[of_glyph], boxes, inks, baselines, run_ids, flags, set(rows_of(writes_down).tolist())
    )


def _has_unsteady_ink(runs: Runs) -> Mask:
    return np.array([setting.font.has_unsteady_ink for setting in runs.settings])


@cache
def _direction(angle: int) -> tuple[float, float]:
    return round(math.cos(math.radians(angle)), 9), round(math.sin(math.radians(angle)), 9)


def _advances(specimens: Specimens, along: Floats, sizes: Floats, shears: Floats, runs: Runs) -> tuple[Floats, Floats]:
    """Where each specimen's advance starts and ends, measured along the line from its origin."""
    start, end = _extent(specimens.loose, specimens.origins, along)
    _, ink_end = _extent(specimens.ink, specimens.origins, along)
    oblique = along[:, 0] * along[:, 1] != 0
    unsteady = _has_unsteady_ink(runs)[specimens.setting_ids]
    inexact = (
        (ink_end > end - SIZE_STEP_PT) | (shears >= MIN_ITALIC_SHEAR) | oblique | unsteady
    ) & ~specimens.is_ligature
    # Replacement text has no glyphs: PDFium deals out the run's box, and gives every letter the run's origin.
    rows = rows_of(inexact & (start <= SIZE_STEP_PT))
    settings = [runs.settings[i] for i in specimens.setting_ids[rows].tolist()]
    characters = map(chr, np.minimum(specimens.codes[rows], 0x10FFFF).tolist())
    stated = np.array([s.font.probe.advance(c) * s.width_scale for s, c in zip(settings, characters, strict=True)])
    slack = (sizes * (MAX_OVERHANG_EM + shears + 2 * (oblique | unsteady)))[rows]
    believed = (stated > 0) & (stated < end[rows] + SIZE_STEP_PT) & (stated > end[rows] - slack)
    end[rows[believed]] = stated[believed]
    start = np.where(start > SIZE_STEP_PT, start, 0)
    return start, np.maximum(end, start)


def _extent(boxes: Floats, origins: Floats, along: Floats) -> tuple[Floats, Floats]:
    near, far = (boxes[:, :2] - origins) * along, (boxes[:, 2:] - origins) * along
    low, high = np.minimum(near, far), np.maximum(near, far)
    return low[:, 0] + low[:, 1], high[:, 0] + high[:, 1]
