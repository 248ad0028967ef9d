"""Tell a line that carries on the cell above it from one that starts a new cell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise

from msgspec import Struct

from afpdf.organizer.lexicon.markers import BULLETS, parse_marker
from afpdf.organizer.lexicon.writing_systems import FIRST_IDEOGRAPH
from afpdf.organizer.tables.content import ends_open
from afpdf.organizer.tables.measures import ALIGNED_EM, FEW_SHARE, MAX_LEADING_EM, MAX_ROW_LINES, MIN_ROWS, MOST_SHARE
from afpdf.organizer.tables.structure.columns import ColumnText
from afpdf.organizer.tables.structure.gaps import Extent

# Lines closer than this are not two lines of a cell but a script or a neighbour's baseline.
MIN_LEADING_EM = 0.8
# A pitch this much greater than the leading is space put between rows.
MIN_ROW_SPACING_RATIO = 1.12
# The leading is taken from low among the lines that seem to wrap, since some of those start a row.
LEADING_QUANTILE = 1 / 3


class WrapSign(IntEnum):
    """What a line says about the one above it. The signs of a row add up."""

    NUMBERS = -3
    NEW = -1
    NONE = 0
    WRAPS = 2


class LineStep(Struct, eq=False, gc=False):
    """A piece, the nearest piece above it in its column, and the distance of their baselines."""

    piece: ColumnText
    above: ColumnText | None = None
    pitch: float = 0.0
    sign: WrapSign = WrapSign.NEW


def steps_of(rows: Sequence[list[ColumnText]], extents: list[Extent]) -> list[list[LineStep]]:
    latest: dict[int, ColumnText] = {}
    steps = []
    for row in rows:
        own = []
        for piece in row:
            above, latest[piece.first] = latest.get(piece.first), piece
            if piece.first < piece.last:
                for column in range(piece.first + 1, piece.last + 1):
                    if latest.get(column, above) is not above:
                        above = None
                    latest[column] = piece
            if above is not None:
                room = extents[above.last][1] - extents[above.first][0]
                own.append(LineStep(piece, above, piece.line.baseline - above.line.baseline, _sign(above, piece, room)))
            else:
                own.append(LineStep(piece))
        steps.append(own)
    return steps


def _sign(above: ColumnText, piece: ColumnText, room: float) -> WrapSign:
    upper, lower = above.line, piece.line
    text = lower.text
    if upper.font.bold != lower.font.bold and not piece.numeric:
        return WrapSign.NEW
    qualifies = text[0] in "([±" and upper.text[0] != text[0] and upper.text[-1] not in ")]" and not _is_item(text)
    if qualifies or ends_open(upper.text):
        return WrapSign.WRAPS
    if piece.numeric and above.numeric:
        return WrapSign.NUMBERS
    if text == upper.text:
        return WrapSign.NEW
    if parse_marker(text):
        return WrapSign.NONE
    word = text.partition(" ")[0] if text[0] < FIRST_IDEOGRAPH else text[0]
    if upper.width + lower.width * (len(word) + 1) / len(text) < room - upper.size / 2:
        return WrapSign.NEW  # its first word had room on the line above
    if text[0].islower() and not above.numeric and word[1:2] == word[1:2].lower():
        return WrapSign.WRAPS if " " in upper.text or not upper.text[0].islower() else WrapSign.NONE
    return WrapSign.NEW if above.numeric or upper.text[-1] == ":" else WrapSign.NONE


def _is_item(text: str) -> bool:
    marker = parse_marker(text)
    return marker is not None and " " in text


class Spacing(Struct):
    """The greatest pitch within a cell. It `marks_rows` when rows are set further apart than that."""

    limit: float
    marks_rows: bool
    bottom_aligned: bool = False  # the other cells of a row stand beside the last line of a wrapped one


def spacing_of(rows: Sequence[list[LineStep]], em: float) -> Spacing:
    least = MIN_LEADING_EM * em
    steps = [step for row in rows for step in row if step.pitch >= least]
    if not steps:
        return Spacing(MAX_LEADING_EM * em, marks_rows=False)
    wrapped = sorted([step.pitch for step in steps if step.sign is WrapSign.WRAPS])
    leading = wrapped[int(LEADING_QUANTILE * len(wrapped))] if wrapped else min([step.pitch for step in steps])
    limit = leading * MIN_ROW_SPACING_RATIO
    if len(wrapped) < MIN_ROWS:
        limit = min(limit, MAX_LEADING_EM * em)
    starts = [min([step.pitch for step in row if step.above]) for row in rows if _plainly_starts(row)]
    marks_rows = sum([pitch <= limit for pitch in starts]) < FEW_SHARE * len(starts)
    return Spacing(limit, marks_rows=marks_rows, bottom_aligned=is_bottom_aligned(rows))


def is_bottom_aligned(rows: Sequence[list[LineStep]]) -> bool:
    votes = 0
    for above, row in pairwise(rows):
        vote = (len(row) >= 2 * len(above)) - (2 * len(row) <= len(above))
        if vote and any(step.sign is WrapSign.WRAPS and any(step.above is one.piece for one in above) for step in row):
            votes += vote
    return votes > 0


def _plainly_starts(row: list[LineStep]) -> bool:
    signs = [step.sign for step in row if step.above]
    return len(signs) > 1 and row[0].piece.first == 0 and max(signs) <= WrapSign.NONE and sum(signs) < 0


def wrapped_steps(
    row: list[LineStep], above: list[LineStep], below: list[LineStep], spacing: Spacing, columns: int
) -> list[LineStep]:
    """The pieces of a row of text that carry on the cell above them."""
    close = [step for step in row if step.above and step.pitch <= spacing.limit]
    if not close:
        return close
    signs = [step.sign for step in close]
    if spacing.marks_rows:
        labelled = close[0].piece.first == 0 and signs[0] is not WrapSign.WRAPS
        return close if signs.count(WrapSign.NUMBERS) + (labelled and len(close) > 1) < 2 else []
    if len(close) < len(row):
        wraps = WrapSign.WRAPS in signs or (
            spacing.bottom_aligned and _same_style(close[0]) and 2 * len(above) <= len(row)
        )
        return close if wraps and min(signs) >= WrapSign.NONE else []
    total = sum(signs)
    if spacing.bottom_aligned and 2 * len(row) <= columns:
        return close if total > 0 or (total == 0 and len(above) <= len(row)) else []
    if row[0].piece.first:
        return (
            close
            if total >= 0 or (len(row) == 1 and total == WrapSign.NEW and (columns > 2 or _is_named(above)))
            else []
        )
    if len(row) == 1 and signs[0] is WrapSign.NONE:
        wraps = hangs(row[0]) or not below or (len(above) > 1 and not _heads_group(row[0].piece, below))
        return close if wraps else []
    return close if total > 0 and (signs[0] >= WrapSign.NONE or (len(row) < columns and total >= len(row))) else []


def further_items(rows: Sequence[list[LineStep]], wrapped: Sequence[LineStep]) -> Iterator[LineStep]:
    """The bulleted items that carry on a list in a cell. Only a second label or new values beside it end the list."""
    joined = set(wrapped)
    lists: dict[int, tuple[str, ColumnText]] = {}  # for each column, the bullet and the last line of its list
    labelled: set[int] = set()  # the columns whose list has its label
    for row in rows:
        has_label = not row[0].piece.first and row[0] not in joined
        has_values = any(step.sign is WrapSign.NUMBERS for step in row)
        for step in row:
            piece, at, opening = step.piece, step.piece.first, step.piece.line.text[0]
            bullet, last = lists.pop(at, ("", None))
            if last and step in joined:
                lists[at] = bullet, piece
            elif at and opening in BULLETS:
                lists[at] = opening, piece
                if opening == bullet and not has_values and not (has_label and at in labelled):
                    yield LineStep(piece, last)
                else:
                    labelled.discard(at)
        if has_label:
            labelled.update(lists)


def _heads_group(piece: ColumnText, below: list[LineStep]) -> bool:
    """Whether the row under a lone label is set off from it as the first of its group."""
    first = below[0].piece
    return (
        first.first > 0
        or first.line.font != piece.line.font
        or first.line.x0 - piece.line.x0 > ALIGNED_EM * piece.line.size
    )


def _is_named(row: list[LineStep]) -> bool:
    return row[0].piece.line.font.bold and not row[-1].piece.line.font.bold


def _same_style(step: LineStep) -> bool:
    return step.above is not None and step.above.line.font == step.piece.line.font


def hangs(step: LineStep) -> bool:
    return step.above is not None and step.piece.line.x0 - step.above.line.x0 > ALIGNED_EM * step.piece.line.size


def is_spaced_into_rows(rows: Sequence[list[LineStep]], spacing: Spacing) -> bool:
    """Whether several columns start afresh at one height, with more space above them than a wrapped line has."""
    return spacing.marks_rows and any(
        len(row) > 1 and all(step.above and step.pitch > spacing.limit and step.sign <= WrapSign.NONE for step in row)
        for row in rows[1:]
    )


def lists_words(rows: Sequence[list[LineStep]]) -> bool:
    """Whether several rows have a single word in each column, as wrapped phrases would not."""
    steps = [step for row in rows for step in row]
    return sum([len(row) > 1 for row in rows]) >= MIN_ROWS and all(
        step.sign is not WrapSign.WRAPS
        and " " not in (text := step.piece.line.text)
        and (text[0] < FIRST_IDEOGRAPH or len(text) == 1)
        for step in steps
    )


def holds_rows(rows: Sequence[list[LineStep]], columns: int) -> bool:
    """Whether the text between two rules is several rows, in a table that elsewhere rules each row."""
    numbers = words = 0
    inside = {step.piece for row in rows for step in row}
    for above, row in pairwise(rows):
        signs = [step.sign for step in row if step.above]
        values = [step for step in row if step.piece.numeric and step.sign is not WrapSign.WRAPS]
        if len(values) > 1 and any(step.sign is WrapSign.NUMBERS and step.above in inside for step in values):
            numbers += 1
        elif len(signs) > 1 and 2 * len(row) >= columns and max(signs) <= WrapSign.NONE:
            full = len(row) == columns
            spaced = row[0].piece.line.baseline - above[0].piece.line.baseline > MAX_LEADING_EM * row[0].piece.line.size
            if full and spaced and row[0].sign is WrapSign.NEW and (columns > 2 or _is_named(row)):
                return True
            centred = row[0].piece.numeric and row[0].above not in inside  # the number of a tall row
            ends_label = full and [row[0].above] == [one.piece for one in above] and row[0].sign is WrapSign.NONE
            is_labelled = row[0].piece.first == 0 or not row[0].piece.numeric
            if WrapSign.NUMBERS in signs and is_labelled and not (centred or ends_label):
                numbers += 1
            elif len(row) >= columns - 1 and row[0].piece.first == 0 and sum(signs) < 0:
                words += 1
    return MAX_ROW_LINES * numbers >= len(rows) or (words >= MIN_ROWS and words >= MOST_SHARE * len(rows))
