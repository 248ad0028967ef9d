"""Turn lines into styled runs, with the source's wording and none of its line breaks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from afpdf.model.article import Region, Run
from afpdf.organizer.lexicon.punctuation import SOFT_HYPHEN
from afpdf.organizer.maths.spelling import inline_run
from afpdf.organizer.types.grid import Grid, GridCell
from afpdf.organizer.types.line import Line, Span, box_of, join_lines, rows_of
from afpdf.organizer.types.passage import Piece
from afpdf.organizer.wording.hyphens import Vocabulary
from afpdf.organizer.wording.spans import writable

_Traits = tuple[bool, bool, bool, bool, bool, bool, bool, str | None, int | None]  # the fields of Run after its text
_DOTLESS_I = re.compile("ı(?=[\u0300-\u036f])")  # how TeX sets an accent on an i
_PLAIN: _Traits = (False, False, False, False, False, False, False, None, None)


class Wording:
    """Writes the text of blocks. `marks_code` is off for a document that is typed in monospace throughout."""

    def __init__(self, vocabulary: Vocabulary, *, marks_code: bool) -> None:
        self._vocabulary, self._marks_code = vocabulary, marks_code
        self.doubts: list[Region] = []  # the formulas that were written as their glyphs

    def cell(self, parts: Sequence[tuple[Grid, GridCell]]) -> tuple[list[Run], list[Region]]:
        """The runs of a cell, and a region for its part on each page."""
        if len(parts) == 1:
            grid, cell = parts[0]
            runs, ends = self._write([_in_reading_order(cell.lines)]) if cell.lines else ([], [0])
            return runs, [grid.sheet.region(cell.box, 0, ends[0])]
        runs, ends = self._write([_in_reading_order(cell.lines) for _, cell in parts])
        places = zip(parts, [0, *ends], ends, strict=False)
        return runs, [grid.sheet.region(cell.box, start, end) for (grid, cell), start, end in places]

    def text(self, pieces: Sequence[Piece], marker: str = "") -> tuple[list[Run], list[Region]]:
        """The runs of a passage without the marker that opens it, and a region for each of its pieces."""
        lines = [piece.lines for piece in pieces]
        if marker and (spans := lines[0][0].spans)[0].formula:  # the marker is cut from its glyphs
            lines[0] = [replace(lines[0][0], spans=[replace(spans[0], formula=None), *spans[1:]]), *lines[0][1:]]
        runs, ends = self._write(lines)
        if marker:
            skip = _shared_start(marker + " ", runs)
            runs, ends = _without_start(runs, skip), [end - skip if end > skip else 0 for end in ends]
        regions, start = [], 0
        for at, piece in enumerate(pieces):
            regions.append(piece.stack.sheet.region(box_of(piece.lines), start, ends[at]))
            start = ends[at]
        return runs, regions

    def _write(self, pieces: Sequence[Sequence[Line]]) -> tuple[list[Run], list[int]]:
        """Runs, and the offset at which each piece ends."""
        runs: list[Run] = []
        parts: list[str] = []  # of the open run
        ends: list[int] = []
        traits, length = _PLAIN, 0
        previous: Line | None = None
        formula: list[Span] = []  # the stretches of the last run, if that is one
        for lines in pieces:
            for line in lines:
                glue = ""
                if previous:
                    drop, glue = self._vocabulary.joint(previous, line)
                    if drop and parts:
                        parts[-1] = parts[-1][:-1]
                        length -= 1
                        if ends and ends[-1] > length:
                            ends[-1] = length
                for span in writable(line.spans) if len(line.spans) > 1 else line.spans:
                    text, glue = glue + span.text, ""
                    if span.formula:
                        length += self._add_formula(runs, "".join(parts), traits, formula, span, text[0] == " ")
                        parts = []
                        if len(formula) > 1 and ends and ends[-1] > length - len(runs[-1].text):
                            ends[-1] = length  # it is not cut where a column ends
                        continue
                    if formula:
                        formula = []
                    if not text.isascii():
                        text = composed(text)
                    length += len(text)
                    own = self._traits(span)
                    if parts and own != traits:
                        text, parts = _close_run(runs, "".join(parts), traits, text, own), []
                    parts.append(text)
                    traits = own
                previous = line
            ends.append(length)
        if text := "".join(parts):
            runs.append(Run(text, *traits))
        return runs, ends

    def _add_formula(
        self, runs: list[Run], text: str, traits: _Traits, stretches: list[Span], span: Span, spaced: bool
    ) -> int:
        """Close the open run's `text`, and add a formula or more of the last. Return the growth in length."""
        added = 0
        if stretches:
            added -= len(runs.pop().text)
        else:
            if spaced and traits == _PLAIN:
                text += " "
            if text:
                runs.append(Run(text, *traits))
            if spaced and traits != _PLAIN:
                runs.append(Run(" "))
            added += spaced
        stretches.append(span)
        runs.append(inline_run(stretches, self.doubts))
        return added + len(runs[-1].text)

    def _traits(self, span: Span) -> _Traits:
        font, link, note = span.font, span.link, span.note
        href, underline, shift = None, span.underline, span.shift
        if link and (href := link.href or (f"#page={link.page}" if link.page else None)):
            underline = False
        if note:
            href, shift = None, 1 if span.text[-1].isalnum() else shift  # superior figures stand on the baseline
        code = font.monospace and self._marks_code
        return font.bold, font.italic, underline, span.strikethrough, shift > 0, shift < 0, code, href, note


def _in_reading_order(fragments: list[Line]) -> list[Line]:
    if len(fragments) < 2:
        return fragments
    if any(line.turned for line in fragments):
        return sorted(fragments, key=lambda line: line.order)
    return [join_lines(row) for row in rows_of(fragments)]


def composed(text: str) -> str:
    """Accents joined to their letters. A soft hyphen that is printed within a line is a hyphen."""
    text = text.replace(SOFT_HYPHEN, "-")
    if unicodedata.is_normalized("NFC", text) or not any("\u0300" <= char <= "\u036f" for char in text):
        return text
    return unicodedata.normalize("NFC", _DOTLESS_I.sub("i", text))


def _close_run(runs: list[Run], text: str, traits: _Traits, following: str, next_traits: _Traits) -> str:
    """Add a run, and return what opens the next. A space between them belongs to neither and keeps what they share."""
    space = None
    if following[0] == " " and next_traits != _PLAIN and (shared := _shared(traits, next_traits)) != next_traits:
        following = following[1:]
        if shared == traits:
            text += " "
        else:
            space = Run(" ", *shared)
    if text:
        runs.append(Run(text, *traits))
    if space:
        runs.append(space)
    return following


@lru_cache(maxsize=256)
def _shared(first: _Traits, second: _Traits) -> _Traits:
    kept = [a if a == b else plain for a, b, plain in zip(first, second, _PLAIN, strict=True)]
    return tuple(kept)  # type: ignore[return-value]


def _shared_start(text: str, runs: list[Run]) -> int:
    """How many of a text's first characters open the runs."""
    if runs and runs[0].text.startswith(text):
        return len(text)
    opening = "".join([run.text for run in runs[: len(text)]])
    return next((at for at, char in enumerate(text) if opening[at : at + 1] != char), len(text))


def _without_start(runs: list[Run], count: int) -> list[Run]:
    for index, run in enumerate(runs):
        if count < len(run.text):
            return [replace(run, text=run.text[count:]), *runs[index + 1 :]]
        count -= len(run.text)
    return []
