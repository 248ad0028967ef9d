"""Join the fragments of each printed line, without joining across a gutter."""

from __future__ import annotations

import re
from itertools import pairwise
from operator import attrgetter
from typing import cast

from afpdf.organizer.geometry.boxes import side_by_side
from afpdf.organizer.geometry.measures import DISPLAY_TYPE, MAX_LABEL_CHARS, MAX_MARK_CHARS, MAX_RAG_EM, POSTER_TYPE
from afpdf.organizer.lexicon.equations import EQUATION_NUMBER
from afpdf.organizer.lexicon.markers import parse_marker
from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.lines.braces import take_braces
from afpdf.organizer.lines.drop_capitals import with_drop_capitals
from afpdf.organizer.lines.gutters import Gutters
from afpdf.organizer.lines.sunken_markers import with_lifted_markers
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.line import FontStyle, Line, WholeLine, join_lines, rows_of
from afpdf.organizer.types.sheet import Sheet

# A tab after a marker or label, and the loosest space of a justified line, stay under this.
MAX_LINE_GAP_EM = 4.5
# Fragments that were not printed in turn are one line only across a gap as narrow as a loose space.
MAX_LOOSE_SPACE_EM = 2
# A term that ends in a colon, such as "Schedule 7.15(f):", may be this wide.
MAX_PROMPT_EM = 9
# Words that lie further apart in height than this are on different lines.
MAX_WORD_RISE_EM = 0.25
# Long fragments that overlap by this much, at different heights, are two lines set tightly.
MIN_OVERLAP_EM = 2

# What a listing lines up in a column of its own: assignments and comments.
_CODE_SIGNS = frozenset("=#/%;&<\\")
_LABEL = re.compile(r"[\d.]{1,10} ?\|?|\||[*†‡§¶]+|§ ?\d+\w?|第.{1,8}|[^\W\d_]")


def join_fragments(sheet: Sheet, body: FontStyle) -> list[WholeLine]:
    """The lines that a sheet's fragments form, from top to bottom."""
    turned = [line for line in sheet.lines if line.turned]
    fragments = with_drop_capitals(with_lifted_markers(sheet.horizontal_lines))
    rows: list[list[Line]] = []
    for row in rows_of(fragments):
        rows += _untangled(row) if len(row) > 2 else (row,)
    turned += take_braces(sheet, rows)
    lines: list[Line] = []
    gutters = Gutters(rows)
    for index, row in enumerate(rows):
        if len(row) == 1:
            lines += row
            continue
        group, reach = [row[0]], row[0]
        for fragment in row[1:]:
            if _is_code(reach, fragment, body) or _same_line(group, reach, fragment, gutters, index):
                group.append(fragment)
                reach = fragment if fragment.x1 > reach.x1 else reach
            else:
                lines.append(_merged(sheet, group))
                group, reach = [fragment], fragment
        lines.append(_merged(sheet, group))
    lines.sort(key=attrgetter("baseline"))
    return cast("list[WholeLine]", lines + turned)


def _untangled(row: list[Line]) -> list[list[Line]]:
    """A row, or several where display type is tall enough to have gathered two lines of another column."""
    tallest = max(row, key=attrgetter("size"))
    if not (small := [line for line in row if DISPLAY_TYPE * line.size <= tallest.size]):
        return [row]
    around = tallest.box.grown(tallest.size / 2)
    small = [line for line in small if side_by_side(line, around)]
    if len(rows := rows_of(small)) < 2 or all(len(line.text) <= MAX_MARK_CHARS for line in small):
        return [row]
    apart = set(small)
    return sorted([[line for line in row if line not in apart], *rows], key=lambda part: part[0].baseline)


def _merged(sheet: Sheet, group: list[Line]) -> Line:
    """One line, also where a word was printed later into a gap left for it."""
    if len(group) == 1:
        return group[0]
    inserted = [b.x0 for a, b in pairwise(group) if b.x1 < a.x1 - a.size and len(b.text) < len(a.text)]
    if inserted:
        group = [part for line in group for part in sheet.glyphs.split(line, [x for x in inserted if x > line.x0])]
    line = join_lines(group)
    line.x0 = min(line.x0, group[0].x0)  # beside a drop capital, a line starts before its first glyph
    return line


def _are_in_turn(left: Line, right: Line) -> bool:
    """Whether two fragments were printed one after the other."""
    return abs(right.spans[0].start - left.spans[-1].end) <= 1


def _is_code(left: Line, right: Line, body: FontStyle) -> bool:
    """Whether two fragments are one line of a listing, whose columns are only runs of spaces."""
    if not (left.font.monospace and right.font.monospace and _are_in_turn(left, right)):
        return False
    is_level = abs(left.baseline - right.baseline) <= MAX_WORD_RISE_EM * left.size
    return is_level and (not body.monospace or right.text[0] in _CODE_SIGNS)


def _same_line(group: list[Line], left: Line, right: Line, gutters: Gutters, row: int) -> bool:
    """Whether a fragment goes on from the group before it, of which `left` reaches furthest."""
    em = left.size if left.size > right.size else right.size
    if em > POSTER_TYPE * right.size and len(right.text) > MAX_MARK_CHARS:
        em = right.size  # a gutter beside display type is no wider than elsewhere
    gap_em, rise_em = (right.x0 - left.x1) / em, abs(left.baseline - right.baseline) / em
    if gap_em < -MIN_OVERLAP_EM and rise_em > MAX_WORD_RISE_EM and min(left.width, right.width) > MAX_RAG_EM * em:
        return False
    in_turn = _are_in_turn(left, right)
    if gap_em < (FRAGMENT_GAP_EM if in_turn else FRAGMENT_GAP_EM / 2):
        return True
    if len(group) == 1 and len(left.text) <= MAX_LABEL_CHARS and _is_label(left.text):
        is_stray = left.text.isdecimal() or (left.text.isalpha() and left.size < right.size)  # as from a chart beside
        if in_turn or not (is_stray or gutters.ends_column(left, row)):
            return gap_em <= (2 * MAX_LINE_GAP_EM if in_turn else MAX_LINE_GAP_EM)
    if not in_turn and gap_em > MAX_LOOSE_SPACE_EM:
        return False
    if EQUATION_NUMBER.fullmatch(right.text) or (right.text.isdecimal() and right is gutters.rows[row][-1]):
        return in_turn
    if rise_em > MAX_WORD_RISE_EM and min(len(left.text), len(right.text)) > MAX_MARK_CHARS:
        return False
    if not in_turn:
        return gutters.is_bridged(left, right, row) and not gutters.is_gutter(left, right, row)
    widest_em = MAX_PROMPT_EM if left.text[-1] == ":" and not group[0].text[0].islower() else MAX_RAG_EM
    is_term = left.x1 - group[0].x0 <= widest_em * em and gap_em <= 2 * MAX_LINE_GAP_EM
    if gap_em > MAX_LINE_GAP_EM:
        if is_term and left.text[-1] == ":" != right.text[-1]:
            return True
        if left.size < DISPLAY_TYPE * right.size and gutters.is_right_tab(right, row):
            return True
        is_blank = (opens_mid_sentence(right) or right.text[0] in ",;") and not ends_sentence(left)  # to be filled in
        if not is_blank and not gutters.is_bridged(left, right, row):
            return False
    if is_term and not gutters.wraps_below(left, right, row):
        return True
    return not gutters.is_gutter(left, right, row) and not (is_term and gutters.opens_side_note(left, right, row))


def _is_label(text: str) -> bool:
    marker = parse_marker(text)
    return bool((marker and marker.text == text) or _LABEL.fullmatch(text))
