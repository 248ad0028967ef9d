"""What the punctuation at either end of a line says about its sentence."""

from __future__ import annotations

import re

from afpdf.organizer.types.line import Line

SOFT_HYPHEN = "\u00ad"
HYPHENS = "-\u2010\u2011" + SOFT_HYPHEN
# What closes a line, be it a stop with quotes and a citation or a leader with a page number, fits in this many.
MAX_ENDING_CHARS = 24
# No heading or paragraph ends in one of these.
LINKING_WORDS = (" of", " and", " the", " to", " by")


_SENTENCE_END = re.compile(r"(?:[.!?:;。！？：；؟…][\"'’”»」』)）\]]*(?: ?\[[\d,–\- ]+\])?|—|:-)$")
_ASCII_BUT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())


def ends_sentence(line: Line) -> bool:
    """Whether a line ends in closing punctuation, before any raised citation."""
    text = _before_citation(line) if line.spans[-1].shift > 0 else line.text
    last = text[-1]
    if last.isalnum():
        return text.endswith(("; and", "; or"))
    return last == "." or (last not in ",-" and bool(_SENTENCE_END.search(text[-MAX_ENDING_CHARS:])))


def _before_citation(line: Line) -> str:
    end = len(line.text)
    for span in reversed(line.spans):
        if span.shift <= 0:
            break
        end -= len(span.text)
    return line.text[: max(end, 0)] or " "


def opens_mid_sentence(line: Line) -> bool:
    """Whether a line opens in lower case, other than with a marker like "a)" or a name like "mRNA"."""
    text = line.text
    return text[0].islower() and text[1:2] not in (")", ".") and not (text[1:2].isupper() or text[1:3].isupper())


def without_leader(text: str, signs: str) -> str:
    """A text without the `signs` at its end. One stop right after the last word is no leader, as in "Policy no."."""
    words = text.rstrip(signs)
    rest = text[len(words) :]
    return words + "." if rest.startswith(".") and rest.count(".") == 1 and "…" not in rest else words


def letters_and_digits(text: str) -> str:
    """A text without case, spaces and punctuation, for comparing it with another."""
    return "".join(filter(str.isalnum, text.casefold()))


def letters_of(text: str) -> str:
    """The letters of a text. Bytes are filtered many times faster than characters, which seldom leaves more to do."""
    rest = text.encode("utf-8", "surrogatepass").translate(None, _ASCII_BUT_LETTERS).decode("utf-8", "surrogatepass")
    return rest if not rest or rest.isalpha() else "".join(filter(str.isalpha, rest))
