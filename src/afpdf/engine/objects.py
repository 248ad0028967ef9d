"""A page's text, path, image and shading objects in painting order, with Form XObjects opened."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from afpdf.engine.clips import NO_CLIP, clip_boxes
from afpdf.engine.marks import DOUBTFUL, LAYER_OFF, Layers, MarkReader
from afpdf.engine.native import Floats, Ints, Pointers, as_pointers, ints, outputs, pdfium, rows_of
from afpdf.engine.space import Frame, compose, intersect, transform_boxes
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import NO_MCID
from afpdf.model.options import Limits

TEXT, PATH, IMAGE, SHADING, FORM = 1, 2, 3, 4, 5

# A form numbers its marked content apart from the page. Where the numbers clash, the nth form's are raised by n steps.
FORM_MCID_STEP = 1 << 20
# What a form paints with less opacity than this, of 255, may not show at all.
MIN_FORM_OPACITY = 8


@dataclass(frozen=True, slots=True)
class Objects:
    """One row per object."""

    handles: Ints
    pointers: Pointers
    kinds: Ints
    outer: Floats  # the matrix from the space of the object's page or form to the reader's
    clips: Floats  # the box around its clip, which is empty on a layer that is off
    mcids: Ints
    marks: Ints  # the bits of `engine.marks`
    spans: Ints  # the handle of the mark that gives it replacement text, or 0

    def rows(self, kind: int) -> Ints:
        return rows_of(self.kinds == kind)

    def matrices(self, rows: Ints) -> Floats:
        """From each object's own space to the reader's."""
        return compose(own_matrices(self.pointers[rows]), self.outer.take(rows, 0))

    def bounds(self, rows: Ints) -> Floats:
        """The box around each object's ink, before clipping."""
        return transform_boxes(
            outputs(pdfium.FPDFPageObj_GetBounds, "f4", 4, self.pointers[rows]), self.outer.take(rows, 0)
        )

    def shown(self, rows: Ints, frame: Frame) -> Floats:
        """The part of each object's `bounds` that its clip and the page leave."""
        return intersect(intersect(self.bounds(rows), self.clips[rows]), np.array(frame.box))


def own_matrices(pointers: Pointers) -> Floats:
    return outputs(pdfium.FPDFPageObj_GetMatrix, "f4", 6, pointers)


def read_objects(page: int, number: int, frame: Frame, layers: Layers, limits: Limits) -> Objects:
    walk = _Walk(number, layers, limits)
    walk.visit(page, _Inherited(frame.matrix, NO_CLIP, NO_MCID, marks=0, depth=0))
    objects = Objects(*map(np.concatenate, zip(*walk.stretches, strict=True)))
    objects.clips[objects.marks & LAYER_OFF > 0] = -NO_CLIP
    return objects


class _Inherited(NamedTuple):
    """What a form passes on to its members, which PDFium does not tell them."""

    outer: Floats
    clip: Floats
    mcid: int
    marks: int
    depth: int


class _Walk:
    def __init__(self, number: int, layers: Layers, limits: Limits) -> None:
        self.number, self.layers, self.limits = number, layers, limits
        self.stretches: list[list[Any]] = []
        self.object_count = 0
        self.form_count = 0
        self.used_mcids: set[int] = set()
        self.marks = MarkReader(layers)

    def visit(self, holder: int, above: _Inherited) -> None:
        handles = self._members(holder, above.depth)
        pointers = as_pointers(handles)
        kinds = ints(pdfium.FPDFPageObj_GetType, pointers)
        clips = intersect(clip_boxes(pointers, above.outer), above.clip)
        mcids, marks, spans = self.marks.read(pointers)
        marks |= above.marks
        if above.mcid != NO_MCID:
            mcids[:] = above.mcid
        elif mcids.max(initial=NO_MCID) != NO_MCID:
            self._keep_apart(mcids)
        columns = (handles, pointers, kinds, above.outer[None].repeat(len(handles), 0), clips, mcids, marks, spans)
        forms = rows_of(kinds == FORM)
        start = 0
        for row, matrix, own_marks in self._placements(forms, pointers, above.outer):
            self.stretches.append([column[start:row] for column in columns])
            start = row + 1
            self.form_count += 1
            inherited = marks[row] | own_marks | LAYER_OFF * (self.form_count in self.layers.forms_off)
            self.visit(int(handles[row]), _Inherited(matrix, clips[row], mcids[row], inherited, above.depth + 1))
        self.stretches.append([column[start:] for column in columns])

    def _members(self, holder: int, depth: int) -> Ints:
        count = max((pdfium.FPDFFormObj_CountObjects if depth else pdfium.FPDFPage_CountObjects)(holder), 0)
        self.object_count += count
        if self.object_count > self.limits.max_page_objects:
            what = f"The number of objects on page {self.number}"
            raise ResourceLimit.exceeded(what, "max_page_objects", self.limits.max_page_objects)
        if depth > self.limits.max_nesting:
            what = f"The nesting of forms on page {self.number}"
            raise ResourceLimit.exceeded(what, "max_nesting", self.limits.max_nesting)
        return ints(pdfium.FPDFFormObj_GetObject if depth else pdfium.FPDFPage_GetObject, holder, np.arange(count))

    @staticmethod
    def _placements(forms: Ints, pointers: Pointers, outer: Floats) -> list[tuple[int, Floats, int]]:
        if not len(forms):
            return []
        opacities = outputs(pdfium.FPDFPageObj_GetFillColor, "i4", 4, pointers[forms], default=255)[:, 3]
        marks = DOUBTFUL * (opacities < MIN_FORM_OPACITY)
        return list(zip(forms.tolist(), compose(own_matrices(pointers[forms]), outer), marks.tolist(), strict=True))

    def _keep_apart(self, mcids: Ints) -> None:
        mcids[mcids >= FORM_MCID_STEP] = NO_MCID
        own = mcids != NO_MCID
        if not self.used_mcids.isdisjoint(mcids[own].tolist()):
            shifted = mcids[own] + self.form_count * FORM_MCID_STEP
            mcids[own] = np.where(shifted <= np.iinfo(np.int32).max, shifted, NO_MCID)
        self.used_mcids.update(mcids[own].tolist())
