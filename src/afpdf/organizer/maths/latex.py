"""Spell a formula's tree as LaTeX. Every character of the document goes through a table, so none becomes a command."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from afpdf.organizer.lexicon.maths import FUNCTION_NAMES, LARGE_OPERATORS, OVERBRACE, UNDERBRACE
from afpdf.organizer.maths.commands import ACCENTS, ALPHABETS, MATRICES, SIGNS, TEXT_STYLES
from afpdf.organizer.maths.faces import is_infix
from afpdf.organizer.types.formula import (
    UNKNOWN,
    Accent,
    Fenced,
    Fraction,
    Gap,
    Matrix,
    Node,
    Nodes,
    Root,
    Scripts,
    Symbol,
    Words,
)

_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
# What `\text` can hold as it is. Anything else is set as a sign between two of them.
_PLAIN_TEXT = re.compile(r"((?:[^\W_\u0370-\u03ff\u2100-\u214f\U0001d400-\U0001d7ff]|[ .,;:!?()/+=–—‘’“”-])+)")
# Loose pieces of tall or wide symbols, and accents that found no letter.
_PIECES = re.compile("[⌠⌡⎛-⎷⏐⏞⏟╭╮╯╰`´¨¯ˆ-˝]")
_PRIMES = {"′": "'", "″": "''", "‴": "'''"}
_SPACED = frozenset("<,:;")
_NAMES = {"mod": r"\bmod", "argmax": r"\operatorname*{arg\,max}", "argmin": r"\operatorname*{arg\,min}"}


def latex(nodes: Nodes) -> str:
    """It holds the text of `UNKNOWN` if anything cannot be spelled."""
    text, before, spaced = "", None, False
    for node in nodes:
        own = _spelling(node)
        if before is None:
            text, infix = own.text, own.is_gap
        else:
            # Not a sign before a number, or the second half of one.
            infix = own.is_gap or (own.is_sign and not before.leads_sign)
            if own.prime and not before.has_scripts:
                own = _Spelling(own.prime, False)
            if text and (infix or spaced or (before.ends_in_command and own.text[:1].isalpha())):
                text += " "
            text += own.text
        spaced, before = infix or own.text in _SPACED, own
    return text


class _Spelling(Struct, gc=False):
    """A node's LaTeX, and what decides on the spaces around it."""

    text: str
    ends_in_command: bool
    is_gap: bool = False
    has_scripts: bool = False
    is_sign: bool = False
    leads_sign: bool = False
    prime: str = ""


@lru_cache(maxsize=4096)
def _spelling(node: Node) -> _Spelling:
    text = _symbol(node) if type(node) is Symbol else _structure(node)
    ends_in_command = text[-1:].isalpha() and _ENDS_IN_COMMAND.search(text[-20:]) is not None
    if type(node) is not Symbol:
        return _Spelling(text, ends_in_command, type(node) is Gap, type(node) is Scripts)
    is_sign = is_infix(node.text)
    return _Spelling(
        text, ends_in_command, False, False, is_sign, is_sign or node.text in "([{,", _PRIMES.get(node.text, "")
    )


def _symbol(symbol: Symbol) -> str:
    text, alphabet = symbol.text, symbol.alphabet
    if symbol.tall and text != UNKNOWN.text:
        return rf"\big{_sign(text)}"
    if not text[0].isalnum() or text in "ℓℏℵℶℷℸℜℑ":
        return _sign(text)
    if text in FUNCTION_NAMES and alphabet in ("upright", "sans"):
        return _NAMES.get(text, "\\" + text)
    if not all(char.isascii() or char in SIGNS for char in text):
        return _words(Words(text, alphabet))
    letters = " ".join(map(_sign, text)) if not text.isascii() else text
    if (alphabet == "italic" and len(text) <= 3) or (alphabet == "upright" and not (text.isascii() and text.isalpha())):
        return letters
    return f"{ALPHABETS[alphabet]}{{{letters}}}"


def _sign(text: str) -> str:
    if text in SIGNS:
        return SIGNS[text]
    if (parts := unicodedata.normalize("NFD", text)).endswith("\u0338") and len(parts) == 2:
        return rf"\not{_sign(parts[0])}"
    if len(text) > 1 or _PIECES.match(text) or unicodedata.category(text)[0] in "CMZ":
        return UNKNOWN.text
    if text == "~":
        return SIGNS["∼"]
    return text if text.isascii() or unicodedata.category(text) == "Sm" else rf"\text{{{text}}}"


def _words(words: Words) -> str:
    if words.text == " ":
        return r"\;"
    command = TEXT_STYLES.get(words.alphabet, r"\text")
    pieces = _PLAIN_TEXT.split(unicodedata.normalize("NFC", words.text))
    return " ".join(
        f"{command}{{{piece}}}" if at % 2 else " ".join(map(_sign, piece)) for at, piece in enumerate(pieces) if piece
    )


def _structure(node: Node) -> str:
    match node:
        case Scripts():
            return _scripts(node)
        case Fraction(numerator, denominator, has_bar):
            return rf"\{'frac' if has_bar else 'binom'}{{{latex(numerator)}}}{{{latex(denominator)}}}"
        case Root(body, degree):
            index = latex(degree)
            return rf"\sqrt{index and (f'[{{{index}}}]' if ']' in index else f'[{index}]')}{{{latex(body)}}}"
        case Accent(mark, body):
            is_narrow = len(body) == 1 and not (isinstance(body[0], Symbol) and len(body[0].text) > 1)
            return f"{ACCENTS[mark][0 if is_narrow else -1]}{{{latex(body)}}}"
        case Fenced(left, [Matrix() as matrix], right) if left + right in MATRICES:
            return _environment(MATRICES[left + right], matrix)
        case Fenced(left, body, right):
            inner = _environment("matrix", body[0]) if isinstance(body[0], Matrix) else latex(body)
            return rf"\left{_sign(left or '.')} {inner} \right{_sign(right or '.')}"
        case Matrix():
            return rf"\begin{{subarray}}{{c}} {_rows(node)} \end{{subarray}}"
        case Words():
            return _words(node)
        case Gap():
            return r"\quad"
    return latex((node,))


def _scripts(node: Scripts) -> str:
    base, below, above = latex(node.base), latex(node.below), latex(node.above)
    last = node.base[-1] if node.base else None
    if node.stacked and not _takes_limits(last):
        if base in (SIGNS["⟶"], SIGNS["→"], SIGNS["⟵"]) and above and "]" not in below:
            return rf"\x{'left' if 'left' in base else 'right'}arrow{below and f'[{below}]'}{{{above}}}"
        base = rf"\underset{{{below}}}{{{base}}}" if below else base
        return rf"\overset{{{above}}}{{{base}}}" if above else base
    if last is None or isinstance(last, Scripts) or base.endswith(("{}^{\\circ}", "'")):
        base = f"{{{base}}}"
    lower = below and f"_{{{below}}}"
    marks = list(takewhile(bool, [_PRIMES.get(one.text, "") if type(one) is Symbol else "" for one in node.above]))
    primes, rest = "".join(marks), latex(node.above[len(marks) :]) if marks else above
    return base + lower + primes + f"^{{{rest}}}" if rest else base + primes + lower


def _takes_limits(node: Node | None) -> bool:
    if isinstance(node, Accent):
        return node.mark in (OVERBRACE, UNDERBRACE)
    return isinstance(node, Symbol) and (node.text in LARGE_OPERATORS or node.text in FUNCTION_NAMES)


def _environment(name: str, matrix: Matrix) -> str:
    if name == "cases" and len(matrix.rows[0]) > 2:
        return rf"\left\{{ {_environment('matrix', matrix)} \right."
    return rf"\begin{{{name}}} {_rows(matrix)} \end{{{name}}}"


def _rows(matrix: Matrix) -> str:
    return join_rows([" & ".join(map(latex, row)) for row in matrix.rows])


def join_rows(rows: list[str]) -> str:
    """A bracket or a star after the end of a row would be read as its option."""
    return r" \\ ".join(["{}" + row if row.startswith(("[", "*")) else row for row in rows])
