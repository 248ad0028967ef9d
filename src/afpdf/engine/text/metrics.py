"""Where glyphs stand: boxes that span the advance, and baselines.

PDFium's loose box is the advance joined with the ink, so an italic f swallows the space after it. Glyphs with the same
text state, character and loose size are copies of one glyph; one of them is measured, and corrects the rest.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from msgspec import Struct

from afpdf.engine.pdfium.native import Floats, Ints, Mask, distinct_rows, outputs, pdfium, rows_where
from afpdf.engine.pdfium.space import PageSpace, finite, transform_boxes, transform_points
from afpdf.engine.text.characters import read_inks
from afpdf.engine.text.glyph_table import GlyphTable
from afpdf.engine.text.text_objects import MIN_ITALIC_SHEAR, TextObjects, TextState

# Fonts misstate their ascent too often to be asked. Most Latin faces divide the em about like this.
ASCENT_EM, DESCENT_EM = 0.8, 0.2
# The top of an ideograph's square above its baseline: the default of /DW2.
IDEOGRAPH_ASCENT_EM = 0.88
# An italic f overhangs its advance by 0.15 em. A larger difference means that the font gave another glyph's width.
MAX_OVERHANG_EM = 0.25
# In vertical writing a glyph's origin lies at least 0.88 em off the line that horizontal writing would follow.
MIN_VERTICAL_DROP_EM = 0.4
# Loose boxes that differ by less than this are the same size.
SIZE_STEP_PT = 0.02

_BEYOND_UNICODE = 0x110000
_BEFORE_AND_AFTER = np.array([[-1], [1]])


class DistinctGlyphs(Struct):
    """Columns with a row per distinct glyph, and two with a row per glyph. Points and boxes have a column per side."""

    glyphs: Ints  # the glyph that was measured
    indices: Ints  # its index in the text page
    codes: Ints
    state_ids: Ints
    counts: Ints
    origins: Floats
    loose: Floats  # from the origin
    ink: Floats  # from the origin
    font_ink: Floats  # as the font has it, at font size 1, with a row per glyph
    is_ligature: Mask
    of_glyph: Ints
    glyph_origins: Floats


def find_distinct(
    text_page: int,
    indices: Ints,
    codes: Ints,
    loose: Floats,
    text_objects: TextObjects,
    text_ids: Ints,
    space: PageSpace,
) -> DistinctGlyphs:
    """`loose` is as PDFium gives it: the columns left, top, right and bottom, in user space."""
    states = text_objects.state_ids.take(text_ids)
    kinds = codes & 0x1FFFFF
    # A false map calls many glyphs U+0000, and only their ink tells them apart. Without a map, the hook of an arrow
    # and a triangle in TeX's fonts come as their codes, and are as wide as the comma and the slash.
    alike = codes == 0
    if any(in_maths_font := [state.font.is_maths for state in text_objects.states]):
        alike |= np.array(in_maths_font).take(states) & ((codes == ord(",")) | (codes == ord("/")))
    if len(nulls := rows_where(alike)):
        inks = read_inks(text_page, indices[nulls])
        kinds[nulls] = _BEYOND_UNICODE + _size_key(inks[2:] - inks[:2], 9)
    glyphs, of_glyph = distinct_rows((states << 21 | kinds) << 22 | _size_key(loose[2:0:-1] - loose[::3], 11))
    listed, measured, state_ids = indices[glyphs], loose.take(glyphs, 1), states[glyphs]
    points = (_origins(text_page, listed) - measured[:2]).take(of_glyph, 1)
    points += loose[:2]
    if any(unsteady := [state.font.has_unsteady_ink for state in text_objects.states]):
        rows = rows_where(np.array(unsteady).take(states))
        points[:, rows] = _origins(text_page, indices[rows])
    glyph_origins = finite(space.place_points(points))
    origins = glyph_origins.take(glyphs, 1)
    boxes = space.place(np.concatenate((measured, read_inks(text_page, listed)), 1).T).T.reshape(4, 2, -1)
    boxes -= np.concatenate((origins, origins))[:, None]
    neighbours = loose.take(glyphs + _BEFORE_AND_AFTER, 1, mode="wrap")
    is_ligature = np.logical_or.reduce(np.logical_and.reduce(neighbours == measured[:, None])) & (len(codes) > 1)
    inverses = np.array([state.inverse for state in text_objects.states]).take(state_ids, 0)
    font_ink = transform_boxes(boxes[:, 1].T, inverses)
    identity = glyphs, listed, codes[glyphs], state_ids, np.bincount(of_glyph)
    return DistinctGlyphs(*identity, origins, boxes[:, 0], boxes[:, 1], font_ink, is_ligature, of_glyph, glyph_origins)


def _size_key(extents: Floats, bits: int) -> Ints:
    """Widths and heights as one number, with so many bits for each."""
    extents /= SIZE_STEP_PT
    extents += 0.37  # keeps round sizes, which are common, away from the edge between two steps
    steps = extents.astype(np.int64)
    steps &= (1 << bits) - 1
    key: Ints = steps[0] << bits | steps[1]
    return key


def _origins(text_page: int, indices: Ints) -> Floats:
    return outputs(pdfium.FPDFText_GetCharOrigin, "f8", 2, text_page, indices)


def place_glyphs(
    distinct: DistinctGlyphs, text_objects: TextObjects, text_ids: Ints, flags: Ints, scripts: Ints
) -> GlyphTable:
    """The glyphs with their boxes and baselines, and their codes as yet unspelled."""
    facts = np.array([_facts(state) for state in text_objects.states]).T.take(distinct.state_ids, 1)
    sizes, slack, inexact = facts[0], facts[1], facts[2] > 0
    offsets = distinct.origins - text_objects.origins.take(text_ids[distinct.glyphs], 1)
    loose, ink, turns = distinct.loose, distinct.ink, None
    if any(state.angle for state in text_objects.states):  # measure each glyph as if its line were horizontal
        turns = np.array([_turn(state.angle) for state in text_objects.states]).take(distinct.state_ids, 0)
        back = turns * (1, -1, -1, 1, 0, 0)
        loose, ink = transform_boxes(loose.T, back).T, transform_boxes(ink.T, back).T
        offsets = transform_points(offsets, back)
    start, end = _advances(distinct, loose, inexact | (ink[2] > loose[2] - SIZE_STEP_PT), slack, text_objects)
    top = -ASCENT_EM * sizes
    if vertical := set(distinct.state_ids[offsets[1] > MIN_VERTICAL_DROP_EM * sizes].tolist()):
        rows = np.isin(distinct.state_ids, list(vertical))
        start[rows], end[rows] = 0, np.abs(2 * offsets[0, rows])  # the glyph is centred on its column
        top[rows] = -IDEOGRAPH_ASCENT_EM * sizes[rows]
    reach = np.array((start, top, end, top + sizes)).T
    reach = finite(reach) if turns is None else transform_boxes(reach, turns)

    of_glyph = distinct.of_glyph
    anchors = np.empty((len(of_glyph), 4))
    anchors[:, 0], anchors[:, 1] = anchors[:, 2], anchors[:, 3] = distinct.glyph_origins[0], distinct.glyph_origins[1]
    boxes, inks = reach.take(of_glyph, 0), distinct.ink.T.take(of_glyph, 0)
    boxes += anchors
    inks += anchors
    baselines = _baselines(text_objects, text_ids, distinct.glyph_origins, vertical)
    return GlyphTable(distinct.codes.take(of_glyph), boxes, inks, baselines, text_ids, flags, scripts, vertical)


def _facts(state: TextState) -> tuple[float, float, float]:
    """Its size, how far its loose boxes may reach beyond the advance, and whether any of them may."""
    is_rough = state.angle % 90 != 0 or state.font.has_unsteady_ink
    slack = state.size_pt * (MAX_OVERHANG_EM + state.shear + 2 * is_rough)
    return state.size_pt, slack, float(is_rough or state.shear >= MIN_ITALIC_SHEAR)


@cache
def _turn(angle: int) -> tuple[float, ...]:
    """The matrix that turns a horizontal line to an angle."""
    x, y = round(math.cos(math.radians(angle)), 9), round(math.sin(math.radians(angle)), 9)
    return x, y, -y, x, 0.0, 0.0


def _advances(
    distinct: DistinctGlyphs, loose: Floats, inexact: Mask, slack: Floats, text_objects: TextObjects
) -> tuple[Floats, Floats]:
    """Where each distinct glyph's advance starts and ends. For the `inexact`, the font is asked for the width."""
    start, end = loose[0], loose[2].copy()
    # Replacement text has no glyphs: PDFium deals out the text object's box, and gives every letter its origin.
    at_origin = start <= SIZE_STEP_PT
    rows = rows_where(inexact & at_origin & ~distinct.is_ligature)
    if len(rows):
        states = map(text_objects.states.__getitem__, distinct.state_ids[rows].tolist())
        characters = map(chr, np.minimum(distinct.codes[rows], 0x10FFFF).tolist())
        stated = np.array([s.font.probe.advance(c) * s.width for s, c in zip(states, characters, strict=True)])
        found = end[rows]
        believed = (stated < found + SIZE_STEP_PT) & (stated > np.maximum(found - slack[rows], 0))
        end[rows[believed]] = stated[believed]
    start = np.where(at_origin, 0, start)
    return start, np.maximum(end, start)


def _baselines(text_objects: TextObjects, text_ids: Ints, origins: Floats, vertical: set[int]) -> Floats:
    """On a horizontal or vertical line, a text object's origin gives the exact baseline of all its glyphs."""
    if not vertical and not any(state.angle for state in text_objects.states):
        return text_objects.origins[1:].take(text_ids)
    angles, states = [state.angle for state in text_objects.states], text_objects.state_ids[text_ids]
    is_horizontal = [(abs(y) <= abs(x)) != (number in vertical) for number, (x, y, *_) in enumerate(map(_turn, angles))]
    origins = np.where((np.array(angles) % 90 == 0)[states], text_objects.origins.take(text_ids, 1), origins)
    baselines: Floats = np.where(np.array(is_horizontal)[states], origins[1], origins[0])
    return baselines
