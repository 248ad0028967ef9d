"""Where formulas begin and end among the words of the text."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from math import inf

from afpdf.organizer.geometry.measures import WORD_SPACE_EM
from afpdf.organizer.lexicon.equations import EQUATION_NUMBER
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import SURE
from afpdf.organizer.maths.parts import MAX_DEPTH
from afpdf.organizer.maths.rows import MAX_SCRIPT_GAP_EM, MAX_THIN_SPACE_EM
from afpdf.organizer.maths.stream import Stream
from afpdf.organizer.types.line import MIN_SPACE_EM

# Brackets around more words than this belong to the sentence.
MAX_BRACKETED_WORDS = 6
# The space after a bullet, and that before an equation number, is wider than any within a formula.
MIN_SET_OFF_EM = 0.35

_BULLETS = frozenset("•∘∗⋆▷▶−⋅†‡")
_BRACKETS = frozenset((kinds.OPENING, kinds.CLOSING))
_LINKS_RIGHT = frozenset((*kinds.SIGNS, kinds.OPENING, kinds.BAR, kinds.LARGE))
_LINKS_LEFT = frozenset((*kinds.SIGNS, kinds.CLOSING, kinds.BAR, kinds.PUNCTUATION))


def expressions(stream: Stream) -> Iterator[range]:
    """The stretches of parts that hang together as mathematics would. One may run on over several rows."""
    parts, bracketed = stream.parts, _bracketed(stream)
    start = 0
    for at in range(1, len(parts) + 1):
        if at in bracketed or (
            at < len(parts)
            and parts[at].kind > kinds.OTHER
            and parts[at - 1].kind > kinds.OTHER
            and _are_linked(stream, at)
        ):
            continue
        if at > start + 1:
            if found := _trimmed(stream, start, at):
                yield found
        elif parts[start].weight:
            yield range(start, at)
        start = at


def _bracketed(stream: Stream) -> set[int]:
    """The parts that are linked to the one before by the brackets of a formula around them."""
    parts, rows, gaps = stream.parts, stream.rows, stream.gaps
    linked: set[int] = set()
    opened: deque[int] = deque(maxlen=MAX_DEPTH)
    last = 0
    for at in [at for at, part in enumerate(parts) if part.kind in _BRACKETS]:
        breaks = opened and rows[at] is not rows[last]
        if breaks and not all(stream.wraps(x) for x in range(last + 1, at + 1) if gaps[x] == inf):
            opened.clear()
        part, last = parts[at], at
        if part.kind == kinds.OPENING:
            opened.append(at)
        elif opened:
            start = opened.pop()
            words = [one for one in parts[start + 1 : at] if one.kind <= kinds.OTHER]
            is_held = (part.has_scripts and part.weight) or _opens_in_formula(stream, start)
            if not is_held:
                linked.update(() if words else [x for x in range(start + 1, at + 1) if not _is_value(stream, x)])
            elif not words or sum([word.text.count(" ") + 1 for word in words]) <= MAX_BRACKETED_WORDS:
                linked.update(range(start + 1, at + 1))
                for word in words:
                    word.kind = kinds.NAME if word.kind == kinds.WORD else word.kind
    return linked


def _is_value(stream: Stream, at: int) -> bool:
    """Whether a number follows the name of its quantity after a word space, as in "δ 7.26"."""
    before, part = stream.parts[at - 1], stream.parts[at]
    is_quantity = before.kind in (kinds.LETTER, kinds.VARIABLE)
    return is_quantity and part.kind == kinds.NUMBER and stream.gaps[at] > MAX_THIN_SPACE_EM


def _opens_in_formula(stream: Stream, at: int) -> bool:
    bracket, (before, _) = stream.parts[at], stream.neighbours(at)
    if bracket.text not in "([" and stream.is_own(bracket):
        return True
    if before is not None and before.kind == kinds.FUNCTION and before.has_scripts:
        return stream.gaps[at] < MIN_SET_OFF_EM
    if before is not None and before.weight and stream.gaps[at] < MAX_THIN_SPACE_EM:  # an italic correction
        return True
    return before is not None and (
        before.kind in kinds.SIGNS or (before.kind >= kinds.OPENING and stream.gaps[at] < MIN_SPACE_EM)
    )


def _are_linked(stream: Stream, at: int) -> bool:
    before, part, gap = stream.parts[at - 1], stream.parts[at], stream.gaps[at]
    if gap == inf:
        return stream.wraps(at) and (before.kind in kinds.SIGNS or before.face.is_maths)
    if before.kind == kinds.PUNCTUATION:
        is_close = gap < WORD_SPACE_EM and bool(part.weight and stream.parts[at - 2].weight)
        is_list = (stream.is_own(before) or (is_close and before.text == ",")) and stream.gaps[at - 1] < inf
        return not before.has_scripts and (gap < MAX_THIN_SPACE_EM or is_list)
    if before.kind in _LINKS_RIGHT or part.kind in _LINKS_LEFT:
        return True
    if _is_value(stream, at) or (
        gap > MAX_THIN_SPACE_EM and before.kind == kinds.LETTER and before.face.alphabet == "bold"
    ):
        return False
    if gap < (WORD_SPACE_EM if before.weight == SURE else MAX_THIN_SPACE_EM):  # with an italic correction
        return True
    if part.kind == kinds.OPENING:
        after = stream.neighbours(at)[1]
        is_applied = before.kind in (kinds.FUNCTION, kinds.STRUCTURE) and gap < MIN_SET_OFF_EM
        return (
            is_applied
            or (after is not None and after.text == "mod")
            or (stream.is_own(part) and before.kind != kinds.NUMBER)
        )
    if before.kind == kinds.FUNCTION or part.text == "mod" or part.kind == kinds.LARGE:
        return True
    if kinds.STRUCTURE in (before.kind, part.kind) or part.kind == kinds.FUNCTION:
        return gap < MAX_SCRIPT_GAP_EM
    return _is_operand(stream, at - 1) and _is_operand(stream, at)


def _is_operand(stream: Stream, at: int) -> bool:
    """Whether a part looks like mathematics by itself, so that even a word space links it to other such parts."""
    part = stream.parts[at]
    is_name = part.kind == kinds.NAME and part.face.alphabet != stream.prose[at].alphabet
    return bool(part.weight) or part.kind == kinds.SIGN or is_name or stream.is_own(part)


def _trimmed(stream: Stream, start: int, end: int) -> range:
    """Without the punctuation and the brackets of the sentence, and the marks of lists, notes and equations."""
    parts = stream.parts
    end = _before_number(stream, start, end)
    held = [part.kind for part in parts[start:end]]
    depth = held.count(kinds.OPENING) - held.count(kinds.CLOSING)
    while start < end:
        first, last = parts[start], parts[end - 1]
        if _is_tail(stream, end - 1, depth) and (end > start + 1 or last.kind != kinds.FUNCTION):
            end, depth = end - 1, depth + (last.kind == kinds.CLOSING) - (last.kind == kinds.OPENING)
        elif _is_lead(stream, start, depth):
            start, depth = start + 1, depth + (first.kind == kinds.CLOSING) - (first.kind == kinds.OPENING)
        else:
            break
    return range(start, end)


def _is_lead(stream: Stream, at: int, depth: int) -> bool:
    """`depth` is how many more brackets an expression opens than it closes."""
    part, opens_row = stream.parts[at], stream.gaps[at] == inf
    if part.kind == kinds.OPENING:
        return depth > 0 and (part.text == "(" or not stream.is_own(part))
    if part.kind == kinds.POSTFIX:  # or a superscript before its base, which a note's mark looks like
        return opens_row or not (part.has_scripts and part.weight)
    is_bullet = opens_row and part.text in _BULLETS and stream.gaps[at + 1] > MIN_SET_OFF_EM
    return is_bullet or part.kind == kinds.PUNCTUATION or (part.kind == kinds.CLOSING and depth < 0)


def _is_tail(stream: Stream, at: int, depth: int) -> bool:
    part = stream.parts[at]
    if part.kind == kinds.OPENING:
        return depth > 0 or stream.gaps[at] > MAX_THIN_SPACE_EM
    if part.kind == kinds.CLOSING:
        return depth < 0 and not (part.has_scripts or stream.is_own(part) or part.text not in ")]")
    return part.kind == kinds.PUNCTUATION or (part.kind == kinds.FUNCTION and not part.has_scripts)


def _before_number(stream: Stream, start: int, end: int) -> int:
    """Where an expression ends that has an equation number close behind it."""
    parts = stream.parts
    if stream.gaps[end] == inf and parts[end - 1].text == ")":
        at = next((at for at in range(end - 2, start, -1) if parts[at].text == "("), end)
        if stream.gaps[at] > MIN_SET_OFF_EM and EQUATION_NUMBER.fullmatch("".join([x.text for x in parts[at:end]])):
            return at
    return end
