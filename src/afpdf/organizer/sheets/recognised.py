"""What recognised text needs that typeset text does not: sizes without noise, and a confidence for each block."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from afpdf.model.article import Article, walk
from afpdf.model.evidence import OCR_FONT, Page
from afpdf.organizer.geometry.measures import LARGER_TYPE
from afpdf.organizer.sheets.profile import restyled, style_counts


def in_size_classes(pages: Sequence[Page]) -> Sequence[Page]:
    """The pages with each measured size replaced by the commonest one that a reader cannot tell from it."""
    counts: Counter[float] = Counter()
    for style, count in style_counts(page for page in pages if page.is_recognised):
        counts[style.size_pt] += count * (style.font == OCR_FONT)
    if not counts:
        return pages
    classes = _classes(+counts)
    return restyled(pages, lambda s: replace(s, size_pt=classes.get(s.size_pt, s.size_pt)) if s.font == OCR_FONT else s)


def _classes(counts: Counter[float]) -> dict[float, float]:
    sizes, weights = np.array(list(counts)), np.array(list(counts.values()))
    steps = np.abs(np.log(sizes[:, None] / sizes)) / np.log(LARGER_TYPE)
    support = (1 - steps).clip(0) @ weights
    classes: dict[float, float] = {}
    for peak in np.argsort(-support, kind="stable").tolist():
        if sizes.item(peak) not in classes:
            classes = dict.fromkeys(sizes[steps[peak] <= 1.3].tolist(), sizes.item(peak)) | classes
    return classes


def rate_blocks(article: Article, pages: Sequence[Page]) -> None:
    """Give everything that holds words from OCR their mean confidence."""
    words = {
        page.number: np.array([(*one.box, one.confidence) for one in page.words]).T for page in pages if page.words
    }
    places = {number: ((x0 + x1) / 2, (y0 + y1) / 2, rates) for number, (x0, y0, x1, y1, rates) in words.items()}
    for block in walk([*article.blocks, *article.furniture]) if words else ():
        found: list[float] = []
        for region in block.regions:
            if region.page in places:
                (x, y, rates), box = places[region.page], region.box
                found += rates[(x >= box.x0) & (x <= box.x1) & (y >= box.y0) & (y <= box.y1)].tolist()
        if found:
            block.confidence = round(sum(found) / len(found), 2)
