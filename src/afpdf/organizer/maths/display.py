"""Gather the scattered pieces of each display formula."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, islice
from operator import attrgetter

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import MIN_PROSE_LINE_EM
from afpdf.organizer.lexicon.equations import EQUATION_NUMBER, has_relation
from afpdf.organizer.lexicon.writing_systems import EAST_ASIAN_LETTER
from afpdf.organizer.types.line import Line, Span, WholeLine, box_of, join_lines, rows_of
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack, make_stack

# A display is indented or centred by more than a paragraph's indent, or has white space above it.
MIN_DISPLAY_INDENT_EM = 1.8
MIN_DISPLAY_SPACE_EM = 0.55
# No page displays more; beyond this, equals signs are data.
MAX_FORMULAS = 100
# Numerators, limits and further lines lie this close to the main line, or to other parts, and all within the last.
PART_REACH_ACROSS_EM = 2.5
PART_REACH_DOWN_EM = 0.9
MAX_FORMULA_REACH_EM = 6
# The prose this far above and below a line shows the margin that it may be indented from.
PROSE_REACH_EM = 8
# More of a line than this in upright words makes it prose. A display that only white space sets off has half of that.
MAX_WORD_SHARE = 0.45
# A longer line beside a number is a sentence that mentions a relation.
MAX_FORMULA_SPACES = 20
# An italic stretch up to this long is a product of variables, and a longer one a word.
MAX_VARIABLE_CHARS = 4
_WORD = re.compile(
    r"(?<![\w.])(?!sin|cos|tan|log|exp|max|min|lim|det|arg)[A-Za-zÀ-ÿ]{2,}\b|[\u0400-\u1fff]|" + EAST_ASIAN_LETTER
)


def take_formulas(sheet: Sheet, whole: Sequence[WholeLine]) -> tuple[list[Stack], list[WholeLine]]:
    """The displayed formulas, and the lines that are left."""
    lines = BoxIndex[Line]([line for line in whole if not line.turned])
    displays = (line for line in lines.items if has_relation(line.text) and _is_display(line, lines))
    numbered = (seed for line in lines.items if line.text[-1] == ")" and (seed := _numbered_by(line, lines)))
    stacks = []
    taken: set[Line] = set()
    for seed in islice(chain(displays, numbered), MAX_FORMULAS):
        if seed not in taken:
            near = [line for line in _around(seed, lines, MAX_FORMULA_REACH_EM) if line not in taken]
            parts = _parts(seed, near)
            taken.update(parts)
            stack = make_stack(sheet, _in_order(parts))
            stack.role, stack.caption = "formula", None
            stacks.append(stack)
    return stacks, [line for line in whole if line not in taken]


def _around(line: Line, lines: BoxIndex[Line], reach_em: float) -> list[Line]:
    """The other lines whose baselines are within reach of a line's."""
    reach = reach_em * line.size
    near = lines.between(line.baseline - reach, line.baseline + reach)
    return [other for other in near if other is not line and abs(other.baseline - line.baseline) < reach]


def _numbered_by(number: Line, lines: BoxIndex[Line]) -> Line | None:
    """The line that an equation number stands beside, even if it is all words or its operators cannot be read."""
    if not (EQUATION_NUMBER.fullmatch(number.text) or _ends_in_number(number)):
        return None
    near = lines.between(number.y_mid - number.size, number.y_mid + number.size)
    level = [line for line in near if line.x0 <= number.x0 and abs(line.y_mid - number.y_mid) < number.size]
    row: list[Line] = []
    for line in sorted(level, key=lambda line: -line.x1):
        if len(row) > 1 and min(other.x0 for other in row) - line.x1 > PART_REACH_ACROSS_EM * number.size:
            break
        row.append(line)
    related = [line for line in row if has_relation(line.text) and line.text.count(" ") < MAX_FORMULA_SPACES]
    symbolic = [line for line in row if not _is_words(line) and any(span.font.italic for span in line.spans)]
    return next(iter(related + symbolic), None)


def _ends_in_number(line: Line) -> bool:
    spans = line.spans
    return len(spans) > 1 and spans[-1].x0 - spans[-2].x1 > line.size and bool(EQUATION_NUMBER.search(line.text))


def _word_share(line: Line) -> float:
    upright = "".join([" " if _is_symbol(span) else span.text for span in line.spans])
    return sum(map(len, _WORD.findall(upright))) / len(line.text.replace(" ", ""))


def _is_symbol(span: Span) -> bool:
    return bool(span.shift) or (span.font.italic and len(span.text) <= MAX_VARIABLE_CHARS)


def _is_words(line: Line) -> bool:
    return _word_share(line) > MAX_WORD_SHARE


def _is_display(line: Line, lines: BoxIndex[Line]) -> bool:
    role = line.tag.role if line.tag else ""
    if line.font.monospace or "://" in line.text or role in ("LI", "H", "Note"):
        return False
    if role == "Formula" or _ends_in_number(line):
        return True
    share = _word_share(line)
    if share > MAX_WORD_SHARE or (share and not _is_set_as_mathematics(line)):
        return False
    in_column = [other for other in _around(line, lines, PROSE_REACH_EM) if not side_by_side(other, line)]
    prose = [other for other in in_column if other.width > MIN_PROSE_LINE_EM * other.size and _is_words(other)]
    indent = line.x0 - min((other.x0 for other in prose), default=line.x0)
    space_above = min((line.y0 - other.y1 for other in prose if other.baseline < line.baseline), default=0)
    set_off = space_above > MIN_DISPLAY_SPACE_EM * line.size and share < MAX_WORD_SHARE / 2
    return set_off or indent > MIN_DISPLAY_INDENT_EM * line.size


def _is_set_as_mathematics(line: Line) -> bool:
    return any(span.font.italic or span.shift or not span.text.isascii() for span in line.spans)


def _parts(seed: Line, near: list[Line]) -> list[Line]:
    """A formula's main line, with the pieces that adjoin it and its number."""
    across, down = PART_REACH_ACROSS_EM * seed.size, PART_REACH_DOWN_EM * seed.size
    # Whatever starts at a margin of the prose is left out too, since a paragraph's last line may hold no words.
    margins = {round(line.x0) for line in near if _is_words(line) and not _is_stacked_on(line, seed)}
    loose = [line for line in near if round(line.x0) not in margins]
    parts, box = [seed], seed.box
    while True:
        reach = Box(box.x0 - across, box.y0 - down, box.x1 + across, box.y1 + down)
        found = [line for line in loose if reach.touches(line.box)]
        if not found:
            break
        parts += found
        loose = [line for line in loose if not reach.touches(line.box)]
        box = box_of(parts)
    if any(EQUATION_NUMBER.search(line.text) for line in parts):
        return parts
    beside = [line for line in near if line.x0 > box.x1 and reach.y0 < line.y_mid < reach.y1]
    nearest = min(beside, key=attrgetter("x0"), default=None)
    return [*parts, nearest] if nearest and EQUATION_NUMBER.fullmatch(nearest.text) else parts


def _is_stacked_on(line: Line, seed: Line) -> bool:
    """Whether words are a numerator or denominator: nearer to the main line than another line could be."""
    return abs(line.baseline - seed.baseline) < PART_REACH_DOWN_EM * seed.size and line.x0 > seed.x0


def _in_order(parts: list[Line]) -> list[Line]:
    """The order in which the formula was typeset, which follows its source, with the number last."""
    numbers = [line for line in parts if EQUATION_NUMBER.fullmatch(line.text)]
    rest = sorted((line for line in parts if line not in numbers), key=lambda line: line.order)
    return rest + [join_lines(row) for row in rows_of(numbers)]
