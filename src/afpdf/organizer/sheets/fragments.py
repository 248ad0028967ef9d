"""Cut a run of glyphs into spans and line fragments."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from afpdf.model.evidence import GlyphFlag, Link, Shape
from afpdf.model.geometry import Box
from afpdf.organizer.sheets.decoration import ARTIFACT, STRIKE, UNDERLINE, decorate, link_numbers
from afpdf.organizer.sheets.glyphs import GlyphRun, Indices, Mask
from afpdf.organizer.types.line import FontStyle, Line, Span, make_line
from afpdf.organizer.types.sheet_glyphs import SheetGlyphs

# Producers that round positions move the baseline by less than this; the least subscript moves it by more.
MAX_BASELINE_JITTER_EM = 0.05


def fragments(
    run: GlyphRun,
    starts: Mask,
    ink: SheetGlyphs,
    fonts: Sequence[FontStyle],
    links: Sequence[tuple[Box, Link]],
    rules: list[Shape],
) -> tuple[list[Line], list[Shape]]:
    """The line fragments that begin at `starts`, and the rules that do not underline or strike out their text."""
    if not len(starts):
        return [], rules
    traits = run.flags & (ARTIFACT | STRIKE)
    spent = decorate(run, starts, rules, traits) if rules else set()
    linked = link_numbers(run, [box for box, _ in links]) if links else None
    firsts = _span_starts(run, starts, [traits] if linked is None else [traits, linked])
    spans = _plain_spans(run, firsts, ink, fonts)
    for at, trait in _set_values(traits[firsts]):
        span = spans[at]
        span.underline, span.strikethrough = trait & UNDERLINE > 0, trait & STRIKE > 0
        span.artifact = trait & ARTIFACT > 0
    if linked is not None:
        for at, number in _set_values(linked[firsts]):
            spans[at].link = links[number - 1][1]
    openings = starts[firsts].nonzero()[0]
    line = ink.line if ink.is_bidirectional else make_line
    lines = [line(spans[start:end]) for start, end in pairwise([*openings.tolist(), len(spans)])]
    for at in (run.flags[firsts[openings]] & GlyphFlag.SPACE_BEFORE).nonzero()[0].tolist():
        lines[at].after_space = True
    return lines, [rule for index, rule in enumerate(rules) if index not in spent] if spent else rules


def _span_starts(run: GlyphRun, starts: Mask, marks: list[NDArray[np.integer]]) -> Indices:
    """The glyphs that start a fragment, or differ from the one before in baseline, style, content or `marks`."""
    cuts = starts.copy()
    changes = cuts[1:]
    changes |= np.abs(run.baselines[1:] - run.baselines[:-1]) > MAX_BASELINE_JITTER_EM * run.sizes[1:]
    for column in (run.styles, run.mcids, *marks):
        changes |= column[1:] != column[:-1]
    return cuts.nonzero()[0]


def _plain_spans(run: GlyphRun, firsts: Indices, ink: SheetGlyphs, fonts: Sequence[FontStyle]) -> list[Span]:
    bounds = [*firsts.tolist(), len(run.codes)]
    return list(
        map(
            Span,
            ink.texts(firsts),
            bounds,
            bounds[1:],
            np.minimum.reduceat(run.x0, firsts).tolist(),
            np.maximum.reduceat(run.x1, firsts).tolist(),
            run.baselines[firsts].tolist(),
            [fonts[style] for style in run.styles[firsts].tolist()],
            run.mcids[firsts].tolist(),
        )
    )


def _set_values(column: NDArray[np.integer]) -> Iterable[tuple[int, int]]:
    """The values that are not zero, each after its index."""
    places = column.nonzero()[0]
    return zip(places.tolist(), column[places].tolist(), strict=True)
