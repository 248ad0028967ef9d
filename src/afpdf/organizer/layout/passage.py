"""A passage: the lines of one future block, wherever they are printed."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from afpdf.organizer.layout.stacks import Stack
from afpdf.organizer.text.line import Line, Look
from afpdf.organizer.text.markers import Marker
from afpdf.organizer.text.measures import MAX_HEAD_LINES, MIN_INDENT_EM
from afpdf.organizer.text.provisions import Label

# A centred line misses the middle by an em at most, and by a small part of its inset, unlike an indented one.
MAX_OFF_CENTRE_SHARE = 0.25
# A passage this long is running text, which is what headings stand over.
MIN_PROSE_EM = 48

Kind = Literal["paragraph", "title", "heading", "caption", "footnote", "formula", "code", "entry"]


class Piece(Struct, eq=False):
    """The lines of a passage that lie together in one column."""

    stack: Stack
    lines: list[Line]


class Passage(Struct, eq=False):
    pieces: list[Piece]
    kind: Kind = "paragraph"
    marker: Marker | None = None  # what opens it, if that could be a list marker
    label: Label | None = None  # the legal division or provision that it opens
    level: int = 0
    run_in: bool = False  # a heading that shares its line with its paragraph
    over_float: bool = False  # a figure or table comes next
    note: int = 0
    mark: str = ""

    @property
    def lines(self) -> list[Line]:
        return self.pieces[0].lines if len(self.pieces) == 1 else [x for piece in self.pieces for x in piece.lines]

    def has_at_most(self, lines: int) -> bool:
        return len(self.pieces) <= lines and len(self.lines) <= lines

    @property
    def is_one_line(self) -> bool:
        return self.pieces[0].lines[0] is self.pieces[-1].lines[-1]

    @property
    def first(self) -> Line:
        return self.pieces[0].lines[0]

    @property
    def last(self) -> Line:
        return self.pieces[-1].lines[-1]

    @property
    def stack(self) -> Stack:
        return self.pieces[0].stack

    @property
    def last_stack(self) -> Stack:
        return self.pieces[-1].stack

    @property
    def page(self) -> int:
        return self.pieces[0].stack.sheet.page.number

    @property
    def text(self) -> str:
        """The lines as printed, with a space at each break."""
        return " ".join([line.text for piece in self.pieces for line in piece.lines])

    @property
    def look(self) -> Look:
        """The style of the longest of its first lines."""
        return max(self.pieces[0].lines[:MAX_HEAD_LINES], key=lambda line: len(line.text)).look

    @property
    def is_centred(self) -> bool:
        line, stack = self.last, self.last_stack
        off_centre = abs(line.x_mid - (stack.left + stack.right) / 2)
        inset = line.x0 - stack.left
        return inset > MIN_INDENT_EM * line.size and off_centre < min(MAX_OFF_CENTRE_SHARE * inset, line.size)

    @property
    def is_prose(self) -> bool:
        return sum([line.x1 - line.x0 for line in self.lines]) >= MIN_PROSE_EM * self.first.size

    def extend(self, stack: Stack, line: Line, *, same_column: bool) -> None:
        if same_column:
            self.pieces[-1].stack = stack
            self.pieces[-1].lines.append(line)
        else:
            self.pieces.append(Piece(stack, [line]))
