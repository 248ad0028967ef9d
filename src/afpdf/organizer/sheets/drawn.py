"""Characters that are drawn as shapes, set among the glyphs so that later stages read them as typed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from afpdf.model.evidence import GlyphFlag, PlacedImage, Shape
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import WORD_SPACE_EM
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.line import Line

_OPENING, _CLOSING = "([“$£€", ".,;:!?)]”%"


class DrawnText(Struct, eq=False):
    """What some shapes read as. It takes its style and its place in the content from the nearest glyph of `line`."""

    text: str
    box: Box
    shapes: Sequence[Shape | PlacedImage]
    line: Line
    baseline: float
    mcid: int | None = None  # where it is not that glyph's
    spaced: bool = True


def with_drawn_text(glyphs: GlyphArrays, found: Sequence[DrawnText]) -> GlyphArrays:
    added = []
    for drawn in found:
        box, spans = drawn.box, drawn.line.spans
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        place = start + int(np.count_nonzero(glyphs.x0[start:end] + glyphs.x1[start:end] < box.x0 + box.x1))
        while 0 < place < len(glyphs) and glyphs.formulas[place] == glyphs.formulas[place - 1] > 0:
            place += 1
        model = max(place - 1, start)
        x0, x1 = _with_spaces(glyphs, drawn, place) if drawn.spaced else (box.x0, box.x1)
        step = (x1 - x0) / len(drawn.text)
        mcid = glyphs.mcids[model] if drawn.mcid is None else drawn.mcid
        added += [
            (place, model, x0 + at * step, x0 + (at + 1) * step, ord(char), drawn.baseline, mcid)
            for at, char in enumerate(drawn.text)
        ]
    places, models, lefts, rights, codes, baselines, mcids = map(np.array, zip(*sorted(added), strict=True))
    glyphs = glyphs.take(np.insert(np.arange(len(glyphs)), places, models))
    new = places + np.arange(len(places))
    glyphs.x0[new], glyphs.x1[new], glyphs.baselines[new] = lefts, rights, baselines
    glyphs.codes[new], glyphs.mcids[new] = codes, mcids
    glyphs.formulas[new] = 0
    glyphs.flags[new] &= GlyphFlag.ARTIFACT | GlyphFlag.STRUCK
    return glyphs


def _with_spaces(glyphs: GlyphArrays, drawn: DrawnText, place: int) -> tuple[float, float]:
    """Where the text starts and ends, once it has made room for a space on each side."""
    x0, _, x1, _ = drawn.box
    space, middle = WORD_SPACE_EM * drawn.line.size, (x0 + x1) / 2
    if place and abs(glyphs.x1[place - 1] - x0) < space and chr(glyphs.codes[place - 1]) not in _OPENING:
        x0 = min(glyphs.x1.item(place - 1) + space, middle)
    if place < len(glyphs) and abs(glyphs.x0[place] - x1) < space and chr(glyphs.codes[place]) not in _CLOSING:
        x1 = max(glyphs.x0.item(place) - space, middle)
    return x0, x1
