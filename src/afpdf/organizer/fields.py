"""Give each form field a key that a reader would recognise."""

from __future__ import annotations

import re
from collections.abc import Sequence

from afpdf.model.article import Field, Region
from afpdf.model.evidence import Widget
from afpdf.organizer.line import Line
from afpdf.organizer.sheet import Sheet

# A prompt stands on its field's row, perhaps with a leader between them, or just above it.
MAX_PROMPT_GAP_EM = 30
MAX_PROMPT_RISE_EM = 1.5
# The label of a box to tick follows it closely.
MAX_TICK_GAP_EM = 2

_INDEX = re.compile(r"\[\d+\]")


def read_fields(sheet: Sheet, widgets: Sequence[Widget]) -> list[Field]:
    """The sheet's fields from top to bottom. Their printed prompts also stay in the text."""
    fields = []
    prompts = [line for line in sheet.lines if sum(map(str.isalpha, line.text)) > 1] if widgets else []
    for widget in sorted(widgets, key=lambda widget: (round(widget.box.y1 / 6), widget.box.x0)):
        if widget.kind != "button":
            ticked = widget.kind in ("checkbox", "radio")
            fields.append(
                Field(
                    regions=[Region(widget.page, widget.box)],
                    key=_key(widget, _prompt(sheet, prompts, widget, ticked=ticked)),
                    value="" if ticked else widget.value,
                    name=widget.name,
                    checked=widget.checked if ticked else None,
                    read_only=widget.read_only,
                )
            )
    return fields


def _key(widget: Widget, prompt: str) -> str:
    name = _INDEX.sub("", widget.name.rpartition(".")[2]).replace("_", " ")
    if widget.kind == "radio":
        group, choice = widget.tooltip or name, prompt or widget.value
        return f"{group}: {choice}" if group and choice else group or choice
    return widget.tooltip or prompt or name


def _prompt(sheet: Sheet, lines: list[Line], widget: Widget, *, ticked: bool) -> str:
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
    return min(distances, key=lambda pair: pair[0])[1].text.strip(" .:_…") if distances else ""
