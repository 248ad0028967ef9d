"""The one model of numbering, and the bullets and numbers that open list items."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

from afpdf.organizer.lexicon.writing_systems import EAST_ASIAN

BULLETS = "•◦▪▫■□●○◆◇♦❖►▶▸▹‣⁃∙·➢➤➔→⇒✓✔✗✘◉☐☑☒★☆❑❒❏➣⮚⬥⬧⦁◾◼◻∎・█❯▷➜✦"
# These also occur in prose, so they count only before a space.
WEAK_BULLETS = "-–—−*+o>\ufffd"

# A number or two may have been struck out, or have gone unseen.
MAX_STEP = 3

_CHINESE_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_CHINESE_UNITS = {"十": 10, "百": 100, "千": 1000}
CHINESE_NUMBER = "[零〇一二三四五六七八九十百千两]+"
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_ROMAN = re.compile(r"m{0,3}(?:cm|cd|d?c{0,3})(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_ALPHABETS = {"abjad": "أبجدهوزحطيكلمنسعفص", "hebrew": "אבגדהוזחטי", "kana": "アイウエオカキクケコサシスセソタチツテト",
              "narrow kana": "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄ", "hangul": "가나다라마바사아자차카타파하"}  # fmt: skip
_ORDINAL = rf"\d{{1,4}}[a-zA-Z]?|[a-z]{{1,6}}|[A-Z]{{1,6}}|{CHINESE_NUMBER}|[{''.join(_ALPHABETS.values())}]"
_MARKER = re.compile(
    r"(?!([a-zA-Z])(?!\1)[a-hjkm-uwyzA-HJKM-UWYZ])"  # a word, unlike a numeral or a doubled letter such as "aa"
    rf"(?:(?P<bullet>[{BULLETS}\ue000-\uf8ff]|[{re.escape(WEAK_BULLETS)}](?= )|–(?={EAST_ASIAN}))"
    r"|(?P<circled>[①-⒇])"
    rf"|(?P<open>[“‘\"]{{0,2}}[(（\[])? ?(?P<ordinal>{_ORDINAL})ـ? ?"
    rf"(?P<close>(?:[)\]]|\.\)?)(?= |$|{EAST_ASIAN})|[)\]](?=\()|[）、．]|[-–°º](?= |[\u0590-\u06ff])"
    r"|(?<=[０-９ア-ト])(?= )))"
)
_DASHED = re.compile(r"([-–—*]) \1 \1|[-–—] [^-–—]{1,40} [-–—]$")  # a typed rule, or words between dashes
_PATH_PART = re.compile(r"\d+|[A-Z]")
_BARE_NUMBER = re.compile(r"(\d{1,3}|[IVX]{1,5}|[A-H])(?:\.?$|(?= ([^\W\d])))")


class Marker(Struct, frozen=True, gc=False):
    """A bullet, the number of an item or a section, or the label of a provision, as printed.

    Each reading is a series and a place in it: "(i)" is a ninth letter or a first numeral, "Art. 5" a fifth article.
    """

    text: str
    readings: tuple[tuple[str, int], ...]
    path: tuple[int, ...] = ()  # of a section: (4, 1) for "4.1" or "Section 4.01"; see `path_of`

    @property
    def depth(self) -> int:
        return len(self.path)

    @property
    def series(self) -> str:
        return self.readings[-1][0] if self.readings else ""

    @property
    def is_bullet(self) -> bool:
        return not self.readings

    def succeeds(self, earlier: Marker) -> bool:
        inserted = earlier.text != self.text  # "9a." after "9."
        for series, place in earlier.readings:
            if (series, place + 1) in self.readings or (inserted and (series, place) in self.readings):
                return True
        return False

    def counts_on(self, earlier: Marker) -> bool:
        """Whether a section's number could be the next after another: 2.3, 2.2.1, 3 or 3.1 after 2.2."""
        shared = next((at for at, (a, b) in enumerate(zip(earlier.path, self.path, strict=False)) if a != b), None)
        if shared is None:
            return self.depth > earlier.depth and max(self.path[earlier.depth :]) <= 1
        step = self.path[shared] - earlier.path[shared]
        return 0 < step <= MAX_STEP and max(self.path[shared + 1 :], default=0) <= 1

    @property
    def could_be_first(self) -> bool:
        return any(place == 1 for _, place in self.readings)


def parse_marker(text: str) -> Marker | None:
    """The marker that opens a line, if it could be one. Only its neighbours can confirm a number."""
    match = _MARKER.match(text)
    if not match:
        return None
    if match["bullet"]:
        return None if _DASHED.match(text) else Marker(match[0], ())
    if match["circled"]:
        return Marker(
            match[0], (("circled" if match[0] <= "⑳" else "parenthesized", int(unicodedata.numeric(match[0]))),)
        )
    return _numbered(*match.group(0, "open", "ordinal", "close"))


def parse_bare_number(text: str) -> Marker | None:
    """A number without brackets that is all of a line, or stands before a capital."""
    match = _BARE_NUMBER.match(text)
    if not match or not (match[2] or "A").isupper():
        return None
    return Marker(match[0], tuple(ordinal_readings(match[1])))


@lru_cache(maxsize=1024)
def _numbered(text: str, opening: str | None, ordinal: str, closing: str) -> Marker | None:
    shape = unicodedata.normalize("NFKC", (opening or "")[-1:] + "{}" + closing)
    if shape[0] in "([" and shape[-1] not in ")]":
        return None
    readings = tuple([(shape.replace("{}", series), value) for series, value in ordinal_readings(ordinal)])
    return Marker(text, readings) if readings else None


def ordinal_readings(ordinal: str) -> list[tuple[str, int]]:
    """The series that a number or letter could belong to, with its place in each."""
    if ordinal[0].isdecimal():
        return [("1", int(ordinal if ordinal.isdecimal() else "".join(filter(str.isdecimal, ordinal))))]
    if not ordinal.isascii():
        letters = [(name, alphabet.index(ordinal) + 1) for name, alphabet in _ALPHABETS.items() if ordinal in alphabet]
        return letters or ([("一", _chinese_value(ordinal))] if re.fullmatch(CHINESE_NUMBER, ordinal) else [])
    lower, readings = ordinal.lower(), []
    case = str.lower if ordinal.islower() else str.upper
    if len(set(lower)) == 1 and len(lower) <= 2:
        readings.append((case("a" * len(lower)), ord(lower[0]) - ord("a") + 1))
    if _ROMAN.fullmatch(lower):
        digits = [_ROMAN_DIGITS[char] for char in lower]
        readings.append((case("i"), sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))))
    return readings


def path_of(number: str) -> tuple[int, ...]:
    """The parts of a number such as "4.1" or "A.2", where "4.0" is 4. A letter counts by its code, so A is not 1."""
    path = [int(part) if part.isdecimal() else ord(part) for part in _PATH_PART.findall(number)]
    return tuple(path[:-1] if len(path) > 1 and not path[-1] else path)


def _chinese_value(number: str) -> int:
    total = digit = 0
    for char in number:
        if char in _CHINESE_UNITS:
            total, digit = total + (digit or 1) * _CHINESE_UNITS[char], 0
        else:
            digit = digit * 10 + _CHINESE_DIGITS[char]
    return total + digit


class Counters:
    """The latest place in each series, which tells a marker from a number that happens to open a line."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}

    def expects(self, marker: Marker) -> bool:
        return any(place in (1, self._places.get(series, 0) + 1) for series, place in marker.readings)

    def record(self, marker: Marker) -> None:
        self._places.update(marker.readings)
