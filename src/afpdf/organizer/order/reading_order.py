"""Put a sheet's stacks and floats in reading order."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush, nsmallest
from operator import attrgetter

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import MAX_HEAD_LINES, MAX_INDENT_EM, MAX_TAB_EM
from afpdf.organizer.order.asides import in_turn, is_picture_of
from afpdf.organizer.order.bands import OVERLAP_PT, bands_of, columns_of
from afpdf.organizer.order.margin_notes import with_margin_notes
from afpdf.organizer.order.margins import find_margins
from afpdf.organizer.order.runarounds import cut_runarounds
from afpdf.organizer.order.side_heads import hang_side_heads
from afpdf.organizer.types.float import Item
from afpdf.organizer.types.stack import Margins, Stack

# Layouts nest bands and columns a few deep. Deeper ones are scatter, and read from top to bottom.
MAX_DEPTH = 12
# What lies across a gutter is a pull quote or a picture, which may bring a title and a legend along.
MAX_ACROSS_GUTTER = 3


def reading_order(items: Sequence[Item]) -> tuple[list[Item], dict[Stack, Margins]]:
    """Cut into bands and columns in turn. Also gives each stack's margins, from the column that it ends up in."""
    margins: dict[Stack, Margins] = {}
    return cut_runarounds(_read_column(list(items), margins, 0), margins), margins


def _read_column(items: list[Item], margins: dict[Stack, Margins], depth: int) -> list[Item]:
    cut = [(band, columns_of(band) if len(band) > 1 and depth < MAX_DEPTH else []) for band in bands_of(items)]
    loosest = [_loosest(band) if len(columns) == 1 else None for band, columns in cut]
    for at, ((band, _), loose) in enumerate(zip(cut, loosest, strict=True)):
        under_columns = at > 0 and len(cut[at - 1][1]) > 1
        if loose and (_is_flanked(loose, band) or (under_columns and _strays(loose, band))):
            return _read_around(loose, items, margins, depth + 1)  # the columns go on above and below its band
    ordered: list[Item] = []
    own: list[Stack] = []
    for (band, columns), loose in zip(cut, loosest, strict=True):
        if len(columns) > 1:
            read = [_read_column(column, margins, depth + 1) for column in hang_side_heads(columns)]
            ordered += in_turn(with_margin_notes(read, margins))
        elif loose:
            ordered += _read_around(loose, band, margins, depth + 1)
        else:
            ordered += sorted(band, key=attrgetter("box.y0", "box.x0")) if len(band) > 1 else band
            own += [item for item in band if isinstance(item, Stack)]
    if own:
        margins.update(find_margins(own, [item for item in items if isinstance(item, Stack)]))
    return ordered


def _read_around(loose: Item, items: list[Item], margins: dict[Stack, Margins], depth: int) -> list[Item]:
    """Read the other items, then place one before the first that lies below its top, in a column that it reaches."""
    if isinstance(loose, Stack):
        margins[loose] = loose.edges
    inset = [*[item for item in items if is_picture_of(item, loose)][:1], loose]
    ordered = _read_column([item for item in items if item not in inset], margins, depth)
    at = next((i for i, other in enumerate(ordered) if _is_below(other.box, inset[0].box)), len(ordered))
    if _wraps_around(loose):  # it is running text, and follows all that stands over it
        at = max([at, *(i + 1 for i, other in enumerate(ordered) if _is_below(loose.box, other.box))])
    return [*ordered[:at], *inset, *ordered[at:]]


def _wraps_around(item: Item) -> bool:
    """Whether a text starts beside something, and takes its full width below that."""
    if not isinstance(item, Stack):
        return False
    inset = item.box.x0 + MAX_TAB_EM * item.size
    return len(item.lines) > MAX_HEAD_LINES and item.lines[1].x0 > inset > item.lines[-1].x0


def _strays(item: Item, band: list[Item]) -> bool:
    """Whether a text reaches just over the gutter, beside a column that started above it."""
    box = item.box
    beside = [x.box for x in band if isinstance(x, Stack) and x.box.y0 < box.y0 < x.box.y1]
    return isinstance(item, Stack) and any(0 < x.x1 - box.x0 < MAX_INDENT_EM * item.size < x.width for x in beside)


def _is_flanked(item: Item, band: list[Item]) -> bool:
    """Whether text runs past an item on both sides."""
    box = item.box
    level = [x for stack in band if isinstance(stack, Stack) for x in stack.lines if box.y0 < x.y1 and x.y0 < box.y1]
    return any(line.x1 <= box.x0 for line in level) and any(line.x0 >= box.x1 for line in level)


def _loosest(band: list[Item]) -> Item | None:
    """In a band that no straight cut divides, an item across a gutter: one that text flanks, or of the fewest lines."""
    crossings = []
    reaching: list[tuple[float, int, Item]] = []  # a heap by right edge
    left, right = 0, _line_count(band)
    for at, item in enumerate(sorted(band, key=attrgetter("box.x0")) if len(band) > 2 else ()):
        while reaching and reaching[0][0] <= item.box.x0 + OVERLAP_PT:
            heappop(reaching)
        if 0 < len(reaching) < at and len(reaching) <= MAX_ACROSS_GUTTER:
            across = [other for _, _, other in reaching]
            if len(across) == 1 or min(left - _line_count(across), right) > _line_count(across):
                crossings.append(across)
        heappush(reaching, (item.box.x1, at, item))
        left, right = left + _line_count([item]), right - _line_count([item])
    firsts = [min(across, key=attrgetter("box.y0")) for across in nsmallest(MAX_ACROSS_GUTTER, crossings, _line_count)]
    return min(firsts, key=lambda item: not _is_flanked(item, band), default=None)


def _line_count(items: list[Item]) -> int:
    return sum([len(item.lines) for item in items if isinstance(item, Stack)])


def _is_below(box: Box, other: Box) -> bool:
    return box.y0 > other.y0 and not side_by_side(box, other)
