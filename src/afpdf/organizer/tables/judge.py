"""Tell a table from the other things that are ruled or aligned: charts, frames, forms, lists and contents."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from afpdf.model.geometry import Box
from afpdf.organizer.captions import caption_kind
from afpdf.organizer.markers import parse_marker
from afpdf.organizer.tables.area import Area, Surface
from afpdf.organizer.tables.content import BULLETS, is_figure, is_prose
from afpdf.organizer.tables.grid import Grid, GridCell

# A caption ends within this distance of its table, and has rarely more lines than fit in the second.
MAX_CAPTION_GAP_EM = 3
MAX_CAPTION_HEIGHT_EM = 8

_EQUATION_NUMBER = re.compile(r"[(\[]\s?[A-Z]?[\d.]+[a-z]?\s?[)\]]")
_RELATION = re.compile(r"[=≈≤≥∑∫∂→⇒¼]")


def is_captioned(surface: Surface, box: Box) -> bool:
    em = surface.body_size
    around = Box(box.x0 - 6 * em, box.y0 - MAX_CAPTION_HEIGHT_EM * em, box.x1, box.y1 + MAX_CAPTION_GAP_EM * em)
    return any(caption_kind(line.text) == "table" for line in surface.lines_in(around))


def is_artwork(area: Area) -> bool:
    """Whether curves or bars are drawn through an area. Icons and ticks in cells are small."""
    box, em = area.box, area.em
    large = small = 0
    for shape in area.sheet.drawings:
        if box.shared_area(shape.box) > shape.box.area / 2:
            if max(shape.box.width, shape.box.height) > 3 * em and shape.box.area < 0.8 * box.area:
                large += 1
            else:
                small += 1
    return 6 * large > len(area.lines) or small > 3 * len(area.lines)


def objection(surface: Surface, area: Area, grid: Grid, *, ruled: bool) -> str:
    """Why a grid is no table, or nothing if it is one."""
    filled = [cell for cell in grid.cells if cell.lines]
    by_column: dict[int, list[GridCell]] = defaultdict(list)
    by_row: dict[int, list[GridCell]] = defaultdict(list)
    for cell in filled:
        by_column[cell.column].append(cell)
        by_row[cell.row].append(cell)
    columns = [by_column[at] for at in sorted(by_column)]
    full_rows = sum([len(row) > 1 for row in by_row.values()])
    if len(columns) < 2 or grid.rows < 2 or not full_rows:
        return "one row or column"
    captioned = is_captioned(surface, grid.box)
    boxed = sum([one.drawn and one.end - one.start > grid.box.height / 2 for one in area.upright.members]) > 2
    if not captioned and len(filled) < (0.15 if boxed else 0.35) * len(grid.cells):
        return "sparse"
    if _cut_by_rules(area):
        return "rules through text"
    if boxed and ruled:
        return "" if len(by_row) > 1 or len(filled) > 2 else "one row"
    if full_rows < 2:
        return "one row"
    if captioned and ruled:
        return ""
    if _is_list(columns) or _is_contents(columns) or _is_formulas(columns):
        return "list"
    if (
        all(2 * sum([is_prose(cell.lines[0]) for cell in column]) > len(column) for column in columns)
        and len(area.level.members) < 4
    ):
        return "prose"
    numeric = sum(
        [
            len(column) > 2 and sum([is_figure(cell.text) for cell in column]) > 0.6 * len(column)
            for column in columns[1:]
        ]
    )
    if ruled:
        return "" if numeric or len(area.level.members) > 2 or (len(columns) > 2 and full_rows > 2) else "boxed text"
    if full_rows < 3 or 2 * full_rows < len(by_row):
        return "few rows"
    if captioned:
        return ""
    if len(filled) < 0.6 * len(grid.cells):
        return "sparse"
    if numeric:
        return "" if len(columns) > 2 or full_rows > 3 else "few rows"
    return "" if len(columns) > 2 and full_rows > 3 and not area.lines[0].look.monospace else "words"


def _cut_by_rules(area: Area) -> bool:
    """The grid lines of a chart run through its labels."""
    cut = sum(
        [
            area.level.cross(line.y_mid - line.size / 5, line.y_mid + line.size / 5, line.x_mid)
            for line in area.lines
            if not line.turned
        ]
    )
    return 8 * cut > len(area.lines)


def _is_list(columns: list[list[GridCell]]) -> bool:
    def marks(column: list[GridCell]) -> bool:
        return sum(
            [
                len(text := cell.text) < 9
                and (text in BULLETS or text.isdigit() or parse_marker(text + " x") is not None)
                for cell in column
            ]
        ) > 0.7 * len(column)

    texts = [column for column in columns if not marks(column)]
    return (
        marks(columns[0])
        and (len(texts) == 1 or 2 * len(texts) == len(columns))
        and not any(is_figure(column[-1].text) for column in texts)
        and not marks(columns[-1])
    )


def _is_contents(columns: list[list[GridCell]]) -> bool:
    """Titles, perhaps numbered, and page numbers that never fall."""
    pages = [int(text) for cell in columns[-1] if (text := cell.text.lstrip(". ")).isdecimal() and len(text) < 5]
    if len(columns) > 4 or len(pages) < max(3, 0.6 * len(columns[-1])):
        return False
    return sum([a > b for a, b in pairwise(pages)]) <= len(pages) // 10 and not is_figure(columns[-2][-1].text)


def _is_formulas(columns: list[list[GridCell]]) -> bool:
    cells = [cell for column in columns for cell in column]
    numbered = sum([_EQUATION_NUMBER.fullmatch(cell.text) is not None for cell in columns[-1]])
    relations = sum([_RELATION.search(cell.text) is not None for cell in cells])
    return relations > 0 and (2 * numbered > len(columns[-1]) or 4 * relations > len(cells))
