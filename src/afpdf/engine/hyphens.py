"""Telling soft hyphens from hard ones."""

from __future__ import annotations

from itertools import compress

import numpy as np

from afpdf.engine.characters import read_characters, text_page_of
from afpdf.engine.marks import replacement_text
from afpdf.engine.native import Ints, addresses, ints, pdfium
from afpdf.engine.objects import Objects, own_matrices
from afpdf.engine.runs import Runs

SOFT_HYPHEN = 0xAD
# Further than any line is long.
_LINE_STEP = 5000.0


def find_soft(page: int, objects: Objects, runs: Runs, run_ids: Ints) -> list[int]:
    """Which of these runs, each ending in a line-end hyphen, end in a soft one."""
    spans, settings = objects.spans[runs.rows[run_ids]].tolist(), runs.setting_ids[run_ids].tolist()
    soft = [at for at, span in enumerate(spans) if span and replacement_text(span) in ("", "\xad")]
    mapping = {setting for setting in set(settings) if runs.settings[setting].font.probe.maps("\xad")}
    if mapping and (unsure := sorted({at for at, setting in enumerate(settings) if setting in mapping} - set(soft))):
        soft += compress(unsure, _last_codes(page, objects, runs, run_ids[unsure]) == SOFT_HYPHEN)
    return soft


def _last_codes(page: int, objects: Objects, runs: Runs, run_ids: Ints) -> Ints:
    """PDFium hides a hyphen's code only before a line break, so read the runs again, alone and all on one line."""
    everything, chosen = objects.pointers[runs.rows], objects.pointers[runs.rows[run_ids]]
    matrices = own_matrices(chosen).astype(np.float32, order="C")
    in_line = matrices.copy()
    in_line[:, 4], in_line[:, 5] = np.arange(len(chosen)) * _LINE_STEP, 0
    ints(pdfium.FPDFPageObj_SetIsActive, everything, 0)
    ints(pdfium.FPDFPageObj_SetIsActive, chosen, 1)
    ints(pdfium.FPDFPageObj_SetMatrix, chosen, addresses(in_line))
    with text_page_of(page) as text_page:
        codes, glyphs, *_ = read_characters(text_page)
        owners = runs.owners(text_page, glyphs, in_order=False)
    ints(pdfium.FPDFPageObj_SetMatrix, chosen, addresses(matrices))
    ints(pdfium.FPDFPageObj_SetIsActive, everything, 1)
    last = np.zeros(len(runs.rows), np.int64)
    last[owners] = codes[glyphs]
    return last[run_ids]
