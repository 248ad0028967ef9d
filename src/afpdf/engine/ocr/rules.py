"""Find the rules of a scan, and take them out of its pixels: Tesseract loses the words that stand close to one."""

from __future__ import annotations

import numpy as np

from afpdf.engine.images.raster import Pixels
from afpdf.engine.pdfium.native import Ints, Mask

# A rule is dark all along a block of this length, and few strokes of a letter are.
BLOCK_PX = 16
# It is darker by this many levels than the paper this far from it on both sides, so it is at most 2.5 points thick.
MIN_RULE_CONTRAST, CLEARANCE_PX = 24, 6
# Level rules are longer than a dash or the bar over an Indic word, and upright ones than the stems of a title.
MIN_LEVEL_PX, MIN_UPRIGHT_PX = 176, 112
# Other strokes touch a rule, or a scanner drops a piece of it, in at most this share of its blocks.
MAX_BROKEN_SHARE = 0.3
# The blur beside a rule.
FRINGE_PX = 2


def take_rules(pixels: Pixels) -> Ints:
    """The boxes of the rules, which are painted over with the paper beside them."""
    level, upright = _find(pixels, MIN_LEVEL_PX), _find(pixels.T, MIN_UPRIGHT_PX)
    for view, boxes in ((pixels, level), (pixels.T, upright)):
        for box in boxes.tolist():
            _erase(view, *box)
    return np.concatenate((level, upright[:, (1, 0, 3, 2)]))


def lightest(pixels: Pixels, length: int) -> Pixels:
    """The lightest of each `length` pixels along the rows. `length` is a power of two."""
    pixels = pixels[:, : pixels.shape[1] // length * length]
    for _ in range(length.bit_length() - 1):
        pixels = np.maximum(pixels[:, ::2], pixels[:, 1::2])
    return pixels


def runs(mask: Mask) -> Ints:
    """The row, start and end of each stretch of a row that is set."""
    rows, columns = np.diff(mask, axis=1, prepend=False, append=False).nonzero()
    return np.stack((rows[::2], columns[::2], columns[1::2]), 1)


def _find(pixels: Pixels, least_px: int) -> Ints:
    """The rules that run along the rows."""
    tones = lightest(np.minimum(pixels[1:], pixels[:-1]), BLOCK_PX).astype(
        np.int16
    )  # levelling leaves steps of a pixel
    reach = CLEARANCE_PX
    ridge = np.zeros(tones.shape, bool)
    ridge[reach:-reach] = np.minimum(tones[: -2 * reach], tones[2 * reach :]) - tones[reach:-reach] >= MIN_RULE_CONTRAST
    bridged = ridge.copy()
    bridged[:, 1:-1] |= ridge[:, :-2] & ridge[:, 2:]
    found = runs(bridged)
    boxes: list[list[int]] = []
    growing: list[list[int]] = []
    for row, start, end in found[(found[:, 2] - found[:, 1]) * BLOCK_PX >= least_px].tolist():
        if ridge[row, start:end].mean() < 1 - MAX_BROKEN_SHARE or not _is_unbroken(pixels, row, start, end):
            continue
        growing = [box for box in growing if box[3] >= row]
        if box := next((box for box in growing if box[0] < end and start < box[2]), None):
            box[0], box[2], box[3] = min(box[0], start), max(box[2], end), row + 1
        else:
            growing.append([start, row, end, row + 1])
            boxes.append(growing[-1])
    return np.array([_with_ends(pixels, *box) for box in boxes], np.int64).reshape(-1, 4)


def _dark_along(pixels: Pixels, top: int, bottom: int, start: int, end: int) -> tuple[Pixels, float]:
    """The darkest tone across a rule at each place along the row, and the tone that parts it from its paper."""
    tones = pixels[top : bottom + 1].min(axis=0)
    along = slice(start * BLOCK_PX, end * BLOCK_PX)
    beside = pixels[(max(top - CLEARANCE_PX, 0), min(bottom + CLEARANCE_PX, len(pixels) - 1)), along]
    return tones, float(np.median(tones[along]) + np.median(beside, axis=1).min()) / 2


def _is_unbroken(pixels: Pixels, row: int, start: int, end: int) -> bool:
    """Whether a ridge is more than the serifs of a line, which have letters standing on them."""
    along = slice(start * BLOCK_PX, end * BLOCK_PX)
    tones = pixels[row : row + 2, along].min(axis=0).astype(np.int16)
    beside = np.minimum(pixels[row - CLEARANCE_PX, along], pixels[row + CLEARANCE_PX + 1, along])
    return bool(np.mean(beside - tones < MIN_RULE_CONTRAST) <= MAX_BROKEN_SHARE / 2)


def _with_ends(pixels: Pixels, start: int, top: int, end: int, bottom: int) -> tuple[int, int, int, int]:
    """A rule's box in pixels, followed beyond its last whole blocks."""
    tones, limit = _dark_along(pixels, top, bottom, start, end)
    left, right = start * BLOCK_PX, end * BLOCK_PX
    before, after = tones[:left][::-1][: 2 * BLOCK_PX], tones[right : right + 2 * BLOCK_PX]
    longer = [int(np.logical_and.accumulate(side < limit).sum()) for side in (before, after)]
    return left - longer[0], top + 1, right + longer[1], max(bottom, top + 2)


def _erase(pixels: Pixels, left: int, top: int, right: int, bottom: int) -> None:
    """Give a rule the lighter of the tones on its sides, so that a stroke which crosses it stays whole."""
    top, bottom = max(top - FRINGE_PX, 1), min(bottom + FRINGE_PX, len(pixels) - 1)
    pixels[top:bottom, left:right] = np.maximum(pixels[top - 1, left:right], pixels[bottom, left:right])
