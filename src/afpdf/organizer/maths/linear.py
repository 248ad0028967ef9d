"""Spell a formula's tree on one line of plain text, as in `x² + (a + b)/2`."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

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
    if len(nodes) == 1 and type(only := nodes[0]) is Symbol:
        return _symbol(only)
    text, spaced = "", False
    heads = [None, *map(_head, nodes), None]
    for node, before, head, after in zip(nodes, heads, heads[1:], heads[2:], strict=False):
        own = _symbol(node) if type(node) is Symbol else _structure(node)
        infix = not tight and before is not None and _is_sign(head) and not (_is_sign(before) or before in _OPEN)
        is_operator = head in _OPERATORS
        if type(node) is Fraction and node.has_bar and not (_parts(before) and _parts(after)):
            own = f"({own})"
        if text and (spaced or infix or (is_operator and text[-1].isalnum())):
            text += " "
        text += own
        # A root sign or a caret that no bracket closes must not seem to take in the next letter.
        is_open = (type(node) is Root and own[-1] != ")") or (type(node) is Scripts and own[-2:-1] in "^_")
        spaced = (
            infix
            or (head in _PAUSES and not tight)
            or (is_open and after is not None and not _parts(after) and after not in _CLOSED)
        )
        spaced = spaced or (is_operator and (after != "(" or own != head))
    return " ".join(text.split())


def _is_sign(head: str | None) -> bool:
    return bool(head) and is_infix(head)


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
    first = nodes[0]
    is_product = isinstance(first, Symbol) and first.alphabet == "italic" and len(first.text) > 1
    is_whole = len(nodes) == 1 and not (is_product or isinstance(first, Fraction | Matrix))
    return text if is_whole or text.replace(".", "").isdigit() else f"({text})"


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
