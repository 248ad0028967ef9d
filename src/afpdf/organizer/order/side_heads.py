"""Read terms and headings in a left margin with the text they stand beside, not as a column of their own."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate, pairwise

from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import LARGER_TYPE, MAX_HEAD_LINES, MOST, NEARLY_ALL
from afpdf.organizer.types.float import Item
from afpdf.organizer.types.line import ROW_REACH_EM, Line
from afpdf.organizer.types.stack import Stack, cut_stack

# One short text in the margin may be a label or a note; several are a convention.
MIN_SIDE_HEADS = 2


def hang_side_heads(columns: list[list[Item]]) -> list[list[Item]]:
    """The columns as they are, or, where the first holds side heads, each head and its text in turn."""
    heads = sorted((item for item in columns[0] if isinstance(item, Stack)), key=lambda stack: stack.box.y0)
    if len(columns) != 2 or len(heads) < max(MIN_SIDE_HEADS, len(columns[0])):
        return columns
    text = columns[1]
    width = max(item.box.width for item in text)
    if any(len(head.lines) > MAX_HEAD_LINES or head.box.width > MOST * width for head in heads):
        return columns
    stacks = [item for item in text if isinstance(item, Stack)]
    if _is_sidebar(heads, stacks):
        return columns
    firsts = BoxIndex([stack.lines[0] for stack in stacks])
    heads = [part for head in heads for part in cut_stack(head, {x for x in head.lines if _on_row_of(x, firsts)})]
    openings = BoxIndex([line for stack in stacks for line in _openings(stack)])
    cuts = {line for head in heads if (line := _on_row_of(head.lines[0], openings))}
    if len(cuts) < NEARLY_ALL * len(heads):
        return columns
    return _in_turn(
        heads, [part for item in text for part in (cut_stack(item, cuts) if isinstance(item, Stack) else [item])]
    )


def _is_sidebar(margin: list[Stack], text: list[Stack]) -> bool:
    """Whether a margin has headings and text of its own, all printed before the text beside it."""
    last = max([stack.lines[0].order for stack in margin])
    has_ranks = any(above.size > LARGER_TYPE * below.size for above, below in pairwise(margin))
    return has_ranks and all(last < stack.lines[0].order for stack in text)


def _in_turn(heads: list[Stack], text: list[Item]) -> list[list[Item]]:
    tops = list(accumulate((head.box.y0 - head.size / 2 for head in heads), max))
    sections: list[list[Item]] = [[] for _ in range(len(heads) + 1)]
    for item in text:
        sections[bisect_right(tops, item.box.y0)].append(item)
    groups = [sections[0]]
    for head, section in zip(heads, sections[1:], strict=True):
        groups += [[head], section]
    return [group for group in groups if group]


def _on_row_of(head: Line, openings: BoxIndex[Line]) -> Line | None:
    near = openings.between(head.y0, head.y1)
    return next((line for line in near if abs(line.baseline - head.baseline) < ROW_REACH_EM * line.size), None)


def _openings(stack: Stack) -> list[Line]:
    """The lines that could open a paragraph."""
    edge = stack.box.x1 - stack.size
    return [stack.lines[0], *(b for a, b in pairwise(stack.lines) if a.x1 < edge and not b.text[0].islower())]
