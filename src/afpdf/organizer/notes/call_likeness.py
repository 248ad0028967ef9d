"""Tell a note's call from an exponent, a citation or an equation number, by what stands around it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum

from afpdf.organizer.lexicon.punctuation import MAX_ENDING_CHARS
from afpdf.organizer.types.line import Line, Span

# The base of a power, with the number or sign before it, lies within so many spans.
CONTEXT_SPANS = 6

# Marks alone or in a list. A sign, a range, a decimal point or a product such as "2n" makes an exponent or a citation.
_MARKS = re.compile(r"(?:[ ,;()\[\]*∗†‡§¶‖#✉]|(?<!\w)(?:\d{1,4}|[ivx]{2,6}|[a-z])(?!\w|\.\d)|\.$)+")
_OPEN_REFERENCE = re.compile(r"[\[(][\d,;– -]*$|\s$")
# What can only take an exponent: a power of ten, a function, or an operator before the top of a fraction.
_TAKES_EXPONENT = re.compile(r"(?:[×·⋅∗*x] ?10|\b(?:sin|cos|tan|log|ln)|[=+−×√≤≥<>/]) ?$")
_UNIT = re.compile(r"(?:(?<![^\W\d])(?<!['’.])(?:[kcdmµμn]?m|ft|yd)|(?:\d ?|/)(?:in|mi|s))$")
_WORD, _NUMBER, _NAME_END = re.compile(r"[^\W\d]+"), re.compile(r"\d+"), re.compile(r"[^\W\d]{2}[ ,*]*$")
_SYMBOL = re.compile(r"(?:(?<![\w’'])(?:\d?[^\W\d]|(?<![.,])\d\d?)|[α-ω|∥‖}]|[+−=/^] ?\w{1,3}[)\]])$")


class Likeness(IntEnum):
    """How much a mark looks like a call. A note takes only the likeliest marks of its page."""

    NONE = 0
    SYMBOL = 1  # on a letter or a small number, as most exponents are; it counts only where it has no rival
    NUMBER = 2  # on a year or an amount, or in a list
    WORD = 3  # on a word or its punctuation
    NAME = 4  # on an author, whose affiliations are numbered like the citations in the text below


def call_likeness(spans: Sequence[Span], at: int, page: int, *, by_line: bool) -> Likeness:
    span = spans[at]
    start, end = at, at + 1  # of the superscript, which fonts and links may cut into several spans
    while span.shift > 0 and start > max(at - CONTEXT_SPANS, 1) and spans[start - 1].shift > 0:
        start -= 1
    while span.shift > 0 and end < min(at + CONTEXT_SPANS, len(spans)) and spans[end].shift > 0:
        end += 1
    script = "".join([part.text for part in spans[start:end]])
    base = "".join([part.text for part in spans[max(start - CONTEXT_SPANS, 0) : start]])[-MAX_ENDING_CHARS:]
    numbered = any(map(str.isdecimal, span.text))
    if by_line and numbered and span.shift > 0 and _NAME_END.search(base) and not _UNIT.search(base):
        return Likeness.NAME if _MARKS.fullmatch(script) else Likeness.NONE
    if span.shift <= 0 and numbered and _OPEN_REFERENCE.search(base):
        return Likeness.NONE
    over_subscript = span.shift > 0 and end < len(spans) and spans[end].shift < 0
    if over_subscript or not _MARKS.fullmatch(script) or _TAKES_EXPONENT.search(base):
        return Likeness.NONE
    tops_fraction = base.rstrip().endswith("(") and not (end < len(spans) and spans[end].text.lstrip()[:1] == ")")
    if tops_fraction or (script in ("2", "3") and _UNIT.search(base)):
        return Likeness.NONE
    if numbered and span.link and span.link.page and span.link.page > page + 1:
        return Likeness.SYMBOL  # it jumps to a bibliography; a note's anchor slips by one page at most
    if len(_NUMBER.findall(script)) > 1:
        return Likeness.NUMBER  # citations come in lists more often than calls do
    if script.startswith((" ", "(")) and not spans[start - 1].font.italic:
        return Likeness.WORD
    if spans[start - 1].shift < 0 or _SYMBOL.search(base):
        return Likeness.SYMBOL if base[-1] < "\u2e80" or base[-1] >= "𝐀" else Likeness.WORD  # an ideograph is a word
    is_sign = not any(map(str.isalnum, span.text))
    if base[-1].isdigit() and not is_sign:
        return Likeness.NUMBER
    return Likeness.WORD


def is_by_line(line: Line) -> bool:
    """Whether a line is names: two words or more, and none in lower case but short links such as "and" or "van"."""
    words = _WORD.findall("".join([span.text if span.shift <= 0 else " " for span in line.spans]))
    small = [word for word in words if not word[0].isupper()]
    return len(words) >= 2 and 3 * len(small) <= len(words) and all(len(word) <= len("and") for word in small)
