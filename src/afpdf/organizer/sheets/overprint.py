"""Second prints that PDFium left in the evidence, glyph by glyph. `model.overprint` says what they mean."""

from __future__ import annotations

from collections import defaultdict
from itertools import compress, product

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from afpdf.model.overprint import MAX_BOLD_SHIFT_EM, MAX_SHADOW_SHIFT_EM, makes_bold
from afpdf.organizer.sheets.glyphs import MAX_LIGATURE_LETTERS, GlyphArrays, Indices, Mask, stretch_ends
from afpdf.organizer.types.frame import Floats
from afpdf.organizer.types.line import FontStyle

# A second print that fakes bold is offset by a small part of the glyph, a repeated letter by all of it.
MAX_OVERPRINT_SHIFT_WIDTHS = 0.3
# A shadow lies further off, by more than a narrow letter's width. Its shift shows in that this many letters share it,
# each of which still covers this share of its original's width.
MIN_SHADOWED_LETTERS = 3
MIN_SHADOWED_WIDTHS = 0.5
# Shifts are the same to within this.
SHIFT_STEP_PT = 0.05
# The shadow of a doubled letter may lie beyond the next, so two prints are up to this many like glyphs apart.
MAX_GLYPHS_APART = 3


def without_overprints(
    glyphs: GlyphArrays, fonts: list[FontStyle], repeats: Indices, originals: Indices
) -> tuple[GlyphArrays, list[FontStyle]]:
    """Drop the second prints, and give a bold font to the originals that they thicken."""
    shifts = np.hypot(
        glyphs.x0[repeats] - glyphs.x0[originals], glyphs.baselines[repeats] - glyphs.baselines[originals]
    )
    colours = np.array([font.rgb for font in fonts])
    alike = colours[glyphs.styles[repeats]] == colours[glyphs.styles[originals]]
    pairs = zip((shifts / glyphs.sizes[originals]).tolist(), alike.tolist(), strict=True)
    thickened = originals[[makes_bold(shift_em, same_colour=same) for shift_em, same in pairs]]
    glyphs = replace(glyphs, styles=glyphs.styles.copy())
    glyphs.styles[thickened] += len(fonts)  # once each, however often an index comes
    keep = np.ones(len(glyphs), np.bool_)
    keep[repeats] = False
    return glyphs.take(keep), [*fonts, *(replace(font, bold=True) for font in fonts)]


def find_overprints(glyphs: GlyphArrays) -> tuple[Indices, Indices]:
    """The glyphs that repeat another in the same place or as its shadow, and the ones they repeat."""
    order = _suspects(glyphs)
    if not len(order):
        return order, order
    steps, codes = range(1, MAX_GLYPHS_APART + 1), glyphs.codes[order]
    pairs = np.concatenate([np.stack((order[:-n], order[n:]))[:, codes[:-n] == codes[n:]] for n in steps], 1)
    first, second = pairs.min(axis=0), pairs.max(axis=0)
    along, across = glyphs.x0[second] - glyphs.x0[first], glyphs.baselines[second] - glyphs.baselines[first]
    sizes, widths = glyphs.sizes[first], glyphs.x1[first] - glyphs.x0[first]
    ligature = (second - first < MAX_LIGATURE_LETTERS) & (along == 0) & (across == 0)
    alike = (sizes == glyphs.sizes[second]) & ~ligature
    close = alike & (np.abs(along) < MAX_OVERPRINT_SHIFT_WIDTHS * widths)
    close &= np.abs(across) < MAX_BOLD_SHIFT_EM * sizes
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


def _suspects(glyphs: GlyphArrays) -> Indices:
    """The glyphs that lie near one of their character, like next to like. None, if all are pairs as in "ff"."""
    reach = np.maximum(MAX_OVERPRINT_SHIFT_WIDTHS * (glyphs.x1 - glyphs.x0), MAX_SHADOW_SHIFT_EM * glyphs.sizes)
    crowded, bands = _in_crowded_bands(glyphs, reach)
    if not len(crowded):
        return crowded
    quarters = (glyphs.x0[crowded] * 4).astype(np.int64)
    # The keys are cut to 16 bits, which numpy sorts in linear time.
    order = crowded[np.lexsort([key.astype(np.uint16) for key in (quarters, glyphs.codes[crowded], bands)])]
    x0, codes = glyphs.x0.take(order), glyphs.codes.take(order)
    shifts = np.abs(x0[1:] - x0[:-1])
    twins = ((shifts < reach.take(order[1:])) & (codes[1:] == codes[:-1])).nonzero()[0]
    places = sorted({*twins.tolist(), *(twins + 1).tolist()})
    are_pairs = len(places) == 2 * len(twins) and not shifts[twins].any()
    return order[:0] if are_pairs and (order[twins + 1] == order[twins] + 1).all() else order[places]


def _is_common(offsets: Floats, codes: NDArray[np.uint32], telling: Mask) -> Mask:
    """Which shifts are shared by several different letters among the `telling` ones."""
    shifts = list(zip(*(offsets / SHIFT_STEP_PT).round().tolist(), strict=True))
    letters: dict[tuple[float, ...], set[int]] = defaultdict(set)
    for (x, y), code in set(compress(zip(shifts, codes.tolist(), strict=True), telling)):
        for near in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            letters[near].add(code)
    return np.array([len(letters[shift]) >= MIN_SHADOWED_LETTERS for shift in shifts], np.bool_)


def _in_crowded_bands(glyphs: GlyphArrays, reach: Floats) -> tuple[Indices, Indices]:
    """The glyphs of each band of close baselines in which some lie within reach of each other, and their bands.

    That is rare, and shows without a sort of the glyphs: the stretches in which they advance would have to overlap.
    """
    x0, baselines, nothing = glyphs.x0, glyphs.baselines, np.zeros(0, np.intp)
    if not len(x0):
        return nothing, nothing
    advances = x0[1:] - x0[:-1]
    cuts = np.empty(len(x0), np.bool_)
    cuts[0], cuts[1:] = True, (baselines[1:] != baselines[:-1]) | ((advances < reach[1:]) & (advances != 0))
    cuts[MAX_LIGATURE_LETTERS:] |= x0[MAX_LIGATURE_LETTERS:] == x0[:-MAX_LIGATURE_LETTERS]
    firsts = cuts.nonzero()[0]
    ends = stretch_ends(firsts, len(x0))
    downwards = baselines[firsts].argsort()
    highest = firsts[downwards]
    heights = baselines[highest]
    bands = np.zeros(len(firsts), np.intp)
    bands[downwards[1:]] = (heights[1:] - heights[:-1] > MAX_SHADOW_SHIFT_EM * glyphs.sizes[highest[1:]]).cumsum()
    lefts, lasts = x0[firsts], ends - 1
    order = np.lexsort((lefts, bands))
    rights, own = (x0[lasts] + reach[lasts])[order], bands[order]
    overlapping = own[1:][(own[1:] == own[:-1]) & (lefts[order[1:]] < rights[:-1])]
    if not len(overlapping):
        return nothing, nothing
    counts = (ends - firsts) * np.bincount(overlapping, minlength=len(bands)).astype(np.bool_)[bands]
    return (ends - counts.cumsum()).repeat(counts) + np.arange(counts.sum()), bands.repeat(counts)
