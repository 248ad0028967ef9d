"""Damage that shows in a loaded page. What only the file's syntax tells is left to `catalog`."""

from __future__ import annotations

from collections.abc import Iterator

from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import pdfium
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Page

# PDFium leaves a form empty that lies deeper than this.
MAX_DRAWN_DEPTH = 40
# PDFium sets text in its own copy of this font when the one that the page names is missing.
STOCK_FONT = "Helvetica"


def report_losses(loaded: LoadedPage, page: Page) -> Iterator[Diagnostic]:
    if loaded.objects.depth > MAX_DRAWN_DEPTH:
        message = f"Forms loop or are nested over {MAX_DRAWN_DEPTH} deep. What lies deeper is missing."
        yield Diagnostic("content_damaged", "warning", message, (page.number,))
    if any(style.font == STOCK_FONT for style in page.styles) and _uses_stock_font(loaded):
        message = "A font is missing from the file, so its text may have wrong characters. Get a new copy of the PDF."
        yield Diagnostic("content_damaged", "warning", message, (page.number,))


def _uses_stock_font(loaded: LoadedPage) -> bool:
    stock = pdfium.FPDFText_LoadStandardFont(loaded.session.handle, STOCK_FONT.encode())
    try:
        return stock in loaded.objects.fonts
    finally:
        pdfium.FPDFFont_Close(stock)
