"""Measuring a font's glyphs with a text object that is on no page. Lengths are those at font size 1."""

from __future__ import annotations

import ctypes
import operator
import struct
from functools import cached_property
from typing import NamedTuple

from afpdf.engine.images.raster import Pixels, take_pixels
from afpdf.engine.pdfium.native import as_pointer, pdfium, sides, value

# A glyph is named by its character, or by its code in the font if it has no character.
Glyph = str | int

# PDFium gives ink in thousandths of the font size.
SAME_INK = 0.004

_NO_CHARACTER = "\u0378"  # unassigned in Unicode


class InkBox(NamedTuple):
    """The box around a glyph's ink, from its origin, y upwards."""

    left: float
    bottom: float
    right: float
    top: float

    def matches(self, other: InkBox | None) -> bool:
        return other is not None and max(map(abs, map(operator.sub, self, other))) <= SAME_INK


class Probe:
    """Also keeps the font loaded, with its caches: PDFium would drop it with the last page that uses it."""

    def __init__(self, document: int, font: int) -> None:
        self._document, self._font = document, font
        self._object = as_pointer(pdfium.FPDFPageObj_CreateTextObj(document, font, 1.0))
        self._inks: dict[Glyph, InkBox | None] = {}
        self._advances: dict[Glyph, float] = {}

    def close(self) -> None:
        pdfium.FPDFPageObj_Destroy(self._object)

    def ink(self, glyph: Glyph) -> InkBox | None:
        """`None` if the font lacks the glyph, or it is blank."""
        if glyph not in self._inks:
            ink = self._bounds(glyph)
            self._inks[glyph] = ink if ink.top > ink.bottom and ink != self._missing else None
        return self._inks[glyph]

    def advance(self, glyph: Glyph) -> float:
        if glyph not in self._advances:
            if isinstance(glyph, int):
                width = self._bounds(glyph, times=2).right - self._bounds(glyph).right
            else:
                width = value(pdfium.FPDFFont_GetGlyphWidth, ctypes.c_float, self._font, ord(glyph), 1.0) or 0.0
            self._advances[glyph] = width
        return self._advances[glyph]

    def maps(self, character: str) -> bool:
        """Whether some code of the font stands for the character."""
        return self.ink(character) is not None or self.advance(character) != self.advance(_NO_CHARACTER)

    def draw(self, glyph: Glyph, scale: float) -> Pixels:
        """How much of each pixel the glyph covers, from 0 to 255."""
        self._set(glyph)
        return take_pixels(pdfium.FPDFTextObj_GetRenderedBitmap(self._document, None, self._object, scale))[..., 3]

    @cached_property
    def _missing(self) -> InkBox:
        return self._bounds(_NO_CHARACTER)

    def _set(self, glyph: Glyph, times: int = 1) -> None:
        if isinstance(glyph, str):
            pdfium.FPDFText_SetText(self._object, (glyph * times + "\0").encode("utf-16-le", "replace"))
        else:
            codes = struct.pack("I", glyph & 0xFFFFFFFF) * times
            pdfium.FPDFText_SetCharcodes(self._object, codes, times)

    def _bounds(self, glyph: Glyph, times: int = 1) -> InkBox:
        self._set(glyph, times)
        return tuple.__new__(InkBox, sides(pdfium.FPDFPageObj_GetBounds, self._object))
