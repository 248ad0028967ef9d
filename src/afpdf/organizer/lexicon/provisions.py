"""The labels of legal divisions and provisions, such as "Chapter IV", "§ 12a" and "第三条"."""

from __future__ import annotations

import re

from afpdf.organizer.lexicon.markers import CHINESE_NUMBER, Marker, ordinal_readings, path_of
from afpdf.organizer.lexicon.writing_systems import FIRST_IDEOGRAPH

# Division → its names. The order is the usual nesting; a document that shows another one overrides it.
DIVISIONS = {
    "annex": "annex schedule appendix appendices exhibit attachment addendum annexure annexe anhang anlage anexo "
    "allegato bijlage bilaga ملحق الملحق 附件 附录 附则 附則 附表 別表 別紙",
    "book": "book buch livre libro livro boek division 编 編 الكتاب",
    "part": "part teil partie parte deel avdelning del الباب الجزء",
    "title": "title titel titre título titulo",
    "subtitle": "subtitle untertitel subpart",
    "chapter": "chapter kapitel chapitre capítulo capitulo hoofdstuk kap. 章 الفصل 장",
    "subchapter": "subchapter unterkapitel",
    "section": "section sec. item 第 abschnitt sección seção secção afdeling avsnitt 节 節 القسم الفرع 절",
    "subsection": "subsection unterabschnitt sous-section subsección subseção onderafdeling 款 目",
    "note": "note",  # to financial statements
    "article": "article art. clause cláusula clausula articolo artikel artículo artigo rule regulation "
    "条 條 المادة مادة 조",
    "paragraph": "§ §§ parágrafo 项 項",
}
PROVISIONS = ("article", "paragraph")  # these hold text, never divisions

OPENING_QUOTES = '“‘"«„「'

_DIVISION_OF = {name: division for division, names in DIVISIONS.items() for name in names.split()}
_UNITS = "one two three four five six seven eight nine"
_ORDINAL_WORDS = {
    f"{ten}{joint}{unit}".rstrip("- "): 10 * tens + place
    for tens, ten in enumerate(("twenty", "thirty"), 2)
    for place, unit in enumerate(("", *_UNITS.split()))
    for joint in ("", "-", " ")
} | {
    word: place
    for words in (
        f"{_UNITS} ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "premier",
        "primero segundo tercero cuarto quinto sexto séptimo octavo noveno décimo",
        "único",
        "erste zweite dritte vierte fünfte sechste siebte achte neunte zehnte",
        "الأول الثاني الثالث الرابع الخامس السادس السابع الثامن التاسع العاشر",
        "الأولى الثانية الثالثة الرابعة الخامسة السادسة السابعة الثامنة التاسعة العاشرة",
    )
    for place, word in enumerate(words.split(), 1)
}
_OPENINGS = frozenset(word[:3] for word in (*_DIVISION_OF, *_ORDINAL_WORDS))
_NAMES = "|".join(re.escape(name) for name in sorted(_DIVISION_OF, reverse=True) if name < FIRST_IDEOGRAPH)
_COUNTERS = "".join(name for name in _DIVISION_OF if name >= FIRST_IDEOGRAPH and len(name) == 1)
_WORDS = "|".join(sorted(_ORDINAL_WORDS, key=len, reverse=True))
_SUFFIX = r"(?:[ºo°]|er|re)?(?:-?[A-Za-z]{1,2}\b| (?:bis|ter|quater)\b)?(?P<parts>(?:[.\-–]\d+[A-Z]?)*)"
_NAME_FIRST = re.compile(
    rf"(?P<name>(?i:{_NAMES})) ?[()]?(?P<number>\d{{1,4}}|(?i:{_WORDS})|\b[IVXLC]+|\b[A-Z]){_SUFFIX}"
    r"(?![\w])(?: ?\)(?!\w))?\.?"
)
_ANNEX_TO_CLAUSE = re.compile(r"(?P<name>(?i:schedule|exhibit)) (?P<number>\d+)(?P<parts>[.\d]*)(?:\(\w+\))+:?")
_NUMBER_AND_SIGN = re.compile(r"(?P<number>\d{1,3})(?: ?[a-z])? (?P<name>§|kap\.)")
# The other forms are seldom tried and slow to compile, so that waits for their first use.
_LATE_NAME = "(?i:buch|teil|abschnitt|titel|kapitel|schedule)"
_NAME_SECOND = re.compile(rf"\S+ {_LATE_NAME}\b")
_NUMBER_FIRST = rf"(?P<number>(?i:{_WORDS})|\d{{1,2}})[rs.]? (?P<name>{_LATE_NAME})\b"
_EAST_ASIAN_FORMS = (
    rf"[第제] ?(?P<number>{CHINESE_NUMBER}|\d{{1,4}}) ?(?P<name>[{_COUNTERS}])(?:[之の의](?:{CHINESE_NUMBER}|\d+))?",
    r"(?P<name>第)(?P<number>\d{1,2})(?= [^条条章])",
    rf"(?P<name>附[件录則则表]|別[表紙]) ?(?P<number>{CHINESE_NUMBER}|\d{{1,2}}|$)",
)
_TITLED_NUMBER = re.compile(r"(?:\d+\[)?(?P<label>(?P<number>\d{1,4})[A-Z]{0,2}\.) ?[^—–]{3,200}\.[”\]]? ?[—–]")
# What follows a label that is only mentioned: "Article 6(1) applies", "§ 12 gilt", "第三条规定的".
_MENTION = re.compile(r"[,;)(、，的第至和及或所之のにをでは]|规定|規定|\.\d| (?:\(\w+\) )?[a-zäöü]| ?(?:Abs|Nr|Satz)\b")


def parse_titled_number(text: str) -> Marker | None:
    """The bare number of a section whose title runs in, as in "12. Definitions.—In this Act"."""
    match = _TITLED_NUMBER.match(text)
    return Marker(match["label"], (("section", int(match["number"])),)) if match else None


def parse_label(text: str) -> Marker | None:
    """The label that opens a line, unless the line merely opens with a reference to one. Its series is its division."""
    if text[0].islower():
        return None
    text = text.removeprefix("• ")
    match = _ANNEX_TO_CLAUSE.fullmatch(text) or _match_form(text)
    if not match or _MENTION.match(text, match.end()):
        return None
    number, name = match["number"] or "1", match["name"].lower()
    word = _ORDINAL_WORDS.get(number.lower())
    places = (word,) if word else tuple(place for _, place in ordinal_readings(number))
    division = _DIVISION_OF.get(name)
    if not places or not division:
        return None
    is_letter = len(number) == 1 and number.isascii() and number.isalpha() and number not in "IVX"
    path = path_of(f"{number if is_letter else places[-1]}{match.groupdict().get('parts', '')}")
    return Marker(match[0], tuple([(division, place) for place in places]), path)


def division_named(text: str) -> str | None:
    return _DIVISION_OF.get(text.lower())


def quotes_label(text: str) -> bool:
    """Whether a text opens with the label of a provision that it quotes, as an amending act does."""
    rest = text.lstrip(OPENING_QUOTES)
    return 0 < len(rest) < len(text) and parse_label(rest) is not None


def annex_name(label: Marker) -> str:
    return label.text.split()[0].casefold()


def _match_form(text: str) -> re.Match[str] | None:
    opening = text[:3]
    if opening[:1].isdecimal():
        match = _NUMBER_AND_SIGN.match(text)
    elif opening.isascii() and opening.lower() not in _OPENINGS:
        return None
    elif opening.startswith(("第", "제", "附", "別")):
        return next((match for form in _EAST_ASIAN_FORMS if (match := re.match(form, text))), None)
    else:
        match = _NAME_FIRST.match(text)
    return match or (re.match(_NUMBER_FIRST, text) if _NAME_SECOND.match(text) else None)
