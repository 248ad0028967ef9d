"""Write the finished flow as the article's blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from afpdf.model import article as model
from afpdf.model.article import Block, Furniture, Region, Run
from afpdf.model.geometry import union
from afpdf.organizer.blocks.lists import ListBuilder
from afpdf.organizer.blocks.table_notes import table_notes
from afpdf.organizer.layout.contents import ENTRY_END
from afpdf.organizer.layout.floats import Float
from afpdf.organizer.layout.formulas import NUMBER
from afpdf.organizer.layout.passage import Passage, Piece
from afpdf.organizer.layout.stacks import Stack
from afpdf.organizer.paragraphs.flow import Entry
from afpdf.organizer.roles.headings import NUMBERING
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.tables.assemble import build_table
from afpdf.organizer.text.line import box_of
from afpdf.organizer.text.scripts import reads_right_to_left
from afpdf.organizer.wording.runs import Wording

# A block quotation is set in from the left margin by more than a paragraph's indent, on every line.
MIN_QUOTATION_INDENT_EM = 0.9


class _Text(TypedDict):
    runs: list[Run]
    regions: list[Region]
    rtl: bool


class BlockWriter:
    """Collects `blocks`, and as `furniture` the header rows that long tables repeat."""

    def __init__(self, wording: Wording, profile: Profile) -> None:
        self.blocks: list[Block] = []
        self.furniture: list[Furniture] = []
        self._wording, self._profile = wording, profile
        self._lists = ListBuilder()

    def write(self, entries: Sequence[Entry]) -> None:
        owned = {entry.caption for entry in entries if isinstance(entry, Float)}
        passages = [entry for entry in entries if isinstance(entry, Passage) and entry.kind == "caption"]
        firsts = {stack.lines[0]: stack for stack in owned if stack}
        captions = {firsts[passage.first]: passage for passage in passages if passage.first in firsts}
        for entry in entries:
            if isinstance(entry, Float):
                caption = captions.get(entry.caption) if entry.caption else None
                self.blocks.append(self._float(entry, model.Caption(**self._text(caption)) if caption else None))
            elif entry.marker:
                self._add_item(entry)
            elif entry.kind == "entry":
                self._add_entry(entry)
            elif entry.kind != "caption" or entry.first not in firsts:
                self.blocks.append(self._block(entry))
                if entry.kind != "footnote":
                    self._lists.close()

    def _text(self, passage: Passage, marker: str = "") -> _Text:
        runs, regions = self._wording.text([(piece.stack.sheet, piece.lines) for piece in passage.pieces], marker)
        rtl = passage.stack.sheet.ink.is_bidirectional and reads_right_to_left(passage.text)
        return {"runs": runs, "regions": regions, "rtl": rtl}

    def _block(self, passage: Passage) -> Block:
        if passage.kind == "code":
            return _code(passage)
        text = self._text(passage)
        label = passage.label.text if passage.label else ""
        match passage.kind:
            case "title":
                return model.Title(**text)
            case "heading":
                number = NUMBERING.match(passage.first.text)
                return model.Heading(
                    **text, level=passage.level, label=label or (number[0].rstrip(" |") if number else "")
                )
            case "caption":
                return model.Caption(**text)
            case "footnote":
                return model.Footnote(**text, id=passage.note, mark=passage.mark)
            case "formula":
                number = NUMBER.search(passage.last.text)
                return model.Formula(**text, number=number[0] if number else "")
        return model.Paragraph(**text, label=label, level=passage.level, quotation=self._is_quotation(passage))

    def _is_quotation(self, passage: Passage) -> bool:
        if passage.first.tag and passage.first.tag.quoted:
            return True
        previous = next((b for b in self.blocks[:-6:-1] if not isinstance(b, model.Footnote | model.Figure)), None)
        if isinstance(previous, model.ListBlock):
            previous_text = [part for part in model.walk(previous.items[-1:]) if isinstance(part, model.Text)][-1]
        elif isinstance(previous, model.Paragraph):
            previous_text = previous
        else:
            return False
        piece = passage.pieces[0]
        sheet, box = piece.stack.sheet, box_of(piece.lines)
        margin = sheet.frame.from_page(previous_text.regions[-1].box).x0
        if previous_text.regions[-1].page != sheet.number:
            margin = piece.stack.left
        inset = (box.x0 - margin) / passage.first.size
        opened = passage.first.text[0] in '“"‘«„'
        if isinstance(previous, model.Paragraph) and previous.quotation:
            return abs(inset) < MIN_QUOTATION_INDENT_EM and (len(piece.lines) > 1 or opened)
        introduced = previous_text.text.endswith((":", "—")) and len(piece.lines) > 1
        return MIN_QUOTATION_INDENT_EM <= inset < 12 and (introduced or (opened and len(piece.lines) > 1))

    def _add_item(self, passage: Passage) -> None:
        assert passage.marker
        marker = passage.marker
        item = model.ListItem(**self._text(passage, marker.text), marker=marker.text)
        if not isinstance(
            next((b for b in reversed(self.blocks) if not isinstance(b, model.Footnote)), None), model.ListBlock
        ):
            self._lists.close()
        if block := self._lists.add(passage, marker, item):
            self.blocks.append(block)

    def _add_entry(self, passage: Passage) -> None:
        text = "".join([run.text for run in self._text(passage)["runs"]])
        end = ENTRY_END.search(text) if passage.stack.role == "entry" else None
        title = text[: end.start()].rstrip(". ") if end else text
        region = passage.stack.sheet.region(box_of(passage.pieces[0].lines), 0, len(title))
        link = next((span.link for span in passage.first.spans if span.link and span.link.page), None)
        runs = [Run(title, href=f"#page={link.page}" if link else None)]
        entry = model.ContentsEntry(regions=[region], runs=runs, target=end[1] if end else "")
        contents = self.blocks[-1] if self.blocks else None
        if not isinstance(contents, model.Contents):
            self.blocks.append(contents := model.Contents(regions=[], entries=[]))
        contents.entries.append(entry)
        same_page = contents.regions and contents.regions[-1].page == region.page
        box = union([contents.regions.pop().box, region.box]) if same_page else region.box
        contents.regions.append(Region(region.page, box))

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
    return Passage([Piece(stack, stack.lines)])


def _code(passage: Passage) -> model.Code:
    """A listing with the indents, runs of spaces and blank lines that its positions show."""
    text, regions = "", []
    for piece in passage.pieces:
        start, sheet, box = len(text), piece.stack.sheet, box_of(piece.lines)
        steps = [b.baseline - a.baseline for a, b in zip(piece.lines, piece.lines[1:], strict=False)]
        pitch = max(min(steps, default=1.0), piece.lines[0].size)
        for line, step in zip(piece.lines, [pitch, *steps], strict=True):
            words = sheet.ink.words(line)
            advance = max(words[0].width / len(words[0].text), 0.3 * line.size)
            row = ""
            for word in words:
                row += " " * max(round((word.x0 - box.x0) / advance) - len(row), bool(row)) + word.text
            text += "\n" * max(round(step / pitch), 1) * bool(text) + row
        regions.append(sheet.region(box, start, len(text)))
    return model.Code(regions=regions, runs=[Run(text)])
