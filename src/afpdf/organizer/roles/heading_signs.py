"""The signs that a short passage is a heading: its type, its wording and its place among the text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    CLOSE_PITCH_EM,
    LARGE_TYPE,
    LARGER_TYPE,
    MAX_COMPARED,
    MAX_HEAD_LINES,
    MAX_INDENT_EM,
    MAX_MARK_CHARS,
    MAX_NUMBER_CHARS,
    MAX_RAG_EM,
    MIN_INSET_EM,
    SLACK_PT,
    SMALL_TYPE,
    SMALLER_TYPE,
)
from afpdf.organizer.lexicon.punctuation import LINKING_WORDS, letters_of, opens_mid_sentence
from afpdf.organizer.lexicon.sections import (
    has_subsection_number,
    is_usual_name,
    lists_keywords,
    names_contents,
    parse_section_number,
)
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.heading_style import LINE_CHARS, MAX_PHRASE_CHARS, Style, ink_of, style_of
from afpdf.organizer.roles.weights import Signs, total, weigh
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import FontStyle, Span, same_size
from afpdf.organizer.types.passage import Passage

# Type alone scores no more than this, since a pull quote or a cover stands out too.
MAX_TYPE_SCORE = 3.5
# A heading is no small print. In capitals, or over text as small, it is set down to this ratio to the body.
MIN_EXCUSED_SIZE_RATIO = 0.75
# With fewer letters than this share, a line is likely numbers or a formula.
MIN_LETTER_SHARE = 0.3
# A gap this wide after its number is a tab between cells.
MIN_CELL_GAP_EM = 2
# Subheadings and a line or two may stand between a heading and its prose, up to so many passages.
MAX_PASSAGES_TO_PROSE = 3
# White space above a heading exceeds the leading by this much.
MIN_SPACE_ABOVE_EM = 0.15
# A heading is nearer to its own text, so it never has this many times as much space below as above.
MAX_SPACE_BELOW_RATIO = 2
# With more characters than this, a phrase before a colon is no label but the start of a sentence.
MAX_TERM_CHARS = 35

_ADDRESS = re.compile(r"@|https?:|www\.|©|\bdoi\b|, [A-Z]{2} \d{5}\b")
_NOTATION = re.compile(r"[=<>] ?\d| = |\w=\w|\d:\d|\+.*\+|[→⊢]")
_CITATION = re.compile(r"\d;\d|, [A-Z]\.(?:[A-Z]\.|,| &)")


def type_signs(passage: Passage, style: Style, body: FontStyle, following_size: float) -> Signs:
    """What sets a passage's type apart from the body."""
    size = _size(style, body, following_size)
    signs = weigh(
        LARGER=size > 0,
        SIZE=size,
        CENTRED=passage.is_centred and (size > 0 or style.bold or style.capitals or _is_clearly_centred(passage)),
        BOLD=style.bold and not body.bold,
        ITALIC=style.italic and not body.italic,
        CAPITALS=style.capitals,
        UNDERLINED=style.underlined,
        OTHER_COLOUR=style.rgb != ink_of(body),
        OTHER_FAMILY=style.family not in ("", body.family),
    )
    if has_subsection_number(passage.first.text):
        signs += weigh(SUBSECTION_NUMBER=True)
    return signs and signs + weigh(EXCESS_OF_TYPE=max(total(signs) - MAX_TYPE_SCORE, 0))


def text_size_below(passages: Sequence[Passage], index: int) -> float | None:
    """The size of what follows a passage, if text is near. Over the ticks of a chart, small type has no excuse."""
    after = passages[index + 1 : index + 2 + MAX_PASSAGES_TO_PROSE]
    return (
        after[0].font.size
        if any(x.is_prose or x.marker or x.font.size >= passages[index].font.size for x in after)
        else None
    )


def _is_clearly_centred(passage: Passage) -> bool:
    """An indented line of plain text that stops just short of the margin is centred by chance."""
    return passage.last.x0 - passage.pieces[-1].margins.left > MAX_INDENT_EM * passage.last.size


def _size(style: Style, body: FontStyle, following_size: float) -> float:
    """How much larger than the body a style is, or how much smaller than headings are, in body sizes."""
    if same_size(style.size, body.size):
        return 0.0
    ratio = style.size / body.size
    if ratio > 1:
        return ratio - 1
    excused = style.capitals or style.size > following_size or same_size(style.size, following_size)
    return min(ratio - (MIN_EXCUSED_SIZE_RATIO if excused else SMALL_TYPE), 0)


def wording_signs(passage: Passage, style: Style, body: FontStyle) -> Signs:
    """What makes a passage read like a heading, or like a sentence, a remark or a row of a table."""
    text = (passage.text[len(passage.marker.text) + 1 :] or ".") if passage.marker else passage.text
    excess = max(len(text) / LINE_CHARS - 1, 0)
    stopped = text[-1] == "." and (excess > 0 or style.size < LARGE_TYPE * body.size)
    weights = {span.font.bold for line in passage.lines for span in line.spans if len(span.text) > MAX_MARK_CHARS}
    return weigh(
        USUAL_NAME=is_usual_name(text),
        LOWER_CASE_START=text[0].islower() and not text[1:2].isupper(),
        BRACKET_OR_STAR=text[0] in "(（[*",
        EXCESS_LENGTH=excess,
        FULL_STOP_AFTER_PHRASE=stopped and len(text) < MAX_PHRASE_CHARS,
        FULL_STOP_AFTER_SENTENCE=stopped and len(text) >= MAX_PHRASE_CHARS,
        COLON=text[-1] == ":",
        PARTLY_BOLD=len(weights) > 1,
        ROW_OF_CELLS=_is_tabbed(passage.first.spans, style.size),
    )


def _is_tabbed(spans: list[Span], size: float) -> bool:
    first = spans[0].text
    is_word = first.isalpha() and len(first) > MAX_MARK_CHARS and not first.isupper()
    after_number = spans[1:] if len(first) <= MAX_NUMBER_CHARS and not is_word else spans
    return any(right.x0 - left.x1 > MIN_CELL_GAP_EM * size for left, right in pairwise(after_number))


def rare_wording_signs(passage: Passage) -> Signs:
    text = passage.text
    letters, words = len(letters_of(text)), text[len(passage.marker.text) + 1 :] if passage.marker else text
    return weigh(
        NOTATION=bool(_NOTATION.search(text) or passage.first.spans[0].formula),
        FEW_LETTERS=letters <= 1 or letters < MIN_LETTER_SHARE * len(words),
        ADDRESS=bool(_ADDRESS.search(text)) or _is_link(passage),
        CITATION=bool(_CITATION.search(text)),
        KEYWORD_LIST=lists_keywords(text),
        OPEN_END=text[-1] in ",;，；。" or "...." in text or text.endswith(LINKING_WORDS),
    )


def _is_link(passage: Passage) -> bool:
    """Whether a passage leads out of the document, or to its contents. Other headings may link back to those."""
    return all(span.link and (span.link.href or names_contents(passage.text)) for span in passage.first.spans)


def place_signs(body: Body, index: int, style: Style) -> Signs:
    """What shows that a passage stands over text: near what follows and away from what precedes."""
    passages, passage = body.passages, body.passages[index]
    after = passages[index + 1 : index + 2 + MAX_PASSAGES_TO_PROSE]
    if passage in body.over_floats:
        is_foreign = style.family != body.profile.body.family and not parse_section_number(passage.text)
        return weigh(
            OVER_FLOAT=True, TITLE_OF_CHART=is_foreign and _is_inset_over_figure(passage, body.over_floats[passage])
        )
    if not after:
        return weigh(OVER_NOTHING=True)
    following = after[0]
    goes_on = opens_mid_sentence(following.first) and not following.marker
    above = _gap(passages[index - 1], passage) if index else None
    leads_in = passage.text[-1] == ":" and len(passage.text) > MAX_TERM_CHARS and following.marker is not None
    return (
        _what_follows(passage, after, style, body)
        + weigh(OVER_REST_OF_SENTENCE=goes_on and following.font.size >= SMALLER_TYPE * style.size)
        + weigh(AMONG_ITEMS=_is_among_items(passages, index, style), RULED=_is_ruled(passage, following))
        + weigh(
            LEADS_INTO_LIST=leads_in,
            PART_OF_TEXT_ABOVE=above is not None and _leads_up_to(passages[index - 1], passage, above),
        )
        + _white_space(above, _gap(passage, following), body.profile)
    )


def _leads_up_to(upper: Passage, passage: Passage, gap: float) -> bool:
    """Whether a sentence introduces a passage, or the passage is the last line of a paragraph in its type."""
    if upper.text[-1] == ":":
        is_close = gap < BLANK_LINE_EM * passage.font.size
        return is_close and len(upper.text) > MAX_TERM_CHARS and not passage.font.bold and not passage.marker
    return upper.font == passage.font and not upper.has_at_most(MAX_HEAD_LINES) and gap < passage.font.size / 2


def is_kicker(passage: Passage, heading: Passage) -> bool:
    """Whether a line stands right over a much larger heading, and no number or colon shows that it opens a section."""
    is_over = heading.font.size > LARGE_TYPE * passage.font.size and _gap(passage, heading) is not None
    is_numbered = is_over and (parse_section_number(passage.text) or parse_section_number(heading.text))
    return is_over and not is_numbered and passage.text[-1] != ":"


def is_set_in(lower: Passage, upper: Passage) -> bool:
    """Whether a passage is indented under another, or starts at the same indent in a style of its own."""
    step, em = lower.first.x0 - upper.first.x0, upper.font.size
    if _gap(upper, lower) is None or upper.is_centred or lower.font.size > em:
        return False
    return MIN_INSET_EM * em < step < MAX_INDENT_EM * em or (
        abs(step) < SLACK_PT and style_of(lower) != style_of(upper)
    )


def _is_ruled(passage: Passage, following: Passage) -> bool:
    """Whether a rule runs on across the column, between a passage and the text close below."""
    line, rules = passage.last, passage.last_stack.sheet.rules
    if len(rules) > MAX_COMPARED or not 0 < following.first.y0 - line.y1 < BLANK_LINE_EM * line.size:
        return False
    right = line.x1 + MAX_RAG_EM * line.size
    boxes = (rule.box for rule in rules)
    return any(
        line.baseline < x.y0 < following.first.y0 and abs(x.x0 - line.x0) < line.size and x.x1 > right for x in boxes
    )


def _is_inset_over_figure(passage: Passage, item: Float | None) -> bool:
    if item is None or item.caption is None or item.caption.caption != "figure":
        return False
    return passage.first.x0 > item.box.x0 + MAX_INDENT_EM * passage.font.size


def _is_among_items(passages: Sequence[Passage], index: int, style: Style) -> bool:
    """Whether a numbered passage counts on into the next, which is set otherwise: one item of a list is emphasised."""
    marker, following = passages[index].marker, passages[index + 1]
    return bool(marker and following.marker and following.marker.succeeds(marker) and style_of(following) != style)


def _what_follows(passage: Passage, after: Sequence[Passage], style: Style, body: Body) -> Signs:
    following = after[0]
    is_text = following.is_prose or following.kind == "entry"
    alike = not is_text and style_of(following) == style
    if is_text or (following.marker and following not in body.labels and not alike):
        larger = following.font.size > LARGER_TYPE * max(style.size, body.profile.body.size)
        return weigh(OVER_TEXT=not larger)
    near = any(other.is_prose for other in after[:MAX_PASSAGES_TO_PROSE])
    if alike and not parse_section_number(following.text):
        is_above = following in body.labels or parse_section_number(passage.text) or is_set_in(following, passage)
        if not (near and is_above):
            return weigh(OVER_ITS_LIKE=True)
    return weigh(PROSE_NEAR=near, NO_PROSE_NEAR=not near and not after[-1].is_prose)


def _white_space(above: float | None, below: float | None, profile: Profile) -> Signs:
    if above is None:
        return weigh(TOP_OF_COLUMN=True)
    em = profile.body.size
    pitch = profile.pitch(em)
    if above < pitch - em + MIN_SPACE_ABOVE_EM * em:
        return weigh(NO_SPACE_ABOVE=pitch < CLOSE_PITCH_EM * em)  # text with wide leading needs no more
    more_below = below is not None and below > MAX_SPACE_BELOW_RATIO * above
    return weigh(MORE_SPACE_BELOW=more_below, SPACE_ABOVE=not more_below)


def _gap(upper: Passage, lower: Passage) -> float | None:
    """The white space between two passages, if one lies below the other."""
    gap = lower.first.y0 - upper.last.y1
    return gap if upper.last_stack.sheet is lower.stack.sheet and gap > -lower.first.size else None
