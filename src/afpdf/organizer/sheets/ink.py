"""Cut a run of glyphs into words, spans and line fragments."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np
from msgspec.structs import replace

from afpdf.model.evidence import GlyphFlag, Link, Shape
from afpdf.model.geometry import Box
from afpdf.organizer.sheets.frame import Floats
from afpdf.organizer.sheets.glyphs import GlyphRun, Indices, Mask
from afpdf.organizer.text.line import MIN_SPACE_EM, Line, Look, Span, make_line
from afpdf.organizer.text.scripts import (
    FIRST_RIGHT_TO_LEFT,
    MIN_IDEOGRAPHIC_SPACE_EM,
    ideographic,
    joins_letters,
    logical_order,
    right_to_left,
)

# Wider than all but the loosest word spaces, and narrower than column gutters and most gaps between cells.
FRAGMENT_GAP_EM = 0.8
# Stacked scripts and accents step back by less than an em; a new line or cell steps back further.
MAX_STEP_BACK_EM = 1.2
# A glyph this many times the size of the next, on another baseline, is a drop capital and not a base with its script.
DROP_CAPITAL_RATIO = 1.9
# A space character whose advance is cancelled, as some producers write after a ligature, leaves less than this.
MIN_PRINTED_SPACE_EM = 0.04
# In scripts whose glyph boxes say little, a file that types its spaces is believed, short of a gap this wide.
MIN_UNTYPED_SPACE_EM = (0.2, 0.5)  # Arabic, Indic
# Text is letter-spaced when this share of its letter gaps are as wide as a thin space.
MIN_TRACKED_SHARE = 0.75
MIN_TRACKING_EM = 0.06
MIN_TRACKED_GLYPHS = 4
# Where a rule lies, in ems below the baseline, when it underlines or strikes out text.
UNDERLINE_BAND_EM = (-0.02, 0.3)
STRIKE_BAND_EM = (-0.45, -0.18)
# Such a rule ends with the text, give or take a space. The rule of a table or a heading runs on.
MAX_DECORATION_OVERHANG_EM = 0.45
MAX_DECORATION_WEIGHT_EM = 0.15

_UNDERLINE, _STRIKE, _ARTIFACT = 1, 2, 4


class Ink:
    """Glyphs in reading order with the spaces between them decided. Spans and lines index into it."""

    def __init__(self, run: GlyphRun, looks: Sequence[Look], *, from_right: bool | None = None) -> None:
        """`from_right` is None unless the run holds right-to-left text, in printed order from that side."""
        self._run, self._looks, self._from_right = run, looks, from_right
        self.x0, self.x1 = run.x0, run.x1
        self.is_bidirectional = from_right is not None
        self._starts, self._spaces = _boundaries(run)
        self._offsets = np.zeros(len(run) + 1, np.intp)
        np.cumsum(self._spaces + 1, out=self._offsets[1:])
        spaced = np.full(self._offsets[-1], ord(" "), "<u4")
        spaced[self._offsets[1:] - 1] = run.codes
        self._text = spaced.tobytes().decode("utf-32-le")

    def fragments(
        self, links: Sequence[tuple[Box, Link]] = (), rules: Sequence[Shape] = ()
    ) -> tuple[list[Line], list[Shape]]:
        """The line fragments, and the rules that do not underline or strike out their text."""
        run = self._run
        traits = ((run.flags & GlyphFlag.ARTIFACT) > 0) * np.uint8(_ARTIFACT)
        spent = self._decorate(rules, traits) if rules else set()
        linked = self._link(links)
        cuts = self._starts.copy()
        for column in (run.styles, run.mcids, traits, linked):
            cuts[1:] |= column[1:] != column[:-1]
        cuts[1:] |= np.abs(run.baselines[1:] - run.baselines[:-1]) > 0.05 * run.sizes[1:]
        firsts = np.flatnonzero(cuts)
        spans = self._spans(firsts, traits[firsts].tolist(), [None, *(link for _, link in links)], linked[firsts])
        bounds = [*np.flatnonzero(self._starts[firsts]).tolist(), len(spans)]
        lines = [self.line(spans[start:end]) for start, end in pairwise(bounds)]
        for at in np.flatnonzero(run.flags[self._starts] & GlyphFlag.SPACE_BEFORE).tolist():
            lines[at].after_space = True
        return lines, [rule for index, rule in enumerate(rules) if index not in spent]

    def line(self, spans: list[Span]) -> Line:
        line = make_line(spans)
        if self._from_right is not None:
            line.spans = self._in_logical_order(line.spans)
            line.text = "".join([span.text for span in line.spans])
        return line

    def words(self, line: Line) -> list[Line]:
        """A line for each word, left to right."""
        if line.turned:
            return [line]
        cuts = [
            span.start + i for span in line.spans for i in self._spaces[span.start : span.end].nonzero()[0].tolist()
        ]
        return self._cut(line, {*cuts, *(span.start for span in line.spans if span.text[0] == " ")})

    def split(self, line: Line, xs: Iterable[float]) -> list[Line]:
        """A line cut before the first glyph whose middle is right of each x."""
        if line.turned:
            return [line]
        glyphs = np.concatenate([np.arange(span.start, span.end) for span in sorted(line.spans, key=lambda s: s.x0)])
        middles = np.maximum.accumulate(self.x0[glyphs] + self.x1[glyphs]) / 2
        return self._cut(line, {int(glyphs[i]) for i in middles.searchsorted(list(xs)) if i < len(glyphs)})

    def split_spans(self, line: Line, firsts: Iterable[Span]) -> list[Line]:
        """A line cut before each of these spans."""
        return [line] if line.turned else self._cut(line, {span.start for span in firsts})

    def x_at(self, line: Line, offset: int) -> float:
        """Where the character at this offset in a line's text starts, or the line's end."""
        for span in line.spans:
            if offset < len(span.text):
                return float(self.x0[min(span.start + offset - span.text.count(" ", 0, offset), span.end - 1)])
            offset -= len(span.text)
        return line.x1

    def _cut(self, line: Line, cuts: set[int]) -> list[Line]:
        pieces: list[list[Span]] = []
        ordered = sorted(cuts)
        for span in line.spans if self._from_right is None else sorted(line.spans, key=lambda span: span.x0):
            inner = [cut for cut in ordered if span.start < cut < span.end]
            for start, end in pairwise([span.start, *inner, span.end]):
                if start in cuts or not pieces:
                    pieces.append([])
                whole = not inner and (self._from_right is None or start == end)
                pieces[-1].append(replace(span) if whole else self._part(span, start, end))
        return [self.line(spans) for spans in pieces] if len(pieces) > 1 else [line]

    def _part(self, span: Span, start: int, end: int) -> Span:
        text = self._text[self._offsets[start] : self._offsets[end]]
        if start == span.start and self._from_right is None and span.text[0] == " " != text[0]:
            text = " " + text
        return replace(span, text=text, start=start, end=end, x0=float(self.x0[start]), x1=float(self.x1[end - 1]))

    def _spans(self, firsts: Indices, traits: list[int], links: list[Link | None], linked: Indices) -> list[Span]:
        run, text, looks = self._run, self._text, self._looks
        bounds = [*firsts.tolist(), len(run)]
        offsets = self._offsets[bounds].tolist()
        return list(
            map(
                Span,
                [text[start:end] for start, end in pairwise(offsets)],
                bounds,
                bounds[1:],
                np.minimum.reduceat(run.x0, firsts).tolist(),
                np.maximum.reduceat(run.x1, firsts).tolist(),
                run.baselines[firsts].tolist(),
                [looks[style] for style in run.styles[firsts].tolist()],
                run.mcids[firsts].tolist(),
                [links[index] for index in linked.tolist()],
                [trait & _UNDERLINE > 0 for trait in traits],
                [trait & _STRIKE > 0 for trait in traits],
                [trait & _ARTIFACT > 0 for trait in traits],
            )
        )

    def _link(self, links: Sequence[tuple[Box, Link]]) -> Indices:
        """For each glyph, the number of the link over it, counted from 1."""
        run = self._run
        linked = np.zeros(len(run), np.intp)
        if links:
            x, y = (run.x0 + run.x1) / 2, run.baselines - 0.3 * run.sizes
            by_height = np.argsort(y, kind="stable")
            bands = y[by_height].searchsorted([(box.y0, box.y1) for box, _ in links]).tolist()
            for number, ((box, _), (top, bottom)) in enumerate(zip(links, bands, strict=True), 1):
                band = by_height[top:bottom]
                middles = x[band]
                linked[band[(middles >= box.x0) & (middles <= box.x1)]] = number
        return linked

    def _decorate(self, rules: Sequence[Shape], traits: np.ndarray) -> set[int]:
        """Mark underlined and struck glyphs in `traits`, and return the rules that do it."""
        run = self._run
        firsts = np.flatnonzero(self._starts)
        ends = np.append(firsts[1:], len(run))
        middles = (firsts + ends) // 2
        baselines, sizes = run.baselines[middles], run.sizes[middles]
        slack = MAX_DECORATION_OVERHANG_EM * sizes
        lefts, rights = run.x0[firsts] - slack, run.x1[ends - 1] + slack
        boxes = np.array([rule.box for rule in rules], np.float32)
        by_height = np.argsort(boxes[:, 1] + boxes[:, 3])
        heights = (boxes[by_height, 1] + boxes[by_height, 3]) / 2
        spent: set[int] = set()
        for trait, (above, below) in ((_UNDERLINE, UNDERLINE_BAND_EM), (_STRIKE, STRIKE_BAND_EM)):
            low, high = heights.searchsorted(baselines + above * sizes), heights.searchsorted(baselines + below * sizes)
            opened: dict[int, int] = {}  # rule → the fragment that it starts in
            for at in np.flatnonzero(high > low).tolist():
                left, right, size = float(lefts[at]), float(rights[at]), float(sizes[at])
                for index in by_height[low[at] : high[at]].tolist():
                    x0, y0, x1, y1 = rules[index].box
                    if left <= x0 < right and y1 - y0 <= min(MAX_DECORATION_WEIGHT_EM * size, (x1 - x0) / 2):
                        opened[index] = at
                    if left < x1 <= right and (opened.get(index) == at or (index in opened and trait == _STRIKE)):
                        glyphs = slice(firsts[opened[index]], ends[at])
                        x = (run.x0[glyphs] + run.x1[glyphs]) / 2
                        level = np.abs(run.baselines[glyphs] - baselines[at]) < 0.1 * size  # unlike a fraction's parts
                        traits[glyphs][(x > x0) & (x < x1) & (level | (trait == _UNDERLINE))] |= trait
                        spent.add(index)
        return spent

    def _in_logical_order(self, spans: list[Span]) -> list[Span]:
        """Spans in printed order, rearranged and respelled in the order they are read."""
        clusters: list[tuple[Span, int, int, str]] = []
        for span in spans:
            glyph = span.start
            for char in span.text:
                joined = char != " " and glyph > span.start and clusters[-1][3] != " "
                if joined and (self.x0[glyph] == self.x0[glyph - 1] or unicodedata.combining(char)):
                    clusters[-1] = (span, clusters[-1][1], glyph + 1, clusters[-1][3] + char)
                else:
                    clusters.append((span, glyph, glyph + 1, char))
                glyph += char != " "
        order = logical_order([cluster[3] for cluster in clusters], from_right=bool(self._from_right))
        result: list[Span] = []
        pending = ""
        for _, group in groupby((clusters[index] for index in order), key=lambda cluster: id(cluster[0])):
            members = list(group)
            text = pending + "".join([cluster[3] for cluster in members])
            pending = " " if text[-1] == " " else ""
            if inked := [cluster for cluster in members if cluster[3] != " "]:
                start, end = min(cluster[1] for cluster in inked), max(cluster[2] for cluster in inked)
                result.append(replace(self._part(inked[0][0], start, end), text=text.rstrip(" ")))
        return result


def _boundaries(run: GlyphRun) -> tuple[Mask, Mask]:
    """Which glyphs start a fragment, and which have a space before them."""
    if not len(run):
        return np.zeros(0, np.bool_), np.zeros(0, np.bool_)
    sizes, previous = run.sizes[1:], run.sizes[:-1]
    em = np.maximum(sizes, previous)
    gaps = np.zeros(len(run), np.float32)
    gaps[1:] = (run.x0[1:] - run.x1[:-1]) / em
    starts = run.row_starts()
    starts[1:] |= run.x0[1:] < run.x0[:-1] - MAX_STEP_BACK_EM * em
    unequal = em > DROP_CAPITAL_RATIO * np.minimum(sizes, previous)
    starts[1:] |= unequal & (np.abs(run.baselines[1:] - run.baselines[:-1]) > 0.35 * em)
    starts |= gaps > FRAGMENT_GAP_EM
    printed = (run.flags & GlyphFlag.SPACE_BEFORE).astype(np.bool_)
    spaces = _word_spaces(run, gaps, starts, printed)
    highest = run.codes.max()
    if highest >= FIRST_RIGHT_TO_LEFT and (joined := joins_letters(run.codes))[printed].any():
        least = np.where(right_to_left(run.codes), *MIN_UNTYPED_SPACE_EM)
        spaces = np.where(joined & np.roll(joined, 1), printed | (gaps > least), spaces)
    if highest >= 0x2E80:
        dense = ideographic(run.codes)
        dense[1:] |= dense[:-1].copy()
        spread = np.maximum(np.roll(gaps, 1), np.roll(gaps, -1)).clip(0)
        letters = (run.codes >= 0x3400) & (run.codes < 0xFE00)
        set_off = letters & np.roll(letters, 1) & (gaps > spread + MIN_IDEOGRAPHIC_SPACE_EM / 2)
        spaces &= ~dense | printed | set_off | (gaps > MIN_IDEOGRAPHIC_SPACE_EM)
    return starts, spaces & ~starts


def _word_spaces(run: GlyphRun, gaps: Floats, starts: Mask, printed: Mask) -> Mask:
    """The gaps that are wider than the letter spacing of their stretch of type."""
    cuts = starts.copy()
    cuts[1:] |= run.styles[1:] != run.styles[:-1]
    firsts = np.flatnonzero(cuts)
    counts = np.diff(firsts, append=len(run))
    inner = ~cuts & (np.abs(gaps) <= MIN_TRACKING_EM)
    tight, typed, wide = (
        np.add.reduceat(mask, firsts, dtype=np.intp)
        for mask in (inner, printed & ~cuts, (gaps > MIN_TRACKING_EM) & ~cuts)
    )
    tracking = np.add.reduceat(gaps * inner, firsts) / np.maximum(tight, 1)
    excess = gaps - np.repeat(tracking, counts) * ~cuts
    # Where a file types its spaces, a small gap without one is a glyph that is wider than its font says.
    doubted = np.repeat(typed > 0, counts) & ~cuts & (run.flags & GlyphFlag.GAP_BEFORE == 0)
    spaces: Mask = excess > np.where(printed, MIN_PRINTED_SPACE_EM, MIN_SPACE_EM + doubted * MIN_TRACKING_EM)
    tracked = (counts >= MIN_TRACKED_GLYPHS) & (wide >= MIN_TRACKED_SHARE * (counts - 1))
    for first, count in zip(firsts[tracked].tolist(), counts[tracked].tolist(), strict=True):
        _close_letter_spacing(run, slice(first, first + count), gaps, printed, spaces)
    return spaces


def _close_letter_spacing(run: GlyphRun, stretch: slice, gaps: Floats, printed: Mask, spaces: Mask) -> None:
    """In letter-spaced words, keep only the spaces that are wider than the spacing."""
    text = "".join(map(chr, run.codes[stretch].tolist()))
    inner = slice(stretch.start + 1, stretch.stop)
    typed = printed[inner].mean() > MIN_TRACKED_SHARE
    letters = sum(map(str.isalpha, text))
    if (
        letters < (0.8 if typed else 0.5) * len(text)
        or (typed and len(text) <= MIN_TRACKED_GLYPHS)
        or text[0] > "\u2e7f"
    ):
        return  # a row of digits, dots, ideographs or single-letter symbols
    spaces[inner] = gaps[inner] > np.median(gaps[inner]) + MIN_SPACE_EM
    if not typed:
        spaces[inner] |= printed[inner]
