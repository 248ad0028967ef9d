"""How two lines of a paragraph join: with a space, with nothing, or by undoing a hyphen."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from afpdf.organizer.lexicon.punctuation import HYPHENS, SOFT_HYPHEN
from afpdf.organizer.lexicon.writing_systems import FIRST_IDEOGRAPH, has_no_word_spaces, is_hangul, is_ideograph
from afpdf.organizer.types.line import Line
from afpdf.organizer.wording.spelling import Spelling

# Shorter halves, such as "in", "be" or "for", open many solid words though they are words themselves.
MIN_WORD_LETTERS = 4
# Letters of the second half that must agree before another word counts as a form of the broken one.
STEM_LETTERS = 3
# About a third of Korean lines end with a word; a file that types the space there shows it on at least this share.
MIN_TYPED_SHARE = 0.15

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
_LETTERS = re.compile(r"[^\W\d_]*")
_ADDRESS_OPENING = re.compile(r"\W*(?:www\.|https?:$|(?:doi:)?10\.\d{4,}/)", re.IGNORECASE)
_HYPHENS = frozenset(HYPHENS)
_ADDRESS_SIGNS = frozenset("./@_=")
_HOST = re.compile(r"(?:[a-z-]+\.)+(?:com|org|net|edu|gov)(?:/|$)")
_MAIL_ADDRESS = re.compile(r"\w@\w")
_ADDRESS_TAIL = re.compile(r"[^\W_][/._=#?&%-]+\w|/|^[^\W\d]*\d\w*[.,;)]*$|^(?:com|org|net|edu|gov|html?|pdf)\b")


class Vocabulary:
    """Reads a document's line breaks by its own habits, which are learned at the first break that calls for them."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling("\n".join([line.text for line in self._lines]))

    @cached_property
    def _types_line_end_spaces(self) -> bool:
        korean = [line.after_space for line in self._lines if is_hangul(line.text[0])]
        return sum(korean) > MIN_TYPED_SHARE * len(korean)

    def joint(self, above: Line, line: Line) -> tuple[bool, str]:
        """Whether the line above loses its last character, and what goes between the two."""
        before, after = above.text, line.text
        last = before[-1]
        if (above.spans[-1].link or line.spans[0].link) and (linked := _by_link(above, line)):
            return linked
        first = after[0]
        if not last.isascii() and has_no_word_spaces(last) and has_no_word_spaces(first):
            return False, ""
        if last.isalpha() and last < FIRST_IDEOGRAPH and first < FIRST_IDEOGRAPH and first not in "/.":
            return False, " "
        ending, opening = before[before.rfind(" ") + 1 :], after.partition(" ")[0]
        is_eastern = last >= FIRST_IDEOGRAPH or first >= FIRST_IDEOGRAPH
        if is_eastern and is_hangul(last) and is_hangul(first):  # Korean has spaces, but may break at any syllable
            apart = line.after_space if self._types_line_end_spaces else ending + opening not in self._spelling.words
            return False, " " if apart else ""
        if last == SOFT_HYPHEN and not self._spelling.soft_is_plain:
            return True, ""
        if _is_address(ending):
            return False, "" if _address_goes_on(ending, opening) else " "
        if len(ending) > 1 and last in HYPHENS:
            return _at_hyphen(self._spelling, ending[:-1], opening)
        tight = (len(ending) > 1 and last in "–—/") or (opening[0] in "–—" and len(opening) > 1)
        return False, "" if tight or (is_eastern and (is_ideograph(last) or is_ideograph(first))) else " "


def _by_link(above: Line, line: Line) -> tuple[bool, str] | None:
    """The joint within an address or after it, where a link's target shows how the address is spelled."""
    ending = above.text.rpartition(" ")[2].lstrip('([<“"').lower()
    opening = line.text.partition(" ")[0].rstrip('.,;:)]>”"' + HYPHENS).lower()
    link = above.spans[-1].link or line.spans[0].link
    if not link or not link.href or not opening or _ADDRESS_SIGNS.isdisjoint(ending + opening):
        return None
    target = link.href.lower()
    for spelling in (target, unquote(target)):
        if ending + opening in spelling:
            return False, ""
        if ending and ending[-1] in HYPHENS and ending[:-1] + opening in spelling:
            return True, ""
    is_whole = _is_address(ending) and target.endswith(ending) and not line.spans[0].link
    return (False, " ") if is_whole and opening[0].isalpha() and ending[-1] not in HYPHENS else None


def _at_hyphen(known: Spelling, ending: str, opening: str) -> tuple[bool, str]:
    head, tail = _leading_letters(ending[::-1])[::-1], _leading_letters(opening)
    if opening.rstrip(".") in _CONJUNCTIONS and not known.is_stem((head + tail).lower()):
        return False, " "
    if not head or not tail:
        return False, ""
    if tail[0].isupper() and not (head + tail).isupper():
        return (head + tail).lower() in known.words and (head.lower(), tail.lower()) not in known.pairs, ""
    in_compound = not _HYPHENS.isdisjoint(ending + opening.rstrip(HYPHENS))
    return _is_one_word(known, head, tail, in_compound=in_compound), ""


def _is_one_word(known: Spelling, printed_head: str, printed_tail: str, *, in_compound: bool) -> bool:
    head, tail = printed_head.lower(), printed_tail.lower()
    if (head, tail) in known.pairs:
        return False
    if head + tail in known.words:
        return True
    acronym = printed_head[-1].isupper() and printed_tail[0].islower()
    if not known.breaks_words or acronym or len(head) == 1:
        return False
    if known.is_stem(head + tail[: max(STEM_LETTERS, len(tail) - STEM_LETTERS)]):
        return True
    if head in _HYPHENATED_HEADS and len(tail) >= MIN_WORD_LETTERS:
        return False
    if head in _SOLID_HEADS:
        return head not in known.heads
    if head in known.words and len(head) >= STEM_LETTERS and _is_like_a_word(known, tail):
        return False
    head_is_word = head in known.words and (len(head) >= MIN_WORD_LETTERS or head in known.heads or in_compound)
    tail_is_word = tail in known.words and (len(tail) >= MIN_WORD_LETTERS or tail in known.tails or in_compound)
    productive = (known.heads.get(head, 0) > 1 and len(tail) > MIN_WORD_LETTERS) or known.tails.get(tail, 0) > 1
    return not (head_is_word and tail_is_word) and not productive


def _is_like_a_word(known: Spelling, tail: str) -> bool:
    """Whether the second half is a participle, or a form of a word that the document uses."""
    stem = tail[: max(len(tail) - STEM_LETTERS, MIN_WORD_LETTERS + 1)]
    return len(tail) > MIN_WORD_LETTERS and (known.is_stem(stem) or tail.endswith(("ed", "ing")))


def _leading_letters(text: str) -> str:
    match = _LETTERS.match(text)
    return match[0] if match else ""


def _is_address(word: str) -> bool:
    return "://" in word or bool(_ADDRESS_OPENING.match(word) or ("@" in word and _MAIL_ADDRESS.search(word)))


def _address_goes_on(ending: str, opening: str) -> bool:
    """Whether a web or mail address that reaches the end of a line continues on the next."""
    if ending[-1] in "-_=&?%~:@" or ending.endswith(("//", "www.")) or opening[0] in "/.":
        return True
    if ending[-1].isalnum() and _HOST.match(opening):
        return False
    if ending[-1] in ",;)" or _is_address(opening) or opening[0] in "([":
        return False
    return bool(_ADDRESS_TAIL.search(opening)) or (ending[-1] == "." and opening[0].islower())
