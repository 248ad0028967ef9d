"""Links and bookmarks."""

from __future__ import annotations

import ctypes

import numpy as np
import pypdfium2.raw as raw

from afpdf.engine.native import Floats, data, pdfium, utf8
from afpdf.engine.space import Frame, as_boxes
from afpdf.model.evidence import Link


def read_links(document: int, page: int, frame: Frame) -> tuple[Link, ...]:
    targets: list[tuple[str | None, int | None]] = []
    rectangles: list[Floats] = []
    position, found = ctypes.c_int(), ctypes.c_void_p()
    while pdfium.FPDFLink_Enumerate(page, ctypes.byref(position), ctypes.byref(found)):
        target = _target(document, found.value or 0)
        if any(target):
            areas = _link_areas(found.value or 0)
            rectangles += areas
            targets += [target] * len(areas)
    if not targets:
        return ()
    boxes = as_boxes(frame.place(np.array(rectangles)))
    return tuple(Link(box, *target) for box, target in zip(boxes, targets, strict=True))


def _target(document: int, link: int) -> tuple[str | None, int | None]:
    action = pdfium.FPDFLink_GetAction(link)
    kind = pdfium.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    if kind == raw.PDFACTION_URI:
        return utf8(data(pdfium.FPDFAction_GetURIPath, document, action)).strip() or None, None
    if kind == raw.PDFACTION_GOTO:
        return None, _page_of(document, pdfium.FPDFLink_GetDest(document, link))
    return None, None


def _page_of(document: int, destination: int | None) -> int | None:
    index: int = pdfium.FPDFDest_GetDestPageIndex(document, destination)
    return index + 1 if 0 <= index < pdfium.FPDF_GetPageCount(document) else None


def _link_areas(link: int) -> list[Floats]:
    """A link that wraps has a quadrilateral on each line, and a rectangle around them all."""
    numbers = np.zeros(8, np.float32)
    areas = []
    count = pdfium.FPDFLink_CountQuadPoints(link)
    for index in range(count if count > 1 else 0):
        pdfium.FPDFLink_GetQuadPoints(link, index, numbers.ctypes.data)
        corners = numbers.reshape(4, 2).astype(float)
        areas.append(np.concatenate((corners.min(axis=0), corners.max(axis=0))))
    pdfium.FPDFLink_GetAnnotRect(link, numbers.ctypes.data)
    return areas or [numbers[:4].astype(float)]
