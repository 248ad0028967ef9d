"""Gather pieces into the texts of cells, and divide an area into rows by its level rules and by those texts."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from operator import attrgetter

from msgspec import Struct

from afpdf.organizer.tables.area import Area, Divider, ruled_dividers
from afpdf.organizer.tables.channels import Boundaries, find_channels
from afpdf.organizer.tables.columns import Columns, Piece
from afpdf.organizer.tables.rulings import Ruling
from afpdf.organizer.tables.spanners import widen_spanners
from afpdf.organizer.tables.wraps import (
    MAX_LEADING_EM,
    Sign,
    Step,
    holds_rows,
    is_spaced_into_rows,
    spacing_of,
    steps_of,
    wrapped_steps,
)

# Headers of more lines than this are rare, and the rule below them is more likely one above a total.
MAX_HEADER_LINES = 9
# With this many ruled bands under the header, rules are how the table marks its rows.
MIN_RULED_ROWS = 3
# The part of a line that must not overlap the next row: from the height of capitals to just below the baseline.
CORE_ABOVE_EM, CORE_BELOW_EM = 0.65, 0.1


class Passage(Struct, eq=False, gc=False):
    """The pieces of one cell, from the top down."""

    pieces: list[Piece]
    first: int
    last: int
    top: float
    bottom: float


class Rows(Struct, eq=False):
    """The dividers between rows and the texts among them. The header ends at `head_end`, if there is one."""

    dividers: list[Divider]
    passages: list[Passage]
    head_end: float | None


def find_rows(area: Area, columns: Columns) -> Rows:
    ruled = _ruled(area, columns)
    head = _head_length(area, columns, ruled)
    widen_spanners(area, columns, columns.rows[:head])
    steps = steps_of(columns.rows[head:], columns.extents)
    links = {
        step.piece: step.above
        for row in steps_of(columns.rows[:head], columns.extents)
        for step in row
        if _stacks(area, step, ruled)
    }
    bands = _bands(steps, ruled)
    rules_rows = len(bands) >= MIN_RULED_ROWS or (len(bands) <= 2 and columns.are_ruled)
    spacing = spacing_of(steps, area.em)
    for band in bands:
        whole = rules_rows and not holds_rows(band, columns.count) and not _is_bulk(band, steps, columns)
        whole = whole and (columns.are_ruled or not is_spaced_into_rows(band, spacing))
        for above, row, below in zip([[], *band], band, [*band[1:], []], strict=False):
            for step in row if whole else wrapped_steps(row, above, below, spacing, columns.count):
                if step.above and _may_join(area, step, row, ruled, whole=whole):
                    links[step.piece] = step.above
    passages = _passages(columns, links)
    dividers = sorted(
        [*ruled, *map(Divider, _spaced(area, passages, ruled, columns_ruled=columns.are_ruled))], key=attrgetter("at")
    )
    return Rows(dividers, passages, max([piece.line.baseline for piece in columns.rows[head - 1]]) if head else None)


def _ruled(area: Area, columns: Columns) -> list[Divider]:
    """Level rules part rows, unless they lie inside one ruled cell, as an underline or a fraction bar does."""
    walls = [divider.at for divider in columns.dividers if divider.rulings]
    edges = [area.box.x0, *walls, area.box.x1]
    rulings = []
    for ruling in area.level.members:
        at = bisect_left(edges, ruling.start - area.em / 3)
        fills_cell = at + 1 < len(edges) and edges[at + 1] <= ruling.end + area.em / 3
        if fills_cell or (len(walls) < len(columns.dividers) and _covers_column(ruling, columns)):
            rulings.append(ruling)
    middles = sorted([piece.line.y_mid for row in columns.rows for piece in row])
    dividers = ruled_dividers(rulings, middles, area.box.y0, area.box.y1, area.em)
    if walls and len(walls) == len(columns.dividers):
        return dividers
    heights = [bisect_left(middles, divider.at) for divider in dividers]
    kept: dict[int, Divider] = {}
    for height, divider in zip(heights, dividers, strict=True):
        if height in kept:
            kept[height].rulings = kept[height].rulings + divider.rulings
        elif 0 < height < len(middles):
            kept[height] = divider
    return list(kept.values())


def _covers_column(ruling: Ruling, columns: Columns) -> bool:
    return any(min(high, ruling.end) - max(low, ruling.start) > 0.7 * (high - low) for low, high in columns.extents)


def _head_length(area: Area, columns: Columns, ruled: list[Divider]) -> int:
    """How many rows of text the header has: those above the first rule across the table, or above the first figures."""
    rows = columns.rows
    middles = [(low + high) / 2 for low, high in columns.extents]
    heights = [row[0].line.y_mid for row in rows]
    data = next((at for at, row in enumerate(rows) if at and _is_data(row)), None)
    for divider in ruled:
        if all(divider.walls(x) for x in middles):
            count = bisect_left(heights, divider.at)
            if (
                count > MAX_HEADER_LINES
                or count == len(rows)
                or (data is not None and data < count - 1 and _is_data(rows[count - 1]))
            ):
                break
            if 2 * len({piece.first for row in rows[:count] for piece in row}) > columns.count or not _heads(
                rows[count]
            ):
                return count
    if data is None or data > MAX_HEADER_LINES // 2:
        return 0
    while data > 1 and len(rows[data - 1]) == 1 and rows[data - 1][0].first == 0:
        data -= 1
    return data if not any(sum([piece.figure for piece in row[1:]]) * 2 > len(row) for row in rows[: data - 1]) else 0


def _is_data(row: list[Piece]) -> bool:
    figures = sum([piece.figure and piece.line.text[0] not in "([" for piece in row[1:]])
    return row[0].first == 0 and 2 * figures >= len(row) - 1 > 0


def _heads(row: list[Piece]) -> bool:
    return len(row) > 1 and not _is_data(row)


def _walled(step: Step, ruled: list[Divider]) -> list[Divider]:
    assert step.above is not None
    low = bisect_left(ruled, step.above.line.y_mid, key=attrgetter("at"))
    return ruled[low : bisect_left(ruled, step.piece.line.y_mid, low, key=attrgetter("at"))]


def _stacks(area: Area, step: Step, ruled: list[Divider]) -> bool:
    """Whether a piece of the header is a further line of the one above it."""
    piece, above = step.piece, step.above
    if above is None or any(divider.walls(piece.line.x_mid) for divider in _walled(step, ruled)):
        return False
    return (above.first, above.last) == (piece.first, piece.last)


def _bands(rows: list[list[Step]], ruled: list[Divider]) -> list[list[list[Step]]]:
    heights = [divider.at for divider in ruled]
    bands: dict[int, list[list[Step]]] = defaultdict(list)
    for row in rows:
        bands[bisect_left(heights, row[0].piece.line.y_mid)].append(row)
    return list(bands.values())


def _is_bulk(band: list[list[Step]], rows: list[list[Step]], columns: Columns) -> bool:
    """Whether one band holds most of the text of a table whose columns are not ruled."""
    return 3 * len(band) > 2 * len(rows) and not columns.are_ruled


def _may_join(area: Area, step: Step, row: list[Step], ruled: list[Divider], *, whole: bool) -> bool:
    """No rule may come between. Beside a rule that stops short, only the lines of one paragraph join."""
    passed = _walled(step, ruled)
    if not passed:
        assert step.above is not None
        return whole or step.piece.last <= step.above.last or step.sign is Sign.WRAPS
    if any(divider.walls(step.piece.line.x_mid) for divider in passed) or step.pitch > MAX_LEADING_EM * area.em:
        return False
    return step.sign is Sign.WRAPS or (step.sign is not Sign.FIGURES and (len(row) == 1 or step.pitch < 1.3 * area.em))


def _passages(columns: Columns, links: dict[Piece, Piece | None]) -> list[Passage]:
    owners: dict[Piece | None, Passage] = {}
    passages = []
    for row in columns.rows:
        for piece in row:
            line = piece.line
            top, bottom = line.baseline - CORE_ABOVE_EM * line.size, line.baseline + CORE_BELOW_EM * line.size
            if line.turned:
                top, bottom = line.y0 + line.size / 2, line.y1 - line.size / 4
            if passage := owners.get(links.get(piece)):
                passage.pieces.append(piece)
                passage.first, passage.last = min(passage.first, piece.first), max(passage.last, piece.last)
                passage.bottom = bottom
            else:
                passages.append(passage := Passage([piece], piece.first, piece.last, top, bottom))
            owners[piece] = passage
    return passages


def _spaced(area: Area, passages: list[Passage], ruled: list[Divider], *, columns_ruled: bool) -> list[float]:
    """The channels of white space that part passages which no rule parts."""
    latest: dict[int, Passage] = {}
    gaps = []
    for passage in passages:
        for column in range(passage.first, passage.last + 1):
            if above := latest.get(column):
                gaps.append((above.bottom, passage.top))
            latest[column] = passage
    channels = find_channels([(passage.top, passage.bottom) for passage in passages])
    heights = [divider.at for divider in ruled]
    boundaries = Boundaries(heights, gaps, channels)
    found = []
    for channel in boundaries.clearest_first():
        parted = len(boundaries.open_gaps(channel))
        if channel.crossed:
            divides = parted >= max(channel.crossed, 2)
        else:
            unruled = bisect_left(heights, channel.low) == bisect_left(heights, channel.high)
            divides = parted > 0 or (unruled and channel.high - channel.low > area.em / 5 and not columns_ruled)
        if divides:
            boundaries.add(channel.middle)
            found.append(channel.middle)
    return found
