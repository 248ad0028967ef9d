"""Signs that the grid of a table of numbers is wrong."""

from __future__ import annotations

import re

from afpdf.organizer.tables.content import is_value
from afpdf.organizer.types.grid import GridCell

_PLAIN = r"[$€£¥]? ?[-−–]?\d[\d,.’']*%?"
_SEVERAL = re.compile(rf"(?:(?:{_PLAIN}|\({_PLAIN}\)|—) )+(?!\d\d\d\b)(?:{_PLAIN}|—)|\({_PLAIN}\)(?: \({_PLAIN}\))+")


def holds_several_values(cell: GridCell) -> bool:
    """A number in brackets after another is its error or share, and three digits after a space are thousands."""
    text = cell.text
    return is_value(text) and _SEVERAL.fullmatch(text) is not None
