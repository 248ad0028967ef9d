"""A page's glyphs as columns."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pypdfium2.raw as raw

from afpdf.engine.bidi import has_right_to_left, logical_letters, restore_brackets
from afpdf.engine.characters import is_space, read_characters, text_page_of
from afpdf.engine.fonts import Font
from afpdf.engine.hyphens import SOFT_HYPHEN, find_soft
from afpdf.engine.metrics import Specimens, find_specimens, place_glyphs
from afpdf.engine.native import Floats, Ints, Mask, ints, outputs, pdfium, rows_of, spread
from afpdf.engine.objects import Objects
from afpdf.engine.recovery.speller import UNKNOWN, Sightings
from afpdf.engine.replacements import fit_replacements
from afpdf.engine.runs import Runs
from afpdf.engine.sheet import Sheet
from afpdf.engine.table import MIN_PAINTED_PT, GlyphTable
from afpdf.model.evidence import GlyphFlag

# Zero-width spaces, joiners of words and direction marks only steer the typesetter.
_STEERING = "\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
# Those, and ligatures, presentation forms and radicals that stand in for their ideographs.
_NOT_PLAIN = re.compile(f"[{_STEERING}\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")


def read_glyphs(sheet: Sheet, runs: Runs) -> GlyphTable | None:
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
    spellings = _spellings(sheet, runs, specimens, mapped)
    text = "".join(spellings)
    letters = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").astype(np.int64)
    flags = _space_flags(len(indices), indices.searchsorted(characters.gaps), indices.searchsorted(characters.spaces))
    table = place_glyphs(specimens, runs, run_ids, flags)
    line_ends = indices.searchsorted(characters.hyphens)
    if len(letters) == len(spellings) and all(spellings) and not np.count_nonzero(is_space(letters)):
        table.codes = letters.take(specimens.of_glyph)
    else:
        table, sources = _spell_out(table, letters, np.array(list(map(len, spellings))), specimens.of_glyph)
        if not len(sources):
            return None
        line_ends = rows_of(np.bincount(line_ends, minlength=len(indices))[sources])
    if UNKNOWN in text:
        table.flags[table.codes == ord(UNKNOWN)] |= GlyphFlag.UNMAPPED
    if chr(SOFT_HYPHEN) in text or len(line_ends):
        _settle_hyphens(sheet, runs, table, line_ends)
    return fit_replacements(sheet.objects, runs, table)


@contextmanager
def _widened(objects: Objects, runs: Runs) -> Iterator[None]:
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


def _restore_ligatures(codes: Ints, indices: Ints, loose: Floats, runs: Runs, run_ids: Ints) -> None:
    joined = np.concatenate(([False], (loose[:, 1:] == loose[:, :-1]).all(axis=0), [False]))
    for start, last in rows_of(joined[1:] != joined[:-1]).reshape(-1, 2).tolist():
        group = indices[start : last + 1]
        letters = "".join(map(chr, codes[group].clip(0, 0x10FFFF).tolist()))
        codes[group] = list(map(ord, logical_letters(letters, runs.settings[runs.setting_ids[run_ids[start]]].font)))


def _spellings(sheet: Sheet, runs: Runs, specimens: Specimens, mapped: Mask) -> list[str]:
    numbers: dict[Font, int] = {}
    font_ids = np.array([numbers.setdefault(setting.font, len(numbers)) for setting in runs.settings])
    mapped &= specimens.codes != 0  # PDFium does not count the code 0 as an error
    sightings = Sightings(list(numbers), font_ids[specimens.setting_ids], specimens.codes, mapped, specimens.counts)
    texts = sheet.session.speller.spell(
        sheet.number, sightings, lambda rows: specimens.inks_in_font(rows, runs.settings)
    )
    if _NOT_PLAIN.search("".join(texts)):
        return [text if text.isascii() else _NOT_PLAIN.sub(_plain_letters, text) for text in texts]
    return texts


def _plain_letters(found: re.Match[str]) -> str:
    return "" if found[0] in _STEERING else unicodedata.normalize("NFKC", found[0]).strip()


def _space_flags(count: int, after_gaps: Ints, after_spaces: Ints) -> Ints:
    """The flags of `count` rows, given those that follow white space, which may include one more at the end."""
    flags = np.zeros(count + 1, np.int64)
    flags[after_gaps] = GlyphFlag.GAP_BEFORE
    flags[after_spaces] = GlyphFlag.SPACE_BEFORE
    return flags[:-1]


def _spell_out(table: GlyphTable, letters: Ints, lengths: Ints, of_glyph: Ints) -> tuple[GlyphTable, Ints]:
    """A row for each letter that is not white space, and the glyph that shows it.

    `letters` are those of all specimens, and `lengths` says how many each has.
    """
    sources, places, _ = spread(lengths[of_glyph])
    codes = letters[(lengths.cumsum() - lengths)[of_glyph[sources]] + places]
    blank = is_space(codes)
    kept, dropped = rows_of(~blank), rows_of(blank)
    sources = sources[kept]
    after_gaps = sources.searchsorted(rows_of(table.flags == GlyphFlag.GAP_BEFORE))
    after_spaces = sources.searchsorted(rows_of(table.flags == GlyphFlag.SPACE_BEFORE))
    table = table.select(sources)
    table.codes = codes[kept]
    table.flags = _space_flags(len(kept), after_gaps, np.concatenate((after_spaces, kept.searchsorted(dropped))))
    return table, sources


def _settle_hyphens(sheet: Sheet, runs: Runs, table: GlyphTable, line_ends: Ints) -> None:
    """Some fonts call their one hyphen soft. One that shows inside a line gives them away."""
    if len(soft := rows_of(table.codes[:-1] == SOFT_HYPHEN)):
        painted = soft[table.inks[soft, 3] - table.inks[soft, 1] > MIN_PAINTED_PT]
        if (table.baselines[painted] == table.baselines[painted + 1]).any():
            table.codes[painted] = ord("-")
            return
    if found := find_soft(sheet.handle, sheet.objects, runs, table.runs[line_ends]):
        table.codes[line_ends[found]] = SOFT_HYPHEN
