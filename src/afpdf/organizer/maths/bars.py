"""What horizontal bars and braces make of the parts around them: fractions, roots, and lines over or under."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.measures import LARGE_TYPE, WORD_SPACE_EM
from afpdf.organizer.lexicon.maths import OVERLINE, UNDERLINE
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import LIKELY, NEUTRAL, SURE
from afpdf.organizer.maths.parts import Board, Part, combine
from afpdf.organizer.maths.rows import (
    MAX_SCRIPT_GAP_EM,
    MAX_THIN_SPACE_EM,
    Row,
    as_one_row,
    as_part,
    find_rows,
    is_italic_letter,
    is_long_word,
)
from afpdf.organizer.types.formula import UNKNOWN, Accent, Fraction, Root, Symbol
from afpdf.organizer.types.line import MAX_KERN_EM, MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM, box_of

# A numerator or denominator of small letters stands this far from its bar in a display.
MAX_CLEARANCE_EM = 0.85
# A line over or under something stands this close to it.
MAX_LINE_CLEARANCE_EM = 0.42
# A bar is as wide as what it spans, but for italic corrections and the padding of inner fractions.
MAX_OVERHANG_EM = 0.55
# No numerator has a wider gap. The cells of a table do.
MAX_INNER_GAP_EM = 1.1
# Nor is one taller.
MAX_HEIGHT_EM = 5
# Parts on one baseline differ by no more than rounding.
SAME_BASELINE_PT = 0.05
# The bar of a fraction is thinner than this even on a slide.
MAX_BAR_WEIGHT_PT = 1.6

_Y = attrgetter("y")
_Ranked = tuple[float, float, int, Part]  # how far from a bar a part starts and ends, and its turn


class Bar(Struct, eq=False, gc=False):
    box: Box
    index: int
    y: float  # of its middle
    is_spent: bool = False


class Side(Struct, gc=False):
    """A row beside a bar, and all of it as one part."""

    row: Row
    whole: Part


class Bars:
    """The bars of a sheet whose text is about `em` high."""

    def __init__(self, boxes: Sequence[Box], board: Board, em: float) -> None:
        self.all = [Bar(box, index, (box.y0 + box.y1) / 2) for index, box in enumerate(boxes)]
        self._from_the_top = sorted(self.all, key=_Y)
        self._heights, self._board, self._em = list(map(_Y, self._from_the_top)), board, em

    def left_in(self, x0: float, y0: float, x1: float, y1: float) -> list[Bar]:
        """The bars in a box that no structure has taken."""
        start, end = bisect(self._heights, y0 - MAX_BAR_WEIGHT_PT), bisect(self._heights, y1 + MAX_BAR_WEIGHT_PT)
        return [
            bar
            for bar in self._from_the_top[start:end]
            if not bar.is_spent and (box := bar.box).x0 <= x1 and box.x1 >= x0 and box.y0 <= y1 and box.y1 >= y0
        ]

    def place(self, bar: Bar) -> None:
        """Whatever it spans must be finished, so narrower bars come first."""
        x0, y0, x1, y1 = bar.box
        y, em, board = bar.y, self._em, self._board
        margin, reach = MAX_SCRIPT_GAP_EM * em, MAX_CLEARANCE_EM * LARGE_TYPE * em
        if bar.is_spent or not (near := board.near(x0 - margin, y - reach, x1 + margin, y + reach)):
            return
        for part in near:
            if part.text == "√" and self._root(bar, part):
                return
        is_beside = False  # most steps and ticks of a chart have nothing within their ends
        for at, part in enumerate(near):
            may_be_cut = part.kind == kinds.NUMBER or (part.kind == kinds.WORD and part.face.alphabet != "upright")
            if may_be_cut and part.y1 > y > part.y0 - MAX_LINE_CLEARANCE_EM * em and (part.x0 < x0 or part.x1 > x1):
                near[at] = part = board.cut(part, x0, x1)
            slack = MAX_THIN_SPACE_EM * part.size
            is_beside = is_beside or (x0 - slack < part.x0 and part.x1 < x1 + slack)
        if is_beside:
            self._span(bar)
        if not bar.is_spent and x1 - x0 < 2 * margin:
            self._underscore(bar, [part for part in near if part.y1 > y0 - margin and part.y0 < y1])

    def _span(self, bar: Bar) -> None:
        """Make a fraction of what stands within the ends of a bar, or a line over or under it."""
        x0, x1, y = bar.box.x0, bar.box.x1, bar.y
        above, below = self._sides(x0, x1, y)
        if above and below and (twins := self._twins(bar, above.whole, below.whole)):
            for twin in twins:
                self._line(twin, None, self.beside(x0, x1, twin.y, upwards=False))
            above, below = self._sides(x0, x1, y)
        if not (above and below and self._fraction(bar, above, below)):
            self._line(bar, above, below)

    def _sides(self, x0: float, x1: float, y: float) -> tuple[Side | None, Side | None]:
        """What stands above and below a bar, if either is about as wide."""
        above, below = self._piles(x0, x1, y)
        if _spans(above, x1 - x0) or _spans(below, x1 - x0):
            return _side(above), _side(below)
        return None, None

    def beside(self, x0: float, x1: float, y: float, *, upwards: bool) -> Side | None:
        """The row right above or below a bar, if it keeps within the bar's ends."""
        return _side(self._piles(x0, x1, y)[not upwards])

    def _piles(self, x0: float, x1: float, y: float) -> tuple[list[Part], list[Part]]:
        """The parts within a bar's ends that follow each other closely, upwards and downwards from it."""
        reach = min(x1 - x0 + 2 * self._em, MAX_HEIGHT_EM * self._em)
        above: list[_Ranked] = []
        below: list[_Ranked] = []
        for part in self._board.near(x0, y - reach, x1, y + reach):
            slack = MAX_THIN_SPACE_EM * part.size
            if x0 - slack < part.x0 and part.x1 < x1 + slack:
                if part.y0 + part.y1 < 2 * y:
                    above.append((y - part.y1, y - part.y0, len(above), part))
                else:
                    below.append((part.y0 - y, part.y1 - y, len(below), part))
        return _pile(above), _pile(below)

    def _twins(self, bar: Bar, above: Part, below: Part) -> list[Bar]:
        """The overlines in a numerator or denominator that are as wide as the fraction's bar."""
        x0, _, x1, _ = bar.box
        slack = MAX_LINE_CLEARANCE_EM * above.size
        found = self.left_in(x0, above.y0 - slack, x1, below.y0 + MAX_KERN_EM * below.size)
        return [
            other
            for other in found
            if other is not bar and abs(other.box.x0 - x0) + abs(other.box.x1 - x1) < MIN_SPACE_EM * above.size
            if not above.y0 < other.y < bar.y
        ]

    def _fraction(self, bar: Bar, above: Side, below: Side) -> bool:
        top, bottom = above.whole, below.whole
        x0, y0, x1, y1 = bar.box
        em = max(top.size, bottom.size)
        if x1 - x0 - max(top.x1 - top.x0, bottom.x1 - bottom.x0) > MAX_OVERHANG_EM * em:
            return False
        if max(abs(top.x0 + top.x1 - x0 - x1), abs(bottom.x0 + bottom.x1 - x0 - x1)) > 2 * WORD_SPACE_EM * em:
            return False
        for other in self.left_in(x0, min(top.y1, y0), x1, max(bottom.y0, y1)):
            if abs(other.y - bar.y) > MAX_KERN_EM * em:
                return False
        may_be_cells = top.weight < SURE or bottom.weight < SURE
        for row in (above.row, below.row):
            if (may_be_cells and _has_wide_gap(row)) or self._runs_on(row, bar):
                return False
        # A lone relation there is a letter that its font misnames.
        sides = [(UNKNOWN,) if side.kind == kinds.RELATION else side.nodes for side in (top, bottom)]
        whole = combine(top, [top, bottom], (Fraction(sides[0], sides[1]),), kinds.STRUCTURE)
        whole.size, whole.weight = em, max(whole.weight, LIKELY)
        whole.centre_on(bar.y)
        self._take(bar, [*above.row.members, *below.row.members], whole)
        return True

    def _runs_on(self, row: Row, bar: Bar) -> bool:
        """Whether a row is only a stretch of a line that passes the bar."""
        x0, y0, x1, y1 = bar.box
        reach, y = MAX_SCRIPT_GAP_EM * row.size, row.baseline
        for part in self._board.near(x0 - reach, y - row.size / 2, x1 + reach, y):
            is_level = part.size == row.size and abs(part.baseline - y) < SAME_BASELINE_PT
            if is_level and not x0 < (x := part.x_mid) < x1 and not self.left_in(x, y0, x, y1):
                return True
        return False

    def _line(self, bar: Bar, above: Side | None, below: Side | None) -> None:
        if bar.box.height >= MAX_KERN_EM * self._em:  # as the rules of a brace are
            return
        for side, mark in ((below, OVERLINE), (above, UNDERLINE)):
            if not side:
                continue
            row, body = side.row, side.whole
            clearance = body.y0 - bar.y if side is below else bar.y - body.y1
            overhang = bar.box.width - (body.x1 - body.x0)
            if clearance >= MAX_LINE_CLEARANCE_EM * body.size or overhang >= MAX_OVERHANG_EM * body.size:
                continue
            is_letter = any(map(is_italic_letter, row.bases))
            is_marked = (
                body.weight == SURE or is_letter or (side is below and body.kind != kinds.OTHER and body.text != "_")
            )
            is_text = sum(map(is_long_word, row.bases)) > 1 or any(" " in part.text for part in row.bases)
            if is_marked and not is_text and not _has_wide_gap(row):
                whole = combine(body, [body], (Accent(mark, body.nodes),), max(body.kind, kinds.LETTER))
                whole.weight = max(whole.weight, LIKELY)
                self._take(bar, row.members, whole)
                return

    def _underscore(self, bar: Bar, near: list[Part]) -> None:
        """TeX draws an underscore as a short rule on the baseline."""
        x0, y0, x1, y1 = bar.box
        beside = [part for part in near if abs(part.baseline - bar.y) < MAX_KERN_EM * part.size and not part.floats]
        if beside and x1 - x0 > WORD_SPACE_EM * beside[0].size and not any(x0 < part.x_mid < x1 for part in near):
            place = {"x0": x0, "y0": y0, "x1": x1, "y1": y1, "glyphs": [~bar.index], "has_scripts": False}
            sign = replace(beside[0], text="_", nodes=(Symbol("_"),), kind=kinds.SIGN, weight=NEUTRAL, **place)
            bar.is_spent = True
            self._board.replace([], sign)

    def _root(self, bar: Bar, sign: Part) -> bool:
        x0, _, x1, _ = bar.box
        slack = WORD_SPACE_EM * self._em
        if not (abs(sign.y0 - bar.y) < slack and sign.x0 < x0 < sign.x1 + slack):
            return False
        for inner in self.left_in(x0, bar.box.y1 + SAME_BASELINE_PT, x1, sign.y1):  # as wide as the root's own
            if inner.y > bar.y:
                self._line(inner, None, self.beside(inner.box.x0, inner.box.x1, inner.y, upwards=False))
        inside = self._board.near(x0, bar.y, x1, sign.y1)
        if not (inside := [part for part in inside if x0 < part.x_mid < x1 and bar.y < part.y_mid < sign.y1]):
            return False
        body, raised = as_one_row(inside), self._degree(sign)
        degree = [as_one_row(raised)] if raised else []
        node = Root(body.nodes, degree[0].nodes if degree else ())
        self._take(bar, [*raised, sign, *inside], combine(body, [*degree, sign, body], (node,), kinds.STRUCTURE))
        return True

    def _degree(self, sign: Part) -> list[Part]:
        """The small parts that end in the crook of a root sign."""
        degree: list[Part] = []
        em, left = sign.size, sign.x0 + MIN_SPACE_EM * sign.size
        near = self._board.near(sign.x0 - 2 * em, sign.y0, sign.x1, sign.y_mid)
        for part in sorted(near, key=lambda part: -part.x1):
            is_small = part.size < MAX_SCRIPT_SIZE_RATIO * em and sign.y0 < part.baseline
            if is_small and left < part.x1 < sign.x1 and (not degree or part.size <= degree[0].size):
                degree.append(part)
                left = part.x0 - MAX_KERN_EM * em
        return degree

    def _take(self, bar: Bar, members: list[Part], whole: Part) -> None:
        whole.x0, whole.y0, whole.x1, whole.y1 = union([box_of([whole]), bar.box])
        whole.glyphs.append(~bar.index)
        bar.is_spent = True
        self._board.replace(members, whole)


def _pile(ranked: list[_Ranked]) -> list[Part]:
    """The part that is nearest to a bar, and those that adjoin it."""
    ranked.sort()
    if not ranked or (edge := ranked[0][0]) > MAX_CLEARANCE_EM * ranked[0][3].size:
        return []
    held = []
    for start, end, _, part in ranked:
        if start > edge + WORD_SPACE_EM * part.size:
            break
        held.append(part)
        if end > edge:
            edge = end
    return held


def _spans(parts: list[Part], width: float) -> bool:
    """Whether parts reach about from end to end of a bar. Those beside the rules of tables and charts seldom do."""
    return bool(parts) and width - box_of(parts).width <= MAX_OVERHANG_EM * max([part.size for part in parts])


def _side(pile: list[Part]) -> Side | None:
    """The row of the nearest part."""
    for row in (rows := find_rows(pile) if pile else []):
        if len(rows) == 1 or pile[0] in row.members:
            return Side(row, as_part(row))
    return None


def _has_wide_gap(row: Row) -> bool:
    parts = row.bases if len(row.bases) < 2 else row.settle()
    return any(right.x0 - left.x1 > MAX_INNER_GAP_EM * row.size for left, right in pairwise(parts))
