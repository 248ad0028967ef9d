"""A page's glyphs as columns."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass

import numpy as np

from afpdf.engine.bidi import has_right_to_left, logical_letters, restore_brackets
from afpdf.engine.characters import GAP, GLYPH, SPACE, Characters, is_space, read_characters, text_page_of
from afpdf.engine.hyphens import SOFT_HYPHEN, are_soft
from afpdf.engine.metrics import Specimens, find_specimens, place_glyphs
from afpdf.engine.native import Floats, Ints, Mask, ints, outputs, pdfium, spread
from afpdf.engine.recovery.speller import UNKNOWN, Sighting
from afpdf.engine.replacements import fit_replacements
from afpdf.engine.runs import Runs
from afpdf.engine.sheet import Sheet
from afpdf.model.evidence import GlyphFlag

# PDFium gives a blank glyph a thousandth of an em of height.
MIN_PAINTED_PT = 0.1
# Zero-width spaces, joiners of words and direction marks only steer the typesetter.
_STEERING = {0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, *range(0x2066, 0x206A), 0xFEFF}


@dataclass(slots=True)
class GlyphTable:
    """One row per glyph, and the settings that write vertically."""

    codes: Ints
    boxes: Floats
    inks: Floats
    baselines: Floats
    runs: Ints
    flags: Ints
    vertical: set[int]


def read_glyphs(sheet: Sheet, runs: Runs) -> GlyphTable | None:
    """The glyphs of a page, or `None` if it has none."""
    with text_page_of(sheet.handle) as text_page:
        characters = read_characters(text_page)
        indices = np.flatnonzero(characters.kinds == GLYPH)
        if not len(indices):
            return None
        run_ids = runs.find(ints(pdfium.FPDFText_GetTextObject, text_page, indices))
        loose = sheet.frame.place(outputs(pdfium.FPDFText_GetLooseCharBox, "f4", 4, text_page, indices))
        if has_right_to_left(characters.codes):
            restore_brackets(characters)
            _restore_ligatures(characters.codes, indices, loose, runs, run_ids)
        codes = characters.codes[indices]
        specimens = find_specimens(text_page, indices, codes, loose, runs.setting_ids[run_ids], sheet.frame)
        mapped = ints(pdfium.FPDFText_HasUnicodeMapError, text_page, specimens.indices) != 1
    boxes, inks, baselines, vertical = place_glyphs(specimens, loose, runs, run_ids)
    sources, letters = _spell_out(_spellings(sheet, runs, specimens, mapped), specimens.of_glyph)
    kept, flags = _drop_spaces(characters, indices[sources], letters)
    if not kept.any():
        return None
    sources, letters = sources[kept], letters[kept]
    flags |= (letters == ord(UNKNOWN)) * GlyphFlag.UNMAPPED
    table = GlyphTable(letters, boxes[sources], inks[sources], baselines[sources], run_ids[sources], flags, vertical)
    fit_replacements(sheet.objects, runs, table.runs, table.codes, table.boxes)
    _settle_hyphens(sheet, runs, table, np.flatnonzero(np.isin(indices[sources], characters.hyphens)))
    return table


def _restore_ligatures(codes: Ints, indices: Ints, loose: Floats, runs: Runs, run_ids: Ints) -> None:
    joined = np.concatenate(([False], (loose[1:] == loose[:-1]).all(axis=1), [False]))
    for start, last in np.flatnonzero(joined[1:] != joined[:-1]).reshape(-1, 2).tolist():
        group = indices[start : last + 1]
        letters = "".join(map(chr, codes[group].clip(0, 0x10FFFF).tolist()))
        codes[group] = list(map(ord, logical_letters(letters, runs.settings[runs.setting_ids[run_ids[start]]].font)))


def _spellings(sheet: Sheet, runs: Runs, specimens: Specimens, mapped: Mask) -> list[str]:
    settings = [runs.settings[setting] for setting in specimens.setting_ids.tolist()]
    mapped = mapped & (specimens.codes != 0)  # PDFium does not count the code 0 as an error
    columns = specimens.codes.tolist(), mapped.tolist(), np.bincount(specimens.of_glyph).tolist()
    sightings = list(map(Sighting, [setting.font for setting in settings], *columns))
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
    return sources, letters[(np.cumsum(lengths) - lengths)[of_glyph[sources]] + places]


def _drop_spaces(characters: Characters, indices: Ints, letters: Ints) -> tuple[Mask, Ints]:
    """Which letters are not white space, and the flags that stand for the white space before those."""
    kept = ~is_space(letters)
    flags = np.zeros(kept.sum() + 1, np.int64)
    flags[np.searchsorted(indices[kept], np.flatnonzero(characters.kinds == GAP))] = GlyphFlag.GAP_BEFORE
    flags[np.searchsorted(indices[kept], np.flatnonzero(characters.kinds == SPACE))] = GlyphFlag.SPACE_BEFORE
    flags[np.cumsum(kept)[~kept]] = GlyphFlag.SPACE_BEFORE
    return kept, flags[:-1]


def _settle_hyphens(sheet: Sheet, runs: Runs, table: GlyphTable, line_ends: Ints) -> None:
    """Some fonts call their one hyphen soft. One that shows inside a line gives them away."""
    soft = np.flatnonzero(table.codes[:-1] == SOFT_HYPHEN)
    painted = soft[table.inks[soft, 3] - table.inks[soft, 1] > MIN_PAINTED_PT]
    if (table.baselines[painted] == table.baselines[painted + 1]).any():
        table.codes[painted] = ord("-")
    elif len(line_ends):
        table.codes[line_ends[are_soft(sheet.handle, sheet.objects, runs, table.runs[line_ends])]] = SOFT_HYPHEN
