"""Sort a page's glyphs by the direction that they are read in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median  # numpy's own is slow to load, since it imports masked arrays

import numpy as np
from msgspec.structs import astuple, replace

from afpdf.model.evidence import GlyphColumns, TextStyle
from afpdf.organizer.geometry.measures import MAX_COMPARED, MAX_TAB_EM
from afpdf.organizer.lexicon.writing_systems import Script, written_in
from afpdf.organizer.sheets.glyphs import Indices, Mask
from afpdf.organizer.types.frame import Floats
from afpdf.organizer.types.line import MIN_SIZE_PT

# Text within this many degrees of an axis is read along it: scans are skewed by a degree or two.
MAX_SKEW_DEGREES = 10
# On a page of horizontal text, fewer ideographs than this one above the other are a narrow cell that wraps.
MIN_COLUMN_GLYPHS = 6
# From one ideograph of a vertical line to the next, in their own height.
COLUMN_STEP_RANGE = (0.45, 1.45)
# And sideways, as narrow punctuation and digits lie off the middle.
MAX_COLUMN_DRIFT = 0.3
# A row of turned headers is lower than this. Sideways text that is longer is a table or a passage of its own.
MAX_HEADER_HEIGHT_EM = 25


def select(columns: GlyphColumns, which: Indices) -> GlyphColumns:
    return GlyphColumns(*[column.take(which, axis=0) for column in astuple(columns)])


def by_angle(styles: Sequence[TextStyle], columns: GlyphColumns, scripts: int) -> Iterator[tuple[int, GlyphColumns]]:
    """The glyphs of each direction, the commonest first. Turned headers come after the text that they head."""
    if not len(columns.codes):
        return
    snapped = [style.angle and _snapped(style.angle) for style in styles]
    has_ideographs = scripts & Script.IDEOGRAPHIC
    if len(set(snapped)) == 1 and not has_ideographs:
        yield snapped[0], columns
        return
    angles = np.array(snapped).take(columns.styles)
    if has_ideographs:
        stacked = _stacked(columns, written_in(Script.IDEOGRAPHIC, columns.codes)) & (angles == 0)
        angles[stacked] = 90
        middles = (columns.boxes[:, 0] + columns.boxes[:, 2]) / 2
        columns = replace(columns, baselines=np.where(stacked, middles, columns.baselines))
    counts = np.bincount(angles)
    present = sorted(counts.nonzero()[0].tolist(), key=lambda angle: -counts[angle])
    parts = {
        angle: columns if len(present) == 1 else select(columns, (angles == angle).nonzero()[0]) for angle in present
    }
    if present[0] and 0 in parts and heads_columns(parts[present[0]], parts[0].boxes):
        yield 0, parts.pop(0)
    yield from parts.items()


def heads_columns(turned: GlyphColumns, upright: Floats) -> bool:
    """Whether most turned glyphs lie in low bands across the page, each right above rows of these upright boxes."""
    x0, y0, x1, y1 = turned.boxes[turned.boxes[:, 1].argsort()].T
    em, feet = median((x1 - x0).tolist()), np.maximum.accumulate(y1)
    firsts = [0, *((y0[1:] - feet[:-1] > em).nonzero()[0] + 1).tolist(), len(y0)]
    heading = 0
    for start, end in pairwise(firsts[:MAX_COMPARED]):
        foot = feet[end - 1]
        if foot - y0[start] < MAX_HEADER_HEIGHT_EM * em:
            under = upright[(upright[:, 1] > foot - em) & (upright[:, 1] < foot + MAX_TAB_EM * em)]
            heading += (end - start) * (len(under) > 0 and np.ptp(under[:, 1]) > em)
    return 2 * heading > len(y0)


def _snapped(angle: int) -> int:
    axis = round(angle / 90) * 90
    return (axis if abs(axis - angle) <= MAX_SKEW_DEGREES else angle) % 360


def _stacked(columns: GlyphColumns, ideographs: Mask) -> Mask:
    """The glyphs of vertical lines that were set one by one in a horizontal font."""
    x0, y0, x1, y1 = columns.boxes.T
    heights = np.maximum(y1 - y0, MIN_SIZE_PT)[1:]
    middles = (x0 + x1) / 2
    steps, sideways = (y0[1:] - y0[:-1]) / heights, np.abs(middles[1:] - middles[:-1]) / heights
    low, high = COLUMN_STEP_RANGE
    in_line = (steps > low) & (steps < high) & (sideways < MAX_COLUMN_DRIFT)
    under = np.concatenate(([False], in_line & (ideographs[1:] | ideographs[:-1])))
    lines = (~under).cumsum()
    mostly_vertical = 2 * np.count_nonzero(under) > len(under)
    stacked: Mask = np.bincount(lines)[lines] >= (2 if mostly_vertical else MIN_COLUMN_GLYPHS)
    return stacked


def reads_from_right(columns: GlyphColumns) -> bool:
    """Whether there are more letters of right-to-left scripts than Latin ones."""
    counts = [np.count_nonzero(written_in(script, columns.codes)) for script in (Script.RIGHT_TO_LEFT, Script.LATIN)]
    return bool(counts[0] > counts[1])
