"""How a heading is set."""

from __future__ import annotations

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_MARK_CHARS
from afpdf.organizer.types.line import FontStyle, Span
from afpdf.organizer.types.passage import Passage

# A heading is bold, italic or in a family when this share of its text is, which leaves room for a symbol or a name.
MIN_UNIFORM_SHARE = 0.8
# Sizes are compared in steps of this.
SIZE_STEP_PT = 0.5
# The black of a printer's inks comes out with up to this much red, green and blue, of 255.
MAX_BLACK_CHANNEL = 0x28

# A line of text holds about so many characters, and a mere phrase fewer than the second.
LINE_CHARS = 90
MAX_PHRASE_CHARS = 50
# So many headings that are alike show a convention of the document, and no coincidence.
MIN_CONVENTION = 4

_LOWER_CASE = bytes(range(ord("a"), ord("z") + 1))


class Style(Struct, frozen=True, gc=False):
    """How a short passage is set, as far as that can mark a rank."""

    size: float
    bold: bool
    italic: bool
    capitals: bool
    underlined: bool
    rgb: int
    family: str
    run_in: bool = False


def style_of(passage: Passage) -> Style:
    spans = _worded_spans(passage)
    longest = spans[0]
    total = bold = italic = underlined = 0
    for span in spans:
        length = len(span.text)
        if length > len(longest.text):
            longest = span
        total += length
        bold += length * span.font.bold
        italic += length * span.font.italic
        underlined += length * (span.underline and not span.link)
    font, least = longest.font, MIN_UNIFORM_SHARE * total
    one_family = len(spans) == 1 or sum([len(x.text) for x in spans if x.font.family == font.family]) > least
    capitals = _is_in_capitals(passage.text)
    size = max([span.font.size for span in spans]) if capitals else font.size
    return Style(
        size=round(size / SIZE_STEP_PT) * SIZE_STEP_PT,
        bold=bold > least,
        italic=italic > least,
        capitals=capitals,
        underlined=underlined > least,
        rgb=ink_of(font),
        family=font.family if one_family else "",
    )


def ink_of(font: FontStyle) -> int:
    """Its colour, where all that a reader takes for black is black."""
    return font.rgb if max(font.rgb.to_bytes(3)) > MAX_BLACK_CHANNEL else 0


def _worded_spans(passage: Passage) -> list[Span]:
    """The spans that show a passage's style, which scripts, numbers and symbols do only where it has no others."""
    if passage.is_one_line and len(passage.first.spans) == 1:
        return passage.first.spans
    spans = [span for line in passage.lines for span in line.spans if not span.shift] or passage.first.spans
    return [span for span in spans if any(map(str.isalpha, span.text)) and not _is_variable(span)] or spans


def _is_variable(span: Span) -> bool:
    return span.font.italic and len(span.text.strip()) == 1


def _is_in_capitals(text: str) -> bool:
    """Whether a text is in capitals, but for a remark such as "(in millions)" after several words."""
    if (bracket := text.find(" (")) > 0 and text[-1] == ")" and " " in text[:bracket] and text[:bracket].isupper():
        return True
    codes = text.encode()
    if len(codes) - len(codes.translate(None, _LOWER_CASE)) > (1 - MIN_UNIFORM_SHARE) * len(text) + 1:
        return False  # ASCII's lower case alone is too much, and is quick to count
    upper = sum(map(str.isupper, text))
    return upper > MAX_MARK_CHARS and upper / (upper + sum(map(str.islower, text))) > MIN_UNIFORM_SHARE
