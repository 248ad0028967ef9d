"""What a CFF, TrueType or OpenType program says about its glyphs. Importing this module imports much of fontTools."""

from __future__ import annotations

import io
from typing import Any

from fontTools.cffLib import CFFFontSet
from fontTools.ttLib import TTFont

from afpdf.engine.fonts.recovery.names import is_private, text_of_name

# fontTools imports the reader of each of these when a font first has it.
TABLES = ("maxp", "cmap", "post", "CFF ", "GSUB")


def cff_names(program: bytes) -> dict[int, str]:
    """The names of the codes in a CFF program's own encoding."""
    try:
        fonts = CFFFontSet()
        fonts.decompile(io.BytesIO(program), None)
        return dict(enumerate(fonts[0].Encoding)) if isinstance(fonts[0].Encoding, list) else {}
    except Exception:  # fontTools raises all kinds on a damaged font
        return {}


def truetype_names(program: bytes) -> dict[int, str]:
    """The names of the codes in a TrueType program's own encoding, which is its symbol or its Macintosh `cmap`."""
    try:
        font = TTFont(io.BytesIO(program), lazy=True)
        if font["post"].formatType != 2:
            return {}
        table = font["cmap"].getcmap(3, 0) or font["cmap"].getcmap(1, 0)
        return {code & 0xFF: name for code, name in table.cmap.items()}
    except Exception:  # fontTools raises all kinds on a damaged font, and on one that lacks a table
        return {}


def glyph_texts(program: bytes, *, thorough: bool) -> dict[int, str]:
    """The text of each glyph of a TrueType or OpenType program, by `cmap`, `post` and, if `thorough`, `GSUB`."""
    try:
        return _table_texts(TTFont(io.BytesIO(program), lazy=True), thorough)
    except Exception:  # fontTools raises all kinds on a damaged font, and on another kind of program
        return {}


def _table_texts(program: TTFont, thorough: bool) -> dict[int, str]:
    named = "CFF " in program or ("post" in program and program["post"].formatType == 2)
    if not named:  # or fontTools would make names up
        program.setGlyphOrder([str(number) for number in range(program["maxp"].numGlyphs)])
    order = program.getGlyphOrder()
    characters = (program["cmap"].getBestCmap() if "cmap" in program else None) or {}
    listed = sorted(characters.items(), reverse=True)
    texts = {name: chr(code) for code, name in listed if code >= 0x20 and not is_private(chr(code))}
    if named:
        texts |= {name: text for name in order if name not in texts and (text := text_of_name(name))}
    if "GSUB" in program and texts and thorough:
        _add_substitutes(program["GSUB"].table, texts)
    return {number: texts[name] for number, name in enumerate(order) if name in texts}


def _add_substitutes(table: Any, texts: dict[str, str]) -> None:
    """A ligature or an alternate form stands for the glyphs that it replaces."""
    for lookup in table.LookupList.Lookup if table.LookupList else ():
        for rules in (getattr(part, "ExtSubTable", part) for part in lookup.SubTable):
            for old, new in getattr(rules, "mapping", {}).items():
                if isinstance(new, str) and old in texts:
                    texts.setdefault(new, texts[old])
            for first, ligatures in getattr(rules, "ligatures", {}).items():
                for ligature in ligatures:
                    if all(part in texts for part in (first, *ligature.Component)):
                        texts.setdefault(ligature.LigGlyph, "".join(texts[p] for p in (first, *ligature.Component)))
