"""Glyphs in reading coordinates, cleaned of loose accents and letters set out of turn."""

from __future__ import annotations

import unicodedata

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from afpdf.model.evidence import GlyphColumns, GlyphFlag
from afpdf.organizer.types.frame import Floats, Frame
from afpdf.organizer.types.line import MAX_KERN_EM, ROW_REACH_EM

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Kerning takes no more than this share of a letter's width.
MAX_KERNING_WIDTHS = 0.5
# Scripts shift the baseline by up to half an em, and the next line is at least most of an em away.
MAX_BASELINE_STEP_EM = 0.6
# A smaller glyph may be lifted further, by this share of the difference in size, as far as scripts are smaller.
MAX_SCRIPT_LIFT = 0.3
MAX_SCRIPT_SHRINKAGE = 1 / 3
# The letters of a ligature such as "ffi" share one place without being overprints.
MAX_LIGATURE_LETTERS = 3
# PDFium may deliver an accent up to a line's length after its letter.
MAX_ACCENT_DELAY_GLYPHS = 120
_ACCENTS = dict(zip(map(ord, "`´¨ˆ˜ˇ˘˙˚¸¯˝˛^~"), (0x300, 0x301, 0x308, 0x302, 0x303, 0x30C, 0x306, 0x307, 0x30A, 0x327,
                                                  0x304, 0x30B, 0x328, 0x302, 0x303), strict=True))  # fmt: skip
_CIRCLE, _CIRCLED = ord("◯"), {"c": "©", "R": "®"}
_IS_ACCENT = np.zeros(max(_ACCENTS) + 2, np.bool_)
_IS_ACCENT[list(_ACCENTS)] = True


class GlyphArrays(Struct):
    """Columns of glyphs that are all set at one angle. `formulas` count from 1, and are 0 outside one."""

    codes: NDArray[np.uint32]
    x0: Floats
    x1: Floats
    baselines: Floats
    sizes: Floats
    styles: NDArray[np.int32]
    mcids: NDArray[np.int32]
    flags: NDArray[np.uint16]
    tops: Floats
    bottoms: Floats
    formulas: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.codes)

    def copy(self) -> GlyphArrays:
        return GlyphArrays(*[column.copy() for column in astuple(self)])

    def take(self, which: Indices | Mask) -> GlyphArrays:
        return GlyphArrays(*[column[which] for column in astuple(self)])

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


def in_frame(columns: GlyphColumns, sizes: Floats, frame: Frame) -> GlyphArrays:
    if frame.skew:
        columns = _levelled(columns, frame)
    boxes = columns.boxes
    x0, y0, x1, y1 = frame.edges(boxes[:, 0], boxes[:, 1], boxes[:, 2], boxes[:, 3])
    baselines = frame.baselines(columns.baselines)
    marks = columns.styles, columns.mcids, columns.flags
    return GlyphArrays(
        columns.codes, x0.copy(), x1.copy(), baselines, sizes, *marks, y0, y1, np.zeros(len(x0), np.int32)
    )


def _levelled(columns: GlyphColumns, frame: Frame) -> GlyphColumns:
    """Text that was typed onto a scan is level already, so each line of it moves as its first glyph does."""
    boxes = np.stack(frame.levelled(*columns.boxes.T), 1)
    moves = (boxes[:, :2] + boxes[:, 2:] - columns.boxes[:, :2] - columns.boxes[:, 2:]) / 2
    typed = columns.flags & GlyphFlag.RECOGNISED == 0
    leads = ~typed | (np.diff(columns.baselines, prepend=np.inf) != 0)
    moves = moves[leads.nonzero()[0][leads.cumsum() - 1]]
    boxes[typed] = columns.boxes[typed] + np.tile(moves[typed], 2)
    return replace(columns, boxes=boxes, baselines=columns.baselines + moves[:, 0 if frame.angle % 180 else 1])


def interlock(glyphs: GlyphArrays) -> GlyphArrays:
    """Put in order each row whose letters are set in turns, later ones into the gaps that earlier ones left."""
    new_row = glyphs.baselines[1:] != glyphs.baselines[:-1]
    backs = ((glyphs.x0[1:] < glyphs.x0[:-1]) & ~new_row).nonzero()[0]
    if not len(backs):
        return glyphs
    bounds = np.concatenate(([0], new_row.nonzero()[0] + 1, [len(glyphs)]))
    order = None
    for row in set(bounds.searchsorted(backs, "right").tolist()):
        start, end = bounds[row - 1], bounds[row]
        by_place = start + glyphs.x0[start:end].argsort(kind="stable")
        x0, x1 = glyphs.x0[by_place], glyphs.x1[by_place]
        gaps, widths = x0[1:] - x1[:-1], x1 - x0
        collide = (gaps < -MAX_KERNING_WIDTHS * np.minimum(widths[1:], widths[:-1])) & (x0[1:] != x0[:-1])
        filled = (np.diff(by_place) < 0) & (np.abs(gaps) < MAX_KERN_EM * glyphs.sizes[start])
        if filled.any() and not collide.any():
            order = np.arange(len(glyphs)) if order is None else order
            order[start:end] = by_place
    return glyphs if order is None else glyphs.take(order)


def fill_circles(glyphs: GlyphArrays) -> GlyphArrays:
    """Make one sign of a circle and the letter that is printed in it, as TeX sets © and ®."""
    circles = (glyphs.codes == _CIRCLE).nonzero()[0].tolist()
    letters = {at: letter for at in circles if (letter := _letter_under(glyphs, at)) is not None}
    letters = {at: letter for at, letter in letters.items() if chr(glyphs.codes[letter]) in _CIRCLED}
    if not letters:
        return glyphs
    glyphs, kept = glyphs.copy(), np.ones(len(glyphs), np.bool_)
    for circle, letter in letters.items():
        glyphs.codes[circle] = ord(_CIRCLED[chr(glyphs.codes[letter])])
        glyphs.styles[circle], glyphs.flags[circle] = glyphs.styles[letter], glyphs.flags[min(circle, letter)]
        kept[letter] = False
    return glyphs.take(kept)


def attach_accents(glyphs: GlyphArrays) -> GlyphArrays:
    """Turn each accent that is printed over a neighbouring letter into a combining mark after it."""
    accents = _IS_ACCENT.take(glyphs.codes, mode="clip").nonzero()[0].tolist()
    bases = {at: base for at in accents if not glyphs.formulas[at] and (base := _letter_under(glyphs, at)) is not None}
    if not bases:
        return glyphs
    glyphs = glyphs.copy()
    places = np.arange(len(glyphs), dtype=np.float64)
    for accent, base in bases.items():
        if base == accent + 1:
            glyphs.flags[base] = glyphs.flags[accent]
        glyphs.codes[accent] = _ACCENTS[int(glyphs.codes[accent])]
        for column in (glyphs.x0, glyphs.x1, glyphs.baselines, glyphs.sizes, glyphs.styles, glyphs.mcids):
            column[accent] = column[base]
        glyphs.flags[accent] = 0
        places[accent] = base + 0.5
    return glyphs.take(places.argsort(kind="stable"))


def _letter_under(glyphs: GlyphArrays, accent: int) -> int | None:
    """The letter that an accent or a circle is printed on."""
    start, end = max(accent - MAX_ACCENT_DELAY_GLYPHS, 0), accent + MAX_LIGATURE_LETTERS
    middle = (glyphs.x0[accent] + glyphs.x1[accent]) / 2
    same_row = np.abs(glyphs.baselines[start:end] - glyphs.baselines[accent]) < ROW_REACH_EM * glyphs.sizes[accent]
    under = (same_row & (glyphs.x0[start:end] < middle) & (middle < glyphs.x1[start:end])).nonzero()[0] + start
    letters = [
        i
        for i in under.tolist()
        if unicodedata.category(chr(glyphs.codes[i])) in ("Ll", "Lu") and not glyphs.formulas[i]
    ]
    return min(letters, key=lambda index: abs(index - accent), default=None)
