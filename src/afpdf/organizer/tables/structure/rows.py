"""Gather pieces into the texts of cells, and divide an area into rows by its horizontal rules and by those texts."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from operator import attrgetter

from msgspec import Struct

from afpdf.organizer.lexicon.markers import BULLETS
from afpdf.organizer.tables.area import Area, Divider, ruled_dividers
from afpdf.organizer.tables.measures import ALIGNED_EM, MAX_LEADING_EM, MIN_CELL_EM, MIN_ROWS, MOST_SHARE, RULE_SLACK_EM
from afpdf.organizer.tables.rulings import Ruling
from afpdf.organizer.tables.structure.columns import Columns, ColumnText
from afpdf.organizer.tables.structure.gaps import Boundaries, Extent, find_gutters
from afpdf.organizer.tables.structure.headers import header_lines
from afpdf.organizer.tables.structure.labels import wrapped_labels
from afpdf.organizer.tables.structure.spanners import widen_sections, widen_spanners
from afpdf.organizer.tables.structure.wraps import (
    LineStep,
    WrapSign,
    further_items,
    holds_rows,
    is_spaced_into_rows,
    lists_words,
    spacing_of,
    steps_of,
    wrapped_steps,
)

# Beside a rule that stops short, a line further than this from the one above keeps step with the rows.
MAX_TIGHT_LEADING_EM = 1.3
# The part of a line that must not overlap the next row: from the height of capitals to just below the baseline.
CORE_ABOVE_EM, CORE_BELOW_EM = 0.65, 0.1
# A turned line may reach into the rows above and below it by this much.
TURNED_HEAD_EM, TURNED_FOOT_EM = 0.5, 0.25
# White space right across a table parts rows from this height on, even where no column has text on both sides.
MIN_ROW_GAP_EM = 0.2

_AT = attrgetter("at")


class CellText(Struct, eq=False, gc=False):
    """The pieces of one cell, from the top down."""

    pieces: list[ColumnText]
    first: int
    last: int
    top: float
    bottom: float


class Rows(Struct, eq=False):
    """The dividers between rows and the texts among them. The header ends at `head_end`, if there is one."""

    dividers: list[Divider]
    texts: list[CellText]
    head_end: float | None


def rows_reached(top: float, bottom: float, size: float, heights: list[float]) -> tuple[int, int]:
    """The first and last row of a text, between dividers at these heights. A rule may lie a little inside it."""
    half, slack = (bottom - top) / 2, RULE_SLACK_EM * size
    margin = half if half < slack else slack
    return bisect_left(heights, top + margin), bisect_left(heights, bottom - margin)


def find_rows(area: Area, columns: Columns) -> Rows:
    ruled = _ruled(area, columns)
    count = header_lines(columns, ruled)
    head, body = columns.rows[:count], columns.rows[count:]
    columns_ruled = columns.are_ruled
    if not columns_ruled:
        widen_spanners(area, columns, head)
        widen_sections(area, columns, body)
    stacked = [step for row in steps_of(head, columns.extents) for step in row if _stacks(step, ruled)]
    steps = steps_of(body, columns.extents)
    if not columns_ruled and columns.are_numeric:
        foot = head[-1][0].line.baseline if head else area.box.y0
        ruled = [one for one in ruled if one.at < foot or not _marks_sum(one, columns)]
        wrapped = _unwalled(wrapped_labels(steps, columns, area.em), ruled)
    else:
        wrapped = _wrapped(area, columns, steps, ruled)
    if any(line.text[0] in BULLETS for line in area.lines):
        wrapped += _unwalled(further_items(steps, wrapped), ruled)
    texts = _cell_texts(columns, {step.piece: step.above for step in (*stacked, *wrapped)})
    _stretch_group_labels(texts, body, ruled, area)
    spaced = _spaced(area, texts, ruled, columns_ruled=columns_ruled)
    dividers = sorted([*ruled, *map(Divider, spaced)], key=_AT)
    if not columns_ruled:
        dividers = _without_empty_rows(dividers, _without_centred_headers(texts, head))
    return Rows(dividers, texts, max([piece.line.baseline for piece in head[-1]]) if head else None)


def _wrapped(area: Area, columns: Columns, steps: list[list[LineStep]], ruled: list[Divider]) -> list[LineStep]:
    """The pieces of the body that carry on a cell. In a table that rules its rows, a band is usually one row."""
    bands = _bands(steps, ruled)
    spacing, count, columns_ruled = spacing_of(steps, area.em), columns.count, columns.are_ruled
    blank = count > 1 and all(row[-1].piece.last == 0 for row in steps)  # labels of cells yet to be filled in
    wrapped = []
    for band in bands:
        whole = (columns_ruled or len(bands) >= MIN_ROWS) and not holds_rows(band, count)
        is_bulk = len(band) > MOST_SHARE * len(steps)
        if whole and is_bulk and columns_ruled and lists_words(band):
            continue
        if whole and not columns_ruled:
            whole = not is_bulk and not is_spaced_into_rows(band, spacing)
        for above, row, below in zip([[], *band], band, [*band[1:], []], strict=False):
            close = row if whole else wrapped_steps(row, above, below, spacing, count)
            if blank and not whole:
                close = [step for step in close if step.sign is WrapSign.WRAPS]
            if close:
                wrapped += [step for step in close if _may_join(area, step, row, ruled, whole=whole)]
    return wrapped


def _ruled(area: Area, columns: Columns) -> list[Divider]:
    """Horizontal rules part rows, unless they lie inside one ruled cell, as an underline or a fraction bar does."""
    walls = [divider.at for divider in columns.dividers if divider.rulings]
    edges = [area.box.x0, *walls, area.box.x1]
    if not area.horizontal.members:
        return []
    rulings = []
    for ruling in area.horizontal.members:
        at = bisect_left(edges, ruling.start - RULE_SLACK_EM * area.em)
        fills_cell = at + 1 < len(edges) and edges[at + 1] <= ruling.end + RULE_SLACK_EM * area.em
        if fills_cell or (len(walls) < len(columns.dividers) and _covers_column(ruling, columns)):
            rulings.append(ruling)
    middles = sorted([(piece.line.y0 + piece.line.y1) / 2 for row in columns.rows for piece in row])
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
    start, end = ruling.start, ruling.end
    for low, high in columns.extents:
        if start <= high and low <= end and min(high, end) - max(low, start) > MOST_SHARE * (high - low):
            return True
    return False


def _marks_sum(divider: Divider, columns: Columns) -> bool:
    """Whether rules run only where the values are. Such rules end no label, and where they lack no cell spans."""
    labels = [extent for at, extent in enumerate(columns.extents) if not at or at not in columns.of_values]
    return not any(divider.walls((low + high) / 2) for low, high in labels)


def _between(above: ColumnText, piece: ColumnText, ruled: list[Divider]) -> list[Divider]:
    low = bisect_left(ruled, above.line.y_mid, key=_AT)
    return ruled[low : bisect_left(ruled, piece.line.y_mid, low, key=_AT)]


def _is_walled_off(piece: ColumnText, passed: list[Divider]) -> bool:
    middle = piece.line.x_mid
    return any(divider.walls(middle) for divider in passed)


def _unwalled(steps: Iterable[LineStep], ruled: list[Divider]) -> list[LineStep]:
    """Those that pass no rule."""
    return [x for x in steps if x.above and not _is_walled_off(x.piece, _between(x.above, x.piece, ruled))]


def _stacks(step: LineStep, ruled: list[Divider]) -> bool:
    """Whether a piece of the header is a further line of the one above it."""
    piece, above = step.piece, step.above
    if above is None or _is_walled_off(piece, _between(above, piece, ruled)):
        return False
    return (above.first, above.last) == (piece.first, piece.last)


def _bands(rows: list[list[LineStep]], ruled: list[Divider]) -> list[list[list[LineStep]]]:
    heights = [divider.at for divider in ruled]
    bands: dict[int, list[list[LineStep]]] = defaultdict(list)
    for row in rows:
        bands[bisect_left(heights, row[0].piece.line.y_mid)].append(row)
    return list(bands.values())


def _may_join(area: Area, step: LineStep, row: list[LineStep], ruled: list[Divider], *, whole: bool) -> bool:
    """No rule may come between. Beside a rule that stops short, only the lines of one paragraph join."""
    if step.above is None:
        return False
    passed = _between(step.above, step.piece, ruled)
    if not passed:
        return whole or step.piece.last <= step.above.last or step.sign is WrapSign.WRAPS
    if step.pitch > MAX_LEADING_EM * area.em or _is_walled_off(step.piece, passed):
        return False
    return step.sign is WrapSign.WRAPS or (
        step.sign is not WrapSign.NUMBERS and (len(row) == 1 or step.pitch < MAX_TIGHT_LEADING_EM * area.em)
    )


def _cell_texts(columns: Columns, links: dict[ColumnText, ColumnText | None]) -> list[CellText]:
    owners: dict[ColumnText | None, CellText] = {}
    texts = []
    for row in columns.rows:
        for piece in row:
            line = piece.line
            top, bottom = line.baseline - CORE_ABOVE_EM * line.size, line.baseline + CORE_BELOW_EM * line.size
            if line.turned:
                top, bottom = line.y0 + TURNED_HEAD_EM * line.size, line.y1 - TURNED_FOOT_EM * line.size
            if piece in links and (text := owners.get(links[piece])):
                text.pieces.append(piece)
                text.first, text.last = min(text.first, piece.first), max(text.last, piece.last)
                text.bottom = bottom
            else:
                texts.append(text := CellText([piece], piece.first, piece.last, top, bottom))
            owners[piece] = text
    return texts


def _spaced(area: Area, texts: list[CellText], ruled: list[Divider], *, columns_ruled: bool) -> list[float]:
    """The gutters of white space that part texts which no rule parts."""
    heights = [divider.at for divider in ruled]
    least = inf if columns_ruled else MIN_ROW_GAP_EM * area.em
    found, doubtful = [], []
    for gutter in find_gutters([text.top for text in texts], [text.bottom for text in texts]):
        if gutter.crossed:
            doubtful.append(gutter)
        elif bisect_left(heights, gutter.low) == bisect_left(heights, gutter.high):
            if gutter.high - gutter.low > least:
                found.append(gutter.middle)
            else:
                doubtful.append(gutter)
    if doubtful:
        boundaries = Boundaries(heights + found, _gaps_in_columns(texts), doubtful)
        for gutter in boundaries.clearest_first():
            if len(boundaries.open_gaps(gutter)) >= (max(gutter.crossed, 2) if gutter.crossed else 1):
                boundaries.add(gutter.middle)
                found.append(gutter.middle)
    return found


def _gaps_in_columns(texts: list[CellText]) -> list[Extent]:
    latest: dict[int, float] = {}
    gaps = []
    for text in texts:
        for column in range(text.first, text.last + 1):
            if column in latest:
                gaps.append((latest[column], text.top))
            latest[column] = text.bottom
    return gaps


def _stretch_group_labels(
    texts: list[CellText], body: list[list[ColumnText]], ruled: list[Divider], area: Area
) -> None:
    """A label that is centred beside several rows reaches over them: from rule to rule, or over the nearest two."""
    if not any(row[0].first for row in body):
        return
    start = body[0][0].line.y0
    middles = sorted([(text.top + text.bottom) / 2 for text in texts if text.first and text.bottom > start])
    stub = [text for text in texts if text.last == 0 and text.bottom > start]
    if len(middles) < 2 or not stub:
        return
    x = stub[0].pieces[0].line.x_mid
    walls = [area.box.y0, *[one.at for one in ruled if one.walls(x)], area.box.y1]
    heights = [-inf, *[(text.top + text.bottom) / 2 for text in stub], inf]
    slack = ALIGNED_EM * area.em
    walls = sorted(walls + _between_equal_groups(heights[1:-1], middles, slack))
    for text, before, middle, after in zip(stub, heights, heights[1:], heights[2:], strict=False):
        band = bisect_left(walls, middle, 1, len(walls) - 1)
        top, bottom = walls[band - 1], walls[band]
        beside = (
            middles[bisect_left(middles, top) : bisect_left(middles, bottom)] if before < top < bottom < after else []
        )
        if beside and beside[0] < text.top and text.bottom < beside[-1]:
            if abs((beside[0] + beside[-1]) / 2 - middle) > area.em:
                continue
        elif len(text.pieces) == 1 and 0 < (at := bisect_left(middles, middle)) < len(middles):
            beside = upper, lower = middles[at - 1 : at + 1]
            between = abs((upper + lower) / 2 - middle) < slack < middle - upper < MIN_CELL_EM * area.em + slack
            if not between or upper - before < slack or after - lower < slack:
                continue
        else:
            continue
        text.top, text.bottom = min(text.top, beside[0] - slack - slack), max(text.bottom, beside[-1] + slack + slack)


def _between_equal_groups(labels: list[float], entries: list[float], slack: float) -> list[float]:
    """Where groups end that no rule parts, if their labels are evenly spaced and lie as far from either end."""
    if len(labels) < 2:
        return []
    lead, pitch = labels[0] - entries[0], labels[1] - labels[0]
    even = all(abs(b - a - pitch) < slack for a, b in pairwise(labels)) and abs(entries[-1] - labels[-1] - lead) < slack
    return [(a + b) / 2 for a, b in pairwise(labels)] if even and slack < lead < pitch / 2 else []


def _without_centred_headers(texts: list[CellText], head: list[list[ColumnText]]) -> list[CellText]:
    """The only header of a column, set between the rows of the others, needs no row of its own."""
    if len(head) <= 2:
        return texts
    stacked = Counter([at for row in head for piece in row for at in range(piece.first, piece.last + 1)])
    centred = {piece for row in head[1:-1] for piece in row if stacked[piece.first] == 1}
    return [text for text in texts if text.pieces[0] not in centred]


def _without_empty_rows(dividers: list[Divider], texts: list[CellText]) -> list[Divider]:
    """A row needs a text that starts in it and one that ends in it. Of two dividers without, a ruled one stays."""
    heights = [divider.at for divider in dividers]
    extents = {rows_reached(*extent, heights) for extent in {(x.top, x.bottom, x.pieces[0].line.size) for x in texts}}
    starts, ends = {top for top, _ in extents}, {bottom for _, bottom in extents}
    kept = dividers[:1]
    for row, divider in enumerate(dividers[1:], 1):
        if (row in starts and row in ends) or (divider.rulings and kept[-1].rulings and row in starts):
            kept.append(divider)
        elif divider.rulings or (row in ends and not kept[-1].rulings):
            kept[-1] = divider
    return kept
