"""Divide an area into columns, by its vertical rules and by white space."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from afpdf.organizer.tables.area import Area, Divider, ruled_dividers
from afpdf.organizer.tables.content import belong_together, is_marker, is_number, is_value
from afpdf.organizer.tables.measures import (
    FEW_SHARE,
    MAX_PADDING_EM,
    MIN_ROWS,
    RULE_SLACK_EM,
    SLACK_PT,
)
from afpdf.organizer.tables.rulings import Ruling
from afpdf.organizer.tables.structure.abutting import abutting_walls, header_walls
from afpdf.organizer.tables.structure.chunks import Chunk, chunks_of, has_values, reach_columns
from afpdf.organizer.tables.structure.gaps import Boundaries, Extent, Gutter, find_gutters
from afpdf.organizer.tables.structure.turned import at_foot, joined
from afpdf.organizer.types.line import MIN_SPACE_EM, Line, join_lines, rows_of

# A gap this wide is no word space, so that one row is enough to show a column.
CLEAR_GAP_EM = 1.0
# Just wider than an ordinary word space.
MIN_CROWDED_GAP_EM = 0.3


class ColumnText(Struct, eq=False, gc=False):
    """The text of one row in columns `first` to `last`. `line` is its `parts` joined."""

    line: Line
    parts: list[Line]
    first: int
    last: int
    numeric: bool = False


class Columns(Struct, eq=False, dict=True):
    """The dividers between columns, the pieces of each row of text, and how far each column's own text reaches."""

    dividers: list[Divider]
    rows: list[list[ColumnText]]
    extents: list[Extent]

    @property
    def count(self) -> int:
        return len(self.dividers) + 1

    @cached_property
    def of_values(self) -> set[int]:
        """The columns in which most texts are values."""
        balance = [0] * self.count
        for row in self.rows:
            if any(is_value(piece.line.text) for piece in row[1:]):
                for piece in row:
                    balance[piece.first] += 1 if is_value(piece.line.text) else -1
        return {at for at, count in enumerate(balance) if count > 0}

    @property
    def are_numeric(self) -> bool:
        """Whether it is a table of numbers: most columns after the first hold values, in a good part of the rows."""
        values = self.of_values - {0}
        if not 2 * len(values) >= self.count - 1 > 0:
            return False
        rows = sum([any(piece.first in values and is_value(piece.line.text) for piece in row) for row in self.rows])
        worded = (any(piece.first in values and not piece.numeric for piece in row) for row in self.rows)
        return rows > FEW_SHARE * len(self.rows) and (len(values) > 1 or rows > sum(worded))

    @property
    def are_ruled(self) -> bool:
        return all(any(ruling.drawn for ruling in divider.rulings) for divider in self.dividers)


def find_columns(area: Area) -> Columns:
    rows = rows_of(map(at_foot, _cut_at_rules(area)))
    ruled = _ruled(area, rows)
    crowded = [] if ruled or len(rows) < 2 else header_walls(area, rows[0], [line.x0 for line in rows[1]])
    abutting = [] if ruled else crowded or abutting_walls(area, rows)
    chunks = [chunks_of(area, row, abutting if len(row) > 1 or (crowded and row is rows[0]) else []) for row in rows]
    reach_columns(chunks)
    dividers = sorted([*ruled, *map(Divider, _spaced(area, chunks, ruled, abutting))], key=attrgetter("at"))
    xs = [divider.at for divider in dividers]
    pieces = [_pieces(area, row, own, xs) for row, own in zip(rows, chunks, strict=True)]
    used = {piece.first for row in pieces for piece in row if piece.first == piece.last}
    if spare := [at for at, one in enumerate(dividers) if at and at not in used and not one.rulings]:
        dividers = [one for at, one in enumerate(dividers) if at not in spare]  # two gutters of one gap
        xs = [divider.at for divider in dividers]
        pieces = [_pieces(area, row, own, xs) for row, own in zip(rows, chunks, strict=True)]
    extents = _extents(area, pieces, xs)
    return Columns(dividers, [_uncrowded(area, row, extents, dividers) for row in pieces], extents)


def _cut_at_rules(area: Area) -> list[Line]:
    """Fragments that run from one ruled cell into the next, cut there. A word that overflows its cell stays whole."""
    if not area.vertical.members:
        return area.lines
    lines = []
    for line in area.lines:
        near = area.vertical.between(line.x0 + RULE_SLACK_EM * line.size, line.x1 - RULE_SLACK_EM * line.size)
        styled = len(line.spans) > 1  # the edge of shading parts only a name from its value
        xs = [one.at for one in near if (one.drawn or styled) and one.start <= line.y_mid <= one.end] if near else []
        if xs and not line.turned:
            gaps = area.sheet.glyphs.gaps(line, MIN_SPACE_EM * line.size)
            slack = RULE_SLACK_EM * line.size
            lines += area.sheet.glyphs.split(
                line, [(a + b) / 2 for a, b in gaps if any(a - slack <= x <= b + slack for x in xs)]
            )
        else:
            lines.append(line)
    return lines


def _ruled(area: Area, rows: list[list[Line]]) -> list[Divider]:
    """The edge of shading counts if text keeps to it and, where rules part the columns, it is no cell's highlight."""
    box = area.box
    inner = area.vertical.between(box.x0 + area.em / 2, box.x1 - area.em / 2)
    if not inner:
        return []
    lefts, rights = sorted([line.x0 for row in rows for line in row]), sorted([line.x1 for row in rows for line in row])
    least = box.height / 2 if any(ruling.drawn for ruling in inner) else 0

    def parts(edge: Ruling) -> bool:
        crossed = bisect_left(lefts, edge.at) - bisect_left(rights, edge.at)
        return edge.end - edge.start > least and crossed < FEW_SHARE * len(rows)

    middles = sorted([line.x_mid for row in rows for line in row])
    return ruled_dividers([one for one in inner if one.drawn or parts(one)], middles, box.x0, box.x1, area.em)


def _spaced(area: Area, rows: list[list[Chunk]], ruled: list[Divider], abutting: list[float]) -> list[float]:
    """The gutters of white space that part more neighbours than they cut texts.

    The gap inside a value such as "4.1 ± 0.2" counts only where other gaps, such as the header's, agree with it.
    """
    firm: list[Extent] = []
    weak: list[Extent] = []
    between_values: set[Extent] = set()
    for row in rows:
        for left, right in pairwise(row):
            gap = (left.x1 - SLACK_PT, right.x0 + SLACK_PT)
            together = right.x0 - left.x1 < MAX_PADDING_EM * area.em or not is_value(left.text)
            if belong_together(left.text, right.text) and (together or right.text[0] != "("):
                weak.append(gap)
            else:
                firm.append(gap)
                if is_value(right.text) and (is_value(left.text) or right.x0 - left.x1 > MAX_PADDING_EM * area.em):
                    between_values.add(gap)
    gutters = find_gutters(
        [chunk.x0 for row in rows for chunk in row], [max(chunk.x1, chunk.reach) for row in rows for chunk in row]
    )
    if not gutters:
        return abutting[:]
    valued = [chunk for row in rows if has_values(row) for chunk in row]
    starts, ends = sorted([chunk.x0 for chunk in valued]), sorted([chunk.x1 for chunk in valued])
    firm += _beside_centred_labels(rows)
    walls = [divider.at for divider in ruled]
    boundaries, doubtful = Boundaries(walls + abutting, firm, gutters), Boundaries(walls + abutting, weak, gutters)
    drawn = any(ruling.drawn for divider in ruled for ruling in divider.rulings)
    found = abutting[:]
    for gutter in boundaries.clearest_first():
        parted, others = boundaries.open_gaps(gutter), doubtful.open_gaps(gutter)
        if len(others) > len(parted) and (len(parted) < gutter.crossed / 2 or walls):
            continue
        values = sum([gap in between_values for gap in parted])
        in_body = bisect_left(starts, gutter.middle) - bisect_left(ends, gutter.middle)  # rows of values that cross it
        between = values > bool(walls) or (values and _has_values_beside(gutter, valued, walls))
        if (between and (not in_body or values + len(parted) > 2 * gutter.crossed)) or (
            parted
            and (_parts_columns(gutter, parted + others, area.em) or _parts_headers(gutter, parted, rows, area.em))
            and (not drawn or _parts_ruled(gutter, parted, rows, walls, area))
        ):
            boundaries.add(gutter.middle)
            found.append(gutter.middle)
    return found


def _beside_centred_labels(rows: list[list[Chunk]]) -> Iterator[Extent]:
    """A label that is centred beside two rows of values is the neighbour of both."""
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        start = min(above[0].x0, below[0].x0)
        if len(row) == 1 and len(above) == len(below) and row[0].x1 < start and has_values(above) and has_values(below):
            yield row[0].x1 - SLACK_PT, start + SLACK_PT


def _has_values_beside(gutter: Gutter, chunks: list[Chunk], walls: list[float]) -> bool:
    """Whether several values stand on each side of a gutter between two rules, if seldom in one row."""
    at = bisect_left(walls, gutter.middle)
    sides = [one.x0 < gutter.middle for one in chunks if bisect_left(walls, one.x0) == at and is_value(one.text)]
    return MIN_ROWS <= sum(sides) <= len(sides) - MIN_ROWS


def _parts_columns(gutter: Gutter, gaps: list[Extent], em: float) -> bool:
    clear = sum([high - low - 2 * SLACK_PT >= CLEAR_GAP_EM * em for low, high in gaps])
    if not gutter.crossed:
        return bool(clear) or len(gaps) >= MIN_ROWS - 1
    if clear >= min(2, gutter.crossed):
        return 2 * len(gaps) > gutter.crossed
    return len(gaps) >= MIN_ROWS and len(gaps) > 2 * gutter.crossed


def _parts_headers(gutter: Gutter, gaps: list[Extent], rows: list[list[Chunk]], em: float) -> bool:
    """Whether two headers have columns that few rows show: one that is yet to be filled in, or two sparse ones."""
    at = next((at for at, row in enumerate(rows) if len(row) > 1), 0)
    x, body = gutter.middle, rows[at + 1 :]
    heads = next((pair for pair in pairwise(rows[at]) if pair[0].x1 <= x <= pair[1].x0), None)
    if heads is None or (heads[0].x1 - SLACK_PT, heads[1].x0 + SLACK_PT) not in gaps:
        return False
    if len(body) >= MIN_ROWS and not at and all(row[-1].x1 < x for row in body):
        return True
    entries = [chunk for row in body for chunk in row if not chunk.x0 < x < chunk.x1]
    centred = [sum([abs(one.x0 + one.x1 - head.x0 - head.x1) < 2 * SLACK_PT for one in entries]) for head in heads]
    stub = min([row[0].x1 for row in body if len(row) > 1], default=x)
    spans = sum([any(one.x0 < x < one.x1 for one in row) for row in body if row[0].x0 < stub])
    return heads[1].x0 - heads[0].x1 >= CLEAR_GAP_EM * em and min(centred) > 0 and sum(centred) > spans


def _parts_ruled(gutter: Gutter, gaps: list[Extent], rows: list[list[Chunk]], walls: list[float], area: Area) -> bool:
    """Between vertical rules, white space parts columns only if most rows there keep to it."""
    at = bisect_left(walls, gutter.middle)
    left, right = walls[at - 1] if at else area.box.x0, walls[at] if at < len(walls) else area.box.x1
    filled = sum([any(left <= (chunk.x0 + chunk.x1) / 2 <= right for chunk in row) for row in rows])
    if not gutter.crossed and len(gaps) == len(rows) > 1:
        return True
    if not gutter.crossed and len(gaps) >= MIN_ROWS:  # one side may be sparse, as the labels of groups are
        filled = min(filled, 2 * sum([any(left <= chunk.x0 < gutter.middle for chunk in row) for row in rows]) - 1)
    return len(gaps) >= MIN_ROWS and 2 * len(gaps) > filled and len(gaps) > 2 * gutter.crossed


def _pieces(area: Area, row: list[Line], chunks: list[Chunk], xs: list[float]) -> list[ColumnText]:
    pieces: list[ColumnText] = []
    for line in _cut_at_dividers(area, row, chunks, xs):
        width = line.x1 - line.x0
        overhang = (width if width < line.size else line.size) / 2
        first, last = bisect_left(xs, line.x0 + overhang), bisect_left(xs, line.x1 - overhang)
        if pieces and first == pieces[-1].last < last and line.x0 - pieces[-1].line.x1 > CLEAR_GAP_EM * line.size:
            first += not is_marker(pieces[-1].line.text)  # it hangs over into a column that has its own text
        if pieces and first <= pieces[-1].last and line.text[0] == ")":  # a bracket that hangs in a cell of its own
            number = pieces[-1].parts[-1]
            pieces[-1].line = pieces[-1].parts[-1] = join_lines([number, replace(line, x0=number.x1)])
        elif pieces and first <= pieces[-1].last:
            pieces[-1].parts.append(line)
            pieces[-1].last = max(pieces[-1].last, last)
        else:
            pieces.append(ColumnText(line, [line], first, last if last > first else first))
    for piece in pieces:
        if len(piece.parts) > 1:
            piece.line = joined(piece.parts)
        piece.numeric = is_number(piece.line.text)
    return pieces


def _cut_at_dividers(area: Area, row: list[Line], chunks: list[Chunk], xs: list[float]) -> list[Line]:
    """A row's fragments, cut where a divider runs between two chunks of one."""
    if [chunk.x1 for chunk in chunks] == [line.x1 for line in row]:  # each fragment is a chunk
        return row
    cuts = [
        (left.x1 + right.x0) / 2
        for left, right in pairwise(chunks)
        if bisect_left(xs, left.x1) < bisect_right(xs, right.x0)
    ]
    parts = []
    for line in row:
        inner = cuts[bisect_right(cuts, line.x0) : bisect_left(cuts, line.x1)]
        parts += area.sheet.glyphs.split(line, inner) if inner else [line]
    return parts


def _extents(area: Area, rows: list[list[ColumnText]], xs: list[float]) -> list[Extent]:
    edges = [area.box.x0, *xs, area.box.x1]
    lows, highs = edges[1:], edges[:-1]
    for row in rows:
        for piece in row:
            if (at := piece.first) == piece.last:
                if piece.line.x0 < lows[at]:
                    lows[at] = piece.line.x0
                if piece.line.x1 > highs[at]:
                    highs[at] = piece.line.x1
    return [(min(pair), max(pair)) for pair in zip(lows, highs, strict=True)]


def _uncrowded(area: Area, row: list[ColumnText], extents: list[Extent], dividers: list[Divider]) -> list[ColumnText]:
    """Cells that all but touch, cut at the spaces between their columns, in a row that otherwise keeps to them."""
    single = sum([piece.first == piece.last for piece in row])
    if single == len(row) or single < 2 or sum([piece.last - piece.first + 1 for piece in row]) < len(extents) - 1:
        return row
    pieces = []
    for piece in row:
        cuts = list(_crowded_cuts(area, piece, extents, dividers))
        parts = area.sheet.glyphs.split(piece.line, cuts) if cuts else []
        if len(parts) == piece.last - piece.first + 1:
            pieces += [
                ColumnText(part, [part], at, at, is_number(part.text)) for at, part in enumerate(parts, piece.first)
            ]
        else:
            pieces.append(piece)
    return pieces


def _crowded_cuts(area: Area, piece: ColumnText, extents: list[Extent], dividers: list[Divider]) -> Iterator[float]:
    """For each unruled divider that a piece crosses, the widest space between the two columns, then the nearest."""
    if piece.first == piece.last or len(piece.parts) > 1 or piece.line.turned:
        return
    gaps = area.sheet.glyphs.gaps(piece.line, MIN_CROWDED_GAP_EM * piece.line.size)
    for at in range(piece.first, piece.last):
        near = [(low, high) for low, high in gaps if extents[at][1] <= high and low <= extents[at + 1][0]]
        if near and not dividers[at].rulings:
            x = dividers[at].at
            low, high = max(near, key=lambda gap: (round(gap[1] - gap[0], 1), -abs(gap[0] - x)))
            yield (low + high) / 2
