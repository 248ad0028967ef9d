"""The opaque paint at the place of each glyph, which is its background or covers it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from afpdf.engine.graphics.shapes import DRAWING, MANY_COLOURS, RULE, Shapes
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.native import Floats, Ints, Mask, rows_where
from afpdf.engine.pdfium.objects import IMAGE

# A picture over more of the page than this is its background, which text is set to stand out from.
MAX_PATCH_SHARE = 0.25
# Paint is mapped on a grid of this many cells along the page's longer side, about 2 pt on A4.
MAP_CELLS = 400
WHITE, ANY_COLOUR = 0xFFFFFFFF, -1


class TopPaint(NamedTuple):
    """The topmost opaque thing at each glyph's centre, painted before it or after. The first thing is bare paper."""

    of_glyph: Ints  # for each glyph; the other columns have a row per thing
    rows: Ints  # of `Objects`
    rgba: Ints
    is_picture: Mask  # an image or a drawing


_PAPER = np.array([-1]), np.array([WHITE]), np.array([False])


def find_top_paint(loaded: LoadedPage, shapes: Shapes, inks: Floats) -> TopPaint:
    solid = rows_where(shapes.kinds != RULE)
    if len(solid):
        solid = solid[((shapes.rgba & 0xFF == 0xFF) & (shapes.filled | (shapes.kinds != DRAWING)))[solid]]
    images = loaded.images
    if not len(solid) and not images:
        return TopPaint(np.zeros(len(inks), np.int64), *_PAPER)
    parts = [_PAPER, (shapes.rows[solid], shapes.rgba[solid], shapes.kinds[solid] == DRAWING)]
    boxes = shapes.boxes.take(solid, 0)
    if images:
        image_rows = loaded.objects.rows(IMAGE)[[image.index for image in images]]
        is_patch = [image.box.area <= MAX_PATCH_SHARE * loaded.space.box.area for image in images]
        parts.append((image_rows, np.where(is_patch, ANY_COLOUR, MANY_COLOURS), np.ones(len(images), bool)))
        boxes = np.concatenate((boxes, [image.box for image in images]))
    rows, rgba, is_picture = map(np.concatenate, zip(*parts, strict=True))
    order = rows.argsort(kind="stable")
    of_glyph = order[topmost(loaded, boxes[order[1:] - 1], inks)]
    return TopPaint(of_glyph, rows, rgba, is_picture) if np.count_nonzero(of_glyph) else TopPaint(of_glyph, *_PAPER)


def topmost(loaded: LoadedPage, boxes: Floats, inks: Floats) -> Ints:
    """The last of `boxes` at the centre of each glyph, counted from 1, or 0."""
    scale = MAP_CELLS / max(loaded.space.width, loaded.space.height, 1)
    cells = np.maximum(boxes * scale + (0, 0, 1, 1), 0).astype(np.int64).tolist()
    grid = np.zeros((MAP_CELLS + 1, MAP_CELLS + 1), np.min_scalar_type(len(boxes)))
    for number, (x0, y0, x1, y1) in enumerate(cells, 1):
        grid[y0:y1, x0:x1] = number
    centres = np.add(inks.T[:2], inks.T[2:], order="C") * (scale / 2)
    x, y = np.minimum(np.maximum(centres, 0), MAP_CELLS).astype(np.int64)
    numbers: Ints = grid.take(y * (MAP_CELLS + 1) + x).astype(np.int64)
    return numbers
