"""What only the ink of a mathematical symbol tells: how tall it is, where an accent stands, and which phi it is."""

from __future__ import annotations

import numpy as np

from afpdf.engine.pdfium.native import rows_where
from afpdf.engine.text.glyph_table import MIN_PAINTED_PT, GlyphTable
from afpdf.engine.text.text_objects import TextObjects

# The ink of an ordinary bracket stays this close to the font's height. A larger size of it does not.
MAX_OVERFLOW_EM = 0.12
# The stem of ϕ rises to within this of the font's height, while φ ends with the small letters.
MAX_STEM_SHORTFALL_EM = 0.22

_SYMBOL_FONTS = ("Symbol", "StandardSym")
_OTHER, _SIZED, _LARGE, _MARK, _PHI = range(5)
_KINDS = np.zeros(0xFFFF, np.int8)
_KINDS[[*map(ord, "()[]{}|/\\‖∣∥⌈⌉⌊⌋⟨⟩〈〉\u2329\u232a⟦⟧∪∩∧∨⊕⊗⊙⊔⊎\ufffd")]] = _SIZED
_KINDS[[*map(ord, "∑∏∐√∫∬∭∮∯∰⋀⋁⋂⋃⨀⨁⨂⨄⨆⌠⌡⏐⏞⏟╭╮╯╰"), *range(ord("⎛"), ord("⎯")), ord("⎷")]] = _LARGE
_KINDS[[*range(0x300, 0x334), *range(0x20D0, 0x20F0)]] = _MARK
_KINDS[[ord("φ"), ord("ϕ")]] = _PHI


def fit_maths_symbols(table: GlyphTable, text_objects: TextObjects) -> None:
    """Give symbols that come in many sizes the height of their ink, and accents without an advance its width."""
    kinds = _KINDS.take(table.codes, mode="clip")
    rows = rows_where(kinds != _OTHER)
    if not len(rows):
        return
    boxes, inks, kinds = table.boxes.take(rows, 0), table.inks.take(rows, 0), kinds[rows]
    overflow = np.maximum(boxes[:, 1] - inks[:, 1], inks[:, 3] - boxes[:, 3])
    chosen = (kinds != _SIZED) | (overflow > MAX_OVERFLOW_EM * (boxes[:, 3] - boxes[:, 1]))
    rows, kinds = rows[chosen], kinds[chosen]
    states = text_objects.state_ids[table.text_ids[rows]]
    for row, kind, number in zip(rows.tolist(), kinds.tolist(), states.tolist(), strict=True):
        state, box, ink = text_objects.states[number], table.boxes[row], table.inks[row]
        if state.angle or number in table.vertical or ink[3] - ink[1] < MIN_PAINTED_PT:
            continue
        if kind in (_SIZED, _LARGE):
            box[1::2] = ink[1::2]
        elif not (state.font.is_maths or state.font.name.startswith(_SYMBOL_FONTS)):
            continue
        elif kind == _PHI:  # the glyph names of TeX's fonts are the other way round than Unicode's
            table.codes[row] = ord("ϕ" if ink[1] - box[1] < MAX_STEM_SHORTFALL_EM * state.size_pt else "φ")
        elif box[2] - box[0] < MIN_PAINTED_PT:
            box[::2] = ink[::2]
