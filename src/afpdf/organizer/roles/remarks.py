"""Part a remark such as "(in millions)" from the bold heading that it stands under."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.geometry.measures import MAX_HEAD_LINES
from afpdf.organizer.roles.editing import divided
from afpdf.organizer.types.passage import Passage


def part_remarks(passages: Sequence[Passage]) -> dict[Passage, tuple[Passage, Passage]]:
    return {x: divided(x, x.lines[:-1], x.lines[-1:]) for x in passages if x.first.font.bold and _ends_in_remark(x)}


def _ends_in_remark(passage: Passage) -> bool:
    *head, last = passage.lines
    if not 0 < len(head) < MAX_HEAD_LINES or len(passage.pieces) > 1 or passage.kind != "paragraph" or passage.marker:
        return False
    return last.text[0] + last.text[-1] == "()" and not last.font.bold and all(line.font.bold for line in head)
