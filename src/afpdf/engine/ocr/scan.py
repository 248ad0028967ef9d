"""A page's pixels, turned and levelled so that its lines run left to right, and the way back to the page."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

import numpy as np

from afpdf.engine.images.raster import Pixels
from afpdf.engine.pdfium.native import Floats

# Lengths in this package are pixels at this resolution, the one that Tesseract reads best.
DPI = 300
# Tones are levels of 255. The edge of a stroke is a step of at least this, and the grain of paper is less.
MIN_EDGE_CONTRAST = 40
# Lines are followed from one upright strip to the next. A strip is a short word wide, and sampled at every other pixel.
STRIP_PX, SAMPLE_PX = 64, 2
# The slope is found between strips this far apart: near ones tell which line is which, and far ones tell it exactly.
STRIP_DISTANCES = (1, 3, 8)
MAX_SKEW_DEGREES = 10
# Less than this moves the end of a line by about a pixel.
MIN_SKEW_DEGREES = 0.04
# A page is taken for sideways when its lines are this many times clearer that way. Tables have lines both ways.
MIN_SIDEWAYS_RATIO = 1.5
# More letters rise above a line than hang below it, so its foot is sharper than its top. See `_top_sharpness`.
MIN_UPSIDE_DOWN_SHARPNESS = 0.03


class Scan:
    """`angle` is the direction of the lines on the page, as in `TextStyle`, and `skew` adds to it, in degrees."""

    def __init__(self, page: Pixels, scale: float, angle: int) -> None:
        """`scale` is the pixels to a point."""
        self.scale, self.angle = scale, angle
        upright = np.ascontiguousarray(np.rot90(page, angle // 90))
        self.paper = int(np.median(upright[::16, ::16]))
        skew = math.degrees(math.atan(_slope(_line_edges(_sampled(upright)))[0]))
        self.skew = round(skew, 3) if abs(skew) >= MIN_SKEW_DEGREES else 0.0
        # Two shears make a rotation, and cost a tenth of one since they move whole slices.
        turn = math.radians(self.skew)
        self._shears = (-math.tan(turn), math.sin(turn) * math.cos(turn))
        self._size = np.array(upright.shape[::-1])
        level = _sheared(upright.T, self._shears[0], self.paper).T
        self.pixels = np.ascontiguousarray(_sheared(level, self._shears[1], self.paper))
        down, across = self._shears
        self._origin = (max(-across * len(level), 0), max(-down * upright.shape[1], 0))

    def to_page(self, points: Floats) -> Floats:
        """Rows of x and y in `pixels`, as points on the page."""
        x = points[:, 0] - self._origin[0] - self._shears[1] * points[:, 1]
        y = points[:, 1] - self._origin[1] - self._shears[0] * x
        width, height = self._size
        for _ in range(self.angle // 90):
            x, y, width, height = height - y, x, height, width
        return np.stack((x, y), 1) / self.scale

    def from_page(self, points: Floats) -> Floats:
        x, y = points.T * self.scale
        width, height = self._size[::-1] if self.angle % 180 else self._size
        for _ in range(self.angle // 90):
            x, y, width, height = y, width - x, height, width
        return np.stack(self.levelled(x, y), 1)

    def levelled(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Where a point of `unlevelled` lies in `pixels`. It takes numbers or columns of them."""
        y = y + self._origin[1] + self._shears[0] * x
        return x + self._origin[0] + self._shears[1] * y, y

    def unlevelled(self) -> Pixels:
        """`pixels` with their skew again, and so without the steps that the shears leave in the letters."""
        level = _unsheared(self.pixels, self._shears[1], self._size[0])
        return _unsheared(level.T, self._shears[0], self._size[1]).T

    def smoothed(self) -> Pixels:
        """`pixels` without those steps. This is slow."""
        from PIL import Image

        (left, top), (down, across) = self._origin, self._shears
        back = (1, -across, -left, -down, 1 + down * across, down * left - top)
        image = Image.fromarray(self.unlevelled())
        size = self.pixels.shape[1], len(self.pixels)
        return np.array(
            image.transform(size, Image.Transform.AFFINE, back, Image.Resampling.BILINEAR, fillcolor=self.paper)
        )

    def boxes_on_page(self, boxes: Floats) -> Floats:
        """The upright box on the page around each of these boxes."""
        corners = self.to_page(boxes[:, (0, 1, 2, 1, 0, 3, 2, 3)].reshape(-1, 2)).reshape(-1, 4, 2)
        return np.concatenate((corners.min(axis=1), corners.max(axis=1)), 1)


def likely_angle(page: Pixels) -> int:
    """The direction of a page's lines by their shape alone. Capitals and ideographs look the same upside down."""
    sampled = _sampled(page)
    level, upright = _line_edges(sampled), _line_edges(np.rot90(sampled))
    angle, edges = (90, upright) if _slope(upright)[1] > MIN_SIDEWAYS_RATIO * _slope(level)[1] else (0, level)
    return angle + 180 * (_top_sharpness(edges) > MIN_UPSIDE_DOWN_SHARPNESS)


def _sampled(pixels: Pixels) -> Pixels:
    return np.ascontiguousarray(pixels[::SAMPLE_PX, ::SAMPLE_PX])


def _line_edges(sampled: Pixels) -> Floats:
    """For each strip, how many more strokes each row crosses than the row above it."""
    samples = STRIP_PX // SAMPLE_PX
    left, right = sampled[:, :-1], sampled[:, 1:]
    crossed = np.maximum(left, right) - np.minimum(left, right) > MIN_EDGE_CONTRAST
    strips = crossed.shape[1] // samples
    counts = crossed[:, : strips * samples].reshape(len(crossed), strips, samples).sum(axis=2, dtype=np.int16)
    edges: Floats = (counts[2:] - counts[:-2]).astype(np.float64)
    return edges


def _slope(edges: Floats) -> tuple[float, float]:
    """The slope of the lines, and how clear they are."""
    slope = clarity = 0.0
    reach = math.ceil(math.tan(math.radians(MAX_SKEW_DEGREES)) * STRIP_PX / SAMPLE_PX)
    for distance in STRIP_DISTANCES:
        run = distance * STRIP_PX / SAMPLE_PX
        drops = range(round(slope * run) - reach, round(slope * run) + reach + 1)
        matches = [_match(edges, distance, drop) for drop in drops]
        best = int(np.argmax(matches))
        if not 0 < best < len(matches) - 1 or matches[best] <= 0:
            break
        before, peak, after = matches[best - 1 : best + 2]
        slope = (drops[best] + (after - before) / (2 * (2 * peak - before - after))) / run
        clarity, reach = clarity or peak, len(STRIP_DISTANCES)
    return slope, clarity


def _match(edges: Floats, distance: int, drop: int) -> float:
    """How well the strips agree with those `distance` further right and `drop` rows lower."""
    rows = max(len(edges) - abs(drop), 0)
    left, right = edges[max(-drop, 0) :][:rows, :-distance], edges[max(drop, 0) :][:rows, distance:]
    return float(np.einsum("ij,ij->", left, right))


def _top_sharpness(edges: Floats) -> float:
    """From -1 to 1: whether lines begin more sharply than they end."""
    cubes = edges * edges * edges
    return float(cubes.sum() / max(np.abs(cubes).sum(), 1))


def _slices(height: int, shear: float) -> list[tuple[slice, int]]:
    """The stretches of rows that a shear moves alike, each with how far. Row n moves right by `shear` times n."""
    shifts = (np.arange(height) * shear + max(-shear * height, 0)).round().astype(np.int64)
    bounds = pairwise([*np.flatnonzero(np.diff(shifts, prepend=-1)).tolist(), height])
    return [(slice(start, end), shifts.item(start)) for start, end in bounds]


def _sheared(pixels: Pixels, shear: float, paper: int) -> Pixels:
    height, width = pixels.shape
    slices = _slices(height, shear)
    result = np.full_like(pixels, paper, shape=(height, width + max(shift for _, shift in slices)))
    for rows, shift in slices:
        result[rows, shift : shift + width] = pixels[rows]
    return result


def _unsheared(pixels: Pixels, shear: float, width: int) -> Pixels:
    result = np.empty_like(pixels, shape=(len(pixels), width))
    for rows, shift in _slices(len(pixels), shear):
        result[rows] = pixels[rows, shift : shift + width]
    return result
