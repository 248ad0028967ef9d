"""Pile lines into stacks: lines of one size that follow each other closely in one column."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import CLOSE_PITCH_EM, MAX_RAG_EM
from afpdf.organizer.lexicon.captions import CaptionKind, caption_kind
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import FontStyle, Line, box_of, same_size
from afpdf.organizer.types.sheet import Sheet

# A line with tall symbols is set this much lower than the usual pitch; more is a paragraph space.
PITCH_SLACK_EM = 0.45
# No pitch is this wide, so a stack that ends this far above a line is finished.
MAX_OPEN_GAP_EM = 4


class Stack(Struct, eq=False):
    """`left` and `right` are the margins that its lines were set between, known once the sheet is in order."""

    sheet: Sheet
    lines: list[Line]
    box: Box
    font: FontStyle
    size: float  # of that look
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


def build_stacks(sheet: Sheet, profile: Profile) -> list[Stack]:
    sizes = {line.size for line in sheet.lines}
    reaches = {size: max(profile.pitch(size) + PITCH_SLACK_EM * size, CLOSE_PITCH_EM * size) for size in sizes}
    piles: list[list[Line]] = []
    open_piles: dict[Line, list[Line]] = {}  # by their last line
    for line in sheet.lines:
        if line.turned:
            piles.append([line])
            continue
        above, near = [], []
        for last in open_piles:
            if last.x0 < line.x1 and line.x0 < last.x1:
                above.append(last)
                if line.baseline - last.baseline <= reaches[line.size]:
                    near.append(last)
        if len(near) == 1 and _follows(near[0], line):
            pile = open_piles[near[0]]
        else:
            piles.append(pile := [])
            above += _finished(open_piles, line)
        for last in above:
            open_piles.pop(last, None)
        pile.append(line)
        open_piles[line] = pile
    return [make_stack(sheet, lines) for lines in piles]


def _finished(lasts: Iterable[Line], line: Line) -> list[Line]:
    return [last for last in lasts if line.y0 - last.y1 >= MAX_OPEN_GAP_EM * last.size]


def _follows(last: Line, line: Line) -> bool:
    if last.size != line.size and not same_size(last.size, line.size) and not has_font(line, last.font):
        return False
    return not (_opens_apart(last, line) and caption_kind(line.text))


def has_font(line: Line, font: FontStyle) -> bool:
    return font in [span.font for span in line.spans]


def _opens_apart(last: Line, line: Line) -> bool:
    """Whether a line that opens like a caption is one, and not a sentence that wrapped before a reference."""
    turns_bold = line.spans[0].font.bold and not last.spans[-1].font.bold
    return turns_bold or last.x1 - last.x0 < line.x1 - line.x0 - MAX_RAG_EM * line.size


def remove_stacks(stacks: list[Stack], placed: Iterable[Stack]) -> None:
    if gone := set(placed):
        stacks[:] = [stack for stack in stacks if stack not in gone]
