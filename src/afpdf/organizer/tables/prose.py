"""Find the running text of a sheet, which no table may swallow."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from afpdf.organizer.geometry.measures import MAX_RAG_EM
from afpdf.organizer.tables.content import MIN_PROSE_CHARACTERS, is_prose
from afpdf.organizer.tables.measures import ALIGNED_EM
from afpdf.organizer.types.line import Line

# The lines of a paragraph follow each other within this distance, and start within the second of each other.
MAX_PROSE_LEADING_EM = 1.8
MAX_INDENT_EM = 3
# A page has at most this many columns of text, with two lines of each within reach of the next.
MAX_OPEN_LINES = 10
# Beyond this share of running text, an area is a passage of the page.
MOSTLY_PARAGRAPHS_SHARE = 0.55


def running_text(lines: Sequence[Line]) -> set[Line]:
    """The lines of paragraphs, given from the top down: long ones that carry each other on, and the short last ones."""
    running: set[Line] = set()
    recent: deque[Line] = deque(maxlen=MAX_OPEN_LINES)  # the long lines so far, nearest first
    for line in lines:
        text, size = line.text, line.size
        long = 2 * len(text) > MIN_PROSE_CHARACTERS and is_prose(line)
        if long or text[0].islower() or text[-1] in ".。":
            highest, indent = line.baseline - MAX_PROSE_LEADING_EM * size, MAX_INDENT_EM * size
            for above in recent:
                if above.baseline < highest:
                    break
                if -indent < above.x0 - line.x0 < indent and line.x1 < above.x1 + MAX_RAG_EM * size:
                    if above in running:
                        running.add(line)
                    elif long and (text[0].islower() or abs(above.x1 - line.x1) < ALIGNED_EM * size):
                        running.update((above, line))
            if long:
                recent.appendleft(line)
    return running


def share_of(lines: Sequence[Line], among: set[Line]) -> float:
    """The part of the lines' width that those `among` some others have."""
    if among.isdisjoint(lines):
        return 0
    return sum([one.x1 - one.x0 for one in lines if one in among]) / (sum([one.x1 - one.x0 for one in lines]) or 1)
