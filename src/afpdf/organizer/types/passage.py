"""A passage: the lines of one future block, wherever they are printed."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_HEAD_LINES, MIN_INDENT_EM
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.lexicon.provisions import Label
from afpdf.organizer.types.line import FontStyle, Line
from afpdf.organizer.types.stack import Stack

# A centred line misses the middle by an em at most, and by a small part of its inset, unlike an indented one.
MAX_OFF_CENTRE_SHARE = 0.25
# A passage this long is running text, which is what headings stand over.
MIN_PROSE_EM = 48

Kind = Literal["paragraph", "title", "heading", "caption", "footnote", "formula", "code", "entry"]


class Piece(Struct, eq=False):
    """The lines of a passage that lie together in one column."""

    stack: Stack
    lines: list[Line]


class Passage:
    """Its lines change only through `extend` and `replace_opening`, which keep what is known about them true."""

    def __init__(self, stack: Stack, lines: list[Line], kind: Kind = "paragraph", mark: str = "") -> None:
        self.pieces = [Piece(stack, lines)]
        self.first, self.last = lines[0], lines[-1]
        self.stack = self.last_stack = stack  # of its first and its last piece
        self.page = stack.sheet.page.number
        self.kind = kind
        self.marker: Marker | None = None  # what opens it, if that could be a list marker
        self.label: Label | None = None  # the legal division or provision that it opens
        self.level = 0
        self.run_in = False  # a heading that shares its line with its paragraph
        self.over_float = False  # a figure or table comes next
        self.note = 0
        self.mark = mark
        self._text = ""

    @property
    def lines(self) -> list[Line]:
        return self.pieces[0].lines if len(self.pieces) == 1 else [x for piece in self.pieces for x in piece.lines]

    def has_at_most(self, lines: int) -> bool:
        return self.first is self.last or (len(self.pieces) <= lines and len(self.lines) <= lines)

    @property
    def is_one_line(self) -> bool:
        return self.first is self.last

    @property
    def text(self) -> str:
        """The lines as printed, with a space at each break."""
        if self.first is self.last:
            return self.first.text
        if not self._text:
            self._text = " ".join([line.text for line in self.lines])
        return self._text

    @property
    def font(self) -> FontStyle:
        """The style of the longest of its first lines."""
        longest = self.first
        if longest is not self.last:
            for line in self.pieces[0].lines[1:MAX_HEAD_LINES]:
                if len(line.text) > len(longest.text):
                    longest = line
        return longest.font

    @property
    def is_centred(self) -> bool:
        line, stack = self.last, self.last_stack
        inset = line.x0 - stack.left
        if inset <= MIN_INDENT_EM * line.size:
            return False
        off_centre = abs(line.x_mid - (stack.left + stack.right) / 2)
        return off_centre < line.size and off_centre < MAX_OFF_CENTRE_SHARE * inset

    @property
    def is_prose(self) -> bool:
        return sum([line.x1 - line.x0 for line in self.lines]) >= MIN_PROSE_EM * self.first.size

    def extend(self, stack: Stack, line: Line, *, same_column: bool) -> None:
        if same_column:
            piece = self.pieces[-1]
            piece.stack = stack
            piece.lines.append(line)
            self.stack = self.pieces[0].stack
        else:
            self.pieces.append(Piece(stack, [line]))
        self.last, self.last_stack, self._text = line, stack, ""

    def replace_opening(self, count: int, line: Line) -> None:
        """Put one line in the place of so many at the start of the first piece."""
        self.pieces[0].lines[:count] = [line]
        self.first, self.last, self._text = line, self.pieces[-1].lines[-1], ""
