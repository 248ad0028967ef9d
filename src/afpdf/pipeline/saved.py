"""Save a result as JSON, and load its evidence again. Neither needs the engine."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import IO

import msgspec

from afpdf.model.errors import InvalidResultError
from afpdf.model.evidence import Evidence
from afpdf.model.result import FORMAT_VERSION, Image, OutlineEntry, Report, Result
from afpdf.model.sections import Section
from afpdf.pipeline.evidence_checks import check_evidence
from afpdf.pipeline.messages import Job, Send, Summary
from afpdf.pipeline.summary import summarize
from afpdf.render.plain import blocks_text

SAVE_HINT = "Save one with `afpdf extract in.pdf --set output.basic=true`."
_C1_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")  # JSON allows these bare, and a terminal would act on them


class Saved(msgspec.Struct):
    """What is read of a report, bare or inside the command line's result event or its error for failed pages."""

    format_version: int | None = None
    basic: msgspec.Raw = msgspec.Raw(b"null")
    images: msgspec.Raw = msgspec.Raw(b"[]")
    result: Saved | None = None
    error: Saved | None = None


def to_json(result: Result, *, basic: bool = True, page_markers: bool = False) -> bytes:
    """`result` as `afpdf export --json` saves it. With `basic`, it can be organized again."""
    article = result.article
    numbers = {page.number for page in article.pages}
    positions = {id(block): position for position, block in enumerate(article.blocks)}

    def entry(section: Section) -> OutlineEntry:
        blocks = [positions[id(block)] for block in section.blocks if id(block) in positions]
        children = [entry(child) for child in section.children]
        return OutlineEntry(
            section.id, section.label, section.title, section.level, section.pages, blocks, section.text, children
        )

    report = Report(
        format_version=FORMAT_VERSION,
        page_count=result.page_count,
        metadata=result.metadata,
        pages=result.pages,
        diagnostics=result.diagnostics,
        text=blocks_text(article.blocks, page_markers=page_markers),
        sections=[entry(section) for section in article.sections()],
        blocks=article.blocks,
        furniture=article.furniture,
        hidden=article.hidden,
        annotations=[annotation for annotation in result.annotations if annotation.page in numbers],
        front_matter=result.front_matter,
        references=result.references,
        images=result.images or None,
        basic=result.basic if basic else None,
    )
    return _C1_CONTROL.sub(lambda match: b"\\u00%02x" % match[0][1], msgspec.json.encode(report)) + b"\n"


def load(content: bytes | Path) -> tuple[Evidence, list[Image]]:
    """The checked evidence of a saved result, and its images."""
    data = content.read_bytes() if isinstance(content, Path) else content
    try:
        saved = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=Saved)
        saved = (saved.error or saved).result or saved
        if saved.format_version not in range(1, FORMAT_VERSION + 1):  # all have the same evidence
            raise ValueError(f"its format_version is {saved.format_version}, and afpdf reads 1 to {FORMAT_VERSION}")
        evidence = msgspec.json.decode(saved.basic, type=Evidence | None)
        if evidence is None:
            raise ValueError("it holds no evidence under `basic`")
        check_evidence(evidence)
        return evidence, msgspec.json.decode(saved.images, type=list[Image])
    except (ValueError, RecursionError) as error:
        raise InvalidResultError(f"This is not a saved result that can be organized: {error}. {SAVE_HINT}") from None


def write_organized(job: Job, stream: IO[bytes], send: Send) -> Summary:
    from afpdf.organizer.run import build_article

    evidence, images = load(job.input.content)
    article = build_article(evidence, job.options.processing, job.options.limits)
    summary = summarize(evidence, article)
    result = Result(evidence, article, images, summary.diagnostics)
    stream.write(to_json(result, basic=job.options.output.basic, page_markers=job.options.output.page_markers))
    return summary
