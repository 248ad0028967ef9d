"""Where glyphs stand: boxes that span the advance, and baselines.

PDFium's loose box is the advance joined with the ink, so an italic f swallows the space after it. Glyphs with the same
setting, character and loose size are copies of one glyph; one specimen of each is measured, and corrects the rest.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from afpdf.engine.native import Floats, Ints, Mask, outputs, pdfium
from afpdf.engine.probe import Ink
from afpdf.engine.runs import MIN_ITALIC_SHEAR, Runs, Setting
from afpdf.engine.space import Frame, transform_boxes, transform_points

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
    """One row per distinct glyph."""

    of_glyph: Ints  # each glyph's specimen
    glyphs: Ints  # the glyph that was measured
    indices: Ints  # its index in the text page
    codes: Ints
    setting_ids: Ints
    origins: Floats
    ink: Floats

    def ink_in_font(self, row: int, setting: Setting) -> Ink:
        """A specimen's ink as its font has it, at font size 1."""
        a, b, c, d = setting[1:5]
        inverse = np.array([d, -b, -c, a, 0, 0]) / (a * d - b * c or 1)
        return Ink(*transform_boxes(self.ink[row : row + 1] - np.tile(self.origins[row], 2), inverse)[0].tolist())


def find_specimens(
    text_page: int, indices: Ints, codes: Ints, loose: Floats, settings: Ints, frame: Frame
) -> Specimens:
    steps = ((loose[:, 2:] - loose[:, :2]) / SIZE_STEP_PT + 0.37).astype(np.int64) & 0x7FF
    keys = settings << 43 | (codes & 0x1FFFFF) << 22 | steps[:, 0] << 11 | steps[:, 1]
    _, glyphs, of_glyph = np.unique(keys, return_index=True, return_inverse=True)
    listed = indices[glyphs]
    origins = transform_points(outputs(pdfium.FPDFText_GetCharOrigin, "f8", 2, text_page, listed), frame.matrix)
    ink = frame.place(outputs(pdfium.FPDFText_GetCharBox, "f8", 4, text_page, listed)[:, [0, 2, 1, 3]])
    return Specimens(of_glyph, glyphs, indices[glyphs], codes[glyphs], settings[glyphs], origins, ink)


class Placement(NamedTuple):
    """One row per glyph, and the settings that write vertically."""

    boxes: Floats
    inks: Floats
    baselines: Floats
    vertical: set[int]


def place_glyphs(specimens: Specimens, loose: Floats, runs: Runs, run_ids: Ints) -> Placement:
    sizes, angles = np.array([(s.size_pt, s.angle) for s in runs.settings])[specimens.setting_ids].T
    along = np.column_stack((np.cos(np.radians(angles)), np.sin(np.radians(angles)))).round(9)
    down = along[:, ::-1] * (-1, 1)
    measured = loose[specimens.glyphs]
    drop = ((specimens.origins - runs.origins[run_ids[specimens.glyphs]]) * down).sum(axis=1)
    vertical_settings = set(specimens.setting_ids[drop > MIN_VERTICAL_DROP_EM * sizes].tolist())
    vertical = np.isin(specimens.setting_ids, list(vertical_settings))

    start, end = _advances(specimens, measured, along, sizes, runs, _is_ligature(loose, specimens.glyphs))
    top = np.where(vertical, IDEOGRAPH_ASCENT_EM, ASCENT_EM) * -sizes
    corners = np.stack([along * x[:, None] + down * y[:, None] for x in (start, end) for y in (top, top + sizes)])
    reach = np.hstack((corners.min(axis=0), corners.max(axis=0)))

    origins = loose[:, :2] + (specimens.origins - measured[:, :2])[specimens.of_glyph]
    anchors = np.hstack((origins, origins))
    boxes = anchors + reach[specimens.of_glyph]
    inks = anchors + (specimens.ink - np.tile(specimens.origins, 2))[specimens.of_glyph]
    upright = ((np.abs(along[:, 1]) > np.abs(along[:, 0])) ^ vertical)[specimens.of_glyph]
    # On a level or upright line the run's origin gives the baseline exactly, and the same for all its glyphs.
    square = (angles % 90 == 0)[specimens.of_glyph]
    on_line = np.where(square[:, None], runs.origins[run_ids], origins)
    return Placement(boxes, inks, np.where(upright, on_line[:, 0], on_line[:, 1]), vertical_settings)


def _is_ligature(loose: Floats, glyphs: Ints) -> Mask:
    """Whether each of `glyphs` shares its box with a neighbour."""
    before, after = glyphs - 1, (glyphs + 1) % len(loose)
    shared: Mask = (loose[glyphs] == loose[before]).all(axis=1) | (loose[glyphs] == loose[after]).all(axis=1)
    return shared & (len(loose) > 1)


def _advances(
    specimens: Specimens, loose: Floats, along: Floats, sizes: Floats, runs: Runs, ligature: Mask
) -> tuple[Floats, Floats]:
    """Where each specimen's advance starts and ends, measured along the line from its origin."""
    start, end = _extent(loose, specimens.origins, along)
    _, ink_end = _extent(specimens.ink, specimens.origins, along)
    shears = np.array([setting.shear for setting in runs.settings])[specimens.setting_ids]
    oblique = np.abs(along).min(axis=1) > 0
    inexact = ((ink_end > end - SIZE_STEP_PT) | (shears >= MIN_ITALIC_SHEAR) | oblique) & ~ligature
    # Replacement text has no glyphs: PDFium deals out the run's box, and gives every letter the run's origin.
    inexact &= (loose != specimens.ink).any(axis=1) | (start <= 0)
    slack = sizes * (MAX_OVERHANG_EM + shears + 2 * oblique)
    rows = np.flatnonzero(inexact)
    settings = [runs.settings[i] for i in specimens.setting_ids[rows].tolist()]
    codes = specimens.codes[rows].clip(0, 0x10FFFF).tolist()
    stated = np.array(
        [s.font.probe.advance(chr(code)) * s.width_scale for s, code in zip(settings, codes, strict=True)]
    )
    believed = (stated > 0) & (stated < end[rows]) & (stated > end[rows] - slack[rows])
    end[rows[believed]] = stated[believed]
    start = np.maximum(start, 0)
    return start, np.maximum(end, start)


def _extent(boxes: Floats, origins: Floats, along: Floats) -> tuple[Floats, Floats]:
    near, far = (boxes[:, :2] - origins) * along, (boxes[:, 2:] - origins) * along
    return np.minimum(near, far).sum(axis=1), np.maximum(near, far).sum(axis=1)
