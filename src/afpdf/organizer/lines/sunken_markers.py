"""Lift a marker that stands beside the middle of its item, as the cells of a web page's table set it."""

from __future__ import annotations

from itertools import pairwise

from msgspec.structs import replace

from afpdf.organizer.geometry.measures import MAX_INDENT_EM, MAX_NUMBER_CHARS, MIN_COLUMN_EM
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.types.line import MIN_FULL_SIZE_RISE_EM, Line, make_line


def with_lifted_markers(fragments: list[Line]) -> list[Line]:
    """`fragments` are in the order of the content stream, where the marker comes right before its first line."""
    result = fragments[:]
    for at, (label, line) in enumerate(pairwise(fragments)):
        if len(label.text) <= MAX_NUMBER_CHARS and _has_sunk(label, line) and _reaches(fragments, at + 1, label):
            rise = label.baseline - line.baseline
            result[at] = make_line([replace(span, baseline=span.baseline - rise) for span in label.spans])
    return result


def _has_sunk(label: Line, line: Line) -> bool:
    em = line.size
    if label.baseline - line.baseline < MIN_FULL_SIZE_RISE_EM * em or line.width < MIN_COLUMN_EM * em:
        return False
    marker = parse_marker(label.text)
    return marker is not None and marker.text == label.text and 0 < line.x0 - label.x1 < MAX_INDENT_EM * em


def _reaches(fragments: list[Line], start: int, label: Line) -> bool:
    """Whether the lines from one on run down past a label, all to the right of it."""
    for at in range(start, len(fragments)):
        if fragments[at].x0 < label.x1:
            break
        if fragments[at].baseline > label.baseline:
            return True
    return False
