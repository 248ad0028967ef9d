"""A page's glyphs as columns."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pypdfium2_raw as raw

from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import Floats, Ints, addresses, ints, outputs, pdfium, rows_where
from afpdf.engine.pdfium.objects import Objects, own_matrices
from afpdf.engine.text.actual_text import fit_replacements
from afpdf.engine.text.bidi import has_right_to_left, logical_letters, restore_brackets
from afpdf.engine.text.characters import read_characters, text_page_of
from afpdf.engine.text.glyph_table import MIN_PAINTED_PT, GlyphTable
from afpdf.engine.text.hyphens import SOFT_HYPHEN, TRUE_HYPHEN, find_soft
from afpdf.engine.text.letters import space_flags, spell_distinct, spell_out
from afpdf.engine.text.metrics import find_distinct, place_glyphs
from afpdf.engine.text.scans import is_scan
from afpdf.engine.text.scripts import find_scripts
from afpdf.engine.text.text_objects import TextObjects

# PDFium takes two letters for one when they lie within 0.07 em.
STAGGER_EM = 0.12

FIRST_MATHS_LETTER = ord("𝐀")


def read_glyphs(loaded: LoadedPage, text_objects: TextObjects) -> GlyphTable | None:
    """The glyphs of a page, or `None` if it has none."""
    with (
        _widened(loaded.objects, text_objects),
        _staggered(loaded, text_objects),
        text_page_of(loaded.handle) as text_page,
    ):
        in_maths_font = [state.font.is_maths for state in text_objects.states]
        characters = read_characters(text_page, spaces_may_paint=any(in_maths_font))
        indices = characters.glyphs
        if not len(indices):
            return None
        mixed = has_right_to_left(characters.codes)
        text_ids = text_objects.owners(text_page, indices, in_order=not mixed)
        loose = outputs(pdfium.FPDFText_GetLooseCharBox, "f4", 4, text_page, indices)
        if mixed:
            restore_brackets(characters, loaded.space.place(loose.T)[:, 0])
            _restore_ligatures(characters.codes, indices, loose, text_objects, text_ids)
        distinct = find_distinct(
            text_page, indices, characters.codes[indices], loose, text_objects, text_ids, loaded.space
        )
        mapped = ints(pdfium.FPDFText_HasUnicodeMapError, text_page, distinct.indices) != 1
        if any(in_maths_font):
            mapped &= (distinct.codes != ord(" ")) | ~np.array(in_maths_font)[distinct.state_ids]
        scripts = find_scripts(text_page, indices, distinct, text_objects, loaded.space)
    spellings = spell_distinct(loaded, text_objects, distinct, mapped)
    for glyph in rows_where(scripts != 0).tolist():  # a degree sign or a prime may pose as a raised digit
        scripts[glyph] *= spellings[distinct.of_glyph[glyph]] == chr(distinct.codes[distinct.of_glyph[glyph]])
    flags = space_flags(len(indices), indices.searchsorted(characters.gaps), indices.searchsorted(characters.spaces))
    table = place_glyphs(distinct, text_objects, text_ids, flags, scripts)
    table, line_ends = spell_out(table, spellings, distinct.of_glyph, indices.searchsorted(characters.hyphens))
    if not len(table.codes):
        return None
    table, line_ends = _one_hyphen_per_glyph(table, line_ends)
    if any(in_maths_font):
        table, line_ends = _one_letter_per_glyph(table, line_ends)
    _settle_hyphens(loaded, text_objects, table, line_ends)
    return fit_replacements(loaded.objects, text_objects, table)


@contextmanager
def _widened(objects: Objects, text_objects: TextObjects) -> Iterator[None]:
    """PDFium skips a text object whose ink has no width, as when its font is missing here. A stroke gives it width."""
    pointers, modes = [], []
    if any(at_risk := [state.font.may_lack_glyphs or not state.paints for state in text_objects.states]):
        chosen = rows_where(np.array(at_risk)[text_objects.state_ids])
        left, _, right, _ = outputs(pdfium.FPDFPageObj_GetBounds, "f4", 4, objects.pointers[text_objects.rows[chosen]])
        chosen = chosen[right - left < MIN_PAINTED_PT]
        pointers = objects.pointers[text_objects.rows[chosen]].tolist()
        modes = [text_objects.states[state].render_mode for state in text_objects.state_ids[chosen].tolist()]
    for pointer in pointers:
        pdfium.FPDFTextObj_SetTextRenderMode(pointer, raw.FPDF_TEXTRENDERMODE_STROKE)
        pdfium.FPDFPageObj_SetStrokeWidth(pointer, MIN_PAINTED_PT)
        pdfium.FPDFPageObj_Transform(pointer, 1, 0, 0, 1, 0, 0)  # has PDFium measure it again
    yield
    for pointer, mode in zip(pointers, modes, strict=True):
        pdfium.FPDFTextObj_SetTextRenderMode(pointer, mode)


@contextmanager
def _staggered(loaded: LoadedPage, text_objects: TextObjects) -> Iterator[None]:
    """PDFium drops a letter that lies on the same letter, as where the words of an OCR layer overlap.

    So every other invisible word on a scan is lifted a little. Its true baseline is measured in the picture later.
    """
    pointers, matrices = loaded.objects.pointers[:0], np.zeros((0, 6), np.float32)
    if any(unseen := [not state.paints for state in text_objects.states]) and is_scan(loaded):
        chosen = rows_where(np.array(unseen)[text_objects.state_ids])[1::2]
        pointers = loaded.objects.pointers[text_objects.rows[chosen]]
        matrices = own_matrices(pointers).astype(np.float32, order="C")
        lifted = matrices.copy()
        lifted[:, 4:] += STAGGER_EM * outputs(pdfium.FPDFTextObj_GetFontSize, "f4", 1, pointers).T * matrices[:, 2:4]
        ints(pdfium.FPDFPageObj_SetMatrix, pointers, addresses(lifted))
    yield
    if len(pointers):
        ints(pdfium.FPDFPageObj_SetMatrix, pointers, addresses(matrices))


def _restore_ligatures(codes: Ints, indices: Ints, loose: Floats, text_objects: TextObjects, text_ids: Ints) -> None:
    joined = np.concatenate(([False], (loose[:, 1:] == loose[:, :-1]).all(axis=0), [False]))
    for start, last in rows_where(joined[1:] != joined[:-1]).reshape(-1, 2).tolist():
        group = indices[start : last + 1]
        letters = "".join(map(chr, codes[group].clip(0, 0x10FFFF).tolist()))
        codes[group] = list(
            map(ord, logical_letters(letters, text_objects.states[text_objects.state_ids[text_ids[start]]].font))
        )


def _one_hyphen_per_glyph(table: GlyphTable, line_ends: Ints) -> tuple[GlyphTable, Ints]:
    """Some maps list every character that a glyph can show: for a hyphen, the hard, the soft and the true one."""
    rows = rows_where((table.codes[1:] == SOFT_HYPHEN) | (table.codes[1:] == TRUE_HYPHEN)) + 1
    if not len(rows):
        return table, line_ends
    same_place = np.abs(table.boxes[rows] - table.boxes[rows - 1]).max(axis=1) < MIN_PAINTED_PT
    rows = rows[same_place & np.isin(table.codes[rows - 1], (ord("-"), SOFT_HYPHEN, TRUE_HYPHEN))]
    table.codes[rows - 1] = ord("-")
    kept = np.delete(np.arange(len(table.codes)), rows)
    return table.select(kept), kept.searchsorted(np.setdiff1d(line_ends, rows))


def _one_letter_per_glyph(table: GlyphTable, line_ends: Ints) -> tuple[GlyphTable, Ints]:
    """Word maps the glyph of a mathematical letter to that letter twice."""
    rows = rows_where((table.codes[1:] == table.codes[:-1]) & (table.codes[1:] >= FIRST_MATHS_LETTER)) + 1
    rows = rows[(table.boxes[rows] == table.boxes[rows - 1]).all(axis=1)]
    if not len(rows):
        return table, line_ends
    kept = np.delete(np.arange(len(table.codes)), rows)
    return table.select(kept), kept.searchsorted(line_ends)


def _settle_hyphens(loaded: LoadedPage, text_objects: TextObjects, table: GlyphTable, line_ends: Ints) -> None:
    """Some fonts call their one hyphen soft. One that shows inside a line gives them away."""
    if len(soft := rows_where(table.codes[:-1] == SOFT_HYPHEN)):
        painted = soft[table.inks[soft, 3] - table.inks[soft, 1] > MIN_PAINTED_PT]
        if (table.baselines[painted] == table.baselines[painted + 1]).any():
            table.codes[painted] = ord("-")
            return
    if len(line_ends) and (found := find_soft(loaded.handle, loaded.objects, text_objects, table.text_ids[line_ends])):
        table.codes[line_ends[found]] = SOFT_HYPHEN
