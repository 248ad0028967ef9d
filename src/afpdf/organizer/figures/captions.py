"""Figures and tables on a sheet, and the captions and notes that belong to them."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import gaps_between, side_by_side
from afpdf.organizer.geometry.measures import BLANK_LINE_EM
from afpdf.organizer.lexicon.captions import caption_label
from afpdf.organizer.lexicon.notes import NOTE_OPENING
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.stack import Stack, remove_stacks

# A caption stands within a few lines of its float, which may have white margins of its own.
MAX_CAPTION_GAP_EM = 6
# It counts as this much further away on the less usual side.
UNUSUAL_SIDE_PENALTY_EM = 2
# Without a float, longer text in body type is a paragraph that opens with a reference.
MAX_PLAIN_CAPTION_LINES = 2
# The first note follows a table's bottom rule within a line and a half, and further ones within half of that.
MAX_NOTE_GAP_EM = 1.8


def attach_captions(floats: Sequence[Float], stacks: list[Stack], profile: Profile) -> list[Stack]:
    """Give floats their captions. In the stacks returned, prose that only opens like a caption is none."""
    taken = {item.caption for item in floats}
    captions = [stack for stack in stacks if stack.caption and stack not in taken]
    if not captions:
        return stacks
    free = BoxIndex([item for item in floats if not item.caption])
    # Tables are usually captioned above and figures below, unless the other way leaves fewer captions over.
    pairs = _paired(captions, free, upside_down=False)
    if len(pairs) < min(len(captions), len(free.items)):
        pairs = max(pairs, _paired(captions, free, upside_down=True), key=len)
    for caption, item in pairs.items():
        item.caption = caption
    prose = {stack for stack in captions if stack not in pairs and _reads_as_prose(stack, profile)}
    prose -= {stack for stack in prose for item in floats if item.caption and _is_translation(stack, item.caption)}
    return [replace(stack, caption=None) if stack in prose else stack for stack in stacks]


def _paired(captions: list[Stack], floats: BoxIndex[Float], *, upside_down: bool) -> dict[Stack, Float]:
    """Each caption's float, the closest pairs first."""
    candidates = [
        (distance, caption, item)
        for caption in captions
        for item in floats.touching(caption.box.grown(MAX_CAPTION_GAP_EM * caption.size))
        if (distance := _caption_distance(caption, item, upside_down)) is not None
    ]
    pairs: dict[Stack, Float] = {}
    captioned: set[Float] = set()
    for _, caption, item in sorted(candidates, key=lambda candidate: candidate[0]):
        if caption not in pairs and item not in captioned:
            pairs[caption] = item
            captioned.add(item)
    return pairs


def _reads_as_prose(stack: Stack, profile: Profile) -> bool:
    """Whether nothing but its first words makes a stack a caption, as when a column opens with "Table 2. Then"."""
    first = stack.lines[0]
    return (
        first.spans[0].font == stack.font
        and not first.text.startswith(caption_label(first.text) + ":")
        and profile.is_body(stack.font)
        and len(stack.lines) > MAX_PLAIN_CAPTION_LINES
    )


def _is_translation(stack: Stack, caption: Stack) -> bool:
    """Whether a stack lies right against a caption of its kind, as in a journal of two languages."""
    across, down = gaps_between(stack.box, caption.box)
    return stack.caption == caption.caption and across < 0 and down < BLANK_LINE_EM * stack.size


def _caption_distance(caption: Stack, item: Float, upside_down: bool) -> float | None:
    """The gap in ems, with a penalty for the less usual places and for a float of the other kind."""
    across, down = gaps_between(caption.box, item.box)
    distance_em = max(across, down, 0) / caption.size
    if distance_em > (MAX_CAPTION_GAP_EM if across < 0 or down < 0 else 0):
        return None
    belongs_above = (caption.caption == "table") != upside_down
    if across >= 0 or (caption.box.y0 < item.box.y0) != belongs_above:
        distance_em += UNUSUAL_SIDE_PENALTY_EM
    return distance_em if caption.caption == item.kind else distance_em + MAX_CAPTION_GAP_EM


def widen_table_titles(floats: Sequence[Float], stacks: Sequence[Stack]) -> list[Stack]:
    """Give a short title centred on a table the table's width, so that it is not read as part of a column above."""
    captions = {item.caption for item in floats}
    widened: dict[Stack, Stack] = {}
    for table in (item.box for item in floats if item.grids and not item.caption):
        above = [
            stack
            for stack in stacks
            if 0 <= table.y0 - stack.box.y1 < BLANK_LINE_EM * stack.size and not side_by_side(stack.box, table)
        ]
        if len(above) == 1 and len((title := above[0]).lines) <= MAX_PLAIN_CAPTION_LINES:
            box = title.box
            off_centre = abs(box.x0 + box.x1 - table.x0 - table.x1) / 2
            if title not in captions and box.width < table.width and off_centre < BLANK_LINE_EM * title.size:
                widened[title] = replace(title, box=Box(table.x0, box.y0, table.x1, box.y1))
    return [widened.get(stack, stack) for stack in stacks]


def take_table_notes(table: Float, stacks: list[Stack], profile: Profile) -> None:
    """Move the small print right under a table from the stacks to the table."""
    left, _, right, bottom = table.box
    below = [stack for stack in stacks if stack.box.y1 > bottom and stack.box.x1 >= left and stack.box.x0 <= right]
    for stack in sorted(below, key=lambda stack: stack.box.y0):
        if stack.box.y1 <= bottom:
            continue
        reach_em = MAX_NOTE_GAP_EM / 2 if table.notes else MAX_NOTE_GAP_EM
        if stack.box.y0 - bottom > reach_em * stack.size or not _could_be_table_note(stack, profile):
            break
        table.notes.append(stack)
        bottom = stack.box.y1
    remove_stacks(stacks, table.notes)


def _could_be_table_note(stack: Stack, profile: Profile) -> bool:
    first = stack.lines[0]
    marked = first.spans[0].shift > 0 or NOTE_OPENING.match(first.text) is not None
    small = stack.size < profile.body.size and not same_size(stack.size, profile.body.size)
    return not stack.caption and (marked or (small and not stack.font.bold))
