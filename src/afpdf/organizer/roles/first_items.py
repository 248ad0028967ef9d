"""Part a first item from the number or title whose line it shares, as in "(b) (i) Each" or "2.1 Fees. (a) Each"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from afpdf.organizer.lexicon.markers import Marker, parse_marker
from afpdf.organizer.lexicon.provisions import parse_label
from afpdf.organizer.lexicon.sections import parse_clause_number, reads_as_title
from afpdf.organizer.roles.editing import divided
from afpdf.organizer.types.passage import Passage, make_passage

_FIRST_ITEM = re.compile(r"\([1aiAI]\) ")


def part_first_items(passages: Sequence[Passage]) -> dict[Passage, tuple[Passage, Passage]]:
    """Only where the second item opens a passage later. Otherwise they all run on within the sentence."""
    parted = {}
    second_is_next: dict[str, bool] = {}  # in each series
    for passage in reversed(passages):
        marker = passage.marker
        start = len(marker.text) if marker else 1
        match = _FIRST_ITEM.search(passage.first.text, start) if passage.kind == "paragraph" else None
        if match and (first := parse_marker(match[0])) and second_is_next.get(first.series):
            if _is_opening(passage, match.start()) and (parts := _parts(passage, match.start(), first)):
                parted[passage] = parts
            second_is_next[first.series] = False
        for series, place in marker.readings if marker else ():
            if place <= 2:
                second_is_next[series] = place == 2
    return parted


def _is_opening(passage: Passage, end: int) -> bool:
    """Whether the text up to an offset is a number, or a number and its title. A statute keeps a bare label in line."""
    text = passage.first.text
    number = parse_clause_number(text) or passage.marker
    opening = number or parse_label(text)
    if not opening or opening.is_bullet:
        return False
    title = text[len(opening.text) : end].strip()
    return title.endswith(".") and reads_as_title(title) if title else number is not None


def _parts(passage: Passage, offset: int, first: Marker) -> tuple[Passage, Passage] | None:
    line, *others = passage.pieces[0].lines
    glyphs = passage.stack.sheet.glyphs
    lines = [] if glyphs.is_bidirectional else glyphs.split(line, [glyphs.x_at(line, offset)])
    if len(lines) != 2 or not lines[1].text.startswith(first.text):
        return None
    head, rest = divided(passage, lines[:1], [lines[1], *others])
    return make_passage(head.pieces, marker=passage.marker), make_passage(rest.pieces, marker=first)
