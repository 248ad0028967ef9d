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
    integralex=⎮ bracerighttp=⎫ bracerightmid=⎬ bracerightbt=⎭ radicalbt=⎷ radicalvertex=⏐ radicaltp=⏐ radicallow=√
    barex=| bardblex=∥ arrowvertexdbl=∥ bracehtipdownleft=╭ bracehtipdownright=╮ bracehtipupleft=╰
    bracehtipupright=╯ dblbracketleft=⟦ dblbracketright=⟧ bracketdoubleleft=⟦ bracketdoubleright=⟧ llbracket=⟦
    rrbracket=⟧ langle=⟨ rangle=⟩ unionsq=⊔ intersectionsq=⊓ unionmulti=⊎ iinteg=∬ iiinteg=∭ dblcontinteg=∯
    integraltextdouble=∬ integraldisplaydouble=∬ integraltexttriple=∭ integraldisplaytriple=∭ mapstochar=↦
    arrowlefttophalf=↼ arrowleftbothalf=↽ arrowrighttophalf=⇀ arrowrightbothalf=⇁ harpoonleftup=↼ harpoonleftdown=↽
    harpoonrightup=⇀ harpoonrightdown=⇁ arrowhookleft=↪ arrowhookright=↩ hookrightchar=↪ hookleftchar=↩
    arrownortheast=↗ arrowsoutheast=↘ arrownorthwest=↖ arrowsouthwest=↙ arrowbothv=↕ arrowdblbothv=⇕
    harpoonleftright=⇋ harpoonrightleft=⇌ harpoonupright=↾ dblarrowheadright=↠ dblarrowheadleft=↞ arrowtailright=↣
    squiggleright=⇝ multimap=⊸ triangleright=▷ triangleleft=◁ trianglerightsld=▶ triangleleftsld=◀ trianglesolid=▲
    trianglerightequal=⊵ triangleleftequal=⊴ flat=♭ natural=♮ sharp=♯ slurbelow=⌣ slurabove=⌢ smile=⌣ frown=⌢
    circledivide=⊘ Rfractur=ℜ Ifractur=ℑ wreathproduct=≀ subsetsqequal=⊑ supersetsqequal=⊒ squareimage=⊏
    squareoriginal=⊐ squareplus=⊞ squaremultiply=⊠ squareminus=⊟ squaredot=⊡ forces=⊩ satisfies=⊨ vDash=⊨
    turnstile=⊢ defines=≜ lessdblequal=≦ greaterdblequal=≧ leqslant=⩽ geqslant=⩾ precedesorcurly=≼ followsorcurly=≽
    precedesorequal=≾ followsorequal=≿ lessorapproxeql=⪅ greaterorapproxeql=⪆ approxorequal=≊ equalorsimilar=≂
    simequal=≅ doteq=≐ colonequal=≔ equalcolon=≕ subsetdbl=⋐ supersetdbl=⋑ subsetnoteql=⊊ supersetnoteql=⊋
    subsetornoteql=⊊ varsubsetneq=⊊ notsubseteql=⊈ notsuperseteql=⊉ notsubsetoreql=⊈ notapproxequal=≇ notbar=∤
    notexists=∄ nexists=∄ notarrowright=↛ notdblarrowright=⇏ multicloseleft=⋉ multicloseright=⋊ measuredangle=∡
    fork=⋔ intercal=⊺ complement=∁ beth=ℶ daleth=ℸ hslash=ℏ varemptyset=∅ emptysetstress=∅ integerdivide=∖
    smallsetminus=∖ barshort=∣ parallelshort=∥ parallelslanted=∥ smallelement=∈ partialup=∂ vec=\u20d7 dotacc=˙
    ddotacc=¨ transpose=⊤ onebbb=𝟙 bracehext=⎯
"""
# Linotype's Pi fonts, which many journals use for signs and Greek letters, name their glyphs by a catalogue number.
_PI_LIST = """
    H11001=+ H11002=− H11003=× H11005== H11006=± H11021=< H11022=> H11032=′ H11034=° H11349=≤ H11350=≥ H11546=−
    H11569=∗ H20648=∥ H9004=Δ H9251=α H9252=β H9253=γ H9254=δ H9255=ε H9256=ζ H9257=η H9258=θ H9260=κ H9261=λ H9262=μ
    H9263=ν H9266=π H9267=ρ H9268=σ H9270=τ H9273=χ H9275=ω
"""
_MATH_NAMES = {entry[:-2]: entry[-1] for entry in (_MATH_LIST + _PI_LIST).split()}
# A size or a variant of the glyph that the rest of the name gives.
_VARIANT = re.compile(
    r"([A-Za-z]{3,}?|[A-Za-z](?=small|superior|inferior))"
    r"([bB]igg?|text|display|wide(?:r|st)?|oldstyle|small|superior|inferior|fitted|serif|sans|[1-9]\d?)"
)
# A letter of the calligraphic or the blackboard alphabet, and a relation that is struck through.
_STYLED = re.compile(r"([A-Z])cal|([A-Z])bbb|bb([A-Z])")
_NEGATED = re.compile(r"n(?:ot)?([a-z]{4,})")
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
    if styled := _STYLED.fullmatch(base):
        return styled_capital("SCRIPT" if styled[1] else "DOUBLE-STRUCK", styled[1] or styled[2] or styled[3])
    if (negated := _NEGATED.fullmatch(base)) and len(text := text_of_name(negated[1])) == 1 and not text.isalnum():
        return unicodedata.normalize("NFC", text + "\u0338")
    variant = _VARIANT.fullmatch(base)
    if not variant:
        return ""
    text = text_of_name(variant[1])
    return text.lower() if variant[2] == "small" else text


def dingbat_of_name(name: str) -> str:
    text: str = agl.toUnicode(name, isZapfDingbats=True)
    return text


def styled_capital(alphabet: str, letter: str) -> str:
    """A capital of one of Unicode's mathematical alphabets, some of which stand among the letterlike symbols."""
    try:
        return unicodedata.lookup(f"MATHEMATICAL {alphabet} CAPITAL {letter}")
    except KeyError:
        return unicodedata.lookup(f"{alphabet} CAPITAL {letter}")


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
