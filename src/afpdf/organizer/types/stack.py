"""A stack: lines of one size that follow each other closely in one column."""

from __future__ import annotations

from collections.abc import Container, Iterable
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.lexicon.captions import CaptionKind, caption_kind
from afpdf.organizer.types.line import FontStyle, Line, box_of
from afpdf.organizer.types.sheet import Sheet


class Margins(Struct, frozen=True, gc=False):
    """What lines were set between. A column's margins are known once its sheet is in reading order."""

    left: float
    right: float
    justified: bool = False


class Stack(Struct, eq=False):
    sheet: Sheet
    lines: list[Line]
    box: Box
    font: FontStyle
    size: float  # of that font
    caption: CaptionKind | None
    role: Literal["text", "formula", "entry"] = "text"

    @property
    def edges(self) -> Margins:
        return Margins(self.box.x0, self.box.x1)

    @property
    def length(self) -> int:
        return sum([len(line.text) for line in self.lines])


def make_stack(sheet: Sheet, lines: list[Line]) -> Stack:
    font, box = lines[0].font, box_of(lines)
    for line in lines:
        if line.font is not font:
            font = _commonest_font(lines)
            break
    return Stack(sheet, lines, box, font, font.size, caption_kind(lines[0].text))


def cut_stack(stack: Stack, cuts: Container[Line]) -> list[Stack]:
    """Its parts, each of which but the first starts at one of the lines."""
    bounds = [0, *(at for at, line in enumerate(stack.lines) if at and line in cuts), len(stack.lines)]
    return [make_stack(stack.sheet, stack.lines[a:b]) for a, b in pairwise(bounds)] if len(bounds) > 2 else [stack]


def _commonest_font(lines: list[Line]) -> FontStyle:
    lengths: dict[FontStyle, int] = {}
    for line in lines:
        lengths[line.font] = lengths.get(line.font, 0) + len(line.text)
    return max(lengths, key=lengths.__getitem__)


def remove_stacks(stacks: list[Stack], placed: Iterable[Stack]) -> None:
    if gone := set(placed):
        stacks[:] = [stack for stack in stacks if stack not in gone]
