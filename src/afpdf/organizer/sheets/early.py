"""Turn pages into sheets as they arrive, while other cores still read the rest of the document."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.evidence import Page, Widget
from afpdf.model.options import Processing
from afpdf.organizer.sheets.read import PageText, read_page


class PageTexts:
    """Each page's text. What was read early counts only if the whole document has changed nothing about the page."""

    def __init__(self, processing: Processing) -> None:
        self._processing = processing
        self._early: dict[int, tuple[Page, PageText]] = {}

    def read_early(self, page: Page) -> None:
        if not page.is_recognised:  # its sizes are settled by the whole document
            self._early[page.number] = page, self._read(page, ())

    def take(self, page: Page, widgets: Sequence[Widget]) -> PageText:
        early = self._early.pop(page.number, None)
        return early[1] if early and early[0] is page and not widgets else self._read(page, widgets)

    def _read(self, page: Page, widgets: Sequence[Widget]) -> PageText:
        processing = self._processing
        return read_page(page, widgets, remove_hidden=processing.remove_hidden, formulas=processing.formulas)
