"""Paths and shadings as rules, filled rectangles and other drawings."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from afpdf.engine.graphics.outlines import Points, outline_of
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import (
    Floats,
    Function,
    Ints,
    Mask,
    Pointers,
    as_pointers,
    colours,
    ints,
    outputs,
    pdfium,
    rows_where,
    spread,
    stretches,
)
from afpdf.engine.pdfium.objects import PATH, SHADING, Objects
from afpdf.engine.pdfium.space import as_boxes, enclose, finite, intersect, transform_points
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import Outline, Shape

RULE, FILL, DRAWING = 0, 1, 2
_LINE_TO, _CURVE_TO, _MOVE_TO = 0, 1, 2

# Stands for a pattern or gradient. It is also the colour that PDFium reports for a coloured tiling pattern.
MANY_COLOURS = 0xBFBFBFFF
# The heaviest table borders of word processors are 3 pt; a shaded row is at least twice that.
MAX_RULE_PT = 3.5
# A line whose ends differ by less than this across its direction looks horizontal or vertical.
MAX_SLANT_PT = 0.3
# A stroke of width 0 is drawn as thin as the device allows.
HAIRLINE_PT = 0.1
# An upright outline that fills this share of its box is a rectangle. The rest allows for rounded coordinates.
MIN_RECTANGLE_SHARE = 0.9
# One path can hold any number of lines, so its points count against the limit too, this many to an object.
POINTS_PER_OBJECT = 3
# A tick or a box to tick is as large as a letter of a slide at most, about square, and has few points.
MIN_SIGN_PT, MAX_SIGN_PT = 3, 40
MAX_SIGN_ASPECT = 2.5
MAX_SIGN_POINTS = 150
# More small drawings than a full table of ticks has are the marks of a plot, or lettering.
MAX_SIGNS = 400
# Letters drawn as outlines stand closer together than this share of their size, and need no test.
MIN_SIGN_CLEARANCE = 0.4


class Shapes(Struct):
    """One row per shape, in painting order."""

    kinds: Ints
    boxes: Floats
    rgba: Ints
    rows: Ints  # of `Objects`
    filled: Mask

    def by_kind(self, objects: Objects) -> list[tuple[Shape, ...]]:
        """The rules, the fills and the drawings."""
        if not len(self.kinds):
            return [(), (), ()]
        shapes = list(map(Shape, as_boxes(self.boxes), self.rgba.tolist(), objects.mcids[self.rows].tolist()))
        if DRAWING in self.kinds and len(small := self._small_drawings()):
            outlines = _outlines(objects, self.rows[small], self.filled[small])
            for at, outline in zip(small.tolist(), outlines, strict=True):
                shapes[at] = replace(shapes[at], outline=outline)
        return [tuple(compress(shapes, (self.kinds == kind).tobytes())) for kind in (RULE, FILL, DRAWING)]

    def _small_drawings(self) -> Ints:
        widths, heights = _extents(self.boxes)
        short, long = np.minimum(widths, heights), np.maximum(widths, heights)
        small = rows_where((self.kinds == DRAWING) & (long <= MAX_SIGN_PT))
        if not 0 < len(small) <= MAX_SIGNS:
            return _NO_ROWS
        boxes, long = self.boxes[small], long[small]
        left, top, right, bottom = boxes.T.copy()
        gaps = np.maximum(left[:, None] - right, top[:, None] - bottom)
        gaps = np.maximum(gaps, gaps.T)
        crowded = ((gaps > 0) & (gaps < MIN_SIGN_CLEARANCE * long[:, None])).any(axis=1)
        return small.compress(~crowded & (long >= MIN_SIGN_PT) & (long < MAX_SIGN_ASPECT * short[small]))


class _Subpaths(NamedTuple):
    """The subpaths of some paths, and their edges. Each point starts an edge to the next, the last to the first."""

    paths: Ints
    starts: Ints  # the first edge of each
    lengths: Ints
    boxes: Floats
    slanted: Mask  # has a straight edge that is neither horizontal nor vertical
    curved: Mask
    tails: Floats  # x and y
    heads: Floats
    is_line: Mask  # whether an edge is straight, has a length, and is drawn by a stroke


class _Part(NamedTuple):
    """Shapes of one kind."""

    kind: int
    filled: bool
    boxes: Floats
    rgba: Ints
    rows: Ints


_NO_ROWS = np.empty(0, np.int64)
_NO_SHAPES = Shapes(_NO_ROWS, np.empty((0, 4)), _NO_ROWS, _NO_ROWS, np.empty(0, bool))
_OUTWARDS = np.array([-1.0, -1.0, 1.0, 1.0])


def read_shapes(loaded: LoadedPage) -> Shapes:
    objects = loaded.objects
    shadings, paths = objects.rows(SHADING), objects.rows(PATH)
    parts = list(_path_parts(loaded, paths)) if len(paths) else []
    if len(shadings):
        parts.append(_Part(DRAWING, True, objects.bounds(shadings), np.full(len(shadings), MANY_COLOURS), shadings))
    if not parts:
        return _NO_SHAPES
    columns = list(zip(*parts, strict=True))
    kinds, filled = np.array(columns[:2]).repeat([len(part.rows) for part in parts], 1)
    boxes, rgba, rows = map(np.concatenate, columns[2:])
    boxes = intersect(boxes, objects.windows.take(rows, 0))
    thickness = np.minimum(*_extents(boxes))
    kinds[(kinds == FILL) & (thickness <= MAX_RULE_PT)] = RULE
    kept = rows_where((thickness > 0) & (rgba & 0xFF > 0))
    kept = kept[rows[kept].argsort(kind="stable")]
    return Shapes(kinds[kept], boxes.take(kept, 0), rgba[kept], rows[kept], filled[kept] > 0)


def _extents(boxes: Floats) -> tuple[Floats, Floats]:
    return boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]


def _path_parts(loaded: LoadedPage, rows: Ints) -> Iterator[_Part]:
    objects = loaded.objects
    pointers = objects.pointers[rows]
    modes = outputs(pdfium.FPDFPath_GetDrawMode, "i4", 2, pointers)
    fill = _paint(pdfium.FPDFPageObj_GetFillColor, pointers, modes[0])
    stroke = _paint(pdfium.FPDFPageObj_GetStrokeColor, pointers, modes[1])
    sizes = ints(pdfium.FPDFPath_CountSegments, pointers)
    if len(artwork := _find_artwork(pointers, sizes, modes[1])):
        bounds = objects.bounds(rows[artwork])
        yield _Part(DRAWING, True, bounds, fill[artwork], rows[artwork])
        yield _Part(DRAWING, False, bounds, stroke[artwork], rows[artwork])
        sizes[artwork] = 0
    traced = rows_where(sizes > 1)
    if not len(traced):
        return
    rows, pointers, sizes, fill, stroke = rows[traced], pointers[traced], sizes[traced], fill[traced], stroke[traced]
    if np.add.reduce(sizes) > POINTS_PER_OBJECT * loaded.limits.max_page_objects:
        what = f"The number of lines on page {loaded.number}"
        raise ResourceLimit.exceeded(what, "max_page_objects", loaded.limits.max_page_objects)
    matrices = objects.matrices(rows)
    subpaths = _trace(pointers, sizes, matrices)
    if np.count_nonzero(fill):
        yield from _fill_parts(subpaths, fill, rows)
    if np.count_nonzero(stroke):
        yield from _stroke_parts(subpaths, stroke, _pen_reach(pointers, stroke, matrices), rows)


def _paint(function: Function, pointers: Pointers, modes: Ints) -> Ints:
    """The colour that each path is filled or stroked with, or 0 where its mode is not to."""
    rgba = np.zeros(len(pointers), np.int64)
    if len(painted := rows_where(modes)):
        rgba[painted] = colours(function, pointers[painted], MANY_COLOURS)
    return rgba


def _find_artwork(pointers: Pointers, sizes: Ints, stroked: Ints) -> Ints:
    """Paths that open with curves hold no rule, so their many points need not be read.

    A stroke must open with two, since a frame with rounded corners may open with one.
    """
    long = rows_where(sizes > 5)
    if not len(long):
        return long
    owners = pointers[long]
    first, second = (
        ints(pdfium.FPDFPathSegment_GetType, ints(pdfium.FPDFPath_GetPathSegment, owners, index)) == _CURVE_TO
        for index in (1, 4)
    )
    return long.compress(np.where(stroked[long], first & second, first | second))


def _trace(pointers: Pointers, sizes: Ints, matrices: Floats) -> _Subpaths:
    path, index, firsts = spread(sizes)
    segments = as_pointers(ints(pdfium.FPDFPath_GetPathSegment, pointers.repeat(sizes), index))
    tails = outputs(pdfium.FPDFPathSegment_GetPoint, "f4", 2, segments)
    tails = finite(transform_points(tails, matrices.T.repeat(sizes, 1).T))
    verbs = ints(pdfium.FPDFPathSegment_GetType, segments)
    verbs[firsts] = _MOVE_TO
    starts = rows_where(verbs == _MOVE_TO)
    lengths = np.concatenate((starts[1:], (len(verbs),))) - starts
    following = np.arange(1, len(verbs) + 1)
    following[starts + lengths - 1] = starts
    heads, verbs = tails.take(following, 1), verbs[following]
    steps = np.abs(heads - tails)
    across, along = np.minimum(steps[0], steps[1]), np.maximum(steps[0], steps[1])
    # PDFium spells out the edge that closes a subpath, so the one added here only counts for the area.
    is_line = (verbs == _LINE_TO) & (along > 0)
    slanted = np.logical_or.reduceat(is_line & (across > np.minimum(MAX_SLANT_PT, along / 2)), starts)
    curved = np.logical_or.reduceat(verbs == _CURVE_TO, starts)
    return _Subpaths(path[starts], starts, lengths, enclose(tails, starts), slanted, curved, tails, heads, is_line)


def _outlines(objects: Objects, rows: Ints, filled: Mask) -> list[Outline]:
    """What each of these small drawings looks like."""
    found: list[Outline] = [""] * len(rows)
    if not len(paths := rows_where(objects.kinds[rows] == PATH)):
        return found
    sizes = ints(pdfium.FPDFPath_CountSegments, objects.pointers[rows[paths]])
    simple = (sizes > 1) & (sizes <= MAX_SIGN_POINTS)
    if not len(paths := paths[simple]):
        return found
    sizes = sizes[simple]
    traced = _trace(objects.pointers[rows[paths]], sizes, objects.matrices(rows[paths]))
    boxes = enclose(traced.tails, sizes.cumsum() - sizes).repeat(sizes, 0)
    shares = (traced.tails.T - boxes[:, :2]) / np.fmax(boxes[:, 2:] - boxes[:, :2], HAIRLINE_PT)
    points = list(zip(*shares.round(2).T.tolist(), strict=True))
    subpaths: dict[int, list[Points]] = {}
    for at, start, length in zip(paths[traced.paths].tolist(), traced.starts, traced.lengths, strict=True):
        if length > 1:
            subpaths.setdefault(at, []).append(tuple(points[start : start + length]))
    for at, own in subpaths.items():
        found[at] = outline_of(tuple(own), filled=bool(filled[at]))
    return found


def _fill_parts(subpaths: _Subpaths, rgba: Ints, rows: Ints) -> Iterator[_Part]:
    widths, heights = _extents(subpaths.boxes)
    short, long, sizes = np.minimum(widths, heights), np.maximum(widths, heights), widths * heights
    painted = (rgba[subpaths.paths] != 0) & (long > 0)
    polygons = painted & ~subpaths.curved
    rectangles = polygons & ~subpaths.slanted & (_enclosed_areas(subpaths) >= MIN_RECTANGLE_SHARE * sizes)
    # A long sliver is a rule whatever its ends look like: borders are often drawn with mitred corners.
    plain = rectangles | (polygons & (short <= MAX_RULE_PT) & (long > 3 * MAX_RULE_PT))
    others = rows_where(painted & ~plain)
    frames, holes = _find_frames(subpaths, rectangles, sizes)
    plain[frames] = plain[holes] = False
    boxes, paths = subpaths.boxes[plain], subpaths.paths[plain]
    # A rectangle of no height still shows as a hairline; a stroked line has no fill to show.
    if len(flat := rows_where(short[plain] == 0)):
        boxes[flat] += _OUTWARDS * (HAIRLINE_PT / 2)
    yield _Part(FILL, True, boxes, rgba[paths], rows[paths])
    for side in range(4 if len(frames) else 0):
        boxes, paths = subpaths.boxes[frames], subpaths.paths[frames]
        boxes[:, (side + 2) % 4] = subpaths.boxes[holes, side]
        yield _Part(FILL, True, boxes, rgba[paths], rows[paths])
    if len(others):
        paths, boxes = _merged_by_path(subpaths, others)
        yield _Part(DRAWING, True, boxes, rgba[paths], rows[paths])


def _enclosed_areas(subpaths: _Subpaths) -> Floats:
    origins = subpaths.tails.take(subpaths.starts, 1).repeat(subpaths.lengths, 1)
    products = (subpaths.tails - origins) * (subpaths.heads - origins)[::-1]
    enclosed: Floats = np.abs(np.add.reduceat(products[0] - products[1], subpaths.starts)) / 2
    return enclosed


def _find_frames(subpaths: _Subpaths, rectangles: Mask, sizes: Floats) -> tuple[Ints, Ints]:
    """A rectangle with another inside it in the same path paints a frame: the outer ones, and the holes."""
    pairs = rows_where(rectangles[:-1] & rectangles[1:] & (subpaths.paths[:-1] == subpaths.paths[1:]))
    if not len(pairs):
        return pairs, pairs
    second_is_outer = sizes[pairs + 1] > sizes[pairs]
    frames, holes = pairs + second_is_outer, pairs + ~second_is_outer
    margins = (subpaths.boxes[frames] - subpaths.boxes[holes]) * _OUTWARDS
    nested = (margins.min(axis=1) >= 0) & ((margins > 0).sum(axis=1) > 1)
    return frames[nested], holes[nested]


def _stroke_parts(subpaths: _Subpaths, rgba: Ints, reach: Floats, rows: Ints) -> Iterator[_Part]:
    stroked = rgba[subpaths.paths] != 0
    edges = rows_where(subpaths.is_line & (stroked & ~subpaths.slanted).repeat(subpaths.lengths))
    paths = subpaths.paths.repeat(subpaths.lengths)[edges]
    tails, heads = subpaths.tails.take(edges, 1), subpaths.heads.take(edges, 1)
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    extents = high - low
    horizontal = extents[0] >= extents[1]
    sideways = reach.take(paths, 1) * (~horizontal, horizontal)
    yield _Part(FILL, False, np.concatenate((low - sideways, high + sideways)).T, rgba[paths], rows[paths])
    if len(others := rows_where(stroked & (subpaths.curved | subpaths.slanted))):
        paths, boxes = _merged_by_path(subpaths, others)
        around = reach.take(paths, 1)
        yield _Part(DRAWING, False, boxes + np.concatenate((-around, around)).T, rgba[paths], rows[paths])


def _pen_reach(pointers: Pointers, rgba: Ints, matrices: Floats) -> Floats:
    """Half the width of each path's pen, along x and along y."""
    widths, stroked = np.zeros(len(pointers)), rows_where(rgba)
    widths[stroked] = outputs(pdfium.FPDFPageObj_GetStrokeWidth, "f4", 1, pointers[stroked])[0]
    pens: Floats = np.abs(widths) * np.hypot(matrices.T[0:2], matrices.T[2:4])
    return np.fmax(pens, HAIRLINE_PT) / 2


def _merged_by_path(subpaths: _Subpaths, chosen: Ints) -> tuple[Ints, Floats]:
    """The paths that have chosen subpaths, and one box around those of each."""
    paths = subpaths.paths[chosen]
    starts, _ = stretches(paths)
    return paths[starts], enclose(subpaths.boxes[chosen].reshape(-1, 2).T, 2 * starts)
