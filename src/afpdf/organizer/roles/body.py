"""What every finder may know about the document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from msgspec import Struct

from afpdf.model.evidence import Page
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.roles.bookmarks import Bookmarks
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Passage


class Clause(Struct, frozen=True):
    number: Marker
    count: int  # whole numbers that count on from each other share one above 0
    titled: bool  # it holds a title and no more


class Body(Struct, frozen=True):
    passages: Sequence[Passage]  # in reading order, without captions and footnotes
    start: int  # the index of the first passage after the title
    labels: Mapping[Passage, Marker]  # of the passages that open a legal division or provision
    titled: Set[Passage]  # those of them that hold a title or nothing after the label
    clauses: Mapping[Passage, Clause]  # the passages whose bare number opens a section
    over_floats: Mapping[Passage, Float | None]  # those that stand right above a float, or above its caption
    bookmarks: Bookmarks
    profile: Profile
    footnotes: Sequence[Passage]
    references: Set[Passage]  # the entries of its lists of references
    first_page: Page | None  # unless it was left out

    def number_of(self, passage: Passage) -> Marker | None:
        """The label or number that makes a passage open a section."""
        return clause.number if (clause := self.clauses.get(passage)) else self.labels.get(passage)

    def is_unlabelled_text(self, passage: Passage) -> bool:
        return passage.kind == "paragraph" and passage not in self.labels
