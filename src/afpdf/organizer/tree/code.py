"""Write a listing with the indents, runs of spaces and blank lines that its positions show."""

from __future__ import annotations

from itertools import pairwise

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
        for line, step in zip(piece.lines, [pitch, *steps], strict=True):
            breaks = max(round(step / pitch), 1) if rows else 0
            rows.append("\n" * breaks + _spaced(sheet.glyphs.words(line), box.x0, line.size))
            length += len(rows[-1])
        regions.append(sheet.region(box, start, length))
    return Code(regions=regions, runs=[Run("".join(rows))])


def _spaced(words: list[Line], margin: float, size: float) -> str:
    advance = max(words[0].width / len(words[0].text), MIN_ADVANCE_EM * size)
    row = ""
    for word in words:
        column = round((word.x0 - margin) / advance)
        row = (row + " " if row else row).ljust(column) + word.text
    return row
