"""One loaded page's evidence."""

from __future__ import annotations

import numpy as np

from afpdf.engine.fonts import Fonts
from afpdf.engine.glyphs import GlyphTable, read_glyphs
from afpdf.engine.images import read_images
from afpdf.engine.native import pdfium
from afpdf.engine.navigation import read_links
from afpdf.engine.objects import ARTIFACT, Objects, read_objects
from afpdf.engine.runs import Runs, read_runs
from afpdf.engine.shapes import DRAWING, FILL, RULE, read_shapes
from afpdf.engine.space import Frame
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Glyphs, Page, TextStyle
from afpdf.model.options import Limits


def read_evidence(document: int, page: int, number: int, frame: Frame, fonts: Fonts, limits: Limits) -> Page:
    objects = read_objects(page, number, frame, limits)
    shapes = read_shapes(objects, frame)
    images = read_images(page, number, objects, frame, limits)
    runs = read_runs(objects, fonts)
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
