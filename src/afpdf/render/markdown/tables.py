"""Tables: pipes where Markdown can express the grid, and HTML where cells span or headers stack."""

from __future__ import annotations

from collections.abc import Iterator

from afpdf.model.article import COLUMN_HEADERS, Cell, Run, Table
from afpdf.render.markdown.inline import inline, inline_html, without_own_style
from afpdf.render.markdown.state import DocumentState
from afpdf.render.plain import page_turns, table_rows

_SCOPES = {"column_header": ' scope="col"', "row_header": ' scope="row"'}


def table_markdown(table: Table, state: DocumentState) -> str:
    if not table.rows or not table.columns:
        return ""
    needs_html = any(
        cell.row_span > 1 or cell.column_span > 1 or (cell.row and cell.role in COLUMN_HEADERS) for cell in table.cells
    )
    return "\n".join(_html_lines(table, state) if needs_html else _pipe_lines(table, state))


def _pipe_lines(table: Table, state: DocumentState) -> Iterator[str]:
    """Markdown demands a header row. A table that has none gets an empty one, so that no data is promoted."""
    turns = page_turns(table)
    rule = "|" + " --- |" * table.columns
    headed = any(cell.role in COLUMN_HEADERS for cell in table.cells)
    if not headed:
        yield from ("|" + " |" * table.columns, rule)
    for number, row in enumerate(table_rows(table)):
        cells = [inline(_runs(cell), state.labels).strip().replace("|", "\\|") if cell else "" for cell in row]
        if number in turns:
            cells[0] = state.turn(turns[number]) + cells[0]
        yield f"| {' | '.join(cells)} |"
        if headed and not number:
            yield rule


def _html_lines(table: Table, state: DocumentState) -> Iterator[str]:
    turns = page_turns(table)
    covered = {
        (row, column)
        for cell in table.cells
        if cell.row_span > 1 or cell.column_span > 1
        for row in range(cell.row, cell.row + cell.row_span)
        for column in range(cell.column, cell.column + cell.column_span)
    }
    yield "<table>"
    for number, row in enumerate(table_rows(table)):
        cells = [
            _html_cell(cell, state) if cell else "" if (number, column) in covered else "<td></td>"
            for column, cell in enumerate(row)
        ]
        yield f"{state.turn(turns[number]) if number in turns else ''}<tr>{''.join(cells)}</tr>"
    yield "</table>"


def _html_cell(cell: Cell, state: DocumentState) -> str:
    tag = "td" if cell.role == "data" else "th"
    attributes = _SCOPES.get(cell.role, "")
    if cell.row_span > 1:
        attributes += f' rowspan="{cell.row_span}"'
    if cell.column_span > 1:
        attributes += f' colspan="{cell.column_span}"'
    if state.labels and any(run.note in state.labels for run in cell.runs):
        # Between blank lines Markdown is read again, so the call is live.
        content = f"\n\n{state.line(cell, _runs(cell, in_html=True))}\n\n"
    else:
        content = inline_html(_runs(cell, in_html=True))
    return f"<{tag}{attributes}>{content}</{tag}>"


def _runs(cell: Cell, *, in_html: bool = False) -> list[Run]:
    is_header = cell.role != "data" if in_html else cell.role in COLUMN_HEADERS
    return without_own_style(cell.runs) if is_header else cell.runs
