"""Which glyphs a reader cannot see.

Clips, layers and render modes are certain. Whether paint hides a glyph is not, because of masks, blend modes and the
true outlines of shapes. So geometry only raises a doubt, and rendering with and without the glyph settles it.
"""

from __future__ import annotations

import math
import operator
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from afpdf.engine.marks import DOUBTFUL, LAYER_OFF
from afpdf.engine.native import Floats, Ints, Mask, ints, pdfium, rows_of, stretches
from afpdf.engine.objects import IMAGE, TEXT, Objects
from afpdf.engine.raster import paint
from afpdf.engine.runs import CLIP_MODE, Runs
from afpdf.engine.shapes import DRAWING, MANY_COLOURS, RULE, Shapes
from afpdf.engine.sheet import Sheet
from afpdf.engine.space import areas, has_area, intersect
from afpdf.engine.table import MIN_PAINTED_PT, GlyphTable
from afpdf.engine.twins import Twins
from afpdf.model.evidence import GlyphFlag
from afpdf.model.geometry import Box

# A glyph that is cut down to less than this share of its ink cannot be read.
MIN_SHOWN_SHARE = 0.15
# A glyph that changes no pixel by more than this many levels of 255 is not seen. Faint watermarks change them by 12.
MAX_UNSEEN_LEVELS = 6
# Paint is mapped on a grid of this many cells along the page's longer side, about 2 pt on A4.
MAP_CELLS = 400
# Enough for the thinnest stroke of small print to change a pixel, and a bound for large pages.
TRIAL_SCALE, MAX_TRIAL_PIXELS = 1.5, 4_000_000
# Any substitute font has the Latin letters. Beyond them, a font that is not embedded may render nothing here.
_LAST_LATIN = 0x17F
# Accents and vowel signs reach this far out of a line's em boxes. Nearly every glyph of an outlined line has a drawing.
OUTLINE_REACH_EM, MIN_OUTLINED_SHARE, MAX_OUTLINES_PER_LINE = 0.3, 0.9, 1000
_WHITE = 0xFFFFFFFF


class Ground(NamedTuple):
    """The topmost opaque thing at each glyph's centre, painted before it or after. The first thing is bare paper."""

    things: Ints  # for each glyph; the other columns have a row per thing
    rows: Ints  # of `Objects`
    rgba: Ints
    is_picture: Mask  # an image or a drawing


_PAPER = np.array([-1]), np.array([_WHITE]), np.array([False])


def find_ground(sheet: Sheet, shapes: Shapes, inks: Floats) -> Ground:
    solid = rows_of(shapes.kinds != RULE)
    if len(solid):
        solid = solid[((shapes.rgba & 0xFF == 0xFF) & (shapes.filled | (shapes.kinds != DRAWING)))[solid]]
    images = sheet.images
    if not len(solid) and not images:
        return Ground(np.zeros(len(inks), np.int64), *_PAPER)
    parts = [_PAPER, (shapes.rows[solid], shapes.rgba[solid], shapes.kinds[solid] == DRAWING)]
    boxes = shapes.boxes.take(solid, 0)
    if images:
        image_rows = sheet.objects.rows(IMAGE)[[image.index for image in images]]
        parts.append((image_rows, np.full(len(images), MANY_COLOURS), np.ones(len(images), bool)))
        boxes = np.concatenate((boxes, [image.box for image in images]))
    rows, rgba, is_picture = map(np.concatenate, zip(*parts, strict=True))
    scale = MAP_CELLS / max(sheet.frame.width, sheet.frame.height, 1)
    cells = (boxes * scale + (0, 0, 1, 1)).astype(np.int64).tolist()
    grid = np.zeros((MAP_CELLS + 1, MAP_CELLS + 1), np.min_scalar_type(len(rows)))
    for thing in rows.argsort(kind="stable")[1:].tolist():
        x0, y0, x1, y1 = cells[thing - 1]
        grid[y0:y1, x0:x1] = thing
    centres = np.add(inks.T[:2], inks.T[2:], order="C") * (scale / 2)
    x, y = np.minimum(np.maximum(centres, 0), MAP_CELLS).astype(np.int64)
    things = grid.take(y * (MAP_CELLS + 1) + x).astype(np.int64)
    return Ground(things, rows, rgba, is_picture) if np.count_nonzero(things) else Ground(things, *_PAPER)


def hidden_flags(sheet: Sheet, runs: Runs, table: GlyphTable, twins: Twins, ground: Ground) -> Ints:
    """The `GlyphFlag.HIDDEN` bits of each glyph."""
    flags = _certain_flags(sheet, runs, table.runs, table.inks)
    if len(twins.firsts) and flags.any():
        for first, second in zip(twins.firsts.tolist(), twins.seconds.tolist(), strict=True):
            glyphs = rows_of((table.runs == first) & (flags > 0))
            if len(glyphs):  # its second print may show, or the two may each show a part
                flags[glyphs] *= _certain_flags(sheet, runs, np.full(len(glyphs), second), table.inks[glyphs]) > 0
    doubts = _doubts(sheet.objects, runs, table.runs, ground)
    if doubts is None:
        return flags
    doubted = rows_of((doubts > 0) & (flags == 0))
    doubted = doubted[_can_be_tried(runs, table, doubted)]
    if len(doubted):
        tried = np.bincount(table.runs[doubted], minlength=len(runs.rows)) > 0
        tried[twins.seconds[tried[twins.firsts]]] = True
        unseen = doubted[~_change_pixels(sheet, runs.rows[tried], table.inks[doubted])]
        flags[unseen] = doubts[unseen]
    return flags


def _doubts(objects: Objects, runs: Runs, run_ids: Ints, ground: Ground) -> Ints | None:
    """The flag that each glyph gets if it proves unseen, or `None` if no glyph is in doubt."""
    doubtful = objects.marks[runs.rows] & DOUBTFUL
    colours = [setting.rgba for setting in runs.settings]
    if len(ground.rows) == 1 and not np.count_nonzero(doubtful) and not any(map(_blends, colours, repeat(_WHITE))):
        return None
    starts, lengths = stretches(run_ids * len(ground.rows) + ground.things)
    run_ids, things = run_ids[starts], ground.things[starts]
    rows, own = runs.rows[run_ids], np.array(colours)[runs.setting_ids[run_ids]]
    pairs = list(zip(own.tolist(), ground.rgba[things].tolist(), strict=True))
    doubts = np.zeros(len(starts), np.int64)
    if blending := {pair for pair in set(pairs) if _blends(*pair)}:
        doubts[[pair in blending for pair in pairs]] = GlyphFlag.BLENDED
    doubts[ground.rows[things] > rows] = GlyphFlag.COVERED
    doubts[rows_of(doubtful[run_ids])] = GlyphFlag.INVISIBLE
    return doubts.repeat(lengths) if np.count_nonzero(doubts) else None


def spoken_for(table: GlyphTable, shapes: Shapes) -> Ints:
    """Invisible glyphs whose letters are drawn as outlines in the same place, as browsers print some lettering."""
    invisible = rows_of(table.flags & GlyphFlag.HIDDEN == GlyphFlag.INVISIBLE)
    if not len(invisible):
        return invisible
    drawn = shapes.boxes[(shapes.kinds == DRAWING) & shapes.filled]
    breaks = (np.diff(invisible) > 1) | (np.abs(np.diff(table.baselines[invisible])) > 1)
    found = [invisible[:0]]
    for line in np.split(invisible, rows_of(breaks) + 1) if len(drawn) else ():
        boxes = table.boxes[line]
        bounds = np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))
        reach = OUTLINE_REACH_EM * (bounds[2:] - bounds[:2]).min() * np.array([-1, -1, 1, 1])
        inside = drawn[(intersect(drawn, bounds + reach) == drawn).all(axis=1)][:MAX_OUTLINES_PER_LINE]
        if has_area(intersect(boxes[:, None], inside)).any(axis=1).mean() >= MIN_OUTLINED_SHARE:
            found.append(line)
    return np.concatenate(found)


def _certain_flags(sheet: Sheet, runs: Runs, run_ids: Ints, inks: Floats) -> Ints:
    objects = sheet.objects
    windows = objects.windows.take(runs.rows, 0).take(run_ids, 0)
    before, beyond = inks < windows, inks > windows
    cut = rows_of(before[:, 0] | before[:, 1] | beyond[:, 2] | beyond[:, 3])
    of_run = np.where(objects.marks[runs.rows] & LAYER_OFF, GlyphFlag.LAYER_OFF, 0)
    if not all(paints := [setting.paints for setting in runs.settings]):
        of_run[~(np.array(paints)[runs.setting_ids] | _is_painted_through(objects, runs))] |= GlyphFlag.INVISIBLE
    flags = of_run.take(run_ids)
    if len(cut):
        cut, page = cut[flags[cut] & GlyphFlag.LAYER_OFF == 0], np.array(sheet.frame.box)
        padded = inks[cut] + np.array([-1, -1, 1, 1]) * MIN_PAINTED_PT
        least = MIN_SHOWN_SHARE * areas(padded)
        clipped = np.where(areas(intersect(padded, windows[cut])) < least, GlyphFlag.CLIPPED, 0)
        flags[cut] |= np.where(areas(intersect(padded, page)) < least, GlyphFlag.OFF_PAGE, clipped)
    return flags


def _is_painted_through(objects: Objects, runs: Runs) -> Mask:
    """Runs that serve as the clip of what is painted next, as lettering with a gradient or a picture in it does."""
    through = np.array([setting.render_mode == CLIP_MODE for setting in runs.settings])[runs.setting_ids]
    paint_rows = rows_of(objects.kinds != TEXT)
    through &= runs.rows < paint_rows.max(initial=-1)
    rows = runs.rows[through]
    following = paint_rows[np.searchsorted(paint_rows, rows)]
    clips = ints(pdfium.FPDFPageObj_GetClipPath, objects.pointers[following])
    is_clipped = ints(pdfium.FPDFClipPath_CountPaths, clips) >= 0
    through[through] = is_clipped & has_area(intersect(objects.bounds(rows), objects.bounds(following)))
    return through


@lru_cache(256)
def _blends(own: int, under: int) -> bool:
    """Whether a colour is nearly clear, or about that of its ground. A picture may well be white."""
    *channels, opacity = own.to_bytes(4)
    ground = (_WHITE if under == MANY_COLOURS else under).to_bytes(4)
    contrast: int = max(map(abs, map(operator.sub, channels, ground)))
    return contrast * opacity / 0xFF <= MAX_UNSEEN_LEVELS


def _can_be_tried(runs: Runs, table: GlyphTable, glyphs: Ints) -> Mask:
    """Whether taking a glyph away would change a render, if it showed."""
    settings = runs.setting_ids[table.runs[glyphs]]
    paints, embedded = np.array([(s.paints, s.font.has_own_glyphs) for s in runs.settings])[settings].T
    extents = table.inks[glyphs, 2:] - table.inks[glyphs, :2]
    tried: Mask = paints & (embedded | (table.codes[glyphs] <= _LAST_LATIN)) & (extents.min(axis=1) > MIN_PAINTED_PT)
    return tried


def _change_pixels(sheet: Sheet, rows: Ints, inks: Floats) -> Mask:
    """Whether the page looks different at each of `inks` without the objects in `rows`."""
    inks = intersect(inks, np.array(sheet.frame.box))
    region = Box(*inks[:, :2].min(axis=0).tolist(), *inks[:, 2:].max(axis=0).tolist()).grown(1)
    scale = min(TRIAL_SCALE, math.sqrt(MAX_TRIAL_PIXELS / max(region.area, 1)))
    pointers = sheet.objects.pointers[rows]
    shown = paint(sheet.handle, sheet.frame, region, scale, grey=False)
    ints(pdfium.FPDFPageObj_SetIsActive, pointers, 0)
    without = paint(sheet.handle, sheet.frame, region, scale, grey=False)
    ints(pdfium.FPDFPageObj_SetIsActive, pointers, 1)
    changed = np.maximum(shown, without) - np.minimum(shown, without) > MAX_UNSEEN_LEVELS
    corner = np.tile(np.floor(np.array(region[:2]) * scale), 2)
    cells = (inks * scale - corner + (-0.5, -0.5, 1.5, 1.5)).clip(0).astype(np.int64)
    return np.array([changed[y0:y1, x0:x1].any() for x0, y0, x1, y1 in cells.tolist()])
