"""What the codes of one font stand for, worked out without its Unicode map."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.probe import InkBox
from afpdf.engine.fonts.recovery import layouts
from afpdf.engine.fonts.recovery.dictionary import (
    claimed_codes,
    codes_are_glyphs,
    glyph_names,
    glyph_numbers,
    is_composite,
    program_texts,
)
from afpdf.engine.fonts.recovery.layouts import Layout
from afpdf.engine.fonts.recovery.likeness import MIN_TELLING_GLYPHS, read_by_best_layout
from afpdf.engine.fonts.recovery.names import dingbat_of_name, number_in_name, text_of_name
from afpdf.engine.fonts.recovery.symbols import are_math_operators, symbol_layout

# The customary glyph orders end before this number.
ORDERED_GLYPHS = 258
# The codes of Tesseract's invisible font are Unicode. Its map says so in one range, which is longer than PDFium takes.
OCR_LAYER_FONT = "GlyphLessFont"
_ENCODINGS = ("mac_roman", "cp1252")


class Codebook:
    def __init__(self, font: Font, dictionary: Any) -> None:
        self._font, self._dictionary = font, dictionary
        self._bearers: dict[int, set[tuple[InkBox | None, str]]] = {}  # the ink and name of a code point's glyphs

    @cached_property
    def texts(self) -> Layout:
        return self._composite_texts(thorough=False) if is_composite(self._dictionary) else self._simple_texts()

    def text_of(self, code: int) -> str:
        if self._font.name == OCR_LAYER_FONT and code < 0x10000 and chr(code).isprintable():
            return chr(code)
        return self.texts.get(code) or self._substitutes.get(code, "")

    @cached_property
    def _substitutes(self) -> Layout:
        """Ligatures and alternates, whose table takes longer to read than all the rest."""
        return self._composite_texts(thorough=True) if is_composite(self._dictionary) else {}

    def text_behind(self, code_point: int, ink: InkBox) -> str:
        """The true text of a glyph that the map calls `code_point`. Its ink tells apart codes that share one."""
        codes = self._claimed.get(code_point, []) if self._claimed else [code_point]
        if len(codes) > 1:
            codes = [code for code in codes if ink.matches(self._font.probe.ink(code))]
        texts = set(map(self.text_of, codes))
        return texts.pop() if len(texts) == 1 else ""

    def text_by_name(self, code_point: int, ink: InkBox) -> str:
        """What the font itself calls the glyph with this ink that is said to be `code_point`. Nothing is guessed."""
        if code_point not in self._bearers:
            codes = self._claimed.get(code_point) or self._codes_by_custom(chr(code_point))
            self._bearers[code_point] = {(self._font.probe.ink(code), self._named.get(code, "")) for code in codes}
        texts = {text for own, text in self._bearers[code_point] if ink.matches(own)}
        return texts.pop() if len(texts) == 1 else ""

    @cached_property
    def false_dingbats(self) -> set[int]:
        """TeX names the glyphs of a bitmap font `a65` and so on, which a map may mistake for those of ZapfDingbats."""
        signs = {code: dingbat_of_name(name) for code, name in self._names.items() if name == f"a{code}"}
        return {ord(sign) for code, sign in signs.items() if sign and code in self._claimed.get(ord(sign), ())}

    def _codes_by_custom(self, character: str) -> list[int]:
        """With no entry in a map, PDFium went by a name, or by the encoding of the Macintosh or of Windows."""
        if is_composite(self._dictionary):
            return []
        by_name = [code for code, text in self._named.items() if text == character]
        return by_name + [code for name in _ENCODINGS for code in character.encode(name, "ignore")]

    @cached_property
    def _names(self) -> dict[int, str]:
        return glyph_names(self._dictionary)

    @cached_property
    def _named(self) -> Layout:
        if is_composite(self._dictionary):
            return self._program_texts(thorough=False) if codes_are_glyphs(self._dictionary) else {}
        return {code: text for code, name in self._names.items() if (text := text_of_name(name))}

    @cached_property
    def _claimed(self) -> dict[int, list[int]]:
        return claimed_codes(self._dictionary)

    def _simple_texts(self) -> Layout:
        names, named = self._names, self._named
        unnamed = [code for code in names or range(256) if code not in named]
        if not names and (symbols := symbol_layout(self._font.name)):
            return symbols
        for hexadecimal in (False, True):
            numbers = {code: number_in_name(names.get(code, ""), hexadecimal=hexadecimal) for code in unnamed}
            if guessed := self._guess({code: n for code, n in numbers.items() if n is not None}, fewest=1):
                return guessed | named
        # Where names count the glyphs of a larger font, the codes were dealt out anew, and a few prove nothing.
        counted = [
            code for code in unnamed if number_in_name(names.get(code, ""), hexadecimal=False) not in (None, code)
        ]
        if 0 < len(counted) < MIN_TELLING_GLYPHS:
            return named
        codes = [code for code in range(256) if code not in named]
        return self._guess({code: code for code in codes}, fewest=MIN_TELLING_GLYPHS) | named

    def _composite_texts(self, *, thorough: bool) -> Layout:
        if not codes_are_glyphs(self._dictionary):
            return {}
        texts = self._program_texts(thorough=True) if thorough else self._named
        return texts or self._guess({code: code for code in range(1, ORDERED_GLYPHS)}, fewest=MIN_TELLING_GLYPHS)

    def _program_texts(self, *, thorough: bool) -> Layout:
        numbers = glyph_numbers(self._dictionary)
        texts = program_texts(self._dictionary, thorough=thorough)
        if not texts and symbol_layout(self._font.name) is layouts.WINGDINGS:
            texts = layouts.WINGDINGS_GLYPHS
        return {code: texts[n] for code, n in numbers.items() if n in texts} if numbers else texts

    def _guess(self, numbers: dict[int, int], *, fewest: int) -> Layout:
        """Read codes by a customary order of their numbers, if the glyphs look the part."""
        if not self._font.has_own_glyphs:
            return {}
        inks = {number: ink for code, number in numbers.items() if (ink := self._font.shape(code))}
        if len(inks) >= MIN_TELLING_GLYPHS:
            orders = layouts.customary_orders()
        else:  # TeX's bitmap fonts are often that small, and are named by their codes
            orders = [layouts.SYMBOL, *layouts.TEX * self._font.is_type3]
        texts = (
            layouts.TEX_MATH_SYMBOLS if are_math_operators(inks) else read_by_best_layout(inks, orders, fewest=fewest)
        )
        return {code: texts[number] for code, number in numbers.items() if number in texts}
