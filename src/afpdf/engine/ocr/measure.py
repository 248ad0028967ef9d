"""Give recognised words the place, size, weight and slant of their print. An OCR program only guesses at these."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.ink import Ink, read_ink
from afpdf.engine.ocr.marks import restore_hyphen, with_bullet, with_label_apart, with_raised_marks
from afpdf.engine.ocr.sizes import MIN_SURE_WORDS, settle_sizes
from afpdf.engine.ocr.words import IDEOGRAPH, MIN_SPACE_EM, Word, in_lines

# Heights that vary little from one typeface to the next.
ASCENDER_EM, CAPITAL_EM, X_HEIGHT_EM, DESCENDER_EM = 0.71, 0.68, 0.47, 0.21
IDEOGRAPH_EM = (0.84, 0.09)  # above and below the baseline
# The paper that a letter's advance has on each side of its ink.
BEARING_EM = 0.03
# Bold strokes are this many times as wide as the page's usual ones. Blur widens all, so they grow slower than size.
MIN_BOLD_RATIO, STROKE_GROWTH = 1.2, 0.8
# Short words have too few strokes to tell their style. A change of style must be worth so many letters of full proof.
STYLE_CHANGE_COST = 0.5
# The usual stroke is that of words with at least so many letters.
MIN_STYLED_LETTERS = 4

_ASCENDING, _DESCENDING = frozenset("bdfhklßбβδζθλξ"), frozenset("gjpqyQдруфцщβγζημξρςφχψ")
_LOW = frozenset("acegmnopqrsuvwxyz.,:;-–=авгежзиклмнопрстухцчшщъыьэюяαγεηικμνοπρσςτυχω")
_BRACKETS = frozenset("()[]{}|@§")

Inked = list[tuple[Word, Ink]]


def measure(words: Sequence[Word], pixels: Pixels) -> list[Word]:
    """The words as they are printed. One with no ink under it keeps its place, and takes the size of its line."""
    lines = in_lines(words)
    inked = [_read_line(line, pixels) for line in lines]
    counts = [_set_line(line, found) for line, found in zip(lines, inked, strict=True)]
    settle_sizes(lines, counts)
    _set_styles(inked)
    for line, found in zip(lines, inked, strict=True):
        for word, ink in found:
            word.x0, word.x1 = ink.x0 - BEARING_EM * word.size, ink.x1 + BEARING_EM * word.size
        _keep_apart(line)
    return list(_with_marks(lines, inked, pixels))


def _read_line(line: list[Word], pixels: Pixels) -> Inked:
    if line[0].turn:
        return []
    printed = sorted(line, key=lambda word: word.x0)
    limits = [*(word.x0 - 1 for word in printed[1:]), math.inf]
    return [(word, ink) for word, end in zip(printed, limits, strict=True) if (ink := read_ink(pixels, word, end))]


class Reach(NamedTuple):
    """How far a word's letters reach from its baseline, in ems. Each way has a doubt, which is 0 where it is surest."""

    above: float
    above_doubt: int
    below: float
    below_doubt: int


@lru_cache(maxsize=4096)
def _reach(text: str) -> Reach | None:
    if IDEOGRAPH.search(text):
        return Reach(IDEOGRAPH_EM[0], 0, IDEOGRAPH_EM[1], 0)
    letters = set(text)
    if not any(map(str.isalnum, letters)) or any(one.isalpha() and one.lower() == one.upper() for one in letters):
        return None
    descends = bool(letters & (_DESCENDING | _BRACKETS))
    below = (DESCENDER_EM, 2) if descends else (DESCENDER_EM / 2, 3) if letters & set(",;J") else (0.0, 0)
    if letters & _BRACKETS:
        return Reach(ASCENDER_EM, 2, *below)
    if letters & _ASCENDING:
        return Reach(ASCENDER_EM, 0, *below)
    if any(letter.isupper() or letter.isdigit() for letter in letters):
        return Reach(CAPITAL_EM, 1, *below)
    return Reach(X_HEIGHT_EM, 3, *below) if letters <= _LOW else Reach((X_HEIGHT_EM + CAPITAL_EM) / 2, 4, *below)


def _set_line(line: list[Word], inked: Inked) -> int:
    """Give a line one size and baseline. Returns how many words vouch for the size."""
    if line[0].turn:
        return MIN_SURE_WORDS
    known = [
        (ink, reach)
        for word, ink in inked
        if ink.is_whole and (reach := _reach(word.text))
        for _ in range(1 + len(IDEOGRAPH.findall(word.text)) // 2)
    ]
    feet = [(r.below_doubt, ink.bottom - (ink.bottom - ink.top) * r.below / (r.above + r.below)) for ink, r in known]
    baseline = median(_surest(feet) or [word.baseline for word in line])
    heights = [(reach.above_doubt, (baseline - ink.top) / reach.above) for ink, reach in known if ink.top < baseline]
    size = median(_surest(heights) or [word.size for word in line])
    for word in line:
        word.size, word.baseline = size, baseline
    return sum(doubt <= 1 for doubt, _ in heights)


def _surest(votes: list[tuple[int, float]]) -> list[float]:
    """The values with the least doubt, and those with a little more if they are few."""
    doubts = sorted(doubt for doubt, _ in votes)[:MIN_SURE_WORDS]
    return [value for doubt, value in votes if doubt <= min(doubts[-1], doubts[0] + 1)]


def _set_styles(lines: list[Inked]) -> None:
    def weight(word: Word, ink: Ink) -> float:
        return float(ink.stroke / word.size**STROKE_GROWTH)

    usual = median([weight(*one) for line in lines for one in line if len(one[0].text) >= MIN_STYLED_LETTERS] or [0])
    for line in lines:
        letters = [sum(map(str.isalnum, word.text)) for word, _ in line]
        bold = _smoothed([weight(*one) / usual - MIN_BOLD_RATIO if usual else -1 for one in line], letters)
        italic = _smoothed([ink.lean for _, ink in line], letters)
        for (word, _), is_bold, is_italic in zip(line, bold, italic, strict=True):
            word.bold, word.italic = is_bold, is_italic


def _smoothed(signs: list[float], letters: list[int]) -> list[bool]:
    """Which words have a style, given a sign for each that is above 0 if it seems to. A change of style costs."""
    paths: list[tuple[float, list[bool]]] = [(0.0, []), (-STYLE_CHANGE_COST / 2, [])]
    for sign, count in zip(signs, letters, strict=True):
        plain, styled = paths
        before_plain = max(plain, (styled[0] - STYLE_CHANGE_COST, styled[1]))
        before_styled = max(styled, (plain[0] - STYLE_CHANGE_COST, plain[1]))
        gain = sign * count
        paths = [(before_plain[0], [*before_plain[1], False]), (before_styled[0] + gain, [*before_styled[1], True])]
    return max(paths)[1]


def _keep_apart(line: list[Word]) -> None:
    """Leave a space between words that a layer sets on top of each other."""
    for left, right in pairwise(sorted(line, key=lambda word: word.x0)):
        left.x1 = max(min(left.x1, right.x0 - MIN_SPACE_EM * left.size), left.x0 + 1)


def _with_marks(lines: list[list[Word]], inked: list[Inked], pixels: Pixels) -> Iterator[Word]:
    for index, (line, found) in enumerate(zip(lines, inked, strict=True)):
        if found and found[-1][0] is line[-1]:
            restore_hyphen(line[-1], pixels)
        if found and found[0][0] is line[0]:
            before, after = (
                lines[index - 1][-1] if index else None,
                lines[index + 1][0] if index + 1 < len(lines) else None,
            )
            line = with_bullet([*with_label_apart(line[0], pixels), *line[1:]], found[0][1], before, after, pixels)
        for word in line:
            yield from with_raised_marks(word, pixels) if len(found) > 1 else [word]
