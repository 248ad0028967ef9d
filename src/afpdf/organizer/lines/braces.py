"""Find the upright rule that is typed, one bracket to a line, between the two columns of a court caption."""

from __future__ import annotations

from msgspec.structs import replace

from afpdf.organizer.geometry.measures import WORD_SPACE_EM
from afpdf.organizer.lines.gutters import BRIDGE_REACH_EM, MIN_ALIGNED_LINES
from afpdf.organizer.types.line import Line, make_line
from afpdf.organizer.types.sheet import Sheet

_SIGNS = frozenset(")]§:|*")
# Unlike the colons of a form, the signs of a brace go on through empty lines: so many at least.
MIN_LONE_SIGNS = 2


def take_braces(sheet: Sheet, rows: list[list[Line]]) -> list[Line]:
    """Take each brace out of the rows, and return it as one upright line, which parts the columns beside it."""
    lone = {at: row[0] for at, row in enumerate(rows) if len(row) == 1 and row[0].text in _SIGNS}
    braces: list[Line] = []
    end = 0
    for start, sign in lone.items():
        if start < end:
            continue
        found = _follow(sheet, rows, start, -1, end) | _follow(sheet, rows, start, 1, end)
        found[start] = sign, []
        end = max(found) + 1
        if len(found) > MIN_ALIGNED_LINES and len(found.keys() & lone.keys()) >= MIN_LONE_SIGNS:
            signs = [found[at][0] for at in sorted(found)]
            brace = make_line([span for line in signs for span in line.spans])
            braces.append(replace(brace, y0=signs[0].y0, y1=signs[-1].y1, turned=True))
            for at, (_, rest) in found.items():
                rows[at] = rest
    if braces:
        rows[:] = filter(None, rows)
    return braces


def _follow(sheet: Sheet, rows: list[list[Line]], start: int, way: int, top: int) -> dict[int, tuple[Line, list[Line]]]:
    """The rows that repeat a sign, up or down from it: the sign in each, and the fragments that are left."""
    found = {}
    sign = rows[start][0]
    for at in range(start + way, len(rows) if way > 0 else top - 1, way):
        if abs(rows[at][0].baseline - sign.baseline) > BRIDGE_REACH_EM * sign.size:
            break
        line = next((line for line in rows[at] if line.x0 < sign.x_mid < line.x1), None)
        if line is None:
            continue
        parts = sheet.glyphs.split(line, [x for x in (sign.x0, sign.x1) if line.x0 < x])
        slack = WORD_SPACE_EM * sign.size
        own = next((part for part in parts if part.text == sign.text and abs(part.x0 - sign.x0) < slack), None)
        if own is None:
            break
        sign = own
        found[at] = own, [x for other in rows[at] for x in (parts if other is line else [other]) if x is not own]
    return found
