"""Undoing what PDFium does to right-to-left text: it mirrors brackets, and reverses the letters of a ligature."""

from __future__ import annotations

import unicodedata
from functools import cache
from itertools import groupby, pairwise

import numpy as np

from afpdf.engine.fonts.font import Font
from afpdf.engine.pdfium.native import Floats, Ints
from afpdf.engine.text.characters import Characters

_LEFT, _RIGHT, _WEAK, _NEUTRAL = range(4)
# PDFium's own four classes.
_DIRECTIONS = {"L": _LEFT, "R": _RIGHT, "AL": _RIGHT} | dict.fromkeys(
    ("AN", "EN", "NSM", "CS", "ES", "ET", "BN"), _WEAK
)
_PAIRS = "()[]{}<>«»‹›≤≥≪≫⊂⊃⊆⊇∈∋⟨⟩〈〉《》「」『』【】〔〕（）［］｛｝＜＞"
_MIRRORED = {ord(_PAIRS[at]): ord(_PAIRS[at ^ 1]) for at in range(len(_PAIRS))}


def has_right_to_left(codes: Ints) -> bool:
    return bool(np.count_nonzero((codes >= 0x590) & (codes < 0x900)))


@cache
def _direction(code: int) -> int:
    return _DIRECTIONS.get(unicodedata.bidirectional(chr(code)), _NEUTRAL) if 0 <= code < 0x110000 else _NEUTRAL


def restore_brackets(characters: Characters, lefts: Floats) -> None:
    """PDFium mirrors a neutral character after a right-to-left one, or at the start of a line that is mostly so."""
    codes, glyphs, ends = characters.codes, characters.glyphs, characters.line_ends.tolist()
    for before, end in pairwise([-1, *ends, len(codes)]):
        line = codes[before + 1 : end].tolist()
        directions = list(map(_direction, line))
        stretches = [direction for direction, _ in groupby(directions)]
        lead = stretches.count(_RIGHT) - stretches.count(_LEFT)
        if lead == 0 and _RIGHT in stretches:  # versions of PDFium break the tie differently, but their order shows how
            places = lefts[np.searchsorted(glyphs, before + 1) : np.searchsorted(glyphs, end)]
            lead = int(len(places) > 0 and places[0] > places[-1])
        current = _RIGHT if lead > 0 else _LEFT
        for at, (code, direction) in enumerate(zip(line, directions, strict=True), before + 1):
            if direction in (_LEFT, _RIGHT):
                current = direction
            elif current == _RIGHT and code in _MIRRORED:
                codes[at] = _MIRRORED[code]


@cache
def _presentation_forms() -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for form in map(chr, (*range(0xFB1D, 0xFE00), *range(0xFE70, 0xFEFD))):
        forms.setdefault(unicodedata.normalize("NFKC", form), []).append(form)
    return forms


def logical_letters(letters: str, font: Font) -> str:
    """The letters of one glyph. PDFium spells a presentation form forwards, and letters from ToUnicode backwards."""
    if sum(_direction(ord(letter)) == _RIGHT for letter in letters) < 2:
        return letters
    forms = _presentation_forms()
    if letters in forms and (letters[::-1] not in forms or any(map(font.probe.maps, forms[letters]))):
        return letters
    return letters[::-1]
