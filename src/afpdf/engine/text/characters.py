"""The characters of PDFium's text page: what they are, and which are glyphs."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from afpdf.engine.pdfium.native import Floats, Ints, Mask, addresses, ints, outputs, pdfium, rows_where
from afpdf.engine.pdfium.objects import Objects, own_matrices
from afpdf.engine.text.glyph_table import MIN_PAINTED_PT
from afpdf.engine.text.text_objects import TextObjects

_IS_SPACE = np.zeros(0x3002, bool)
_IS_SPACE[[0x9, 0xA, 0xD, 0x20, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = True
_INK_SIDES = np.array([0, 2, 1, 3])


class Characters(NamedTuple):
    """The code at each index of a text page, and the indices of each kind. PDFium invents gaps and line ends."""

    codes: Ints
    glyphs: Ints
    spaces: Ints
    gaps: Ints
    line_ends: Ints
    hyphens: Ints  # at line ends, of which PDFium does not say whether they are soft


@contextmanager
def text_page_of(page: int) -> Iterator[int]:
    text_page = pdfium.FPDFText_LoadPage(page)
    try:
        yield text_page
    finally:
        pdfium.FPDFText_ClosePage(text_page)


@contextmanager
def text_page_with_only(
    page: int, objects: Objects, text_objects: TextObjects, text_ids: Ints, places: Floats
) -> Iterator[int]:
    """A text page of some text objects only, each moved to its place, an x and a y in its own space."""
    everything, chosen = objects.pointers[text_objects.rows], objects.pointers[text_objects.rows[text_ids]]
    matrices = own_matrices(chosen).astype(np.float32, order="C")
    moved = matrices.copy()
    moved[:, 4:] = places
    ints(pdfium.FPDFPageObj_SetIsActive, everything, 0)
    ints(pdfium.FPDFPageObj_SetIsActive, chosen, 1)
    ints(pdfium.FPDFPageObj_SetMatrix, chosen, addresses(moved))
    with text_page_of(page) as text_page:
        yield text_page
    ints(pdfium.FPDFPageObj_SetMatrix, chosen, addresses(matrices))
    ints(pdfium.FPDFPageObj_SetIsActive, everything, 1)


def read_characters(text_page: int, *, spaces_may_paint: bool = False) -> Characters:
    """TeX's mathematical fonts hold a symbol at the code of the space, which some maps call a space."""
    codes = _read_codes(text_page)
    blank = rows_where(is_space(codes))
    is_generated = ints(pdfium.FPDFText_IsGenerated, text_page, blank) == 1
    generated, real = blank[is_generated], blank[~is_generated]
    is_gap = codes[generated] == 0x20
    # A glyph with no Unicode value comes as its code, which may be that of a space.
    spaces = real[ints(pdfium.FPDFText_HasUnicodeMapError, text_page, real) != 1]
    if spaces_may_paint and len(spaces):
        _, bottom, _, top = read_inks(text_page, spaces)
        spaces = spaces[top - bottom < MIN_PAINTED_PT]
    is_glyph = codes >= 0
    is_glyph[generated] = is_glyph[spaces] = False
    hyphens = marked = rows_where((codes == 0x2) | (codes == 0xFFFE))
    if len(marked):
        hyphens = marked[ints(pdfium.FPDFText_IsHyphen, text_page, marked) == 1]
        if len(hyphens) < len(marked):
            codes[marked] = ints(pdfium.FPDFText_GetUnicode, text_page, marked)
        codes[hyphens] = ord("-")
    return Characters(codes, rows_where(is_glyph), spaces, generated[is_gap], generated[~is_gap], hyphens)


def _read_codes(text_page: int) -> Ints:
    """The code point at each index. The second index of a surrogate pair holds -1."""
    count = max(pdfium.FPDFText_CountChars(text_page), 0)
    units = bytearray(4 * count + 2)
    written = pdfium.FPDFText_GetText(text_page, 0, count, ctypes.byref(ctypes.c_char.from_buffer(units))) - 1
    codes = np.frombuffer(units, np.uint16, count).astype(np.int64)
    if written != count or np.count_nonzero(codes >> 11 == 0x1B):  # the bulk text skips control characters
        codes = ints(pdfium.FPDFText_GetUnicode, text_page, np.arange(count))
        pairs = rows_where((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
        codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
        codes[pairs + 1] = -1
    return codes


def read_inks(text_page: int, indices: Ints) -> Floats:
    """The columns left, bottom, right and top of the ink of some characters, in user space."""
    return outputs(pdfium.FPDFText_GetCharBox, "f8", 4, text_page, indices).take(_INK_SIDES, 0)


def is_space(codes: Ints) -> Mask:
    return _IS_SPACE.take(codes, mode="clip")
