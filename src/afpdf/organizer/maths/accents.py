"""Put accents on what they stand over."""

from __future__ import annotations

import unicodedata
from math import inf

from msgspec.structs import replace

from afpdf.organizer.lexicon.maths import ACCENTS
from afpdf.organizer.maths.faces import CAP_HEIGHT_EM, Kind
from afpdf.organizer.maths.parts import LIKELY, Board, Part, combine
from afpdf.organizer.maths.rows import as_one_row, is_long_word
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.types.formula import Accent, Symbol, Words
from afpdf.organizer.types.line import MAX_KERN_EM, MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM

# An accent is set on the baseline of its letter, or lifted by up to this over a tall one or another accent.
MAX_LIFT_EM = 0.62
# An accent for one letter is half an em wide, and the least for several a little more.
MAX_NARROW_ACCENT_EM = 0.54


def place_accent(accent: Part, board: Board, glyphs: GlyphArrays) -> None:
    """An accent that stands over nothing is left on the board as a sign of its own."""
    em, x = accent.size, accent.x_mid
    under = [
        part
        for part in board.near(accent.x0 - MAX_KERN_EM * em, accent.baseline - em, accent.x1, accent.baseline + em)
        if -MIN_SPACE_EM < (part.baseline - accent.baseline) / em < MAX_LIFT_EM
    ]
    largest = max([part.size for part in under], default=inf)
    bases = [part for part in under if part.size > MAX_SCRIPT_SIZE_RATIO * min(largest, em)]
    # Over a slanted letter it stands to the right of the middle.
    base = min(bases, key=lambda part: max(part.x0 + MAX_KERN_EM * em - x, x - part.x1), default=None)
    if base is None or not base.x0 < x < base.x1 + MIN_SPACE_EM * em:
        board.replace([], accent)
        return
    mark = ACCENTS[chr(glyphs.codes[accent.glyphs[0]])]
    members = [base]
    if accent.face.is_maths and accent.x1 - accent.x0 > MAX_NARROW_ACCENT_EM * em and mark in "\u0302\u0303":
        members = _covered(accent, base, under)
    elif len(base.glyphs) == len(base.text) > 1 or base.kind == Kind.OTHER:
        offset = max(sum([glyphs.x0.item(glyph) + MAX_KERN_EM * em < x for glyph in base.glyphs]) - 1, 0)
        if base.kind == Kind.OTHER or (is_long_word(base) and base.face.alphabet == "upright"):
            _spell_into(base, offset, mark, accent)
            return
        members = [base := _letter_of(base, offset, board, glyphs)]
    body = as_one_row(members)
    whole = combine(body, [body, accent], (Accent(mark, body.nodes),))
    whole.x0, whole.x1, whole.y1 = body.x0, body.x1, body.y1
    whole.y0 = min(body.y0, accent.baseline - CAP_HEIGHT_EM * em)
    if accent.face.is_maths or whole.kind != Kind.WORD:
        whole.kind, whole.weight = max(whole.kind, Kind.LETTER), max(whole.weight, LIKELY)
    board.replace(members, whole)


def _covered(accent: Part, base: Part, under: list[Part]) -> list[Part]:
    """What a wide accent spans. It is centred on that, and may be narrower."""
    slack = MAX_KERN_EM * accent.size
    if abs(base.x_mid - accent.x_mid) < 2 * slack and base.x0 - 2 * slack < accent.x0:
        return [base]
    return [part for part in under if part is base or (part.x1 > accent.x0 + slack and part.x0 < accent.x1 - slack)]


def _spell_into(word: Part, offset: int, mark: str, accent: Part) -> None:
    if word.kind == Kind.WORD:
        word.text = unicodedata.normalize("NFC", word.text[: offset + 1] + mark + word.text[offset + 1 :])
        word.nodes = (Words(word.text, word.face.alphabet),)
    word.glyphs.insert(offset + 1, accent.glyphs[0])


def _letter_of(word: Part, offset: int, board: Board, glyphs: GlyphArrays) -> Part:
    """Cut a run of letters or digits on the board around one of them."""
    pieces = []
    for cut in (slice(offset, offset + 1), slice(offset), slice(offset + 1, None)):
        if own := word.glyphs[cut]:
            text, x0, x1 = word.text[cut], glyphs.x0.item(own[0]), glyphs.x1.item(own[-1])
            nodes = (Symbol(text, word.face.alphabet),)
            pieces.append(replace(word, text=text, nodes=nodes, x0=x0, x1=x1, glyphs=own, is_spent=False))
            board.replace([word], pieces[-1])
    return pieces[0]
