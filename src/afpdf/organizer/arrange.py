"""Run the stages that lay out one sheet: its stacks, floats and notes, in reading order."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.options import Processing
from afpdf.organizer.figures.captions import Float, Item, attach_captions, take_table_notes, widen_table_titles
from afpdf.organizer.figures.clusters import ornaments
from afpdf.organizer.figures.find import find_figures
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.lines.joining import join_fragments
from afpdf.organizer.lines.stacks import Stack, build_stacks
from afpdf.organizer.lines.tags import Tags, describe, in_tag_order, tag_lines
from afpdf.organizer.maths.display import take_formulas
from afpdf.organizer.notes.footnotes import Footnotes
from afpdf.organizer.order.reading_order import reading_order
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.grid import Grid
from afpdf.organizer.types.passage import Passage
from afpdf.organizer.types.sheet import Sheet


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
