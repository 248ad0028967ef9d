"""Line parts up on baselines, and give each base its scripts."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, pairwise, zip_longest
from math import inf
from operator import attrgetter

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_BASELINE_JITTER_EM, WORD_SPACE_EM
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.composites import overlaid
from afpdf.organizer.maths.faces import AXIS_EM, LIKELY
from afpdf.organizer.maths.parts import MAX_DEPTH, X0, Part, combine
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
_FACTORS = (kinds.NUMBER, kinds.LETTER, kinds.VARIABLE)
_WORDS = frozenset((kinds.WORD, kinds.NAME, kinds.OTHER))
_SELDOM_SCRIPTED = frozenset((kinds.WORD, kinds.OTHER, *kinds.SIGNS))


class Row(Struct, eq=False, gc=False):
    """Parts on one baseline from left to right, and the scripts that follow each. Only `settle` joins them."""

    bases: list[Part]
    last: Part
    right: float
    baseline: float
    axis: float
    size: float
    floats: bool  # brackets of any size are centred on the axis, and say no more of the baseline than a fraction
    top: float  # its next part lies between this
    bottom: float  # and this
    scripts: dict[int, list[Part]] = {}
    prescripts: Sequence[Part] = ()
    depth: int = 0  # how many scripts it lies in

    @property
    def members(self) -> list[Part]:
        return [*self.prescripts, *self.bases, *chain.from_iterable(self.scripts.values())]

    def take(self, part: Part, axis: float) -> bool:
        """Add a part with that axis as a base or as a script, if it fits as either."""
        size, floats = part.size, part.floats or part.kind in kinds.FENCES
        if self._is_level_with(part, axis, floats):
            self.bases.append(part)
            if (self.floats and not floats) or (size > self.size and floats == self.floats):
                self.baseline, self.axis, self.size, self.floats = part.baseline, axis, size, floats
        elif self._fits_as_script(part, axis):
            self.scripts.setdefault(len(self.bases) - 1, []).append(part)
        else:
            return False
        self.last = part
        if part.x1 > self.right:
            self.right = part.x1
        if part.y0 - size < self.top:
            self.top = part.y0 - size
        if part.y1 + size > self.bottom:
            self.bottom = part.y1 + size
        return True

    def _is_level_with(self, part: Part, axis: float, floats: bool) -> bool:
        em, smaller = (self.size, part.size) if self.size > part.size else (part.size, self.size)
        is_smaller = smaller < MAX_SCRIPT_SIZE_RATIO * em
        follows_script = self.last is not self.bases[-1] and self.last.size < self.size
        if is_smaller and follows_script and part.size <= self.last.size and not part.floats:
            return False  # the superscript of a subscript
        if (floats or self.floats) and abs(axis - self.axis) < MAX_AXIS_SHIFT_EM * em:
            return True
        shift = abs(part.baseline - self.baseline)
        return not part.floats and shift < (MAX_BASELINE_JITTER_EM if is_smaller else MAX_AXIS_SHIFT_EM) * em

    def _fits_as_script(self, part: Part, axis: float) -> bool:
        base, last, em = self.bases[-1], self.last, self.size
        if part.x0 - self.right > MAX_SCRIPT_GAP_EM * em or (
            part.x1 < base.x1 and part.x1 < max(base.x_mid, base.x1 - em)
        ):
            return False
        if part.size > MAX_SCRIPT_SIZE_RATIO * em and not (part.kind == kinds.LARGE and last is not base):
            follows = part.x0 > base.x_mid and part.size <= em
            if not (follows and base.is_least and len(self.scripts.get(len(self.bases) - 1, ())) < MAX_DEPTH):
                return False
        reach = MAX_SCRIPT_SHIFT_EM * em
        if abs(axis - self.axis) < reach or base.y0 - reach / 2 < axis < base.y1 + reach / 2:
            return True
        return last is not base and abs(axis - last.axis) < MAX_SCRIPT_SHIFT_EM * last.size

    def settle(self) -> list[Part]:
        """Each base with its scripts as one part."""
        if not self.scripts and not self.prescripts:
            return self.bases
        parts = self.bases.copy()
        for at, scripts in reversed(self.scripts.items()):
            base = parts[at]
            if base.kind in _SELDOM_SCRIPTED and scripts[0].x0 - base.x1 > MAX_THIN_SPACE_EM * self.size:
                parts.insert(at + 1, self._scripted(None, scripts))
            else:
                parts[at] = self._scripted(base, scripts)
        return [self._scripted(None, self.prescripts), *parts] if self.prescripts else parts

    def _sides(self, scripts: Sequence[Part]) -> tuple[Part | None, Part | None]:
        """The subscript and the superscript."""
        if len(scripts) == 1:
            only = scripts[0]
            return (only, None) if only.baseline - AXIS_EM * only.size >= self.axis else (None, only)
        below: list[Row] = []
        above: list[Row] = []
        for row in find_rows(scripts):
            row.depth = self.depth + 1
            (below if row.axis >= self.axis else above).append(row)
        return as_script(below) if below else None, as_script(above) if above else None

    def _scripted(self, base: Part | None, scripts: Sequence[Part]) -> Part:
        if self.depth >= MAX_DEPTH:
            members = [base, *scripts] if base else scripts
            return combine(members[0], members, (UNKNOWN,), kinds.STRUCTURE)
        below, above = self._sides(scripts)
        sides = list(filter(None, (below, above)))
        nodes = (Scripts(base.nodes if base else (), below.nodes if below else (), above.nodes if above else ()),)
        if base:
            whole = combine(base, [base, *sides], nodes)
        else:
            whole = combine(sides[0], sides, nodes, kinds.SIGN if below else kinds.POSTFIX)
            whole.baseline, whole.size = self.baseline, self.size
        # Marks of notes and affiliations are raised, and may well be set as mathematics.
        if not below and (not base or base.kind in (kinds.OTHER, kinds.PUNCTUATION) or is_long_word(base)):
            whole.weight = min(whole.weight, LIKELY)
        elif whole.kind == kinds.NUMBER and any(
            x.weight or (is_italic_letter(x) and x.text > _LAST_NOTE_MARK) for x in scripts
        ):
            whole.kind, whole.weight = kinds.LETTER, max(whole.weight, LIKELY)
        whole.has_scripts = True
        return whole


def is_italic_letter(part: Part) -> bool:
    return len(part.text) == 1 and part.text.isalpha() and part.face.alphabet == "italic"


def is_long_word(part: Part) -> bool:
    return part.kind == kinds.WORD and len(part.text) > 2


def find_rows(parts: Sequence[Part], max_gap_em: float = inf) -> list[Row]:
    """Rows end at a wider gap. A script that fits two joins the nearer, of those that are printed next to it."""
    rows: list[Row] = []
    open_rows: list[Row] = []
    by_baseline: dict[float, Row] = {}
    by_order: dict[int, Row] = {}
    for part in sorted(parts, key=X0):
        baseline, size = part.baseline, part.size
        row = by_baseline.get(baseline)
        if (
            row is not None
            and row.size == size
            and row.baseline == baseline
            and part.kind < kinds.LARGE
            and part.x0 - row.right < MAX_SCRIPT_GAP_EM * size
        ):  # the usual case, in short
            row.bases.append(part)
            row.last = part
            if part.x1 > row.right:
                row.right = part.x1
            by_order[part.order] = row
            continue
        axis = baseline - AXIS_EM * size
        row = by_order.get(part.order - 1)
        is_next = row and row.top < axis < row.bottom and part.x0 - row.right <= max_gap_em * size
        if not (row and is_next and row.take(part, axis)):
            near = _rows_near(part, axis, open_rows, max_gap_em) if open_rows else []
            for row in near:
                if part.x0 - row.right <= max_gap_em * max(row.size, size) and row.take(part, axis):
                    break
            else:
                floats = part.floats or part.kind in kinds.FENCES
                row = Row([part], part, part.x1, baseline, axis, size, floats, part.y0 - size, part.y1 + size)
                rows.append(row)
                open_rows.append(row)
                for other in near:
                    if other.size < MAX_SCRIPT_SIZE_RATIO * size and _is_prescript(other, part):
                        row.prescripts = [*row.prescripts, *other.members]
                        other.top = inf  # it takes no more
                        rows.remove(other)
                        by_baseline.pop(other.baseline, None)
        by_order[part.order] = row
        if not row.floats:
            by_baseline[row.baseline] = row
    return rows


def _rows_near(part: Part, axis: float, open_rows: list[Row], max_gap_em: float) -> list[Row]:
    """The rows that a part may join, the likeliest first. Those that it has left far behind are closed."""
    near = []
    for row in [row for row in open_rows if row.top < axis and axis < row.bottom]:
        if part.x0 - row.right > max_gap_em * (row.size + part.size):
            open_rows.remove(row)
        else:
            near.append(row)
    if len(near) > 1:
        near.sort(key=lambda row: (abs(row.last.order - part.order) > MAX_PARTS_BETWEEN, abs(row.axis - axis)))
    return near


def _is_prescript(row: Row, base: Part) -> bool:
    em = base.size
    is_short = row.right - row.bases[0].x0 < 2 * em and not base.floats
    touches = is_short and abs(base.x0 - row.right) < MAX_THIN_SPACE_EM * em
    return touches and abs(row.axis - base.axis) < MAX_SCRIPT_SHIFT_EM * em


def as_part(row: Row) -> Part:
    """All of a row as one part."""
    parts = row.settle()
    if len(parts) == 1:
        return parts[0]
    whole = combine(parts[0], parts, nodes_of(parts), kinds.STRUCTURE)
    whole.size, whole.floats, whole.baseline = row.size, row.floats, row.axis + AXIS_EM * row.size
    return whole


def as_script(rows: Sequence[Row]) -> Part:
    """The rows on one side of a base, which follow each other or are the lines of a limit."""
    if len(rows) == 1:
        return as_part(rows[0])
    parts = sorted(map(as_part, rows), key=X0)
    if all(left.x1 - right.x0 < MIN_SPACE_EM * left.size for left, right in pairwise(parts)):
        return combine(parts[0], parts, tuple([node for part in parts for node in part.nodes]), kinds.STRUCTURE)
    parts.sort(key=attrgetter("baseline"))
    are_lines = all(b.baseline - a.baseline > MAX_SCRIPT_SHIFT_EM * a.size for a, b in pairwise(parts))
    node = Matrix(tuple([(part.nodes,) for part in parts])) if are_lines else UNKNOWN
    return combine(parts[0], parts, (node,), kinds.STRUCTURE)


def as_one_row(parts: Sequence[Part]) -> Part:
    """Parts that must form one row. If they form more, it is marked as unknown."""
    first, *others = map(as_part, find_rows(parts))
    return combine(first, [first, *others], (UNKNOWN,), kinds.STRUCTURE) if others else first


def nodes_of(parts: Sequence[Part]) -> Nodes:
    """The nodes of settled parts, with the spaces that words and wide gaps need."""
    nodes: list[Node] = []
    before = None
    for part, after in zip_longest(parts, parts[1:]):
        own = part.nodes
        if before is not None:
            gap = (part.x0 - before.x1) / (part.size if part.size > before.size else before.size)
            if gap > MAX_THIN_SPACE_EM:
                if gap > FRAGMENT_GAP_EM:
                    nodes.append(Gap())
                elif part.kind == kinds.NUMBER and before.kind in _FACTORS:
                    nodes.append(Words(" "))
            elif gap < -WORD_SPACE_EM and _collide(before, part):
                sign = overlaid(before, part) if not (before.has_scripts or part.has_scripts) else ""
                nodes[-1] = Symbol(sign) if sign else UNKNOWN
                continue
        if part.kind in _WORDS and not part.has_scripts and part.text:
            opens, closes = _is_spaced(before, part), _is_spaced(part, after)
            if (opens or closes) and not is_italic_letter(part) and isinstance(word := own[0], Symbol | Words):
                own = (Words(" " * opens + word.text + " " * closes, word.alphabet),)
        if (
            type(first := own[0]) is Words
            and nodes
            and type(last := nodes[-1]) is Words
            and first.alphabet == last.alphabet
        ):
            nodes[-1] = Words((last.text + first.text).replace("  ", " "), last.alphabet)
            own = own[1:]
        nodes += own
        before = part
    return tuple(nodes)


def _is_spaced(left: Part | None, right: Part | None) -> bool:
    if left is None or right is None or left.kind in kinds.SIGNS or right.kind in kinds.SIGNS:
        return False
    least = MIN_SPACE_EM if kinds.WORD in (left.kind, right.kind) or left.kind == right.kind else MAX_THIN_SPACE_EM
    return least < (right.x0 - left.x1) / right.size < FRAGMENT_GAP_EM


def _collide(left: Part, right: Part) -> bool:
    """Whether two signs are printed over each other to make one that is not known."""
    return right.x_mid < left.x1 and left.x_mid > right.x0 and not (left.text + right.text).isalpha()
