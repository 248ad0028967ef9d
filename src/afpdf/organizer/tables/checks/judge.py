"""Decide whether a candidate is a table. The fewer rules it has, the more its text must show."""

from __future__ import annotations

from itertools import pairwise

from afpdf.organizer.geometry.boxes import misalignment
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.tables.checks import lookalikes
from afpdf.organizer.tables.checks.candidate import OUTLINE_RULES, Candidate
from afpdf.organizer.tables.content import is_figure, is_marker, is_prose
from afpdf.organizer.tables.regions.aligned import MIN_ROWS
from afpdf.organizer.tables.regions.prose import FEW_PARAGRAPHS_SHARE, MOSTLY_PARAGRAPHS_SHARE
from afpdf.organizer.tables.structure.area import ALIGNED_EM

# How much of an uncaptioned grid holds text: when boxed and labelled, like a worksheet; when ruled; when only aligned.
MIN_WORKSHEET_FILLED_SHARE = 0.15
MIN_RULED_FILLED_SHARE = 0.35
MIN_ALIGNED_FILLED_SHARE = 0.6
# A header or a stub that labels a grid fills this much of its first row or column.
MIN_LABELLED_SHARE = 0.7
# Rows of words without figures, rules or a caption: three line up by chance, as in a block of authors.
MIN_WORD_ROWS = 4
# A table of one column has a header and at least four entries.
MIN_BOXED_LIST_ROWS = 5
# Where more of the cells than this are list items or single characters, words in columns are no table.
MAX_ITEM_SHARE = 0.25


def is_table(candidate: Candidate, *, ruled: bool) -> bool:
    """`ruled` says that rules proposed the place, and not alignment."""
    if candidate.grid.columns == 1:
        return _is_boxed_list(candidate)
    if len(candidate.columns) < 2 or candidate.grid.rows < 2 or not candidate.full_rows or _is_sparse(candidate):
        return False
    if lookalikes.is_framed_page(candidate) or lookalikes.is_form(candidate) or lookalikes.is_chart(candidate):
        return False
    if ruled and candidate.is_boxed:
        return len(candidate.filled) > 2
    if ruled and candidate.is_captioned:
        return candidate.full_rows > 1 or candidate.grid.rows > MIN_ROWS
    if candidate.full_rows < 2 or lookalikes.is_author_block(candidate) or _is_page_text(candidate, ruled=ruled):
        return False
    return _is_ruled_table(candidate) if ruled else _is_aligned_table(candidate)


def _is_boxed_list(candidate: Candidate) -> bool:
    """A bold header and short entries, each in its box."""
    cells, area = candidate.grid.cells, candidate.area
    if len(cells) < MIN_BOXED_LIST_ROWS or not all(0 < len(cell.lines) <= 2 for cell in cells):
        return False
    return cells[0].lines[0].font.bold and len(area.upright.members) > 1 and len(area.level.members) > len(cells)


def _is_sparse(candidate: Candidate) -> bool:
    """Whether the grid is mostly empty, as that of a form or a diagram is."""
    grid = candidate.grid
    across = sum([cell.column_span for cell in candidate.rows[0]]) / grid.columns
    down = sum([cell.row_span for cell in candidate.columns[0]]) / grid.rows
    if max(across, down) <= MIN_LABELLED_SHARE:
        sparse = len(candidate.filled) < MIN_RULED_FILLED_SHARE * grid.rows * grid.columns
    else:
        sparse = candidate.filled_share < (MIN_WORKSHEET_FILLED_SHARE if candidate.is_boxed else MIN_RULED_FILLED_SHARE)
    return sparse and not candidate.is_captioned


def _is_page_text(candidate: Candidate, *, ruled: bool) -> bool:
    """Whether the texts are paragraphs, the labels of a picture, or some kind of list."""
    columns = candidate.columns
    allowed = MOSTLY_PARAGRAPHS_SHARE if ruled or candidate.is_captioned else FEW_PARAGRAPHS_SHARE
    long_throughout = all(2 * sum([is_prose(cell.lines[0]) for cell in column]) > len(column) for column in columns)
    if (candidate.running_share > allowed or long_throughout) and not (ruled and candidate.rules_its_rows):
        return True
    if not candidate.is_captioned and lookalikes.labels_picture(candidate, ruled=ruled):
        return True
    return lookalikes.is_list(columns) or lookalikes.is_contents(columns) or lookalikes.is_formulas(candidate)


def _is_ruled_table(candidate: Candidate) -> bool:
    """Two rules alone may only set off a passage."""
    if (
        candidate.has_figures
        or candidate.rules_its_rows
        or (candidate.full_rules >= OUTLINE_RULES and candidate.head > 0)
    ):
        return True
    gridded = candidate.full_rules >= OUTLINE_RULES or (len(candidate.columns) > 2 and candidate.full_rows > 2)
    return gridded and candidate.running_share < FEW_PARAGRAPHS_SHARE


def _is_aligned_table(candidate: Candidate) -> bool:
    columns = candidate.columns
    if candidate.full_rows < max(MIN_ROWS, len(candidate.rows) / 2):
        return False
    if candidate.is_captioned:
        return True
    if candidate.filled_share < MIN_ALIGNED_FILLED_SHARE or not _lines_up(candidate) or lookalikes.is_index(columns):
        return False
    if len(columns) == 2 and candidate.full_rows == MIN_ROWS:
        headed_figures = [is_figure(cell.text) for cell in columns[1][-MIN_ROWS:]] == [False, True, True]
        return headed_figures and not any(map(is_prose, candidate.area.lines))
    return candidate.has_figures or _is_table_of_words(candidate)


def _lines_up(candidate: Candidate) -> bool:
    """Whether most cells start, end or centre where the next in their column does, as loosely spaced words do not."""
    pairs = [(a.lines[0], b.lines[0]) for column in candidate.columns[1:] for a, b in pairwise(column)]
    offsets = [misalignment(a, b) for a, b in pairs]
    return 2 * sum([offset < ALIGNED_EM * candidate.area.em for offset in offsets]) > len(pairs)


def _is_table_of_words(candidate: Candidate) -> bool:
    """Not code, nor lists side by side, nor the spaced-out characters of names."""
    texts = [cell.text for cell in candidate.filled]
    items = sum(
        [len(text) < 2 or is_marker(text.partition(" ")[0]) or parse_marker(text) is not None for text in texts]
    )
    if (
        candidate.full_rows < MIN_WORD_ROWS
        or candidate.area.lines[0].font.monospace
        or items > MAX_ITEM_SHARE * len(texts)
    ):
        return False
    return len(candidate.columns) > 2 or (candidate.full_rows >= len(candidate.rows) - 1 and _sets_off_keys(candidate))


def _sets_off_keys(candidate: Candidate) -> bool:
    """Whether two columns are marked as names and values: by their styles, or by a rule at the head or the foot."""
    keys, values = ({cell.lines[0].font.face for cell in column[1:]} for column in candidate.columns)
    box, level, em = candidate.grid.box, candidate.surface.level, candidate.surface.body_size
    rules = level.between(box.y0 - em, box.y0 + 2 * em) + level.between(box.y1, box.y1 + em)
    return not keys & values or any(one.start < box.x0 + em and one.end > box.x1 - 2 * em for one in rules)
