"""The DocLang task: stream pages into an archive, inside the limits of its readers."""

from __future__ import annotations

from typing import IO

from msgspec.structs import replace

from afpdf.model.article import Article
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.picture import ImageSpec, Picture
from afpdf.pipeline.messages import Job, Send, Step, Summary
from afpdf.pipeline.reader import Reader, reading
from afpdf.render.doclang import limits
from afpdf.render.doclang.package import ArchiveWriter
from afpdf.render.doclang.schema import official_schema

PAGE_SHARE = 0.75  # of the viewer's bytes; figures and markup get the rest
HEAVY_PAGE_BYTES_PER_DPI2 = 30  # 620 KB at 144 dpi, twice a dense page. Shorter documents need no sampling.
SAMPLE_PAGES = 7
DPI_STEP = 0.8  # about a third fewer bytes
LOWEST_DPI = 36  # below it, not even the layout shows
LEAST_PAGE_BYTES = 16_000  # a dense page at the lowest resolution; kept free for each page still to come


def write_archive(job: Job, stream: IO[bytes], send: Send) -> Summary:
    options = job.options.doclang
    with reading(job, send) as reader, ArchiveWriter(stream) as writer:
        _add_source(job, reader, writer)
        past_saving = writer.size > limits.VIEWER_MAX_PART_BYTES  # by a source that was asked for
        images = ArchiveImages(reader, writer, fit=options.fit_viewer and not past_saving)
        image = images.plan() if options.page_images else None
        evidence, article = reader.read(image, images.add_page, meanwhile=lambda: official_schema(options.version))
        assets = images.add_figures(article)
        reader.diagnostics += writer.finish(article, assets, version=options.version)
        return reader.summary(evidence, article)


def _add_source(job: Job, reader: Reader, writer: ArchiveWriter) -> None:
    options = job.options.doclang
    if options.source is False or (options.source is None and len(reader.numbers) < reader.page_count):
        return
    if options.source is None and options.fit_viewer and job.input.size > limits.VIEWER_MAX_PART_BYTES:
        message = "The source PDF is too large for the viewer and was left out. Set doclang.source=true to keep it."
        reader.diagnostics.append(Diagnostic("source_omitted", "warning", message))
    else:
        writer.add_source(job.input.content, job.input.name)


class ArchiveImages:
    """Adds images to an archive. With `fit`, one that has no room is lowered or else left out, and reported."""

    def __init__(self, reader: Reader, writer: ArchiveWriter, *, fit: bool) -> None:
        self._reader = reader
        self._writer = writer
        self._fit = fit
        self._image = reader.image
        self._pages_to_come = len(reader.numbers)
        self._page_bytes_left = writer.bytes_left() * PAGE_SHARE

    def plan(self) -> ImageSpec:
        """The requested rendering, or a lower one where a sample of the pages shows that they would not fit."""
        numbers = self._reader.numbers
        page_bytes = self._page_bytes_left / len(numbers)
        if self._fit and page_bytes < HEAVY_PAGE_BYTES_PER_DPI2 * self._image.dpi**2:
            sample = numbers[len(numbers) // SAMPLE_PAGES // 2 :: len(numbers) // SAMPLE_PAGES + 1]
            while self._image.dpi > LOWEST_DPI and self._bytes_of(sample) > page_bytes * len(sample):
                self._image = _lowered(self._image)
        if self._image != self._reader.image:
            self._report("images_lowered", f"Page images were lowered to {self._image.dpi:g} dpi")
        return self._image

    def add_page(self, number: int, picture: Picture) -> None:
        self._pages_to_come -= 1
        room = self._page_bytes_left - self._pages_to_come * LEAST_PAGE_BYTES
        fitted = self._fitted(picture, Step("render", number, self._image), max(room, LEAST_PAGE_BYTES))
        if fitted:
            self._page_bytes_left -= len(fitted.data)
            self._writer.add_page(number, fitted)

    def add_figures(self, article: Article) -> dict[int, str]:
        """The part name of each figure's picture, by the figure's position in `article.blocks`."""
        assets = {}
        markup_bytes = 0
        for position, figure, picture in self._reader.figures(article):
            region = figure.regions[0]
            again = Step("render", region.page, self._image, region.box)
            room = self._writer.bytes_left()
            if not markup_bytes and room - len(picture.data) < limits.VIEWER_MAX_PART_BYTES:
                markup_bytes = room - self._writer.bytes_left(article)  # costs a rendering, so only once room is short
            if fitted := self._fitted(picture, again, room - markup_bytes):
                assets[position] = self._writer.add_asset(fitted)
        return assets

    def _fitted(self, picture: Picture, again: Step, room_bytes: float) -> Picture | None:
        """`picture`, or the best rendering of `again` for which there is room."""
        if not self._fit:
            return picture
        if self._writer.parts_left > 0 and _fits(picture, room_bytes):
            return picture
        image = self._image
        while self._writer.parts_left > 0 and room_bytes >= LEAST_PAGE_BYTES and image.dpi > LOWEST_DPI:
            image = _lowered(image)
            (lower,) = self._reader.pictures([replace(again, image=image)])
            if lower and _fits(lower, room_bytes):
                self._report("images_lowered", "Images were lowered in resolution", again.page)
                return lower
        self._report("images_omitted", "Images were left out", again.page)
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
    return replace(image, dpi=max(LOWEST_DPI, int(image.dpi * DPI_STEP)))


def _fits(picture: Picture, room_bytes: float) -> bool:
    return (
        len(picture.data) <= min(room_bytes, limits.DOCLING_MAX_IMAGE_BYTES)
        and picture.width_px * picture.height_px <= limits.DOCLING_MAX_IMAGE_PIXELS
    )
