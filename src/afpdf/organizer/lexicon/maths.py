"""The signs of mathematics, by the part that they play."""

from __future__ import annotations

OPENING = "([{⟨⌊⌈⟦"
CLOSING = ")]}⟩⌋⌉⟧"
UPRIGHT_BARS = "|∥"
LARGE_OPERATORS = "∑∏∐∫∬∭∮∯∰⋀⋁⋂⋃⨀⨁⨂⨄⨆"
# The signs that also come as large operators, which only their size tells.
ENLARGED = dict(zip("∪∩∧∨⊕⊗⊙⊔⊎", "⋃⋂⋀⋁⨁⨂⨀⨆⨄", strict=True))
BINARY_OPERATORS = "+−±∓×÷⋅∘∗⋆•∖\\/∪∩∧∨⊕⊖⊗⊘⊙⊔⊓⊎⋄≀⋉⋊⋈▷◁⊲⊳▶◀△▽⊞⊟⊠⊡◯"
# Signs that stand for a thing, or before one. Every other sign of mathematics is a relation.
ORDINARY_SIGNS = "∞∂∇∅∀∃∄¬⊤⊥⊺ℵℶℷℸ℘∠∡∁□■√♭♮♯…⋯⋮⋱"
POSTFIXES = "′″‴!%°†‡"

# Other characters for the same sign.
SAME_SIGN = str.maketrans("‖∣〈〉\u2329\u232a·∙◦∕⁄∶∆\u2126µ*⧵⟂~ħ𝓁", "∥|⟨⟩⟨⟩⋅⋅∘//:ΔΩμ∗∖⊥∼ℏℓ")

# Each accent as a combining character. A bar over or under a stretch counts as one too.
OVERLINE, UNDERLINE, OVERBRACE, UNDERBRACE = "\u0305", "\u0332", "⏞", "⏟"
ACCENTS = {
    printed: mark
    for mark, others in {
        "\u0302": "ˆ^",
        "\u0303": "˜~",
        "\u0304": "¯ˉ\u0305",
        "\u0307": "˙",
        "\u0308": "¨",
        "\u030c": "ˇ",
        "\u0306": "˘",
        "\u0301": "´",
        "\u0300": "`",
        "\u030a": "˚",
        "\u20d7": "",
    }.items()
    for printed in mark + others
}

# The names that TeX sets upright, and those of them that take limits underneath.
_WITH_LIMITS = "lim limsup liminf max min sup inf det gcd Pr argmax argmin"
_OTHERS = "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln lg arg deg dim hom ker mod"
NAMES_WITH_LIMITS = frozenset(_WITH_LIMITS.split())
FUNCTION_NAMES = NAMES_WITH_LIMITS | frozenset(_OTHERS.split())
