"""What horizontal bars and braces make of the parts around them: fractions, roots, and lines over or under."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import WORD_SPACE_EM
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
from afpdf.organizer.types.line import MAX_KERN_EM, MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM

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


class Bar(Struct, eq=False):
    box: Box
    index: int
    is_spent: bool = False

    @property
    def y(self) -> float:
        return (self.box.y0 + self.box.y1) / 2


class Bars:
    """The bars of a sheet whose text is about `em` high."""

    def __init__(self, boxes: Sequence[Box], board: Board, em: float) -> None:
        self.all = [Bar(box, index) for index, box in enumerate(boxes)]
        self._index, self._board, self._em = BoxIndex(self.all), board, em

    def left_in(self, box: Box) -> list[Bar]:
        """The bars in a box that no structure has taken."""
        return [bar for bar in self._index.touching(box) if not bar.is_spent]

    def place(self, bar: Bar) -> None:
        """Whatever it spans must be finished, so narrower bars come first."""
        if bar.is_spent or self._root(bar):
            return
        x0, _, x1, _ = bar.box
        for part in self._board.near(x0, bar.y, x1, bar.y + MAX_LINE_CLEARANCE_EM * self._em):
            if part.kind == kinds.NUMBER or (part.kind == kinds.WORD and part.face.alphabet != "upright"):
                self._board.cut(part, x0, x1)
        above, below = (self.beside(x0, x1, bar.y, upwards=up) for up in (True, False))
        if above and below and (twins := self._twins(bar, as_part(above), as_part(below))):
            for twin in twins:
                self._line(twin, None, self.beside(x0, x1, twin.y, upwards=False))
            above, below = (self.beside(x0, x1, bar.y, upwards=up) for up in (True, False))
        if not (above and below and self._fraction(bar, above, below)):
            self._line(bar, above, below)
        if not bar.is_spent:
            self._underscore(bar)

    def beside(self, x0: float, x1: float, y: float, *, upwards: bool) -> Row | None:
        """The row right above or below a bar, if it keeps within the bar's ends."""
        reach = min(x1 - x0 + 2 * self._em, MAX_HEIGHT_EM * self._em)
        near = self._board.near(x0, y - reach * upwards, x1, y + reach * (not upwards))
        ranked = [
            ((y - part.y1, y - part.y0) if upwards else (part.y0 - y, part.y1 - y), part)
            for part in near
            if (part.y_mid < y) == upwards and x0 - MAX_THIN_SPACE_EM * part.size < part.x0
            if part.x1 < x1 + MAX_THIN_SPACE_EM * part.size
        ]
        ranked.sort(key=lambda pair: pair[0])
        if not ranked or ranked[0][0][0] > MAX_CLEARANCE_EM * ranked[0][1].size:
            return None
        held, edge = [], ranked[0][0][0]
        for (start, end), part in ranked:
            if start > edge + WORD_SPACE_EM * part.size:
                break
            held.append(part)
            edge = max(edge, end)
        return next(row for row in find_rows(held) if held[0] in row.members)

    def _twins(self, bar: Bar, above: Part, below: Part) -> list[Bar]:
        """The overlines in a numerator or denominator that are as wide as the fraction's bar."""
        x0, _, x1, _ = bar.box
        slack = MAX_LINE_CLEARANCE_EM * above.size
        found = self.left_in(Box(x0, above.y0 - slack, x1, below.y0 + MAX_KERN_EM * below.size))
        return [
            other
            for other in found
            if other is not bar and abs(other.box.x0 - x0) + abs(other.box.x1 - x1) < MIN_SPACE_EM * above.size
            if not above.y0 < other.y < bar.y
        ]

    def _fraction(self, bar: Bar, above: Row, below: Row) -> bool:
        top, bottom = as_part(above), as_part(below)
        x0, y0, x1, y1 = bar.box
        em = max(top.size, bottom.size)
        if x1 - x0 - max(top.x1 - top.x0, bottom.x1 - bottom.x0) > MAX_OVERHANG_EM * em:
            return False
        if max(abs(side.x_mid - (x0 + x1) / 2) for side in (top, bottom)) > WORD_SPACE_EM * em:
            return False
        between = self.left_in(Box(x0, min(top.y1, y0), x1, max(bottom.y0, y1)))
        if any(abs(other.y - bar.y) > MAX_KERN_EM * em for other in between):
            return False
        may_be_cells = min(top.weight, bottom.weight) < SURE
        if any((may_be_cells and _has_wide_gap(row)) or self._runs_on(row, bar) for row in (above, below)):
            return False
        # A lone relation there is a letter that its font misnames.
        sides = [(UNKNOWN,) if side.kind == kinds.RELATION else side.nodes for side in (top, bottom)]
        whole = combine(top, [top, bottom], (Fraction(sides[0], sides[1]),), kinds.STRUCTURE)
        whole.size, whole.weight = em, max(whole.weight, LIKELY)
        whole.centre_on(bar.y)
        self._take(bar, [*above.members, *below.members], whole)
        return True

    def _runs_on(self, row: Row, bar: Bar) -> bool:
        """Whether a row is only a stretch of a line that passes the bar."""
        x0, _, x1, _ = bar.box
        reach, y = MAX_SCRIPT_GAP_EM * row.size, row.baseline
        return any(
            abs(part.baseline - y) < SAME_BASELINE_PT
            and part.size == row.size
            and not x0 < part.x_mid < x1
            and not self.left_in(Box(part.x_mid, bar.box.y0, part.x_mid, bar.box.y1))
            for part in self._board.near(x0 - reach, y - row.size / 2, x1 + reach, y)
        )

    def _line(self, bar: Bar, above: Row | None, below: Row | None) -> None:
        for row, mark in ((below, OVERLINE), (above, UNDERLINE)):
            if not row:
                continue
            body = as_part(row)
            clearance = body.y0 - bar.y if row is below else bar.y - body.y1
            fits = bar.box.width - (body.x1 - body.x0) < MAX_OVERHANG_EM * body.size and not _has_wide_gap(row)
            is_letter = any(map(is_italic_letter, row.bases))
            is_marked = (
                body.weight == SURE or is_letter or (row is below and body.kind != kinds.OTHER and body.text != "_")
            )
            is_text = sum(map(is_long_word, row.bases)) > 1 or any(" " in part.text for part in row.bases)
            is_thin = bar.box.height < MAX_KERN_EM * self._em  # unlike the rules of a brace
            if fits and is_thin and is_marked and not is_text and clearance < MAX_LINE_CLEARANCE_EM * body.size:
                whole = combine(body, [body], (Accent(mark, body.nodes),), max(body.kind, kinds.LETTER))
                whole.weight = max(whole.weight, LIKELY)
                self._take(bar, row.members, whole)
                return

    def _underscore(self, bar: Bar) -> None:
        """TeX draws an underscore as a short rule on the baseline."""
        x0, y0, x1, y1 = bar.box
        reach = MAX_SCRIPT_GAP_EM * self._em
        near = self._board.near(x0 - reach, y0 - reach, x1 + reach, y1) if x1 - x0 < 2 * reach else []
        beside = [part for part in near if abs(part.baseline - bar.y) < MAX_KERN_EM * part.size and not part.floats]
        if beside and x1 - x0 > WORD_SPACE_EM * beside[0].size and not any(x0 < part.x_mid < x1 for part in near):
            place = {"x0": x0, "y0": y0, "x1": x1, "y1": y1, "glyphs": [~bar.index], "has_scripts": False}
            sign = replace(beside[0], text="_", nodes=(Symbol("_"),), kind=kinds.SIGN, weight=NEUTRAL, **place)
            bar.is_spent = True
            self._board.replace([], sign)

    def _root(self, bar: Bar) -> bool:
        x0, _, x1, _ = bar.box
        slack = WORD_SPACE_EM * self._em
        signs = [
            part
            for part in self._board.near(x0 - slack, bar.y - slack, x0, bar.y + slack)
            if part.text == "√" and abs(part.y0 - bar.y) < slack and part.x0 < x0
        ]
        if not signs:
            return False
        sign = signs[0]
        for inner in self.left_in(Box(x0, bar.box.y1 + SAME_BASELINE_PT, x1, sign.y1)):  # as wide as the root's own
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
        x0, y0, x1, y1 = bar.box
        whole.x0, whole.y0, whole.x1, whole.y1 = (
            min(whole.x0, x0),
            min(whole.y0, y0),
            max(whole.x1, x1),
            max(whole.y1, y1),
        )
        whole.glyphs.append(~bar.index)
        bar.is_spent = True
        self._board.replace(members, whole)


def _has_wide_gap(row: Row) -> bool:
    parts = row.bases if len(row.bases) < 2 else row.settle()
    return any(right.x0 - left.x1 > MAX_INNER_GAP_EM * row.size for left, right in itertools.pairwise(parts))
