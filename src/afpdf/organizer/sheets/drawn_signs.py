"""Find the shapes that stand for a bullet, a check box, a radio button, a tick or a cross."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.evidence import NO_MCID, PlacedImage, Shape
from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import LARGE_TYPE, MAX_MARKER_GAP_EM, MOST, SLACK_PT
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.sheets.drawn import DrawnText
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.line import ROW_REACH_EM, Line
from afpdf.organizer.types.sheet import Sheet

# A bullet is smaller than a capital, and so is the square that ends a proof. A box to tick is not.
BULLET_SIZE_RANGE_EM = (0.15, 0.7)
MIN_TICK_EM = 0.45
MAX_SIGN_EM = 2.2
# Bullets and boxes are about as wide as they are tall.
SQUARE_ASPECT_RANGE = (0.7, 1.4)
# Shapes this close are one sign. A bullet may be filled and stroked; a box has sides, a ground and a cross.
CLEARANCE_EM = 0.1
MAX_BULLET_SHAPES = 2
MAX_SIGN_SHAPES = 12
# Closer to other small drawings, a shape is one of some letters that are drawn as outlines.
MIN_LETTERING_GAP_EM = 0.4
# The middle of a sign is this close to that of a table's row of up to four lines.
MAX_ROW_OFFSET_EM = 1.5
# Signs of a column have their middles in one step of this width, or in the next.
COLUMN_STEP_PT = 1.5
# Where more of the signs of one size stand in no line or column, all are the marks of a plot.
MAX_STRAY_SHARE = 0.3
# A page with more small shapes to a line of text is a drawing.
MAX_SHAPES_PER_LINE = 40
# No channel of an empty box's ground is darker than this.
MIN_PAPER_LEVEL = 0xE0
# The dot in a radio button, or the block in a box, leaves a margin.
MAX_DOT_SHARE = 0.8

Graphic = Shape | PlacedImage

_EMPTY, _CHOSEN = {"frame": "☐", "ring": "○"}, {"frame": "☑", "ring": "◉"}


class _Sign(Struct, eq=False):
    """Small shapes that touch each other and nothing else."""

    box: Box
    shapes: list[Graphic]
    text: str = ""  # empty for a plain dot
    solid: int | None = None  # the colour that fills all of it
    needs_empty: bool = False  # it could be an icon, unless there is an empty sign of its size

    @property
    def size(self) -> int:
        return round(self.box.width)

    @property
    def column(self) -> int:
        return round((self.box.x0 + self.box.x1) / 2 / COLUMN_STEP_PT)


def find_signs(sheet: Sheet, text: BoxIndex[Line]) -> Iterator[DrawnText]:
    em = _usual_size(sheet.lines)
    signs = [sign for sign in _signs(sheet, em) if not any(_overlaps(sign.box, ln) for ln in text.touching(sign.box))]
    if not signs:
        return
    signs = _without_swatches(signs, sheet)
    _read_solids(signs)
    empty = {sign.size + step for sign in signs if sign.text in _EMPTY.values() for step in (-1, 0, 1)}
    for sign in signs:
        if sign.needs_empty and sign.size not in empty:
            sign.text = ""
    columns = Counter(sign.column for sign in signs if sign.text)
    has_ticks = any(sign.text == "✓" for sign in signs)
    has_choices = has_ticks or any(sign.text == "◉" for sign in signs)
    lettering = BoxIndex([sign for sign in signs if not sign.text and sign.solid is None])
    placed: dict[_Sign, DrawnText | None] = {}
    for sign in signs:
        if bullet := _as_bullet(sign, text, em):
            yield bullet
        elif sign.text and not lettering.touching(sign.box.grown(MIN_LETTERING_GAP_EM * em)):
            in_column = has_ticks or sum(columns[sign.column + step] for step in (-1, 0, 1)) > 1
            placed[sign] = _in_row(sign, text, em, in_column=in_column and (has_choices or sign.text != "○"))
    counts = Counter(sign.size for sign in placed)
    strays = Counter(sign.size for sign, drawn in placed.items() if not drawn)
    for sign, drawn in placed.items():
        if drawn and strays[sign.size] <= MAX_STRAY_SHARE * counts[sign.size]:
            yield drawn


def _usual_size(lines: list[Line]) -> float:
    """The median by length, since the short pieces of a slide's footer may outnumber its lines."""
    ordered = sorted(lines, key=attrgetter("size"))
    lengths = list(accumulate([line.x1 - line.x0 for line in ordered]))
    return ordered[min(bisect_left(lengths, lengths[-1] / 2), len(ordered) - 1)].size


def _signs(sheet: Sheet, em: float) -> Iterator[_Sign]:
    largest = MAX_SIGN_EM * em
    parts: list[Graphic] = [*sheet.images, *sheet.drawings]
    oblongs = []
    for fill in sheet.fills:
        if _is_square(fill.box):
            parts.append(replace(fill, outline="square"))
        else:
            oblongs.append(fill)
    least = BULLET_SIZE_RANGE_EM[0] * em
    # Without short upright rules there is no ruled box, and no square that is thin enough to count as a rule.
    has_sides = any(least <= (box := rule.box).y1 - box.y0 <= largest for rule in sheet.rules)
    seeds = [*parts, *sheet.rules] if has_sides else parts
    small = [one for one in seeds if least <= (box := one.box).x1 - box.x0 <= largest and box.y1 - box.y0 <= largest]
    if not 0 < len(small) <= MAX_SHAPES_PER_LINE * len(sheet.lines):
        return
    # A sign is found from its widest part, which takes in what lies inside it.
    small.sort(key=lambda one: one.box.x0 - one.box.x1)
    index = BoxIndex([*parts, *sheet.rules, *oblongs])
    rules = set(map(id, sheet.rules))
    seen: set[int] = set()
    for seed in small:
        if id(seed) in seen:
            continue
        box, members = seed.box, [seed]
        while len(members) <= MAX_SIGN_SHAPES and box.x1 - box.x0 <= largest and box.y1 - box.y0 <= largest:
            near = _without_grounds(index.touching(box.grown(CLEARANCE_EM * em)), box, largest)
            if len(near) <= len(members):
                yield _read(_Sign(box, members), rules)
                break
            box, members = union([one.box for one in near]), near
        seen.update(map(id, members))


def _without_grounds(near: list[Graphic], sign: Box, largest: float) -> list[Graphic]:
    """Leave out the large shapes that a sign lies on."""
    left, top, right, bottom = sign
    return [
        one
        for one in near
        for x0, y0, x1, y1 in (one.box,)
        if not (y0 <= top and bottom <= y1 and x0 <= left and right <= x1 and (x1 - x0 > largest or y1 - y0 > largest))
    ]


def _overlaps(box: Box, line: Line) -> bool:
    return box.shared_area(line.box.grown(-CLEARANCE_EM * line.size)) > 0


def _is_square(box: Box) -> bool:
    (low, high), (x0, y0, x1, y1) = SQUARE_ASPECT_RANGE, box
    return low * (y1 - y0) < x1 - x0 < high * (y1 - y0)


def _read(sign: _Sign, rules: set[int]) -> _Sign:
    """Give a sign the character that its shapes make up."""
    shapes = [one for one in sign.shapes if isinstance(one, Shape)]
    outlines = {one.outline for one in shapes}
    sides = [one.box for one in shapes if id(one) in rules and not _is_square(one.box)]
    border = "ring" if "ring" in outlines else "frame" if "frame" in outlines or _is_frame(sides) else ""
    solids = [one for one in shapes if one.outline in ("disc", "square") or (id(one) in rules and _is_square(one.box))]
    dark = [one for one in solids if min(one.rgba.to_bytes(4)[:3]) < MIN_PAPER_LEVEL]
    strokes = [one.box for one in shapes if one.outline in ("slash", "backslash")]
    scribbles = [one for one in shapes if id(one) not in rules and one.outline in ("", "slash", "backslash")]
    if not border and "square" in outlines and (len(solids) > 1 or "tick" in outlines):
        border = "frame" if len(dark) < len(solids) or "tick" in outlines else ""
    if {"slash", "backslash"} <= outlines and len(strokes) == 2:
        outlines.add("cross" if 2 * strokes[0].shared_area(strokes[1]) > union(strokes).area else "tick")
    if not border and (sides or "" in [one.outline for one in scribbles]):
        return sign
    if "tick" in outlines:
        sign.text = "☑" if border == "frame" else "✓"
    elif "cross" in outlines:
        sign.text = "☒" if border == "frame" else "✗"
    elif "target" in outlines:
        sign.text, sign.needs_empty = "◉", True
    elif _is_square(sign.box):
        if any(one.box.width > MAX_DOT_SHARE * sign.box.width for one in dark):
            sign.solid = dark[-1].rgba
        elif border and all(one.box != sign.box for one in scribbles):
            sign.text = (_CHOSEN if dark or scribbles else _EMPTY)[border]
            sign.needs_empty = bool(dark or scribbles)
    return sign


def _is_frame(sides: list[Box]) -> bool:
    """Whether rules are the four sides of a square, each drawn once or more."""
    if len(sides) < len(Box._fields):
        return False
    box = union(sides)
    margin = box.width * (1 - MAX_DOT_SHARE)
    inside = box.grown(-margin)
    long = [side for side in sides if max(side.width, side.height) > inside.width]
    places = {(side.width > side.height, side.x1 > inside.x1 and side.y1 > inside.y1) for side in long}
    return _is_square(box) and len(places) == len(Box._fields) and not any(map(inside.shared_area, sides))


def _without_swatches(signs: list[_Sign], sheet: Sheet) -> list[_Sign]:
    """Signs of one size are a legend if they differ in colour, and larger shapes have those colours."""
    swatches: set[_Sign] = set()
    for size in {sign.size for sign in signs if sign.solid is not None}:
        alike = [sign for sign in signs if abs(sign.size - size) <= SLACK_PT]
        colours = {sign.solid for sign in alike if sign.solid is not None}
        empty = [sign for sign in alike if sign.text in _EMPTY.values()]
        if len(colours) == 1 and not empty:
            continue
        shapes = [*sheet.fills, *sheet.drawings]
        charted = {one.rgba for one in shapes if min(one.box.width, one.box.height) > size + 2 * SLACK_PT}
        if len(colours & charted) > MOST * len(colours) or (empty and len(colours) > 1):  # choices have one colour
            swatches.update(empty, (sign for sign in alike if sign.solid is not None))
    return [sign for sign in signs if sign not in swatches]


def _read_solids(signs: list[_Sign]) -> None:
    """Solid shapes among empty ones of their size are chosen."""
    for size, empty in {sign.size: sign.text for sign in signs if sign.text in _EMPTY.values()}.items():
        for sign in signs:
            if sign.solid is not None and abs(sign.size - size) <= SLACK_PT:
                sign.text = "☑" if empty == "☐" else "◉"


def _neighbours(box: Box, text: BoxIndex[Line], offset: float) -> tuple[Line | None, Line | None]:
    """The nearest text before and after a sign, of that whose middle is within an offset of its own."""
    x, y = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
    row = [line for line in text.between(y - offset, y + offset) if abs(line.y_mid - y) <= offset]
    before = max((line for line in row if line.x1 < x), key=lambda line: line.x1, default=None)
    return before, min((line for line in row if line.x0 > x), key=lambda line: line.x0, default=None)


def _as_bullet(sign: _Sign, text: BoxIndex[Line], em: float) -> DrawnText | None:
    box = sign.box
    if sign.text in ("✓", "✗", "☑", "☒") or not _is_square(box):
        return None
    if sign.text != "☐" and len(sign.shapes) > MAX_BULLET_SHAPES:
        return None
    before, line = _neighbours(box, text, ROW_REACH_EM * em)
    if not line or line.size > LARGE_TYPE * em or line.x0 - box.x1 > MAX_MARKER_GAP_EM * line.size:
        return None
    low, high = BULLET_SIZE_RANGE_EM
    if not low <= box.width / line.size <= high or (before and box.x0 - before.x1 < FRAGMENT_GAP_EM * line.size):
        return None
    if parse_marker(line.text) or (sign.text == "☐" and before):
        return None
    return DrawnText("☐" if sign.text == "☐" else "•", box, sign.shapes, line, line.baseline)


def _in_row(sign: _Sign, text: BoxIndex[Line], em: float, *, in_column: bool) -> DrawnText | None:
    """A sign beside its label, or in a column of signs with text on its row."""
    box = sign.box
    before, after = _neighbours(box, text, ROW_REACH_EM * em)
    gaps = {line: max(line.x0 - box.x1, box.x0 - line.x1) / line.size for line in (after, before) if line}
    label = next((line for line, gap in gaps.items() if gap <= MAX_MARKER_GAP_EM), None)
    line = label or before or after
    if line:
        baseline = line.baseline
    else:
        before, after = _neighbours(box, text, MAX_ROW_OFFSET_EM * em)
        line, baseline = before or after, box.y1
    least_em = BULLET_SIZE_RANGE_EM[1] if sign.text in "☐○◉" else MIN_TICK_EM
    if not line or max(box.width, box.height) < least_em * (line.size if after else max(line.size, em)):
        return None
    if not (label or in_column or sign.text in "☐☑☒"):
        return None
    mcid = max(one.mcid for one in sign.shapes)
    return DrawnText(sign.text, box, sign.shapes, line, baseline, None if label and mcid == NO_MCID else mcid)
