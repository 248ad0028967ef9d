"""Telling soft hyphens from hard ones."""

from __future__ import annotations

from itertools import compress

import numpy as np

from afpdf.engine.pdfium.marked_content import replacement_text
from afpdf.engine.pdfium.native import Ints
from afpdf.engine.pdfium.objects import Objects
from afpdf.engine.text.characters import read_characters, text_page_with_only
from afpdf.engine.text.text_objects import TextObjects

SOFT_HYPHEN, TRUE_HYPHEN = 0xAD, 0x2010
# Further than any line is long.
_LINE_STEP = 5000.0


def find_soft(page: int, objects: Objects, text_objects: TextObjects, text_ids: Ints) -> list[int]:
    """Which of these text objects, each ending in a line-end hyphen, end in a soft one."""
    spans, states = objects.spans[text_objects.rows[text_ids]].tolist(), text_objects.state_ids[text_ids].tolist()
    soft = [at for at, span in enumerate(spans) if span and replacement_text(span) in ("", "\xad")]
    mapping = {state for state in set(states) if text_objects.states[state].font.probe.maps("\xad")}
    if mapping and (unsure := sorted({at for at, state in enumerate(states) if state in mapping} - set(soft))):
        soft += compress(unsure, _last_codes(page, objects, text_objects, text_ids[unsure]) == SOFT_HYPHEN)
    return soft


def _last_codes(page: int, objects: Objects, text_objects: TextObjects, text_ids: Ints) -> Ints:
    """PDFium hides a hyphen's code only before a line break, so read these again, alone and all on one line."""
    places = np.array([(number * _LINE_STEP, 0.0) for number in range(len(text_ids))])
    with text_page_with_only(page, objects, text_objects, text_ids, places) as text_page:
        codes, glyphs, *_ = read_characters(text_page)
        owners = text_objects.owners(text_page, glyphs, in_order=False)
    last = np.zeros(len(text_objects.rows), np.int64)
    last[owners] = codes[glyphs]
    return last[text_ids]
