"""The clips of page objects, as boxes."""

from __future__ import annotations

import numpy as np

from afpdf.engine.pdfium.native import (
    Floats,
    Ints,
    Mask,
    Pointers,
    as_pointers,
    distinct_rows,
    ints,
    outputs,
    pdfium,
    rows_where,
    spread,
)
from afpdf.engine.pdfium.space import enclose, intersect, transform_boxes

# A closed rectangle has this many points, and rounding skews its sides by less than this many units.
RECTANGLE_POINTS, MAX_SKEW = 5, 0.1


def clip_windows(objects: Pointers, outers: Floats, holders: Ints, page: Floats) -> tuple[Floats, Ints]:
    """The part of `page` in the box around each object's clip, and the objects whose clip does not fill its box.

    `outers[holders]` take their spaces to the reader's.
    """
    clips = as_pointers(ints(pdfium.FPDFPageObj_GetClipPath, objects))
    path_counts = ints(pdfium.FPDFClipPath_CountPaths, clips)
    windows = page[None].repeat(len(objects), 0)
    rows = rows_where(path_counts > 0)
    if len(rows):
        # Objects under one clip share its paths, so the address of the last path identifies the clip.
        last_paths = ints(pdfium.FPDFClipPath_GetPathSegment, clips[rows], path_counts[rows] - 1, 0)
        first, which = distinct_rows(last_paths)
        first = rows[first]
        boxes, shaped = _shared_boxes(clips[first], path_counts[first], outers.take(holders[first], 0))
        windows[rows] = intersect(boxes, page).take(which, 0)
        rows = rows[shaped[which]]
    return windows, rows


def _shared_boxes(clips: Pointers, path_counts: Ints, outers: Floats) -> tuple[Floats, Mask]:
    """For each clip, the box that all its paths share, and whether any is not a rectangle."""
    if np.count_nonzero(path_counts > 1) == 0:
        return _path_boxes(clips, path_counts - 1, outers)
    clip_of, path_of, first_paths = spread(path_counts)
    owners = clips[clip_of]
    paths = ints(pdfium.FPDFClipPath_GetPathSegment, owners, path_of, 0)
    first, which = distinct_rows(paths)
    boxes, shaped = _path_boxes(owners[first], path_of[first], outers.take(clip_of[first], 0))
    boxes = boxes.take(which, 0)
    corners = np.maximum.reduceat(boxes[:, :2], first_paths), np.minimum.reduceat(boxes[:, 2:], first_paths)
    return np.concatenate(corners, 1), np.logical_or.reduceat(shaped[which], first_paths)


def _path_boxes(clips: Pointers, numbers: Ints, outers: Floats) -> tuple[Floats, Mask]:
    """The box around one path of each clip, and whether the path is not a rectangle."""
    path, index, starts = spread(np.maximum(ints(pdfium.FPDFClipPath_CountPathSegments, clips, numbers), 1))
    segments = ints(pdfium.FPDFClipPath_GetPathSegment, clips[path], numbers[path], index)
    points = outputs(pdfium.FPDFPathSegment_GetPoint, "f4", 2, segments)
    slanted = np.abs(points[:, 1:] - points[:, :-1]).min(axis=0) > MAX_SKEW
    shaped = index >= RECTANGLE_POINTS
    shaped[1:] |= slanted & (index[1:] > 0)
    return transform_boxes(enclose(points, starts), outers), np.logical_or.reduceat(shaped, starts)
