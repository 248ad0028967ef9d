"""Find the lines that are set short to run around a picture or a box, since they have a margin of their own."""

from __future__ import annotations

from itertools import groupby, pairwise

from afpdf.organizer.geometry.measures import MAX_HEAD_LINES, MAX_RAG_EM, MOST
from afpdf.organizer.order.margins import MAX_WRAP_GAP_EM
from afpdf.organizer.types.float import Item
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.stack import Margins, Stack, make_stack


def cut_runarounds(items: list[Item], margins: dict[Stack, Margins]) -> list[Item]:
    """The items, with each stack cut where its measure changes. The parts are added to `margins`."""
    result: list[Item] = []
    for item in items:
        if not isinstance(item, Stack) or len(item.lines) <= MAX_HEAD_LINES or item.caption or item.font.monospace:
            result.append(item)
        else:
            result += _parts(item, margins) if item.role == "text" else [item]
    return result


def _parts(stack: Stack, margins: dict[Stack, Margins]) -> list[Stack]:
    own = margins[stack]
    edge = own.right - MAX_RAG_EM * stack.size
    if len([line for line in stack.lines if line.x1 < edge]) < MAX_HEAD_LINES:
        return [stack]
    runs = [(short, list(lines)) for short, lines in groupby(stack.lines, lambda line: line.x1 < edge)]
    parts = []
    for narrow, group in groupby(runs, lambda run: run[0] and _wrap_alike(run[1])):
        lines = [line for _, run in group for line in run]
        parts.append(part := stack if len(lines) == len(stack.lines) else make_stack(stack.sheet, lines))
        margins[part] = Margins(own.left, part.box.x1) if narrow else own
    return parts


def _wrap_alike(lines: list[Line]) -> bool:
    """Whether most of several lines end within a word of one edge, in mid-sentence."""
    if len(lines) < MAX_HEAD_LINES:
        return False
    edge = max([line.x1 for line in lines]) - MAX_WRAP_GAP_EM * lines[0].size
    wraps = [a.x1 > edge and a.text[-1] not in ".;:" and b.text[0].islower() for a, b in pairwise(lines)]
    return sum(wraps) > MOST * len(wraps)
