"""Highlights that black out their words. Importing this module imports pikepdf."""

from __future__ import annotations

from typing import Any

from pikepdf import Stream

from afpdf.engine.file.syntax import as_dictionary, as_list
from afpdf.engine.text.scans import MAX_BAR_TONE


def is_black_bar(page: Any, place: int) -> bool:
    """Whether the highlight at this place of a page's /Annots is left to the viewer to paint, in a dark colour."""
    highlight = as_list(page.get("/Annots"))[place]
    if isinstance(as_dictionary(highlight.get("/AP")).get("/N"), Stream):
        return False
    colour = [float(part) for part in as_list(highlight.get("/C"))]
    if not colour:
        return False
    lightest = (1 - min(colour[:3])) * (1 - colour[3]) if len(colour) == 4 else max(colour)
    opacity = min(float(highlight.get("/CA", 1)), 1)
    return 0xFF * (1 - opacity * (1 - lightest)) <= MAX_BAR_TONE
