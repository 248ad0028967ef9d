"""Divide an area into columns, by its vertical rules and by white space."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from afpdf.organizer.tables.area import Area, Divider, ruled_dividers
from afpdf.organizer.tables.content import is_marker, is_number, is_value
from afpdf.organizer.tables.measures import (
    FEW_SHARE,
    MIN_ROWS,
    RULE_SLACK_EM,
    SLACK_PT,
)
from afpdf.organizer.tables.rulings import Ruling
from afpdf.organizer.tables.structure.abutting import abutting_walls, header_walls
from afpdf.organizer.tables.structure.chunks import Chunk, ChunkRow, chunk_row, reaches
from afpdf.organizer.tables.structure.gaps import Boundaries, Extent, Gutter, find_gutters
from afpdf.organizer.tables.structure.turned import at_foot, joined
from afpdf.organizer.types.line import MIN_SPACE_EM, Line, join_lines, rows_of

# A gap this wide is no word space, so that one row is enough to show a column.
CLEAR_GAP_EM = 1.0
# Just wider than an ordinary word space.
MIN_CROWDED_GAP_EM = 0.3

_VALUED = attrgetter("valued")


class ColumnText(Struct, eq=False, gc=False):
    """The text of one row in columns `first` to `last`. `line` is its `parts` joined.

    It is `numeric` if it is any number, and `valued` if it is one for the body of a table.
    """

    line: Line
    parts: list[Line]
    first: int
    last: int
    numeric: bool = False
    valued: bool = False


class Columns(Struct, eq=False):
    """The dividers between columns, the pieces of each row of text, and how far each column's own text reaches.

    Most texts are values in the columns `of_values`. They `are_numeric` if most after the first hold values, in a good
    part of the rows.
    """

    dividers: list[Divider]
    rows: list[list[ColumnText]]
    extents: list[Extent]
    count: int
    of_values: set[int]
    are_numeric: bool
    are_ruled: bool


KnownRows = dict[tuple[object, ...], ChunkRow]


def find_columns(area: Area, known: KnownRows) -> Columns:
    """The rows that are `known` from a smaller area are not read again."""
    lines = [at_foot(line) if line.turned else line for line in _cut_at_rules(area)]
    texts = rows_of(lines)
    ruled = _ruled(area, lines, len(texts))
    crowded = [] if ruled or len(texts) < 2 else header_walls(area, texts[0], [line.x0 for line in texts[1]])
    abutting = [] if ruled else crowded or abutting_walls(area, texts)
    rows = []
    for own in texts:
        walls = tuple(abutting) if abutting and (len(own) > 1 or (crowded and own is texts[0])) else ()
        if (row := known.get(key := (area.em, *own, *walls))) is None:
            row = known[key] = chunk_row(area, own, walls)
        rows.append(row)
    dividers = sorted([*ruled, *map(Divider, _spaced(area, rows, ruled, abutting))], key=attrgetter("at"))
    xs = [divider.at for divider in dividers]
    pieces = [_pieces(area, row, xs) for row in rows]
    used = {piece.first for row in pieces for piece in row if piece.first == piece.last}
    if spare := [at for at, one in enumerate(dividers) if at and at not in used and not one.rulings]:
        dividers = [one for at, one in enumerate(dividers) if at not in spare]  # two gutters of one gap
        xs = [divider.at for divider in dividers]
        pieces = [_pieces(area, row, xs) for row in rows]
    extents = _extents(area, pieces, xs)
    count = len(extents)
    pieces = [_uncrowded(area, row, extents, dividers) if 2 < len(row) < count else row for row in pieces]
    of_values = _of_values(pieces, count)
    are_ruled = all(any(ruling.drawn for ruling in divider.rulings) for divider in dividers)
    return Columns(dividers, pieces, extents, count, of_values, _are_numeric(pieces, of_values - {0}, count), are_ruled)


def has_values(row: list[ColumnText]) -> bool:
    """Whether a value follows its first piece."""
    return any(map(_VALUED, row[1:]))


def _of_values(rows: list[list[ColumnText]], count: int) -> set[int]:
    balance = [0] * count
    for row in filter(has_values, rows):
        for piece in row:
            balance[piece.first] += 1 if piece.valued else -1
    return {at for at, votes in enumerate(balance) if votes > 0}


def _are_numeric(rows: list[list[ColumnText]], values: set[int], count: int) -> bool:
    if not 2 * len(values) >= count - 1 > 0:
        return False
    valued = len({at for at, row in enumerate(rows) for piece in row if piece.valued and piece.first in values})
    worded = (any(piece.first in values and not piece.numeric for piece in row) for row in rows)
    return valued > FEW_SHARE * len(rows) and (len(values) > 1 or valued > sum(worded))


def _cut_at_rules(area: Area) -> list[Line]:
    """Fragments that run from one ruled cell into the next, cut there. A word that overflows its cell stays whole."""
    if not area.vertical.between(area.box.x0 + SLACK_PT, area.box.x1 - SLACK_PT):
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


def _ruled(area: Area, lines: list[Line], rows: int) -> list[Divider]:
    """The edge of shading counts if text keeps to it and, where rules part the columns, it is no cell's highlight."""
    box = area.box
    inner = area.vertical.between(box.x0 + area.em / 2, box.x1 - area.em / 2)
    if not inner:
        return []
    lefts, rights = sorted([line.x0 for line in lines]), sorted([line.x1 for line in lines])
    least = box.height / 2 if any(ruling.drawn for ruling in inner) else 0

    def parts(edge: Ruling) -> bool:
        crossed = bisect_left(lefts, edge.at) - bisect_left(rights, edge.at)
        return edge.end - edge.start > least and crossed < FEW_SHARE * rows

    middles = sorted([(line.x0 + line.x1) / 2 for line in lines])
    return ruled_dividers([one for one in inner if one.drawn or parts(one)], middles, box.x0, box.x1, area.em)


def _spaced(area: Area, rows: list[ChunkRow], ruled: list[Divider], abutting: list[float]) -> list[float]:
    """The gutters of white space that part more neighbours than they cut texts.

    A weak gap counts only where other gaps, such as the header's, agree with it.
    """
    firm: list[Extent] = []
    weak: list[Extent] = []
    valued: list[Chunk] = []
    before_values: set[Extent] = set()
    for row in rows:
        firm += row.firm
        weak += row.weak
        if row.has_values:
            valued += row.chunks
            before_values.update(row.before_values)
    starts, ends = sorted([chunk.x0 for chunk in valued]), sorted([chunk.x1 for chunk in valued])
    chunks = [row.chunks for row in rows]
    gutters = find_gutters([chunk.x0 for row in chunks for chunk in row], reaches(rows, starts, ends))
    found = abutting[:]
    if not gutters:
        return found
    firm += _beside_centred_labels(rows)
    walls = [divider.at for divider in ruled]
    boundaries = Boundaries(walls + abutting, firm, gutters)
    doubtful = Boundaries(walls + abutting, weak, gutters) if weak else None
    drawn = any(ruling.drawn for divider in ruled for ruling in divider.rulings)
    for gutter in boundaries.clearest_first():
        if not (parted := boundaries.open_gaps(gutter)):
            continue
        others = doubtful.open_gaps(gutter) if doubtful else []
        if len(others) > len(parted) and (len(parted) < gutter.crossed / 2 or walls):
            continue
        values = sum(map(before_values.__contains__, parted))
        in_body = bisect_left(starts, gutter.middle) - bisect_left(ends, gutter.middle)  # rows of values that cross it
        between = values > bool(walls) or (values and _has_values_beside(gutter, valued, walls))
        if (between and (not in_body or values + len(parted) > 2 * gutter.crossed)) or (
            (_parts_columns(gutter, parted + others, area.em) or _parts_headers(gutter, parted, chunks, area.em))
            and (not drawn or _parts_ruled(gutter, parted, chunks, walls, area))
        ):
            boundaries.add(gutter.middle)
            found.append(gutter.middle)
    return found


def _beside_centred_labels(rows: list[ChunkRow]) -> Iterator[Extent]:
    """A label that is centred beside two rows of values is the neighbour of both."""
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        if len(row.chunks) == 1 and above.has_values and below.has_values and len(above.chunks) == len(below.chunks):
            end, start = row.chunks[0].x1, min(above.chunks[0].x0, below.chunks[0].x0)
            if end < start:
                yield end - SLACK_PT, start + SLACK_PT


def _has_values_beside(gutter: Gutter, chunks: list[Chunk], walls: list[float]) -> bool:
    """Whether several values stand on each side of a gutter between two rules, if seldom in one row."""
    at = bisect_left(walls, gutter.middle)
    sides = [one.x0 < gutter.middle for one in chunks if one.valued and bisect_left(walls, one.x0) == at]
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


def _pieces(area: Area, row: ChunkRow, xs: list[float]) -> list[ColumnText]:
    pieces: list[ColumnText] = []
    piece, taken = None, -1  # the last piece, and its last column
    for line in _cut_at_dividers(area, row, xs) if row.is_cut else row.lines:
        x0, x1, size = line.x0, line.x1, line.size
        overhang = (x1 - x0 if x1 - x0 < size else size) / 2
        first, last = bisect_left(xs, x0 + overhang), bisect_left(xs, x1 - overhang)
        if piece and first == taken < last and x0 - piece.line.x1 > CLEAR_GAP_EM * size:
            first += not is_marker(piece.line.text)  # it hangs over into a column that has its own text
        if piece is None or first > taken:
            taken = last if last > first else first
            valued = is_value(line.text)
            pieces.append(piece := ColumnText(line, [line], first, taken, valued or is_number(line.text), valued))
        elif line.text[0] == ")":  # a bracket that hangs in a cell of its own
            number = piece.parts[-1]
            piece.line = piece.parts[-1] = join_lines([number, replace(line, x0=number.x1)])
        else:
            piece.parts.append(line)
            piece.last = taken = max(taken, last)
    for piece in pieces if len(pieces) < len(row.lines) or row.is_cut else ():
        if len(piece.parts) > 1:
            key = tuple(piece.parts)
            piece.line = row.joins[key] = row.joins.get(key) or joined(piece.parts)
        piece.valued = is_value(piece.line.text)
        piece.numeric = piece.valued or is_number(piece.line.text)
    return pieces


def _cut_at_dividers(area: Area, row: ChunkRow, xs: list[float]) -> list[Line]:
    """A row's fragments, cut where a divider runs between two chunks of one."""
    cuts = [
        (left.x1 + right.x0) / 2
        for left, right in pairwise(row.chunks)
        if bisect_left(xs, left.x1) < bisect_right(xs, right.x0)
    ]
    parts = []
    for line in row.lines:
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
                ColumnText(part, [part], at, at, is_number(part.text), is_value(part.text))
                for at, part in enumerate(parts, piece.first)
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
