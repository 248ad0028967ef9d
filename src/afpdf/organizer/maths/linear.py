"""Spell a formula's tree on one line of plain text, as in `x² + (a + b)/2`."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

from afpdf.model.powers import as_script
from afpdf.organizer.lexicon.maths import FUNCTION_NAMES, LARGE_OPERATORS, OVERBRACE, OVERLINE, UNDERBRACE, UNDERLINE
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
_WIDE_ACCENTS = {OVERLINE: "bar", UNDERLINE: "underbar", "\u0302": "hat", "\u0303": "tilde", "\u20d7": "vec"}


def linear(nodes: Nodes, *, tight: bool = False) -> str:
    """`tight` leaves out the spaces around signs, as in a script."""
    text, spaced = "", False
    for at, node in enumerate(nodes):
        own = _symbol(node) if type(node) is Symbol else _structure(node)
        head = _head(node)
        before, after = (_head(nodes[i]) if 0 <= i < len(nodes) else None for i in (at - 1, at + 1))
        infix = (
            bool(head)
            and before is not None
            and is_infix(head)
            and not (before and (is_infix(before) or before in "([{,"))
        )
        is_operator = head in FUNCTION_NAMES or (bool(head) and head in LARGE_OPERATORS)
        if isinstance(node, Fraction) and node.has_bar and not (_parts(before) and _parts(after)):
            own = f"({own})"
        if text and (spaced or (infix and not tight) or (is_operator and text[-1].isalnum())):
            text += " "
        text += own
        is_open_script = isinstance(node, Scripts) and own[-2:-1] in "^_" and bool(after and after[0].isalnum())
        spaced = (
            ((infix or head in (",", ":", ";")) and not tight)
            or is_open_script
            or (is_operator and (after != "(" or own != head))
        )
    return " ".join(text.split())


def _head(node: Node) -> str:
    if type(node) is Scripts and node.base:
        node = node.base[-1]
    return node.text if type(node) is Symbol else ""


def _parts(neighbour: str | None) -> bool:
    """Whether what stands beside a fraction cannot be read as a factor of its numerator or denominator."""
    return neighbour is None or (bool(neighbour) and (is_infix(neighbour) or neighbour in ",.;"))


@lru_cache(maxsize=4096)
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
    is_whole = len(nodes) == 1 and not isinstance(nodes[0], Fraction | Matrix)
    return text if is_whole or text.replace(".", "").isdigit() else f"({text})"


def _script(nodes: Nodes, sign: str) -> str:
    text = linear(nodes, tight=True)
    if not text.strip("′″‴∗†"):
        return text
    return as_script(text, raised=sign == "^") or (sign + text if len(text) == 1 else f"{sign}({text})")


def _structure(node: Node) -> str:
    match node:
        case Scripts(base, below, above):
            return linear(base) + _script(below, "_") + _script(above, "^")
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
