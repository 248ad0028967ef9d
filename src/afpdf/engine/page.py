"""One loaded page's evidence."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from afpdf.engine.annotations.review import add_annotations
from afpdf.engine.file.source import syntax_errors
from afpdf.engine.graphics.shapes import Shapes, read_shapes
from afpdf.engine.pdfium.loaded_page import LoadedPage
from afpdf.engine.pdfium.marked_content import ARTIFACT
from afpdf.engine.pdfium.native import Mask, changes, pdfium
from afpdf.engine.pdfium.objects import TEXT, Objects
from afpdf.engine.structure.metadata import read_label
from afpdf.engine.structure.navigation import read_links
from afpdf.engine.text.drawn_text import add_stand_ins
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.glyphs import read_glyphs
from afpdf.engine.text.overprint import find_twins, move_to_reprints
from afpdf.engine.text.status import report, settle_status, status_without_text
from afpdf.engine.text.text_objects import TextObjects, read_text_objects
from afpdf.engine.text.visibility import find_ground, hidden_flags, spoken_for
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.errors import DamagedError
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Glyphs, Page, PageStatus, TextStyle


def read_evidence(sheet: LoadedPage) -> Page:
    objects, frame, document = sheet.objects, sheet.frame, sheet.session.handle
    if not len(objects.kinds):
        _require_sound_content(sheet)
    shapes = read_shapes(sheet)
    status, glyphs, styles = _read_text(sheet, shapes)
    if status == "text":
        glyphs, styles = add_stand_ins(sheet, glyphs, styles)
    rules, fills, drawings = shapes.by_kind(objects)
    page = Page(
        sheet.number,
        frame.width,
        frame.height,
        status,
        rotation=frame.rotation,
        label=read_label(document, sheet.number),
        glyphs=glyphs,
        styles=styles,
        rules=rules,
        fills=fills,
        drawings=drawings,
        images=sheet.images,
        links=read_links(document, sheet.handle, frame),
        matrix=tuple(frame.matrix.tolist()),
    )
    return add_annotations(sheet, replace(page, diagnostics=tuple(report(page))), read_evidence)


def _require_sound_content(sheet: LoadedPage) -> None:
    """PDFium shows a page whose content is lost or corrupt as an empty one."""
    from afpdf.engine.file.syntax import has_sound_content

    source = sheet.session.source
    try:
        damaged = source.mended or not pdfium.FPDF_DocumentHasValidCrossReferenceTable(sheet.session.handle)
        sound = has_sound_content(source.page(sheet.number), file_is_damaged=damaged)
    except syntax_errors():
        sound = False
    if not sound:
        raise DamagedError(f"The content of page {sheet.number} is lost or corrupt. Get a new copy of the PDF.")


def _read_text(sheet: LoadedPage, shapes: Shapes) -> tuple[PageStatus, Glyphs, tuple[TextStyle, ...]]:
    objects = sheet.objects
    rows = objects.rows(TEXT)
    runs = read_text_objects(objects, rows, sheet.session.fonts) if len(rows) else None
    table = read_glyphs(sheet, runs) if runs else None
    if runs is None or table is None:
        return status_without_text(sheet, shapes), Glyphs(), ()
    twins = find_twins(objects, runs, table.runs)
    ground = find_ground(sheet, shapes, table.inks)
    if np.count_nonzero(hidden := hidden_flags(sheet, runs, table, twins, ground)):
        if len(moved := move_to_reprints(sheet, runs, table, hidden.nonzero()[0])):
            hidden[moved] = hidden_flags(sheet, runs, table, twins, ground)[moved]
        table.flags |= hidden
        table.flags[spoken_for(table, shapes)] &= ~GlyphFlag.INVISIBLE
    status = settle_status(sheet, runs, table, ground, shapes)
    return status, *_pack(table, runs, objects, twins.emboldened(runs))


def _pack(
    table: GlyphTable, runs: TextObjects, objects: Objects, doubled: Mask
) -> tuple[Glyphs, tuple[TextStyle, ...]]:
    looks = 2 * runs.setting_ids + doubled
    styles: dict[TextStyle, int] = {}
    style_of = [0] * (2 * len(runs.settings))
    for look in sorted(set(looks[table.runs[changes(table.runs)]].tolist())):
        style = runs.settings[look // 2].style(vertical=look // 2 in table.vertical, doubled=bool(look % 2))
        style_of[look] = styles.setdefault(style, len(styles))
    if np.count_nonzero(artifacts := objects.marks[runs.rows] & ARTIFACT):
        table.flags[artifacts[table.runs] > 0] |= GlyphFlag.ARTIFACT
    columns = GlyphColumns(
        table.codes.astype(np.uint32),
        table.boxes.astype(np.float32),
        table.baselines.astype(np.float32),
        np.array(style_of, np.int32)[looks].take(table.runs),
        objects.mcids[runs.rows].astype(np.int32).take(table.runs),
        table.flags.astype(np.uint16),
    )
    return columns.pack(), tuple(styles)


def failed_page(number: int, message: str) -> Page:
    """A page that keeps its place. Its size is unknown, so it gets that of US Letter, the default of PDF readers."""
    return Page(number, 612.0, 792.0, "failed", diagnostics=(Diagnostic("page_failed", "error", message, (number,)),))
