"""The characters of PDFium's text page: what they are, and which are glyphs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from afpdf.engine.native import Ints, Mask, ints, pdfium, rows_of

# What an index of the text page holds. PDFium invents gaps and line ends.
GLYPH, SPACE, GAP, LINE_END, SECOND_HALF = range(5)

_IS_SPACE = np.zeros(0x3002, bool)
_IS_SPACE[[0x9, 0xA, 0xD, 0x20, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = True


class Characters(NamedTuple):
    """One row per index of a text page."""

    codes: Ints
    kinds: Ints
    hyphens: Ints  # the indices of hyphens at line ends, of which PDFium does not say whether they are soft


@contextmanager
def text_page_of(page: int) -> Iterator[int]:
    text_page = pdfium.FPDFText_LoadPage(page)
    try:
        yield text_page
    finally:
        pdfium.FPDFText_ClosePage(text_page)


def read_characters(text_page: int) -> Characters:
    codes = _read_codes(text_page)
    kinds = np.where(codes < 0, SECOND_HALF, GLYPH)
    blank = rows_of(is_space(codes))
    generated = ints(pdfium.FPDFText_IsGenerated, text_page, blank) == 1
    kinds[blank[generated]] = np.where(codes[blank[generated]] == 0x20, GAP, LINE_END)
    # A glyph with no Unicode value comes as its code, which may be that of a space.
    real = blank[~generated]
    kinds[real[ints(pdfium.FPDFText_HasUnicodeMapError, text_page, real) != 1]] = SPACE
    marked = rows_of((codes == 0x2) | (codes == 0xFFFE))
    is_hyphen = ints(pdfium.FPDFText_IsHyphen, text_page, marked) == 1
    codes[marked] = np.where(is_hyphen, ord("-"), ints(pdfium.FPDFText_GetUnicode, text_page, marked))
    return Characters(codes, kinds, marked[is_hyphen])


def _read_codes(text_page: int) -> Ints:
    """The code point at each index. The second index of a surrogate pair holds -1."""
    count = max(pdfium.FPDFText_CountChars(text_page), 0)
    units = np.zeros(2 * count + 1, np.uint16)
    written = pdfium.FPDFText_GetText(text_page, 0, count, units.ctypes.data) - 1
    codes = units[:count].astype(np.int64)
    if written != count or (codes >> 11 == 0x1B).any():  # the bulk text skips control characters
        codes = ints(pdfium.FPDFText_GetUnicode, text_page, np.arange(count))
        pairs = rows_of((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
        codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
        codes[pairs + 1] = -1
    return codes


def is_space(codes: Ints) -> Mask:
    return _IS_SPACE.take(codes, mode="clip")
