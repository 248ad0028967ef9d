"""PDFium's view of an open document. Every use needs `native.LOCK`."""

from __future__ import annotations

import ctypes

import pypdfium2_raw as raw

from afpdf.engine.file.source import Source
from afpdf.engine.fonts.font import Fonts
from afpdf.engine.fonts.recovery.speller import Speller
from afpdf.engine.pdfium.native import pdfium


class Session:
    """A PDFium document with its fonts and form fields. It keeps all it has parsed until it is closed."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.handle = source.load()
        self.fonts = Fonts(self.handle)
        self.speller = Speller(source)
        self.has_form = pdfium.FPDF_GetFormType(self.handle) != raw.FORMTYPE_NONE
        self._form_callbacks = raw.FPDF_FORMFILLINFO(version=2)
        # Only the form environment draws field values, and only on pages that are loaded after it.
        self.form: int | None = None
        if self.has_form:
            self.form = pdfium.FPDFDOC_InitFormFillEnvironment(self.handle, ctypes.byref(self._form_callbacks))

    def close(self) -> None:
        if self.form:
            pdfium.FPDFDOC_ExitFormFillEnvironment(self.form)
        self.fonts.close()
        pdfium.FPDF_CloseDocument(self.handle)
