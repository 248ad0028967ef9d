"""Tell what a small path looks like: a tick, a cross, a stroke of one, or a round or square outline."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from afpdf.engine.pdfium.native import Floats
from afpdf.model.evidence import Outline

# All measures are shares of the path's box. An edge is judged at this many points, its ends included.
EDGE_SAMPLES = 9
# The control points of a circle's curves stand this far outside it.
MAX_ROUND_ERROR = 0.12
# A rounded corner cuts off this much of a square.
MAX_CORNER_CUT = 0.08
# A border, and the hole in it, span this much of the box. The dot of a radio button spans less.
MIN_BORDER_SPAN = 0.7
# The edges of a bold arm lie this far from the line that it follows.
MAX_ARM_REACH = 0.3
# A tick turns in the left part of its box. Its short arm starts below the top, unlike that of a V or an arrowhead.
TICK_TURN_RANGE = (0.15, 0.55)
MIN_TICK_START = 0.2
# A border with its hole, and the two strokes of a cross.
MAX_SUBPATHS = 4

_STEPS = np.linspace(0, 1, EDGE_SAMPLES)[:, None, None]
_CORNERS = np.array([(0, 0), (1, 1), (0, 1), (1, 0)])

Points = tuple[tuple[float, float], ...]


@lru_cache(maxsize=1024)
def outline_of(subpaths: tuple[Points, ...], *, filled: bool) -> Outline:
    """The points are shares of the path's box. A border with a sign inside counts as that sign."""
    borders, signs = [], []
    if len(subpaths) > MAX_SUBPATHS:
        return ""
    for points in subpaths:
        samples = _sampled(np.array([*points, points[0]] if filled else points))
        border = _border(samples) if np.ptp(samples, axis=0).min() >= MIN_BORDER_SPAN else ""
        if border:
            borders.append(border)
        else:
            signs.append(samples)
    if not signs:
        hollow = not filled or len(borders) > 1
        if borders[0] == "disc":
            return "ring" if hollow else "disc"
        return "frame" if hollow else "square"
    sign = np.concatenate(signs)
    if borders and _border(sign) == "disc":
        return "target" if borders[0] == "disc" else ""
    return _sign(_stretched(sign))


def _sampled(points: Floats) -> Floats:
    samples: Floats = (points[:-1] + _STEPS * (points[1:] - points[:-1])).reshape(-1, 2)
    return samples


def _stretched(samples: Floats) -> Floats:
    stretched: Floats = (samples - samples.min(axis=0)) / np.fmax(np.ptp(samples, axis=0), 1e-6)
    return stretched


def _border(samples: Floats) -> Outline:
    offsets = _stretched(samples) - 0.5
    radii = np.hypot(*offsets.T)
    if radii.min() < 0.5 - MAX_ROUND_ERROR or not np.bincount((offsets > 0) @ (1, 2), minlength=len(_CORNERS)).all():
        return ""
    if np.abs(offsets).max(axis=1).min() > 0.5 - MAX_CORNER_CUT and _reaches(offsets + 0.5, _CORNERS):
        return "square"
    return "disc" if radii.max() < 0.5 + MAX_ROUND_ERROR else ""


def _sign(samples: Floats) -> Outline:
    falling, rising = _distances(samples, *_CORNERS[:2]), _distances(samples, *_CORNERS[2:])
    if falling.max() < MAX_ARM_REACH / 2:
        return "backslash"
    if rising.max() < MAX_ARM_REACH / 2:
        return "slash"
    if np.minimum(falling, rising).max() < MAX_ARM_REACH * 2 / 3 and _reaches(samples, _CORNERS):
        return "cross"
    return "tick" if _is_tick(samples) else ""


def _is_tick(samples: Floats) -> bool:
    x, y = samples.T
    start, turn, end = samples[x.argmin()], samples[y.argmax()], _CORNERS[3]
    if not TICK_TURN_RANGE[0] < turn[0] < TICK_TURN_RANGE[1] or not _reaches(samples, end[None]):
        return False
    top = y[x < turn[0]].min()
    notched = y[np.abs(x - turn[0]) < 1 / EDGE_SAMPLES / 2].min() > top
    reach = np.minimum(_distances(samples, start, turn), _distances(samples, turn, end)).max()
    return bool(notched and top > MIN_TICK_START and reach < MAX_ARM_REACH)


def _reaches(samples: Floats, corners: Floats) -> bool:
    return bool(np.abs(samples[:, None] - corners).max(axis=2).min(axis=0).max() < MAX_ARM_REACH * 2 / 3)


def _distances(samples: Floats, tail: Floats, head: Floats) -> Floats:
    """How far each point is from a stroke."""
    step = head - tail
    along = ((samples - tail) @ step / (step @ step)).clip(0, 1)
    distances: Floats = np.hypot(*(samples - tail - along[:, None] * step).T)
    return distances
