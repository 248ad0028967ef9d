"""What a font, and a character in it, mean in a formula."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

from afpdf.model.maths_fonts import is_maths_font
from afpdf.organizer.lexicon import maths as signs
from afpdf.organizer.maths import kinds
from afpdf.organizer.types.formula import Alphabet, Nodes, Symbol, Words
from afpdf.organizer.types.line import ASCENT_EM, DESCENT_EM

# How far small letters and capitals rise, in most typefaces.
X_HEIGHT_EM, CAP_HEIGHT_EM = 0.45, 0.68
# Operators are centred, and fraction bars lie, this high above the baseline.
AXIS_EM = 0.26
# How surely a part is mathematics: not at all, if its neighbours agree, or by itself.
NEUTRAL, LIKELY, SURE = range(3)

# These fonts hold another alphabet at the codes of plain letters.
_FONT_ALPHABETS: dict[Alphabet, re.Pattern[str]] = {
    "blackboard": re.compile(r"^msbm|[tp]xb?syb|-Syb-|blackboard|^bbold|^bbm|^ds(?:rom|ss)|^MT2H", re.I),
    "fraktur": re.compile(r"^euf|frak|[tp]xb?mia|^Kp--M-Regular", re.I),
    "calligraphic": re.compile(
        r"^cmb?sy|symbol|[tp]xb?sys?\d*$|-Sy-|^eus|^rsfs|-Cal|calligr|script|^MT2?B?(?:SY|MS)", re.I
    ),
    "italic": re.compile(r"mi[b\d]*$|^eur|MathItalic|Math-Letters", re.I),
}
_EXTENSION = re.compile(r"^cmex|^euex|xb?ex|Extension(?!s)|-Ex-", re.I)
_BOLD = re.compile(r"^eu[frs]b|[tp]xb|Kp-.*Medium", re.I)
_SANS = re.compile(r"sans|^cmss|^sfs[sx]|^sf-|helvet|arial|biolinum|NimbusSan", re.I)
# Papers in other typefaces often leave their mathematics, digits and brackets included, to these.
_TEX_TEXT = re.compile(r"cm(?:r|bx|ss|ti)\d|LM(?:Roman|Sans)", re.I)
_UNICODE_ALPHABETS: dict[str, Alphabet] = {
    "DOUBLE-STRUCK": "blackboard",
    "SCRIPT": "calligraphic",
    "FRAKTUR": "fraktur",
    "BLACK-LETTER": "fraktur",
    "BOLD ITALIC": "bold_italic",
    "BOLD": "bold",
    "SANS-SERIF": "sans",
    "MONOSPACE": "mono",
}
_SIGN_KINDS = {
    sign: kind
    for members, kind in (
        (signs.OPENING, kinds.OPENING),
        (signs.CLOSING, kinds.CLOSING),
        (signs.UPRIGHT_BARS, kinds.BAR),
        (signs.LARGE_OPERATORS, kinds.LARGE),
        (signs.BINARY_OPERATORS, kinds.OPERATOR),
        (signs.ORDINARY_SIGNS, kinds.SIGN),
        (signs.POSTFIXES, kinds.POSTFIX),
        (",.;:", kinds.PUNCTUATION),
    )
    for sign in members
}
_SHORT, _DESCENDING = frozenset("acegmnopqrsuvwxyzαγεϵηικμνπρστυφχω=−→←⟶⟵.,:"), frozenset("fgjpqyQβγζημξρφϕχψ,;")


class Face(Struct, eq=False, gc=False):
    """`alphabet` is that of its plain letters. With `has_variables`, they never spell words."""

    alphabet: Alphabet
    is_maths: bool
    has_variables: bool
    is_tex_text: bool
    is_extension: bool  # its tall signs hang below their origin


class Reading(Struct, gc=False):
    """`nodes` is one symbol. `rise_em` and `drop_em` are about how far its ink reaches from the baseline."""

    text: str
    nodes: Nodes
    kind: int
    weight: int
    rise_em: float
    drop_em: float


@lru_cache(maxsize=1024)
def face_of(name: str, bold: bool, italic: bool, monospace: bool) -> Face:
    is_maths = is_maths_font(name)
    own = next((key for key, names in _FONT_ALPHABETS.items() if names.search(name)), None) if is_maths else None
    alphabet: Alphabet = "sans" if _SANS.search(name) else "upright"
    if own and own != "italic":
        alphabet = own
    elif bold or _BOLD.search(name):
        alphabet = "bold_italic" if italic or own else "bold"
    elif italic or own:
        alphabet = "italic"
    elif monospace:
        alphabet = "mono"
    has_variables = is_maths and bool(own or italic)
    return Face(alphabet, is_maths, has_variables, bool(_TEX_TEXT.match(name)), bool(_EXTENSION.search(name)))


@lru_cache(maxsize=8192)
def read(text: str, face: Face) -> Reading:
    """A glyph, a number or a word."""
    text = text.rstrip("\ufe00\ufe01\ufe0e\ufe0f") or text
    symbol, kind = _letters(text, face) if text[0].isalnum() or text[0] in "𝜕𝛁ℏ∆" else _sign(text, face.is_maths)
    if kind in kinds.FENCES or text == "/":
        return Reading(symbol.text, (symbol,), kind, NEUTRAL, ASCENT_EM, DESCENT_EM)
    text, weight = symbol.text, SURE if kind >= kinds.VARIABLE else LIKELY if kind == kinds.LETTER else NEUTRAL
    rise = X_HEIGHT_EM if _SHORT.issuperset(text) else CAP_HEIGHT_EM
    return Reading(text, (symbol,), kind, weight, rise, 0.0 if _DESCENDING.isdisjoint(text) else DESCENT_EM)


def as_prose(text: str) -> Reading:
    """Words that are too far from any mathematics to be read one by one."""
    return Reading(text, (Words(text),), kinds.OTHER, NEUTRAL, CAP_HEIGHT_EM, DESCENT_EM)


def _letters(text: str, face: Face) -> tuple[Symbol, int]:
    alphabet, is_bold = face.alphabet, "bold" in face.alphabet
    if len(text) == 1 and not text.isascii():
        slanted: Alphabet = "bold_italic" if is_bold else "italic"
        if text in "ℓ𝓁ℏħℵℶℷℸℜℑ":
            return Symbol(text.translate(signs.SAME_SIGN)), kinds.VARIABLE if face.is_maths else kinds.LETTER
        if (form := unicodedata.decomposition(text)).startswith("<font>"):
            name = unicodedata.name(text)
            own = next((key for word, key in _UNICODE_ALPHABETS.items() if word in name), None)
            return Symbol(chr(int(form.split()[1], 16)), own or slanted), kinds.VARIABLE
        if "\u0391" <= (greek := text.translate(signs.SAME_SIGN)) <= "\u03f5":
            is_variable = face.is_maths or (face.is_tex_text and greek.isupper())
            return Symbol(greek, slanted), kinds.VARIABLE if is_variable else kinds.LETTER
    if text[0].isdigit():
        if alphabet == "blackboard":
            return Symbol(text, alphabet), kinds.VARIABLE
        return Symbol(text, "bold" if is_bold else "upright"), kinds.NUMBER
    if face.has_variables:
        return Symbol(text, alphabet), kinds.VARIABLE
    is_function = text in signs.FUNCTION_NAMES and not is_bold and (alphabet != "italic")
    return Symbol(text, alphabet), kinds.FUNCTION if is_function else kinds.WORD


def _sign(text: str, is_maths: bool) -> tuple[Symbol, int]:
    sign = "−" if is_maths and text in "-–" else text.translate(signs.SAME_SIGN)
    if kind := _SIGN_KINDS.get(sign):
        return Symbol(sign), kind
    if unicodedata.category(sign[0]) == "Sm" or "←" <= sign <= "⇿" or sign in "⌣⌢":
        return Symbol(sign), kinds.RELATION
    return Symbol(sign), kinds.SIGN if is_maths and sign not in "§¶" else kinds.OTHER


@lru_cache(maxsize=1024)
def is_infix(text: str) -> bool:
    """Whether a sign is set with a space on either side."""
    return text not in "/\\" and not text[0].isalnum() and _sign(text, False)[1] in kinds.SIGNS
