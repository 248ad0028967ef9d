"""Report the tables of numbers whose grid shows signs of failure, and numbers that no table has taken."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from afpdf.model.article import COLUMN_HEADERS, Block, Cell, Paragraph, Table
from afpdf.model.diagnostics import Diagnostic
from afpdf.organizer.geometry.measures import MAX_LABEL_CHARS
from afpdf.organizer.tables.content import AMOUNT, is_period, is_value
from afpdf.organizer.tables.measures import MIN_ROWS, MOST_SHARE

_PLAIN = r"[$€£¥]? ?[-−–]?\d+(?:[,.’']\d+)*%?"
_ANY = rf"(?:{_PLAIN}|[$€£¥]? ?\({_PLAIN}\)|—)"
_SEVERAL = re.compile(rf"(?:{_ANY} )+(?!\d\d\d\b|–\d)(?:{_PLAIN}|—)|(?:[$€£¥]? ?\({_PLAIN}\) ?){{2,}}")
# A number as tables have them: with thousands or decimals. Years, counts and the numbers of sections are not.
_FIGURE = re.compile(r"[-−–($€£¥]{0,2}(?:\d{1,3}(?:[,’']\d{3})+(?:\.\d+)?|\d+\.\d+)[)%]{0,2}")
# No cell with several numbers is longer, and so much of a paragraph tells whether it is prose.
MAX_SAMPLE_CHARS = 200


def holds_several_values(text: str) -> bool:
    """After a number, one in brackets is its error, three digits are thousands, and a dash makes a range."""
    return " " in text and len(text) < MAX_SAMPLE_CHARS and is_value(text) and _SEVERAL.fullmatch(text) is not None


def table_doubts(blocks: Sequence[Block]) -> Iterator[Diagnostic]:
    """One diagnostic for each kind of doubt. It counts the tables."""
    pages: dict[str, list[list[int]]] = defaultdict(list)
    for block in blocks:
        if isinstance(block, Table) and (doubt := next(_doubts(block), None)):
            pages[f"A table may be wrong: {doubt[0]}."].append([cell.regions[0].page for cell in doubt[1]])
    for page in _pages_of_loose_figures(blocks):
        pages["A table may have been missed: a block of numbers was read as text."].append([page])
    for message, tables in pages.items():
        numbers = tuple(sorted({page for table in tables for page in table}))
        yield Diagnostic("table_uncertain", "warning", f"{message} Compare it with the page.", numbers, len(tables))


def _doubts(table: Table) -> Iterator[tuple[str, list[Cell]]]:
    """What is wrong with a table of numbers, each time with the cells that show it."""
    head = [cell for cell in table.cells if cell.role in COLUMN_HEADERS and cell.runs]
    body = [cell for cell in table.cells if cell.role not in COLUMN_HEADERS and cell.runs]
    entries = Counter([cell.column for cell in body])
    texts = [(cell, cell.text) for cell in body if cell.column]
    numbers = [(cell, text) for cell, text in texts if is_value(text) and not text.isalpha()]
    columns = {at for at, count in Counter([cell.column for cell, _ in numbers]).items() if 2 * count > entries[at]}
    numbers = [(cell, text) for cell, text in numbers if cell.column in columns]
    if not any(_FIGURE.search(text) for _, text in numbers):
        return
    values = [cell for cell, _ in numbers]
    if crowded := [cell for cell, text in numbers if " " in text and holds_several_values(text)]:
        yield "a cell holds several numbers", crowded
    names: dict[int, str] = defaultdict(str)
    for cell in head:
        text = cell.text
        for at in range(cell.column, cell.column + cell.column_span) if not _is_figure(text) else ():
            names[at] += text
    if len(columns) > 1 and not all(names[at] for at in columns):
        yield "numbers have no header", [cell for cell in values if not names[cell.column]]
    if len({names[at] for at in columns}) <= len(columns) / 2 and len(columns) > 1:
        yield "columns of numbers have the same header", values
    valued = {cell.row for cell in values}
    dates = [cell for cell, text in texts if cell.row not in valued and cell.column in columns and is_period(text)]
    counts = Counter([cell.row for cell in dates])
    if headers := [cell for cell in dates if counts[cell.row] > 1]:
        yield "a header stands among its rows", headers
    if rests := _rests_of_labels([cell for cell in body if not cell.column], valued):
        yield "a label is split over two rows", rests


def _is_figure(text: str) -> bool:
    return is_value(text) and AMOUNT.search(text) is not None


def _rests_of_labels(labels: list[Cell], valued: set[int]) -> list[Cell]:
    """Labels that open in lower case where others do not, when either they or the label above have no values."""
    lower = [at for at, cell in enumerate(labels) if at and cell.text[:1].islower()]
    if len(labels) - len(lower) < MOST_SHARE * len(labels):
        return []
    return [
        labels[at]
        for at in lower
        if (labels[at].row in valued) != (labels[at - 1].row in valued)
        and at + 1 not in lower
        and labels[at - 1].text[-1:] != ":"
        and len(labels[at - 1].text) > MAX_LABEL_CHARS
    ]


def _pages_of_loose_figures(blocks: Sequence[Block]) -> list[int]:
    """The pages where paragraphs end in runs of numbers, enough for some rows. The ticks of an axis do not count."""
    counts: Counter[int] = Counter()
    for block in blocks:
        if isinstance(block, Paragraph) and block.runs and block.runs[-1].text[-1:] in "0123456789)%":
            words = block.text[-MAX_SAMPLE_CHARS:].split()
            figures = [word for word in words if _FIGURE.fullmatch(word)]
            ends_in_figure = bool(figures) and figures[-1] == words[-1]
            if ends_in_figure and MIN_ROWS * len(figures) >= len(words) and not _are_ticks(figures, words):
                counts[block.regions[0].page] += len(figures)
    return [page for page, count in counts.items() if count >= 2 * MIN_ROWS]


def _are_ticks(figures: list[str], words: list[str]) -> bool:
    """Whether numbers stand alone or in order, without words and without thousands, as they do on a chart."""
    return len(figures) == len(words) and not any("," in word for word in figures)
