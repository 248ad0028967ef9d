"""Small marks that OCR programs misread or pass over, and that the ink shows: such as bullets and hyphens."""

from __future__ import annotations

import re

import numpy as np
from msgspec.structs import replace

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.ink import Ink, read_ink
from afpdf.engine.ocr.words import ASCENT_EM, DESCENT_EM, MAX_BASELINE_STEP_EM, MIN_SPACE_EM, Word
from afpdf.engine.pdfium.native import Ints
from afpdf.model.evidence import GlyphFlag

# A bullet is larger than a full stop and smaller than an em, and stands at most so far before its text.
BULLET_RANGE_EM, MAX_BULLET_GAP_EM = (0.19, 0.9), 2.5
# Heights above the baseline. A hyphen keeps between these, below the arms of letters, and is at least so wide.
HYPHEN_BAND_EM, MIN_HYPHEN_EM = (0.12, 0.41), 0.17
# A raised number keeps above the first, and is taller than the second, which quotes and degree signs are not.
MIN_RISE_EM, MIN_RAISED_HEIGHT_EM = 0.2, 0.34
# Its type is this share of the line's, and a digit of it is this wide in ems of the line.
RAISED_SIZE_RATIO, RAISED_DIGIT_EM = 0.65, 0.33
# The space after a label is wider than the one that a full-width bracket or stop leaves.
MIN_LABEL_GAP_EM = 0.85

_LABEL = re.compile("[\u4e00-\u9fff]{1,9}")
# Digits, and what OCR programs take small digits for.
_RAISED = r"""[\d'"‘’“”°*?!®%]"""
_RAISED_START, _RAISED_END = re.compile(rf"{_RAISED}+"), re.compile(rf"{_RAISED}(?:[,–-]?{_RAISED})*$")


def without_rules(words: list[Word], rules: Ints) -> list[Word]:
    """The words of a layer, less the strokes at their ends that are pieces of these rules. Some have nothing else."""
    kept = []
    for word in words:
        for at_end, strokes in ((False, "|_"), (True, "|")):
            rest = word.text.rstrip(strokes) if at_end else word.text.lstrip(strokes)
            if rest == word.text:
                continue
            width = (word.x1 - word.x0) * (1 - len(rest) / len(word.text))
            x0, x1 = (word.x1 - width, word.x1) if at_end else (word.x0, word.x0 + width)
            reach = MAX_BASELINE_STEP_EM * word.size
            is_upright = rules[:, 3] - rules[:, 1] > rules[:, 2] - rules[:, 0]
            near = (rules[:, :2] < (x1 + reach, word.baseline + reach)) & (rules[:, 2:] > (x0 - reach, word.box[1]))
            if (near.all(axis=1) & (is_upright if "|" in word.text else ~is_upright)).any():
                word = replace(word, text=rest, x1=x0) if at_end else replace(word, text=rest, x0=x1)
        kept += [word] * bool(word.text)
    return kept


def with_bullet(line: list[Word], ink: Ink, before: Word | None, after: Word | None, pixels: Pixels) -> list[Word]:
    """A line whose first word has this `ink`, with the bullet that was read as a letter or a sign, or not at all."""
    first = line[0]
    text = line[1] if len(line) > 1 else after or first
    if len(first.text) <= 2 and _is_bullet(ink, text):
        return [replace(first, text="•", size=text.size, baseline=text.baseline, bold=False, italic=False), *line[1:]]
    end = first.x0 - MIN_SPACE_EM * first.size
    place = Word("•", end - MAX_BULLET_GAP_EM * first.size, end, first.baseline, first.size)
    if before and before.x1 > place.x0 and abs(before.baseline - first.baseline) < MAX_BASELINE_STEP_EM * first.size:
        return line
    blot = read_ink(pixels, place, end)
    if blot and blot.x0 > place.x0 + MIN_SPACE_EM * first.size and _is_bullet(blot, first):
        return [replace(place, x0=blot.x0, x1=blot.x1, confidence=first.confidence, mcid=first.mcid), *line]
    return line


def _is_bullet(ink: Ink, text: Word) -> bool:
    low, high = BULLET_RANGE_EM
    rise = text.baseline - (ink.top + ink.bottom) / 2
    return ink.is_blot and low < (ink.bottom - ink.top) / text.size < high and low < rise / text.size < high


def restore_hyphen(word: Word, pixels: Pixels) -> None:
    """Some layers leave out the hyphen at the end of a line, so that the halves of a word would read as two."""
    if (
        word.text[-1].islower()
        and _edge_mark(word, pixels, HYPHEN_BAND_EM, at_end=True, is_apart=False)[0] >= MIN_HYPHEN_EM
    ):
        word.text += "-"


def with_raised_marks(word: Word, pixels: Pixels) -> list[Word]:
    """A word, with a raised number at its start or end as a part of its own. Its digits stay as they were read."""
    for at_end, found in ((True, _RAISED_END.search(word.text)), (False, _RAISED_START.match(word.text))):
        if not found or word.from_right:
            continue
        width, height, rise = _edge_mark(word, pixels, (MIN_RISE_EM, 1.0), at_end=at_end, is_apart=True)
        if height < MIN_RAISED_HEIGHT_EM:
            continue
        raised = replace(word, size=RAISED_SIZE_RATIO * word.size, baseline=word.baseline - rise * word.size)
        if width * word.size >= word.x1 - word.x0 - MIN_SPACE_EM * word.size:
            return [raised]
        count = len(found[0]) if found[0] != word.text and not found[0].isdecimal() else round(width / RAISED_DIGIT_EM)
        if not 0 < (count := min(count, len(found[0]))) < len(word.text) or width < RAISED_DIGIT_EM / 2:
            continue
        first, second = (word, raised) if at_end else (raised, word)
        cut, x = (-count, word.x1 - width * word.size) if at_end else (count, word.x0 + width * word.size)
        joined = word.flags & ~GlyphFlag.SPACE_BEFORE
        return [replace(first, text=word.text[:cut], x1=x), replace(second, text=word.text[cut:], x0=x, flags=joined)]
    return [word]


def with_label_apart(word: Word, pixels: Pixels) -> list[Word]:
    """A line of ideographs, with the space after its label. Tesseract drops that, or takes it for a quote or comma."""
    if not (found := _LABEL.match(word.text)):
        return [word]
    top, left = max(round(word.baseline - ASCENT_EM * word.size), 0), max(round(word.x0), 0)
    end = min(word.x0 + (len(found[0]) + 2) * word.size, word.x1)
    tones = pixels[top : max(round(word.box[3]), 0), left : max(round(end), 0)].min(axis=0, initial=255)
    inked = np.flatnonzero(tones < (int(tones.max(initial=0)) + int(tones.min(initial=255))) / 2)
    for at in np.flatnonzero(np.diff(inked) > MIN_LABEL_GAP_EM * word.size)[:1].tolist():
        ems = (inked.item(at) + 1) / word.size
        rest = word.text[round(ems) :].lstrip("“”，")
        if 0 < round(ems) <= len(found[0]) and abs(ems - round(ems)) < MIN_RISE_EM and rest:
            label = replace(word, text=word.text[: round(ems)], x1=left + inked.item(at) + 1)
            return [label, replace(word, text=rest, x0=left + inked.item(at + 1))]
    return [word]


def _edge_mark(
    word: Word, pixels: Pixels, band: tuple[float, float], *, at_end: bool, is_apart: bool
) -> tuple[float, float, float]:
    """The width, height and rise of the ink at one end of a word that keeps within a band of heights. All are ems.

    A mark that `is_apart` has paper between it and the rest, unlike the arm of a 7.
    """
    top = max(round(word.baseline - (ASCENT_EM + DESCENT_EM) * word.size), 0)
    window = pixels[top : max(round(word.baseline) + 1, 0), max(round(word.x0), 0) : max(round(word.x1), 0)]
    if not window.size:
        return 0, 0, 0
    inked = window < window.max() - np.ptp(window) / 2
    inked = inked[:, ::-1] if at_end else inked
    rises = (word.baseline - top - np.arange(len(window))) / word.size
    outside = inked[(rises < band[0]) | (rises > band[1])].any(axis=0)
    end = int(outside.argmax()) if outside.any() else len(outside)
    if is_apart and outside.any():
        end = int((~inked[:, :end].any(axis=0)).nonzero()[0].max(initial=0))
    mark = inked[:, :end]
    columns, rows = mark.any(axis=0).nonzero()[0], rises[mark.any(axis=1)]
    return (float(columns[-1] + 1) / word.size, float(rows[0] - rows[-1]), float(rows[-1])) if len(rows) else (0, 0, 0)
