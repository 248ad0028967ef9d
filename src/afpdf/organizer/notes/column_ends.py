"""Find the text at the foot of each column that could be notes, by its place and type."""

from __future__ import annotations

import re
from operator import attrgetter

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import (
    EDGE_ZONE_SHARE,
    LARGE_TYPE,
    MAX_INDENT_EM,
    MAX_LABEL_CHARS,
    MAX_OVERLAP_PT,
    SMALLER_TYPE,
)
from afpdf.organizer.notes.marks import has_scanned_mark, note_mark
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.stack import Stack

# The rule above the notes starts at the margin and lies within a line or two of them.
MAX_SEPARATOR_GAP_EM = 2.5
MIN_SEPARATOR_WIDTH_EM = 3

TYPED_SEPARATOR = re.compile(r"[—–_\-]{4,}")


def find_note_areas(stacks: list[Stack], rules: BoxIndex[Shape], body_size: float) -> list[list[Stack]]:
    """For each column, the stacks at its bottom that could be notes, top to bottom."""
    areas: list[list[Stack]] = []
    text: list[Box] = []  # notes never stand above the text of their column
    height = stacks[0].sheet.frame.height if stacks else 0
    for stack in sorted(stacks, key=attrgetter("box.y1"), reverse=True):
        box, tagged = stack.box, _is_tagged_note(stack, text, areas, body_size)
        if not tagged and not all(side_by_side(box, other) for other in reversed(text)):
            text.append(box)
        elif tagged or _could_be_note(stack, rules, body_size):
            area = next((area for area in areas if not all(side_by_side(note.box, box) for note in area)), None)
            if area is not None:
                area.append(stack)
            elif tagged or box.y1 > height / 2 or separator_width(stack, rules):
                areas.append([stack])
        elif box.y0 < (1 - EDGE_ZONE_SHARE) * height or not _could_be_footer(stack):
            text.append(box)
    return sorted((area[::-1] for area in areas), key=lambda area: area[0].box.x0)


def _could_be_footer(stack: Stack) -> bool:
    """Whether a stack is as slight as a stray part of a footer: a label, or a stamped address."""
    return stack.length <= MAX_LABEL_CHARS or (len(stack.lines) == 1 and " " not in stack.lines[0].text)


def _is_tagged_note(stack: Stack, text: list[Box], areas: list[list[Stack]], body_size: float) -> bool:
    """Tags may put the rest of a paragraph inside a note that it calls. It then stands over text or smaller notes."""
    first = stack.lines[0]
    if not (first.tag and first.tag.note):
        return False
    if not same_size(stack.size, body_size) or note_mark(first):
        return True
    smaller = [area[-1].box for area in areas if area[-1].size < SMALLER_TYPE * body_size]
    return all(side_by_side(stack.box, other) for other in [*text, *smaller])


def _could_be_note(stack: Stack, rules: BoxIndex[Shape], body_size: float) -> bool:
    first = stack.lines[0]
    if stack.caption or stack.role != "text" or first.turned:
        return False
    if first.spans[0].shift > 0:
        return stack.size < LARGE_TYPE * body_size
    if not same_size(stack.size, body_size):
        return stack.size < body_size
    separator = separator_width(stack, rules) if note_mark(first) or has_scanned_mark(first) else None
    return separator is not None and separator < stack.box.width / 2


def separator_width(stack: Stack, rules: BoxIndex[Shape]) -> int | None:
    """The width of the rule right above a stack, or 0 for one that is typed as its first line."""
    box, em = stack.box, stack.size
    top, bottom = box.y0 - MAX_SEPARATOR_GAP_EM * em, box.y0 + MAX_OVERLAP_PT
    for rule in rules.between(top, bottom):
        at_margin = abs(rule.box.x0 - box.x0) < MAX_INDENT_EM * em
        if at_margin and top < rule.box.y0 < bottom and rule.box.width > MIN_SEPARATOR_WIDTH_EM * em:
            return round(rule.box.width)
    return 0 if TYPED_SEPARATOR.fullmatch(stack.lines[0].text) else None
