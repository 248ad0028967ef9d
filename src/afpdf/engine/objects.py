"""A page's text, path, image and shading objects in painting order, with Form XObjects opened."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import repeat

import numpy as np

from afpdf.engine.native import Floats, Ints, handles, ints, outputs, pdfium, sized_data, utf16
from afpdf.engine.space import FAR_PT, Frame, compose, intersect, transform_boxes
from afpdf.model.errors import ResourceLimit
from afpdf.model.evidence import NO_MCID
from afpdf.model.options import Limits

TEXT, PATH, IMAGE, SHADING, FORM = 1, 2, 3, 4, 5

# Bits of `Objects.marks`, for the marked content that an object lies in.
ARTIFACT, OPTIONAL = 1, 2
_MARK_BITS = {"Artifact": ARTIFACT, "OC": OPTIONAL}

# A form numbers its marked content apart from the page. Where the numbers clash, the nth form's are raised by n steps.
FORM_MCID_STEP = 1 << 20

_NO_CLIP = np.array([-FAR_PT, -FAR_PT, FAR_PT, FAR_PT])


@dataclass(frozen=True, slots=True)
class Objects:
    """One row per object."""

    handles: Ints
    kinds: Ints
    outer: Floats  # the matrix from the space of the object's page or form to the reader's
    clips: Floats  # the box around its clip
    mcids: Ints
    marks: Ints
    forms: Ints  # the number of its form, counting from 1 in painting order; 0 on the page itself

    def rows(self, kind: int) -> Ints:
        return np.flatnonzero(self.kinds == kind)

    def matrices(self, rows: Ints) -> Floats:
        """From each object's own space to the reader's."""
        return compose(_own_matrices(self.handles[rows].tolist()), self.outer[rows])

    def bounds(self, rows: Ints) -> Floats:
        """The box around each object's ink, before clipping."""
        own = outputs(pdfium.FPDFPageObj_GetBounds, self.handles[rows].tolist(), "f4", 4)
        return transform_boxes(own.astype(float), self.outer[rows])


def read_objects(page: int, number: int, frame: Frame, limits: Limits) -> Objects:
    walk = _Walk(number, limits)
    members = walk.members(page, depth=0)
    walk.visit(members, frame.matrix, _NO_CLIP, NO_MCID, 0, depth=0)
    return Objects(*map(np.concatenate, zip(*walk.runs, strict=True)))


class _Walk:
    """Gathers runs of objects. PDFium gives a form's members neither its placement, its clip nor its marks."""

    def __init__(self, number: int, limits: Limits) -> None:
        self.number = number
        self.limits = limits
        self.runs: list[tuple[Ints, Ints, Floats, Floats, Ints, Ints, Ints]] = []
        self.object_count = 0
        self.form_count = 0
        self.used_mcids: set[int] = set()
        self.mark_bits: dict[int, int] = {}

    def members(self, holder: int, depth: int) -> list[int]:
        count_of, member_of = (
            (pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
            if depth
            else (pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)
        )
        count = max(count_of(holder), 0)
        self.object_count += count
        if self.object_count > self.limits.max_page_objects:
            what = f"The number of objects on page {self.number}"
            raise ResourceLimit.exceeded(what, "max_page_objects", self.limits.max_page_objects)
        if depth > self.limits.max_nesting:
            what = f"The nesting of forms on page {self.number}"
            raise ResourceLimit.exceeded(what, "max_nesting", self.limits.max_nesting)
        return list(map(member_of, repeat(holder), range(count)))

    def visit(self, members: list[int], outer: Floats, clip: Floats, mcid: int, mark: int, depth: int) -> None:
        pointers = np.array(members, np.int64)
        kinds = ints(pdfium.FPDFPageObj_GetType, members)
        clips = intersect(_clip_boxes(members, outer), clip)
        mcids, marks = self._marked_content(pointers)
        if mcid != NO_MCID:
            mcids[:] = mcid
        else:
            self._keep_apart(mcids)
        marks |= mark
        columns = (pointers, kinds, np.broadcast_to(outer, (len(members), 6)), clips, mcids, marks)
        forms = np.full(len(members), self.form_count if depth else 0)
        start = 0
        for end in [*np.flatnonzero(kinds == FORM).tolist(), len(members)]:
            self.runs.append(tuple(column[start:end] for column in (*columns, forms)))
            start = end + 1
            if end < len(members):
                self.form_count += 1
                inner = compose(_own_matrices(members[end:start])[0], outer)
                self.visit(self.members(members[end], depth + 1), inner, clips[end], mcids[end], marks[end], depth + 1)

    def _keep_apart(self, mcids: Ints) -> None:
        mcids[mcids >= FORM_MCID_STEP] = NO_MCID
        own = mcids != NO_MCID
        if not self.used_mcids.isdisjoint(mcids[own].tolist()):
            shifted = mcids[own] + self.form_count * FORM_MCID_STEP
            mcids[own] = np.where(shifted <= np.iinfo(np.int32).max, shifted, NO_MCID)
        self.used_mcids.update(mcids[own].tolist())

    def _marked_content(self, pointers: Ints) -> tuple[Ints, Ints]:
        depths = ints(pdfium.FPDFPageObj_CountMarks, pointers.tolist())
        mcids = np.full(len(pointers), NO_MCID)
        marks = np.zeros(len(pointers), np.int64)
        marked = depths > 0
        mcids[marked] = np.maximum(ints(pdfium.FPDFPageObj_GetMarkedContentID, pointers[marked].tolist()), NO_MCID)
        for level in range(depths.max(initial=0)):
            # A lone mark with an MCID is tagged content, which spares most objects of a tagged page the look-up.
            rows = np.flatnonzero((depths > level) & ((depths > 1) | (mcids == NO_MCID)))
            found = map(pdfium.FPDFPageObj_GetMark, pointers[rows].tolist(), repeat(level))
            marks[rows] |= ints(self._mark_bit, found)
        return mcids, marks

    def _mark_bit(self, mark: int) -> int:
        if mark not in self.mark_bits:
            self.mark_bits[mark] = _MARK_BITS.get(utf16(sized_data(pdfium.FPDFPageObjMark_GetName, mark)), 0)
        return self.mark_bits[mark]


def _own_matrices(members: list[int]) -> Floats:
    return outputs(pdfium.FPDFPageObj_GetMatrix, members, "f4", 6, struct=True).astype(float)


def _clip_boxes(members: list[int], outer: Floats) -> Floats:
    clips = handles(pdfium.FPDFPageObj_GetClipPath, members)
    path_counts = ints(pdfium.FPDFClipPath_CountPaths, clips.tolist())
    boxes = np.tile(_NO_CLIP, (len(members), 1))
    rows = np.flatnonzero(path_counts > 0)
    if len(rows):
        # Objects under one clip share its paths, so the address of the last path identifies the clip.
        last = (path_counts[rows] - 1).tolist()
        keys = handles(pdfium.FPDFClipPath_GetPathSegment, clips[rows].tolist(), last, repeat(0))
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        distinct = rows[first]
        boxes[rows] = _shared_boxes(clips[distinct], path_counts[distinct], outer)[which]
    return boxes


def _shared_boxes(clips: Ints, path_counts: Ints, outer: Floats) -> Floats:
    """For each clip, the box that all its paths share."""
    clip_of, path_of, first_paths = spread(path_counts)
    owners = clips[clip_of]
    keys = handles(pdfium.FPDFClipPath_GetPathSegment, owners.tolist(), path_of.tolist(), repeat(0))
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    owners, path_of = owners[first], path_of[first]
    sizes = np.maximum(ints(pdfium.FPDFClipPath_CountPathSegments, owners.tolist(), path_of.tolist()), 1)
    path, index, starts = spread(sizes)
    segments = map(pdfium.FPDFClipPath_GetPathSegment, owners[path].tolist(), path_of[path].tolist(), index.tolist())
    points = outputs(pdfium.FPDFPathSegment_GetPoint, list(segments), "f4", 2).astype(float)
    boxes = transform_boxes(enclose(points, starts), outer)[which]
    return np.hstack((np.maximum.reduceat(boxes[:, :2], first_paths), np.minimum.reduceat(boxes[:, 2:], first_paths)))


def spread(counts: Ints) -> tuple[Ints, Ints, Ints]:
    """For groups of the given sizes laid end to end: each member's group, its place in it, and each group's start."""
    starts = np.cumsum(counts) - counts
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - starts[groups], starts


def enclose(points: Floats, starts: Ints) -> Floats:
    """The box around each run of points."""
    return np.hstack((np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)))
