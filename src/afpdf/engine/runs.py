"""A page's text objects, each a run of glyphs in one font, size and colour."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from afpdf.engine.fonts import Font, Fonts
from afpdf.engine.native import Floats, Ints, changes, colours, ints, outputs, pdfium, rows_of
from afpdf.engine.objects import TEXT, Objects
from afpdf.engine.shapes import MANY_COLOURS
from afpdf.engine.space import finite
from afpdf.model.evidence import TextStyle

INVISIBLE_MODE, CLIP_MODE = 3, 7
_STROKES = np.array([False, True, True, False] * 2)  # by render mode
# Synthetic italics lean by 10 to 20 degrees; rounding in a matrix gives far less than this tangent.
MIN_ITALIC_SHEAR = 0.1
MIN_SIZE_PT = 0.01
# Runs average some 20 characters, for which asking every fifth and then around each change takes the fewest calls.
OWNER_STEP = 5


class Setting(NamedTuple):
    """How runs are set. `a b c d` take the font's space, at font size 1, to the reader's."""

    font: Font
    a: float
    b: float
    c: float
    d: float
    rgba: int
    render_mode: int
    emboldened: bool

    @property
    def width_scale(self) -> float:
        return math.hypot(self.a, self.b)

    @property
    def size_pt(self) -> float:
        """The em's height at right angles to the baseline."""
        height = abs(self.a * self.d - self.b * self.c) / (self.width_scale or 1)
        return max(height * self.font.em, MIN_SIZE_PT)

    @property
    def paints(self) -> bool:
        return self.render_mode not in (INVISIBLE_MODE, CLIP_MODE) and self.rgba & 0xFF > 0

    @property
    def angle(self) -> int:
        return round(math.degrees(math.atan2(self.b, self.a))) % 360

    @property
    def shear(self) -> float:
        return abs(self.a * self.c + self.b * self.d) / (abs(self.a * self.d - self.b * self.c) or 1)

    def style(self, *, vertical: bool, doubled: bool) -> TextStyle:
        return TextStyle(
            font=self.font.name,
            size_pt=round(self.size_pt, 2),
            bold=self.font.traits.bold or self.emboldened or doubled,
            italic=self.font.traits.italic or self.shear >= MIN_ITALIC_SHEAR,
            monospace=bool(self.font.traits.monospace),
            rgba=self.rgba,
            render_mode=self.render_mode,
            angle=(self.angle + 90) % 360 if vertical else self.angle,
            vertical=vertical,
        )


@dataclass(frozen=True, slots=True)
class Runs:
    """One row per text object, in painting order."""

    rows: Ints  # of `Objects`
    handles: Ints
    origins: Floats
    setting_ids: Ints
    settings: list[Setting]

    def owners(self, text_page: int, indices: Ints, *, in_order: bool) -> Ints:
        """The run of each character. With `in_order`, those of a run follow one another, so not all need asking."""
        step = OWNER_STEP if in_order else 1
        asked = ints(pdfium.FPDFText_GetTextObject, text_page, indices[::step])
        owners = asked.repeat(step)[: len(indices)]
        unsure = np.append(asked[1:] != asked[:-1], True).repeat(step)[: len(indices)]
        unsure[::step] = False
        owners[unsure] = ints(pdfium.FPDFText_GetTextObject, text_page, indices[unsure])
        starts = changes(owners)
        order = self.handles.argsort()
        found = order.take(self.handles[order].searchsorted(owners[starts]), mode="clip")
        return np.asarray(found[starts.cumsum() - 1], np.int64)


def read_runs(objects: Objects, fonts: Fonts) -> Runs:
    rows = objects.rows(TEXT)
    pointers = objects.pointers[rows]
    matrices = objects.matrices(rows)
    sizes = outputs(pdfium.FPDFTextObj_GetFontSize, "f4", 1, pointers)
    modes = ints(pdfium.FPDFTextObj_GetTextRenderMode, pointers) & 7
    rgba = colours(pdfium.FPDFPageObj_GetFillColor, pointers, MANY_COLOURS)
    emboldened = np.zeros(len(rows), bool)
    stroked = rows_of(_STROKES[modes])
    if len(stroked):
        pens = colours(pdfium.FPDFPageObj_GetStrokeColor, pointers[stroked], MANY_COLOURS)
        hollow = (modes[stroked] % 4 == 1) | (rgba[stroked] & 0xFF == 0)
        emboldened[stroked] = ~hollow & (pens == rgba[stroked])
        rgba[stroked[hollow]] = pens[hollow]
    scales = finite(matrices[:, :4] * sizes).round(3) + 0.0
    table = np.column_stack((ints(pdfium.FPDFTextObj_GetFont, pointers), scales, rgba, modes, emboldened))
    ids, different = _number_rows(table)
    settings = [
        Setting(fonts[int(font)], a, b, c, d, int(colour), int(mode), bool(heavy))
        for font, a, b, c, d, colour, mode, heavy in different
    ]
    return Runs(rows, objects.handles[rows], matrices[:, 4:], ids, settings)


def _number_rows(table: Floats) -> tuple[Ints, list[tuple[float, ...]]]:
    """Number the distinct rows in order of first appearance. Most rows repeat the one before."""
    is_new = changes(table)
    numbers: dict[tuple[float, ...], int] = {}
    ids = np.array([numbers.setdefault(row, len(numbers)) for row in map(tuple, table[is_new].tolist())], np.int64)
    return ids[is_new.cumsum() - 1], list(numbers)
