"""A passage: the lines of one future block, wherever they are printed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_HEAD_LINES, MIN_INDENT_EM
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.types.line import FontStyle, Line
from afpdf.organizer.types.stack import Margins, Stack

# A centred line misses the middle by an em at most, and by a small part of its inset, unlike an indented one.
MAX_OFF_CENTRE_SHARE = 0.25
# A passage this long is running text, which is what headings stand over.
MIN_PROSE_EM = 48

Origin = Literal["text", "caption", "footnote", "formula", "entry", "listing"]
Kind = Literal["paragraph", "caption", "footnote", "formula", "entry", "code"]


class Piece(Struct, frozen=True, eq=False):
    """Lines that lie together in one column, and the margins that they were set between."""

    stack: Stack
    lines: list[Line]
    margins: Margins

    @property
    def font(self) -> FontStyle:
        """The style of the longest of its first lines."""
        longest = self.lines[0]
        for line in self.lines[1:MAX_HEAD_LINES]:
            if len(line.text) > len(longest.text):
                longest = line
        return longest.font

    @property
    def ends_centred(self) -> bool:
        line, margins = self.lines[-1], self.margins
        inset = line.x0 - margins.left
        if inset <= MIN_INDENT_EM * line.size:
            return False
        off_centre = abs(line.x_mid - (margins.left + margins.right) / 2)
        return off_centre < line.size and off_centre < MAX_OFF_CENTRE_SHARE * inset


class Passage(Struct, frozen=True, eq=False):
    """What the layout says about a block. Its role is decided later, and kept apart from it."""

    pieces: Sequence[Piece]
    lines: list[Line]  # of all pieces
    first: Line
    last: Line
    text: str  # the lines as printed, with a space at each break
    font: FontStyle
    page: int
    stack: Stack  # of the first piece
    last_stack: Stack
    origin: Origin
    kind: Kind  # its role unless another is found
    marker: Marker | None  # what opens it, if that could be a list marker
    mark: str = ""  # of a footnote
    note: int = 0  # the number by which a footnote is called

    def has_at_most(self, lines: int) -> bool:
        return len(self.lines) <= lines

    def shares_line_with(self, before: Passage) -> bool:
        """Whether it starts on the line on which another ends."""
        return (
            self is not before and self.stack is before.last_stack and self.first.y0 < before.last.y_mid < self.first.y1
        )

    @property
    def is_one_line(self) -> bool:
        return self.first is self.last

    @property
    def is_centred(self) -> bool:
        return self.pieces[-1].ends_centred

    @property
    def is_prose(self) -> bool:
        return sum([line.x1 - line.x0 for line in self.lines]) >= MIN_PROSE_EM * self.first.size


def make_passage(
    pieces: Sequence[Piece], origin: Origin = "text", marker: Marker | None = None, mark: str = "", note: int = 0
) -> Passage:
    first = pieces[0]
    lines = first.lines if len(pieces) == 1 else [line for piece in pieces for line in piece.lines]
    text = lines[0].text if len(lines) == 1 else " ".join([line.text for line in lines])
    stack, last_stack = first.stack, pieces[-1].stack
    page = stack.sheet.number
    kind: Kind = "paragraph" if origin == "text" else "code" if origin == "listing" else origin
    return Passage(
        pieces, lines, lines[0], lines[-1], text, first.font, page, stack, last_stack, origin, kind, marker, mark, note
    )


class Draft:
    """A passage that is still gaining lines. Outside a column, its margins are the edges of its stacks."""

    def __init__(
        self, stack: Stack, lines: list[Line], origin: Origin = "text", mark: str = "", margins: Margins | None = None
    ) -> None:
        self.pieces = [Piece(stack, lines, margins or stack.edges)]
        self.first, self.last, self.last_stack, self.count = lines[0], lines[-1], stack, len(lines)
        self.origin, self.mark = origin, mark
        self.marker: Marker | None = None
        self.note = 0

    @property
    def is_one_line(self) -> bool:
        return self.first is self.last

    def extend(self, stack: Stack, line: Line, *, same_column: bool, margins: Margins | None = None) -> None:
        if not same_column:
            self.pieces.append(Piece(stack, [], margins or stack.edges))
        elif stack is not self.last_stack:
            self.pieces[-1] = Piece(stack, self.pieces[-1].lines, margins or stack.edges)
        self.last_stack = stack
        self.add([line])

    def add(self, lines: list[Line]) -> None:
        """Add the next lines of its last stack."""
        self.pieces[-1].lines.extend(lines)
        self.last = lines[-1]
        self.count += len(lines)

    def finish(self) -> Passage:
        return make_passage(self.pieces, self.origin, self.marker, self.mark, self.note)
