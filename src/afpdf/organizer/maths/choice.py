"""Which expressions are formulas. Plain numbers, units, marks, and a lone sign or italic word stay text."""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter

from afpdf.organizer.geometry.measures import MAX_NUMBER_CHARS
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import LIKELY, SURE
from afpdf.organizer.maths.parts import Part
from afpdf.organizer.maths.stream import Stream

# A paper on any subject may have a statement or two, such as "p < 0.05".
MIN_FIRM_FORMULAS = 3


def choose_formulas(stream: Stream, found: Iterable[range]) -> list[range]:
    """What could as well be text, such as a lone letter, is a formula only on a sheet that has others."""
    chosen: list[range] = []
    others: list[range] = []
    for one in found:
        (chosen if _is_formula(stream, one) else others).append(one)
    letters = [one for one in others if len(one) == 1 and _may_be_variable(stream, stream.parts[one.start])]
    if stream.tokens.has_variables and not letters:
        return chosen
    firm = [one for one in chosen if not _is_slight(stream.parts[one.start : one.stop])]
    parts = [part for one in firm for part in stream.parts[one.start : one.stop]]
    states = any(part.kind == kinds.RELATION or part.kind >= kinds.LARGE for part in parts)
    if not (stream.tokens.has_variables or (states and len(firm) >= MIN_FIRM_FORMULAS)):
        return firm
    known = {part.text for part in parts if part.kind == kinds.LETTER}
    chosen += [one for one in letters if stream.parts[one.start].text in known]
    return sorted(chosen, key=attrgetter("start"))


def _is_slight(parts: list[Part]) -> bool:
    """Whether letters stand with no script and no sign but a slash, as in "α-helix", "log ε" or "(v/w)"."""
    for part in parts:
        if part.has_scripts or part.kind >= kinds.LARGE or (part.kind in kinds.SIGNS and part.text != "/"):
            return False
    letters = [part for part in parts if part.weight]
    is_ratio = len(letters) == 2 and any(part.text == "/" for part in parts)
    return is_ratio or (len(letters) == 1 and not letters[0].text.isascii())


def _may_be_variable(stream: Stream, letter: Part) -> bool:
    """Whether a lone letter is in the italic of the text. It is a formula if another formula of the sheet has it."""
    is_slanted = letter.face.alphabet == "italic" or stream.is_own(letter)
    return len(letter.text) == 1 and letter.kind == kinds.LETTER and is_slanted


def _is_formula(stream: Stream, found: range) -> bool:
    parts = stream.parts[found.start : found.stop]
    weight = kind = 0  # the highest of each
    for part in parts:
        if part.weight > weight:
            weight = part.weight
        if part.kind > kind:
            kind = part.kind
    if weight == SURE:
        return kind >= kinds.CLOSING and not _is_unit(parts)
    if kind == kinds.STRUCTURE:
        # Alone, two words or numbers with a rule between them may be cells of a table.
        is_short = stream.tokens.is_typeset and (stream.is_own(parts[0]) or len(parts[0].glyphs) < MAX_NUMBER_CHARS)
        return len(stream.rows[found.start].bases) > 1 or is_short
    if not stream.tokens.is_typeset or _is_unit(parts):
        return False
    if any(part.kind == kinds.NAME and part.face.alphabet == "sans" != stream.tokens.prose.alphabet for part in parts):
        return any(part.has_scripts or part.kind in (*kinds.SIGNS, kinds.OPENING) for part in parts)
    if weight == LIKELY and (letters := [part for part in parts if part.kind == kinds.LETTER]):
        return _is_algebra(parts, letters)
    is_plain = not any(part.has_scripts or part.kind == kinds.FUNCTION or part.text == "…" for part in parts)
    if is_plain and not stream.tokens.has_variables and sum([part.kind == kinds.OPERATOR for part in parts]) < 2:
        return False  # such as "urban = 0", where only the signs come from a font for mathematics
    return len(parts) > 1 and any(stream.is_own(x) or x.text == "mod" for x in parts) and _is_arithmetic(parts)


def _is_algebra(parts: list[Part], letters: list[Part]) -> bool:
    """Whether letters of a text font are put to work, and are not a label such as "(a)" or "2b"."""
    if any(len(part.text) <= 1 and (part.has_scripts or len(part.glyphs) > 1) for part in letters):
        return True
    operands = sum([part.kind >= kinds.NUMBER for part in parts])
    is_joined = any(part.kind in kinds.SIGNS or part.kind in (kinds.BAR, kinds.FUNCTION, kinds.SIGN) for part in parts)
    is_applied = any(part.kind == kinds.OPENING for part in parts) and (len(letters) > 1 or parts[0] is letters[0])
    return (operands > 1 and (is_joined or is_applied)) or parts[0].kind == kinds.BAR


def _is_arithmetic(parts: list[Part]) -> bool:
    """Whether numbers and names make a statement, a tuple or a calculation, and not only a measurement."""
    is_statement = any(part.kind == kinds.RELATION for part in parts[1:-1])
    is_tuple = parts[0].kind == kinds.OPENING and any(
        x.text == "…" or (x.text == "," and x.face.is_maths) for x in parts
    )
    is_applied = any(part.kind == kinds.FUNCTION or part.text == "∞" for part in parts)
    operators = [part for part in parts[1:] if part.kind == kinds.OPERATOR and part.text not in "±/"]
    is_named = parts[0].kind == kinds.NAME and parts[1].kind == kinds.OPENING and any(x.text == "⋅" for x in parts)
    return is_statement or is_tuple or is_applied or is_named or len(operators) > 2


def _is_unit(parts: list[Part]) -> bool:
    """Whether each letter is a μ that opens a word, as in "5 μm"."""
    found = False
    for at, part in enumerate(parts, 1):
        if part.weight:
            found = part.text == "μ" and not part.has_scripts and at < len(parts) and parts[at].kind == kinds.NAME
            if not found:
                break
    return found
