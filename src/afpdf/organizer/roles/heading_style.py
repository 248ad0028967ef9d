"""How a heading is set and numbered."""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import attrgetter

from msgspec import Struct

from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.text.line import Span
from afpdf.organizer.text.measures import MAX_MARK_CHARS

# A heading is bold, italic or in a family when this share of its text is, which leaves room for a symbol or a name.
MIN_UNIFORM_SHARE = 0.8
# Sizes are compared in steps of this.
SIZE_STEP_PT = 0.5


NUMBERING = re.compile(
    r"(?P<decimal>(?:[A-Z]\.?)?\d{1,2}(?:\. ?\d{1,2})*)\.?(?: \|)?(?= ?[^\W\d_]| [“\"'(/\\<\d]|$)(?![a-z])"
    r"|(?P<roman>[IVX]{1,5})(?:\.(?= )|\.?$)|(?P<letter>[A-Z])(?:[.)](?= )|\.?$)|(?P<chinese>[一二三四五六七八九十]+、)"
)


_USUAL_NAMES = frozenset((
    "abstract", "introduction", "background", "methods", "materials and methods", "results", "discussion",
    "results and discussion", "conclusion", "conclusions", "acknowledgments", "acknowledgements", "references",
    "bibliography", "contents", "table of contents",
))  # fmt: skip


class Style(Struct, frozen=True, gc=False):
    """How a short passage is set, as far as that can mark a rank."""

    size: float
    bold: bool
    italic: bool
    capitals: bool
    underlined: bool
    rgb: int
    family: str
    run_in: bool


def style_of(passage: Passage) -> Style:
    spans = [span for line in passage.lines for span in line.spans if not span.shift] or passage.first.spans
    letters = [span for span in spans if any(map(str.isalpha, span.text))] or spans
    look = max(letters, key=lambda span: len(span.text)).look
    least = MIN_UNIFORM_SHARE * sum([len(span.text) for span in letters])

    def mostly(has_trait: Callable[[Span], bool]) -> bool:
        return sum([len(span.text) for span in letters if has_trait(span)]) > least

    capitals = _is_in_capitals(passage.text)
    size = max(span.look.size for span in letters) if capitals else look.size
    return Style(
        size=round(size / SIZE_STEP_PT) * SIZE_STEP_PT,
        bold=mostly(attrgetter("look.bold")),
        italic=mostly(attrgetter("look.italic")),
        capitals=capitals,
        underlined=mostly(lambda span: span.underline and not span.link),
        rgb=look.rgb,
        family=look.family if mostly(lambda span: span.look.family == look.family) else "",
        run_in=passage.run_in,
    )


def _is_in_capitals(text: str) -> bool:
    upper, lower = sum(map(str.isupper, text)), sum(map(str.islower, text))
    return upper > MAX_MARK_CHARS and upper / (upper + lower) > MIN_UNIFORM_SHARE


def is_usual_name(text: str) -> bool:
    """Whether a text names one of the sections that scholarly and official writing names alike everywhere."""
    return text.lower() in _USUAL_NAMES


def has_subsection_number(text: str) -> bool:
    number = NUMBERING.match(text)
    return number is not None and "." in (number["decimal"] or "")
