"""The marks that open notes, and the calls to them in the text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from afpdf.organizer.text.line import Line, Span
from afpdf.organizer.text.measures import MAX_LABEL_CHARS, MAX_MARK_CHARS
from afpdf.organizer.text.scripts import EAST_ASIAN

_MARK = r"\d{1,4}|[*∗†‡§¶‖#]{1,3}|[a-z]"
_RAISED_MARK = re.compile(rf"\(?({_MARK})\)?")
_PLAIN_MARK = re.compile(rf"[(\[]?(\d{{1,4}})[.)\]]?(?=[ A-Z“]|{EAST_ASIAN}|http)|([*∗†‡§¶]{{1,3}})")
# Superior figures of a font are ordinary digits on the baseline, glued to the punctuation before them.
_GLUED_MARK = re.compile(r"[.,;:”’)](?<=[a-z)].)[.,;:”’)]*(\d{1,3})(?= |$)")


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

    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines = lines

    def __contains__(self, mark: object) -> bool:
        return mark in self._spans

    def take(self, mark: str) -> list[Span]:
        """The spans that call a mark, which is spent."""
        return self._spans.pop(mark, [])

    @cached_property
    def _spans(self) -> dict[str, list[Span]]:
        lines = list(self._lines)
        calls: dict[str, list[Span]] = {mark: [] for mark in _GLUED_MARK.findall(" ".join([x.text for x in lines]))}
        for line in lines:
            if len(line.spans) > 1 and len(line.text) > MAX_MARK_CHARS:
                for span in filter(_could_call, line.spans[1:]):
                    for mark in _RAISED_MARK.findall(span.text):
                        calls.setdefault(mark.replace("∗", "*"), []).append(span)
        return calls


def _could_call(span: Span) -> bool:
    if len(span.text) > MAX_LABEL_CHARS:
        return False
    linked = bool(span.link and span.link.page) and span.text.isdecimal()  # a superior figure that jumps to its note
    return span.shift > 0 or linked or span.text in ("*", "†", "‡", "∗")
