"""Set aside the text that a reader does not see, with the reason."""

from __future__ import annotations

import numpy as np

from afpdf.model.article import Hidden, HiddenReason, Region, Run
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Page
from afpdf.model.geometry import Box, union
from afpdf.organizer.sheets.directions import select
from afpdf.organizer.sheets.glyphs import Indices

_REASONS: dict[int, HiddenReason] = {
    GlyphFlag.LAYER_OFF: "layer_off",
    GlyphFlag.OFF_PAGE: "off_page",
    GlyphFlag.CLIPPED: "clipped",
    GlyphFlag.INVISIBLE: "invisible",
    GlyphFlag.COVERED: "covered",
    GlyphFlag.BLENDED: "blended",
}


def hidden_blocks(page: Page, columns: GlyphColumns, which: Indices, reason: HiddenReason) -> list[Hidden]:
    found = loose_text(page, columns, which)
    return [Hidden(regions=[region], runs=[Run(text)], reason=reason) for region, text in found]


def loose_text(page: Page, columns: GlyphColumns, which: Indices) -> list[tuple[Region, str]]:
    """Each stretch of consecutive glyphs as text, with the spaces that the engine saw."""
    found = []
    for stretch in np.split(which, np.flatnonzero(np.diff(which) > 1) + 1) if len(which) else ():
        spaced = (columns.flags[stretch] & (GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE)).tolist()
        pairs = zip(spaced, columns.codes[stretch].tolist(), strict=True)
        text = "".join([" " + chr(code) if space else chr(code) for space, code in pairs]).lstrip(" ")
        box = union(map(Box._make, columns.boxes[stretch].tolist()))
        found.append((Region(page.number, Box(*(round(edge, 2) for edge in box)), 0, len(text)), text))
    return found


def take_hidden(page: Page, *, remove_hidden: bool) -> tuple[GlyphColumns, list[Hidden]]:
    """The glyphs to read, and the text of the others."""
    columns = page.glyphs.columns()
    if page.status == "unreadable_text":
        return select(columns, np.arange(0)), hidden_blocks(page, columns, np.arange(len(page.glyphs)), "unreadable")
    hidden: list[Hidden] = []
    present = int(np.bitwise_or.reduce(columns.flags)) if remove_hidden else 0
    for flag, reason in _REASONS.items():
        if present & flag:
            hidden += hidden_blocks(page, columns, np.flatnonzero(columns.flags & flag), reason)
            columns = select(columns, np.flatnonzero(columns.flags & flag == 0))
    return columns, hidden
