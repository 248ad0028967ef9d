"""Read stacks in order and cut them into passages, joining those that columns, pages and floats interrupt."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from afpdf.model.evidence import Page
from afpdf.model.options import Processing
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    DISPLAY_TYPE,
    LARGER_TYPE,
    MAX_HEAD_LINES,
    MAX_LABEL_CHARS,
    MAX_MARK_CHARS,
    MAX_RAG_EM,
    SMALLER_TYPE,
)
from afpdf.organizer.lexicon.captions import LISTING_LABEL
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.lexicon.notes import SOURCE_OPENING
from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.lines.stacks import MAX_OPEN_GAP_EM
from afpdf.organizer.paragraphs.breaks import Breaks
from afpdf.organizer.paragraphs.interruptions import (
    could_head,
    detour,
    ends_column,
    gap_em,
    is_above,
    is_cut_off,
    is_heading_of,
    is_same_type,
    is_sentence_or_item,
    leads_in,
    overtakes,
    runs_past_full_stop,
)
from afpdf.organizer.paragraphs.short_lines import is_index
from afpdf.organizer.paragraphs.signs import BreakSign, ListingSign
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float, Item
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.passage import Draft, Passage
from afpdf.organizer.types.stack import Margins, Stack

Entry = Passage | Float

# A paragraph may resume after a few pages of floats, or after a first page's many notes.
MAX_SKIPPED_PAGES = 4
MAX_SKIPPED_ENTRIES = 40
# A caption's title and its legend, or the paragraphs of a legend, are set this close.
MAX_LEGEND_GAP_EM = 0.9
_ADDRESS = re.compile(r"https?:|www\.|doi:|DOI")
# Signs that a listing takes from other fonts, among them the arrows of a wrapped line.
_BORROWED = " '`{}|\\*~−␣˓←→↩↪"


class Flow:
    """Takes each sheet's items in reading order."""

    def __init__(self, profile: Profile, processing: Processing, pages: Iterable[Page]) -> None:
        self._read = {page.number for page in pages if page.status in ("text", "blank") or page.is_recognised}
        self._entries: list[Draft | Float] = []
        self._margins: Mapping[Stack, Margins] = {}  # on the present sheet
        self._profile, self._processing = profile, processing
        self._breaks = Breaks(profile)
        self._recent: deque[Draft | Float] = deque(maxlen=MAX_SKIPPED_ENTRIES)  # in the order they were last added to
        self._body_text: Draft | None = None  # the latest in body type, however much other text has come since

    def add(self, items: Sequence[Item | Draft], margins: Mapping[Stack, Margins]) -> None:
        self._margins = margins
        self._breaks.in_index = is_index([item for item in items if isinstance(item, Stack) and item.role == "text"])
        for item in items:
            if isinstance(item, Stack):
                self._add_stack(item)
            else:
                self._append(item)

    def finish(self) -> list[Entry]:
        return [entry.finish() if isinstance(entry, Draft) else entry for entry in self._entries]

    def _append(self, entry: Draft | Float) -> None:
        self._entries.append(entry)
        self._recent.append(entry)

    def _add_stack(self, stack: Stack) -> None:
        margins = self._margins[stack]
        if stack.role != "text":
            self._body_text = None if stack.size >= SMALLER_TYPE * self._profile.body.size else self._body_text
            self._append(Draft(stack, stack.lines, stack.role, margins=margins))
            return
        if not self._processing.merge_paragraphs:
            for index in range(len(stack.lines)):
                self._open(stack, index)
            return
        current, index, lines = self._resume(stack) or self._open(stack, 0), 1, stack.lines
        while index < len(lines):
            if current.origin == "text" and (wrapped := self._breaks.wrapped(current, stack, index)):
                current.add(wrapped)
                if (index := index + len(wrapped)) == len(lines):
                    break
            if self._opens(current, stack, index, same_column=True):
                current = self._open(stack, index)
            else:
                current.add([lines[index]])
            index += 1
        if current.origin != "caption" and self._profile.is_body(stack.font) and not _is_mark(current):
            self._body_text = current

    def _resume(self, stack: Stack) -> Draft | None:
        """Add a stack's first line to the passage that it carries on, if there is one."""
        passage, same_column = self._resumed(stack)
        if not passage:
            passage, same_column = self._resumed_past_floats(stack), False
        if passage:
            passage.extend(stack, stack.lines[0], same_column=same_column, margins=self._margins[stack])
            if passage is not self._recent[-1]:
                if passage in self._recent:
                    self._recent.remove(passage)
                self._recent.append(passage)
        return passage

    def _open(self, stack: Stack, index: int) -> Draft:
        line = stack.lines[index]
        passage = Draft(stack, [line], margins=self._margins[stack])
        passage.marker = parse_marker(line.text)
        if stack.caption and not index:
            passage.origin = "caption"
        elif self._is_code(stack, index, in_listing=False):
            passage.origin = "listing"
        if passage.marker:
            self._breaks.counters.record(passage.marker)
        if passage.origin == "listing" and self._body_text and is_above(self._body_text, stack):
            self._body_text = None  # its sentence leads to the listing
        self._append(passage)
        return passage

    def _is_code(self, stack: Stack, index: int, *, in_listing: bool) -> bool:
        line = stack.lines[index]
        if line.tag and line.tag.role == "Code":
            return True
        if self._profile.body.monospace or not _is_monospace(line):
            return False
        score = ListingSign.MONOSPACE + (ListingSign.WEB_ADDRESS if _ADDRESS.match(line.text) else 0)
        if in_listing or any(
            _is_monospace(below) and " " in below.text for below in stack.lines[index + 1 : index + 2]
        ):
            score += ListingSign.BESIDE_CODE
        return score > 0

    def _opens(self, passage: Draft, stack: Stack, index: int, *, same_column: bool, between: float = 0) -> bool:
        line = stack.lines[index]
        if passage.origin == "listing" and self._is_code(stack, index, in_listing=True):
            return gap_em(passage, line) > MAX_OPEN_GAP_EM if same_column else between > 0
        if same_column and _is_bare_label(passage) and line.font.italic and gap_em(passage, line) < BLANK_LINE_EM:
            return False  # its title, which may be a blank line below
        if passage.origin == "caption" and same_column and self._is_legend(passage, stack):
            is_credit = _ADDRESS.match(line.text) or SOURCE_OPENING.match(line.text)
            return gap_em(passage, line) + (BreakSign.CREDIT_AFTER_CAPTION if is_credit else 0) > MAX_LEGEND_GAP_EM
        opens = self._breaks.opens(
            passage, stack, self._margins[stack], index, same_column=same_column, between=between
        )
        if passage.origin == "listing" and not opens:
            passage.origin = "text"
        return opens

    def _is_legend(self, caption: Draft, stack: Stack) -> bool:
        """Whether a stack is more of a caption: its title after a bare label, or text in other type than the body."""
        if stack is caption.last_stack and _is_bare_label(caption):
            return True
        largest = min(LARGER_TYPE * caption.last.size, self._profile.body.size)
        return stack.size <= largest and not self._profile.is_body(stack.font)

    def _resumed(self, stack: Stack) -> tuple[Draft | None, bool]:
        """The passage that a stack's first line carries on, and whether that lies right above it."""
        line = stack.lines[0]
        if stack.caption or line.turned:
            return None, False
        mid_sentence = opens_mid_sentence(line)
        is_heading = line.font.bold or (len(stack.lines) == 1 and not ends_sentence(line))
        may_skip_text = mid_sentence or (self._profile.is_body(stack.font) and not is_heading)
        overtaken = False  # by body text or by text no smaller than the line, which small print at a foot is not
        under_heading = past_caption = needs_caption = False
        for passage, adjacent, skipped_text, skipped_table in self._earlier(stack):
            if skipped_text and not may_skip_text:
                break
            if skipped_table and not mid_sentence and (leads_in(passage) or self._opens_with_label(stack)):
                break
            is_caption = passage.origin == "caption" or LISTING_LABEL.match(passage.first.text) is not None
            if needs_caption and not is_caption:
                break
            past_caption, needs_caption = past_caption or is_caption, False
            same_column, same_type = adjacent and is_above(passage, stack), is_same_type(passage, stack)
            is_title = passage.is_one_line and not mid_sentence and line.size > DISPLAY_TYPE * self._profile.body.size
            is_open = not overtaken or (mid_sentence and passage.origin != "listing" and is_cut_off(passage))
            if is_open and (same_column or (same_type and not is_title and ends_column(passage, stack))):
                between = 0.0 if same_column else detour(passage, line, stack, skipped_text, mid_sentence)
                between += BreakSign.UNDER_HEADING if under_heading else 0
                if not self._opens(passage, stack, 0, same_column=same_column, between=between):
                    return passage, same_column
            if not is_caption and self._runs_with(passage, stack):
                # Only a float interrupts a sentence. A listing is one if it has a caption, and so is a line under that.
                if not (passage.is_one_line or passage.origin == "listing"):
                    break
                needs_caption = not (past_caption and passage.origin == "listing")
            if not is_open:
                continue
            under_heading = under_heading or (same_column and is_heading_of(passage, line))
            if (
                not mid_sentence
                and passage.origin != "caption"
                and (same_type or could_head(passage, line, skipped_text))
            ):
                break
            overtaken |= passage.origin != "caption" and (overtakes(passage, line) or self._is_in_body_type(passage))
        return None, False

    def _runs_with(self, passage: Draft, stack: Stack) -> bool:
        """Whether a passage is a part of the text that a stack belongs to, unlike a box, a note or a float's labels."""
        if passage.origin == "listing":
            return is_above(passage, stack) or passage.last.size >= SMALLER_TYPE * stack.size
        if passage.is_one_line and passage.first.text.isupper() and len(passage.first.text) == 1:
            return is_above(passage, stack)  # the letter over a part of an index
        is_alike = is_above(passage, stack) and is_same_type(passage, stack)
        return (is_alike or self._is_in_body_type(passage)) and is_sentence_or_item(passage)

    def _is_in_body_type(self, passage: Draft) -> bool:
        return self._profile.is_body(passage.last_stack.font)

    def _resumed_past_floats(self, stack: Stack) -> Draft | None:
        """The paragraph that a page's end cut off, if only floats and their loose text lie before this one."""
        passage, line = self._body_text, stack.lines[0]
        if not passage or passage.origin != "text" or stack.caption or line.turned or len(stack.lines) == 1:
            return None
        if not 0 < stack.sheet.number - passage.last_stack.sheet.number <= self._reach(stack):
            return None
        is_open = is_cut_off(passage) or runs_past_full_stop(passage, stack)
        if not (is_open and is_same_type(passage, stack) and ends_column(passage, stack)):
            return None
        if self._opens_with_label(stack) and not opens_mid_sentence(line):
            return None
        past_caption = False
        for above, *_ in islice(self._earlier(stack), MAX_HEAD_LINES):
            if above.origin == "caption":
                past_caption = True
            elif is_above(above, stack) and overtakes(above, line) and not (past_caption and _is_mark(above)):
                return None  # a heading
        return None if self._opens(passage, stack, 0, same_column=False) else passage

    def _opens_with_label(self, stack: Stack) -> bool:
        """Whether its first line neither fills the measure nor ends a sentence, as the key under a table does."""
        line = stack.lines[0]
        return self._margins[stack].right - line.x1 > MAX_RAG_EM * line.size and not ends_sentence(line)

    def _reach(self, stack: Stack) -> int:
        """How many pages back a passage may lie. A page that was not read may hold any text."""
        page, reach = stack.sheet.number, 0
        most = MAX_SKIPPED_PAGES if self._processing.join_pages and page in self._read else 0
        while reach < most and page - reach - 1 in self._read:
            reach += 1
        return reach

    def _earlier(self, stack: Stack) -> Iterator[tuple[Draft, bool, bool, bool]]:
        """Passages that a stack might continue, latest first, each with what lies between: nothing, text, a table."""
        adjacent, skipped_text, skipped_table, page = True, False, False, stack.sheet.page.number
        reach = self._reach(stack)
        for entry in reversed(self._recent):
            if isinstance(entry, Draft) and entry.origin != "footnote":
                if page - entry.last_stack.sheet.page.number > reach:
                    return
                if entry.origin in ("formula", "entry"):
                    return
                yield entry, adjacent, skipped_text, skipped_table
                skipped_text |= entry.origin != "caption"
            adjacent = False
            skipped_table |= isinstance(entry, Float) and bool(entry.grids)


def _is_bare_label(passage: Draft) -> bool:
    return passage.origin == "caption" and passage.is_one_line and len(passage.first.text) <= MAX_LABEL_CHARS


def _is_mark(passage: Draft) -> bool:
    """Whether a passage is as slight as the letter on a figure's panel."""
    return passage.is_one_line and len(passage.first.text) <= MAX_MARK_CHARS


def _is_monospace(line: Line) -> bool:
    return line.font.monospace and all(x.font.monospace or not x.text.strip(_BORROWED) for x in line.spans)
