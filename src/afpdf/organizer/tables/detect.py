"""Run the detectors over a document's sheets."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import StructElement
from afpdf.model.options import Limits, Processing
from afpdf.organizer.sheet import Sheet
from afpdf.organizer.tables.grid import Grid, TooLarge
from afpdf.organizer.tables.tagged import lines_by_cell, rows_by_page, tagged_grid, tagged_tables


def find_tables(
    sheets: Sequence[Sheet],
    structure: Sequence[StructElement],
    body_size: float,
    processing: Processing,
    limits: Limits,
) -> tuple[list[Grid], list[Diagnostic]]:
    """The tables of each sheet. Their lines, rules and fills are taken off it."""
    grids: list[Grid] = []
    if not processing.tables:
        return grids, []
    tagged = rows_by_page(tagged_tables(structure)) if processing.use_tags else {}
    for sheet in sheets:
        if tables := tagged.get(sheet.number):
            lines = lines_by_cell(sheet, tables)
            for table in tables:
                try:
                    grid = tagged_grid(sheet, table, lines, limits.max_table_cells)
                except TooLarge:
                    continue
                if grid:
                    sheet.take(grid.lines)
                    grids.append(grid)
    return grids, []
