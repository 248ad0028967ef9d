"""Propose the places where rows of cells stand one under the other, whatever rules there are among them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, pairwise

from msgspec import Struct

from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.boxes import misalignment, side_by_side
from afpdf.organizer.geometry.measures import DISPLAY_TYPE, LARGE_TYPE, MAX_MARK_CHARS, MOST, NEARLY_ALL
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.content import (
    AMOUNT,
    CURRENCY,
    MIN_PROSE_CHARACTERS,
    is_number,
    is_period,
    is_prose,
    is_value,
)
from afpdf.organizer.tables.measures import (
    ALIGNED_EM,
    FEW_SHARE,
    MAX_FULL_ROW_GAP_EM,
    MAX_GROUP_GAP_EM,
    MAX_LABEL_LINES,
    MAX_LEADING_EM,
    MAX_ROW_GAP_EM,
    MAX_ROW_LINES,
    MIN_CELL_EM,
    MIN_ROWS,
    MOST_SHARE,
    SLACK_PT,
)
from afpdf.organizer.tables.prose import MAX_INDENT_EM, MOSTLY_PARAGRAPHS_SHARE, share_of
from afpdf.organizer.tables.regions.rule_stacks import RuleStack
from afpdf.organizer.tables.regions.ruled import has_rows, ruled_boxes
from afpdf.organizer.tables.regions.totals import are_details_beside_addresses, totals_beside_prose
from afpdf.organizer.tables.structure.gaps import find_gutters
from afpdf.organizer.types.line import Line, box_of, rows_of

# Two rows of one table agree among so many of their cells.
MAX_COMPARED_CELLS = 12


class RowRun(Struct, eq=False):
    """Rows of several fragments each. Their entries lie between `left` and `right`; `box` holds their labels too."""

    rows: list[list[Line]]
    left: float
    right: float
    box: Box
    foot: float  # of its last row
    is_totals: bool = False


def value_runs(index: SheetIndex) -> list[RowRun]:
    """Runs of rows with values, from the top down. Those of tables that stand side by side are kept apart."""
    runs = []
    rows = list(filter(_has_value, index.rows))
    for run in _chained(index, rows, of_values=True):
        if totals := totals_beside_prose(index, run.rows, run.box):
            runs.append(_run_of(totals, is_totals=True))
            if len(run.rows) == len(totals):
                continue
            run = _run_of(run.rows[: -len(totals)])
        if all(is_value(row[0].text) for row in run.rows):
            run.box = _with_labels(index, run.box)
        parts = _parts(index, run)
        for part in parts:
            for own in [run] if len(parts) == 1 else _chained(index, rows_of(part), of_values=True):
                x0, y0, x1, y1 = own.box
                labels = box_of([x for x in part if x.y0 < y1 and y0 < x.y1 and x.x0 < x1 and x0 < x.x1] or part)
                own.box = Box(labels.x0, y0, labels.x1, y1)
                runs.append(own)
    return sorted(runs, key=lambda run: run.box.y0)


def _with_labels(index: SheetIndex, box: Box) -> Box:
    """Values that end wrapped cells have their labels in the rows between them."""
    rows = rows_of(index.lines_at(box.y0, box.y1))
    strips = [strip for row in rows for strip in _strips(index, row, long_labels=False)]
    starts = [strip[0].x0 for strip in strips if strip[0].x1 < box.x0 < strip[-1].x0 < box.x1]
    return box._replace(x0=min(starts)) if len(starts) > 1 else box


def _has_value(row: list[Line]) -> bool:
    """After its first fragment."""
    return any(is_value(x.text) for x in row[:0:-1] if len(x.text) < MIN_PROSE_CHARACTERS or not is_prose(x))


def _run_of(rows: list[list[Line]], *, is_totals: bool = False) -> RowRun:
    box = box_of([line for row in rows for line in row])
    return RowRun(rows, min([row[1].x0 for row in rows]), box.x1, box, box.y1, is_totals)


def word_runs(index: SheetIndex) -> list[RowRun]:
    """Runs of rows with any short texts. Without values to go by, they need more rows, set closer."""
    runs = _chained(index, index.rows, of_values=False) if len(index.rows) >= MIN_ROWS else []
    for run in runs:
        if len(slices := _slices(index.lines_in(run.box))) > 2 and are_details_beside_addresses(slices):
            run.box = box_of(slices[-2] + slices[-1])
    return runs


def _chained(index: SheetIndex, rows: list[list[Line]], *, of_values: bool) -> list[RowRun]:
    done: list[RowRun] = []
    current: list[RowRun] = []
    for row in rows:
        for strip, entries in _value_strips(index, row) if of_values else _word_strips(index, row):
            new = RowRun([strip], entries[0].x0, entries[-1].x1, box := box_of(strip), box.y1)
            for run in [run for run in current if run.box.x0 < new.right and new.left < run.box.x1]:
                if _carries_on(index, run, new, of_values=of_values):
                    run.rows.append(strip)
                    run.left, run.right = min(run.left, new.left), max(run.right, new.right)
                    run.box, run.foot = union([run.box, box]), box.y1
                    break
                current.remove(run)
                done.append(run)
            else:
                current.append(new)
    if not of_values:
        return [run for run in done + current if len(run.rows) >= MIN_ROWS]
    return [run for run in done + current if len(run.rows) > 1 or _is_statement(index, run)]


def _is_statement(index: SheetIndex, run: RowRun) -> bool:
    """Whether a run has sums of money, or stands under a row of dates."""
    sums = (line for row in run.rows for line in row[::-1] if line.text[-1] in "$€£¥" or AMOUNT.search(line.text))
    few = max(1, int(FEW_SHARE * len(run.rows)))
    if CURRENCY.fullmatch(run.rows[0][-2].text) or next(islice(sums, few, None), None):
        return True
    top = run.box.y0 - 2 * MAX_GROUP_GAP_EM * run.rows[0][-1].size
    dates = [line for line in index.lines_in((run.left, top, run.right, run.box.y0)) if not is_prose(line)]
    return any(sum([is_period(line.text) for line in row]) > max(1, len(row) / 2) for row in rows_of(dates))


def _strips(index: SheetIndex, row: list[Line], *, long_labels: bool) -> list[list[Line]]:
    """The stretches of a row between lines of running text. With `long_labels`, such a line may lead to a number."""
    if (running := index.running).isdisjoint(row):
        return [row] if len(row) > 1 else []
    strips: list[list[Line]] = [[]]
    for line, after in zip(row, [*row[1:], None], strict=True):
        level = long_labels and after is not None and abs(after.baseline - line.baseline) < ALIGNED_EM * line.size
        if line not in running:
            strips[-1].append(line)
        elif not (level and after and (is_number(after.text) or CURRENCY.fullmatch(after.text))):
            strips.append([])
        elif strips[-1] and abs(strips[-1][-1].baseline - line.baseline) < SLACK_PT:
            strips[-1].append(line)
        else:
            strips.append([line])
    return [strip for strip in strips if len(strip) > 1]


def _word_strips(index: SheetIndex, row: list[Line]) -> list[tuple[list[Line], list[Line]]]:
    return [(strip, strip) for strip in _strips(index, row, long_labels=False)]


def _value_strips(index: SheetIndex, row: list[Line]) -> Iterator[tuple[list[Line], list[Line]]]:
    """The strips in which values outnumber dates and words, each with its values."""
    for strip in _strips(index, row, long_labels=True):
        values = _values(strip)
        outnumber = 2 * len(values) >= len(strip) or (
            len(values) > sum([is_period(line.text) for line in strip[1:]])
            and len(values) >= sum([_is_words(line) for line in strip[1:]])
        )
        if outnumber or any(AMOUNT.search(line.text) and line.size >= strip[0].size for line in values):
            yield strip, [strip[0], *values] if is_value(strip[0].text) and is_value(strip[1].text) else values


def _values(strip: list[Line]) -> list[Line]:
    """The numbers that are cells, and not words of a loosely set line or calls to notes."""
    values = []
    in_words = strip[1].x0 - strip[0].x1 <= MIN_CELL_EM * strip[0].size and _is_words(strip[0])
    for before, line in pairwise(strip):
        in_words = in_words and line.x0 - before.x1 <= MIN_CELL_EM * before.size
        if not is_value(line.text):
            in_words = in_words or _is_words(line)
        elif not in_words:
            values.append(line)
    return values


def _is_words(line: Line) -> bool:
    return len(line.text) > MAX_MARK_CHARS and not is_number(line.text)


def _carries_on(index: SheetIndex, run: RowRun, new: RowRun, *, of_values: bool) -> bool:
    """Whether only labels and wrapped cells come between, and no header, caption, heading or paragraph."""
    last, strip = run.rows[-1], new.rows[0]
    em = max(last[-1].size, strip[-1].size, strip[0].size)
    top, bottom = run.foot, new.box.y0
    if bottom - top > 2 * MAX_ROW_LINES * MAX_LEADING_EM * em:
        return False
    if not of_values and not (em < DISPLAY_TYPE * min(last[-1].size, strip[-1].size) and _share_gap(last, strip)):
        return False
    between = index.lines_in((min(run.box.x0, new.box.x0), top, max(run.right, new.right), bottom))
    gap_em = max([b.y0 - a.y1 for a, b in pairwise([last[-1], *between, strip[-1]])]) / em
    if of_values:
        near = gap_em <= 1 or (
            gap_em <= MAX_GROUP_GAP_EM
            and _kept_share(run, new) >= (MOST if gap_em <= MAX_FULL_ROW_GAP_EM else NEARLY_ALL)
        )
        left = max(run.left, new.left) if len(run.rows) < MIN_ROWS else run.left
        if not near or (between and _interrupts(index, run, between, Box(left, top, run.right, bottom), em)):
            return False
    else:
        reach_em = MAX_FULL_ROW_GAP_EM if len(last) == len(strip) else MAX_ROW_GAP_EM
        if gap_em > reach_em or len(between) > MAX_LABEL_LINES + 1:
            return False
        crossing = [line for line in between if line.x0 < last[0].x1 and line.x1 > last[1].x0]
        if any(line in index.running or (is_prose(line) and line.x1 > run.right) for line in crossing):
            return False
    return not any(line.size > LARGE_TYPE * em or caption_kind(line.text) for line in (last[0], *between, strip[0]))


def _interrupts(index: SheetIndex, run: RowRun, between: list[Line], gap: Box, em: float) -> bool:
    """Whether a sentence or a new header lies in the `gap` between the values of two rows."""
    if all(line.x1 <= gap.x0 for line in between):
        return False
    above, space_em = gap.y0, 0.0
    values = [line for line in run.rows[-1][1:][-MAX_COMPARED_CELLS:] if is_value(line.text)]
    for row in rows_of(between):
        over = [line for line in row if line.x1 > gap.x0 and not _carries_cell_on(line, run.rows[-1], values)]
        cells = [line for line in over if line.x0 > run.box.x0 + MAX_INDENT_EM * em]
        space_em, above = max(space_em, (row[0].y0 - above) / em), row[0].y1
        if any(line in index.running and line.x1 > (gap.x0 + gap.x1) / 2 for line in over):
            return True
        if len(cells) < len(over) and (  # a label may run on over the values, for a line or two
            over[0].text[-1] == "." or over[0].x1 > gap.x1 - em or sum([one.x1 > gap.x0 for one in between]) > 2
        ):
            return True
        if any(is_period(line.text) for line in cells):
            if len(cells) > 1 or 2 * space_em > 1:
                return True
        elif len(cells) > 1 and not _are_entries(cells) and space_em * (1 + (cells == row)) > 1:
            return True
    return False


def _are_entries(cells: list[Line]) -> bool:
    """Whether a row has a value, or only amounts with their units, such as "8 years"."""
    return any(is_value(line.text) for line in cells) or all(line.text[0].isdigit() for line in cells)


def _carries_cell_on(line: Line, row: list[Line], values: list[Line]) -> bool:
    """Whether a line stands under a cell of words that has values before it, and clear of them."""
    cells = [one for one in row[-MAX_COMPARED_CELLS:] if values and one.x0 > values[0].x1 and _is_words(one)]
    return not all(side_by_side(line, one) for one in cells) and all(side_by_side(line, one) for one in values)


def _share_gap(upper: list[Line], lower: list[Line]) -> bool:
    above, below = upper[:MAX_COMPARED_CELLS], lower[:MAX_COMPARED_CELLS]
    return any(a.x1 < d.x0 and c.x1 < b.x0 for a, b in pairwise(above) for c, d in pairwise(below))


def _kept_share(run: RowRun, new: RowRun) -> float:
    """How many of a row's entries are aligned with those of the last rows, and of their size."""
    left = min(run.left, new.left)
    known = [line for row in reversed(run.rows[-MAX_ROW_LINES:]) for line in row if line.x1 > run.left]
    values = [x for x in new.rows[0] if x.x1 > left and not CURRENCY.fullmatch(x.text)][-MAX_COMPARED_CELLS:]
    kept = 0
    for a in values:
        reach = MIN_CELL_EM * a.size
        for b in known:
            near = b.x0 < a.x1 + reach and a.x0 < b.x1 + reach and misalignment(a, b) < reach
            if near and a.size < DISPLAY_TYPE * b.size and b.size < DISPLAY_TYPE * a.size:
                kept += 1
                break
    return kept / max(len(values), 1)


def _slices(lines: list[Line]) -> list[list[Line]]:
    """The lines between the gutters that none of them crosses, from left to right."""
    gutters = find_gutters([line.x0 for line in lines], [line.x1 for line in lines])
    clear = [gutter.middle for gutter in gutters if not gutter.crossed]
    slices: list[list[Line]] = [[] for _ in range(len(clear) + 1)]
    for line in lines:
        slices[bisect_left(clear, line.x0)].append(line)
    return slices


def _parts(index: SheetIndex, run: RowRun) -> list[list[Line]]:
    """The lines of a run, divided where it has caught another table or a column of the page beside it."""
    lines = index.lines_in(run.box)
    slices = _slices(lines)
    members = {line for row in run.rows for line in row}
    flows = [
        2 * len(members.intersection(own)) < len(run.rows) and share_of(own, index.running) > MOSTLY_PARAGRAPHS_SHARE
        for own in slices
    ]
    parts = [slices[0][:]] if lines else []
    for at, own in enumerate(slices[1:], 1):
        if (
            (flows[at - 1] and _are_labels(own))
            or (flows[at] and at == len(slices) - 1)
            or _is_other_table(parts[-1], own, slices[-1])
            or _starts_twin(index, slices, at)
            or (at == len(slices) - 2 and are_details_beside_addresses(slices))
        ):
            parts.append([])
        parts[-1] += own
    return parts


def _starts_twin(index: SheetIndex, slices: list[list[Line]], at: int) -> bool:
    """Whether labels start again after columns of values, across a gutter that is wider and that no rule bridges."""
    if not 2 < at < len(slices) - 2:
        return False

    def is_numeric(own: list[Line]) -> bool:
        return 2 * sum([is_number(line.text) for line in own]) > len(own)

    values = slices[at - 2 : at] + slices[at + 1 : at + 3]
    if is_numeric(slices[at]) or is_numeric(slices[0]) or not all(map(is_numeric, values)):
        return False
    before, left, first, _, last = map(box_of, slices[at - 2 : at + 3])
    em = slices[at][0].size
    rules = index.horizontal.between(left.y0 - MAX_GROUP_GAP_EM * em, left.y1 + em)
    if any(rule.start < left.x1 and first.x0 < rule.end for rule in rules):
        return False
    return first.x0 - left.x1 > left.x0 - before.x1 + em or max(first.y1, last.y1) < left.y1 - 2 * em


def _are_labels(lines: list[Line]) -> bool:
    return 2 * sum(map(_is_words, lines)) > len(lines)


def _is_other_table(left: list[Line], first: list[Line], last: list[Line]) -> bool:
    """Whether the lines from a `first` column to the `last` keep baselines of their own, beside rows of values."""
    known = {line.baseline for line in left}
    if not last or sum([line.baseline not in known for line in first]) <= FEW_SHARE * len(first):
        return False
    if first is last and len(first) - len(rows_of(first)) < MIN_ROWS:
        return False
    heights = sorted(known)

    def strays(lines: list[Line]) -> float:
        off = [
            bisect_left(heights, one.baseline - SLACK_PT) == bisect_left(heights, one.baseline + SLACK_PT)
            for one in lines
        ]
        return sum(off) / len(off)

    is_apart = min(strays(first), strays(last)) > (FEW_SHARE if _are_labels(first) else MOST_SHARE)
    return is_apart and sum([is_value(line.text) for line in left]) >= MIN_ROWS


def place_of(index: SheetIndex, run: RowRun, runs: list[RowRun], stacks: list[RuleStack]) -> Box | None:
    """Where to read a run's table, or None where the frames that rules mark out show it better.

    The rules of a statement mark its sums, and its stripes start below its header, so they bound no table.
    """
    box = run.box
    stacks = [stack for stack in stacks if stack.box.shared_area(box)]
    if not stacks:
        return box
    walls = index.vertical.within(box.x0 - MAX_INDENT_EM * index.body_size, box.x1, box.y0, box.y1)
    boxed = sum([min(one.end - one.start, box.height) for one in walls if one.drawn]) > 2 * box.height
    least = MOST_SHARE * box.width
    if not boxed and _is_statement(index, run):
        place = box
        for stack in stacks:
            wider = stack.x1 - stack.x0 > least and (stack.x0 < place.x0 or stack.x1 > place.x1)
            if wider and has_rows(index, stack, box):
                place = Box(min(place.x0, stack.x0), box.y0, max(place.x1, stack.x1), box.y1)
        return place
    near = [frame for frame in ruled_boxes(index, stacks) if frame.shared_area(box)]
    if not near:
        return box
    wide = [frame for frame in near if frame.width > least]
    place = union([box, *wide])
    if len(wide) > 1 and len(run.rows) >= MIN_ROWS and not any(one.drawn for one in walls):
        return Box(place.x0, box.y0, place.x1, box.y1)
    lines = index.lines_in(box)
    inside = {x for one in near for x in index.lines_at(one.y0, one.y1) if one.x0 <= (x.x0 + x.x1) / 2 <= one.x1}
    if len(set(lines) - inside) <= FEW_SHARE * len(lines) or len(run.rows) < MIN_ROWS:
        return None
    return box if any(other is not run and other.box.shared_area(place) for other in runs) else place
