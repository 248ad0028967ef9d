"""What is printed on a scan besides its words and rules: specks, and the strips of its figures."""

from __future__ import annotations

import numpy as np

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.rules import BLOCK_PX, runs
from afpdf.engine.pdfium.native import Floats, Ints

# Ink is this many levels darker than the lightest of its block. A shadow across the page, or its grain, is not.
MIN_INK_CONTRAST = 50
# Dirt has fewer pixels than a full stop, and stands alone.
MAX_SPECK_PIXELS = 10
# Accents, brackets and raised marks reach this far out of a word's box.
WORD_REACH_PX = 10
# The shadow of the paper's edge lies within so many blocks of the picture's edge.
EDGE_BLOCKS = 4


def remove_specks(pixels: Pixels) -> None:
    """Tesseract would read them as punctuation."""
    tones, counts = _blocks(pixels)
    for row, column in np.argwhere((counts > 0) & (counts <= MAX_SPECK_PIXELS)).tolist():
        top, left, reach = row * BLOCK_PX, column * BLOCK_PX, BLOCK_PX // 2
        around = pixels[max(top - reach, 0) : top + BLOCK_PX + reach, max(left - reach, 0) : left + BLOCK_PX + reach]
        if np.count_nonzero(around < tones[row, column] - MIN_INK_CONTRAST) <= MAX_SPECK_PIXELS:
            pixels[top : top + BLOCK_PX, left : left + BLOCK_PX] = tones[row, column]


def find_strips(pixels: Pixels, paper: int, words: Floats) -> Ints:
    """The boxes of the ink that is not in `words`, a block high each. The organizer gathers them into figures."""
    tones, counts = _blocks(pixels)
    inked = (counts > MAX_SPECK_PIXELS) | (tones < paper / 2)
    low, high = (words[:, :2] - WORD_REACH_PX) // BLOCK_PX, (words[:, 2:] + WORD_REACH_PX) // BLOCK_PX + 1
    for left, top, right, bottom in np.concatenate((low, high), 1).clip(0).astype(np.int64).tolist():
        inked[top:bottom, left:right] = False
    inked[:EDGE_BLOCKS] = inked[-EDGE_BLOCKS:] = inked[:, :EDGE_BLOCKS] = inked[:, -EDGE_BLOCKS:] = False
    inked[:, 1:-1] |= inked[:, :-2] & inked[:, 2:]
    rows, starts, ends = runs(inked).T
    strips: Ints = np.stack((starts, rows, ends, rows + 1), 1) * BLOCK_PX
    return strips


def _blocks(pixels: Pixels) -> tuple[Ints, Ints]:
    """Each block's lightest tone, and its count of ink."""
    rows, columns = (side // BLOCK_PX for side in pixels.shape)
    bands = pixels[: rows * BLOCK_PX, : columns * BLOCK_PX].reshape(rows, BLOCK_PX, columns * BLOCK_PX)
    tones = bands.max(axis=1).reshape(rows, columns, BLOCK_PX).max(axis=2).astype(np.int64)
    limits = (tones - MIN_INK_CONTRAST).clip(0).astype(np.uint8).repeat(BLOCK_PX, axis=1)
    counts = (bands < limits[:, None]).sum(axis=1, dtype=np.uint8).reshape(rows, columns, BLOCK_PX).sum(axis=2)
    return tones, counts.astype(np.int64)
