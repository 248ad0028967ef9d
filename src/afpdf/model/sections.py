"""An article's outline as a tree."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from afpdf.model.blocks import Block, Heading, Located

SHORT_TITLE_CHARS = 80  # about a printed line
OPENING_CHARS = 40  # enough of a text to tell what it is about


def section_id(opening: Located) -> str:
    """The sign keeps an id apart from a section's number."""
    return f"@{opening.id}"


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
    id: str = ""  # "@" and the id of its heading or first block
    heading: Heading | None = None

    @property
    def short_title(self) -> str:
        """The title, cut if it is long, or else the first words of the text."""
        if self.title or self.heading:
            text, most = self.title, SHORT_TITLE_CHARS
        else:
            text, most = self.text.removeprefix(self.label)[: 2 * OPENING_CHARS], OPENING_CHARS
        text = " ".join(text.split())
        return text if len(text) <= most else f"{text[:most].rsplit(' ', 1)[0]}…"

    def all_blocks(self) -> list[Block]:
        """Its heading and blocks, then those of all sections within it."""
        return [block for part in self.walk() for block in (part.heading, *part.blocks) if block]

    def walk(self) -> Iterator[Section]:
        """This section, then all those within it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()
