"""The result of an extraction, in memory and as saved JSON."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from afpdf.model.article import Article, Block, Furniture, Hidden, PageInfo
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Annotation, Evidence, Metadata
from afpdf.model.front_matter import FrontMatter, Reference
from afpdf.model.geometry import Box
from afpdf.model.picture import ImageFormat

FORMAT_VERSION = 2  # rises when a saved result can no longer be read as it was meant


class Placement(Struct, frozen=True, omit_defaults=True):
    """Where an image shows. `index` is the `PlacedImage.index` of a bitmap, which `Figure.image` refers to."""

    page: int
    box: Box
    index: int | None = None


class Image(Struct):
    """A bitmap of the PDF or a rendered page. An image that shows several times is held once."""

    kind: Literal["embedded", "page"]
    format: ImageFormat
    width_px: int
    height_px: int
    placements: list[Placement]
    data: bytes


class Result(Struct):
    """Everything about one document. `diagnostics` holds those of every stage."""

    basic: Evidence
    article: Article
    images: list[Image]
    diagnostics: list[Diagnostic]

    @property
    def metadata(self) -> Metadata:
        return self.article.metadata

    @property
    def front_matter(self) -> FrontMatter:
        """The printed title, and a paper's authors, abstract, keywords and identifiers."""
        return self.article.front_matter

    @property
    def references(self) -> list[Reference]:
        """The entries of the document's lists of references, in order."""
        return self.article.references

    @property
    def page_count(self) -> int:
        """Pages in the document, requested or not."""
        return self.article.page_count

    @property
    def pages(self) -> list[PageInfo]:
        """The processed pages, each with its `status`."""
        return self.article.pages

    @property
    def annotations(self) -> list[Annotation]:
        """Comments, highlights and other additions to the processed pages, page by page."""
        return [annotation for page in self.basic.pages for annotation in page.annotations]

    def __repr__(self) -> str:
        counts = f"{len(self.pages)} of {self.page_count} pages, {len(self.article.blocks)} blocks"
        return f"<Result: {counts}, {len(self.images)} images, {len(self.diagnostics)} diagnostics>"


class OutlineEntry(Struct):
    """A section or provision. `blocks` are positions in the report's `blocks`."""

    id: str
    label: str
    title: str
    level: int
    pages: list[int]
    blocks: list[int]
    text: str
    children: list[OutlineEntry]


class Report(Struct, omit_defaults=True):
    """A result as JSON: what `afpdf extract` returns and `afpdf export --json` saves."""

    format_version: int
    page_count: int
    metadata: Metadata
    pages: list[PageInfo]
    diagnostics: list[Diagnostic]
    text: str
    sections: list[OutlineEntry]
    blocks: list[Block]
    furniture: list[Furniture]
    hidden: list[Hidden]
    annotations: list[Annotation] | None = None  # always written, but older reports lack it
    front_matter: FrontMatter | None = None  # likewise
    references: list[Reference] | None = None  # likewise
    images: list[Image] | None = None
    basic: Evidence | None = None
