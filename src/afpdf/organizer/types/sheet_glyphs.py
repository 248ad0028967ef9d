"""The glyphs that spans and lines stand for, by which a line is cut into words or parts."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from codecs import utf_32_le_decode
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.evidence import GlyphFlag
from afpdf.organizer.lexicon.writing_systems import logical_order
from afpdf.organizer.sheets.glyphs import GlyphArrays, Indices, Mask
from afpdf.organizer.types.frame import Floats
from afpdf.organizer.types.line import Line, Span, make_line

_SPACE = np.array([ord(" ")], "<u4")


class SheetGlyphs:
    """Glyphs in reading order with the spaces between them decided. Spans and lines index into it."""

    def __init__(self, glyphs: GlyphArrays, spaces: Mask, *, from_right: bool | None = None) -> None:
        """`from_right` is None unless the glyphs hold right-to-left text, in printed order from that side."""
        self.x0, self.x1 = glyphs.x0, glyphs.x1
        self.is_bidirectional = from_right is not None
        self._flags = glyphs.flags
        self._spaces, self._from_right = spaces, from_right
        self._offsets = np.zeros(len(spaces) + 1, np.int32)
        ends = np.add.accumulate(spaces + 1)
        self._offsets[1:] = ends
        spaced = _SPACE.repeat(self._offsets[-1] + 1)
        spaced[ends] = glyphs.codes
        self._text = utf_32_le_decode(spaced[1:].data)[0]

    def texts(self, firsts: Indices) -> list[str]:
        """The text from each of these glyphs to the next, with the space before it."""
        text = self._text
        return [text[start:end] for start, end in pairwise([*self._offsets[firsts].tolist(), len(text)])]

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

    def gaps(self, line: Line, least: float) -> list[tuple[float, float]]:
        """Where the spaces in a fragment that are at least this wide begin and end."""
        start, end = line.spans[0].start, line.spans[0].end
        for span in line.spans:
            if span.start < start:
                start = span.start
            if span.end > end:
                end = span.end
        widths = self._gap_widths[start : end - 1].tolist()
        if not widths or max(widths) < least:
            return []
        return [(self.x1.item(at), self.x0.item(at + 1)) for at, width in enumerate(widths, start) if width >= least]

    def are_set_apart(self, lines: list[Line]) -> bool:
        """Whether the file types its spaces, yet has none before any of these lines."""
        typed = self._flags & GlyphFlag.SPACE_BEFORE
        return bool(typed.any()) and not typed[[line.spans[0].start for line in lines]].any()

    def x_at(self, line: Line, offset: int) -> float:
        """Where the character at this offset in a line's text starts, or else where the line ends."""
        for span in () if line.turned else line.spans:
            if offset < len(span.text):
                return self.x0.item(min(span.start + offset - span.text.count(" ", 0, offset), span.end - 1))
            offset -= len(span.text)
        return line.x1

    def _cut(self, line: Line, cuts: set[int]) -> list[Line]:
        pieces: list[list[Span]] = []
        ordered = sorted(cuts)
        for span in line.spans if self._from_right is None else sorted(line.spans, key=lambda span: span.x0):
            inner = ordered[bisect_right(ordered, span.start) : bisect_left(ordered, span.end)]
            inner = [] if span.formula else inner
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
        return replace(span, text=text, start=start, end=end, x0=self.x0.item(start), x1=self.x1.item(end - 1))

    @cached_property
    def _gap_widths(self) -> Floats:
        return self.x0[1:] - self.x1[:-1]

    def _in_logical_order(self, spans: list[Span]) -> list[Span]:
        """Spans in printed order, rearranged and respelled in the order they are read."""
        clusters = [cluster for span in spans for cluster in self._clusters(span)]
        order = logical_order([cluster.text for cluster in clusters], from_right=bool(self._from_right))
        result: list[Span] = []
        pending = ""
        for _, group in groupby((clusters[index] for index in order), key=lambda cluster: id(cluster.span)):
            members = list(group)
            text = pending + "".join([cluster.text for cluster in members])
            pending = " " if text[-1] == " " else ""
            if printed := [cluster for cluster in members if cluster.text != " "]:
                start, end = min(cluster.start for cluster in printed), max(cluster.end for cluster in printed)
                result.append(replace(self._part(printed[0].span, start, end), text=text.rstrip(" ")))
        return result

    def _clusters(self, span: Span) -> list[_Cluster]:
        clusters: list[_Cluster] = []
        glyph = span.start
        for char in span.text:
            in_word = char != " " and glyph > span.start and clusters[-1].text != " "
            if in_word and (self.x0[glyph] == self.x0[glyph - 1] or unicodedata.combining(char)):
                clusters[-1].end = glyph + 1
                clusters[-1].text += char
            else:
                clusters.append(_Cluster(span, glyph, glyph + 1, char))
            if char != " ":
                glyph += 1
        return clusters


class _Cluster(Struct, gc=False):
    """A space, a ligature or a letter with its marks: glyphs of a span that keep their order in any direction."""

    span: Span
    start: int
    end: int
    text: str
