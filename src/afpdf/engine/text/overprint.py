"""Text that is printed twice. PDFium lists the first print only, so the second is a text object that lacks glyphs."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import Floats, Ints, Mask, distinct_rows, rows_where
from afpdf.engine.pdfium.objects import Objects
from afpdf.engine.pdfium.space import areas, has_area, intersect
from afpdf.engine.text.characters import read_characters, read_inks, text_page_with_only
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.text_objects import TextObjects
from afpdf.model.overprint import makes_bold

# PDFium compares a text object with this many before it, and a character with 7.
MAX_OBJECTS_APART = 7
# Two prints of the same text share at least this much of their boxes.
MIN_SHARED_AREA = 0.4
# A page that is printed in strips repeats a glyph in its place, to within rounding.
SAME_PLACE_PT = 0.25
# Text objects are read again on a grid of this many columns and this step, far more than PDFium takes for one place.
_GRID_COLUMNS, _GRID_STEP = 64, 500.0


class Overprints(NamedTuple):
    """Pairs of text objects."""

    firsts: Ints
    seconds: Ints

    def emboldened(self, text_objects: TextObjects) -> Mask:
        """The text objects that their second print makes bold."""
        bold = np.zeros(len(text_objects.rows), bool)
        for first, second in zip(self.firsts.tolist(), self.seconds.tolist(), strict=True):
            shift = math.dist(text_objects.origins[:, first], text_objects.origins[:, second])
            one, other = (
                text_objects.states[text_objects.state_ids[first]],
                text_objects.states[text_objects.state_ids[second]],
            )
            same_colour = one.rgba == other.rgba
            if {one.render_mode, other.render_mode} == {0, 1}:  # filled, and stroked as well
                bold[first] |= same_colour
            elif one.paints and other.paints:
                bold[first] |= makes_bold(shift / one.size_pt, same_colour=same_colour)
        return bold


def move_to_reprints(loaded: LoadedPage, text_objects: TextObjects, table: GlyphTable, hidden: Ints) -> Ints:
    """Give each `hidden` glyph to the text object that prints it best, as on a page in strips. Returns those moved."""
    lines = _lines(text_objects)
    others = np.isin(lines, lines[table.text_ids[hidden]])
    others[others] = _overlap_on_line(lines[others], loaded.objects.bounds(text_objects.rows[others]))
    hidden = hidden[others[table.text_ids[hidden]]]
    if not len(hidden):
        return hidden
    owners, codes, inks = _every_print(loaded, text_objects, rows_where(others))
    shown = areas(intersect(inks, loaded.objects.windows[text_objects.rows[owners]])) / np.maximum(areas(inks), 1e-9)
    best: dict[tuple[int, int, int], int] = {}
    order = np.lexsort((owners, shown.round(1)))  # the least clipped, and of those the topmost, comes last
    for owner, code, place in zip(owners[order].tolist(), codes[order].tolist(), _places(inks[order]), strict=True):
        for near in (place - 1, place, place + 1):
            best[lines[owner], code, near] = owner
    firsts = table.text_ids[hidden]
    keys = zip(lines[firsts].tolist(), table.codes[hidden].tolist(), _places(table.inks[hidden]), strict=True)
    table.text_ids[hidden] = [best.get(key, first) for key, first in zip(keys, firsts.tolist(), strict=True)]
    return hidden[rows_where(table.text_ids[hidden] != firsts)]


def _lines(text_objects: TextObjects) -> Ints:
    """A number for each text object, which it shares with those of its size and direction on its baseline."""
    sizes, angles = np.array([(state.size_pt, state.angle) for state in text_objects.states])[text_objects.state_ids].T
    across = np.where(angles % 180 == 0, text_objects.origins[1], text_objects.origins[0])
    sizes, angles, across = np.array((sizes / SAME_PLACE_PT, angles, across / SAME_PLACE_PT)).round().astype(np.int64)
    return distinct_rows(((sizes * 360 + angles) << 27) + across)[1]


def _overlap_on_line(lines: Ints, boxes: Floats) -> Mask:
    """Which text objects are on a line where one begins inside another."""
    order = np.lexsort((boxes[:, 1], boxes[:, 0].round(), lines))
    ahead, behind = order[1:], order[:-1]
    shared = intersect(boxes[ahead], boxes[behind])
    overlap = (lines[ahead] == lines[behind]) & ((shared[:, 2:] - shared[:, :2]).min(axis=1) > SAME_PLACE_PT)
    return np.isin(lines, lines[ahead[overlap]])


def _places(inks: Floats) -> list[int]:
    """Where glyphs are along their line, in any direction."""
    return list(((inks[:, 0] + inks[:, 1]) / SAME_PLACE_PT).round().astype(np.int64).tolist())


def _every_print(loaded: LoadedPage, text_objects: TextObjects, text_ids: Ints) -> tuple[Ints, Ints, Floats]:
    """The owner, code and ink of all glyphs of some text objects, moved apart so that PDFium drops none."""
    places = np.stack(np.divmod(np.arange(len(text_ids)), _GRID_COLUMNS), 1) * _GRID_STEP
    with text_page_with_only(loaded.handle, loaded.objects, text_objects, text_ids, places) as text_page:
        codes, glyphs, *_ = read_characters(text_page)
        if not len(glyphs):
            return glyphs, glyphs, np.zeros((0, 4))
        owners = text_objects.owners(text_page, glyphs, in_order=False)
        inks = read_inks(text_page, glyphs)
        shifts = loaded.objects.matrices(text_objects.rows)[:, 4:] - text_objects.origins.T
    return owners, codes[glyphs], loaded.space.place(inks.T) - np.tile(shifts[owners], 2)


def find_overprints(objects: Objects, text_objects: TextObjects, text_ids: Ints) -> Overprints:
    counts = np.bincount(text_ids, minlength=len(text_objects.rows))
    seconds = rows_where(counts == 0)
    if len(seconds):
        boxes = objects.bounds(text_objects.rows[seconds])
        # Most hold only spaces.
        kept = rows_where(has_area(boxes) & (objects.spans[text_objects.rows[seconds]] == 0))
        seconds, boxes = seconds[kept], boxes.take(kept, 0)
    if not len(seconds):
        return Overprints(seconds, seconds)
    earlier = rows_where(counts)
    nearby = earlier[(np.searchsorted(earlier, seconds)[:, None] - np.arange(1, MAX_OBJECTS_APART + 1)).clip(0)]
    others = objects.bounds(text_objects.rows[nearby.ravel()]).reshape(-1, MAX_OBJECTS_APART, 4)
    shares = areas(intersect(others, boxes[:, None])) / np.maximum(areas(others), areas(boxes)[:, None])
    found = shares.max(axis=1) >= MIN_SHARED_AREA
    return Overprints(nearby[np.arange(len(seconds)), shares.argmax(axis=1)][found], seconds[found])
