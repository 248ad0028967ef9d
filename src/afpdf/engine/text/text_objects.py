"""A page's text objects, each a string of glyphs in one font, size and colour."""

from __future__ import annotations

import math
import struct
from itertools import count

import numpy as np
from msgspec import Struct

from afpdf.engine.fonts.font import Font, Fonts
from afpdf.engine.graphics.shapes import MANY_COLOURS
from afpdf.engine.pdfium.native import Floats, Ints, colours, ints, outputs, pdfium, rows_where, stretches
from afpdf.engine.pdfium.objects import Objects
from afpdf.engine.pdfium.space import finite
from afpdf.model.evidence import TextStyle

INVISIBLE_MODE, CLIP_MODE = 3, 7
_STROKES = np.array([False, True, True, False] * 2)  # by render mode
# Synthetic italics lean by 10 to 20 degrees; rounding in a matrix gives far less than this tangent.
MIN_ITALIC_SHEAR = 0.1
MIN_SIZE_PT = 0.01


class TextState:
    """How text objects are set. `a b c d` take the font's space, at font size 1, to the reader's."""

    __slots__ = ("angle", "emboldened", "font", "inverse", "paints", "render_mode", "rgba", "shear", "size_pt", "width")

    def __init__(
        self, font: Font, a: float, b: float, c: float, d: float, rgba: int, render_mode: int, emboldened: bool
    ) -> None:
        self.font, self.rgba, self.render_mode, self.emboldened = font, rgba, render_mode, emboldened
        self.paints = render_mode not in (INVISIBLE_MODE, CLIP_MODE) and rgba & 0xFF > 0
        area = a * d - b * c
        divisor = area or 1
        self.inverse = d / divisor, -b / divisor, -c / divisor, a / divisor, 0.0, 0.0
        # The scale along the baseline, and the em's height at right angles to it.
        self.width = math.hypot(a, b)
        self.size_pt = max(abs(area) / (self.width or 1) * font.em, MIN_SIZE_PT)
        self.angle = round(math.degrees(math.atan2(b, a))) % 360
        self.shear = abs((a * c + b * d) / divisor)

    def style(self, *, vertical: bool, doubled: bool) -> TextStyle:
        bold, italic, monospace = self.font.traits
        return TextStyle(
            font=self.font.name,
            size_pt=round(self.size_pt, 2),
            bold=bold or self.emboldened or doubled,
            italic=italic or self.shear >= MIN_ITALIC_SHEAR,
            monospace=bool(monospace),
            rgba=self.rgba,
            render_mode=self.render_mode,
            angle=(self.angle + 90) % 360 if vertical else self.angle,
            vertical=vertical,
            stem_em=0.0 if self.emboldened or doubled else self.font.bold_stem_em,
        )


class TextObjects(Struct):
    """One row per text object, in painting order."""

    rows: Ints  # of `Objects`
    handles: Ints
    origins: Floats  # x and y
    state_ids: Ints
    states: list[TextState]

    def owners(self, text_page: int, indices: Ints, *, in_order: bool) -> Ints:
        """The text object of each character. With `in_order`, those of one are adjacent, so not all need asking."""
        # Asking at every step, and then between two answers that differ, takes the fewest calls with this step.
        step = round(math.sqrt(len(indices) / len(self.rows))) if in_order else 1
        if step > 1:
            asked = ints(pdfium.FPDFText_GetTextObject, text_page, indices[::step])
            is_last = np.empty(len(asked), bool)
            is_last[:-1], is_last[-1] = asked[1:] != asked[:-1], True
            unsure = is_last.repeat(step)[: len(indices)]
            unsure[::step] = False
            owners, rows = asked.repeat(step)[: len(indices)], rows_where(unsure)
            owners[rows] = ints(pdfium.FPDFText_GetTextObject, text_page, indices[rows])
        else:
            owners = ints(pdfium.FPDFText_GetTextObject, text_page, indices)
        starts, lengths = stretches(owners)
        order = self.handles.argsort()
        found: Ints = order.take(self.handles[order].searchsorted(owners[starts]), mode="clip")
        return found.repeat(lengths)


def read_text_objects(objects: Objects, rows: Ints, fonts: Fonts) -> TextObjects:
    """The text objects in `rows` of `objects`."""
    pointers = objects.pointers[rows]
    matrices = objects.matrices(rows).T
    sizes = outputs(pdfium.FPDFTextObj_GetFontSize, "f4", 1, pointers)
    modes = ints(pdfium.FPDFTextObj_GetTextRenderMode, pointers) & 7
    rgba = colours(pdfium.FPDFPageObj_GetFillColor, pointers, MANY_COLOURS)
    emboldened = np.zeros(len(rows), bool)
    stroked = rows_where(_STROKES[modes])
    if len(stroked):
        pens = colours(pdfium.FPDFPageObj_GetStrokeColor, pointers[stroked], MANY_COLOURS)
        hollow = (modes[stroked] % 4 == 1) | (rgba[stroked] & 0xFF == 0)
        emboldened[stroked] = ~hollow & (pens == rgba[stroked])
        rgba[stroked[hollow]] = pens[hollow]
    scales = finite(matrices[:4] * sizes).round(3) + 0.0
    ids, different = _number_rows(np.concatenate((scales, (objects.fonts[rows], rgba, modes, emboldened))))
    states = [
        TextState(fonts[int(font)], a, b, c, d, int(colour), int(mode), bool(heavy))
        for a, b, c, d, font, colour, mode, heavy in different
    ]
    return TextObjects(rows, objects.handles[rows], matrices[4:], ids, states)


def _number_rows(columns: Floats) -> tuple[Ints, list[tuple[float, ...]]]:
    """Number the distinct rows in order of first appearance. Most rows repeat the one before."""
    starts, lengths = stretches(columns)
    packing = struct.Struct(f"{len(columns)}d")  # bytes are quicker to make and to hash than tuples
    keys = np.ascontiguousarray(columns.take(starts, 1).T).view(f"V{packing.size}").ravel().tolist()
    numbers = dict(zip(dict.fromkeys(keys), count()))
    ids = np.fromiter(map(numbers.get, keys), np.int64, len(keys))
    return ids.repeat(lengths), list(map(packing.unpack, numbers))
