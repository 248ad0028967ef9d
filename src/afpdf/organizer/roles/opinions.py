"""Propose the line that opens a judge's own opinion, and tell the names of parties and signers from headings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from afpdf.organizer.geometry.measures import LARGE_TYPE, MAX_HEAD_LINES, MAX_HEADING_CHARS, MAX_INDENT_EM
from afpdf.organizer.lexicon.courts import CAPTION_LINE, OPINION, OVER_NAME, SIDE_ALONE, SIGNATURE_LINE, UNDER_NAME
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.types.passage import Passage


def opinions(body: Body) -> Iterator[Proposal]:
    for index, passage in enumerate(body.passages):
        if opens_opinion(body.passages, index, passage.text):
            yield Proposal(passage, "heading", weigh(SEPARATE_OPINION=True))


def opens_opinion(passages: Sequence[Passage], index: int, text: str) -> bool:
    """Whether a line such as "SMITH, J., dissenting." starts an opinion. A caption with a banner does so itself."""
    passage = passages[index]
    if len(text) > MAX_HEADING_CHARS or not OPINION.fullmatch(text):
        return False
    if not any(other.is_prose for other in passages[index : index + MAX_HEAD_LINES]):
        return False
    above = list(takewhile(lambda x: x.page == passage.page, (passages[at] for at in reversed(range(index)))))
    has_banner = any(other.font.size > LARGE_TYPE * passage.font.size for other in above)
    return not (has_banner and any(CAPTION_LINE.match(other.text) for other in above))


def is_under_signature(passages: Sequence[Passage], index: int) -> bool:
    """Whether a passage is one of the few lines under a signature, which give a name and an office in any language."""
    passage = passages[index]
    for other in reversed(passages[max(index - MAX_HEAD_LINES, 0) : index]):
        if other.page == passage.page and SIGNATURE_LINE.match(other.text):
            return 0 < passage.first.baseline - other.first.baseline < MAX_INDENT_EM * passage.font.size
    return False


def names_party(passages: Sequence[Passage], index: int) -> bool:
    """Whether a passage is a line of a court's caption, or the name of a party or a signer."""
    passage = passages[index]
    before, after = passages[max(index - 1, 0)], passages[min(index + 1, len(passages) - 1)]
    return bool(
        CAPTION_LINE.match(passage.text)
        or SIDE_ALONE.match(passage.text)
        or (after is not passage and after.page == passage.page and UNDER_NAME.match(after.first.text))
        or (before is not passage and before.page == passage.page and OVER_NAME.match(before.last.text))
    )
