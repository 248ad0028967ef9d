"""A stack: lines of one size that follow each other closely in one column."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.lexicon.captions import CaptionKind, caption_kind
from afpdf.organizer.types.line import FontStyle, Line, box_of
from afpdf.organizer.types.sheet import Sheet


class Stack(Struct, eq=False):
    """`left` and `right` are the margins that its lines were set between, known once the sheet is in order."""

    sheet: Sheet
    lines: list[Line]
    box: Box
    font: FontStyle
    size: float  # of that font
    caption: CaptionKind | None
    left: float
    right: float
    justified: bool = False
    role: Literal["text", "formula", "entry"] = "text"

    @property
    def length(self) -> int:
        return sum([len(line.text) for line in self.lines])


def make_stack(sheet: Sheet, lines: list[Line]) -> Stack:
    font, box = lines[0].font, box_of(lines)
    for line in lines:
        if line.font is not font:
            font = _commonest_font(lines)
            break
    return Stack(sheet, lines, box, font, font.size, caption_kind(lines[0].text), box.x0, box.x1)


def _commonest_font(lines: list[Line]) -> FontStyle:
    lengths: dict[FontStyle, int] = {}
    for line in lines:
        lengths[line.font] = lengths.get(line.font, 0) + len(line.text)
    return max(lengths, key=lengths.__getitem__)


def remove_stacks(stacks: list[Stack], placed: Iterable[Stack]) -> None:
    if gone := set(placed):
        stacks[:] = [stack for stack in stacks if stack not in gone]
