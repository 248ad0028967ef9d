"""Gather the scattered pieces of each display formula."""

from __future__ import annotations

import re

from afpdf.model.geometry import Box, union
from afpdf.organizer.layout.stacks import Stack, make_stack
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line, join_lines, rows_of

# A display is indented or centred by more than a paragraph's indent, or has white space above it.
MIN_DISPLAY_INDENT_EM = 1.8
MIN_DISPLAY_SPACE_EM = 0.55
# Numerators, limits and further lines lie this close to the main line.
PART_REACH_EM = (2.5, 0.9)  # across, down
MAX_WORD_SHARE = 0.45
# No page displays more; beyond this, equals signs are data.
MAX_FORMULAS = 100

NUMBER = re.compile(r"\((?:[A-Z][.\-]?)?\d{1,3}(?:[.\-]\d{1,3})*[a-z]?\)$")
_RELATION = re.compile(r"[=≤≥≈≡∝∑∫∏≃≅≠⇌]")
_WORD = re.compile(
    r"(?<![\w.])(?!sin|cos|tan|log|exp|max|min|lim|det|arg)[A-Za-zÀ-ÿ]{2,}\b|[\u0400-\u1fff\u2e80-\ud7ff]"
)


def take_formulas(sheet: Sheet) -> list[Stack]:
    lines = [line for line in sheet.lines if not line.turned]
    seeds = [line for line in lines if _RELATION.search(line.text) and _is_display(line, lines)]
    seeds += [seed for line in lines if line.text[-1] == ")" and (seed := _numbered_by(line, lines))]
    stacks = []
    taken: set[Line] = set()
    for seed in seeds[:MAX_FORMULAS]:
        if seed not in taken:
            parts = _parts(seed, [line for line in lines if line not in taken])
            taken.update(parts)
            stack = make_stack(sheet, _in_order(parts))
            stack.role, stack.caption = "formula", None
            stacks.append(stack)
    if taken:
        sheet.take(list(taken))
    return stacks


def _numbered_by(number: Line, lines: list[Line]) -> Line | None:
    """The line that an equation number stands beside, even if it is all words or its operators cannot be read."""
    if not (NUMBER.fullmatch(number.text) or _ends_in_number(number)):
        return None
    level = [line for line in lines if line.x0 <= number.x0 and abs(line.y_mid - number.y_mid) < number.size]
    row: list[Line] = []
    for line in sorted(level, key=lambda line: -line.x1):
        if len(row) > 1 and min(other.x0 for other in row) - line.x1 > PART_REACH_EM[0] * number.size:
            break
        row.append(line)
    related = [line for line in row if _RELATION.search(line.text) and line.text.count(" ") < 20]
    symbolic = [line for line in row if _word_share(line) <= MAX_WORD_SHARE and any(s.look.italic for s in line.spans)]
    return next(iter(related + symbolic), None)


def _ends_in_number(line: Line) -> bool:
    spans = line.spans
    return len(spans) > 1 and spans[-1].x0 - spans[-2].x1 > line.size and bool(NUMBER.search(line.text))


def _word_share(line: Line) -> float:
    upright = "".join(
        [" " if span.shift or (span.look.italic and len(span.text) < 5) else span.text for span in line.spans]
    )
    return sum(map(len, _WORD.findall(upright))) / len(line.text.replace(" ", ""))


def _is_display(line: Line, lines: list[Line]) -> bool:
    if line.look.monospace or "://" in line.text or (line.tag and line.tag.role in ("LI", "H", "Note")):
        return False
    if line.tag and line.tag.role == "Formula":
        return True
    share = _word_share(line)
    numbered = _ends_in_number(line)
    if numbered or share > MAX_WORD_SHARE:
        return numbered
    prose = [
        other
        for other in lines
        if other.x0 < line.x1 and line.x0 < other.x1 and abs(other.baseline - line.baseline) < 8 * line.size
        if other.width > 12 * other.size and _word_share(other) > MAX_WORD_SHARE
    ]
    gaps = [line.y0 - other.y1 for other in prose if other.baseline < line.baseline]
    indent = line.x0 - min((other.x0 for other in prose), default=line.x0)
    spaced = min(gaps, default=line.size) > MIN_DISPLAY_SPACE_EM * line.size
    italic = not share or any(span.look.italic or span.shift or not span.text.isascii() for span in line.spans)
    return italic and (
        indent > MIN_DISPLAY_INDENT_EM * line.size or (spaced and share < MAX_WORD_SHARE / 2 and bool(gaps))
    )


def _parts(seed: Line, lines: list[Line]) -> list[Line]:
    across, down = (reach * seed.size for reach in PART_REACH_EM)
    near = [line for line in lines if line is not seed and abs(line.baseline - seed.baseline) < 6 * seed.size]
    prose = [line for line in near if _word_share(line) > MAX_WORD_SHARE and not _is_stacked_on(line, seed)]
    margins = {round(line.x0) for line in prose}  # a paragraph's last line may hold no words either
    loose = [line for line in near if line not in prose and round(line.x0) not in margins]
    parts, box = [seed], seed.box
    while found := [
        x for x in loose if Box(box.x0 - across, box.y0 - down, box.x1 + across, box.y1 + down).touches(x.box)
    ]:
        parts += found
        loose = [line for line in loose if line not in found]
        box = union([line.box for line in parts])
    if not any(NUMBER.search(line.text) for line in parts):
        beside = [line for line in near if line.x0 > box.x1 and box.y0 - down < line.y_mid < box.y1 + down]
        nearest = min(beside, key=lambda line: line.x0, default=None)
        parts += [nearest] if nearest and NUMBER.fullmatch(nearest.text) else []
    return parts


def _is_stacked_on(line: Line, seed: Line) -> bool:
    """Whether words are a numerator or denominator: nearer to the main line than another line could be."""
    return abs(line.baseline - seed.baseline) < 0.9 * seed.size and line.x0 > seed.x0


def _in_order(parts: list[Line]) -> list[Line]:
    """The order in which the formula was typeset, which follows its source, with the number last."""
    numbers = [line for line in parts if NUMBER.fullmatch(line.text)]
    rest = sorted((line for line in parts if line not in numbers), key=lambda line: line.order)
    return rest + [join_lines(row) for row in rows_of(numbers)]
