"""Telling when a font's characters are not the text that it shows."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

import numpy as np

from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.recovery.likeness import fitting_share
from afpdf.engine.pdfium.native import Ints

# Fewer glyphs or kinds of glyph than this are labels or symbols, and say nothing about language.
MIN_GLYPHS, MIN_KINDS = 24, 12
# Languages in Latin script spend over 0.3 of their letters on vowels, and a shuffled alphabet about 0.2.
MIN_VOWEL_SHARE = 0.3
# Prose is mostly letters, even with many numbers in it.
MIN_LETTER_SHARE = 0.6
# No language accents half of its letters; Cyrillic or Greek read as Latin-1 has nothing else.
MAX_ACCENTED_SHARE = 0.6
# Under a cipher about 0.4 of the glyphs look like their characters, and in odd but honest faces over 0.6.
MIN_HONEST_SHARE = 0.6
# With more characters than this from beyond Latin-1, the tests below do not apply.
MAX_OTHER_SCRIPT_SHARE = 0.2

_SIGN, _VOWEL, _CONSONANT, _NOT_LATIN, _ACCENTED = range(5)
_CLASS_COUNT = 8


def _class_of(character: str) -> int:
    letter = _VOWEL if unicodedata.normalize("NFD", character.lower())[0] in "aeiouy" else _CONSONANT
    return _ACCENTED * (not character.isascii()) | letter * character.isalpha()


_CLASSES = np.array([*map(_class_of, map(chr, range(256))), _NOT_LATIN])


def find_ciphers(fonts: list[Font], font_ids: Ints, letters: Ints, counts: Ints) -> Iterator[int]:
    """The fonts whose characters neither read like a language nor look like the glyphs.

    The columns have a row per distinct glyph. Those with an id beyond `fonts` are left out.
    """
    places = font_ids * _CLASS_COUNT + _CLASSES.take(letters, mode="clip")
    totals = np.bincount(places, counts, _CLASS_COUNT * len(fonts)).tolist()
    for number, font in enumerate(fonts):
        if font.has_own_glyphs and _reads_badly(totals[_CLASS_COUNT * number : _CLASS_COUNT * (number + 1)]):
            characters = set(map(chr, letters[font_ids == number].tolist()))
            if len(characters) >= MIN_KINDS and _looks_wrong(font, characters):
                yield number


def _looks_wrong(font: Font, characters: set[str]) -> bool:
    # Digits are left out, since old-style ones have the shapes of small letters.
    letters = [character for character in characters if not character.isdigit()]
    if len(letters) < MIN_KINDS:
        return False
    glyphs = [(ink, letter) for letter in letters if (ink := font.shape(letter))]
    # Small capitals and all-capital faces are honest, though a letter has the shape of its other case.
    shares = (fitting_share((ink, case(text)) for ink, text in glyphs) for case in (str, str.upper))
    return (
        len(glyphs) >= MIN_KINDS
        and all(share < MIN_HONEST_SHARE for share in shares)
        and not _is_small_capitals(font, characters)
    )


def _reads_badly(totals: list[float]) -> bool:
    """`totals` counts the characters of each class."""
    total = sum(totals)
    if total < MIN_GLYPHS or totals[_NOT_LATIN] > MAX_OTHER_SCRIPT_SHARE * total:
        return False
    vowels = totals[_VOWEL] + totals[_VOWEL | _ACCENTED]
    letters = vowels + totals[_CONSONANT] + totals[_CONSONANT | _ACCENTED]
    accented = sum(totals[_ACCENTED:])
    if accented > MAX_ACCENTED_SHARE * total:
        return True
    return vowels < MIN_VOWEL_SHARE * letters or letters < MIN_LETTER_SHARE * total


def _is_small_capitals(font: Font, characters: set[str]) -> bool:
    """Whether the letters all stand on the baseline, at one height for each case."""
    for case in (str.islower, str.isupper):
        inks = [ink for letter in characters if case(letter) and letter not in "JQjq" and (ink := font.shape(letter))]
        plain = [ink for ink in inks if ink.bottom > -0.05 and ink.top < min(other.top for other in inks) + 0.06]
        if len(plain) < 0.85 * len(inks):
            return False
    return sum(map(str.isalpha, characters)) >= len(characters) / 2
