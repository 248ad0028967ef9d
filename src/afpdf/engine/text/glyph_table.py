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
    vertical: set[int]

    def select(self, rows: Ints) -> GlyphTable:
        boxes, inks = self.boxes.take(rows, 0), self.inks.take(rows, 0)
        return GlyphTable(
            self.codes[rows], boxes, inks, self.baselines[rows], self.text_ids[rows], self.flags[rows], self.vertical
        )
