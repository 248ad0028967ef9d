"""Superscripts and subscripts in text that has no styles, where 10⁴ must not read as 104.

Each character is spelled as one character, so offsets count the same in the runs and in their plain text.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from afpdf.model.run import Run

_RAISED = str.maketrans(
    "0123456789+-−–=()/abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾⁄ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ",
)
_LOWERED = str.maketrans("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")
# Raised by custom, and read the same on the line: ordinals, inserted provisions, titles, trade marks, and "[12]".
_READS_UNRAISED = re.compile(
    r"(?i:(?<=\d)(?:st|nd|rd)|th)|ers?|[eè]?res?|i?[eè]mes?|nde|bis|ter|quater|quinquies|sexies|mes?|lles?|TM|SM|\[.*\]"
)
_DECIMAL_POINT = re.compile(r"\.(?=\d)")
_CARET = re.compile(r"\^\((.*)\)")


def plain_text(runs: Sequence[Run]) -> str:
    return runs[0].text if len(runs) == 1 else "".join([run.text for run in spelled(runs)])


def spelled(runs: Sequence[Run]) -> Sequence[Run]:
    """The runs with Unicode's raised and lowered characters wherever the text would read wrongly without styles.

    H2O reads well, and so does the mark that opens a note, unless a digit adjoins it.
    """
    if len(runs) < 2 or not any(run.superscript or run.subscript for run in runs):
        return runs
    groups = [list(group) for _, group in groupby(runs, lambda run: (run.superscript, run.subscript))]
    texts = ["", *["".join([run.text for run in group]) for group in groups], ""]
    result: list[Run] = []
    for group, before, text, after in zip(groups, texts, texts[1:], texts[2:], strict=False):
        if group[0].superscript:
            base = before.rstrip()[-1:]
            reads_well = _READS_UNRAISED.fullmatch(base + text.strip(), len(base)) or _CARET.match(text)
            if (base or after[:1].isdigit()) and not reads_well:
                text = _DECIMAL_POINT.sub("·", _unstyled(text)).translate(_RAISED)
        elif group[0].subscript and result:
            lowered = _unstyled(text).translate(_LOWERED)
            fuses = before[-1:].isdigit() or after[:1].isdigit() or before.endswith(("/", "⁄"))
            if (fuses or result[-1].superscript) and not re.search("[A-Za-z]", lowered):
                text = lowered
        start = 0
        for run in group:
            result.append(replace(run, text=text[start : (start := start + len(run.text))]))
    return result


def needs_caret(superscript: str) -> bool:
    """Whether an exponent holds a Latin or Greek letter, or a sign, that Unicode has no raised form of."""
    rest = _unstyled(superscript).translate(_RAISED)
    lacking = any(char in "∞√" or (char < "\u0400" and unicodedata.category(char) in ("Ll", "Lu")) for char in rest)
    return lacking and not _READS_UNRAISED.fullmatch(f"1{superscript}", 1)


def as_script(text: str, *, raised: bool) -> str:
    """A formula's script in Unicode's raised or lowered characters, or nothing if some are lacking."""
    table = _RAISED if raised else _LOWERED
    return text.translate(table) if all(ord(char) in table for char in text) else ""


def printed(run: Run) -> str:
    """A run's glyphs: a formula's, or its text without the `^( )` around an exponent."""
    if run.printed:
        return run.printed
    found = _CARET.match(run.text) if run.superscript else None
    return found[1] + run.text[found.end() :] if found and needs_caret(found[1]) else run.text


def _unstyled(text: str) -> str:
    """Ordinary letters and digits for those of Unicode's mathematical alphabets."""
    if text.isascii():
        return text
    return "".join([unicodedata.normalize("NFKC", c) if "𝐀" <= c <= "𝟿" or c == "ℎ" else c for c in text])
