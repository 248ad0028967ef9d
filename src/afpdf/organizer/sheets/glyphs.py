"""Glyphs in reading coordinates, cleaned of the tricks of printing: overprints and loose accents."""

from __future__ import annotations

import unicodedata

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

from afpdf.model.evidence import GlyphColumns
from afpdf.organizer.sheets.frame import Floats, Frame

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A second impression that fakes bold is offset by a small part of the glyph, a repeated letter by all of it.
MAX_OVERPRINT_SHIFT_WIDTHS = 0.3
MAX_OVERPRINT_RISE_EM = 0.12
# Scripts shift the baseline by up to half an em, and the next line is at least most of an em away.
MAX_BASELINE_STEP_EM = 0.6
# A smaller glyph may be lifted further, by this share of the difference in size, as far as scripts are smaller.
MAX_SCRIPT_LIFT = 0.3
MAX_SCRIPT_SHRINKAGE = 1 / 3
# The letters of a ligature such as "ffi" share one place without being overprints.
MAX_LIGATURE_LETTERS = 3
# PDFium may deliver an accent up to a line's length after its letter.
MAX_ACCENT_DELAY_GLYPHS = 120
# An accent is lifted over a capital by a quarter of an em, far less than the distance to the next line.
MAX_ACCENT_RISE_EM = 0.5
_ACCENTS = dict(zip(map(ord, "`´¨ˆ˜ˇ˘˙˚¸¯˝˛^~"), (0x300, 0x301, 0x308, 0x302, 0x303, 0x30C, 0x306, 0x307, 0x30A, 0x327,
                                                  0x304, 0x30B, 0x328, 0x302, 0x303), strict=True))  # fmt: skip
_IS_ACCENT = np.zeros(max(_ACCENTS) + 2, np.bool_)
_IS_ACCENT[list(_ACCENTS)] = True


class GlyphRun(Struct):
    """Columns of glyphs that are all set at one angle."""

    codes: NDArray[np.uint32]
    x0: Floats
    x1: Floats
    baselines: Floats
    sizes: Floats
    styles: NDArray[np.int32]
    mcids: NDArray[np.int32]
    flags: NDArray[np.uint16]

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, which: Indices | Mask) -> GlyphRun:
        return GlyphRun(*[column[which] for column in astuple(self)])

    def row_starts(self) -> Mask:
        """Which glyphs are not on the row of the glyph before them."""
        starts = np.ones(len(self), np.bool_)
        step = np.abs(self.baselines[1:] - self.baselines[:-1])
        sizes = self.sizes[1:], self.sizes[:-1]
        starts[1:] = leaves_row(step, np.maximum(*sizes), np.minimum(*sizes))
        return starts


def leaves_row(step: Floats, larger: Floats, smaller: Floats) -> Mask:
    """Which steps of the baseline, between glyphs of these sizes, lead to another row."""
    shrinkage = np.minimum(larger - smaller, larger * MAX_SCRIPT_SHRINKAGE)
    leaves: Mask = step > MAX_BASELINE_STEP_EM * larger + MAX_SCRIPT_LIFT * shrinkage
    return leaves


def stretch_ends(firsts: Indices, glyph_count: int) -> Indices:
    """Where each stretch of glyphs ends, given where all begin."""
    ends = np.empty(len(firsts), np.intp)
    ends[:-1], ends[-1] = firsts[1:], glyph_count
    return ends


def in_frame(columns: GlyphColumns, sizes: Floats, frame: Frame) -> GlyphRun:
    boxes = columns.boxes
    x0, _, x1, _ = frame.edges(boxes[:, 0], boxes[:, 1], boxes[:, 2], boxes[:, 3])
    baselines = frame.baselines(columns.baselines)
    return GlyphRun(columns.codes, x0.copy(), x1.copy(), baselines, sizes, columns.styles, columns.mcids, columns.flags)


def overprints(run: GlyphRun) -> tuple[Indices, Indices]:
    """The glyphs that repeat another in the same place, and the ones they repeat."""
    order = _like_next_to_like(run)
    x0, codes = run.x0.take(order), run.codes.take(order)
    near = np.abs(x0[1:] - x0[:-1]) < MAX_OVERPRINT_SHIFT_WIDTHS * (run.x1.take(order) - x0)[1:]
    hits = (near & (codes[1:] == codes[:-1])).nonzero()[0]
    if not len(hits):
        return hits, hits
    a, b = order[hits], order[1:][hits]
    first, second = np.minimum(a, b), np.maximum(a, b)
    rises, sizes = np.abs(run.baselines[a] - run.baselines[b]), run.sizes[a]
    ligature = (second - first < MAX_LIGATURE_LETTERS) & (run.x0[a] == run.x0[b]) & (rises == 0)
    real = (rises < MAX_OVERPRINT_RISE_EM * sizes) & ~ligature & (sizes == run.sizes[b])
    return second[real], first[real]


def attach_accents(run: GlyphRun) -> GlyphRun:
    """Turn each accent that is printed over a neighbouring letter into a combining mark after it."""
    accents = _IS_ACCENT.take(run.codes, mode="clip").nonzero()[0].tolist()
    if not accents:
        return run
    run = GlyphRun(*[column.copy() for column in astuple(run)])
    places = np.arange(len(run), dtype=np.float64)
    for accent in accents:
        base = _letter_under(run, accent)
        if base is None:
            continue
        if base == accent + 1:
            run.flags[base] = run.flags[accent]
        run.codes[accent] = _ACCENTS[int(run.codes[accent])]
        for column in (run.x0, run.x1, run.baselines, run.sizes, run.styles, run.mcids):
            column[accent] = column[base]
        run.flags[accent] = 0
        places[accent] = base + 0.5
    return run.take(places.argsort(kind="stable"))


def _letter_under(run: GlyphRun, accent: int) -> int | None:
    """The letter that an accent sits on."""
    start, end = max(accent - MAX_ACCENT_DELAY_GLYPHS, 0), accent + MAX_LIGATURE_LETTERS
    middle = (run.x0[accent] + run.x1[accent]) / 2
    level = np.abs(run.baselines[start:end] - run.baselines[accent]) < MAX_ACCENT_RISE_EM * run.sizes[accent]
    under = (level & (run.x0[start:end] < middle) & (middle < run.x1[start:end])).nonzero()[0] + start
    letters = [i for i in under.tolist() if unicodedata.category(chr(run.codes[i])) in ("Ll", "Lu")]
    return min(letters, key=lambda index: abs(index - accent), default=None)


def _like_next_to_like(run: GlyphRun) -> Indices:
    """The glyphs by band of 4 pt, then character, then quarter point along the line.

    The keys are cut to 16 bits, which numpy sorts in linear time.
    """
    bands, places = (run.baselines * 0.25).astype(np.int64), (run.x0 * 4).astype(np.int64)
    return np.lexsort((places.astype(np.uint16), run.codes.astype(np.uint16), bands.astype(np.uint16)))
