"""What the world's writing systems need: where spaces belong, and which way text runs."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# Han, kana, and the punctuation and full-width forms set among them. Hangul is written with spaces.
_IDEOGRAPHIC = ((0x2E80, 0x312F), (0x3190, 0x9FFF), (0xF900, 0xFAFF), (0xFE10, 0xFE4F), (0xFF00, 0xFF9F),
                (0x20000, 0x3FFFF))  # fmt: skip
_RIGHT_TO_LEFT = ((0x0590, 0x065F), (0x066D, 0x06EF), (0x06FA, 0x08FF), (0xFB1D, 0xFDFF), (0xFE70, 0xFEFC))
# Justification spreads ideographs by a fraction of an em; a deliberate gap is at least most of one.
MIN_IDEOGRAPHIC_SPACE_EM = 0.75
# Below these code points lie only alphabets that run left to right, and only scripts with word spaces.
FIRST_RIGHT_TO_LEFT = 0x0590
FIRST_IDEOGRAPH = "\u2e80"
# The East Asian scripts, as a class in a pattern. It names what it leaves out, since that compiles four times as fast.
EAST_ASIAN = r"[^\x00-\u2e7f\U00010000-\U0010ffff]"
# Their letters alone, without the private-use area that symbol fonts map to.
EAST_ASIAN_LETTER = r"[^\x00-\u2e7f\ud800-\U0010ffff]"

_IDEOGRAPHIC_BOUNDS = [chr(edge) for low, high in _IDEOGRAPHIC for edge in (low, high + 1)]


class Script:
    """Bits for the kinds of writing that a character belongs to."""

    LATIN = 1  # the letters of ASCII
    IDEOGRAPHIC = 2
    RIGHT_TO_LEFT = 4
    JOINED = 8  # Arabic and the scripts of South and South-East Asia, whose glyphs overlap and stack


def _script_table() -> NDArray[np.uint8]:
    """The bits of each code point. The last entry has none, and stands for all that are higher."""
    table = np.zeros(_IDEOGRAPHIC[-1][1] + 2, np.uint8)
    for script, ranges in (
        (Script.LATIN, ((ord("A"), ord("Z")), (ord("a"), ord("z")))),
        (Script.IDEOGRAPHIC, _IDEOGRAPHIC),
        (Script.RIGHT_TO_LEFT, _RIGHT_TO_LEFT),
        (Script.JOINED, ((0x0600, 0x0EFF),)),
    ):
        for low, high in ranges:
            table[low : high + 1] |= script
    return table


_SCRIPTS = _script_table()


def scripts_among(codes: NDArray[np.uint32]) -> int:
    """The `Script` bits that any of these characters has."""
    return int(np.bitwise_or.reduce(_SCRIPTS.take(codes, mode="clip")))


def written_in(script: int, codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    return (_SCRIPTS.take(codes, mode="clip") & script).astype(np.bool_)


def is_hangul(char: str) -> bool:
    return "\uac00" <= char <= "\ud7a3"


def is_ideograph(char: str) -> bool:
    return char >= FIRST_IDEOGRAPH and bisect_right(_IDEOGRAPHIC_BOUNDS, char) % 2 == 1


def has_no_word_spaces(char: str) -> bool:
    """Whether a character is Thai, Lao, Tibetan, Burmese or Khmer, in which a space parts phrases and not words."""
    return "\u0e00" <= char <= "\u109f" or "\u1780" <= char <= "\u17ff"


def needs_space(before: str, after: str, gap_em: float, min_space_em: float) -> bool:
    """Whether a gap between two characters on a line is a space."""
    return gap_em >= (MIN_IDEOGRAPHIC_SPACE_EM if is_ideograph(before) or is_ideograph(after) else min_space_em)


def reads_right_to_left(text: str) -> bool:
    """Whether most letters of a text are in a right-to-left script."""
    count = int(np.count_nonzero(written_in(Script.RIGHT_TO_LEFT, code_points(text))))
    return count > 0 and 2 * count >= sum(map(str.isalpha, text))


_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "A", "ES": "S", "CS": "S", "ET": "T", "NSM": "M"}
_NUMBER = r"[DA](?:S?[DA])*"
# Read from the right, a Latin phrase is its letters, the neutrals between them and the numbers that follow it.
_AGAINST_RIGHT_TO_LEFT = re.compile(rf"(?:D[^RL]*)?L(?:[^R]*L)?D*|{_NUMBER}")
_AGAINST_LEFT_TO_RIGHT = re.compile(r"\((?:A[^LR]*)?R(?:[^L]*[RA])?\(|(?:A[^LR]*)?R(?:[^L]*[RA])?")


def _class(char: str) -> str:
    return "(" if char in "()[]{}«»" else _CLASSES.get(unicodedata.bidirectional(char), "N")


def logical_order(clusters: Sequence[str], *, from_right: bool) -> list[int]:
    """Indices that put a line's clusters in logical order. They are given as printed, from its right or left end."""
    classes = "".join([_class(cluster[0]) for cluster in clusters])
    order = list(range(len(clusters)))
    for run in (_AGAINST_RIGHT_TO_LEFT if from_right else _AGAINST_LEFT_TO_RIGHT).finditer(classes):
        start, end = run.span()
        if not from_right:
            for number in re.finditer(_NUMBER, run[0]):
                digits = slice(start + number.start(), start + number.end())
                order[digits] = order[digits][::-1]
        order[start:end] = order[start:end][::-1]
    return order


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")
