"""Weigh the signs that a line opens a new paragraph. Each weight is in log-odds, roughly."""

from __future__ import annotations

import re
from itertools import takewhile

from afpdf.organizer.layout.passage import Passage
from afpdf.organizer.layout.stacks import Stack
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.text.line import Line, same_size
from afpdf.organizer.text.markers import WEAK_BULLETS, Counters, parse_marker
from afpdf.organizer.text.provisions import parse_label
from afpdf.organizer.text.scripts import is_ideograph
from afpdf.organizer.wording.hyphens import HYPHENS

# Typesetters indent by about an em, while optical margin alignment shifts a line by far less.
MIN_INDENT_EM = 0.5
# Paragraph spacing is at least a quarter of a line; less is rounding or a tall symbol.
MIN_PARAGRAPH_SPACE_EM = 0.22
WORD_SPACE_EM = 0.3
# The lines of a title are often set far apart.
MIN_TITLE_SIZE_RATIO = 1.4
MAX_TITLE_PITCH_EM = 1.6
# Two lines are centred on each other when their middles are this close and their starts are not.
CENTRED_EM = 0.4

PRIOR = -2.0
STRONG = 4.5  # enough on its own after a full stop, though not in mid-sentence
DECISIVE = 9.0

_SENTENCE_END = re.compile(r"(?:[.!?:;。！？：；؟…][\"'’”»」』)）\]]*(?: ?\[[\d,–\- ]+\])?|—|:-)$")


def ends_sentence(line: Line) -> bool:
    """Whether a line ends in closing punctuation, before any raised citation."""
    text = line.text
    if line.spans[-1].shift > 0:
        raised = takewhile(lambda span: span.shift > 0, reversed(line.spans))
        text = text[: -sum(len(span.text) for span in raised)] or " "
    if text[-1].isalnum():
        return text.endswith(("; and", "; or"))
    return text[-1] == "." or (text[-1] not in ",-" and bool(_SENTENCE_END.search(text[-24:])))


def opens_mid_sentence(line: Line) -> bool:
    return line.text[0].islower() and line.text[1:2] not in (")", ".") and not line.text[1:3].isupper()


class Breaks:
    """Judges line after line in reading order, remembering how the lists count."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.counters = Counters()

    def score(self, passage: Passage, stack: Stack, index: int, *, same_column: bool) -> float:
        """Above zero if line `index` of the stack opens a paragraph, and does not carry on the passage."""
        piece = passage.pieces[-1]
        above, line = piece.lines[-1], stack.lines[index]
        closed = ends_sentence(above)
        room = _room(above, piece.stack, line, stack)
        if room > 0 and (not closed or above.text[-1] == ":") and self._is_display_type(above, line):
            room = min(room, 0.5 if closed else 2.0)  # titles are broken by hand
        score = PRIOR + room + _wording(above, line, closed) + _style(passage, line)
        score += _indent(passage, stack, index, same_column) + self._opening(passage, line, closed)
        if same_column:
            score += self._space(piece.lines, line, stack, index)
        elif closed:
            past_float = piece.stack.sheet is stack.sheet and line.y0 > above.y1 and line.x0 < above.x1
            score += 2.5 if past_float else 0.0 if piece.stack.justified else 0.9
        return score + _tags(above, line, score, closed=closed, same_column=same_column)

    def _is_display_type(self, above: Line, line: Line) -> bool:
        """Whether two lines are in the same heading type, and the second opens no numbered heading of its own."""
        if above.look != line.look or above.text.isupper() > line.text.isupper() or line.text[0].isdecimal():
            return False
        if (
            line.text[0] == "("
            or parse_label(line.text)
            or (above.width < line.width / 2 and line.size < 1.5 * self.profile.body.size)
        ):
            return False
        body = self.profile.body
        bold = line.look.bold > body.bold and line.spans[-1].look.bold
        return bold or line.size > 1.15 * body.size or (line.text.isupper() and _centred(above, line))

    def _space(self, lines: list[Line], line: Line, stack: Stack, index: int) -> float:
        step = line.baseline - lines[-1].baseline
        pitch = self.profile.pitch(line.size)
        if len(lines) > 1:
            own = lines[-1].baseline - lines[-2].baseline
            pitch = (
                own if len(lines) > 2 and abs(lines[-2].baseline - lines[-3].baseline - own) < 0.5 else max(own, pitch)
            )
        elif index + 1 < len(stack.lines) and line.size not in self.profile.pitches:
            pitch = max(pitch, min(stack.lines[index + 1].baseline - line.baseline, 1.5 * line.size))
        if (
            self.profile.is_double_spaced
            and abs(step - self.profile.pitch(self.profile.body.size)) < 0.5
            and len(lines) == 1
        ):
            return 0.0
        if line.size > MIN_TITLE_SIZE_RATIO * self.profile.body.size and line.look == lines[-1].look:
            pitch = max(pitch, MAX_TITLE_PITCH_EM * line.size)
        extra_em = (step - pitch) / line.size
        if extra_em < MIN_PARAGRAPH_SPACE_EM:
            return 0.0
        return min(2.5 + 6 * (extra_em - MIN_PARAGRAPH_SPACE_EM), DECISIVE)

    def _opening(self, passage: Passage, line: Line, closed: bool) -> float:
        marker = parse_marker(line.text)
        if marker and marker.is_bullet:
            alike = passage.marker and passage.marker.text == marker.text
            return DECISIVE + 3 if marker.text not in WEAK_BULLETS or alike else STRONG if closed else 0.0
        if marker and self.counters.expects(marker):
            in_list = passage.marker and not passage.marker.is_bullet
            first = any(place == 1 for _, place in marker.readings)
            return STRONG + 1 if in_list else 3.0 - first if closed else 1.0
        return 3.0 if closed and parse_label(line.text) else 0.0


def _wording(above: Line, line: Line, closed: bool) -> float:
    score = 1.0 if closed else -1.0
    last = above.text[-1]
    if last in HYPHENS and above.text[-2:-1].isalpha() and above.text[-2].islower() == line.text[0].islower():
        return score - 6.0
    if line.text[0] == last == "_" or not line.text.strip("_"):
        return DECISIVE  # a typed rule
    return score - (2.0 if opens_mid_sentence(line) else 1.5 if last in ",-–" else 0.0)


def _room(above: Line, own: Stack, line: Line, stack: Stack) -> float:
    """The strongest sign: the first word of the line would have fitted on the one above."""
    room = own.right - above.x1
    if abs(above.x1 - line.x1) < 0.2 * line.size and max(above.width, line.width) < 0.6 * (above.x1 - own.left):
        return 4.0  # short lines ranged right
    if room < MIN_INDENT_EM * above.size:
        return -1.0 if own.justified else 0.0
    if _centred(above, line):
        room = min(2 * room, own.right - own.left - above.width)
    spare_em = (room - _first_word_width(line, stack)) / above.size - WORD_SPACE_EM
    if spare_em > 0:
        return min(4.0 + spare_em / 2, STRONG + 2) if own.justified else min(1.5 + 0.6 * spare_em, STRONG + 1)
    return 2.8 if own.justified and not is_ideograph(line.text[0]) and "/" not in line.text[:30] else 0.0


def _first_word_width(line: Line, stack: Stack) -> float:
    if is_ideograph(line.text[0]):
        return 1.5 * line.size  # a closing mark cannot start a line, and takes the character before it along
    end = line.text.find(" ")
    return line.width if end < 0 else abs(stack.sheet.ink.x_at(line, end + 1) - line.x0) - WORD_SPACE_EM * line.size


def _centred(above: Line, line: Line) -> bool:
    return abs(above.x_mid - line.x_mid) < CENTRED_EM * line.size < abs(above.x0 - line.x0) / 2


def _style(passage: Passage, line: Line) -> float:
    above = passage.last
    end, start = above.spans[-1].look, line.spans[0].look
    if above.text.isupper() and line.text.isupper() and " " in line.text and _cases(above) ^ _cases(line):
        return STRONG + 1.5  # capitals, small capitals and a mix of the two are three ranks
    if start.bold and not line.spans[-1].look.bold and line.spans[0].text[-1] == ":" and line.text[0].isupper():
        return 3.5  # a label opens the line
    if end == start or above.look == line.look == start:
        return 0.0
    a, b = above.look, line.look
    if not same_size(above.size, line.size) and not any(span.look == a for span in line.spans):
        return STRONG + 1.5
    uniform = end == a == above.spans[0].look == passage.first.look and a != b and len(passage.lines) <= 4
    if uniform and a.bold != start.bold:
        return 4.0
    if uniform and (a.rgb != start.rgb or a.family != start.family or a.italic > start.italic):
        return 2.5
    return 2.0 if start.bold and not end.bold else 0.0


def _cases(line: Line) -> set[float]:
    return {span.look.size for span in line.spans if span.text.isupper() and not span.shift}


def _indent(passage: Passage, stack: Stack, index: int, same_column: bool) -> float:
    piece = passage.pieces[-1]
    above, line = piece.lines[-1], stack.lines[index]
    below = stack.lines[index + 1] if index + 1 < len(stack.lines) else None
    step = MIN_INDENT_EM * line.size
    shift = line.x0 - above.x0
    if not same_column:
        shift = min(shift, shift - stack.left + piece.stack.left, key=abs)
    opens_indented = below is not None and line.x0 - below.x0 > step and not _centred(line, below)
    opens_hanging = below is not None and below.x0 - line.x0 > step and not _centred(line, below)
    if len(passage.pieces) == 1 and len(piece.lines) == 1:
        if abs(shift) < step:
            return 3.5 if opens_indented else 0.0
        return -1.0 if shift < 0 or not opens_indented else 0.0
    if abs(shift) < step:
        return -1.5 if passage.marker and same_column and line.x0 - passage.first.x0 > step else 0.0  # within an item
    if same_column and _centred(above, line):
        return 0.0
    if abs(shift) > 8 * line.size or (shift < 0 and abs(passage.first.x0 - above.x0) < step and not passage.marker):
        return 1.0  # text that flows around something
    confirmed = opens_indented if shift > 0 else opens_hanging
    return STRONG + confirmed if same_column or confirmed else 2.0


def _tags(above: Line, line: Line, score: float, *, closed: bool, same_column: bool) -> float:
    """Tags outweigh all but near certainty, which guards against a tag per line, per column or per page."""
    if above.tag is None or line.tag is None:
        return 0.0
    if above.tag is line.tag:
        return 0.0 if score > 5 and (closed or len(above.text) < 5) else -DECISIVE - 1
    cut_short = not closed and score <= (-3 if same_column else -2)
    return 0.0 if cut_short and "H" not in (above.tag.role, line.tag.role) else DECISIVE
