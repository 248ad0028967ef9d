"""The characters of PDFium's text page: what they are, and which are glyphs."""

from __future__ import annotations

import unicodedata
from itertools import repeat

import numpy as np

from afpdf.engine.native import Ints, Mask, ints, pdfium
from afpdf.model.evidence import GlyphFlag

REPLACEMENT = 0xFFFD
_HYPHEN_MARKS = (0x2, 0xFFFE)

_IS_SPACE = np.zeros(0x3002, bool)
_IS_SPACE[[0x9, 0xA, 0xD, 0x20, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = True


def read_codes(text_page: int) -> Ints:
    """The code point at each index of a text page. The second index of a surrogate pair holds -1."""
    count = max(pdfium.FPDFText_CountChars(text_page), 0)
    units = np.zeros(2 * count + 1, np.uint16)
    written = pdfium.FPDFText_GetText(text_page, 0, count, units.ctypes.data) - 1
    codes = units[:count].astype(np.int64)
    if written != count or (codes >> 11 == 0x1B).any():  # the bulk text skips control characters
        codes = ints(pdfium.FPDFText_GetUnicode, repeat(text_page), range(count))
        pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
        codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
        codes[pairs + 1] = -1
    for index in np.flatnonzero((codes == _HYPHEN_MARKS[0]) | (codes == _HYPHEN_MARKS[1])).tolist():
        if pdfium.FPDFText_IsHyphen(text_page, index) == 1:
            codes[index] = ord("-")
    return codes


def is_space(codes: Ints) -> Mask:
    return _IS_SPACE[codes.clip(0, len(_IS_SPACE) - 1)]


def space_flags(text_page: int, codes: Ints, glyphs: Ints) -> Ints:
    """`SPACE_BEFORE` and `GAP_BEFORE` for the characters at the indices `glyphs`."""
    skipped = codes >= 0
    skipped[glyphs] = False
    spaces = np.flatnonzero(skipped & (codes != 0xA) & (codes != 0xD))
    generated = ints(pdfium.FPDFText_IsGenerated, repeat(text_page), spaces.tolist()) == 1
    following = np.searchsorted(glyphs, spaces)
    flags = np.zeros(len(glyphs) + 1, np.int64)
    flags[following[generated]] = GlyphFlag.GAP_BEFORE
    flags[following[~generated]] = GlyphFlag.SPACE_BEFORE
    return flags[:-1]


def spell(code: int) -> str:
    """The letters that a code point stands for: none of a ligature or presentation form, and U+FFFD for no text."""
    if code > 0x10FFFF or code & 0xFFFE == 0xFFFE:
        return chr(REPLACEMENT)
    character = chr(code)
    if unicodedata.category(character) in ("Cc", "Cs"):
        return chr(REPLACEMENT)
    if 0xFB00 <= code <= 0xFDFF or 0xFE70 <= code <= 0xFEFC:
        return unicodedata.normalize("NFKC", character).strip()
    return character
