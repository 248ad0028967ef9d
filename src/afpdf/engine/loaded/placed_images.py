"""The bitmaps placed on a page."""

from __future__ import annotations

import ctypes
import operator

import pypdfium2_raw as raw

from afpdf.engine.pdfium.native import data, outputs, pdfium, rows_where, utf8
from afpdf.engine.pdfium.objects import IMAGE, Objects
from afpdf.engine.pdfium.space import as_boxes, has_area
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import PlacedImage
from afpdf.model.options import Limits

# In the order of PDFium's FPDF_COLORSPACE_ constants.
_COLOR_SPACES = (
    *("", "DeviceGray", "DeviceRGB", "DeviceCMYK", "CalGray", "CalRGB", "Lab"),
    *("ICCBased", "Separation", "DeviceN", "Indexed", "Pattern"),
)


def read_images(page: int, number: int, objects: Objects, limits: Limits) -> tuple[PlacedImage, ...]:
    rows = objects.rows(IMAGE)
    if not len(rows):
        return ()
    pointers = objects.pointers[rows]
    widths, heights = outputs(pdfium.FPDFImageObj_GetImagePixelSize, "u4", 2, pointers).tolist()
    if max(map(operator.mul, widths, heights)) > limits.max_pixels:
        raise ResourceLimit.exceeded(f"The size of an image on page {number}", "max_pixels", limits.max_pixels)
    shown = objects.shown(rows)
    boxes, mcids = as_boxes(shown), objects.mcids[rows].tolist()
    return tuple(
        PlacedImage(index, boxes[index], widths[index], heights[index], *_encoding(pointers[index], page), mcids[index])
        for index in rows_where(has_area(shown)).tolist()
    )


def _encoding(image: object, page: int) -> tuple[int, str, tuple[str, ...]]:
    """Bits per pixel, colour space and filters."""
    count = pdfium.FPDFImageObj_GetImageFilterCount(image)
    filters = tuple(utf8(data(pdfium.FPDFImageObj_GetImageFilter, image, index)) for index in range(count))
    if "JPXDecode" in filters:  # PDFium would decode the whole image to answer
        return 0, "", filters
    metadata = raw.FPDF_IMAGEOBJ_METADATA()
    pdfium.FPDFImageObj_GetImageMetadata(image, page, ctypes.byref(metadata))
    return metadata.bits_per_pixel, _COLOR_SPACES[metadata.colorspace], filters
