"""Work out which columns a header reaches over."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.geometry.boxes import misalignment
from afpdf.organizer.tables.area import Area
from afpdf.organizer.tables.measures import ALIGNED_EM, MOST_SHARE
from afpdf.organizer.tables.structure.columns import Columns, ColumnText

# A header is centred over its columns when it is no further than this from their middle.
MAX_OFF_CENTRE_EM = 1.2
# The short rule of a spanning header lies within this distance under its baseline: two lines and some space.
MAX_RULE_DROP_EM = 2.4


def widen_spanners(area: Area, columns: Columns, head: Sequence[list[ColumnText]]) -> None:
    """Give the pieces of all but the last row of a header the columns that they stand for."""
    for at in reversed(range(len(head) - 1)):
        row, below = head[at], head[at + 1 :]
        loose = [piece for piece in row if not _widen_to_rule(area, columns, piece, row, below) and piece.first]
        grouped = _heads_groups(row, below)
        for piece in loose:
            if grouped or piece.first < piece.last or _is_between_columns(piece, below, area.em):
                _widen_by_position(area, columns, piece, row, below)


def _heads_groups(row: list[ColumnText], below: Sequence[list[ColumnText]]) -> bool:
    """Whether a row has a few pieces over labels that repeat, or over a greater number of spanning headers."""
    count = sum([piece.first > 0 for piece in row])
    labels = [piece.line.text for piece in below[-1] if piece.first]
    repeats = 2 * count <= len(labels) and 1 < len(set(labels)) <= MOST_SHARE * len(labels)
    return repeats or count < sum([piece.first < piece.last for piece in below[0]])


def _is_between_columns(piece: ColumnText, below: Sequence[list[ColumnText]], em: float) -> bool:
    """Whether a piece is aligned in no way with the header below it, as a wrapped line would be."""
    line = piece.line
    under = [other.line for lower in below for other in lower if other.first == piece.first]
    return bool(under) and all(misalignment(one, line) > MAX_OFF_CENTRE_EM * em for one in under)


def _free_columns(columns: Columns, piece: ColumnText, row: list[ColumnText]) -> tuple[int, int]:
    """How far a piece could reach before it meets a neighbour or a vertical rule."""
    at = row.index(piece)
    low, high = row[at - 1].last + 1 if at else 0, row[at + 1].first - 1 if at + 1 < len(row) else columns.count - 1
    walls = [wall for wall in range(low, high) if columns.dividers[wall].walls(piece.line.y_mid)]
    left, right = [wall + 1 for wall in walls if wall < piece.first], [wall for wall in walls if wall >= piece.last]
    return max([low, *left]), min([high, *right])


def _widen_to_rule(
    area: Area, columns: Columns, piece: ColumnText, row: list[ColumnText], below: Sequence[list[ColumnText]]
) -> bool:
    line = piece.line
    floor = min(line.baseline + MAX_RULE_DROP_EM * area.em, below[-1][0].line.baseline)
    for rule in area.horizontal.between(line.baseline, floor):
        if rule.start <= line.x_mid <= rule.end:
            under = [at for at, (low, high) in enumerate(columns.extents) if rule.start <= (low + high) / 2 <= rule.end]
            low, high = _free_columns(columns, piece, row)
            if not under or under[0] < low or under[-1] > high or len(under) == columns.count:
                continue
            between = [
                other
                for lower in below
                for other in lower
                if other.line.baseline < rule.at and under[0] <= other.first <= under[-1]
            ]
            if all(
                min(abs(other.line.x_mid - line.x_mid), abs(other.line.x0 - line.x0)) < area.em for other in between
            ):
                piece.first, piece.last = under[0], under[-1]
                return True
    return False


def _widen_by_position(
    area: Area, columns: Columns, piece: ColumnText, row: list[ColumnText], below: Sequence[list[ColumnText]]
) -> None:
    """Take the most columns that the piece is centred over, or all up to the next piece if it is set flush left."""
    line = piece.line
    low, high = _free_columns(columns, piece, row)
    low = max(low, 1)
    if any(
        other.first == piece.first and abs(other.line.x0 - line.x0) < ALIGNED_EM * area.em
        for lower in below
        for other in lower
    ):
        piece.last = max(high, piece.last)
        return
    _widen_to_centre(area, columns, piece, row, range(low, high + 1))


def _widen_to_centre(area: Area, columns: Columns, piece: ColumnText, row: list[ColumnText], free: range) -> None:
    """Each column goes to the nearer of two headers."""
    line, extents = piece.line, columns.extents
    starts, ends = zip(*extents, strict=True)
    at = row.index(piece)
    left = row[at - 1].line.x_mid if at and row[at - 1].first else None
    right = row[at + 1].line.x_mid if at + 1 < len(row) else None
    firsts = [
        first
        for first in range(free.start, piece.first + 1)
        if left is None or first == piece.first or sum(extents[first]) > left + line.x_mid - 2 * area.em
    ]
    lasts = [
        last
        for last in range(piece.last, free.stop)
        if right is None or last == piece.last or sum(extents[last]) < right + line.x_mid + 2 * area.em
    ]
    centred = [
        (last - first, first)
        for first in firsts
        for last in lasts
        if abs((starts[first] + ends[last]) / 2 - line.x_mid) <= MAX_OFF_CENTRE_EM * area.em
    ]
    if centred:
        reach, piece.first = max(centred)
        piece.last = piece.first + reach
