"""A font's own superscripts and subscripts (OpenType `sups` and `subs`).

The PDF sets them at full size on the baseline, and maps them to plain characters. Only their ink tells what they are.
They get the smaller size and the shifted baseline that other scripts have.
"""

from __future__ import annotations

import math
import string

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from afpdf.engine.pdfium.native import Floats, Ints, Mask, rows_where
from afpdf.engine.pdfium.space import PageSpace, transform_boxes
from afpdf.engine.text.characters import read_inks
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.metrics import DistinctGlyphs
from afpdf.engine.text.text_objects import TextObjects
from afpdf.model.evidence import TextStyle

# A plain letter or digit begins within this distance of the baseline, unless it descends.
MAX_OVERSHOOT_EM = 0.04
# A raised one begins above this, even with a descender.
MIN_RAISED_BOTTOM_EM = 0.12
# A lowered digit ends below this. An old-style digit that descends ends at the x-height.
MAX_LOWERED_TOP_EM = 0.38
# Signs are centred on 0.25 to 0.35 em. Raised ones are centred above this range, and lowered ones below.
PLAIN_SIGN_CENTRES_EM = (0.13, 0.47)
# A glyph with less height is blank, and no script has more, not even a bracket.
MIN_HEIGHT_EM, MAX_HEIGHT_EM = 0.01, 0.62
# The usual size and place of scripts.
SIZE_RATIO, RISE_EM, DROP_EM = 0.65, 0.35, 0.2

_OTHER, _SIGN, _DESCENDING, _STANDING = range(4)
_KINDS = np.zeros(ord("−") + 2, np.int8)
_KINDS[list(map(ord, "+-−–=()"))] = _SIGN
_KINDS[list(map(ord, string.ascii_letters + string.digits))] = _DESCENDING  # in some typeface or other
_KINDS[list(map(ord, "aeiklmnorstuvx" + string.digits))] = _STANDING
_KINDS[ord(",")] = _DESCENDING


def find_scripts(
    text_page: int, indices: Ints, distinct: DistinctGlyphs, text_objects: TextObjects, space: PageSpace
) -> Ints:
    """For each glyph 1 if it is a superscript, -1 if a subscript, and otherwise 0."""
    scripts = np.zeros(len(indices), np.int64)
    found = _by_ink(distinct.codes, distinct.font_ink) != 0
    if not np.count_nonzero(found):
        return scripts
    found &= _in_text_fonts(distinct, text_objects)
    # The raised and the lowered form of a character are equally wide, so they count as one distinct glyph.
    glyphs = rows_where(found[distinct.of_glyph])
    rows = distinct.of_glyph[glyphs]
    inks = read_inks(text_page, indices[glyphs])
    from_origins = space.place(inks.T) - np.tile(distinct.glyph_origins[:, glyphs].T, 2)
    inverses = np.array([state.inverse for state in text_objects.states])[distinct.state_ids[rows]]
    scripts[glyphs] = _by_ink(distinct.codes[rows], transform_boxes(from_origins, inverses))
    # Some typefaces have a low hyphen, so a sign is lowered only beside another subscript.
    signs = glyphs[(_KINDS[distinct.codes[rows]] == _SIGN) & (scripts[glyphs] < 0)]
    padded = np.concatenate(([0], scripts, [0]))
    scripts[signs[(padded[signs] >= 0) & (padded[signs + 2] >= 0)]] = 0
    return scripts


def _by_ink(codes: Ints, inks: Floats) -> Ints:
    kinds, bottom, top = _KINDS.take(codes, mode="clip"), inks[:, 1], inks[:, 3]
    is_sign, centre = kinds == _SIGN, (bottom + top) / 2
    height = top - bottom
    raised = np.where(is_sign, centre > PLAIN_SIGN_CENTRES_EM[1], bottom > MIN_RAISED_BOTTOM_EM)
    lowered = is_sign & (centre < PLAIN_SIGN_CENTRES_EM[0]) & (height > MIN_HEIGHT_EM)
    lowered |= (kinds == _STANDING) & (bottom < -MAX_OVERSHOOT_EM) & (top < MAX_LOWERED_TOP_EM)
    shifts: Ints = np.subtract(raised, lowered, dtype=np.int64) * ((kinds != _OTHER) & (height < MAX_HEIGHT_EM))
    return shifts


def _in_text_fonts(distinct: DistinctGlyphs, text_objects: TextObjects) -> Mask:
    """Which glyphs are in a font whose letters stand on the baseline. Symbol fonts put other things at their codes."""
    is_alphanumeric = (_KINDS.take(distinct.codes, mode="clip") >= _DESCENDING) & (distinct.codes != ord(","))
    stands = is_alphanumeric & (np.abs(distinct.font_ink[:, 1]) < MAX_OVERSHOOT_EM)
    fonts = {text_objects.states[number].font for number in set(distinct.state_ids[stands].tolist())}
    usable = [
        state.font in fonts and state.font.has_own_glyphs and not state.font.is_type3 and state.angle % 90 == 0
        for state in text_objects.states
    ]
    return np.array(usable)[distinct.state_ids]


def set_as_scripts(table: GlyphTable, style_ids: NDArray[np.int32], styles: dict[TextStyle, int]) -> None:
    """Shift the baselines of the scripts in `table`, and give them smaller styles, which are added to `styles`."""
    listed = list(styles)
    for glyph in rows_where(table.scripts != 0).tolist():
        style = listed[style_ids[glyph]]
        if not style.vertical:
            turn = math.radians(style.angle)
            upwards = round(math.sin(turn) - math.cos(turn))  # along the axis that the baseline is measured on
            table.baselines[glyph] += upwards * style.size_pt * (RISE_EM if table.scripts[glyph] > 0 else -DROP_EM)
            smaller = replace(style, size_pt=round(style.size_pt * SIZE_RATIO, 2))
            style_ids[glyph] = styles.setdefault(smaller, len(styles))
