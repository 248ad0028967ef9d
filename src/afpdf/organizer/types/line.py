"""Lines of text and the styled spans in them, in reading coordinates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import inf
from operator import attrgetter
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.evidence import NO_MCID, Link, TextStyle
from afpdf.model.geometry import Box, as_box
from afpdf.organizer.geometry.measures import (
    DISPLAY_TYPE,
    MAX_BASELINE_JITTER_EM,
    MAX_LABEL_CHARS,
    MAX_NUMBER_CHARS,
    POSTER_TYPE,
    TINY_TYPE,
)
from afpdf.organizer.lexicon.writing_systems import needs_space
from afpdf.organizer.types.formula import FormulaTree

# A line's box is taken from its baseline and size, since the heights that fonts declare vary wildly.
ASCENT_EM = 0.8
DESCENT_EM = 0.22
# Superscripts rise by a third of an em or more and subscripts sink by a seventh; baseline jitter is far less.
MIN_RISE_EM = 0.17
MIN_SINK_EM = 0.08
# Baselines within the first are one row. A note's call may stand as high as the second.
ROW_REACH_EM = 0.45
MAX_RISE_EM = 0.72
# Scripts are set at 58% to 80% of the text size. Above this ratio a shifted glyph is a symbol from another font.
MAX_SCRIPT_SIZE_RATIO = 0.9
# The tightest word space of justified text is about 0.17 em; kerning stays well under that.
MIN_SPACE_EM = 0.125
MAX_KERN_EM = 0.1
# A call that stands apart from its row is clearly a script by its size.
MAX_CALL_SIZE_RATIO = 0.81
# An index or an exponent can be wider than its base, but has few characters.
MAX_SCRIPT_CHARS = 4
# Digits at full size are a superscript only when they are clearly raised.
MIN_FULL_SIZE_RISE_EM = 0.255
# Sizes closer than this ratio are one size: half a point at body size is rounding or scaling, not design.
SAME_SIZE_RATIO = 0.045
# Sizes are rounded to this, and are never zero, since distances are divided by them.
MIN_SIZE_PT = 0.1

_FACE_SUFFIX = re.compile(r"[-,+._ ].*|(?:PS)?(?:Bold|Italic|Regular|MT).*")
_X0, _BASELINE, _WIDTH = attrgetter("x0"), attrgetter("baseline"), attrgetter("width")


class FontStyle(Struct, frozen=True, cache_hash=True, gc=False):
    """What a reader can tell apart in a text style."""

    face: str
    family: str
    size: float
    bold: bool
    italic: bool
    monospace: bool
    rgb: int

    def is_emphasised_in(self, text: FontStyle) -> bool:
        return (self.bold and not text.bold) or (self.italic and not text.italic)


@lru_cache(maxsize=4096)
def font_of(style: TextStyle) -> FontStyle:
    size = max(round(style.size_pt, 1), MIN_SIZE_PT)
    family = _FACE_SUFFIX.sub("", style.font)
    return FontStyle(style.font, family, size, style.bold, style.italic, style.monospace, _on_white(style.rgba))


def _on_white(rgba: int) -> int:
    *channels, alpha = rgba.to_bytes(4)
    return int.from_bytes([0xFF - (0xFF - channel) * alpha // 0xFF for channel in channels])


def same_size(a: float, b: float) -> bool:
    return a == b or abs(a - b) <= SAME_SIZE_RATIO * (a if a > b else b)


class Span(Struct, gc=False):
    """Glyphs `start` to `end` of a sheet, alike in every way. `text` opens with the space before it, if any."""

    text: str
    start: int
    end: int
    x0: float
    x1: float
    baseline: float
    font: FontStyle
    mcid: int = NO_MCID
    link: Link | None = None
    underline: bool = False
    strikethrough: bool = False
    artifact: bool = False
    shift: int = 0  # 1 for a superscript, -1 for a subscript
    note: int | None = None  # the footnote that this span calls
    formula: FormulaTree | None = None  # what its glyphs are all of


class Tag(Struct, eq=False, gc=False):
    """The block of the structure tree that owns some text. `order` is its place in the tree."""

    role: str
    order: int
    level: int = 0  # of a heading, or the depth of a list item
    alt: str = ""
    note: int | None = None  # the `order` of the note that it is part of
    quoted: bool = False


class Line(Struct, eq=False, gc=False):
    """Text on one baseline. A sheet's lines are fragments, with no wide gap in them; see `WholeLine`.

    `font` is the style of most of its text. `order` is its place in the content stream.
    """

    spans: list[Span]
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    baseline: float
    size: float
    font: FontStyle
    order: int
    turned: bool = False  # set at another angle than its sheet, so that only its box means anything
    tag: Tag | None = None
    opens_with_heading: bool = False  # its first words, and only those, are tagged as one
    after_space: bool = False  # the file holds a space character before it

    @property
    def box(self) -> Box:
        return as_box((self.x0, self.y0, self.x1, self.y1))

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def x_mid(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y_mid(self) -> float:
        return (self.y0 + self.y1) / 2


class WholeLine(Line):
    """All the text on one baseline of a column. Only a type: `join_fragments` casts its lines to it."""


def make_line(spans: list[Span]) -> Line:
    """A line of these spans, which it takes over."""
    main = first = spans[0]
    if first.text[0] == " ":
        first.text = first.text[1:]
    text, x0, x1 = first.text, first.x0, first.x1
    if len(spans) == 1:
        first.shift = 0
    else:
        main = _main_span(spans)
        _mark_scripts(spans, main)
        texts = []
        for span in spans:
            texts.append(span.text)
            if span.x0 < x0:
                x0 = span.x0
            if span.x1 > x1:
                x1 = span.x1
        text = "".join(texts)
    font, baseline = main.font, main.baseline
    size = font.size
    top, bottom = baseline - ASCENT_EM * size, baseline + DESCENT_EM * size
    return Line(spans, text, x0, top, x1, bottom, baseline, size, font, first.start)


def _main_span(spans: list[Span]) -> Span:
    """The longest span in the commonest font, or the text that it is a script or the small capitals of."""
    widths: dict[FontStyle, float] = {}
    for span in spans:
        font = span.font
        widths[font] = widths.get(font, 0.0) + span.x1 - span.x0
    widest = -inf
    for other, width in widths.items():
        if width > widest:
            font, widest = other, width
    size, most = font.size, -1
    larger = []
    for span in spans:
        if span.font.size > size:
            larger.append(span)
        elif span.end - span.start > most and span.font == font:
            main, most = span, span.end - span.start
    for span in larger:
        if size < MAX_SCRIPT_SIZE_RATIO * span.font.size < POSTER_TYPE * size and span.text[-1].isalnum():
            is_phrase = len(main.text) > MAX_LABEL_CHARS and " " in main.text.strip() and main.text[-1].isalpha()
            raised = span.baseline - main.baseline > MIN_SINK_EM * span.font.size and not is_phrase
            if raised or len(main.text) <= MAX_SCRIPT_CHARS or (main.text.isupper() and span.text.isupper()):
                return span
    return main


def _mark_scripts(spans: list[Span], main: Span) -> None:
    size, baseline = main.font.size, main.baseline
    for span in spans:
        if span.baseline == baseline or span.formula:
            span.shift = 0
            continue
        rise_em = (baseline - span.baseline) / size
        if span.font.size > MAX_SCRIPT_SIZE_RATIO * size:
            span.shift = 1 if rise_em >= MIN_FULL_SIZE_RISE_EM and span.text.strip().isdigit() else 0
        elif rise_em >= MIN_RISE_EM:
            span.shift = 1
        else:
            least_em = MAX_BASELINE_JITTER_EM if span.font.size < TINY_TYPE * size else MIN_SINK_EM
            span.shift = -1 if -rise_em >= least_em else 0


def join_lines(parts: Iterable[Line]) -> Line:
    """One line from pieces that share a row, with a space at each real gap."""
    ordered = sorted(parts, key=_X0)
    if len(ordered) == 1:
        return ordered[0]
    spans = list(map(replace, ordered[0].spans))
    right = ordered[0].x1
    for part in ordered[1:]:
        first = replace(part.spans[0])
        if needs_space(spans[-1].text[-1], first.text[0], (part.x0 - right) / part.size, MIN_SPACE_EM):
            first.text = " " + first.text
        spans += [first, *map(replace, part.spans[1:])]
        right = max(right, part.x1)
    line = make_line(spans)
    line.order = max(ordered, key=_WIDTH).order
    line.after_space = ordered[0].after_space
    return line


class Edged(Protocol):
    """A line, or anything else that has the edges of its box."""

    x0: float
    y0: float
    x1: float
    y1: float


def box_of(lines: Sequence[Edged]) -> Box:
    first = lines[0]
    x0, y0, x1, y1 = first.x0, first.y0, first.x1, first.y1
    for line in lines:
        if line.x0 < x0:
            x0 = line.x0
        if line.y0 < y0:
            y0 = line.y0
        if line.x1 > x1:
            x1 = line.x1
        if line.y1 > y1:
            y1 = line.y1
    return as_box((x0, y0, x1, y1))


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines grouped by baseline, top to bottom, each row left to right. Scripts stay with their row."""
    rows: list[list[Line]] = []
    row: list[Line] = []
    baseline, size = -inf, 0.0
    for line in sorted(lines, key=_BASELINE):
        if line.baseline == baseline and line.size == size:  # as most cells of a row are
            row.append(line)
        elif (
            line.y0 < baseline
            and (
                (drop := line.baseline - baseline) <= ROW_REACH_EM * size
                or drop <= ROW_REACH_EM * line.size
                or _follows_call(line, drop, size, row[-1])
            )
            and not (size > DISPLAY_TYPE * line.size and _lies_under(line, row[0]))
        ):
            row.append(line)
            if line.size * MAX_SCRIPT_SIZE_RATIO > size:
                baseline, size = line.baseline, line.size
        else:
            rows.append(row := [line])
            baseline, size = line.baseline, line.size
    for row in rows:
        if len(row) > 1:
            row.sort(key=_X0)
    return rows


def _lies_under(line: Line, other: Line) -> bool:
    """Whether a line, too long for a script, follows another. Both may stand beside one word in large type."""
    return len(line.text) > MAX_NUMBER_CHARS and other.baseline < line.y0 and line.x0 < other.x1 and other.x0 < line.x1


def _follows_call(line: Line, drop: float, size: float, last: Line) -> bool:
    """Whether a row so far is only the raised call that belongs to a line."""
    is_call = size < MAX_CALL_SIZE_RATIO * line.size and len(last.text) <= MAX_NUMBER_CHARS
    return is_call and drop < MAX_RISE_EM * line.size
