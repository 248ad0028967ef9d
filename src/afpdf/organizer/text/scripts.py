"""What the world's writing systems need: where spaces belong, and which way text runs."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# Han, kana, and the punctuation and full-width forms set among them. Hangul is written with spaces.
_IDEOGRAPHIC = ((0x2E80, 0x312F), (0x3190, 0x9FFF), (0xF900, 0xFAFF), (0xFE10, 0xFE4F), (0xFF00, 0xFF9F),
                (0x20000, 0x3FFFF))  # fmt: skip
_RIGHT_TO_LEFT = ((0x0590, 0x065F), (0x066D, 0x06EF), (0x06FA, 0x08FF), (0xFB1D, 0xFDFF), (0xFE70, 0xFEFC))
FIRST_RIGHT_TO_LEFT = 0x0590
# Justification spreads ideographs by a fraction of an em; a deliberate gap is at least most of one.
MIN_IDEOGRAPHIC_SPACE_EM = 0.75


def _pattern(ranges: Sequence[tuple[int, int]]) -> re.Pattern[str]:
    return re.compile("[" + "".join(f"{chr(low)}-{chr(high)}" for low, high in ranges) + "]")


def _within(codes: NDArray[np.uint32], ranges: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
    bounds = [edge for low, high in ranges for edge in (low, high + 1)]
    within = codes >= bounds[0]
    within[within] = np.searchsorted(bounds, codes[within], side="right") & 1
    return within


IDEOGRAPH = _pattern(_IDEOGRAPHIC)
RIGHT_TO_LEFT = _pattern(_RIGHT_TO_LEFT)


def ideographic(codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    return _within(codes, _IDEOGRAPHIC)


def right_to_left(codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    return _within(codes, _RIGHT_TO_LEFT)


def joins_letters(codes: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Arabic and the scripts of South and South-East Asia, whose glyphs overlap and stack."""
    return _within(codes, ((0x0600, 0x0EFF),))


def is_hangul(char: str) -> bool:
    return "\uac00" <= char <= "\ud7a3"


def is_ideograph(char: str) -> bool:
    return char >= "\u2e80" and IDEOGRAPH.match(char) is not None


def needs_space(before: str, after: str, gap_em: float, min_space_em: float) -> bool:
    """Whether a gap between two characters on a line is a space."""
    return gap_em >= (MIN_IDEOGRAPHIC_SPACE_EM if is_ideograph(before) or is_ideograph(after) else min_space_em)


def reads_right_to_left(text: str) -> bool:
    """Whether most letters of a text are in a right-to-left script."""
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    return 2 * len(RIGHT_TO_LEFT.findall(text)) >= sum(char.isalpha() for char in text)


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
