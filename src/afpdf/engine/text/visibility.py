"""Which glyphs a reader cannot see.

Clips, layers and render modes are certain. Whether paint hides a glyph is not, because of masks, blend modes and the
true outlines of shapes. So geometry only raises a doubt, and rendering with and without the glyph settles it.
"""

from __future__ import annotations

import math
import operator
from contextlib import suppress
from functools import lru_cache
from itertools import repeat

import numpy as np
import pypdfium2_raw as raw

from afpdf.engine.file.source import syntax_errors
from afpdf.engine.graphics.shapes import DRAWING, MANY_COLOURS, Shapes
from afpdf.engine.images.raster import paint
from afpdf.engine.loaded.page import LoadedPage
from afpdf.engine.pdfium.marked_content import DOUBTFUL, LAYER_OFF, LAYER_UNKNOWN, SHAPED_CLIP
from afpdf.engine.pdfium.native import Floats, Ints, Mask, distinct_rows, ints, pdfium, rows_where, stretches
from afpdf.engine.pdfium.objects import IMAGE, TEXT, Objects
from afpdf.engine.pdfium.space import areas, enclosing, has_area, intersect
from afpdf.engine.text.glyph_table import MIN_PAINTED_PT, GlyphTable
from afpdf.engine.text.overprint import Overprints
from afpdf.engine.text.scans import MAX_BAR_TONE, under_bars
from afpdf.engine.text.text_objects import CLIP_MODE, TextObjects
from afpdf.engine.text.top_paint import ANY_COLOUR, WHITE, TopPaint, topmost
from afpdf.model.evidence import GlyphFlag
from afpdf.model.geometry import Box

# A glyph that is cut down to less than this share of its ink cannot be read.
MIN_SHOWN_SHARE = 0.15
# A dark bar hides a glyph although this share of its box, such as its tail, sticks out.
MAX_PROTRUDING_SHARE = 0.35
# A bar darkens this share of a glyph's surroundings, which a second print of the glyph does not.
MIN_BAR_SHARE = 0.6
# Chart labels go down to 1.7 pt and can be read when enlarged. Text that is not meant to be read is set at 1 pt.
# The size holds for a page whose longer side is at least that of A5, and shrinks with a smaller one.
MIN_READABLE_PT, SMALL_PAGE_PT = 1.5, 595
# A glyph that changes no pixel by more than this many levels of 255 is not seen. Faint watermarks change them by 12.
MAX_UNSEEN_CHANGE = 6
# Enough for the thinnest stroke of small print to change a pixel, and a bound for large pages.
TRIAL_SCALE, MAX_TRIAL_PIXELS = 1.5, 4_000_000
# A glyph is judged by the pixels up to this far from its ink, with the rounding of an image's edge.
TRIAL_REACH_PX = 3
# A smaller image is decoded in about the time that it takes to find that it need not be.
MIN_COSTLY_PIXELS = 10_000
# Any substitute font has the Latin letters. Beyond them, a font that is not embedded may render nothing here.
_LAST_LATIN = 0x17F
# Accents and vowel signs reach this far out of a line's em boxes. Nearly every glyph of an outlined line has a drawing.
OUTLINE_REACH_EM, MIN_OUTLINED_SHARE, MAX_OUTLINES_PER_LINE = 0.3, 0.9, 1000
_NONE = np.empty(0, np.int64)
_DOUBTS = {DOUBTFUL: GlyphFlag.INVISIBLE, LAYER_UNKNOWN: GlyphFlag.LAYER_OFF}
# Annotations that paint nothing over the words that they lie on, or only a thin line.
_CLEAR = (
    *(raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_CARET),
    *(raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY, raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_FILEATTACHMENT),
)


def hidden_flags(
    loaded: LoadedPage, text_objects: TextObjects, table: GlyphTable, overprints: Overprints, top_paint: TopPaint
) -> Ints:
    """The `GlyphFlag.HIDDEN` bits of each glyph."""
    flags = _certain_flags(loaded, text_objects, table.text_ids, table.inks)
    if len(overprints.firsts) and flags.any():
        for first, second in zip(overprints.firsts.tolist(), overprints.seconds.tolist(), strict=True):
            glyphs = rows_where((table.text_ids == first) & (flags > 0))
            if len(glyphs):  # its second print may show, or the two may each show a part
                flags[glyphs] *= (
                    _certain_flags(loaded, text_objects, np.full(len(glyphs), second), table.inks[glyphs]) > 0
                )
    doubts = _doubts(loaded.objects, text_objects, table.text_ids, top_paint)
    if len(annotated := _under_annotations(loaded, table.inks)):
        doubts = np.zeros_like(flags) if doubts is None else doubts
        doubts[annotated] = GlyphFlag.COVERED
    if doubts is not None:
        # Invisible text may yet prove to stand for outlines, which a bar hides as well.
        barred = (doubts == GlyphFlag.COVERED) & ~top_paint.is_picture[top_paint.of_glyph]
        barred[annotated] = True
        doubts[(flags > 0) & ~(barred & (flags == GlyphFlag.INVISIBLE))] = 0
        unseen = _prove_unseen(loaded, text_objects, table, overprints, doubts)
        flags[unseen] |= doubts[unseen]
    if len(tiny := _tiny(loaded, text_objects, table)):
        flags[tiny[flags[tiny] == 0]] = GlyphFlag.TINY
    if loaded.overlays:
        flags[_redacted(loaded, table.boxes)] |= GlyphFlag.COVERED
    return flags


def blacked_out(
    loaded: LoadedPage, text_objects: TextObjects, table: GlyphTable, top_paint: TopPaint, layer: Ints
) -> Ints:
    """The glyphs of an OCR layer whose picture is blacked out, painted over or marked for redaction."""
    of_glyph = top_paint.of_glyph[layer]
    overlaid = (of_glyph > 0) & ~top_paint.is_picture[of_glyph]
    overlaid[_under_annotations(loaded, table.boxes[layer])] = True
    blacked = under_bars(loaded, table.boxes[layer], _on_vertical_lines(text_objects, table, layer), overlaid)
    blacked[_redacted(loaded, table.boxes[layer])] = True
    return layer[blacked]


def _on_vertical_lines(text_objects: TextObjects, table: GlyphTable, glyphs: Ints) -> Mask:
    vertical = [
        ((s.angle + 45) // 90 % 2 == 1) != (number in table.vertical) for number, s in enumerate(text_objects.states)
    ]
    return np.array(vertical).take(text_objects.state_ids[table.text_ids[glyphs]])


def _under_annotations(loaded: LoadedPage, inks: Floats) -> Ints:
    boxes = [box for one in loaded.overlays if one.subtype not in _CLEAR for box in (one.box, *one.places)]
    return rows_where(topmost(loaded, np.array(boxes), inks)) if boxes else _NONE


def marked_for_redaction(loaded: LoadedPage) -> list[Box]:
    """The places of marks that only some viewers paint as a bar: redactions, and black highlights that are askew."""
    marks = [one for one in loaded.overlays if one.subtype == raw.FPDF_ANNOT_REDACT]
    for one in loaded.overlays:
        if one.subtype == raw.FPDF_ANNOT_HIGHLIGHT and one.is_askew:
            from afpdf.engine.text.highlights import is_black_bar

            with suppress(*syntax_errors()):
                marks += [one] * is_black_bar(loaded.session.source.page(loaded.number), one.place)
    return [place for one in marks for place in one.places]


def _redacted(loaded: LoadedPage, boxes: Floats) -> Ints:
    marked = marked_for_redaction(loaded)
    return rows_where(topmost(loaded, np.array(marked), boxes)) if marked else _NONE


def _tiny(loaded: LoadedPage, text_objects: TextObjects, table: GlyphTable) -> Ints:
    least = MIN_READABLE_PT * min(1, max(loaded.space.width, loaded.space.height) / SMALL_PAGE_PT)
    if not any(small := [state.size_pt < least for state in text_objects.states]):
        return _NONE
    # A font may draw far beyond its em, so the ink has to agree.
    extents = (table.inks[:, 2:] - table.inks[:, :2]).max(axis=1)
    large = np.bincount(text_objects.state_ids[table.text_ids], extents > 2 * least, len(small)) > 0
    return rows_where((np.array(small) & ~large)[text_objects.state_ids[table.text_ids]])


def _prove_unseen(
    loaded: LoadedPage, text_objects: TextObjects, table: GlyphTable, overprints: Overprints, doubts: Ints
) -> Ints:
    doubted = rows_where(doubts)
    can_be_tried = _can_be_tried(text_objects, table, doubted)
    doubted, others, unseen = doubted[can_be_tried], doubted[~can_be_tried], [_NONE]
    if len(doubted):
        tried = np.bincount(table.text_ids[doubted], minlength=len(text_objects.rows)) > 0
        tried[overprints.seconds[tried[overprints.firsts]]] = True
        covered = doubts[doubted] == GlyphFlag.COVERED
        unseen.append(doubted[~_change_pixels(loaded, text_objects.rows[tried], table.inks[doubted], covered)])
    if len(others := others[doubts[others] == GlyphFlag.COVERED]):
        vertical = _on_vertical_lines(text_objects, table, others)
        unseen.append(others[under_bars(loaded, table.boxes[others], vertical, np.zeros_like(vertical))])
    return np.concatenate(unseen)


def _doubts(objects: Objects, text_objects: TextObjects, text_ids: Ints, top_paint: TopPaint) -> Ints | None:
    """The flag that each glyph gets if it proves unseen, or `None` if no glyph is in doubt."""
    doubtful = objects.marks[text_objects.rows] & (DOUBTFUL | LAYER_UNKNOWN | SHAPED_CLIP)
    colours = [state.rgba for state in text_objects.states]
    if len(top_paint.rows) == 1 and not np.count_nonzero(doubtful) and not any(map(_blends, colours, repeat(WHITE))):
        return None
    starts, lengths = stretches(text_ids * len(top_paint.rows) + top_paint.of_glyph)
    text_ids, of_glyph = text_ids[starts], top_paint.of_glyph[starts]
    rows, states = text_objects.rows[text_ids], text_objects.state_ids[text_ids]
    backdrops = top_paint.rgba[of_glyph]
    firsts, pairs = distinct_rows(backdrops * len(colours) + states)
    doubts = np.zeros(len(starts), np.int64)
    doubts[rows_where(doubtful[text_ids] & SHAPED_CLIP)] = GlyphFlag.CLIPPED
    own = [colours[state] for state in states[firsts].tolist()]
    if any(blending := list(map(_blends, own, backdrops[firsts].tolist()))):
        blends = np.array(blending)[pairs]
        # A background that bears white text is dark, and may hide text of another colour.
        is_dark = np.zeros(len(top_paint.rows), bool)
        is_dark[of_glyph[blends]] = True
        doubts[blends | (is_dark & (top_paint.rgba == MANY_COLOURS))[of_glyph]] = GlyphFlag.BLENDED
    doubts[top_paint.rows[of_glyph] > rows] = GlyphFlag.COVERED
    for mark, flag in _DOUBTS.items():
        doubts[rows_where(doubtful[text_ids] & mark)] = flag
    return doubts.repeat(lengths) if np.count_nonzero(doubts) else None


def drawn_as_outlines(table: GlyphTable, shapes: Shapes) -> Ints:
    """Invisible glyphs whose letters are drawn as outlines in the same place, as browsers print some lettering."""
    invisible = rows_where(table.flags & GlyphFlag.HIDDEN == GlyphFlag.INVISIBLE)
    if not len(invisible):
        return invisible
    drawn = shapes.boxes[(shapes.kinds == DRAWING) & shapes.filled]
    breaks = (np.diff(invisible) > 1) | (np.abs(np.diff(table.baselines[invisible])) > 1)
    found = [invisible[:0]]
    for line in np.split(invisible, rows_where(breaks) + 1) if len(drawn) else ():
        boxes = table.boxes[line]
        bounds = np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))
        reach = OUTLINE_REACH_EM * (bounds[2:] - bounds[:2]).min() * np.array([-1, -1, 1, 1])
        inside = drawn[(intersect(drawn, bounds + reach) == drawn).all(axis=1)][:MAX_OUTLINES_PER_LINE]
        if has_area(intersect(boxes[:, None], inside)).any(axis=1).mean() >= MIN_OUTLINED_SHARE:
            found.append(line)
    return np.concatenate(found)


def _certain_flags(loaded: LoadedPage, text_objects: TextObjects, text_ids: Ints, inks: Floats) -> Ints:
    objects = loaded.objects
    windows = objects.windows.take(text_objects.rows, 0).take(text_ids, 0)
    before, beyond = (inks < windows).view(np.uint16), (inks > windows).view(np.uint16)  # a column for each corner
    cut = rows_where((before[:, 0] | beyond[:, 1]) != 0)
    of_object = np.where(objects.marks[text_objects.rows] & LAYER_OFF, GlyphFlag.LAYER_OFF, 0)
    if not all(paints := [state.paints for state in text_objects.states]):
        of_object[~(np.array(paints)[text_objects.state_ids] | _is_painted_through(objects, text_objects))] |= (
            GlyphFlag.INVISIBLE
        )
    flags = of_object.take(text_ids)
    if len(cut):
        cut, page = cut[flags[cut] & GlyphFlag.LAYER_OFF == 0], np.array(loaded.space.box)
        padded = inks[cut] + np.array([-1, -1, 1, 1]) * MIN_PAINTED_PT
        least = MIN_SHOWN_SHARE * areas(padded)
        clipped = np.where(areas(intersect(padded, windows[cut])) < least, GlyphFlag.CLIPPED, 0)
        flags[cut] |= np.where(areas(intersect(padded, page)) < least, GlyphFlag.OFF_PAGE, clipped)
    return flags


def _is_painted_through(objects: Objects, text_objects: TextObjects) -> Mask:
    """Text objects that clip what is painted next, as lettering with a gradient or a picture in it does."""
    through = np.array([state.render_mode == CLIP_MODE for state in text_objects.states])[text_objects.state_ids]
    paint_rows = rows_where(objects.kinds != TEXT)
    through &= text_objects.rows < paint_rows.max(initial=-1)
    rows = text_objects.rows[through]
    following = paint_rows[np.searchsorted(paint_rows, rows)]
    clips = ints(pdfium.FPDFPageObj_GetClipPath, objects.pointers[following])
    is_clipped = ints(pdfium.FPDFClipPath_CountPaths, clips) >= 0
    through[through] = is_clipped & has_area(intersect(objects.bounds(rows), objects.bounds(following)))
    return through


@lru_cache(256)
def _blends(own: int, under: int) -> bool:
    """Whether a colour is nearly clear, or about that of its backdrop. A background may well be white."""
    if under == ANY_COLOUR:
        return True
    *channels, opacity = own.to_bytes(4)
    backdrop = (WHITE if under == MANY_COLOURS else under).to_bytes(4)
    contrast: int = max(map(abs, map(operator.sub, channels, backdrop)))
    return contrast * opacity / 0xFF <= MAX_UNSEEN_CHANGE


def _can_be_tried(text_objects: TextObjects, table: GlyphTable, glyphs: Ints) -> Mask:
    """Whether taking a glyph away would change a render, if it showed."""
    states = text_objects.state_ids[table.text_ids[glyphs]]
    paints, embedded = np.array([(s.paints, s.font.has_own_glyphs) for s in text_objects.states])[states].T
    extents = table.inks[glyphs, 2:] - table.inks[glyphs, :2]
    tried: Mask = paints & (embedded | (table.codes[glyphs] <= _LAST_LATIN)) & (extents.min(axis=1) > MIN_PAINTED_PT)
    return tried


def _change_pixels(loaded: LoadedPage, rows: Ints, inks: Floats, covered: Mask) -> Mask:
    """Whether the page looks different at each of `inks` without the objects in `rows`."""
    inks = intersect(inks, np.array(loaded.space.box))
    region = enclosing(inks).grown(1)
    scale = min(TRIAL_SCALE, math.sqrt(MAX_TRIAL_PIXELS / max(region.area, 1)))
    with loaded.without(_images_apart(loaded, inks, TRIAL_REACH_PX / scale)):
        shown = paint(loaded.handle, loaded.space, region, scale, grey=False)
        with loaded.without(rows):
            without = paint(loaded.handle, loaded.space, region, scale, grey=False)
    lighter = np.maximum(shown, without)
    changed = _in_any_channel(lighter - np.minimum(shown, without) > MAX_UNSEEN_CHANGE)
    corner = np.tile(np.floor(np.array(region[:2]) * scale), 2)
    cells = (inks * scale - corner + (-0.5, -0.5, 1.5, 1.5)).clip(0).astype(np.int64).tolist()
    seen = np.array([np.count_nonzero(changed[y0:y1, x0:x1]) > 0 for x0, y0, x1, y1 in cells])
    if len(under := rows_where(seen & covered).tolist()):
        is_light = _in_any_channel(without > MAX_BAR_TONE)
        changed &= _in_any_channel(lighter > MAX_BAR_TONE)  # black ink is not read through a bar that is nearly black
        for glyph in under:
            x0, y0, x1, y1 = cells[glyph]
            around = is_light[y0:y1, x0:x1]
            if np.count_nonzero(around) <= (1 - MIN_BAR_SHARE) * around.size:
                ys, xs = changed[y0:y1, x0:x1].nonzero()
                protruding = (np.ptp(ys) + 1) * (np.ptp(xs) + 1) if len(ys) else 0
                seen[glyph] = protruding > MAX_PROTRUDING_SHARE * areas(inks[glyph] * scale)
    return seen


def _in_any_channel(channels: Mask) -> Mask:
    return channels[..., 0] | channels[..., 1] | channels[..., 2]


def _images_apart(loaded: LoadedPage, inks: Floats, reach: float) -> Ints:
    """The large images that are out of `reach` of all `inks`. Decoding them would take longer than all the rest."""
    large = [one for one in loaded.images if one.width_px * one.height_px >= MIN_COSTLY_PIXELS]
    apart = [one.index for one in large if not has_area(intersect(inks, np.array(one.box.grown(reach)))).any()]
    return loaded.objects.rows(IMAGE)[apart]
