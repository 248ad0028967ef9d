"""Report the formulas that could not be read with certainty, and give each a picture."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from afpdf.model.article import Block, Figure, Region, walk
from afpdf.model.diagnostics import Diagnostic
from afpdf.organizer.geometry.measures import SLACK_PT


def with_pictures(blocks: list[Block], doubts: Sequence[Region]) -> list[Block]:
    """A figure for each doubt, after the block that holds it. The labels of a figure are in its picture already."""
    if not doubts:
        return blocks
    waiting: dict[int, list[Region]] = defaultdict(list)
    for doubt in dict.fromkeys(doubts):
        waiting[doubt.page].append(doubt)
    result = []
    for block in blocks:
        result.append(block)
        for part in walk([block]):
            for region in (region for region in part.regions if waiting.get(region.page)):
                held = [doubt for doubt in waiting[region.page] if region.box.touches(doubt.box.grown(-SLACK_PT))]
                waiting[region.page] = [doubt for doubt in waiting[region.page] if doubt not in held]
                result += () if isinstance(part, Figure) else map(_picture, held)
    return result + [_picture(doubt) for left in waiting.values() for doubt in left]


def _picture(doubt: Region) -> Figure:
    return Figure(regions=[Region(doubt.page, doubt.box.grown(SLACK_PT))], role="formula")


def report_doubts(blocks: Sequence[Block]) -> Iterator[Diagnostic]:
    if pages := [block.regions[0].page for block in blocks if isinstance(block, Figure) and block.role == "formula"]:
        message = "Some formulas could not be read with certainty. Each keeps its glyphs, and its picture follows."
        yield Diagnostic("formula_uncertain", "warning", message, tuple(sorted(set(pages))), len(pages))
