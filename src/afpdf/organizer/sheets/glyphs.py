"""Glyphs in reading coordinates, cleaned of overprints, loose accents and letters set out of turn."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from itertools import compress, product

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

from afpdf.model.evidence import GlyphColumns
from afpdf.organizer.types.frame import Floats, Frame
from afpdf.organizer.types.line import MAX_KERN_EM, ROW_REACH_EM

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A second impression that fakes bold is offset by a small part of the glyph, a repeated letter by all of it.
MAX_OVERPRINT_SHIFT_WIDTHS = 0.3
MAX_OVERPRINT_RISE_EM = 0.12
# A shadow lies further off, by more than a narrow letter's width. Its shift shows in that this many letters share it,
# each of which still covers this share of its twin's width.
MAX_SHADOW_SHIFT_EM = 0.2
MIN_SHADOWED_LETTERS = 3
MIN_SHADOWED_WIDTHS = 0.5
# Shifts are the same to within this.
SHIFT_STEP_PT = 0.05
# The shadow of a doubled letter may lie beyond the next, so a twin is up to this many like glyphs away.
MAX_TWIN_DISTANCE = 3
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
_IS_ACCENT = np.zeros(max(_ACCENTS) + 2, np.bool_)
_IS_ACCENT[list(_ACCENTS)] = True


class GlyphArrays(Struct):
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
    boxes = columns.boxes
    x0, _, x1, _ = frame.edges(boxes[:, 0], boxes[:, 1], boxes[:, 2], boxes[:, 3])
    baselines = frame.baselines(columns.baselines)
    return GlyphArrays(
        columns.codes, x0.copy(), x1.copy(), baselines, sizes, columns.styles, columns.mcids, columns.flags
    )


def overprints(glyphs: GlyphArrays) -> tuple[Indices, Indices]:
    """The glyphs that repeat another in the same place or as its shadow, and the ones they repeat."""
    order = _like_next_to_like(glyphs)
    x0, codes = glyphs.x0.take(order), glyphs.codes.take(order)
    near = np.abs(x0[1:] - x0[:-1]) < MIN_SHADOWED_WIDTHS * (glyphs.x1.take(order) - x0)[1:]
    if not (near & (codes[1:] == codes[:-1])).any():
        return order[:0], order[:0]
    steps = range(1, MAX_TWIN_DISTANCE + 1)
    pairs = np.concatenate([np.stack((order[:-n], order[n:]))[:, codes[:-n] == codes[n:]] for n in steps], 1)
    first, second = pairs.min(axis=0), pairs.max(axis=0)
    along, across = glyphs.x0[second] - glyphs.x0[first], glyphs.baselines[second] - glyphs.baselines[first]
    sizes, widths = glyphs.sizes[first], glyphs.x1[first] - glyphs.x0[first]
    ligature = (second - first < MAX_LIGATURE_LETTERS) & (along == 0) & (across == 0)
    alike = (sizes == glyphs.sizes[second]) & ~ligature
    close = alike & (np.abs(along) < MAX_OVERPRINT_SHIFT_WIDTHS * widths)
    close &= np.abs(across) < MAX_OVERPRINT_RISE_EM * sizes
    shadow = alike & (np.maximum(np.abs(along), np.abs(across)) < MAX_SHADOW_SHIFT_EM * sizes)
    covering = np.abs(along) < MIN_SHADOWED_WIDTHS * widths
    signs = np.sign(np.where(across == 0, along, across))
    shadow[shadow] = _is_common(
        (np.stack((along, across)) * signs)[:, shadow], glyphs.codes[first[shadow]], covering[shadow]
    )
    # PDFium may deliver a few letters before their shadows and the rest after. One print is kept whole.
    turned = shadow & (glyphs.styles[first] != glyphs.styles[second])
    turned &= signs == (-1 if signs[turned].sum() >= 0 else 1)
    first, second = np.where(turned, second, first), np.where(turned, first, second)
    # The shadow of one letter may fall close to the next, which is then no second print of it.
    shadowed = np.zeros(len(glyphs), np.bool_)
    shadowed[first[shadow]] = shadowed[second[shadow]] = True
    real = shadow | (close & ~(shadowed[first] & shadowed[second]))
    return second[real], first[real]


def _is_common(offsets: Floats, codes: NDArray[np.uint32], telling: Mask) -> Mask:
    """Which shifts are shared by several different letters among the `telling` ones."""
    shifts = list(zip(*(offsets / SHIFT_STEP_PT).round().tolist(), strict=True))
    letters: dict[tuple[float, ...], set[int]] = defaultdict(set)
    for (x, y), code in set(compress(zip(shifts, codes.tolist(), strict=True), telling)):
        for near in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            letters[near].add(code)
    return np.array([len(letters[shift]) >= MIN_SHADOWED_LETTERS for shift in shifts], np.bool_)


def interlock(glyphs: GlyphArrays) -> GlyphArrays:
    """Put in order each row whose letters are set in turns, later ones into the gaps that earlier ones left."""
    same_row = glyphs.baselines[1:] == glyphs.baselines[:-1]
    backs = (same_row & (glyphs.x0[1:] < glyphs.x0[:-1])).nonzero()[0]
    if not len(backs):
        return glyphs
    bounds = np.concatenate(([0], (~same_row).nonzero()[0] + 1, [len(glyphs)]))
    order = np.arange(len(glyphs))
    for row in set(bounds.searchsorted(backs, "right").tolist()):
        start, end = bounds[row - 1], bounds[row]
        by_place = start + glyphs.x0[start:end].argsort(kind="stable")
        x0, x1 = glyphs.x0[by_place], glyphs.x1[by_place]
        gaps, widths = x0[1:] - x1[:-1], x1 - x0
        collide = (gaps < -MAX_KERNING_WIDTHS * np.minimum(widths[1:], widths[:-1])) & (x0[1:] != x0[:-1])
        filled = (np.diff(by_place) < 0) & (np.abs(gaps) < MAX_KERN_EM * glyphs.sizes[start])
        if filled.any() and not collide.any():
            order[start:end] = by_place
    return glyphs.take(order)


def attach_accents(glyphs: GlyphArrays) -> GlyphArrays:
    """Turn each accent that is printed over a neighbouring letter into a combining mark after it."""
    accents = _IS_ACCENT.take(glyphs.codes, mode="clip").nonzero()[0].tolist()
    if not accents:
        return glyphs
    glyphs = GlyphArrays(*[column.copy() for column in astuple(glyphs)])
    places = np.arange(len(glyphs), dtype=np.float64)
    for accent in accents:
        base = _letter_under(glyphs, accent)
        if base is None:
            continue
        if base == accent + 1:
            glyphs.flags[base] = glyphs.flags[accent]
        glyphs.codes[accent] = _ACCENTS[int(glyphs.codes[accent])]
        for column in (glyphs.x0, glyphs.x1, glyphs.baselines, glyphs.sizes, glyphs.styles, glyphs.mcids):
            column[accent] = column[base]
        glyphs.flags[accent] = 0
        places[accent] = base + 0.5
    return glyphs.take(places.argsort(kind="stable"))


def _letter_under(glyphs: GlyphArrays, accent: int) -> int | None:
    """The letter that an accent sits on."""
    start, end = max(accent - MAX_ACCENT_DELAY_GLYPHS, 0), accent + MAX_LIGATURE_LETTERS
    middle = (glyphs.x0[accent] + glyphs.x1[accent]) / 2
    same_row = np.abs(glyphs.baselines[start:end] - glyphs.baselines[accent]) < ROW_REACH_EM * glyphs.sizes[accent]
    under = (same_row & (glyphs.x0[start:end] < middle) & (middle < glyphs.x1[start:end])).nonzero()[0] + start
    letters = [i for i in under.tolist() if unicodedata.category(chr(glyphs.codes[i])) in ("Ll", "Lu")]
    return min(letters, key=lambda index: abs(index - accent), default=None)


def _like_next_to_like(glyphs: GlyphArrays) -> Indices:
    """The glyphs by band of close baselines, then character, then quarter point along the line.

    The keys are cut to 16 bits, which numpy sorts in linear time.
    """
    if not len(glyphs):
        return np.arange(0)
    firsts = np.concatenate(([0], (glyphs.baselines[1:] != glyphs.baselines[:-1]).nonzero()[0] + 1))
    downwards = glyphs.baselines[firsts].argsort()
    heights, sizes = glyphs.baselines[firsts[downwards]], glyphs.sizes[firsts[downwards]]
    bands = np.zeros(len(firsts), np.uint16)
    bands[downwards[1:]] = (heights[1:] - heights[:-1] > MAX_SHADOW_SHIFT_EM * sizes[1:]).cumsum()
    bands, places = bands.repeat(stretch_ends(firsts, len(glyphs)) - firsts), (glyphs.x0 * 4).astype(np.int64)
    return np.lexsort((places.astype(np.uint16), glyphs.codes.astype(np.uint16), bands))
