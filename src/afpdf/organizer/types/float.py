"""A float: a figure, a table or an algorithm, which stands outside the run of the text."""

from __future__ import annotations

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.lexicon.captions import CaptionKind
from afpdf.organizer.types.grid import Grid
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack


class Float(Struct, eq=False):
    """A figure, an algorithm, or a table with one grid for each page it is on."""

    sheet: Sheet
    box: Box
    grids: list[Grid] = []
    labels: list[Stack] = []
    caption: Stack | None = None
    notes: list[Stack] = []
    image: int | None = None
    alt: str = ""
    scan: bool = False
    algorithm: Stack | None = None  # its steps

    @property
    def kind(self) -> CaptionKind:
        return "table" if self.grids else "figure"


Item = Stack | Float
