"""Find the titles of the panels and sections of a slide, a brochure or a résumé, which have little prose under them."""

from __future__ import annotations

from collections import Counter, defaultdict

from afpdf.organizer.geometry.boxes import misalignment, side_by_side
from afpdf.organizer.geometry.measures import LARGE_TYPE, MAX_INDENT_EM, MAX_TAB_EM, MOST, SMALLER_TYPE
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.heading_style import MIN_CONVENTION
from afpdf.organizer.types.line import FontStyle
from afpdf.organizer.types.passage import Passage


def panel_heads(body: Body) -> set[int]:
    """The indexes of the passages on the title's page that each open a block of text, in a type that others share."""
    passages, least = body.passages, SMALLER_TYPE * body.profile.body.size
    heads: dict[FontStyle, list[int]] = defaultdict(list)
    for index in range(len(passages) - 1 if body.start else 0):
        passage, following = passages[index : index + 2]
        if following.page > passages[body.start - 1].page:
            break
        if passage.font.size >= least and (passage in body.over_floats or _stands_over(passage, following)):
            heads[passage.font].append(index)
    return {index for alike in heads.values() if len(alike) > 1 for index in alike}


def heads_beside_title(body: Body) -> set[int]:
    """The panel heads that are read before the title only because their column is, as in a sidebar or a brochure."""
    if body.start < 2:
        return set()
    title = body.passages[body.start - 1].stack.box
    return {at for at in panel_heads(body) if at < body.start and side_by_side(body.passages[at].stack.box, title)}


def _stands_over(passage: Passage, following: Passage) -> bool:
    """Whether a passage is ranged left over text in another type, which may hang in a margin. Names are centred."""
    above, line = passage.last, following.first
    is_close = 0 < line.baseline - above.baseline < MAX_INDENT_EM * above.size
    is_ranged = misalignment(above, line) < MAX_TAB_EM * line.size and not following.is_centred
    return is_close and is_ranged and passage.font != following.font


def is_mostly_short_lines(body: Body) -> bool:
    """Whether little of a document is running text, so that its start is no run of names and addresses."""
    prose = sum([len(passage.text) for passage in body.passages if not passage.has_at_most(2)])
    return prose < MOST * sum([len(passage.text) for passage in body.passages])


def type_of_bullets(body: Body) -> FontStyle | None:
    """The regular type of most bullet points, where it is larger than the body. On slides it is plain text too."""
    fonts = Counter(passage.font for passage in body.passages if passage.marker and passage.marker.is_bullet)
    font, count = fonts.most_common(1)[0] if fonts else (body.profile.body, 0)
    return (
        font if count >= MIN_CONVENTION and font.size > LARGE_TYPE * body.profile.body.size and not font.bold else None
    )
