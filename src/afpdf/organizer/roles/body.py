"""What every finder may know about the document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from msgspec import Struct

from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.roles.bookmarks import Bookmarks
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.passage import Passage


class Body(Struct, frozen=True):
    passages: Sequence[Passage]  # in reading order, without captions and footnotes
    start: int  # the index of the first passage after the title
    labels: Mapping[Passage, Marker]  # of the passages that open a legal division or provision
    titled: Set[Passage]  # those of them that hold a title or nothing after the label
    over_floats: Set[Passage]  # those that stand right above a figure or table
    bookmarks: Bookmarks
    profile: Profile

    def is_unlabelled_text(self, passage: Passage) -> bool:
        return passage.kind == "paragraph" and passage not in self.labels
