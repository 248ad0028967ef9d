"""Tell lines that were ended on purpose, as in an address, a sidebar or a form, from lines that wrapped."""

from __future__ import annotations

import re
from itertools import pairwise

from afpdf.organizer.geometry.measures import MAX_RAG_EM, MIN_COLUMN_EM, MIN_PROSE_LINE_EM, MOST
from afpdf.organizer.lexicon.punctuation import HYPHENS
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.stack import Margins, Stack

# A tab is wider than the loosest space after a colon.
MIN_TAB_EM = 1.5
# Fewer entries could follow the alphabet by chance. Subentries start it again, so not all of them do.
MIN_INDEX_ENTRIES = 12
MIN_SORTED_SHARE = 0.7

# No entry ends in a comma, a hyphen, an open bracket or a word as short as an article or a preposition.
_OPEN_END = re.compile(rf"(?:[{HYPHENS},;&/–—]|(?:^| )(?:[a-zà-ÿ]{{1,3}}|with|from)|\([^)]*)$")
FULL_STOP = re.compile(r"[^\W\dA-Z]{4}[.!?](?: |$)")  # and not the point of an abbreviation
_PAGES = re.compile(r"\d[\d,–\- fnt]*")
_INDEX_ENTRY = re.compile(rf"[^\d,.:;–-],? {_PAGES.pattern}$")
_DIGIT = re.compile(r"\d")
_NUMBER_OR_ADDRESS = re.compile(r"[+(]?\d|\S+@\w|www\.|https?:|\w+\.\w+/")


def is_set_line_by_line(stack: Stack) -> bool:
    """Whether a stack is short lines without a sentence, most of which could be entries of their own."""
    lines = stack.lines
    if stack.box.width > MIN_COLUMN_EM * stack.size or any(FULL_STOP.search(line.text) for line in lines):
        return False
    if len(lines) == 2 and _is_wrapped_title(*lines):
        return False
    return sum([could_be_entries(*pair) for pair in pairwise(lines)]) > MOST * (len(lines) - 1)


def is_index(stacks: list[Stack]) -> bool:
    """Whether most lines of a sheet are a term and its pages, and the terms follow the alphabet."""
    texts = [line.text for stack in stacks for line in stack.lines]
    numbered = [text for text in texts if text[-1].isdecimal()]
    if len(numbered) < max(MIN_INDEX_ENTRIES, MOST * len(texts)):
        return False
    terms = [text.casefold() for text in numbered if _INDEX_ENTRY.search(text)]
    return sum([a <= b for a, b in pairwise(terms)]) > max(MOST * len(texts), MIN_SORTED_SHARE * len(terms))


def opens_index_entry(above: Line, line: Line) -> bool:
    """An entry runs over after a comma or a hyphen, or with its pages."""
    return above.text[-1] not in f",;{HYPHENS}" and not _PAGES.fullmatch(line.text)


def _is_wrapped_title(first: Line, second: Line) -> bool:
    """Whether a long phrase is followed by a few more words, which a title may start with a capital."""
    is_long = first.width > max(second.width, MIN_PROSE_LINE_EM * first.size) and first.text.count(" ") > 2
    return is_long and second.text.replace(" ", "").isalpha()


def could_be_entries(above: Line, line: Line) -> bool:
    """Whether nothing in their wording ties a line to the one above. Scripts without capitals give no such proof."""
    first = line.text[0]
    all_capitals = line.text.isupper() and above.text.isupper() and not _DIGIT.search(above.text + line.text)
    opens = (first.isupper() and not all_capitals) or _NUMBER_OR_ADDRESS.match(line.text)
    return bool(opens) and not _OPEN_END.search(above.text)


def ends_at_right_tab(line: Line, margins: Margins) -> bool:
    """Whether the end of a line, such as a date, stands apart at the right margin."""
    if len(line.spans) == 1 or margins.right - line.x1 > line.size:
        return False
    reach, tab = line.spans[0].x1, MAX_RAG_EM * line.size
    for span in line.spans:
        if span.x0 > reach + tab and not span.text.lstrip()[:1].islower():
            return True
        if span.x1 > reach:
            reach = span.x1
    return False


def opens_with_tabbed_term(line: Line) -> bool:
    """Whether a line opens with a capital, and a tab follows the colon of its first words."""
    term = line.spans[0]
    if term.text[-1] != ":" or len(line.spans) == 1 or not term.text[0].isupper():
        return False
    return line.spans[1].x0 - term.x1 > MIN_TAB_EM * line.size
