"""What a finder proposes for a passage, and what is decided in the end."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from afpdf.model.blocks import Role as Purpose
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.roles.weights import Signs, total
from afpdf.organizer.types.passage import Passage

Role = Literal["paragraph", "title", "heading", "item", "caption", "footnote", "formula", "code", "entry"]


class Proposal(Struct, frozen=True, eq=False):
    """A role that a passage could have, and the signs for and against it."""

    passage: Passage
    role: Role
    signs: Signs
    run_in: bool = False  # a heading in the style of those that share a line with their text
    parts: tuple[Passage, Passage] | None = None  # if only the first has the role, and the second is a paragraph
    purpose: Purpose | None = None  # the `role` of its block, such as "abstract"

    @property
    def head(self) -> Passage:
        """What has the role."""
        return self.parts[0] if self.parts else self.passage

    @property
    def score(self) -> float:
        return total(self.signs)


class Decision(Struct, frozen=True, eq=False):
    """A passage with its role, and the signs behind that."""

    passage: Passage
    role: Role
    level: int = 0  # of a heading or a provision
    label: str = ""  # the number of a heading, or the label of a provision
    marker: Marker | None = None  # of an item
    signs: Signs = ()
    rejected: tuple[Proposal, ...] = ()
    purpose: Purpose | None = None


def choose(proposals: Iterable[Proposal]) -> Proposal | None:
    """The proposal with the highest score. A passage is a paragraph unless one scores above zero."""
    return max((x for x in proposals if x.score > 0), key=lambda x: x.score, default=None)
