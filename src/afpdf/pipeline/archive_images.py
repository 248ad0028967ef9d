"""When each of an archive's images is made. Their order depends on the document alone, never on the number of workers.

A plain page is painted as it is read, or else while the article is organized. An illustrated page waits for the
article, so that its figures can be cut from its image.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from afpdf.engine.colour import coloured_strips
from afpdf.engine.document import is_illustrated, report_reduction
from afpdf.model.article import Article
from afpdf.model.evidence import Evidence, Page
from afpdf.model.picture import ImageSpec, Picture
from afpdf.pipeline.archive_room import Room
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

    def __init__(self, reader: Reader, room: Room, image: ImageSpec | None) -> None:
        self._reader, self._room, self._image = reader, room, image
        count = len(reader.numbers)
        put_off = min(int(count * SHARE_PER_SPARE_CORE * (reader.workers - 1)), count, MAX_STEPS_MEANWHILE)
        painted = count - put_off if put_off >= PAGES_PER_HELPER else count
        self._outcomes = reader.start(
            Step("read", number, image if place < painted else None, figures_follow=count > MAX_UNWAITING_PAGES)
            for place, number in enumerate(reader.numbers)
        )

    def add(self, writer: ArchiveWriter) -> tuple[Evidence, Article, dict[int, str]]:
        """Returns the part that holds each figure's picture too, by the figure's position in `article.blocks`."""
        reader, room = self._reader, self._room
        done: set[int] = set()

        def add_page(number: int, picture: Picture | None) -> None:
            room.add_page(writer, number, picture)
            done.add(number)

        evidence = reader.gather(self._outcomes, add_page)
        waiting = [
            page for page in evidence.pages if self._image and page.status != "failed" and page.number not in done
        ]
        plain = [self._step_for(page) for page in waiting if not is_illustrated(page)]
        illustrated = [self._step_for(page) for page in waiting if is_illustrated(page)]
        pictures = reader.pictures(plain, meanwhile=True)
        article = reader.organize(evidence)
        for step, picture in zip(plain, pictures, strict=True):
            add_page(step.page, picture)
        turns = _in_turn(illustrated, figure_steps(article, reader.image))
        assets = {}
        for (step, position), picture in zip(turns, reader.pictures([step for step, _ in turns]), strict=True):
            if position is None:
                add_page(step.page, picture)
            elif picture and (name := room.add_figure(writer, article, step, picture)):
                assets[position] = name
        return evidence, article, assets

    def _step_for(self, page: Page) -> Step:
        assert self._image
        self._reader.diagnostics += report_reduction(page, self._image)
        return Step("render", page.number, self._image, coloured=coloured_strips(page))


def _in_turn(pages: list[Step], figures: dict[int, Step]) -> list[tuple[Step, int | None]]:
    """Page by page, the step for its image and then those for its figures, each with its figure's position."""
    turns: list[tuple[Step, int | None]] = [(step, None) for step in pages]
    by_page = {step.page: step for step in pages}
    for position, step in figures.items():
        whole = by_page.get(step.page)
        if whole and step.action == "render" and step.image == whole.image:
            step = replace(step, action="cut", coloured=whole.coloured)
        turns.append((step, position))
    return sorted(turns, key=lambda turn: turn[0].page)
