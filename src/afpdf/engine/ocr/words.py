"""Recognised words on a levelled scan, and how they become glyphs on the page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from afpdf.engine.ocr.scan import Scan
from afpdf.engine.pdfium.native import Floats, spread
from afpdf.model.evidence import NO_MCID, OCR_FONT, GlyphColumns, GlyphFlag, TextStyle

# A glyph's box reaches this far above and below its baseline.
ASCENT_EM, DESCENT_EM = 0.8, 0.2
# Words of one line differ by less in baseline, and stand closer. A wider gap may be a gutter or lead to another cell.
MAX_BASELINE_STEP_EM, MAX_WORD_GAP_EM = 0.45, 1.2
# The least space that is left between words.
MIN_SPACE_EM = 0.15

# Chinese and Japanese, which are written without spaces, and their punctuation.
IDEOGRAPH = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003ffff]")


class Word(Struct, gc=False):
    """Lengths are pixels of the scan. They are rough until `measure` has compared them with the ink."""

    text: str
    x0: float
    x1: float
    baseline: float
    size: float
    from_right: bool = False  # its first letter is the rightmost
    turn: int = 0  # 90 if it runs down and 270 if up. It is then `size` long, and ends at `baseline`
    confidence: float = 0.0
    mcid: int = NO_MCID
    flags: int = GlyphFlag.SPACE_BEFORE
    bold: bool = False
    italic: bool = False

    @property
    def box(self) -> tuple[float, float, float, float]:
        above, below = (1, 0) if self.turn else (ASCENT_EM, DESCENT_EM)
        return self.x0, self.baseline - above * self.size, self.x1, self.baseline + below * self.size


def boxes_of(words: Sequence[Word]) -> Floats:
    return np.array([word.box for word in words], np.float64).reshape(-1, 4)


def in_lines(words: Sequence[Word]) -> list[list[Word]]:
    """The words that follow each other on a baseline. Those that OCR programs make of ideographs are joined again."""
    lines: list[list[Word]] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if last is None or not _follows(last, word):
            lines.append([word])
        elif IDEOGRAPH.match(last.text[-1]) or IDEOGRAPH.match(word.text):
            share = len(word.text) / (len(last.text) + len(word.text))
            last.confidence += share * (word.confidence - last.confidence)
            last.text, last.x0, last.x1 = last.text + word.text, min(last.x0, word.x0), max(last.x1, word.x1)
        else:
            lines[-1].append(word)
    return lines


def _follows(last: Word, word: Word) -> bool:
    size = max(last.size, word.size)
    if last.turn or word.turn or abs(word.baseline - last.baseline) > MAX_BASELINE_STEP_EM * size:
        return False
    return max(word.x0 - last.x1, last.x0 - word.x1) <= MAX_WORD_GAP_EM * size


def as_glyphs(words: Sequence[Word], scan: Scan, styles: dict[TextStyle, int]) -> GlyphColumns:
    """Each word's letters, evenly spread over it. Their styles are added to `styles`."""
    text = "".join(word.text for word in words)
    owners, _, firsts = spread(np.array([len(word.text) for word in words], np.int64))
    advances = np.array([unicodedata.category(letter) != "Mn" for letter in text]) | np.isin(range(len(text)), firsts)
    counts = np.add.reduceat(advances, firsts, dtype=np.int64)
    places = advances.cumsum() - 1 - (counts.cumsum() - counts)[owners]
    backwards = np.array([word.from_right or word.turn == 270 for word in words])[owners]
    places = np.where(backwards, counts[owners] - 1 - places, places)
    turned = np.array([word.turn > 0 for word in words])[owners]
    boxes = boxes_of(words)[owners]
    for along, which in ((0, ~turned), (1, turned)):
        low, high = boxes[which, along::2].T
        step = (high - low) / counts[owners[which]]
        boxes[which, along::2] = np.stack((low + places[which] * step, low + (places[which] + 1) * step), 1)
    feet = np.stack(((boxes[:, 0] + boxes[:, 2]) / 2, np.array([word.baseline for word in words])[owners]), 1)
    feet[turned, 1] = np.array([word.baseline - word.size / 2 for word in words])[owners[turned]]
    on_side = turned != bool(scan.angle % 180)
    flags = np.array([word.flags for word in words], np.uint16)[owners] & ~np.uint16(GlyphFlag.SPACE_BEFORE)
    flags[firsts] = [word.flags for word in words]
    return GlyphColumns(
        np.frombuffer(text.encode("utf-32-le"), np.uint32),
        scan.boxes_on_page(boxes).astype(np.float32),
        scan.to_page(feet)[np.arange(len(text)), 1 - on_side].astype(np.float32),
        np.array([styles.setdefault(_style(word, scan), len(styles)) for word in words], np.int32)[owners],
        np.array([word.mcid for word in words], np.int32)[owners],
        flags | np.uint16(GlyphFlag.RECOGNISED),
    )


def _style(word: Word, scan: Scan) -> TextStyle:
    size_pt = max(round((word.x1 - word.x0 if word.turn else word.size) / scan.scale, 1), 0.1)
    return TextStyle(OCR_FONT, size_pt, word.bold, word.italic, angle=(scan.angle + word.turn) % 360)


def words_of_layer(glyphs: GlyphColumns, sizes_pt: Floats, scan: Scan) -> list[Word]:
    """The words of glyphs that run along the scan's lines."""
    along = int(scan.angle % 180 > 0)
    feet = np.empty((2, len(sizes_pt), 2))
    feet[:, :, along], feet[:, :, 1 - along] = glyphs.boxes[:, along::2].T, glyphs.baselines
    starts, ends = scan.from_page(feet[0]), scan.from_page(feet[1])
    x0, x1 = np.minimum(starts[:, 0], ends[:, 0]), np.maximum(starts[:, 0], ends[:, 0])
    baselines, sizes = (starts[:, 1] + ends[:, 1]) / 2, sizes_pt * scan.scale
    cuts = glyphs.flags & (GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE) > 0
    reach = MAX_BASELINE_STEP_EM * sizes[1:]
    cuts[1:] |= (np.abs(np.diff(baselines)) > reach) | (np.maximum(x0[1:] - x1[:-1], x0[:-1] - x1[1:]) > reach)
    cuts[0] = True
    text, firsts = glyphs.pack().text, np.flatnonzero(cuts)
    lefts, rights = np.minimum.reduceat(x0, firsts).tolist(), np.maximum.reduceat(x1, firsts).tolist()
    return [
        Word(
            text[start:end],
            left,
            right,
            baselines.item((start + end) // 2),
            sizes.item(start),
            from_right=x0.item(end - 1) < x0.item(start),
            mcid=glyphs.mcids.item(start),
            flags=glyphs.flags.item(start) & ~GlyphFlag.GAP_BEFORE | GlyphFlag.SPACE_BEFORE,
        )
        for (start, end), left, right in zip(pairwise([*firsts.tolist(), len(text)]), lefts, rights, strict=True)
    ]
