"""Gather bitmaps, drawings and the labels among them into figures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from afpdf.model.geometry import Box, union
from afpdf.organizer.layout.floats import Float
from afpdf.organizer.layout.stacks import Stack
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.scripts import is_ideograph

# The parts of one drawing touch or nearly touch.
CLUSTER_GAP_PT = 5
# Smaller bitmaps and drawings are icons, bullets and inline symbols.
MIN_FIGURE_SIDE_PT = 20
MIN_DRAWING_SIDE_PT = 36
# A frame, a rounded box or a banner takes a few shapes; a chart or diagram takes more.
MIN_DRAWING_SHAPES = 6
# Ticks, axis titles and legends stand this close to what they label.
LABEL_REACH_EM = 1.6
# A passage has lines of several words; a label in a flow chart seldom has two such lines.
MIN_PROSE_LINE_EM = 14
# A grid this small may be the key of a figure, and does not divide it.
MAX_KEY_ROWS = 4
MAX_BACKGROUND_SHARE = 0.85
# Letterheads and logos stand in the same place on many pages.
MIN_ORNAMENT_PAGES = 3
_WHITE = 0xFFFFFF

_Place = tuple[int, int, int, int]


class _Cluster(Struct, eq=False):
    box: Box
    images: list[int]
    curves: int
    shapes: int


def ornaments(sheets: Sequence[Sheet]) -> set[_Place]:
    """The places where a bitmap or drawing in the top or bottom margin recurs from page to page."""
    counts: Counter[_Place] = Counter()
    for sheet in sheets:
        top, bottom = 0.13 * sheet.frame.height, 0.87 * sheet.frame.height
        boxes = [shape.box for shape in sheet.graphics]
        counts.update({_place(box) for box in boxes if box.y1 < top or box.y0 > bottom})
    return {place for place, count in counts.items() if count >= MIN_ORNAMENT_PAGES}


def _place(box: Box) -> _Place:
    return round(box.x0), round(box.y0), round(box.x1), round(box.y1)


def find_figures(
    sheet: Sheet, stacks: list[Stack], tables: Sequence[Float], profile: Profile, recurring: set[_Place]
) -> list[Float]:
    """The sheet's figures. Their labels are taken from `stacks`."""
    if sheet.page.status in ("scanned", "unreadable_text"):
        return [Float(sheet, Box(0, 0, sheet.frame.width, sheet.frame.height), scan=True)]
    captions = [stack for stack in stacks if stack.caption == "figure"]
    if not (sheet.images or sheet.drawings or captions or len(sheet.fills) >= MIN_DRAWING_SHAPES):
        return []
    prose = [stack for stack in stacks if stack.caption or _is_prose(stack, profile)]
    prose += [stack for stack in stacks if stack not in prose and _adjoins(stack, prose, profile)]
    loose = [stack for stack in stacks if stack not in prose]
    clusters = _clusters(_parts(sheet, prose, recurring))
    walls = [*(stack.box for stack in prose), *(table.box for table in tables if table.grids[0].rows > MAX_KEY_ROWS)]
    clusters = [c for c in clusters if not any(t.box.shared_area(c.box) > 0.8 * c.box.area for t in tables)]
    figures = []
    for caption in sorted(captions, key=lambda stack: _captioned(stack, clusters, walls)[0]):
        if members := _captioned(caption, clusters, walls)[1]:
            clusters = [cluster for cluster in clusters if cluster not in members]
            figures.append(_figure(sheet, members, caption))
    figures += [_figure(sheet, [cluster], None) for cluster in clusters if _stands_alone(cluster, loose, profile)]
    for figure in figures:
        _take_labels(figure, loose, profile)
    labels = {stack for figure in figures for stack in figure.labels}
    stacks[:] = [stack for stack in stacks if stack not in labels]
    return figures


def _is_prose(stack: Stack, profile: Profile) -> bool:
    long_lines = sum([line.width >= MIN_PROSE_LINE_EM * line.size and _has_words(line.text) for line in stack.lines])
    if stack.look.monospace > profile.body.monospace and len(stack.lines) > 1 and stack.size > 0.7 * profile.body.size:
        return True
    if profile.is_body(stack.look):
        return long_lines > 0 or stack.length > 60
    wide = stack.box.width >= 1.4 * MIN_PROSE_LINE_EM * profile.body.size
    return (long_lines > 1 and wide) or (long_lines > 3 and stack.size > 0.85 * profile.body.size)


def _has_words(text: str) -> bool:
    return text.count(" ") > 3 or is_ideograph(text[len(text) // 2])


def _adjoins(stack: Stack, prose: list[Stack], profile: Profile) -> bool:
    """Whether a short text is the heading of a passage, or a last line set apart from one."""
    box, em = stack.box, stack.size
    return em >= 0.9 * profile.body.size and any(
        abs(other.box.x0 - box.x0) < 1.5 * em
        and not other.caption
        and (abs(other.box.y0 - box.y1) < em or (other.look == stack.look and abs(box.y0 - other.box.y1) < em))
        for other in prose
    )


def _parts(sheet: Sheet, prose: list[Stack], recurring: set[_Place]) -> Iterable[_Cluster]:
    """Each shape that could be part of a figure, as opposed to the backdrop or frame of text."""
    page_area = sheet.frame.width * sheet.frame.height
    texts = [(stack.box, stack.box.area / 2) for stack in prose]
    smallest = min((area for _, area in texts), default=page_area)

    def is_part(box: Box) -> bool:
        area = (box.x1 - box.x0) * (box.y1 - box.y0)
        if area >= smallest and any(box.shared_area(text) > half for text, half in texts):
            return False
        return not (recurring and _place(box) in recurring)

    scan = sheet.page.status == "text_over_scan"
    for image in sheet.images:
        backdrop = image.box.area > MAX_BACKGROUND_SHARE * page_area and bool(sheet.lines)
        if is_part(image.box) and not backdrop and not (scan and image.box.area > page_area / 4):
            yield _Cluster(image.box, [image.index], 0, 0)
    for curves, shapes in ((1, sheet.drawings), (0, sheet.fills)):
        for shape in shapes:
            unseen = not curves and shape.rgba >> 8 == _WHITE
            if not unseen and is_part(shape.box) and shape.box.area <= MAX_BACKGROUND_SHARE * page_area:
                yield _Cluster(shape.box, [], curves, 1)
    for rule in sheet.rules:
        reach = rule.box.grown(2.5 * CLUSTER_GAP_PT)
        long = max(rule.box.width, rule.box.height) > 20 * CLUSTER_GAP_PT
        if not (long and (rule.box.width > 0.7 * sheet.frame.width or any(reach.touches(text) for text, _ in texts))):
            yield _Cluster(rule.box, [], 0, 1)


def _clusters(parts: Iterable[_Cluster]) -> list[_Cluster]:
    clusters: list[_Cluster] = []
    finished: list[_Cluster] = []
    for part in sorted(parts, key=lambda part: part.box.y0):
        while True:
            x0, y0, x1, y1 = part.box.grown(CLUSTER_GAP_PT)
            near = [c for c in clusters if c.box.x0 <= x1 and x0 <= c.box.x1 and y0 <= c.box.y1 and c.box.y0 <= y1]
            if not near:
                break
            clusters = [cluster for cluster in clusters if cluster not in near]
            part = _joined([*near, part])
        clusters.append(part)
        if len(clusters) > 200:  # scatter: keep the search short by retiring what lies above
            finished += clusters[:100]
            del clusters[:100]
    return finished + clusters


def _joined(clusters: list[_Cluster]) -> _Cluster:
    return _Cluster(
        union([cluster.box for cluster in clusters]),
        [index for cluster in clusters for index in cluster.images][:2],
        sum([cluster.curves for cluster in clusters]),
        sum([cluster.shapes for cluster in clusters]),
    )


def _captioned(caption: Stack, clusters: list[_Cluster], walls: list[Box]) -> tuple[float, list[_Cluster]]:
    """The graphics between a caption and the next prose, with their distance in ems. Above is the likeliest side."""
    box = caption.box
    others = [wall for wall in walls if wall is not box]
    sides = []
    for rank, zone in enumerate(_zones(box, others, caption.sheet)):
        members = [c for c in clusters if zone.shared_area(c.box.grown(1)) > 0.6 * c.box.grown(1).area]
        solid = [c for c in members if min(c.box.width, c.box.height) >= MIN_FIGURE_SIDE_PT / 2]
        if solid:
            whole = union([cluster.box for cluster in solid])
            gap = max(box.y0 - whole.y1, whole.y0 - box.y1, box.x0 - whole.x1, whole.x0 - box.x1, 0) / caption.size
            if rank > 1:  # a caption in the margin is level with the top or foot of its figure
                gap = min(gap, abs(box.y0 - whole.y0) / caption.size, abs(box.y1 - whole.y1) / caption.size)
            reach = whole.grown(2 * caption.size)
            if gap < 10 and min(whole.width, whole.height) >= MIN_FIGURE_SIDE_PT:
                sides.append((gap + (0, 4, 5, 5)[rank], [c for c in members if c.box.touches(reach)]))
    return min(sides, key=lambda side: side[0], default=(0.0, []))


def _zones(box: Box, walls: list[Box], sheet: Sheet) -> list[Box]:
    """The free space above, below, left and right of a caption."""
    width, height = sheet.frame.width, sheet.frame.height
    in_column = [wall for wall in walls if wall.x0 < box.x1 and box.x0 < wall.x1]
    top = max((wall.y1 for wall in in_column if wall.y1 <= box.y0 + 1), default=0)
    bottom = min((wall.y0 for wall in in_column if wall.y0 >= box.y1 - 1), default=height)
    zones = []
    for y0, y1, near in ((top, box.y0 + 2, box.y0 - 30), (box.y1 - 2, bottom, box.y1 + 30)):
        beside = [wall for wall in walls if wall.y0 < max(near, box.y1) and min(near, box.y0) < wall.y1]
        left = max((wall.x1 for wall in beside if wall.x1 <= box.x0), default=0)
        right = min((wall.x0 for wall in beside if wall.x0 >= box.x1), default=width)
        zones.append(Box(left, y0, right, y1))
    for x0, x1 in ((0, box.x0), (box.x1, width)):
        in_line = [wall for wall in walls if wall.x0 < x1 and x0 < wall.x1]
        y0 = max((wall.y1 for wall in in_line if wall.y1 <= box.y0 + 1), default=0)
        y1 = min((wall.y0 for wall in in_line if wall.y1 > box.y0 + 1), default=height)
        zones.append(Box(x0, y0, x1, max(y0, y1)))
    return zones


def _stands_alone(cluster: _Cluster, loose: list[Stack], profile: Profile) -> bool:
    """Whether graphics without a caption are a figure, and not the decoration of a heading or a box of text."""
    side = min(cluster.box.width, cluster.box.height)
    inside = [stack for stack in loose if cluster.box.shared_area(stack.box) > stack.box.area / 2]
    banner = cluster.box.height < 5 * profile.body.size and any(stack.size >= profile.body.size for stack in inside)
    if banner or sum(stack.box.area for stack in inside) > 0.3 * cluster.box.area:
        return False
    if cluster.images:
        return side >= MIN_FIGURE_SIDE_PT
    enough = cluster.shapes >= MIN_DRAWING_SHAPES and cluster.curves >= MIN_DRAWING_SHAPES / 2
    bars = cluster.shapes >= 2 * MIN_DRAWING_SHAPES and sum(stack.lines[0].text[0].isdigit() for stack in inside) > 3
    return side >= MIN_DRAWING_SIDE_PT and (enough or bars)


def _figure(sheet: Sheet, members: list[_Cluster], caption: Stack | None) -> Float:
    whole = _joined(members)
    image = whole.images[0] if len(whole.images) == 1 and not whole.shapes else None
    return Float(sheet, whole.box, caption=caption, image=image)


def _take_labels(figure: Float, loose: list[Stack], profile: Profile) -> None:
    """Take the text within a figure, then small text next to it, as long as there is more."""
    drawn = figure.box
    for _ in range(3):
        found = [stack for stack in loose if _is_label(stack, figure, drawn, profile)]
        if not found:
            break
        figure.labels += found
        figure.box, figure.image = union([figure.box, *(stack.box for stack in found)]), None
        loose[:] = [stack for stack in loose if stack not in found]
    figure.labels.sort(key=lambda stack: (round(stack.box.y0 / 4), stack.box.x0))


def _is_label(stack: Stack, figure: Float, drawn: Box, profile: Profile) -> bool:
    box, caption = stack.box, figure.caption
    small = stack.size < 0.95 * profile.body.size
    if drawn.shared_area(box) > box.area / 2:
        # Large type or a sentence over a lone picture is a title or text on a backdrop.
        return bool(caption) or small or (stack.length < 20 and stack.size < 1.3 * profile.body.size)
    if caption and caption.box.y0 >= drawn.y1 - 2 and box.y0 >= caption.box.y0:
        return False
    if caption and union([figure.box, caption.box]).shared_area(box) > 0.9 * box.area:
        return drawn.y0 < box.y0 and box.y1 <= max(caption.box.y0 + 2, drawn.y1)
    reach = LABEL_REACH_EM * stack.size * (2 if caption else 1)
    if not figure.box.grown(reach).touches(box) or box.width > 1.2 * drawn.width:
        return False
    line = stack.lines[0]
    if line.turned or not any(char.isalpha() for char in line.text) or stack.length < 4:
        return bool(caption) or figure.image is None
    foreign = bool(caption) and stack.look.family != profile.body.family and stack.size <= 1.05 * profile.body.size
    return (small or foreign) and bool(caption or (figure.image is None and not stack.look.bold)) and stack.length < 80
