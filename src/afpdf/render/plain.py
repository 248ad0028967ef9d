"""The plain text of blocks: one paragraph to a line, with a blank line between blocks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

from afpdf.model.blocks import Block, Cell, Contents, Field, Figure, ListBlock, Located, Run, Table, Text

# Control codes other than tab and newline drive terminals, and XML 1.0 forbids most of them and the rest of these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# White space, or a script that is written without it: Thai, Lao, and the Chinese and Japanese blocks.
# Only page markers need it, and such wide ranges are slow to compile, so that waits for its first use.
_WORD_BOUNDARY = "[\\s\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]"
_IS_STRUCK = attrgetter("strikethrough")


def printable(text: str) -> str:
    """`text` without control codes, lone surrogates and the two non-characters that XML forbids."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def page_turns(block: Located) -> dict[int, int]:
    """The page that begins at each offset of a text, or at each row of a table, after the block's first page."""
    return {after.start: after.page for before, after in pairwise(block.regions) if after.page != before.page}


def word_end(text: str, offset: int) -> int:
    """Where to mark a page that turns at `offset`: after the word it splits, so that the word can be searched for."""
    boundary = re.compile(_WORD_BOUNDARY).search(text, offset)
    return boundary.start() if boundary else len(text)


def table_rows(table: Table) -> list[list[Cell | None]]:
    """The grid, with each cell at its top left position and None everywhere else."""
    rows: list[list[Cell | None]] = [[None] * table.columns for _ in range(table.rows)]
    for cell in table.cells:
        rows[cell.row][cell.column] = cell
    return rows


def figure_text(figure: Figure) -> str:
    """What is printed inside a figure, set off so that it does not read as prose."""
    return f"[figure text: {'; '.join(map(text_with_strikes, figure.labels))}]" if figure.labels else ""


def field_text(field: Field) -> str:
    if field.checked is None:
        return f"{field.key.rstrip(':：')}: {field.value}".rstrip()
    return f"[{'x' if field.checked else ' '}] {field.key}" + (f": {field.value}" if field.value else "")


def blocks_text(blocks: Iterable[Block], *, page_markers: bool = False) -> str:
    """Blocks as text. With `page_markers`, `[page N]` stands wherever the text moves on from page 1 or a later one."""
    writer = _Writer(page_markers)
    return printable("\n\n".join(filter(None, map(writer.block, blocks))))


def text_with_strikes(block: Text) -> str:
    """A block's text, with its struck-out words marked."""
    return _inserted(block.text, strikes(block.runs))


def strikes(runs: Sequence[Run]) -> list[tuple[int, str]]:
    """What to insert, and where, so that struck-out words do not read as live text."""
    insertions: list[tuple[int, str]] = []
    if any(map(_IS_STRUCK, runs)):
        end = 0
        for struck, group in groupby(runs, _IS_STRUCK):
            text = "".join([run.text for run in group])
            start, end = end, end + len(text)
            if struck and text.strip():
                insertions += (end - len(text.lstrip()), "[struck out: "), (start + len(text.rstrip()), "]")
    return insertions


def _inserted(text: str, insertions: list[tuple[int, str]]) -> str:
    parts: list[str] = []
    start = 0
    for offset, insertion in sorted(insertions, key=lambda pair: pair[0]):
        parts += text[start:offset], insertion
        start = offset
    return "".join([*parts, text[start:]])


class _Writer:
    def __init__(self, page_markers: bool) -> None:
        self._marks_pages = page_markers
        self._page = 1

    def block(self, block: Block) -> str:
        if isinstance(block, Text):
            return self._text(block, "\n\n") if block.runs else ""
        if isinstance(block, Field):
            return self._turn(block.regions[0].page, "\n\n") + field_text(block)
        if isinstance(block, Figure):
            inside = figure_text(block)
            parts = [inside and self._turn(block.regions[0].page, "\n\n") + inside, self._caption(block)]
        elif isinstance(block, Table):
            parts = [self._caption(block), self._table(block), *map(self.block, block.notes)]
        else:
            opening = self._turn(block.regions[0].page, "\n\n")
            parts = [opening + "\n".join(self._entries(block) if isinstance(block, Contents) else self._items(block))]
        return "\n\n".join(filter(None, parts))

    def _turn(self, page: int, after: str, before: str = "") -> str:
        if not self._marks_pages or page == self._page:
            return ""
        self._page = page
        return f"{before}[page {page}]{after}"

    def _text(self, block: Text, after_marker: str, prefix: str = "") -> str:
        opening, text = self._turn(block.regions[0].page, after_marker), block.text
        turns = page_turns(block) if self._marks_pages else {}
        markers = [(word_end(text, offset), self._turn(page, "", " ")) for offset, page in turns.items()]
        return opening + prefix + _inserted(text, strikes(block.runs) + markers)

    def _caption(self, block: Table | Figure) -> str:
        return self.block(block.caption) if block.caption else ""

    def _items(self, block: ListBlock, indent: str = "") -> Iterator[str]:
        for item in block.items:
            marker = f"{item.marker or '-'} "
            turn = self._turn(item.regions[0].page, "\n")
            yield turn + self._text(item, "", indent + marker)
            for held in item.blocks:
                if isinstance(held, ListBlock):
                    yield from self._items(held, indent + "  ")
                elif text := self.block(held):
                    yield from (line and indent + " " * len(marker) + line for line in text.split("\n"))

    def _entries(self, block: Contents) -> Iterator[str]:
        for entry in block.entries:
            yield self._text(entry, "\n") + (f"\t{entry.target}" if entry.target else "")

    def _table(self, table: Table) -> str:
        turns = {0: table.regions[0].page} | page_turns(table)
        return "\n".join(
            self._turn(turns.get(number, self._page), "\n" if number else "\n\n")
            + "\t".join(" ".join(text_with_strikes(cell).split()) if cell else "" for cell in row)
            for number, row in enumerate(table_rows(table))
        )
