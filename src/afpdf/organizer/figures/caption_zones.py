"""Give each caption the graphics between it and the next prose."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.figures.clusters import Cluster, join_clusters
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import gaps_between, holds_most, side_by_side
from afpdf.organizer.geometry.measures import FLOAT_REACH_EM, MAX_OVERLAP_PT, PAGE_REACH_PT, SLACK_PT
from afpdf.organizer.types.stack import Stack

# Smaller bitmaps and drawings are icons, bullets and inline symbols. A part of a figure may be half of this.
MIN_FIGURE_SIDE_PT = 20
# A figure's white margins and the labels of its axes keep it up to this far from its caption.
MAX_FIGURE_GAP_PT = 100
# A figure is usually above its caption. It counts as this much further away below, left and right of it.
SIDE_PENALTIES_EM = (0, 4, 5, 5)
# A cluster is in a zone with this share of its area. Boxes are padded, since a rule has next to none.
MIN_ZONE_SHARE = 0.6
# The text beside a figure is looked for over two lines from its caption.
BESIDE_REACH_PT = 30


class _Side(Struct):
    distance_em: float
    clusters: list[Cluster]


def claim_graphics(captions: list[Stack], clusters: list[Cluster], walls: list[Box]) -> dict[Stack, list[Cluster]]:
    """Each caption's clusters. `walls` are the texts and tables that part figures."""
    graphics, dividers = BoxIndex(clusters), BoxIndex(walls, lambda box: box)
    zones = {caption: _graphics_around(caption, graphics, dividers) for caption in captions}
    over = {x for caption, around in zones.items() for x in around[0] if not side_by_side(x.box, caption.box)}
    for caption, around in zones.items():  # what stands over the caption of the next column is that one's
        around[0] = [x for x in around[0] if x not in over or not side_by_side(x.box, caption.box)]
    claims = _claims(zones, SIDE_PENALTIES_EM)
    above, below, *beside = SIDE_PENALTIES_EM
    swapped = below, above, *beside  # taken where that gives more of a page's captions a figure
    return claims if len(claims) == len(zones) else max(claims, _claims(zones, swapped), key=len)


def _claims(zones: dict[Stack, list[list[Cluster]]], penalties_em: Sequence[int]) -> dict[Stack, list[Cluster]]:
    """The nearest caption picks first."""
    claims: dict[Stack, list[Cluster]] = {}
    taken: set[Cluster] = set()
    best = {caption: _best_side(caption, around, penalties_em) for caption, around in zones.items()}
    for caption in sorted(zones, key=lambda caption: best[caption].distance_em):
        free = [[cluster for cluster in zone if cluster not in taken] for zone in zones[caption]]
        side = best[caption] if free == zones[caption] else _best_side(caption, free, penalties_em)
        if members := side.clusters:
            claims[caption] = members
            taken.update(members)
    return claims


def _graphics_around(caption: Stack, graphics: BoxIndex[Cluster], walls: BoxIndex[Box]) -> list[list[Cluster]]:
    """The clusters in the free space above, below, left and right of a caption."""
    reach = caption.box.grown(PAGE_REACH_PT)
    others = [wall for wall in walls.touching(reach) if wall is not caption.box]
    page = caption.sheet.frame.box
    zones = [*_above_and_below(caption.box, others, page), *_left_and_right(caption.box, others, page)]
    return [
        [
            cluster
            for cluster in graphics.touching(zone.grown(SLACK_PT).clipped(reach))
            if holds_most(zone, cluster.box.grown(SLACK_PT), MIN_ZONE_SHARE)
        ]
        for zone in zones
    ]


def _above_and_below(caption: Box, walls: list[Box], page: Box) -> Iterator[Box]:
    in_column = [wall for wall in walls if not side_by_side(wall, caption)]
    top = max((wall.y1 for wall in in_column if wall.y1 <= caption.y0 + SLACK_PT), default=page.y0)
    bottom = min((wall.y0 for wall in in_column if wall.y0 >= caption.y1 - SLACK_PT), default=page.y1)
    for y0, y1, near_top, near_bottom in (
        (top, caption.y0 + MAX_OVERLAP_PT, caption.y0 - BESIDE_REACH_PT, caption.y1),
        (caption.y1 - MAX_OVERLAP_PT, bottom, caption.y0, caption.y1 + BESIDE_REACH_PT),
    ):
        beside = [wall for wall in walls if wall.y0 < near_bottom and near_top < wall.y1]
        left = max((wall.x1 for wall in beside if wall.x1 <= caption.x0), default=page.x0)
        right = min((wall.x0 for wall in beside if wall.x0 >= caption.x1), default=page.x1)
        yield Box(left, y0, right, y1)


def _left_and_right(caption: Box, walls: list[Box], page: Box) -> Iterator[Box]:
    height = caption.y0 + SLACK_PT
    for x0, x1 in ((page.x0, caption.x0), (caption.x1, page.x1)):
        in_line = [wall for wall in walls if wall.x0 < x1 and x0 < wall.x1]
        top = max([wall.y1 for wall in in_line if wall.y1 <= height], default=page.y0)
        bottom = min([wall.y0 for wall in in_line if wall.y1 > height], default=page.y1)
        yield Box(x0, top, x1, max(top, bottom))


def _best_side(caption: Stack, zones: list[list[Cluster]], penalties_em: Sequence[int]) -> _Side:
    sides = []
    for members, penalty_em, in_margin in zip(zones, penalties_em, (False, False, True, True), strict=True):
        large = [cluster for cluster in members if cluster.shorter_side >= MIN_FIGURE_SIDE_PT / 2]
        if not large:
            continue
        whole = join_clusters(large)
        gap = max(*gaps_between(caption.box, whole.box), 0)
        if in_margin:  # a caption there lines up with the top or foot of its figure
            gap = min(gap, abs(caption.box.y0 - whole.box.y0), abs(caption.box.y1 - whole.box.y1))
        if gap < MAX_FIGURE_GAP_PT and whole.shorter_side >= MIN_FIGURE_SIDE_PT:
            reach = whole.box.grown(FLOAT_REACH_EM * caption.size)
            sides.append(_Side(gap / caption.size + penalty_em, [c for c in members if c.box.touches(reach)]))
    return min(sides, key=attrgetter("distance_em"), default=_Side(0, []))
