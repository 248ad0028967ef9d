"""The numbers and names of sections."""

from __future__ import annotations

import re
from string import ascii_uppercase

from afpdf.organizer.geometry.measures import MAX_HEADING_CHARS, MAX_SHORT_LINE_CHARS
from afpdf.organizer.lexicon.markers import Marker, ordinal_readings, path_of

_NUMBER = re.compile(
    r"(?P<decimal>(?:[A-Z]\.?)?(?:\d{1,2}\. ?)*\d{1,2})\.?(?: \|)?"
    r"(?= ?[^\W\d_]| [“\"'(/\\<\d]| \[[A-Z*]| [.{_][^\W\d]|$)(?![a-z])"
    r"|(?P<roman>[IVX]{1,5})(?:\.(?= )|\.?$)|(?P<letter>[A-Z])(?:[.)](?= )|\.?$)|(?P<chinese>[一二三四五六七八九十]+)、"
)
# Clauses that go on from a lead-in open in lower case, which only a number of three parts makes safe.
_CLAUSE_NUMBER = re.compile(
    r"(?:[A-Z]\.?)?\d{1,2}(?:\.\d{1,3}){2,5}\.?(?= |$|[A-Z])|\[\d{1,3}\](?= )"
    r"|(?:[A-Z](?:\.|(?=\d+\.\d)))?\d{1,3}(?:\.\d{1,3})?(?:[A-Z]\b)?\.?"
    r"(?= ?(?![a-zµμ])[^\W\d_]| [“‘\"'(\[]|(?<=\.\d)$|(?<=\.\d\d)$)"
)
_OPEN_END = re.compile(r"(?:[,;:，；：。—–-]|\b(?:and|or|the|to|of|that|if))$")
_ABSTRACT = re.compile(r"abstract|summary|resumo|resumen|résumé|zusammenfassung|摘 ?要", re.IGNORECASE)
_CONTENTS = re.compile(
    r"(?:table of )?contents|index|inhalt(?:sverzeichnis)?|sommaire|table des matières|[ií]ndice|sumário|目 ?[录次]",
    re.IGNORECASE,
)
_KEYWORDS = re.compile(r"key ?words ?(?:[:—]|$)", re.IGNORECASE)
_STATEMENTS = "declarations|additional information|compliance with ethical standards"
_BACK_MATTER = re.compile(
    r"(?:acknowledge?ments?|funding|financial support"
    r"|(?:declarations? of )?(?:conflicts? of|competing|conflicting) interests?"
    r"|author(?:s['’]?|['’]s)? contributions?|data availability|availability of data(?: and materials?)?"
    r"|data accessibility|supplementa(?:l|ry) (?:materials?|information)|supporting information|signatures?"
    rf"|disclosures?|{_STATEMENTS})(?: statement)?[.:]?",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"\b(?:discussions?|conclusions?|concluding|outlook|future work)\b", re.IGNORECASE)
_CONTINUED = re.compile(
    r"[(（\[–—-] ?(?:cont(?:inued|[’']d|\.|inuación|inuação|inua)|suite|fortsetzung|vervolg|devamı|продолжение|续|続き)"
    r"[)）\]]?$|^\(?continued\)?:? \w+\.? \d",
    re.IGNORECASE,
)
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
    text = match[0].rstrip(" |")
    if series == "decimal":
        return _decimal(text, match[series])
    readings = ordinal_readings(match[series])
    return Marker(text, tuple(readings if series == "roman" else readings[:1]))


def parse_clause_number(text: str) -> Marker | None:
    """The decimal number that opens a clause or a numbered paragraph, such as "2.1", "27." or "[27]"."""
    match = _CLAUSE_NUMBER.match(text)
    return _decimal(match[0], match[0].rstrip("." + ascii_uppercase)) if match else None  # "22A" counts as 22


def _decimal(text: str, number: str) -> Marker:
    path = path_of(number)
    return Marker(text, (("1", path[-1]),), path)


def reads_as_title(text: str) -> bool:
    """Whether a text is a short phrase with no closing mark, or has the capitals of a title."""
    text = text.strip(" []")
    if not text or len(text) > MAX_SHORT_LINE_CHARS or text[0].islower() or _OPEN_END.search(text):
        return False
    if text[-1].isalnum() or text[-1] == ")":
        return True
    return not any(word.islower() and len(word) > len("with") for word in re.findall(r"[^\W\d]+", text))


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


def names_back_matter(text: str) -> bool:
    """Whether a text is the heading of one of the statements that follow a paper's conclusions."""
    return _BACK_MATTER.fullmatch(text) is not None


def gathers_statements(text: str) -> bool:
    """Whether a text is a heading that stands over several of those statements."""
    return text.lower() in _STATEMENTS.split("|")


def names_conclusions(text: str) -> bool:
    return _CLOSING.search(text) is not None


def names_contents(text: str) -> bool:
    return _CONTENTS.fullmatch(text) is not None


def says_continued(text: str) -> bool:
    """Whether a text repeats a heading or a caption at the top of a later page, and says so."""
    return len(text) <= MAX_HEADING_CHARS and _CONTINUED.search(text) is not None


def lists_keywords(text: str) -> bool:
    match = _KEYWORDS.match(text)
    return match is not None and match.end() < len(text)
