"""A part of a sheet that may hold a table, and the lines that divide it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress

from msgspec import Struct

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.tables.content import LEADER, RULE_CHARACTERS, is_prose, is_typed_rule
from afpdf.organizer.tables.line_index import LineIndex
from afpdf.organizer.tables.measures import MAX_ROW_LINES, MIN_CELL_EM, SLACK_PT
from afpdf.organizer.tables.prose import running_text
from afpdf.organizer.tables.rulings import Ruling, Rulings, any_passes, find_rulings
from afpdf.organizer.tables.tiles import outline, rules_between, tilings
from afpdf.organizer.types.line import FontStyle, Line, rows_of
from afpdf.organizer.types.sheet import Sheet


class Area(Struct, eq=False):
    """`em` is the size of most of its text."""

    sheet: Sheet
    box: Box
    lines: list[Line]
    horizontal: Rulings
    vertical: Rulings
    drawings: list[Box]
    em: float


class SheetIndex(LineIndex):
    """A sheet's fragments and rulings, indexed by position. `fillers` are its leaders and typed rules.

    `rows` are the rows of text that have several fragments, not all of them prose.
    """

    def __init__(self, sheet: Sheet, body: FontStyle) -> None:
        self.sheet, self.body_size, self.is_typewritten = sheet, body.size, body.monospace
        typed = _typed_rules(sheet.lines)
        self.fillers = typed | _cut_leaders(sheet, typed)
        rules, fills, drawings = sheet.rules, sheet.fills, sheet.drawings
        if rules and fills:  # a narrow cell of a shaded row is as thin as a rule
            stripes = {(fill.rgba, fill.box.y0, fill.box.y1) for fill in fills}
            rules = [rule for rule in rules if (rule.rgba, rule.box.y0, rule.box.y1) not in stripes]
        for tiles in tilings(sheet, body.size):
            within = outline(tiles).grown(SLACK_PT)
            rules, fills, drawings = (shapes_outside(within, shapes) for shapes in (rules, fills, drawings))
            rules += rules_between(tiles)
        if typed:
            rules = rules + [Shape(Box(line.x0, line.baseline - SLACK_PT, line.x1, line.baseline)) for line in typed]
        self.horizontal, self.vertical = find_rulings(rules, fills)
        self._drawings = BoxIndex(drawings)
        self._running: set[Line] | None = None
        self._rows: list[list[Line]] | None = None
        self._captions: LineIndex | None = None
        super().__init__([line for line in sheet.lines if line not in self.fillers] if self.fillers else sheet.lines)

    def refresh(self) -> None:
        """Follow the sheet, after a table has been taken off it."""
        left = list(map(set(self.sheet.lines).__contains__, self.lines))
        self.lines, self._heights = list(compress(self.lines, left)), list(compress(self._heights, left))
        self._rows = None

    def captions_in(self, box: tuple[float, float, float, float]) -> list[Line]:
        """The lines that open like a caption and reach into a box, from the top down."""
        if self._captions is None:
            self._captions = LineIndex([line for line in self.lines if caption_kind(line.text)])
        return self._captions.lines_in(box)

    @property
    def rows(self) -> list[list[Line]]:
        if self._rows is None:
            rows = rows_of([line for line in self.lines if not line.turned])
            self._rows = [row for row in rows if len(row) > 1 and not all(map(is_prose, row))]
        return self._rows

    @property
    def running(self) -> set[Line]:
        """The lines of paragraphs, in cells or outside."""
        if self._running is None:
            self._running = running_text(self.lines)
        return self._running

    def area(self, box: Box, lines: list[Line], *, shading: bool) -> Area:
        """Without `shading`, its edges part no columns, as when it highlights one year of a statement."""
        x0, y0, x1, y1 = box
        horizontal = self.horizontal.within(y0 - SLACK_PT, y1 + SLACK_PT, x0, x1)
        vertical = [one for one in self.vertical.within(x0 - SLACK_PT, x1 + SLACK_PT, y0, y1) if shading or one.drawn]
        drawings = [shape.box for shape in self._drawings.touching(box)]
        em = sorted([line.size for line in lines])[(len(lines) - 1) // 2]
        return Area(self.sheet, box, lines, Rulings(horizontal), Rulings(vertical), drawings, em)


def shapes_outside(box: Box, shapes: list[Shape]) -> list[Shape]:
    """Those whose middle is."""
    left, top, right, bottom = [2 * edge for edge in box]
    return [
        one
        for one in shapes
        if not (top <= (own := one.box).y0 + own.y1 <= bottom and left <= own.x0 + own.x1 <= right)
    ]


def _typed_rules(lines: list[Line]) -> set[Line]:
    """Rows of dashes or dots that stand in for a rule. Leaders and blanks share their baseline with words."""
    typed = {line for line in lines if line.text[0] in RULE_CHARACTERS and is_typed_rule(line.text) and not line.turned}
    taken = {round(line.baseline) for line in lines if line not in typed} if typed else ()
    return {line for line in typed if round(line.baseline) not in taken}


def _cut_leaders(sheet: Sheet, rules: set[Line]) -> set[Line]:
    """Make each row of dots that leads from a label to its value a fragment of its own."""
    leaders: set[Line] = set()
    if not _has_dots("".join([line.text for line in sheet.lines])):
        return leaders
    lines = []
    dots = Counter([round(line.baseline) for line in sheet.lines if line.text == "."])  # a few stand for missing values
    for line in sheet.lines:
        dotted = dots[round(line.baseline)] > MAX_ROW_LINES if line.text == "." else _has_dots(line.text)
        if dotted and line not in rules and (leader := LEADER.search(line.text)):
            start = leader.end() - len(leader[0].lstrip())
            parts = sheet.glyphs.split(line, [sheet.glyphs.x_at(line, at) for at in (start, leader.end())])
            leaders.update([part for part in parts if not part.text.strip(". …")])
            lines += parts
        else:
            lines.append(line)
    sheet.lines = lines
    return leaders


def _has_dots(text: str) -> bool:
    return ". ." in text or ".." in text or "……" in text


class Divider(Struct, eq=False, gc=False):
    """What parts two columns or two rows: white space, or the `rulings` that run along some of the way."""

    at: float
    rulings: list[Ruling] = []

    def walls(self, along: float) -> bool:
        return any_passes(self.rulings, along)


def ruled_dividers(
    rulings: Iterable[Ruling], middles: Sequence[float], low: float, high: float, em: float
) -> list[Divider]:
    """The dividers that rulings draw between two edges, given the sorted middles of the texts there."""

    def apart(first: Ruling, position: float, *, drawn: bool) -> bool:
        if bisect_right(middles, first.at) < bisect_left(middles, position):
            return True
        return drawn and first.drawn and position - first.at >= MIN_CELL_EM * em

    groups = [[Ruling(low, 0, 0)]]
    anchor = groups[0][0]  # the first drawn ruling of the last group, or else its first
    for ruling in rulings:
        if apart(anchor, ruling.at, drawn=ruling.drawn):
            groups.append([])
        if not groups[-1] or (ruling.drawn and not anchor.drawn):
            anchor = ruling
        groups[-1].append(ruling)
    if len(groups) > 1 and not apart(groups[-1][0], high, drawn=True):
        groups.pop()
    return [Divider(group[0].at, group) for group in groups[1:]]
