"""Confirm list markers by their neighbours."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.text.markers import WEAK_BULLETS, Marker

# Sublists, quotations and further paragraphs may lie between two numbers of one list.
NEIGHBOUR_REACH = 30
# A dash also opens speech and ranges, so its like must be the next marker or the one after.
DASH_REACH = 2


def confirm_markers(passages: Sequence[Passage]) -> None:
    """Clear each marker that no neighbour bears out, such as an initial or a year."""
    marked = [passage for passage in passages if passage.marker]
    markers = [passage.marker for passage in marked if passage.marker]
    for at, (passage, marker) in enumerate(zip(marked, markers, strict=True)):
        tagged = passage.first.tag and passage.first.tag.role == "LI"
        empty = len(passage.text) <= len(marker.text)
        before, after = markers[max(at - NEIGHBOUR_REACH, 0) : at], markers[at + 1 : at + 1 + NEIGHBOUR_REACH]
        if passage.kind != "paragraph" or empty or not (tagged or _is_borne_out(marker, before, after)):
            passage.marker = None


def _is_borne_out(marker: Marker, before: list[Marker], after: list[Marker]) -> bool:
    if marker.is_bullet:
        return marker.text not in WEAK_BULLETS or marker in (*before[-DASH_REACH:], *after[:DASH_REACH])
    return any(marker.succeeds(other) for other in reversed(before)) or any(other.succeeds(marker) for other in after)
