"""The parts that formulas are built from: glyphs at first, and then the structures that replace them."""

from __future__ import annotations

from bisect import bisect, bisect_left, insort
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from afpdf.organizer.maths.faces import AXIS_EM, Face
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.formula import UNKNOWN, Nodes, Symbol

# How surely a part is mathematics: not at all, if its neighbours agree, or by itself.
NEUTRAL, LIKELY, SURE = range(3)
# Parts are filed by their height on the page, in bands about as high as a line. Taller parts get higher bands.
BAND_PT = 12
# No formula nests deeper. The bound keeps the recursion over a tree short.
MAX_DEPTH = 60

X0, _ORDER = attrgetter("x0"), attrgetter("order")


class Part(Struct, eq=False, gc=False):
    """A glyph, a number, a word or a structure.

    `glyphs` are its indices in the sheet, in reading order. A bar counts among them as `~index`.
    A part that `floats` is centred on the axis of its row, so its baseline is only a guess.
    """

    text: str  # of its glyphs, or of the base of its scripts
    nodes: Nodes
    kind: int  # a `Kind`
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
    """One part of several that are given in reading order. It stands where `main` does."""
    x0, y0, x1, y1, weight = main.x0, main.y0, main.x1, main.y1, main.weight
    glyphs: list[int] = []
    depth = 0
    for part in members:
        glyphs += part.glyphs
        if part.x0 < x0:
            x0 = part.x0
        if part.y0 < y0:
            y0 = part.y0
        if part.x1 > x1:
            x1 = part.x1
        if part.y1 > y1:
            y1 = part.y1
        if part.weight > weight:
            weight = part.weight
        if part.depth > depth:
            depth = part.depth
    text, kind = (main.text, main.kind) if kind is None else ("", kind)
    nodes = nodes if depth < MAX_DEPTH else (UNKNOWN,)
    whole = Part(text, nodes, kind, weight, main.face, x0, y0, x1, y1, main.baseline, main.size, main.order, glyphs)
    whole.floats, whole.is_least, whole.depth = main.floats, main.is_least, depth + 1
    return whole


class _Band(Struct):
    """Parts from left to right, and the width of the widest."""

    parts: list[Part] = []
    widest: float = 0.0


class Board:
    """The parts of a sheet that no structure has taken yet."""

    def __init__(self, parts: Sequence[Part], glyphs: GlyphArrays) -> None:
        self.glyphs = glyphs
        self._all = list(parts)
        self._bands: dict[int, dict[int, _Band]] = defaultdict(lambda: defaultdict(_Band))  # by height and number
        for part in sorted(parts, key=X0):
            self._band_for(part).parts.append(part)

    @property
    def parts(self) -> list[Part]:
        return [part for part in self._all if not part.is_spent]

    def near(self, x0: float, y0: float, x1: float, y1: float) -> list[Part]:
        """The parts that reach into a box."""
        found = []
        for height, bands in self._bands.items():
            numbers = range(int(y0 // height) - 1, int(y1 // height) + 2)
            for number in numbers if numbers.stop - numbers.start < len(bands) else bands:
                if band := bands.get(number):
                    parts = band.parts
                    for part in parts[bisect_left(parts, x0 - band.widest, key=X0) : bisect_left(parts, x1, key=X0)]:
                        if part.x1 > x0 and part.y0 < y1 and part.y1 > y0 and not part.is_spent:
                            found.append(part)
        return sorted(found, key=_ORDER) if len(found) > 1 else found

    def replace(self, members: Sequence[Part], whole: Part) -> None:
        for part in members:
            part.is_spent = True
        self._all.append(whole)
        insort(self._band_for(whole).parts, whole, key=X0)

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

    def _band_for(self, part: Part) -> _Band:
        height = BAND_PT
        while part.y1 - part.y0 > 2 * height:
            height *= 2
        band = self._bands[height][int((part.y0 + part.y1) // (2 * height))]
        if part.x1 - part.x0 > band.widest:
            band.widest = part.x1 - part.x0
        return band
