"""What glyph names and private-use code points stand for."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from fontTools import agl

# TeX's names for what the Adobe Glyph List lacks, and for the pieces that it puts in the private use area.
_MATH_LIST = """
    angbracketleft=⟨ angbracketright=⟩ floorleft=⌊ floorright=⌋ ceilingleft=⌈ ceilingright=⌉ bardbl=∥
    vextendsingle=| vextenddouble=∥ contintegral=∮ coproduct=∐ circledot=⊙ hat=ˆ prime=′ lscript=ℓ epsilon1=ϵ
    rho1=ϱ pi1=ϖ star=⋆ vector=\u20d7 dotlessj=ȷ lessmuch=≪ greatermuch=≫ similarequal=≃ equivasymptotic=≍
    negationslash=\u0338 mapsto=↦ circlecopyrt=◯ owner=∋ latticetop=⊤ triangle=△ triangleinv=▽ diamondmath=⋄
    square=□ follows=≻ precedesequal=⪯ followsequal=⪰ turnstileleft=⊢ turnstileright=⊣ circleminus=⊖
    lessorequalslant=⩽ greaterorequalslant=⩾ lessorsimilar=≲ greaterorsimilar=≳ check=✓ squaresolid=■
    planckover2pi=ℏ planckover2pi1=ℏ radicalex=‾ arrowvertex=⏐ arrowhorizex=⎯ parenlefttp=⎛ parenleftex=⎜
    parenleftbt=⎝ parenrighttp=⎞ parenrightex=⎟ parenrightbt=⎠ bracketlefttp=⎡ bracketleftex=⎢ bracketleftbt=⎣
    bracelefttp=⎧ braceleftmid=⎨ braceleftbt=⎩ bracketrighttp=⎤ bracketrightex=⎥ bracketrightbt=⎦ braceex=⎪
    integralex=⎮ bracerighttp=⎫ bracerightmid=⎬ bracerightbt=⎭
"""
_MATH_NAMES = {entry[:-2]: entry[-1] for entry in _MATH_LIST.split()}
# A size or a variant of the glyph that the rest of the name gives.
_VARIANT = re.compile(
    r"([A-Za-z]{3,}?|[A-Za-z](?=small|superior|inferior))"
    r"([bB]igg?|text|display|wide(?:r|st)?|oldstyle|small|superior|inferior|fitted|serif|sans|[1-9])"
)
_DECIMAL_NAME = re.compile(r"\D*(\d{1,5})")
_HEXADECIMAL_NAME = re.compile(r"[A-Za-z][0-9A-Fa-f]{2}")


def is_private(character: str) -> bool:
    return unicodedata.category(character) == "Co"


def text_of_name(name: str) -> str:
    """The text of a glyph name such as `f_i`, `a.sc`, `uni2212` or `summationdisplay`, or nothing."""
    base = name.partition(".")[0]
    text: str = _MATH_NAMES.get(base) or agl.toUnicode(base)
    if text and not any(map(is_private, text)) and text.isprintable():
        return text
    variant = _VARIANT.fullmatch(base)
    if not variant:
        return ""
    text = text_of_name(variant[1])
    return text.lower() if variant[2] == "small" else text


def number_in_name(name: str, *, hexadecimal: bool) -> int | None:
    """The number in a name that only counts, such as `g36`, `C20` or `G4F`."""
    if hexadecimal:
        return int(name[1:], 16) if _HEXADECIMAL_NAME.fullmatch(name) else None
    found = _DECIMAL_NAME.fullmatch(name)
    return int(found[1]) if found else None


@cache
def adobe_private_use() -> dict[int, str]:
    """Small capitals, old-style digits and the pieces of tall brackets, which Adobe once gave private code points."""
    private = {codes[0]: name for name, codes in agl.LEGACY_AGL2UV.items() if 0xF600 <= codes[0] <= 0xF8FF}
    return {code: text for code, name in private.items() if (text := text_of_name(name))}
