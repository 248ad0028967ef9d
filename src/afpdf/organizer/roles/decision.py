"""What a finder proposes for a passage, and what is decided in the end."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.types.passage import Passage

Role = Literal["paragraph", "title", "heading", "item", "caption", "footnote", "formula", "code", "entry"]
Signs = tuple[tuple[str, float], ...]  # each with its weight


class Decision(Struct, frozen=True, eq=False):
    """A passage with its role, and the signs behind that."""

    passage: Passage
    role: Role
    level: int = 0  # of a heading or a provision
    label: str = ""  # the number of a heading, or the label of a provision
    marker: Marker | None = None  # of an item
    signs: Signs = ()
