"""A page's status, and what to report about its text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from afpdf.engine.graphics.shapes import DRAWING, Shapes
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import Floats, Mask, rows_where
from afpdf.engine.text import scans
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.text_objects import TextObjects
from afpdf.engine.text.top_paint import TopPaint
from afpdf.engine.text.visibility import blacked_out
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import GlyphFlag, Page, PageStatus

# Scanners and archives stamp a line or two of real text in this outer share of a page's height or width.
STAMP_MARGIN = 0.1
MAX_STAMP_GLYPHS = 300
# Text elsewhere on a scan is an addition while it is this share of the print. More glyphs make a page of their own.
MAX_TYPED_SHARE, MAX_TYPED_GLYPHS = 1 / 3, 800
# A page whose letters were turned into outlines has a drawing for each letter or word.
MIN_OUTLINES = 200
# They differ in width, and stand side by side on baselines.
MIN_OUTLINE_WIDTHS, MIN_OUTLINES_PER_LINE = 10, 8
# On a scan, real text is at most a stamp or a correction: this share of the text that was recognised.
MAX_VISIBLE_SHARE = 0.1
# With more than this share of its characters unknown, hardly a word of a page is whole.
MAX_UNKNOWN_SHARE = 0.3

OCR_REMEDY = "To read it by OCR, pass --ocr or set ocr.mode=missing."

_NOTABLE = GlyphFlag.HIDDEN | GlyphFlag.UNMAPPED
_OCR_STYLES = GlyphFlag.INVISIBLE | GlyphFlag.COVERED | GlyphFlag.BLENDED
_HIDDEN_REASONS = {
    GlyphFlag.CLIPPED: "clipped",
    GlyphFlag.OFF_PAGE: "off the page",
    GlyphFlag.INVISIBLE: "invisible",
    GlyphFlag.BLENDED: "the colour of the background",
    GlyphFlag.COVERED: "covered",
    GlyphFlag.LAYER_OFF: "on a layer that is switched off",
    GlyphFlag.TINY: "too small to read",
}


def settle_status(
    loaded: LoadedPage, text_objects: TextObjects, table: GlyphTable, top_paint: TopPaint, shapes: Shapes
) -> PageStatus:
    """The status of a page that has glyphs. The OCR layer of a scan loses its hidden flags, except under a bar."""
    is_scan = scans.is_scan(loaded)
    pictures = np.array([image.box for image in loaded.images]) if is_scan else _outlined_print(shapes)
    if not (len(pictures) or np.bitwise_or.reduce(table.flags) & _NOTABLE):
        return "text"
    shown = table.flags & GlyphFlag.HIDDEN == 0
    body_count = int(shown.sum())
    layer = _ocr_layer(table, top_paint, body_count, is_scan=is_scan)
    if len(pictures) and not layer.any() and _is_added(loaded, table, shown, pictures, is_scan=is_scan):
        body_count, layer = 0, _ocr_layer(table, top_paint, 0, is_scan=is_scan)
    if not body_count and not layer.any():
        return status_without_text(loaded, shapes)
    if layer.any():
        table.flags[layer] = table.flags[layer] & ~_OCR_STYLES | GlyphFlag.RECOGNISED
        table.flags[blacked_out(loaded, text_objects, table, top_paint, rows_where(layer))] |= GlyphFlag.COVERED
    readable = table.flags[shown | layer]
    if np.count_nonzero(readable & GlyphFlag.UNMAPPED) > MAX_UNKNOWN_SHARE * len(readable):
        return "unreadable_text"
    return "text_over_scan" if layer.any() else "text"


def status_without_text(loaded: LoadedPage, shapes: Shapes) -> PageStatus:
    return "scanned" if loaded.images or np.count_nonzero(shapes.kinds == DRAWING) else "blank"


def _outlined_print(shapes: Shapes) -> Floats:
    """The boxes of letters that were turned into drawings, if they make a text. Marks of a chart are all one size."""
    boxes: Floats = shapes.boxes
    if len(boxes) >= MIN_OUTLINES:
        boxes = boxes[(shapes.kinds == DRAWING) & shapes.filled]
    if len(boxes) >= MIN_OUTLINES:
        _, lines, counts = np.unique(boxes[:, 3].round(), return_inverse=True, return_counts=True)
        widths = set((boxes[:, 2] - boxes[:, 0]).round(1).tolist())
        if len(widths) >= MIN_OUTLINE_WIDTHS and np.median(counts[lines]) >= MIN_OUTLINES_PER_LINE:
            return boxes
    return boxes[:0]


def _is_added(loaded: LoadedPage, table: GlyphTable, shown: Mask, pictures: Floats, *, is_scan: bool) -> bool:
    """Whether the text that shows was only added to a picture of the page, as a stamp or a few typed words are."""
    count = np.count_nonzero(shown)
    if count > MAX_TYPED_GLYPHS:
        return False
    places = (table.boxes[shown, :2] + table.boxes[shown, 2:]) / 2 / (loaded.space.width, loaded.space.height)
    in_margin = np.abs(places - 0.5).max(axis=1) > 0.5 - STAMP_MARGIN
    if count <= MAX_STAMP_GLYPHS and in_margin.all():
        return True
    boxes = pictures / np.tile((loaded.space.width, loaded.space.height), 2)
    on_picture = ((places >= boxes[:, :2].min(axis=0)) & (places <= boxes[:, 2:].max(axis=0))).all(axis=1)
    # Text beside a picture is its caption, and the picture a figure.
    return bool((in_margin | on_picture).all()) and scans.typed_share(loaded, table.inks[shown]) <= MAX_TYPED_SHARE


def _ocr_layer(table: GlyphTable, top_paint: TopPaint, visible: int, *, is_scan: bool) -> Mask:
    """Unseen text that stands for the picture of it: a scan, or letters drawn as outlines."""
    hidden = table.flags & GlyphFlag.HIDDEN
    styles = _OCR_STYLES if is_scan else GlyphFlag.INVISIBLE
    layer: Mask = (hidden > 0) & (hidden & ~styles == 0)
    count = np.count_nonzero(layer)
    pictured = np.count_nonzero(layer & top_paint.is_picture[top_paint.of_glyph])
    return layer & (visible <= MAX_VISIBLE_SHARE * count and 2 * pictured > count)


def report(page: Page) -> Iterator[Diagnostic]:
    pages = (page.number,)
    if page.status == "scanned":
        yield Diagnostic("no_text_layer", "warning", f"The page has no text layer. {OCR_REMEDY}", pages)
    elif page.status == "ocr":
        yield Diagnostic("ocr_text", "info", "The text was read by OCR, and may hold its errors.", pages)
    elif page.status == "text_over_scan":
        yield Diagnostic("ocr_layer", "info", "The text is the OCR layer of a scan, and may hold its errors.", pages)
    elif page.status == "unreadable_text":
        message = f"Fonts on the page do not say what their characters are. {OCR_REMEDY}"
        yield Diagnostic("unreadable_text", "warning", message, pages)
    if np.bitwise_or.reduce(np.frombuffer(page.glyphs.flags, "<u2")) & _NOTABLE:
        yield from _report_glyphs(page)


def reported_anew(page: Page) -> Page:
    """A page whose text was replaced, with the report on the new text in place of the old."""
    outdated = ("no_text_layer", "ocr_layer", "unreadable_text", "hidden_text", "unmapped_glyphs")
    return replace(page, diagnostics=(*report(page), *(one for one in page.diagnostics if one.code not in outdated)))


def _report_glyphs(page: Page) -> Iterator[Diagnostic]:
    pages, columns = (page.number,), page.glyphs.columns()
    hidden = columns.flags & GlyphFlag.HIDDEN
    reasons = Counter((hidden & -hidden)[hidden != 0].tolist())  # a glyph counts under the first of its reasons
    for flag, reason in _HIDDEN_REASONS.items():
        if count := reasons[flag]:
            yield Diagnostic("hidden_text", "info", f"Some characters cannot be seen: {reason}.", pages, count)
    unknown = columns.styles[(columns.flags & GlyphFlag.UNMAPPED > 0) & (hidden == 0)]
    counts: Counter[str] = Counter()
    for style, count in Counter(unknown.tolist()).items():
        counts[page.styles[style].font or "(no name)"] += count
    for font, count in counts.items():
        message = f"Some characters of the font {font} have no usable Unicode value, and read as U+FFFD."
        yield Diagnostic("unmapped_glyphs", "warning", message, pages, count)
