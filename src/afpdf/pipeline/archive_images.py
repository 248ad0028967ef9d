"""When each of an archive's images is made. Their order depends on the document alone, never on the number of workers.

A plain page is painted as it is read. An illustrated page waits for the article, so that its figures can be cut from
its image.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from afpdf.engine.image_hints import coloured_strips, is_illustrated, report_reduction
from afpdf.model.article import Article
from afpdf.model.evidence import Evidence
from afpdf.model.picture import ImageSpec
from afpdf.pipeline.image_budget import ImageBudget
from afpdf.pipeline.messages import Step
from afpdf.pipeline.reader import Reader, figure_steps

if TYPE_CHECKING:
    from afpdf.render.doclang.package import ArchiveWriter


class ArchiveImages:
    """Reads the pages, starting now, and adds their images as `image` says."""

    def __init__(self, reader: Reader, budget: ImageBudget, image: ImageSpec | None) -> None:
        self._reader, self._budget, self._image = reader, budget, image
        self._outcomes = reader.take([Step("read", number, image, figures_follow=True) for number in reader.numbers])

    def add(self, writer: ArchiveWriter) -> tuple[Evidence, Article, dict[int, str]]:
        """Returns the part that holds each figure's picture too, by the figure's position in `article.blocks`."""
        reader = self._reader
        evidence = reader.gather(self._outcomes, partial(self._budget.add_page, writer))
        article = reader.organize(evidence)
        turns = _in_turn(self._waiting_pages(evidence), figure_steps(article, reader.image))
        assets = {}
        for (step, position), picture in zip(turns, reader.pictures([step for step, _ in turns]), strict=True):
            if position is None:
                self._budget.add_page(writer, step.page, picture)
            elif picture and (name := self._budget.add_figure(writer, article, step, picture)):
                assets[position] = name
        return evidence, article, assets

    def _waiting_pages(self, evidence: Evidence) -> dict[int, Step]:
        """The step that paints each illustrated page."""
        steps = {}
        for page in evidence.pages:
            if self._image and is_illustrated(page):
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
