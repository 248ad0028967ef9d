"""The fonts of an open document: their weight, slant, pitch and true size."""

from __future__ import annotations

import ctypes
import math
import operator
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count, islice
from typing import NamedTuple

from afpdf.engine.fonts.probe import Glyph, InkBox, Probe
from afpdf.engine.fonts.typefaces import Traits, plain_name, traits_of
from afpdf.engine.images.raster import Pixels
from afpdf.engine.pdfium.native import data, pdfium, value
from afpdf.model.maths_fonts import is_maths_font

_ITALIC, _FORCE_BOLD = 1 << 6, 1 << 18
MIN_BOLD_WEIGHT = 600

# Letters whose lower half is upright stems, the plainest first. A subset font has only some.
_STEM_LETTERS = "lnihmrIHTFP"
STEM_SAMPLE_PX = 48
# A row of pixels up to the end of its first stroke. A pixel is inked if over 2% of it is covered.
_THROUGH_FIRST_INK = re.compile(rb"[\x00-\x05]*[\x06-\xff]*")
# The stems of regular text faces measure 0.06 to 0.10 em, those of semibold and bold ones 0.11 to 0.17 em.
# The stems of capitals are thicker by a tenth.
MIN_BOLD_STEM_EM, CAPITAL_STEM_FACTOR = 0.109, 1.12
# Italics lean by 8 to 20 degrees. This is the tangent of 6.
MIN_ITALIC_LEAN = 0.1
# Typewriter faces advance 0.525 to 0.6 em. The Latin letters of East Asian text faces advance 0.5 or 1.
MONOSPACE_ADVANCE_EM = (0.51, 0.8)
# Capitals, digits and ascenders reach about this high.
TALL_EM = 0.69
# A Type 3 font whose tall glyphs end within this range is drawn to the scale of its font size.
PLAUSIBLE_TALL_EM = (0.3, 1.3)


class _Stem(NamedTuple):
    width_em: float
    lean: float  # a tangent

    @property
    def is_thick(self) -> bool:
        return self.width_em >= MIN_BOLD_STEM_EM

    @property
    def leans(self) -> bool:
        return self.lean >= MIN_ITALIC_LEAN


class Font:
    """A font, which stays loaded until it is closed."""

    def __init__(self, document: int, handle: int) -> None:
        self._handle = handle
        self.probe = Probe(document, handle)
        self.name = plain_name(data(pdfium.FPDFFont_GetBaseFontName, handle))
        self.is_maths = is_maths_font(self.name)
        self.program_size: int = value(pdfium.FPDFFont_GetFontData, ctypes.c_size_t, handle, None, 0) or 0
        self.is_type3 = not self.program_size
        self.has_own_glyphs = self.is_type3 or pdfium.FPDFFont_GetIsEmbedded(handle) == 1
        # PDFium's last resort is one font that it reshapes for each use, so its ink depends on what was drawn before.
        self.has_unsteady_ink = not self.has_own_glyphs and data(pdfium.FPDFFont_GetFamilyName, handle).startswith(
            b"Chrom"
        )
        # Only a font for East Asian scripts gives an ideograph a full em. Its substitute may have none.
        self.may_lack_glyphs = not self.has_own_glyphs and abs(self.probe.advance("一")) >= 1
        # Type 3 glyphs are drawn in any units and either way up. This is their em at font size 1, and its sign.
        self.em, self._way_up = self._type3_em() if self.is_type3 else (1.0, 1)
        self._recovered: dict[str, int] = {}
        # Set with `traits`, where the stems alone make the font bold.
        self.bold_stem_em = 0.0

    def shape(self, glyph: Glyph) -> InkBox | None:
        """A glyph's ink in ems, the right way up."""
        ink = self.probe.ink(glyph)
        return self.in_ems(ink) if ink and self.is_type3 else ink

    def in_ems(self, ink: InkBox) -> InkBox:
        bottom, top = sorted((ink.bottom * self._way_up, ink.top * self._way_up))
        return InkBox(ink.left / self.em, bottom / self.em, ink.right / self.em, top / self.em)

    def learn_letters(self, texts: dict[int, str]) -> None:
        """Note what the codes of a font with no Unicode map stand for, so that its letters can be measured."""
        if not self._recovered and texts:
            self._recovered = {text: code for code, text in texts.items()}
            vars(self).pop("traits", None)

    @cached_property
    def traits(self) -> Traits:
        """The name decides. Where it is silent the glyphs do, and failing them the font descriptor."""
        bold, italic, monospace = traits_of(self.name)
        flags = max(pdfium.FPDFFont_GetFlags(self._handle), 0)
        if self.has_own_glyphs and (bold is None or (bold and italic is None)) and (stems := self._stems()):
            self.bold_stem_em = round(stems.width_em, 3) if bold is None and stems.is_thick else 0.0
            bold = stems.is_thick if bold is None else bold
            italic = italic or stems.leans
        if bold is None:
            heavy = not self.has_own_glyphs and pdfium.FPDFFont_GetWeight(self._handle) >= MIN_BOLD_WEIGHT
            bold = heavy or bool(flags & _FORCE_BOLD)
        return Traits(bold, bool(flags & _ITALIC) if italic is None else italic, monospace or self._has_one_advance())

    def _present(self, letters: str, most: int) -> Iterator[tuple[str, Glyph]]:
        glyphs = ((letter, letter if self.probe.ink(letter) else self._recovered.get(letter)) for letter in letters)
        return islice(((letter, glyph) for letter, glyph in glyphs if glyph is not None), most)

    def _stems(self) -> _Stem | None:
        """The median of three letters' stems. If the first two agree, the third cannot change what it says."""
        stems: list[_Stem] = []
        for letter, glyph in self._present(_STEM_LETTERS, 3):
            shape = self.shape(glyph)
            # Symbol fonts put other things at the codes of letters.
            stands = shape and abs(shape.bottom) < 0.05 and 0.35 < shape.top < 1 and shape.right - shape.left < 1.2
            if stands and (stem := _first_stem(self.probe.draw(glyph, STEM_SAMPLE_PX / self.em)[:: self._way_up])):
                stems.append(_Stem(stem.width_em / (CAPITAL_STEM_FACTOR if letter.isupper() else 1), stem.lean))
                if len(stems) == 2 and (stems[0].is_thick, stems[0].leans) == (stems[1].is_thick, stems[1].leans):
                    break
        if len(stems) < 2:
            return None
        widths, leans = map(sorted, zip(*stems, strict=True))
        return _Stem((widths[1] + widths[-2]) / 2, (leans[1] + leans[-2]) / 2)  # the median of two or three

    def _has_one_advance(self) -> bool:
        glyphs = chain(self._present("iltrI", 1), self._present("mnoaeENO", 2))
        advances = (self.probe.advance(glyph) / self.em for _, glyph in glyphs)
        low, high = MONOSPACE_ADVANCE_EM
        if not low <= (narrow := next(advances, 0)) <= high:
            return False
        found = [narrow, *advances]
        return len(found) == 3 and math.isclose(min(found), max(found), rel_tol=0.02)

    def _type3_em(self) -> tuple[float, int]:
        inks = [ink for code in range(256) if (ink := self.probe.ink(code))]
        if not inks:
            return 1.0, 1
        way_up = -1 if sum(ink.top + ink.bottom < 0 for ink in inks) > 0.8 * len(inks) else 1
        tall = sorted(max(ink.top * way_up, ink.bottom * way_up) for ink in inks)[len(inks) * 4 // 5]
        low, high = PLAUSIBLE_TALL_EM
        size = max(tall, *(ink.right - ink.left for ink in inks)) if tall < low else tall
        return (1.0 if low <= size <= high or size <= 0 else size / TALL_EM), way_up


def _first_stem(coverage: Pixels) -> _Stem | None:
    """A letter's leftmost stem, between its foot serif and its shoulder."""
    low, high = round(0.13 * STEM_SAMPLE_PX), round(0.26 * STEM_SAMPLE_PX)
    band = coverage[::-1][low : high + 1]
    if len(band) <= high - low:
        return None
    pixels, length = band.tobytes(), band.shape[1]
    rows = [_THROUGH_FIRST_INK.findall(pixels, start, start + length)[0] for start in range(0, len(pixels), length)]
    widths = sorted(map(sum, rows))
    if widths[0] == 0:
        return None
    base, shoulder = (sum(map(operator.mul, row, count())) / sum(row) for row in (rows[0], rows[-1]))
    return _Stem(widths[len(widths) // 2] / 255 / STEM_SAMPLE_PX, (shoulder - base) / (high - low))


class Fonts(dict[int, Font]):
    """Fonts by handle, read when first asked for."""

    def __init__(self, document: int) -> None:
        self._document = document

    def __missing__(self, handle: int) -> Font:
        font = self[handle] = Font(self._document, handle)
        return font

    def close(self) -> None:
        while self:
            self.popitem()[1].probe.close()
