"""Decide from the gaps between glyphs where words and line fragments begin."""

from __future__ import annotations

from statistics import median

import numpy as np

from afpdf.model.evidence import GlyphFlag
from afpdf.organizer.geometry.measures import MOST, POSTER_TYPE
from afpdf.organizer.lexicon.writing_systems import (
    FIRST_IDEOGRAPH,
    MIN_IDEOGRAPHIC_SPACE_EM,
    Script,
    written_in,
)
from afpdf.organizer.sheets.glyphs import GlyphArrays, Mask, leaves_row, stretch_ends
from afpdf.organizer.types.frame import Floats
from afpdf.organizer.types.line import MIN_SPACE_EM

# Wider than all but the loosest word spaces, and narrower than column gutters and most gaps between cells.
FRAGMENT_GAP_EM = 0.8
# Stacked scripts and accents step back by less than an em; a new line or cell steps back further.
MAX_STEP_BACK_EM = 1.2
# A far larger glyph whose baseline is this far from the next one's is a drop capital and not a base with its script.
MIN_CAPITAL_DROP_EM = 0.35
# A space character whose advance is cancelled, as some producers write after a ligature, leaves less than this.
MIN_PRINTED_SPACE_EM = 0.04
# In scripts whose glyph boxes say little, a file that types its spaces is believed, short of a gap this wide.
MIN_UNTYPED_SPACE_EM = (0.2, 0.5)  # Arabic, Indic
# Text is letter-spaced when this share of its letter gaps are as wide as a thin space.
MIN_TRACKED_SHARE = 0.75
MIN_TRACKING_EM = 0.06
MIN_TRACKED_GLYPHS = 4
# Spread-out text is words if most of it is letters. With typed spaces it needs this share of them,
# since single-letter symbols are set that way too.
MIN_TYPED_LETTER_SHARE = 0.8
# A listing may centre each word in cells that are wider than its glyphs, by up to the first. A space is an empty cell.
MAX_CELL_PADDING_EM, MIN_EMPTY_CELL_EM = 0.15, 0.4
# The glyphs of a monospace font differ in width by less than this share.
MAX_WIDTH_SPREAD = 0.05

# The ideographs proper, without the kana and punctuation before them and the full-width forms after.
_HAN = range(0x3400, 0xFE00)


def boundaries(glyphs: GlyphArrays, scripts: int) -> tuple[Mask, Mask]:
    """Which glyphs start a fragment, and which have a space before them. `scripts` are those of their page."""
    if not len(glyphs.codes):
        return np.zeros(0, np.bool_), np.zeros(0, np.bool_)
    em = np.maximum(glyphs.sizes[1:], glyphs.sizes[:-1])
    gaps = np.zeros(len(glyphs.codes), np.float32)
    np.divide(glyphs.x0[1:] - glyphs.x1[:-1], em, out=gaps[1:])
    starts = _fragment_starts(glyphs, gaps, em)
    printed = (glyphs.flags & GlyphFlag.SPACE_BEFORE).astype(np.bool_)
    spaces = _word_spaces(glyphs, gaps, starts, printed)
    if scripts & Script.JOINED and (joined := written_in(Script.JOINED, glyphs.codes))[printed].any():
        least = np.where(written_in(Script.RIGHT_TO_LEFT, glyphs.codes), *MIN_UNTYPED_SPACE_EM)
        spaces = np.where(joined & np.roll(joined, 1), printed | (gaps > least), spaces)
    if scripts & Script.IDEOGRAPHIC:
        spaces &= printed | ~_spread_ideographs(glyphs, gaps)
    return starts, spaces & ~starts


def _fragment_starts(glyphs: GlyphArrays, gaps: Floats, em: Floats) -> Mask:
    starts = gaps > FRAGMENT_GAP_EM
    starts[0] = True
    starts[1:] |= glyphs.x0[1:] < glyphs.x0[:-1] - MAX_STEP_BACK_EM * em
    # Most glyphs keep the baseline, and most that leave it have started a fragment already.
    before = ((glyphs.baselines[1:] != glyphs.baselines[:-1]) & ~starts[1:]).nonzero()[0]
    if len(before):
        after, em = before + 1, em[before]
        step = np.abs(glyphs.baselines[after] - glyphs.baselines[before])
        smaller = np.minimum(glyphs.sizes[after], glyphs.sizes[before])
        at_capital = (em > POSTER_TYPE * smaller) & (step > MIN_CAPITAL_DROP_EM * em)
        starts[after] = leaves_row(step, em, smaller) | at_capital
    return starts


def _spread_ideographs(glyphs: GlyphArrays, gaps: Floats) -> Mask:
    """The gaps beside ideographs that justification explains."""
    beside = written_in(Script.IDEOGRAPHIC, glyphs.codes)
    beside[1:] |= beside[:-1].copy()
    neighbouring_gaps = np.maximum(np.roll(gaps, 1), np.roll(gaps, -1)).clip(0)
    han = (glyphs.codes >= _HAN.start) & (glyphs.codes < _HAN.stop)
    set_off = han & np.roll(han, 1) & (gaps > neighbouring_gaps + MIN_IDEOGRAPHIC_SPACE_EM / 2)
    spread: Mask = beside & ~set_off & (gaps <= MIN_IDEOGRAPHIC_SPACE_EM)
    return spread


def _word_spaces(glyphs: GlyphArrays, gaps: Floats, starts: Mask, printed: Mask) -> Mask:
    """The gaps that are wider than the letter spacing of their stretch of type."""
    cuts = starts.copy()
    cuts[1:] |= glyphs.styles[1:] != glyphs.styles[:-1]
    firsts = cuts.nonzero()[0]
    counts = stretch_ends(firsts, len(cuts)) - firsts
    tight = (np.abs(gaps) <= MIN_TRACKING_EM).astype(np.float32)
    tight[firsts] = 0
    tight_counts = np.add.reduceat(tight, firsts).astype(np.float64)
    tracking = np.add.reduceat(gaps * tight, firsts) / np.maximum(tight_counts, 1)
    letter_spacing = tracking.repeat(counts)
    letter_spacing[firsts] = 0
    excess = gaps - letter_spacing
    spaces: Mask = excess > MIN_SPACE_EM
    # Where a file types its spaces, a small gap without one is a glyph that is wider than its font says.
    small = (spaces & ~printed & (excess <= MIN_SPACE_EM + MIN_TRACKING_EM)).nonzero()[0]
    if len(small):
        typed = np.logical_or.reduceat(printed & ~cuts, firsts)[firsts.searchsorted(small, "right") - 1]
        spaces[small] = ~typed | cuts[small] | (glyphs.flags[small] & GlyphFlag.GAP_BEFORE != 0)
    spaces |= (excess > MIN_PRINTED_SPACE_EM) & printed
    loose = (counts >= MIN_TRACKED_GLYPHS) & (tight_counts <= (1 - MIN_TRACKED_SHARE) * (counts - 1))
    for at in loose.nonzero()[0].tolist():
        _close_letter_spacing(glyphs, slice(firsts[at], firsts[at] + counts[at]), gaps, printed, spaces)
    return spaces


def _close_letter_spacing(glyphs: GlyphArrays, stretch: slice, gaps: Floats, printed: Mask, spaces: Mask) -> None:
    """In letter-spaced words, keep only the spaces that are wider than the spacing."""
    inner = slice(stretch.start + 1, stretch.stop)
    if np.count_nonzero(gaps[inner] > MIN_TRACKING_EM) < MIN_TRACKED_SHARE * (inner.stop - inner.start):
        return
    spacing, widths = median(gaps[inner].tolist()), glyphs.x1[stretch] - glyphs.x0[stretch]
    if spacing < MAX_CELL_PADDING_EM and widths.max() - widths.min() < MAX_WIDTH_SPREAD * widths[0]:
        spaces[inner] &= printed[inner] | (gaps[inner] > MIN_EMPTY_CELL_EM)
        return
    text = "".join(map(chr, glyphs.codes[stretch].tolist()))
    typed = np.count_nonzero(printed[inner]) > MIN_TRACKED_SHARE * (len(text) - 1)
    if _could_be_words(text, typed=bool(typed)):
        spaces[inner] = gaps[inner] > spacing + MIN_SPACE_EM
        if not typed:
            spaces[inner] |= printed[inner]


def _could_be_words(text: str, *, typed: bool) -> bool:
    if text[0] >= FIRST_IDEOGRAPH or (typed and len(text) <= MIN_TRACKED_GLYPHS):
        return False
    return sum(map(str.isalpha, text)) >= (MIN_TYPED_LETTER_SHARE if typed else MOST) * len(text)
