"""Run the stages that lay out one sheet: its stacks, floats and notes, in reading order."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.options import Processing
from afpdf.organizer.figures.clusters import ornaments
from afpdf.organizer.figures.find import find_figures
from afpdf.organizer.layout.floats import Float, Item, attach_captions, take_table_notes, widen_table_titles
from afpdf.organizer.layout.footnotes import Footnotes
from afpdf.organizer.layout.formulas import take_formulas
from afpdf.organizer.layout.joining import join_fragments
from afpdf.organizer.layout.order import reading_order
from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.layout.stacks import Stack, build_stacks
from afpdf.organizer.layout.tags import Tags, describe, in_tag_order, tag_lines
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.tables.grid import Grid
from afpdf.organizer.text.box_index import BoxIndex


class Layout:
    """Goes through a document's sheets in order."""

    def __init__(self, sheets: Sequence[Sheet], profile: Profile, tags: Tags, processing: Processing) -> None:
        self._profile, self._tags, self._processing = profile, tags, processing
        self._ornaments = ornaments(sheets)
        self._footnotes = Footnotes(profile, join_pages=processing.join_pages)

    def arrange(self, sheet: Sheet, grids: Sequence[Grid], contents: list[Stack]) -> list[Item | Passage]:
        join_fragments(sheet)
        tags = self._tags.get(sheet.number)
        if tags:
            tag_lines(sheet, tags)
        stacks = [*contents, *take_formulas(sheet)]
        stacks += build_stacks(sheet, self._profile)
        floats = [Float(sheet, grid.box, [grid]) for grid in grids]
        for table in floats:
            take_table_notes(table, stacks, self._profile)
        if self._processing.place_images or not stacks:
            floats += find_figures(sheet, stacks, floats, self._profile, self._ornaments)
        attach_captions(floats, stacks, self._profile)
        widen_table_titles(floats, stacks)
        cells = [line for grid in grids for cell in grid.cells for line in cell.lines]
        notes = self._footnotes.take(sheet, stacks, cells)
        items = reading_order([*stacks, *floats])
        if tags:
            items = in_tag_order(items)
            if floats and any(tag.alt for tag in tags.values()):
                describe([item for item in floats if not item.grids], BoxIndex(sheet.graphics), tags)
        return [*items, *notes]
