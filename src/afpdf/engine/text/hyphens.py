"""Telling soft hyphens from hard ones."""

from __future__ import annotations

from itertools import compress

import numpy as np

from afpdf.engine.pdfium.marked_content import replacement_text
from afpdf.engine.pdfium.native import Ints
from afpdf.engine.pdfium.objects import Objects
from afpdf.engine.text.characters import read_characters, runs_alone
from afpdf.engine.text.text_objects import TextObjects

SOFT_HYPHEN, TRUE_HYPHEN = 0xAD, 0x2010
# Further than any line is long.
_LINE_STEP = 5000.0


def find_soft(page: int, objects: Objects, runs: TextObjects, run_ids: Ints) -> list[int]:
    """Which of these runs, each ending in a line-end hyphen, end in a soft one."""
    spans, settings = objects.spans[runs.rows[run_ids]].tolist(), runs.setting_ids[run_ids].tolist()
    soft = [at for at, span in enumerate(spans) if span and replacement_text(span) in ("", "\xad")]
    mapping = {setting for setting in set(settings) if runs.settings[setting].font.probe.maps("\xad")}
    if mapping and (unsure := sorted({at for at, setting in enumerate(settings) if setting in mapping} - set(soft))):
        soft += compress(unsure, _last_codes(page, objects, runs, run_ids[unsure]) == SOFT_HYPHEN)
    return soft


def _last_codes(page: int, objects: Objects, runs: TextObjects, run_ids: Ints) -> Ints:
    """PDFium hides a hyphen's code only before a line break, so read the runs again, alone and all on one line."""
    places = np.array([(number * _LINE_STEP, 0.0) for number in range(len(run_ids))])
    with runs_alone(page, objects, runs, run_ids, places) as text_page:
        codes, glyphs, *_ = read_characters(text_page)
        owners = runs.owners(text_page, glyphs, in_order=False)
    last = np.zeros(len(runs.rows), np.int64)
    last[owners] = codes[glyphs]
    return last[run_ids]
