"""Whether a page needs to be painted in colour."""

from __future__ import annotations

from afpdf.engine.native import pdfium
from afpdf.engine.raster import MAX_GREY_SPREAD
from afpdf.engine.shapes import MANY_COLOURS
from afpdf.engine.sheet import Sheet
from afpdf.model.evidence import Page


def may_show_colour(sheet: Sheet, page: Page) -> bool:
    """False if all that the page paints is known to be grey. Grey renders and encodes a third faster."""
    painted = {thing.rgba for things in (page.styles, page.rules, page.fills, page.drawings) for thing in things}
    return (
        any(rgba == MANY_COLOURS or not _is_grey(rgba) for rgba in painted)
        or any(image.color_space not in ("DeviceGray", "CalGray") for image in page.images)
        or any(not style.font or style.render_mode % 4 == 2 for style in page.styles)  # Type 3, or outlined
        or pdfium.FPDFPage_GetAnnotCount(sheet.handle) > 0
    )


def _is_grey(rgba: int) -> bool:
    channels = rgba.to_bytes(4)[:3]
    return max(channels) - min(channels) <= MAX_GREY_SPREAD
