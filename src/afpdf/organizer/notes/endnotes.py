"""Find the notes that are gathered after the text, and link them to their calls on earlier pages."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from math import inf

from afpdf.organizer.geometry.measures import MOST
from afpdf.organizer.lexicon.markers import MAX_STEP, ordinal_readings
from afpdf.organizer.lexicon.notes import NOTES_HEADING
from afpdf.organizer.notes.call_likeness import Likeness
from afpdf.organizer.notes.marks import note_mark, possible_calls
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import Span, same_size
from afpdf.organizer.types.passage import Passage, make_passage

_BARE_MARK = re.compile(r"(?:\d{1,4}|[ivx]{1,6})(?= )")

_Note = tuple[str, list[int]]  # its mark, and the indices of its passages


def link_endnotes(entries: list[Passage | Float]) -> list[Passage | Float]:
    """Numbered passages are notes if the text calls most of them.

    They stand under a heading such as "Notes", have raised marks, or open a page with a bare number.
    """
    runs = list(_runs(entries))
    if not runs:
        return entries
    calls = _Calls(entries[: runs[-1][0][1][0]])  # a call comes before its note
    numbers = count(max([entry.note for entry in entries if isinstance(entry, Passage)]) + 1)
    result: list[Passage | Float | None] = list(entries)
    for run in runs:
        for (mark, indices), span in zip(run, calls.take(run), strict=False):
            note = next(numbers) if span else 0
            pieces = [piece for at in indices if isinstance(part := entries[at], Passage) for piece in part.pieces]
            result[indices[0]] = make_passage(pieces, "footnote", mark=mark, note=note)
            for at in indices[1:]:
                result[at] = None
            if span:
                span.note = note
    return [entry for entry in result if entry]


def _runs(entries: Sequence[Passage | Float]) -> Iterator[list[_Note]]:
    """Each count of uncalled notes from 1. What stands between two of them in their size is part of the first."""
    run: list[_Note] = []
    between: list[int] = []
    page = 0
    announced, size = -inf, 0.0  # where a heading or the last run last said that notes follow
    for at, entry in enumerate(entries):
        if isinstance(entry, Float) or entry.note or entry.origin not in ("text", "footnote"):
            continue
        raised = entry.first.spans[0].shift > 0
        is_near = at - announced <= MAX_STEP + 1
        opens_page, page = entry.page > page, entry.page
        bare = _BARE_MARK.match(entry.text) if is_near or opens_page else None
        mark = bare[0] if bare else note_mark(entry.first) if raised or is_near else None
        if mark and run and is_near and _place(mark) == len(run) + 1:
            run[-1][1].extend(between)
        elif mark and _place(mark) == 1:
            yield from [run] if run else ()
            run = []
        else:
            if NOTES_HEADING.fullmatch(entry.text):
                announced = at
            between += [at] if is_near and same_size(entry.font.size, size) and not entry.font.bold else []
            continue
        run.append((mark, [at]))
        announced, size, between = at, entry.font.size, []
    yield from [run] if run else ()


def _place(mark: str) -> int:
    readings = ordinal_readings(mark) if mark.isalnum() else []
    return readings[-1][1] if readings and readings[-1][0] in ("1", "i") else 0


class _Calls:
    """The raised marks that no footnote has taken. Notes take them in order, since each chapter may count from 1."""

    def __init__(self, entries: Sequence[Passage | Float]) -> None:
        self._spans: list[tuple[int, Span]] = []  # each with the index of its passage
        self._places: dict[str, list[int]] = defaultdict(list)  # among those
        self._taken = -1
        for at, entry in enumerate(entries):
            if isinstance(entry, Float) or entry.origin not in ("text", "caption"):
                continue
            for line in entry.lines:
                for mark, likeness, span in possible_calls(line, entry.page):
                    if Likeness.SYMBOL < likeness < Likeness.NAME and span.note is None:
                        self._places[mark].append(len(self._spans))
                        self._spans.append((at, span))

    def take(self, run: Sequence[_Note]) -> list[Span | None]:
        """The call of each note, or nothing at all if most have none."""
        found: list[Span | None] = []
        taken, start = self._taken, run[0][1][0]
        for at in range(len(run)):
            place, *later = [self._next(other, taken) for other, _ in run[at : at + MAX_STEP]]
            is_lost = len(later) > 1 and max(later) < place  # so that this one is of the next chapter
            if place < len(self._spans) and self._spans[place][0] < start and not is_lost:
                found.append(self._spans[taken := place][1])
            else:
                found.append(None)
        if sum(map(bool, found)) <= MOST * len(run):
            return []
        self._taken = taken
        return found

    def _next(self, mark: str, after: int) -> int:
        places = self._places[mark]
        at = bisect_right(places, after)
        return places[at] if at < len(places) else len(self._spans)
