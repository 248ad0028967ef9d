"""Gather the bitmaps and shapes that touch each other, leaving out ornaments and the backdrops of text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from math import inf
from operator import attrgetter

from msgspec import Struct

from afpdf.model.geometry import Box, union
from afpdf.organizer.furniture.edge_rows import MIN_PAGES_FOR_REPETITION
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import EDGE_ZONE_SHARE, MAX_COMPARED, NEARLY_ALL
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack

# The parts of one drawing touch or nearly touch.
CLUSTER_GAP_PT = 5
# A long rule belongs to the page if it runs most of the way across, or within a line of prose.
MIN_LONG_RULE_PT = 100
MAX_RULE_PAGE_SHARE = 0.7
RULE_CLEARANCE_PT = 12.5

_WHITE = 0xFFFFFF

Place = tuple[int, int, int, int]


def place_of(box: Box) -> Place:
    return round(box.x0), round(box.y0), round(box.x1), round(box.y1)


def _between_margins(sheet: Sheet) -> tuple[float, float]:
    return EDGE_ZONE_SHARE * sheet.frame.height, (1 - EDGE_ZONE_SHARE) * sheet.frame.height


def ornaments(sheets: Sequence[Sheet]) -> set[Place]:
    """The places where a bitmap or drawing in the top or bottom margin recurs from page to page."""
    counts: dict[Place, int] = defaultdict(int)
    for sheet in sheets if len(sheets) >= MIN_PAGES_FOR_REPETITION else ():
        top, bottom = _between_margins(sheet)
        for place in {place_of(box) for shape in sheet.graphics if (box := shape.box).y1 < top or box.y0 > bottom}:
            counts[place] += 1
    return {place for place, count in counts.items() if count >= MIN_PAGES_FOR_REPETITION}


class Cluster(Struct, eq=False, gc=False):
    """`image` is the index of one of its bitmaps. Curves are the shapes that are no rules or rectangles."""

    box: Box
    image: int | None = None
    images: int = 0
    shapes: int = 0
    curves: int = 0

    @property
    def shorter_side(self) -> float:
        return min(self.box.width, self.box.height)

    def take_in(self, other: Cluster) -> None:
        own, box = self.box, other.box
        if box.y1 > own.y1 or box.x1 > own.x1 or box.x0 < own.x0 or box.y0 < own.y0:
            self.box = union([own, box])
        if other.images:
            self.image = other.image
            self.images += other.images
        self.shapes += other.shapes
        self.curves += other.curves


def find_clusters(sheet: Sheet, prose: list[Stack], recurring: set[Place]) -> list[Cluster]:
    clusters: dict[Cluster, Box] = {}
    retired: list[Cluster] = []
    last = None
    for part in sorted(_parts(sheet, prose, recurring), key=attrgetter("box.y0")):
        # What lies within a cluster, as most of a drawing does, reaches no other.
        if last and (own := last.box).x0 <= (box := part.box).x0 and box.x1 <= own.x1 and box.y1 <= own.y1:
            last.take_in(part)
            continue
        while near := _touching(clusters, part.box):
            first = near[0]
            before = clusters.pop(first)
            for cluster in near[1:]:
                del clusters[cluster]
                first.take_in(cluster)
            first.take_in(part)
            part = first
            if part.box is before:
                break
        clusters[last := part] = part.box
        if len(clusters) > MAX_COMPARED:  # retire the upper half, which keeps the search short
            retired += islice(clusters, MAX_COMPARED // 2)
            clusters = dict(islice(clusters.items(), MAX_COMPARED // 2, None))
    return [*retired, *clusters]


def _touching(clusters: dict[Cluster, Box], part: Box) -> list[Cluster]:
    left, right = part.x0 - CLUSTER_GAP_PT, part.x1 + CLUSTER_GAP_PT
    top, bottom = part.y0 - CLUSTER_GAP_PT, part.y1 + CLUSTER_GAP_PT
    return [
        cluster
        for cluster, box in clusters.items()
        if top <= box.y1 and box.x0 <= right and left <= box.x1 and box.y0 <= bottom
    ]


def join_clusters(clusters: list[Cluster]) -> Cluster:
    whole = Cluster(clusters[0].box)
    for cluster in clusters:
        whole.take_in(cluster)
    return whole


def _parts(sheet: Sheet, prose: list[Stack], recurring: set[Place]) -> list[Cluster]:
    """Each shape that could be part of a figure, as opposed to the backdrop or frame of text."""
    page_area = sheet.frame.box.area
    top, bottom = _between_margins(sheet)
    texts = BoxIndex([stack.box for stack in prose], lambda box: box)
    least_backdrop = min((box.area / 2 for box in texts.items), default=page_area)

    def is_part(box: Box, largest: float) -> bool:
        area = (box.x1 - box.x0) * (box.y1 - box.y0)
        if area > largest or (area >= least_backdrop and _is_backdrop(box, texts)):
            return False
        return not recurring or (top < box.y1 and box.y0 < bottom) or place_of(box) not in recurring

    largest_shape = NEARLY_ALL * page_area  # anything larger is the page's background
    largest_image = largest_shape if sheet.lines else inf
    parts = [Cluster(image.box, image.index, images=1) for image in sheet.images if is_part(image.box, largest_image)]
    parts += [Cluster(shape.box, shapes=1, curves=1) for shape in sheet.drawings if is_part(shape.box, largest_shape)]
    coloured = [fill.box for fill in sheet.fills if fill.rgba >> 8 != _WHITE]
    parts += [Cluster(box, shapes=1) for box in coloured if is_part(box, largest_shape)]
    return parts + [Cluster(rule.box, shapes=1) for rule in sheet.rules if not _rules_the_page(rule.box, sheet, texts)]


def _is_backdrop(box: Box, texts: BoxIndex[Box]) -> bool:
    return any(holds_most(box, text) for text in texts.touching(box))


def _rules_the_page(rule: Box, sheet: Sheet, texts: BoxIndex[Box]) -> bool:
    if rule.x1 - rule.x0 <= MIN_LONG_RULE_PT and rule.y1 - rule.y0 <= MIN_LONG_RULE_PT:
        return False
    return rule.width > MAX_RULE_PAGE_SHARE * sheet.frame.width or bool(texts.touching(rule.grown(RULE_CLEARANCE_PT)))
