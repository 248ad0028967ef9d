"""A placed image as a file that looks as the image does on the page."""

from __future__ import annotations

import io
import math
from collections.abc import Callable

import numpy as np
from PIL import Image

from afpdf.engine.native import Floats, data, ints, outputs, pdfium
from afpdf.engine.raster import Pixels, encode, has_colour, take_pixels
from afpdf.engine.space import compose, transform_boxes
from afpdf.model.evidence import PlacedImage
from afpdf.model.options import MIB
from afpdf.model.picture import Picture

# A page scanned at 300 dpi keeps its resolution. Anything finer costs more time than it shows.
MAX_PIXELS = 10_000_000
MAX_SIDE_PX = 16_000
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

_UNIT_SQUARE = np.array([[0.0, 0.0, 1.0, 1.0]])
_EXIF_ORIENTATION = 0x112


def read_picture(document: int, page: int, image: int, matrix: Floats, placed: PlacedImage) -> Picture:
    """`matrix` places the image for the reader. This moves the image object, so the page is of no other use after."""
    whole = transform_boxes(_UNIT_SQUARE, matrix)[0]
    shown = (np.array(placed.box) - np.tile(whole[:2], 2)) / np.tile(whole[2:] - whole[:2], 2)
    uncropped = np.abs(shown - _UNIT_SQUARE[0]).max() <= MAX_TRIM
    target = _pixel_matrix(matrix, placed.width_px, placed.height_px)
    boxed = np.count_nonzero(target[:4]) == 2 and _release_from_box_clip(image, target)

    def draw(onto: Floats) -> Pixels:
        return _draw(document, page, image, onto, carry_clip=not boxed)

    as_stored = target[0] > 0 and target[3] > 0 and _keeps_proportions(matrix, placed.width_px, placed.height_px)
    if boxed and uncropped and as_stored and (jpeg := _original_jpeg(image, placed, draw)):
        return jpeg
    pixels = draw(target)
    return _encode(pixels if uncropped else _crop(pixels, shown))


def _keeps_proportions(matrix: Floats, width: int, height: int) -> bool:
    across, down = math.hypot(*matrix[0:2]) * height, math.hypot(*matrix[2:4]) * width
    return max(across, down) <= MAX_STRETCH * min(across, down)


def _pixel_matrix(matrix: Floats, width: int, height: int) -> Floats:
    """A placement in pixels, y upwards, that turns the image as the page does. It ignores where and how large."""
    sides = matrix[:4].reshape(2, 2) * (1, -1)
    lengths = np.maximum(np.hypot(*sides.T), 1e-9)
    size = np.maximum(np.array([width, height], float), 1)
    if not _keeps_proportions(matrix, width, height):
        size = lengths * (size / lengths).max()
    size *= min(1, math.sqrt(MAX_PIXELS / size.prod()), MAX_SIDE_PX / size.max())
    turned = ((sides / lengths[:, None]).round(2) * np.maximum(size, 2)[:, None]).round().ravel()
    return np.append(turned, -np.minimum(turned, 0).reshape(2, 2).sum(axis=0))


def _release_from_box_clip(image: int, target: Floats) -> bool:
    """If the image's clip is only rectangles, widen it out of the way; cropping the result does the same."""
    clip = pdfium.FPDFPageObj_GetClipPath(image)
    corners = []
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
        if not 4 <= count <= 6:
            return False
        segments = ints(pdfium.FPDFClipPath_GetPathSegment, clip, path, np.array([0, 2]))
        corners.append(np.sort(outputs(pdfium.FPDFPathSegment_GetPoint, "f4", 2, segments), axis=0))
    if corners:
        low, high = np.max(corners, axis=0)[0].astype(float), np.min(corners, axis=0)[1].astype(float)
        x, y = 4 * np.abs(target).max() / np.maximum(high - low, 1e-6)
        pdfium.FPDFPageObj_TransformClipPath(image, x, 0, 0, y, *(-(low + high) / 2 * (x, y)))
    return True


def _draw(document: int, page: int, image: int, target: Floats, *, carry_clip: bool) -> Pixels:
    """The image alone, with its mask and colours applied, as BGRA."""
    if carry_clip:
        own = outputs(pdfium.FPDFPageObj_GetMatrix, "f4", 6, np.array([image])).reshape(3, 2)
        inverse = np.linalg.pinv(np.column_stack((own, (0, 0, 1))))[:, :2].ravel()
        pdfium.FPDFPageObj_TransformClipPath(image, *compose(inverse, target))
    pdfium.FPDFImageObj_SetMatrix(image, *target)
    return take_pixels(pdfium.FPDFImageObj_GetRenderedBitmap(document, page, image))


def _original_jpeg(image: int, placed: PlacedImage, draw: Callable[[Floats], Pixels]) -> Picture | None:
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
    seen = draw(np.array([THUMBNAIL_PX, 0, 0, THUMBNAIL_PX, 0, 0], float))
    if seen.shape[:2] != size or seen[..., 3].min() < 250:
        return None
    if np.abs(seen[..., 2::-1] - thumbnail).mean() > MAX_MEAN_DIFFERENCE:
        return None
    return Picture(content, "jpeg", placed.width_px, placed.height_px)


def _crop(pixels: Pixels, shares: Floats) -> Pixels:
    height, width = pixels.shape[:2]
    left, top, right, bottom = (shares.clip(0, 1) * (width, height, width, height)).round().astype(int).tolist()
    left, top = min(left, width - 1), min(top, height - 1)
    return np.ascontiguousarray(pixels[top : max(bottom, top + 1), left : max(right, left + 1)])


def _encode(pixels: Pixels) -> Picture:
    """PNG for what is translucent or flat in colour, and JPEG for photographs."""
    size = pixels.shape[1], pixels.shape[0]
    if pixels[..., 3].min() < 255:
        return encode(Image.frombytes("RGBA", size, pixels.data, "raw", "BGRA"), "png")
    if has_colour(pixels):
        image, most = Image.frombytes("RGB", size, pixels.data, "raw", "BGRX"), MAX_FLAT_COLOURS
    else:
        image, most = Image.fromarray(pixels[..., 1]), MAX_FLAT_COLOURS // 2
        if not (np.asarray(image) + np.uint8(1) > 1).any():
            return encode(image.convert("1", dither=Image.Dither.NONE), "png")
    flat = image.resize((SAMPLE_PX, SAMPLE_PX), Image.Resampling.NEAREST).getcolors(most)
    return encode(image, "png") if flat else encode(image, "jpeg", PHOTO_QUALITY)
