"""Work out which columns a header reaches over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from afpdf.organizer.tables.area import Area
from afpdf.organizer.tables.columns import Columns, Piece

# A header is centred over its columns when it is no further than this from their middle.
MAX_OFF_CENTRE_EM = 1.2
# The short rule of a spanning header lies within this distance under its baseline: two lines and some space.
MAX_RULE_DROP_EM = 2.4


def widen_spanners(area: Area, columns: Columns, head: Sequence[list[Piece]]) -> None:
    """Give the pieces of all but the last row of a header the columns that they stand for."""
    for at in reversed(range(len(head) - 1)):
        row, below = head[at], head[at + 1 :]
        loose = [piece for piece in row if not _widen_to_rule(area, columns, piece, row, below)]
        labels = Counter([piece.line.text for piece in below[-1]])
        repeats = len(labels) > 1 and 2 * len(row) <= len(below[-1]) and 3 * len(labels) <= 2 * len(below[-1]) + 1
        repeats |= len(row) < sum([piece.first < piece.last for piece in below[0]])
        if repeats or any(piece.first < piece.last for piece in loose):
            for piece in loose:
                if piece.first and (piece.first < piece.last or repeats):
                    _widen_by_position(area, columns, piece, row, below)


def _free_columns(columns: Columns, piece: Piece, row: list[Piece]) -> tuple[int, int]:
    at = row.index(piece)
    return row[at - 1].last + 1 if at else 0, row[at + 1].first - 1 if at + 1 < len(row) else columns.count - 1


def _widen_to_rule(area: Area, columns: Columns, piece: Piece, row: list[Piece], below: Sequence[list[Piece]]) -> bool:
    line = piece.line
    floor = min(line.baseline + MAX_RULE_DROP_EM * area.em, below[-1][0].line.baseline)
    for rule in area.level.between(line.baseline, floor):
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
    area: Area, columns: Columns, piece: Piece, row: list[Piece], below: Sequence[list[Piece]]
) -> None:
    """Take the most columns that the piece is centred over, or all up to the next piece if it is set flush left."""
    line, extents = piece.line, columns.extents
    low, high = _free_columns(columns, piece, row)
    low = max(low, 1)
    for at in range(low, high):
        if columns.dividers[at].walls(line.y_mid):
            low, high = (max(low, at + 1), high) if at < piece.first else (low, min(high, max(at, piece.last)))
    if any(
        other.first == piece.first and abs(other.line.x0 - line.x0) < area.em / 4 for lower in below for other in lower
    ):
        piece.last = max(high, piece.last)
        return
    at = row.index(piece)
    left = row[at - 1].line.x_mid if at and row[at - 1].first else None
    right = row[at + 1].line.x_mid if at + 1 < len(row) else None
    firsts = [
        first
        for first in range(low, piece.first + 1)
        if left is None or first == piece.first or sum(extents[first]) > left + line.x_mid - 2 * area.em
    ]
    lasts = [
        last
        for last in range(piece.last, high + 1)
        if right is None or last == piece.last or sum(extents[last]) < right + line.x_mid + 2 * area.em
    ]
    centred = [
        (last - first, first)
        for first in firsts
        for last in lasts
        if abs((extents[first][0] + extents[last][1]) / 2 - line.x_mid) <= MAX_OFF_CENTRE_EM * area.em
    ]
    if centred:
        reach, piece.first = max(centred)
        piece.last = piece.first + reach
