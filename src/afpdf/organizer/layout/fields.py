"""Give each form field a key that a reader would recognise."""

from __future__ import annotations

import re
from collections.abc import Sequence

from afpdf.model.article import Block, Field, Region
from afpdf.model.evidence import Widget
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line

# A prompt stands on its field's row, perhaps with a leader between them, or just above it.
MAX_PROMPT_GAP_EM = 30
MAX_PROMPT_RISE_EM = 1.5
# The label of a box to tick follows it closely.
MAX_TICK_GAP_EM = 2

_TICKED = ("checkbox", "radio")
_LEADER = " .:_…"
_INDEX = re.compile(r"\[\d+\]")


def take_fields(sheet: Sheet, widgets: Sequence[Widget]) -> list[Field]:
    """The sheet's fields from top to bottom. A printed prompt that its field's key repeats leaves the text."""
    widgets = sorted((w for w in widgets if w.kind != "button"), key=lambda w: (round(w.box.y1 / 6), w.box.x0))
    lines = [line for line in sheet.lines if sum(map(str.isalpha, line.text)) > 1] if widgets else []
    prompts = [_prompt(sheet, lines, widget) for widget in widgets]
    others = [line for line in lines if line not in prompts]
    fields = []
    for widget, prompt in zip(widgets, prompts, strict=True):
        ticked = widget.kind in _TICKED
        field = Field(
            regions=[Region(widget.page, widget.box)],
            key=_key(widget, prompt.text.strip(_LEADER) if prompt else ""),
            value="" if ticked else widget.value,
            name=widget.name,
            checked=widget.checked if ticked else None,
            read_only=widget.read_only,
        )
        words = prompt.text.strip(_LEADER) if prompt else ""
        if prompt in sheet.lines and prompt and field.key.endswith(words) and not _is_wrapped(prompt, others):
            sheet.take([prompt])
            field.regions.append(sheet.region(prompt.box, len(field.key) - len(words), len(field.key)))
        fields.append(field)
    return fields


def _is_wrapped(prompt: Line, others: list[Line]) -> bool:
    """Whether a prompt is one line of a longer text."""
    reach = prompt.box.grown(prompt.size / 2)
    return any(reach.touches(line.box) and line.text[-1] != ":" for line in others)


def place_fields(blocks: list[Block], fields: list[Field]) -> list[Block]:
    """Each field goes before the first block of its page that starts below it."""
    pending = fields[::-1]
    placed: list[Block] = []
    for block in blocks:
        while pending and _top(pending[-1]) < _top(block):
            placed.append(pending.pop())
        placed.append(block)
    return placed + pending[::-1]


def _top(block: Block) -> tuple[int, float]:
    region = block.regions[0]
    return region.page, (region.box.y0 + region.box.y1) / 2 if isinstance(block, Field) else region.box.y0


def _key(widget: Widget, prompt: str) -> str:
    name = _INDEX.sub("", widget.name.rpartition(".")[2]).replace("_", " ")
    if widget.kind == "radio":
        group, choice = widget.tooltip or name, prompt or widget.value
        return f"{group}: {choice}" if group and choice else group or choice
    return widget.tooltip or prompt or name


def _prompt(sheet: Sheet, lines: list[Line], widget: Widget) -> Line | None:
    ticked = widget.kind in _TICKED
    box = sheet.frame.from_page(widget.box)
    distances: list[tuple[float, Line]] = []
    for line in lines:
        if box.y0 - line.size / 4 < line.y_mid < box.y1 + line.size / 4:
            after, before = (line.x0 - box.x1) / line.size, (box.x0 - line.x1) / line.size
            if ticked and -1 < after < MAX_TICK_GAP_EM:
                distances.append((-1, line))
            elif line.x0 < box.x0 and before < MAX_PROMPT_GAP_EM:
                distances.append((max(before, 0), line))
        elif -0.5 < (box.y0 - line.y1) / line.size < MAX_PROMPT_RISE_EM and box.x0 - line.size < line.x0 < box.x1:
            distances.append((MAX_TICK_GAP_EM + (line.x0 - box.x0 + box.y0 - line.y1) / line.size, line))
    return min(distances, key=lambda pair: pair[0])[1] if distances else None
