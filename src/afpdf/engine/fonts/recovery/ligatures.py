"""Reading a ligature from its shape. Ligatures have no character of their own, so they go unmapped most of all.

The upright ligatures of Latin type are two or three stems, and each stem is an f, a t, an i or an l by what it carries.
"""

from __future__ import annotations

import numpy as np

from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.probe import Glyph
from afpdf.engine.pdfium.native import Mask, stretches

PX_PER_EM = 100
# Heights in pixels: where only stems are, where crossbars lie, and where only ascenders and dots reach.
STEM_ROW, BAR_ROWS, ASCENDER_ROW = 24, slice(37, 57), 60
# A stem is narrower than this many pixels, and a crossbar or a hook reaches at least this far from it.
MAX_STEM_PX, LEFT_BAR_PX, RIGHT_BAR_PX, HOOK_PX = 20, 3, 5, 8

_LIGATURES = {"ff", "fi", "fl", "ft", "ffi", "ffl", "ti", "tt", "tti"}


def ligature_letters(font: Font, glyph: Glyph) -> str:
    """The letters of an upright ligature, or nothing if the glyph is not one."""
    ink = font.shape(glyph) if font.has_own_glyphs and not font.is_type3 else None
    if ink is None or abs(ink.bottom) > 0.03 or not 0.55 < ink.top < 0.85 or not 0.35 < ink.right - ink.left < 1.1:
        return ""
    inked = np.pad(font.probe.draw(glyph, PX_PER_EM)[::-1] > 127, ((0, PX_PER_EM), (HOOK_PX + 1, HOOK_PX + 1)))
    stems = stretches(inked[STEM_ROW])[0][1:].reshape(-1, 2).tolist()
    if len(stems) < 2 or any(right - left > MAX_STEM_PX for left, right in stems):
        return ""
    letters = "".join(_letter(inked, left, right) for left, right in stems)
    # The first crossbar starts left of its stem, which no single letter's does, and runs on into any letter but l.
    bar = inked[BAR_ROWS, stems[0][0] - LEFT_BAR_PX : stems[0][1] if letters == "fl" else stems[1][0]].all(axis=1)
    return letters if 0 < bar.sum() < MAX_STEM_PX and letters in _LIGATURES else ""


def _letter(inked: Mask, left: int, right: int) -> str:
    middle = inked[:, (left + right) // 2]
    height = STEM_ROW + int(middle[STEM_ROW:].argmin())
    if height < BAR_ROWS.start or not middle[STEM_ROW // 2 : STEM_ROW].all():
        return "?"
    if inked[BAR_ROWS, right : right + RIGHT_BAR_PX].all(axis=1).any():
        return "f" if inked[ASCENDER_ROW:, right + HOOK_PX].any() else "t"
    if height >= ASCENDER_ROW:
        return "l"
    return "i" if inked[ASCENDER_ROW:, left:right].any() else "?"
