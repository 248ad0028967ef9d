"""The organized document. Users find the kinds of block here too."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.blocks import *  # noqa: F403
from afpdf.model.blocks import Block as Block
from afpdf.model.blocks import Furniture as Furniture
from afpdf.model.blocks import Hidden as Hidden
from afpdf.model.blocks import walk as walk
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Metadata, PageStatus
from afpdf.model.front_matter import FrontMatter, Reference
from afpdf.model.sections import Section
from afpdf.render.plain import blocks_text
from afpdf.render.section_names import find_section
from afpdf.render.sections import build_sections


class PageInfo(Struct, frozen=True, omit_defaults=True):
    """A processed page."""

    number: int
    width_pt: float
    height_pt: float
    status: PageStatus
    label: str = ""


class Article(Struct, omit_defaults=True):
    """Blocks in reading order, with furniture and hidden text beside them.

    No block starts on an earlier page than the block before it. A float or footnote follows the paragraph
    it interrupts, so it may lie on an earlier page than that paragraph's end.
    """

    page_count: int
    pages: list[PageInfo]
    blocks: list[Block]
    furniture: list[Furniture] = []
    hidden: list[Hidden] = []
    metadata: Metadata = Metadata()
    diagnostics: list[Diagnostic] = []  # the organizer's own; the engine's are in the evidence
    front_matter: FrontMatter = FrontMatter()
    references: list[Reference] = []

    def text(self, *, page_markers: bool = False) -> str:
        """The body as plain text, with a blank line between blocks."""
        return blocks_text(self.blocks, page_markers=page_markers)

    def sections(self) -> list[Section]:
        """The outline as a tree of sections and provisions."""
        return build_sections(self.blocks)

    def section(self, name: str) -> Section:
        """The section with this label, title or id. A list item in it is named as in "2.12(d)"."""
        return find_section(self.sections(), str(name))

    def excerpt(self, name: str) -> Article:
        """That section and all beneath it, as an article of its own. Blocks keep their ids."""
        section = self.section(name)
        pages = range(section.pages[0], section.pages[-1] + 1)
        ids = {part.id for part in walk(section.all_blocks())}
        return replace(
            self,
            references=[reference for reference in self.references if reference.block in ids],
            pages=[page for page in self.pages if page.number in pages],
            blocks=section.all_blocks(),
            furniture=[block for block in self.furniture if block.regions[0].page in pages],
            hidden=[block for block in self.hidden if block.regions[0].page in pages],
        )
