"""Find the wrapped labels in a table of numbers, where each set of values is a row of its own."""

from __future__ import annotations

from itertools import pairwise
from math import inf

from afpdf.organizer.geometry.measures import MAX_RAG_EM
from afpdf.organizer.lexicon.writing_systems import FIRST_IDEOGRAPH
from afpdf.organizer.tables.measures import ALIGNED_EM, MAX_LEADING_EM, SLACK_PT
from afpdf.organizer.tables.structure.columns import Columns, ColumnText
from afpdf.organizer.tables.structure.wraps import (
    LEADING_QUANTILE,
    MIN_ROW_SPACING_RATIO,
    LineStep,
    WrapSign,
    hangs,
    is_bottom_aligned,
)


def wrapped_labels(rows: list[list[LineStep]], columns: Columns, em: float) -> list[LineStep]:
    """The texts that carry on the cell above them."""
    values = columns.of_values - {0}
    filled = [{step.piece.first for step in row} & values for row in rows]
    stub = min(set(range(columns.count)) - columns.of_values, default=0)
    top_aligned = not is_bottom_aligned(rows)
    row_pitch = _row_pitch(rows, filled)
    narrow = {
        step.piece.first for row in rows for step in row if not step.piece.numeric and step.sign is WrapSign.WRAPS
    }
    leading = MAX_LEADING_EM * em
    beside: dict[ColumnText, set[int]] = {}  # the columns with values on the lines of a label so far
    in_row: set[ColumnText] = set()  # the texts since a label last began
    carried: set[ColumnText | None] = set()
    wrapped = []
    for row, own, below in zip(rows, filled, [*rows[1:], []], strict=False):
        for step in row:
            piece, above = step.piece, step.above
            beside[piece] = own
            tight = step.pitch * MIN_ROW_SPACING_RATIO < row_pitch
            apart = step.pitch > leading and (step.pitch > row_pitch or step.sign is not WrapSign.WRAPS)
            if apart and top_aligned and not own:  # a blank line in a cell of a tall row
                tall = [one for one in row if one.above in carried and one.piece.first > stub]
                apart = not any(one is step or one.pitch < leading for one in tall)
            if above is None or above not in in_row or apart:
                joins = False
            elif piece.first in values:
                joins = _qualifies(step, tight=tight) and not _holds_numbers(row)
            elif own & beside[above]:
                joins = _row_wraps(step, row, tight=tight)
            elif not beside[above]:
                begun_row = step is row[0] and bool(own) and any(one.first < piece.first for one in in_row)
                close = tight or (_is_full(step, columns, narrow, em) and _is_in_title_case(step))
                joins = begun_row or _leads_on(
                    step, _after(step, below), tight=tight, close=close, begun=above in carried
                )
            elif own:  # values in other columns, as in a checklist
                joins = step.sign is WrapSign.WRAPS
            elif top_aligned and (len(row) > 1 or piece.first > stub):
                joins = row[0].piece.first > stub or not _opens_row(row[0])
            else:
                close = tight or (_is_full(step, columns, narrow, em) and _is_in_title_case(step))
                joins = _ends_label(step, _after(step, below), close=close, valued=len(below) > 1)
            if joins and above:
                wrapped.append(step)
                carried.add(piece)
                beside[piece] = own | beside[above]
            elif piece.first not in values and step is row[0] and (own or not piece.first):
                in_row.clear()
            in_row.add(piece)
    return wrapped


def _after(step: LineStep, below: list[LineStep]) -> LineStep | None:
    return next((one for one in below if one.above is step.piece), None)


def _is_full(step: LineStep, columns: Columns, narrow: set[int], em: float) -> bool:
    """Whether the line above reaches the next column, or its own is `narrow`: known to wrap at its longest line."""
    assert step.above
    if step.piece.first in narrow or step.above.last + 1 == columns.count:
        return True
    return columns.extents[step.above.last + 1][0] - step.above.line.x1 < MAX_RAG_EM * em


def _opens_row(step: LineStep) -> bool:
    """Whether the first text of a line without values is a number of its own, or changes its weight."""
    return step.above is None or step.sign is WrapSign.NUMBERS or step.above.line.font.bold != step.piece.line.font.bold


def _row_pitch(rows: list[list[LineStep]], filled: list[set[int]]) -> float:
    """How far apart two rows are that have one line each."""
    pitches = [
        min([step.pitch for step in row if step.above], default=inf)
        for row, (upper, lower) in zip(rows[1:], pairwise(filled), strict=True)
        if upper & lower and row[0].piece.first == 0
    ]
    return sorted(pitches)[int(LEADING_QUANTILE * len(pitches))] if pitches else 0


def _qualifies(step: LineStep, *, tight: bool) -> bool:
    """Whether a text in a column of values says more of the one above, as an error in brackets or a unit does."""
    return step.sign is WrapSign.WRAPS or (not step.piece.numeric and (tight or step.sign is WrapSign.NONE))


def _holds_numbers(row: list[LineStep]) -> bool:
    return 2 * sum([step.sign is WrapSign.NUMBERS for step in row]) >= len(row)


def _row_wraps(step: LineStep, row: list[LineStep], *, tight: bool) -> bool:
    """Whether a label's second line stands beside those of the values."""
    others = all(one.sign is WrapSign.WRAPS or (tight and not one.piece.numeric) for one in row[1:])
    wordy = step.sign is WrapSign.WRAPS and not any(one.piece.numeric for one in row)
    return step.sign >= WrapSign.NONE and others and (tight or wordy)


def _ends_label(step: LineStep, after: LineStep | None, *, close: bool, valued: bool) -> bool:
    """Whether a line carries on a label that has its values. The line `after` it may be `valued`."""
    assert step.above
    upper, lower = step.above.line, step.piece.line
    begins = lower.text[-1] == ":" or (after is not None and valued and after.sign is WrapSign.WRAPS)
    if begins and not (
        lower.text[0].islower() and (hangs(step) or not upper.text[0].islower() or lower.text[-1] == ":")
    ):
        return False
    if step.sign is WrapSign.WRAPS:
        return upper.text[-1] != ":" or lower.text[0].islower()
    if lower.x0 < upper.x0 - ALIGNED_EM * lower.size or _changes_style(step):
        return False
    if lower.text[0].islower() and not upper.text[0].islower() and not _lists_in_lower_case(step, after):
        return True
    return step.sign is WrapSign.NONE and (close or (hangs(step) and not _is_sibling(step, after)))


def _leads_on(step: LineStep, after: LineStep | None, *, tight: bool, close: bool, begun: bool) -> bool:
    """Whether a line carries on a label that has no values yet, and is not the first of the group that it heads.

    It is `tight` when set closer than the rows are, and `close` also when the line above had no room for it. That one
    has `begun` to wrap when it is a second line itself.
    """
    assert step.above
    upper, lower = step.above.line, step.piece.line
    if upper.text[-1] == ":" and not lower.text[0].isdigit() and not lower.text[0].islower():
        return False
    if step.sign is WrapSign.WRAPS:
        return True
    slack = ALIGNED_EM * lower.size
    if (lower.x0 < upper.x0 - slack and abs(upper.x_mid - lower.x_mid) > slack) or _changes_style(step):
        return False
    if lower.text[0].islower() and (begun or not (upper.text[0].islower() or _lists_in_lower_case(step, after))):
        return True
    if " " not in upper.text and upper.text[0] < FIRST_IDEOGRAPH:
        return tight and step.sign is WrapSign.NONE
    if hangs(step):
        nests = after is not None and hangs(after)
        alone = not nests and not _is_sibling(step, after)
        return (alone and (step.sign is WrapSign.NONE or lower.font.bold)) or (tight and step.sign is WrapSign.NONE)
    return (step.sign is WrapSign.NONE and close) or (begun and lower.font.bold)


def _is_in_title_case(step: LineStep) -> bool:
    """Whether a capital may stand in mid-label. After a line in sentence case, it opens the next label."""
    assert step.above
    words, first = step.above.line.text.split(), step.piece.line.text.split()[0]
    return not first.istitle() or (len(words) > 1 and any(word[0].isupper() for word in words[1:][-2:]))


def _changes_style(step: LineStep) -> bool:
    assert step.above
    upper, lower = step.above.line.font, step.piece.line.font
    return upper.bold != lower.bold or upper.italic != lower.italic


def _is_sibling(step: LineStep, after: LineStep | None) -> bool:
    """Whether the next label starts where this line does, or is centred under it."""
    if after is None or after.sign is WrapSign.WRAPS:
        return False
    line, lower = step.piece.line, after.piece.line
    return abs(lower.x0 - line.x0) < ALIGNED_EM * line.size or abs(lower.x_mid - line.x_mid) < SLACK_PT / 2


def _lists_in_lower_case(step: LineStep, after: LineStep | None) -> bool:
    return after is not None and _is_sibling(step, after) and after.piece.line.text[0].islower()
