"""What annotations add to a page's evidence: their list, the text that they print, and the words they strike out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pypdfium2_raw as raw
from msgspec.structs import replace

from afpdf.engine.loaded.overlays import Overlay
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import Ints
from afpdf.engine.pdfium.space import has_area, intersect
from afpdf.engine.text.hyphens import SOFT_HYPHEN
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Annotation, AnnotationKind, GlyphColumns, GlyphFlag, Page

_KINDS: dict[int, AnnotationKind] = {
    raw.FPDF_ANNOT_TEXT: "comment",
    raw.FPDF_ANNOT_HIGHLIGHT: "highlight",
    raw.FPDF_ANNOT_UNDERLINE: "underline",
    raw.FPDF_ANNOT_SQUIGGLY: "underline",
    raw.FPDF_ANNOT_STRIKEOUT: "strikeout",
    raw.FPDF_ANNOT_CARET: "insertion",
    raw.FPDF_ANNOT_REDACT: "redaction",
    raw.FPDF_ANNOT_LINE: "drawing",
    raw.FPDF_ANNOT_SQUARE: "drawing",
    raw.FPDF_ANNOT_CIRCLE: "drawing",
    raw.FPDF_ANNOT_POLYGON: "drawing",
    raw.FPDF_ANNOT_POLYLINE: "drawing",
    raw.FPDF_ANNOT_INK: "drawing",
    raw.FPDF_ANNOT_FILEATTACHMENT: "attachment",
    raw.FPDF_ANNOT_FREETEXT: "typed_text",
    raw.FPDF_ANNOT_STAMP: "stamp",
    raw.FPDF_ANNOT_WATERMARK: "stamp",
}
_PRINTING = ("typed_text", "stamp")
_MARKING = ("highlight", "underline", "strikeout", "redaction")


def add_annotations(loaded: LoadedPage, page: Page, read: Callable[[LoadedPage], Page]) -> Page:
    """The page with what its annotations add. `read` gives the evidence of a page."""
    overlays = [overlay for overlay in loaded.overlays if overlay.subtype in _KINDS]
    if not overlays:
        return page
    page, marked = _mark_words(page, overlays)
    page, printed, pictures = _add_prints(loaded, page, overlays, read)
    # A reply is about the words that its parent marks, and an insertion replaces those that its strike-out marks.
    by_box = {one.parent: marked[one.place] for one in overlays if one.parent and one.place in marked}
    by_box |= {one.box: marked[one.place] for one in overlays if one.place in marked}
    annotations = []
    for one in overlays:
        kind, text = _kind(one), printed.get(one.place, one.contents)
        words = marked.get(one.place, by_box.get(one.parent or one.box, ""))
        if kind in _PRINTING and not text and one.place not in pictures:
            continue
        annotations.append(Annotation(kind, page.number, one.box, text, words, one.author))
        if kind == "stamp" and one.contents and one.contents.casefold().split() != text.casefold().split():
            annotations.append(Annotation("comment", page.number, one.box, one.contents, "", one.author))
    diagnostics = (*page.diagnostics, *_report(page.number, annotations, len(pictures)))
    return replace(page, annotations=tuple(annotations), diagnostics=diagnostics)


def _kind(overlay: Overlay) -> AnnotationKind:
    """A text box with an arrow is a remark on the page, and no part of it."""
    return "comment" if overlay.intent == "FreeTextCallout" else _KINDS[overlay.subtype]


def _mark_words(page: Page, overlays: Sequence[Overlay]) -> tuple[Page, dict[int, str]]:
    """The page with its struck glyphs flagged, and the words that each annotation marks, by its place."""
    marking = [overlay for overlay in overlays if _kind(overlay) in _MARKING]
    if not marking:
        return page, {}
    glyphs = page.glyphs.columns()
    flags = glyphs.flags.copy()
    xs, ys = ((glyphs.boxes[:, :2] + glyphs.boxes[:, 2:]) / 2).T
    by_height = ys.argsort()
    heights = ys[by_height]
    marked = {}
    for overlay in marking:
        found = []
        for x0, y0, x1, y1 in overlay.places:
            in_band = by_height[slice(*heights.searchsorted((y0, y1)))]
            found += in_band[(xs[in_band] >= x0) & (xs[in_band] <= x1)].tolist()
        rows = np.array(sorted(set(found)), np.int64)
        marked[overlay.place] = _words(glyphs, rows)
        if _kind(overlay) == "strikeout":
            flags[rows] |= GlyphFlag.STRUCK
    return replace(page, glyphs=replace(glyphs, flags=flags).pack()), marked


def _add_prints(
    loaded: LoadedPage, page: Page, overlays: Sequence[Overlay], read: Callable[[LoadedPage], Page]
) -> tuple[Page, dict[int, str], set[int]]:
    """The page with what annotations print, the text of each by its place, and the places of mere pictures."""
    printing = [overlay for overlay in overlays if _kind(overlay) in _PRINTING]
    if not printing:
        return page, {}, set()
    from afpdf.engine.annotations.printed_text import read_prints, with_prints

    prints = dict(zip([one.place for one in printing], read_prints(loaded, printing, read), strict=True))
    texts = {place: _words(one.glyphs.columns(), np.arange(len(one.glyphs))) for place, one in prints.items()}
    return with_prints(page, list(prints.values())), texts, {place for place, one in prints.items() if one.is_picture}


def _words(glyphs: GlyphColumns, rows: Ints) -> str:
    """The text of those of these glyphs that show, on one line."""
    rows = rows[glyphs.flags[rows] & GlyphFlag.HIDDEN == 0]
    codes, boxes = glyphs.codes[rows], glyphs.boxes[rows]
    spaced = glyphs.flags[rows] & (GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE) > 0
    reach = (boxes[:-1, 2:] - boxes[:-1, :2]).max(axis=1, keepdims=True) * (-0.5, -0.5, 0.5, 0.5)
    apart = ~has_area(intersect(boxes[:-1] + reach, boxes[1:].astype(np.float64)))
    spaced[1:] |= apart | (np.diff(rows) > 1)
    spaced[np.flatnonzero(apart & np.isin(codes[:-1], (SOFT_HYPHEN, ord("-")))) + 1] = False
    pairs = zip(spaced.tolist(), codes.tolist(), strict=True)
    return "".join([" " * space + chr(code) for space, code in pairs if code != SOFT_HYPHEN]).strip()


def _report(number: int, annotations: Sequence[Annotation], pictures: int) -> Iterator[Diagnostic]:
    if count := sum(annotation.kind not in _PRINTING for annotation in annotations):
        message = "There are comments or review marks. What they say is under `annotations` in JSON, not in the text."
        yield Diagnostic("annotations", "warning", message, (number,), count)
    if pictures:
        message = "Some stamps are pictures with no text. What they say is in the page image only."
        yield Diagnostic("annotation_text", "warning", message, (number,), pictures)
