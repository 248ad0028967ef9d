"""A page's glyphs as columns."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pypdfium2.raw as raw

from afpdf.engine.bidi import has_right_to_left, logical_letters, restore_brackets
from afpdf.engine.characters import GAP, GLYPH, SPACE, Characters, is_space, read_characters, text_page_of
from afpdf.engine.hyphens import SOFT_HYPHEN, are_soft
from afpdf.engine.metrics import Specimens, find_specimens, place_glyphs
from afpdf.engine.native import Floats, Ints, Mask, ints, outputs, pdfium, rows_of, spread
from afpdf.engine.objects import Objects
from afpdf.engine.recovery.speller import UNKNOWN
from afpdf.engine.replacements import fit_replacements
from afpdf.engine.runs import Runs
from afpdf.engine.sheet import Sheet
from afpdf.engine.table import MIN_PAINTED_PT, GlyphTable
from afpdf.model.evidence import GlyphFlag

# Zero-width spaces, joiners of words and direction marks only steer the typesetter.
_STEERING = {0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, *range(0x2066, 0x206A), 0xFEFF}


def read_glyphs(sheet: Sheet, runs: Runs) -> GlyphTable | None:
    """The glyphs of a page, or `None` if it has none."""
    with _widened(sheet.objects, runs), text_page_of(sheet.handle) as text_page:
        characters = read_characters(text_page)
        indices = rows_of(characters.kinds == GLYPH)
        if not len(indices):
            return None
        mixed = has_right_to_left(characters.codes)
        run_ids = runs.owners(text_page, indices, in_order=not mixed)
        loose = outputs(pdfium.FPDFText_GetLooseCharBox, "f4", 4, text_page, indices)
        if mixed:
            restore_brackets(characters, indices, sheet.frame.place(loose)[:, 0])
            _restore_ligatures(characters.codes, indices, loose, runs, run_ids)
        codes = characters.codes[indices]
        specimens = find_specimens(text_page, indices, codes, loose, runs, run_ids, sheet.frame)
        mapped = ints(pdfium.FPDFText_HasUnicodeMapError, text_page, specimens.indices) != 1
    sources, letters = _spell_out(_spellings(sheet, runs, specimens, mapped), specimens.of_glyph)
    kept, flags = _drop_spaces(characters, indices[sources], letters)
    if not kept.any():
        return None
    table = place_glyphs(specimens, runs, run_ids).select(sources[kept])
    table.codes = letters[kept]
    table.flags = flags | (table.codes == ord(UNKNOWN)) * GlyphFlag.UNMAPPED
    ends_line = np.zeros(len(characters.codes), bool)
    ends_line[characters.hyphens] = True
    _settle_hyphens(sheet, runs, table, rows_of(ends_line[indices[sources[kept]]]))
    return fit_replacements(sheet.objects, runs, table)


@contextmanager
def _widened(objects: Objects, runs: Runs) -> Iterator[None]:
    """PDFium skips a run with no width of ink, which loses text whose font is missing here. A stroke gives it width."""
    at_risk = np.array([setting.font.may_lack_glyphs or not setting.paints for setting in runs.settings])
    chosen = rows_of(at_risk[runs.setting_ids])
    if len(chosen):
        left, _, right, _ = outputs(pdfium.FPDFPageObj_GetBounds, "f4", 4, objects.pointers[runs.rows[chosen]]).T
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


def _restore_ligatures(codes: Ints, indices: Ints, loose: Floats, runs: Runs, run_ids: Ints) -> None:
    joined = np.concatenate(([False], (loose[1:] == loose[:-1]).all(axis=1), [False]))
    for start, last in rows_of(joined[1:] != joined[:-1]).reshape(-1, 2).tolist():
        group = indices[start : last + 1]
        letters = "".join(map(chr, codes[group].clip(0, 0x10FFFF).tolist()))
        codes[group] = list(map(ord, logical_letters(letters, runs.settings[runs.setting_ids[run_ids[start]]].font)))


def _spellings(sheet: Sheet, runs: Runs, specimens: Specimens, mapped: Mask) -> list[str]:
    settings = [runs.settings[setting] for setting in specimens.setting_ids.tolist()]
    mapped = mapped & (specimens.codes != 0)  # PDFium does not count the code 0 as an error
    columns = specimens.codes.tolist(), mapped.tolist(), np.bincount(specimens.of_glyph).tolist()
    sightings = list(zip([setting.font for setting in settings], *columns, strict=True))
    texts = sheet.session.speller.spell(sheet.number, sightings, lambda row: specimens.ink_in_font(row, settings[row]))
    return [text if text < "\u2000" and len(text) == 1 else "".join(map(_plain_letters, text)) for text in texts]


def _plain_letters(character: str) -> str:
    """The letters behind a ligature, a presentation form, or a radical that stands in for its ideograph."""
    code = ord(character)
    if 0xFB00 <= code <= 0xFDFF or 0xFE70 <= code <= 0xFEFC or 0x2F00 <= code <= 0x2FD5:
        return unicodedata.normalize("NFKC", character).strip()
    return "" if code in _STEERING else character


def _spell_out(spellings: list[str], of_glyph: Ints) -> tuple[Ints, Ints]:
    """For each letter, the glyph that shows it and its code point."""
    lengths = np.fromiter(map(len, spellings), np.int64)
    letters = np.frombuffer("".join(spellings).encode("utf-32-le", "replace"), "<u4").astype(np.int64)
    sources, places, _ = spread(lengths[of_glyph])
    return sources, letters[(lengths.cumsum() - lengths)[of_glyph[sources]] + places]


def _drop_spaces(characters: Characters, indices: Ints, letters: Ints) -> tuple[Mask, Ints]:
    """Which letters are not white space, and the flags that stand for the white space before those."""
    kept = ~is_space(letters)
    following = np.bincount(indices[kept], minlength=len(characters.kinds)).cumsum()
    flags = np.zeros(following[-1] + 1, np.int64)
    flags[following[characters.kinds == GAP]] = GlyphFlag.GAP_BEFORE
    flags[following[characters.kinds == SPACE]] = GlyphFlag.SPACE_BEFORE
    flags[kept.cumsum()[~kept]] = GlyphFlag.SPACE_BEFORE
    return kept, flags[:-1]


def _settle_hyphens(sheet: Sheet, runs: Runs, table: GlyphTable, line_ends: Ints) -> None:
    """Some fonts call their one hyphen soft. One that shows inside a line gives them away."""
    soft = rows_of(table.codes[:-1] == SOFT_HYPHEN)
    painted = soft[table.inks[soft, 3] - table.inks[soft, 1] > MIN_PAINTED_PT]
    if (table.baselines[painted] == table.baselines[painted + 1]).any():
        table.codes[painted] = ord("-")
    elif len(line_ends):
        table.codes[line_ends[are_soft(sheet.handle, sheet.objects, runs, table.runs[line_ends])]] = SOFT_HYPHEN
