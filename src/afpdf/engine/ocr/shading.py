"""Find the shaded boxes and bands of a scan, and turn their text into dark print on paper like the rest."""

from __future__ import annotations

import numpy as np

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.rules import MIN_LEVEL_PX, lightest, runs

# A square of this size shows its background somewhere, whatever is printed on it.
CELL_PX = 8
# A tint is this many levels darker than the paper, and a flat tone varies by less.
TONE_STEP = 12
# Text leaves this share of its background free. A photograph has no such share of one tone.
MIN_FLAT_SHARE = 0.6
# A band is as high as a line of small print.
MIN_HEIGHT_PX = 24
# Text on a tint is brought to full contrast, but the grain of a dark one must not become print.
MAX_GAIN = 2

Shade = tuple[int, int, int, int, int]  # left, top, right, bottom and tone


def take_shading(pixels: Pixels, paper: int) -> list[Shade]:
    """The rectangles of one tone, which become paper in `pixels`."""
    tones = lightest(lightest(pixels.T, CELL_PX).T, CELL_PX).astype(np.int16)
    shaded = tones < paper - TONE_STEP
    found = runs(shaded)
    shades: list[Shade] = []
    for row, start, end in found[(found[:, 2] - found[:, 1]) * CELL_PX >= MIN_LEVEL_PX].tolist():
        if not shaded[row, start:end].all():  # it lies in one that was found
            continue
        tone = int(np.median(tones[row, start:end]))
        if np.mean(np.abs(tones[row, start:end] - tone) <= TONE_STEP) < MIN_FLAT_SHARE:
            continue
        sides = np.abs(tones[row:, (start + 1, end - 2)] - tone) <= TONE_STEP
        sides = sides[np.logical_and.accumulate(sides.any(axis=1))]  # print may touch one of them
        last = row + 1 + int(np.flatnonzero(sides.all(axis=1)).max(initial=0))
        box = (start * CELL_PX, row * CELL_PX, end * CELL_PX, last * CELL_PX)
        inside = pixels[box[1] : box[3] : 2, box[0] : box[2] : 2].astype(np.int16) - tone
        if box[3] - box[1] >= MIN_HEIGHT_PX and np.mean(np.abs(inside) <= 2 * TONE_STEP) >= MIN_FLAT_SHARE:
            shaded[row:last, start:end] = False
            is_reversed = np.count_nonzero(inside > 4 * TONE_STEP) > np.count_nonzero(inside < -4 * TONE_STEP)
            _whiten(pixels, (*box, tone), paper, is_reversed=bool(is_reversed))
            shades.append((*box, tone))
    return shades


def _whiten(pixels: Pixels, shade: Shade, paper: int, *, is_reversed: bool) -> None:
    """The true edges lie up to a cell outside the box. Light print `is_reversed`."""
    left, top, right, bottom, tone = shade
    darkness = (np.arange(256) - tone) * (1 if is_reversed else -1)
    gain = min(paper / max(paper - tone if is_reversed else tone, 1), MAX_GAIN)
    table = (paper - darkness.clip(0) * gain).clip(0).astype(np.uint8)
    inside = table[pixels[top:bottom, left:right]]
    around = pixels[max(top - CELL_PX, 0) : bottom + CELL_PX, max(left - CELL_PX, 0) : right + CELL_PX]
    around[:] = paper if is_reversed else table[around]
    pixels[top:bottom, left:right] = inside
