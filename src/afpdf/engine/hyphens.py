"""Telling soft hyphens from hard ones."""

from __future__ import annotations

import numpy as np

from afpdf.engine.characters import GLYPH, read_characters, text_page_of
from afpdf.engine.marks import replacement_text
from afpdf.engine.native import Ints, Mask, ints, pdfium, rows_of
from afpdf.engine.objects import Objects, own_matrices
from afpdf.engine.runs import Runs

SOFT_HYPHEN = 0xAD
# Further than any line is long.
_LINE_STEP = 5000.0


def are_soft(page: int, objects: Objects, runs: Runs, run_ids: Ints) -> Mask:
    """Whether the line-end hyphen that ends each of these runs is a soft one."""
    spans = objects.spans[runs.rows[run_ids]].tolist()
    soft = np.array([bool(span) and replacement_text(span) in ("", "\xad") for span in spans], bool)
    fonts = [runs.settings[setting].font for setting in runs.setting_ids[run_ids].tolist()]
    unsure = np.array([font.probe.maps("\xad") for font in fonts], bool) & ~soft
    if unsure.any():
        soft[unsure] = _last_codes(page, objects, runs, run_ids[unsure]) == SOFT_HYPHEN
    return soft


def _last_codes(page: int, objects: Objects, runs: Runs, run_ids: Ints) -> Ints:
    """PDFium hides a hyphen's code only before a line break, so read the runs again, alone and all on one line."""
    everything, chosen = objects.pointers[runs.rows], objects.pointers[runs.rows[run_ids]]
    matrices = own_matrices(chosen).astype(np.float32)
    in_line = matrices.copy()
    in_line[:, 4], in_line[:, 5] = np.arange(len(chosen)) * _LINE_STEP, 0
    ints(pdfium.FPDFPageObj_SetIsActive, everything, 0)
    ints(pdfium.FPDFPageObj_SetIsActive, chosen, 1)
    ints(pdfium.FPDFPageObj_SetMatrix, chosen, in_line.ctypes.data + np.arange(len(chosen)) * in_line.strides[0])
    with text_page_of(page) as text_page:
        codes, kinds, _ = read_characters(text_page)
        glyphs = rows_of(kinds == GLYPH)
        owners = runs.owners(text_page, glyphs, in_order=False)
    ints(pdfium.FPDFPageObj_SetMatrix, chosen, matrices.ctypes.data + np.arange(len(chosen)) * matrices.strides[0])
    ints(pdfium.FPDFPageObj_SetIsActive, everything, 1)
    last = np.zeros(len(runs.rows), np.int64)
    last[owners] = codes[glyphs]
    return last[run_ids]
