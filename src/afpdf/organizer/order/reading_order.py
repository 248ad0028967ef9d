"""Put a sheet's stacks and floats in reading order."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.order.bands import bands_of, columns_of
from afpdf.organizer.order.margins import find_margins
from afpdf.organizer.order.side_heads import hang_side_heads
from afpdf.organizer.types.float import Item
from afpdf.organizer.types.stack import Margins, Stack

# Layouts nest bands and columns a few deep. Deeper ones are scatter, and read from top to bottom.
MAX_DEPTH = 12
# What lies across a gutter is among the floats or the widest few stacks.
MAX_SUSPECTS = 8


def reading_order(items: Sequence[Item]) -> tuple[list[Item], dict[Stack, Margins]]:
    """Cut into bands and columns in turn. Also gives each stack's margins, from the column that it ends up in."""
    margins: dict[Stack, Margins] = {}
    return _read_column(list(items), margins, 0), margins


def _read_column(items: list[Item], margins: dict[Stack, Margins], depth: int) -> list[Item]:
    ordered: list[Item] = []
    own: list[Stack] = []
    for band in bands_of(items):
        if len(band) == 1:
            ordered += band
            if isinstance(band[0], Stack):
                own.append(band[0])
            continue
        columns = columns_of(band)
        if len(columns) > 1 and depth < MAX_DEPTH:
            columns = hang_side_heads(columns)
            ordered += [item for column in columns for item in _read_column(column, margins, depth + 1)]
        elif (loose := _loosest(band)) and depth < MAX_DEPTH:
            if isinstance(loose, Stack):
                margins[loose] = loose.edges
            ordered += _insert(loose, _read_column([item for item in band if item is not loose], margins, depth + 1))
        else:
            ordered += sorted(band, key=attrgetter("box.y0", "box.x0"))
            own += [item for item in band if isinstance(item, Stack)]
    if own:
        margins.update(find_margins(own, [item for item in items if isinstance(item, Stack)]))
    return ordered


def _loosest(band: list[Item]) -> Item | None:
    """In a band that no straight cut divides, the item most likely to lie across a gutter: a float or pull quote."""
    if len(band) <= 2:
        return None

    def cuts_without(item: Item) -> bool:
        return len(columns_of([other for other in band if other is not item])) > 1

    suspects = sorted(band, key=lambda item: (isinstance(item, Stack), -item.box.width))[:MAX_SUSPECTS]
    return next((item for item in suspects if cuts_without(item)), None)


def _insert(item: Item, ordered: list[Item]) -> list[Item]:
    """Place an item before the first one that lies below its top, in a column that it reaches."""
    at = next((i for i, other in enumerate(ordered) if _is_below(other.box, item.box)), len(ordered))
    return [*ordered[:at], item, *ordered[at:]]


def _is_below(box: Box, other: Box) -> bool:
    return box.y0 > other.y0 and not side_by_side(box, other)
