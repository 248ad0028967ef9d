"""Find the margins that the lines of a column were set between."""

from __future__ import annotations

from itertools import pairwise

from afpdf.organizer.geometry.measures import MAX_RAG_EM, MIN_PROSE_LINE_EM
from afpdf.organizer.lines.gutters import ALIGNED_EM, MIN_ALIGNED_LINES
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.stack import Margins, Stack

# Text is justified when this share of its lines end flush.
MIN_FLUSH_SHARE = 0.45
# Up to one line in five may stick out of justified text, and one in sixteen out of ragged text.
JUSTIFIED_OVERRUN_STEP = 5
RAGGED_OVERRUN_STEP = 16
# A line that ends this close to the edge of its stack, in mid-sentence, has wrapped there.
MAX_WRAP_GAP_EM = 4


def find_margins(own: list[Stack], column: list[Stack]) -> dict[Stack, Margins]:
    """For each stack, the margins of the like-sized text in its column, unless its own lines show narrower ones."""
    by_size = {size: _margins(size, column) for size in {stack.size for stack in own}}
    found = {}
    for stack in own:
        margins = by_size[stack.size]
        narrower = len(stack.lines) > 1 and stack.box.x1 < margins.right - stack.size
        if narrower and (_wraps_at_own_edge(stack) or _is_flush(stack)):
            margins = Margins(margins.left, *_right_margin([line.x1 for line in stack.lines], stack.size))
        found[stack] = margins
    return found


def _margins(size: float, column: list[Stack]) -> Margins:
    peers = [stack for stack in column if stack.size == size or same_size(stack.size, size)]
    ends = [line.x1 for stack in peers for line in stack.lines]
    if len(ends) > MIN_ALIGNED_LINES or len(peers) == len(column):
        return Margins(min([stack.box.x0 for stack in peers]), *_right_margin(ends, size))
    left = min([stack.box.x0 for stack in column])  # so few lines say less than the column
    right, justified = _right_margin([line.x1 for stack in column for line in stack.lines], size)
    starts = [line.x0 for stack in peers for line in stack.lines]
    is_inset = len(starts) > 1 and left + size < min(starts) > max(starts) - ALIGNED_EM * size  # as in a box
    return Margins(left, right, justified and not is_inset)


def _right_margin(ends: list[float], size: float) -> tuple[float, bool]:
    """Where lines end at most, and whether many of them end exactly there."""
    ends = sorted(ends, reverse=True)
    usual = ends[len(ends) // JUSTIFIED_OVERRUN_STEP]
    slack = ALIGNED_EM * size
    flush = len([end for end in ends if abs(end - usual) <= slack])
    if flush >= MIN_ALIGNED_LINES and flush >= MIN_FLUSH_SHARE * len(ends) and ends[0] - usual < MAX_RAG_EM * size:
        return usual, True
    return ends[len(ends) // RAGGED_OVERRUN_STEP], False


def _wraps_at_own_edge(stack: Stack) -> bool:
    edge = stack.box.x1 - MAX_WRAP_GAP_EM * stack.size
    return any(
        above.x1 > edge and below.text[0].islower() and above.text[-1] not in ".;:" and " " in above.text
        for above, below in pairwise(stack.lines)
    )


def _is_flush(stack: Stack) -> bool:
    ends = [line.x1 for line in stack.lines if line.width > MIN_PROSE_LINE_EM * stack.size]
    return sum(stack.box.x1 - end < ALIGNED_EM * stack.size for end in ends) >= MIN_ALIGNED_LINES
