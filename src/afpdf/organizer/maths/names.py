"""Tell the variables and names of formulas from the words of the prose, where both are set in the same fonts."""

from __future__ import annotations

from math import inf

from afpdf.organizer.geometry.measures import MAX_MARK_CHARS
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import LIKELY, SURE, Face
from afpdf.organizer.maths.parts import Part
from afpdf.organizer.maths.rows import MAX_THIN_SPACE_EM, is_italic_letter
from afpdf.organizer.maths.stream import Stream
from afpdf.organizer.types.formula import Symbol
from afpdf.organizer.types.line import MIN_SPACE_EM

# TeX puts the same space on both sides of a sign. Rounding, or the end of a script, adds up to this.
MAX_UNEVEN_SPACE_EM = 0.03
THIN_SPACE_EM = 1 / 6
# The word spaces within so many parts show how tightly a line is set.
SPACING_SAMPLE_PARTS = 6

_SLANTED_OR_BOLD = ("italic", "bold", "bold_italic")
_AMBIGUOUS = frozenset(":_#")
_ENDINGS = ("s", "th", "st", "nd", "rd")


def claim_words(stream: Stream) -> None:
    """Change the kind of each word that belongs to a formula, and of the punctuation that is a sign in one."""
    parts, gaps = stream.parts, stream.gaps
    words = []
    for at in [at for at, part in enumerate(parts) if part.kind == kinds.WORD or part.text in _AMBIGUOUS]:
        part = parts[at]
        if part.kind == kinds.WORD:
            if part.face.alphabet in _SLANTED_OR_BOLD and _is_letter(stream, at):
                part.kind, part.weight = kinds.LETTER, part.weight or LIKELY
            else:
                words.append(at)
        elif part.text == ":":
            part.kind = kinds.RELATION if MIN_SPACE_EM / 2 < gaps[at] < inf else part.kind
        elif _is_sign(stream, at):
            part.kind = kinds.SIGN
    for at in words:
        while at >= 0 and parts[at].kind == kinds.WORD and _is_name(stream, at):
            parts[at].kind = kinds.NAME
            at -= 1  # a name holds the next, on either side


def _is_sign(stream: Stream, at: int) -> bool:
    """Whether an underscore joins variables, or a hash counts something that has a name."""
    before, after = stream.neighbours(at)
    if not after or stream.gaps[at + 1] > MAX_THIN_SPACE_EM:
        return False
    if stream.parts[at].text == "#":
        return after.kind != kinds.NUMBER
    return before is not None and before.weight == SURE and stream.gaps[at] < MAX_THIN_SPACE_EM


def _is_letter(stream: Stream, at: int) -> bool:
    """Whether a short word in the italic or bold of the text is variables."""
    part, gaps = stream.parts[at], stream.gaps
    if len(part.text) > MAX_MARK_CHARS or (part.face.alphabet == "italic" and stream.tokens.has_variables):
        return False
    if len(part.text) == 1 and (part.has_scripts or not isinstance(part.nodes[0], Symbol)):
        return True
    before, after = stream.neighbours(at)
    if after and after.text == "." and after.face is part.face:
        return False  # an initial, or the short name of a genus
    if part.face is not stream.prose[at] and not (_is_word_in(before, part.face) or _is_word_in(after, part.face)):
        return True
    is_whole = all(
        gap > MAX_THIN_SPACE_EM or (other and other.kind > kinds.OTHER)
        for other, gap in ((before, gaps[at]), (after, gaps[at + 1]))
    )
    is_held = any(other and other.kind in kinds.SIGNS for other in (before, after)) or gaps[at + 1] < MIN_SPACE_EM
    is_variable = is_italic_letter(part) and (part.text not in "aAI" or is_held)
    return is_variable and is_whole


def _is_word_in(part: Part | None, face: Face) -> bool:
    return part is not None and part.kind <= kinds.OTHER and part.face is face and part.text.islower()


def _is_name(stream: Stream, at: int) -> bool:
    """Whether a word is held by the mathematics beside it."""
    parts, gaps = stream.parts, stream.gaps
    part = parts[at]
    if part.has_scripts and (part.weight == SURE or len(part.text) == 1):
        return True
    if part.face.alphabet == "sans" and _stands_out(stream, at):  # which prose seldom turns to
        beside = [one for one in stream.neighbours(at) if one and one.kind >= kinds.PUNCTUATION]
        if part.has_scripts or any(one.kind > kinds.PUNCTUATION or one.face.is_maths for one in beside):
            return True
    if gaps[at + 1] < inf and parts[at + 1].kind > kinds.PUNCTUATION and _leads_in(stream, at):
        return True
    if gaps[at] < inf:
        return parts[at - 1].kind > kinds.PUNCTUATION and _follows_on(stream, at)
    return at > 0 and parts[at - 1].kind in kinds.SIGNS and _stands_out(stream, at)


def _stands_out(stream: Stream, at: int) -> bool:
    part = stream.parts[at]
    return part.face.alphabet != stream.prose[at].alphabet or stream.is_own(part)


def _leads_in(stream: Stream, at: int) -> bool:
    part, after, gap = stream.parts[at], stream.parts[at + 1], stream.gaps[at + 1]
    if after.kind in kinds.SIGNS and after.text != "/":
        is_even = abs(gap - stream.gaps[at + 2]) < MAX_UNEVEN_SPACE_EM
        return is_even or _stands_out(stream, at) or part.has_scripts or not part.text.islower()
    if gap > MAX_THIN_SPACE_EM or after.kind in (kinds.CLOSING, kinds.POSTFIX, kinds.OPERATOR):
        return False
    return gap < MIN_SPACE_EM or _stands_out(stream, at) or _is_thin(stream, at + 1)


def _follows_on(stream: Stream, at: int) -> bool:
    part, before, gap = stream.parts[at], stream.parts[at - 1], stream.gaps[at]
    if before.kind in kinds.SIGNS:
        return _stands_out(stream, at) or (stream.gaps[at - 1] < inf and stream.parts[at - 2].kind >= kinds.CLOSING)
    if before.kind < kinds.CLOSING or before.kind == kinds.POSTFIX or gap > MAX_THIN_SPACE_EM:
        return False
    is_tight = gap < MIN_SPACE_EM or (len(part.text) <= MAX_MARK_CHARS and _is_thin(stream, at))
    return _stands_out(stream, at) or (is_tight and (part.has_scripts or part.text not in _ENDINGS))


def _is_thin(stream: Stream, at: int) -> bool:
    """Whether the gap before a part is narrower than the word spaces near it."""
    parts, gaps = stream.parts, stream.gaps
    return gaps[at] < THIN_SPACE_EM + MAX_UNEVEN_SPACE_EM / 2 and not any(
        MIN_SPACE_EM < gaps[other] < gaps[at] + MAX_UNEVEN_SPACE_EM
        for other in range(max(at - SPACING_SAMPLE_PARTS, 1), min(at + SPACING_SAMPLE_PARTS, len(parts)))
        if other != at and stream.rows[other] is stream.rows[at]
        if parts[other].kind <= kinds.OTHER and parts[other - 1].kind <= kinds.PUNCTUATION
    )
