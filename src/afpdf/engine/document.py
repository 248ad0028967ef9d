"""An open PDF: the engine's whole interface."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np
from msgspec.structs import replace

from afpdf.engine.file.source import Source
from afpdf.engine.image_hints import coloured_strips, is_illustrated, report_reduction
from afpdf.engine.images.encoding import encode
from afpdf.engine.images.raster import Pixels, cut_out
from afpdf.engine.loaded.page import LoadedPage, fitting_dpi
from afpdf.engine.loaded.session import Session
from afpdf.engine.losses import report_losses
from afpdf.engine.page import failed_page, read_evidence
from afpdf.engine.pdfium.native import LOCK, pdfium
from afpdf.engine.structure.catalog import read_catalog
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.errors import AfpdfError, DamagedError, InternalError, PageRangeError, UsageError
from afpdf.model.evidence import Evidence, Page
from afpdf.model.geometry import Box
from afpdf.model.options import Limits, Ocr
from afpdf.model.picture import EVERYWHERE, ImageSpec, Picture, Strips

# PDFium keeps what it has parsed, about 150 KB for a page or a million pixels. After this many, it starts afresh.
PAGES_PER_SESSION = 200
PIXELS_PER_PAGE = 1_000_000
# Pages stay loaded for their images until they hold this many objects, some 60 MB or two hundred pages of a paper.
MAX_KEPT_OBJECTS = 100_000
# A figure keeps at least this many times the resolution of page images: by default 288 dpi, that of print.
FIGURE_SHARPNESS = 2

_DEFAULT_LIMITS, _NO_OCR = Limits(), Ocr()


class PdfDocument:
    """A PDF opened for reading, from any number of threads. Pages count from 1. Close it, or use `with`."""

    def __init__(
        self, source: bytes | Path, *, password: str | None = None, limits: Limits = _DEFAULT_LIMITS, ocr: Ocr = _NO_OCR
    ) -> None:
        self._source = Source(source, password, limits)
        self._limits, self._ocr = limits, ocr
        self._current: LoadedPage | None = None
        self._kept: dict[int, LoadedPage] = {}
        self._objects_kept = 0
        self._pages_held = 0.0
        with LOCK:
            self._session: Session | None = Session(self._source)
            self.page_count: int = pdfium.FPDF_GetPageCount(self._session.handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with LOCK:
            self._end_session()
            self._source.close()

    def read_page(
        self, number: int, image: ImageSpec | None = None, figures_follow: bool = False
    ) -> tuple[Page, Picture | None]:
        """A page's evidence and, if asked for, its image. A damaged page has the status `failed` and no image.

        When `figures_follow`, a page that `is_illustrated` gives no image yet, and is left loaded for all its pictures.
        """
        try:
            with self._loaded(number) as loaded:
                loaded.show_all()
                page = read_evidence(loaded)
                page = replace(page, diagnostics=(*page.diagnostics, *report_losses(loaded, page)))
            if page.is_recognised or self._ocr.reads(page.status):
                page = self._read_picture(page)
            with self._loaded(number) as loaded:
                if figures_follow and is_illustrated(page):
                    self._keep(loaded)
                    return page, None
                if image is None:
                    return page, None
                pixels, coloured = _whole(loaded, image, coloured_strips(page))
        except DamagedError as error:
            return failed_page(number, str(error)), None
        except InternalError as error:
            fault = Diagnostic(error.code, "error", str(error), (number,))
            return replace(failed_page(number, str(error)), diagnostics=(fault,)), None
        page = replace(page, diagnostics=(*page.diagnostics, *report_reduction(page, image)))
        return page, encode(pixels, image.format, coloured)

    def _read_picture(self, page: Page) -> Page:
        """The page as OCR reads it, or with its OCR layer measured. Other threads may use PDFium meanwhile."""
        from afpdf.engine.ocr.page import paint_for_reading, with_layer_measured

        with self._loaded(page.number) as loaded:
            pixels, scale = paint_for_reading(loaded)
        with _own_faults(page.number):
            if self._ocr.reads(page.status):
                from afpdf.engine.ocr.recognition import recognised

                return recognised(page, pixels, scale, self._ocr)
            return with_layer_measured(page, pixels, scale)

    def evidence(self, pages: Sequence[Page]) -> Evidence:
        """`pages`, which any process may have read, with the metadata, bookmarks, structure and widgets."""
        with LOCK:
            return read_catalog(self._current_session(), pages, self._limits)

    def render(self, number: int, image: ImageSpec, box: Box | None = None, coloured: Strips = EVERYWHERE) -> Picture:
        """A page, or the part of it in `box`, with form values drawn. It is quicker given its `coloured_strips`."""
        with self._loaded(number) as loaded:
            if box:
                pixels, coloured = loaded.paint(_on_page(box, loaded), image.dpi), EVERYWHERE
            else:
                pixels, coloured = _whole(loaded, image, coloured)
        return encode(pixels, image.format, coloured)

    def cut(self, number: int, image: ImageSpec, box: Box, coloured: Strips = EVERYWHERE) -> Picture:
        """The part of the whole page's image in `box`, which costs no painting straight after `render` gave that."""
        with self._loaded(number) as loaded:
            scale = fitting_dpi(loaded.space.box, image.dpi) / 72
            pixels = cut_out(_whole(loaded, image, coloured)[0], _on_page(box, loaded), scale)
        return encode(pixels, image.format)

    def picture(self, number: int, index: int, image: ImageSpec | None = None) -> Picture:
        """The image with this `PlacedImage.index`, as it looks on the page.

        As a figure among pages that are rendered as `image`, it may lose resolution that print would not show.
        """
        with self._loaded(number) as loaded:
            return loaded.picture(index, image.dpi * FIGURE_SHARPNESS if image else math.inf)

    @contextmanager
    def _loaded(self, number: int) -> Iterator[LoadedPage]:
        """The page, which stays loaded until another is asked for or its use fails."""
        with LOCK, _own_faults(number):
            if self._current is None or self._current.number != number:
                self._release()
                self._current = self._kept.pop(number, None) or self._load(number)
            try:
                yield self._current
            except BaseException:
                self._release()
                raise

    def _load(self, number: int) -> LoadedPage:
        if not 1 <= number <= self.page_count:
            raise PageRangeError(f"There is no page {number}. Choose pages from 1 to {self.page_count}.")
        loaded = LoadedPage(self._current_session(), number, self._limits)
        try:
            self._pages_held += 1 + sum(image.width_px * image.height_px for image in loaded.images) / PIXELS_PER_PAGE
        except BaseException:
            loaded.close()
            raise
        return loaded

    def _keep(self, loaded: LoadedPage) -> None:
        if self._objects_kept < MAX_KEPT_OBJECTS:
            self._objects_kept += len(loaded.objects.kinds)
            self._kept[loaded.number], self._current = loaded, None

    def _release(self) -> None:
        if self._current is not None:
            self._current.close()
            self._current = None

    def _current_session(self) -> Session:
        if self._session is None:
            raise UsageError("The document is closed. Open it again.")
        if self._pages_held >= PAGES_PER_SESSION:
            self._end_session()
            self._session, self._pages_held = Session(self._source), 0.0
        return self._session

    def _end_session(self) -> None:
        self._release()
        while self._kept:
            self._kept.popitem()[1].close()
        if self._session is not None:
            self._session.close()
            self._session = None


def _whole(loaded: LoadedPage, image: ImageSpec, coloured: Strips) -> tuple[Pixels, Strips]:
    """The page's pixels, and where they may have colour, given where its content has."""
    coloured = EVERYWHERE if loaded.overlays else coloured
    return loaded.paint(loaded.space.box, image.dpi, grey=1 not in coloured), coloured


@contextmanager
def _own_faults(number: int) -> Iterator[None]:
    """Let a fault of afpdf's own cost one page only."""
    with np.errstate(all="ignore"):
        try:
            yield
        except AfpdfError:
            raise
        except (ArithmeticError, LookupError, ValueError) as error:
            message = f"afpdf met a fault of its own on page {number}: {error!r}. Please report it with the file."
            raise InternalError(message) from error


def _on_page(box: Box, loaded: LoadedPage) -> Box:
    page = loaded.space.box
    if not page.shared_area(box) > 0:
        size = f"{page.width:g} by {page.height:g} points"
        raise UsageError(f"The box is empty or lies outside page {loaded.number}. Give one within its {size}.")
    return box.clipped(page)
