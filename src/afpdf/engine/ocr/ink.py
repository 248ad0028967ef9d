"""What the pixels under one word say: where it is, how high, how heavy and how slanted."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.scan import MIN_EDGE_CONTRAST
from afpdf.engine.ocr.words import Word
from afpdf.engine.pdfium.native import Mask

# A word's ink is looked for this far above and below its rough baseline, and surely crosses the band between the next.
REACH_EM, CORE_EM = (1.4, 0.7), (0.5, 0.15)
# The letters of a word stand closer than this. A layer's font may be narrower than the print, and end this much early.
MAX_LETTER_GAP_EM, MAX_SHORTFALL_EM = 0.16, 1.0
# Blur leaves a thin stroke at least this share of the darkness of a thick one.
FAINT_SHARE = 0.3
# An italic stem moves sideways by one pixel in so many rows.
ITALIC_RISE_PX = 4
# A bullet is about as wide as high, and covers this share of its box, as a triangle does.
MAX_BULLET_ASPECT, MIN_BULLET_COVER = 1.5, 0.45


class Ink(NamedTuple):
    """`stroke` is the mean width of the strokes. `lean` is above 0 for italics, and 1 at most."""

    x0: int
    top: float
    x1: int
    bottom: float
    stroke: float
    lean: float
    is_whole: bool  # it touches no other line
    is_blot: bool


def read_ink(pixels: Pixels, word: Word, limit: float) -> Ink | None:
    """The ink of a word, which ends before the x of `limit`. None if there is none."""
    top, left = max(round(word.baseline - REACH_EM[0] * word.size), 0), max(round(word.x0), 0)
    bottom = max(round(word.baseline + REACH_EM[1] * word.size), 0)
    window = pixels[top:bottom, left : max(round(min(word.x1 + MAX_SHORTFALL_EM * word.size, limit)), 0)]
    width = max(round(word.x1) - left, 1)
    core_top, core_bottom = (max(round(word.baseline - rise * word.size) - top, 0) for rise in CORE_EM)
    core = window[core_top : core_bottom + 1].min(axis=0, initial=255)
    paper, dark = int(window.max(initial=0)), int(core[:width].min(initial=255))
    if paper - dark < MIN_EDGE_CONTRAST:
        return None
    middle = paper - FAINT_SHARE * (paper - dark)
    tones = window[:, : max(_columns(core < middle, width, word)[1], width)].min(axis=1).tolist()
    inked = [row for row in range(core_top, min(core_bottom + 1, len(tones))) if tones[row] < middle]
    first, last = _band(tones, middle, inked)
    start, end = _columns(window[first : last + 1].min(axis=0) < middle, width, word)
    darkness = np.zeros((last - first + 3, end - start + 2), np.float32)
    darkness[1:-1, 1:-1] = window[first : last + 1, start:end] <= (paper + dark) / 2
    is_whole = first > 0 and last + 1 < len(tones)
    above = (middle - tones[first]) / (tones[first - 1] - tones[first]) if is_whole else 0.5
    below = (middle - tones[last]) / (tones[last + 1] - tones[last]) if is_whole else 0.5
    stroke, lean, is_blot = _shape(darkness)
    edges = (left + start, top + first + 0.5 - above, left + end, top + last + 0.5 + below)
    return Ink(*edges, stroke, lean, is_whole, is_blot)


def _columns(inked: Mask, width: int, word: Word) -> tuple[int, int]:
    """Where the ink starts and ends that lies within `width`, or follows it without a space."""
    columns = inked.nonzero()[0]
    beyond = (columns[1:] >= width) & (columns[1:] - columns[:-1] > MAX_LETTER_GAP_EM * word.size + 1)
    return int(columns[0]), int(columns[beyond.argmax()] if beyond.any() else columns[-1]) + 1


def _band(tones: list[int], middle: float, inked: list[int]) -> tuple[int, int]:
    """The first and last of the unbroken rows of ink around the middle one of `inked`."""
    first = last = inked[len(inked) // 2]
    while first > 0 and tones[first - 1] < middle:
        first -= 1
    while last + 1 < len(tones) and tones[last + 1] < middle:
        last += 1
    return first, last


def _shape(darkness: NDArray[np.float32]) -> tuple[float, float, bool]:
    """The stroke and lean of ink with a blank border, and whether it is one solid blot."""
    sides = darkness[:, 1:] - darkness[:, :-1]
    area, stems = float(darkness.sum()), int(np.count_nonzero(sides))
    outline = stems + int(np.count_nonzero(darkness[1:] != darkness[:-1]))
    upper, lower = sides[:-ITALIC_RISE_PX], sides[ITALIC_RISE_PX:]
    lean = float(np.einsum("ij,ij->", upper[:, 1:], lower[:, :-1] - lower[:, 1:])) / max(stems, 1)
    height, width = darkness.shape[0] - 2, darkness.shape[1] - 2
    is_round = max(height, width) <= MAX_BULLET_ASPECT * min(height, width)
    is_solid = outline <= 2 * (height + width) + 4 and area >= MIN_BULLET_COVER * height * width
    return 2 * area / max(outline, 1), lean, is_round and is_solid
