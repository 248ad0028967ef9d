"""Boxes for /ActualText. PDFium deals its letters out over the ink of the span's first text object only."""

from __future__ import annotations

import numpy as np

from afpdf.engine.bidi import has_right_to_left
from afpdf.engine.native import Ints, rows_of
from afpdf.engine.objects import Objects
from afpdf.engine.runs import Runs
from afpdf.engine.table import GlyphTable
from afpdf.model.evidence import GlyphFlag

# Less than any space between words.
MAX_TOUCHING_EM = 0.12


def fit_replacements(objects: Objects, runs: Runs, table: GlyphTable) -> GlyphTable:
    """Stretch replacement text over all that it replaces on its line, and give it once."""
    spans = objects.spans[runs.rows]
    replaced = rows_of(spans)
    if not len(replaced):
        return table
    ends = np.zeros(len(spans))
    ends[replaced] = objects.bounds(runs.rows[replaced])[:, 2]
    members = _by_span(replaced, spans[replaced])
    glyphs = rows_of(spans[table.runs])
    kept = np.ones(len(table.runs), bool)
    for span, listed in _by_span(glyphs, spans[table.runs[glyphs]]).items():
        run = table.runs[listed[0]]
        letters = listed[table.runs[listed] == run]
        # PDFium repeats the text when another object comes between those of a span.
        if np.array_equal(np.resize(table.codes[letters], len(listed)), table.codes[listed]):
            kept[listed[len(letters) :]] = False
        setting = runs.settings[runs.setting_ids[run]]
        if setting.angle == 0 and runs.setting_ids[run] not in table.vertical and kept[listed].sum() == len(letters):
            on_line = members[span][np.abs(runs.origins[1, members[span]] - runs.origins[1, run]) < setting.size_pt / 2]
            _stretch(table, letters, runs.origins[0, on_line].min(), ends[on_line].max())
    table = table.select(rows_of(kept))
    after = rows_of(spans[table.runs[:-1]] | spans[table.runs[1:]]) + 1
    gaps = (table.boxes[after, 0] - table.boxes[after - 1, 2]) / (table.boxes[after, 3] - table.boxes[after, 1])
    touching = (gaps < MAX_TOUCHING_EM) & (gaps > -1)
    table.flags[after[touching]] &= ~GlyphFlag.GAP_BEFORE
    return table


def _by_span(rows: Ints, spans: Ints) -> dict[int, Ints]:
    groups: dict[int, list[int]] = {}
    for row, span in zip(rows.tolist(), spans.tolist(), strict=True):
        groups.setdefault(span, []).append(row)
    return {span: np.array(group) for span, group in groups.items()}


def _stretch(table: GlyphTable, letters: Ints, left: float, right: float) -> None:
    edges = table.boxes[letters, ::2]
    left, right = min(left, edges.min()), max(right, edges.max())
    if has_right_to_left(table.codes[letters]):
        # PDFium lays the letters out from the left. Sharing one box, as those of a ligature do, keeps their order.
        table.codes[letters] = table.codes[letters[np.argsort(edges[:, 0], kind="stable")]]
        edges = np.array([[0.0, 1.0]])
    table.boxes[letters, ::2] = left + (edges - edges.min()) / (np.ptp(edges) or 1) * (right - left)
