"""Tell whether a grid carries on the table of the page before, and with which of its rows."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.tables.content import ends_open, is_number, is_period, is_value
from afpdf.organizer.tables.measures import FEW_SHARE, MAX_LEADING_EM
from afpdf.organizer.types.grid import Grid, GridCell


def continues(earlier: Grid, later: Grid) -> bool:
    """Whether a grid that opens a page carries on the one that closed the page before."""
    if earlier.element is not None and later.element is not None:
        return earlier.element == later.element
    if earlier.columns != later.columns:
        return False
    if repeated_rows(earlier, later):
        return True
    return not _has_own_header(later) and not _names_periods(later) and _columns_agree(earlier, later)


def _has_own_header(grid: Grid) -> bool:
    """Whether the first row is bold throughout. A rule under it proves nothing, as every row may have one."""
    first = [cell for cell in grid.cells if cell.row == 0 and cell.lines]
    return len(first) > 1 and all(cell.role == "column_header" and cell.lines[0].font.bold for cell in first)


def _names_periods(grid: Grid) -> bool:
    """Whether years or dates head its columns of values."""
    head = [cell.text for cell in grid.cells if cell.column and cell.lines and cell.role == "column_header"]
    body = [cell.text for cell in grid.cells if cell.column and cell.lines and cell.role == "data"]
    return (
        any(map(is_period, head))
        and not any(map(is_value, head))
        and sum(map(is_period, body)) < FEW_SHARE * len(body) / grid.columns
    )


def _columns_agree(earlier: Grid, later: Grid) -> bool:
    """Whether each column lies under its namesake, allowing for the margins of facing pages."""
    above, below = _column_extents(earlier), _column_extents(later)
    return any(
        all(x0 + shift < above[at][1] and above[at][0] < x1 + shift for at, (x0, x1) in below.items() if at in above)
        for shift in (0, earlier.box.x0 - later.box.x0)
    )


def _column_extents(grid: Grid) -> dict[int, tuple[float, float]]:
    extents: dict[int, tuple[float, float]] = {}
    for cell in grid.cells:
        if cell.column_span == 1 and cell.lines:
            x0, x1 = extents.get(cell.column, (cell.box.x0, cell.box.x1))
            extents[cell.column] = min(x0, cell.box.x0), max(x1, cell.box.x1)
    return extents


def repeated_rows(first: Grid, later: Grid) -> int:
    """How many rows at the top of `later` repeat those of `first`. No span reaches out of them."""
    most = min(max(first.header_rows, later.header_rows, 1), later.rows - 1)
    upper, lower = (groupby(grid.cells, key=attrgetter("row")) for grid in (first, later))
    count = reach = 0
    for (_, originals), (row, group) in zip(upper, lower, strict=False):
        cells = list(group)
        if row >= most or _wording(originals) != _wording(cells):
            break
        reach = max([reach, *[row + cell.row_span for cell in cells]])
        if reach <= row + 1:
            count = row + 1
    return count


def _wording(cells: Iterable[GridCell]) -> list[str]:
    return ["".join(cell.text.split()) for cell in cells if cell.lines]


def breaks_row(earlier: Grid, later: Grid, row: int) -> bool:
    """Whether a row, the first under any repeated header, is the rest of the one that the page's end cut off.

    Its texts then carry on cells that were full, and it lacks a label of its own or opens in mid-sentence.
    """
    if later.opens_mid_row and not row:
        return True
    above = {cell.column: cell for cell in earlier.cells if cell.row + cell.row_span == earlier.rows and cell.lines}
    rest = [cell for cell in later.cells if cell.row == row and cell.lines]
    if not rest or not all(
        cell.column in above and above[cell.column].column_span == cell.column_span for cell in rest
    ):
        return False
    pairs = [(above[cell.column], cell) for cell in rest]
    foot = max([cell.lines[-1].baseline for cell in above.values()])
    if not all(_may_go_on(upper, lower, foot) for upper, lower in pairs):
        return False
    others = [
        *[cell for cell in earlier.cells if earlier.header_rows < cell.row < earlier.rows - 1],
        *[cell for cell in later.cells if cell.row > row],
    ]
    lacks_label = rest[0].column and all(cell.lines and cell.row_span == 1 for cell in others if cell.column == 0)
    if lacks_label and any(len(upper.lines) > 1 or len(lower.lines) > 1 for upper, lower in pairs):
        return True
    return any(_is_cut_sentence(upper, lower, others) for upper, lower in (pairs if rest[0].column else pairs[:1]))


def _may_go_on(upper: GridCell, lower: GridCell, foot: float) -> bool:
    """A cell may stop a line above the `foot` of its row, so that its last line does not stand alone overleaf."""
    end, start = upper.lines[-1], lower.lines[0]
    if is_number(upper.text) and is_number(lower.text):
        return False
    return foot - end.baseline < 2 * MAX_LEADING_EM * end.size and (end.font == start.font or len(upper.lines) > 1)


def _is_cut_sentence(upper: GridCell, lower: GridCell, others: list[GridCell]) -> bool:
    """Lower case is no sign in a column whose cells often open so."""
    openings = [opens_mid_sentence(cell.lines[0]) for cell in others if cell.column == lower.column and cell.lines]
    lower_case = opens_mid_sentence(lower.lines[0]) and sum(openings) <= FEW_SHARE * len(openings)
    return ends_open(upper.text) or (lower_case and not ends_sentence(upper.lines[-1]))
