"""Line parts up on baselines, and give each base its scripts."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from operator import attrgetter

from afpdf.organizer.geometry.measures import MAX_BASELINE_JITTER_EM, WORD_SPACE_EM
from afpdf.organizer.maths.composites import overlaid
from afpdf.organizer.maths.faces import AXIS_EM, SIGNS, Kind
from afpdf.organizer.maths.parts import LIKELY, MAX_DEPTH, X0, Part, combine
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.formula import UNKNOWN, Gap, Matrix, Node, Nodes, Scripts, Symbol, Words
from afpdf.organizer.types.line import MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM

# Fonts put their axis a little higher or lower. The axis of a script is further off than this.
MAX_AXIS_SHIFT_EM = 0.14
# The axis of a script lies this close to that of its base, or within half of that beyond the edge of a tall one.
MAX_SCRIPT_SHIFT_EM = 0.68
# A script follows its base, or the script before it, at no more than the space around a relation.
MAX_SCRIPT_GAP_EM = 0.45
# A thin space is 0.17 em. Word spaces are wider than this even in tight lines.
MAX_THIN_SPACE_EM = 0.21
# What belongs together is printed together, give or take so many parts.
MAX_PARTS_BETWEEN = 4

_LAST_NOTE_MARK = "h"  # of the letters that the notes of a table take
_FACTORS = (Kind.NUMBER, Kind.LETTER, Kind.VARIABLE)
_FENCES = (Kind.OPENING, Kind.CLOSING, Kind.BAR)


class Row:
    """Parts on one baseline from left to right, and the scripts that follow each. Only `settle` joins them."""

    __slots__ = (
        "axis",
        "baseline",
        "bases",
        "bottom",
        "depth",
        "floats",
        "last",
        "prescripts",
        "right",
        "scripts",
        "size",
        "top",
    )

    def __init__(self, first: Part) -> None:
        self.bases, self.last, self.right = [first], first, first.x1
        self.scripts: dict[int, list[Part]] = {}
        self.prescripts: list[Part] = []
        self.depth = 0  # how many scripts it lies in
        self._stand_on(first)
        self.top, self.bottom = first.y0 - first.size, first.y1 + first.size  # between which its next part lies

    def _reach(self, part: Part) -> None:
        self.last = part
        if part.x1 > self.right:
            self.right = part.x1
        if (top := part.y0 - part.size) < self.top:
            self.top = top
        if (bottom := part.y1 + part.size) > self.bottom:
            self.bottom = bottom

    def _stand_on(self, part: Part) -> None:
        """Brackets of any size are centred on the axis, so they say no more about the baseline than a fraction."""
        self.baseline, self.axis, self.size = part.baseline, part.axis, part.size
        self.floats = part.floats or part.kind in _FENCES

    @property
    def members(self) -> list[Part]:
        return [*self.prescripts, *self.bases, *[part for scripts in self.scripts.values() for part in scripts]]

    def add_base(self, part: Part) -> None:
        self.bases.append(part)
        self._reach(part)
        floats = part.floats or part.kind in _FENCES
        if (self.floats and not floats) or (part.size > self.size and floats == self.floats):
            self._stand_on(part)

    def add_script(self, part: Part) -> None:
        self.scripts.setdefault(len(self.bases) - 1, []).append(part)
        self._reach(part)

    def is_level_with(self, part: Part) -> bool:
        em, smaller = (self.size, part.size) if self.size > part.size else (part.size, self.size)
        is_smaller = smaller < MAX_SCRIPT_SIZE_RATIO * em
        if (
            is_smaller
            and part.size <= self.last.size < self.size
            and not part.floats
            and self.last is not self.bases[-1]
        ):
            return False  # the superscript of a subscript
        if (part.floats or self.floats or part.kind in _FENCES) and abs(part.axis - self.axis) < MAX_AXIS_SHIFT_EM * em:
            return True
        shift = abs(part.baseline - self.baseline)
        return not part.floats and shift < (MAX_BASELINE_JITTER_EM if is_smaller else MAX_AXIS_SHIFT_EM) * em

    def takes_as_script(self, part: Part) -> bool:
        base, last, em = self.bases[-1], self.last, self.size
        if part.x0 - self.right > MAX_SCRIPT_GAP_EM * em or part.x1 < max(base.x_mid, base.x1 - em):
            return False
        if part.size > MAX_SCRIPT_SIZE_RATIO * em and not (part.kind == Kind.LARGE and last is not base):
            follows = part.x0 > base.x_mid and part.size <= em
            if not (follows and base.is_least and len(self.scripts.get(len(self.bases) - 1, ())) < MAX_DEPTH):
                return False
        axis, reach = part.axis, MAX_SCRIPT_SHIFT_EM * em
        if abs(axis - self.axis) < reach or base.y0 - reach / 2 < axis < base.y1 + reach / 2:
            return True
        return last is not base and abs(axis - last.axis) < MAX_SCRIPT_SHIFT_EM * last.size

    def settle(self) -> list[Part]:
        """Each base with its scripts as one part."""
        if not self.scripts and not self.prescripts:
            return self.bases
        parts = [self._scripted(None, self.prescripts)] if self.prescripts else []
        for at, base in enumerate(self.bases):
            if not (scripts := self.scripts.get(at)):
                parts.append(base)
            elif (
                base.kind in (Kind.WORD, Kind.OTHER, *SIGNS) and scripts[0].x0 - base.x1 > MAX_THIN_SPACE_EM * self.size
            ):
                parts += base, self._scripted(None, scripts)
            else:
                parts.append(self._scripted(base, scripts))
        return parts

    def _scripted(self, base: Part | None, scripts: list[Part]) -> Part:
        if self.depth >= MAX_DEPTH:
            members = [base, *scripts] if base else scripts
            return combine(members[0], members, (UNKNOWN,), Kind.STRUCTURE)
        rows = find_rows(scripts)
        for row in rows:
            row.depth = self.depth + 1
        below = as_script([row for row in rows if row.axis >= self.axis])
        above = as_script([row for row in rows if row.axis < self.axis])
        sides = [side for side in (below, above) if side]
        nodes = (Scripts(base.nodes if base else (), below.nodes if below else (), above.nodes if above else ()),)
        if base:
            whole = combine(base, [base, *sides], nodes)
        else:
            whole = combine(sides[0], sides, nodes, Kind.SIGN if below else Kind.POSTFIX)
            whole.baseline, whole.size = self.baseline, self.size
        # Marks of notes and affiliations are raised, and may well be set as mathematics.
        if not below and (not base or base.kind in (Kind.OTHER, Kind.PUNCTUATION) or is_long_word(base)):
            whole.weight = min(whole.weight, LIKELY)
        elif whole.kind == Kind.NUMBER and any(
            x.weight or (is_italic_letter(x) and x.text > _LAST_NOTE_MARK) for x in scripts
        ):
            whole.kind, whole.weight = Kind.LETTER, max(whole.weight, LIKELY)
        whole.has_scripts = True
        return whole


def is_italic_letter(part: Part) -> bool:
    return len(part.text) == 1 and part.text.isalpha() and part.face.alphabet == "italic"


def is_long_word(part: Part) -> bool:
    return part.kind == Kind.WORD and len(part.text) > 2


def find_rows(parts: Sequence[Part], max_gap_em: float = inf) -> list[Row]:
    """Rows end at a wider gap. A script that fits two joins the nearer, of those that are printed next to it."""
    if len(parts) == 1:
        return [Row(parts[0])]
    rows: list[Row] = []
    open_rows: list[Row] = []
    by_baseline: dict[float, Row] = {}
    for part in sorted(parts, key=X0):
        row = by_baseline.get(part.baseline)
        is_plain = row and row.baseline == part.baseline and part.size == row.size and part.kind < Kind.LARGE
        if row and is_plain and part.x0 - row.right < MAX_SCRIPT_GAP_EM * part.size:  # the usual case, in short
            row.bases.append(part)
            row.last = part
            if part.x1 > row.right:
                row.right = part.x1
            continue
        axis, x0 = part.axis, part.x0
        near = [row for row in open_rows if row.top < axis < row.bottom]
        if len(near) > 1:
            near.sort(key=lambda row: (abs(row.last.order - part.order) > MAX_PARTS_BETWEEN, abs(row.axis - axis)))
        for row in near:
            if x0 - row.right > max_gap_em * max(row.size, part.size):
                if x0 - row.right > max_gap_em * (row.size + part.size):
                    open_rows.remove(row)
            elif row.is_level_with(part):
                row.add_base(part)
                break
            elif row.takes_as_script(part):
                row.add_script(part)
                break
        else:
            rows.append(row := Row(part))
            open_rows.append(row)
            for other in near:
                if _is_prescript(other, part) and other in open_rows:
                    row.prescripts += other.members
                    rows.remove(other)
                    open_rows.remove(other)
                    by_baseline.pop(other.baseline, None)
        if not row.floats:
            by_baseline[row.baseline] = row
    return rows


def _is_prescript(row: Row, base: Part) -> bool:
    em = base.size
    is_short = row.right - row.bases[0].x0 < 2 * em and row.size < MAX_SCRIPT_SIZE_RATIO * em and not base.floats
    return (
        is_short
        and abs(base.x0 - row.right) < MAX_THIN_SPACE_EM * em
        and abs(row.axis - base.axis) < MAX_SCRIPT_SHIFT_EM * em
    )


def as_part(row: Row) -> Part:
    """All of a row as one part."""
    parts = row.settle()
    if len(parts) == 1:
        return parts[0]
    whole = combine(parts[0], parts, nodes_of(parts), Kind.STRUCTURE)
    whole.size, whole.floats, whole.baseline = row.size, row.floats, row.axis + AXIS_EM * row.size
    return whole


def as_script(rows: Sequence[Row]) -> Part | None:
    """The rows on one side of a base, which follow each other or are the lines of a limit."""
    if len(rows) < 2:
        return as_part(rows[0]) if rows else None
    parts = sorted(map(as_part, rows), key=X0)
    if all(left.x1 - right.x0 < MIN_SPACE_EM * left.size for left, right in itertools.pairwise(parts)):
        return combine(parts[0], parts, [node for part in parts for node in part.nodes], Kind.STRUCTURE)
    parts.sort(key=attrgetter("baseline"))
    are_lines = all(b.baseline - a.baseline > MAX_SCRIPT_SHIFT_EM * a.size for a, b in pairwise(parts))
    node = Matrix([[part.nodes] for part in parts]) if are_lines else UNKNOWN
    return combine(parts[0], parts, (node,), Kind.STRUCTURE)


def as_one_row(parts: Sequence[Part]) -> Part:
    """Parts that must form one row. If they form more, it is marked as unknown."""
    first, *others = map(as_part, find_rows(parts))
    return combine(first, [first, *others], (UNKNOWN,), Kind.STRUCTURE) if others else first


def nodes_of(parts: Sequence[Part]) -> Nodes:
    """The nodes of settled parts, with the spaces that words and wide gaps need."""
    nodes: list[Node] = []
    before = None
    for at, part in enumerate(parts):
        own = part.nodes
        if before is not None:
            gap = (part.x0 - before.x1) / max(part.size, before.size)
            if gap > FRAGMENT_GAP_EM:
                nodes.append(Gap())
            elif gap < -WORD_SPACE_EM and _collide(before, part):
                sign = overlaid(before, part) if not (before.has_scripts or part.has_scripts) else ""
                nodes[-1], own = Symbol(sign) if sign else UNKNOWN, ()
            elif gap > MAX_THIN_SPACE_EM and part.kind == Kind.NUMBER and before.kind in _FACTORS:
                nodes.append(Words(" "))
        if not own:
            continue
        if part.kind in (Kind.WORD, Kind.NAME, Kind.OTHER) and not part.has_scripts and part.text:
            opens, closes = _is_spaced(before, part), _is_spaced(part, parts[at + 1] if at + 1 < len(parts) else None)
            if (opens or closes) and not is_italic_letter(part) and isinstance(word := own[0], Symbol | Words):
                own = (Words(" " * opens + word.text + " " * closes, word.alphabet),)
        first, last = own[0], nodes[-1] if nodes else None
        if isinstance(first, Words) and isinstance(last, Words) and first.alphabet == last.alphabet:
            nodes[-1] = Words((last.text + first.text).replace("  ", " "), last.alphabet)
            own = own[1:]
        nodes += own
        before = part
    return nodes


def _is_spaced(left: Part | None, right: Part | None) -> bool:
    if left is None or right is None or left.kind in SIGNS or right.kind in SIGNS:
        return False
    least = MIN_SPACE_EM if Kind.WORD in (left.kind, right.kind) or left.kind == right.kind else MAX_THIN_SPACE_EM
    return least < (right.x0 - left.x1) / right.size < FRAGMENT_GAP_EM


def _collide(left: Part, right: Part) -> bool:
    """Whether two signs are printed over each other to make one that is not known."""
    return right.x_mid < left.x1 and left.x_mid > right.x0 and not (left.text + right.text).isalpha()
