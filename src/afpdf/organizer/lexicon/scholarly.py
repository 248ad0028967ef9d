"""The words and identifiers by which scholarly writing marks its parts."""

from __future__ import annotations

import re

from afpdf.model.blocks import Role

_LABEL_END = r"(?: ?[:.：—–|-]+ ?|$| (?=(?-i:[^a-z])))"
ABSTRACT_LABEL = re.compile(
    rf"(?:a ?b ?s ?t ?r ?a ?c ?t|(?P<weak>summary|synopsis|zusammenfassung|résumé)|resum(?:o|en)|riassunto|аннотация)"
    rf"{_LABEL_END}|[\[【]?摘 ?要[\]】:： ]*",
    re.IGNORECASE,
)
KEYWORDS_LABEL = re.compile(
    r"(?:(?:additional |author )?k ?e ?y[ -]?w ?o ?r ?d ?s?(?: and phrases)?|index terms|palavras[- ]chaves?"
    r"|palabras claves?|mots[- ]cl[ée]f?s|schlüsselwörter|ключевые слова)\b[ :.—–|-]*|[\[【]?关键词[\]】:： ]*",
    re.IGNORECASE,
)
# The parts of a structured abstract.
ABSTRACT_PART = re.compile(
    r"(?:(?:background|context|introduction|importance|rationale|objective|aim|purpose|design|setting|participant"
    r"|patient|subject|material|method|methodology|intervention|measurement|outcome|measure|result|finding|discussion"
    r"|interpretation|conclusion|significance|implication|limitation|case|presentation|report|main|principal|study"
    r"|ethics|dissemination|analysis|clinical|trial|systematic review|registration|number|relevance|level of evidence)"
    rf"(?:s|\(s\))?(?:,? and | & |, | ?/ ?| )?)+{_LABEL_END}",
    re.IGNORECASE,
)
# What else stands under a label beside an abstract.
OTHER_LABEL = re.compile(
    r"\W*(?:abbreviations|(?:\d{4} )?(?:JEL|MSC|AMS|ACM|PACS|CCS|mathematics subject)\b|categories and subject"
    r"|general terms|highlights|graphical abstract|\w+ reference format|contents$|this article is part of)",
    re.IGNORECASE,
)
CONTINUED = re.compile(r"\(?continued (?:on|from)\b", re.IGNORECASE)

EMAIL = re.compile(r"[\w}]@ ?[\w-]+\.\w")
LICENCE = re.compile(
    r"©|creative ?commons|open[- ]access article|all rights reserved|licen[sc]ed under|permission to (?:make|copy)"
    r"|copyright (?:\S+ )?\d{4}|\bCC[ -]BY\b",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"(?:[^\w©✉]|\d\b)*(?:(?P<correspondence>✉|(?:(?:address|authors?|autor) )?(?:for |para |to whom (?:all )?)?"
    r"correspond(?:[eê]nc[ei]a?|ing authors?)\b(?: to\b)?(?!(?-i: (?!should|may|and|to|at|can)[a-z]+ ))"
    r"|(?-i:CONTACT )|contact:|e[-‑]?mails?(?: address(?:es)?)? ?:)"
    rf"|(?P<funding>(?:funding(?: information| sources?| statement)?|financial support|sources? of (?:support|funding))"
    rf"{_LABEL_END}|(?:(?:this|the) (?:work|study|research|project) (?:was|is|has been) )(?:\w+ ){{0,2}}"
    r"(?:supported|funded)|(?-i:Supported|Funded) (?:in part )?by)"
    rf"|(?P<licence>©|(?:copyright|licen[sc]e){_LABEL_END}|this is an open[- ]access)"
    r"|(?P<imprint>(?:manuscript |date )?(?:received|revised|accepted|submitted|published)(?: online| on| in)?"
    rf"(?::|$|(?= .{{0,16}}\d))|(?:article (?:history|info)|citation|(?:academic |handling )?editors?|publisher.s note)"
    r"(?: ?:|$)|(?:edited|reviewed) by|(?:how |please )?(?:to )?cite(?: this(?: \w+(?: as)?)?| as|(?=:)):?|doi\b:?"
    r"|https?://(?:dx\.)?doi\.org))",
    re.IGNORECASE,
)
_NOTE_ROLES: tuple[Role, ...] = ("correspondence", "funding", "licence", "imprint")

INSTITUTION = re.compile(
    r"\b(?:univ|institu|istitu|d[eé]part[ae]?ment|dipartiment|dept\b|facul|school|college|hospital|laborat|labs?\b"
    r"|cent(?:er|re|ro)\b|division|academy|research|scien|technolog|engineering|medic|clinic|foundation|ministry"
    r"|agency|council|commission|committee|association|society|corporation|company|inc\b|ltd\b|llc\b|gmbh|group\b"
    r"|program|[eé]cole\b|polytech|politec|museum|observatory|national\b|office\b|bureau|bank\b|unit\b|team\b)"
    r"|大学|学院|研究|医院",
    re.IGNORECASE,
)

REFERENCES_HEADING = re.compile(
    r"\W*(?:[\dIVX]{1,4}\W+|[A-Z]\W+)?(?:(?:notes (?:and|&) |list of |selected |cited |supplementa\w+ )?"
    r"(?:r ?e ?f ?e ?r ?e ?n ?c ?e ?s?|bibliography)(?: (?:and|&) \w+(?: reading)?| cited| list)?"
    r"|(?:literature?|works) cited|literatura citada"
    r"|r[eé]f[eé]r[eê]nc(?:es|ias)(?: bibliogr\w+)?|bibliogra(?:f[ií][ae]|phie)"
    r"|literatur(?:e|verzeichnis)?|(?:список )?литератур[аы]|参 ?考 ?文 ?献)\W*",
    re.IGNORECASE,
)
# Opening with a class lets the search skip ahead.
YEAR = re.compile(r"([12](?<![\w/–-].)(?<!\d[.:].)(?:(?<=1)[6-9]|(?<=2)0)\d\d)[a-z]?(?![\w/]|[–-]\d{3}|\.\d)")
DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s\"“”]+")
ARXIV_ID = re.compile(r"arXiv: ?((?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?)")


def parse_note(text: str) -> tuple[Role, bool] | None:
    """The kind of note that a text opens, and whether the text is only its label."""
    if not (match := _NOTE.match(text)):
        return None
    return next(role for role in _NOTE_ROLES if match[role]), not text[match.end() :].strip(" :.")


def dois_in(text: str) -> list[str]:
    """Without the punctuation and brackets of the sentence around them."""
    found = []
    for doi in DOI.findall(text):
        while doi[-1] in ".,;:" or (doi[-1] in ")]>" and sum(map(doi.count, ")]>")) > sum(map(doi.count, "([<"))):
            doi = doi[:-1]
        if doi[-1] != "/":
            found.append(doi)
    return found
