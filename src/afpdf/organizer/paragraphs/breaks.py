"""Weigh the signs that a line opens a new paragraph."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise

from afpdf.organizer.geometry.measures import (
    CLOSE_PITCH_EM,
    DISPLAY_TYPE,
    LARGE_TYPE,
    MAX_HEAD_LINES,
    MAX_MARK_CHARS,
    MAX_NUMBER_CHARS,
    MAX_RAG_EM,
    MAX_TAB_EM,
    MIN_COLUMN_EM,
    MIN_INDENT_EM,
    MIN_PROSE_LINE_EM,
    SLACK_PT,
    WORD_SPACE_EM,
)
from afpdf.organizer.lexicon.markers import WEAK_BULLETS, Counters, Marker, parse_bare_number, parse_marker
from afpdf.organizer.lexicon.provisions import parse_label
from afpdf.organizer.lexicon.punctuation import HYPHENS, LINKING_WORDS, ends_sentence, opens_mid_sentence
from afpdf.organizer.lexicon.writing_systems import has_no_word_spaces, is_ideograph
from afpdf.organizer.lines.gutters import ALIGNED_EM
from afpdf.organizer.lines.stacks import has_font
from afpdf.organizer.paragraphs.interruptions import ends_unmarked
from afpdf.organizer.paragraphs.short_lines import (
    could_be_entries,
    ends_at_right_tab,
    is_set_line_by_line,
    opens_index_entry,
    opens_with_tabbed_term,
)
from afpdf.organizer.paragraphs.signs import BreakSign
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import Line, same_size
from afpdf.organizer.types.passage import Draft, Piece
from afpdf.organizer.types.stack import Margins, Stack

# Paragraph spacing is at least a quarter of a line; less is rounding or a tall symbol.
MIN_PARAGRAPH_SPACE_EM = 0.22
# Two lines are centred on each other when their middles are this close and their starts are not.
CENTRED_EM = 0.4
# A closing mark cannot start a line of ideographs, and takes the character before it along.
IDEOGRAPHIC_WORD_EM = 1.5
# Lines are ranged right when they end flush and fill less than this share of the measure.
MAX_RANGED_RIGHT_SHARE = 0.6

_PART_AND_SUBPART = re.compile(r"[IVX]+ A|[A-H] 1")
_ASIDE = re.compile(r"\([a-z]{2,},? ")  # and no marker, such as "(iv)"


class Breaks:
    """Judges line after line in reading order, remembering how the lists count."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.counters = Counters()
        self._is_set_line_by_line = lru_cache(maxsize=1)(is_set_line_by_line)
        self.in_index = False  # whether the present sheet is one

    def wrapped(self, passage: Draft, stack: Stack, start: int) -> list[Line]:
        """The lines from `start` that leave nothing to weigh, as most do: plain words, set like the full line above."""
        if self.in_index or self._is_set_line_by_line(stack):
            return []
        piece, above, lines = passage.pieces[-1], passage.last, stack.lines
        margins, size, tag = piece.margins, above.size, above.tag
        indent, space = MIN_INDENT_EM * size, MIN_PARAGRAPH_SPACE_EM * size
        full = margins.right - indent
        ragged = full if margins.justified else margins.right - MAX_RAG_EM * size
        pitch = above.baseline - piece.lines[-2].baseline if len(piece.lines) > 1 else self.profile.pitch(size)
        end = start
        while end < len(lines):
            line = lines[end]
            step, text, font = line.baseline - above.baseline, line.text, line.spans[0].font
            if above.x1 <= ragged or step - pitch >= space or above.spans[-1].font is not font:
                break
            if line.size != size or line.tag is not tag or parse_marker(text):
                break
            is_flush = -indent < line.x0 - above.x0 < indent
            if is_flush and above.x1 > full and above is not passage.first:
                is_plain = text[0].islower() or _opens_plainly(line)
                if not is_plain or above.x1 - above.x0 < MAX_RANGED_RIGHT_SHARE * (above.x1 - margins.left):
                    break
            elif not ((is_flush or above is passage.first) and opens_mid_sentence(line)) or ends_sentence(above):
                break
            above, pitch, end = line, step, end + 1
        return lines[start:end]

    def opens(
        self, passage: Draft, stack: Stack, margins: Margins, index: int, *, same_column: bool, between: float
    ) -> bool:
        """Whether line `index` of the stack opens a paragraph. `between` weighs what parts it from the passage."""
        piece = passage.pieces[-1]
        above, line = passage.last, stack.lines[index]
        if self.in_index:
            return opens_index_entry(above, line) or between > 0
        below = stack.lines[index + 1] if index + 1 < len(stack.lines) else None
        closed = ends_sentence(above)
        room = _room(above, piece.margins, line, stack)
        may_go_on = not closed or above.text[-1] == ":" or line.size > DISPLAY_TYPE * self.profile.body.size
        if room > 0 and may_go_on and self._is_one_title(above, line):
            room = min(room, BreakSign.MOST_ROOM_BEFORE_SUBTITLE if closed else BreakSign.MOST_ROOM_IN_TITLE)
        if room > BreakSign.MOST_ROOM_IN_SENTENCE and not closed and _goes_on(passage, line, stack, margins):
            room = BreakSign.MOST_ROOM_IN_SENTENCE
        score = BreakSign.PRIOR + between + room + _wording(above, line, closed)
        score += _indent(passage, margins, above, line, below, same_column)
        if same_column:
            score += self._space(piece.lines, line, below) or _lacks_indent(piece, line)
        elif closed and piece.stack.sheet is stack.sheet and line.y0 > above.y1 and line.x0 < above.x1:
            score += BreakSign.PAST_A_FLOAT
        elif closed and ends_unmarked(passage, stack):
            score += BreakSign.SENTENCE_ENDS_RAGGED_COLUMN
        if score > 0 and (line.tag is None or line.tag is not above.tag):
            return True  # of the other signs, only a common tag speaks against a break
        ended = self._ended(passage, line, margins, index > 0 and self._is_set_line_by_line(stack))
        score += ended + _style(passage, above, line) + self._opening(passage, line, closed)
        if not (ended and above.tag is line.tag):  # a paragraph's tag also holds the lines that end within it
            score += _tags(above, line, score, closed=closed, same_column=same_column)
        return score > 0

    def _ended(self, passage: Draft, line: Line, margins: Margins, by_line: bool) -> float:
        """The signs that the line above was ended on purpose."""
        above = passage.last
        if opens_mid_sentence(line) and not by_line:
            return 0.0
        if ends_at_right_tab(above, passage.pieces[-1].margins) or ends_at_right_tab(line, margins):
            return BreakSign.RIGHT_TAB
        if opens_with_tabbed_term(line) and abs(line.x0 - passage.first.x0) < SLACK_PT:
            return BreakSign.TABBED_TERM
        if line.tag and line.tag is above.tag and abs(above.x_mid - line.x_mid) < SLACK_PT:
            return 0.0  # centred lines in one tag are a block, such as an author's
        body = self.profile.body
        is_head = above.font == line.font and (line.font.is_emphasised_in(body) or line.size > LARGE_TYPE * body.size)
        is_entry = by_line and not passage.marker and not is_head and could_be_entries(above, line)
        return BreakSign.LINE_BY_LINE if is_entry else 0.0

    def _is_one_title(self, above: Line, line: Line) -> bool:
        """Whether two lines are in the same heading type, and the second opens no heading of its own."""
        body = self.profile.body
        if above.font != line.font or (above.text.isupper() and not line.text.isupper()):
            return False
        if above.width < line.width / 2 and line.size < DISPLAY_TYPE * body.size:
            return False  # a heading and its subheading
        bold = line.font.bold and line.spans[-1].font.bold and not body.bold
        set_off = bold or line.size > LARGE_TYPE * body.size or (line.text.isupper() and _centred(above, line))
        return set_off and not (line.text[0].isdecimal() or line.text[0] == "(" or parse_label(line.text))

    def _space(self, lines: list[Line], line: Line, below: Line | None) -> float:
        step = line.baseline - lines[-1].baseline
        if len(lines) == 1 and self._is_double_spacing(step):
            return 0.0
        extra_em = (step - self._expected_pitch(lines, line, below)) / line.size - MIN_PARAGRAPH_SPACE_EM
        return _rising(BreakSign.SPACE_ABOVE, extra_em) if extra_em >= 0 else 0.0

    def _is_double_spacing(self, step: float) -> bool:
        profile = self.profile
        return profile.is_double_spaced and abs(step - profile.pitch(profile.body.size)) < SLACK_PT

    def _expected_pitch(self, lines: list[Line], line: Line, below: Line | None) -> float:
        """The step to a line if it carried on these: their own steady pitch, or else the widest that is likely."""
        pitch = self.profile.pitch(line.size)
        if len(lines) > 1:
            own = lines[-1].baseline - lines[-2].baseline
            steady = len(lines) > 2 and abs(lines[-2].baseline - lines[-3].baseline - own) < SLACK_PT
            pitch = own if steady or own > pitch else pitch
        elif below and line.size not in self.profile.pitches:
            pitch = max(pitch, min(below.baseline - line.baseline, CLOSE_PITCH_EM * line.size))
        if line.size > DISPLAY_TYPE * self.profile.body.size and line.font == lines[-1].font:
            return max(pitch, CLOSE_PITCH_EM * line.size)  # the lines of a title are often set far apart
        return pitch

    def _opening(self, passage: Draft, line: Line, closed: bool) -> float:
        marker, open_item = parse_marker(line.text), passage.marker
        if marker and marker.is_bullet:
            if marker.text not in WEAK_BULLETS or marker == open_item:
                return BreakSign.BULLET
            if open_item and open_item.is_bullet and line.text[len(marker.text) :].lstrip()[:1].isupper():
                return BreakSign.DASH_UNDER_BULLET
            return BreakSign.DASH_AFTER_SENTENCE if closed else 0.0
        if marker and self.counters.expects(marker):
            if open_item and not open_item.is_bullet:
                return BreakSign.NEXT_NUMBER_IN_LIST
            if _lists_within_line(marker, line):
                return 0.0
            return BreakSign.NUMBER_AFTER_SENTENCE if closed else BreakSign.NUMBER_IN_MID_SENTENCE
        if line.text[0].isdecimal() and _counts_on(passage.first, line):
            return BreakSign.NEXT_NUMBER_IN_LIST
        return BreakSign.LEGAL_LABEL if closed and parse_label(line.text) else 0.0


def _opens_plainly(line: Line) -> bool:
    """Whether a line opens with a capitalised word that is no heading, label or term."""
    text = line.text
    is_marked = line.spans[0].font.bold or text.isupper() or parse_label(text) or opens_with_tabbed_term(line)
    return text[0].isalpha() and not is_marked


def _goes_on(passage: Draft, line: Line, stack: Stack, margins: Margins) -> bool:
    """Whether a line reads as the rest of a sentence, though the line above was ended early."""
    piece, above = passage.pieces[-1], passage.last
    if parse_marker(line.text):
        return False
    if piece.stack.sheet is not stack.sheet and not passage.is_one_line:
        is_full = margins.right - line.x1 < MAX_RAG_EM * line.size and line.spans[0].font == above.spans[-1].font
        return opens_mid_sentence(line) or (is_full and above.text[-1].islower())
    if above.width < MIN_PROSE_LINE_EM * above.size or not above.text[-1].islower():
        return False
    if passage.marker and line.text[0] == "(" and line.x0 > above.x0 + SLACK_PT:
        return True  # an aside, which hangs within its item
    if line.x0 > above.x0 + SLACK_PT:
        return False
    wrapped = len(piece.lines) > 1 and piece.margins.right - piece.lines[-2].x1 < MAX_RAG_EM * line.size
    return above.text.endswith(LINKING_WORDS) or (wrapped and opens_mid_sentence(line))


def _counts_on(first: Line, line: Line) -> bool:
    """Whether two lines open with a bare number and a capital, and the second number is the next."""
    before, after = parse_bare_number(first.text), parse_bare_number(line.text)
    return bool(before and after and after.text != before.text and after.succeeds(before))


def _lists_within_line(marker: Marker, line: Line) -> bool:
    """Whether the next number follows on the same line, as when a sentence counts its parts."""
    later = (parse_marker(f"{word} {after}") for word, after in pairwise(line.text.split()[1:]))
    return any(other and other.succeeds(marker) for other in later)


def _rising(weights: tuple[float, float, float], ems: float) -> float:
    least, per_em, most = weights
    weight = least + per_em * ems
    return weight if weight < most else most


def _wording(above: Line, line: Line, closed: bool) -> float:
    score = BreakSign.SENTENCE_ENDS if closed else BreakSign.SENTENCE_GOES_ON
    last, first = above.text[-1], line.text[0]
    if last in HYPHENS and above.text[-2:-1].isalpha() and above.text[-2].islower() == first.islower():
        return score + BreakSign.BROKEN_WORD
    if first == "_" and (last == "_" or not (rest := line.text.lstrip("_ ")) or parse_marker(rest)):
        return BreakSign.TYPED_RULE
    if len(line.text) == 1 and _PART_AND_SUBPART.fullmatch(f"{above.text} {first}"):
        return BreakSign.FIRST_SUBPART
    is_aside = first == "(" and not closed and above.width > MIN_COLUMN_EM * above.size and _ASIDE.match(line.text)
    if opens_mid_sentence(line) or is_aside:
        return score + BreakSign.LOWER_CASE_START
    is_open = last in ",-–" or (not closed and above.text.endswith(LINKING_WORDS))
    return score + BreakSign.COMMA_OR_DASH if is_open else score


def _room(above: Line, own: Margins, line: Line, stack: Stack) -> float:
    """The strongest sign: the first word of the line would have fitted on the one above."""
    ends_alike = abs(above.x1 - line.x1) < ALIGNED_EM * line.size
    widest = MAX_RANGED_RIGHT_SHARE * (above.x1 - own.left)
    is_justified = abs(above.x0 - line.x0) < ALIGNED_EM * line.size and above.width > MIN_PROSE_LINE_EM * above.size
    if ends_alike and above.x1 - above.x0 < widest and line.x1 - line.x0 < widest and not is_justified:
        return BreakSign.SHORT_LINES_RANGED_RIGHT
    room = own.right - above.x1
    if room < MIN_INDENT_EM * above.size:
        return BreakSign.JUSTIFIED_LINE_IS_FULL if own.justified else 0.0
    if _centred(above, line):
        room = min(2 * room, own.right - own.left - above.width)
    spare_em = (room - _first_word_width(line, stack)) / above.size - WORD_SPACE_EM
    if spare_em > 0:
        return _rising(BreakSign.ROOM_IN_JUSTIFIED_TEXT if own.justified else BreakSign.ROOM_IN_RAGGED_TEXT, spare_em)
    may_stay_short = is_ideograph(line.text[0]) or "/" in line.text.partition(" ")[0]  # an address cannot be broken
    return BreakSign.JUSTIFIED_LINE_IS_SHORT if own.justified and not may_stay_short else 0.0


def _first_word_width(line: Line, stack: Stack) -> float:
    if is_ideograph(line.text[0]):
        return IDEOGRAPHIC_WORD_EM * line.size
    if has_no_word_spaces(line.text[0]):
        return min(line.width, MAX_RAG_EM * line.size)
    end = line.text.find(" ")
    return line.width if end < 0 else abs(stack.sheet.glyphs.x_at(line, end + 1) - line.x0) - WORD_SPACE_EM * line.size


def _centred(above: Line, line: Line) -> bool:
    reach = CENTRED_EM * line.size
    return abs(above.x_mid - line.x_mid) < min(reach, abs(above.x0 - line.x0) - reach)


def _style(passage: Draft, above: Line, line: Line) -> float:
    end, start = above.spans[-1].font, line.spans[0].font
    if above.text.isupper() and line.text.isupper() and " " in line.text and _capitals(above) != _capitals(line):
        return BreakSign.OTHER_SIZE_OR_CAPITALS
    if start.bold and not line.spans[-1].font.bold and line.spans[0].text[-1] == ":" and line.text[0].isupper():
        return BreakSign.OPENS_WITH_LABEL
    if _opens_with_run_in_heading(above, line):
        return BreakSign.OPENS_WITH_LABEL
    if end is start or end == start or above.font == line.font == start:
        return 0.0
    if not same_size(above.size, line.size) and not has_font(line, above.font):
        return BreakSign.OTHER_SIZE_OR_CAPITALS
    if above.font != line.font and _could_be_head(passage):
        if end.bold != start.bold:
            return BreakSign.WEIGHT_CHANGES_AFTER_HEAD
        if end.rgb != start.rgb or end.family != start.family or (end.italic and not start.italic):
            return BreakSign.FACE_CHANGES_AFTER_HEAD
    return BreakSign.OPENS_IN_BOLD if start.bold and not end.bold else 0.0


def _opens_with_run_in_heading(above: Line, line: Line) -> bool:
    """Whether, after a sentence, an emphasised phrase opens the line and ends with a stop before the next sentence."""
    first = line.spans[0]
    if len(line.spans) == 1 or first.text[-1] != "." or not first.font.is_emphasised_in(above.spans[-1].font):
        return False
    return len(first.text) > MAX_NUMBER_CHARS and line.spans[1].text.lstrip()[:1].isupper() and ends_sentence(above)


def _capitals(line: Line) -> set[float]:
    """The sizes of a line's capitals. Capitals, small capitals and a mix of the two are three ranks."""
    return {span.font.size for span in line.spans if span.text.isupper() and not span.shift}


def _could_be_head(passage: Draft) -> bool:
    """Whether a passage is short and keeps one style from start to end."""
    last = passage.last
    alike = passage.first.font == last.font or (passage.first.font.bold and last.font.bold)
    return alike and last.font == last.spans[0].font == last.spans[-1].font and passage.count <= MAX_HEAD_LINES


def _indent(passage: Draft, margins: Margins, above: Line, line: Line, below: Line | None, same_column: bool) -> float:
    first, step = passage.first, MIN_INDENT_EM * line.size
    shift = line.x0 - above.x0
    if not same_column:
        shift = min(shift, shift - margins.left + passage.pieces[-1].margins.left, key=abs)
    if above is first:
        indented = _indent_from(line, below) > step
        if abs(shift) < step:
            hangs = below and _indent_from(line, below) < -step and opens_mid_sentence(below) and ends_sentence(above)
            return BreakSign.INDENT_CHANGES if hangs else BreakSign.SECOND_INDENTED_LINE if indented else 0.0
        if shift < 0 and not same_column and passage.marker and passage.marker.is_bullet and ends_sentence(above):
            return BreakSign.INDENT_CHANGES  # the text after a list
        return 0.0 if shift > 0 and indented else BreakSign.SECOND_LINE_SHIFTS
    if abs(shift) < step:
        return BreakSign.HANGS_WITHIN_ITEM if passage.marker and same_column and line.x0 - first.x0 > step else 0.0
    inset = _indent_from(line, below)
    if same_column and shift < 0 and abs(line.x0 - first.x0) < step > abs(inset - shift):
        return BreakSign.HANGS_OUT_AGAIN
    if same_column and (_centred(above, line) or abs(above.x_mid - line.x_mid) < SLACK_PT):
        return 0.0
    leaves_inset = shift < 0 and abs(first.x0 - above.x0) < step and not passage.marker
    if leaves_inset or abs(shift) > MAX_TAB_EM * line.size:
        return BreakSign.FLOWS_AROUND_SOMETHING
    if abs(inset) > step and (inset > 0) == (shift > 0):
        return BreakSign.INDENT_CHANGES_FOR_ONE_LINE
    return BreakSign.INDENT_CHANGES if same_column else BreakSign.INDENT_DIFFERS_ACROSS_COLUMNS


def _lacks_indent(piece: Piece, line: Line) -> float:
    """Where paragraphs are indented, a flush line after a nearly full one opens none, though a word might fit."""
    first, above, step = piece.lines[0], piece.lines[-1], MIN_INDENT_EM * line.size
    is_flush = first.x0 - above.x0 > step > abs(line.x0 - above.x0) and above.font == line.font
    return BreakSign.LACKS_INDENT if is_flush and piece.margins.right - above.x1 < MAX_RAG_EM * line.size else 0.0


def _indent_from(line: Line, below: Line | None) -> float:
    """How far a line is indented from the next. It is negative where it hangs out."""
    return 0.0 if below is None or _centred(line, below) else line.x0 - below.x0


def _tags(above: Line, line: Line, score: float, *, closed: bool, same_column: bool) -> float:
    if above.tag is None or line.tag is None:
        return 0.0
    if above.tag is line.tag:
        if above.size > DISPLAY_TYPE * line.size:
            return 0.0  # a title, and its byline after a line break
        ends = closed or len(above.text) <= MAX_MARK_CHARS
        ends = ends or (above.font.bold and not line.font.bold)  # a heading, ended by a line break
        return 0.0 if ends and score > BreakSign.CERTAIN_BREAK else BreakSign.SAME_TAG
    wraps = not closed and score <= (BreakSign.CERTAIN_WRAP if same_column else BreakSign.CERTAIN_WRAP_ACROSS_COLUMNS)
    is_heading_edge = above.tag.role == "H" or (line.tag.role == "H" and above.font != line.font)
    return 0.0 if wraps and not is_heading_edge else BreakSign.OTHER_TAG
