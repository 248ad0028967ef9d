"""The words and marks that open a note under a table or figure."""

from __future__ import annotations

import re

_SOURCE_WORDS = "Source|Quelle|Fonte|Fuente|资料来源"
_NOTE_WORDS = "Note|Abbreviation|注"
_END = r"[sn]? ?(?:[:.：—–]|\d|$)"

# "Source:", which ends a caption, and any note's opening, which includes that.
SOURCE_OPENING = re.compile(rf"(?:{_SOURCE_WORDS})[sn]? ?[:：]", re.IGNORECASE)
NOTE_OPENING = re.compile(rf"[*†‡]|(?:{_SOURCE_WORDS}|{_NOTE_WORDS}){_END}", re.IGNORECASE)
# The heading over endnotes.
NOTES_HEADING = re.compile(
    r"(?:[\dIVX]+\.? )?(?:(?:end ?|foot)?notes(?: to chapter \w+| and references)?|anmerkungen|endnoten|notas|noten"
    r"|注释|注)[:.]?",
    re.IGNORECASE,
)
