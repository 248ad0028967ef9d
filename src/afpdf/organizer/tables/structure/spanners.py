"""Work out which columns a header reaches over."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from afpdf.organizer.geometry.boxes import misalignment
from afpdf.organizer.tables.area import Area
from afpdf.organizer.tables.content import is_marker, is_period
from afpdf.organizer.tables.measures import ALIGNED_EM, MOST_SHARE
from afpdf.organizer.tables.structure.columns import Columns, ColumnText
from afpdf.organizer.tables.structure.wraps import MIN_LEADING_EM

# A header is centred over its columns when it is no further than this from their middle.
MAX_OFF_CENTRE_EM = 1.2
# The short rule of a spanning header lies within this distance under its baseline: two lines and some space.
MAX_RULE_DROP_EM = 2.4


def widen_spanners(area: Area, columns: Columns, head: Sequence[list[ColumnText]]) -> None:
    """Give the pieces of a header the columns that they stand for."""
    for at in range(1, len(head)):
        _narrow_overhangs(area, columns, head[at], head[:at])
    for at in reversed(range(len(head))):
        row, below = head[at], head[at + 1 :]
        loose = [one for one in row if not (below and _widen_to_rule(area, columns, one, row, below)) and one.first]
        below = [lower for lower in below if not _stands_beside(lower, row)]
        if _widen_to_groups(columns, row, below or head[:at]) or not below:
            continue
        grouped = _heads_groups(row, below)
        texts = Counter([piece.line.text for piece in loose])
        for piece in loose:
            aligned = any(_are_aligned(piece, other) for lower in below for other in lower)
            if (aligned and texts[piece.line.text] > 1) or _widen_to_walls(area, columns, piece, row):
                continue  # what recurs over single columns is the first line of their headers
            if grouped or piece.first < piece.last or _is_between_columns(piece, below, area.em):
                _widen_by_position(area, columns, piece, row, below)
            day = any(one.line.text[-1] == "," for one in (piece, *below[0]) if one.first <= piece.last <= one.last)
            if (day and len(texts) == len(loose)) or (piece.first < piece.last and len(loose) == 1):
                _widen_to_years(columns, piece, row, below[-1])


def widen_sections(area: Area, columns: Columns, body: Sequence[list[ColumnText]]) -> None:
    """A label that has a row to itself, in the middle of a table or of its entries, reaches across it."""
    if columns.count <= 2:
        return
    right = columns.extents[-1][1]
    middles = [(area.box.x0 + area.box.x1) / 2, *[(low + right) / 2 for low, _ in columns.extents[:2]]]
    for above, row, below in zip([[], *body], body, body[1:], strict=False):
        piece, line = row[0], row[0].line
        if len(row) > 1 or piece.numeric or not piece.last or len(below) < 2 or line.text[0].islower():
            continue
        if is_marker(line.text.partition(" ")[0]) and any(one.line.text[0] == line.text[0] for one in (*above, *below)):
            continue  # an item of a list in a cell
        own = any(_are_aligned(piece, other) for other in (*above, *below)) and line.font == below[-1].line.font
        centred = min([abs(line.x_mid - middle) for middle in middles]) < area.em / 2
        if centred and (piece.first < piece.last or (piece.first in columns.of_values and not own)):
            piece.first, piece.last = 0, columns.count - 1


def _stands_beside(lower: list[ColumnText], row: list[ColumnText]) -> bool:
    """Whether headers of one line are centred beside those of two, in columns of their own."""
    overlaps = lower[0].line.baseline - row[0].line.baseline < MIN_LEADING_EM * row[0].line.size
    return overlaps and not any(a.first <= b.last and b.first <= a.last for a in lower for b in row)


def _are_aligned(a: ColumnText, b: ColumnText) -> bool:
    return a.first == b.first and misalignment(a.line, b.line) < ALIGNED_EM * a.line.size


def _labels(rows: Sequence[list[ColumnText]]) -> dict[int, str]:
    """What some rows of a header say of each single column."""
    labels: dict[int, str] = defaultdict(str)
    for row in rows:
        for piece in row:
            if piece.first == piece.last > 0:
                labels[piece.first] += piece.line.text
    return labels


def _widen_to_groups(columns: Columns, row: list[ColumnText], others: Sequence[list[ColumnText]]) -> bool:
    """Where the same labels come round once for each piece of a row, a piece heads its round, however it is aligned."""
    pieces = [piece for piece in row if piece.first]
    if len({piece.line.text for piece in pieces}) < max(2, len(pieces)):
        return False
    labels = _labels(others)
    for size in reversed(range(2, columns.count // len(pieces) + 1)):
        for start in range(max(1, pieces[0].last - size + 1), pieces[0].first + 1):
            firsts = range(start, start + size * len(pieces), size)
            if not all(a <= one.first and one.last < a + size for a, one in zip(firsts, pieces, strict=True)):
                continue
            if labels.get(start) != labels.get(start + size):
                continue
            rounds = {tuple([labels.get(at) for at in range(first, first + size)]) for first in firsts}
            if len(rounds) == 1 and None not in (names := rounds.pop()) and len(set(names)) > 1:
                for first, piece in zip(firsts, pieces, strict=True):
                    piece.first, piece.last = first, first + size - 1
                return True
    return False


def _widen_to_walls(area: Area, columns: Columns, piece: ColumnText, row: list[ColumnText]) -> bool:
    """A piece that is centred between two vertical rules, or one and the table's edge, fills that space."""
    low, high = _free_columns(columns, piece, row)
    sides = [columns.dividers[at] for at in (low - 1, high) if 0 <= at < len(columns.dividers)]
    if not low or not all(side.rulings for side in sides):
        return False
    right = sides[1].at if len(sides) > 1 else area.box.x1
    if abs((sides[0].at + right) / 2 - piece.line.x_mid) > area.em / 2:
        return False
    piece.first, piece.last = low, high
    return True


def _widen_to_years(columns: Columns, piece: ColumnText, row: list[ColumnText], labels: list[ColumnText]) -> None:
    """A period, such as a day that ends in a comma, also heads the years beside it that have none of their own."""
    years = {label.first for label in labels if label.line.text.isdecimal() and is_period(label.line.text)}
    low, high = _free_columns(columns, piece, row)
    while piece.first > low and {piece.first - 1, piece.first} <= years:
        piece.first -= 1
    while piece.last < high and {piece.last, piece.last + 1} <= years:
        piece.last += 1


def _narrow_overhangs(area: Area, columns: Columns, row: list[ColumnText], above: Sequence[list[ColumnText]]) -> None:
    """The last line of a header that is flush right may hang over a column that has its own header above."""
    headed = _labels(above)
    for piece in row:
        flush = abs(piece.line.x1 - columns.extents[piece.last][1]) < area.em / 2
        if (
            flush
            and piece.first + 1 == piece.last
            and any(one.last == piece.first for upper in above for one in upper)
            and piece.last in headed
        ):
            piece.first = piece.last


def _heads_groups(row: list[ColumnText], below: Sequence[list[ColumnText]]) -> bool:
    """Whether a row has a few pieces over labels that repeat or count, or over more spanning headers."""
    count = sum([piece.first > 0 for piece in row])
    labels = list(_labels(below).values())
    repeats = 2 * count <= len(labels) and 1 < len(set(labels)) <= MOST_SHARE * len(labels)
    numbered = 2 * count <= len(labels) and all(label[0] == "(" and label.strip("()").isdecimal() for label in labels)
    return repeats or numbered or count < sum([piece.first < piece.last for piece in below[0]])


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
