"""The parts that formulas are built from: glyphs at first, and then the structures that replace them."""

from __future__ import annotations

from bisect import bisect, bisect_left
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from afpdf.organizer.maths.faces import AXIS_EM, Face
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.formula import UNKNOWN, Nodes, Symbol
from afpdf.organizer.types.line import box_of

# Parts are filed by height: up to this, which holds a line, up to four times this, and so on.
LINE_HEIGHT_PT = 14.0
# No formula nests deeper. The bound keeps the recursion over a tree short.
MAX_DEPTH = 60

X0, _Y0, ORDER = attrgetter("x0"), attrgetter("y0"), attrgetter("order")


class Part(Struct, eq=False, gc=False):
    """A glyph, a number, a word or a structure.

    `glyphs` are its indices in the sheet, in reading order. A bar counts among them as `~index`.
    A part that `floats` is centred on the axis of its row, so its baseline is only a guess.
    """

    text: str  # of its glyphs, or of the base of its scripts
    nodes: Nodes
    kind: int  # one of `kinds`
    weight: int
    face: Face
    x0: float
    y0: float
    x1: float
    y1: float
    baseline: float
    size: float
    order: int  # in the content stream, counted in parts
    glyphs: list[int]
    floats: bool = False
    is_least: bool = False  # in the smallest size, whose scripts are no smaller
    depth: int = 0  # of the structures in it
    has_scripts: bool = False
    is_spent: bool = False

    @property
    def axis(self) -> float:
        return self.baseline - AXIS_EM * self.size

    @property
    def x_mid(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y_mid(self) -> float:
        return (self.y0 + self.y1) / 2

    def centre_on(self, axis: float) -> None:
        self.baseline, self.floats = axis + AXIS_EM * self.size, True


def combine(main: Part, members: Sequence[Part], nodes: Nodes, kind: int | None = None) -> Part:
    """One part of several that are given in reading order. It stands where `main`, which is one of them, does."""
    x0, y0, x1, y1 = box_of(members)
    glyphs: list[int] = []
    weight = depth = 0
    for part in members:
        glyphs += part.glyphs
        if part.weight > weight:
            weight = part.weight
        if part.depth > depth:
            depth = part.depth
    text = main.text if kind is None else ""
    kind = main.kind if kind is None else kind
    return Part(
        text, nodes if depth < MAX_DEPTH else (UNKNOWN,), kind, weight, main.face, x0, y0, x1, y1,
        main.baseline, main.size, main.order, glyphs, main.floats, main.is_least, depth + 1,
    )  # fmt: skip


class Board:
    """The parts of a sheet that no structure has taken yet."""

    def __init__(self, parts: Sequence[Part], glyphs: GlyphArrays) -> None:
        self.glyphs = glyphs
        self._all = list(parts)
        self._shelves: list[tuple[float, list[float], list[Part]]] = []  # a height, and the tops of parts up to that

    @property
    def parts(self) -> list[Part]:
        return [part for part in self._all if not part.is_spent]

    def near(self, x0: float, y0: float, x1: float, y1: float) -> list[Part]:
        """The parts that reach into a box, in the order they are printed."""
        if not self._shelves:
            low = sorted([part for part in self._all if part.y1 - part.y0 <= LINE_HEIGHT_PT], key=_Y0)
            self._shelves.append((LINE_HEIGHT_PT, list(map(_Y0, low)), low))
            for part in [part for part in self._all if part.y1 - part.y0 > LINE_HEIGHT_PT]:
                self._shelve(part)
        found = []
        for height, tops, parts in self._shelves:
            for part in parts[bisect_left(tops, y0 - height) : bisect_left(tops, y1)]:
                if part.x0 < x1 and part.x1 > x0 and part.y1 > y0 and not part.is_spent:
                    found.append(part)
        if len(found) > 1:
            found.sort(key=ORDER)
        return found

    def replace(self, members: Sequence[Part], whole: Part) -> None:
        for part in members:
            part.is_spent = True
        self._all.append(whole)
        if self._shelves:
            self._shelve(whole)

    def cut(self, run: Part, x0: float, x1: float) -> Part:
        """Cut out of a run of letters or digits those whose middles lie between two places. Others are not cut."""
        glyphs, whole = self.glyphs, run.nodes[0]
        if len(run.glyphs) < 2 or len(run.glyphs) != len(run.text) or not isinstance(whole, Symbol):
            return run
        middles = [(glyphs.x0.item(at) + glyphs.x1.item(at)) / 2 for at in run.glyphs]
        start, end = bisect(middles, x0), bisect(middles, x1)
        if start == end or end - start == len(middles):
            return run
        pieces = []
        for cut in (slice(start, end), slice(start), slice(end, None)):
            if own := run.glyphs[cut]:
                text, left, right = run.text[cut], glyphs.x0.item(own[0]), glyphs.x1.item(own[-1])
                nodes = (Symbol(text, whole.alphabet),)
                pieces.append(replace(run, text=text, nodes=nodes, x0=left, x1=right, glyphs=own, is_spent=False))
                self.replace([run], pieces[-1])
        return pieces[0]

    def _shelve(self, part: Part) -> None:
        shelves = self._shelves
        while part.y1 - part.y0 > shelves[-1][0]:
            shelves.append((4 * shelves[-1][0], [], []))
        for height, tops, parts in shelves:
            if part.y1 - part.y0 <= height:
                tops.insert(at := bisect(tops, part.y0), part.y0)
                parts.insert(at, part)
                return
