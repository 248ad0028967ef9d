"""A page's evidence with recognised words in it, from its OCR layer or from Tesseract. Both are set the same way."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from afpdf.engine.images.raster import Pixels, paint
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.ocr.marks import without_rules
from afpdf.engine.ocr.measure import measure
from afpdf.engine.ocr.pictures import find_drawings
from afpdf.engine.ocr.rules import take_rules
from afpdf.engine.ocr.scan import DPI, MAX_SKEW_DEGREES, Scan
from afpdf.engine.ocr.shading import take_shading
from afpdf.engine.ocr.words import Word, as_glyphs, boxes_of, words_of_layer
from afpdf.engine.pdfium.native import Floats, Ints, Mask
from afpdf.engine.pdfium.space import as_boxes
from afpdf.engine.text.visibility import marked_for_redaction
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Page, Shape, TextStyle
from afpdf.model.geometry import Box

# An office page has this many pixels at `DPI`. A larger page gets no more, unless its own pictures have more.
USUAL_PIXELS = 9_000_000
# A2 at `DPI`, and the longest side that Tesseract takes, less the room for levelling.
MAX_PIXELS, MAX_SIDE_PX = 36_000_000, 27_000

# OCR makes signs and a letter or two of a drawing, but seldom more.
_WORD = re.compile(r"[^\W_]{3}|\d")


def paint_for_reading(loaded: LoadedPage) -> tuple[Pixels, float]:
    """The page in grey, without what is marked for redaction, and its pixels to the point."""
    box = loaded.space.box
    area, sharpest = (
        max(box.area, 1),
        max((one.width_px * one.height_px / one.box.area for one in loaded.images), default=math.inf),
    )
    count = min(max(sharpest * area, USUAL_PIXELS), MAX_PIXELS, loaded.limits.max_pixels - 1)
    scale = min(DPI / 72, math.sqrt(count / area), MAX_SIDE_PX / max(box.width, box.height))
    pixels = paint(loaded.handle, loaded.space, box, scale, grey=True, form=loaded.session.form)
    for mark in marked_for_redaction(loaded):
        left, top, right, bottom = (max(round(edge * scale), 0) for edge in mark.clipped(box))
        pixels[top:bottom, left:right] = pixels[top:bottom, left:right].max(initial=0)
    return pixels, scale


class Print:
    """A scan as dark print on paper, and the rules and shading that were taken out of it."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.shades = np.array(take_shading(scan.pixels, scan.paper), np.int64).reshape(-1, 5)
        self.rules = take_rules(scan.pixels)

    def onto(self, page: Page, words: Sequence[Word], kept: Mask) -> Page:
        """The page with these measured words, its `kept` glyphs, and the graphics of the pixels in place of its own."""
        scan, own = self.scan, select(page.glyphs.columns(), kept)
        used, numbers = np.unique(own.styles, return_inverse=True)
        styles: dict[TextStyle, int] = {}
        renumbered = np.array([styles.setdefault(page.styles[one], len(styles)) for one in used.tolist()], np.int32)
        parts = astuple(as_glyphs(words, scan, styles)), astuple(replace(own, styles=renumbered[numbers]))
        boxes, is_word = boxes_of(words), np.array([bool(_WORD.search(word.text)) for word in words])
        text = np.concatenate((boxes[is_word], self._in_scan(own.boxes)))
        drawings = find_drawings(scan.pixels, scan.paper, text, boxes[~is_word])
        greys = (self.shades[:, 4] * 255 // max(scan.paper, 1)).clip(0, 255) * 0x01010100 + 0xFF
        return replace(
            page,
            glyphs=GlyphColumns(*map(np.concatenate, zip(*parts, strict=True))).pack(),
            styles=tuple(styles),
            rules=tuple(map(Shape, self._on_page(self.rules))),
            fills=tuple(map(Shape, self._on_page(self.shades[:, :4]), greys.tolist())),
            drawings=tuple(map(Shape, self._on_page(drawings))),
            skew=scan.skew,
        )

    def _on_page(self, boxes: Floats | Ints) -> list[Box]:
        return as_boxes(self.scan.boxes_on_page(boxes.astype(np.float64)))

    def _in_scan(self, boxes: NDArray[np.float32]) -> Floats:
        corners = self.scan.from_page(boxes.reshape(-1, 2).astype(np.float64)).reshape(-1, 2, 2)
        return np.concatenate((corners.min(axis=1), corners.max(axis=1)), 1)


def select(glyphs: GlyphColumns, which: Mask) -> GlyphColumns:
    return GlyphColumns(*(column[which] for column in astuple(glyphs)))


def with_layer_measured(page: Page, pixels: Pixels, scale: float) -> Page:
    """The page with its OCR layer set as the print is. Text in other directions, or in vertical writing, stays."""
    glyphs = page.glyphs.columns()
    angles = np.array([-1 if style.vertical else _axis(style.angle) for style in page.styles])[glyphs.styles]
    layer = (glyphs.flags & (GlyphFlag.RECOGNISED | GlyphFlag.HIDDEN | GlyphFlag.OVERLAID)) == GlyphFlag.RECOGNISED
    angle = int(np.bincount(angles[layer] + 1, minlength=1).argmax()) - 1
    if angle < 0:
        return page
    layer &= angles == angle
    printed = Print(Scan(pixels, scale, angle))
    sizes = np.array([style.size_pt for style in page.styles])[glyphs.styles[layer]]
    words = words_of_layer(select(glyphs, layer), sizes, printed.scan)
    words = without_rules(words, printed.rules) or words
    return printed.onto(page, measure(words, printed.scan.pixels), ~layer)


def _axis(angle: int) -> int:
    """The nearest right angle, or -1 for text that is slanted on purpose."""
    nearest = round(angle / 90) * 90
    return nearest % 360 if abs(angle - nearest) <= MAX_SKEW_DEGREES else -1
