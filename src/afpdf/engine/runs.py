"""A page's text objects, each a run of glyphs in one font, size and colour."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from afpdf.engine.fonts import Font, Fonts
from afpdf.engine.native import Floats, Ints, colours, ints, outputs, pdfium
from afpdf.engine.objects import TEXT, Objects
from afpdf.engine.shapes import MANY_COLOURS
from afpdf.engine.space import finite
from afpdf.model.evidence import TextStyle

INVISIBLE_MODE, CLIP_MODE = 3, 7
_STROKE_MODES = (1, 2, 5, 6)
# Synthetic italics lean by 10 to 20 degrees; rounding in a matrix gives far less than this tangent.
MIN_ITALIC_SHEAR = 0.1
MIN_SIZE_PT = 0.01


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

    def find(self, pointers: Ints) -> Ints:
        """The runs that have these handles."""
        order = np.argsort(self.handles)
        return order[np.searchsorted(self.handles, pointers, sorter=order).clip(max=len(order) - 1)]


def read_runs(objects: Objects, fonts: Fonts) -> Runs:
    rows = objects.rows(TEXT)
    pointers = objects.pointers[rows]
    matrices = objects.matrices(rows)
    sizes = outputs(pdfium.FPDFTextObj_GetFontSize, "f4", 1, pointers)
    modes = ints(pdfium.FPDFTextObj_GetTextRenderMode, pointers).clip(0, 7)
    rgba = colours(pdfium.FPDFPageObj_GetFillColor, pointers, MANY_COLOURS)
    emboldened = np.zeros(len(rows), bool)
    stroked = np.flatnonzero(np.isin(modes, _STROKE_MODES))
    if len(stroked):
        pens = colours(pdfium.FPDFPageObj_GetStrokeColor, pointers[stroked], MANY_COLOURS)
        hollow = (modes[stroked] % 4 == 1) | (rgba[stroked] & 0xFF == 0)
        emboldened[stroked] = ~hollow & (pens == rgba[stroked])
        rgba[stroked[hollow]] = pens[hollow]
    scales = finite(matrices[:, :4] * sizes).round(3) + 0.0
    table = np.column_stack((ints(pdfium.FPDFTextObj_GetFont, pointers), scales, rgba, modes, emboldened))
    ids, distinct = _number_rows(table)
    settings = [
        Setting(fonts[int(font)], a, b, c, d, int(colour), int(mode), bool(heavy))
        for font, a, b, c, d, colour, mode, heavy in distinct
    ]
    return Runs(rows, objects.handles[rows], matrices[:, 4:], ids, settings)


def _number_rows(table: Floats) -> tuple[Ints, list[tuple[float, ...]]]:
    """Number the distinct rows in order of first appearance. Most rows repeat the one before."""
    changes = np.ones(len(table), bool)
    changes[1:] = (table[1:] != table[:-1]).any(axis=1)
    numbers: dict[tuple[float, ...], int] = {}
    ids = np.array([numbers.setdefault(tuple(row), len(numbers)) for row in table[changes].tolist()], np.int64)
    return ids[np.cumsum(changes) - 1], list(numbers)
