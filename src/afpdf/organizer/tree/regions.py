"""The regions of a block that is made of others."""

from __future__ import annotations

from collections.abc import Iterable

from afpdf.model.article import Region
from afpdf.model.geometry import union

# A part may return to a page that is this many regions back, as one that resumes after floats does.
MAX_REGIONS_BACK = 3


def cover(regions: list[Region], parts: Iterable[Region]) -> None:
    """Extend a block's regions, one for each page, over those of a further part."""
    for part in parts:
        for at in range(len(regions))[-MAX_REGIONS_BACK:]:
            if regions[at].page == part.page:
                regions[at] = Region(part.page, union([regions[at].box, part.box]))
                break
        else:
            regions.append(Region(part.page, part.box))
