"""Decide which passages are headings, style by style."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from msgspec import Struct

from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.paragraphs.breaks import opens_mid_sentence
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.text.line import Look, same_size

MAX_HEADING_LINES = 6
MAX_HEADING_CHARS = 400
# A passage this long is running text, which is what headings stand over.
MIN_PROSE_EM = 48
# How much of a passage's verdict comes from the other passages in its style.
STYLE_WEIGHT = (0.5, 0.65)  # with few such passages, and with many
MIN_ESTABLISHED = 4
THRESHOLD = 2.5

NUMBERING = re.compile(
    r"(?P<decimal>(?:[A-Z]\.?)?\d{1,2}(?:\. ?\d{1,2})*)\.?(?: \|)?(?= ?[^\W\d_]| [“\"'(\d]|$)(?![a-z])"
    r"|(?P<roman>[IVX]{1,5})(?:\.(?= )|\.?$)|(?P<letter>[A-Z])(?:[.)](?= )|\.?$)|(?P<chinese>[一二三四五六七八九十]+、)"
)
# The sections that scholarly and official writing names alike everywhere. An abstract has no subsections.
ABSTRACT = re.compile(r"abstract|summary|resumo|resumen|résumé|zusammenfassung|key ?words:?|摘 ?要", re.IGNORECASE)
_USUAL_NAMES = frozenset(
    [
        "introduction",
        "background",
        "methods",
        "materials and methods",
        "results",
        "discussion",
        "results and discussion",
        "conclusion",
        "conclusions",
        "acknowledgments",
        "acknowledgements",
        "references",
        "bibliography",
        "contents",
        "table of contents",
        "abstract",
    ]
)
_BARE_NUMBER = re.compile(r"(?:[IVX]{1,5}|[A-H]|\d{1,2})\.?")
_DATE = re.compile(r"\d,? (?:\w+ )?(?:19|20)\d\d$")
_NOT_A_HEADING = re.compile(r"@|https?:|www\.|©|\bdoi\b|\.{4}|^\W*$|[=<>] ?\d| = |\d[;:]\d|, [A-Z]\.(?:[A-Z]\.|,| &)")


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
    look: Look = max(letters, key=lambda span: len(span.text)).look
    total = sum(len(span.text) for span in letters)

    def mostly(flags: list[bool]) -> bool:
        return sum(len(span.text) for span, flag in zip(letters, flags, strict=True) if flag) > 0.8 * total

    text = passage.text
    capitals = sum(map(str.isupper, text)) > max(3, 4 * sum(map(str.islower, text)))
    size = max(span.look.size for span in letters) if capitals else look.size
    bold, italic = mostly([span.look.bold for span in letters]), mostly([span.look.italic for span in letters])
    underlined = mostly([span.underline and not span.link for span in letters])
    family = look.family if mostly([span.look.family == look.family for span in letters]) else ""
    return Style(round(size * 2) / 2, bold, italic, capitals, underlined, look.rgb, family, passage.run_in)


def mark_headings(passages: Sequence[Passage], profile: Profile, bookmarked: set[Passage], body_start: int) -> None:
    """`body_start` is the index of the first passage after the title."""
    tagged = _mark_tagged(passages)
    _mark_bare_numbers(passages)
    scores: dict[Style, dict[int, float]] = defaultdict(dict)
    for index, passage in enumerate(passages):
        plain = passage not in bookmarked and _is_plain(passage, profile)
        if passage.kind == "paragraph" and not passage.label and not plain and _could_be_heading(passage):
            style = style_of(passage)
            prominence = _prominence(passage, style, profile, passages[min(index + 1, len(passages) - 1)].look.size)
            if prominence > 0 or passage in bookmarked or passage.first.text.lower() in _USUAL_NAMES:
                scores[style][index] = (
                    prominence + _wording(passage, style, profile) + _setting(passages, index, style, profile)
                )
    front = _front_matter(passages, profile, body_start)
    for members in scores.values():
        inner = [score for index, score in members.items() if index not in front]
        usual = fmean(inner or members.values())
        for index, score in members.items():
            passage = passages[index]
            score += STYLE_WEIGHT[len(members) >= MIN_ESTABLISHED] * (usual - score) + 3 * (passage in bookmarked)
            if index < body_start or (index in front and not _heads_prose(passages, index, bool(inner))):
                continue
            if score >= THRESHOLD + (1.5 if tagged and passage.first.tag and passage.first.tag.role != "H" else 0):
                passage.kind = "heading"


def _mark_tagged(passages: Sequence[Passage]) -> bool:
    """Follow the heading tags that hold no more than a heading. Tells whether the document has such tags."""
    count = 0
    for passage in passages:
        tag = passage.first.tag
        if (
            tag
            and tag.role in ("H", "Title")
            and passage.kind == "paragraph"
            and len(passage.text) <= MAX_HEADING_CHARS
        ):
            passage.kind = "heading"
            count += 1
    return count > 2


def _mark_bare_numbers(passages: Sequence[Passage]) -> None:
    """Opinions and essays head their parts with a centred numeral or letter and no title."""
    for index in reversed(range(len(passages) - 1)):
        passage, following = passages[index : index + 2]
        bare = passage.kind == "paragraph" and _BARE_NUMBER.fullmatch(passage.first.text) and len(passage.lines) == 1
        if (
            bare
            and passage.look.size < 1.5 * following.look.size
            and passage.is_centred
            and (_is_prose(following) or following.kind == "heading")
        ):
            passage.kind = "heading"


def _is_plain(passage: Passage, profile: Profile) -> bool:
    """Whether a passage is a sentence with nothing to set it off, as most are."""
    look, body, text = passage.last.look, profile.body, passage.last.text
    return (
        text[-1] == "."
        and len(passage.lines) > 1
        and look.size <= body.size
        and not (look.bold or look.italic or text.isupper())
    )


def _could_be_heading(passage: Passage) -> bool:
    if len(passage.pieces) > 2 or len(passage.lines) > MAX_HEADING_LINES or passage.first.turned:
        return False
    text = passage.text
    if len(text) > MAX_HEADING_CHARS or (passage.marker and passage.marker.is_bullet) or _NOT_A_HEADING.search(text):
        return False
    if all(span.link and span.link.href for span in passage.first.spans):
        return False
    wordy = sum(map(str.isalpha, text)) >= max(2, 0.3 * len(text)) and text.count("+") < 2
    return wordy and text[-1] not in ",;，；。" and passage.first.spans[0].shift <= 0


def _prominence(passage: Passage, style: Style, profile: Profile, text_size: float) -> float:
    """How far a passage's type sets it apart from the body. Small type is no fault over text as small."""
    body = profile.body
    ratio = 1.0 if same_size(style.size, body.size) else style.size / body.size
    score = (
        min(1.2 + 6 * (ratio - 1), 3.0)
        if ratio > 1
        else -6 * max(0.9 - ratio - 0.15 * (style.capitals or style.size > text_size - 0.3), 0)
    )
    score += 1.0 * passage.is_centred
    score += 2.0 * (style.bold > body.bold) + 1.2 * (style.italic > body.italic) + 1.2 * style.capitals
    score += 2.0 * style.underlined + 1.0 * (style.rgb != body.rgb) + 1.2 * (style.family not in ("", body.family))
    number = NUMBERING.match(passage.first.text)
    if number and "." in (number["decimal"] or ""):
        score += 2.0
    elif (number or passage.marker) and score > 0:
        score += 0.7
    return min(score, 3.5)


def _wording(passage: Passage, style: Style, profile: Profile) -> float:
    text = passage.text[len(passage.marker.text) + 1 :] or "." if passage.marker else passage.text
    score = -2.5 * (text[0].islower() and not text[1:2].isupper()) - min(max(len(text) - 90, 0) / 60, 2.5)
    if text[-1] == "." and (style.size < 1.25 * profile.body.size or len(text) > 90):
        score -= 0.7 if len(text) < 50 else 2.0
    score -= 0.7 * (text[-1] == ":") + 2.5 * (text[0] in "(（[*") + 1.0 * (text[0] in '“"')
    score += 1.5 * (text.lower() in _USUAL_NAMES)
    weights = {span.look.bold for line in passage.lines for span in line.spans if len(span.text) > 3}
    spans = passage.first.spans
    tabbed = any(b.x0 - a.x1 > 2 * style.size for a, b in pairwise(spans[len(spans[0].text) < 9 :]))  # a row of cells
    return score - 1.5 * (len(weights) > 1) - 2.5 * tabbed


def _setting(passages: Sequence[Passage], index: int, style: Style, profile: Profile) -> float:
    """How much a passage stands over text: near what follows and away from what precedes."""
    passage = passages[index]
    after = passages[index + 1 : index + 5]
    if passage.over_float:
        return 0.5
    if not after:
        return -1.5
    score = 0.0
    if _is_prose(after[0]) or after[0].kind == "entry" or (after[0].marker and style_of(after[0]) != style):
        score += 1.0 if after[0].look.size <= 1.05 * max(style.size, profile.body.size) else -1.0
    elif style_of(after[0]) == style and not NUMBERING.match(after[0].text):
        score -= 1.5
    else:
        score += 0.5 if any(_is_prose(other) for other in after[:3]) else 0 if _is_prose(after[-1]) else -0.7
    if opens_mid_sentence(after[0].first) and not after[0].marker and after[0].look.size >= 0.95 * style.size:
        score -= 2.0
    above = _gap(passages[index - 1], passage) if index else None
    below = _gap(passage, after[0])
    leading = profile.pitch(profile.body.size) - profile.body.size
    if above is None:
        return score + 0.3
    if above < leading + 0.15 * profile.body.size:
        return score - (1.0 if leading < 0.6 * profile.body.size else 0.0)
    return score + (-1.0 if below is not None and below > 1.5 * above + 3 else 0.5)


def _gap(upper: Passage, lower: Passage) -> float | None:
    gap = lower.first.y0 - upper.last.y1
    return gap if upper.pieces[-1].stack.sheet is lower.stack.sheet and gap > -lower.first.size else None


def _is_prose(passage: Passage) -> bool:
    return sum([line.x1 - line.x0 for line in passage.lines]) >= MIN_PROSE_EM * passage.first.size


def _front_matter(passages: Sequence[Passage], profile: Profile, body_start: int) -> set[int]:
    """Where names, addresses and dates are set like headings: between title and text, and in small print beside it."""
    front: set[int] = set()
    in_text = False
    for index in range(body_start, len(passages) if body_start else 0):
        passage = passages[index]
        if passage.page > passages[body_start - 1].page:
            break
        in_text |= _is_running_text(passage) and passage.look.size >= 0.88 * profile.body.size
        if not in_text or passage.look.size < 0.88 * profile.body.size:
            front.add(index)
    return front


def _is_running_text(passage: Passage) -> bool:
    words = passage.text.split()
    return (
        _is_prose(passage) and 2 * sum(not word[0].isupper() for word in words) > len(words) and len(passage.lines) > 1
    )


def _heads_prose(passages: Sequence[Passage], index: int, style_recurs: bool) -> bool:
    passage = passages[index]
    text = passage.text
    names = (
        any(span.shift > 0 for line in passage.lines for span in line.spans)
        or text.count(",") > 1
        or " · " in text
        or " . " in text
    )
    if names or _DATE.search(text) or index + 1 == len(passages):
        return False
    following = passages[index + 1]
    if following.first.spans[0].shift > 0 or following.stack.sheet is not passage.stack.sheet:
        return False
    if style_recurs or NUMBERING.match(text) or text.lower() in _USUAL_NAMES:
        return True
    return _is_running_text(following) or following.kind == "entry"
