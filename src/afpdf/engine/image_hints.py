"""What a page's evidence tells of its image before it is painted: its colour, its figures and its size."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from afpdf.engine.graphics.shapes import MANY_COLOURS
from afpdf.engine.images.raster import MAX_GREY_SPREAD
from afpdf.engine.loaded.page import fitting_dpi
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Page, TextStyle
from afpdf.model.geometry import Box
from afpdf.model.picture import ImageSpec, Strips

STRIPS = 200  # to a page, each about a third of a line
INK_REACH = 0.3  # beyond a glyph's box, as a share of its height, for accents and flourishes
# Less of a page, in fewer shapes, is icons and logos. Should one be a figure, painting it again is quick.
MIN_ILLUSTRATED_SHARE, MAX_ICON_SHAPES = 0.02, 100


def is_illustrated(page: Page) -> bool:
    areas = (thing.box.area for things in (page.images, page.drawings) for thing in things)
    return len(page.drawings) > MAX_ICON_SHAPES or sum(areas) >= MIN_ILLUSTRATED_SHARE * page.width_pt * page.height_pt


def report_reduction(page: Page, image: ImageSpec) -> Iterator[Diagnostic]:
    if (dpi := fitting_dpi(Box(0, 0, page.width_pt, page.height_pt), image.dpi)) < image.dpi:
        message = f"The page is too large for an image at {image.dpi:g} dpi, so its image has {dpi:.3g} dpi."
        yield Diagnostic("page_image_reduced", "info", message, (page.number,))


def coloured_strips(page: Page) -> Strips:
    """Where the page paints what is not known to be grey, apart from annotations. Grey paints a third faster."""
    shapes = (*page.rules, *page.fills, *page.drawings)
    colours = {rgba for rgba in {shape.rgba for shape in shapes} if not _is_grey(rgba)}
    boxes = [shape.box for shape in shapes if shape.rgba in colours]
    boxes += [image.box for image in page.images if image.color_space not in ("DeviceGray", "CalGray")]
    extents = np.array([(box.y0, box.y1) for box in boxes]).reshape(-1, 2)
    if any(lettered := [not _writes_grey(style) for style in page.styles]):
        glyphs = page.glyphs.columns()
        lines = glyphs.boxes[np.array(lettered)[glyphs.styles], 1::2]
        extents = np.concatenate((extents, lines + np.diff(lines) * (-INK_REACH, INK_REACH)))
    first, last = (extents * (STRIPS / max(page.height_pt, 1))).clip(0, STRIPS - 1).astype(np.int64).T
    opened = np.bincount(first, minlength=STRIPS + 1) - np.bincount(last + 1, minlength=STRIPS + 1)
    return bytes(opened.cumsum()[:STRIPS] > 0)


def _writes_grey(style: TextStyle) -> bool:
    """A Type 3 font, which has no name, and an outline have colours of their own."""
    return _is_grey(style.rgba) and bool(style.font) and style.render_mode % 4 != 2


def _is_grey(rgba: int) -> bool:
    channels = rgba.to_bytes(4)[:3]
    return rgba != MANY_COLOURS and max(channels) - min(channels) <= MAX_GREY_SPREAD
