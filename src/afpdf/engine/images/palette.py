"""Print with some colour in one byte to the pixel, which takes a third of the time and space to encode."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from afpdf.engine.images.raster import Pixels
from afpdf.engine.pdfium.native import Ints

# The edges of letters need no finer steps than 64 greys, which leave the rest of the 256 places to colours.
GREY_BITS = 6
GREYS = 1 << GREY_BITS
MAX_COLOURS = 256 - GREYS
# The black and the greys of four-colour print differ by up to this many levels of 255 between their channels.
MAX_NEUTRAL_SPREAD = 6
# With more colour than this, sorting it takes longer than a JPEG does.
MAX_COLOURED_SHARE = 0.06
BAND_PIXELS = 1 << 16  # so many stay in the processor's cache

_SHADES = 1 << 12
_GREY_RAMP = np.linspace(0, 255, GREYS).repeat(3).reshape(-1, 3)


class Indexed(NamedTuple):
    places: Pixels
    palette: bytes


def index_colours(
    pixels: Pixels, stretches: Sequence[slice] = (slice(0, None),), most: int = MAX_COLOURS
) -> Indexed | None:
    """Padded RGB pixels as places in a palette, or `None` if they have too much colour or over `most` colours.

    Colour is looked for in `stretches` of rows. Colours that agree in the top four bits of each channel become their
    mean, so a flat colour keeps its shade.
    """
    width = pixels.shape[1]
    packed = pixels.view("<u4").ravel()
    coloured = np.concatenate(
        [rows.start * width + _not_grey(packed.reshape(-1, width)[rows].ravel()) for rows in stretches]
    )
    if len(coloured) > MAX_COLOURED_SHARE * len(packed):
        return None
    red, green, blue = _channels(packed[coloured])
    shades = (blue >> 4).astype(np.int64) << 8 | green & 0xF0 | red >> 4
    counts = np.bincount(shades, minlength=_SHADES)
    used = np.flatnonzero(counts)
    if len(used) > most:
        return None
    places = packed.astype(np.uint8)
    places >>= 8 - GREY_BITS
    places[coloured] = (GREYS - 1 + (counts > 0).cumsum())[shades]
    means = np.column_stack([np.bincount(shades, channel)[used] / counts[used] for channel in (red, green, blue)])
    palette = np.concatenate((_GREY_RAMP, means)).round().astype(np.uint8)
    return Indexed(places.reshape(pixels.shape[:2]), palette.tobytes())


def _not_grey(packed: NDArray[np.uint32]) -> Ints:
    found = [np.empty(0, np.int64)]
    for start in range(0, len(packed), BAND_PIXELS):
        red, green, blue = _channels(packed[start : start + BAND_PIXELS])
        spread = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
        found.append(start + np.flatnonzero(spread > MAX_NEUTRAL_SPREAD))
    return np.concatenate(found)


def _channels(packed: NDArray[np.uint32]) -> tuple[Pixels, Pixels, Pixels]:
    """Narrowing is quicker than taking every fourth byte."""
    upper = (packed >> 8).astype(np.uint16)
    return packed.astype(np.uint8), upper.astype(np.uint8), (upper >> 8).astype(np.uint8)
