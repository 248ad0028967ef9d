"""The numbers and names of sections."""

from __future__ import annotations

import re
from string import ascii_uppercase

from afpdf.organizer.lexicon.markers import Marker, ordinal_readings

_NUMBER = re.compile(
    r"(?P<decimal>(?:[A-Z]\.?)?(?:\d{1,2}\. ?)*\d{1,2})\.?(?: \|)?(?= ?[^\W\d_]| [“\"'(/\\<\d]|$)(?![a-z])"
    r"|(?P<roman>[IVX]{1,5})(?:\.(?= )|\.?$)|(?P<letter>[A-Z])(?:[.)](?= )|\.?$)|(?P<chinese>[一二三四五六七八九十]+)、"
)
_ABSTRACT = re.compile(r"abstract|summary|resumo|resumen|résumé|zusammenfassung|摘 ?要", re.IGNORECASE)
_KEYWORDS = re.compile(r"key ?words ?(?:[:—]|$)", re.IGNORECASE)
_OTHER_USUAL_NAMES = frozenset((
    "introduction", "background", "methods", "materials and methods", "results", "discussion",
    "results and discussion", "conclusion", "conclusions", "acknowledgments", "acknowledgements", "references",
    "bibliography", "contents", "table of contents",
))  # fmt: skip


def parse_section_number(text: str) -> Marker | None:
    """The number that opens a heading, such as "2.1", "IV." or "B)"."""
    match = _NUMBER.match(text)
    if not match or not (series := match.lastgroup):
        return None
    parts = match[series].removesuffix(".0").split(".")
    readings = ordinal_readings(parts[-1].strip() if series != "decimal" else parts[-1].lstrip(" " + ascii_uppercase))
    place = readings[-1 if series == "roman" else 0][1] if readings else 0
    return Marker(match[0].rstrip(" |"), ((series, place),), len(parts) if series == "decimal" else 0)


def has_subsection_number(text: str) -> bool:
    """Whether a text opens with a number of several parts, such as "2.1" or "2.0"."""
    match = _NUMBER.match(text)
    return match is not None and "." in (match["decimal"] or "")


def is_usual_name(text: str) -> bool:
    """Whether a text names one of the sections that scholarly and official writing names alike everywhere."""
    return text.lower() in _OTHER_USUAL_NAMES or _ABSTRACT.fullmatch(text) is not None


def names_abstract(text: str) -> bool:
    """Whether a text is the heading of an abstract or of its keywords."""
    return bool(_ABSTRACT.fullmatch(text) or _KEYWORDS.fullmatch(text))


def lists_keywords(text: str) -> bool:
    match = _KEYWORDS.match(text)
    return match is not None and match.end() < len(text)
