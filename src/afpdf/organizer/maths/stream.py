"""The parts of all rows of a sheet, in the order they are read."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import Face
from afpdf.organizer.maths.parts import Part
from afpdf.organizer.maths.rows import Row
from afpdf.organizer.maths.tokens import Tokens


class Stream:
    """For each part its row, the face of the prose around it, and the gap before it in ems.

    That face is of words which follow each other, as in a heading or a theorem, or else the sheet's.
    The gap before a row is infinite, and so is one more at the end.
    """

    def __init__(self, rows: Sequence[Row], tokens: Tokens) -> None:
        self.tokens = tokens
        self.parts: list[Part] = []
        self.rows: list[Row] = []
        self.prose: list[Face] = []
        self.gaps: list[float] = []
        gaps, usual = self.gaps, tokens.prose
        for row in sorted(rows, key=lambda row: row.bases[0].order):
            parts, em, right = row.settle(), row.size, -inf
            prose = last = None
            for part in parts:
                gaps.append((part.x0 - right) / em)
                right = part.x1
                if part.kind > kinds.OTHER:
                    last = None
                elif prose is not usual:
                    if part.face is last and (prose is None or last is usual) and part.text.islower():
                        prose = last
                    last = part.face
            self.prose += [prose or usual] * len(parts)
            self.parts += parts
            self.rows += [row] * len(parts)
        gaps.append(inf)

    def neighbours(self, at: int) -> tuple[Part | None, Part | None]:
        """The parts before and after one on its row."""
        before = self.parts[at - 1] if self.gaps[at] < inf else None
        return before, self.parts[at + 1] if self.gaps[at + 1] < inf else None

    def is_own(self, part: Part) -> bool:
        """Whether a part is set in a font that the sheet keeps for mathematics."""
        return part.face.is_maths or (part.face.is_tex_text and not self.tokens.prose.is_tex_text)

    def wraps(self, at: int) -> bool:
        """Whether a row carries on after a sign or a comma at which the row before breaks off."""
        before, part = self.parts[at - 1], self.parts[at]
        breaks_off = before.kind in kinds.SIGNS or before.text == ","
        return breaks_off and part.x0 < before.x0 and part.baseline > before.baseline
