"""Learn how the document is set: its body style and the line pitch of each size."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.evidence import Page, TextStyle
from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import CLOSE_PITCH_EM, MIN_PROSE_LINE_EM, TINY_TYPE
from afpdf.organizer.lexicon.writing_systems import FIRST_RIGHT_TO_LEFT
from afpdf.organizer.types.line import FontStyle, Line, same_size
from afpdf.organizer.types.sheet import Sheet

# References and notes in small type can outweigh the body, but seldom by more than this factor.
MAX_SMALL_TYPE_FACTOR = 2.5
# From solid setting to generous double spacing.
PITCH_RANGE_EM = (0.85, 2.9)
# Single spacing, for a size that shows no pitch of its own.
USUAL_PITCH_EM = 1.25
# Producers that round positions vary a pitch by this much.
PITCH_JITTER_PT = 0.3
# The last third of a document is where references and appendices are, so its text counts for less.
BACK_MATTER_START = 2 / 3
BACK_MATTER_WEIGHT = 0.5
# Cells and labels decide the body style only where there is next to no running text.
SHORT_LINE_WEIGHT = 0.1
# Type of this size is no small print.
USUAL_BODY_PT = 10.0
# The sturdiest regular faces have stems of up to this width. Bold is thicker than its regular by at least this factor.
MAX_REGULAR_STEM_EM = 0.135
MIN_BOLD_STEM_RATIO = 1.18

_FALLBACK = FontStyle("", "", USUAL_BODY_PT, False, False, False, 0)


class Profile(Struct):
    body: FontStyle
    pitches: dict[float, float]  # size → usual distance between baselines within a paragraph

    def pitch(self, size: float) -> float:
        return self.pitches.get(size) or size * USUAL_PITCH_EM

    @property
    def is_double_spaced(self) -> bool:
        return self.pitch(self.body.size) > CLOSE_PITCH_EM * self.body.size

    def is_body(self, font: FontStyle) -> bool:
        return font.family == self.body.family and same_size(font.size, self.body.size)


def weighed(pages: Sequence[Page]) -> Sequence[Page]:
    """The pages with weight made relative: where most text is bold by its stems alone, only thicker stems are bold."""
    if not any(style.stem_em for page in pages for style in page.styles):
        return pages
    counts: Counter[float] = Counter()
    for style, count in style_counts(pages):
        counts[style.stem_em] += count
    body = max(counts.keys() - {0}, key=lambda stem: (counts[stem], stem), default=0)
    least = MIN_BOLD_STEM_RATIO * body
    if body > MAX_REGULAR_STEM_EM or 2 * sum(n for stem, n in counts.items() if 0 < stem < least) <= counts.total():
        return pages
    return restyled(pages, lambda style: replace(style, bold=False) if 0 < style.stem_em < least else style)


def style_counts(pages: Iterable[Page]) -> Iterator[tuple[TextStyle, int]]:
    """Each style of each page, with the number of its glyphs."""
    for page in pages:
        yield from zip(page.styles, np.bincount(page.glyphs.columns().styles).tolist(), strict=False)


def restyled(pages: Sequence[Page], change: Callable[[TextStyle], TextStyle]) -> list[Page]:
    """A page that keeps its styles stays the same object, so that its early reading still counts."""
    changed = [(page, tuple(map(change, page.styles))) for page in pages]
    return [page if styles == page.styles else replace(page, styles=styles) for page, styles in changed]


def learn_body(sheets: Sequence[Sheet]) -> FontStyle:
    """The style of most running text."""
    weights: dict[FontStyle, float] = defaultdict(float)
    for index, sheet in enumerate(sheets):
        weight = BACK_MATTER_WEIGHT if index / len(sheets) > BACK_MATTER_START else 1.0
        for line in sheet.lines:
            ems = (line.x1 - line.x0) / line.size
            weights[line.font] += weight * (ems if ems >= MIN_PROSE_LINE_EM else ems * SHORT_LINE_WEIGHT)
    return _body_font(weights)


def learn_profile(sheets: Sequence[Sheet], body: FontStyle) -> Profile:
    steps: dict[float, list[float]] = defaultdict(list)
    low, high = PITCH_RANGE_EM
    for sheet in sheets:
        for above, below in pairwise(sheet.lines):
            size, step = above.size, below.baseline - above.baseline
            if low * size <= step <= high * size and size == below.size and _wraps(above, below, step):
                steps[size].append(step)
    return Profile(body, {size: _usual(found) for size, found in steps.items()})


def _wraps(above: Line, below: Line, step: float) -> bool:
    """Whether a line of prose goes on in the next."""
    if (
        above.x1 - above.x0 < MIN_PROSE_LINE_EM * above.size
        or above.text[-1] in ".:;。：；"
        or side_by_side(above, below)
    ):
        return False
    return step < CLOSE_PITCH_EM * above.size or below.text[0].islower() or ord(below.text[0]) >= FIRST_RIGHT_TO_LEFT


def _usual(found: list[float]) -> float:
    """The commonest step, counting those next to it."""
    steps: Counter[float] = Counter()
    for step, count in Counter(found).items():
        steps[round(step, 1)] += count

    def support(step: float) -> tuple[int, int]:
        return sum([count for other, count in steps.items() if abs(other - step) <= PITCH_JITTER_PT]), steps[step]

    return max(steps, key=support)


def _body_font(weights: dict[FontStyle, float]) -> FontStyle:
    if not weights:
        return _FALLBACK
    most = max(weights, key=weights.__getitem__)
    rivals = [
        font
        for font, weight in weights.items()
        if weight * MAX_SMALL_TYPE_FACTOR >= weights[most] and most.size < font.size <= most.size / TINY_TYPE
    ]
    plain = [font for font in rivals if not font.bold and not font.italic and not same_size(font.size, most.size)]
    return max(plain, key=weights.__getitem__) if plain and most.size < USUAL_BODY_PT else most
