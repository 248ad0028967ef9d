"""A page's glyphs as columns."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from afpdf.engine.characters import REPLACEMENT, is_space, read_codes, space_flags, spell
from afpdf.engine.metrics import Specimens, find_specimens, place_glyphs
from afpdf.engine.native import Floats, Ints, handles, ints, outputs, pdfium
from afpdf.engine.objects import spread
from afpdf.engine.runs import Runs
from afpdf.engine.space import Frame
from afpdf.model.evidence import GlyphFlag


@dataclass(slots=True)
class GlyphTable:
    """One row per glyph."""

    codes: Ints
    boxes: Floats
    baselines: Floats
    runs: Ints
    flags: Ints
    vertical: set[int]  # the settings that write vertically


def read_glyphs(text_page: int, runs: Runs, frame: Frame) -> GlyphTable | None:
    """The glyphs of a page, or `None` if it has none."""
    codes = read_codes(text_page)
    indices = np.flatnonzero((codes >= 0) & ~is_space(codes))
    if not len(indices):
        return None
    listed = indices.tolist()
    run_ids = runs.find(handles(pdfium.FPDFText_GetTextObject, repeat(text_page), listed))
    loose = frame.place(outputs(pdfium.FPDFText_GetLooseCharBox, listed, "f4", 4, owner=text_page, struct=True))
    specimens = find_specimens(text_page, indices, codes[indices], loose, runs.setting_ids[run_ids], frame)
    boxes, baselines, vertical = place_glyphs(specimens, loose, runs, run_ids)
    flags = space_flags(text_page, codes, indices)
    sources, letters, opening = _spell_out(_spellings(text_page, specimens), specimens.of_glyph)
    flags = flags[sources] * opening | (letters == REPLACEMENT) * GlyphFlag.UNMAPPED
    return GlyphTable(letters, boxes[sources], baselines[sources], run_ids[sources], flags, vertical)


def _spellings(text_page: int, specimens: Specimens) -> list[str]:
    unmapped = ints(pdfium.FPDFText_HasUnicodeMapError, repeat(text_page), specimens.indices.tolist()) == 1
    return list(map(spell, np.where(unmapped, REPLACEMENT, specimens.codes).tolist()))


def _spell_out(spellings: list[str], of_glyph: Ints) -> tuple[Ints, Ints, Ints]:
    """For each letter: the glyph that shows it, its code point, and whether it is that glyph's first."""
    lengths = ints(len, spellings)
    letters = np.frombuffer("".join(spellings).encode("utf-32-le"), "<u4").astype(np.int64)
    sources, places, _ = spread(lengths[of_glyph])
    return sources, letters[(np.cumsum(lengths) - lengths)[of_glyph[sources]] + places], places == 0
