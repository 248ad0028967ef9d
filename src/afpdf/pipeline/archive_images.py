"""When each of an archive's images is made. The order depends on the document alone, never on the number of workers.

Plain pages are painted while the article is organized. Illustrated ones wait for it, so that their figures can be cut
from the page's image.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from afpdf.engine.colour import has_grey_content
from afpdf.engine.document import report_reduction
from afpdf.model.article import Article
from afpdf.model.evidence import Evidence, Page
from afpdf.model.picture import ImageSpec
from afpdf.pipeline.archive_room import Room
from afpdf.pipeline.messages import Step
from afpdf.pipeline.reader import Reader, figure_steps

if TYPE_CHECKING:
    from afpdf.render.doclang.package import ArchiveWriter

# Graphics that cover less of a page are icons and logos. Should one be a figure, painting it again is quick.
MIN_ILLUSTRATED_SHARE = 0.02


def organize_and_paint(
    reader: Reader, room: Room, writer: ArchiveWriter, evidence: Evidence, image: ImageSpec | None
) -> tuple[Article, dict[int, str]]:
    """Add the figures' pictures and, as `image`, the pages. Returns the article, and the figures' parts by position."""
    plain: list[Step] = []
    illustrated: dict[int, Step] = {}
    for page in evidence.pages:
        if image and page.status != "failed":
            reductions = list(report_reduction(page, image))
            reader.diagnostics += reductions
            step = Step("render", page.number, image, grey=has_grey_content(page))
            if image == reader.image and not reductions and _is_illustrated(page):
                illustrated[page.number] = step
            else:
                plain.append(step)
    organized = reader.organizing(evidence) if plain else partial(reader.organize, evidence)
    for step, picture in zip(plain, reader.pictures(plain), strict=True):
        room.add_page(writer, step.page, picture)
    article = organized()
    turns = _in_turn(illustrated, figure_steps(article, reader.image))
    assets = {}
    for (step, position), picture in zip(turns, reader.pictures([step for step, _ in turns]), strict=True):
        if position is None:
            room.add_page(writer, step.page, picture)
        elif picture and (name := room.add_figure(writer, article, step, picture)):
            assets[position] = name
    return article, assets


def _is_illustrated(page: Page) -> bool:
    area = sum(thing.box.area for things in (page.images, page.drawings) for thing in things)
    return area >= MIN_ILLUSTRATED_SHARE * page.width_pt * page.height_pt


def _in_turn(pages: dict[int, Step], figures: dict[int, Step]) -> list[tuple[Step, int | None]]:
    """Page by page, the step for its image and then those for its figures, each with its figure's position."""
    turns: list[tuple[Step, int | None]] = [(step, None) for step in pages.values()]
    for position, step in figures.items():
        if step.action == "render" and step.page in pages:
            step = replace(step, action="cut", grey=pages[step.page].grey)
        turns.append((step, position))
    return sorted(turns, key=lambda turn: turn[0].page)
