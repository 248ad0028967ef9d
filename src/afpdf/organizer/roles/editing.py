"""Make new passages out of others, which stay as they are."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.types.line import Line
from afpdf.organizer.types.passage import Kind, Passage, Piece


def _passage(pieces: Sequence[Piece], kind: Kind = "paragraph") -> Passage:
    passage = Passage(pieces[0].stack, pieces[0].lines[:], kind)
    for piece in pieces[1:]:
        for index, line in enumerate(piece.lines):
            passage.extend(piece.stack, line, same_column=index > 0)
    return passage


def joined(upper: Passage, lower: Passage) -> Passage:
    pieces = list(upper.pieces)
    for piece in lower.pieces:
        if piece.stack.sheet is pieces[-1].stack.sheet:
            pieces[-1] = Piece(piece.stack, [*pieces[-1].lines, *piece.lines])
        else:
            pieces.append(piece)
    return _passage(pieces)


def divided(passage: Passage, head: list[Line], rest: list[Line]) -> tuple[Passage, Passage]:
    """Two passages, given the lines of the first piece that go to each."""
    first, *others = passage.pieces
    return _passage([Piece(first.stack, head)]), _passage([Piece(first.stack, rest), *others])


def as_entry(passage: Passage) -> Passage:
    return _passage(passage.pieces, "entry")
