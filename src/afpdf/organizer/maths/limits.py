"""What stands centred under and over an operator, an arrow or a horizontal brace."""

from __future__ import annotations

from afpdf.organizer.geometry.measures import WORD_SPACE_EM
from afpdf.organizer.lexicon.maths import NAMES_WITH_LIMITS, UNDERBRACE
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.bars import Bars
from afpdf.organizer.maths.faces import SURE
from afpdf.organizer.maths.parts import Board, Part, combine
from afpdf.organizer.maths.rows import (
    MAX_PARTS_BETWEEN,
    MAX_SCRIPT_GAP_EM,
    MAX_THIN_SPACE_EM,
    as_script,
    find_rows,
    is_italic_letter,
    is_long_word,
)
from afpdf.organizer.types.formula import Accent, Scripts, Symbol
from afpdf.organizer.types.line import MAX_SCRIPT_SIZE_RATIO, MIN_SPACE_EM, box_of

# A limit of small letters stands this far from its operator, and its further lines half as far from each other.
MAX_LIMIT_GAP_EM = 0.62
# It reaches no further to either side, and its lines no further up or down.
MAX_LIMIT_WIDTH_EM, MAX_LIMIT_HEIGHT_EM = 10, 3
# An operator in a display is taller than this. One in a line may have the scripts of the next line under it,
# so its limits must be printed next to it.
MIN_DISPLAY_OPERATOR_EM = 1.2


def may_have_limits(before: Part, part: Part, after: Part) -> bool:
    """`before` and `after` are a part's neighbours in the content stream."""
    size, middle = MAX_SCRIPT_SIZE_RATIO * part.size, part.x0 + (part.x1 - part.x0) / 2
    reach = MAX_LIMIT_GAP_EM * part.size
    return (before.size < size and before.x1 > middle and abs(before.y_mid - part.y_mid) < 2 * reach) or (
        after.size < size and after.x0 < middle and abs(after.y_mid - part.y_mid) < 2 * reach
    )


def place_limits(operator: Part, board: Board, bars: Bars) -> None:
    if operator.is_spent:
        return
    for members in (_with_first_word(operator, board), [operator]):
        if not members:
            continue
        base = operator
        if len(members) > 1:
            base = combine(operator, members, (Symbol(members[0].text + operator.text),))
        below, above = _limit(base, board, bars, upwards=False), _limit(base, board, bars, upwards=True)
        if (below or above) and (_is_operator(operator) or _is_label(below + above, operator, board)):
            whole = _stacked(base, below, above)
            whole.kind = kinds.FUNCTION if whole.kind == kinds.WORD else whole.kind
            board.replace([*members, *below, *above], whole)
            return


def place_brace(brace: Part, board: Board, bars: Bars) -> None:
    under = brace.text == UNDERBRACE
    for rule in bars.left_in(brace.x0, brace.y0, brace.x1, brace.y1):
        if brace.x0 < rule.box.x0 and rule.box.x1 < brace.x1:
            rule.is_spent = True
            brace.glyphs.append(~rule.index)
    brace.is_spent = True
    if not (side := bars.beside(brace.x0, brace.x1, brace.y0 if under else brace.y1, upwards=under)):
        brace.is_spent = False
        return
    body = side.whole
    whole = combine(body, [body, brace], (Accent(brace.text, body.nodes),), kinds.STRUCTURE)
    whole.weight = SURE
    if label := _limit(brace, board, bars, upwards=not under):
        whole = _stacked(whole, label if under else [], [] if under else label)
    board.replace([*side.row.members, *label], whole)


def _is_operator(part: Part) -> bool:
    return part.kind in (*kinds.SIGNS, kinds.LARGE, kinds.FUNCTION) or part.weight == SURE


def _is_label(parts: list[Part], word: Part, board: Board) -> bool:
    """Whether small parts are the limit of a word, as of "minimize", and not scripts or text of the next line."""
    after = board.near(word.x1, word.y0, max(part.x1 for part in (word, *parts)) + 2 * word.size, word.y1)
    if all(part.kind <= kinds.PUNCTUATION and len(part.text) > 1 for part in after if part not in parts):
        return False
    is_maths = any(part.weight == SURE or is_italic_letter(part) for part in parts) and not any(
        part.kind == kinds.OTHER for part in parts
    )
    return word.kind == kinds.WORD and is_maths and sum(map(is_long_word, parts)) < 2 and word.face.alphabet != "bold"


def _with_first_word(name: Part, board: Board) -> list[Part]:
    """Both words of "arg max" or "lim sup"."""
    if name.text not in NAMES_WITH_LIMITS:
        return []
    before = board.near(name.x0 - WORD_SPACE_EM * name.size, name.axis, name.x0, name.baseline)
    return next(([part, name] for part in before if part.text + name.text in NAMES_WITH_LIMITS), [])


def _stacked(base: Part, below: list[Part], above: list[Part]) -> Part:
    lower, upper = (as_script(find_rows(side)) if side else None for side in (below, above))
    node = Scripts(base.nodes, lower.nodes if lower else (), upper.nodes if upper else (), stacked=True)
    whole = combine(base, [base, *filter(None, (lower, upper))], (node,))
    whole.has_scripts = True
    return whole


def _limit(base: Part, board: Board, bars: Bars, *, upwards: bool) -> list[Part]:
    em, centre = base.size, base.x_mid
    edge, sign = (base.y0, -1) if upwards else (base.y1, 1)
    held = _small_parts(base, board, WORD_SPACE_EM, MAX_LIMIT_GAP_EM, upwards=upwards)
    if not held:
        return []
    nearest = min(held, key=lambda part: sign * part.y_mid)
    if bars.left_in(centre, min(edge, nearest.y_mid), centre, max(edge, nearest.y_mid)):
        return []
    held = _grown(held, _small_parts(base, board, MAX_LIMIT_WIDTH_EM, MAX_LIMIT_HEIGHT_EM, upwards=upwards), em)
    # The limits of two operators in a row may all but touch.
    left, _, right, _ = box_of(held)
    half = min(centre - left, right - centre) + MAX_THIN_SPACE_EM * em
    held = [part for part in held if centre - half < part.x0 and part.x1 < centre + half]
    if not held or abs((box := box_of(held)).x0 + box.x1 - 2 * centre) > 2 * MIN_SPACE_EM * em:
        return []
    is_near = min(abs(part.order - base.order) for part in held) <= MAX_PARTS_BETWEEN
    return held if is_near or base.y1 - base.y0 > MIN_DISPLAY_OPERATOR_EM * em or base.x1 - base.x0 > 2 * em else []


def _small_parts(base: Part, board: Board, across_em: float, away_em: float, *, upwards: bool) -> list[Part]:
    """Those of a script's size that lie within some reach over or under a part."""
    em, top, bottom = base.size, base.y0, base.y1
    x0, x1 = base.x_mid - across_em * em, base.x_mid + across_em * em
    size, slack = MAX_SCRIPT_SIZE_RATIO * em, WORD_SPACE_EM * em
    if upwards:
        near = board.near(x0, top - away_em * em, x1, top)
        return [part for part in near if part.size < size and part.y1 < top + slack and part.y_mid < top]
    near = board.near(x0, bottom, x1, bottom + away_em * em)
    return [part for part in near if part.size < size and part.y0 > bottom - slack and part.y_mid > bottom]


def _grown(held: list[Part], near: list[Part], em: float) -> list[Part]:
    """Parts with all that adjoin them."""
    across, down = MAX_SCRIPT_GAP_EM * em, MAX_LIMIT_GAP_EM * em / 2
    loose = [part for part in near if part not in held]
    for part in held:  # which grows
        x0, y0, x1, y1 = part.x0 - across, part.y0 - down, part.x1 + across, part.y1 + down
        if found := [other for other in loose if other.x0 < x1 and other.x1 > x0 and other.y0 < y1 and other.y1 > y0]:
            held += found
            loose = [other for other in loose if other not in found]
    return held
