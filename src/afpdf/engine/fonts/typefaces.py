"""What a font's name says about its weight, slant and pitch."""

from __future__ import annotations

import re
from typing import NamedTuple


class Traits(NamedTuple):
    """`None` where the name does not tell."""

    bold: bool | None = None
    italic: bool | None = None
    monospace: bool | None = None


_SUBSET_TAG = re.compile(r"^(?:[A-Z]{6}\+)+")
# The "Ti" of KaiTi or SongTi is Chinese for a typeface.
_SUFFIX = re.compile(r"\+\w+$|-Identity-[HV]$|(?<=[a-z])Ti(?![a-z])")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")

_BOLD = re.compile(r"bold|black(?!letter|board|adder|chancery)|heavy|demi(?!light)|fett|negr[ei]t|粗", re.I)
_BOLD_WORDS = {"b", "bi", "bo", "bd", "bdi", "bdit", "bld", "bol", "blk", "hv", "hvy", "medi", "sb", "sbi", "smbd"}
_BOLD_WORDS |= {"sembd", "xb", "xbd", "xbld", "eb", "db", "dm", "ultra", "gras", "tb", "tbi"}
_REGULAR = re.compile(r"regu|light|thin|book(?!man)|normal", re.I)
_ITALIC = re.compile(r"ital(?!s|is)|obli|slant|kursiv|cursiv|inclin", re.I)
_ITALIC_WORDS = {"i", "it", "ita", "bi", "bo", "bdi", "bdit", "obl", "ob", "sbi", "li", "ri", "mi", "ti", "tbi"}
_MONOSPACE = re.compile(
    r"mono(?!type|tone)|courier|consol|typewriter|menlo|monaco|nimbusmon|lettergothic|prestige|"
    r"(?:source|fira|cascadia) ?code|ocr-?[ab]|^(?:tx|t1x)b?tt|^pcr[rb]",
    re.I,
)
# Japanese foundries number their weights W1 to W9; W6 is the usual bold.
_NUMBERED_WEIGHT = re.compile(r"W(\d{1,2})(?!\d)")

# Computer Modern and its descendants: a family prefix, a shape code and a design size, as in CMBX10 or SFTI1000.
_TEX = re.compile(r"(?:cm|ec|sf|tc|dc|cs|pl|la)([a-z]{1,6})\d{1,4}", re.I)
_TEX_BOLD = {"b", "bx", "bxti", "bxsl", "bsy", "mib", "ssbx", "ssdc", "bi", "bl", "rb", "sx", "so", "xc", "oc"}
_TEX_ITALIC = {"ti", "sl", "mi", "mib", "bxti", "bxsl", "ssi", "itt", "sltt", "bi", "bl", "si", "so", "it", "st", "oc"}
_TEX_MONOSPACE = {"tt", "itt", "sltt", "tcsc", "tex", "it", "st", "tc"}
_TEX_SHAPES = _TEX_BOLD | _TEX_ITALIC | _TEX_MONOSPACE | {"r", "rm", "ss", "csc", "cc", "sy", "ex"}


def plain_name(name: bytes) -> str:
    """A font's name without the tag that marks a subset."""
    return "".join(filter(str.isprintable, _SUBSET_TAG.sub("", name.decode("utf-8", "replace"))))


def traits_of(name: str) -> Traits:
    tex = _TEX.fullmatch(name)
    if tex and (shape := tex[1].lower()) in _TEX_SHAPES:
        return Traits(shape in _TEX_BOLD, shape in _TEX_ITALIC, shape in _TEX_MONOSPACE)
    words = _style_words(name)
    bold: bool | None = None
    if _BOLD.search(name) or (words & _BOLD_WORDS and not _REGULAR.search(name)):
        bold = True
    elif numbered := _NUMBERED_WEIGHT.search(name):
        bold = int(numbered[1]) >= 6
    elif _REGULAR.search(name):
        bold = False
    italic = bool(_ITALIC.search(name) or words & _ITALIC_WORDS)
    return Traits(bold, italic or None, bool(_MONOSPACE.search(name)) or None)


def _style_words(name: str) -> set[str]:
    """The words that may abbreviate a style: not the first, and not the letters of a serial number."""
    name = _SUFFIX.sub("", name)
    words = list(_WORD.finditer(name))[1:]
    return {
        match[0].lower()
        for match in words
        if len(match[0]) > 2 or not _DIGIT.search(name, max(match.start() - 1, 0), match.end() + 1)
    }
