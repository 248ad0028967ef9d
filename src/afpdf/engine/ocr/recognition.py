"""OCR on request: which pages are read, which way up, and what becomes of the text that they had."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.measure import measure
from afpdf.engine.ocr.page import Print
from afpdf.engine.ocr.pictures import remove_specks
from afpdf.engine.ocr.scan import MIN_EDGE_CONTRAST, Scan, likely_angle
from afpdf.engine.ocr.tesseract import ONE_BLOCK, OcrFailure, recognise
from afpdf.engine.ocr.words import Word, boxes_of
from afpdf.engine.pdfium.native import Floats, Mask
from afpdf.engine.pdfium.space import as_boxes
from afpdf.engine.text.status import MAX_UNKNOWN_SHARE, reported_anew
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import GlyphFlag, Page, RecognisedWord
from afpdf.model.options import Ocr

# Clean print scores above 0.9. Below the first, about one word in ten is wrong. Upside down is below the second.
LOW_CONFIDENCE, UPSIDE_DOWN_CONFIDENCE = 0.8, 0.6
# The other ways up are tried on a square of a few lines, and one must score this much better.
SAMPLE_PX, MIN_GAIN = 500, 0.15
# Tesseract follows lines up to this skew, and misreads fewer ideographs than on a page that was turned.
MAX_READABLE_SKEW_DEGREES = 2
# The paper that Tesseract needs around the print.
MARGIN_PX = 40
# A word repeats typed text when glyphs of about its height cover this share of it.
MIN_DOUBLED_SHARE, MAX_HEIGHT_RATIO = 0.4, 2.5


def recognised(page: Page, pixels: Pixels, scale: float, options: Ocr) -> Page:
    """The page with the words of its `pixels`. If there are none, or Tesseract fails, it only gains a diagnostic."""
    try:
        printed, words = _read(pixels, scale, options.languages)
    except OcrFailure as failure:
        return _with(page, Diagnostic("ocr_failed", "error", f"OCR failed. {failure}", (page.number,)))
    kept = _kept(page)
    words = measure(words, printed.scan.pixels)
    typed = page.glyphs.columns().boxes[kept & (page.glyphs.columns().flags & GlyphFlag.HIDDEN == 0)]
    boxes = printed.scan.boxes_on_page(boxes_of(words))
    new = ~_doubled(boxes, typed.astype(np.float64), on_side=bool(printed.scan.angle % 180))
    words = [word for word, is_new in zip(words, new.tolist(), strict=True) if is_new]
    if not words:
        others = tuple(one for one in page.diagnostics if one.code != "no_text_layer")
        nothing = Diagnostic("ocr_no_text", "warning", "OCR found no text on the page.", (page.number,))
        return replace(page, diagnostics=(*others, nothing))
    rated = map(RecognisedWord, as_boxes(boxes[new].round(1)), [round(word.confidence, 2) for word in words])
    page = reported_anew(replace(printed.onto(page, words, kept), status="ocr", words=tuple(rated)))
    if _confidence(words) < LOW_CONFIDENCE:
        message = "OCR is unsure of many words. Check ocr.languages, and compare the text with the page's image."
        return _with(page, Diagnostic("ocr_low_confidence", "warning", message, (page.number,)))
    return page


def _with(page: Page, diagnostic: Diagnostic) -> Page:
    return replace(page, diagnostics=(*page.diagnostics, diagnostic))


def _read(pixels: Pixels, scale: float, languages: Sequence[str]) -> tuple[Print, list[Word]]:
    """The page the right way up, and its words. Asking Tesseract for the way would cost half as much as the reading."""
    printed = Print(Scan(pixels, scale, likely_angle(pixels)))
    scan = printed.scan
    words = _words(scan, languages)
    if turn := _better_turn(scan.pixels, words, languages):
        turned = Print(Scan(pixels, scale, (scan.angle + turn) % 360))
        again = _words(turned.scan, languages)
        if _confidence(again) > min(_confidence(words), UPSIDE_DOWN_CONFIDENCE):
            return turned, again
    return printed, words


def _words(scan: Scan, languages: Sequence[str]) -> list[Word]:
    """Tesseract gets only the part that has print, since its time grows with the paper too."""
    remove_specks(scan.pixels)
    is_steep = abs(scan.skew) > MAX_READABLE_SKEW_DEGREES
    pixels = scan.smoothed() if is_steep else scan.unlevelled()
    columns, rows = (np.flatnonzero(pixels.min(axis=axis) < scan.paper - MIN_EDGE_CONTRAST) for axis in (0, 1))
    if not len(rows):
        return []
    left, top = max(int(columns[0]) - MARGIN_PX, 0), max(int(rows[0]) - MARGIN_PX, 0)
    words = recognise(pixels[top : rows[-1] + MARGIN_PX, left : columns[-1] + MARGIN_PX], languages)
    for word in words:
        half = (word.x1 - word.x0) / 2
        foot = left + word.x0 + half, top + word.baseline
        middle, word.baseline = foot if is_steep else scan.levelled(*foot)
        word.x0, word.x1 = middle - half, middle + half
    return words


def _better_turn(pixels: Pixels, words: list[Word], languages: Sequence[str]) -> int:
    """The direction in which a sample reads clearly better than the page did, or 0."""
    if not words:
        return 0
    turn = 90 * int(np.bincount([word.turn // 90 for word in words], [len(word.text) for word in words]).argmax())
    if _confidence(words) >= UPSIDE_DOWN_CONFIDENCE:
        return turn
    left, top = (max(round(edge) - SAMPLE_PX // 2, 0) for edge in words[len(words) // 2].box[:2])
    sample = np.rot90(pixels[top : top + SAMPLE_PX, left : left + SAMPLE_PX], turn // 90 + 2)
    is_better = _confidence(recognise(sample, languages, ONE_BLOCK)) > _confidence(words) + MIN_GAIN
    return (turn + 180) % 360 if is_better else 0


def _confidence(words: Sequence[Word]) -> float:
    """The mean over the letters."""
    return sum(word.confidence * len(word.text) for word in words) / max(sum(len(word.text) for word in words), 1)


def _kept(page: Page) -> Mask:
    """The glyphs that OCR does not replace: hidden ones, and those that are typed on a picture or can be read."""
    glyphs = page.glyphs.columns()
    hidden: Mask = glyphs.flags & GlyphFlag.HIDDEN > 0
    if page.status == "text":
        return hidden
    unknown = np.bincount(glyphs.styles, glyphs.flags & GlyphFlag.UNMAPPED > 0)
    readable = (unknown <= MAX_UNKNOWN_SHARE * np.bincount(glyphs.styles))[glyphs.styles]
    kept: Mask = hidden | (readable & (glyphs.flags & GlyphFlag.RECOGNISED == 0))
    return kept


def _doubled(words: Floats, glyphs: Floats, *, on_side: bool) -> Mask:
    """Which of these boxes of words lie on glyphs that the page has already."""
    doubled = np.zeros(len(words), bool)
    heights = (glyphs[:, 2:] - glyphs[:, :2])[:, int(not on_side)]
    for index, box in enumerate(words if len(glyphs) else ()):
        extent = box[2:] - box[:2]
        shared = (np.minimum(glyphs[:, 2:], box[2:]) - np.maximum(glyphs[:, :2], box[:2])).clip(0).prod(axis=1)
        alike = heights <= MAX_HEIGHT_RATIO * extent[int(not on_side)]
        doubled[index] = shared[alike].sum() >= MIN_DOUBLED_SHARE * extent.prod()
    return doubled
