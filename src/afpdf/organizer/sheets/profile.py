"""Learn how the document is set: its body style and the line pitch of each size."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line, Look, same_size

# A line at least this wide is running text, as opposed to a cell or a label.
MIN_PROSE_WIDTH_EM = 12
# References and notes in small type can outweigh the body, but seldom by more than this factor.
MAX_SMALL_TYPE_FACTOR = 2.5
# From solid setting to generous double spacing.
PITCH_RANGE_EM = (0.85, 2.9)
USUAL_PITCH_EM = 1.25
MIN_DOUBLE_PITCH_EM = 1.7

_FALLBACK = Look("", "", 10.0, False, False, False, 0)


class Profile(Struct):
    body: Look
    pitches: dict[float, float]  # size → usual distance between baselines within a paragraph

    def pitch(self, size: float) -> float:
        return self.pitches.get(size) or size * USUAL_PITCH_EM

    @property
    def is_double_spaced(self) -> bool:
        return self.pitch(self.body.size) > MIN_DOUBLE_PITCH_EM * self.body.size

    def is_body(self, look: Look) -> bool:
        return look.family == self.body.family and same_size(look.size, self.body.size)


def learn_body(sheets: Sequence[Sheet]) -> Look:
    """The style of most running text."""
    weights: dict[Look, float] = defaultdict(float)
    for index, sheet in enumerate(sheets):
        # The back of a document is where references and appendices are.
        weight = 0.5 if 3 * index > 2 * len(sheets) else 1.0
        for line in sheet.lines:
            ems = (line.x1 - line.x0) / line.size
            weights[line.look] += weight * (ems if ems >= MIN_PROSE_WIDTH_EM else ems / 10)
    return _body_look(weights)


def learn_profile(sheets: Sequence[Sheet], body: Look) -> Profile:
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for sheet in sheets:
        for above, below in pairwise(sheet.lines):
            if above.size == below.size and _wraps(above, below):
                steps[above.size][round(below.baseline - above.baseline, 1)] += 1
    return Profile(body, {size: _usual(found) for size, found in steps.items()})


def _wraps(above: Line, below: Line) -> bool:
    low, high = PITCH_RANGE_EM
    size = above.size
    return (
        low * size <= below.baseline - above.baseline <= high * size
        and above.x1 - above.x0 >= MIN_PROSE_WIDTH_EM * size
        and below.x0 < above.x1
        and above.x0 < below.x1
        and above.text[-1] not in ".:;。：；"
        and (below.text[0].islower() or below.text[0] > "\u058f" or below.baseline - above.baseline < 1.6 * size)
    )


def _usual(steps: Counter[float]) -> float:
    """The commonest step, allowing for producers that round positions."""
    return max(steps, key=lambda step: (sum(n for other, n in steps.items() if abs(other - step) <= 0.3), steps[step]))


def _body_look(weights: dict[Look, float]) -> Look:
    if not weights:
        return _FALLBACK
    most = max(weights, key=weights.__getitem__)
    rivals = [
        look
        for look, weight in weights.items()
        if weight * MAX_SMALL_TYPE_FACTOR >= weights[most] and most.size < look.size <= 1.4 * most.size
    ]
    plain = [look for look in rivals if not look.bold and not look.italic and not same_size(look.size, most.size)]
    return max(plain, key=weights.__getitem__) if plain and most.size < 10 else most
