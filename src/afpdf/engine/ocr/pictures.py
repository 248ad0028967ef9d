"""What is printed on a scan besides its words and rules: specks, and the drawings of its figures."""

from __future__ import annotations

import numpy as np

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.rules import BLOCK_PX, runs
from afpdf.engine.pdfium.native import Floats, Ints, Mask

# Ink is this many levels darker than the lightest of its block. A shadow across the page, or its grain, is not.
MIN_INK_CONTRAST = 50
# Dirt has fewer pixels than a full stop, and stands alone.
MAX_SPECK_PIXELS = 10
# Accents, brackets and raised marks reach this far out of a word's box.
WORD_REACH_PX = 10
# The shadow of the paper's edge lies within so many blocks of the picture's edge.
EDGE_BLOCKS = 4
# A shape is higher and wider than two lines of text that were not read.
MIN_SHAPE_BLOCKS = 8


def remove_specks(pixels: Pixels) -> None:
    """Tesseract would read them as punctuation."""
    tones, counts = _blocks(pixels)
    for row, column in np.argwhere((counts > 0) & (counts <= MAX_SPECK_PIXELS)).tolist():
        top, left, reach = row * BLOCK_PX, column * BLOCK_PX, BLOCK_PX // 2
        around = pixels[max(top - reach, 0) : top + BLOCK_PX + reach, max(left - reach, 0) : left + BLOCK_PX + reach]
        if np.count_nonzero(around < tones[row, column] - MIN_INK_CONTRAST) <= MAX_SPECK_PIXELS:
            pixels[top : top + BLOCK_PX, left : left + BLOCK_PX] = tones[row, column]


def find_drawings(pixels: Pixels, paper: int, words: Floats, scraps: Floats) -> Ints:
    """The boxes of the ink that is no text: strips a block high, and the large shapes that they form.

    `words` are text. `scraps` may be that too, or what OCR made of a piece of a drawing.
    """
    tones, counts = _blocks(pixels)
    inked = _outside((counts > MAX_SPECK_PIXELS) | (tones < paper / 2), words)
    inked[:EDGE_BLOCKS] = inked[-EDGE_BLOCKS:] = inked[:, :EDGE_BLOCKS] = inked[:, -EDGE_BLOCKS:] = False
    inked[:, 1:-1] |= inked[:, :-2] & inked[:, 2:]
    unread = _outside(inked, scraps)
    rows, starts, ends = runs(unread).T
    shapes = [
        (left, top, right, bottom)
        for left, top, right, bottom in _connected(inked)
        if min(right - left, bottom - top) >= MIN_SHAPE_BLOCKS
        and np.count_nonzero(unread[top:bottom, left:right]) >= min(right - left, bottom - top)
    ]
    strips = np.stack((starts, rows, ends, rows + 1), 1)
    boxes: Ints = np.concatenate((strips, np.array(shapes, np.int64).reshape(-1, 4))) * BLOCK_PX
    return boxes


def _outside(blocks: Mask, words: Floats) -> Mask:
    blocks = blocks.copy()
    low, high = (words[:, :2] - WORD_REACH_PX) // BLOCK_PX, (words[:, 2:] + WORD_REACH_PX) // BLOCK_PX + 1
    for left, top, right, bottom in np.concatenate((low, high), 1).clip(0).astype(np.int64).tolist():
        blocks[top:bottom, left:right] = False
    return blocks


def _connected(blocks: Mask) -> list[list[int]]:
    """The box of each group of blocks that touch, if only at a corner."""
    found = runs(blocks)
    rows, starts, ends = found.T
    width = blocks.shape[1] + 2
    firsts = (rows * width + ends).searchsorted((rows - 1) * width + starts)
    lasts = (rows * width + starts).searchsorted((rows - 1) * width + ends, "right")
    leaders = list(range(len(found)))
    boxes = {run: [start, row, end, row + 1] for run, (row, start, end) in enumerate(found.tolist())}
    for run, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        for above in range(first, last):
            while leaders[above] != above:
                leaders[above] = leaders[leaders[above]]
                above = leaders[above]
            if above != run:
                leaders[above], own, other = run, boxes[run], boxes.pop(above)
                own[:] = *map(min, own[:2], other[:2]), *map(max, own[2:], other[2:])
    return list(boxes.values())


def _blocks(pixels: Pixels) -> tuple[Ints, Ints]:
    """Each block's lightest tone, and its count of ink."""
    rows, columns = (side // BLOCK_PX for side in pixels.shape)
    bands = pixels[: rows * BLOCK_PX, : columns * BLOCK_PX].reshape(rows, BLOCK_PX, columns * BLOCK_PX)
    tones = bands.max(axis=1).reshape(rows, columns, BLOCK_PX).max(axis=2).astype(np.int64)
    limits = (tones - MIN_INK_CONTRAST).clip(0).astype(np.uint8).repeat(BLOCK_PX, axis=1)
    counts = (bands < limits[:, None]).sum(axis=1, dtype=np.uint8).reshape(rows, columns, BLOCK_PX).sum(axis=2)
    return tones, counts.astype(np.int64)
