"""Find the passages that the PDF's bookmarks name."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence

from afpdf.model.evidence import Bookmark
from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.roles.heading_style import NUMBERING
from afpdf.organizer.text.measures import MAX_HEAD_LINES, MAX_HEADING_CHARS


def heading_key(text: str) -> str:
    """The letters of a heading without its number, for comparing it with a bookmark."""
    number = NUMBERING.match(text)
    return "".join(filter(str.isalpha, text[number.end() if number else 0 :].casefold()))


def match_bookmarks(passages: Sequence[Passage], bookmarks: Sequence[Bookmark]) -> dict[Passage, int]:
    """The passages that bookmarks name, with their levels. A bookmark may point to the page before, or to none."""
    wanted: dict[tuple[str, int | None], deque[int]] = defaultdict(deque)
    for index, bookmark in enumerate(bookmarks):
        if key := heading_key(bookmark.title):
            wanted[key, bookmark.page].append(index)
    found = {}
    pages = {page for _, page in wanted}
    for passage in passages:
        targets = pages.intersection((None, passage.page, passage.page - 1))
        if targets and _could_be_named(passage):
            key = heading_key(passage.text)
            named = [queue for page in targets if (queue := wanted.get((key, page)))]
            if named:
                found[passage] = bookmarks[min(named, key=lambda queue: queue[0]).popleft()].level
    return found


def _could_be_named(passage: Passage) -> bool:
    return passage.kind != "entry" and passage.has_at_most(MAX_HEAD_LINES) and len(passage.text) <= MAX_HEADING_CHARS
