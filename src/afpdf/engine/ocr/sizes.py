"""Take the noise out of the sizes that were measured line by line: type seldom changes within a line or a paragraph."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from statistics import median

from afpdf.engine.ocr.words import MAX_WORD_GAP_EM, MIN_SPACE_EM, Word

# A size that so many words agree on is sure. With none, one or two it may be off by these ratios.
MIN_SURE_WORDS, DOUBT_RATIOS = 3, (1.25, 1.1, 1.07)
# The lines of a paragraph follow each other at this distance, and measure within this ratio of each other.
PITCH_RANGE_EM, MAX_NOISE_RATIO = (0.85, 1.7), 1.18
# A line is compared with so many above and below it. A step of this ratio that they all show is a change of type.
NEIGHBOURS, MIN_STEP_RATIO = 2, 1.045
# The last words of a paragraph measure this much too small if their small letters were misread as capitals.
MAX_MISREAD_RATIO = 1.5
# A heading stops short of the line under it by at least this much.
MIN_HEADING_SHORTFALL_EM = 4

Line = list[Word]


def settle_sizes(lines: list[Line], counts: list[int]) -> None:
    """`counts` says how many words vouch for the size of each line."""
    _settle_doubts(lines, counts)
    for paragraph in _paragraphs(lines):
        sizes = [line[0].size for line in paragraph]
        usual = [median(sizes[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]) for at in range(len(sizes))]
        start = 0
        for end in range(1, len(sizes) + 1):
            if end == len(sizes) or _ratio(usual[end - 1], usual[end]) > MIN_STEP_RATIO:
                _resize(paragraph[start:end], median(usual[start:end]))
                start = end


def _resize(lines: list[Line], size: float) -> None:
    for line in lines:
        for word in line:
            word.size = size


def _ratio(a: float, b: float) -> float:
    return max(a, b) / min(a, b)


def _settle_doubts(lines: list[Line], counts: list[int]) -> None:
    """A size that few words vouch for gives way to that of the text beside it, or else to a usual one of the page."""
    sure = sorted(line[0].size for line, count in zip(lines, counts, strict=True) if count >= MIN_SURE_WORDS)
    for index, (line, count) in enumerate(zip(lines, counts, strict=True)):
        if count >= MIN_SURE_WORDS:
            continue
        size, ratio = line[0].size, DOUBT_RATIOS[count]
        others = [at for at in (index - 1, index + 1) if 0 <= at < len(lines) and counts[at] > count]
        beside = [lines[at][0].size for at in others if _goes_on(lines[min(at, index)][-1], lines[max(at, index)][0])]
        if near := beside or sure[bisect_left(sure, size / ratio) : bisect_left(sure, size * ratio)]:
            _resize([line], near[len(near) // 2])


def _goes_on(last: Word, first: Word) -> bool:
    """Whether only the wide space of a justified line parts two words."""
    is_level = abs(last.baseline - first.baseline) < MIN_SPACE_EM * last.size
    is_near = 0 < first.x0 - last.x1 < 2 * MAX_WORD_GAP_EM * last.size
    return is_level and is_near and _ratio(last.size, first.size) < DOUBT_RATIOS[0]


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    """The stretches of lines that stand closely one under the other. A larger short line over them is a heading."""
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and not _stands_under(paragraph[-1], line, is_first=len(paragraph) == 1):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _stands_under(above: Line, line: Line, *, is_first: bool) -> bool:
    size, size_above = line[0].size, above[0].size
    (left, right), (left_above, right_above) = (
        (min(word.x0 for word in one), max(word.x1 for word in one)) for one in (line, above)
    )
    is_short = right_above - left_above < right - left - MIN_HEADING_SHORTFALL_EM * size
    if line[0].turn or above[0].turn or (is_first and is_short and size_above > MIN_STEP_RATIO * size):
        return False
    if len(line) < MIN_SURE_WORDS <= len(above) and 1 < size_above / size < MAX_MISREAD_RATIO:
        size = size_above
    low, high = PITCH_RANGE_EM
    is_close = low < (line[0].baseline - above[0].baseline) / size < high
    return is_close and left < right_above and left_above < right and _ratio(size, size_above) < MAX_NOISE_RATIO
