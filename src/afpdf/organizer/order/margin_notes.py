"""Read the notes in a margin after the paragraphs that they stand beside, not as a column of their own."""

from __future__ import annotations

from collections import deque
from itertools import pairwise

from afpdf.organizer.geometry.measures import BLANK_LINE_EM, MAX_RAG_EM, MIN_INDENT_EM, MOST, NEARLY_ALL, SMALLER_TYPE
from afpdf.organizer.lexicon.punctuation import ends_sentence
from afpdf.organizer.types.float import Item
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.stack import Margins, Stack, cut_stack


def with_margin_notes(columns: list[list[Item]], margins: dict[Stack, Margins]) -> list[list[Item]]:
    """Columns in reading order, or one if the other holds only notes. Stacks that are cut are added to `margins`."""
    upright = [column for column in columns if not all(map(_is_turned, column))]  # unlike the credit of a picture
    if len(upright) != 2:
        return columns
    margin, text = sorted(upright, key=_width)
    if _width(margin) > MOST * _width(text) or not _are_notes(_stacks(margin), _stacks(text)):
        return columns
    notes = deque(_notes(margin))
    middles = list(map(_middle, notes))
    ordered: list[Item] = []
    for item in text:
        for part in _cut_below(item, middles, margins) if isinstance(item, Stack) else [item]:
            is_pause = bool(ordered) and (not isinstance(last := ordered[-1], Stack) or ends_sentence(last.lines[-1]))
            while notes and is_pause and _middle(notes[0]) < part.box.y0:
                ordered += notes.popleft()
            ordered.append(part)
    return [[*ordered, *(item for note in notes for item in note)], *(x for x in columns if x not in upright)]


def _width(column: list[Item]) -> float:
    return max([item.box.width for item in column])


def _middle(note: list[Item]) -> float:
    return (note[0].box.y0 + note[-1].box.y1) / 2


def _stacks(items: list[Item]) -> list[Stack]:
    return [item for item in items if isinstance(item, Stack) and not _is_turned(item)]


def _is_turned(item: Item) -> bool:
    return isinstance(item, Stack) and item.lines[0].turned


def _are_notes(margin: list[Stack], text: list[Stack]) -> bool:
    """Whether a column is mostly empty, with sentences in small type. A sidebar is full, or lists dates and names."""
    ends = [stack.lines[-1] for stack in margin if len(stack.lines) > 1]
    if not text or sum([ends_sentence(line) and line.text[-1] != ":" for line in ends]) <= NEARLY_ALL * len(ends):
        return False
    size = max(text, key=lambda stack: stack.length).size
    is_sparse = sum([stack.box.height for stack in margin]) < MOST * text[0].sheet.frame.height
    return is_sparse and all(stack.size < SMALLER_TYPE * size for stack in margin)


def _notes(margin: list[Item]) -> list[list[Item]]:
    """What stands close together stays together, such as a term and its meaning, or a picture and its legend."""
    notes = [margin[:1]]
    reach = BLANK_LINE_EM * _stacks(margin)[0].size
    for above, item in pairwise(margin):
        if item.box.y0 - above.box.y1 > reach:
            notes.append([])
        notes[-1].append(item)
    return notes


def _cut_below(stack: Stack, heights: list[float], margins: dict[Stack, Margins]) -> list[Stack]:
    """Cut a stack at the end of each paragraph that holds one of the heights."""
    if stack.caption or stack.role != "text":
        return [stack]
    openings = [line for above, line in pairwise(stack.lines) if _opens_paragraph(above, line, stack)]
    cuts = [line for y in heights if y > stack.box.y0 for line in [x for x in openings if x.y0 > y][:1]]
    parts = cut_stack(stack, cuts)
    margins.update(dict.fromkeys(parts, margins[stack]))
    return parts


def _opens_paragraph(above: Line, line: Line, stack: Stack) -> bool:
    is_indented = line.x0 > above.x0 + MIN_INDENT_EM * line.size
    return ends_sentence(above) and (is_indented or above.x1 < stack.box.x1 - MAX_RAG_EM * line.size)
