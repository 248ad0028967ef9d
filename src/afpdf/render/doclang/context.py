"""What the elements of one document share: the coordinate grid, thread ids and footnote anchors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count

from afpdf.model.article import Article, Footnote, PageInfo, Region, Run, Text
from afpdf.model.geometry import Box, union
from afpdf.model.powers import spelled
from afpdf.render.doclang import inline
from afpdf.render.runs import called_notes, without_jumps

Fragment = tuple[int, str]  # a page number, and an element that lies on that page

DEFAULT_RESOLUTION = (512, 512)  # DocLang's own, for a document in which no page was processed


def page_size(page: PageInfo) -> tuple[int, int]:
    return max(round(page.width_pt), 1), max(round(page.height_pt), 1)


class Context:
    """DocLang has one grid for all pages. It is the commonest page size in points; other pages are scaled onto it."""

    def __init__(self, article: Article, *, styles: bool = True, locate_cells: bool = True) -> None:
        numbers: dict[tuple[int, int], list[int]] = {}  # of the pages of each size
        for page in article.pages:
            numbers.setdefault(page_size(page), []).append(page.number)
        self.resolution = width, height = max(numbers, key=lambda size: len(numbers[size]), default=DEFAULT_RESOLUTION)
        self._scales = {
            number: (width / size[0], height / size[1])
            for size in numbers
            if size != self.resolution
            for number in numbers[size]
        }
        self.styles, self.locate_cells = styles, locate_cells
        self._thread_ids = count(1)
        self._anchors = {note.id: next(self._thread_ids) for note in called_notes(article.blocks)}
        self._unclaimed = dict(self._anchors)

    def thread(self, block: object = None) -> str:
        """A new thread, or the one at which a footnote's calls point."""
        anchor = self._unclaimed.pop(block.id, None) if type(block) is Footnote else None
        return f'<thread thread_id="{anchor or next(self._thread_ids)}"/>'

    def is_called(self, block: Text) -> bool:
        return type(block) is Footnote and block.id in self._anchors

    def body(self, runs: Sequence[Run], rtl: bool = False, *, jumps: bool = False) -> str:
        """Only with `jumps` does text link to other pages: in running text, such links would cut every citation out."""
        if not self.styles:
            return inline.literal(inline.flat(runs))
        return inline.body(runs if jumps else without_jumps(runs), self._anchors, rtl)

    def location(self, page: int, box: Box) -> str:
        x0, y0, x1, y1 = self._on_grid(page, box)
        return f'<location value="{x0}"/><location value="{y0}"/><location value="{x1}"/><location value="{y1}"/>'

    def location_on(self, page: int, regions: Iterable[Region]) -> str:
        """The location around those of `regions` that lie on `page`; nothing if none does."""
        boxes = [region.box for region in regions if region.page == page]
        return self.location(page, union(boxes)) if boxes else ""

    def extra_region(self, region: Region, **attributes: int) -> str:
        """A region for which DocLang has no place, because Docling needs the text in one piece."""
        box = " ".join(map(str, self._on_grid(region.page, region.box)))
        return inline.empty_element("afpdf:region", **attributes, page=region.page, box=box, start=region.start)

    def caption(self, caption: Text | None, page: int) -> str:
        """A caption for the head of a float on `page`, wherever it is printed."""
        if caption is None:
            return ""
        elsewhere = "".join(self.extra_region(region) for region in caption.regions if region.page != page)
        head = self.location_on(page, caption.regions) + custom(elsewhere)
        return f"<caption>{head}{self.body(spelled(caption.runs), caption.rtl)}</caption>"

    def _on_grid(self, page: int, box: Box) -> tuple[int, int, int, int]:
        width, height = self.resolution
        x0, y0, x1, y1 = box
        if page in self._scales:
            x_scale, y_scale = self._scales[page]
            x0, y0, x1, y1 = x0 * x_scale, y0 * y_scale, x1 * x_scale, y1 * y_scale
        if 0.0 < x0 <= x1 < width - 1 and 0.0 < y0 <= y1 < height - 1:
            return round(x0), round(y0), round(x1), round(y1)
        left, top = _step(x0, 0, width), _step(y0, 0, height)
        return left, top, _step(x1, left, width), _step(y1, top, height)


def custom(elements: str) -> str:
    return elements and f"<custom>{elements}</custom>"


def _step(value: float, least: int, resolution: int) -> int:
    """The nearest grid step from `least` up to, but not including, `resolution`."""
    if value >= resolution - 1:
        return resolution - 1
    return round(value) if value > least else least
