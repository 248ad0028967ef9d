"""Tell the formulas that are displayed from those in a paragraph, and gather the rows and the number of each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from msgspec import Struct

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
from afpdf.organizer.lexicon.equations import EQUATION_NUMBER, has_relation
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.lexicon.writing_systems import EAST_ASIAN_LETTER
from afpdf.organizer.maths.extent import MIN_SET_OFF_EM
from afpdf.organizer.maths.faces import is_infix
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import ROW_REACH_EM, Line, Span, WholeLine
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack, make_stack

# No page displays more rows; beyond this, equals signs are data.
MAX_ROWS = 200
# The rows of one display leave no more white space than this between them.
MAX_ROW_GAP_EM = 0.95
# More of a row than this in upright words makes it prose, unless it is numbered or set well apart.
MAX_WORD_SHARE = 0.45
# An italic stretch up to this long is a product of variables, and a longer one a word.
MAX_VARIABLE_CHARS = 4
_WORD = re.compile(
    r"(?<![\w.])(?!sin|cos|tan|log|exp|max|min|lim|det|arg)[A-Za-zÀ-ÿ]{2,}\b|[\u0400-\u1fff]|" + EAST_ASIAN_LETTER
)


class _Row(Struct, eq=False):
    lines: list[Line]
    box: Box  # with its fractions and limits
    size: float
    number: Line | None = None


def take_displays(sheet: Sheet, whole: Sequence[WholeLine], profile: Profile) -> tuple[list[Stack], list[WholeLine]]:
    """The displayed formulas, and the lines that are left. A number is the last line of its stack."""
    if not any(_may_be_displayed(line) or _has_number(line) for line in whole):
        return [], list(whole)
    cut = {line: _without_number(sheet, line) for line in whole if not line.turned}
    lines = BoxIndex[Line]([part for parts in cut.values() for part in parts], _box)
    rows: list[_Row] = []
    seen: set[Line] = set()
    taken: set[Line] = set()
    for seed in islice(_seeds(lines), MAX_ROWS):
        if seed not in seen:
            row = _row(seed, lines, taken)
            seen.update(row.lines)
            if _is_display(row, lines, taken, profile):
                rows.append(row)
                taken.update(row.lines, filter(None, [row.number]))
    for row in rows:
        row.lines += _scraps(row, lines, taken)
    left = [part for line in whole for part in _rest(line, cut.get(line, [line]), taken)]
    return [_stack(sheet, group) for group in _groups(rows)], left  # type: ignore[return-value]


def _rest(line: Line, parts: list[Line], taken: set[Line]) -> list[Line]:
    return [line] if taken.isdisjoint(parts) else [part for part in parts if part not in taken]


def _box(line: Line) -> Box:
    top, bottom = line.y0, line.y1
    for span in line.spans:
        if span.formula:
            top, bottom = min(top, span.formula.box.y0), max(bottom, span.formula.box.y1)
    return Box(line.x0, top, line.x1, bottom)


def _may_be_displayed(line: Line) -> bool:
    return has_relation(line.text) or any(span.formula for span in line.spans)


def _has_number(line: Line) -> bool:
    return line.text[-1] == ")" and EQUATION_NUMBER.search(line.text) is not None


def _without_number(sheet: Sheet, line: Line) -> list[Line]:
    """A line cut where an equation number stands apart at either end."""
    spans = line.spans
    if len(spans) > 1 and (_has_number(line) or (line.text[0] == "(" and _may_be_displayed(line))):
        for at in range(1, len(spans)):
            ends_formula = spans[at - 1].formula or (at > 1 and spans[at - 2].formula and len(spans[at - 1].text) == 1)
            is_apart = spans[at].x0 - spans[at - 1].x1 > (MIN_SET_OFF_EM if ends_formula else 1) * line.size
            if is_apart and any(EQUATION_NUMBER.fullmatch(_text(side).strip()) for side in (spans[:at], spans[at:])):
                parts = sheet.glyphs.split_spans(line, [spans[at]])
                for part in parts:
                    part.tag = line.tag
                return parts
    return [line]


def _text(spans: Sequence[Span]) -> str:
    return "".join([span.text for span in spans])


def _is_number(line: Line) -> bool:
    return EQUATION_NUMBER.fullmatch(line.text) is not None and not line.spans[0].formula


def _seeds(lines: BoxIndex[Line]) -> Iterator[Line]:
    """From top to bottom: lines with mathematics, and those in italics that a number stands beside."""
    for line in lines.items:
        if _is_number(line):
            level = lines.between(line.y_mid, line.y_mid)
            beside = max([other for other in level if other.x1 < line.x0], key=attrgetter("x1"), default=None)
            if beside and _word_share([beside]) <= MAX_WORD_SHARE and any(span.font.italic for span in beside.spans):
                yield beside
        elif _may_be_displayed(line) and not _is_prose(line):
            yield line


def _is_prose(line: Line) -> bool:
    """Whether a long line opens with a word in lower case and ends in words, as most lines with a formula do."""
    first, last = line.spans[0], line.spans[-1]
    is_long = line.width > MIN_COLUMN_EM * line.size and not first.formula and not last.formula
    return is_long and first.text[:2].islower() and _WORD.search(last.text) is not None and not has_relation(first.text)


def _in_turn(first: Line, second: Line) -> bool:
    return abs(second.spans[0].start - first.spans[-1].end) <= 1


def _row(seed: Line, lines: BoxIndex[Line], taken: set[Line]) -> _Row:
    """A line with those that go on from it on either side, and their number."""
    em = seed.size
    near = [line for line in lines.between(seed.y0 - em, seed.y1 + em) if line not in taken]
    level = sorted(
        [line for line in near if abs(line.baseline - seed.baseline) < WORD_SPACE_EM * em and not _is_number(line)],
        key=attrgetter("x0"),
    )
    row: list[Line] = []
    for line in level:
        if row and not (_in_turn(row[-1], line) and line.x0 - row[-1].x1 < 2 * MAX_TAB_EM * em):
            if seed in row:
                break
            row = []
        row.append(line)
    row = row or [seed]
    box = union(map(_box, row))
    return _Row(row, box, em, _number_of(row, box, [line for line in near if line not in row]))


def _number_of(row: list[Line], box: Box, near: list[Line]) -> Line | None:
    """It stands beside the row, or between two, or under the end of one that leaves it no room."""
    baseline, em = row[0].baseline, row[0].size
    numbers = [
        line
        for line in near
        if _is_number(line) and not any(_is_between(other, line, box) for other in near)
        if line.x0 > box.x1 or box.x0 - line.x1 > MAX_MARKER_GAP_EM * em or (line.x1 > box.x1 and line.y_mid > box.y1)
    ]
    number = min(numbers, key=lambda line: (abs(line.baseline - baseline) // em, -line.x0), default=None)
    if number is None or abs(number.baseline - baseline) < ROW_REACH_EM * em:
        return number
    level = [line for line in near if line is not number and abs(line.baseline - number.baseline) < WORD_SPACE_EM * em]
    is_anothers = any(line.x1 > box.x0 and line.x0 < box.x1 for line in level)
    return None if is_anothers or _word_share(row) > MAX_WORD_SHARE else number


def _is_between(line: Line, number: Line, box: Box) -> bool:
    """Whether a line of another column parts a number from a row."""
    left, right = (box.x1, number.x0) if number.x0 > box.x1 else (number.x1, box.x0)
    is_level = abs(line.baseline - number.baseline) < WORD_SPACE_EM * line.size
    return line is not number and left <= line.x0 < right and (is_level or line.width > MIN_PROSE_LINE_EM * line.size)


def _word_share(lines: Sequence[Line]) -> float:
    spans = [span for line in lines for span in line.spans]
    upright = "".join([" " if _is_symbol(span) else span.text for span in spans])
    return sum(map(len, _WORD.findall(upright))) / len(_text(spans).replace(" ", ""))


def _opens_with_words(line: Line) -> bool:
    return not _is_symbol(line.spans[0]) and _WORD.search(line.spans[0].text) is not None


def _is_symbol(span: Span) -> bool:
    return bool(span.formula or span.shift) or (span.font.italic and len(span.text) <= MAX_VARIABLE_CHARS)


def _is_display(row: _Row, lines: BoxIndex[Line], taken: set[Line], profile: Profile) -> bool:
    first, box, em = row.lines[0], row.box, row.size
    spans = [span for line in row.lines for span in line.spans]
    formulas = [span for span in spans if span.formula]
    role = first.tag.role if first.tag else ""
    if (first.font.monospace and not formulas) or "://" in first.text or role in ("LI", "H", "Note"):
        return False
    share = _word_share(row.lines)
    states = has_relation(_text(spans)) or any(len(span.text) > MAX_VARIABLE_CHARS for span in formulas)
    if role == "Formula" or (row.number and (share <= MAX_WORD_SHARE or (states and row.number.x0 > box.x1))):
        return True
    if share > 2 * MAX_WORD_SHARE or (share and not states) or (not spans[0].formula and parse_marker(first.text)):
        return False
    reach = MAX_TAB_EM * em
    around = [
        line
        for line in lines.touching(Box(box.x0, box.y0 - reach, box.x1, box.y1 + reach))
        if line not in taken and abs(line.baseline - first.baseline) > em / 2
    ]
    if any(_is_in_paragraph(row, line, profile) for line in around):
        return False
    prose = [line for line in around if line.width > MIN_PROSE_LINE_EM * em and _word_share([line]) > MAX_WORD_SHARE]
    is_indented = box.x0 - min([line.x0 for line in prose], default=box.x0) > MAX_MARKER_GAP_EM * em
    if formulas:
        if is_indented or not taken.isdisjoint(lines.touching(box.grown(MAX_ROW_GAP_EM * em))):
            return share <= MAX_WORD_SHARE or spans[0] is formulas[0]
        return share < MAX_WORD_SHARE / 3 and not _opens_with_words(first)
    is_set_as_maths = not share or any(span.font.italic or span.shift or not span.text.isascii() for span in spans)
    most = MAX_WORD_SHARE if is_indented else MAX_WORD_SHARE / 2
    return bool(prose) and is_set_as_maths and share <= most and em > SMALL_TYPE * prose[0].size


def _is_in_paragraph(row: _Row, line: Line, profile: Profile) -> bool:
    """Whether a row follows a line of text, or leads to one, at the usual distance and margin."""
    box, em, is_above = row.box, row.size, line.baseline < row.lines[0].baseline
    if box.x0 - line.x0 > MAX_MARKER_GAP_EM * em:
        return False
    gap = box.y0 - _box(line).y1 if is_above else line.y0 - box.y1
    if gap > max(profile.pitch(em) - em, 0) + WORD_SPACE_EM * em:
        return False
    share = _word_share([line])
    is_prose = line.width > MIN_PROSE_LINE_EM * em and (_opens_with_words(line) or share > MAX_WORD_SHARE / 2)
    return is_prose or (is_above and line.x0 - box.x0 < em and share > 0)


def _scraps(row: _Row, lines: BoxIndex[Line], taken: set[Line]) -> list[Line]:
    """The lines that reach into a row and are no prose: parts of it that found no place in its structure."""
    found: list[Line] = []
    box, em, inset = row.box, row.size, WORD_SPACE_EM * row.size
    while scraps := [
        line
        for line in lines.touching(Box(box.x0 - em, box.y0 + inset, box.x1 + em, box.y1 - inset))
        if line not in taken and not _is_number(line)
        if (_word_share([line]) <= MAX_WORD_SHARE and not _opens_with_words(line))
        or (line.x0 > row.box.x0 + em and abs(line.baseline - row.lines[0].baseline) < MAX_ROW_GAP_EM * em)
    ]:
        found += scraps
        taken.update(scraps)
        box = union([box, *map(_box, scraps)])
    return found


def _groups(rows: list[_Row]) -> list[list[_Row]]:
    """Rows that follow each other closely are one display, up to each number."""
    groups: list[list[_Row]] = []
    for row in rows:
        own = next((group for group in groups[::-1][:MAX_VARIABLE_CHARS] if _goes_on(group, row)), None)
        if own is None:
            groups.append([row])
        else:
            own.append(row)
    return groups


def _goes_on(group: list[_Row], row: _Row) -> bool:
    box, em = union([one.box for one in group]), row.size
    gap = (row.box.y0 - box.y1) / em
    if gap > MAX_ROW_GAP_EM or row.box.x0 > box.x1 + em or row.box.x1 < box.x0 - em:
        return False
    numbered = next((one for one in group if one.number), None)
    if numbered is None or numbered.number is None:
        return True
    is_level = abs(numbered.number.baseline - numbered.lines[0].baseline) < ROW_REACH_EM * em
    return not row.number and (not is_level or gap < -WORD_SPACE_EM or is_infix(row.lines[0].text[0]))


def _stack(sheet: Sheet, rows: list[_Row]) -> Stack:
    lines = [line for row in rows for line in row.lines]
    for line in lines:
        _, line.y0, _, line.y1 = _box(line)
    stack = make_stack(sheet, lines + [row.number for row in rows if row.number])
    stack.role, stack.caption = "formula", None
    return stack
