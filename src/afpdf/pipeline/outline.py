"""The task that lists a document's sections, in few enough words for an agent to read them all."""

from __future__ import annotations

from collections.abc import Sequence
from typing import IO

import msgspec

from afpdf.model.sections import Section
from afpdf.pipeline.inputs import describe_pages
from afpdf.pipeline.messages import Job, Send, Summary
from afpdf.pipeline.reader import reading

COLUMNS = ("id", "level", "label", "title", "pages", "characters")
DEFAULT_ROWS = 210  # a row is some 22 tokens, so an outline stays under 5,000


def write_outline(job: Job, stream: IO[bytes], send: Send) -> Summary:
    with reading(job, send) as reader:
        evidence, article = reader.read()
        roots = article.sections()
        listed = _listed(roots, job.depth)
        sections = [section for root in roots for section in root.walk()]
        rows = [_row(section, listed[section.id]) for section in sections if section.id in listed]
        outline: dict[str, object] = {"columns": COLUMNS, "sections": rows}
        if omitted := len(sections) - len(rows):
            outline |= {"omitted": omitted, "hint": "For deeper sections, pass --section with an id, or --depth."}
        stream.write(msgspec.json.encode(outline))
        return reader.summary(evidence, article)


def _listed(roots: Sequence[Section], depth: int | None) -> dict[str, int]:
    """The level of each section to list. Without a `depth`, the top levels and the first sections come first."""
    levels = dict.fromkeys([root.id for root in roots], 1)
    parents = list(roots)
    for parent in parents:
        level = levels[parent.id] + 1
        if level > depth if depth else len(levels) + len(parent.children) > max(DEFAULT_ROWS, len(roots)):
            continue
        levels |= dict.fromkeys([child.id for child in parent.children], level)
        parents += parent.children
    return levels


def _row(section: Section, level: int) -> tuple[str, int, str, str, str, int]:
    pages = describe_pages(range(section.pages[0], section.pages[-1] + 1))
    size = sum(len(part.label) * bool(part.heading) + len(part.title) + len(part.text) for part in section.walk())
    return section.id, level, section.label, section.short_title, pages, size
