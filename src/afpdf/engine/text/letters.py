"""From glyphs to letters: a glyph may show several, or white space, which becomes a flag."""

from __future__ import annotations

import re
import unicodedata

import numpy as np

from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.recovery.speller import UNKNOWN, PageGlyphs
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import Ints, Mask, rows_where, spread
from afpdf.engine.text.characters import is_space
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.metrics import DistinctGlyphs
from afpdf.engine.text.text_objects import TextObjects
from afpdf.model.evidence import GlyphFlag

# Zero-width spaces, joiners of words and direction marks only steer the typesetter.
_STEERING = "\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
# Those, and ligatures, presentation forms and radicals that are used for their ideographs.
_NOT_PLAIN = re.compile(f"[{_STEERING}\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")


def spell_distinct(loaded: LoadedPage, text_objects: TextObjects, distinct: DistinctGlyphs, mapped: Mask) -> list[str]:
    """The text of each distinct glyph. `mapped` says which have a Unicode value."""
    numbers: dict[Font, int] = {}
    font_ids = np.array([numbers.setdefault(state.font, len(numbers)) for state in text_objects.states])
    mapped = mapped & (distinct.codes != 0)  # PDFium does not count the code 0 as an error
    columns = font_ids[distinct.state_ids], distinct.codes, mapped, distinct.counts, distinct.font_ink
    texts = loaded.session.speller.spell(loaded.number, PageGlyphs(list(numbers), *columns))
    if _NOT_PLAIN.search("".join(texts)):
        return [text if text.isascii() else _NOT_PLAIN.sub(_plain_letters, text) for text in texts]
    return texts


def _plain_letters(found: re.Match[str]) -> str:
    return "" if found[0] in _STEERING else unicodedata.normalize("NFKC", found[0]).strip()


def space_flags(count: int, after_gaps: Ints, after_spaces: Ints) -> Ints:
    """The flags of `count` rows, given those that follow white space, which may include one more at the end."""
    flags = np.zeros(count + 1, np.int64)
    flags[after_gaps] = GlyphFlag.GAP_BEFORE
    flags[after_spaces] = GlyphFlag.SPACE_BEFORE
    return flags[:-1]


def spell_out(table: GlyphTable, spellings: list[str], of_glyph: Ints, marked: Ints) -> tuple[GlyphTable, Ints]:
    """A table of glyphs as one of letters, and the rows that the `marked` glyphs have become."""
    text = "".join(spellings)
    letters = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").astype(np.int64)
    if len(letters) == len(spellings) and all(spellings) and not np.count_nonzero(is_space(letters)):
        table.codes = letters.take(of_glyph)
    else:
        table, sources = _expand(table, letters, np.array(list(map(len, spellings))), of_glyph)
        marked = rows_where(np.bincount(marked, minlength=len(of_glyph))[sources])
    if UNKNOWN in text:
        table.flags[table.codes == ord(UNKNOWN)] |= GlyphFlag.UNMAPPED
    return table, marked


def _expand(table: GlyphTable, letters: Ints, lengths: Ints, of_glyph: Ints) -> tuple[GlyphTable, Ints]:
    """A row for each letter that is not white space, and the glyph that shows it.

    `letters` are those of all distinct glyphs, and `lengths` says how many each has.
    """
    sources, places, _ = spread(lengths[of_glyph])
    codes = letters[(lengths.cumsum() - lengths)[of_glyph[sources]] + places]
    blank = is_space(codes)
    kept, dropped = rows_where(~blank), rows_where(blank)
    sources = sources[kept]
    after_gaps = sources.searchsorted(rows_where(table.flags == GlyphFlag.GAP_BEFORE))
    after_spaces = sources.searchsorted(rows_where(table.flags == GlyphFlag.SPACE_BEFORE))
    table = table.select(sources)
    table.codes = codes[kept]
    table.flags = space_flags(len(kept), after_gaps, np.concatenate((after_spaces, kept.searchsorted(dropped))))
    return table, sources
