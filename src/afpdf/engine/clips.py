"""The clips of page objects, as boxes."""

from __future__ import annotations

import numpy as np

from afpdf.engine.native import Floats, Ints, Pointers, distinct, ints, outputs, pdfium, rows_of, spread
from afpdf.engine.space import FAR_PT, enclose, transform_boxes

NO_CLIP = np.array([-FAR_PT, -FAR_PT, FAR_PT, FAR_PT])


def clip_boxes(objects: Pointers, outer: Floats) -> Floats:
    """The box around each object's clip. `outer` is the matrix from their space to the reader's."""
    clips = ints(pdfium.FPDFPageObj_GetClipPath, objects)
    path_counts = ints(pdfium.FPDFClipPath_CountPaths, clips)
    boxes = NO_CLIP[None].repeat(len(objects), 0)
    rows = rows_of(path_counts > 0)
    if len(rows):
        # Objects under one clip share its paths, so the address of the last path identifies the clip.
        keys = ints(pdfium.FPDFClipPath_GetPathSegment, clips[rows], path_counts[rows] - 1, 0)
        first, which = distinct(keys)
        boxes[rows] = _shared_boxes(clips[rows[first]], path_counts[rows[first]], outer)[which]
    return boxes


def _shared_boxes(clips: Ints, path_counts: Ints, outer: Floats) -> Floats:
    """For each clip, the box that all its paths share."""
    clip_of, path_of, first_paths = spread(path_counts)
    owners = clips[clip_of]
    keys = ints(pdfium.FPDFClipPath_GetPathSegment, owners, path_of, 0)
    first, which = distinct(keys)
    owners, path_of = owners[first], path_of[first]
    path, index, starts = spread(np.maximum(ints(pdfium.FPDFClipPath_CountPathSegments, owners, path_of), 1))
    segments = ints(pdfium.FPDFClipPath_GetPathSegment, owners[path], path_of[path], index)
    boxes = transform_boxes(enclose(outputs(pdfium.FPDFPathSegment_GetPoint, "f4", 2, segments), starts), outer)[which]
    return np.hstack((np.maximum.reduceat(boxes[:, :2], first_paths), np.minimum.reduceat(boxes[:, 2:], first_paths)))
