"""Turn a page's evidence into sheets, one for each direction that has a part of the page to itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.article import Hidden
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Page, PlacedImage, Shape, Widget
from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import FEW, FLOAT_REACH_EM, SLACK_PT
from afpdf.organizer.lexicon.writing_systems import Script, scripts_among
from afpdf.organizer.maths.find import find_formulas
from afpdf.organizer.sheets.bidi import in_printed_order
from afpdf.organizer.sheets.decoration import UNDERLINE_BAND_EM
from afpdf.organizer.sheets.directions import by_angle, heads_columns, reads_from_right, select
from afpdf.organizer.sheets.drawn import DrawnText, with_drawn_text
from afpdf.organizer.sheets.drawn_blanks import find_blanks
from afpdf.organizer.sheets.drawn_signs import find_signs
from afpdf.organizer.sheets.fragments import fragments
from afpdf.organizer.sheets.glyphs import GlyphArrays, attach_accents, fill_circles, in_frame, interlock
from afpdf.organizer.sheets.hidden import hidden_blocks, loose_text, take_hidden
from afpdf.organizer.sheets.overprint import find_overprints, without_overprints
from afpdf.organizer.sheets.spacing import boundaries
from afpdf.organizer.types.formula import FormulaTree
from afpdf.organizer.types.frame import Frame
from afpdf.organizer.types.line import FontStyle, Line, Span, box_of, font_of
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.sheet_glyphs import SheetGlyphs

# A second direction with this much text is a sideways table or passage, and not a stamp or label.
MIN_SHEET_GLYPHS = 300
MIN_SHEET_LINES = 8
# A chart has many shapes, so testing every eighth finds it and passes over a stray one.
DRAWING_SAMPLE_STEP = 8
# From one glyph of slanted text to the next, over a word space. A longer step starts another label.
MAX_SLANTED_STEP_EM = 2

Graphic = TypeVar("Graphic", Shape, PlacedImage)


class PageText(Struct):
    """A page's sheets, and the text that is not read."""

    sheets: list[Sheet]
    hidden: list[Hidden]


def read_page(page: Page, widgets: Sequence[Widget], *, remove_hidden: bool, formulas: bool) -> PageText:
    columns, hidden = take_hidden(page, remove_hidden=remove_hidden)
    result = PageText([], hidden)
    fonts = [font_of(style) for style in page.styles]
    scripts = scripts_among(columns.codes)
    slanted = []
    if np.count_nonzero(overlaid := columns.flags & GlyphFlag.OVERLAID):  # it must not join the lines that it crosses
        slanted += [part for _, part in by_angle(page.styles, select(columns, overlaid.nonzero()[0]), scripts)]
        columns = select(columns, (overlaid == 0).nonzero()[0])
    for angle, part in by_angle(page.styles, columns, scripts):
        if angle % 90:
            slanted.append(part)
        else:
            _add_direction(result, page, widgets, part, fonts, angle, scripts, formulas=formulas)
    if not result.sheets:
        frame = Frame(page.width_pt, page.height_pt)
        empty = in_frame(select(columns, np.arange(0)), np.zeros(0, np.float32), frame)
        result.sheets.append(_sheet(page, frame, empty, fonts, None, (), 0))
    main = result.sheets[0]
    main.lines += [line for part in slanted for line in _slanted(page, part, fonts, main.frame)]
    return result


def _add_direction(
    result: PageText,
    page: Page,
    widgets: Sequence[Widget],
    columns: GlyphColumns,
    fonts: list[FontStyle],
    angle: int,
    scripts: int,
    *,
    formulas: bool,
) -> None:
    if scripts & Script.RIGHT_TO_LEFT:  # somewhere on the page
        scripts = scripts_among(columns.codes)
    is_bidirectional = bool(scripts & Script.RIGHT_TO_LEFT)
    frame = Frame(page.width_pt, page.height_pt, angle, is_bidirectional and reads_from_right(columns), page.skew)
    glyphs = in_frame(columns, np.array([font.size for font in fonts], np.float32).take(columns.styles), frame)
    repeats, originals = find_overprints(glyphs)
    if len(repeats):
        result.hidden += hidden_blocks(page, columns, np.flatnonzero(np.bincount(repeats)), "overprint")
        glyphs, fonts = without_overprints(glyphs, fonts, repeats, originals)
    glyphs = fill_circles(glyphs)
    found: list[FormulaTree] = []
    if formulas and not (result.sheets or is_bidirectional or page.is_recognised):
        glyphs, found, page = find_formulas(glyphs, fonts, page, frame)
    glyphs = attach_accents(glyphs)
    glyphs = in_printed_order(glyphs, every_row=frame.mirrored) if is_bidirectional else interlock(glyphs)
    main = result.sheets[0] if result.sheets else None
    sheet = _sheet(page, frame, glyphs, fonts, main, found, scripts)
    if not result.sheets:
        if drawn := _drawn_text(sheet, widgets):
            sheet = _sheet(page, frame, with_drawn_text(glyphs, drawn), fonts, None, found, scripts, drawn)
        result.sheets.append(sheet)
    elif _stands_alone(sheet, result.sheets[0], columns):
        _hand_over_graphics(result.sheets[0], sheet)
        result.sheets.append(sheet)
    else:
        result.sheets[0].lines += [_turned(line, frame, result.sheets[0].frame) for line in sheet.lines]


def _drawn_text(sheet: Sheet, widgets: Sequence[Widget]) -> list[DrawnText]:
    """The shapes that stand for characters. Those under a form's widgets are only the frames of its fields."""
    page, frame = sheet.page, sheet.frame
    if not sheet.lines or not (page.rules or sheet.graphics):
        return []
    text, fields = BoxIndex(sheet.lines), BoxIndex([frame.from_page(widget.box) for widget in widgets], lambda box: box)
    rules = page.rules if frame.is_plain else [replace(rule, box=frame.from_page(rule.box)) for rule in page.rules]
    found = [*find_signs(sheet, text), *find_blanks(sheet, rules, text)]
    return [drawn for drawn in found if not fields.touching(drawn.box.grown(UNDERLINE_BAND_EM[1] * drawn.line.size))]


def _sheet(
    page: Page,
    frame: Frame,
    glyphs: GlyphArrays,
    fonts: list[FontStyle],
    main: Sheet | None,
    formulas: Sequence[FormulaTree],
    scripts: int,
    drawn: Sequence[DrawnText] = (),
) -> Sheet:
    """Rules and graphics are the `main` sheet's, where there is one. Those that are `drawn` text are left out."""

    def placed(found: Sequence[Graphic]) -> list[Graphic]:
        if main is not None:
            return []
        own = list(found) if is_plain else [replace(one, box=frame.from_page(one.box)) for one in found]
        return [one for one in own if one.box not in spent] if spent else own

    is_plain = frame.is_plain
    spent = {shape.box for one in drawn for shape in one.shapes}
    links = [(link.box if is_plain else frame.from_page(link.box), link) for link in page.links]
    starts, spaces = boundaries(glyphs, scripts)
    text = SheetGlyphs(glyphs, spaces, from_right=frame.mirrored if scripts & Script.RIGHT_TO_LEFT else None)
    lines, rules = fragments(glyphs, starts, text, fonts, links, placed(page.rules), formulas)
    images = [] if page.is_recognised else placed(page.images)  # they are the page, and `drawings` has its figures
    return Sheet(page, frame, text, lines, rules, placed(page.fills), placed(page.drawings), images, page.number)


def _stands_alone(sheet: Sheet, main: Sheet, columns: GlyphColumns) -> bool:
    """Whether text in a second direction has a part of the page to itself, but for a stray running head."""
    glyph_count = len(columns.codes)
    if glyph_count < MIN_SHEET_GLYPHS or len(sheet.lines) < MIN_SHEET_LINES:
        return False
    if main.frame.is_plain and heads_columns(columns, np.array([tuple(line.box) for line in main.lines], np.float32)):
        return False
    area = main.frame.from_page(sheet.frame.to_page(box_of(sheet.lines)))
    inside = sum(len(line.text) for line in main.lines if area.holds(line.x_mid, line.y_mid))
    in_chart = any(area.holds(shape.box.x0, shape.box.y0) for shape in main.drawings[::DRAWING_SAMPLE_STEP])
    return inside < FEW * glyph_count and not in_chart


def _hand_over_graphics(main: Sheet, sheet: Sheet) -> None:
    """Move the rules and fills that lie among a second sheet's text to it."""
    area = main.frame.from_page(sheet.frame.to_page(box_of(sheet.lines).grown(FLOAT_REACH_EM * sheet.lines[0].size)))
    for source, target in ((main.rules, sheet.rules), (main.fills, sheet.fills)):
        inside = [holds_most(area, one.box.grown(SLACK_PT)) for one in source]
        moved = [one for one, within in zip(source, inside, strict=True) if within]
        target += [replace(one, box=sheet.frame.from_page(main.frame.to_page(one.box))) for one in moved]
        source[:] = [one for one, within in zip(source, inside, strict=True) if not within]


def _turned(line: Line, own: Frame, host: Frame) -> Line:
    x0, y0, x1, y1 = host.from_page(own.to_page(line.box))
    return replace(line, x0=x0, y0=y0, x1=x1, y1=y1, baseline=y1, turned=True)


def _slanted(page: Page, columns: GlyphColumns, fonts: list[FontStyle], frame: Frame) -> Iterator[Line]:
    """Text along neither axis, such as a watermark or the ticks of a chart, as turned lines.

    Its span lies where its lowest glyph does.
    """
    font = fonts[columns.styles[0]]
    corners = columns.boxes[:, :2]
    steps = np.abs(corners[1:] - corners[:-1]).max(axis=1, initial=0)
    firsts = [0, *((steps > MAX_SLANTED_STEP_EM * font.size).nonzero()[0] + 1).tolist()]
    for (region, text), (start, end) in zip(
        loose_text(page, columns, firsts), pairwise([*firsts, len(corners)]), strict=True
    ):
        x0, y0, x1, y1 = frame.from_page(region.box)
        foot = frame.from_page(Box(*columns.boxes[start + columns.boxes[start:end, 3].argmax()].tolist()))
        span = Span(text, 0, 0, foot.x0, foot.x1, y1, font, columns.mcids.item(start))
        yield Line([span], text, x0, y0, x1, y1, y1, font.size, font, 0, turned=True)
