"""Weigh the signs that a short passage is a heading: its type, its wording and its place among the text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from afpdf.organizer.geometry.measures import LARGE_TYPE, LARGER_TYPE, MAX_MARK_CHARS, MAX_NUMBER_CHARS, SMALLER_TYPE
from afpdf.organizer.lexicon.punctuation import opens_mid_sentence
from afpdf.organizer.roles.heading_style import NUMBERING, Style, has_subsection_number, is_usual_name, style_of
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import FontStyle, Span, same_size
from afpdf.organizer.types.passage import Passage

# A heading is seldom longer than a line of text. Up to the second, one with a full stop may still be a mere phrase.
LONG_HEADING_CHARS = 90
MAX_PHRASE_CHARS = 50
# Headings are set down to this ratio to the body, and the second in capitals or over text as small.
MIN_HEADING_SIZE_RATIO = 0.9
MIN_EXCUSED_SIZE_RATIO = 0.75
# A style's size is rounded, and may fall this far short of the text's.
SIZE_SLACK_PT = 0.3
# A gap this wide after its number is a tab between cells.
MIN_CELL_GAP_EM = 2
# Subheadings and a line or two may stand between a heading and its prose, up to so many passages.
MAX_PASSAGES_TO_PROSE = 3
# White space above a heading exceeds the leading by this much, unless the leading is as wide as the second.
MIN_SPACE_ABOVE_EM = 0.15
MIN_WIDE_LEADING_EM = 0.6
# The space below it is no larger than that above, give or take this ratio and a few points.
MAX_SPACE_BELOW_RATIO = 1.5
SPACE_SLACK_PT = 3


class HeadingSign:
    """The weights, which add up to a passage's score. `ENOUGH` makes a heading."""

    ENOUGH = 2.5
    BOOKMARKED = 3.0
    TAGGED_AS_TEXT = -1.5  # in a document that tags its headings

    # Type, as against the body's.
    LARGER = 1.2
    PER_BODY_SIZE = 6.0  # larger, or smaller than headings are
    MOST_FOR_SIZE = 3.0
    CENTRED = 1.0
    BOLD = 2.0
    ITALIC = 1.2
    CAPITALS = 1.2
    UNDERLINED = 2.0
    OTHER_COLOUR = 1.0
    OTHER_FAMILY = 1.2
    SUBSECTION_NUMBER = 2.0
    OTHER_NUMBER = 0.7  # only along with some other sign of type
    MOST_FOR_TYPE = 3.5

    # Wording.
    USUAL_NAME = 1.5
    LOWER_CASE_START = -2.5
    BRACKET_OR_STAR = -2.5
    QUOTATION_MARK = -1.0
    PER_EXCESS_CHAR = -1 / 60
    MOST_FOR_LENGTH = -2.5
    FULL_STOP_AFTER_PHRASE = -0.7
    FULL_STOP_AFTER_SENTENCE = -2.0
    COLON = -0.7
    PARTLY_BOLD = -1.5
    ROW_OF_CELLS = -2.5

    # What follows.
    OVER_TEXT = 1.0
    OVER_LARGER_TEXT = -1.0
    OVER_FLOAT = 0.5
    OVER_ITS_LIKE = -1.5
    OVER_NOTHING = -1.5
    OVER_REST_OF_SENTENCE = -2.0
    PROSE_NEAR = 0.5
    NO_PROSE_NEAR = -0.7

    # White space.
    TOP_OF_COLUMN = 0.3
    SPACE_ABOVE = 0.5
    NO_SPACE_ABOVE = -1.0
    MORE_SPACE_BELOW = -1.0


def _total(*signs: tuple[bool, float]) -> float:
    return sum([weight for present, weight in signs if present])


def prominence(passage: Passage, style: Style, body: FontStyle, following_size: float) -> float:
    """How far a passage's type sets it apart from the body."""
    score = _size(style, body, following_size) + _total(
        (passage.is_centred, HeadingSign.CENTRED),
        (style.bold and not body.bold, HeadingSign.BOLD),
        (style.italic and not body.italic, HeadingSign.ITALIC),
        (style.capitals, HeadingSign.CAPITALS),
        (style.underlined, HeadingSign.UNDERLINED),
        (style.rgb != body.rgb, HeadingSign.OTHER_COLOUR),
        (style.family not in ("", body.family), HeadingSign.OTHER_FAMILY),
    )
    if has_subsection_number(passage.first.text):
        score += HeadingSign.SUBSECTION_NUMBER
    elif score > 0 and (passage.marker or NUMBERING.match(passage.first.text)):
        score += HeadingSign.OTHER_NUMBER
    return min(score, HeadingSign.MOST_FOR_TYPE)


def _size(style: Style, body: FontStyle, following_size: float) -> float:
    if same_size(style.size, body.size):
        return 0.0
    ratio = style.size / body.size
    if ratio > 1:
        return min(HeadingSign.LARGER + HeadingSign.PER_BODY_SIZE * (ratio - 1), HeadingSign.MOST_FOR_SIZE)
    excused = style.capitals or style.size > following_size - SIZE_SLACK_PT
    return HeadingSign.PER_BODY_SIZE * min(ratio - (MIN_EXCUSED_SIZE_RATIO if excused else MIN_HEADING_SIZE_RATIO), 0)


def phrasing(passage: Passage, style: Style, body: FontStyle) -> float:
    """How much a passage reads like a heading, and not like a sentence, a remark or a row of a table."""
    text = (passage.text[len(passage.marker.text) + 1 :] or ".") if passage.marker else passage.text
    excess = max(len(text) - LONG_HEADING_CHARS, 0)
    stopped = text[-1] == "." and (excess > 0 or style.size < LARGE_TYPE * body.size)
    weights = {span.font.bold for line in passage.lines for span in line.spans if len(span.text) > MAX_MARK_CHARS}
    return max(excess * HeadingSign.PER_EXCESS_CHAR, HeadingSign.MOST_FOR_LENGTH) + _total(
        (is_usual_name(text), HeadingSign.USUAL_NAME),
        (text[0].islower() and not text[1:2].isupper(), HeadingSign.LOWER_CASE_START),
        (text[0] in "(（[*", HeadingSign.BRACKET_OR_STAR),
        (text[0] in '“"', HeadingSign.QUOTATION_MARK),
        (
            stopped,
            HeadingSign.FULL_STOP_AFTER_PHRASE
            if len(text) < MAX_PHRASE_CHARS
            else HeadingSign.FULL_STOP_AFTER_SENTENCE,
        ),
        (text[-1] == ":", HeadingSign.COLON),
        (len(weights) > 1, HeadingSign.PARTLY_BOLD),
        (_is_tabbed(passage.first.spans, style.size), HeadingSign.ROW_OF_CELLS),
    )


def _is_tabbed(spans: list[Span], size: float) -> bool:
    after_number = spans[1:] if len(spans[0].text) <= MAX_NUMBER_CHARS else spans
    return any(right.x0 - left.x1 > MIN_CELL_GAP_EM * size for left, right in pairwise(after_number))


def setting(passages: Sequence[Passage], index: int, style: Style, profile: Profile) -> float:
    """How much a passage stands over text: near what follows and away from what precedes."""
    passage = passages[index]
    after = passages[index + 1 : index + 2 + MAX_PASSAGES_TO_PROSE]
    if passage.over_float:
        return HeadingSign.OVER_FLOAT
    if not after:
        return HeadingSign.OVER_NOTHING
    following = after[0]
    score = _what_follows(after, style, profile.body)
    if (
        opens_mid_sentence(following.first)
        and not following.marker
        and following.font.size >= SMALLER_TYPE * style.size
    ):
        score += HeadingSign.OVER_REST_OF_SENTENCE
    above = _gap(passages[index - 1], passage) if index else None
    return score + _white_space(above, _gap(passage, following), profile)


def _what_follows(after: Sequence[Passage], style: Style, body: FontStyle) -> float:
    following = after[0]
    is_text = following.is_prose or following.kind == "entry"
    alike = not is_text and style_of(following) == style
    if is_text or (following.marker and not alike):
        larger = following.font.size > LARGER_TYPE * max(style.size, body.size)
        return HeadingSign.OVER_LARGER_TEXT if larger else HeadingSign.OVER_TEXT
    if alike and not NUMBERING.match(following.text):
        return HeadingSign.OVER_ITS_LIKE
    if any(other.is_prose for other in after[:MAX_PASSAGES_TO_PROSE]):
        return HeadingSign.PROSE_NEAR
    return 0.0 if after[-1].is_prose else HeadingSign.NO_PROSE_NEAR


def _white_space(above: float | None, below: float | None, profile: Profile) -> float:
    if above is None:
        return HeadingSign.TOP_OF_COLUMN
    em = profile.body.size
    leading = profile.pitch(em) - em
    if above < leading + MIN_SPACE_ABOVE_EM * em:
        return HeadingSign.NO_SPACE_ABOVE if leading < MIN_WIDE_LEADING_EM * em else 0.0
    if below is not None and below > MAX_SPACE_BELOW_RATIO * above + SPACE_SLACK_PT:
        return HeadingSign.MORE_SPACE_BELOW
    return HeadingSign.SPACE_ABOVE


def _gap(upper: Passage, lower: Passage) -> float | None:
    """The white space between two passages, if one lies below the other."""
    gap = lower.first.y0 - upper.last.y1
    return gap if upper.last_stack.sheet is lower.stack.sheet and gap > -lower.first.size else None
