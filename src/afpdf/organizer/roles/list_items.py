"""Confirm list markers by their neighbours."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.lexicon.markers import WEAK_BULLETS, Marker
from afpdf.organizer.types.passage import Passage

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
        empty = len(passage.first.text) <= len(marker.text) and len(passage.text) <= len(marker.text)
        if passage.kind != "paragraph" or empty or not (tagged or _is_borne_out(markers, at)):
            passage.marker = None


def _is_borne_out(markers: list[Marker], at: int) -> bool:
    marker = markers[at]
    if marker.is_bullet:
        return (
            marker.text not in WEAK_BULLETS or markers[max(at - DASH_REACH, 0) : at + 1 + DASH_REACH].count(marker) > 1
        )
    for step in range(1, NEIGHBOUR_REACH + 1):
        if step <= at and marker.succeeds(markers[at - step]):
            return True
        if at + step < len(markers) and markers[at + step].succeeds(marker):
            return True
    return False
