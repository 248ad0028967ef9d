"""Put the text that annotations print among a page's own glyphs."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

import numpy as np
import pypdfium2_raw as raw
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from afpdf.engine.file.source import Source, syntax_errors
from afpdf.engine.loaded.overlays import Overlay
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.loaded.session import Session
from afpdf.engine.pdfium.native import Ints, stretches
from afpdf.engine.text.drawn_text import set_in
from afpdf.model.evidence import NO_MCID, GlyphColumns, GlyphFlag, Glyphs, Page, TextStyle
from afpdf.model.geometry import Box

# Text with no appearance is set with the mean advance and the usual line pitch of Helvetica.
ADVANCE_EM, PITCH_EM = 0.5, 1.2
MIN_SIZE_PT = 4  # a box that is too small for its text is no reason to make it unreadable
MIN_BLANK_GLYPHS = 4  # three dots are an ellipsis
MAX_TOUCHED_GLYPHS = 2  # an answer may brush its prompt; a print over more text is no part of that line

_BLANK_FILLERS = [ord(character) for character in "_.…"]


class Print(NamedTuple):
    """What one annotation prints. `is_picture` if that is no text, but something else."""

    glyphs: Glyphs = Glyphs()
    styles: tuple[TextStyle, ...] = ()
    is_picture: bool = False


class _Heights:
    """Finds glyphs by one of their heights on the page, so that a print looks only at the lines around it."""

    def __init__(self, ys: NDArray[np.floating]) -> None:
        self._order = ys.argsort()
        self.rising = ys[self._order].astype(np.float64)

    def between(self, top: float, bottom: float) -> NDArray[np.intp]:
        """Their indices in content order."""
        return np.sort(self._order[self.rising.searchsorted(top) : self.rising.searchsorted(bottom, "right")])


def read_prints(loaded: LoadedPage, overlays: Sequence[Overlay], read: Callable[[LoadedPage], Page]) -> Iterator[Print]:
    """What each of these annotations prints. `read` gives the evidence of a page."""
    from afpdf.engine.annotations.appearances import DEFAULT_SIZE_PT, read_appearances

    source = loaded.session.source
    try:
        content, fallbacks = read_appearances(source.pdf, source.page(loaded.number), [one.place for one in overlays])
    except syntax_errors():
        yield from (_typeset(one.contents, one.box, DEFAULT_SIZE_PT) for one in overlays)
        return
    with ExitStack() as stack:
        copy = stack.enter_context(closing(Source(content, None, loaded.limits)))
        session = stack.enter_context(closing(Session(copy)))
        for number, (overlay, fallback) in enumerate(zip(overlays, fallbacks, strict=True), 1):
            if fallback.is_needed:
                on_page = overlay.box.shared_area(loaded.space.box) > 0
                yield _typeset(fallback.text if on_page else "", overlay.box, fallback.size_pt)
                continue
            with closing(LoadedPage(session, number, loaded.limits)) as alone:
                page = read(alone)
            is_picture = page.status == "scanned"
            is_unreadable = is_picture or "\ufffd" in page.glyphs.text
            if is_unreadable and fallback.text and overlay.subtype == raw.FPDF_ANNOT_FREETEXT:
                yield _typeset(fallback.text, overlay.box, fallback.size_pt)
            else:
                yield Print(page.glyphs, page.styles, is_picture)


def _typeset(text: str, box: Box, size: float) -> Print:
    size = round(max(min(size, box.height), MIN_SIZE_PT), 2)
    # Text that would run out of the bottom of its box is narrower than average.
    line_length = max(box.width / (ADVANCE_EM * size), len(text) / max(box.height // (PITCH_EM * size), 1), 1)
    lines = [
        line
        for part in text.splitlines()
        for line in textwrap.wrap(part, math.ceil(line_length), break_long_words=False)
    ]
    parts = []
    for row, line in enumerate(lines):
        top, width = box.y0 + row * PITCH_EM * size, min(len(line) * ADVANCE_EM * size, max(box.width, size))
        parts.append(set_in(Box(box.x0, top, box.x0 + width, top + size), line, 0, NO_MCID).columns())
    return Print(_joined(parts).pack(), (TextStyle("", size),)) if parts else Print()


def _joined(parts: Sequence[GlyphColumns]) -> GlyphColumns:
    return GlyphColumns(*map(np.concatenate, zip(*map(astuple, parts), strict=True)))


def with_prints(page: Page, prints: Sequence[Print]) -> Page:
    """The page with each print at the place in its content where a reader meets it. It covers a blank that it fills."""
    own = page.glyphs.columns()
    own = replace(own, flags=own.flags.copy())
    blanks = _blanks(own)
    middles, bottoms = _Heights((own.boxes[:, 1] + own.boxes[:, 3]) / 2), _Heights(own.boxes[:, 3])
    numbers = {style: number for number, style in enumerate(page.styles)}
    parts, places = [own], [np.arange(len(page.glyphs), dtype=np.float64)]
    for one in sorted((one for one in prints if one.glyphs.text), key=_reading_place):
        added = one.glyphs.columns()
        styles = np.array([numbers.setdefault(style, len(numbers)) for style in one.styles], np.int32)
        flags = added.flags & ~np.uint16(GlyphFlag.ARTIFACT)
        flags[0] |= GlyphFlag.SPACE_BEFORE
        box = Box(*added.boxes[:, :2].min(axis=0).tolist(), *added.boxes[:, 2:].max(axis=0).tolist())
        _cover_blanks(own, middles, blanks, box)
        if np.count_nonzero(own.flags[_under(own, middles, box)] & GlyphFlag.HIDDEN == 0) > MAX_TOUCHED_GLYPHS:
            flags |= GlyphFlag.OVERLAID
        parts.append(replace(added, styles=styles[added.styles], mcids=np.full_like(added.mcids, NO_MCID), flags=flags))
        before = _glyph_before(own, middles, bottoms, Box(*added.boxes[0].tolist()))
        places.append(np.full(len(flags), before + 0.5))
    order = np.concatenate(places).argsort(kind="stable")
    merged = GlyphColumns(*(column.take(order, 0) for column in astuple(_joined(parts))))
    shows_text = page.status == "blank" and not (merged.flags & GlyphFlag.HIDDEN).all()
    return replace(page, glyphs=merged.pack(), styles=tuple(numbers), status="text" if shows_text else page.status)


def _reading_place(one: Print) -> tuple[int, float]:
    left, top, *_ = one.glyphs.columns().boxes[0].tolist()
    return round(top / one.styles[0].size_pt), left


def _blanks(own: GlyphColumns) -> Ints:
    """For each glyph, the number of the typed blank that it is a part of, or 0."""
    is_filler = np.isin(own.codes, _BLANK_FILLERS)
    _, lengths = stretches(np.array([is_filler, own.baselines.round()]))
    numbers = (np.arange(1, len(lengths) + 1) * (lengths >= MIN_BLANK_GLYPHS)).repeat(lengths)
    blanks: Ints = numbers * is_filler
    return blanks


def _cover_blanks(own: GlyphColumns, middles: _Heights, blanks: Ints, box: Box) -> None:
    """An answer replaces a blank that ends its line. In a sentence, the rest of the blank holds the line together."""
    margin = ADVANCE_EM * box.height
    under = _under(own, middles, Box(box.x0 - margin, box.y0, box.x1 + margin, box.y1))
    for number in set(blanks[under].tolist()) - {0}:
        covered = under[blanks[under] == number]
        line = middles.between(box.y0 - box.height, box.y1 + box.height)
        rows = line[blanks[line] == number]
        goes_on = (np.abs(own.baselines[rows[-1] + 1 : rows[-1] + 2] - own.baselines[rows[-1]]) < margin).any()
        own.flags[covered if goes_on else rows] |= GlyphFlag.COVERED


def _under(own: GlyphColumns, middles: _Heights, box: Box) -> NDArray[np.intp]:
    rows = middles.between(box.y0, box.y1)
    x = (own.boxes[rows, 0] + own.boxes[rows, 2]) / 2
    return rows.compress((x > box.x0) & (x < box.x1))


def _glyph_before(own: GlyphColumns, middles: _Heights, bottoms: _Heights, first: Box) -> int:
    """The glyph that a print follows: the end of its prompt on the same line, or else of the line above."""
    x0 = own.boxes[:, 0]
    middle, reach = (first.y0 + first.y1) / 2, first.height * PITCH_EM / 2
    line = middles.between(middle - reach, middle + reach)
    line = line[own.flags[line] & GlyphFlag.HIDDEN == 0]
    if len(prompt := line[x0[line] < first.x0]):
        return int(prompt[x0[prompt].argmax()])
    if len(line):
        return int(line[x0[line].argmin()]) - 1
    if above := bottoms.rising.searchsorted(middle, "right"):
        lowest = bottoms.rising[above - 1]
        return int(bottoms.between(lowest - first.height / 2, lowest)[-1])
    return -1
