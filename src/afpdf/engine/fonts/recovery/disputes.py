"""Where a font's Unicode map and its glyph names disagree, the ink of the glyphs says which is right."""

from __future__ import annotations

import math
import re
import unicodedata

import numpy as np

from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.probe import InkBox
from afpdf.engine.fonts.recovery.layouts import WINDOWS
from afpdf.engine.fonts.recovery.likeness import (
    CLOSE_FIT,
    MAX_MISFIT,
    MIN_FITTING_SHARE,
    MIN_TELLING_GLYPHS,
    ascii_misfits,
    misfit,
)
from afpdf.engine.pdfium.native import Floats, Ints, Mask

# Names are slow to read, so an ASCII glyph must be this unlike its character first. Sound faces seldom are.
MIN_SUSPECT_MISFIT = 1.5
# Characters that differ too much between sound faces to raise a doubt, circled numbers and bullets among them.
_VARIES = re.compile("[J@/|*®′″\u2460-\u25ff]")
# A capital with an accent above it is taller than this, and than the ligatures that often pose as one.
MIN_ACCENTED_CAPITAL_EM = 0.75
_ACCENT_ABOVE = 230  # a combining class
# From here on characters are East Asian, and an ideograph's or a syllable's ink ends further right than this.
FIRST_EAST_ASIAN, MIN_IDEOGRAPH_REACH_EM = "\u2e80", 0.55
_IDEOGRAPHS = ("\u3400", "\ud7ff")
# The tall brackets of a mathematical font hang this far below the baseline, as no character of a model does.
MIN_HANGING_EM = 0.5
# Arrows, operators, shapes and dingbats.
_SYMBOLS = ("\u2190", "\u2bff")
# Shapes and dingbats, any of which a map may fairly call a bullet.
_ORNAMENTS = ("\u25a0", "\u27bf")
# Glyphs of the scripts in this range are shaped and reordered, so that a right map differs from their names.
_SHAPED_SCRIPTS = ("\u0590", "\u1cff")
# Fonts of any script or of pictures borrow the names of these characters along with their codes.
_BORROWED = frozenset(WINDOWS.values()) | frozenset(bytes(range(128, 256)).decode("mac_roman"))


def may_be_false(codes: Ints, inks: Floats) -> Mask:
    """Which of a page's glyphs `Suspects` has to ask the font about. ASCII whose ink fits, as most does, is cleared."""
    return np.greater(ascii_misfits(codes, inks), MIN_SUSPECT_MISFIT)


class Suspects:
    """The characters of one font whose glyphs may be something else. Each is looked at once."""

    def __init__(self, font: Font) -> None:
        self._font = font
        self._seen: set[int] = set()
        self._found: set[int] = set()

    def among(self, codes: list[int]) -> bool:
        if new := set(codes) - self._seen:
            self._seen |= new
            self._found.update(code for code in new if self._is_suspect(chr(code)))
        return not self._found.isdisjoint(codes)

    def _is_suspect(self, character: str) -> bool:
        if _VARIES.match(character) or (ink := self._font.shape(character)) is None:
            return False
        if character >= FIRST_EAST_ASIAN:
            return _IDEOGRAPHS[0] <= character <= _IDEOGRAPHS[1] and ink.right < MIN_IDEOGRAPH_REACH_EM
        if (found := _misfit(ink, character)) is None:
            return _SYMBOLS[0] <= character <= _SYMBOLS[1] or (character > "\u017f" and character.isalpha())
        if (
            character.isdigit() or unicodedata.category(character) == "Sm"
        ):  # old-style digits and operators stray further
            return found > MAX_MISFIT
        return found > (MIN_SUSPECT_MISFIT if character.isascii() else 1)


def settle_disputes(claims: list[str], names: list[str], inks: list[InkBox]) -> dict[int, str]:
    """The text by name of each glyph, by index, whose claimed character is false. A name may be empty."""
    disputed = [at for at, name in enumerate(names) if _differ(claims[at], name)]
    votes = {at: _vote(claims[at], names[at], inks[at]) for at in disputed}
    upheld = [at for at in disputed if votes[at] >= 0]
    all_fit = len(upheld) >= max(MIN_TELLING_GLYPHS, MIN_FITTING_SHARE * len(disputed))
    return {at: names[at] for at in upheld} if sum(votes.values()) > 0 or all_fit else {}


def _misfit(ink: InkBox, claim: str) -> float | None:
    accent = unicodedata.combining(unicodedata.normalize("NFD", claim)[-1])
    too_low = accent == _ACCENT_ABOVE and claim.isupper() and ink.top < MIN_ACCENTED_CAPITAL_EM
    return math.inf if too_low else misfit(ink, claim)


def _differ(claim: str, name: str) -> bool:
    """A ligature's letter, a small capital and a letter in a mathematical style agree with their glyphs' names."""
    if claim == "•" and _ORNAMENTS[0] <= name <= _ORNAMENTS[1]:
        return False
    claim, name = (unicodedata.normalize("NFKC", text).casefold() for text in (claim, name))
    return bool(name.strip()) and claim not in name and not _SHAPED_SCRIPTS[0] <= name[0] <= _SHAPED_SCRIPTS[1]


def _vote(claim: str, name: str, ink: InkBox) -> int:
    """1 if the ink speaks for the name, -1 if for the claim, and 0 if it could be either."""
    as_claimed, as_named = _misfit(ink, claim), misfit(ink, name)
    if as_claimed is not None and as_claimed <= 1:
        if as_named is None:
            return -(as_claimed <= CLOSE_FIT)
        return -(as_named > max(as_claimed, CLOSE_FIT))
    if name not in _BORROWED or ink.bottom < -MIN_HANGING_EM:
        return 1
    if as_named is not None and as_named > 1:
        return -(as_claimed is None or as_claimed < as_named)
    return int(as_claimed is not None)
