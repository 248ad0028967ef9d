"""The marks that open notes, and the calls to them in the text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from afpdf.model.evidence import OCR_FONT
from afpdf.organizer.geometry.measures import MAX_LABEL_CHARS, MAX_MARK_CHARS
from afpdf.organizer.lexicon.writing_systems import EAST_ASIAN
from afpdf.organizer.notes.call_likeness import Likeness, call_likeness, is_by_line
from afpdf.organizer.types.line import Line, Span

_MARK = r"\d{1,4}|[*∗†‡§¶‖#]{1,3}|[ivx]{2,6}\b|[a-z]"
_RAISED_MARK = re.compile(rf"\(?({_MARK})\)?")
_LIST_PART = re.compile(rf" ?(?:\(?(?:{_MARK})\)?|.)")
_PLAIN_MARK = re.compile(rf"[(\[]?(\d{{1,4}})[.)\]]?(?=[ A-Z“]|{EAST_ASIAN}|http)|([*∗†‡§¶]{{1,3}})")
# A font's own superscript digits are ordinary digits on the baseline, glued to the punctuation before them.
_GLUED_MARK = re.compile(r"[.,;:”’)](?<=[a-z)].)[.,;:”’)]*(\d{1,3})(?= |$)")
_STAR_AFTER_WORD = re.compile(r"(?<=[^\W\d][^\W\d]|[^\W\d][.,;)”]|[.,][”’)])\*(?=[ .,;]|$)")
# What OCR makes of a small raised number.
_SCANNED_MARK = re.compile(r"""[\d'"‘’“”°*?!®>]{1,3} """)


def has_scanned_mark(line: Line) -> bool:
    """Whether a line of a scan opens with what was a mark. Few are read right, so they need not match a call."""
    return line.font.face == OCR_FONT and (line.spans[0].shift > 0 or bool(_SCANNED_MARK.match(line.text)))


def note_mark(line: Line) -> str | None:
    first = line.spans[0]
    if first.shift > 0:
        match = _RAISED_MARK.match(first.text)
        return match[1].replace("∗", "*") if match else None
    match = _PLAIN_MARK.match(line.text.replace("( ", "(", 1))
    return (match[1] or match[2].replace("∗", "*")) if match else None


class Calls:
    """The raised marks, and the stars and daggers, that follow some text on their line.

    They are looked for at the first question, since the foot of most pages raises none.
    """

    def __init__(self, lines: Iterable[Line], page: int) -> None:
        self._lines, self._page = lines, page

    def __contains__(self, mark: object) -> bool:
        return mark in self._places

    def take(self, mark: str) -> list[Span]:
        """The spans that call a mark, which is spent. Of all that print it, those that are most like a call."""
        places = self._places.pop(mark, [])
        best = max([likeness for likeness, _ in places], default=Likeness.NONE)
        spans = [span for likeness, span in places if likeness == best and span]
        return spans if best > Likeness.SYMBOL or (best == Likeness.SYMBOL and len(spans) == 1) else []

    @cached_property
    def _places(self) -> dict[str, list[tuple[Likeness, Span | None]]]:
        lines = list(self._lines)
        glued = _GLUED_MARK.findall(" ".join([line.text for line in lines]))
        places: dict[str, list[tuple[Likeness, Span | None]]] = {mark: [(Likeness.WORD, None)] for mark in glued}
        for line in lines:
            for mark, likeness, span in possible_calls(line, self._page):
                places.setdefault(mark, []).append((likeness, span))
        return places


def possible_calls(line: Line, page: int) -> list[tuple[str, Likeness, Span]]:
    """A line's marks. A list such as "1,2" is cut into a span for each, since each has its own note."""
    if "*" in line.text:
        line.spans = [part for span in line.spans for part in _around_star(span)]
    first = line.spans[0]
    if len(line.spans) == 1 or len(line.text) <= MAX_MARK_CHARS:
        return []
    opens_insertion = first.shift > 0 and line.spans[1].text.startswith("[")  # as amended statutes mark them
    marks = [(Likeness.WORD, first)] if opens_insertion else []
    if any(map(_could_call, line.spans[1:])):
        by_line, spans = page == 1 and is_by_line(line), [first]
        for at, span in enumerate(line.spans[1:], 1):
            parts = [span]
            if _could_call(span):
                likeness = call_likeness(line.spans, at, page, by_line=by_line)
                if likeness and len(_RAISED_MARK.findall(span.text)) > 1:
                    parts = _divided(span, _LIST_PART.findall(span.text))
                marks += [(likeness, part) for part in parts]
            spans += parts
        line.spans = spans
    return [(mark.replace("∗", "*"), like, span) for like, span in marks for mark in _RAISED_MARK.findall(span.text)]


def _around_star(span: Span) -> list[Span]:
    """A star in the text's own font needs no raising, so it shares a span with the word that it ends."""
    match = None if span.shift else _STAR_AFTER_WORD.search(span.text)
    return _divided(span, [span.text[: match.start()], match[0], span.text[match.end() :]]) if match else [span]


def _divided(span: Span, texts: list[str]) -> list[Span]:
    """A span for each piece of its text, with the glyphs of that piece."""
    parts, start = [], span.start
    for text in filter(None, texts):
        end = min(start + len(text) - text.count(" "), span.end)
        parts.append(replace(span, text=text, start=min(start, end - 1), end=end))
        start = end
    return parts


def _could_call(span: Span) -> bool:
    if len(span.text) > MAX_LABEL_CHARS:
        return False
    linked = bool(span.link and span.link.page) and span.text.isdecimal()  # a digit that jumps to its note
    return span.shift > 0 or linked or span.text in ("*", "†", "‡", "∗")
