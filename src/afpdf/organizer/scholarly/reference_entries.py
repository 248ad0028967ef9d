"""Cut the lines of a list of references into entries: by their labels, their hanging indent, or their paragraphs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from msgspec import Struct

from afpdf.organizer.geometry.measures import BLANK_LINE_EM, LARGER_TYPE, MAX_TAB_EM, MIN_INDENT_EM
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.lexicon.punctuation import ends_sentence
from afpdf.organizer.lexicon.scholarly import YEAR, parse_note
from afpdf.organizer.types.line import Line, same_size
from afpdf.organizer.types.passage import Passage, Piece, make_passage

_NUMBER = re.compile(r"\[ ?(\d{1,4}) ?\]|\((\d{1,4})\)|(\d{1,3}) ?[.)](?!\d)|(\d{1,3})(?= \D|[^\W\d]|$)")
KEY = re.compile(r"\[[^\W\d][^\]]{0,40}\](?= )")  # such as "[Knu84]"
_AUTHOR = re.compile(
    r"(?:(?:d[aeiou]|v[ao]n|de[lnr]|[ae]l)[ -])*[^\W\da-z][^\s,.\d]*(?: [^\s,.\d]+){0,3}"
    r"(?:[,.]| [A-Z]{1,3}\b| \(?\d{4})|[—–_-]{2}"
)
# After any number, a name with initials before or after it. That tells a cited work from a cited law.
PERSON = re.compile(
    r"(?:\W?\d{1,3}\W{0,3})?(?:(?:[A-Z]\.[ -]?){1,3} ?[^\W\d][\w’'-]+(?: \w+)?(?:,| and | et al| &|\. )"
    r"|(?:[a-z]{2,3} )?[^\W\da-z][\w’'-]*[a-z](?: [A-Z][a-z]+)?"
    r"(?:, [A-Z]\.|,? [A-Z]{1,3}(?:[,;]|\. | \(| and | et al)))"
)
_CITATION = re.compile(
    r"\b[A-Z]\.|\w [A-Z]{1,3}[,.]|et al\b|\d ?[–-] ?\d|\bpp?\. ?\d|https?:|www\.|\bdoi\b|arXiv|Press\b"
    r"|\. In |\(\d{4}\w?\)|\d{4}[a-z]?\.(?: |$)"
)
_SURNAME_FIRST = re.compile(r"[^\W\d][^\s,.]+(?: [^\s,.]+)?,? [A-Z]{1,3}[.,]")
_PAGES = re.compile(r"\d[:–-] ?\d")
_LABEL = re.compile(r"[^\W\d][^.,:\d]{3,40}:(?: |$)|©|\W+$")


class EntryLine(Struct, frozen=True, eq=False):
    """A line, with the piece and the passage that the flow gave it to."""

    line: Line
    piece: Piece
    passage: Passage

    @property
    def opens_passage(self) -> bool:
        return self.line is self.passage.first


Entry = list[EntryLine]


def rows_of(passage: Passage) -> list[EntryLine]:
    return [EntryLine(line, piece, passage) for piece in passage.pieces for line in piece.lines]


def is_citation(text: str) -> bool:
    return bool(_CITATION.search(text) and (YEAR.search(text) or "http" in text or "www." in text))


def parse_number(text: str) -> Marker | None:
    if not (match := _NUMBER.match(text)) or not match.lastindex:
        return None
    return Marker(match[0], ((f"reference {match.lastindex}", int(match[match.lastindex])),))


def as_passage(rows: Sequence[EntryLine], marker: Marker | None) -> Passage:
    columns = _columns(rows)
    return make_passage(
        [Piece(column[0].piece.stack, [row.line for row in column], column[0].piece.margins) for column in columns],
        marker=marker,
    )


def _columns(rows: Sequence[EntryLine]) -> list[list[EntryLine]]:
    columns = [[rows[0]]]
    for row in rows[1:]:
        if _is_under(columns[-1][-1], row):
            columns[-1].append(row)
        else:
            columns.append([row])
    return columns


def _is_under(above: EntryLine, row: EntryLine) -> bool:
    """Whether a line is further down the same column, or on the same row as a label that stands apart."""
    line, upper = row.line, above.line
    if above.piece.stack.sheet is not row.piece.stack.sheet or line.y1 < upper.y_mid:
        return False
    return line.x0 < upper.x1 + MAX_TAB_EM * line.size and upper.x0 < line.x1 + MAX_TAB_EM * line.size


def _gap_em(above: EntryLine, row: EntryLine) -> float | None:
    return (row.line.y0 - above.line.y1) / row.line.size if _is_under(above, row) else None


def text_of(rows: Sequence[EntryLine]) -> str:
    return " ".join([row.line.text for row in rows])


def _in_reach(passages: Sequence[Passage], entries: list[Entry]) -> Iterator[Passage]:
    """The passages until the list has not gone on for a whole page."""
    for passage in passages:
        if entries and passage.page > entries[-1][-1].piece.stack.sheet.number + 2:
            return
        yield passage


def _is_aside(passage: Passage, size: float) -> bool:
    """Whether a passage is a heading or a note, by its type or its label."""
    if not same_size(passage.font.size, size) and not any(same_size(line.size, size) for line in passage.lines):
        return True
    is_heading = not passage.is_prose and (passage.font.bold or passage.text.isupper())
    return is_heading and not any(map(str.isdigit, passage.text[2:])) and "," not in passage.text


def numbered_entries(passages: Sequence[Passage]) -> list[Entry]:
    """An entry opens with the next number. Text that is no part of the list may lie between two entries."""
    entries: list[Entry] = []
    numbers: list[Marker] = []
    size, in_entry = passages[0].font.size, False
    for passage in _in_reach(passages, entries):
        if passage.font.size > LARGER_TYPE * LARGER_TYPE * size and entries:
            in_entry = False
            continue
        for row in rows_of(passage):
            number = parse_number(row.line.text)
            if number and (not entries or _is_next(number, numbers[-1], row, entries[-1])):
                entries.append([row])
                numbers.append(number)
                in_entry = True
            elif entries and row.opens_passage:
                in_entry = not _is_aside(passage, size) and _continues(entries, row, adjacent=in_entry)
                if in_entry:
                    entries[-1].append(row)
            elif in_entry:
                entries[-1].append(row)
    return entries


def _is_next(number: Marker, last: Marker, row: EntryLine, entry: Entry) -> bool:
    (series, place), (last_series, last_place) = number.readings[0], last.readings[0]
    if place == last_place + 1 and series == last_series:
        is_set_in = row.piece is entry[0].piece and row.line.x0 > entry[0].line.x0 + MIN_INDENT_EM * row.line.size
        return not is_set_in
    # A number may be missing, printed twice or printed otherwise.
    is_near = 0 <= place - last_place <= 2 or (series == last_series and 0 < place - last_place <= MAX_TAB_EM)
    return is_near and row.opens_passage and is_citation(row.passage.text) and _is_aligned(entry[0], row)


def _is_aligned(first: EntryLine, row: EntryLine) -> bool:
    insets = [x.line.x0 - x.piece.margins.left for x in (first, row)]
    return abs(insets[0] - insets[1]) < row.line.size


def _continues(entries: list[Entry], row: EntryLine, *, adjacent: bool) -> bool:
    """Whether a passage without a number is the rest of the last entry."""
    entry, text = entries[-1], row.passage.text
    last = entry[-1]
    if (gap := _gap_em(last, row)) is not None and gap < BLANK_LINE_EM:
        is_set_in = row.line.x0 > entry[0].line.x0 + MIN_INDENT_EM * row.line.size or not _is_under(entry[0], row)
        return adjacent and gap < MIN_INDENT_EM * (1 + is_set_in) and (is_set_in or not _LABEL.match(text))
    note = parse_note(text)
    if gap is not None or (note and note[0] != "imprint") or row.passage.kind == "footnote":
        return False
    if is_citation(text_of(entry)) and ends_sentence(last.line):
        return adjacent and row.passage.has_at_most(2) and bool(_CITATION.search(text)) and not _LABEL.match(text)
    return (adjacent or bool(_CITATION.search(text))) and row.passage.has_at_most(MAX_TAB_EM)


def listed_entries(passages: Sequence[Passage]) -> list[Entry]:
    """Entries with bullets or letters are as the flow has cut them."""
    alike = takewhile(lambda x: x.marker and x.font.size == passages[0].font.size, passages)
    return [rows_of(passage) for passage in alike]


def unnumbered_entries(passages: Sequence[Passage]) -> list[Entry]:
    """The list ends at a heading or a note, unless it goes on at the top of another column."""
    size, rows = passages[0].font.size, rows_of(passages[0])
    broken = False
    for passage in _in_reach(passages[1:], [rows]):
        own, text = rows_of(passage), passage.text
        gap = _gap_em(rows[-1], own[0])
        if passage.kind == "footnote" and not is_citation(text):
            continue
        is_tight = gap is not None and gap < MIN_INDENT_EM
        is_link = is_tight and passage.font.size == size and not broken  # such as "Full text", in bold under an entry
        if (_is_aside(passage, size) and not is_link) or (not is_tight and _is_note(text)):
            broken = broken or gap is not None or passage.font.size > size
        elif not broken or (gap is None and _opens_entry(text) and _is_like(passage, passages[0])):
            rows += own
            broken = False
    entries = _cut(rows)
    while entries and not is_citation(text_of(entries[-1])) and not YEAR.search(text_of(entries[-1])):
        entries.pop()
    return entries


def _is_note(text: str) -> bool:
    note = parse_note(text)
    return bool(_LABEL.match(text) or note) and not text.lower().startswith(("http", "doi", "available", "url"))


def _opens_entry(text: str) -> bool:
    return bool(KEY.match(text) or _AUTHOR.match(text)) and is_citation(text)


def _is_like(passage: Passage, first: Passage) -> bool:
    """Whether a passage is set like the first entry, and not like a paragraph that cites something."""
    return _hangs(passage) if _hangs(first) else bool(_SURNAME_FIRST.match(passage.text))


def _hangs(passage: Passage) -> bool:
    lines = passage.pieces[0].lines
    return len(lines) > 1 and lines[1].x0 > lines[0].x0 + MIN_INDENT_EM * lines[0].size


def _cut(rows: list[EntryLine]) -> list[Entry]:
    wrapped = [passage for passage, _ in groupby(row.passage for row in rows) if len(passage.pieces[0].lines) > 1]
    hanging = 2 * sum(map(_hangs, wrapped)) > len(wrapped)
    entries: list[Entry] = []
    for column in _columns(rows):
        starts = [row.line.x0 for row in column]
        left, step = min(starts), MIN_INDENT_EM * column[0].line.size
        shows_indent = hanging and any(step < x - left < MAX_TAB_EM * column[0].line.size for x in starts)
        for row in column:
            if not entries or (row.line.x0 < left + step if shows_indent else _opens(row, entries[-1], hanging)):
                entries.append([row])
            else:
                entries[-1].append(row)
    return entries


def _opens(row: EntryLine, entry: Entry, hanging: bool) -> bool:
    """Where no indent tells, the flow's paragraphs do, unless the wording on both sides is against them."""
    text = row.passage.text if row.opens_passage else row.line.text
    if row.opens_passage:
        is_source = not YEAR.search(text) and _PAGES.search(text)  # a journal, its volume and pages
        return _opens_entry(text) or (bool(_AUTHOR.match(text)) and not is_source and is_citation(text_of(entry)))
    is_complete = not _is_under(entry[-1], row) and is_citation(text_of(entry))
    return is_complete and not hanging and bool(_SURNAME_FIRST.match(text))
