"""What the text of a fragment says about its place in a table."""

from __future__ import annotations

import re

from afpdf.organizer.line import Line

# A line of running text has at least this many characters; few cells do.
MIN_PROSE_CHARACTERS = 35

BULLETS = frozenset("•●○◦▪■□▫‣⁃∙·➢➤►▶❖◆♦\uf0b7\uf0a7\uf0d8\uf076\uf0a8\ufffd")
CURRENCIES = frozenset("$€£¥")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
_PLACEHOLDER = re.compile(r"[-–—−.…:*+xX✓✔×/]{1,3}|[nN][./]?[aAdDsSrR]\.?")
_OPEN_END = re.compile(r"(?:[^\W\d_][-‐\xad]|[,;/&(=±+]|\d[-–])$")


def is_figure(text: str) -> bool:
    """Whether a text is a number, perhaps with a unit or a range, or the dash that stands in for one."""
    digits = len(_DIGIT.findall(text))
    return digits >= len(_LETTER.findall(text)) if digits else _PLACEHOLDER.fullmatch(text) is not None


def is_prose(line: Line) -> bool:
    text = line.text
    if len(text) < MIN_PROSE_CHARACTERS:
        return 2 * len(text) > MIN_PROSE_CHARACTERS and text[len(text) // 2] >= "\u2e80"
    return not is_figure(text[:MIN_PROSE_CHARACTERS])


def ends_open(text: str) -> bool:
    """Whether a text stops where no phrase can: at a hyphen, at a comma or inside brackets."""
    return _OPEN_END.search(text[-2:]) is not None or text.count("(") > text.count(")")
