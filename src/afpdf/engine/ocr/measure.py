"""Give recognised words the place, size, weight and slant of their print. An OCR program only guesses at these."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.ink import Ink, read_ink
from afpdf.engine.ocr.words import IDEOGRAPH, Word, in_lines

# Heights that vary little from one typeface to the next.
ASCENDER_EM, CAPITAL_EM, X_HEIGHT_EM, DESCENDER_EM = 0.71, 0.68, 0.47, 0.21
IDEOGRAPH_EM = (0.84, 0.09)  # above and below the baseline
# The paper that a letter's advance has on each side of its ink, and that is always left between words.
BEARING_EM, MIN_SPACE_EM = 0.03, 0.15
# A size that so many words agree on is sure. Any other takes the nearest sure size of its page within the ratio.
MIN_SURE_WORDS, MAX_DOUBT_RATIO = 3, 1.13
# Bold strokes are this many times as wide as the page's usual ones. Blur widens all, so they grow slower than size.
MIN_BOLD_RATIO, STROKE_GROWTH = 1.2, 0.8
# Shorter words have too few strokes to tell their style, and take that of their neighbours.
MIN_STYLED_LETTERS = 4
# A bullet is larger than a full stop and smaller than a capital, and stands at most so far before its text.
BULLET_RANGE_EM, MAX_BULLET_GAP_EM = (0.19, 0.7), 2.5

_ASCENDING, _DESCENDING = frozenset("bdfhklßбβδζθλξ"), frozenset("gjpqyQдруфцщβγζημξρςφχψ")
_LOW = frozenset("acegmnopqrsuvwxyz.,:;-–=авгежзиклмнопрстухцчшщъыьэюяαγεηικμνοπρσςτυχω")
_BRACKETS = frozenset("()[]{}|@§")

Inked = list[tuple[Word, Ink]]


def measure(words: Sequence[Word], pixels: Pixels) -> list[Word]:
    """The words as they are printed. One with no ink under it keeps its place, and takes the size of its line."""
    lines = in_lines(words)
    inked = [_read_line(line, pixels) for line in lines]
    counts = [_set_line(line, found) for line, found in zip(lines, inked, strict=True)]
    _settle_sizes(lines, counts)
    _set_styles(inked)
    for line, found in zip(lines, inked, strict=True):
        for word, ink in found:
            word.x0, word.x1 = ink.x0 - BEARING_EM * word.size, ink.x1 + BEARING_EM * word.size
        _keep_apart(line)
    _mark_bullets(lines, inked, pixels)
    return [word for line in lines for word in line]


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


def _settle_sizes(lines: list[list[Word]], counts: list[int]) -> None:
    sure = sorted(line[0].size for line, count in zip(lines, counts, strict=True) if count >= MIN_SURE_WORDS)
    for line, count in zip(lines, counts, strict=True):
        size = line[0].size
        near = sure[bisect_left(sure, size / MAX_DOUBT_RATIO) : bisect_left(sure, size * MAX_DOUBT_RATIO)]
        for word in line if near and count < MIN_SURE_WORDS else ():
            word.size = near[len(near) // 2]


def _set_styles(lines: list[Inked]) -> None:
    def weight(word: Word, ink: Ink) -> float:
        return float(ink.stroke / word.size**STROKE_GROWTH)

    usual = median([weight(*one) for line in lines for one in line if len(one[0].text) >= MIN_STYLED_LETTERS] or [0])
    for line in lines:
        letters = [sum(map(str.isalnum, word.text)) for word, _ in line]
        bold = _smoothed([weight(*one) / usual - MIN_BOLD_RATIO if usual else -1 for one in line], letters, 0.5)
        italic = _smoothed([ink.lean for _, ink in line], letters, 0.5)
        for (word, _), is_bold, is_italic in zip(line, bold, italic, strict=True):
            word.bold, word.italic = is_bold, is_italic


def _smoothed(signs: list[float], letters: list[int], change_cost: float) -> list[bool]:
    """Which words have a style, given a sign for each that is above 0 if it seems to. A change of style costs."""
    paths: list[tuple[float, list[bool]]] = [(0.0, []), (-change_cost / 2, [])]
    for sign, count in zip(signs, letters, strict=True):
        plain, styled = paths
        before_plain = max(plain, (styled[0] - change_cost, styled[1]))
        before_styled = max(styled, (plain[0] - change_cost, plain[1]))
        gain = sign * count
        paths = [(before_plain[0], [*before_plain[1], False]), (before_styled[0] + gain, [*before_styled[1], True])]
    return max(paths)[1]


def _keep_apart(line: list[Word]) -> None:
    """Leave a space between words that a layer sets on top of each other."""
    for left, right in pairwise(sorted(line, key=lambda word: word.x0)):
        left.x1 = max(min(left.x1, right.x0 - MIN_SPACE_EM * left.size), left.x0 + 1)


def _mark_bullets(lines: list[list[Word]], inked: list[Inked], pixels: Pixels) -> None:
    """OCR programs know no bullets. They read one as a letter or a sign, or pass over it."""
    for index, (line, found) in enumerate(zip(lines, inked, strict=True)):
        if not found or found[0][0] is not line[0]:
            continue
        first, ink = found[0]
        text = first if len(line) > 1 or index + 1 == len(lines) else lines[index + 1][0]
        if len(first.text) <= 2 and _is_bullet(ink, text):
            first.text, first.size, first.baseline = "•", text.size, text.baseline
            first.bold = first.italic = False
        elif len(first.text) > 1 or len(line) > 1:
            end = first.x0 - MIN_SPACE_EM * first.size
            bullet = Word("•", end - MAX_BULLET_GAP_EM * first.size, end, first.baseline, first.size)
            before = lines[index - 1][-1]
            is_read = (
                before.x1 > bullet.x0 and before.x0 < end and abs(before.baseline - first.baseline) < first.size / 2
            )
            if not is_read and (blot := read_ink(pixels, bullet, end)) and _is_bullet(blot, first):
                bullet.x0, bullet.x1, bullet.confidence = blot.x0, blot.x1, first.confidence
                line.insert(0, bullet)


def _is_bullet(ink: Ink, text: Word) -> bool:
    low, high = BULLET_RANGE_EM
    rise = text.baseline - (ink.top + ink.bottom) / 2
    return ink.is_bullet and low < (ink.bottom - ink.top) / text.size < high and low < rise / text.size < high
