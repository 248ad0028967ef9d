"""Group an article's blocks into sections, each with its plain text."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.blocks import Block, Footnote, Heading, Paragraph, Text, Title, walk
from afpdf.model.sections import Section, section_id
from afpdf.render.plain import blocks_text, text_with_strikes


def build_sections(blocks: Sequence[Block]) -> list[Section]:
    roots: list[Section] = []
    path: list[Section] = []
    owners: dict[int, Section] = {}  # footnote id → the section that calls it
    for block in blocks:
        if isinstance(block, Title) and path and path[-1].level:
            path.clear()  # it is no part of a sidebar that comes before it
        if section := _opened_by(block) or (None if path else Section("", "", 0, [], [], "", [], section_id(block))):
            while path and not 0 < path[-1].level < section.level:
                path.pop()
            (path[-1].children if path else roots).append(section)
            path.append(section)
        owner = owners.get(block.id, path[-1]) if isinstance(block, Footnote) else path[-1]
        if not isinstance(block, Heading):
            owner.blocks.append(block)
        owner.pages += block.pages
        for part in walk([block]):
            if isinstance(part, Text):
                owners.update({run.note: owner for run in part.runs if run.note is not None})
    for root in roots:
        _finish(root)
    return roots


def _opened_by(block: Block) -> Section | None:
    if isinstance(block, Heading):
        return Section(block.label, _title(block), block.level, [], [], "", [], section_id(block), block)
    if isinstance(block, Paragraph) and block.level:
        return Section(block.label, "", block.level, [], [], "", [], section_id(block))
    return None


def _title(heading: Heading) -> str:
    """What follows the label. A label that is struck out stays in the title, which can show that."""
    title = text_with_strikes(heading)
    if not heading.label:
        return title
    end = len("".join([run.text for run in heading.runs]).partition(heading.label)[0]) + len(heading.label)
    return title[end:].lstrip(" .:–—-|") if title[:end] == heading.text[:end] else title


def _finish(section: Section) -> None:
    for child in section.children:
        _finish(child)
    section.pages = sorted({*section.pages, *(page for child in section.children for page in child.pages)})
    section.text = blocks_text(section.blocks).strip("\n")
