"""An article's outline as a tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from afpdf.model.article import Block, Footnote, Heading, Paragraph, Text, walk
from afpdf.model.plain import blocks_text


class Section(Struct):
    """A section or provision. `blocks` and `text` are its own; `pages` also covers its `children`.

    A heading is given by `label` and `title` and is not among the blocks. A run-in provision has no title,
    and its first block opens with its label. What precedes the first heading is a section of level 0.
    """

    label: str
    title: str
    level: int
    pages: list[int]
    blocks: list[Block]
    text: str
    children: list[Section]

    def walk(self) -> Iterator[Section]:
        """This section, then all those within it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()


def build_sections(blocks: Sequence[Block]) -> list[Section]:
    roots: list[Section] = []
    path: list[Section] = []
    owners: dict[int, Section] = {}  # footnote id → the section that calls it
    for block in blocks:
        if section := _opened_by(block) or (None if path else Section("", "", 0, [], [], "", [])):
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
                owners.update({run.note: owner for run in part.runs if run.note})
    for root in roots:
        _finish(root)
    return roots


def _opened_by(block: Block) -> Section | None:
    if isinstance(block, Heading):
        rest = "".join([run.text for run in block.runs]).partition(block.label)[2] if block.label else None
        title = block.text if rest is None else block.text[len(block.text) - len(rest) :].lstrip(" .:–—-|")
        return Section(block.label, title, block.level, [], [], "", [])
    if isinstance(block, Paragraph) and block.level:
        return Section(block.label, "", block.level, [], [], "", [])
    return None


def _finish(section: Section) -> None:
    for child in section.children:
        _finish(child)
    section.pages = sorted({*section.pages, *(page for child in section.children for page in child.pages)})
    section.text = blocks_text(section.blocks).strip("\n")
