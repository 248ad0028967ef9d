"""The words that a document prints unbroken, which say how to read the ones it breaks."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cached_property
from itertools import filterfalse, pairwise

from afpdf.organizer.lexicon.punctuation import SOFT_HYPHEN

# Where fewer of the decidable line-end hyphens than this share break a word, the document is not hyphenated.
MIN_BROKEN_SHARE = 0.3
# Soft hyphens stand at the ends of lines. Clearly more of them than such line ends are ordinary hyphens.
MAX_SOFT_HYPHENS_PER_BREAK = 1.2

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_SPACE = re.compile(r"\s")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)\0([^\W\d_]+)")
# For UTF-8: ASCII letters go to lower case, and the rest of ASCII but the hyphen turns to spaces.
_WORD_BYTES = bytes(
    code if code > 0x7F or chr(code).isalpha() or chr(code) == "-" else ord(" ") for code in range(0x100)
).lower()


class Spelling:
    """`words` are in lower case. `pairs` are neighbours in a compound, whose `heads` and `tails` are counted."""

    def __init__(self, text: str) -> None:
        """`text` has a newline between printed lines."""
        text = text.replace("\u2010", "-").replace("\u2011", "-")
        # Some fonts give their only hyphen the code of the soft one.
        self.soft_is_plain = SOFT_HYPHEN in text and (
            text.count(SOFT_HYPHEN) > MAX_SOFT_HYPHENS_PER_BREAK * text.count(SOFT_HYPHEN + "\n") + 1
        )
        unbroken, broken = _part_broken(text.replace(SOFT_HYPHEN, "-"))
        self.words, compounds = _words(unbroken)
        self.pairs = {pair for compound in compounds for pair in pairwise(compound.split("-"))}
        self.heads: dict[str, int] = {}
        self.tails: dict[str, int] = {}
        for head, tail in self.pairs:
            self.heads[head] = self.heads.get(head, 0) + 1
            self.tails[tail] = self.tails.get(tail, 0) + 1
        self.words.update(self.heads, self.tails)
        halves = _BROKEN.findall(" ".join(set(map(str.lower, broken))))
        solid = [head + tail in self.words for head, tail in halves if (head, tail) not in self.pairs]
        hyphenated = len(halves) - len(solid)
        self.breaks_words = sum(solid) >= MIN_BROKEN_SHARE * (sum(solid) + hyphenated)

    def is_stem(self, stem: str) -> bool:
        at = bisect_left(self._sorted, stem)
        return at < len(self._sorted) and self._sorted[at].startswith(stem)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.words)


def _part_broken(text: str) -> tuple[str, list[str]]:
    """The text without the tokens that a line-end hyphen breaks, and those, with a null at each break."""
    text = text.replace("-\n", "\0")
    unbroken, broken = [], []
    start = 0
    while (at := text.find("\0", start)) >= 0:
        *before, head = text[start : at + 1].rsplit(None, 1)
        unbroken += before
        space = _SPACE.search(text, at)
        start = space.start() if space else len(text)
        broken.append(head + text[at + 1 : start])
    return " ".join([*unbroken, text[start:]]), broken


def _words(text: str) -> tuple[set[str], set[str]]:
    """The words of a text, and the compounds among them. Splitting bytes first leaves the pattern little to read."""
    distinct = set(text.encode().translate(_WORD_BYTES).split())
    tokens = b" ".join(distinct).decode().lower().split()
    others = _WORD.findall(" ".join(filterfalse(str.isalpha, tokens)))
    return {*filter(str.isalpha, tokens), *others}, {word for word in others if "-" in word}
