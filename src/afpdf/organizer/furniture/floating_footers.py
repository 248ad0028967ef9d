"""Find the page numbers and footers that follow the text at no fixed height, as in a web page printed to PDF."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from afpdf.organizer.furniture.edge_rows import (
    MARGIN_ZONE_SHARE,
    MAX_ROWS,
    MIN_MID_SENTENCE_SHARE,
    MIN_PAGES_FOR_REPETITION,
    MIN_SEPARATION_EM,
    PAGE_NUMBER,
)
from afpdf.organizer.furniture.repetition import REPEAT_REACH_PAGES
from afpdf.organizer.geometry.boxes import misalignment
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    FEW,
    LARGER_TYPE,
    MAX_SHORT_LINE_CHARS,
    MIN_PROSE_LINE_EM,
    MOST,
    SMALLER_TYPE,
)
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.types.line import Line, rows_of
from afpdf.organizer.types.sheet import Sheet

# Unequal margins move the middle of the text this far from that of the page.
MAX_OFF_CENTRE_EM = 3

_COUNTER = re.compile(r"\b(\d{1,4})(?: ?(?:of|/) ?\d{1,4})?$")
_CLOSING = "-–— ]"
_ROMAN = {numeral: n for n, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"], 1)}


class Folio(Struct, eq=False):
    """A line that may number a page. It is row `index` of its sheet's `rows`."""

    sheet: Sheet
    line: Line
    rows: list[list[Line]]
    index: int


def floating_footers(sheets: Sequence[Sheet], body_size: float) -> Iterator[tuple[Sheet, list[Line]]]:
    runs = [run for run in _runs(sheets, body_size) if len(run) > 1 and _floats(run) and _numbers_pages(run, body_size)]
    if all(len(run) < MIN_PAGES_FOR_REPETITION for run in runs):  # beside a longer run, an exhibit's two numbers count
        return
    taken: set[Line] = set()
    for run in runs:
        above = [list(_close_above(folio)) for folio in run]
        pages = Counter(text for rows in above for text in set(map(_text, rows)))
        for folio, rows in zip(run, above, strict=True):
            footer = [[folio.line]]
            for row in rows:
                if pages[_text(row)] < max(MIN_PAGES_FOR_REPETITION, MOST * len(run)):
                    break
                footer.append(row)
            for row in footer:
                if row[0] not in taken:
                    taken.add(row[0])
                    yield folio.sheet, row


def _runs(sheets: Sequence[Sheet], body_size: float) -> list[list[Folio]]:
    """Lines alone in their row, alike but for a last number that rises by one from page to page."""
    runs: list[list[Folio]] = []
    awaited: dict[tuple[str, int], list[Folio]] = {}
    for sheet in sheets:
        rows = rows_of(sheet.horizontal_lines)
        for index, row in enumerate(rows):
            line = row[0]
            if len(row) > 1 or line.size > LARGER_TYPE * body_size or not (counter := _counter(line.text)):
                continue
            wording, number = counter
            run = awaited.get(counter)
            if run and _follows(run[-1], sheet, line):
                del awaited[counter]
            else:
                runs.append(run := [])
            run.append(Folio(sheet, line, rows, index))
            if len(run) >= len(rival := awaited.get((wording, number + 1), [])) or not _is_near(rival[-1], sheet):
                awaited[wording, number + 1] = run
    return runs


def _counter(text: str) -> tuple[str, int] | None:
    """The wording before the number that ends a line, and that number."""
    if text in _ROMAN:
        return "", _ROMAN[text]  # arabic numbers may carry the count on
    if len(text) > MAX_SHORT_LINE_CHARS or not (bare := text.rstrip(_CLOSING))[-1:].isdecimal():
        return None
    found = _COUNTER.search(bare, len(bare) - len("9999 of 9999"))
    return found and (text[: found.start()], int(found[1]))


def _is_near(last: Folio, sheet: Sheet) -> bool:
    return sheet.number - last.sheet.number <= REPEAT_REACH_PAGES


def _follows(last: Folio, sheet: Sheet, line: Line) -> bool:
    return last.sheet.number < sheet.number and _is_near(last, sheet) and misalignment(last.line, line) < line.size


def _floats(run: list[Folio]) -> bool:
    """Numbers that keep to the margins are an ordinary footer's."""
    inside = sum(_depth(folio) > MARGIN_ZONE_SHARE * folio.sheet.frame.height for folio in run)
    return inside > FEW * len(run)


def _depth(folio: Folio) -> float:
    return min(folio.line.baseline, folio.sheet.frame.height - folio.line.baseline)


def _numbers_pages(run: list[Folio], body_size: float) -> bool:
    """Page numbers end their page or break into a sentence, as those of sections and items never do."""
    first = run[0].line
    if caption_kind(first.text) or first.spans[0].shift or first.spans[-1].shift:
        return False
    is_bare = bool(PAGE_NUMBER.fullmatch(first.text))
    is_centred = abs(first.x_mid - run[0].sheet.frame.width / 2) < MAX_OFF_CENTRE_EM * first.size
    if not (is_bare or is_centred or first.size < SMALLER_TYPE * body_size):  # it is set like the text
        return False
    if sum(map(_ends_page, run)) > MOST * len(run):
        return sum(map(_stands_clear, run)) > MOST * len(run)
    breaking = sum(_stands_clear(folio) and _breaks_sentence(folio) for folio in run)
    return is_bare and breaking > max(1, MIN_MID_SENTENCE_SHARE * len(run))


def _ends_page(folio: Folio) -> bool:
    """Whether nothing follows it but what the browser prints in the margin."""
    margin = (1 - MARGIN_ZONE_SHARE) * folio.sheet.frame.height
    return all(row[0].baseline > margin for row in folio.rows[folio.index + 1 : folio.index + 2])


def _breaks_sentence(folio: Folio) -> bool:
    if not 0 < folio.index < len(folio.rows) - 1:
        return False
    before, after = folio.rows[folio.index - 1][-1].text, folio.rows[folio.index + 1][0].text
    return before[-1].islower() and after[0].islower() and " " in before and " " in after


def _stands_clear(folio: Folio) -> bool:
    """Whether white space or a change of type parts it from the text above. A bare number may close a footer."""
    if not folio.index:
        return True
    line, above = folio.line, folio.rows[folio.index - 1]
    if line.y0 - above[0].y1 >= MIN_SEPARATION_EM * line.size:
        return True
    is_short = above[0].width < MIN_PROSE_LINE_EM * line.size
    return len(above) == 1 and not _counter(above[0].text) and (is_short or bool(PAGE_NUMBER.fullmatch(line.text)))


def _close_above(folio: Folio) -> Iterator[list[Line]]:
    below = folio.line
    for row in reversed(folio.rows[max(0, folio.index - MAX_ROWS) : folio.index]):
        if below.y0 - row[0].y1 > BLANK_LINE_EM * below.size:
            return
        yield row
        below = row[0]


def _text(row: list[Line]) -> str:
    return "".join([line.text for line in row]).replace(" ", "")
