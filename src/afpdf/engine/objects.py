"""A page's text, path, image and shading objects in painting order, with Form XObjects opened."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from afpdf.engine.clips import clip_windows
from afpdf.engine.marks import DOUBTFUL, LAYER_OFF, Layers, read_marks
from afpdf.engine.native import Floats, Ints, Pointers, as_pointers, ints, outputs, pdfium, rows_of
from afpdf.engine.space import FAR_PT, Frame, compose, intersect, transform_boxes
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import NO_MCID
from afpdf.model.options import Limits

TEXT, PATH, IMAGE, SHADING, FORM = 1, 2, 3, 4, 5

# A form numbers its marked content apart from the page. Where the numbers clash, the nth form's are raised by n steps.
FORM_MCID_STEP = 1 << 20
# What a form paints with less opacity than this, of 255, may not show at all.
MIN_FORM_OPACITY = 8

_NOWHERE = np.array([FAR_PT, FAR_PT, -FAR_PT, -FAR_PT])


@dataclass(slots=True)
class Objects:
    """A matrix for the page and for each form, and columns with a row per object."""

    outers: Floats  # from the space of each holder to the reader's
    handles: Ints
    pointers: Pointers
    kinds: Ints
    holders: Ints  # 0 for the page, n for its nth form
    windows: Floats  # the part of the page in the box around its clip, which is empty on a layer that is off
    mcids: Ints
    marks: Ints  # the bits of `engine.marks`
    spans: Ints  # the handle of the mark that gives it replacement text, or 0

    def rows(self, kind: int) -> Ints:
        return rows_of(self.kinds == kind)

    def matrices(self, rows: Ints) -> Floats:
        """From each object's own space to the reader's."""
        return compose(own_matrices(self.pointers[rows]), self._outer(rows))

    def bounds(self, rows: Ints) -> Floats:
        """The box around each object's ink, before clipping."""
        return transform_boxes(outputs(pdfium.FPDFPageObj_GetBounds, "f4", 4, self.pointers[rows]).T, self._outer(rows))

    def shown(self, rows: Ints) -> Floats:
        """The part of each object's `bounds` that its clip and the page leave."""
        return intersect(self.bounds(rows), self.windows.take(rows, 0))

    def _outer(self, rows: Ints) -> Floats:
        return self.outers if len(self.outers) == 1 else self.outers.take(self.holders[rows], 0)


def own_matrices(pointers: Pointers) -> Floats:
    return outputs(pdfium.FPDFPageObj_GetMatrix, "f4", 6, pointers).T


def read_objects(page: int, number: int, frame: Frame, layers: Layers, limits: Limits) -> Objects:
    walk = _Walk(page, number, limits)
    handles, pointers, kinds = map(np.concatenate, zip(*walk.members, strict=True))
    holders = np.arange(len(walk.members)).repeat([len(members) for members, _, _ in walk.members])
    outers = _outer_matrices(walk, pointers, holders, frame)
    windows = clip_windows(pointers, outers, holders, np.array(frame.box))
    mcids, marks, spans = read_marks(pointers, layers)
    mcids[mcids >= FORM_MCID_STEP] = NO_MCID
    columns: list[Any] = [handles, pointers, kinds, holders, windows, mcids, marks, spans]
    objects = Objects(outers, *columns)
    if walk.forms:
        _inherit(objects, walk, layers)
        order = np.fromiter(chain.from_iterable(walk.painted), np.int64)
        objects = Objects(outers, *(column.take(order, 0) for column in columns))
    if layers.any_off:
        objects.windows[objects.marks & LAYER_OFF > 0] = _NOWHERE
    return objects


class _Walk:
    """Lists the members of the page and then those of each form, as one run of rows that includes the forms."""

    def __init__(self, page: int, number: int, limits: Limits) -> None:
        self._number, self._limits = number, limits
        self._count = 0
        self.members: list[tuple[Ints, Pointers, Ints]] = []  # handles, pointers and kinds, for each holder
        self.forms: list[int] = []  # the row of each form, in painting order
        self.levels: list[list[int]] = []  # the forms at each depth, as holders
        self.painted: list[range] = []  # the other rows, in painting order
        self._visit(page, 0)

    def _visit(self, holder: int, depth: int) -> None:
        first = start = self._count
        handles = self._handles(holder, depth)
        pointers = as_pointers(handles)
        kinds = ints(pdfium.FPDFPageObj_GetType, pointers)
        self.members.append((handles, pointers, kinds))
        for index in rows_of(kinds == FORM).tolist():
            self.painted.append(range(start, first + index))
            start = first + index + 1
            self.forms.append(first + index)
            if depth == len(self.levels):
                self.levels.append([])
            self.levels[depth].append(len(self.forms))
            self._visit(int(handles[index]), depth + 1)
        self.painted.append(range(start, first + len(handles)))

    def _handles(self, holder: int, depth: int) -> Ints:
        count = max((pdfium.FPDFFormObj_CountObjects if depth else pdfium.FPDFPage_CountObjects)(holder), 0)
        self._count += count
        if self._count > self._limits.max_page_objects:
            what = f"The number of objects on page {self._number}"
            raise ResourceLimit.exceeded(what, "max_page_objects", self._limits.max_page_objects)
        if depth > self._limits.max_nesting:
            what = f"The nesting of forms on page {self._number}"
            raise ResourceLimit.exceeded(what, "max_nesting", self._limits.max_nesting)
        return ints(pdfium.FPDFFormObj_GetObject if depth else pdfium.FPDFPage_GetObject, holder, np.arange(count))


def _outer_matrices(walk: _Walk, pointers: Pointers, holders: Ints, frame: Frame) -> Floats:
    outers = frame.matrix[None].repeat(len(walk.members), 0)
    for level in walk.levels:
        rows = np.array([walk.forms[form - 1] for form in level])
        outers[level] = compose(own_matrices(pointers[rows]), outers.take(holders[rows], 0))
    return outers


def _inherit(objects: Objects, walk: _Walk, layers: Layers) -> None:
    """Pass on each form's clip, marks and MCID to its members. PDFium does not."""
    forms, marks, windows = np.array(walk.forms), objects.marks, objects.windows
    opacities = outputs(pdfium.FPDFPageObj_GetFillColor, "i4", 4, objects.pointers[forms], default=255)[3]
    marks[forms[opacities < MIN_FORM_OPACITY]] |= DOUBTFUL
    for form in layers.forms_off:
        marks[forms[form - 1 : form]] |= LAYER_OFF
    depths = np.zeros(len(walk.members), np.int64)
    for depth, level in enumerate(walk.levels, 1):
        depths[level] = depth
        rows = rows_of(depths[objects.holders] == depth)
        above = forms[objects.holders[rows] - 1]
        marks[rows] |= marks[above]
        windows[rows] = intersect(windows.take(rows, 0), windows.take(above, 0))
    if np.count_nonzero(objects.mcids != NO_MCID):
        _number_apart(objects.mcids, walk)


def _number_apart(mcids: Ints, walk: _Walk) -> None:
    """Give a form's members its MCID, or if it has none, keep theirs apart from those before."""
    ends = list(accumulate(len(handles) for handles, _, _ in walk.members))
    used = set(mcids[: ends[0]].tolist())
    for form, (row, (start, end)) in enumerate(zip(walk.forms, pairwise(ends), strict=True), 1):
        members = mcids[start:end]
        if mcids[row] != NO_MCID:
            members[:] = mcids[row]
        elif len(own := rows_of(members != NO_MCID)):
            if not used.isdisjoint(members[own].tolist()):
                shifted = members[own] + form * FORM_MCID_STEP
                members[own] = np.where(shifted <= np.iinfo(np.int32).max, shifted, NO_MCID)
            used.update(members[own].tolist())
