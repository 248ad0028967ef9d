"""A page's text, path, image and shading objects in painting order, with Form XObjects opened."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from afpdf.engine.pdfium.clips import clip_windows
from afpdf.engine.pdfium.marked_content import DOUBTFUL, LAYER_OFF, SHAPED_CLIP, Layers, read_marks
from afpdf.engine.pdfium.native import Floats, Ints, Pointers, as_pointers, ints, outputs, pdfium, rows_where, spread
from afpdf.engine.pdfium.space import FAR_PT, PageSpace, compose, intersect, transform_boxes
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import NO_MCID
from afpdf.model.options import Limits

TEXT, PATH, IMAGE, SHADING, FORM = 1, 2, 3, 4, 5

# A form numbers its marked content apart from the page. Where the numbers clash, the nth form's are raised by n steps.
FORM_MCID_STEP = 1 << 20
# What a form paints with less opacity than this, of 255, may not show at all.
MIN_FORM_OPACITY = 8

_NOWHERE = np.array([FAR_PT, FAR_PT, -FAR_PT, -FAR_PT])


class Objects(Struct):
    """A matrix for the page and for each form, and columns with a row per object."""

    outers: Floats  # from the space of each holder to the reader's
    handles: Ints
    pointers: Pointers
    kinds: Ints
    fonts: Ints  # the handle of a text object's font
    holders: Ints  # the page or form that it is a member of, as a row of `outers`
    windows: Floats  # the part of the page in the box around its clip, which is empty on a layer that is off
    mcids: Ints
    marks: Ints  # the bits of `marked_content`
    spans: Ints  # the handle of the mark that gives it replacement text, or 0
    depth: int = 0  # how deep forms are nested

    def rows(self, kind: int) -> Ints:
        return rows_where(self.kinds == kind)

    def matrices(self, rows: Ints) -> Floats:
        """From each object's own space to the reader's."""
        return compose(own_matrices(self.pointers[rows]), self._outer(rows))

    def bounds(self, rows: Ints) -> Floats:
        """The box around each object's ink, before clipping."""
        own = outputs(pdfium.FPDFPageObj_GetBounds, "f4", 4, self.pointers[rows]).T
        return transform_boxes(own, self._outer(rows))

    def shown(self, rows: Ints) -> Floats:
        """The part of each object's `bounds` that its clip and the page leave."""
        return intersect(self.bounds(rows), self.windows.take(rows, 0))

    def _outer(self, rows: Ints) -> Floats:
        return self.outers if len(self.outers) == 1 else self.outers.take(self.holders[rows], 0)


def own_matrices(pointers: Pointers) -> Floats:
    return outputs(pdfium.FPDFPageObj_GetMatrix, "f4", 6, pointers).T


def read_objects(page: int, number: int, space: PageSpace, layers: Layers, limits: Limits) -> Objects:
    generations = list(_generations(page, number, limits))
    handles, pointers, kinds, fonts, holders = (
        map(np.concatenate, zip(*generations, strict=True)) if len(generations) > 1 else generations[0]
    )
    outers = _outer_matrices(generations, space)
    windows, shaped = clip_windows(pointers, outers, holders, np.array(space.box))
    mcids, marks, spans = read_marks(pointers, layers)
    marks[shaped] |= SHAPED_CLIP
    mcids[mcids >= FORM_MCID_STEP] = NO_MCID
    columns: list[Any] = [handles, pointers, kinds, fonts, holders, windows, mcids, marks, spans]
    objects = Objects(outers, *columns)
    if len(generations) > 1:
        painted = _open_forms(objects, [len(generation.kinds) for generation in generations], layers)
        objects = Objects(outers, *(column.take(painted, 0) for column in columns))
        objects.depth = len(generations) - 1
    if layers.any_off:
        objects.windows[objects.marks & LAYER_OFF > 0] = _NOWHERE
    return objects


class _Generation(NamedTuple):
    """The members of the page, or of all forms at one depth, forms included."""

    handles: Ints
    pointers: Pointers
    kinds: Ints
    fonts: Ints
    holders: Ints


def _generations(page: int, number: int, limits: Limits) -> Iterator[_Generation]:
    count_members, get_member = pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject
    holders = as_pointers(np.array([page]))
    object_count = holder_count = depth = 0
    while len(holders):
        counts = np.maximum(ints(count_members, holders), 0)
        object_count += sum(counts.tolist())
        if object_count > limits.max_page_objects:
            what = f"The number of objects on page {number}"
            raise ResourceLimit.exceeded(what, "max_page_objects", limits.max_page_objects)
        if depth > limits.max_nesting:
            raise ResourceLimit.exceeded(f"The nesting of forms on page {number}", "max_nesting", limits.max_nesting)
        owners, places, _ = spread(counts)
        handles = ints(get_member, holders.repeat(counts), places)
        pointers = as_pointers(handles)
        fonts = ints(pdfium.FPDFTextObj_GetFont, pointers)
        kinds = np.full(len(fonts), TEXT)
        if len(others := rows_where(fonts == 0)):
            kinds[others] = ints(pdfium.FPDFPageObj_GetType, pointers[others])
        yield _Generation(handles, pointers, kinds, fonts, owners + holder_count)
        count_members, get_member = pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject
        holders, holder_count, depth = pointers[kinds == FORM], holder_count + len(holders), depth + 1


def _outer_matrices(generations: list[_Generation], space: PageSpace) -> Floats:
    outers = space.matrix[None]
    for _, pointers, kinds, _, holders in generations[:-1]:
        forms = rows_where(kinds == FORM)
        outers = np.concatenate((outers, compose(own_matrices(pointers[forms]), outers.take(holders[forms], 0))))
    return np.ascontiguousarray(outers)


def _open_forms(objects: Objects, generation_sizes: list[int], layers: Layers) -> Ints:
    """Pass each form's clip, marks and MCID on to its members, and give the other rows in painting order."""
    forms, marks, windows = objects.rows(FORM), objects.marks, objects.windows
    nested = [slice(*ends) for ends in pairwise(accumulate(generation_sizes))]
    parents = forms[objects.holders - 1]
    order = _painting_order(objects.holders, parents, nested)
    is_form = objects.kinds[order] == FORM
    painted_forms = order[is_form]
    opacities = outputs(pdfium.FPDFPageObj_GetFillColor, "i4", 4, objects.pointers[forms], default=255)[3]
    marks[forms[opacities < MIN_FORM_OPACITY]] |= DOUBTFUL
    for form in layers.forms_off:
        marks[painted_forms[form - 1 : form]] |= LAYER_OFF
    for generation in nested:
        marks[generation] |= marks[parents[generation]]
        windows[generation] = intersect(windows[generation], windows.take(parents[generation], 0))
    if np.count_nonzero(objects.mcids != NO_MCID):
        _number_apart(objects, painted_forms, forms.searchsorted(painted_forms) + 1)
    return order.compress(~is_form)


def _painting_order(holders: Ints, parents: Ints, nested: list[slice]) -> Ints:
    """Rows that come generation by generation, with each form's members moved up behind it."""
    sizes = np.ones(len(holders), np.int64)  # with all that is inside
    for generation in reversed(nested):
        np.add.at(sizes, parents[generation], sizes[generation].copy())
    places = np.add.accumulate(sizes) - sizes
    places -= places[holders.searchsorted(holders)]
    for generation in nested:
        places[generation] += places[parents[generation]] + 1
    return places.argsort()


def _number_apart(objects: Objects, forms: Ints, as_holders: Ints) -> None:
    """Give a form's members its MCID, or if it has none, keep theirs apart from those painted before."""
    mcids, edges = objects.mcids, objects.holders.searchsorted(np.arange(len(forms) + 2)).tolist()
    used = set(mcids[: edges[1]].tolist())
    for number, (form, holder) in enumerate(zip(forms.tolist(), as_holders.tolist(), strict=True), 1):
        members = mcids[edges[holder] : edges[holder + 1]]
        if mcids[form] != NO_MCID:
            members[:] = mcids[form]
        elif len(own := rows_where(members != NO_MCID)):
            if not used.isdisjoint(members[own].tolist()):
                shifted = members[own] + number * FORM_MCID_STEP
                members[own] = np.where(shifted <= np.iinfo(np.int32).max, shifted, NO_MCID)
            used.update(members[own].tolist())
