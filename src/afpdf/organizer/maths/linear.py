"""Spell a formula's tree on one line of plain text, as in `x² + (a + b)/2`."""

from __future__ import annotations

import unicodedata
from functools import lru_cache
from itertools import zip_longest

from msgspec import Struct

from afpdf.model.powers import as_script
from afpdf.organizer.lexicon.maths import (
    CLOSING,
    FUNCTION_NAMES,
    LARGE_OPERATORS,
    OPENING,
    OVERBRACE,
    OVERLINE,
    UNDERBRACE,
    UNDERLINE,
)
from afpdf.organizer.maths.faces import is_infix
from afpdf.organizer.types.formula import (
    Accent,
    Fenced,
    Fraction,
    Matrix,
    Node,
    Nodes,
    Root,
    Scripts,
    Symbol,
    Words,
)

# The alphabets that change what a letter means, by their names in Unicode.
_ALPHABETS = {"blackboard": "DOUBLE-STRUCK", "calligraphic": "SCRIPT", "fraktur": "FRAKTUR"}
_OPERATORS = FUNCTION_NAMES | frozenset(LARGE_OPERATORS)
_OPEN, _CLOSED, _PAUSES = frozenset(OPENING + ","), frozenset(CLOSING), frozenset(",:;")
_WIDE_ACCENTS = {OVERLINE: "bar", UNDERLINE: "underbar", "\u0302": "hat", "\u0303": "tilde", "\u20d7": "vec"}


def linear(nodes: Nodes, *, tight: bool = False) -> str:
    """`tight` leaves out the spaces around signs, as in a script."""
    spellings = list(map(_spelling, nodes))
    if len(nodes) == 1 and type(nodes[0]) is Symbol:
        return spellings[0].text
    text, spaced, before = "", False, None
    for one, after in zip_longest(spellings, spellings[1:]):
        own = one.text
        infix = one.is_sign and not tight and before is not None and not before.leads_sign
        if one.is_fraction and not ((before is None or before.parts) and (after is None or after.parts)):
            own = f"({own})"
        if text and (spaced or infix or (one.is_operator and text[-1].isalnum())):
            text += " "
        text += own
        if after is not None:
            spaced = (
                infix
                or (one.head in _PAUSES and not tight)
                or (one.is_open and not after.parts and after.head not in _CLOSED)
                or (one.is_operator and (after.head != "(" or own != one.head))
            )
        before = one
    return " ".join(text.split())


class _Spelling(Struct, gc=False):
    """A node's text, and what decides on the spaces and brackets around it. `head` is its symbol, without scripts."""

    text: str
    head: str
    is_sign: bool
    leads_sign: bool
    is_operator: bool
    is_fraction: bool
    is_open: bool  # a root sign or a caret that no bracket closes must not seem to take in the next letter
    parts: bool  # beside a fraction, it cannot be read as a factor of the numerator or denominator


@lru_cache(maxsize=4096)
def _spelling(node: Node) -> _Spelling:
    text = _symbol(node) if type(node) is Symbol else _structure(node)
    base = node.base[-1] if type(node) is Scripts and node.base else node
    head = base.text if type(base) is Symbol else ""
    is_sign, is_fraction = bool(head) and is_infix(head), type(node) is Fraction and node.has_bar
    is_open = (type(node) is Root and text[-1] != ")") or (type(node) is Scripts and text[-2:-1] in "^_")
    parts = is_sign or (bool(head) and head in ",.;")
    return _Spelling(text, head, is_sign, is_sign or head in _OPEN, head in _OPERATORS, is_fraction, is_open, parts)


def _symbol(symbol: Symbol) -> str:
    if not (name := _ALPHABETS.get(symbol.alphabet)):
        return symbol.text
    return "".join([_styled(letter, name) for letter in symbol.text])


def _styled(letter: str, alphabet: str) -> str:
    own = unicodedata.name(letter, "").removeprefix("LATIN ").replace(" LETTER", "")
    for name in (f"MATHEMATICAL {alphabet} {own}", f"{alphabet.replace('FRAKTUR', 'BLACK-LETTER')} {own}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return letter


def _operand(nodes: Nodes) -> str:
    text = linear(nodes)
    first = nodes[0]
    is_product = isinstance(first, Symbol) and first.alphabet == "italic" and len(first.text) > 1
    is_whole = len(nodes) == 1 and not (is_product or isinstance(first, Fraction | Matrix))
    return text if is_whole or text.replace(".", "").isdigit() else f"({text})"


@lru_cache(maxsize=1024)
def _script(nodes: Nodes, sign: str) -> str:
    text = linear(nodes, tight=True)
    if not text.strip("′″‴∗†"):
        return text
    return as_script(text, raised=sign == "^") or (sign + text if len(text) == 1 else f"{sign}({text})")


def _structure(node: Node) -> str:
    match node:
        case Scripts(base, below, above):
            return (
                (_operand(base) if base and isinstance(base[0], Fraction) else linear(base))
                + _script(below, "_")
                + _script(above, "^")
            )
        case Fraction(numerator, denominator, True):
            return f"{_operand(numerator)}/{_operand(denominator)}"
        case Fraction(numerator, denominator):
            return f"binom({linear(numerator)}, {linear(denominator)})"
        case Root(body, degree):
            return f"root({linear(degree)}, {linear(body)})" if degree else f"√{_operand(body)}"
        case Accent(mark, body):
            text = linear(body)
            if mark in (OVERBRACE, UNDERBRACE):
                return f"({text})"
            return f"{_WIDE_ACCENTS[mark]}({text})" if len(text) > 1 and mark in _WIDE_ACCENTS else text + mark
        case Fenced(left, body, right):
            return left + linear(body) + (right or "}" * (left == "{"))
        case Matrix(rows):
            return "; ".join([", ".join(filter(None, map(linear, row))) for row in rows])
        case Words(text) | Symbol(text):
            return text
    return " "
