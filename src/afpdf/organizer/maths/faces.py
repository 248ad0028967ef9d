"""What a font, and a character in it, mean in a formula."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

from afpdf.model.maths_fonts import is_maths_font
from afpdf.organizer.lexicon import maths as signs
from afpdf.organizer.types.formula import Alphabet, Symbol
from afpdf.organizer.types.line import ASCENT_EM, DESCENT_EM

# How far small letters and capitals rise, in most typefaces.
X_HEIGHT_EM, CAP_HEIGHT_EM = 0.45, 0.68
# Operators are centred, and fraction bars lie, this high above the baseline.
AXIS_EM = 0.26

# These fonts hold another alphabet at the codes of plain letters.
_FONT_ALPHABETS: dict[Alphabet, re.Pattern[str]] = {
    "blackboard": re.compile(r"^msbm|[tp]xb?syb|-Syb-|blackboard|^bbold|^bbm|^ds(?:rom|ss)|^MT2H", re.I),
    "fraktur": re.compile(r"^euf|frak|[tp]xb?mia|^Kp--M-Regular", re.I),
    "calligraphic": re.compile(
        r"^cmb?sy|symbol|[tp]xb?sys?\d*$|-Sy-|^eus|^rsfs|-Cal|calligr|script|^MT2?B?(?:SY|MS)", re.I
    ),
    "italic": re.compile(r"mi[b\d]*$|^eur|MathItalic|Math-Letters", re.I),
}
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
_SHORT, _DESCENDING = frozenset("acegmnopqrsuvwxyzαγεϵηικμνπρστυφχω=−→←⟶⟵.,:"), frozenset("fgjpqyQβγζημξρφϕχψ,;")


class Kind:
    """The part that something plays in a formula. It is no Enum, whose members are slow to look up."""

    WORD = 0  # prose, unless its neighbours show otherwise
    OTHER = 1  # quotation marks, hyphens and the like
    PUNCTUATION = 2
    RELATION = 3
    OPERATOR = 4
    OPENING = 5
    CLOSING = 6
    BAR = 7
    POSTFIX = 8
    NUMBER = 9
    SIGN = 10
    NAME = 11  # a word that belongs to a formula
    FUNCTION = 12
    LETTER = 13  # italic, bold or Greek in a font that also sets prose
    VARIABLE = 14
    LARGE = 15
    STRUCTURE = 16


SIGNS = (Kind.RELATION, Kind.OPERATOR)


class Face(Struct, eq=False, gc=False):
    """`alphabet` is that of its plain letters. With `has_variables`, they never spell words."""

    name: str
    alphabet: Alphabet
    is_maths: bool
    has_variables: bool
    is_tex_text: bool


class Reading(Struct, frozen=True, gc=False):
    """`rise_em` and `drop_em` are about how far its ink reaches from the baseline."""

    symbol: Symbol
    kind: int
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
    return Face(name, alphabet, is_maths, is_maths and bool(own or italic), bool(_TEX_TEXT.match(name)))


@lru_cache(maxsize=8192)
def read(text: str, face: Face) -> Reading:
    """A glyph, a number or a word."""
    text = text.rstrip("\ufe00\ufe01\ufe0e\ufe0f") or text
    symbol, kind = _letters(text, face) if text[0].isalnum() or text[0] in "𝜕𝛁ℏ∆" else _sign(text, face)
    if kind in (Kind.OPENING, Kind.CLOSING, Kind.BAR) or text == "/":
        return Reading(symbol, kind, ASCENT_EM, DESCENT_EM)
    rise = X_HEIGHT_EM if _SHORT.issuperset(symbol.text) else CAP_HEIGHT_EM
    return Reading(symbol, kind, rise, 0 if _DESCENDING.isdisjoint(symbol.text) else DESCENT_EM)


def _letters(text: str, face: Face) -> tuple[Symbol, int]:
    alphabet, is_bold = face.alphabet, face.alphabet.startswith("bold")
    if len(text) == 1 and not text.isascii():
        if text in "ℓ𝓁ℏħℵℶℷℸℜℑ":
            return Symbol(text.translate(signs.SAME_SIGN)), Kind.VARIABLE if face.is_maths else Kind.LETTER
        if (form := unicodedata.decomposition(text)).startswith("<font>"):
            name = unicodedata.name(text)
            own = next((key for word, key in _UNICODE_ALPHABETS.items() if word in name), None)
            return Symbol(chr(int(form.split()[1], 16)), own or ("bold_italic" if is_bold else "italic")), Kind.VARIABLE
        if "\u0391" <= (greek := text.translate(signs.SAME_SIGN)) <= "\u03f5":
            is_variable = face.is_maths or (face.is_tex_text and greek.isupper())
            return Symbol(greek, "bold_italic" if is_bold else "italic"), Kind.VARIABLE if is_variable else Kind.LETTER
    if text[0].isdigit():
        if alphabet == "blackboard":
            return Symbol(text, alphabet), Kind.VARIABLE
        return Symbol(text, "bold" if is_bold else "upright"), Kind.NUMBER
    if face.has_variables:
        return Symbol(text, alphabet), Kind.VARIABLE
    is_function = text in signs.FUNCTION_NAMES and not is_bold and (alphabet != "italic")
    return Symbol(text, alphabet), Kind.FUNCTION if is_function else Kind.WORD


def _sign(text: str, face: Face) -> tuple[Symbol, int]:
    sign = "−" if face.is_maths and text in "-–" else text.translate(signs.SAME_SIGN)
    for members, kind in (
        (signs.OPENING, Kind.OPENING),
        (signs.CLOSING, Kind.CLOSING),
        (signs.UPRIGHT_BARS, Kind.BAR),
        (signs.LARGE_OPERATORS, Kind.LARGE),
        (signs.BINARY_OPERATORS, Kind.OPERATOR),
        (signs.ORDINARY_SIGNS, Kind.SIGN),
        (signs.POSTFIXES, Kind.POSTFIX),
        (",.;:", Kind.PUNCTUATION),
    ):
        if sign in members:
            return Symbol(sign), kind
    if unicodedata.category(sign[0]) == "Sm" or "←" <= sign <= "⇿" or sign in "⌣⌢":
        return Symbol(sign), Kind.RELATION
    return Symbol(sign), Kind.SIGN if face.is_maths and sign not in "§¶" else Kind.OTHER


@lru_cache(maxsize=1024)
def is_infix(text: str) -> bool:
    """Whether a sign is set with a space on either side."""
    return (
        text not in "/\\"
        and not text[0].isalnum()
        and _sign(text, face_of("", False, False, False))[1] in (Kind.RELATION, Kind.OPERATOR)
    )
