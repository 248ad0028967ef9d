"""Put accents on what they stand over."""

from __future__ import annotations

import unicodedata
from math import inf

from afpdf.organizer.geometry.measures import WORD_SPACE_EM
from afpdf.organizer.lexicon.maths import ACCENTS
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import CAP_HEIGHT_EM, LIKELY, SURE, X_HEIGHT_EM
from afpdf.organizer.maths.parts import Board, Part, combine
from afpdf.organizer.maths.rows import as_one_row, is_long_word
from afpdf.organizer.types.formula import Accent, Symbol, Words
from afpdf.organizer.types.line import MAX_KERN_EM, MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM, ROW_REACH_EM

# An accent is set on the baseline of its letter, or lifted by up to this over a tall one or another accent.
MAX_LIFT_EM = 0.62
# An accent for one letter is half an em wide, and the least for several a little more.
MAX_NARROW_ACCENT_EM = 0.54


def place_accent(accent: Part, board: Board) -> None:
    """An accent that stands over nothing is left on the board as a sign of its own."""
    em, x, glyphs = accent.size, accent.x_mid, board.glyphs
    if accent.text == "\u20d7" and X_HEIGHT_EM < (accent.x1 - accent.x0) / em < MAX_NARROW_ACCENT_EM:
        x += MAX_KERN_EM * em  # TeX's arrow is at the right of its box
    # The caret and the tilde of a text font stand higher than accents, and are lowered to serve as those.
    sink = ROW_REACH_EM if chr(glyphs.codes[accent.glyphs[0]]).isascii() else MIN_SPACE_EM
    under = [
        part
        for part in board.near(accent.x0 - WORD_SPACE_EM * em, accent.baseline - em, accent.x1, accent.baseline + em)
        if -sink < (part.baseline - accent.baseline) / em < MAX_LIFT_EM
    ]
    largest = max([part.size for part in under], default=inf)
    bases = [part for part in under if part.size > MAX_SCRIPT_SIZE_RATIO * min(largest, em)]
    # Over a slanted letter it stands to the right of the middle.
    bases = [part for part in bases if part.x0 < x < part.x1 + WORD_SPACE_EM * em * _is_slanted(part)]
    base = min(
        bases,
        key=lambda part: (part.kind in kinds.SIGNS, max(part.x0 + MAX_KERN_EM * em - x, x - part.x1)),
        default=None,
    )
    if base is None:
        board.replace([], accent)
        return
    mark = ACCENTS[chr(glyphs.codes[accent.glyphs[0]])]
    members = [base]
    if accent.face.is_maths and accent.x1 - accent.x0 > MAX_NARROW_ACCENT_EM * em and mark in "\u0302\u0303\u20d7":
        members = _covered(accent, base, under)
    elif len(base.glyphs) == len(base.text) > 1 or base.kind == kinds.OTHER:
        offset = max(sum([glyphs.x0.item(glyph) + MAX_KERN_EM * em < x for glyph in base.glyphs]) - 1, 0)
        if base.kind == kinds.OTHER or (is_long_word(base) and base.face.alphabet == "upright"):
            _spell_into(base, offset, mark, accent)
            return
        letter = base.glyphs[offset]
        members = [board.cut(base, glyphs.x0.item(letter), glyphs.x1.item(letter))]
    body = as_one_row(members)
    is_struck = body.text == "h" and mark == "\u0304" and abs(accent.baseline - body.baseline) < MAX_KERN_EM * em
    whole = combine(body, [body, accent], (Symbol("ℏ") if is_struck else Accent(mark, body.nodes),))
    whole.x0, whole.x1, whole.y1 = body.x0, body.x1, body.y1
    whole.y0 = min(body.y0, accent.baseline - CAP_HEIGHT_EM * em)
    if accent.face.is_maths or whole.kind != kinds.WORD:
        whole.kind, whole.weight = max(whole.kind, kinds.LETTER), max(whole.weight, LIKELY)
    board.replace(members, whole)


def _is_slanted(part: Part) -> bool:
    return part.weight == SURE or part.face.alphabet != "upright"


def _covered(accent: Part, base: Part, under: list[Part]) -> list[Part]:
    """What a wide accent spans. It is centred on that, and may be narrower."""
    slack = MAX_KERN_EM * accent.size
    if abs(base.x_mid - accent.x_mid) < 2 * slack and base.x0 - 2 * slack < accent.x0:
        return [base]
    return [part for part in under if part is base or (part.x1 > accent.x0 + slack and part.x0 < accent.x1 - slack)]


def _spell_into(word: Part, offset: int, mark: str, accent: Part) -> None:
    if word.kind == kinds.WORD:
        head, tail = word.text[: offset + 1], word.text[offset + 1 :]
        word.text = unicodedata.normalize("NFC", head.replace("ı", "i") + mark + tail)
        word.nodes = (Words(word.text, word.face.alphabet),)
    word.glyphs.insert(offset + 1, accent.glyphs[0])


def joined_accents(accents: list[Part]) -> list[Part]:
    """A wide accent may be printed in pieces that touch."""
    joined: list[Part] = []
    for accent in accents:
        last = joined[-1] if joined else None
        is_piece = last and last.text == accent.text == "\u20d7" and last.baseline == accent.baseline
        if last and is_piece and last.x0 < accent.x0 <= last.x1:
            joined[-1] = combine(last, [last, accent], last.nodes)
        else:
            joined.append(accent)
    return joined


def place_arrow(arrow: Part, board: Board) -> None:
    """An arrow of the text's size is an accent where it spans the letters that are printed next, right under it."""
    em = arrow.size
    under = [
        part
        for part in board.near(arrow.x0, arrow.baseline, arrow.x1, arrow.baseline + em)
        if part is not arrow and arrow.x0 < part.x_mid < arrow.x1 and part.y0 < arrow.baseline + MAX_KERN_EM * em
    ]
    if arrow.is_spent or not under or min(abs(part.order - arrow.order) for part in under) > len(arrow.glyphs):
        return
    body = as_one_row(under)
    if body.size > MAX_SCRIPT_SIZE_RATIO * em and abs(body.x_mid - arrow.x_mid) < WORD_SPACE_EM * em:
        whole = combine(body, [body, arrow], (Accent("\u20d7", body.nodes),), kinds.STRUCTURE)
        whole.weight = SURE
        board.replace([arrow, *under], whole)
