"""What is printed on a scan besides its words and rules: the strips of its figures."""

from __future__ import annotations

import numpy as np

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.rules import BLOCK_PX, lightest, runs
from afpdf.engine.ocr.scan import MIN_EDGE_CONTRAST
from afpdf.engine.pdfium.native import Floats, Ints

# Accents, brackets and raised marks reach this far out of a word's box.
WORD_REACH_PX = 10
# The shadow of the paper's edge lies within so many blocks of the picture's edge.
EDGE_BLOCKS = 4


def find_strips(pixels: Pixels, paper: int, words: Floats) -> Ints:
    """The boxes of the ink that is not in `words`, a block high each. The organizer gathers them into figures."""
    inked = 255 - lightest(lightest(255 - pixels.T, BLOCK_PX).T, BLOCK_PX) < paper - MIN_EDGE_CONTRAST
    low, high = (words[:, :2] - WORD_REACH_PX) // BLOCK_PX, (words[:, 2:] + WORD_REACH_PX) // BLOCK_PX + 1
    for left, top, right, bottom in np.concatenate((low, high), 1).clip(0).astype(np.int64).tolist():
        inked[top:bottom, left:right] = False
    inked[:EDGE_BLOCKS] = inked[-EDGE_BLOCKS:] = inked[:, :EDGE_BLOCKS] = inked[:, -EDGE_BLOCKS:] = False
    inked[:, 1:-1] |= inked[:, :-2] & inked[:, 2:]
    rows, starts, ends = runs(inked).T
    strips: Ints = np.stack((starts, rows, ends, rows + 1), 1) * BLOCK_PX
    return strips
