"""Figures and tables on a sheet, and the captions and notes that belong to them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.layout.stacks import Stack
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.tables.grid import Grid
from afpdf.organizer.text.captions import CaptionKind
from afpdf.organizer.text.line import same_size

# A caption stands within a few lines of its float, which may have white margins of its own.
MAX_CAPTION_GAP_EM = 6
MAX_NOTE_GAP_EM = 1.8

_NOTE_OPENING = re.compile(r"(?:Notes?|Sources?|Abbreviations?|Quelle|Fonte|Fuente|注|资料来源) ?[:.：]|[*†‡]")


class Float(Struct, eq=False):
    """A figure, or a table with one grid for each page it is on."""

    sheet: Sheet
    box: Box
    grids: list[Grid] = []
    labels: list[Stack] = []
    caption: Stack | None = None
    notes: list[Stack] = []
    image: int | None = None
    alt: str = ""
    scan: bool = False

    @property
    def kind(self) -> CaptionKind:
        return "table" if self.grids else "figure"


def attach_captions(floats: Sequence[Float], stacks: Sequence[Stack], profile: Profile) -> None:
    taken = {item.caption for item in floats}
    captions = [stack for stack in stacks if stack.caption and stack not in taken]
    free = [item for item in floats if not item.caption]
    # Tables are usually captioned above and figures below, unless the other way leaves fewer captions over.
    pairs = max((_paired(captions, free, upside_down=way) for way in (False, True)), key=len)
    for caption in captions:
        if caption in pairs:
            pairs[caption].caption = caption
        elif _reads_as_prose(caption, profile):
            caption.caption = None


def _paired(captions: list[Stack], floats: list[Float], *, upside_down: bool) -> dict[Stack, Float]:
    """Each caption's float, the closest pairs first."""
    candidates = [
        (distance, caption, item)
        for caption in captions
        for item in floats
        if (distance := _caption_distance(caption, item, upside_down)) is not None
    ]
    pairs: dict[Stack, Float] = {}
    for _, caption, item in sorted(candidates, key=lambda candidate: candidate[0]):
        if caption not in pairs and item not in pairs.values():
            pairs[caption] = item
    return pairs


def _reads_as_prose(stack: Stack, profile: Profile) -> bool:
    """Whether nothing but its first words makes a stack a caption, as when a column opens with "Table 2. Then"."""
    return stack.lines[0].spans[0].look == stack.look and profile.is_body(stack.look) and len(stack.lines) > 2


def _caption_distance(caption: Stack, item: Float, upside_down: bool) -> float | None:
    """The gap in ems, with a penalty for the less usual places and for a float of the other kind."""
    a, b = caption.box, item.box
    across, down = max(a.x0 - b.x1, b.x0 - a.x1), max(a.y0 - b.y1, b.y0 - a.y1)
    gap_em = max(across, down, 0) / caption.size
    if gap_em > (MAX_CAPTION_GAP_EM if across < 0 or down < 0 else 0):
        return None
    usual = across < 0 and ((a.y0 < b.y0) == (caption.caption == "table")) != upside_down
    return gap_em + (0 if usual else 2) + (0 if caption.caption == item.kind else MAX_CAPTION_GAP_EM)


def take_table_notes(table: Float, stacks: list[Stack], profile: Profile) -> None:
    """Move the small print right under a table from the stacks to the table."""
    bottom = table.box.y1
    for stack in sorted(stacks, key=lambda stack: stack.box.y0):
        box = stack.box
        if box.y1 <= bottom or box.x1 < table.box.x0 or box.x0 > table.box.x1:
            continue
        small = stack.size < profile.body.size and not same_size(stack.size, profile.body.size)
        first = stack.lines[0]
        marked = first.spans[0].shift > 0 or _NOTE_OPENING.match(first.text)
        close = box.y0 - bottom <= (MAX_NOTE_GAP_EM / 2 if table.notes else MAX_NOTE_GAP_EM) * stack.size
        if stack.caption or not close or not (marked or (small and not stack.look.bold)):
            return
        table.notes.append(stack)
        stacks.remove(stack)
        bottom = box.y1
