"""Put right-to-left text in printed order, whichever order the file keeps it in."""

from __future__ import annotations

import unicodedata

import numpy as np

from afpdf.model.evidence import GlyphFlag
from afpdf.organizer.lexicon.writing_systems import Script, code_points, written_in
from afpdf.organizer.sheets.glyphs import GlyphArrays, Indices
from afpdf.organizer.types.line import MAX_KERN_EM

# A letter carries up to three marks, which a file may keep on either side of it.
MARK_REACH_GLYPHS = 3


_BRACKETS = ("([{«", ")]}»")


def in_printed_order(glyphs: GlyphArrays, *, every_row: bool) -> GlyphArrays:
    """Sort rows with right-to-left text by position, since files store them in either order or a mix of both."""
    rows = np.cumsum(glyphs.row_starts().astype(np.intp))
    mixed = (np.bincount(rows, written_in(Script.RIGHT_TO_LEFT, glyphs.codes)) > 0)[rows] | every_row
    glyphs = _marks_on_their_letters(glyphs, rows)
    order = np.lexsort((np.where(mixed, glyphs.x0 + glyphs.x1, 0), rows))
    spaced = (glyphs.flags & GlyphFlag.SPACE_BEFORE).astype(np.bool_) & mixed
    glyphs.flags[mixed] &= ~np.uint16(GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE)
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    after = np.flatnonzero(spaced[1:] & (np.abs(np.diff(place)) == 1)) + 1
    glyphs = glyphs.take(order)
    glyphs.flags[np.maximum(place[after], place[after - 1])] |= GlyphFlag.SPACE_BEFORE
    _turn_brackets(glyphs, from_right=every_row)
    return glyphs


def _turn_brackets(glyphs: GlyphArrays, *, from_right: bool) -> None:
    """Files name a bracket in right-to-left text by its shape or by its role. Those before words should open."""
    rtl = written_in(Script.RIGHT_TO_LEFT, glyphs.codes)
    before, after = np.roll(rtl, 1), np.roll(rtl, -1)
    spaced = glyphs.x0 - np.roll(glyphs.x1, 1) > MAX_KERN_EM * glyphs.sizes
    leads = after & (spaced | glyphs.row_starts()) & ~np.roll(spaced, -1)
    opening, closing = ((glyphs.codes[:, None] == code_points(chars)).any(axis=1) for chars in _BRACKETS)
    if (np.count_nonzero(closing & leads) > np.count_nonzero(opening & leads)) == from_right:
        letters = written_in(Script.LATIN, glyphs.codes)
        in_latin = np.roll(letters, 1) & np.roll(letters, -1)
        turned = (opening | closing) & (before | after | (from_right & ~in_latin))
        mirror = str.maketrans("".join(_BRACKETS), "".join(reversed(_BRACKETS)))
        glyphs.codes[turned] = [mirror[code] for code in glyphs.codes[turned].tolist()]


def _marks_on_their_letters(glyphs: GlyphArrays, rows: Indices) -> GlyphArrays:
    """Give each combining mark the box of its letter and the place after it, so that sorting keeps them together."""
    glyphs = glyphs.take(np.arange(len(glyphs)))
    codes = glyphs.codes.tolist()
    combining = {code for code in set(codes) if unicodedata.category(chr(code)) == "Mn"}
    marks = np.array([code in combining for code in codes])
    places = np.arange(len(glyphs), dtype=np.float64)
    for mark in np.flatnonzero(marks).tolist():
        start, end = max(mark - MARK_REACH_GLYPHS, 0), mark + MARK_REACH_GLYPHS + 1
        letters = np.flatnonzero(~marks[start:end] & (rows[start:end] == rows[mark])) + start
        if len(letters):
            distances = np.abs(glyphs.x0[letters] + glyphs.x1[letters] - glyphs.x0[mark] - glyphs.x1[mark])
            base = letters[len(letters) - 1 - distances[::-1].argmin()]
            for column in (glyphs.x0, glyphs.x1, glyphs.baselines, glyphs.styles):
                column[mark] = column[base]
            places[mark] = base + 0.5
    return glyphs.take(np.argsort(places, kind="stable"))
