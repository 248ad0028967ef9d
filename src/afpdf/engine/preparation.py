"""Work that is the same for every document, done once in a process that others are forked from."""

from __future__ import annotations

import pypdfium2_raw as raw
from fontTools.ttLib import getTableModule

from afpdf.engine.fonts.recovery import layouts
from afpdf.engine.fonts.recovery.likeness import ascii_proportions, model_proportions
from afpdf.engine.fonts.recovery.names import adobe_private_use
from afpdf.engine.fonts.recovery.opentype import TABLES
from afpdf.engine.pdfium.native import LOCK, pdfium


def prepare() -> None:
    """Bind PDFium's functions, and load what font recovery needs: table readers, glyph names and model letters."""
    for name, function in vars(raw).items():
        if isinstance(function, type(raw.FPDF_LoadPage)):
            getattr(pdfium, name)
    for table in TABLES:
        getTableModule(table)
    adobe_private_use()
    with LOCK:
        for text in {text for order in layouts.customary_orders() for text in order.values()}:
            model_proportions(text)
        ascii_proportions()
