"""What annotations print, as a PDF with a page for each. PDFium gives text only of a page's own content."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Dictionary, Name, Stream

from afpdf.engine.file.syntax import as_dictionary, as_int, as_list, as_text, is_broken

# The size of typed text that states none: the default of PDF editors.
DEFAULT_SIZE_PT = 12.0

_FONT_SIZE = re.compile(r"(\d*\.?\d+)(?:\s+Tf|pt)")
_PARAGRAPH_END = re.compile(r"</p>|<br\b[^<>]*>")
_TAG = re.compile(r"<[^<>]*>")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Fallback(NamedTuple):
    """What a reader prints for an annotation that has no appearance."""

    text: str
    size_pt: float
    is_needed: bool


def read_appearances(pdf: pikepdf.Pdf, page: Any, places: Sequence[int]) -> tuple[bytes, list[Fallback]]:
    """For the annotations at these places of a page's /Annots: their pages, and their fallbacks."""
    listed = as_list(page.get("/Annots"))
    with pikepdf.new() as copy:
        if "/OCProperties" in pdf.Root:
            copy.Root.OCProperties = _copied(pdf, copy, pdf.Root.OCProperties)
        fallbacks = [_fallback(listed[place], _add_page(pdf, copy, page, listed[place])) for place in places]
        copy.save(file := io.BytesIO(), compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return file.getvalue(), fallbacks


def _copied(pdf: pikepdf.Pdf, copy: pikepdf.Pdf, value: Any) -> Any:
    return copy.copy_foreign(pdf.make_indirect(pikepdf.Array([value])))[0]


def _add_page(pdf: pikepdf.Pdf, copy: pikepdf.Pdf, page: Any, annotation: Any) -> bool:
    """Add a page like `page` that shows only the annotation's appearance, and tell whether it has a sound one."""
    added = copy.add_blank_page().obj
    for key in ("/MediaBox", "/CropBox", "/Rotate", "/UserUnit"):
        if key in page:
            # To make a value indirect for copying, qpdf would read every object of the file.
            value = page[key]
            added[key] = as_list(value) if isinstance(value, pikepdf.Array) else value
    wrapper = pikepdf.Annotation(annotation)
    appearance = wrapper.get_appearance_stream(Name.N)
    if not isinstance(appearance, Stream) or is_broken(appearance):
        return False
    content = wrapper.get_page_content_for_appearance(Name.A, as_int(page.get("/Rotate")) % 360, 0, 0)
    form = copy.copy_foreign(appearance)
    form.Subtype = Name.Form
    if "/Resources" not in form:
        form.Resources = _copied(pdf, copy, as_dictionary(pdf.Root.get("/AcroForm")).get("/DR", Dictionary()))
    added.Resources = Dictionary(XObject=Dictionary(A=form))
    if "/OC" in annotation:
        added.Resources.Properties = Dictionary(L=_copied(pdf, copy, annotation.OC))
        content = b"/OC /L BDC\n" + content + b"\nEMC"
    added.Contents = copy.make_stream(content)
    return True


def _fallback(annotation: Any, has_appearance: bool) -> Fallback:
    if annotation.get("/Subtype") == Name.Stamp:
        text = _WORD_START.sub(" ", as_text(annotation.get("/Name"))).upper()
    else:
        text = as_text(annotation.get("/Contents")) or _plain(as_text(annotation.get("/RC")))
    stated = _FONT_SIZE.search(f"{as_text(annotation.get('/DA'))} {as_text(annotation.get('/DS'))}"[:1000])
    return Fallback(text.strip(), (stated and float(stated[1])) or DEFAULT_SIZE_PT, not has_appearance)


def _plain(rich_text: str) -> str:
    from html import unescape

    return unescape(_TAG.sub("", _PARAGRAPH_END.sub("\n", rich_text)))
