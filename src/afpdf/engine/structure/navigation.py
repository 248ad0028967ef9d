"""Links and bookmarks."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence

import numpy as np
import pypdfium2_raw as raw

from afpdf.engine.pdfium.native import as_pointer, data, pdfium, sides, utf16
from afpdf.engine.pdfium.space import PageSpace, as_boxes
from afpdf.engine.pdfium.strings import decode, one_line
from afpdf.model.evidence import Bookmark, Link, Page


def read_links(document: int, page: int, space: PageSpace) -> tuple[Link, ...]:
    targets: list[tuple[str | None, int | None]] = []
    rectangles: list[Sequence[float]] = []
    position, found = ctypes.c_int(), ctypes.c_void_p()
    cursor = ctypes.byref(position), ctypes.byref(found)
    while pdfium.FPDFLink_Enumerate(page, *cursor):
        target = _target(document, found.value or 0)
        if any(target):
            areas = _link_areas(found.value or 0)
            rectangles += areas
            targets += [target] * len(areas)
    if not targets:
        return ()
    return tuple(map(Link, as_boxes(space.place(np.array(rectangles))), *zip(*targets, strict=True)))


def _target(document: int, link: int) -> tuple[str | None, int | None]:
    action = pdfium.FPDFLink_GetAction(link)
    kind = pdfium.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    if kind == raw.PDFACTION_URI:
        return one_line(decode(data(pdfium.FPDFAction_GetURIPath, document, action)[:-1], "utf-8")) or None, None
    if kind == raw.PDFACTION_GOTO:
        return None, _page_of(document, pdfium.FPDFLink_GetDest(document, link))
    return None, None


def _page_of(document: int, destination: int | None) -> int | None:
    index: int = pdfium.FPDFDest_GetDestPageIndex(document, destination)
    return index + 1 if 0 <= index < pdfium.FPDF_GetPageCount(document) else None


def _link_areas(link: int) -> list[Sequence[float]]:
    """A link that wraps has a quadrilateral on each line, and a rectangle around them all."""
    count = pdfium.FPDFLink_CountQuadPoints(link)
    if count <= 1:
        return [sides(pdfium.FPDFLink_GetAnnotRect, as_pointer(link))]
    corners = (ctypes.c_float * 8)()
    areas: list[Sequence[float]] = []
    for index in range(count):
        pdfium.FPDFLink_GetQuadPoints(link, index, corners)
        x, y = corners[0::2], corners[1::2]
        areas.append((min(x), min(y), max(x), max(y)))
    return areas


def read_bookmarks(document: int, pages: Sequence[Page]) -> tuple[Bookmark, ...]:
    """The outline, each entry once even if it loops. Only entries that lead to `pages` have a `y`."""
    by_number = {page.number: page for page in pages}
    bookmarks = []
    seen = set()
    waiting = [(pdfium.FPDFBookmark_GetFirstChild(document, None), 1)]
    while waiting:
        entry, level = waiting.pop()
        if not entry or entry in seen:
            continue
        seen.add(entry)
        waiting.append((pdfium.FPDFBookmark_GetNextSibling(document, entry), level))
        waiting.append((pdfium.FPDFBookmark_GetFirstChild(document, entry), level + 1))
        action = pdfium.FPDFBookmark_GetAction(entry)
        local = not action or pdfium.FPDFAction_GetType(action) == raw.PDFACTION_GOTO
        destination = pdfium.FPDFBookmark_GetDest(document, entry) if local else None
        number = _page_of(document, destination)
        y = _height_of(destination, by_number[number]) if number in by_number else None
        bookmarks.append(Bookmark(one_line(utf16(data(pdfium.FPDFBookmark_GetTitle, entry))), level, number, y))
    return tuple(bookmarks)


def _height_of(destination: int | None, page: Page) -> float | None:
    """How far down its page a destination lies, if it says."""
    x, y = _point_of(destination)
    if page.matrix is None:
        return None
    _, from_x, _, from_y, _, offset = page.matrix
    coordinate, scale = (x, from_x) if from_x else (y, from_y)
    if coordinate is None:
        return None
    return round(min(page.height_pt, max(0.0, coordinate * scale + offset)), 2)


def _point_of(destination: int | None) -> tuple[float | None, float | None]:
    values, count = (ctypes.c_float * 4)(), ctypes.c_ulong()
    view = pdfium.FPDFDest_GetView(destination, ctypes.byref(count), values)
    if view in (raw.PDFDEST_VIEW_FITH, raw.PDFDEST_VIEW_FITBH):
        return None, values[0] or None
    if view == raw.PDFDEST_VIEW_FITR:
        return values[0], max(values[1], values[3])
    given, point = [ctypes.c_int() for _ in range(3)], [ctypes.c_float() for _ in range(3)]
    pdfium.FPDFDest_GetLocationInPage(destination, *map(ctypes.addressof, given), *map(ctypes.addressof, point))
    return point[0].value if given[0].value else None, point[1].value if given[1].value else None
