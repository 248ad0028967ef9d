"""Cut glyphs into spans and line fragments."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from afpdf.model.evidence import GlyphFlag, Link, Shape
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import MAX_BASELINE_JITTER_EM
from afpdf.organizer.sheets.decoration import ARTIFACT, STRIKE, UNDERLINE, decorate, link_numbers
from afpdf.organizer.sheets.glyphs import GlyphArrays, Indices, Mask
from afpdf.organizer.types.formula import FormulaTree
from afpdf.organizer.types.line import FontStyle, Line, Span, make_line
from afpdf.organizer.types.sheet_glyphs import SheetGlyphs


def fragments(
    glyphs: GlyphArrays,
    starts: Mask,
    text: SheetGlyphs,
    fonts: Sequence[FontStyle],
    links: Sequence[tuple[Box, Link]],
    rules: list[Shape],
    formulas: Sequence[FormulaTree],
) -> tuple[list[Line], list[Shape]]:
    """The line fragments that begin at `starts`, and the rules that do not underline or strike out their text."""
    if not len(starts):
        return [], rules
    traits = glyphs.flags & (ARTIFACT | STRIKE)
    spent = decorate(glyphs, starts, rules, traits) if rules else set()
    linked = link_numbers(glyphs, [box for box, _ in links]) if links else None
    cuts = _span_starts(glyphs, starts, [traits] if linked is None else [traits, linked])
    if formulas:  # each is one span
        before, own = glyphs.formulas[:-1], glyphs.formulas[1:]
        cuts[1:] = (before != own) | (cuts[1:] & (own == 0))
    firsts = cuts.nonzero()[0]
    spans = _plain_spans(glyphs, firsts, text, fonts)
    for at, number in _set_values(glyphs.formulas[firsts]) if formulas else ():
        spans[at].formula = formulas[number - 1]
    for at, trait in _set_values(traits[firsts]):
        span = spans[at]
        span.underline, span.strikethrough = trait & UNDERLINE > 0, trait & STRIKE > 0
        span.artifact = trait & ARTIFACT > 0
    if linked is not None:
        for at, number in _set_values(linked[firsts]):
            spans[at].link = links[number - 1][1]
    openings = starts[firsts].nonzero()[0]
    line = text.line if text.is_bidirectional else make_line
    lines = [line(spans[start:end]) for start, end in pairwise([*openings.tolist(), len(spans)])]
    for at in (glyphs.flags[firsts[openings]] & GlyphFlag.SPACE_BEFORE).nonzero()[0].tolist():
        lines[at].after_space = True
    return lines, [rule for index, rule in enumerate(rules) if index not in spent] if spent else rules


def _span_starts(glyphs: GlyphArrays, starts: Mask, marks: list[NDArray[np.integer]]) -> Mask:
    """The glyphs that start a fragment, or differ from the one before in baseline, style, content or `marks`."""
    cuts = starts.copy()
    changes = cuts[1:]
    changes |= np.abs(glyphs.baselines[1:] - glyphs.baselines[:-1]) > MAX_BASELINE_JITTER_EM * glyphs.sizes[1:]
    for column in (glyphs.styles, glyphs.mcids, *marks):
        changes |= column[1:] != column[:-1]
    return cuts


def _plain_spans(glyphs: GlyphArrays, firsts: Indices, text: SheetGlyphs, fonts: Sequence[FontStyle]) -> list[Span]:
    bounds = [*firsts.tolist(), len(glyphs.codes)]
    return list(
        map(
            Span,
            text.texts(firsts),
            bounds,
            bounds[1:],
            np.minimum.reduceat(glyphs.x0, firsts).tolist(),
            np.maximum.reduceat(glyphs.x1, firsts).tolist(),
            glyphs.baselines[firsts].tolist(),
            [fonts[style] for style in glyphs.styles[firsts].tolist()],
            glyphs.mcids[firsts].tolist(),
        )
    )


def _set_values(column: NDArray[np.integer]) -> Iterable[tuple[int, int]]:
    """The values that are not zero, each after its index."""
    places = column.nonzero()[0]
    return zip(places.tolist(), column[places].tolist(), strict=True)
