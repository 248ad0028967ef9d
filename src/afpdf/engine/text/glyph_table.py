"""A page's glyphs while the engine works on them."""

from __future__ import annotations

from msgspec import Struct

from afpdf.engine.pdfium.native import Floats, Ints

# PDFium gives a blank glyph a thousandth of an em of height.
MIN_PAINTED_PT = 0.1


class GlyphTable(Struct):
    """One row per glyph, and the text states that write vertically."""

    codes: Ints
    boxes: Floats
    inks: Floats
    baselines: Floats
    text_ids: Ints
    flags: Ints
    scripts: Ints  # 1 for a superscript of the font's own, -1 for such a subscript
    vertical: set[int]

    def select(self, rows: Ints) -> GlyphTable:
        boxes, inks = self.boxes.take(rows, 0), self.inks.take(rows, 0)
        baselines, text_ids, flags = self.baselines[rows], self.text_ids[rows], self.flags[rows]
        return GlyphTable(self.codes[rows], boxes, inks, baselines, text_ids, flags, self.scripts[rows], self.vertical)
