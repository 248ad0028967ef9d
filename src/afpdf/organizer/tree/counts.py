"""Look ahead along the numbers of list items, which tell how they nest where their edges do not."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from msgspec import Struct

from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.roles.decision import Decision
from afpdf.organizer.types.float import Float


class Counted(Struct, frozen=True):
    marker: Marker  # without the readings that later numbers rule out
    goes_on: bool  # the next number of its list is still to come in this section


def count_items(entries: Sequence[Decision | Float]) -> dict[Decision, Counted]:
    found = {}
    ahead: dict[tuple[str, int], int] = {}  # where each reading comes next
    for at in reversed(range(len(entries))):
        entry = entries[at]
        if isinstance(entry, Float):
            continue
        if entry.level:
            ahead = {}
        elif marker := entry.marker:
            going = [
                (series, place)
                for series, place in marker.readings
                if ahead.get((series, place + 1), inf) < min(ahead.get((series, x), inf) for x in (1, place))
            ]
            if going and len(marker.readings) > 1 and marker.could_be_first:  # "(i)" before "(ii)" or before "(j)"
                marker = Marker(marker.text, (min(going, key=lambda x: ahead[x[0], x[1] + 1]),))
            found[entry] = Counted(marker, bool(going))
            ahead.update(dict.fromkeys(marker.readings, at))
    return found
