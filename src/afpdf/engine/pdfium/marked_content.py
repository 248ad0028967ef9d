"""The marked content that page objects lie in."""

from __future__ import annotations

import ctypes
from typing import NamedTuple

import numpy as np

from afpdf.engine.pdfium.native import (
    Ints,
    Pointers,
    addresses,
    as_pointers,
    ints,
    pdfium,
    rows_where,
    sized_data,
    stretches,
)
from afpdf.engine.pdfium.strings import decode
from afpdf.model.evidence import NO_MCID

# Bits of `Objects.marks`. Only a render can tell whether an object with one of the last three shows.
ARTIFACT, LAYER_OFF, DOUBTFUL, LAYER_UNKNOWN, SHAPED_CLIP = 1, 2, 4, 8, 16
_REPLACED = 32

_ARTIFACT_NAME, _LAYER_NAME = "Artifact\0".encode("utf-16-le"), "OC\0".encode("utf-16-le")
_ACTUAL_TEXT = ctypes.create_string_buffer(b"ActualText")


class Layers(NamedTuple):
    """What a page's optional content hides. PDFium gives only the name of an object's layer, and a rule has none."""

    any_off: bool = False
    shown: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    forms_off: frozenset[int] = frozenset()  # forms count from 1 in painting order


def read_marks(objects: Pointers, layers: Layers) -> tuple[Ints, Ints, Ints]:
    """Each object's MCID, its bits, and the handle of the mark that holds its replacement text."""
    depths = ints(pdfium.FPDFPageObj_CountMarks, objects)
    bits, spans = np.zeros(len(objects), np.int64), np.zeros(len(objects), np.int64)
    mcids = bits + NO_MCID
    rows = rows_where(depths > 0)
    if not len(rows):
        return mcids, bits, spans
    # Objects that share their innermost mark share all, so the first of them answers for the rest.
    starts, lengths = stretches(ints(pdfium.FPDFPageObj_GetMark, objects[rows], depths[rows] - 1))
    firsts = rows[starts]
    found = _read_nests(objects[firsts], depths[firsts], layers)
    mcids[rows], bits[rows], spans[rows] = (column.repeat(lengths) for column in found)
    return mcids, bits, spans


def _read_nests(objects: Pointers, depths: Ints, layers: Layers) -> tuple[Ints, Ints, Ints]:
    mcids = np.maximum(ints(pdfium.FPDFPageObj_GetMarkedContentID, objects), NO_MCID)
    bits, spans = np.zeros(len(objects), np.int64), np.zeros(len(objects), np.int64)
    lone = (depths == 1) & (mcids != NO_MCID)
    for depth in range(max(depths.tolist())):
        rows = rows_where(depths > depth)
        marks = ints(pdfium.FPDFPageObj_GetMark, objects[rows], depth)
        pointers = as_pointers(marks)
        # A lone mark whose one parameter is an MCID says nothing more. Most marks of a tagged page are such.
        telling = rows_where(~lone[rows] | (ints(pdfium.FPDFPageObjMark_CountParams, pointers) != 1))
        if len(telling):
            found = _bits(pointers[telling], layers)
            bits[rows[telling]] |= found
            replaced = telling[rows_where(found & _REPLACED)]
            spans[rows[replaced]] = marks[replaced]
    return mcids, bits & ~_REPLACED, spans


def _bits(marks: Pointers, layers: Layers) -> Ints:
    # A name that is too long for its place leaves it empty.
    names, needed = np.zeros(len(marks), f"S{len(_ARTIFACT_NAME)}"), ctypes.c_ulong()
    ints(pdfium.FPDFPageObjMark_GetName, marks, addresses(names), names.itemsize, ctypes.addressof(needed))
    replaced = ints(pdfium.FPDFPageObjMark_GetParamValueType, marks, ctypes.addressof(_ACTUAL_TEXT)) != 0
    bits: Ints = ARTIFACT * (names == _ARTIFACT_NAME) | _REPLACED * replaced
    for row in rows_where(names == _LAYER_NAME).tolist() if layers.any_off else ():
        layer = _text_parameter(marks[row], b"Name")
        shown, hidden = layer in layers.shown, layer in layers.hidden
        bits[row] = LAYER_UNKNOWN if shown == hidden else LAYER_OFF * hidden
    return bits


def replacement_text(mark: int) -> str:
    return _text_parameter(mark, _ACTUAL_TEXT.value)


def _text_parameter(mark: int, key: bytes) -> str:
    return decode(sized_data(pdfium.FPDFPageObjMark_GetParamBlobValue, mark, key), "latin-1")
