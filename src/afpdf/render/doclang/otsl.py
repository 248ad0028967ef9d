"""Tables and tables of contents in OTSL, where one token opens each grid position."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from afpdf.model.article import Cell, Contents, ContentsEntry, Table, Text
from afpdf.model.powers import spelled
from afpdf.render.doclang.context import Context, Fragment
from afpdf.render.doclang.inline import literal, without_emphasis
from afpdf.render.doclang.texts import text_fragments

_EMPTY = "<ecel/>"
_TOKENS = {
    "data": "<fcel/>",
    "column_header": "<ched/>",
    "row_header": "<rhed/>",
    "corner": "<corn/>",
    "section": "<srow/>",
}


def table_fragments(table: Table, context: Context) -> Iterator[Fragment]:
    """One `table` for each page, then the notes. A table on one page is grouped with the notes on that page."""
    rows = _rows(table, context)
    thread = context.thread() if len(table.regions) > 1 else ""
    starts = [0, *(region.start for region in table.regions[1:])]
    caption = context.caption(table.caption, table.regions[0].page)
    grouped = [] if thread else [note for note in table.notes if [r.page for r in note.regions] == table.pages]
    for region, start, end in zip(table.regions, starts, [*starts[1:], table.rows], strict=True):
        if start == end > 0:  # the page holds only the rest of a row
            continue
        element = _grid("table", thread + context.location(region.page, region.box) + caption, rows[start:end])
        if grouped:
            notes = "".join(xml for note in grouped for _, xml in text_fragments(note, context, grouped=True))
            element = f"<group>{element}{notes}</group>"
        yield region.page, element
        caption = ""
    for note in table.notes:
        if note not in grouped:
            yield from text_fragments(note, context)


def index_fragments(contents: Contents, context: Context) -> Iterator[Fragment]:
    """One `index` for each page, with a row of title and page number for each entry."""
    pages = [(page, list(entries)) for page, entries in groupby(contents.entries, lambda e: e.regions[0].page)]
    thread = context.thread() if len(pages) > 1 else ""
    for page, entries in pages:
        location = context.location_on(page, [region for entry in entries for region in entry.regions])
        yield page, _grid("index", thread + location, (_entry(entry, context) for entry in entries))


def _grid(tag: str, head: str, rows: Iterable[list[str]]) -> str:
    return f"<{tag}>{head}\n" + "".join(["".join(row) + "<nl/>\n" for row in rows]) + f"</{tag}>"


def _rows(table: Table, context: Context) -> list[list[str]]:
    rows = [[_EMPTY] * table.columns for _ in range(table.rows)]
    for cell in table.cells:
        if cell.row_span == 1 == cell.column_span:
            rows[cell.row][cell.column] = _cell(cell, context)
            continue
        across = slice(cell.column, cell.column + cell.column_span)
        rows[cell.row][across] = [_cell(cell, context), *["<lcel/>"] * (cell.column_span - 1)]
        for row in rows[cell.row + 1 : cell.row + cell.row_span]:
            row[across] = ["<ucel/>", *["<xcel/>"] * (cell.column_span - 1)]
    return rows


def _cell(cell: Cell, context: Context) -> str:
    runs = spelled(cell.runs)
    if cell.role == "data":
        body = context.body(runs, cell.rtl)
        return _opened("<fcel/>", cell, body, context) or _EMPTY
    # Docling forgets that a cell is a header when it holds any style. Characters that are raised need none.
    if runs is not cell.runs:
        runs = [
            run if run.text == source.text else replace(run, superscript=False, subscript=False)
            for run, source in zip(runs, cell.runs, strict=True)
        ]
    token = _TOKENS[cell.role]
    return _opened(token, cell, context.body(without_emphasis(runs)), context) or token


def _entry(entry: ContentsEntry, context: Context) -> list[str]:
    bodies = context.body(spelled(entry.runs), entry.rtl, jumps=True), literal(entry.target)
    return [_opened("<fcel/>", entry, body, context) or _EMPTY for body in bodies]


def _opened(token: str, cell: Text, body: str, context: Context) -> str:
    """A cell with its location, or nothing if it is empty: Docling loses the span of an empty cell that is located."""
    region = cell.regions[0]
    return body and token + (context.location(region.page, region.box) if context.locate_cells else "") + body
