"""Matrices and boxes as arrays with one row each, and the transform from a page's user space to the reader's."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from afpdf.engine.native import Floats, Ints, Mask, outputs, pdfium
from afpdf.model.geometry import Box

# Coordinates are clamped to this many points, so that a wild matrix cannot put an infinity into the evidence.
FAR_PT = 1e7


class Frame(NamedTuple):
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
        return transform_boxes(rectangles, self.matrix)


def read_frame(page: int, user_unit: float) -> Frame:
    left, top, right, bottom = outputs(pdfium.FPDF_GetPageBoundingBox, "f4", 4, np.array([page]))[0].tolist()
    turns = pdfium.FPDFPage_GetRotation(page) % 4
    matrix = [
        (1, 0, 0, -1, -left, top),
        (0, 1, 1, 0, -bottom, -left),
        (-1, 0, 0, 1, right, -bottom),
        (0, -1, -1, 0, top, right),
    ][turns]
    width, height = (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)
    return Frame(
        round(min(width * user_unit, FAR_PT), 3),
        round(min(height * user_unit, FAR_PT), 3),
        90 * turns,
        user_unit,
        np.array(matrix) * user_unit,
    )


def finite(values: Floats) -> Floats:
    return np.fmax(np.fmin(values, FAR_PT), -FAR_PT)


def compose(first: Floats, then: Floats) -> Floats:
    """The matrices that apply `first` and then `then`. Either may be a single matrix."""
    outer = then.reshape(-1, 3, 2)
    product = first.reshape(-1, 3, 2) @ outer[:, :2]
    product[:, 2] += outer[:, 2]
    return finite(product.reshape(-1, 6) if max(first.ndim, then.ndim) > 1 else product.ravel())


def transform_points(points: Floats, matrices: Floats) -> Floats:
    return finite(points[:, :1] * matrices[..., 0:2] + points[:, 1:] * matrices[..., 2:4] + matrices[..., 4:6])


def transform_boxes(boxes: Floats, matrices: Floats) -> Floats:
    """The upright boxes around transformed ones. Opposite corners may come in any order."""
    # Each input coordinate adds its own share to each output coordinate, so the extremes add up too.
    shares = boxes.reshape(-1, 2, 2, 1) * matrices[..., :4].reshape(-1, 1, 2, 2)
    low, high = np.minimum(shares[:, 0], shares[:, 1]), np.maximum(shares[:, 0], shares[:, 1])
    offsets = matrices[..., 4:]
    return finite(np.concatenate((low[:, 0] + low[:, 1] + offsets, high[:, 0] + high[:, 1] + offsets), 1))


def intersect(boxes: Floats, others: Floats) -> Floats:
    """The shared part of boxes. Where there is none, the result is inside out."""
    return np.concatenate(
        (np.maximum(boxes[..., :2], others[..., :2]), np.minimum(boxes[..., 2:], others[..., 2:])), -1
    )


def has_area(boxes: Floats) -> Mask:
    return (boxes[..., 2] > boxes[..., 0]) & (boxes[..., 3] > boxes[..., 1])


def areas(boxes: Floats) -> Floats:
    return np.maximum(boxes[..., 2] - boxes[..., 0], 0.0) * np.maximum(boxes[..., 3] - boxes[..., 1], 0.0)


def as_boxes(boxes: Floats) -> list[Box]:
    return list(map(Box._make, boxes.round(2).tolist()))


def enclose(points: Floats, starts: Ints) -> Floats:
    """The box around each run of points."""
    return np.concatenate((np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)), 1)
