"""Which expressions are formulas. Plain numbers, units, marks, and a lone sign or italic word stay text."""

from __future__ import annotations

from collections.abc import Iterable

from afpdf.organizer.geometry.measures import MAX_NUMBER_CHARS
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import LIKELY, SURE
from afpdf.organizer.maths.parts import Part
from afpdf.organizer.maths.stream import Stream

# A paper on any subject may have a statement or two, such as "p < 0.05".
MIN_FIRM_FORMULAS = 3


def choose_formulas(stream: Stream, found: Iterable[range]) -> list[range]:
    """What could as well be text, such as a lone letter, is a formula only on a sheet that has others."""
    expressions = [(one, stream.parts[one.start : one.stop]) for one in found]
    chosen = {one: parts for one, parts in expressions if _is_formula(stream, one, parts)}
    firm = {one: parts for one, parts in chosen.items() if not _is_slight(parts)}
    states = any(part.kind == kinds.RELATION or part.kind >= kinds.LARGE for parts in firm.values() for part in parts)
    if not (stream.tokens.has_variables or (states and len(firm) >= MIN_FIRM_FORMULAS)):
        return list(firm)
    known = {part.text for parts in firm.values() for part in parts if part.kind == kinds.LETTER}
    return [one for one, parts in expressions if one in chosen or _is_variable(stream, parts, known)]


def _is_slight(parts: list[Part]) -> bool:
    """Whether letters stand with no script and no sign but a slash, as in "α-helix", "log ε" or "(v/w)"."""
    letters = [part for part in parts if part.weight]
    is_bare = not any(
        x.has_scripts or x.kind >= kinds.LARGE or (x.kind in kinds.SIGNS and x.text != "/") for x in parts
    )
    is_ratio = len(letters) == 2 and any(part.text == "/" for part in parts)
    return is_bare and (is_ratio or (len(letters) == 1 and not letters[0].text.isascii()))


def _is_variable(stream: Stream, parts: list[Part], known: set[str]) -> bool:
    """Whether a lone letter in the italic of the text is one that a formula of the sheet has."""
    letter = parts[0]
    is_slanted = letter.face.alphabet == "italic" or stream.is_own(letter)
    return len(parts) == len(letter.text) == 1 and letter.kind == kinds.LETTER and is_slanted and letter.text in known


def _is_formula(stream: Stream, found: range, parts: list[Part]) -> bool:
    weight = max([part.weight for part in parts])
    if weight == SURE:
        return not _is_unit(parts) and any(part.kind >= kinds.CLOSING for part in parts)
    if any(part.kind == kinds.STRUCTURE for part in parts):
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
    letters = [(part, after) for part, after in zip(parts, [*parts[1:], None], strict=True) if part.weight]
    return bool(letters) and all(
        letter.text == "μ" and not letter.has_scripts and after and after.kind == kinds.NAME
        for letter, after in letters
    )
