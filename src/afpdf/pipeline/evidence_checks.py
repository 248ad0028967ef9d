"""Hold loaded evidence to what the engine guarantees and the organizer relies on, beyond its types."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from afpdf.model.evidence import Evidence, Page

FARTHEST_PT = 1e12  # beyond the largest page that PDF can describe, and safe to square in float32
MAX_SKEW_DEGREES = 30  # well short of 45, where a box no longer tells the shape of what it holds


def check_evidence(evidence: Evidence) -> None:
    """Raise `ValueError`, naming the first broken guarantee."""
    numbers = [0, *(page.number for page in evidence.pages), evidence.page_count + 1]
    _require(all(a < b for a, b in pairwise(numbers)), "page numbers must rise from 1 to at most page_count")
    _require(evidence.page_count < 1 << 31, "page_count is out of range")
    for page in evidence.pages:
        _check_page(page)
    _require(_in_range([widget.box for widget in evidence.widgets]), "a form field's box is out of range")
    children = [
        (parent, child)
        for parent, element in enumerate(evidence.structure)
        for child in element.children
        if isinstance(child, int)
    ]
    in_order = all(parent < child < len(evidence.structure) for parent, child in children)
    _require(in_order and len({child for _, child in children}) == len(children), "`structure` is not a tree")


def _check_page(page: Page) -> None:
    glyphs = page.glyphs.columns()
    sizes = [page.width_pt, page.height_pt, *(style.size_pt for style in page.styles)]
    boxes = [
        thing.box
        for things in (page.rules, page.fills, page.drawings, page.images, page.links, page.words, page.annotations)
        for thing in things
    ]
    placed = _in_range(boxes) and _in_range(glyphs.boxes) and _in_range(glyphs.baselines)
    where = f"on page {page.number},"
    _require(min(sizes) > 0 and _in_range(sizes), f"{where} a size is out of range")
    _require(abs(page.skew) <= MAX_SKEW_DEGREES, f"{where} the skew is out of range")
    _require(placed, f"{where} a position is out of range")
    _require(bool(((glyphs.styles >= 0) & (glyphs.styles < len(page.styles))).all()), f"{where} a glyph has no style")
    _require(all(style.stem_em >= 0 for style in page.styles), f"{where} a stem's width is negative")
    _require(all(0 <= word.confidence <= 1 for word in page.words), f"{where} a word's confidence is out of range")
    _require(all(one.page == page.number for one in page.annotations), f"{where} an annotation names another page")


def _in_range(values: ArrayLike) -> bool:
    return bool((np.abs(values) < FARTHEST_PT).all())


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
