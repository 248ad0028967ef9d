"""Whether a page needs to be painted in colour. Grey paints and encodes a third faster."""

from __future__ import annotations

import pypdfium2_raw as raw

from afpdf.engine.native import pdfium
from afpdf.engine.raster import MAX_GREY_SPREAD
from afpdf.engine.shapes import MANY_COLOURS
from afpdf.model.evidence import Page


def has_grey_content(page: Page) -> bool:
    """Whether all that the page paints, apart from annotations, is known to be grey."""
    painted = {thing.rgba for things in (page.styles, page.rules, page.fills, page.drawings) for thing in things}
    return (
        all(rgba != MANY_COLOURS and _is_grey(rgba) for rgba in painted)
        and all(image.color_space in ("DeviceGray", "CalGray") for image in page.images)
        and all(style.font and style.render_mode % 4 != 2 for style in page.styles)  # not Type 3, nor outlined
    )


def paints_annotations(page: int) -> bool:
    """PDFium paints a link only if it has an appearance."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        is_link = pdfium.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_LINK
        paints = not is_link or pdfium.FPDFAnnot_HasKey(annotation, b"AP")
        pdfium.FPDFPage_CloseAnnot(annotation)
        if paints:
            return True
    return False


def _is_grey(rgba: int) -> bool:
    channels = rgba.to_bytes(4)[:3]
    return max(channels) - min(channels) <= MAX_GREY_SPREAD
