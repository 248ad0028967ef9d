"""Paths and shadings as rules, filled rectangles and other drawings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from afpdf.engine.native import (
    Floats,
    Ints,
    Mask,
    Pointers,
    as_pointers,
    changes,
    colours,
    ints,
    outputs,
    pdfium,
    rows_of,
    spread,
)
from afpdf.engine.objects import PATH, SHADING, Objects
from afpdf.engine.sheet import Sheet
from afpdf.engine.space import areas, as_boxes, enclose, finite, has_area, intersect, transform_points
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import Shape

RULE, FILL, DRAWING = 0, 1, 2
_LINE_TO, _CURVE_TO, _MOVE_TO = 0, 1, 2

# Stands for a pattern or gradient. It is also the colour that PDFium reports for a coloured tiling pattern.
MANY_COLOURS = 0xBFBFBFFF
# The heaviest table borders of word processors are 3 pt; a shaded row is at least twice that.
MAX_RULE_PT = 3.5
# A line whose ends differ by less than this across its direction looks level or upright.
MAX_SLANT_PT = 0.3
# A stroke of width 0 is drawn as thin as the device allows.
HAIRLINE_PT = 0.1
# An upright outline that fills this share of its box is a rectangle. The rest allows for rounded coordinates.
MIN_RECTANGLE_SHARE = 0.9
# One path can hold any number of lines, so its points count against the limit too, this many to an object.
POINTS_PER_OBJECT = 3


@dataclass(frozen=True, slots=True)
class Shapes:
    """One row per shape, in painting order."""

    kinds: Ints
    boxes: Floats
    rgba: Ints
    rows: Ints  # of `Objects`
    filled: Mask

    def of_kind(self, kind: int, objects: Objects) -> tuple[Shape, ...]:
        chosen = self.kinds == kind
        mcids = objects.mcids[self.rows[chosen]]
        return tuple(map(Shape, as_boxes(self.boxes[chosen]), self.rgba[chosen].tolist(), mcids.tolist()))


@dataclass(frozen=True, slots=True)
class _Outlines:
    """The subpaths of some paths. Each point starts an edge to the next one, the last one back to the first."""

    paths: Ints
    boxes: Floats
    rectangular: Mask
    upright: Mask  # no slanted straight edge
    curved: Mask
    edges: Floats  # boxes of the level and upright edges that a stroke draws
    edge_outlines: Ints


_Part = tuple[Ints, Floats, Ints, Ints, Mask]


def read_shapes(sheet: Sheet) -> Shapes:
    objects = sheet.objects
    shadings, paths = objects.rows(SHADING), objects.rows(PATH)
    parts = _path_parts(sheet, paths) if len(paths) else []
    if len(shadings):
        parts.append(
            _part(DRAWING, objects.bounds(shadings), np.full(len(shadings), MANY_COLOURS), shadings, filled=True)
        )
    if not parts:
        return Shapes(paths[:0], np.empty((0, 4)), paths[:0], paths[:0], np.empty(0, bool))
    kinds, boxes, rgba, rows, filled = map(np.concatenate, zip(*parts, strict=True))
    boxes = intersect(boxes, objects.windows.take(rows, 0))
    thin = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) <= MAX_RULE_PT
    kinds[(kinds == FILL) & thin] = RULE
    kept = rows_of(has_area(boxes) & (rgba & 0xFF > 0))
    kept = kept[np.argsort(rows[kept], kind="stable")]
    return Shapes(kinds[kept], boxes[kept], rgba[kept], rows[kept], filled[kept])


def _part(kind: int, boxes: Floats, rgba: Ints, rows: Ints, *, filled: bool) -> _Part:
    return np.full(len(rows), kind), boxes, rgba, rows, np.full(len(rows), filled)


def _path_parts(sheet: Sheet, rows: Ints) -> list[_Part]:
    objects = sheet.objects
    pointers = objects.pointers[rows]
    filled, stroked = outputs(pdfium.FPDFPath_GetDrawMode, "i4", 2, pointers) != 0
    fill, stroke = np.zeros((2, len(rows)), np.int64)
    fill[filled] = colours(pdfium.FPDFPageObj_GetFillColor, pointers[filled], MANY_COLOURS)
    stroke[stroked] = colours(pdfium.FPDFPageObj_GetStrokeColor, pointers[stroked], MANY_COLOURS)
    sizes = ints(pdfium.FPDFPath_CountSegments, pointers)
    artwork = _is_artwork(pointers, sizes, stroked)
    parts = []
    for rgba, is_fill in ((fill, True), (stroke, False)):
        if len(art := rows_of(artwork & (rgba != 0))):
            parts.append(_part(DRAWING, objects.bounds(rows[art]), rgba[art], rows[art], filled=is_fill))
    traced = rows_of(~artwork & (sizes > 1))
    if sizes[traced].sum() > POINTS_PER_OBJECT * sheet.limits.max_page_objects:
        what = f"The number of lines on page {sheet.number}"
        raise ResourceLimit.exceeded(what, "max_page_objects", sheet.limits.max_page_objects)
    if len(traced):
        rows, pointers = rows[traced], pointers[traced]
        matrices = objects.matrices(rows)
        outlines = _trace(pointers, sizes[traced], matrices)
        if filled[traced].any():
            parts += _fill_parts(outlines, fill[traced], rows)
        if stroked[traced].any():
            parts += _stroke_parts(outlines, stroke[traced], _pen_widths(pointers, stroked[traced], matrices), rows)
    return parts


def _is_artwork(pointers: Pointers, sizes: Ints, stroked: Mask) -> Mask:
    """Paths that open with curves hold no rule, so their many points need not be read.

    A stroke must open with two, since a frame with rounded corners may open with one.
    """
    artwork = np.zeros(len(pointers), bool)
    long = rows_of(sizes > 5)
    if not len(long):
        return artwork
    owners = pointers[long]
    first, second = (
        ints(pdfium.FPDFPathSegment_GetType, ints(pdfium.FPDFPath_GetPathSegment, owners, index)) == _CURVE_TO
        for index in (1, 4)
    )
    artwork[long] = np.where(stroked[long], first & second, first | second)
    return artwork


def _trace(pointers: Pointers, sizes: Ints, matrices: Floats) -> _Outlines:
    path, index, _ = spread(sizes)
    segments = as_pointers(ints(pdfium.FPDFPath_GetPathSegment, pointers[path], index))
    points = finite(transform_points(outputs(pdfium.FPDFPathSegment_GetPoint, "f4", 2, segments), matrices[path])).T
    verbs = ints(pdfium.FPDFPathSegment_GetType, segments)
    verbs[index == 0] = _MOVE_TO
    starts = rows_of(verbs == _MOVE_TO)
    outline = np.cumsum(verbs == _MOVE_TO) - 1
    following = np.arange(1, len(points) + 1)
    following[np.append(starts[1:], len(points)) - 1] = starts
    ends, edge_verbs = points[following], verbs[following]
    steps = np.abs(ends - points)
    straight = steps.min(axis=1) <= np.minimum(MAX_SLANT_PT, steps.max(axis=1) / 2)
    boxes = enclose(points.T, starts)
    curved = np.logical_or.reduceat(edge_verbs == _CURVE_TO, starts)
    upright = ~np.logical_or.reduceat((edge_verbs == _LINE_TO) & ~straight, starts)
    local, local_ends = points - points[starts][outline], ends - points[starts][outline]
    area = np.abs(np.add.reduceat(local[:, 0] * local_ends[:, 1] - local[:, 1] * local_ends[:, 0], starts)) / 2
    rectangular = upright & ~curved & (area >= MIN_RECTANGLE_SHARE * areas(boxes))
    # PDFium spells out the edge that closes a subpath, so the one added here only counts for the area.
    drawn = (edge_verbs == _LINE_TO) & upright[outline] & (steps.max(axis=1) > 0)
    edges = np.hstack((np.minimum(points, ends), np.maximum(points, ends)))[drawn]
    return _Outlines(path[starts], boxes, rectangular, upright, curved, edges, outline[drawn])


def _fill_parts(outlines: _Outlines, rgba: Ints, rows: Ints) -> list[_Part]:
    extent = outlines.boxes[:, 2:] - outlines.boxes[:, :2]
    painted = (rgba[outlines.paths] != 0) & (extent.max(axis=1) > 0)
    # A long sliver is a rule whatever its ends look like: borders are often drawn with mitred corners.
    sliver = (extent.min(axis=1) <= MAX_RULE_PT) & (extent.max(axis=1) > 3 * MAX_RULE_PT) & ~outlines.curved
    plain = outlines.rectangular | sliver
    # A rectangle of no height still shows as a hairline; a stroked line has no fill to show.
    flat = extent.min(axis=1) == 0
    boxes = outlines.boxes + flat[:, None] * np.array([-1, -1, 1, 1]) * HAIRLINE_PT / 2
    frames, holes, sides = _frames(outlines, painted & outlines.rectangular)
    plain_ones = painted & plain
    plain_ones[frames] = plain_ones[holes] = False
    paths, framed = outlines.paths[plain_ones], np.tile(outlines.paths[frames], 4)
    other_paths, other_boxes = _merged_by_path(outlines, painted & ~plain)
    return [
        _part(FILL, boxes[plain_ones], rgba[paths], rows[paths], filled=True),
        _part(FILL, sides, rgba[framed], rows[framed], filled=True),
        _part(DRAWING, other_boxes, rgba[other_paths], rows[other_paths], filled=True),
    ]


def _frames(outlines: _Outlines, rectangles: Mask) -> tuple[Ints, Ints, Floats]:
    """A rectangle with another inside it in the same path paints a frame: the outer ones, the holes, and the sides."""
    pairs = rows_of(rectangles[:-1] & rectangles[1:] & (outlines.paths[:-1] == outlines.paths[1:]))
    size = areas(outlines.boxes)
    second_is_outer = size[pairs + 1] > size[pairs]
    frames, holes = pairs + second_is_outer, pairs + ~second_is_outer
    margins = (outlines.boxes[holes] - outlines.boxes[frames]) * (1, 1, -1, -1)
    nested = (margins.min(axis=1) >= 0) & ((margins > 0).sum(axis=1) > 1)
    frames, holes = frames[nested], holes[nested]
    sides = np.tile(outlines.boxes[frames], (4, 1, 1))
    for side in range(4):
        sides[side, :, (side + 2) % 4] = outlines.boxes[holes, side]
    return frames, holes, sides.reshape(-1, 4)


def _stroke_parts(outlines: _Outlines, rgba: Ints, pens: Floats, rows: Ints) -> list[_Part]:
    drawn = rgba[outlines.paths[outlines.edge_outlines]] != 0
    edges, paths = outlines.edges[drawn], outlines.paths[outlines.edge_outlines[drawn]]
    extent = edges[:, 2:] - edges[:, :2]
    level = extent[:, 0] >= extent[:, 1]
    reach = pens[paths] / 2 * np.column_stack((~level, level))
    other = (rgba[outlines.paths] != 0) & (outlines.curved | ~outlines.upright)
    other_paths, other_boxes = _merged_by_path(outlines, other)
    other_reach = pens[other_paths] / 2
    return [
        _part(FILL, edges + np.hstack((-reach, reach)), rgba[paths], rows[paths], filled=False),
        _part(
            DRAWING,
            other_boxes + np.hstack((-other_reach, other_reach)),
            rgba[other_paths],
            rows[other_paths],
            filled=False,
        ),
    ]


def _pen_widths(pointers: Pointers, stroked: Mask, matrices: Floats) -> Floats:
    """The width of each path's pen along x and along y."""
    widths = np.zeros((len(pointers), 1))
    widths[stroked] = outputs(pdfium.FPDFPageObj_GetStrokeWidth, "f4", 1, pointers[stroked]).T
    pens: Floats = np.abs(widths) * np.hypot(matrices[:, 0:2], matrices[:, 2:4])
    return np.fmax(pens, HAIRLINE_PT)


def _merged_by_path(outlines: _Outlines, chosen: Mask) -> tuple[Ints, Floats]:
    """The paths that have chosen outlines, and one box around those of each."""
    paths = outlines.paths[chosen]
    starts = rows_of(changes(paths))
    return paths[starts], enclose(outlines.boxes[chosen].reshape(-1, 2).T, 2 * starts)
