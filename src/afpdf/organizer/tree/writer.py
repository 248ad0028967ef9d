"""Write the finished flow as the article's blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from afpdf.model import article as model
from afpdf.model.article import Block, Furniture, Region, Run
from afpdf.model.powers import plain_text
from afpdf.organizer.lexicon.writing_systems import reads_right_to_left
from afpdf.organizer.maths.spelling import display_block
from afpdf.organizer.roles.decision import Decision
from afpdf.organizer.tables.assemble import build_table
from afpdf.organizer.tree.algorithm import algorithm_block
from afpdf.organizer.tree.code import code_block
from afpdf.organizer.tree.contents import contents_entry
from afpdf.organizer.tree.counts import Counted, count_items
from afpdf.organizer.tree.lists import ListBuilder
from afpdf.organizer.tree.quotations import is_quotation
from afpdf.organizer.tree.regions import cover
from afpdf.organizer.tree.table_notes import table_notes
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Draft, Passage
from afpdf.organizer.types.stack import Stack
from afpdf.organizer.wording.runs import Wording


class _Text(TypedDict):
    runs: list[Run]
    regions: list[Region]
    rtl: bool


class BlockWriter:
    """Collects `blocks`, and as `furniture` the header rows that long tables repeat."""

    def __init__(self, wording: Wording) -> None:
        self.blocks: list[Block] = []
        self.furniture: list[Furniture] = []
        self.parts: dict[Passage, model.TextBlock] = {}  # the title, and the blocks that have a role
        self._wording = wording
        self._lists = ListBuilder(self.blocks)

    def write(self, entries: Sequence[Decision | Float]) -> None:
        owned = {entry.caption.lines[0] for entry in entries if isinstance(entry, Float) and entry.caption}
        passages = [x.passage for x in entries if isinstance(x, Decision) and x.role == "caption"]
        captions = {passage.first: passage for passage in passages if passage.first in owned}
        counted = count_items(entries)
        for entry in entries:
            if isinstance(entry, Float) and entry.algorithm and entry.caption:
                self._add_algorithm(entry.caption, entry.algorithm)
            elif isinstance(entry, Float):
                caption = captions.get(entry.caption.lines[0]) if entry.caption else None
                self._lists.add(self._float(entry, model.Caption(**self._text(caption)) if caption else None), entry)
            elif entry.marker:
                self._add_item(entry, counted[entry])
            elif entry.role == "entry":
                self._add_entry(entry.passage)
            elif entry.passage.first not in captions:
                block = self._block(entry)
                block.role = entry.purpose
                self._remember(entry, block)
                self._lists.add(block, entry.passage)

    def _text(self, passage: Passage, marker: str = "") -> _Text:
        runs, regions = self._wording.text(passage.pieces, marker)
        rtl = passage.stack.sheet.glyphs.is_bidirectional and reads_right_to_left(passage.text)
        return {"runs": runs, "regions": regions, "rtl": rtl}

    def _block(self, decision: Decision) -> Block:
        passage, label, level = decision.passage, decision.label, decision.level
        if decision.role == "code":
            return code_block(passage)
        if decision.role == "formula":
            return display_block(passage, self._wording.doubts)
        text = self._text(passage)
        match decision.role:
            case "title":
                return model.Title(**text)
            case "heading":
                return model.Heading(**text, level=level, label=label)
            case "caption":
                return model.Caption(**text)
            case "footnote":
                return model.Footnote(**text, id=passage.note, mark=passage.mark)
        quotation = is_quotation(passage, self.blocks, aligns_with_item=self._lists.aligns_with_item(passage))
        return model.Paragraph(**text, label=label, level=level, quotation=quotation)

    def _add_item(self, decision: Decision, counted: Counted) -> None:
        marker = counted.marker
        item = model.ListItem(**self._text(decision.passage, marker.text), marker=marker.text, role=decision.purpose)
        self._remember(decision, item)
        self._lists.add_item(decision.passage, counted, item)

    def _remember(self, decision: Decision, block: Block | model.ListItem) -> None:
        if (decision.purpose or decision.role == "title") and isinstance(block, model.TextBlock):
            self.parts[decision.passage] = block

    def _add_algorithm(self, caption: Stack, steps: Stack) -> None:
        self._lists.add(model.Caption(**self._text(_whole(caption)), role="algorithm"))
        self._lists.add(algorithm_block(steps, self._wording))

    def _add_entry(self, passage: Passage) -> None:
        entry = contents_entry(passage, plain_text(self._text(passage)["runs"]))
        contents = self.blocks[-1] if self.blocks else None
        if not isinstance(contents, model.Contents):
            self._lists.add(contents := model.Contents(regions=[], entries=[]))
        contents.entries.append(entry)
        cover(contents.regions, entry.regions)

    def _float(self, item: Float, caption: model.Caption | None) -> Block:
        if item.grids:
            notes = table_notes(item)
            table, repeated = build_table(item.grids, self._wording)
            table.caption = caption
            table.notes = [model.Footnote(**self._text(note), id=note.note, mark=note.mark) for note in notes]
            self.furniture += repeated
            return table
        labels = [model.Paragraph(**self._text(_whole(stack))) for stack in item.labels]
        regions = [item.sheet.region(item.box)]
        return model.Figure(
            regions=regions, caption=caption, labels=labels, alt=item.alt, image=item.image, scan=item.scan
        )


def _whole(stack: Stack) -> Passage:
    return Draft(stack, stack.lines).finish()
