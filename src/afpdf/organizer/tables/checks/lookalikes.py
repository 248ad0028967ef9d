"""Recognise the things that line up or are ruled like a table: charts, framed pages, lists, contents and formulas."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import groupby, islice, pairwise
from math import inf

from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import MAX_MARK_CHARS, MIN_COLUMN_EM, POSTER_TYPE
from afpdf.organizer.lexicon.captions import PAGE_WORD, caption_kind
from afpdf.organizer.lexicon.equations import RELATION, has_relation
from afpdf.organizer.tables.area import Area
from afpdf.organizer.tables.checks.candidate import OUTLINE_RULES, Candidate
from afpdf.organizer.tables.content import AMOUNT, is_marker, is_number, is_period, is_value
from afpdf.organizer.tables.measures import ACROSS_SHARE, ALIGNED_EM, FEW_SHARE, MAX_LABEL_LINES, MIN_ROWS, MOST_SHARE
from afpdf.organizer.tables.rulings import any_passes
from afpdf.organizer.types.grid import GridCell
from afpdf.organizer.types.line import Line, rows_of

# Ticks, icons and flags in cells are no larger than this.
MAX_ICON_EM = 3
# A diagram has a box or an arrow for every few labels, and a scatter plot many marks for each.
MAX_LABELS_PER_SHAPE = 6
MAX_MARKS_PER_LABEL = 3
# Grid lines that strike through this share of the texts belong to a chart.
MAX_STRUCK_SHARE = 1 / 8
# A chart's labels leave more of a grid empty than this; a table of falling round numbers does not.
MAX_CHART_FILLED_SHARE = 0.8
# Sorted entries are out of order this often at most, where the sorting ignores spaces or restarts.
MAX_UNSORTED_SHARE = 0.1
# The edges of the boxes of a form add up to more columns than this.
MIN_FORM_COLUMNS = 12
# An unruled table has no more curves, vertical strokes or share of bitmaps in it than these; a diagram does.
MAX_STRAY_SHAPES = 2
MAX_STRAY_RULES = 4
# Contents have up to two levels of numbers, a title and a page.
MAX_CONTENTS_COLUMNS = 4

# Wider than the number of a lone display, since a column of these cannot be citations.
_EQUATION_NUMBER = re.compile(r"[(\[]\s?[A-Z]?[\d.]+[a-z]?\s?[)\]]")
_DERIVATION = re.compile(r"[∂→⇒]")  # too common in prose to mark a display, but telling in a grid
_WORDS = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]{4,}\W+){3}")
_DECIMAL = re.compile(r"\d+\.\d+%?")
_TICK = re.compile(r"(?!(?:19|20)\d\d$)-?\d{1,9}(?:\.\d{1,9})?")


def is_artwork(area: Area) -> bool:
    """Whether curves, arrows or marks are drawn through an area."""
    if not area.drawings:
        return False
    box, icon = area.box, MAX_ICON_EM * area.em
    sizeable = [one for one in area.drawings if one.x1 - one.x0 > icon or one.y1 - one.y0 > icon]
    large = [one for one in sizeable if holds_most(box, one) and one.area < ACROSS_SHARE * box.area]
    if MAX_LABELS_PER_SHAPE * len(large) > len(area.lines):
        return True
    if any(one.area > FEW_SHARE * box.area and one.height > icon for one in large):
        return True
    most = MAX_MARKS_PER_LABEL * len(area.lines)
    marks = (one for one in area.drawings if holds_most(box, one))
    return len(area.drawings) > most and len(list(islice(marks, most + 1))) > most


def is_struck(area: Area) -> bool:
    """Whether lines run through the texts, as the grid lines of a chart do."""
    heights = [*[one.at for one in area.horizontal.members], inf]
    struck = 0
    for line in area.lines if area.horizontal.members else ():
        middle, reach = (line.y0 + line.y1) / 2, ALIGNED_EM * line.size
        if heights[bisect_left(heights, middle - reach)] <= middle + reach and not line.turned:
            struck += any_passes(area.horizontal.between(middle - reach, middle + reach), line.x_mid)
    return struck > MAX_STRUCK_SHARE * len(area.lines)


def has_axis(candidate: Candidate) -> bool:
    """Whether numbers fall in equal steps beside cells that are partly empty."""
    return candidate.filled_share <= MAX_CHART_FILLED_SHARE and any(map(_is_axis, candidate.columns))


def _is_axis(column: list[GridCell]) -> bool:
    """Ticks are multiples of their step. Those of two charts start again."""
    texts = [line.text.strip("$€£¥%").replace("−", "-") for cell in column for line in cell.lines]
    ticks = [float(text) for text in texts if _TICK.fullmatch(text)]
    for step, run in groupby(pairwise(ticks), key=lambda pair: round(pair[0] - pair[1], 6)):
        pairs = list(run)
        is_round = step > 0 and f"{step:e}"[:4] in ("1.00", "2.00", "2.50", "3.00", "4.00", "5.00")
        if is_round and len(pairs) >= max(2, min(len(ticks) - 1, MIN_ROWS + 1)):
            return True
    return False


def labels_picture(candidate: Candidate, *, ruled: bool) -> bool:
    """Whether the texts lie among graphics. Under a figure's caption, any graphics are enough."""
    area = candidate.area
    if not ruled and lies_among_graphics(area):
        return True
    drawn = area.vertical.members or any(_graphics(area)) or any(line.turned for line in area.lines)
    return bool(drawn) and candidate.caption == "figure"


def lies_among_graphics(area: Area) -> bool:
    """Whether an area has more of them than a table without a frame does."""
    shapes, pictured = _graphics(area)
    return (
        shapes > MAX_STRAY_SHAPES
        or pictured > FEW_SHARE * area.box.area
        or len(area.vertical.members) > MAX_STRAY_RULES
    )


def _graphics(area: Area) -> tuple[int, float]:
    """How many curves lie in an area, and how much of it bitmaps cover."""
    box, sheet = area.box, area.sheet
    size, backdrop = box.area, ACROSS_SHARE * sheet.page.width_pt * sheet.page.height_pt
    pictured = sum([box.shared_area(image.box) for image in sheet.images if image.box.area < backdrop])
    return sum([one.area < size for one in area.drawings]), pictured


def is_framed_page(candidate: Candidate) -> bool:
    """Whether a frame goes round a whole page, with its titles or with the caption of the real table."""
    lone = [row[0] for row in candidate.rows if len(row) == 1 and row[0].row]
    if any(caption_kind(line.text) for cell in lone if len(cell.lines) > MAX_LABEL_LINES for line in cell.lines):
        return True
    large = POSTER_TYPE * candidate.area.em
    return any(line.size > large and " " in line.text for cell in lone for line in cell.lines)


def is_author_block(candidate: Candidate) -> bool:
    """Names side by side on a first page, each over a mail address. In a directory the addresses fill their columns."""
    if candidate.grid.sheet.number != 1:
        return False
    shares = [sum(["@" in cell.text for cell in column]) / len(column) for column in candidate.columns]
    return sum(map(bool, shares)) > 1 and max(shares) < MOST_SHARE


def is_dated_entries(candidate: Candidate) -> bool:
    """Lines with dates and places at the right margin, as in a résumé. A table would name its columns, or rule them."""
    area = candidate.area
    if len(candidate.columns) > MIN_ROWS:
        return False
    edge = max([line.x1 for line in area.lines]) - ALIGNED_EM * area.em
    if sum([is_period(x.text) for x in area.lines if x.x1 > edge]) < 2 or candidate.is_captioned or candidate.is_boxed:
        return False
    rows = rows_of(area.lines)
    pairs = [row for row in rows if len(row) > 1 and not is_marker(row[-2].text)]
    right = max([row[-1].x1 for row in rows])
    ends = [row for row in pairs if len(row) == 2 and right - row[1].x1 < ALIGNED_EM * area.em]
    dated = [is_period(end.text) for _, end in ends]
    if 2 * len(ends) <= len(pairs) or sum(dated) < max(2, FEW_SHARE * len(ends)):
        return False
    if (
        any(is_value(end.text) or AMOUNT.search(end.text) for _, end in ends)
        or right < MOST_SHARE * area.sheet.frame.width
    ):
        return False
    return len(pairs) < len(rows) - 1 or not all(dated[1:]) or (dated[0] and not candidate.rules_its_rows)


def is_form(candidate: Candidate) -> bool:
    """Boxes that each row divides in its own way, so that most positions of the common grid lie inside spans."""
    grid = candidate.grid
    return (
        grid.columns > MIN_FORM_COLUMNS
        and 2 * len(grid.cells) < grid.rows * grid.columns
        and not candidate.is_captioned
    )


def is_list(columns: list[list[GridCell]]) -> bool:
    """Numbers or markers, each with its words."""
    if is_number(columns[-1][-1].text) or not _are_marks(columns[0]) or _are_marks(columns[-1]):
        return False
    texts = [column for column in columns if not _are_marks(column)]
    paired = len(texts) == 1 or 2 * len(texts) == len(columns)
    return paired and not any(is_number(column[-1].text) for column in texts)


def is_listing(candidate: Candidate) -> bool:
    """Monospace among other text is a program or its output, unless it is nothing but values under a header."""
    if candidate.index.is_typewritten or not all(line.font.monospace for line in candidate.area.lines):
        return False
    entries = [cell.text for cell in candidate.filled if cell.column and cell.row >= candidate.head]
    return not (candidate.is_captioned or (candidate.head and all(map(is_value, entries))))


def _are_marks(column: list[GridCell]) -> bool:
    return sum([(text := cell.lines[0].text).isdigit() or is_marker(text) for cell in column]) > MOST_SHARE * len(
        column
    )


def is_contents(candidate: Candidate) -> bool:
    """Titles, with up to two levels of numbers before them, and page numbers that never fall.

    Contents fill their column of the page, and a header over their numbers calls them pages.
    """
    columns = candidate.columns
    top = columns[-1][0]
    if not top.row and not is_number(top.text) and not PAGE_WORD.search(top.text) and not columns[0][0].row:
        return False
    if len(columns) == 2 and candidate.grid.box.width < MIN_COLUMN_EM * candidate.area.em and not top.row:
        return False
    ends = [line.text.lstrip(". ") for cell in columns[-1] for line in cell.lines]
    pages = [int(text) for text in ends if text.isdecimal() and len(text) <= MAX_MARK_CHARS]
    if (
        len(columns) > MAX_CONTENTS_COLUMNS
        or len(pages) < max(MIN_ROWS, MOST_SHARE * len(ends))
        or is_number(columns[-2][-1].text)
    ):
        return False
    return sum([a > b for a, b in pairwise(pages)]) <= MAX_UNSORTED_SHARE * len(pages)


def is_index(columns: list[list[GridCell]]) -> bool:
    """Entries in alphabetical order down one column and on through the next."""
    lists = [column for column in columns if column[0].text[0].isalpha() and column[-1].text[0].isalpha()]
    entries = [cell.text.casefold() for column in lists for cell in column]
    return len(lists) > 1 and sum([a >= b for a, b in pairwise(entries)]) < MAX_UNSORTED_SHARE * len(entries)


def is_justified(row: list[Line]) -> bool:
    """Whether a row is words with equal spaces between them. Cells of different lengths leave different ones."""
    gaps = [b.x0 - a.x1 for a, b in pairwise(row) if a.text[-1].isalpha()]
    return len(gaps) > 1 and max(gaps) - min(gaps) < ALIGNED_EM * row[0].size


def has_equations(area: Area) -> bool:
    """Whether many fragments hold a relation, and one is an equation's number."""
    texts = [line.text for line in area.lines]
    numbered = any(_EQUATION_NUMBER.fullmatch(text) for text in texts if text[0] == "(")
    return numbered and sum(map(has_relation, texts)) > FEW_SHARE * len(texts)


def is_formulas(candidate: Candidate) -> bool:
    """Equations that are numbered, or aligned at their signs."""
    whole = "".join([line.text for line in candidate.area.lines])
    if not (RELATION.search(whole) or _DERIVATION.search(whole)):
        return False
    numbers = candidate.columns[-1]
    numbered = sum([_EQUATION_NUMBER.fullmatch(cell.text) is not None for cell in numbers])
    if candidate.head and not numbered and all(_DECIMAL.fullmatch(x.text) for x in numbers if x.row >= candidate.head):
        return False  # results for the settings in its labels
    head = candidate.head if candidate.full_rules >= OUTLINE_RULES else 0  # a header may set a parameter
    texts = [cell.text for cell in candidate.filled if cell.row >= head and not (head and is_number(cell.text))]
    relations = sum([not _WORDS.search(text) for text in texts if RELATION.search(text) or _DERIVATION.search(text)])
    # Numbers beside prose are citations.
    is_numbered = 2 * numbered > len(numbers) and sum([bool(_WORDS.search(text)) for text in texts]) < numbered
    return relations > 0 and (is_numbered or relations > FEW_SHARE * len(candidate.filled))
