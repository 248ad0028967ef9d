"""A sheet: what is printed on a page in one reading direction, in reading coordinates."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from afpdf.model.article import Region
from afpdf.model.evidence import Page, PlacedImage, Shape
from afpdf.model.geometry import Box, as_box
from afpdf.organizer.geometry.measures import NEARLY_ALL, SLACK_PT
from afpdf.organizer.types.frame import Frame
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.sheet_glyphs import SheetGlyphs


class Sheet(Struct, eq=False):
    """Most pages are one sheet. Stages take from `lines` what they place, and leave the rest for the next."""

    page: Page
    frame: Frame
    glyphs: SheetGlyphs
    lines: list[Line]
    rules: list[Shape]
    fills: list[Shape]
    drawings: list[Shape]
    images: list[PlacedImage]
    number: int  # of its page

    @property
    def horizontal_lines(self) -> list[Line]:
        return [line for line in self.lines if not line.turned]

    @property
    def graphics(self) -> list[Shape | PlacedImage]:
        """Everything drawn but the rules."""
        return [*self.images, *self.drawings, *self.fills]

    def region(self, box: Box, start: int = 0, end: int = 0) -> Region:
        """Where a box lies on the page, to a hundredth of a point."""
        x0, y0, x1, y1 = self.frame.to_page(box)
        on_page = as_box((x0 // 0.01 / 100, y0 // 0.01 / 100, x1 // 0.01 / 100, y1 // 0.01 / 100))
        return Region(self.number, on_page, start, end)

    def is_boxed(self, line: Line) -> bool:
        """Whether upright rules stand on both sides of a line, and more than a frame has, as in a table."""
        if len(self.rules) <= 2:
            return False
        y, longest = line.y_mid, NEARLY_ALL * self.frame.height
        walls = [box.x0 for rule in self.rules if (box := rule.box).y0 < y < box.y1 < box.y0 + longest]
        return len(walls) > 2 and min(walls) < line.x0 and max(walls) > line.x1 - SLACK_PT

    def take(self, lines: Iterable[Line]) -> None:
        """Remove lines that a stage has placed."""
        if taken := set(lines):
            self.lines = [line for line in self.lines if line not in taken]

    def give_back(self, lines: list[Line]) -> None:
        """Return taken lines, and put all in the order of the content stream."""
        self.lines = sorted(self.lines + lines, key=lambda line: line.order)
