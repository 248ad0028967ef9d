"""The marked content that page objects lie in."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from afpdf.engine.native import Ints, Pointers, distinct, ints, pdfium, rows_of, sized_data, utf16
from afpdf.engine.text import decode
from afpdf.model.evidence import NO_MCID

# Bits of `Objects.marks`. Only a render can tell whether a doubtful object shows.
ARTIFACT, LAYER_OFF, DOUBTFUL = 1, 2, 4
_REPLACED = 8


class Layers(NamedTuple):
    """What a page's optional content hides. PDFium gives only the name of an object's layer."""

    any_off: bool = False
    shown: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    forms_off: frozenset[int] = frozenset()  # forms count from 1 in painting order


class MarkReader:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers

    def read(self, objects: Pointers) -> tuple[Ints, Ints, Ints]:
        """Each object's MCID, its bits, and the handle of the mark that holds its replacement text."""
        depths = ints(pdfium.FPDFPageObj_CountMarks, objects)
        mcids = np.full(len(objects), NO_MCID)
        bits, spans = np.zeros((2, len(objects)), np.int64)
        for level in range(depths.max(initial=0)):
            rows = rows_of(depths > level)
            if level == 0:
                mcids[rows] = np.maximum(ints(pdfium.FPDFPageObj_GetMarkedContentID, objects[rows]), NO_MCID)
            marks = ints(pdfium.FPDFPageObj_GetMark, objects[rows], level)
            first, which = distinct(marks)
            different = marks[first]
            # A lone mark whose one parameter is an MCID says nothing more. Most marks of a tagged page are such.
            plain = (depths == 1)[rows[first]] & (mcids != NO_MCID)[rows[first]]
            plain &= ints(pdfium.FPDFPageObjMark_CountParams, different) == 1
            found = np.zeros(len(first), np.int64)
            found[~plain] = [self._bits(mark) for mark in different[~plain].tolist()]
            bits[rows] |= found[which]
            spans[rows] = np.where(found[which] & _REPLACED, marks, spans[rows])
        return mcids, bits & ~_REPLACED, spans

    def _bits(self, mark: int) -> int:
        name = utf16(sized_data(pdfium.FPDFPageObjMark_GetName, mark))
        if name == "OC" and self._layers.any_off:
            layer = _text_parameter(mark, b"Name")
            shown, hidden = layer in self._layers.shown, layer in self._layers.hidden
            return DOUBTFUL if shown == hidden else LAYER_OFF * hidden
        replaced = bool(pdfium.FPDFPageObjMark_GetParamValueType(mark, b"ActualText"))
        return ARTIFACT * (name == "Artifact") | _REPLACED * replaced


def replacement_text(mark: int) -> str:
    return _text_parameter(mark, b"ActualText")


def _text_parameter(mark: int, key: bytes) -> str:
    return decode(sized_data(pdfium.FPDFPageObjMark_GetParamBlobValue, mark, key), "latin-1")
