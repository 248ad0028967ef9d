"""Glyphs in reading coordinates, cleaned of the tricks of printing: overprints, loose accents and visual order."""

from __future__ import annotations

import unicodedata

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from afpdf.model.evidence import GlyphColumns, GlyphFlag
from afpdf.organizer.sheets.frame import Floats, Frame
from afpdf.organizer.text.scripts import right_to_left

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A second impression that fakes bold is offset by a small part of the glyph, a repeated letter by all of it.
MAX_OVERPRINT_SHIFT_WIDTHS = 0.3
MAX_OVERPRINT_RISE_EM = 0.12
# Scripts shift the baseline by up to half an em, and the next line is at least most of an em away.
MAX_BASELINE_STEP_EM = 0.6
# A smaller glyph may be lifted further, by this share of the difference in size.
MAX_SCRIPT_LIFT = 0.3

_BRACKETS = ("([{«", ")]}»")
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
        return GlyphRun(*(getattr(self, name)[which] for name in self.__struct_fields__))

    def row_starts(self) -> Mask:
        """Which glyphs are not on the row of the glyph before them."""
        starts = np.ones(len(self), np.bool_)
        step = np.abs(self.baselines[1:] - self.baselines[:-1])
        larger, smaller = np.maximum(self.sizes[1:], self.sizes[:-1]), np.minimum(self.sizes[1:], self.sizes[:-1])
        starts[1:] = step > MAX_BASELINE_STEP_EM * larger + MAX_SCRIPT_LIFT * np.minimum(larger - smaller, larger / 3)
        return starts


def in_frame(columns: GlyphColumns, sizes: Floats, frame: Frame) -> GlyphRun:
    x0, _, x1, _ = frame.edges(*np.ascontiguousarray(columns.boxes.T))
    baselines = frame.baselines(columns.baselines)
    return GlyphRun(columns.codes, x0, x1, baselines, sizes, columns.styles, columns.mcids, columns.flags)


def overprints(run: GlyphRun) -> tuple[Indices, Indices]:
    """The glyphs that repeat another in the same place, and the ones they repeat."""
    # One sort by band of 4 pt, character and position, packed with the index: sorting values is faster than argsort.
    bands, places = (run.baselines * 0.25).astype(np.int64) & 0x3FF, (run.x0 * 4).astype(np.int64) & 0x7FFF
    keys = ((bands << 14 | run.codes & 0x3FFF) << 15 | places) << 24 | np.arange(len(run))
    order = np.sort(keys) & 0xFFFFFF
    x0, codes = run.x0[order], run.codes[order]
    near = np.abs(x0[1:] - x0[:-1]) < MAX_OVERPRINT_SHIFT_WIDTHS * (run.x1[order][1:] - x0[1:])
    hits = np.flatnonzero(near & (codes[1:] == codes[:-1]))
    a, b = order[hits], order[hits + 1]
    first, second = np.minimum(a, b), np.maximum(a, b)
    ligature = (second - first <= 2) & (run.x0[a] == run.x0[b]) & (run.baselines[a] == run.baselines[b])
    level = np.abs(run.baselines[a] - run.baselines[b]) < MAX_OVERPRINT_RISE_EM * run.sizes[a]
    real = level & ~ligature & (run.sizes[a] == run.sizes[b])
    return second[real], first[real]


def attach_accents(run: GlyphRun) -> GlyphRun:
    """Turn each accent that is printed over a neighbouring letter into a combining mark after it."""
    accents = np.flatnonzero(_IS_ACCENT.take(run.codes, mode="clip")).tolist()
    if not accents:
        return run
    run = run.take(np.arange(len(run)))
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
    return run.take(np.argsort(places, kind="stable"))


def _letter_under(run: GlyphRun, accent: int) -> int | None:
    """The letter that an accent sits on. PDFium may deliver the accent up to a line's length after it."""
    start, end = max(accent - 120, 0), accent + 3
    middle = (run.x0[accent] + run.x1[accent]) / 2
    level = np.abs(run.baselines[start:end] - run.baselines[accent]) < 0.5 * run.sizes[accent]
    under = np.flatnonzero(level & (run.x0[start:end] < middle) & (middle < run.x1[start:end])) + start
    letters = [i for i in under.tolist() if unicodedata.category(chr(run.codes[i])) in ("Ll", "Lu")]
    return min(letters, key=lambda index: abs(index - accent), default=None)


def has_right_to_left(run: GlyphRun) -> bool:
    return bool(right_to_left(run.codes).any())


def in_printed_order(run: GlyphRun, *, every_row: bool) -> GlyphRun:
    """Sort rows with right-to-left text by position, since files store them in either order or a mix of both."""
    rows = np.cumsum(run.row_starts().astype(np.intp))
    mixed = np.isin(rows, rows[right_to_left(run.codes)]) | every_row
    run = _marks_on_their_letters(run, rows)
    order = np.lexsort((np.where(mixed, run.x0 + run.x1, 0), rows))
    spaced = (run.flags & GlyphFlag.SPACE_BEFORE).astype(np.bool_) & mixed
    run.flags[mixed] &= ~np.uint16(GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE)
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    after = np.flatnonzero(spaced[1:] & (np.abs(np.diff(place)) == 1)) + 1
    run = run.take(order)
    run.flags[np.maximum(place[after], place[after - 1])] |= GlyphFlag.SPACE_BEFORE
    _turn_brackets(run, from_right=every_row)
    return run


def _turn_brackets(run: GlyphRun, *, from_right: bool) -> None:
    """Files name a bracket in right-to-left text by its shape or by its role. Those before words should open."""
    rtl = right_to_left(run.codes)
    before, after = np.roll(rtl, 1), np.roll(rtl, -1)
    spaced = run.x0 - np.roll(run.x1, 1) > 0.1 * run.sizes
    leads = after & (spaced | run.row_starts()) & ~np.roll(spaced, -1)
    opening, closing = (np.isin(run.codes, list(map(ord, chars))) for chars in _BRACKETS)
    if (np.count_nonzero(closing & leads) > np.count_nonzero(opening & leads)) == from_right:
        latin = ((run.codes | 0x20) >= ord("a")) & ((run.codes | 0x20) <= ord("z"))
        in_latin = np.roll(latin, 1) & np.roll(latin, -1)
        turned = (opening | closing) & (before | after | (from_right & ~in_latin))
        mirror = str.maketrans("".join(_BRACKETS), "".join(reversed(_BRACKETS)))
        run.codes[turned] = [mirror[code] for code in run.codes[turned].tolist()]


def _marks_on_their_letters(run: GlyphRun, rows: Indices) -> GlyphRun:
    """Give each combining mark the box of its letter and the place after it, so that sorting keeps them together."""
    run = run.take(np.arange(len(run)))
    marks = np.array([unicodedata.category(chr(code)) == "Mn" for code in run.codes.tolist()])
    places = np.arange(len(run), dtype=np.float64)
    for mark in np.flatnonzero(marks).tolist():
        start, end = max(mark - 3, 0), mark + 4
        letters = np.flatnonzero(~marks[start:end] & (rows[start:end] == rows[mark])) + start
        if len(letters):
            distances = np.abs(run.x0[letters] + run.x1[letters] - run.x0[mark] - run.x1[mark])
            base = letters[len(letters) - 1 - distances[::-1].argmin()]
            for column in (run.x0, run.x1, run.baselines, run.styles):
                column[mark] = column[base]
            places[mark] = base + 0.5
    return run.take(np.argsort(places, kind="stable"))
