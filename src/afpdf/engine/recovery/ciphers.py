"""Telling when a font's characters are not the text that it shows."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping

from afpdf.engine.fonts import Font
from afpdf.engine.recovery.likeness import fitting_share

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
_CLASSES = {
    character: _ACCENTED * (not character.isascii())
    | (_VOWEL if unicodedata.normalize("NFD", character.lower())[0] in "aeiouy" else _CONSONANT) * character.isalpha()
    for character in map(chr, range(256))
}


def is_cipher(font: Font, counts: Mapping[str, int]) -> bool:
    """Whether characters, with how often each occurs, neither read like a language nor look like the glyphs."""
    if not font.has_own_glyphs or not _reads_badly(counts):
        return False
    # Digits are left out, since old-style ones have the shapes of small letters.
    glyphs = [(ink, character) for character in counts if not character.isdigit() and (ink := font.shape(character))]
    if len(glyphs) < MIN_KINDS:
        return False
    # Small capitals and all-capital faces are honest, though a letter has the shape of its other case.
    shares = [fitting_share((ink, case(text)) for ink, text in glyphs) for case in (str, str.upper)]
    return max(shares) < MIN_HONEST_SHARE and not _is_small_capitals(font, counts)


def _reads_badly(counts: Mapping[str, int]) -> bool:
    if len(counts) < MIN_KINDS:
        return False
    totals = [0] * 8
    for character, count in counts.items():
        totals[_CLASSES.get(character, _NOT_LATIN)] += count
    total = sum(totals)
    if total < MIN_GLYPHS or totals[_NOT_LATIN] > MAX_OTHER_SCRIPT_SHARE * total:
        return False
    vowels = totals[_VOWEL] + totals[_VOWEL | _ACCENTED]
    letters = vowels + totals[_CONSONANT] + totals[_CONSONANT | _ACCENTED]
    accented = sum(totals[_ACCENTED:])
    if accented > MAX_ACCENTED_SHARE * total:
        return True
    return vowels < MIN_VOWEL_SHARE * letters or letters < MIN_LETTER_SHARE * total


def _is_small_capitals(font: Font, counts: Mapping[str, int]) -> bool:
    """Whether the letters all stand on the baseline, at one height for each case."""
    for case in (str.islower, str.isupper):
        inks = [ink for letter in counts if case(letter) and letter not in "JQjq" and (ink := font.shape(letter))]
        plain = [ink for ink in inks if ink.bottom > -0.05 and ink.top < min(other.top for other in inks) + 0.06]
        if len(plain) < 0.85 * len(inks):
            return False
    return sum(map(str.isalpha, counts)) >= len(counts) / 2
