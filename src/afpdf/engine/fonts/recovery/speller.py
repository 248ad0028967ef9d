"""The text of each distinct glyph on a page."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from afpdf.engine.file.source import Source, syntax_errors
from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.probe import Glyph, InkBox
from afpdf.engine.fonts.recovery import layouts
from afpdf.engine.fonts.recovery.ciphers import find_ciphers
from afpdf.engine.fonts.recovery.disputes import Suspects, may_be_false, settle_disputes
from afpdf.engine.fonts.recovery.ligatures import ligature_letters
from afpdf.engine.fonts.recovery.likeness import MIN_FITTING_SHARE, fitting_share, read_by_best_layout
from afpdf.engine.fonts.recovery.symbols import impostors, symbol_layout
from afpdf.engine.pdfium.native import Floats, Ints, Mask, rows_where

if TYPE_CHECKING:
    from afpdf.engine.fonts.recovery.codebook import Codebook

UNKNOWN = "\ufffd"

# Windows shows the codes of a symbol font as these private code points.
_SYMBOL_AREA = 0xF000
# The STIX fonts keep their calligraphic capitals at these.
_STIX_CALLIGRAPHIC = range(0xE22D, 0xE247)
# All of ZapfDingbats but three arrows lies among these.
_DINGBATS = range(0x2460, 0x27BF)
# The bullets that word processors offer, for when the font has lost its name.
_BULLETS = {0xB7: "•"} | {code: layouts.WINGDINGS[code] for code in (0x76, 0xA7, 0xD8, 0xFC)}
# A glyph with less height than this paints nothing, and is a space.
BLANK_EM = 0.005
MAX_SPACE_KINDS = 4

# All but control characters, surrogates, private code points and the replacement character and beyond.
_IS_TEXT = np.zeros(0x10000, bool)
_IS_TEXT[0x20:0x7F] = _IS_TEXT[0xA0:0xD800] = _IS_TEXT[0xF900:0xFFFD] = True
_FIRST_PRIVATE_PLANE = 0xF0000


class PageGlyphs(NamedTuple):
    """A page's fonts, and columns with a row per distinct glyph."""

    fonts: list[Font]
    font_ids: Ints
    codes: Ints
    mapped: Mask  # whether the code is a code point, and not only a code in the font
    counts: Ints
    inks: Floats  # at font size 1

    def ink_boxes(self, rows: list[int]) -> list[InkBox]:
        return list(map(InkBox._make, self.inks[rows].tolist()))


class Speller:
    """Remembers what it has worked out about each font of a document."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._codebooks: dict[Font, Codebook | None] = {}
        self._impostors = cache(impostors)
        self._suspects = cache(Suspects)

    def spell(self, page: int, glyphs: PageGlyphs) -> list[str]:
        """The text of each glyph, `UNKNOWN` where there is none."""
        is_text = glyphs.mapped & _are_text(glyphs.codes)
        signs = (glyphs.codes >= _DINGBATS.start) & (glyphs.codes < _DINGBATS.stop)
        for number in sorted(set(glyphs.font_ids[signs].tolist())):
            if glyphs.fonts[number].is_type3 and (book := self._codebook(page, glyphs.fonts[number])):
                with suppress(*syntax_errors()):
                    is_text[(glyphs.font_ids == number) & np.isin(glyphs.codes, list(book.false_dingbats))] = False
        owners = np.where(is_text, glyphs.font_ids, len(glyphs.fonts))
        letters = np.where(is_text, glyphs.codes, ord(UNKNOWN))
        with_text = {glyphs.fonts[number]: number for number in set(glyphs.font_ids[is_text].tolist())}
        for font, number in with_text.items():
            if true_texts := self._impostors(font):
                rows = rows_where(owners == number)
                letters[rows] = [ord(true_texts.get(code) or chr(code)) for code in letters[rows].tolist()]
        texts = list(letters.astype("<u4").tobytes().decode("utf-32-le"))
        if others := rows_where(~is_text).tolist():
            for font, found in self._recover_all(page, glyphs, others, glyphs.ink_boxes(others)).items():
                # So many blanks are not spaces, but a font with no outlines, such as OCR programs use.
                if font in with_text or len(found) <= MAX_SPACE_KINDS or set(found.values()) != {" "}:
                    for row, text in found.items():
                        texts[row] = text or UNKNOWN
        doubted = rows_where(is_text & may_be_false(glyphs.codes, glyphs.inks))
        doubted_codes = defaultdict(list)
        for number, code in zip(owners[doubted].tolist(), glyphs.codes[doubted].tolist(), strict=True):
            doubted_codes[number].append(code)
        for number, codes in sorted(doubted_codes.items()):
            font = glyphs.fonts[number]
            if font.has_own_glyphs and not font.is_type3 and self._suspects(font).among(codes):
                own = rows_where(owners == number).tolist()
                for at, text in self._by_names(page, font, glyphs.codes[own].tolist(), glyphs.ink_boxes(own)).items():
                    texts[own[at]], letters[own[at]] = text, ord(text[0])
                    owners[own[at]] = len(glyphs.fonts)
        for number in find_ciphers(glyphs.fonts, owners, letters, glyphs.counts):
            claimed = rows_where((glyphs.font_ids == number) & glyphs.mapped).tolist()
            deciphered = self._decipher(
                page, glyphs.fonts[number], glyphs.codes[claimed].tolist(), glyphs.ink_boxes(claimed)
            )
            for row, text in zip(claimed, deciphered, strict=True):
                texts[row] = text or UNKNOWN
        return texts

    def _by_names(self, page: int, font: Font, codes: list[int], inks: list[InkBox]) -> dict[int, str]:
        """The text of those glyphs, by index, for which the font's own names are right and its map is not."""
        if book := self._codebook(page, font):
            with suppress(*syntax_errors()):
                return settle_disputes(list(map(chr, codes)), list(map(book.text_by_name, codes, inks)), inks)
        return {}

    def _recover_all(
        self, page: int, glyphs: PageGlyphs, rows: list[int], inks: list[InkBox]
    ) -> dict[Font, dict[int, str]]:
        """The text of these rows, by font."""
        found: dict[Font, dict[int, str]] = defaultdict(dict)
        columns = (column[rows].tolist() for column in (glyphs.font_ids, glyphs.codes, glyphs.mapped))
        for row, ink, number, code, mapped in zip(rows, inks, *columns, strict=True):
            font = glyphs.fonts[number]
            found[font][row] = self._recover(page, font, code, mapped, ink)
        return found

    def _recover(self, page: int, font: Font, code: int, mapped: bool, ink: InkBox) -> str:
        if mapped and (text := _by_convention(font, code)):
            return text
        book = self._codebook(page, font)
        text = ""
        if book:
            with suppress(*syntax_errors()):
                # PDFium gives 0 for the code 0, and for any code that the map calls U+0000.
                text = book.text_by_name(0, ink) if code == 0 else ""
                text = text or (book.text_behind(code, ink) if mapped else book.text_of(code))
                font.learn_letters(book.texts)
        blank = font.has_own_glyphs and ink.top - ink.bottom < BLANK_EM * font.em
        if text or blank:
            return text or " "
        named: Glyph = chr(min(code, 0x10FFFF)) if mapped else code
        return ligature_letters(font, named) if ink.matches(font.probe.ink(named)) else ""

    def _decipher(self, page: int, font: Font, codes: list[int], inks: list[InkBox]) -> list[str]:
        """Read a font past its wrong map, if what comes out looks like its glyphs."""
        book = self._codebook(page, font)
        if book:
            with suppress(*syntax_errors()):
                font.learn_letters(book.texts)
                texts = [book.text_behind(code, ink) for code, ink in zip(codes, inks, strict=True)]
                seen = [(font.in_ems(ink), text) for ink, text in zip(inks, texts, strict=True)]
                if fitting_share((ink, text) for ink, text in seen if text.strip()) >= MIN_FITTING_SHARE:
                    return texts
        return [""] * len(inks)

    def _codebook(self, page: int, font: Font) -> Codebook | None:
        if font not in self._codebooks:
            from afpdf.engine.fonts.recovery.codebook import Codebook
            from afpdf.engine.fonts.recovery.dictionary import find_dictionary

            self._codebooks[font] = None
            with suppress(*syntax_errors()):
                if (dictionary := find_dictionary(self._source.page(page), font)) is not None:
                    self._codebooks[font] = Codebook(font, dictionary)
        return self._codebooks[font]


def _are_text(codes: Ints) -> Mask:
    are_text = _IS_TEXT.take(codes, mode="clip")
    if len(beyond := rows_where(codes > 0xFFFF)):
        are_text[beyond] = (codes[beyond] < _FIRST_PRIVATE_PLANE) & (codes[beyond] & 0xFFFF < 0xFFFD)
    return are_text


def _by_convention(font: Font, code: int) -> str:
    """The meaning of a private code point by the custom of Windows, of STIX or of Adobe."""
    number = code - _SYMBOL_AREA
    if 0 <= number < 256:
        layout = symbol_layout(font.name)
        if layout is None:
            inks = {n: ink for n in range(33, 256) if (ink := font.shape(chr(_SYMBOL_AREA + n)))}
            layout = _BULLETS | read_by_best_layout(inks, (layouts.SYMBOL, layouts.WINDOWS), fewest=1)
        return layout.get(number, "")
    if code in _STIX_CALLIGRAPHIC and font.name.startswith("STIX"):
        from afpdf.engine.fonts.recovery.names import styled_capital

        return styled_capital("SCRIPT", chr(ord("A") + code - _STIX_CALLIGRAPHIC.start))
    if 0xF600 <= code <= 0xF8FF:
        from afpdf.engine.fonts.recovery.names import adobe_private_use

        return adobe_private_use().get(code, "")
    return ""
