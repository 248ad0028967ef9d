"""Matrices and boxes as arrays with one row each, and the transform from a page's user space to the reader's.

numpy is slow along a short axis, so the sums here run along the columns, and points come as two columns, x and y.
"""

from __future__ import annotations

from itertools import repeat
from typing import NamedTuple

import numpy as np

from afpdf.engine.pdfium.native import Floats, Ints, Mask, as_pointer, pdfium, sides
from afpdf.model.geometry import Box

# Coordinates are clamped to this many points, so that a wild matrix cannot put an infinity into the evidence.
FAR_PT = 1e7
_FAR, _FAR_BACK = np.array(FAR_PT), np.array(-FAR_PT)


class PageSpace(NamedTuple):
    """A page as the reader sees it. `matrix` applies CropBox, Rotate and UserUnit, and turns y downwards."""

    width: float
    height: float
    rotation: int
    unit: float
    matrix: Floats

    @property
    def box(self) -> Box:
        return Box(0.0, 0.0, self.width, self.height)

    def place(self, rectangles: Floats) -> Floats:
        """Rectangles of the page's user space as boxes."""
        near, far = self.place_points(rectangles.T.reshape(2, 2, -1))
        return finite(np.concatenate((np.minimum(near, far), np.maximum(near, far)))).T

    def place_points(self, points: Floats) -> Floats:
        """Points of the page's user space, of which x and y are the last axis but one, in the reader's."""
        terms = self.matrix[:, None]
        placed = points[..., ::-1, :] * terms[2:0:-1] if self.rotation % 180 else points * terms[:4:3]
        placed += terms[4:]
        return placed


def read_page_space(page: int, user_unit: float) -> PageSpace:
    left, top, right, bottom = sides(pdfium.FPDF_GetPageBoundingBox, as_pointer(page))
    turns = pdfium.FPDFPage_GetRotation(page) % 4
    matrix = [
        (1, 0, 0, -1, -left, top),
        (0, 1, 1, 0, -bottom, -left),
        (-1, 0, 0, 1, right, -bottom),
        (0, -1, -1, 0, top, right),
    ][turns]
    width, height = (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)
    return PageSpace(
        round(min(width * user_unit, FAR_PT), 3),
        round(min(height * user_unit, FAR_PT), 3),
        90 * turns,
        user_unit,
        np.array([term * user_unit for term in matrix], np.float64),
    )


def finite(values: Floats) -> Floats:
    bounded: Floats = np.fmin(values, _FAR)
    np.fmax(bounded, _FAR_BACK, bounded)
    return bounded


def compose(first: Floats, then: Floats) -> Floats:
    """The matrices that apply `first` and then `then`, which may be a single matrix."""
    inner, outer = first.T.reshape(3, 2, 1, -1), then.T.reshape(3, 2, -1)
    product = inner[:, 0] * outer[0] + inner[:, 1] * outer[1]
    product[2] += outer[2]
    return finite(product).reshape(6, -1).T


def transform_points(points: Floats, matrices: Floats) -> Floats:
    terms = matrices.T.reshape(3, 2, -1)
    moved: Floats = points[0] * terms[0] + points[1] * terms[1] + terms[2]
    return moved


def transform_boxes(boxes: Floats, matrices: Floats) -> Floats:
    """The upright boxes around transformed ones. Opposite corners may come in any order."""
    # Each input coordinate adds its own share to each output coordinate, so the extremes add up too.
    terms = matrices.T.reshape(3, 2, -1)
    shares = np.multiply(boxes.T.reshape(2, 2, 1, -1), terms[:2], order="C")
    near, far = shares[0], shares[1]
    extremes = np.empty_like(shares)
    np.minimum(near, far, out=extremes[0])
    np.maximum(near, far, out=extremes[1])
    return finite(extremes[:, 0] + extremes[:, 1] + terms[2]).reshape(4, -1).T


def intersect(boxes: Floats, others: Floats) -> Floats:
    """The shared part of boxes. Where there is none, the result is inside out."""
    shared: Floats = np.maximum(boxes, others)
    shared[..., 2:] = np.minimum(boxes, others)[..., 2:]
    return shared


def has_area(boxes: Floats) -> Mask:
    return (boxes[..., 2] > boxes[..., 0]) & (boxes[..., 3] > boxes[..., 1])


def areas(boxes: Floats) -> Floats:
    return np.maximum(boxes[..., 2] - boxes[..., 0], 0.0) * np.maximum(boxes[..., 3] - boxes[..., 1], 0.0)


def as_boxes(boxes: Floats) -> list[Box]:
    return list(map(tuple.__new__, repeat(Box), boxes.round(2).tolist()))


def enclosing(boxes: Floats) -> Box:
    left, top, right, bottom = boxes.T
    return Box(float(left.min()), float(top.min()), float(right.max()), float(bottom.max()))


def enclose(points: Floats, starts: Ints) -> Floats:
    """The box around each stretch of points."""
    return np.concatenate((np.minimum.reduceat(points, starts, 1), np.maximum.reduceat(points, starts, 1))).T
