"""Keep an archive's images inside the limits of its readers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from afpdf.model.article import Article
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.geometry import Box
from afpdf.model.picture import ImageSpec, Picture
from afpdf.pipeline.messages import Step
from afpdf.pipeline.reader import Reader
from afpdf.render.doclang import limits

if TYPE_CHECKING:
    from afpdf.render.doclang.package import ArchiveWriter

PAGE_SHARE = 0.75  # of the viewer's bytes; figures and markup get the rest
HEAVY_PAGE_BYTES_PER_DPI2 = 30  # 620 KB at 144 dpi, more than a dense page. Shorter documents need no sampling.
SAMPLE_PAGES = 7
DPI_STEP = 0.8  # about a third fewer bytes
LOWEST_DPI = 36  # below it, not even the layout shows
LEAST_PAGE_BYTES = 16_000  # a dense page at the lowest resolution; kept free for each page still to come


class ImageBudget:
    """Adds images to an archive. With `fit`, one that does not fit is lowered or else left out, and reported."""

    def __init__(self, reader: Reader, free_bytes: int, *, fit: bool) -> None:
        self._reader = reader
        self._fit = fit
        self._image = reader.image
        self._pages_to_come = 0
        self._markup_bytes = 0
        self._page_bytes_left = free_bytes * PAGE_SHARE
        self._bytes_per_page = self._page_bytes_left / len(reader.numbers)

    def plan(self) -> ImageSpec:
        """The requested rendering, or a lower one where a sample of the pages shows that they would not fit."""
        numbers = self._reader.numbers
        self._pages_to_come = len(numbers)
        page_bytes = self._bytes_per_page
        if self._fit and page_bytes < HEAVY_PAGE_BYTES_PER_DPI2 * self._image.dpi**2:
            sample = numbers[len(numbers) // SAMPLE_PAGES // 2 :: len(numbers) // SAMPLE_PAGES + 1]
            while self._image.dpi > LOWEST_DPI and self._bytes_of(sample) > page_bytes * len(sample):
                self._image = _lowered(self._image)
        if self._image != self._reader.image:
            self._report("images_lowered", f"Page images were lowered to {self._image.dpi:g} dpi")
        return self._image

    def add_page(self, writer: ArchiveWriter, number: int, picture: Picture | None) -> None:
        self._pages_to_come -= 1
        free_bytes = min(self._page_bytes_left, writer.bytes_left() - self._markup_bytes)
        free_bytes = max(free_bytes - self._pages_to_come * LEAST_PAGE_BYTES, LEAST_PAGE_BYTES)
        if picture and (fitted := self._fitted(picture, number, None, free_bytes, writer.parts_left)):
            self._page_bytes_left -= len(fitted.data)
            writer.add_page(number, fitted)

    def add_figure(self, writer: ArchiveWriter, article: Article, step: Step, picture: Picture) -> str | None:
        """The name of the part that holds the picture. The pages still to come keep their share of the bytes."""
        all_free_bytes = writer.bytes_left()
        free_bytes = all_free_bytes - min(self._page_bytes_left, self._pages_to_come * self._bytes_per_page)
        if not self._markup_bytes and free_bytes - len(picture.data) < limits.VIEWER_MAX_PART_BYTES:
            self._markup_bytes = all_free_bytes - writer.bytes_left(
                article
            )  # costs a rendering, so only once bytes are short
        parts = writer.parts_left - self._pages_to_come
        fitted = self._fitted(picture, step.page, step.box, free_bytes - self._markup_bytes, parts)
        return writer.add_asset(fitted) if fitted else None

    def _fitted(self, picture: Picture, page: int, box: Box | None, free_bytes: float, parts: int) -> Picture | None:
        """`picture`, or the best rendering of its `box` that fits."""
        if not self._fit or (parts > 0 and _fits(picture, free_bytes)):
            return picture
        image = self._image
        while parts > 0 and free_bytes >= LEAST_PAGE_BYTES and image.dpi > LOWEST_DPI:
            image = _lowered(image)
            (lower,) = self._reader.pictures([Step("render", page, image, box)])
            if lower and _fits(lower, free_bytes):
                self._report("images_lowered", "Images were lowered in resolution", page)
                return lower
        self._report("images_omitted", "Images were left out", page)
        return None

    def _bytes_of(self, numbers: list[int]) -> int:
        outcomes = self._reader.take([Step("render", number, self._image) for number in numbers])
        return sum(len(outcome.picture.data) for outcome in outcomes if outcome.picture)

    def _report(self, code: str, what: str, *pages: int) -> None:
        message = (
            f"{what} to stay inside the limits of Docling and the viewer. Set doclang.fit_viewer=false to keep them."
        )
        self._reader.diagnostics.append(Diagnostic(code, "warning", message, pages))


def _lowered(image: ImageSpec) -> ImageSpec:
    """Coarse print is no longer flat, and is smaller as a JPEG."""
    return ImageSpec(max(LOWEST_DPI, int(image.dpi * DPI_STEP)), "png" if image.format == "png" else "jpeg")


def _fits(picture: Picture, free_bytes: float) -> bool:
    return (
        len(picture.data) <= min(free_bytes, limits.DOCLING_MAX_IMAGE_BYTES)
        and picture.width_px * picture.height_px <= limits.DOCLING_MAX_IMAGE_PIXELS
    )
