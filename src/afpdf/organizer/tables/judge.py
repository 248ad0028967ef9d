"""Tell a table from the other things that are ruled or aligned: charts, frames, forms, lists and contents."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from afpdf.model.geometry import Box
from afpdf.organizer.captions import CaptionKind, caption_kind
from afpdf.organizer.markers import parse_marker
from afpdf.organizer.tables.area import Area, Surface
from afpdf.organizer.tables.content import is_figure, is_marker, is_prose
from afpdf.organizer.tables.grid import Grid, GridCell
from afpdf.organizer.tables.prose import share_of

# A caption ends within this distance of its table, and has rarely more lines than fit in the second.
MAX_CAPTION_GAP_EM = 3
MAX_CAPTION_HEIGHT_EM = 8

_EQUATION_NUMBER = re.compile(r"[(\[]\s?[A-Z]?[\d.]+[a-z]?\s?[)\]]")
_TICK = re.compile(r"\d{1,9}(?:\.\d{1,9})?")
_RELATION = re.compile(r"[=≈≤≥∑∫∂→⇒¼]")


def _caption(surface: Surface, box: Box) -> CaptionKind | None:
    """What the nearest caption calls the thing in a box."""
    em = surface.body_size
    around = Box(box.x0 - 6 * em, box.y0 - MAX_CAPTION_HEIGHT_EM * em, box.x1, box.y1 + MAX_CAPTION_GAP_EM * em)
    found = [
        (max(box.y0 - line.y1, line.y0 - box.y1), kind)
        for line in surface.lines_in(around)
        if (kind := caption_kind(line.text))
    ]
    return min(found)[1] if found else None


def is_artwork(area: Area) -> bool:
    """Whether curves or bars are drawn through an area. Icons and ticks in cells are small."""
    box, em = area.box, area.em
    large = small = 0
    for shape in area.sheet.drawings:
        if box.shared_area(shape.box) > shape.box.area / 2:
            if 0.2 * box.area < shape.box.area < 0.8 * box.area and shape.box.height > 4 * em:
                return True
            if max(shape.box.width, shape.box.height) > 3 * em and shape.box.area < 0.8 * box.area:
                large += 1
            else:
                small += 1
    return 6 * large > len(area.lines) or small > 3 * len(area.lines)


def objection(surface: Surface, area: Area, grid: Grid, *, ruled: bool, head: int) -> str:
    """Why a grid is no table, or nothing if it is one."""
    filled = [cell for cell in grid.cells if cell.lines]
    by_column: dict[int, list[GridCell]] = defaultdict(list)
    by_row: dict[int, list[GridCell]] = defaultdict(list)
    for cell in filled:
        by_column[cell.column].append(cell)
        by_row[cell.row].append(cell)
    columns = [by_column[at] for at in sorted(by_column)]
    full_rows = sum([len(row) > 1 for row in by_row.values()])
    if grid.columns == 1:
        return "" if _is_boxed_list(area, grid) else "one column"
    if len(columns) < 2 or grid.rows < 2 or not full_rows:
        return "one row or column"
    caption = _caption(surface, grid.box)
    captioned = caption == "table"
    boxed = sum([one.drawn and one.end - one.start > grid.box.height / 2 for one in area.upright.members]) > 2
    labelled = (
        max(
            sum([cell.column_span for cell in by_row[min(by_row)]]) / grid.columns,
            sum([cell.row_span for cell in columns[0]]) / grid.rows,
        )
        > 0.7
    )
    if not captioned and len(filled) < (0.15 if boxed and labelled else 0.35) * (
        len(grid.cells) if labelled else grid.rows * grid.columns
    ):
        return "sparse"
    if _holds_page(area, by_row):
        return "page"
    if _cut_by_rules(area):
        return "rules through text"
    if not captioned and _has_axis(columns, by_row, grid):
        return "axis"
    if boxed and ruled:
        return "" if len(by_row) > 1 or len(filled) > 2 else "one row"
    if full_rows < 2 and not (captioned and ruled and grid.rows > 3):
        return "one row"
    running = share_of(area.lines, surface.running)
    row_rules = len(
        {round(one.at / area.em) for one in area.level.members if one.end - one.start > 0.9 * area.box.width}
    )
    if captioned and ruled:
        return ""
    if not captioned and running > (0.5 if ruled else 0.3) and not (ruled and row_rules > max(3, grid.rows / 2)):
        return "running"
    if not ruled and running > 0.6:
        return "running"
    if not captioned and _among_graphics(area, caption, ruled=ruled):
        return "graphics"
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
        return (
            ""
            if numeric
            or (row_rules > 2 or (len(columns) > 2 and full_rows > 2))
            and (running < 0.25 or row_rules > max(3, grid.rows / 2) or (row_rules > 2 and head))
            else "boxed text"
        )
    if full_rows < 3 or 2 * full_rows < len(by_row):
        return "few rows"
    if captioned:
        return ""
    if len(filled) < 0.6 * len(grid.cells):
        return "sparse"
    if not _lines_up(columns, area.em) or _is_index(columns):
        return "ragged"
    if (
        len(columns) == 2
        and full_rows == 3
        and [is_figure(cell.text) for cell in columns[1][-3:]] == [False, True, True]
    ):
        return "words" if any(map(is_prose, area.lines)) else ""
    if numeric:
        return "" if len(columns) > 2 or full_rows > 3 else "few rows"
    items = sum([len(cell.text) < 2 or parse_marker(cell.text) is not None for cell in filled])
    if full_rows < 4 or area.lines[0].look.monospace or 4 * items > len(filled):
        return "words"
    return (
        "" if len(columns) > 2 or (full_rows >= len(by_row) - 1 and _sets_off_keys(surface, grid, columns)) else "words"
    )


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
    """Numbers or markers, each with its text."""

    def marks(column: list[GridCell]) -> bool:
        return sum([is_marker(text := cell.lines[0].text) or text.isdigit() for cell in column]) > 0.7 * len(column)

    texts = [column for column in columns if not marks(column)]
    paired = len(texts) == 1 or 2 * len(texts) == len(columns)
    return paired and marks(columns[0]) and not marks(columns[-1]) and not any(is_figure(one[-1].text) for one in texts)


def _is_boxed_list(area: Area, grid: Grid) -> bool:
    """One column is a table when it has a bold header and a box round each of several short entries."""
    cells = grid.cells
    if len(cells) < 5 or len(area.upright.members) < 2 or not all(0 < len(cell.lines) <= 2 for cell in cells):
        return False
    return cells[0].lines[0].look.bold and len(area.level.members) > len(cells)


def _has_axis(columns: list[list[GridCell]], rows: dict[int, list[GridCell]], grid: Grid) -> bool:
    """Whether the numbers of a column fall in equal steps, as on the axis of a chart, with little beside them."""
    if sum(map(len, columns)) > 0.8 * len(grid.cells):
        return False
    for column in columns:
        ticks = [
            float(text) for cell in column for line in cell.lines if _TICK.fullmatch(text := line.text.rstrip("%"))
        ]
        steps = {round(a - b, 6) for a, b in pairwise(ticks)}
        if len(ticks) > 2 and len(steps) == 1 and steps.pop() > 0:
            return True
    return False


def _among_graphics(area: Area, caption: CaptionKind | None, *, ruled: bool) -> bool:
    """Whether aligned texts are the labels of a chart, a diagram or a picture."""
    box, sheet = area.box, area.sheet
    shapes = sum([box.touches(shape.box) and shape.box.area < box.area for shape in sheet.drawings])
    pictures = sum(
        [
            box.shared_area(image.box)
            for image in sheet.images
            if image.box.area < 0.8 * sheet.page.width_pt * sheet.page.height_pt
        ]
    )
    if caption == "figure":
        return shapes > 0 or pictures > 0 or bool(area.upright.members) or any(line.turned for line in area.lines)
    return not ruled and (shapes > 2 or pictures > box.area / 4 or len(area.upright.members) > 4)


def _is_contents(columns: list[list[GridCell]]) -> bool:
    """Titles, perhaps numbered, and page numbers that never fall."""
    ends = [line.text.lstrip(". ") for cell in columns[-1] for line in cell.lines]
    pages = [int(text) for text in ends if text.isdecimal() and len(text) < 5]
    if len(columns) > 4 or len(pages) < max(3, 0.6 * len(ends)):
        return False
    return sum([a > b for a, b in pairwise(pages)]) <= len(pages) // 10 and not is_figure(columns[-2][-1].text)


def _is_formulas(columns: list[list[GridCell]]) -> bool:
    cells = [cell for column in columns for cell in column]
    numbered = sum([_EQUATION_NUMBER.fullmatch(cell.text) is not None for cell in columns[-1]])
    relations = sum([_RELATION.search(cell.text) is not None for cell in cells])
    return relations > 0 and (2 * numbered > len(columns[-1]) or 4 * relations > len(cells))


def _sets_off_keys(surface: Surface, grid: Grid, columns: list[list[GridCell]]) -> bool:
    """Whether two columns of words are marked as names and values: by their styles, or by a rule at the head or foot."""
    keys, values = ({cell.lines[0].look.face for cell in column[1:]} for column in columns)
    box, em = grid.box, surface.body_size
    rules = surface.level.between(box.y0 - em, box.y0 + 2 * em) + surface.level.between(box.y1, box.y1 + em)
    return not keys & values or any(one.start < box.x0 + em and one.end > box.x1 - 2 * em for one in rules)


def _lines_up(columns: list[list[GridCell]], em: float) -> bool:
    """Whether most cells start, end or centre where the next in their column does, as loose word spaces do not."""
    pairs = [(a.lines[0], b.lines[0]) for column in columns[1:] for a, b in pairwise(column)]
    aligned = sum([min(abs(a.x0 - b.x0), abs(a.x1 - b.x1), abs(a.x_mid - b.x_mid)) < em / 5 for a, b in pairs])
    return 2 * aligned > len(pairs)


def _holds_page(area: Area, rows: dict[int, list[GridCell]]) -> bool:
    """Whether a frame goes round a whole page, with its titles or with the caption of the real table."""
    lone = [row[0] for at, row in rows.items() if len(row) == 1 and at]
    captions = [line for cell in lone if len(cell.lines) > 3 for line in cell.lines if caption_kind(line.text)]
    return bool(captions) or any(
        line.size > 1.7 * area.em and len(line.text) > 12 for cell in lone for line in cell.lines
    )


def _is_index(columns: list[list[GridCell]]) -> bool:
    """Entries in alphabetical order down one column and on through the next."""
    lists = [column for column in columns if column[0].text[0].isalpha() and column[-1].text[0].isalpha()]
    entries = [cell.text.casefold() for column in lists for cell in column]
    return len(lists) > 1 and sum([a > b for a, b in pairwise(entries)]) <= len(entries) // 12
