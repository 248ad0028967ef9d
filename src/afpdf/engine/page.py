"""One loaded page's evidence."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from afpdf.engine.annotations.review import add_annotations
from afpdf.engine.file.source import syntax_errors
from afpdf.engine.graphics.shapes import Shapes, read_shapes
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.marked_content import ARTIFACT
from afpdf.engine.pdfium.native import Mask, pdfium, rows_where
from afpdf.engine.pdfium.objects import TEXT, Objects
from afpdf.engine.structure.metadata import read_label
from afpdf.engine.structure.navigation import read_links
from afpdf.engine.text.drawn_text import add_drawn_text
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.glyphs import read_glyphs
from afpdf.engine.text.maths_symbols import fit_maths_symbols
from afpdf.engine.text.overprint import find_overprints, move_to_reprints
from afpdf.engine.text.scripts import set_as_scripts
from afpdf.engine.text.status import report, settle_status, status_without_text
from afpdf.engine.text.text_objects import TextObjects, read_text_objects
from afpdf.engine.text.top_paint import find_top_paint
from afpdf.engine.text.visibility import drawn_as_outlines, hidden_flags
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.errors import DamagedError
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Glyphs, Page, PageStatus, TextStyle


def read_evidence(loaded: LoadedPage) -> Page:
    objects, space, document = loaded.objects, loaded.space, loaded.session.handle
    if not len(objects.kinds):
        _require_sound_content(loaded)
    shapes = read_shapes(loaded)
    status, glyphs, styles = _read_text(loaded, shapes)
    if status == "text":
        glyphs, styles = add_drawn_text(loaded, glyphs, styles)
    rules, fills, drawings = shapes.by_kind(objects)
    page = Page(
        loaded.number,
        space.width,
        space.height,
        status,
        rotation=space.rotation,
        label=read_label(document, loaded.number),
        glyphs=glyphs,
        styles=styles,
        rules=rules,
        fills=fills,
        drawings=drawings,
        images=loaded.images,
        links=read_links(document, loaded.handle, space),
        matrix=tuple(space.matrix.tolist()),
    )
    return add_annotations(loaded, replace(page, diagnostics=tuple(report(page))), read_evidence)


def _require_sound_content(loaded: LoadedPage) -> None:
    """PDFium shows a page whose content is lost or corrupt as an empty one."""
    from afpdf.engine.file.syntax import has_sound_content

    source = loaded.session.source
    try:
        damaged = source.mended or not pdfium.FPDF_DocumentHasValidCrossReferenceTable(loaded.session.handle)
        sound = has_sound_content(source.page(loaded.number), file_is_damaged=damaged)
    except syntax_errors():
        sound = False
    if not sound:
        raise DamagedError(f"The content of page {loaded.number} is lost or corrupt. Get a new copy of the PDF.")


def _read_text(loaded: LoadedPage, shapes: Shapes) -> tuple[PageStatus, Glyphs, tuple[TextStyle, ...]]:
    objects = loaded.objects
    rows = objects.rows(TEXT)
    text_objects = read_text_objects(objects, rows, loaded.session.fonts) if len(rows) else None
    table = read_glyphs(loaded, text_objects) if text_objects else None
    if text_objects is None or table is None:
        return status_without_text(loaded, shapes), Glyphs(), ()
    overprints = find_overprints(objects, text_objects, table.text_ids)
    top_paint = find_top_paint(loaded, shapes, table.inks)
    if np.count_nonzero(hidden := hidden_flags(loaded, text_objects, table, overprints, top_paint)):
        if len(moved := move_to_reprints(loaded, text_objects, table, hidden.nonzero()[0])):
            hidden[moved] = hidden_flags(loaded, text_objects, table, overprints, top_paint)[moved]
        table.flags |= hidden
        table.flags[drawn_as_outlines(table, shapes)] &= ~GlyphFlag.INVISIBLE
    status = settle_status(loaded, text_objects, table, top_paint, shapes)
    fit_maths_symbols(table, text_objects)
    return status, *_pack(table, text_objects, objects, overprints.emboldened(text_objects))


def _pack(
    table: GlyphTable, text_objects: TextObjects, objects: Objects, doubled: Mask
) -> tuple[Glyphs, tuple[TextStyle, ...]]:
    variants = (2 * text_objects.state_ids + doubled).take(table.text_ids)
    styles: dict[TextStyle, int] = {}
    style_of = [0] * (2 * len(text_objects.states))
    for variant in rows_where(np.bincount(variants)).tolist():
        style = text_objects.states[variant // 2].style(
            vertical=variant // 2 in table.vertical, doubled=bool(variant % 2)
        )
        style_of[variant] = styles.setdefault(style, len(styles))
    if np.count_nonzero(artifacts := objects.marks[text_objects.rows] & ARTIFACT):
        table.flags |= (artifacts * (GlyphFlag.ARTIFACT // ARTIFACT)).take(table.text_ids)
    style_ids = np.array(style_of, np.int32).take(variants)
    set_as_scripts(table, style_ids, styles)
    columns = GlyphColumns(
        table.codes.astype(np.uint32),
        table.boxes.astype(np.float32),
        table.baselines.astype(np.float32),
        style_ids,
        objects.mcids[text_objects.rows].astype(np.int32).take(table.text_ids),
        table.flags.astype(np.uint16),
    )
    return columns.pack(), tuple(styles)


def failed_page(number: int, message: str) -> Page:
    """A page that keeps its place. Its size is unknown, so it gets that of US Letter, the default of PDF readers."""
    return Page(number, 612.0, 792.0, "failed", diagnostics=(Diagnostic("page_failed", "error", message, (number,)),))
