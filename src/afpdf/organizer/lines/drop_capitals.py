"""Put each drop capital at the start of the first line beside it, and give the others back their margin."""

from __future__ import annotations

from operator import attrgetter

from msgspec.structs import replace

from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import MAX_MARK_CHARS, POSTER_TYPE
from afpdf.organizer.types.line import ROW_REACH_EM, Line, make_line

# A capital may come with an opening quotation mark.
MAX_CAPITAL_CHARS = 2
# The lines beside it start within a quad of it.
MAX_CAPITAL_GAP_EM = 1.2


def with_drop_capitals(lines: list[Line]) -> list[Line]:
    initials = [line for line in lines if len(line.text) <= MAX_CAPITAL_CHARS and line.text[-1].isupper()]
    least_size = POSTER_TYPE * min([line.size for line in lines]) if initials else 0
    capitals = [line for line in initials if line.size >= least_size]
    if not capitals:
        return lines
    index = BoxIndex(lines)
    opened: dict[Line, Line] = {}
    placed: set[Line] = set()
    for capital in capitals:
        near = index.touching(capital.box.grown(capital.size))
        beside = [line for line in near if line not in opened and _is_beside(line, capital)]
        first = min(beside, key=attrgetter("baseline"), default=None)
        if first is None or first.baseline > capital.baseline - first.size / 2:
            continue
        letters = [replace(span, font=first.spans[0].font, baseline=first.baseline) for span in capital.spans]
        opened[first] = make_line([*letters, *first.spans])
        placed.add(capital)
        for line in beside:
            line.x0 = capital.x0
    return [opened.get(line, line) for line in lines if line not in placed]


def _is_beside(line: Line, capital: Line) -> bool:
    is_word = len(line.text) > 1 and line.text.isalpha() and not line.font.italic  # alone in a loosely justified line
    if capital.size < POSTER_TYPE * line.size or (len(line.text) <= MAX_MARK_CHARS and not is_word):
        return False
    level = capital.y0 < line.baseline < capital.baseline + ROW_REACH_EM * line.size
    return level and capital.x_mid < line.x0 < capital.x1 + MAX_CAPITAL_GAP_EM * line.size
