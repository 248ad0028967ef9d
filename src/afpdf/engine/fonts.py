"""The fonts of an open document."""

from __future__ import annotations

import ctypes

from afpdf.engine.native import data, pdfium, utf8, value
from afpdf.engine.typefaces import plain_name, traits_of

_FIXED_PITCH, _ITALIC, _FORCE_BOLD = 1, 1 << 6, 1 << 18


class Font:
    """A font, which stays loaded until it is closed."""

    def __init__(self, document: int, handle: int) -> None:
        self.handle = handle
        # PDFium drops a font with the last page that uses it. A text object of our own keeps it, and its caches.
        self._specimen = pdfium.FPDFPageObj_CreateTextObj(document, handle, 1.0)
        self.name = plain_name(utf8(data(pdfium.FPDFFont_GetBaseFontName, handle)))
        flags = max(pdfium.FPDFFont_GetFlags(handle), 0)
        traits = traits_of(self.name)
        self.bold = bool(flags & _FORCE_BOLD) if traits.bold is None else traits.bold
        self.italic = bool(flags & _ITALIC) if traits.italic is None else traits.italic
        self.monospace = bool(traits.monospace)
        self.em = 1.0
        self._advances: dict[int, float] = {}

    def advance(self, code_point: int) -> float:
        """The advance of a character at font size 1."""
        if code_point not in self._advances:
            width = value(pdfium.FPDFFont_GetGlyphWidth, ctypes.c_float, self.handle, code_point, 1.0)
            self._advances[code_point] = width or 0.0
        return self._advances[code_point]

    def close(self) -> None:
        pdfium.FPDFPageObj_Destroy(self._specimen)


class Fonts(dict[int, Font]):
    """Fonts by handle, read when first asked for."""

    def __init__(self, document: int) -> None:
        self._document = document

    def __missing__(self, handle: int) -> Font:
        font = self[handle] = Font(self._document, handle)
        return font

    def close(self) -> None:
        while self:
            self.popitem()[1].close()
