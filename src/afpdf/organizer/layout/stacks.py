"""Pile lines into stacks: lines of one size that follow each other closely in one column."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.captions import CaptionKind, caption_kind
from afpdf.organizer.text.line import Line, Look, box_of, same_size

# A line with tall symbols is set this much lower than the usual pitch; more is a paragraph space.
PITCH_SLACK_EM = 0.45
# Lines this close follow each other whatever pitch the document has shown for their size.
CLOSE_PITCH_EM = 1.6


class Stack(Struct, eq=False):
    """`left` and `right` are the margins that its lines were set between, known once the sheet is in order."""

    sheet: Sheet
    lines: list[Line]
    box: Box
    look: Look
    caption: CaptionKind | None
    left: float
    right: float
    justified: bool = False
    role: Literal["text", "formula", "entry"] = "text"

    @property
    def size(self) -> float:
        return self.look.size

    @property
    def length(self) -> int:
        return sum([len(line.text) for line in self.lines])


def make_stack(sheet: Sheet, lines: list[Line]) -> Stack:
    look = lines[0].look
    if len(lines) > 1:
        widths: Counter[Look] = Counter()
        for line in lines:
            widths[line.look] += len(line.text)
        look = max(widths, key=widths.__getitem__)
    box = box_of(lines)
    return Stack(sheet, lines, box, look, caption_kind(lines[0].text), box.x0, box.x1)


def build_stacks(sheet: Sheet, profile: Profile) -> list[Stack]:
    piles: list[list[Line]] = []
    open_piles: list[list[Line]] = []
    for line in sheet.lines:
        if line.turned:
            piles.append([line])
            continue
        reach = max(profile.pitch(line.size) + PITCH_SLACK_EM * line.size, CLOSE_PITCH_EM * line.size)
        above = [pile for pile in open_piles if pile[-1].x0 < line.x1 and line.x0 < pile[-1].x1]
        near = [pile for pile in above if line.baseline - pile[-1].baseline <= reach] if len(above) > 1 else above
        if len(near) == 1 and _follows(near[0], line, reach):
            near[0].append(line)
            if len(above) > 1:
                open_piles = [pile for pile in open_piles if pile is near[0] or not _among(pile, above)]
        else:
            piles.append([line])
            open_piles = [p for p in open_piles if not _among(p, above) and line.y0 - p[-1].y1 < 4 * p[-1].size]
            open_piles.append(piles[-1])
    return [make_stack(sheet, lines) for lines in piles]


def _among(pile: list[Line], piles: list[list[Line]]) -> bool:
    return any(pile is other for other in piles)


def _follows(pile: list[Line], line: Line, reach: float) -> bool:
    last = pile[-1]
    if line.baseline - last.baseline > reach:
        return False
    if not same_size(last.size, line.size) and not any(span.look == last.look for span in line.spans):
        return False
    return not (caption_kind(line.text) and _opens_apart(last, line))


def _opens_apart(last: Line, line: Line) -> bool:
    """Whether a line that opens like a caption is one, and not a sentence that wrapped before a reference."""
    first = line.spans[0].look
    return (first.bold and not last.spans[-1].look.bold) or last.width < line.width - 4 * line.size
