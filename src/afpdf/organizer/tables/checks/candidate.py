"""A grid that may be a table, with the measures by which it is weighed."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.boxes import misalignment
from afpdf.organizer.lexicon.captions import CaptionKind, caption_kind
from afpdf.organizer.tables.area import Area, SheetIndex
from afpdf.organizer.tables.content import is_number, is_value
from afpdf.organizer.tables.measures import ACROSS_SHARE, ALIGNED_EM, MAX_PADDING_EM, MIN_ROWS, MOST_SHARE
from afpdf.organizer.tables.prose import share_of
from afpdf.organizer.types.grid import Grid, GridCell

# A caption below starts within the first distance. One above starts within the second, which allows for its lines.
MAX_CAPTION_GAP_EM = 3
MAX_CAPTION_HEIGHT_EM = 8
# A caption at the margin may start this far left of a narrow, centred table.
MAX_CAPTION_OUTDENT_EM = 6
# A column of numbers also holds a header and the odd word.
MIN_FIGURE_SHARE = 0.6
# The vertical rules of a boxed table are this many times its height: its sides, and a divider through some rows.
MIN_BOXED_HEIGHTS = 2.25
# The side of a check box is no rule of the table.
MAX_CHECKBOX_EM = 1.3
# An open table has rules at its top, under its header and at its foot.
OUTLINE_RULES = 3


class Candidate:
    """`columns` and `rows` hold the cells with text, leaving out those that have none. `head` counts header rows."""

    def __init__(self, index: SheetIndex, area: Area, grid: Grid, head: int) -> None:
        self.index, self.area, self.grid, self.head = index, area, grid, head
        self.filled = [cell for cell in grid.cells if cell.lines]
        by_column: dict[int, list[GridCell]] = defaultdict(list)
        by_row: dict[int, list[GridCell]] = defaultdict(list)
        for cell in self.filled:
            by_column[cell.column].append(cell)
            by_row[cell.row].append(cell)
        self.columns = [by_column[at] for at in sorted(by_column)]
        self.rows = list(by_row.values())
        self.full_rows = sum([len(row) > 1 for row in self.rows])
        self.filled_share = len(self.filled) / len(grid.cells)

    @cached_property
    def caption(self) -> CaptionKind | None:
        """What the nearest caption calls it. One that ends left of it may belong to the page's other column."""
        (x0, y0, x1, y1), em = self.grid.box, self.index.body_size
        around = Box(
            x0 - MAX_CAPTION_OUTDENT_EM * em, y0 - MAX_CAPTION_HEIGHT_EM * em, x1, y1 + MAX_CAPTION_GAP_EM * em
        )
        labels = self.index.captions_in(around)
        if not labels:
            return None
        entries = {line for row in self.rows[1:] if len(row) > 1 for cell in row for line in cell.lines}
        found = [(x.x1 < x0, max(y0 - x.y1, x.y0 - y1), x.text) for x in labels if x not in entries]
        return caption_kind(min(found)[2]) if found else None

    @property
    def is_captioned(self) -> bool:
        return self.caption == "table"

    @cached_property
    def is_boxed(self) -> bool:
        """Whether vertical rules add up to two sides and a good part of a third line."""
        lengths = [one.end - one.start for one in self.area.vertical.members if one.drawn]
        rules = [min(length, self.grid.box.height) for length in lengths if length > MAX_CHECKBOX_EM * self.area.em]
        return sum(rules) > MIN_BOXED_HEIGHTS * self.grid.box.height

    @cached_property
    def is_worksheet(self) -> bool:
        """Whether it is a plain lattice of boxes with a label on each column, or on each row, for filling in."""
        grid = self.grid
        plain = len(grid.cells) > MOST_SHARE * grid.rows * grid.columns
        walls = [one for one in self.area.vertical.members if one.end - one.start > ACROSS_SHARE * grid.box.height]
        walled = self.is_boxed or sum([one.drawn for one in walls]) >= max(grid.columns - 1, 2)
        if not (plain and walled and self.full_rules >= grid.rows > 1):
            return False
        across = [cell for cell in grid.cells if cell.row == 0 and (cell.column or cell.lines)]
        down = [cell for cell in grid.cells if cell.column == 0 and (cell.row or cell.lines)]
        return any(
            len(labels) >= least and all(cell.lines for cell in labels) and not all(is_number(x.text) for x in labels)
            for labels, least in ((across, 2), (down, MIN_ROWS))
        )

    @cached_property
    def full_rules(self) -> int:
        """How many rules run across it. A double rule counts once."""
        least = ACROSS_SHARE * self.area.box.width
        return len(
            {round(one.at / self.area.em) for one in self.area.horizontal.members if one.end - one.start > least}
        )

    @property
    def rules_its_rows(self) -> bool:
        """Whether it has more rules than a head and a foot need, and one for most rows."""
        return self.full_rules > max(OUTLINE_RULES, self.grid.rows / 2)

    @cached_property
    def running_share(self) -> float:
        return share_of(self.area.lines, self.index.running)

    @cached_property
    def has_records(self) -> bool:
        """Whether most rows have a label and several values, so that any paragraphs among them are cells."""
        valued = [sum([is_value(cell.text) for cell in row[1:]]) > 1 and not row[0].column for row in self.rows]
        return sum(valued) >= max(MIN_ROWS, len(valued) / 2)

    @cached_property
    def has_numbers(self) -> bool:
        """Whether a column other than the first is one of numbers."""
        return any(
            len(column) > 2 and sum([is_number(cell.text) for cell in column]) > MIN_FIGURE_SHARE * len(column)
            for column in self.columns[1:]
        )

    @cached_property
    def lines_up(self) -> bool:
        """Whether most cells start, end or centre where the next in their column does, unlike loosely spaced words."""
        pairs = [pair for column in self.columns[1:] for pair in pairwise(column) if pair[0].row >= self.head]
        slack, padding = ALIGNED_EM * self.area.em, MAX_PADDING_EM * self.area.em
        off = [
            (a, b)
            for a, b in pairs
            if abs(a.lines[0].x1 - b.lines[0].x1) >= slack and misalignment(a.lines[0], b.lines[0]) >= slack
        ]
        hanging = (  # the sign after a number hangs over the edge of its column
            is_value(a.text)
            and abs(a.lines[-1].x1 - b.lines[-1].x1) < padding * (a.text[-1] in ")%" or b.text[-1] in ")%") + slack
            for a, b in off
        )
        return 2 * len(off) < len(pairs) or 2 * (len(off) - sum(hanging)) < len(pairs) or not pairs
