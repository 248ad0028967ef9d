"""Find the passages that the PDF's bookmarks name."""

from __future__ import annotations

from collections.abc import Sequence

from afpdf.model.evidence import Bookmark
from afpdf.organizer.geometry.measures import MAX_HEAD_LINES, MAX_HEADING_CHARS
from afpdf.organizer.lexicon.punctuation import letters_of
from afpdf.organizer.lexicon.sections import parse_section_number
from afpdf.organizer.types.passage import Passage


class Bookmarks:
    def __init__(self, bookmarks: Sequence[Bookmark]) -> None:
        self._levels = [bookmark.level for bookmark in bookmarks]
        self._indices: dict[tuple[str, int | None], list[int]] = {}  # by key and page
        for index in range(len(bookmarks)):
            self._indices.setdefault((_heading_key(bookmarks[index].title), bookmarks[index].page), []).append(index)
        self._keys = {key for key, _ in self._indices if key}
        self._pages = {page for _, page in self._indices}

    def lists(self, text: str, page: int) -> bool:
        """Whether a bookmark with this title points to a page."""
        return page in self._pages and (_heading_key(text), page) in self._indices

    def match(self, passages: Sequence[Passage]) -> dict[Passage, int]:
        """The passages that bookmarks name, with their levels. A bookmark may point to the page before, or to none."""
        wanted = {place: indices[:] for place, indices in self._indices.items()}
        found = {}
        for passage in reversed(passages) if wanted else ():  # an earlier namesake is often a part of the abstract
            targets = passage.page, None, passage.page - 1
            if self._pages.isdisjoint(targets) or not _could_be_named(passage):
                continue
            key = _heading_key(passage.text)
            if key in self._keys and (left := next(filter(None, (wanted.get((key, page)) for page in targets)), None)):
                found[passage] = self._levels[left.pop()]
        return found


def _heading_key(text: str) -> str:
    """The letters of a heading without its number, for comparing it with a bookmark."""
    number = parse_section_number(text)
    return letters_of((text[len(number.text) :] if number else text).casefold())


def _could_be_named(passage: Passage) -> bool:
    return passage.kind != "entry" and passage.has_at_most(MAX_HEAD_LINES) and len(passage.text) <= MAX_HEADING_CHARS
