"""A page's glyphs as columns."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pypdfium2_raw as raw

from afpdf.engine.pdfium.loaded_page import LoadedPage
from afpdf.engine.pdfium.native import Floats, Ints, ints, outputs, pdfium, rows_of
from afpdf.engine.pdfium.objects import Objects
from afpdf.engine.text.actual_text import fit_replacements
from afpdf.engine.text.bidi import has_right_to_left, logical_letters, restore_brackets
from afpdf.engine.text.characters import read_characters, text_page_of
from afpdf.engine.text.glyph_table import MIN_PAINTED_PT, GlyphTable
from afpdf.engine.text.hyphens import SOFT_HYPHEN, TRUE_HYPHEN, find_soft
from afpdf.engine.text.letters import space_flags, spell_out, spell_specimens
from afpdf.engine.text.metrics import find_specimens, place_glyphs
from afpdf.engine.text.text_objects import TextObjects


def read_glyphs(sheet: LoadedPage, runs: TextObjects) -> GlyphTable | None:
    """The glyphs of a page, or `None` if it has none."""
    with _widened(sheet.objects, runs), text_page_of(sheet.handle) as text_page:
        characters = read_characters(text_page)
        indices = characters.glyphs
        if not len(indices):
            return None
        mixed = has_right_to_left(characters.codes)
        run_ids = runs.owners(text_page, indices, in_order=not mixed)
        loose = outputs(pdfium.FPDFText_GetLooseCharBox, "f4", 4, text_page, indices)
        if mixed:
            restore_brackets(characters, sheet.frame.place(loose.T)[:, 0])
            _restore_ligatures(characters.codes, indices, loose, runs, run_ids)
        specimens = find_specimens(text_page, indices, characters.codes[indices], loose, runs, run_ids, sheet.frame)
        mapped = ints(pdfium.FPDFText_HasUnicodeMapError, text_page, specimens.indices) != 1
    spellings = spell_specimens(sheet, runs, specimens, mapped)
    flags = space_flags(len(indices), indices.searchsorted(characters.gaps), indices.searchsorted(characters.spaces))
    table = place_glyphs(specimens, runs, run_ids, flags)
    table, line_ends = spell_out(table, spellings, specimens.of_glyph, indices.searchsorted(characters.hyphens))
    if not len(table.codes):
        return None
    table, line_ends = _one_hyphen_per_glyph(table, line_ends)
    _settle_hyphens(sheet, runs, table, line_ends)
    return fit_replacements(sheet.objects, runs, table)


@contextmanager
def _widened(objects: Objects, runs: TextObjects) -> Iterator[None]:
    """PDFium skips a run with no width of ink, which loses text whose font is missing here. A stroke gives it width."""
    pointers, modes = [], []
    if any(at_risk := [setting.font.may_lack_glyphs or not setting.paints for setting in runs.settings]):
        chosen = rows_of(np.array(at_risk)[runs.setting_ids])
        left, _, right, _ = outputs(pdfium.FPDFPageObj_GetBounds, "f4", 4, objects.pointers[runs.rows[chosen]])
        chosen = chosen[right - left < MIN_PAINTED_PT]
        pointers = objects.pointers[runs.rows[chosen]].tolist()
        modes = [runs.settings[setting].render_mode for setting in runs.setting_ids[chosen].tolist()]
    for run in pointers:
        pdfium.FPDFTextObj_SetTextRenderMode(run, raw.FPDF_TEXTRENDERMODE_STROKE)
        pdfium.FPDFPageObj_SetStrokeWidth(run, MIN_PAINTED_PT)
        pdfium.FPDFPageObj_Transform(run, 1, 0, 0, 1, 0, 0)  # has PDFium measure it again
    yield
    for run, mode in zip(pointers, modes, strict=True):
        pdfium.FPDFTextObj_SetTextRenderMode(run, mode)


def _restore_ligatures(codes: Ints, indices: Ints, loose: Floats, runs: TextObjects, run_ids: Ints) -> None:
    joined = np.concatenate(([False], (loose[:, 1:] == loose[:, :-1]).all(axis=0), [False]))
    for start, last in rows_of(joined[1:] != joined[:-1]).reshape(-1, 2).tolist():
        group = indices[start : last + 1]
        letters = "".join(map(chr, codes[group].clip(0, 0x10FFFF).tolist()))
        codes[group] = list(map(ord, logical_letters(letters, runs.settings[runs.setting_ids[run_ids[start]]].font)))


def _one_hyphen_per_glyph(table: GlyphTable, line_ends: Ints) -> tuple[GlyphTable, Ints]:
    """Some maps list every character that a glyph can show: for a hyphen, the hard, the soft and the true one."""
    rows = rows_of((table.codes[1:] == SOFT_HYPHEN) | (table.codes[1:] == TRUE_HYPHEN)) + 1
    if not len(rows):
        return table, line_ends
    same_place = np.abs(table.boxes[rows] - table.boxes[rows - 1]).max(axis=1) < MIN_PAINTED_PT
    rows = rows[same_place & np.isin(table.codes[rows - 1], (ord("-"), SOFT_HYPHEN, TRUE_HYPHEN))]
    table.codes[rows - 1] = ord("-")
    kept = np.delete(np.arange(len(table.codes)), rows)
    return table.select(kept), kept.searchsorted(np.setdiff1d(line_ends, rows))


def _settle_hyphens(sheet: LoadedPage, runs: TextObjects, table: GlyphTable, line_ends: Ints) -> None:
    """Some fonts call their one hyphen soft. One that shows inside a line gives them away."""
    if len(soft := rows_of(table.codes[:-1] == SOFT_HYPHEN)):
        painted = soft[table.inks[soft, 3] - table.inks[soft, 1] > MIN_PAINTED_PT]
        if (table.baselines[painted] == table.baselines[painted + 1]).any():
            table.codes[painted] = ord("-")
            return
    if len(line_ends) and (found := find_soft(sheet.handle, sheet.objects, runs, table.runs[line_ends])):
        table.codes[line_ends[found]] = SOFT_HYPHEN
