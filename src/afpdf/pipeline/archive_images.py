"""When each of an archive's images is made. Their order depends on the document alone, never on the number of workers.

A plain page is painted as it is read, or by the spare cores while the article is organized. An illustrated page waits
for the article, so that its figures can be cut from its image.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from afpdf.engine.image_hints import coloured_strips, is_illustrated, report_reduction
from afpdf.isolation.worker import meanwhile
from afpdf.model.article import Article
from afpdf.model.evidence import Evidence, Page
from afpdf.model.picture import ImageSpec
from afpdf.pipeline.image_budget import ImageBudget
from afpdf.pipeline.messages import Step
from afpdf.pipeline.reader import Reader, figure_steps

if TYPE_CHECKING:
    from afpdf.render.doclang.package import ArchiveWriter

# A spare core loads and paints about this share of the pages in the time that it takes to organize them all.
SHARE_PER_SPARE_CORE = 0.5
MIN_LATE_PAGES = 8  # fewer do not repay a helper's start and loading each page again


class ArchiveImages:
    """Reads the pages, starting now, and adds their images as `image` says."""

    def __init__(self, reader: Reader, budget: ImageBudget, image: ImageSpec | None) -> None:
        self._reader, self._budget, self._image = reader, budget, image
        late = int(len(reader.numbers) * SHARE_PER_SPARE_CORE * (reader.workers - 1))
        self._late = set(reader.numbers[-late:] if late >= MIN_LATE_PAGES else ())
        self._outcomes = reader.take(
            [Step("read", n, None if n in self._late else image, figures_follow=True) for n in reader.numbers]
        )

    def add(self, writer: ArchiveWriter) -> tuple[Evidence, Article, dict[int, str]]:
        """Returns the part that holds each figure's picture too, by the figure's position in `article.blocks`."""
        reader = self._reader
        pages = reader.gather(self._outcomes, partial(self._budget.add_page, writer))
        illustrated = self._painting(filter(is_illustrated, pages))
        late = self._painting(page for page in pages if page.number in self._late and page.number not in illustrated)
        with meanwhile(partial(self._add_pages, writer, list(late.values()))) if late else nullcontext():
            evidence = reader.evidence(pages)
            article = reader.organize(evidence)
        turns = _in_turn(illustrated, figure_steps(article, reader.image))
        assets = {}
        for (step, position), picture in zip(turns, reader.pictures([step for step, _ in turns]), strict=True):
            if position is None:
                self._budget.add_page(writer, step.page, picture)
            elif picture and (name := self._budget.add_figure(writer, article, step, picture)):
                assets[position] = name
        return evidence, article, assets

    def _add_pages(self, writer: ArchiveWriter, steps: list[Step]) -> None:
        for step, picture in zip(steps, self._reader.pictures(steps, busy=True), strict=True):
            self._budget.add_page(writer, step.page, picture)

    def _painting(self, pages: Iterable[Page]) -> dict[int, Step]:
        """The step that paints each page."""
        steps = {}
        for page in pages:
            if self._image and page.status != "failed":
                self._reader.diagnostics += report_reduction(page, self._image)
                steps[page.number] = Step("render", page.number, self._image, coloured=coloured_strips(page))
        return steps


def _in_turn(pages: dict[int, Step], figures: dict[int, Step]) -> list[tuple[Step, int | None]]:
    """Page by page, the step for its image if that waited, and those for its figures with their positions."""
    turns: list[tuple[Step, int | None]] = [(step, None) for step in pages.values()]
    for position, step in figures.items():
        whole = pages.get(step.page)
        if whole and step.action == "render" and step.image == whole.image:
            step = replace(step, action="cut", coloured=whole.coloured)
        turns.append((step, position))
    return sorted(turns, key=lambda turn: turn[0].page)
