"""Set aside the text that a reader does not see, with the reason."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from afpdf.model.article import Hidden, HiddenReason, Region, Run
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Page
from afpdf.model.geometry import Box
from afpdf.organizer.sheets.directions import select
from afpdf.organizer.sheets.glyphs import Indices

_REASONS: dict[int, HiddenReason] = {
    GlyphFlag.LAYER_OFF: "layer_off",
    GlyphFlag.OFF_PAGE: "off_page",
    GlyphFlag.CLIPPED: "clipped",
    GlyphFlag.INVISIBLE: "invisible",
    GlyphFlag.COVERED: "covered",
    GlyphFlag.BLENDED: "blended",
    GlyphFlag.TINY: "tiny",
}
# With more than this share of its characters unknown, hardly a word in a style is whole.
MAX_UNKNOWN_SHARE = 0.3
# Up to a few words that cannot be read keep their place in a readable line, so that it shows the gap.
MAX_GAP_GLYPHS = 30


def hidden_blocks(page: Page, columns: GlyphColumns, which: Indices, reason: HiddenReason) -> list[Hidden]:
    """A block for each stretch of consecutive glyphs."""
    if not len(which):
        return []
    firsts = [0, *((which[1:] - which[:-1] > 1).nonzero()[0] + 1).tolist()]
    found = loose_text(page, select(columns, which), firsts)
    return [Hidden(regions=[region], runs=[Run(text)], reason=reason) for region, text in found]


def loose_text(page: Page, columns: GlyphColumns, firsts: list[int]) -> list[tuple[Region, str]]:
    """The glyphs from each of `firsts` to the next as text, with the spaces that the engine saw."""
    spaced = (columns.flags & (GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE)).tolist()
    pairs = zip(spaced, map(chr, columns.codes.tolist()), strict=True)
    chars = [" " + char if space else char for space, char in pairs]
    corners = np.minimum.reduceat(columns.boxes[:, :2], firsts), np.maximum.reduceat(columns.boxes[:, 2:], firsts)
    boxes = np.concatenate(corners, axis=1).tolist()
    found = []
    for edges, (start, end) in zip(boxes, pairwise([*firsts, len(chars)]), strict=True):
        text = "".join(chars[start:end]).lstrip(" ")
        found.append((Region(page.number, Box(*[round(edge, 2) for edge in edges]), 0, len(text)), text))
    return found


def take_hidden(page: Page, *, remove_hidden: bool) -> tuple[GlyphColumns, list[Hidden]]:
    """The glyphs to read, and the text of the others."""
    columns = page.glyphs.columns()
    hidden: list[Hidden] = []
    present = int(np.bitwise_or.reduce(columns.flags)) if remove_hidden else 0
    for flag, reason in _REASONS.items():
        if present & flag:
            hidden += hidden_blocks(page, columns, (columns.flags & flag != 0).nonzero()[0], reason)
            columns = select(columns, (columns.flags & flag == 0).nonzero()[0])
    if page.status == "unreadable_text" and len(columns.codes):
        unreadable = _unreadable(columns)
        hidden += hidden_blocks(page, columns, unreadable.nonzero()[0], "unreadable")
        columns = select(columns, (~unreadable).nonzero()[0])
    return columns, hidden


def _unreadable(columns: GlyphColumns) -> NDArray[np.bool_]:
    """The glyphs of the styles that cannot be read, apart from short stretches within a readable line."""
    unknown = np.bincount(columns.styles, columns.flags & GlyphFlag.UNMAPPED != 0)
    unreadable: NDArray[np.bool_] = (unknown > MAX_UNKNOWN_SHARE * np.bincount(columns.styles))[columns.styles]
    edges = [0, *((unreadable[1:] != unreadable[:-1]).nonzero()[0] + 1).tolist(), len(unreadable)]
    goes_on = [False, *(np.abs(np.diff(columns.baselines)) < 1).tolist(), False]
    for start, end in pairwise(edges):
        if end - start <= MAX_GAP_GLYPHS and (goes_on[start] or goes_on[end]):
            unreadable[start:end] = False
    return unreadable
