"""Keep what stands above and below the running text of columns from interrupting it."""

from __future__ import annotations

from itertools import pairwise

from afpdf.organizer.geometry.measures import BLANK_LINE_EM, SMALL_TYPE
from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.types.float import Item
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.stack import Stack


def in_turn(columns: list[list[Item]]) -> list[Item]:
    """A row of floats across the top, then the columns, then the small print that a sentence runs past."""
    starts = list(map(_floats_on_top, columns))
    if not all(starts) or any(not isinstance(x, Stack) for x in columns[0][starts[0] :]):  # floats keep their order
        starts = [0] * len(columns)
    ends = [*[_text_end(*pair) for pair in pairwise(columns)], len(columns[-1])]
    tops: list[Item] = []
    text: list[Item] = []
    feet: list[Item] = []
    for column, start, end in zip(columns, starts, ends, strict=True):
        tops += column[:start]
        text += column[start:end]
        feet += column[end:]
    return tops + text + feet


def is_picture_of(item: Item, legend: Item) -> bool:
    """Whether an item is a float that stands right over a text, which keeps within its width."""
    if isinstance(item, Stack) or not isinstance(legend, Stack):
        return False
    box, own, em = item.box, legend.box, legend.size
    return abs(own.y0 - box.y1) < BLANK_LINE_EM * em and box.x0 - em < own.x0 and own.x1 < box.x1 + em


def _floats_on_top(column: list[Item]) -> int:
    """How many items of a column are floats and their legends, above its running text."""
    for at, item in enumerate(column):
        if isinstance(item, Stack) and not item.caption:
            if at != 1 or isinstance(column[0], Stack):
                return at if any(isinstance(above, Stack) for above in column[:at]) else 0
            is_legend = any(isinstance(text, Stack) and text.font.family != item.font.family for text in column[2:3])
            return 2 if is_legend and is_picture_of(column[0], item) else 0
    return 0


def _text_end(column: list[Item], following: list[Item]) -> int:
    """Where the small print at the foot of a column starts, if the text above it goes on in the next."""
    rest, end = following[0], len(column)
    if not isinstance(rest, Stack) or not opens_mid_sentence(rest.lines[0]):
        return end
    while end and isinstance(last := column[end - 1], Stack) and not last.caption:
        if last.size >= SMALL_TYPE * rest.size:
            is_cut_off = len(last.lines) > 1 and not ends_sentence(last.lines[-1])
            return end if is_cut_off and same_size(last.size, rest.size) else len(column)
        end -= 1
    return len(column)
