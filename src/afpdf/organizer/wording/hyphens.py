"""How two lines of a paragraph join: with a space, with nothing, or by undoing a hyphen."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from afpdf.organizer.text.line import Line
from afpdf.organizer.text.punctuation import HYPHENS, SOFT_HYPHEN
from afpdf.organizer.text.scripts import FIRST_IDEOGRAPH, is_hangul, is_ideograph

# Shorter halves, such as "in", "be" or "for", open many solid words though they are words themselves.
MIN_WORD_LETTERS = 4
# Letters of the second half that must agree before another word counts as a form of the broken one.
STEM_LETTERS = 3
# Where fewer of the decidable line-end hyphens than this share break a word, the document is not hyphenated.
MIN_BROKEN_SHARE = 0.3
# About a third of Korean lines end with a word; a file that types the space there shows it on at least this share.
MIN_TYPED_SHARE = 0.15
# Soft hyphens stand at the ends of lines. Clearly more of them than such line ends are ordinary hyphens.
MAX_SOFT_HYPHENS_PER_BREAK = 1.2

# A hyphen before one of these stands for a word left out, as in "pre- and post-test".
_CONJUNCTIONS = frozenset(
    ["and", "or", "to", "und", "oder", "bzw", "sowie", "et", "ou", "y", "o", "e", "en", "of", "och", "eller"]
)
# English first halves that usually keep their hyphen, and ones that are words but usually do not.
_HYPHENATED_HEADS = frozenset(("non", "anti", "self", "well", "half", "cross", "two", "three", "four", "five"))
_SOLID_HEADS = frozenset((
    "over", "under", "inter", "out", "with", "there", "where", "here", "back", "for", "fore", "per",
    "pro", "pre", "con", "com", "dis", "sub", "mis", "can", "man", "the", "not", "our",
))  # fmt: skip
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LETTERS = re.compile(r"[^\W\d_]*")
_BROKEN = re.compile(r"([^\W\d_]+)\0([^\W\d_]+)")
_ADDRESS = re.compile(r"://|^\W*www\.|^\W*https?:$|^\W*(?:doi:)?10\.\d{4,}/|\w@\w", re.IGNORECASE)
_ADDRESS_TAIL = re.compile(r"[^\W_][/._=#?&%-]+\w|/|^\w*\d\w*[.,;)]*$|^(?:com|org|net|edu|gov|html?|pdf)\b")


class Vocabulary:
    """The words that a document prints unbroken, which say how to read the ones it breaks."""

    def __init__(self, lines: Sequence[Line]) -> None:
        korean = [line.after_space for line in lines if is_hangul(line.text[0])]
        self._types_line_end_spaces = sum(korean) > MIN_TYPED_SHARE * len(korean)
        text = "\n".join([line.text for line in lines]).replace("\u2010", "-").replace("\u2011", "-")
        # Some fonts give their only hyphen the code of the soft one.
        self._soft_is_plain = text.count(SOFT_HYPHEN) > MAX_SOFT_HYPHENS_PER_BREAK * text.count(SOFT_HYPHEN + "\n") + 1
        printed = set(text.replace(SOFT_HYPHEN, "-").replace("-\n", "\0").split())  # a null marks each broken word
        tokens = set(map(str.lower, printed))
        broken = [token for token in tokens if "\0" in token]
        self._words = {token for token in tokens if token.isalpha()}
        self._words.update(_WORD.findall(" ".join(tokens.difference(self._words, broken))))
        compounds = [word.split("-") for word in self._words if "-" in word]
        self._pairs = {pair for parts in compounds for pair in pairwise(parts)}
        self._heads, self._tails = Counter(a for a, _ in self._pairs), Counter(b for _, b in self._pairs)
        self._words.update(self._heads, self._tails)
        halves = _BROKEN.findall(" ".join(broken))
        solid = sum(head + tail in self._words and (head, tail) not in self._pairs for head, tail in halves)
        hyphenated = sum(pair in self._pairs for pair in halves)
        self._breaks_words = solid >= MIN_BROKEN_SHARE * (solid + hyphenated)

    def joint(self, before: str, line: Line) -> tuple[bool, str]:
        """Whether the text before a line loses its last character, and what goes between them."""
        last, after = before[-1], line.text
        if last.isalpha() and last < FIRST_IDEOGRAPH and after[0] < FIRST_IDEOGRAPH and after[0] not in "/.":
            return False, " "
        ending, opening = before[before.rfind(" ") + 1 :], after.partition(" ")[0]
        if is_hangul(last) and is_hangul(after[0]):  # Korean has spaces, but may break a line at any syllable
            apart = line.after_space if self._types_line_end_spaces else ending + opening not in self._words
            return False, " " if apart else ""
        if last == SOFT_HYPHEN and not self._soft_is_plain:
            return True, ""
        if _ADDRESS.search(ending):
            return False, "" if _address_goes_on(ending, opening) else " "
        if len(ending) > 1 and last in HYPHENS:
            return self._at_hyphen(ending[:-1], opening)
        tight = (len(ending) > 1 and last in "–—/") or (opening[0] in "–—" and len(opening) > 1)
        return False, "" if tight or is_ideograph(last) or is_ideograph(after[0]) else " "

    def _at_hyphen(self, ending: str, opening: str) -> tuple[bool, str]:
        head, tail = _leading_letters(ending[::-1])[::-1], _leading_letters(opening)
        if opening.rstrip(".") in _CONJUNCTIONS and not self._is_stem((head + tail).lower()):
            return False, " "
        if not head or not tail:
            return False, ""
        if tail[0].isupper() and not (head + tail).isupper():
            return (head + tail).lower() in self._words and (head.lower(), tail.lower()) not in self._pairs, ""
        in_compound = any(char in HYPHENS for char in ending + opening.rstrip(HYPHENS))
        return self._is_one_word(head, tail, in_compound=in_compound), ""

    def _is_one_word(self, printed_head: str, printed_tail: str, *, in_compound: bool) -> bool:
        head, tail = printed_head.lower(), printed_tail.lower()
        if (head, tail) in self._pairs:
            return False
        if head + tail in self._words:
            return True
        acronym = printed_head[-1].isupper() and printed_tail[0].islower()
        if not self._breaks_words or acronym or len(head) == 1:
            return False
        if self._is_stem(head + tail[: max(STEM_LETTERS, len(tail) - STEM_LETTERS)]):
            return True
        if head in _HYPHENATED_HEADS and len(tail) >= MIN_WORD_LETTERS:
            return False
        if head in _SOLID_HEADS:
            return head not in self._heads
        if head in self._words and len(head) >= STEM_LETTERS and self._is_like_a_word(tail):
            return False
        head_is_word = head in self._words and (len(head) >= MIN_WORD_LETTERS or head in self._heads or in_compound)
        tail_is_word = tail in self._words and (len(tail) >= MIN_WORD_LETTERS or tail in self._tails or in_compound)
        productive = (self._heads[head] > 1 and len(tail) > MIN_WORD_LETTERS) or self._tails[tail] > 1
        return not (head_is_word and tail_is_word) and not productive

    def _is_like_a_word(self, tail: str) -> bool:
        """Whether the second half is a participle, or a form of a word that the document uses."""
        stem = tail[: max(len(tail) - STEM_LETTERS, MIN_WORD_LETTERS + 1)]
        return len(tail) > MIN_WORD_LETTERS and (self._is_stem(stem) or tail.endswith(("ed", "ing")))

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._words)

    def _is_stem(self, stem: str) -> bool:
        at = bisect_left(self._sorted, stem)
        return at < len(self._sorted) and self._sorted[at].startswith(stem)


def _leading_letters(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""


def _address_goes_on(ending: str, opening: str) -> bool:
    """Whether a web or mail address that reaches the end of a line continues on the next."""
    if ending[-1] in "-_=&?%~:@" or ending.endswith(("//", "www.")) or opening[0] in "/.":
        return True
    if ending[-1] in ",;)" or _ADDRESS.search(opening) or opening[0] in "([":
        return False
    return bool(_ADDRESS_TAIL.search(opening)) or (ending[-1] == "." and opening[0].islower())
