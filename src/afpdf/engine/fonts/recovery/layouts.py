"""The orders in which fonts customarily hold their glyphs. Each maps a number to its text."""

from __future__ import annotations

from functools import cache

Layout = dict[int, str]

_GAP = "\0"


def _run(first: int, characters: str) -> Layout:
    return {first + offset: character for offset, character in enumerate(characters) if character != _GAP}


def _decoded(encoding: str, first: int, last: int) -> Layout:
    codes = range(first, last + 1)
    return {code: text for code in codes if (text := bytes([code]).decode(encoding, "ignore")) and code != 127}


ASCII = _decoded("ascii", 32, 126)
WINDOWS = _decoded("cp1252", 32, 255)

_CAPITAL_GREEK = _run(0, "ΓΔΘΛΞΠΣΥΦΨΩ")
_LIGATURES = "ﬀﬁﬂﬃﬄ"
_CURLY = {39: "’", 96: "‘"}

# TeX's text encodings OT1 and T1, and its math italic and math symbol encodings OML and OMS.
TEX_TEXT = (
    ASCII | _CURLY | _CAPITAL_GREEK | _run(11, _LIGATURES + "ıȷ`´ˇ˘¯˚¸ßæœøÆŒØ") | _run(123, "–—˝˜¨")
    | {34: "”", 60: "¡", 62: "¿", 92: "“", 94: "ˆ", 95: "˙"}
)  # fmt: skip
TEX_CORK = (
    ASCII | _CURLY | _run(0, "`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—\0\0ıȷ" + _LIGATURES) | _decoded("latin-1", 192, 255)
    | _run(127, "-ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£")
    | {215: "Œ", 223: "SS", 247: "œ", 255: "ß"}
)  # fmt: skip
# The signs of TS1, the companion of T1, that documents use.
TEX_COMPANION = (
    {36: "$", 39: "'", 42: "∗", 96: "`", 151: "™", 191: "€", 214: "×", 246: "÷"}
    | _run(132, "†‡\0‰•") | _run(162, "¢£¤¥¦§\0©ª\0¬\0®\0°±²³\0µ¶·")
)  # fmt: skip
TEX_MATH_ITALIC = (
    {code: text for code, text in ASCII.items() if text.isalnum()}
    | _CAPITAL_GREEK | _run(11, "αβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ") | _run(58, ".,</>⋆∂") | {96: "ℓ"}
)  # fmt: skip
# Some typesetting systems add what else a formula needs to the upper half of the symbol font.
MATH_EXTRAS = {138: "]", 188: "=", 189: "[", 222: ")", 240: "(", 254: "+"}
TEX_MATH_SYMBOLS = (
    _run(0, "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338\0∀∃¬∅ℜℑ⊤⊥ℵ")
    | _run(65, "ABCDEFGHIJKLMNOPQRSTUVWXYZ∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|∥↕⇕∖≀√∐∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠")
    | MATH_EXTRAS
)

SYMBOL = (
    _run(32, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _run(160, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓")
    | _run(224, "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\0⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭")
)

# The part of Wingdings that documents use: bullets, boxes, ticks, arrows and circled numbers.
WINGDINGS = (
    _run(32, " ✏✂✁") | _run(40, "☎✆✉✉") | _run(54, "⌛⌨") | _run(63, "✍✍✌") | _run(69, "☜☞☝☟✋☺😐☹")
    | _run(81, "✈☼\0❄\0✞") | _run(108, "●❍■□◻❑❒⬧⧫◆❖⬥⌧") | _run(123, "❀✿❝❞")
    | _run(128, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿") | _run(158, "·•▪○○○◉◎○▪◻▲✦★✶✴✹✵")
    | _run(213, "⌫⌦⮘➢⮙⮛") | _run(220, "➲") | _run(223, "←→↑↓↖↗↙↘←➔↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳") | _run(251, "✗✓☒☑")
)  # fmt: skip
# Where the font file holds the bullets that word processors offer, for PDFs that show it by glyph number.
WINGDINGS_GLYPHS = {3: " ", 57: "✓", 122: "●", 131: "▪", 132: "■", 137: "❑", 153: "❖", 190: "➢"}

# Adobe's OpenType and CID fonts begin with ASCII, after the glyph for a missing character.
ADOBE_GLYPHS = {code - 31: text for code, text in ASCII.items()}


# Many newer TrueType fonts follow Unicode, after the three glyphs that the format reserves.
UNICODE_GLYPHS = {code - (29 if code < 128 else 62): chr(code) for code in (*range(32, 127), *range(160, 256))}


TEX = [TEX_CORK, TEX_TEXT, TEX_MATH_ITALIC, TEX_MATH_SYMBOLS, TEX_COMPANION]


@cache
def customary_orders() -> list[Layout]:
    """The first are TrueType's standard order, and the same without its no-break space and apple, as in Windows."""
    from fontTools.agl import toUnicode
    from fontTools.ttLib.standardGlyphOrder import standardGlyphOrder as names

    shorter = [name for name in names if name not in ("nonbreakingspace", "apple")]
    truetype = [{n: text for n, name in enumerate(order) if (text := toUnicode(name))} for order in (names, shorter)]
    return [*truetype, UNICODE_GLYPHS, ADOBE_GLYPHS, *TEX, WINDOWS, SYMBOL]
