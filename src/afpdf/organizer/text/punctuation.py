"""What the punctuation at either end of a line says about its sentence."""

from __future__ import annotations

import re
from itertools import takewhile

from afpdf.organizer.text.line import Line

SOFT_HYPHEN = "\u00ad"
HYPHENS = "-\u2010\u2011" + SOFT_HYPHEN
# What closes a line, be it a stop with quotes and a citation or a leader with a page number, fits in this many.
MAX_ENDING_CHARS = 24


_SENTENCE_END = re.compile(r"(?:[.!?:;。！？：；؟…][\"'’”»」』)）\]]*(?: ?\[[\d,–\- ]+\])?|—|:-)$")


def ends_sentence(line: Line) -> bool:
    """Whether a line ends in closing punctuation, before any raised citation."""
    text = line.text
    if line.spans[-1].shift > 0:
        raised = takewhile(lambda span: span.shift > 0, reversed(line.spans))
        text = text[: -sum(len(span.text) for span in raised)] or " "
    if text[-1].isalnum():
        return text.endswith(("; and", "; or"))
    return text[-1] == "." or (text[-1] not in ",-" and bool(_SENTENCE_END.search(text[-MAX_ENDING_CHARS:])))


def opens_mid_sentence(line: Line) -> bool:
    """Whether a line opens in lower case, other than with a marker like "a)" or a name like "mRNA"."""
    text = line.text
    return text[0].islower() and text[1:2] not in (")", ".") and not text[1:3].isupper()


def letters_and_digits(text: str) -> str:
    """A text without case, spaces and punctuation, for comparing it with another."""
    return "".join(filter(str.isalnum, text.casefold()))
