"""Find the notes at the foot of each column, join those that run on, and link them to their calls."""

from __future__ import annotations

import re
from collections.abc import Iterable

from afpdf.model.geometry import Box
from afpdf.organizer.layout.passage import Passage, Piece
from afpdf.organizer.layout.stacks import Stack, make_stack
from afpdf.organizer.paragraphs.breaks import ends_sentence, opens_mid_sentence
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.line import Line, Span, same_size

# The rule above the notes starts at the margin and lies within a line or two of them.
MAX_SEPARATOR_GAP_EM = 2.5
MIN_SEPARATOR_WIDTH_EM = 3
# Notes lie at the foot: they end in the lower part of the page, however short the text above.
MIN_FOOT_SHARE = 0.55

_MARK = r"\d{1,4}|[*∗†‡§¶‖#]{1,3}|[a-z]"
_RAISED_MARK = re.compile(rf"\(?({_MARK})\)?")
_PLAIN_MARK = re.compile(r"[(\[]?(\d{1,4})[.)\]]?(?= |[A-Z“\u2e80-\uffff]|http)|([*∗†‡§¶]{1,3})")
# Superior figures of a font are ordinary digits on the baseline, glued to the punctuation before them.
_GLUED_MARK = re.compile(r"[a-z)][.,;:”’)]+(\d{1,3})(?= |$)")
_DASHES = re.compile(r"[—–_\-]{4,}")

Calls = dict[str, list[Span]]


class Footnotes:
    """Goes through a document's sheets in order."""

    def __init__(self, profile: Profile, *, join_pages: bool) -> None:
        self._profile, self._join_pages = profile, join_pages
        self._count = 0
        self._last: Passage | None = None
        self._separators: set[int] = set()  # the widths of the rules seen above notes

    def take(self, sheet: Sheet, stacks: list[Stack], others: Iterable[Line]) -> list[Passage]:
        """The notes that start on a sheet. Their stacks leave `stacks`; `others` are further lines that may call."""
        feet = self._feet(sheet, stacks)
        if not feet:
            return []
        calls = _calls([*(line for stack in stacks for line in stack.lines), *others])
        notes: list[Passage] = []
        for foot in feet:
            zone = self._notes_zone(foot, calls)
            stacks[:] = [stack for stack in stacks if stack not in zone]
            for stack in zone:
                self._read(stack, calls, notes)
        return notes

    def _feet(self, sheet: Sheet, stacks: list[Stack]) -> list[list[Stack]]:
        """For each column, the stacks at its bottom that could be notes, top to bottom."""
        feet: list[list[Stack]] = []
        blocked: list[Box] = []
        for stack in sorted(stacks, key=lambda stack: -stack.box.y1):
            box = stack.box
            tagged = stack.lines[0].tag and stack.lines[0].tag.note
            if not tagged and any(other.x0 < box.x1 and box.x0 < other.x1 for other in blocked):
                blocked.append(box)
            elif tagged or self._could_be_note(stack):
                foot = next((f for f in feet if any(s.box.x0 < box.x1 and box.x0 < s.box.x1 for s in f)), None)
                if foot is not None:
                    foot.insert(0, stack)
                elif tagged or box.y1 > MIN_FOOT_SHARE * sheet.frame.height or self._separator(stack):
                    feet.append([stack])
            elif stack.length > 12 or box.y0 < 0.85 * sheet.frame.height:
                blocked.append(box)
        return sorted(feet, key=lambda foot: foot[0].box.x0)

    def _could_be_note(self, stack: Stack) -> bool:
        body = self._profile.body.size
        if stack.caption or stack.role != "text" or stack.lines[0].turned or stack.size > 1.05 * body:
            return False
        if not same_size(stack.size, body) or stack.lines[0].spans[0].shift > 0:
            return True
        separator = self._separator(stack)
        return separator is not None and separator < stack.box.width / 2 and _mark(stack.lines[0]) is not None

    def _separator(self, stack: Stack) -> int | None:
        """The width of the rule right above a stack."""
        box, em = stack.box, stack.size
        for rule in stack.sheet.rules:
            x0, y0, x1, _ = rule.box
            if (
                -0.2 * em < box.y0 - y0 < MAX_SEPARATOR_GAP_EM * em
                and abs(x0 - box.x0) < 4 * em
                and x1 - x0 > MIN_SEPARATOR_WIDTH_EM * em
            ):
                return round(x1 - x0)
        return 0 if _DASHES.fullmatch(stack.lines[0].text) else None

    def _notes_zone(self, foot: list[Stack], calls: Calls) -> list[Stack]:
        """The part of a column's foot that is notes: from the first marked line or the separator above it."""
        for index, stack in enumerate(foot):
            separator = self._separator(stack)
            lines = [line for below in foot[index:] for line in below.lines]
            first = lines[separator == 0 and len(lines) > 1]
            if (first.tag and first.tag.note) or self._opens_notes(first, lines, calls, separator is not None):
                if separator is not None:
                    self._separators.add(separator)
                return foot[index:]
            if self._runs_on(stack, first, separator) or any(self._is_called(x, calls) for x in stack.lines[1:]):
                return foot[index:]
        return []

    def _opens_notes(self, first: Line, lines: list[Line], calls: Calls, separated: bool) -> bool:
        mark = _mark(first)
        if not mark:
            return False
        if first.spans[0].shift > 0 or not mark.isalnum():
            return mark in calls or separated or not same_size(first.size, self._profile.body.size)
        # A numbered bibliography also stands in small type at the end of a page that cites it.
        marks = [found for line in lines if (found := _mark(line)) and line.x0 <= first.x0 + first.size]
        called = sum(found in calls for found in marks)
        return (mark in calls and 2 * called > len(marks) - 1) or (separated and mark == self._next_mark())

    def _is_called(self, line: Line, calls: Calls) -> bool:
        small = not same_size(line.size, self._profile.body.size)
        return small and line.spans[0].shift > 0 and _mark(line) in calls

    def _next_mark(self) -> str:
        return str(int(self._last.mark) + 1) if self._last and self._last.mark.isdecimal() else ""

    def _runs_on(self, stack: Stack, first: Line, separator: int | None) -> bool:
        """Whether unmarked text at a foot is the rest of the last note."""
        last = self._last
        if not last or stack.sheet.number - last.pieces[-1].stack.sheet.number > 1:
            return False
        if not same_size(first.size, last.last.size) or same_size(first.size, self._profile.body.size):
            return False
        unfinished = not ends_sentence(last.last)
        if separator is None:
            return unfinished and opens_mid_sentence(first) and len(last.lines) > 1
        return separator in self._separators or (unfinished and len(last.lines) > 1)

    def _read(self, stack: Stack, calls: Calls, notes: list[Passage]) -> None:
        lines = [line for line in stack.lines if not _DASHES.fullmatch(line.text)]
        stack = make_stack(stack.sheet, lines) if 0 < len(lines) < len(stack.lines) else stack
        for line in lines:
            last, mark = self._last, self._new_mark(line, calls)
            own = last and last.pieces[-1].stack
            if last and own and mark is None and self._continues(last, stack, line):
                below = own.sheet is stack.sheet and line.baseline > last.last.baseline
                last.extend(stack, line, same_column=below)
                continue
            self._last = Passage([Piece(stack, [line])], "footnote", mark=mark or "")
            notes.append(self._last)
            if spans := [span for span in calls.pop(mark or "", ()) if span is not line.spans[0]]:
                self._count += 1
                self._last.note = self._count
                for span in spans:
                    span.note = self._count

    def _new_mark(self, line: Line, calls: Calls) -> str | None:
        """The mark with which a line opens a note; empty where only its tag says so."""
        mark = _mark(line)
        above = self._last.last.tag if self._last else None
        if line.tag and line.tag.note and above and above.note:
            return None if line.tag.note == above.note and not (mark and line.spans[0].shift > 0) else mark or ""
        if mark and (line.spans[0].shift > 0 or not mark.isalnum() or mark == self._next_mark()):
            return None if mark == "§" and line.spans[0].shift <= 0 and mark not in calls else mark
        return mark if mark in calls and (not self._last or ends_sentence(self._last.last)) else None

    def _continues(self, note: Passage, stack: Stack, line: Line) -> bool:
        own = note.pieces[-1].stack
        if own.sheet is not stack.sheet:
            return self._join_pages and stack.sheet.number - own.sheet.number <= 1
        return own is stack or (same_size(line.size, note.last.size) and line.y0 - note.last.y1 < 1.5 * line.size)


def _mark(line: Line) -> str | None:
    first = line.spans[0]
    if first.shift > 0:
        match = _RAISED_MARK.match(first.text)
        return match[1].replace("∗", "*") if match else None
    match = _PLAIN_MARK.match(line.text.replace("( ", "(", 1))
    return (match[1] or match[2].replace("∗", "*")) if match else None


def _calls(lines: Iterable[Line]) -> Calls:
    """The raised marks, and the stars and daggers, that follow some text on their line."""
    calls: Calls = {}
    for line in lines:
        for mark in _GLUED_MARK.findall(line.text):
            calls.setdefault(mark, [])
        for span in line.spans[1:] if len(line.text) > 4 else ():
            linked = span.link and span.link.page and span.text.isdecimal()  # a superior figure that jumps to its note
            if span.shift > 0 or linked or span.text in ("*", "†", "‡", "∗"):
                for mark in _RAISED_MARK.findall(span.text) if len(span.text) < 12 else ():
                    calls.setdefault(mark.replace("∗", "*"), []).append(span)
    return calls
