"""The tasks that return a whole `Result`."""

from __future__ import annotations

from typing import IO, Literal

import msgspec

from afpdf.model.geometry import Box
from afpdf.model.picture import Picture
from afpdf.model.result import Image, Placement, Result
from afpdf.pipeline.messages import Job, Send, Step, Summary
from afpdf.pipeline.reader import reading
from afpdf.pipeline.remote import output_too_large
from afpdf.pipeline.saved import to_json


def write_result(job: Job, stream: IO[bytes], send: Send) -> Summary:
    result, summary = _extract(job, send)
    stream.write(msgspec.msgpack.encode(result))
    return summary


def write_json(job: Job, stream: IO[bytes], send: Send) -> Summary:
    result, summary = _extract(job, send)
    stream.write(to_json(result, basic=job.options.output.basic, page_markers=job.options.output.page_markers))
    return summary


class Gallery:
    """Distinct pictures with their placements, within the output limit."""

    def __init__(self, job: Job) -> None:
        self._limits = job.options.limits
        self._bytes = 0
        self.images: dict[bytes, Image] = {}

    def add(self, kind: Literal["embedded", "page"], picture: Picture) -> Image:
        if picture.data not in self.images:
            self._bytes += len(picture.data)
            if self._bytes > self._limits.max_output_bytes:
                raise output_too_large(self._limits)
            image = Image(kind, picture.format, picture.width_px, picture.height_px, [], picture.data)
            self.images[picture.data] = image
        return self.images[picture.data]


def _extract(job: Job, send: Send) -> tuple[Result, Summary]:
    mode = job.options.extract.image_mode
    gallery = Gallery(job)
    rendered: dict[int, Image] = {}
    with reading(job, send) as reader:
        page_image = reader.image if mode in ("render_pages", "both") else None
        pages = reader.gather(
            reader.take([Step("read", number, page_image) for number in reader.numbers]),
            lambda number, picture: rendered.setdefault(number, gallery.add("page", picture)),
        )
        evidence = reader.evidence(pages)
        article = reader.organize(evidence)
        for page in evidence.pages:
            if page.number in rendered:
                rendered[page.number].placements.append(
                    Placement(page.number, Box(0, 0, page.width_pt, page.height_pt))
                )
        if mode in ("embedded", "both"):
            placed = [(page.number, image) for page in evidence.pages for image in page.images]
            pictures = reader.pictures([Step("picture", number, index=image.index) for number, image in placed])
            for (number, image), picture in zip(placed, pictures, strict=True):
                if picture:
                    gallery.add("embedded", picture).placements.append(Placement(number, image.box, image.index))
        summary = reader.summary(evidence, article)
    return Result(evidence, article, list(gallery.images.values()), summary.diagnostics), summary
