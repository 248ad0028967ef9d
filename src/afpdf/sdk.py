"""The functions that Python callers use.

A `source` is a path, bytes or a binary file. `options` is an `Options`, or a mapping that is nested or keyed by dot
paths. `pages` is a number, several numbers or a string such as `"1-3,7"`, counted from 1.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from afpdf.isolation.launch import launcher
from afpdf.model.article import Article
from afpdf.model.errors import NoTextLayerError, PartialResultWarning, UsageError
from afpdf.model.evidence import Evidence, PageStatus
from afpdf.model.geometry import Box
from afpdf.model.options import Limits, Options, Processing
from afpdf.model.picture import Picture
from afpdf.model.result import Result
from afpdf.pipeline.inputs import Pages, Source, describe_pages, to_box, to_input, to_ranges
from afpdf.pipeline.messages import Job, Summary, Task
from afpdf.pipeline.remote import Cancellation
from afpdf.pipeline.run import JobRunner
from afpdf.settings import OptionsLike, resolve

__all__ = [
    "IsolatedParser",
    "extract",
    "extract_in_process",
    "extract_text",
    "load_evidence",
    "organize",
    "render_page",
    "to_doclang",
    "to_doclang_bytes",
]


def extract(source: Source, options: OptionsLike = None, *, pages: Pages = None, password: str | None = None) -> Result:
    """Read a PDF in a worker process, so that a bad file costs this call and nothing more."""
    return _extract(new_job("result", source, resolve(options), pages, password))


def extract_in_process(
    source: Source, options: OptionsLike = None, *, pages: Pages = None, password: str | None = None
) -> Result:
    """`extract` for trusted input. A native crash ends this process, and time and memory are not limited.

    PDFium is not thread-safe: if another thread uses pypdfium2 during this call, the interpreter can crash.
    """
    run = JobRunner(new_job("result", source, resolve(options), pages, password))
    run.in_process()
    return msgspec.msgpack.decode(run.output(), type=Result)


class IsolatedParser:
    """`extract` for services. Its `limits`, when given, hold for every call. Threads and tasks may share it."""

    def __init__(self, limits: Limits | None = None) -> None:
        self._changes = {} if limits is None else {"limits": resolve({"limits": limits}).limits}
        launcher.warm_up()

    def parse(
        self, source: Source, options: OptionsLike = None, *, pages: Pages = None, password: str | None = None
    ) -> Result:
        return extract(source, resolve(options, self._changes), pages=pages, password=password)

    async def parse_async(
        self, source: Source, options: OptionsLike = None, *, pages: Pages = None, password: str | None = None
    ) -> Result:
        """`parse` off the event loop. Cancelling it ends the worker."""
        import asyncio

        cancellation = Cancellation()

        def parse() -> Result:
            return _extract(new_job("result", source, resolve(options, self._changes), pages, password), cancellation)

        try:
            return await asyncio.to_thread(parse)
        finally:
            cancellation.cancel()


def extract_text(
    source: Source,
    pages: Pages = None,
    *,
    options: OptionsLike = None,
    password: str | None = None,
    section: str | None = None,
) -> str:
    """The body text, or that of one `section`, with a line `[page N]` where the page changes.

    Raises `NoTextLayerError` when the pages hold no text, and warns when only some of them cannot be read.
    """
    job = new_job("text", source, resolve(options, {"output.page_markers": True}), pages, password)
    run = JobRunner(replace(job, section=None if section is None else str(section)))
    summary = run.isolated()
    text = run.output().decode().removesuffix("\n")
    if not text:
        warn_of(summary, "failed")
        remedy = "Set ocr.mode=missing to read scans by OCR, or pass afpdf.render_page's images to a vision model."
        raise NoTextLayerError(f"The requested pages hold no text. {remedy}", summary.page_count)
    warn_of(summary, "failed", "scanned", "unreadable_text")
    return text


def to_doclang(
    path: Source,
    options: OptionsLike = None,
    *,
    pages: Pages = None,
    password: str | None = None,
    lists: bool | None = None,
    tables: bool | None = None,
    pages_with_tables: Iterable[int] | None = None,
    name: str | None = None,
) -> bytes:
    """The bytes of a DocLang archive. Warns when pages failed.

    `lists`, `tables` and `pages_with_tables` override those of `options.processing`. `name` is the file name that
    the archive records for its source.
    """
    switches: dict[str, Any] = {"lists": lists, "tables": tables}
    if pages_with_tables is not None:
        switches["pages_with_tables"] = list(pages_with_tables)
    changes = {"processing": {key: value for key, value in switches.items() if value is not None}}
    run = JobRunner(new_job("doclang", path, resolve(options, changes), pages, password, name))
    warn_of(run.isolated(), "failed")
    return run.output()


def to_doclang_bytes(
    data: bytes,
    options: OptionsLike = None,
    *,
    pages: Pages = None,
    password: str | None = None,
    lists: bool | None = None,
    tables: bool | None = None,
    pages_with_tables: Iterable[int] | None = None,
    name: str | None = None,
) -> bytes:
    """`to_doclang` for a PDF in memory."""
    return to_doclang(
        data,
        options,
        pages=pages,
        password=password,
        lists=lists,
        tables=tables,
        pages_with_tables=pages_with_tables,
        name=name,
    )


def render_page(
    source: Source,
    page: int,
    box: Box | Sequence[float] | None = None,
    *,
    options: OptionsLike = None,
    password: str | None = None,
) -> Picture:
    """An image of a page, or of a box on it, as `options.images` says. A box is in points from the top left."""
    if page is None or isinstance(page, Iterable):
        raise UsageError("page must be one number.")
    run = JobRunner(replace(new_job("render", source, resolve(options), page, password), box=to_box(box)))
    run.isolated()
    return msgspec.msgpack.decode(run.output(), type=Picture)


def organize(basic: Evidence, processing: Processing | None = None, limits: Limits | None = None) -> Article:
    """Organize evidence again, with neither the PDF nor the engine."""
    from afpdf.organizer.run import build_article

    if not isinstance(basic, Evidence):
        raise UsageError("basic must be evidence: `result.basic`, or what afpdf.load_evidence returns.")
    options = resolve({"processing": processing or {}, "limits": limits or {}})
    return build_article(basic, options.processing, options.limits)


def load_evidence(source: Source) -> Evidence:
    """The evidence in a result saved by `to_json`, or by the command line with `output.basic=true`."""
    from afpdf.pipeline.saved import load

    return load(to_input(source, Limits()).content)[0]


def new_job(
    task: Task, source: Source, options: Options, pages: Pages, password: str | None, name: str | None = None
) -> Job:
    if not isinstance(password, str | None):
        raise UsageError("password must be a string.")
    return Job(task, to_input(source, options.limits, name), options, to_ranges(pages), password)


def _extract(job: Job, cancellation: Cancellation | None = None) -> Result:
    run = JobRunner(job, cancellation=cancellation)
    run.isolated()
    return msgspec.msgpack.decode(run.output(), type=Result)


def warn_of(summary: Summary, *statuses: PageStatus) -> None:
    missing = [f"{describe_pages(pages)} ({status})" for status in statuses if (pages := summary.pages_with(status))]
    losses = {"content_damaged": "in part", "ocr_failed": "OCR failed"}
    missing += [f"{describe_pages(d.pages)} ({losses[d.code]})" for d in summary.diagnostics if d.code in losses]
    if missing:
        message = f"The text of these pages is missing: {'; '.join(missing)}. afpdf.extract gives the diagnostics."
        warnings.warn(message, PartialResultWarning, stacklevel=3)
