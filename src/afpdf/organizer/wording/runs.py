"""Turn lines into styled runs, with the source's wording and none of its line breaks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from msgspec.structs import replace

from afpdf.model.article import Region, Run
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line, Span, box_of, join_lines, rows_of
from afpdf.organizer.text.punctuation import SOFT_HYPHEN
from afpdf.organizer.wording.hyphens import Vocabulary

_Traits = tuple[bool, bool, bool, bool, bool, bool, bool, str | None, int | None]  # the fields of Run after its text
_DOTLESS_I = re.compile("ı(?=[\u0300-\u036f])")  # how TeX sets an accent on an i
_PLAIN: _Traits = (False, False, False, False, False, False, False, None, None)


class Wording:
    """Writes the text of blocks. `marks_code` is off for a document that is typed in monospace throughout."""

    def __init__(self, vocabulary: Vocabulary, *, marks_code: bool) -> None:
        self._vocabulary, self._marks_code = vocabulary, marks_code

    def cell(self, sheet: Sheet, fragments: Sequence[Line]) -> list[Run]:
        """The runs of loose fragments, read row by row."""
        if len(fragments) > 1 and not any(line.turned for line in fragments):
            fragments = [join_lines(row) for row in rows_of(fragments)]
        elif len(fragments) > 1:
            fragments = sorted(fragments, key=lambda line: line.order)
        return self._write([fragments])[0]

    def text(self, pieces: Sequence[tuple[Sheet, Sequence[Line]]], marker: str = "") -> tuple[list[Run], list[Region]]:
        """The runs of a passage without the marker that opens it, and a region for each of its pieces."""
        runs, ends = self._write([lines for _, lines in pieces])
        if marker:
            opening = "".join([run.text for run in runs[: len(marker) + 1]])
            skip = next((at for at, char in enumerate(marker + " ") if opening[at : at + 1] != char), len(marker) + 1)
            runs, ends = _without_start(runs, skip), [max(end - skip, 0) for end in ends]
        spans = zip(pieces, [0, *ends], ends, strict=False)
        return runs, [sheet.region(box_of(lines), start, end) for (sheet, lines), start, end in spans]

    def _write(self, pieces: Sequence[Sequence[Line]]) -> tuple[list[Run], list[int]]:
        """Runs, and the offset at which each piece ends."""
        parts: list[list[str]] = []
        kinds: list[_Traits] = []
        ends: list[int] = []
        length, previous = 0, ""
        for lines in pieces:
            for line in lines:
                glue = ""
                if previous:
                    drop, glue = self._vocabulary.joint(previous, line)
                    if drop:
                        parts[-1][-1] = parts[-1][-1][:-1]
                        length -= 1
                        if ends and ends[-1] > length:
                            ends[-1] = length
                for span in line.spans:
                    text, glue = glue + span.text, ""
                    if not text.isascii():
                        text = _composed(text)
                    length += len(text)
                    traits = self._traits(span)
                    if kinds and kinds[-1] == traits:
                        parts[-1].append(text)
                    else:
                        _open_run(parts, kinds, text, traits)
                previous = line.text
            ends.append(length)
        runs = [Run(text, *traits) for part, traits in zip(parts, kinds, strict=True) if (text := "".join(part))]
        return runs, ends

    def _traits(self, span: Span) -> _Traits:
        look, link = span.look, span.link
        href = (link.href or (f"#page={link.page}" if link.page else None)) if link else None
        code = look.monospace and self._marks_code
        underline = span.underline and not href
        note = span.note
        shift = 1 if note and span.text[-1].isalnum() else span.shift  # superior figures stand on the baseline
        href = None if note else href
        return look.bold, look.italic, underline, span.strikethrough, shift > 0, shift < 0, code, href, note


def _composed(text: str) -> str:
    """Accents joined to their letters. A soft hyphen that is printed within a line is a hyphen."""
    text = text.replace(SOFT_HYPHEN, "-")
    if unicodedata.is_normalized("NFC", text) or not any("\u0300" <= char <= "\u036f" for char in text):
        return text
    return unicodedata.normalize("NFC", _DOTLESS_I.sub("i", text))


def _open_run(parts: list[list[str]], kinds: list[_Traits], text: str, traits: _Traits) -> None:
    """A space between two styles belongs to neither, and keeps only what they share."""
    if kinds and text[0] == " " and traits != _PLAIN:
        shared: _Traits = tuple(  # type: ignore[assignment]
            a if a == b else plain for a, b, plain in zip(kinds[-1], traits, _PLAIN, strict=True)
        )
        if shared != traits:
            text = text[1:]
            if kinds[-1] == shared:
                parts[-1].append(" ")
            else:
                parts.append([" "])
                kinds.append(shared)
    parts.append([text])
    kinds.append(traits)


def _without_start(runs: list[Run], count: int) -> list[Run]:
    for index, run in enumerate(runs):
        if count < len(run.text):
            return [replace(run, text=run.text[count:]), *runs[index + 1 :]]
        count -= len(run.text)
    return []
