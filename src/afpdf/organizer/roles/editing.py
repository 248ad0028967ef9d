"""Make new passages out of others, which stay as they are."""

from __future__ import annotations

from afpdf.organizer.types.line import Line
from afpdf.organizer.types.passage import Passage, Piece, make_passage


def joined(upper: Passage, lower: Passage) -> Passage:
    pieces = list(upper.pieces)
    for piece in lower.pieces:
        if piece.stack.sheet is pieces[-1].stack.sheet:
            pieces[-1] = Piece(piece.stack, [*pieces[-1].lines, *piece.lines], piece.margins)
        else:
            pieces.append(piece)
    return make_passage(pieces)


def divided(passage: Passage, head: list[Line], rest: list[Line]) -> tuple[Passage, Passage]:
    """Two passages, given the lines of the first piece that go to each."""
    first, *others = passage.pieces
    upper, lower = Piece(first.stack, head, first.margins), Piece(first.stack, rest, first.margins)
    return make_passage([upper]), make_passage([lower, *others])


def as_entry(passage: Passage) -> Passage:
    return make_passage(passage.pieces, "entry")
