"""Symbol fonts whose glyphs go by the letters at their codes, so that `=` reads as `¼` and `μg` as `mg`."""

from __future__ import annotations

import re
from collections.abc import Mapping

from afpdf.engine.fonts.font import Font
from afpdf.engine.fonts.probe import InkBox
from afpdf.engine.fonts.recovery import layouts
from afpdf.engine.fonts.recovery.layouts import Layout
from afpdf.engine.fonts.recovery.likeness import CLOSE_FIT, MAX_MISFIT, MIN_FITTING_SHARE, misfit

# Brackets, β and μ reach about 0.2 em below the baseline; the letters that they pose as stand on it.
MIN_DESCENT_EM = 0.12
# An equals sign ends below this height, and a real fraction far above it.
MAX_OPERATOR_TOP_EM = 0.5
# A plus sign is as wide as it is high; a thorn is about half as wide.
MIN_SQUARE_RATIO = 0.85

# TeX's symbol font opens with 48 operators and arrows, all centred about this high above the baseline.
OPERATOR_COUNT, MATH_AXIS_EM = 48, (0.2, 0.35)

_WINGDINGS_NAME = re.compile(r"wingdings(?![ -]?[23])", re.I)
_SYMBOL_NAME = re.compile(r"symbol(?:mt|ps|std|itc)?(?![a-z])", re.I)
_MATHABX_NAME = re.compile(r"matha\d")
_MATH_SYMBOL_NAME = re.compile(r"cmb?sy\d|math.*symbols", re.I)
# What a math symbol font never holds as itself.
_MATH_IMPOSTORS = {ord(c): layouts.TEX_MATH_SYMBOLS[ord(c)] for c in "!0123689fghijkpr¼½Þðþ"}
# The operators of TeX's mathabx fonts go by the letters of the Cork encoding.
_MATHABX_IMPOSTORS = dict(zip(map(ord, "`´ˆ˜¨˝˚˘¯“”„«‰ăąďěpqrs18"), "+−×÷·∘∗±∓=≡∼≈≠<>≤≥()[]′∞", strict=True))


def symbol_layout(name: str) -> Layout | None:
    """The layout of a font that is known by name."""
    if _WINGDINGS_NAME.match(name):
        return layouts.WINGDINGS
    return layouts.SYMBOL if _SYMBOL_NAME.match(name) else None


def are_math_operators(inks: Mapping[int, InkBox]) -> bool:
    """Whether numbered glyphs are in the order of TeX's symbol font, which typesetting systems borrow."""
    operators = {number: ink for number, ink in inks.items() if number < OPERATOR_COUNT}
    fits = [
        MATH_AXIS_EM[0] <= (ink.top + ink.bottom) / 2 <= MATH_AXIS_EM[1] and found <= MAX_MISFIT
        for number, ink in operators.items()
        if (found := misfit(ink, layouts.TEX_MATH_SYMBOLS[number])) is not None
    ]
    return bool(fits) and sum(fits) >= MIN_FITTING_SHARE * len(fits)


def impostors(font: Font) -> Layout:
    """The true text of code points that this font shows as something else."""
    if symbol_layout(font.name) is layouts.WINGDINGS:
        return {ord(layouts.WINDOWS[code]): text for code, text in layouts.WINGDINGS.items() if code in layouts.WINDOWS}
    if font.has_own_glyphs and font.is_maths and (twins := _twin_letters(font) | _italic_punctuation(font)):
        return twins
    if not font.has_own_glyphs or (font.shape("e") and font.shape("t") and not _descends(font, "m")):
        return {}
    if _MATHABX_NAME.search(font.name):
        return _MATHABX_IMPOSTORS
    if _MATH_SYMBOL_NAME.search(font.name) or _holds_math_extras(font):
        return {code: text for code, text in _MATH_IMPOSTORS.items() if _is_rather(font, chr(code), text)}
    return _greek(font) | _italic_punctuation(font)


def _italic_punctuation(font: Font) -> Layout:
    """TeX's math italic holds the point, the comma and the slash at the codes of the colon, semicolon and equals."""
    low = {mark for mark in ":;" if (ink := font.shape(mark)) and ink.top < MATH_AXIS_EM[0]}
    marks = low | {"="} if _descends(font, "=") and (ink := font.shape("=")) and ink.top > MAX_OPERATOR_TOP_EM else low
    return {ord(mark): layouts.TEX_MATH_ITALIC[ord(mark)] for mark in marks}


def _twin_letters(font: Font) -> Layout:
    """Maps mistake the two forms of epsilon for each other. Their codes in TeX's layout tell which is which."""
    inks = {claim: font.probe.ink(claim) for claim in "εϵ"}
    codes = [code for code, text in layouts.TEX_MATH_ITALIC.items() if text in inks]
    return {
        ord(claim): layouts.TEX_MATH_ITALIC[code]
        for claim, ink in inks.items()
        for code in codes
        if ink and ink.matches(font.probe.ink(code))
    }


def _is_rather(font: Font, claimed: str, text: str) -> bool:
    ink = font.shape(claimed)
    return ink is not None and (misfit(ink, claimed) or 0) > min(CLOSE_FIT, misfit(ink, text) or 0)


def _descends(font: Font, letter: str) -> bool:
    ink = font.shape(letter)
    return ink is not None and ink.bottom < -MIN_DESCENT_EM


def _holds_math_extras(font: Font) -> bool:
    equals, plus = font.shape("¼"), font.shape("þ")
    return (
        (equals is not None and equals.top < MAX_OPERATOR_TOP_EM)
        or (plus is not None and plus.right - plus.left > MIN_SQUARE_RATIO * (plus.top - plus.bottom))
        or (_descends(font, "ð") and _descends(font, "Þ"))
    )


def _greek(font: Font) -> Layout:
    """Greek fonts agree on α and β, and put μ at m, or at l if they follow the order of their own alphabet."""
    if _descends(font, "a") or _descends(font, "o"):  # a script face, or pictures
        return {}
    short = [letter for letter in "ml" if (ink := font.shape(letter)) and 0.35 < ink.top < 0.6 and ink.right < 0.75]
    mu = [letter for letter in short if _descends(font, letter)]
    if mu == ["m"]:
        return {code: text for code, text in layouts.SYMBOL.items() if chr(code) in "abdgm"}
    beta = font.shape("b")
    if mu or (beta and _descends(font, "b") and beta.top > 0.6 and beta.right < 0.7):
        return {ord("a"): "α", ord("b"): "β"} | {ord(letter): "μ" for letter in mu}
    return {}
