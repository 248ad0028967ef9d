"""When each of an archive's images is made. Their order depends on the document alone, never on the number of workers.

A plain page is painted as it is read, or else while the article is organized. An illustrated page waits for the
article, so that its figures can be cut from its image.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from afpdf.engine.image_hints import coloured_strips, is_illustrated, report_reduction
from afpdf.model.article import Article
from afpdf.model.evidence import Evidence
from afpdf.model.picture import ImageSpec, Picture
from afpdf.pipeline.image_budget import ImageBudget
from afpdf.pipeline.messages import Step
from afpdf.pipeline.reader import Reader, figure_steps
from afpdf.pipeline.steps import MAX_STEPS_MEANWHILE, PAGES_PER_HELPER

if TYPE_CHECKING:
    from afpdf.render.doclang.package import ArchiveWriter

# Up to this many pages never wait, since a cold start has them painted while it imports the organizer.
MAX_UNWAITING_PAGES = 2
# A spare core loads and paints about this share of the pages in the time that it takes to organize them all.
SHARE_PER_SPARE_CORE = 0.25


class ArchiveImages:
    """Reads the pages, starting now, and adds their images as `image` says."""

    def __init__(self, reader: Reader, budget: ImageBudget, image: ImageSpec | None) -> None:
        self._reader, self._budget, self._image = reader, budget, image
        self._done: set[int] = set()
        count = len(reader.numbers)
        put_off = min(int(count * SHARE_PER_SPARE_CORE * (reader.workers - 1)), count, MAX_STEPS_MEANWHILE)
        painted = count - put_off if put_off >= PAGES_PER_HELPER else count
        self._outcomes = reader.start(
            Step("read", number, image if place < painted else None, figures_follow=count > MAX_UNWAITING_PAGES)
            for place, number in enumerate(reader.numbers)
        )

    def add(self, writer: ArchiveWriter) -> tuple[Evidence, Article, dict[int, str]]:
        """Returns the part that holds each figure's picture too, by the figure's position in `article.blocks`."""
        reader = self._reader
        evidence = reader.gather(self._outcomes, partial(self._add_page, writer))
        plain, illustrated = self._page_steps(evidence)
        pictures = reader.pictures(plain, meanwhile=True)
        article = reader.organize(evidence)
        for step, picture in zip(plain, pictures, strict=True):
            self._add_page(writer, step.page, picture)
        turns = self._in_turn(illustrated, figure_steps(article, reader.image))
        assets = {}
        for (step, position), picture in zip(turns, reader.pictures([step for step, _ in turns]), strict=True):
            if position is None:
                self._add_page(writer, step.page, picture)
            elif picture and (name := self._budget.add_figure(writer, article, step, picture)):
                assets[position] = name
        return evidence, article, assets

    def _add_page(self, writer: ArchiveWriter, number: int, picture: Picture | None) -> None:
        self._budget.add_page(writer, number, picture)
        self._done.add(number)

    def _page_steps(self, evidence: Evidence) -> tuple[list[Step], dict[int, Step]]:
        """The steps that paint the plain pages that are left, and each illustrated page."""
        plain, illustrated = [], {}
        for page in evidence.pages:
            if not self._image or page.status == "failed":
                continue
            has_artwork = is_illustrated(page)
            if has_artwork or page.number not in self._done:
                self._reader.diagnostics += report_reduction(page, self._image)
                step = Step("render", page.number, self._image, coloured=coloured_strips(page))
                if has_artwork:
                    illustrated[page.number] = step
                else:
                    plain.append(step)
        return plain, illustrated

    def _in_turn(self, pages: dict[int, Step], figures: dict[int, Step]) -> list[tuple[Step, int | None]]:
        """Page by page, the step for its image unless that is done, and those for its figures with their positions."""
        turns: list[tuple[Step, int | None]] = [(step, None) for step in pages.values() if step.page not in self._done]
        for position, step in figures.items():
            whole = pages.get(step.page)
            if whole and step.action == "render" and step.image == whole.image:
                step = replace(step, action="cut", coloured=whole.coloured)
            turns.append((step, position))
        return sorted(turns, key=lambda turn: turn[0].page)
