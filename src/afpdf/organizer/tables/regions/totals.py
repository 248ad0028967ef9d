"""Find the totals or the details of an invoice, where its terms or addresses are set beside them."""

from __future__ import annotations

import re

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.boxes import misalignment
from afpdf.organizer.geometry.measures import MAX_INDENT_EM, MAX_TAB_EM
from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.content import AMOUNT, CURRENCY, is_number
from afpdf.organizer.tables.measures import ALIGNED_EM, MAX_FULL_ROW_GAP_EM, MAX_ROW_LINES, MIN_ROWS, SLACK_PT
from afpdf.organizer.types.line import Line

_SUM = re.compile(rf"{AMOUNT.pattern}|\d[.,]\d\d\b")


def totals_beside_prose(index: SheetIndex, rows: list[list[Line]], box: Box) -> list[list[Line]]:
    """The last rows, if each is a label far from the margin and a sum, and the text to their left is no stub."""
    totals: list[list[Line]] = []
    for row in reversed(rows):
        at = len(row) - 2 - (len(row) > 2 and bool(CURRENCY.fullmatch(row[-2].text)))
        label = row[at]
        if not _SUM.search(row[-1].text) or is_number(label.text) or label.x0 < box.x0 + MAX_TAB_EM * label.size:
            break
        if totals and misalignment(label, totals[0][0]) > ALIGNED_EM * label.size:
            break
        if totals and totals[0][0].y0 - label.y1 > MAX_FULL_ROW_GAP_EM * label.size:
            break
        totals.insert(0, row[at:])
        if len(totals) > MAX_ROW_LINES:
            return []
    if len(totals) < 2:
        return []
    first, last = totals[0][0], totals[-1][0]
    beside = index.lines_in(Box(box.x0, first.y0 - first.size, min([row[0].x0 for row in totals]), last.y1 + last.size))
    openings = [line.baseline for line in beside if not opens_mid_sentence(line) and line not in index.running]
    labelled = sum([any(abs(row[0].baseline - y) < SLACK_PT for y in openings) for row in totals[1:]])
    is_prose = any(line in index.running or ends_sentence(line) or opens_mid_sentence(line) for line in beside)
    return totals if is_prose and 2 * labelled < len(totals) - 1 else []


def are_details_beside_addresses(columns: list[list[Line]]) -> bool:
    """Whether the last two columns are names and values, and those before them short blocks of text.

    Each block has a bold title where the details have no header, or only the names end in a colon.
    """
    *blocks, names, values = columns
    if not MIN_ROWS <= len(names) == len(values) <= MAX_ROW_LINES or any(is_number(line.text) for line in names):
        return False
    if not all(MIN_ROWS <= len(block) <= MAX_ROW_LINES for block in blocks):
        return False
    if names[0].x0 - max([line.x1 for line in blocks[-1]]) < MAX_INDENT_EM * names[0].size:
        return False
    titled = all(block[0].font.bold and not any(line.font.bold for line in block[1:]) for block in blocks)
    return (titled and not values[0].font.bold) or all(line.text[-1] == ":" for line in names)
