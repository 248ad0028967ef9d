"""Read the notes at the foot of each column, join those that run on, and link them to their calls."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

from afpdf.model.evidence import Shape
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import BLANK_LINE_EM
from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.notes.column_ends import TYPED_SEPARATOR, find_note_areas, separator_width
from afpdf.organizer.notes.marks import Calls, has_scanned_mark, note_mark
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import Line, same_size
from afpdf.organizer.types.passage import Draft
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack, make_stack, remove_stacks

# So many lines in a note area show whether its numbers are called from the page.
MAX_SAMPLED_LINES = 200


class Footnotes:
    """Goes through a document's sheets in order."""

    def __init__(self, profile: Profile, *, join_pages: bool) -> None:
        self._profile, self._join_pages = profile, join_pages
        self._count = 0
        self._last: Draft | None = None
        self._separators: set[int] = set()  # the widths of the rules seen above notes

    def take(self, sheet: Sheet, stacks: list[Stack], others: Iterable[Line]) -> list[Draft]:
        """The notes that start on a sheet. Their stacks leave `stacks`; `others` are further lines that may call."""
        rules = BoxIndex(sheet.rules)
        areas = find_note_areas(stacks, rules, self._profile.body.size)
        if not areas:
            return []
        calls = Calls(chain(*[stack.lines for stack in stacks], others), sheet.number)
        notes: list[Draft] = []
        taken: list[Stack] = []
        for area in areas:
            for stack in self._notes_zone(area, calls, rules):
                self._read(stack, calls, notes)
                taken.append(stack)
        remove_stacks(stacks, taken)
        return notes

    def _notes_zone(self, area: list[Stack], calls: Calls, rules: BoxIndex[Shape]) -> list[Stack]:
        """The part of a note area that is notes: from the first marked line or the separator above it."""
        all_lines = [line for stack in area for line in stack.lines]
        start = 0
        for index, stack in enumerate(area):
            separator = separator_width(stack, rules)
            lines = all_lines[start : start + MAX_SAMPLED_LINES]
            first = lines[1] if separator == 0 and len(lines) > 1 else lines[0]
            if (first.tag and first.tag.note) or self._opens_notes(
                stack.sheet, lines[lines.index(first) :], calls, separator is not None
            ):
                if separator is not None:
                    self._separators.add(separator)
                return area[index:]
            raised = [line for line in stack.lines[1:] if line.spans[0].shift > 0]
            if self._runs_on(stack, first, separator) or any(self._is_called(line, calls) for line in raised):
                return area[index:]
            start += len(stack.lines)
        return []

    def _opens_notes(self, sheet: Sheet, lines: list[Line], calls: Calls, separated: bool) -> bool:
        first = lines[0]
        if separated and has_scanned_mark(first):
            return True
        mark = note_mark(first)
        if not mark:
            return False
        if first.spans[0].shift > 0 or not mark.isalnum():
            return mark in calls or separated or not same_size(first.size, self._profile.body.size)
        if separated and mark in self._next_marks(sheet):
            return True
        if mark not in calls:
            return False
        # A numbered bibliography also stands in small type at the end of a page that cites a few of its entries.
        marks = [found for line in lines if line.x0 <= first.x0 + first.size and (found := note_mark(line))]
        return 2 * sum(found in calls for found in marks) >= len(marks)

    def _is_called(self, line: Line, calls: Calls) -> bool:
        return not same_size(line.size, self._profile.body.size) and note_mark(line) in calls

    def _next_marks(self, sheet: Sheet) -> tuple[str, ...]:
        """Notes count on, or start again on each page."""
        last = self._last
        if not last or not last.mark.isdecimal():
            return ()
        starts_again = last.last_stack.sheet is not sheet and not last.first.spans[0].shift and ends_sentence(last.last)
        return (str(int(last.mark) + 1), *("1",) * starts_again)

    def _runs_on(self, stack: Stack, first: Line, separator: int | None) -> bool:
        """Whether unmarked text in a note area is the rest of the last note."""
        last = self._last
        if not last or stack.sheet.number - last.last_stack.sheet.number > 1:
            return False
        if not same_size(first.size, last.last.size) or same_size(first.size, self._profile.body.size):
            return False
        unfinished = not ends_sentence(last.last)
        if separator is None:
            return unfinished and opens_mid_sentence(first) and not last.is_one_line
        return separator in self._separators or (unfinished and not last.is_one_line)

    def _read(self, stack: Stack, calls: Calls, notes: list[Draft]) -> None:
        lines = [line for line in stack.lines if not TYPED_SEPARATOR.fullmatch(line.text)]
        stack = make_stack(stack.sheet, lines) if 0 < len(lines) < len(stack.lines) else stack
        for line in lines:
            last, mark = self._last, self._new_mark(stack.sheet, line, calls)
            if last and mark is None and self._continues(last, stack, line):
                below = last.last_stack.sheet is stack.sheet and line.baseline > last.last.baseline
                last.extend(stack, line, same_column=below)
                continue
            self._last = Draft(stack, [line], "footnote", mark=mark or "")
            notes.append(self._last)
            if spans := [span for span in calls.take(mark or "") if span is not line.spans[0]]:
                self._count += 1
                self._last.note = self._count
                for span in spans:
                    span.note = self._count

    def _new_mark(self, sheet: Sheet, line: Line, calls: Calls) -> str | None:
        """The mark with which a line opens a note; empty where only its tag says so, or OCR misread it."""
        mark, raised = note_mark(line), line.spans[0].shift > 0
        last = self._last
        above = last.last.tag if last else None
        if last and line.tag and line.tag.note and above and above.note:
            if not mark and last.mark and (last.last_stack.sheet is not sheet or not ends_sentence(last.last)):
                return None  # each page has a tag of its own for its part of a note
            return mark or "" if line.tag.note != above.note or (mark and raised) else None
        if has_scanned_mark(line) and (not last or raised or ends_sentence(last.last) or last.is_one_line):
            return mark if mark and mark.isdecimal() else ""
        if not mark or raised:
            return mark
        if not mark.isalnum():
            return mark if mark in calls or mark[0] not in "§¶" else None  # or it is a citation
        if mark in self._next_marks(sheet):
            return mark
        is_like_last = not last or (
            ends_sentence(last.last) and not (last.mark.isdecimal() and last.first.spans[0].shift)
        )
        return mark if mark in calls and is_like_last else None

    def _continues(self, note: Draft, stack: Stack, line: Line) -> bool:
        own = note.last_stack
        if own.sheet is not stack.sheet:
            return self._join_pages and stack.sheet.number - own.sheet.number <= 1
        close = line.y0 - note.last.y1 < BLANK_LINE_EM * line.size
        return own is stack or (close and same_size(line.size, note.last.size))
