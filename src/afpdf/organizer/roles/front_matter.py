"""Keep names, addresses and dates on the first page from becoming headings."""

from __future__ import annotations

import re
from collections.abc import Sequence

from afpdf.organizer.geometry.measures import SMALL_TYPE
from afpdf.organizer.roles.heading_style import NUMBERING, is_usual_name
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.passage import Passage

_DATE = re.compile(r"\d,? (?:\w+ )?(?:19|20)\d\d$")


def front_matter(passages: Sequence[Passage], profile: Profile, body_start: int) -> set[int]:
    """Where names, addresses and dates are set like headings: between title and text, and in small print beside it."""
    front: set[int] = set()
    in_text = False
    for index in range(body_start, len(passages) if body_start else 0):
        passage = passages[index]
        if passage.page > passages[body_start - 1].page:
            break
        small = passage.font.size < SMALL_TYPE * profile.body.size
        in_text = in_text or (not small and _is_running_text(passage))
        if small or not in_text:
            front.add(index)
    return front


def heads_prose(passages: Sequence[Passage], index: int, *, style_recurs: bool) -> bool:
    """Whether a passage of the front matter is a heading after all, as that of an abstract is."""
    passage = passages[index]
    text = passage.text
    if _lists_names(passage) or _DATE.search(text) or index + 1 == len(passages):
        return False
    following = passages[index + 1]
    if following.first.spans[0].shift > 0 or following.stack.sheet is not passage.stack.sheet:
        return False
    if NUMBERING.match(text) or is_usual_name(text) or (style_recurs and not passage.font.italic):
        return True
    if style_recurs:  # addresses may share the italics of a subheading, but no text follows them
        return (
            any(other.is_prose or other.marker for other in passages[index + 1 : index + 3]) and not passage.is_centred
        )
    return _is_running_text(following) or following.kind == "entry"


def _lists_names(passage: Passage) -> bool:
    text = passage.text
    has_calls = any(span.shift > 0 for line in passage.lines for span in line.spans)
    return has_calls or text.count(",") > 1 or " · " in text or " . " in text


def _is_running_text(passage: Passage) -> bool:
    """Whether a passage is prose, and not a long row of names, most of which have capitals."""
    if passage.is_one_line or not passage.is_prose:
        return False
    words = passage.text.split()
    return 2 * sum([not word[0].isupper() for word in words]) > len(words)
