"""The tasks that write Markdown, text and images."""

from __future__ import annotations

from typing import IO
from urllib.parse import quote

import msgspec

from afpdf.model.article import Article
from afpdf.model.errors import DamagedError
from afpdf.pipeline.messages import Job, Send, SideFile, Step, Summary
from afpdf.pipeline.reader import Reader, figure_steps, reading
from afpdf.render.markdown import to_markdown
from afpdf.render.plain import blocks_text


def write_markdown(job: Job, stream: IO[bytes], send: Send) -> Summary:
    options = job.options.output
    with reading(job, send) as reader:
        evidence, article = reader.read()
        images = _send_figures(reader, article, job.image_folder, send) if options.image_files else {}
        stream.write(to_markdown(article, page_markers=options.page_markers, images=images).encode())
        return reader.summary(evidence, article)


def _send_figures(reader: Reader, article: Article, folder: str, send: Send) -> dict[int, str]:
    """Each distinct picture once. Returns the link of each figure, by its key in `figures`."""
    from hashlib import sha256

    links: dict[int, str] = {}
    names: dict[bytes, str] = {}
    steps = figure_steps(article, reader.image)
    for (position, step), picture in zip(steps.items(), reader.pictures(list(steps.values())), strict=True):
        if not picture:
            continue
        digest = sha256(picture.data).digest()
        if digest not in names:
            names[digest] = f"figure-{len(names) + 1}-page-{step.page}.{picture.extension}"
            send(SideFile(names[digest], picture.data))
        links[position] = f"{quote(folder)}/{names[digest]}"
    return links


def write_text(job: Job, stream: IO[bytes], send: Send) -> Summary:
    with reading(job, send) as reader:
        evidence, article = reader.read()
        text = blocks_text(article.blocks, page_markers=job.options.output.page_markers)
        stream.write(f"{text}\n".encode() if text else b"")
        return reader.summary(evidence, article)


def write_image(job: Job, stream: IO[bytes], send: Send) -> Summary:
    """The first requested page, or its `job.box`, as a `Picture` in MessagePack."""
    with reading(job, send) as reader:
        (outcome,) = reader.take([Step("render", reader.numbers[0], reader.image, job.box)])
        if not outcome.picture:
            raise DamagedError(outcome.problem)
        stream.write(msgspec.msgpack.encode(outcome.picture))
        return Summary(reader.page_count)


def write_overlays(job: Job, stream: IO[bytes], send: Send) -> Summary:
    from afpdf.organizer.roles.decision import Decision
    from afpdf.organizer.roles.report import role_report
    from afpdf.render.overlay import draw_pages

    decisions: list[Decision] = []
    with reading(job, send) as reader:
        evidence, article = reader.read(decisions)
        send(SideFile("roles.json", msgspec.json.format(msgspec.json.encode(role_report(decisions)))))
        numbers = [page.number for page in article.pages if page.status != "failed"]
        pictures = reader.pictures([Step("render", number, reader.image) for number in numbers])
        made = ((number, picture) for number, picture in zip(numbers, pictures, strict=True) if picture)
        for number, drawn in draw_pages(article, made, reader.workers):
            send(SideFile(f"page-{number}.{drawn.extension}", drawn.data))
        return reader.summary(evidence, article)
