"""Find the document's title."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.paragraphs.breaks import ends_sentence
from afpdf.organizer.roles.headings import NUMBERING
from afpdf.organizer.sheets.profile import Profile

# A title is the largest type near the start, but a journal's masthead of a word or two may be larger.
FULL_TITLE_CHARS = 35
MAX_TITLE_CHARS = 400
MAX_CANDIDATES = 60


def find_title(passages: Sequence[Passage], profile: Profile, declared: str) -> int | None:
    """The index of the title, which is marked. `declared` is the title in the PDF's metadata."""
    key = _key(declared)
    scores: dict[int, float] = {}
    first_page = [passage for passage in passages[:MAX_CANDIDATES] if passage.page == passages[0].page]
    sentences = [
        p.first.y0 for p in first_page if profile.is_body(p.look) and p.text.count(" ") > 6 and ends_sentence(p.last)
    ]
    text_top = min(sentences, default=float("inf"))
    for index, passage in enumerate(first_page):
        if passage.label and passage.kind == "heading" and passage.text == passage.label.text and not scores:
            return None  # the file opens with a chapter, and what follows is that chapter's title
        if passage.kind == "paragraph" and passage.first.y0 < text_top and (score := _score(passage, profile, key)):
            scores[index] = score
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    title = passages[best]
    peers = sum(other.look == title.look for other in passages[best + 2 :])
    if title.look.size < 1.5 * profile.body.size and peers > 1 and _key(title.text) != key:
        return None  # the first of the section headings
    title.kind = "title"
    return best


def _score(passage: Passage, profile: Profile, declared: str) -> float:
    text, look, tag = passage.text, passage.look, passage.first.tag
    key = _key(text)
    if not 3 < len(key) <= MAX_TITLE_CHARS or passage.first.turned or passage.label or _is_sentence(passage):
        return 0
    if tag and tag.role == "Title":
        return 100
    ratio = look.size / profile.body.size + 0.15 * (look.bold > profile.body.bold) + 0.05 * text.isupper()
    if ratio < 1.1 or (NUMBERING.match(text) and ratio < 1.8):
        return 0
    named = len(key) > 12 and len(declared) > 12 and (declared.startswith(key) or key.startswith(declared))
    depth = passage.first.y0 / passage.stack.sheet.frame.height
    misplaced = depth > 0.6 or (depth < 0.1 and len(passage.lines) == 1)  # a publisher's mark or a masthead
    return min(ratio, 3) * (0.45 + 0.55 * min(len(text) / FULL_TITLE_CHARS, 1)) * (1 + named) * (1 - 0.3 * misplaced)


def _is_sentence(passage: Passage) -> bool:
    return passage.last.text[-1] == "." and (passage.text[0].islower() or len(passage.text) > MAX_TITLE_CHARS / 2)


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
