"""Join the glyphs that print one symbol: the pieces of tall brackets and braces, struck and long signs, and dots."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from afpdf.organizer.geometry.measures import MAX_BASELINE_JITTER_EM, WORD_SPACE_EM
from afpdf.organizer.lexicon.maths import OVERBRACE, UNDERBRACE
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import SURE, read
from afpdf.organizer.maths.parts import ORDER, X0, Part, combine
from afpdf.organizer.types.formula import Symbol
from afpdf.organizer.types.line import MAX_KERN_EM, MAX_SCRIPT_SIZE_RATIO, ROW_REACH_EM

# The dots of an ellipsis follow each other at a thin space, and those of a vertical one at 0.4 em.
MAX_DOT_STEP_EM = 0.7

_PIECES = frozenset("|∥⏐⌠⌡⎷") | {*map(chr, range(ord("⎛"), ord("⎯")))}
_TIPS = frozenset("╰╮╭╯⏞⏟⎯⎴⎵")
_LOOSE = _PIECES | _TIPS
# A tall symbol by the pieces in it, the most telling first. TeX makes floors and ceilings of parts of brackets.
_ASSEMBLED = {
    "⎨": "{", "⎬": "}", "⎧⎩": "{", "⎫⎭": "}", "⎛": "(", "⎝": "(", "⎞": ")", "⎠": ")", "⎡⎣": "[", "⎤⎦": "]",
    "⎡": "⌈", "⎤": "⌉", "⎣": "⌊", "⎦": "⌋", "⎷": "√", "⌠": "∫", "∥": "∥", "|": "|", "⏐": "|", "⎢": "|", "⎥": "|",
    "⎜": "|", "⎟": "|",
}  # fmt: skip
_BRACE_TIPS = {"╰╮╭╯": UNDERBRACE, "╭╯╰╮": OVERBRACE}
# Signs that are printed into each other, from left to right.
_OVERLAID = {
    "↦→": "↦", "↦−": "⟼", "⟼→": "⟼", "−→": "⟶", "−−": "−", "←−": "⟵", "⟵−": "⟵", "←→": "⟷", "=⇒": "⟹", "==": "=",
    "⇐=": "⟸", "⟸=": "⟸", "⇐⇒": "⟺", "↪→": "↪", "←↩": "↩", "|=": "⊨", "▷◁": "⋈", "⊳⊲": "⋈", "∼=": "≅", "=∼": "≅",
    "⇀↽": "⇌", "↽⇀": "⇌", "∈/": "∉", "/∈": "∉", "∫∫": "∬", "∬∫": "∭", "=.": "≐", ".=": "≐", "→→": "↠", "ℏh": "ℏ",
    "0/": "∅", "/0": "∅",
}  # fmt: skip
_STRIKE = "\u0338"
_PAIRS = frozenset((*_OVERLAID, ":=", "..", "⋅⋅"))
_LEADING = frozenset(pair[0] for pair in _PAIRS)


def join_composites(parts: list[Part]) -> list[Part]:
    """Parts in the order of the content stream, with each symbol in one piece."""
    loose = [part for part in parts if part.text in _LOOSE]
    pieces, tips = [part for part in loose if part.text in _PIECES], [part for part in loose if part.text in _TIPS]
    if wholes := [*_tall_symbols(pieces), *_braces(tips)]:
        parts = sorted([part for part in parts if not part.is_spent] + wholes, key=ORDER)
    joined: list[Part] = []
    last = ""
    for part in parts:
        text = part.text
        joined.append(part)
        if (last in _LEADING and last + text in _PAIRS) or last == _STRIKE or text == _STRIKE:
            text = _join_last(joined).text
        last = text
    return joined


def _join_last(parts: list[Part]) -> Part:
    """Make one of the last two or three parts if they print one sign, and return what is last then."""
    if len(parts) > 1 and (sign := overlaid(*parts[-2:])):
        left, right = parts[-2:]
        parts[-2:] = [_symbol(sign, right if right.text == "=" or left.text == _STRIKE else left, [left, right])]
    elif len(parts) > 2 and parts[-1].text in ".⋅" and (sign := _dots(*parts[-3:])):
        parts[-3:] = [whole := _symbol(sign, max(parts[-3:], key=attrgetter("baseline")), parts[-3:])]
        if sign in "⋮⋱":
            whole.centre_on(whole.axis)
    return parts[-1]


def _symbol(text: str, main: Part, members: list[Part], *, tall: bool = False) -> Part:
    whole = combine(main, members, (Symbol(text, tall=tall),), read(text, main.face).kind)
    whole.text = text
    for member in members:
        member.is_spent = True
    return whole


def _tall_symbols(pieces: list[Part]) -> Iterator[Part]:
    columns: list[list[Part]] = []
    for piece in sorted(pieces, key=X0):
        if columns and piece.x0 - columns[-1][0].x0 < MAX_KERN_EM * piece.size:
            columns[-1].append(piece)
        else:
            columns.append([piece])
    for column in columns:
        piles: list[list[Part]] = []
        for piece in sorted(column, key=attrgetter("y0")):
            last = piles[-1][-1] if piles else None
            if last and _goes_on(last, piece):
                piles[-1].append(piece)
            else:
                piles.append([piece])
        for pile in piles:
            held = {piece.text for piece in pile}
            if len(pile) > 1 and (text := next((x for key, x in _ASSEMBLED.items() if held.issuperset(key)), "")):
                whole = _symbol(text, pile[0], pile, tall=text not in "√∫")
                whole.centre_on(whole.y_mid)
                whole.weight = SURE
                yield whole


def _goes_on(upper: Part, lower: Part) -> bool:
    """A bar of the usual size may stand under one in the line above, so it must also be printed in turn."""
    in_turn = (upper.floats and lower.floats) or abs(upper.order - lower.order) == 1
    return in_turn and lower.y0 - upper.y1 < MAX_KERN_EM * lower.size and upper.text not in "⎝⎠⎣⎦⎩⎭⌡⎷"


def _braces(tips: list[Part]) -> Iterator[Part]:
    """TeX sets four tips with rules between them. Other braces come in pieces that touch."""
    rows: dict[float, list[Part]] = defaultdict(list)
    for tip in sorted(tips, key=X0):
        rows[next((y for y in rows if abs(y - tip.y_mid) < ROW_REACH_EM * tip.size), tip.y_mid)].append(tip)
    for row in rows.values():
        held: list[Part] = []
        for tip, following in zip(row, [*row[1:], None], strict=True):
            held.append(tip)
            touches = following is not None and following.x0 - tip.x1 < MAX_KERN_EM * tip.size
            text = _BRACE_TIPS.get(
                "".join([one.text for one in held]).replace("⎯", ""), "" if touches else held[0].text
            )
            if text in (OVERBRACE, UNDERBRACE):
                yield _symbol(text, held[0], held)
                held = []


def overlaid(left: Part, right: Part) -> str:
    """The sign that two print together, or nothing."""
    overlap = min(left.x1, right.x1) - max(left.x0, right.x0)
    if left.text == "↦" and left.x1 - left.x0 < WORD_SPACE_EM * left.size:  # only the arrow's tail
        overlap += WORD_SPACE_EM * left.size
    if left.text + right.text == ":=" and overlap > -MAX_KERN_EM * left.size:
        return "≔"
    if overlap < MAX_KERN_EM * left.size or abs(left.baseline - right.baseline) > ROW_REACH_EM * left.size:
        return ""
    if _STRIKE in (left.text, right.text):
        return unicodedata.normalize("NFC", (left.text + right.text).replace(_STRIKE, "") + _STRIKE)
    is_level = (
        min(left.size, right.size) > MAX_SCRIPT_SIZE_RATIO * max(left.size, right.size) or left.kind == kinds.LARGE
    )
    return _OVERLAID.get(left.text + right.text, "") if is_level else ""


def _dots(first: Part, second: Part, third: Part) -> str:
    if not first.text == second.text == third.text:
        return ""
    em = first.size
    across, down = (second.x0 - first.x0) / em, (second.baseline - first.baseline) / em
    uneven = abs((third.x0 - second.x0) / em - across) + abs((third.baseline - second.baseline) / em - down)
    if uneven > WORD_SPACE_EM / 2 or max(abs(across), abs(down)) > MAX_DOT_STEP_EM:
        return ""
    if abs(down) > MAX_BASELINE_JITTER_EM:
        return "⋱" if abs(across) > MAX_KERN_EM else "⋮"
    return "…" if first.text == "." else "⋯"
