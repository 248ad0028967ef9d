"""An article's outline as a tree."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from afpdf.model.blocks import Block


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
