"""Say what lies between two neighbouring rules of a stack."""

from __future__ import annotations

from collections import Counter
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import LARGE_TYPE
from afpdf.organizer.lexicon.captions import caption_kind
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.content import is_prose
from afpdf.organizer.tables.measures import ACROSS_SHARE, MAX_LABEL_LINES, MAX_PADDING_EM, MIN_CELL_EM, MIN_ROWS
from afpdf.organizer.tables.prose import MAX_INDENT_EM, MOSTLY_PARAGRAPHS_SHARE, share_of
from afpdf.organizer.tables.rulings import Ruling, any_passes
from afpdf.organizer.types.line import Line, box_of, rows_of

# Rows that stand further than this from a rule are not bounded by it.
MAX_BLANK_EM = 5
# The rows of a table are seldom longer than this when their cells are paragraphs.
MAX_PROSE_ROW_LINES = 14
# The least share of a page's width that one of its columns has, when there are two and when there are three.
MIN_HALF_SHARE, MIN_THIRD_SHARE = 0.4, 0.28
# A row is no taller than its lines and two more would be in double spacing.
SPARE_LINES = 2
MAX_LINE_HEIGHT_EM = 2


class BandKind(Enum):
    GRID = auto()  # vertical rules divide or enclose it
    ROWS = auto()  # text in columns
    LABEL = auto()  # a short text without columns
    NOTE = auto()  # a longer one, which belongs to a table only between its rows
    THIN = auto()  # the inside of a double rule
    OTHER = auto()


class Band(Struct, eq=False):
    """It is `boxed` when a rule runs down its side."""

    box: Box
    lines: list[Line]
    boxed: bool
    kind: BandKind = BandKind.OTHER


def read_band(index: SheetIndex, box: Box, inner: list[Ruling]) -> Band:
    """`inner` are the vertical rulings of the stack, without those at its sides."""
    slack, middle = MIN_CELL_EM * index.body_size, (box.y0 + box.y1) / 2
    sides = index.vertical.between(box.x0 - slack, box.x0 + slack)
    band = Band(box, index.lines_in(box), any_passes([one for one in sides if one.drawn], middle))
    band.kind = _kind(index, band, inner)
    return band


def _kind(index: SheetIndex, band: Band, inner: list[Ruling]) -> BandKind:
    (_, top, _, bottom), lines = band.box, band.lines
    if not lines and bottom - top <= MIN_CELL_EM * index.body_size:
        return BandKind.THIN
    least = ACROSS_SHARE * (bottom - top)
    near = [one for one in inner if one.start < bottom and top < one.end]
    walls = [one for one in near if min(one.end, bottom) - max(one.start, top) >= least]
    if walls and any(one.drawn for one in walls):
        return BandKind.OTHER if _is_ruled_page(index, band) else BandKind.GRID
    rows = rows_of(lines)
    kind = _kind_by_text(index, band, rows, inner, shaded=bool(walls))
    if kind is BandKind.OTHER or _frames_grid(index, band.box) or any(map(_is_caption, rows, [[], *rows])):
        return BandKind.OTHER
    return kind


def _kind_by_text(
    index: SheetIndex, band: Band, rows: list[list[Line]], inner: list[Ruling], *, shaded: bool
) -> BandKind:
    """Of a band that no drawn rule divides. It is `shaded` when the edges of shading do."""
    box, lines, em = band.box, band.lines, index.body_size
    if band.boxed and _is_merged_row(index, band, len(rows), inner):
        return BandKind.GRID
    if not lines:
        return BandKind.OTHER
    text = box_of(lines)
    if max(box.x0 - text.x0, text.x1 - box.x1) > MAX_PADDING_EM * em:
        return BandKind.OTHER
    short = len(rows) <= MAX_LABEL_LINES
    if all(map(_is_one_text, rows)) and (shaded or short or not any(map(is_prose, lines[1::2]))):
        return BandKind.GRID if shaded and short else _single_column(band, em)
    if _is_running_text(index, band, rows, text if band.boxed else box):  # a frame may have any margin
        return BandKind.OTHER
    if shaded:
        return BandKind.GRID
    return BandKind.ROWS if max(lines[0].y0 - box.y0, box.y1 - lines[-1].y1) <= MAX_BLANK_EM * em else BandKind.OTHER


def _is_one_text(row: list[Line]) -> bool:
    """Whether a row is one fragment, or is parted only by the wide space after a sentence."""
    return all(a.text[-1] == "." and is_prose(a) and b.x0 - a.x1 < MAX_PADDING_EM * a.size for a, b in pairwise(row))


def _is_ruled_page(index: SheetIndex, band: Band) -> bool:
    """Whether vertical rules part the page's own columns of text, as in a gazette."""
    long = len(band.lines) > 2 * MAX_PROSE_ROW_LINES
    return long and not band.boxed and share_of(band.lines, index.running) > MOSTLY_PARAGRAPHS_SHARE


def _is_caption(row: list[Line], above: list[Line]) -> bool:
    """A row of a table may cite another table, but a caption has its line to itself."""
    if len(row) > 2 or not caption_kind(" ".join([line.text for line in row])):
        return False
    return len(above) < 2 or row[0].y0 - above[0].y1 > row[0].size / 2


def _frames_grid(index: SheetIndex, box: Box) -> bool:
    """Whether rules of their own, clear of a box on all sides, mark out a table in it."""
    x0, y0, x1, y1 = box.grown(-index.body_size / 2)
    free = [one for one in index.horizontal.between(y0, y1) if x0 < one.start and one.end < x1]
    if len(free) <= 2:
        return False
    lengths = Counter(
        [(round(one.start), round(one.end)) for one in free if one.end - one.start > MIN_THIRD_SHARE * box.width]
    )
    return max(lengths.values(), default=0) > 2


def _is_merged_row(index: SheetIndex, band: Band, rows: int, inner: list[Ruling]) -> bool:
    """Whether a box without inner rules is a row of one cell in a grid that has them elsewhere, or has many rows."""
    (x0, y0, x1, y1), em = band.box, index.body_size
    snug = band.box.height <= (max(rows, 1) + SPARE_LINES) * MAX_LINE_HEIGHT_EM * em
    if not snug:
        return False
    if inner:
        return rows <= MAX_PROSE_ROW_LINES and any(one.drawn for one in inner)
    sides = [one for one in index.vertical.within(x0 - em, x0 + em, y0, y1) if one.drawn]
    rungs = index.horizontal.between(sides[0].start, sides[0].end) if sides else []
    return sum([one.drawn and one.end - one.start > ACROSS_SHARE * (x1 - x0) for one in rungs]) > MIN_ROWS + 1


def _single_column(band: Band, em: float) -> BandKind:
    box, lines = band.box, band.lines
    padding = max(lines[0].y0 - box.y0, box.y1 - lines[-1].y1) / em
    if padding > MAX_PADDING_EM or (len(lines) > 1 and lines[0].width > ACROSS_SHARE * box.width):
        return BandKind.OTHER
    if len(lines) > MAX_LABEL_LINES:
        return BandKind.ROWS  # a stub beside cells that are yet to be filled in
    labels = len(lines) == 1 and padding < MIN_CELL_EM and lines[0].size < LARGE_TYPE * em
    return BandKind.LABEL if labels else BandKind.NOTE


def _is_running_text(index: SheetIndex, band: Band, rows: list[list[Line]], box: Box) -> bool:
    """Whether a band holds the page's paragraphs, in one column or in several, and not those of cells."""
    lines, width = band.lines, box.width
    if len(rows) == len(lines) and lines[0].x0 < box.x0 + MIN_THIRD_SHARE * width:
        return True
    least, margin = MIN_THIRD_SHARE * width, box.x0 + MAX_INDENT_EM * index.body_size
    wide = {line for line in lines if line.x1 - line.x0 > least}
    if len(wide) < 2 and len(rows) <= MAX_PROSE_ROW_LINES:
        return False
    across = [line for line in wide if line.x0 < margin and line.width > ACROSS_SHARE * width and is_prose(line)]
    if len(index.running.intersection(across)) > 1 or len(across) >= max(MAX_LABEL_LINES, len(rows) / 4):
        return True  # double spacing hides that lines carry each other on
    wide &= index.running
    at_margin = [(line.x1 - line.x0) / width for line in wide if line.x0 < margin]
    if len(rows) > MAX_PROSE_ROW_LINES and not band.boxed and _fills_page_columns(index, band, rows, wide):
        return True
    halves = sum([share > MIN_HALF_SHARE for share in at_margin])
    return halves > 1 and 2 * sum([all(map(is_prose, row)) for row in rows]) > len(rows)


def _fills_page_columns(index: SheetIndex, band: Band, rows: list[list[Line]], wide: set[Line]) -> bool:
    """Whether a long band is mostly paragraphs. With three columns, the first must hold them too, as no stub does."""
    if len(rows[0]) <= 2:
        return share_of(band.lines, wide) > MOSTLY_PARAGRAPHS_SHARE
    return share_of([row[0] for row in rows], index.running) > MOSTLY_PARAGRAPHS_SHARE and 2 * len(wide) > len(rows)
