"""Pixels as PNG or JPEG files."""

from __future__ import annotations

import io
import re
import struct
from typing import TYPE_CHECKING, Literal

import numpy as np
from zlib_ng import zlib_ng

from afpdf.engine.images.palette import index_colours
from afpdf.engine.images.raster import Pixels, has_colour
from afpdf.model.picture import EVERYWHERE, ImageFormat, Picture, Strips

if TYPE_CHECKING:
    from PIL.Image import Image

# Small print stays crisp at this quality, and a page takes half the bytes that it does at 90.
JPEG_QUALITY = 75
# Print and line art deflate to less than this. Above it lie photographs, for which JPEG is both smaller and quicker.
MAX_FLAT_BYTES_PER_PIXEL = 0.25
SAMPLE_STEP_ROWS = 31  # some fifty rows of a page, and out of step with its lines
MAX_SAMPLE_COLOURS = 100  # a whole page has about twice as many as its sample
BAND_ROWS = 64  # so many stay in the processor's cache
FASTEST = 1

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_INDEXED = 3
_PNG_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}  # by the number of channels


def encode(pixels: Pixels, format: ImageFormat | Literal["auto"], coloured: Strips = EVERYWHERE) -> Picture:
    """Opaque pixels as a file, which is grey if they show no colour in the `coloured` strips.

    `auto` is PNG for print and line art, and JPEG for photographs and much colour.
    """
    stretches = _stretches(coloured, len(pixels))
    if pixels.ndim > 2 and not any(has_colour(pixels[rows]) for rows in stretches):
        pixels = pixels[..., 1].copy()
    if format != "jpeg" and is_flat(pixels):
        if pixels.ndim == 2 or format == "png":
            return flat_png(pixels if pixels.ndim == 2 else pixels[..., :3])
        if index_colours(_sample(pixels), most=MAX_SAMPLE_COLOURS) and (indexed := index_colours(pixels, stretches)):
            return flat_png(*indexed)
    from PIL import Image

    mode = "L" if pixels.ndim == 2 else "RGBX"
    image = Image.frombuffer(mode, (pixels.shape[1], len(pixels)), pixels, "raw", mode, 0, 1)
    return save(image.convert(mode[:3]), "png") if format == "png" else save(image, "jpeg")


def save(image: Image, format: ImageFormat, quality: int = JPEG_QUALITY) -> Picture:
    buffer = io.BytesIO()
    buffer.name = f"image.{format}"  # given a format instead, Pillow loads the writers of five
    image.save(buffer, quality=quality, compress_level=FASTEST)
    return Picture(buffer.getvalue(), format, *image.size)


def _stretches(strips: Strips, height: int) -> list[slice]:
    """Each stretch of strips as rows of pixels, rounded outwards."""
    spans = (found.span() for found in re.finditer(b"\x01+", strips))
    return [slice(start * height // len(strips), end * height // len(strips) + 1) for start, end in spans]


def _sample(pixels: Pixels) -> Pixels:
    return np.ascontiguousarray(pixels[min(SAMPLE_STEP_ROWS, len(pixels)) // 2 :: SAMPLE_STEP_ROWS])


def is_flat(pixels: Pixels) -> bool:
    tones = (_sample(pixels) if pixels.ndim == 2 else _sample(pixels)[..., 1]).tobytes()
    return len(zlib_ng.compress(tones, FASTEST)) <= MAX_FLAT_BYTES_PER_PIXEL * len(tones)


def flat_png(pixels: Pixels, palette: bytes = b"") -> Picture:
    """Grey, RGB or RGBA pixels, or places in a `palette`, as a PNG with no filters.

    Pillow tries every filter on every row. That takes five times as long, and does not make print any smaller.
    """
    height, width = pixels.shape[:2]
    colour_type = _PNG_INDEXED if palette else _PNG_COLOUR_TYPES[pixels[0, 0].size]
    band = np.zeros((BAND_ROWS, 1 + pixels[0].size), np.uint8)  # each row opens with 0, for no filter
    deflater = zlib_ng.compressobj(FASTEST)
    parts = []
    for top in range(0, len(pixels), BAND_ROWS):
        filled = band[: len(pixels) - top]
        filled[:, 1:] = pixels[top : top + BAND_ROWS].reshape(len(filled), -1)
        parts.append(deflater.compress(filled.data))
    header = struct.pack(">2I2B3x", width, height, 8, colour_type)
    chunks = [(b"IHDR", header)]
    if palette:
        chunks.append((b"PLTE", palette))
    chunks += (b"IDAT", b"".join([*parts, deflater.flush()])), (b"IEND", b"")
    file = [_PNG_SIGNATURE]
    for kind, data in chunks:
        file += len(data).to_bytes(4), kind, data, zlib_ng.crc32(data, zlib_ng.crc32(kind)).to_bytes(4)
    return Picture(b"".join(file), "png", width, height)
