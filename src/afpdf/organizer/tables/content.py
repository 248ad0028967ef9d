"""What the text of a fragment says about its place in a table."""

from __future__ import annotations

import re
from functools import lru_cache

from afpdf.organizer.geometry.measures import MAX_NUMBER_CHARS
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.lexicon.writing_systems import EAST_ASIAN_LETTER, FIRST_IDEOGRAPH
from afpdf.organizer.types.line import Line

# A line of running text has at least this many characters; few cells do.
MIN_PROSE_CHARACTERS = 30
MAX_CURRENCY_CHARS = len("(NZD$(")
# What a rule may be typed with.
RULE_CHARACTERS = "-–—_=.·─━═"

CURRENCY = re.compile(r"\(?(?:[A-Z]{0,3}[$€£¥₹₩₽₺₪₫฿₱₦]|CHF|EUR|USD|GBP|RMB|Rs\.?)\(?")
AMOUNT = re.compile(r"[$€£¥₹] ?\(?\d|\d(?:[,’' ]\d\d\d\b|\.\d\d\d[.,]\d)")
_CLOSING = re.compile(r"\) ?%?|% ?\)?")
# A year or a date, or a unit in thousands. Such numbers head a column.
_PERIOD = re.compile(
    r"(?<![\d.,(])(?:19|20)\d\d(?![\d%]|[.,]\d| ?[(±]\d\d)|\d\d?[./]\d\d?[./]\d{4}|(?<![\d,.’' ])[’' ]?000s?\)?$"
)
# The usual entry of a table, which needs no closer look.
_PLAIN_VALUE = re.compile(r"[-−($ ]*(?!000)[0-9]{1,3}(?:,[0-9]{3})*(?:\.[0-9]+)?[)%]*")
_NAME = re.compile(r"[^\W\d_]+-?\d+")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]{4}|" + EAST_ASIAN_LETTER)
_DIGIT, _DIGITS = re.compile(r"\d"), re.compile(r"\d\d\d")
_PLACEHOLDER = re.compile(r"(?:[$€£¥] ?)?(?:[-–—−.…:*+xX✓✔×/]{1,3}|[nN][./]?[aAdDsSrRmM]\.?|[nN]il|NIL)(?: ?%)?")
_OPEN_WORDS = frozenset("and|or|of|the|for|with|to|in|by|from|per|+|AND|OF|THE|FOR|TO|FROM".split("|"))  # noqa: SIM905
LEADER = re.compile(r"(?: ?\.){4,}|(?: \.){2,}$|^\.(?: \.)*$|…{2,}\.*")
_TYPED_RULE = re.compile(rf"(?:[{RULE_CHARACTERS}] ?){{12,}}")


@lru_cache(maxsize=4096)
def is_number(text: str) -> bool:
    """Whether a text is a number, perhaps with a unit or a range, or the dash that stands in for one."""
    if not _DIGIT.search(text):
        return _PLACEHOLDER.fullmatch(text) is not None
    if not _LETTER.search(text):
        return True
    digits = len(_DIGIT.findall(text))
    return _LETTER.subn("", text, digits + 1)[1] <= digits  # the letters of a sentence are not all counted


def is_prose(line: Line) -> bool:
    """Whether a fragment is long enough to be a line of running text. An ideograph counts twice."""
    text = line.text
    if len(text) < MIN_PROSE_CHARACTERS:
        return 2 * len(text) > MIN_PROSE_CHARACTERS and text[len(text) // 2] >= FIRST_IDEOGRAPH
    if text[:4].isalpha() or text[4:8].isalpha() or text[8:12].isalpha() or text[12:16].isalpha():
        return True  # a search for the word costs ten times as much
    return _WORD.search(text, 0, MIN_PROSE_CHARACTERS) is not None


def ends_open(text: str) -> bool:
    """Whether a text stops where no phrase can: at a hyphen, a comma or a preposition, or inside brackets."""
    if " " in text and text.rpartition(" ")[2] in _OPEN_WORDS:
        return True
    if len(text) > 1 and (last := text[-1]) in ",;/&(=±-‐\xad–":
        before = text[-2]
        if last in ",;/&(=±" or (before.isalpha() and last != "–") or (before.isdecimal() and last in "-–"):
            return True
    return "(" in text and text.count("(") > text.count(")")


@lru_cache(maxsize=4096)
def is_marker(text: str) -> bool:
    """Whether a text is a list marker and nothing else."""
    marker = parse_marker(text + " ") if len(text) <= MAX_NUMBER_CHARS else None
    return text in ("\ufffd", "[]", "[ ]") or (marker is not None and len(marker.text) >= len(text))


def is_typed_rule(text: str) -> bool:
    return _TYPED_RULE.fullmatch(text) is not None


@lru_cache(maxsize=4096)
def is_period(text: str) -> bool:
    return _DIGITS.search(text) is not None and _PERIOD.search(text) is not None


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    """Whether a text is a number that belongs in the body of a table, as a date or a name such as "F1" does not."""
    if _PLAIN_VALUE.fullmatch(text):
        return True
    return text[-1:] not in ",;" and is_number(text) and not is_period(text) and not _NAME.fullmatch(text)


def is_one_value(left: str, right: str) -> bool:
    """Whether two neighbours are a number and its currency sign, closing bracket or percent sign."""
    if len(left) <= MAX_CURRENCY_CHARS and not left[-1].isdigit() and CURRENCY.fullmatch(left):
        return (is_value(right) or (is_number(right) and not is_period(right))) and not CURRENCY.match(right)
    return right[0] in ")%" and _CLOSING.fullmatch(right) is not None and is_value(left) and left[-1] != "%"


def belong_together(left: str, right: str) -> bool:
    """Whether two neighbours may read as one text: a marker and its item, or a number and its error."""
    if left[-1] == "±" or right[0] == "±":
        return True
    if right[0] in "([" and left[-1].isdigit():
        return is_number(left) and is_number(right)
    return (
        len(left) <= MAX_NUMBER_CHARS
        and not is_value(right)
        and is_marker(left)
        and not is_number(right)
        and not is_marker(right)
    )
