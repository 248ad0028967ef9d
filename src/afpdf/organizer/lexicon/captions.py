"""Recognise the label that opens a caption."""

from __future__ import annotations

import re
from typing import Literal

from afpdf.organizer.lexicon.writing_systems import EAST_ASIAN

CaptionKind = Literal["table", "figure"]

_TABLE = "table|tab|tabelle|tableau|tabla|tabela|tabel|tabell|tabella|quadro|cuadro|таблица|表|표|جدول"
_FIGURE = (
    "figure|fig|figura|figuur|figur|abbildung|abb|scheme|schéma|chart|graph|gráfico|diagram|exhibit|plate|photo|"
    "image|illustration|map|рисунок|рис|图|圖|図|그림|شكل"
)
_LABEL = re.compile(
    rf"[<\[•■▪]? ?(?i:(?:supplementa(?:ry|l)|appendix|extended data) )?(?i:(?P<table>{_TABLE})|{_FIGURE})\.? ?-? ?"
    r"(?:(?:[A-Z]{1,2}[.\-–]?)?\d+(?:[.\-–]\d+)*[A-Za-z]?(?![a-z])|[IVX]+\b|\b[A-Z]\b)(?P<rest>.*)"
)
_OPENINGS = frozenset(word[:3] for word in f"{_TABLE}|{_FIGURE}|sup|app|ext".split("|"))
# What follows the label in a sentence that merely opens with a reference to the float.
_SENTENCE = re.compile(r"[),;]| [a-z]{2,}\b(?<! continued)(?<! cont)| ?\([a-zA-Z]\) [a-z]+s\b|" + EAST_ASIAN)
# The exhibits of a report are numbered. Those of a contract are annexes, and have letters or a line in capitals.
_ANNEX = re.compile(r"(?i:exhibit) [A-Z](?![.\-–]?\d)\b|EXHIBIT [A-Z]\S*$")
LISTING_LABEL = re.compile(r"(?i:listing|code|example|program) [A-Z]?[\d.\-–]*\d(?:[.:]| [^a-z]|$)")
# The header over the numbers of a table of contents.
PAGE_WORD = re.compile(r"\b(?:p[aá]g|pp?\b|seite|sid[ae]|blz|str|стр)|[页頁]", re.IGNORECASE)


def caption_kind(text: str) -> CaptionKind | None:
    """What a line is the caption of, judging by its opening words alone."""
    if text[0].isascii() and text[0] not in "<[" and text[:3].lower() not in _OPENINGS:
        return None
    match = _LABEL.match(text)
    if not match or _SENTENCE.match(match["rest"]) or _ANNEX.match(text):
        return None
    return "table" if match["table"] else "figure"


def caption_label(text: str) -> str:
    """The label and number that open a caption, or nothing."""
    match = _LABEL.match(text)
    return text[: match.start("rest")] if match else ""
