"""The evidence that belongs to a document as a whole."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from afpdf.engine.file.source import Source, syntax_errors
from afpdf.engine.loaded.session import Session
from afpdf.engine.pdfium.native import pdfium
from afpdf.engine.structure.attachments import report_enclosures
from afpdf.engine.structure.metadata import read_metadata
from afpdf.engine.structure.navigation import read_bookmarks
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import NO_MCID, Evidence, Page, StructElement, Widget
from afpdf.model.options import Limits


def read_catalog(session: Session, pages: Sequence[Page], limits: Limits) -> Evidence:
    source, document = session.source, session.handle
    diagnostics: list[Diagnostic] = []
    structure = _structure(source, pages, limits, diagnostics)
    widgets = _widgets(source, pages, diagnostics) if session.has_form and source.may_hold(b"/Widget") else ()
    if source.may_be_damaged() and (incomplete := _incomplete(source, pages)):
        message = "Some of the page's content breaks off or is missing from the file. Get a new copy of the PDF."
        diagnostics.append(Diagnostic("content_damaged", "warning", message, incomplete))
    diagnostics += report_enclosures(session, widgets)
    tagged = bool(structure or pdfium.FPDFCatalog_IsTagged(document))
    return Evidence(
        page_count=pdfium.FPDF_GetPageCount(document),
        pages=tuple(pages),
        metadata=read_metadata(document, source, tagged=tagged),
        bookmarks=read_bookmarks(document, pages),
        structure=structure,
        widgets=widgets,
        diagnostics=tuple(diagnostics),
    )


def _incomplete(source: Source, pages: Sequence[Page]) -> tuple[int, ...]:
    from afpdf.engine.file.syntax import lacks_content

    numbers = []
    lacking: dict[tuple[int, int], bool] = {}
    for page in pages:
        with suppress(*syntax_errors()):
            if page.status != "failed" and lacks_content(source.page(page.number), lacking):
                numbers.append(page.number)
    return tuple(numbers)


def _structure(
    source: Source, pages: Sequence[Page], limits: Limits, diagnostics: list[Diagnostic]
) -> tuple[StructElement, ...]:
    if not any(map(_has_marked_content, pages)) or not source.may_hold(b"/StructTreeRoot"):
        return ()
    from afpdf.engine.structure.tree import read_structure

    try:
        return read_structure(source.pdf, pages, limits)
    except syntax_errors():
        message = "The structure tree is damaged or loops, so the layout was read from geometry."
        diagnostics.append(Diagnostic("structure_damaged", "warning", message))
        return ()


def _has_marked_content(page: Page) -> bool:
    drawn = (thing.mcid for things in (page.images, page.drawings) for thing in things)
    written = np.frombuffer(page.glyphs.mcids, "<i4")
    return bool(np.count_nonzero(written != NO_MCID)) or any(mcid != NO_MCID for mcid in drawn)


def _widgets(source: Source, pages: Sequence[Page], diagnostics: list[Diagnostic]) -> tuple[Widget, ...]:
    from afpdf.engine.structure.widgets import read_widgets

    widgets: list[Widget] = []
    damaged = []
    for page in pages:
        try:
            widgets.extend(read_widgets(source.page(page.number), page))
        except syntax_errors():
            damaged.append(page.number)
    if damaged:
        message = "Some form fields are damaged, and their values are missing."
        diagnostics.append(Diagnostic("form_damaged", "warning", message, tuple(damaged)))
    return tuple(widgets)
