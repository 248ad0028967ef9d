"""Take running headers and footers, page numbers, stamps and watermarks out of the body."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from afpdf.model.article import Furniture, Run
from afpdf.organizer.furniture.edge_rows import MIN_PAGES_FOR_REPETITION, Edge
from afpdf.organizer.furniture.floating_footers import floating_footers
from afpdf.organizer.furniture.line_numbers import take_line_numbers
from afpdf.organizer.furniture.running_heads import running_heads
from afpdf.organizer.furniture.side_margins import find_in_side_margins
from afpdf.organizer.furniture.stamps import find_stamps
from afpdf.organizer.types.line import Line, box_of, join_lines
from afpdf.organizer.types.sheet import Sheet

Role = Literal["header", "footer", "line_number", "stamp", "watermark"]


def remove_furniture(sheets: Sequence[Sheet], body_size: float) -> list[Furniture]:
    printed = [sheet.lines[:] for sheet in sheets]
    found = _take((sheet, [line], role) for sheet, line, role in find_stamps(sheets, body_size))
    found += [_block(sheet, [line], "line_number") for sheet, line in take_line_numbers(sheets)]
    found += _take((sheet, lines, "footer") for sheet, lines in floating_footers(sheets, body_size))
    found += _take((sheet, [line], _nearer_edge(sheet, line)) for sheet, line in find_in_side_margins(sheets))
    edges: tuple[Edge, Edge] = ("header", "footer")
    for edge in edges:
        found += _take((row.sheet, row.lines, edge) for row in running_heads(sheets, edge, body_size))
    has_pictures = len(sheets) >= MIN_PAGES_FOR_REPETITION and any(sheet.graphics for sheet in sheets)
    if not has_pictures and not any(sheet.lines for sheet in sheets):  # a label or a ticket: this was all there is
        for sheet, lines in zip(sheets, printed, strict=True):
            sheet.lines = lines
        return []
    return sorted(found, key=lambda block: (block.regions[0].page, block.regions[0].box.y0))


def _nearer_edge(sheet: Sheet, line: Line) -> Edge:
    return "header" if line.y0 < sheet.frame.height / 2 else "footer"


def _take(found: Iterable[tuple[Sheet, list[Line], Role]]) -> list[Furniture]:
    blocks = []
    taken: dict[Sheet, list[Line]] = defaultdict(list)
    for sheet, lines, role in found:
        blocks.append(_block(sheet, lines, role))
        taken[sheet] += lines
    for sheet, lines in taken.items():
        sheet.take(lines)
    return blocks


def _block(sheet: Sheet, lines: list[Line], role: Role) -> Furniture:
    text = join_lines(lines).text
    return Furniture(regions=[sheet.region(box_of(lines), 0, len(text))], runs=[Run(text)], role=role)
