"""Report the content that a PDF carries outside its pages: attached files and XFA forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import pypdfium2_raw as raw

from afpdf.engine.file.source import Source, syntax_errors
from afpdf.engine.loaded.session import Session
from afpdf.engine.pdfium.native import pdfium
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Widget

_XFA_DATA = re.compile(rb"<xfa:data\s*>(.*?)(?:</xfa:data|\Z)", re.DOTALL)
# An empty form's data holds the states of its buttons, such as "0" and "Off", and nothing longer.
_XFA_ANSWER = re.compile(rb">\s*+(?!Off<)[^<>]{2,}+</")


def report_enclosures(session: Session, widgets: Sequence[Widget]) -> Iterator[Diagnostic]:
    form_type = pdfium.FPDF_GetFormType(session.handle)
    if form_type == raw.FORMTYPE_XFA_FULL:
        message = "This is a dynamic XFA form, whose content is not in its pages. Print it to PDF from Adobe Reader."
        yield Diagnostic("xfa_form", "warning", message)
    elif form_type == raw.FORMTYPE_XFA_FOREGROUND and _has_only_xfa_answers(session.source, widgets):
        message = "The form's fields are empty, but its XFA data holds answers. Print it to PDF from Adobe Reader."
        yield Diagnostic("xfa_form", "warning", message)
    if (count := pdfium.FPDFDoc_GetAttachmentCount(session.handle)) > 0:
        if _is_portfolio(session.source):
            message = "This is a portfolio, of which only the cover was read. Save its files from a PDF reader."
            yield Diagnostic("portfolio", "warning", message, count=count)
        else:
            yield Diagnostic("attached_files", "info", "The files attached to the PDF were not read.", count=count)


def _is_portfolio(source: Source) -> bool:
    with suppress(*syntax_errors()):
        return source.may_hold(b"/Collection") and "/Collection" in source.pdf.Root
    return False


def _has_only_xfa_answers(source: Source, widgets: Sequence[Widget]) -> bool:
    from pikepdf import Stream

    from afpdf.engine.file.syntax import as_list

    answers = [widget.value for widget in widgets if widget.kind == "text"]
    if not answers or any(answers):
        return False
    with suppress(*syntax_errors()):
        parts = as_list(source.pdf.Root.AcroForm.XFA)
        xml = b"".join(part.read_bytes() for part in parts if isinstance(part, Stream))
        data = _XFA_DATA.search(xml)
        return bool(data and _XFA_ANSWER.search(data[1]))
    return False
