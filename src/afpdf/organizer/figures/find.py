"""Find a sheet's figures: the graphics that a caption claims, and those that stand alone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, islice

from afpdf.organizer.figures.caption_zones import MIN_FIGURE_SIDE_PT, claim_graphics
from afpdf.organizer.figures.clusters import Cluster, Place, find_clusters, join_clusters, place_of
from afpdf.organizer.figures.labels import labelling_reach, part_prose, take_labels
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import NEARLY_ALL
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack, remove_stacks

# Without a caption, a smaller drawing is an icon or a symbol.
MIN_DRAWING_SIDE_PT = 36
# A frame, a rounded box or a banner takes a few shapes; a chart or diagram takes more, half of them curves.
MIN_DRAWING_SHAPES = 6
# A chart may have no curves or one, but twice the shapes and so many numbers along its axes.
MIN_CHART_SHAPES, MIN_AXIS_NUMBERS = 2 * MIN_DRAWING_SHAPES, 4
# A grid this small may be the key of a figure, and does not divide it.
MAX_KEY_ROWS = 4
# Graphics no taller than this, with text in body size or larger, are a banner.
MAX_BANNER_HEIGHT_EM = 5
# Where text covers more of them than this, they are the box around it.
MAX_TEXT_SHARE = 0.3

_TICKS = re.compile(r"[-−]?\d[-−\d.,% ]*")


def find_figures(
    sheet: Sheet, stacks: list[Stack], tables: Sequence[Float], profile: Profile, recurring: set[Place]
) -> list[Float]:
    """The sheet's figures. Their labels are taken from `stacks`."""
    if sheet.page.status in ("scanned", "unreadable_text"):
        return [Float(sheet, sheet.frame.box, scan=True)]
    captions = [stack for stack in stacks if stack.caption == "figure"]
    if not (captions or _has_graphics(sheet, recurring) or _has_axes(sheet, stacks)):
        return []
    prose, others = part_prose(stacks, profile)
    loose, text = BoxIndex(others, labelling_reach), BoxIndex(prose)
    clusters = _outside(tables, find_clusters(sheet, prose, recurring))
    walls = [*(stack.box for stack in prose), *(table.box for table in tables if table.grids[0].rows > MAX_KEY_ROWS)]
    claims = claim_graphics(captions, clusters, walls)
    claimed = set(chain.from_iterable(claims.values()))
    figures = [_figure(sheet, join_clusters(members), caption) for caption, members in claims.items()]
    figures += [_figure(sheet, c, None) for c in clusters if c not in claimed and _stands_alone(c, loose, profile)]
    labels: set[Stack] = set()
    for figure in figures:
        take_labels(figure, loose, text, labels, profile)
    remove_stacks(stacks, labels)
    return figures


def _has_graphics(sheet: Sheet, recurring: set[Place]) -> bool:
    """Whether it has a bitmap or enough shapes for a figure without a caption, apart from its ornaments."""
    if any(place_of(image.box) not in recurring for image in sheet.images) or len(sheet.fills) >= MIN_DRAWING_SHAPES:
        return True
    curves = (shape for shape in sheet.drawings if place_of(shape.box) not in recurring)
    least = 1 if len(sheet.fills) + len(sheet.rules) >= MIN_DRAWING_SHAPES else MIN_DRAWING_SHAPES // 2
    return len(list(islice(curves, least))) == least


def _has_axes(sheet: Sheet, stacks: list[Stack]) -> bool:
    """A chart of steps or bare bars is drawn in rules alone."""
    return len(sheet.rules) >= MIN_CHART_SHAPES and sum(map(_is_ticks, stacks)) >= MIN_AXIS_NUMBERS


def _is_ticks(stack: Stack) -> bool:
    return _TICKS.fullmatch(stack.lines[0].text) is not None


def _outside(tables: Sequence[Float], clusters: list[Cluster]) -> list[Cluster]:
    if not tables:
        return clusters
    index = BoxIndex(clusters)
    inside = {c for table in tables for c in index.touching(table.box) if holds_most(table.box, c.box, NEARLY_ALL)}
    return [cluster for cluster in clusters if cluster not in inside]


def _stands_alone(cluster: Cluster, loose: BoxIndex[Stack], profile: Profile) -> bool:
    """Whether graphics without a caption are a figure, and not the decoration of a heading or a box of text."""
    if cluster.shorter_side < (MIN_FIGURE_SIDE_PT if cluster.images else MIN_DRAWING_SIDE_PT):
        return False
    box, em = cluster.box, profile.body.size
    near = loose.touching(box)
    inside = [stack for stack in near if holds_most(box, stack.box)]
    is_banner = box.height < MAX_BANNER_HEIGHT_EM * em and any(stack.size >= em for stack in inside)
    if is_banner or sum(stack.box.area for stack in inside) > MAX_TEXT_SHARE * box.area:
        return False
    is_drawing = cluster.shapes >= MIN_DRAWING_SHAPES and cluster.curves >= MIN_DRAWING_SHAPES / 2
    numbers = {stack for stack in inside if stack.lines[0].text[0].isdigit()}
    numbers.update(filter(_is_ticks, near))
    is_chart = cluster.shapes >= MIN_CHART_SHAPES and len(numbers) >= MIN_AXIS_NUMBERS
    return cluster.images > 0 or is_drawing or is_chart


def _figure(sheet: Sheet, whole: Cluster, caption: Stack | None) -> Float:
    is_one_bitmap = whole.images == 1 and not whole.shapes
    return Float(sheet, whole.box, caption=caption, image=whole.image if is_one_bitmap else None)
