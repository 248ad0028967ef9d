"""Work that is the same for every document, done once in a process that others are forked from."""

from __future__ import annotations

import pypdfium2_raw as raw
from fontTools.ttLib import getTableModule

from afpdf.engine.document import PdfDocument
from afpdf.engine.fonts.recovery import layouts
from afpdf.engine.fonts.recovery.likeness import model_proportions
from afpdf.engine.fonts.recovery.names import adobe_private_use
from afpdf.engine.fonts.recovery.opentype import TABLES
from afpdf.engine.pdfium.native import LOCK, pdfium

# CPython specialises a function after its eighth call. numpy, the codecs and `isinstance` fill tables on the first.
REHEARSALS = 9
_SAMPLE = b"""%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Italic>>>>>>>> endobj
4 0 obj <<>> stream
9 9 180 180 re W n 0.9 g 10 90 150 30 re B 0 g /Artifact BMC BT /F 10 Tf 120 100 Td (A line) Tj ET EMC
endstream endobj
trailer <</Root 1 0 R>>
"""


def prepare() -> None:
    """Bind PDFium's functions, load what font recovery needs, and read a small page to warm the code that reads one."""
    for name, function in vars(raw).items():
        if isinstance(function, type(raw.FPDF_LoadPage)):
            getattr(pdfium, name)
    for table in TABLES:
        getTableModule(table)
    adobe_private_use()
    with LOCK:
        for text in {text for order in layouts.customary_orders() for text in order.values()}:
            model_proportions(text)
    with PdfDocument(_SAMPLE) as sample:
        sample.evidence([sample.read_page(1)[0] for _ in range(REHEARSALS)])
