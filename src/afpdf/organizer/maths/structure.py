"""Build the structures of a sheet from the inside out, until only rows are left."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from afpdf.model.geometry import Box
from afpdf.organizer.lexicon.maths import LARGE_OPERATORS, NAMES_WITH_LIMITS, OVERBRACE, UNDERBRACE
from afpdf.organizer.maths.accents import MAX_NARROW_ACCENT_EM, joined_accents, place_accent, place_arrow
from afpdf.organizer.maths.bars import Bars
from afpdf.organizer.maths.composites import join_composites
from afpdf.organizer.maths.fences import pair_fences, place_fences
from afpdf.organizer.maths.limits import may_have_limits, place_brace, place_limits
from afpdf.organizer.maths.parts import Board
from afpdf.organizer.maths.rows import Row, find_rows
from afpdf.organizer.maths.tokens import Tokens
from afpdf.organizer.sheets.glyphs import GlyphArrays
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM

# Anything else has something under or over it only if it overlaps what is printed before or after it.
_STACKING = NAMES_WITH_LIMITS | {*LARGE_OPERATORS, OVERBRACE, UNDERBRACE}


def build_rows(tokens: Tokens, glyphs: GlyphArrays, rules: Sequence[Box], em: float) -> tuple[list[Row], Bars]:
    """A structure is wider than those in it, so the narrowest come first."""
    parts = join_composites(tokens.parts)
    board = Board(parts, glyphs)
    bars = Bars(rules, board, em)
    steps: list[tuple[float, float, Callable[[], None]]] = []  # by width, and then in the order given
    for accent in joined_accents(tokens.accents):
        width = accent.x1 - accent.x0
        narrow = width < MAX_NARROW_ACCENT_EM * accent.size
        steps.append((0 if narrow else width / 2, -accent.baseline, partial(place_accent, accent, board)))
    steps += [(bar.box.width, bar.box.x0, partial(bars.place, bar)) for bar in bars.all]
    for before, part, after in zip([*parts[:1], *parts], parts, [*parts[1:], *parts[-1:]], strict=False):
        middle = (part.x0 + part.x1) * 0.5
        if part.text not in _STACKING and before.x1 <= middle and after.x0 >= middle:
            continue
        if part.text in (OVERBRACE, UNDERBRACE):
            steps.append((part.x1 - part.x0 + em / 2, part.x0, partial(place_brace, part, board, bars)))
        elif part.text in _STACKING or may_have_limits(before, part, after):
            steps.append((part.x1 - part.x0, part.x0, partial(place_limits, part, board, bars)))
        if part.text in ("→", "⟶"):
            steps.append((part.x1 - part.x0, part.x0, partial(place_arrow, part, board)))
    for left, right in pair_fences(parts):
        steps.append((right.x1 - left.x0 if left and right else inf, 0, partial(place_fences, left, right, board)))
    for _, _, step in sorted(steps, key=lambda step: (round(step[0], 1), step[1])):
        step()
    return find_rows(board.parts, FRAGMENT_GAP_EM) if parts else [], bars
