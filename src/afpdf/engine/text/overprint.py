"""Text that is printed twice. PDFium lists the first print only, so the second is a run that lacks glyphs."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from afpdf.engine.pdfium.loaded_page import LoadedPage
from afpdf.engine.pdfium.native import Floats, Ints, Mask, outputs, pdfium, rows_of
from afpdf.engine.pdfium.objects import Objects
from afpdf.engine.pdfium.space import areas, finite, has_area, intersect
from afpdf.engine.text.characters import read_characters, runs_alone
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.text_objects import TextObjects

# PDFium compares a text object with this many before it, and a character with 7.
LOOK_BACK = 7
# Two prints of the same text share at least this much of their boxes.
MIN_SHARED_AREA = 0.4
# A second print makes strokes thicker when it is moved by about the width of a hairline, up to that of a stem.
BOLD_SHIFT_EM = (0.002, 0.15)
# A page that is printed in strips repeats a glyph in its place, to within rounding.
SAME_PLACE_PT = 0.25
# Runs are read again on a grid of this many columns and this step, which is far more than PDFium takes for one place.
_GRID_COLUMNS, _GRID_STEP = 64, 500.0


class Twins(NamedTuple):
    """Pairs of runs."""

    firsts: Ints
    seconds: Ints

    def emboldened(self, runs: TextObjects) -> Mask:
        """The runs that their second print makes bold. One in another colour is a shadow or an outline."""
        bold = np.zeros(len(runs.rows), bool)
        for first, second in zip(self.firsts.tolist(), self.seconds.tolist(), strict=True):
            shift = math.dist(runs.origins[:, first], runs.origins[:, second])
            one, other = runs.settings[runs.setting_ids[first]], runs.settings[runs.setting_ids[second]]
            shifted = BOLD_SHIFT_EM[0] <= shift / one.size_pt <= BOLD_SHIFT_EM[1]
            outlined = {one.render_mode, other.render_mode} == {0, 1}
            bold[first] |= one.rgba == other.rgba and (outlined or (shifted and one.paints and other.paints))
        return bold


def move_to_reprints(sheet: LoadedPage, runs: TextObjects, table: GlyphTable, hidden: Ints) -> Ints:
    """Give each `hidden` glyph to the run that prints it best, as on a page printed in strips. Returns those moved."""
    lines = _lines(runs)
    others = np.isin(lines, lines[table.runs[hidden]])
    others[others] = _overlap_on_line(lines[others], sheet.objects.bounds(runs.rows[others]))
    hidden = hidden[others[table.runs[hidden]]]
    if not len(hidden):
        return hidden
    owners, codes, inks = _every_print(sheet, runs, rows_of(others))
    shown = areas(intersect(inks, sheet.objects.windows[runs.rows[owners]])) / np.maximum(areas(inks), 1e-9)
    best: dict[tuple[int, int, int], int] = {}
    order = np.lexsort((owners, shown.round(1)))  # the least clipped, and of those the topmost, comes last
    for owner, code, place in zip(owners[order].tolist(), codes[order].tolist(), _places(inks[order]), strict=True):
        for near in (place - 1, place, place + 1):
            best[lines[owner], code, near] = owner
    firsts = table.runs[hidden]
    keys = zip(lines[firsts].tolist(), table.codes[hidden].tolist(), _places(table.inks[hidden]), strict=True)
    table.runs[hidden] = [best.get(key, first) for key, first in zip(keys, firsts.tolist(), strict=True)]
    return hidden[rows_of(table.runs[hidden] != firsts)]


def _lines(runs: TextObjects) -> Ints:
    """A number for each run, which it shares with those of its size and direction on its baseline."""
    sizes, angles = np.array([(setting.size_pt, setting.angle) for setting in runs.settings])[runs.setting_ids].T
    across = np.where(angles % 180 == 0, runs.origins[1], runs.origins[0])
    keys = np.stack((sizes / SAME_PLACE_PT, angles, across / SAME_PLACE_PT), 1).round()
    lines: Ints = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    return lines


def _overlap_on_line(lines: Ints, boxes: Floats) -> Mask:
    """Which runs are on a line where one begins inside another."""
    order = np.lexsort((boxes[:, 1], boxes[:, 0].round(), lines))
    ahead, behind = order[1:], order[:-1]
    shared = intersect(boxes[ahead], boxes[behind])
    overlap = (lines[ahead] == lines[behind]) & ((shared[:, 2:] - shared[:, :2]).min(axis=1) > SAME_PLACE_PT)
    return np.isin(lines, lines[ahead[overlap]])


def _places(inks: Floats) -> list[int]:
    """Where glyphs are along their line, whichever way it runs."""
    return list(((inks[:, 0] + inks[:, 1]) / SAME_PLACE_PT).round().astype(np.int64).tolist())


def _every_print(sheet: LoadedPage, runs: TextObjects, run_ids: Ints) -> tuple[Ints, Ints, Floats]:
    """The run, the code and the ink of all glyphs of some runs, which are moved apart so that PDFium drops none."""
    places = np.stack(np.divmod(np.arange(len(run_ids)), _GRID_COLUMNS), 1) * _GRID_STEP
    with runs_alone(sheet.handle, sheet.objects, runs, run_ids, places) as text_page:
        codes, glyphs, *_ = read_characters(text_page)
        if not len(glyphs):
            return glyphs, glyphs, np.zeros((0, 4))
        owners = runs.owners(text_page, glyphs, in_order=False)
        inks = finite(outputs(pdfium.FPDFText_GetCharBox, "f8", 4, text_page, glyphs)).take((0, 2, 1, 3), 0)
        shifts = sheet.objects.matrices(runs.rows)[:, 4:] - runs.origins.T
    return owners, codes[glyphs], sheet.frame.place(inks.T) - np.tile(shifts[owners], 2)


def find_twins(objects: Objects, runs: TextObjects, glyph_runs: Ints) -> Twins:
    counts = np.bincount(glyph_runs, minlength=len(runs.rows))
    seconds = rows_of(counts == 0)
    if len(seconds):
        boxes = objects.bounds(runs.rows[seconds])
        # Most are runs of spaces.
        kept = rows_of(has_area(boxes) & (objects.spans[runs.rows[seconds]] == 0))
        seconds, boxes = seconds[kept], boxes.take(kept, 0)
    if not len(seconds):
        return Twins(seconds, seconds)
    earlier = rows_of(counts)
    nearby = earlier[(np.searchsorted(earlier, seconds)[:, None] - np.arange(1, LOOK_BACK + 1)).clip(0)]
    others = objects.bounds(runs.rows[nearby.ravel()]).reshape(-1, LOOK_BACK, 4)
    shares = areas(intersect(others, boxes[:, None])) / np.maximum(areas(others), areas(boxes)[:, None])
    found = shares.max(axis=1) >= MIN_SHARED_AREA
    return Twins(nearby[np.arange(len(seconds)), shares.argmax(axis=1)][found], seconds[found])
