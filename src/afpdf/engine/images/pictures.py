"""A placed image as a file that looks as the image does on the page."""

from __future__ import annotations

import io
import math
from collections.abc import Callable

import numpy as np
import pypdfium2_raw as raw
from PIL import Image

from afpdf.engine.images.encoding import flat_png, is_flat, save
from afpdf.engine.images.raster import PAINT_FLAGS, Pixels, bitmap_over, has_colour
from afpdf.engine.pdfium.native import Floats, Ints, data, pdfium
from afpdf.engine.pdfium.space import PageSpace, transform_boxes
from afpdf.model.errors import DamagedError
from afpdf.model.evidence import PlacedImage
from afpdf.model.options import MIB
from afpdf.model.picture import Picture

# A page scanned at 300 dpi keeps its resolution. Anything finer costs more time than it shows.
MAX_PIXELS = 10_000_000
MAX_SIDE_PX = 16_000
# A smaller image is quick to encode, and keeps its resolution so that it has the same bytes wherever it is placed.
MIN_REDUCED_PIXELS = 2_000_000
# Docling refuses a larger image file, and Pillow warns of one with more pixels.
MAX_JPEG_BYTES, MAX_JPEG_PIXELS = 20 * MIB, 80_000_000
# A clip that takes less than this share off a side is rounding, not cropping.
MAX_TRIM = 0.01
# Stretching by less than this factor goes unnoticed.
MAX_STRETCH = 1.15
# A JPEG shows correctly if a thumbnail of it is within this many levels of 255 of PDFium's, on average.
THUMBNAIL_PX, MAX_MEAN_DIFFERENCE = 24, 10
# Charts and screenshots have fewer colours than this in a sample of their pixels; photographs have more.
MAX_FLAT_COLOURS, SAMPLE_PX = 200, 48
PHOTO_QUALITY = 88
INSET_PX = 0.1
OPAQUE = 255

_UNIT_SQUARE = np.array([[0.0, 0.0, 1.0, 1.0]])
_EXIF_ORIENTATION = 0x112


def read_picture(
    page: int, space: PageSpace, image: int, matrix: Floats, placed: PlacedImage, enough_dpi: float
) -> Picture:
    """`matrix` places the image for the reader. It must be the only active object of the page.

    A large image that is drawn anew is reduced by the largest whole factor that leaves it `enough_dpi`.
    """
    whole = transform_boxes(_UNIT_SQUARE, matrix)[0]
    shown = ((np.array(placed.box) - np.tile(whole[:2], 2)) / np.tile(whole[2:] - whole[:2], 2)).clip(0, 1)
    upright = matrix[0] > 0 > matrix[3] and max(abs(matrix[1] / matrix[0]), abs(matrix[2] / matrix[3])) < MAX_TRIM / 10
    if upright and _keeps_proportions(matrix, placed) and np.abs(shown - _UNIT_SQUARE[0]).max() <= MAX_TRIM:
        thumbnail = np.array([THUMBNAIL_PX, THUMBNAIL_PX])
        if jpeg := _original_jpeg(image, placed, lambda: _draw(page, space, whole, thumbnail, _UNIT_SQUARE[0])):
            return jpeg
    size = _pixel_size(matrix, placed)
    if size.prod() >= MIN_REDUCED_PIXELS:
        dpi = 72 * (size / (whole[2:] - whole[:2])).min()
        size = np.maximum(size // max(int(dpi / enough_dpi), 1), 1)
    pixels = _draw(page, space, whole, size, shown)
    if not pixels[..., 3].any():
        raise DamagedError("An image is damaged, or shows nothing.")
    # A clip along the image's own edges softens the outermost pixels, which is no reason to keep transparency.
    inner = pixels[1:-1, 1:-1]
    if pixels[..., 3].min() < OPAQUE and inner.size and inner[..., 3].min() == OPAQUE:
        pixels = np.ascontiguousarray(inner)
    return _encode(pixels)


def _keeps_proportions(matrix: Floats, placed: PlacedImage) -> bool:
    across, down = math.hypot(*matrix[0:2]) * placed.height_px, math.hypot(*matrix[2:4]) * placed.width_px
    return max(across, down) <= MAX_STRETCH * min(across, down)


def _pixel_size(matrix: Floats, placed: PlacedImage) -> Ints:
    """The size of the box around the image at its own resolution, turned as on the page. Its place has no say."""
    sides = np.abs(matrix[:4].reshape(2, 2))
    lengths = np.maximum(np.hypot(*sides.T), 1e-9)
    size = np.maximum(np.array([placed.width_px, placed.height_px], float), 1)
    if not _keeps_proportions(matrix, placed):
        size = lengths * (size / lengths).max()
    size = np.maximum(size @ (sides / lengths[:, None]).round(3), 1)
    size *= min(1, math.sqrt(MAX_PIXELS / size.prod()), MAX_SIDE_PX / size.max())
    return np.array(np.maximum(size.round(), 1), np.int64)


def _draw(page: int, space: PageSpace, whole: Floats, size: Ints, shown: Floats) -> Pixels:
    """The shares `shown` of the box `whole`, which is `size` pixels large, as BGRA on a clear background."""
    corner = np.minimum((shown[:2] * size).round(), size - 1)
    width, height = np.maximum((shown[2:] * size).round() - corner, 1).astype(int).tolist()
    # PDFium rounds an image outwards to whole pixels, so aiming just inside them copies it one to one.
    scale = (size - 2 * INSET_PX) / (whole[2:] - whole[:2])
    x, y = INSET_PX - corner - whole[:2] * scale
    numbers = np.array([scale[0] * space.unit, 0, 0, scale[1] * space.unit, x, y, 0, 0, width, height], np.float32)
    pixels = np.zeros((height, width, 4), np.uint8)
    with bitmap_over(pixels, raw.FPDFBitmap_BGRA) as bitmap:
        pdfium.FPDF_RenderPageBitmapWithMatrix(bitmap, page, numbers.ctypes.data, numbers[6:].ctypes.data, PAINT_FLAGS)
    return pixels


def _original_jpeg(image: int, placed: PlacedImage, draw: Callable[[], Pixels]) -> Picture | None:
    """The stored JPEG, unless a mask, a decode array or a colour space makes it look different on the page."""
    if placed.filters[-1:] not in (("DCTDecode",), ("DCT",)) or placed.width_px * placed.height_px > MAX_JPEG_PIXELS:
        return None
    content = data(pdfium.FPDFImageObj_GetImageDataDecoded, image)
    size = THUMBNAIL_PX, THUMBNAIL_PX
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG"]) as stored:
            usable = stored.mode in ("L", "RGB") and stored.size == (placed.width_px, placed.height_px)
            if not usable or len(content) > MAX_JPEG_BYTES or stored.getexif().get(_EXIF_ORIENTATION, 1) > 1:
                return None
            stored.draft(None, (4 * THUMBNAIL_PX, 4 * THUMBNAIL_PX))
            thumbnail = np.asarray(stored.resize(size, Image.Resampling.BILINEAR).convert("RGB"), np.int16)
    except (OSError, SyntaxError, TypeError, ValueError, Image.DecompressionBombError):
        return None
    seen = draw()
    if seen[1:-1, 1:-1, 3].min() < OPAQUE or seen[..., 3].min() == 0:
        return None
    if np.abs(seen[..., 2::-1] - thumbnail).mean() > MAX_MEAN_DIFFERENCE:
        return None
    return Picture(content, "jpeg", placed.width_px, placed.height_px)


def _encode(pixels: Pixels) -> Picture:
    """PNG for what is translucent or flat in colour, and JPEG for photographs."""
    size = pixels.shape[1], pixels.shape[0]
    if pixels[..., 3].min() < OPAQUE:
        image = Image.frombytes("RGBA", size, pixels, "raw", "BGRA")
        return flat_png(np.asarray(image)) if is_flat(pixels) else save(image, "png")
    if has_colour(pixels):
        image, most = Image.frombytes("RGB", size, pixels, "raw", "BGRX"), MAX_FLAT_COLOURS
    else:
        image, most = Image.fromarray(pixels[..., 1]), MAX_FLAT_COLOURS // 2
        if not (np.asarray(image) + np.uint8(1) > 1).any():
            return save(image.convert("1", dither=Image.Dither.NONE), "png")
    flat = image.resize((SAMPLE_PX, SAMPLE_PX), Image.Resampling.NEAREST).getcolors(most)
    return flat_png(np.asarray(image)) if flat else save(image, "jpeg", PHOTO_QUALITY)
