"""The opening of a paper, and how its passages lie to each other."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, takewhile

from msgspec import Struct

from afpdf.organizer.geometry.measures import MAX_COMPARED
from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL, ABSTRACT_PART, ARXIV_ID, DOI, KEYWORDS_LABEL
from afpdf.organizer.lexicon.sections import is_usual_name, parse_section_number
from afpdf.organizer.roles.body import Body
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import box_of
from afpdf.organizer.types.passage import Passage

# A title page or a long list of authors may push the abstract to the third page.
MAX_FRONT_PAGES = 3


class Opening(Struct, frozen=True):
    passages: Sequence[Passage]  # of the first pages, in reading order, with the footnotes last
    title: Passage | None
    page: int  # that of the title
    is_labelled: bool  # it has an abstract or keywords under that name
    profile: Profile

    @property
    def first_page(self) -> list[Passage]:
        """The passages beside and under the title. No title page has more than can be compared one by one."""
        page = (x for x in self.passages if x.page == self.page and x is not self.title and x.kind != "entry")
        return list(islice(page, MAX_COMPARED))


def read_opening(body: Body) -> Opening | None:
    """None unless a label, an identifier or a list of references shows that the document may be a paper."""
    if not body.passages or not body.first_page:
        return None
    title = body.passages[body.start - 1] if body.start else None
    page = (title or body.passages[0]).page
    passages: list[Passage] = []
    for group in (body.passages, body.footnotes):
        passages += takewhile(lambda passage: passage.page < page + MAX_FRONT_PAGES, group)
    is_labelled = any(map(has_label, passages)) or _has_structured_abstract(passages, page)
    printed = body.first_page.glyphs.text
    if not (is_labelled or body.references or DOI.search(printed) or ARXIV_ID.search(printed)):
        return None
    return Opening(passages, title, page, is_labelled, body.profile)


def _has_structured_abstract(passages: Sequence[Passage], page: int) -> bool:
    parts = [x.text for x in passages if x.page == page and not x.is_one_line and ABSTRACT_PART.match(x.text)]
    return len(parts) > 2 and any(text.startswith(("Result", "RESULT")) for text in parts)


def has_label(passage: Passage) -> bool:
    text = passage.text
    if text[0].islower() and not passage.is_one_line:
        return False
    label = ABSTRACT_LABEL.match(text)
    return not label["weak"] if label else bool(KEYWORDS_LABEL.match(text))


def opens_section(passage: Passage) -> bool:
    """Whether a passage has the number or the name of a first section."""
    number = parse_section_number(passage.text.removeprefix("§"))
    if not passage.has_at_most(2) or passage.kind != "paragraph" or passage.first.spans[0].shift > 0:
        return False
    return is_usual_name(passage.text.rstrip(":.")) or bool(
        number and number.could_be_first and "," not in passage.text
    )


def gap_em(upper: Passage, lower: Passage) -> float | None:
    """The space between two passages, if one stands under the other."""
    above, below = box_of(upper.pieces[-1].lines), box_of(lower.pieces[0].lines)
    if upper.last_stack.sheet is not lower.stack.sheet or lower.first.baseline <= upper.last.baseline:
        return None
    return (below.y0 - above.y1) / lower.first.size if below.x0 < above.x1 and above.x0 < below.x1 else None


def is_close_under(upper: Passage, lower: Passage, reach_em: float) -> bool:
    gap = gap_em(upper, lower)
    return gap is not None and gap < reach_em
