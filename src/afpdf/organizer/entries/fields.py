"""Give each form field a key that a reader would recognise."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import inf

from afpdf.model.article import Block, Field, Region
from afpdf.model.evidence import Widget
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import BLANK_LINE_EM, MAX_MARKER_GAP_EM, ROW_STEP_PT
from afpdf.organizer.lexicon.punctuation import letters_of, without_leader
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.sheet import Sheet

# A prompt stands on its field's row, perhaps with a leader between them.
MAX_PROMPT_GAP_EM = 30
# A label may reach into its check box by the width of a tick.
MAX_TICK_OVERLAP_EM = 1
# The middle of a prompt on a field's row may miss the field by this much.
ROW_SLACK_EM = 0.25

_TICKED = ("checkbox", "radio")
_LEADER = " .:_…"
_OPENING_LEADER = re.compile(r"^(?:[ :_…]|\.{2,}|\.(?!\w))+")  # but not the point of ".5 mm"
_INDEX = re.compile(r"\[\d+\]")


def take_fields(sheet: Sheet, widgets: Sequence[Widget]) -> list[Field]:
    """The sheet's fields from top to bottom. A printed prompt that its field's key repeats leaves the text."""
    widgets = sorted(
        (w for w in widgets if w.kind != "button"), key=lambda w: (round(w.box.y1 / ROW_STEP_PT), w.box.x0)
    )
    if not widgets:
        return []
    worded = BoxIndex([line for line in sheet.lines if len(letters_of(line.text)) > 1], _prompting_reach)
    prompts = [_prompt(sheet.frame.from_page(widget.box), worded, ticked=widget.kind in _TICKED) for widget in widgets]
    prompting = set(prompts)
    others = BoxIndex([line for line in worded.items if line not in prompting])
    fields, taken = [], set()
    for widget, prompt in zip(widgets, prompts, strict=True):
        words = without_leader(_OPENING_LEADER.sub("", prompt.text), _LEADER) if prompt else ""
        field = _field(widget, words)
        if prompt and prompt not in taken and field.key.endswith(words) and not _is_wrapped(prompt, others):
            taken.add(prompt)
            field.regions.append(sheet.region(prompt.box, len(field.key) - len(words), len(field.key)))
        fields.append(field)
    sheet.take(taken)
    return fields


def _field(widget: Widget, prompt: str) -> Field:
    ticked = widget.kind in _TICKED
    return Field(
        regions=[Region(widget.page, widget.box)],
        key=_key(widget, prompt),
        value="" if ticked else widget.value,
        name=widget.name,
        checked=widget.checked if ticked else None,
        read_only=widget.read_only,
    )


def _is_wrapped(prompt: Line, others: BoxIndex[Line]) -> bool:
    """Whether a prompt is one line of a longer text."""
    return any(line.text[-1] != ":" for line in others.touching(prompt.box.grown(prompt.size / 2)))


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


def _prompt(box: Box, lines: BoxIndex[Line], *, ticked: bool) -> Line | None:
    distances = {line: _distance_em(line, box, ticked=ticked) for line in lines.touching(box)}
    return min((line for line in distances if distances[line] < inf), key=distances.__getitem__, default=None)


def _prompting_reach(line: Line) -> Box:
    """The area in which a field must lie for a line to be its prompt."""
    box = line.box.grown(max(MAX_MARKER_GAP_EM, BLANK_LINE_EM) * line.size)
    return box._replace(x1=line.x1 + MAX_PROMPT_GAP_EM * line.size)


def _distance_em(line: Line, box: Box, *, ticked: bool) -> float:
    """How far a line is from a field as its prompt. A tick's label comes first, and a line above after near ones."""
    slack = ROW_SLACK_EM * line.size
    if box.y0 - slack < line.y_mid < box.y1 + slack:
        after, before = (line.x0 - box.x1) / line.size, (box.x0 - line.x1) / line.size
        if ticked and -MAX_TICK_OVERLAP_EM < after < MAX_MARKER_GAP_EM:
            return -inf
        return max(before, 0) if line.x0 < box.x0 and before < MAX_PROMPT_GAP_EM else inf
    above = line.y_mid < box.y0 < line.y1 + BLANK_LINE_EM * line.size
    if above and box.x0 - line.size < line.x0 < box.x1:
        return MAX_MARKER_GAP_EM + (line.x0 - box.x0 + box.y0 - line.y1) / line.size
    return inf
