"""What the pixels of a page say about its text: whether print lies beside it, and whether a bar lies over it."""

from __future__ import annotations

import math

import numpy as np

from afpdf.engine.images.raster import Pixels, paint
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import Floats, Ints, Mask, rows_where, stretches
from afpdf.engine.pdfium.objects import TEXT
from afpdf.engine.pdfium.space import enclosing

# A scan fills most of its page, even when it is set inside margins.
MIN_SCAN_COVER = 0.6
# A page is previewed with this many pixels, about one to the point on A4, which keeps the strokes of print apart.
PREVIEW_PIXELS = 600_000
# Tones are levels of 255. Paper is light even when yellowed, and one tone on most of a printed page.
MIN_PAPER_TONE, MAX_PAPER_SPREAD, MIN_PAPER_SHARE = 150, 30, 0.6
# Print is at least this much darker than its paper, also where a thin stroke fills only a part of a pixel.
MIN_PRINT_CONTRAST = 60
# A line across a letter meets this many edges of strokes, on average.
EDGES_PER_GLYPH = 3
# A bar is this dark, and its tone varies this little, with the noise of a scanner.
MAX_BAR_TONE, MAX_BAR_SPREAD = 70, 40
# No stroke of a letter is this wide.
MIN_BAR_EM = 0.9
# A bar that is drawn by hand may miss this share of a line's height, above and below.
BAR_SLACK = 0.3


def is_scan(loaded: LoadedPage) -> bool:
    return sum(image.box.area for image in loaded.images) >= MIN_SCAN_COVER * loaded.space.box.area


def typed_share(loaded: LoadedPage, inks: Floats) -> float:
    """How much of the print on a page is the glyphs at `inks`. A photograph or a dark background holds no print."""
    scale = _preview_scale(loaded)
    with loaded.without(loaded.objects.rows(TEXT)):
        pixels = paint(loaded.handle, loaded.space, loaded.space.box, scale, grey=True)
    sample = pixels[::4, ::4]
    paper = float(np.median(sample))
    if paper < MIN_PAPER_TONE or np.mean(np.abs(sample - paper) <= MAX_PAPER_SPREAD) < MIN_PAPER_SHARE:
        return 1.0
    printed = pixels < paper - MIN_PRINT_CONTRAST
    # Rules have edges in one direction only, and letters in both.
    pictured = min(np.count_nonzero(printed[:, 1:] != printed[:, :-1]), np.count_nonzero(printed[1:] != printed[:-1]))
    typed = EDGES_PER_GLYPH * scale * float((inks[:, 3] - inks[:, 1]).sum())
    return typed / (typed + int(pictured)) if pictured else 1.0


def under_bars(loaded: LoadedPage, boxes: Floats, vertical: Mask, overlaid: Mask) -> Mask:
    """Which glyphs lie on a stretch of one tone: a dark one, or any where they are `overlaid`.

    This serves for glyphs that paint nothing themselves. `vertical` ones are in lines that go up or down the page.
    """
    scale, page = _preview_scale(loaded), loaded.space.box
    region = enclosing(boxes.clip(0, page[2:] * 2)).grown(2 / scale).clipped(page)
    pixels = paint(loaded.handle, loaded.space, region, scale, grey=True)
    extents, centres = (boxes[:, 2:] - boxes[:, :2]) * scale, (boxes[:, :2] + boxes[:, 2:]) * (scale / 2)
    centres -= np.floor(np.array(region[:2]) * scale)
    across = np.stack((vertical, ~vertical), 1)
    reach = extents * np.where(across, 0.5 - BAR_SLACK, 0.5)
    last = np.array(pixels.shape[::-1]) - 1
    low, middle, high = ((centres + step).clip(0, last).astype(np.int64) for step in (-reach, 0, reach))
    dark = pixels[middle[:, 1], middle[:, 0]] <= MAX_BAR_TONE
    flat = np.zeros(len(boxes), bool)
    tried = rows_where(dark | overlaid)
    flat[tried] = _spreads(pixels, np.concatenate((low, high + 1), 1)[tried]) <= MAX_BAR_SPREAD
    starts, lengths = stretches(flat)
    widths_em = np.add.reduceat(extents[~across] / np.maximum(extents[across], 1), starts)
    barred: Mask = flat & (widths_em >= MIN_BAR_EM).repeat(lengths)
    beside = np.convolve(barred, (1, 1, 1))[1:-1] > 0  # a bar may end within a glyph
    return barred | (beside & dark)


def _spreads(pixels: Pixels, cells: Ints) -> Ints:
    return np.array([np.ptp(pixels[y0:y1, x0:x1]) for x0, y0, x1, y1 in cells.tolist()], np.int64)


def _preview_scale(loaded: LoadedPage) -> float:
    box = loaded.space.box
    return math.sqrt(PREVIEW_PIXELS / (max(box.width, box.height, 1) * max(min(box.width, box.height), 1)))
