"""Propose the places that rules mark out: runs of bands with columns in them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise

from afpdf.model.geometry import Box, union
from afpdf.organizer.lexicon.captions import caption_kind, caption_label
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.content import is_marker, is_number, is_value
from afpdf.organizer.tables.measures import FEW_SHARE, MAX_FULL_ROW_GAP_EM, MAX_GROUP_GAP_EM, MAX_LABEL_LINES, SLACK_PT
from afpdf.organizer.tables.regions.bands import Band, BandKind, read_band
from afpdf.organizer.tables.regions.rule_stacks import RuleStack
from afpdf.organizer.tables.rulings import Ruling, any_passes
from afpdf.organizer.types.grid import Grid
from afpdf.organizer.types.line import MAX_SCRIPT_SIZE_RATIO, Line, rows_of

# The word spaces of a justified caption in a narrow column grow to this.
MAX_LOOSE_SPACE_EM = 2.5

_WITH_COLUMNS = BandKind.GRID, BandKind.ROWS


def ruled_boxes(index: SheetIndex, stacks: Iterable[RuleStack]) -> Iterator[Box]:
    """Each stack is read when its turn comes, so that it sees what earlier tables have left."""
    for stack in stacks:
        held = len(index.lines_in(stack.box))
        if held > 1 or (held and len(stack.vertical) > 2):  # one text in a plain box is a label
            if held not in stack.frames:
                stack.frames[held] = list(_frames(index, stack))
            yield from stack.frames[held]


def captioned_boxes(index: SheetIndex, stacks: list[RuleStack]) -> Iterator[Box]:
    """The places that are whole as they stand: a table's caption is over them, and no value is left just outside."""
    reach = MAX_GROUP_GAP_EM * index.body_size

    def captions_over(x0: float, top: float, x1: float, bottom: float) -> list[Line]:
        return [x for x in index.captions_in((x0, top - 2 * reach, x1, bottom)) if caption_kind(x.text) == "table"]

    if not (stacks and captions_over(*index.sheet.frame.box)):
        return
    for box in ruled_boxes(index, [stack for stack in stacks if captions_over(*stack.box)]):
        x0, y0, x1, y1 = box
        if captions := captions_over(x0, y0, x1, y0):
            outside = index.lines_in((x0, captions[-1].y1, x1, y0)) + index.lines_in((x0, y1, x1, y1 + reach))
            if not any(is_value(line.text) for line in outside if line.x0 > x0 + reach):
                yield box


def has_rows(index: SheetIndex, stack: RuleStack, box: Box) -> bool:
    """Whether a stack has a band with columns at the height of a box."""
    inner = _inner(index, stack)
    return any(
        read_band(index, Box(stack.x0, top, stack.x1, bottom), inner).kind in _WITH_COLUMNS
        for top, bottom in pairwise(stack.heights)
        if top < box.y1 and box.y0 < bottom
    )


def _inner(index: SheetIndex, stack: RuleStack) -> list[Ruling]:
    margin = index.body_size / 2
    return [one for one in stack.vertical if stack.x0 + margin < one.at < stack.x1 - margin]


def _frames(index: SheetIndex, stack: RuleStack) -> Iterator[Box]:
    inner = _inner(index, stack)
    run: list[Band] = []
    previous: Band | None = None
    open_above = False  # the vertical rules break off above the band
    for top, bottom in pairwise(stack.heights):
        band = read_band(index, Box(stack.x0, top, stack.x1, bottom), inner)
        is_gap = bool(inner) and not any_passes(inner, (top + bottom) / 2)
        if band.kind is BandKind.THIN:
            open_above = open_above or is_gap
            continue
        outside = band.kind is BandKind.OTHER or (previous is not None and _words_caption(previous, band))
        if run and (outside or _leaves_box(run[-1], band, inner) or _starts_again(run, band, open_above=open_above)):
            yield from _trimmed(run)
            run = []
        if not outside:
            run.append(band)
        previous, open_above = band, is_gap and len(band.lines) < 2
    yield from _trimmed(run)


def twin_boxes(index: SheetIndex, grid: Grid) -> list[Box]:
    """The halves of a grid whose header comes again after an empty column: two tables in one frame."""
    middle, odd = divmod(grid.columns, 2)
    if not odd or middle < 2:
        return []
    head = [cell for cell in grid.cells if not cell.row]
    names = [cell.text for cell in head]
    if len(head) < grid.columns or names[:middle] != names[middle + 1 :] or names[middle] or not all(names[:middle]):
        return []
    (x0, y0, x1, y1), gap = grid.box, head[middle].box
    if any(line.x0 < (gap.x0 + gap.x1) / 2 < line.x1 for line in grid.lines):
        return []
    halves = []
    for left, right in ((x0, gap.x0), (gap.x1, x1)):
        sides = index.vertical.within(left - SLACK_PT, right + SLACK_PT, y0, y1)
        halves.append(Box(left, y0, right, min(y1, max([one.end for one in sides if one.drawn], default=y1))))
    return halves


def _words_caption(previous: Band, band: Band) -> bool:
    """Whether a band holds the wording of a caption whose label has the band above to itself."""
    if len(previous.lines) != 1 or not band.lines:
        return False
    label = previous.lines[0].text
    if caption_label(label) != label.rstrip(".:"):
        return False
    rows = rows_of(band.lines)
    if len(rows[-1]) == 1 and rows[-1][0].text[-1] == ".":
        return len(rows) <= MAX_LABEL_LINES
    return all(b.x0 - a.x1 < MAX_LOOSE_SPACE_EM * a.size for row in rows for a, b in pairwise(row))


def _leaves_box(previous: Band, band: Band, inner: list[Ruling]) -> bool:
    """Whether a boxed grid ends here, or begins: text between two such grids has no rule at its side."""
    if previous.boxed == band.boxed or BandKind.GRID not in (previous.kind, band.kind):
        return False
    upper, lower = [(one.box.y0 + one.box.y1) / 2 for one in (previous, band)]
    if any(one.drawn and one.start < upper and lower < one.end for one in inner):  # only a corner is left open
        return False
    return not any(one.kind is BandKind.ROWS and (one.boxed or _has_cells(one)) for one in (previous, band))


def _has_cells(band: Band) -> bool:
    """Whether a good part of its rows are more than a line of text, or one with its bullet or section number."""
    rows = rows_of(band.lines)
    items = [
        len(row) == 2 and not is_number(row[1].text) and (is_marker(row[0].text) or is_number(row[0].text))
        for row in rows
    ]
    return sum([len(row) > 1 for row in rows]) - sum(items) > FEW_SHARE * len(rows)


def _starts_again(run: list[Band], band: Band, *, open_above: bool) -> bool:
    """Whether a header follows the numbers of one table, after a title, a note or a blank.

    After a section's label come numbers.
    """
    labelled = run[-1].kind in (BandKind.LABEL, BandKind.NOTE)
    if len(run) < 2 + labelled or len(band.lines) < 2:
        return False
    script = MAX_SCRIPT_SIZE_RATIO * band.lines[0].size
    if any(_is_plain_number(line) and line.size > script for line in band.lines):
        return False
    before = [is_number(line.text) for line in run[-1 - labelled].lines]
    blank = band.lines[0].y0 - band.box.y0 > MAX_FULL_ROW_GAP_EM * band.lines[0].size and band.kind is BandKind.ROWS
    parted = (labelled and not run[-1].boxed) or blank or (open_above and band.kind is BandKind.GRID)
    return parted and 2 * sum(before) >= len(before) > 0


def _is_plain_number(line: Line) -> bool:
    """A number, perhaps with its unit."""
    return line.text[0].isdigit() or is_value(line.text)


def _trimmed(run: list[Band]) -> Iterator[Box]:
    """The box from the first band with columns, or a label over it, to the last. Many labels may be one column."""
    if kept := [at for at, band in enumerate(run) if band.kind in _WITH_COLUMNS]:
        labelled = kept[0] > 0 and run[kept[0] - 1].kind is BandKind.LABEL
        first = kept[0] - 1 if labelled else kept[0]
        yield union([run[first].box, run[kept[-1]].box])
    elif len(run) > MAX_LABEL_LINES:
        yield union([band.box for band in run])
