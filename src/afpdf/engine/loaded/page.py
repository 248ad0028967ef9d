"""A page while PDFium has it loaded. Every use needs `native.LOCK`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from afpdf.engine.file.source import Source, syntax_errors
from afpdf.engine.images.raster import Pixels, paint
from afpdf.engine.loaded.overlays import Overlay, read_overlays
from afpdf.engine.loaded.placed_images import read_images
from afpdf.engine.loaded.session import Session
from afpdf.engine.pdfium.marked_content import Layers
from afpdf.engine.pdfium.native import Ints, ints, pdfium
from afpdf.engine.pdfium.objects import IMAGE, Objects, read_objects
from afpdf.engine.pdfium.space import FAR_PT, read_page_space
from afpdf.model.errors import DamagedError, ResourceLimit, UsageError
from afpdf.model.evidence import PlacedImage
from afpdf.model.geometry import Box
from afpdf.model.options import Limits
from afpdf.model.picture import Picture

# Pillow, and so Docling, warns of an image with more pixels, and JPEG cannot be wider. A0 at 144 dpi has 32 million.
MAX_RENDER_PIXELS, MAX_RENDER_SIDE_PX = 80_000_000, 65_000
# The largest /UserUnit that Acrobat accepts.
MAX_USER_UNIT = 75_000


class LoadedPage:
    """A loaded page, which reads its parts when they are first asked for."""

    def __init__(self, session: Session, number: int, limits: Limits) -> None:
        self.session, self.number, self.limits = session, number, limits
        user_unit = _user_unit(session.source, number)
        self.handle: int = pdfium.FPDF_LoadPage(session.handle, number - 1)
        if not self.handle:
            raise DamagedError(f"Page {number} is damaged and cannot be read. Get a new copy of the PDF.")
        if session.form:
            pdfium.FORM_OnAfterLoadPage(self.handle, session.form)
        self.space = read_page_space(self.handle, user_unit)
        if min(self.space.width, self.space.height) <= 0:  # a crop box that misses the page counts as none
            pdfium.FPDFPage_SetCropBox(self.handle, -FAR_PT, -FAR_PT, FAR_PT, FAR_PT)
            self.space = read_page_space(self.handle, user_unit)
        self._shown_alone: Ints | None = None
        self._painted: dict[tuple[Box, float, bool], Pixels] = {}

    def close(self) -> None:
        if self.session.form:
            pdfium.FORM_OnBeforeClosePage(self.handle, self.session.form)
        pdfium.FPDF_ClosePage(self.handle)

    @cached_property
    def objects(self) -> Objects:
        return read_objects(
            self.handle, self.number, self.space, _layers(self.session.source, self.number), self.limits
        )

    @cached_property
    def images(self) -> tuple[PlacedImage, ...]:
        return read_images(self.handle, self.number, self.objects, self.limits)

    @cached_property
    def overlays(self) -> tuple[Overlay, ...]:
        return read_overlays(self.handle, self.space)

    def paint(self, box: Box, dpi: float, *, grey: bool = False) -> Pixels:
        """A part of the page, at the most of `dpi` that fits one image. The last one painted is remembered."""
        scale = fitting_dpi(box, dpi) / 72
        if box.area * scale**2 > self.limits.max_pixels:
            raise ResourceLimit.exceeded(f"The image of page {self.number}", "max_pixels", self.limits.max_pixels)
        if (box, dpi, grey) not in self._painted:
            self.show_all()
            self._painted.clear()  # first, so that the new pixels reuse its memory
            pixels = paint(self.handle, self.space, box, scale, grey=grey, form=self.session.form)
            self._painted[box, dpi, grey] = pixels
        return self._painted[box, dpi, grey]

    @contextmanager
    def without(self, rows: Ints) -> Iterator[None]:
        """Take some of `objects` off the page for a while."""
        ints(pdfium.FPDFPageObj_SetIsActive, self.objects.pointers[rows], 0)
        yield
        ints(pdfium.FPDFPageObj_SetIsActive, self.objects.pointers[rows], 1)

    def show_all(self) -> None:
        """Undo `picture`, which leaves its image alone on the page, ready for the next."""
        if self._shown_alone is not None:
            ints(pdfium.FPDFPageObj_SetIsActive, self.objects.pointers, 1)
            self._shown_alone = None

    def picture(self, index: int, enough_dpi: float) -> Picture:
        """The image with this `PlacedImage.index`."""
        from afpdf.engine.images.pictures import read_picture

        placed = next((image for image in self.images if image.index == index), None)
        if placed is None:
            raise UsageError(f"Page {self.number} shows no image {index}. Give the index of one of its images.")
        row = self.objects.rows(IMAGE)[index : index + 1]
        shown = self.objects.pointers if self._shown_alone is None else self.objects.pointers[self._shown_alone]
        ints(pdfium.FPDFPageObj_SetIsActive, shown, 0)
        ints(pdfium.FPDFPageObj_SetIsActive, self.objects.pointers[row], 1)
        self._shown_alone = row
        image, matrix = int(self.objects.handles[row[0]]), self.objects.matrices(row)[0]
        return read_picture(self.handle, self.space, image, matrix, placed, enough_dpi)


def fitting_dpi(box: Box, dpi: float) -> float:
    by_area = math.sqrt(MAX_RENDER_PIXELS / max(box.area, 1))
    return min(dpi, 72 * by_area, 72 * MAX_RENDER_SIDE_PX / max(box.width, box.height, 1))


def _user_unit(source: Source, number: int) -> float:
    """PDFium does not read /UserUnit."""
    if source.may_hold(b"/UserUnit"):
        with suppress(*syntax_errors()):
            unit = float(source.page(number).get("/UserUnit", 1))
            if 1 / MAX_USER_UNIT <= unit <= MAX_USER_UNIT:
                return unit
    return 1.0


def _layers(source: Source, number: int) -> Layers:
    if source.may_hold(b"/OCProperties") and any(map(source.may_hold, (b"/OFF", b"/OCMD"))):
        from afpdf.engine.loaded.layers import read_layers

        with suppress(*syntax_errors()):
            return read_layers(source.pdf, source.page(number), has_rules=source.may_hold(b"/OCMD"))
    return Layers()
