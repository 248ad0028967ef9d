"""The one walk over a page's annotations."""

from __future__ import annotations

import ctypes
from typing import NamedTuple

import numpy as np
import pypdfium2_raw as raw

from afpdf.engine.pdfium.native import Floats, as_pointer, as_pointers, data, ints, pdfium, rows_where, sides, utf16
from afpdf.engine.pdfium.space import PageSpace, as_boxes, has_area, intersect
from afpdf.engine.pdfium.strings import clean
from afpdf.model.geometry import Box

_APPEARANCE = ctypes.create_string_buffer(b"AP")
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
# Links and fields are read elsewhere, and a pop-up only shows the text of another annotation.
_WORDLESS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP)
# Corners that are rounded off, or a line that slopes a little, leave this share of an area painted.
MIN_PAINTED_SHARE = 0.8


class Overlay(NamedTuple):
    """An annotation that is not hidden, as PDFium gives it."""

    place: int  # in the page's /Annots
    subtype: int  # an FPDF_ANNOT_ constant
    box: Box
    areas: Floats | None = None  # the pieces of lines that it marks
    contents: str = ""
    author: str = ""
    intent: str = ""
    parent: Box | None = None  # of the annotation that it answers, or is grouped with
    is_askew: bool = False  # its areas are missing, or have their corners in an order that PDFium does not paint

    @property
    def places(self) -> list[Box]:
        """What it marks: its areas, which may lie outside its box, or failing them that box."""
        return [self.box] if self.areas is None else list(map(Box._make, self.areas.tolist()))


def read_overlays(page: int, space: PageSpace) -> tuple[Overlay, ...]:
    """All that may paint on the page. PDFium paints a link only if it has an appearance."""
    if (count := pdfium.FPDFPage_GetAnnotCount(page)) <= 0:
        return ()
    handles = ints(pdfium.FPDFPage_GetAnnot, page, np.arange(count))
    pointers = as_pointers(handles)
    try:
        subtypes = ints(pdfium.FPDFAnnot_GetSubtype, pointers)
        has_appearance = ints(pdfium.FPDFAnnot_HasKey, pointers, ctypes.addressof(_APPEARANCE)) != 0
        return tuple(
            _overlay(int(handles[place]), place, int(subtypes[place]), space)
            for place in rows_where((subtypes != raw.FPDF_ANNOT_LINK) | has_appearance).tolist()
            if handles[place] and not pdfium.FPDFAnnot_GetFlags(pointers[place]) & _UNSEEN
        )
    finally:
        for pointer in pointers.tolist():
            pdfium.FPDFPage_CloseAnnot(pointer)


def _overlay(handle: int, place: int, subtype: int, space: PageSpace) -> Overlay:
    box = _box(handle, space)
    if subtype in _WORDLESS:
        return Overlay(place, subtype, box)
    contents, author, intent = (
        clean(utf16(data(pdfium.FPDFAnnot_GetStringValue, handle, key))).strip() for key in (b"Contents", b"T", b"IT")
    )
    linked = pdfium.FPDFAnnot_GetLinkedAnnot(handle, b"IRT")
    parent = _box(linked, space) if linked else None
    pdfium.FPDFPage_CloseAnnot(linked)
    areas, is_askew = _areas(handle, space)
    return Overlay(place, subtype, box, areas, contents, author, intent, parent, is_askew)


def _box(handle: int, space: PageSpace) -> Box:
    """A note that lies beside the page keeps its place there."""
    whole = space.place(np.array([sides(pdfium.FPDFAnnot_GetRect, as_pointer(handle))]))
    inside = intersect(whole, np.array(space.box))
    return as_boxes(inside if has_area(inside)[0] else whole)[0]


def _areas(handle: int, space: PageSpace) -> tuple[Floats | None, bool]:
    """The boxes around an annotation's quadrilaterals, and whether they are askew."""
    corners = (ctypes.c_float * 8)()
    rectangles, is_askew = [], False
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(handle)):
        pdfium.FPDFAnnot_GetAttachmentPoints(handle, index, corners)
        x, y = corners[0::2], corners[1::2]
        if any(x) or any(y):
            rectangles.append((min(x), min(y), max(x), max(y)))
            # PDFium paints the upright box between the second corner and the third.
            painted = abs((x[1] - x[2]) * (y[1] - y[2]))
            is_askew |= painted < MIN_PAINTED_SHARE * (max(x) - min(x)) * (max(y) - min(y))
    return (space.place(np.array(rectangles)), is_askew) if rectangles else (None, True)
