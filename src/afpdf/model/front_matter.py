"""What a document prints about itself and about the works that it cites. Nothing here is guessed or looked up."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from afpdf.model.blocks import Region

Fact = Literal["title", "affiliations", "abstract", "keywords", "doi", "arxiv_id"]


class FactSource(Struct, frozen=True):
    """Where a fact is printed. `block` is the `id` of a block, of a part of one, or of furniture."""

    block: int
    regions: list[Region]


class Author(Struct, frozen=True):
    """A name as printed, without marks and degrees. `regions` are the boxes of the name itself."""

    name: str
    affiliations: list[str]
    block: int
    regions: list[Region]


class FrontMatter(Struct, frozen=True):
    """A fact that is not printed, or was not found, is empty and has no `sources`."""

    title: str = ""
    authors: list[Author] = []
    abstract: str = ""
    keywords: list[str] = []
    doi: str = ""
    arxiv_id: str = ""
    sources: dict[Fact, list[FactSource]] = {}


class Reference(Struct, frozen=True):
    """An entry of a list of references. `text` is what follows the `label`, such as "[12]", if it has one."""

    label: str
    text: str
    year: int | None
    doi: str
    block: int
    regions: list[Region]
