"""Write a listing with the indents, runs of spaces and blank lines that its positions show."""

from __future__ import annotations

from itertools import pairwise
from statistics import median

from afpdf.model.article import Code, Run
from afpdf.organizer.types.line import Line, box_of
from afpdf.organizer.types.passage import Passage

# No monospace font is narrower, whatever the boxes of its glyphs say.
MIN_ADVANCE_EM = 0.3


def code_block(passage: Passage) -> Code:
    rows: list[str] = []
    regions, length = [], 0
    for piece in passage.pieces:
        sheet, box, start = piece.stack.sheet, box_of(piece.lines), length
        steps = [below.baseline - above.baseline for above, below in pairwise(piece.lines)]
        pitch = max(min(steps, default=0), piece.lines[0].size)
        words = [sheet.glyphs.words(line) for line in piece.lines]
        advance = _advance(words)
        for own, step in zip(words, [pitch, *steps], strict=True):
            breaks = max(round(step / pitch), 1) if rows else 0
            rows.append("\n" * breaks + _spaced(own, box.x0, advance))
            length += len(rows[-1])
        regions.append(sheet.region(box, start, length))
    return Code(regions=regions, runs=[Run("".join(rows))])


def _advance(rows: list[list[Line]]) -> float:
    """The width of a column of characters. Glyphs may be spread over columns that are wider than they are."""
    steps = [(b.x0 - a.x0) / (len(a.text) + 1) for words in rows for a, b in pairwise(words) if b.x0 - a.x1 < a.size]
    first = rows[0][0]
    return max(median(steps) if steps else first.width / len(first.text), MIN_ADVANCE_EM * first.size)


def _spaced(words: list[Line], margin: float, advance: float) -> str:
    row = ""
    for word in words:
        column = round((word.x0 - margin) / advance)
        row = (row + " " if row else row).ljust(column) + word.text
    return row
