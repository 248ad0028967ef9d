"""Read terms and headings in a left margin with the text they stand beside, not as a column of their own."""

from __future__ import annotations

from itertools import pairwise

from afpdf.organizer.layout.floats import Float
from afpdf.organizer.layout.stacks import Stack, make_stack
from afpdf.organizer.text.line import Line

MIN_SIDE_HEADS = 2
MAX_SIDE_HEAD_LINES = 4
# Side heads take well under half of the measure.
MAX_WIDTH_RATIO = 0.6
LEVEL_EM = 0.3


def hang_side_heads(columns: list[list[Stack | Float]]) -> list[list[Stack | Float]]:
    """The columns as they are, or, where the first holds side heads, each head and its text in turn."""
    heads = sorted((item for item in columns[0] if isinstance(item, Stack)), key=lambda stack: stack.box.y0)
    if len(columns) != 2 or len(heads) < max(MIN_SIDE_HEADS, len(columns[0])):
        return columns
    text = columns[1]
    width = max(item.box.width for item in text)
    if any(len(head.lines) > MAX_SIDE_HEAD_LINES or head.box.width > MAX_WIDTH_RATIO * width for head in heads):
        return columns
    stacks = [item for item in text if isinstance(item, Stack)]
    firsts = [stack.lines[0] for stack in stacks]
    heads = [part for head in heads for part in _cut(head, {x for x in head.lines if _level_with(x, firsts)})]
    openings = [line for stack in stacks for line in _openings(stack)]
    beside = [_level_with(head.lines[0], openings) for head in heads]
    cuts = {line for line in beside if line}
    if len(cuts) < 0.8 * len(heads):
        return columns
    parts = [part for item in text for part in (_cut(item, cuts) if isinstance(item, Stack) else [item])]
    tops = [float("-inf"), *(head.box.y0 - head.size / 2 for head in heads), float("inf")]
    groups: list[list[Stack | Float]] = []
    for head, (top, bottom) in zip([None, *heads], pairwise(tops), strict=True):
        groups += [[head] if head else [], [part for part in parts if top <= part.box.y0 < bottom]]
    return [group for group in groups if group]


def _openings(stack: Stack) -> list[Line]:
    """The lines that could open a paragraph."""
    edge = stack.box.x1 - stack.size
    return [stack.lines[0], *(b for a, b in pairwise(stack.lines) if a.x1 < edge and not b.text[0].islower())]


def _level_with(head: Line, openings: list[Line]) -> Line | None:
    return next((line for line in openings if abs(line.baseline - head.baseline) < LEVEL_EM * line.size), None)


def _cut(stack: Stack, cuts: set[Line]) -> list[Stack]:
    bounds = [0, *(at for at, line in enumerate(stack.lines) if at and line in cuts), len(stack.lines)]
    return [make_stack(stack.sheet, stack.lines[a:b]) for a, b in pairwise(bounds)] if len(bounds) > 2 else [stack]
