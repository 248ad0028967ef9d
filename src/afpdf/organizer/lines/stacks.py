"""Pile lines into stacks: lines of one size that follow each other closely in one column."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.geometry.measures import CLOSE_PITCH_EM, MAX_RAG_EM
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import FontStyle, Line, WholeLine, same_size
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack, make_stack

# A line with tall symbols is set this much lower than the usual pitch; more is a paragraph space.
PITCH_SLACK_EM = 0.45
# No pitch is this wide, so a stack that ends this far above a line is finished.
MAX_OPEN_GAP_EM = 4


def build_stacks(sheet: Sheet, lines: Sequence[WholeLine], profile: Profile) -> list[Stack]:
    sizes = {line.size for line in lines}
    reaches = {size: max(profile.pitch(size) + PITCH_SLACK_EM * size, CLOSE_PITCH_EM * size) for size in sizes}
    piles: list[list[Line]] = []
    open_piles: dict[Line, list[Line]] = {}  # by their last line
    for line in lines:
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
            above += [last for last in open_piles if line.y0 - last.y1 >= MAX_OPEN_GAP_EM * last.size]
        for last in above:
            open_piles.pop(last, None)
        pile.append(line)
        open_piles[line] = pile
    return [make_stack(sheet, pile) for pile in piles]


def _follows(last: Line, line: Line) -> bool:
    if last.size != line.size and not same_size(last.size, line.size) and not has_font(line, last.font):
        return False
    if not (_opens_apart(last, line) and caption_kind(line.text)):
        return True
    return last.text.startswith(line.text.partition(" ")[0]) and not caption_kind(last.text)  # a list of exhibits


def has_font(line: Line, font: FontStyle) -> bool:
    return font in [span.font for span in line.spans]


def _opens_apart(last: Line, line: Line) -> bool:
    """Whether a line that opens like a caption is one, and not a sentence that wrapped before a reference."""
    if last.x1 - last.x0 < line.x1 - line.x0 - MAX_RAG_EM * line.size:
        return True
    turns_bold = line.spans[0].font.bold and not last.spans[-1].font.bold
    return turns_bold and not (last.text[-1].islower() and abs(last.x1 - line.x1) < line.size)  # as a reference may
