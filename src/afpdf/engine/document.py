"""An open PDF."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from afpdf.engine.fonts import Fonts
from afpdf.engine.native import LOCK, pdfium
from afpdf.engine.page import read_evidence
from afpdf.engine.raster import as_image, encode, paint
from afpdf.engine.space import Frame, read_frame
from afpdf.model.errors import DamagedError, NotAPdfError, PageRangeError, PasswordRequiredError, WrongPasswordError
from afpdf.model.evidence import Evidence, Page
from afpdf.model.geometry import Box
from afpdf.model.options import Limits
from afpdf.model.picture import ImageSpec, Picture

_DEFAULT_LIMITS = Limits()


class PdfDocument:
    """A PDF opened for reading. Safe to use from several threads."""

    def __init__(self, source: bytes | Path, *, password: str | None = None, limits: Limits = _DEFAULT_LIMITS) -> None:
        self._source = source
        self._limits = limits
        secret = password.encode() if password else None
        with LOCK:
            if isinstance(source, bytes):
                self._handle = pdfium.FPDF_LoadMemDocument64(source, len(source), secret)
            else:
                self._handle = pdfium.FPDF_LoadDocument(os.fsencode(source), secret)
            if not self._handle:
                if pdfium.FPDF_GetLastError() == 4:
                    if password:
                        raise WrongPasswordError("The password does not open this PDF. Check it and try again.")
                    raise PasswordRequiredError("This PDF is encrypted. Give its password.")
                if b"%PDF-" in (source if isinstance(source, bytes) else source.read_bytes()):
                    raise DamagedError("This PDF is damaged beyond repair. Get a new copy of it.")
                raise NotAPdfError("This is not a PDF. Check that the download gave the document itself.")
            self.page_count: int = pdfium.FPDF_GetPageCount(self._handle)
        self._fonts = Fonts(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with LOCK:
            self._fonts.close()
            pdfium.FPDF_CloseDocument(self._handle)
            self._handle = None

    def read_page(self, number: int, image: ImageSpec | None = None) -> tuple[Page, Picture | None]:
        with self._page(number) as (page, frame):
            evidence = read_evidence(self._handle, page, number, frame, self._fonts, self._limits)
            return evidence, _render(page, frame, image, frame.box) if image else None

    def evidence(self, pages: Sequence[Page]) -> Evidence:
        return Evidence(self.page_count, tuple(pages))

    def render(self, number: int, image: ImageSpec, box: Box | None = None) -> Picture:
        with self._page(number) as (page, frame):
            return _render(page, frame, image, box or frame.box)

    def picture(self, number: int, index: int) -> Picture:
        placed = next(image for image in self.read_page(number)[0].images if image.index == index)
        return self.render(number, ImageSpec(), placed.box)

    @contextmanager
    def _page(self, number: int) -> Iterator[tuple[int, Frame]]:
        if not 1 <= number <= self.page_count:
            raise PageRangeError(f"There is no page {number}. Choose pages from 1 to {self.page_count}.")
        with LOCK:
            page = pdfium.FPDF_LoadPage(self._handle, number - 1)
            if not page:
                raise DamagedError(f"Page {number} is damaged. Get a new copy of the PDF.")
            try:
                yield page, read_frame(page, 1.0)
            finally:
                pdfium.FPDF_ClosePage(page)


def _render(page: int, frame: Frame, image: ImageSpec, box: Box) -> Picture:
    pixels = paint(page, frame, box, image.dpi / 72, grey=False)
    return encode(as_image(pixels), "png" if image.format == "png" else "jpeg")
