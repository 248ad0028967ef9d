"""Find the rules that stand for an underscore, or for a blank to fill in."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from operator import attrgetter

from afpdf.model.evidence import Shape
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.measures import MAX_TAB_EM, SLACK_PT
from afpdf.organizer.sheets.decoration import MAX_DECORATION_WEIGHT_EM
from afpdf.organizer.sheets.drawn import DrawnText
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.sheet import Sheet

BLANK = "____"
# Such a rule lies on the baseline or as low as an underline, in ems below it. A fraction's bar lies higher.
BASELINE_BAND_EM = (-0.08, 0.35)
# TeX's underscore is 0.3 em wide, and the widest is that of a typewriter. It all but touches its word.
UNDERSCORE_RANGE_EM = (0.22, 0.65)
MAX_UNDERSCORE_GAP_EM = 0.17
# A narrower rule below the baseline is an underlined space.
MIN_LOW_UNDERSCORE_EM = 0.4
# A blank has room for two digits.
MIN_BLANK_EM = 1
# It is a space away from its sentence, or a tab away from a prompt as short as this.
MAX_PROMPT_CHARS = 40
# Text whose baseline is closer under a rule has it for a bar, as under a root sign.
MIN_DROP_EM = 0.9
# A root sign and the ends of a brace hang from their baseline, where a rule carries them on.
_LARGE_SYMBOLS = "√\ufffd"
_WORD_END = re.compile(r"(?:[^\W\d]{2}|\d\d|[$£€¥#§(.,?])$")


def find_blanks(sheet: Sheet, rules: Sequence[Shape], text: BoxIndex[Line]) -> Iterator[DrawnText]:
    """`rules` are all of the sheet's, those that decorate its text included."""
    if not (joined := _joined(rules)):
        return
    others = BoxIndex([*rules, *sheet.drawings])
    lines = sorted(sheet.lines, key=attrgetter("baseline"))
    baselines, largest = [line.baseline for line in lines], max([line.size for line in lines])
    low, high = BASELINE_BAND_EM
    for pieces in joined:
        x0, y0, _, y1 = pieces[0].box
        y = (y0 + y1) / 2
        if not (near := lines[bisect(baselines, y - high * largest) : bisect(baselines, y - low * largest)]):
            continue
        row = [
            line
            for line in near
            if low * line.size <= y - line.baseline <= high * line.size
            and y1 - y0 <= MAX_DECORATION_WEIGHT_EM * line.size
            and line.text[-1] not in _LARGE_SYMBOLS
        ]
        if not row:
            continue
        box = Box(x0, y0, pieces[-1].box.x1, y1)
        drawn = _underscores(sheet, box, pieces, row) or _blank(box, pieces, row, text)
        if not drawn or _is_bar(box, drawn.line.size, text):
            continue
        # In a table a rule meets others, or the cell beside it has one too.
        beside = others.touching(box._replace(x0=drawn.line.x_mid, x1=drawn.line.x_mid)) if drawn.spaced else []
        met = [*others.touching(box.grown(SLACK_PT)), *beside]
        if all(_is_around(one.box, box) for one in {*met} - {*pieces}):
            yield drawn


def _text_at(box: Box, em: float, text: BoxIndex[Line]) -> list[Line]:
    """The text that stands on a rule, or close under it."""
    slack = MAX_UNDERSCORE_GAP_EM * em
    return text.touching(Box(box.x0 + slack, box.y0 - em / 2, box.x1 - slack, box.y0 + MIN_DROP_EM * em))


def _is_bar(box: Box, em: float, text: BoxIndex[Line]) -> bool:
    drops = [(line.baseline - box.y0) / em for line in _text_at(box, em, text)]
    return any(BASELINE_BAND_EM[1] < drop < MIN_DROP_EM for drop in drops)


def _joined(rules: Sequence[Shape]) -> list[list[Shape]]:
    """The horizontal rules, each as the pieces that it is drawn in."""
    horizontal = [
        (round(box.y1 * 10), box.x0, at, rule)
        for at, rule in enumerate(rules)
        if (box := rule.box).x1 - box.x0 > 2 * (box.y1 - box.y0)
    ]
    joined: list[list[Shape]] = []
    left = top = right = bottom = 0.0
    for _, x0, _, rule in sorted(horizontal):
        if joined and left <= x0 <= right + SLACK_PT and abs(rule.box.y1 - bottom) <= bottom - top:
            joined[-1].append(rule)
        else:
            joined.append([rule])
        left, top, right, bottom = rule.box
    return joined


def _is_around(outer: Box, box: Box) -> bool:
    inner = outer.grown(-SLACK_PT)
    return inner.holds(box.x0, box.y0) and inner.holds(box.x1, box.y1)


def _underscores(sheet: Sheet, box: Box, pieces: list[Shape], row: list[Line]) -> DrawnText | None:
    low, high = UNDERSCORE_RANGE_EM
    for line in row:
        slack = MAX_UNDERSCORE_GAP_EM * line.size
        width_em = box.width / len(pieces) / line.size
        if not low <= width_em <= high or (box.y0 > line.baseline and width_em < MIN_LOW_UNDERSCORE_EM):
            continue
        edges = [
            (box.x0 - line.size, line.x0),
            *sheet.glyphs.gaps(line, low * line.size),
            (line.x1, box.x1 + line.size),
        ]
        for left, right in edges:
            joins_left, joins_right = abs(box.x0 - left) < slack, abs(right - box.x1) < slack
            if left - slack / 2 < box.x0 and box.x1 < right + slack / 2 and (joins_left or joins_right):
                place = box._replace(x0=left if joins_left else box.x0, x1=right if joins_right else box.x1)
                return DrawnText("_" * len(pieces), place, pieces, line, line.baseline, spaced=False)
    return None


def _blank(box: Box, pieces: list[Shape], row: list[Line], text: BoxIndex[Line]) -> DrawnText | None:
    x = (box.x0 + box.x1) / 2
    if any(box.x0 < line.x_mid < box.x1 and line.width > line.size for line in row):  # an underline
        return None
    before = max((line for line in row if line.x1 < x), key=lambda line: line.x1, default=None)
    after = min((line for line in row if line.x0 > x), key=lambda line: line.x0, default=None)
    if after and after.x0 - box.x1 > FRAGMENT_GAP_EM * after.size:
        after = None
    if before and not _leads_to(before, box, ends_line=after is None):
        before = None
    line = before or after
    if not line or box.width < MIN_BLANK_EM * line.size:
        return None
    if any(
        -MIN_DROP_EM < (other.baseline - box.y0) / line.size < BASELINE_BAND_EM[1]
        for other in _text_at(box, line.size, text)
    ):
        return None
    place = box._replace(x0=min(box.x0, before.x1 + line.size / 2) if before else box.x0)
    return DrawnText(BLANK, place, pieces, line, line.baseline)


def _leads_to(line: Line, box: Box, *, ends_line: bool) -> bool:
    """Whether a rule goes on from text. One from a bold heading is an ornament, and one from a symbol its bar."""
    gap_em = (box.x0 - line.x1) / line.size
    if line.text[-1] in ":：":
        return gap_em <= (MAX_TAB_EM if len(line.text) <= MAX_PROMPT_CHARS else FRAGMENT_GAP_EM)
    if gap_em < MAX_UNDERSCORE_GAP_EM and not _WORD_END.search(line.text):
        return False
    return gap_em <= FRAGMENT_GAP_EM and not (ends_line and line.font.bold)
