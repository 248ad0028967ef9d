"""Put a sheet's stacks and floats in reading order, and find the margins of their columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from afpdf.model.geometry import Box
from afpdf.organizer.layout.floats import Float
from afpdf.organizer.layout.side_heads import hang_side_heads
from afpdf.organizer.layout.stacks import Stack
from afpdf.organizer.text.line import same_size

Item = Stack | Float

# Neighbouring boxes may overlap by this much, through overhanging glyphs and tight leading.
OVERLAP_PT = 2.5
# The lines of justified text end this close to each other, hanging punctuation aside.
FLUSH_EM = 0.12
# Layouts nest bands and columns a few deep. Deeper ones are scatter, and read from top to bottom.
MAX_DEPTH = 12


def reading_order(items: Sequence[Item]) -> list[Item]:
    """Cut into bands and columns in turn. Consecutive bands that share a gutter read as columns."""
    return _read_column(list(items), 0)


def _read_column(items: list[Item], depth: int) -> list[Item]:
    ordered: list[Item] = []
    own: list[Stack] = []
    for band in _merged(_split(items, 1)):
        columns = _split(band, 0)
        if len(columns) > 1 and depth < MAX_DEPTH:
            columns = hang_side_heads(columns)
            ordered += [item for column in columns for item in _read_column(column, depth + 1)]
        elif (loose := _loosest(band)) and depth < MAX_DEPTH:
            ordered += _insert(loose, _read_column([item for item in band if item is not loose], depth + 1))
        else:
            ordered += sorted(band, key=lambda item: (item.box.y0, item.box.x0))
            own += [item for item in band if isinstance(item, Stack)]
    _set_margins(own, [item for item in items if isinstance(item, Stack)])
    return ordered


def _split(items: list[Item], axis: int) -> list[list[Item]]:
    """Groups of items with a clear cut between them: columns for axis 0, bands for axis 1."""
    groups: list[list[Item]] = []
    reach = float("-inf")
    for item in sorted(items, key=lambda item: item.box[axis]):
        if item.box[axis] >= reach - OVERLAP_PT:
            groups.append([])
        groups[-1].append(item)
        reach = max(reach, item.box[axis + 2])
    return groups


def _merged(bands: list[list[Item]]) -> list[list[Item]]:
    merged: list[list[Item]] = []
    for band in bands:
        if merged and _shares_columns(merged[-1], band):
            merged[-1] += band
            while len(merged) > 1 and len(band) > 1 and _heads_column(merged[-2], merged[-1]):
                merged[-2:] = [merged[-2] + merged[-1]]
        else:
            merged.append(band)
    return merged


def _heads_column(above: list[Item], below: list[Item]) -> bool:
    return len(_split(above, 0)) == 1 and _shares_columns(above, below)


def _shares_columns(above: list[Item], below: list[Item]) -> bool:
    """Whether two bands are parts of the same columns. The content stream settles what geometry leaves open."""
    columns = _split(above + below, 0)
    if len(columns) < 2:
        return False
    if sum(any(isinstance(item, Stack) for item in column) for column in columns) < 2:
        return False  # only floats stand beside the text, and they have ended
    upper, lower = _stream_range(above), _stream_range(below)
    if not upper or not lower or upper[1] > lower[0] or not set(below).intersection(columns[0]):
        return True
    # The upper band was finished before the lower began: that is its own band, unless the file goes row by row.
    if all(isinstance(item, Stack) and len(item.lines) == 1 for item in above) and _is_prose_band(below):
        return True  # the headings of the columns below
    ranges = [found for column in _split(above, 0) if (found := _stream_range(column))]
    if len(ranges) < 2:
        members = set(above)
        return any(item in members for item in columns[0])
    return any(a[1] > b[0] for a, b in pairwise(ranges))


def _is_prose_band(band: list[Item]) -> bool:
    return sum(isinstance(item, Stack) and len(item.lines) > 3 for item in band) > 1


def _stream_range(items: list[Item]) -> tuple[int, int] | None:
    places = [line.order for item in items if isinstance(item, Stack) for line in (item.lines[0], item.lines[-1])]
    return (min(places), max(places)) if places else None


def _loosest(band: list[Item]) -> Item | None:
    """In a band that no straight cut divides, the item most likely to lie across a gutter: a float or pull quote."""
    if len(band) < 3:
        return None

    def cuts_without(item: Item) -> bool:
        return len(_split([other for other in band if other is not item], 0)) > 1

    suspects = sorted(band, key=lambda item: (isinstance(item, Stack), -item.box.width))[:8]
    return next((item for item in suspects if cuts_without(item)), None)


def _insert(item: Item, ordered: list[Item]) -> list[Item]:
    """Place an item before the first one that lies below its top, in a column that it reaches."""
    at = next((i for i, other in enumerate(ordered) if _is_below(other.box, item.box)), len(ordered))
    return [*ordered[:at], item, *ordered[at:]]


def _is_below(box: Box, other: Box) -> bool:
    return box.y0 > other.y0 and box.x0 < other.x1 and other.x0 < box.x1


def _set_margins(own: list[Stack], column: list[Stack]) -> None:
    """Give each stack the margins of the like-sized text in its column, unless its own lines show narrower ones."""
    margins: dict[float, tuple[float, float, bool]] = {}
    for stack in own:
        if stack.size not in margins:
            peers = [other for other in column if same_size(other.size, stack.size)]
            peers = peers if sum(len(other.lines) for other in peers) > 3 else column
            ends = [line.x1 for other in peers for line in other.lines]
            right, justified = _right_margin(ends, stack.size)
            margins[stack.size] = min(other.box.x0 for other in peers), right, justified
        stack.left, stack.right, stack.justified = margins[stack.size]
        if stack.box.x1 < stack.right - stack.size and _wraps_at_own_edge(stack):
            stack.right, stack.justified = _right_margin([line.x1 for line in stack.lines], stack.size)


def _right_margin(ends: list[float], size: float) -> tuple[float, bool]:
    """Where lines end at most, and whether many of them end exactly there."""
    ends = sorted(ends, reverse=True)
    usual = ends[len(ends) // 5]
    flush = sum([abs(end - usual) <= FLUSH_EM * size for end in ends])
    if flush >= max(3, 0.45 * len(ends)) and ends[0] - usual < 6 * size:
        return usual, True
    return ends[len(ends) // 16], False


def _wraps_at_own_edge(stack: Stack) -> bool:
    edge = stack.box.x1 - 4 * stack.size
    return (
        any(
            above.x1 > edge and below.text[0].islower() and above.text[-1] not in ".;:" and " " in above.text
            for above, below in pairwise(stack.lines)
        )
        or sum(stack.box.x1 - line.x1 < FLUSH_EM * stack.size for line in stack.lines if line.width > 12 * stack.size)
        > 2
    )
