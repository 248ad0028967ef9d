"""One loaded page's evidence."""

from __future__ import annotations

import numpy as np

from afpdf.engine.glyphs import GlyphTable, read_glyphs
from afpdf.engine.metadata import read_label
from afpdf.engine.native import pdfium
from afpdf.engine.navigation import read_links
from afpdf.engine.objects import ARTIFACT, Objects
from afpdf.engine.raster import MAX_GREY_SPREAD
from afpdf.engine.runs import Runs, read_runs
from afpdf.engine.shapes import DRAWING, FILL, MANY_COLOURS, RULE, read_shapes
from afpdf.engine.sheet import Sheet
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Glyphs, Page, TextStyle


def read_evidence(sheet: Sheet) -> Page:
    document, page, number, frame = sheet.session.handle, sheet.handle, sheet.number, sheet.frame
    objects, images = sheet.objects, sheet.images
    shapes = read_shapes(objects, frame)
    runs = read_runs(objects, sheet.session.fonts)
    text_page = pdfium.FPDFText_LoadPage(page)
    try:
        table = read_glyphs(text_page, runs, frame)
    finally:
        pdfium.FPDFText_ClosePage(text_page)
    glyphs, styles = _pack(table, runs, objects) if table else (Glyphs(), ())
    drawings = shapes.of_kind(DRAWING, objects)
    return Page(
        number,
        frame.width,
        frame.height,
        "text" if table else "scanned" if images or drawings else "blank",
        rotation=frame.rotation,
        label=read_label(document, number),
        matrix=tuple(frame.matrix.tolist()),
        glyphs=glyphs,
        styles=styles,
        rules=shapes.of_kind(RULE, objects),
        fills=shapes.of_kind(FILL, objects),
        drawings=drawings,
        images=images,
        links=read_links(document, page, frame),
    )


def _pack(table: GlyphTable, runs: Runs, objects: Objects) -> tuple[Glyphs, tuple[TextStyle, ...]]:
    styles: dict[TextStyle, int] = {}
    setting_ids = runs.setting_ids[table.runs]
    style_of = np.zeros(len(runs.settings), np.int32)
    for used in np.flatnonzero(np.bincount(setting_ids)).tolist():
        style_of[used] = styles.setdefault(runs.settings[used].style(vertical=used in table.vertical), len(styles))
    rows = runs.rows[table.runs]
    flags = table.flags | (objects.marks[rows] & ARTIFACT > 0) * GlyphFlag.ARTIFACT
    columns = GlyphColumns(table.codes, table.boxes, table.baselines, style_of[setting_ids], objects.mcids[rows], flags)
    return columns.pack(), tuple(styles)


def failed_page(number: int, message: str) -> Page:
    """A page that keeps its place. Its size is unknown, so it gets that of US Letter, the default of PDF readers."""
    return Page(number, 612.0, 792.0, "failed", diagnostics=(Diagnostic("page_failed", "error", message, (number,)),))


def may_show_colour(sheet: Sheet, page: Page) -> bool:
    """False if all that the page paints is known to be grey. Grey renders and encodes a third faster."""
    painted = {thing.rgba for things in (page.styles, page.rules, page.fills, page.drawings) for thing in things}
    return (
        any(rgba == MANY_COLOURS or not _is_grey(rgba) for rgba in painted)
        or any(image.color_space not in ("DeviceGray", "CalGray") for image in page.images)
        or any(not style.font for style in page.styles)  # Type 3 glyphs may have colours of their own
        or pdfium.FPDFPage_GetAnnotCount(sheet.handle) > len(page.links)
    )


def _is_grey(rgba: int) -> bool:
    channels = rgba.to_bytes(4)[:3]
    return max(channels) - min(channels) <= MAX_GREY_SPREAD
