"""Tell the formulas that are displayed from those in a paragraph, and gather the rows and the number of each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import (
    MAX_MARKER_GAP_EM,
    MAX_TAB_EM,
    MIN_COLUMN_EM,
    MIN_PROSE_LINE_EM,
    SMALL_TYPE,
    WORD_SPACE_EM,
)
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.lexicon.equations import EQUATION_NUMBER, RELATIONS, has_relation
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.maths.display_rows import (
    MAX_WORD_SHARE,
    WORD,
    DisplayRow,
    full_box,
    gather_row,
    is_number,
    opens_with_words,
    spans_text,
    word_share,
)
from afpdf.organizer.maths.extent import MIN_SET_OFF_EM
from afpdf.organizer.maths.faces import is_infix
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.line import ROW_REACH_EM, Line, WholeLine, box_of
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack, make_stack

# No page displays more rows; beyond this, equals signs are data.
MAX_ROWS = 200
# The rows of so many columns may alternate from top to bottom.
MAX_COLUMNS = 4
# The rows of one display leave no more white space than this between them.
MAX_ROW_GAP_EM = 0.95
# The name of a quantity and the conditions of a formula seldom come to so many words.
MIN_SENTENCE_WORDS = 10

_RUNNING_WORDS = re.compile(f"[^{RELATIONS}]*?(?: [a-z]{{2,}}){{3}}")  # before any relation


def take_displays(sheet: Sheet, whole: Sequence[WholeLine], profile: Profile) -> tuple[list[Stack], list[WholeLine]]:
    """The displayed formulas, and the lines that are left. A number is the last line of its stack."""
    telling = _with_mathematics(whole)
    if not telling and not any(map(_has_number, whole)):
        return [], list(whole)
    level: list[Line] = [line for line in whole if not line.turned]
    cut = {
        line: parts
        for line in level
        if len(line.spans) > 1 and (line.text[-1] == ")" or line.text[0] == "(")
        if (_has_number(line) or (line.text[0] == "(" and line in telling)) and (parts := _without_number(sheet, line))
    }
    if cut:
        level = [part for line in level for part in cut.get(line, [line])]
        telling = _with_mathematics(level)
    lines = BoxIndex(level, full_box)
    numbers = {line for line in level if line.text[0] == "(" and is_number(line)}
    rows: list[DisplayRow] = []
    seen: set[Line] = set()
    taken: set[Line] = set()
    for seed in islice(_seeds(lines, telling, numbers), MAX_ROWS):
        if seed not in seen:
            row = gather_row(seed, lines, taken, numbers)
            seen.update(row.lines)
            if _is_display(row, lines, taken, profile):
                rows.append(row)
                taken.update(row.lines, filter(None, [row.number]))
    if not rows:
        return [], list(whole)
    for row in rows:
        row.lines += _scraps(row, lines, taken)
    left: list[Line] = []
    for line in whole:
        if line in cut and not taken.isdisjoint(cut[line]):
            left += [part for part in cut[line] if part not in taken]
        elif line not in taken:
            left.append(line)
    return [_stack(sheet, group) for group in _groups(rows)], left  # type: ignore[return-value]


def _with_mathematics(lines: Sequence[Line]) -> set[Line]:
    """The lines with a formula or a relation."""
    text = "".join([line.text for line in lines])
    found = {line for sign in RELATIONS if sign in text for line in lines if sign in line.text}
    return found | {line for line in lines for span in line.spans if span.formula}


def _has_number(line: Line) -> bool:
    return line.text[-1] == ")" and EQUATION_NUMBER.search(line.text) is not None


def _without_number(sheet: Sheet, line: Line) -> list[Line]:
    """The two parts of a line that has an equation number apart at either end, or nothing."""
    spans = line.spans
    for at in range(1, len(spans)):
        ends_formula = spans[at - 1].formula or (at > 1 and spans[at - 2].formula and len(spans[at - 1].text) == 1)
        is_apart = spans[at].x0 - spans[at - 1].x1 > (MIN_SET_OFF_EM if ends_formula else FRAGMENT_GAP_EM) * line.size
        if is_apart and any(EQUATION_NUMBER.fullmatch(spans_text(side).strip()) for side in (spans[:at], spans[at:])):
            parts = sheet.glyphs.split_spans(line, [spans[at]])
            for part in parts:
                part.tag = line.tag
            return parts
    return []


def _seeds(lines: BoxIndex[Line], telling: set[Line], numbers: set[Line]) -> Iterator[Line]:
    """From top to bottom: lines with mathematics, and those in italics that a number stands beside."""
    for line in lines.items:
        if line in numbers:
            level = lines.between(line.y_mid, line.y_mid)
            beside = max([other for other in level if other.x1 < line.x0], key=attrgetter("x1"), default=None)
            if beside and word_share([beside]) <= MAX_WORD_SHARE and any(span.font.italic for span in beside.spans):
                yield beside
        elif line in telling and not _is_prose(line, numbers):
            yield line


def _is_prose(line: Line, numbers: set[Line]) -> bool:
    """Whether a long line is part of a sentence, as most lines with a formula are.

    It opens in lower case and ends in words, or has many words and neither the number nor the tag of a formula.
    """
    first, last, text = line.spans[0], line.spans[-1], line.text
    if first.formula or line.width <= MIN_COLUMN_EM * line.size or has_relation(first.text):
        return False
    if first.text[:2].islower() and not last.formula and WORD.search(last.text):
        return True
    if text.count(" ") < MIN_SENTENCE_WORDS or (line.tag and line.tag.role == "Formula"):
        return False
    is_numbered = any(abs(number.baseline - line.baseline) < 2 * line.size for number in numbers)
    return not is_numbered and _RUNNING_WORDS.match(text) is not None


def _is_display(row: DisplayRow, lines: BoxIndex[Line], taken: set[Line], profile: Profile) -> bool:
    first, box, em = row.lines[0], row.box, row.size
    role = first.tag.role if first.tag else ""
    reach = MAX_TAB_EM * em
    around = [
        line
        for line in lines.touching(Box(box.x0, box.y0 - reach, box.x1, box.y1 + reach))
        if line not in taken and abs(line.baseline - first.baseline) > em / 2
    ]
    is_in_paragraph = _is_in_paragraph(row, around, profile)
    if is_in_paragraph and not row.number and role != "Formula":
        return False
    spans = [span for line in row.lines for span in line.spans]
    formulas = [span for span in spans if span.formula]
    if (first.font.monospace and not formulas) or "://" in first.text or role in ("LI", "H", "Note"):
        return False
    share = word_share(row.lines)
    states = has_relation(spans_text(spans)) or any(len(span.text.strip()) > 2 for span in formulas)
    if role == "Formula" or (row.number and (share <= MAX_WORD_SHARE or (states and row.number.x0 > box.x1))):
        return True
    if is_in_paragraph or share > 2 * MAX_WORD_SHARE or (share and not states):
        return False
    if not spans[0].formula and parse_marker(first.text):
        return False
    if formulas and share < MAX_WORD_SHARE / 3 and not opens_with_words(first):
        return True
    prose = [line for line in around if line.width > MIN_PROSE_LINE_EM * em and word_share([line]) > MAX_WORD_SHARE]
    is_indented = box.x0 - min([line.x0 for line in prose], default=box.x0) > MAX_MARKER_GAP_EM * em
    if formulas:
        is_apart = is_indented or not taken.isdisjoint(lines.touching(box.grown(MAX_ROW_GAP_EM * em)))
        return is_apart and (share <= MAX_WORD_SHARE or spans[0] is formulas[0] or _is_centred_in(row, prose))
    is_set_as_maths = not share or any(span.font.italic or span.shift or not span.text.isascii() for span in spans)
    most = MAX_WORD_SHARE if is_indented else MAX_WORD_SHARE / 2
    return bool(prose) and is_set_as_maths and share <= most and em > SMALL_TYPE * prose[0].size


def _is_centred_in(row: DisplayRow, prose: list[Line]) -> bool:
    """Whether a row is centred between the margins of the prose, in its type, and is no caption."""
    first = row.lines[0]
    if not prose or first.font != prose[0].font or caption_kind(first.text):
        return False
    margins = box_of(prose)
    return abs(row.box.x0 + row.box.x1 - margins.x0 - margins.x1) < 2 * row.size


def _is_in_paragraph(row: DisplayRow, around: list[Line], profile: Profile) -> bool:
    """Whether a row follows a line of text, or leads to one, at the usual distance and margin."""
    (x0, y0, _, y1), em, baseline = row.box, row.size, row.lines[0].baseline
    widest = max(profile.pitch(em) - em, 0) + WORD_SPACE_EM * em
    for line in around:
        is_above = line.baseline < baseline
        if x0 - line.x0 > MAX_MARKER_GAP_EM * em or (y0 - full_box(line).y1 if is_above else line.y0 - y1) > widest:
            continue
        if line.width > MIN_PROSE_LINE_EM * em and (opens_with_words(line) or word_share([line]) > MAX_WORD_SHARE / 2):
            return True
        if is_above and line.x0 - x0 < em and word_share([line]):
            return True
    return False


def _scraps(row: DisplayRow, lines: BoxIndex[Line], taken: set[Line]) -> list[Line]:
    """The lines that reach into a row and are no prose: parts of it that found no place in its structure."""
    found: list[Line] = []
    box, em, inset = row.box, row.size, WORD_SPACE_EM * row.size
    while scraps := [
        line
        for line in lines.touching(Box(box.x0 - em, box.y0 + inset, box.x1 + em, box.y1 - inset))
        if line not in taken and not is_number(line)
        if (word_share([line]) <= MAX_WORD_SHARE and not opens_with_words(line))
        or (line.x0 > row.box.x0 + em and abs(line.baseline - row.lines[0].baseline) < MAX_ROW_GAP_EM * em)
    ]:
        found += scraps
        taken.update(scraps)
        box = union([box, *map(full_box, scraps)])
    return found


def _groups(rows: list[DisplayRow]) -> list[list[DisplayRow]]:
    """Rows that follow each other closely are one display, up to each number."""
    groups: list[list[DisplayRow]] = []
    for row in rows:
        own = next((group for group in reversed(groups[-MAX_COLUMNS:]) if _goes_on(group, row)), None)
        if own is None:
            groups.append([row])
        else:
            own.append(row)
    return groups


def _goes_on(group: list[DisplayRow], row: DisplayRow) -> bool:
    box, em = union([one.box for one in group]), row.size
    gap = (row.box.y0 - box.y1) / em
    if gap > MAX_ROW_GAP_EM or row.box.x0 > box.x1 + em or row.box.x1 < box.x0 - em:
        return False
    numbered = next((one for one in group if one.number), None)
    if numbered is None or numbered.number is None:
        return True
    is_level = abs(numbered.number.baseline - numbered.lines[0].baseline) < ROW_REACH_EM * em
    return not row.number and (not is_level or gap < -WORD_SPACE_EM or is_infix(row.lines[0].text[0]))


def _stack(sheet: Sheet, rows: list[DisplayRow]) -> Stack:
    lines = [line for row in rows for line in row.lines]
    for line in lines:
        _, line.y0, _, line.y1 = full_box(line)
    stack = make_stack(sheet, lines + [row.number for row in rows if row.number])
    stack.role, stack.caption = "formula", None
    return stack
