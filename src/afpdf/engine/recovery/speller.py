"""The text of each distinct glyph on a page."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from afpdf.engine.fonts import Font
from afpdf.engine.probe import Glyph, Ink
from afpdf.engine.recovery import layouts
from afpdf.engine.recovery.ciphers import is_cipher
from afpdf.engine.recovery.ligatures import ligature_letters
from afpdf.engine.recovery.likeness import MIN_FITTING_SHARE, fitting_share, read_by_best_layout
from afpdf.engine.recovery.symbols import impostors, symbol_layout
from afpdf.engine.source import Source, syntax_errors

if TYPE_CHECKING:
    from afpdf.engine.recovery.codebook import Codebook

UNKNOWN = "\ufffd"

# Windows shows the codes of a symbol font as these private code points.
_SYMBOL_AREA = 0xF000
# The bullets that word processors offer, for when the font has lost its name.
_BULLETS = {0xB7: "•"} | {code: layouts.WINGDINGS[code] for code in (0x76, 0xA7, 0xD8, 0xFC)}
# A glyph with less height than this paints nothing, and is a space.
BLANK_EM = 0.005
MAX_SPACE_KINDS = 4
_NOT_TEXT = ("Cc", "Co", "Cs")


# A distinct glyph: its font, its code, whether that is a code point or only a code in the font, and its count.
Sighting = tuple[Font, int, bool, int]


class Speller:
    """Remembers what it has worked out about each font of a document."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._codebooks: dict[Font, Codebook | None] = {}
        self._impostors = cache(impostors)

    def spell(self, page: int, glyphs: list[Sighting], ink_of: Callable[[int], Ink]) -> list[str]:
        """The text of each glyph, `UNKNOWN` where there is none. `ink_of` takes an index into `glyphs`."""
        texts = []
        counts: defaultdict[Font, dict[str, int]] = defaultdict(dict)
        recovered = defaultdict(list)
        for index, (font, code, mapped, occurrences) in enumerate(glyphs):
            if mapped and (0x20 <= code < 0x7F or _is_text(code)):
                text, seen = self._impostors(font).get(code) or chr(code), counts[font]
                seen[text] = seen.get(text, 0) + occurrences
            else:
                text = self._recover(page, glyphs[index], ink_of(index))
                recovered[font].append(index)
            texts.append(text or UNKNOWN)
        for font, indices in recovered.items():
            # So many blanks are not spaces, but a font with no outlines, such as OCR programs use.
            if font not in counts and len(indices) > MAX_SPACE_KINDS and all(texts[i] == " " for i in indices):
                for index in indices:
                    texts[index] = UNKNOWN
        for font in (font for font, seen in counts.items() if is_cipher(font, seen)):
            claimed = {i: ink_of(i) for i, (its_font, _, mapped, _) in enumerate(glyphs) if its_font is font and mapped}
            for index, text in zip(claimed, self._decipher(page, font, glyphs, claimed), strict=True):
                texts[index] = text or UNKNOWN
        return texts

    def _recover(self, page: int, glyph: Sighting, ink: Ink) -> str:
        font, code, mapped, _ = glyph
        if mapped and (text := _by_convention(font, code)):
            return text
        book = self._codebook(page, font)
        text = ""
        if book:
            with suppress(*syntax_errors()):
                text = book.text_behind(code, ink) if mapped else book.text_of(code)
        blank = font.has_own_glyphs and ink.top - ink.bottom < BLANK_EM * font.em
        if text or blank:
            return text or " "
        named: Glyph = chr(min(code, 0x10FFFF)) if mapped else code
        return ligature_letters(font, named) if ink.matches(font.probe.ink(named)) else ""

    def _decipher(self, page: int, font: Font, glyphs: list[Sighting], inks: dict[int, Ink]) -> list[str]:
        """Read a font past its wrong map, if what comes out looks like its glyphs."""
        book = self._codebook(page, font)
        if book:
            with suppress(*syntax_errors()):
                texts = [book.text_behind(glyphs[index][1], ink) for index, ink in inks.items()]
                seen = [(font.in_ems(ink), text) for ink, text in zip(inks.values(), texts, strict=True)]
                if fitting_share((ink, text) for ink, text in seen if text.strip()) >= MIN_FITTING_SHARE:
                    return texts
        return [""] * len(inks)

    def _codebook(self, page: int, font: Font) -> Codebook | None:
        from afpdf.engine.recovery.codebook import Codebook
        from afpdf.engine.recovery.dictionary import find_dictionary

        if font not in self._codebooks:
            self._codebooks[font] = None
            with suppress(*syntax_errors()):
                if (dictionary := find_dictionary(self._source.page(page), font)) is not None:
                    book = self._codebooks[font] = Codebook(font, dictionary)
                    font.learn_letters(book.texts)
        return self._codebooks[font]


def _is_text(code: int) -> bool:
    return code < 0x110000 and code & 0xFFFF < 0xFFFD and unicodedata.category(chr(code)) not in _NOT_TEXT


def _by_convention(font: Font, code: int) -> str:
    """The meaning of a private code point by the custom of Windows or of Adobe."""
    number = code - _SYMBOL_AREA
    if 0 <= number < 256:
        layout = symbol_layout(font.name)
        if layout is None:
            inks = {n: ink for n in range(33, 256) if (ink := font.shape(chr(_SYMBOL_AREA + n)))}
            layout = _BULLETS | read_by_best_layout(inks, (layouts.SYMBOL, layouts.WINDOWS), fewest=1)
        return layout.get(number, "")
    if 0xF600 <= code <= 0xF8FF:
        from afpdf.engine.recovery.names import adobe_private_use

        return adobe_private_use().get(code, "")
    return ""
