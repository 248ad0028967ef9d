"""Text that a drawing or an image stands for by /ActualText, such as a drawn initial or an emoji. PDFium ignores it."""

from __future__ import annotations

import numpy as np

from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.marked_content import replacement_text
from afpdf.engine.pdfium.native import rows_where
from afpdf.engine.pdfium.objects import TEXT
from afpdf.engine.pdfium.space import as_boxes, has_area
from afpdf.engine.pdfium.strings import one_line
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Glyphs, TextStyle
from afpdf.model.geometry import Box, union

# Letters narrower than this share of their height are no line of text, but the description of a figure.
MIN_LETTER_WIDTH_EM = 0.2
# Beyond the tallest initials, what is drawn is a picture.
MAX_HEIGHT_PT = 100


def add_drawn_text(
    loaded: LoadedPage, glyphs: Glyphs, styles: tuple[TextStyle, ...]
) -> tuple[Glyphs, tuple[TextStyle, ...]]:
    """A page's glyphs and styles, followed by those of such text."""
    objects = loaded.objects
    rows = rows_where(objects.spans)
    rows = rows[objects.kinds[rows] != TEXT] if len(rows) else rows
    if not len(rows):
        return glyphs, styles
    shown = objects.shown(rows)
    with_text = set(objects.spans[objects.kinds == TEXT].tolist())
    spans: dict[tuple[int, int], list[Box]] = {}
    for row, box in zip(rows[has_area(shown)].tolist(), as_boxes(shown[has_area(shown)]), strict=True):
        if objects.spans[row] not in with_text:
            spans.setdefault((int(objects.spans[row]), int(objects.mcids[row])), []).append(box)
    parts, numbers = [glyphs], {style: number for number, style in enumerate(styles)}
    for (span, mcid), boxes in spans.items():
        text, box = one_line(replacement_text(span)), union(boxes)
        if text and 0 < box.height <= min(MAX_HEIGHT_PT, box.width / len(text) / MIN_LETTER_WIDTH_EM):
            style = numbers.setdefault(TextStyle("", round(box.height, 2)), len(numbers))
            parts.append(set_in(box, text, style, mcid))
    columns = (b"".join(getattr(part, name) for part in parts) for name in Glyphs.__struct_fields__[1:])
    return Glyphs("".join(part.text for part in parts), *columns), tuple(numbers)


def set_in(box: Box, text: str, style: int, mcid: int) -> Glyphs:
    places = [place for place, letter in enumerate(text) if not letter.isspace()]
    edges = np.linspace(box.x0, box.x1, len(text) + 1).tolist()
    return GlyphColumns(
        codes=np.array([ord(text[place]) for place in places], np.uint32),
        boxes=np.array([(edges[place], box.y0, edges[place + 1], box.y1) for place in places], np.float32),
        baselines=np.full(len(places), box.y1, np.float32),
        styles=np.full(len(places), style, np.int32),
        mcids=np.full(len(places), mcid, np.int32),
        flags=np.array([text[place - 1].isspace() * GlyphFlag.SPACE_BEFORE for place in places], np.uint16),
    ).pack()
