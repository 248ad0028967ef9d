"""The signs that a line on the first page is a name, an address or a date, though it is set like a heading."""

from __future__ import annotations

import re
from collections.abc import Sequence

from afpdf.organizer.geometry.measures import SMALL_TYPE
from afpdf.organizer.lexicon.sections import is_usual_name, parse_section_number
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.panels import is_mostly_short_lines, panel_heads
from afpdf.organizer.roles.weights import Signs, weigh
from afpdf.organizer.types.passage import Passage

_DATE = re.compile(r"\d,? (?:\w+ )?(?:19|20)\d\d$")


def front_matter(body: Body) -> set[int]:
    """Where names, addresses and dates are set like headings: between title and text, and in small print beside it."""
    passages = body.passages
    front: set[int] = set()
    in_text = False
    for index in range(body.start, len(passages) if body.start else 0):
        passage = passages[index]
        if passage.page > passages[body.start - 1].page:
            break
        small = passage.font.size < SMALL_TYPE * body.profile.body.size
        in_text = in_text or (not small and is_running_text(passage))
        if small or not in_text:
            front.add(index)
    return front - panel_heads(body) if front and is_mostly_short_lines(body) else front


def front_matter_signs(passages: Sequence[Passage], index: int, *, style_recurs: bool) -> Signs:
    passage = passages[index]
    return weigh(
        FRONT_MATTER=not _heads_prose(passages, index, style_recurs=style_recurs),
        NAMES_OR_DATE=_lists_names(passage) or bool(_DATE.search(passage.text)),
    )


def _heads_prose(passages: Sequence[Passage], index: int, *, style_recurs: bool) -> bool:
    """Whether a passage of the front matter is a heading after all, as that of an abstract is."""
    passage = passages[index]
    text = passage.text
    if index + 1 == len(passages):
        return False
    following = passages[index + 1]
    if following.first.spans[0].shift > 0 or following.stack.sheet is not passage.stack.sheet:
        return False
    if parse_section_number(text) or is_usual_name(text) or (style_recurs and not passage.font.italic):
        return True
    if style_recurs:  # addresses may share the italics of a subheading, but no text follows them
        return (
            any(other.is_prose or other.marker for other in passages[index + 1 : index + 3]) and not passage.is_centred
        )
    return is_running_text(following) or following.kind == "entry"


def _lists_names(passage: Passage) -> bool:
    text = passage.text
    has_calls = any(span.shift > 0 for line in passage.lines for span in line.spans)
    return has_calls or text.count(",") > 1 or " · " in text or " . " in text


def is_running_text(passage: Passage) -> bool:
    """Whether a passage is prose, and not a long row of names, most of which have capitals."""
    if passage.is_one_line or not passage.is_prose:
        return False
    words = passage.text.split()
    return 2 * sum([not word[0].isupper() for word in words]) > len(words)
