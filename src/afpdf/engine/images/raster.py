"""Painting a page or a part of it."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pypdfium2_raw as raw
from numpy.typing import NDArray

from afpdf.engine.pdfium.native import pdfium
from afpdf.engine.pdfium.space import PageSpace
from afpdf.model.geometry import Box

Pixels = NDArray[np.uint8]  # rows × columns for grey; rows × columns × 4 for RGB with alpha or padding

# Channels that differ by less than this many levels of 255 look grey.
MAX_GREY_SPREAD = 12

# On macOS, PDFium would paint text with CoreGraphics, which a forked process must not call.
PAINT_FLAGS = raw.FPDF_NO_NATIVETEXT


def paint(page: int, space: PageSpace, box: Box, scale: float, *, grey: bool, form: int | None = None) -> Pixels:
    """The part of the page in `box` on white, at `scale` pixels to the point. `form` draws the fields too."""
    left, top, width, height = _in_pixels(box, scale)
    pixels = np.full((height, width) if grey else (height, width, 4), 255, np.uint8)
    flags = PAINT_FLAGS | raw.FPDF_ANNOT | (0 if grey else raw.FPDF_REVERSE_BYTE_ORDER)
    placement = (-left, -top, max(round(space.width * scale), 1), max(round(space.height * scale), 1), 0, flags)
    with bitmap_over(pixels, raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGRx) as bitmap:
        pdfium.FPDF_RenderPageBitmap(bitmap, page, *placement)
        if form:
            pdfium.FPDF_FFLDraw(form, bitmap, page, *placement)
    return pixels


def cut_out(pixels: Pixels, box: Box, scale: float) -> Pixels:
    """The part of a whole page's `pixels` in `box`."""
    left, top, width, height = _in_pixels(box, scale)
    left, top = min(left, pixels.shape[1] - 1), min(top, len(pixels) - 1)
    return np.ascontiguousarray(pixels[top : top + height, left : left + width])


def _in_pixels(box: Box, scale: float) -> tuple[int, int, int, int]:
    left, top = math.floor(box.x0 * scale), math.floor(box.y0 * scale)
    return left, top, max(round(box.x1 * scale) - left, 1), max(round(box.y1 * scale) - top, 1)


@contextmanager
def bitmap_over(pixels: Pixels, layout: int) -> Iterator[int]:
    """A PDFium bitmap that draws into `pixels`."""
    height, width = pixels.shape[:2]
    bitmap = pdfium.FPDFBitmap_CreateEx(width, height, layout, pixels.ctypes.data, pixels.strides[0])
    if not bitmap:
        raise MemoryError
    try:
        yield bitmap
    finally:
        pdfium.FPDFBitmap_Destroy(bitmap)


def take_pixels(bitmap: int | None) -> Pixels:
    """Copy and free a BGRA bitmap that PDFium made. One that it could not make gives a transparent pixel."""
    if not bitmap:
        return np.zeros((1, 1, 4), np.uint8)
    try:
        height, stride = pdfium.FPDFBitmap_GetHeight(bitmap), pdfium.FPDFBitmap_GetStride(bitmap)
        content = ctypes.string_at(pdfium.FPDFBitmap_GetBuffer(bitmap), height * stride)
    finally:
        pdfium.FPDFBitmap_Destroy(bitmap)
    return np.frombuffer(content, np.uint8).reshape(height, -1, 4)


def has_colour(pixels: Pixels) -> bool:
    """Whether RGB pixels show colour. Every third row is enough to meet a coloured word."""
    for start in range(0, len(pixels), 96):
        red, green, blue = (pixels[start : start + 96 : 3, :, channel].astype(np.int16) for channel in range(3))
        if max(np.abs(red - green).max(), np.abs(blue - green).max()) > MAX_GREY_SPREAD:
            return True
    return False
