"""Turn a page's evidence into sheets: what is printed in one reading direction, in reading coordinates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from afpdf.model.article import Hidden, HiddenReason, Region, Run
from afpdf.model.evidence import GlyphColumns, GlyphFlag, Page, PlacedImage, Shape
from afpdf.model.geometry import Box, union
from afpdf.organizer.sheets.directions import by_angle, reads_from_right, select
from afpdf.organizer.sheets.frame import Frame
from afpdf.organizer.sheets.glyphs import (
    GlyphRun,
    Indices,
    attach_accents,
    has_right_to_left,
    in_frame,
    in_printed_order,
    overprints,
)
from afpdf.organizer.sheets.ink import Ink
from afpdf.organizer.text.line import Line, Look, Span, box_of, look_of

# A second direction with this much text is a sideways table or passage, and not a stamp or label.
MIN_SHEET_GLYPHS = 300
MIN_SHEET_LINES = 8

_REASONS: dict[int, HiddenReason] = {
    GlyphFlag.LAYER_OFF: "layer_off",
    GlyphFlag.OFF_PAGE: "off_page",
    GlyphFlag.CLIPPED: "clipped",
    GlyphFlag.INVISIBLE: "invisible",
    GlyphFlag.COVERED: "covered",
    GlyphFlag.BLENDED: "blended",
}


class Sheet(Struct, eq=False):
    """Most pages are one sheet. Stages take from `lines` what they place, and leave the rest for the next."""

    page: Page
    frame: Frame
    ink: Ink
    lines: list[Line]
    rules: list[Shape]
    fills: list[Shape]
    drawings: list[Shape]
    images: list[PlacedImage]

    @property
    def number(self) -> int:
        return self.page.number

    @property
    def graphics(self) -> list[Shape | PlacedImage]:
        """Everything drawn but the rules."""
        return [*self.images, *self.drawings, *self.fills]

    def region(self, box: Box, start: int = 0, end: int = 0) -> Region:
        x0, y0, x1, y1 = self.frame.to_page(box)
        return Region(
            self.page.number, Box(x0 // 0.01 / 100, y0 // 0.01 / 100, x1 // 0.01 / 100, y1 // 0.01 / 100), start, end
        )

    def is_boxed(self, line: Line) -> bool:
        """Whether upright rules stand on both sides of a line, as they do in a table."""
        y = line.y_mid
        xs = [
            rule.box.x0 for rule in self.rules if rule.box.y0 < y < rule.box.y1 < rule.box.y0 + 0.8 * self.frame.height
        ]
        return len(xs) > 2 and min(xs) < line.x0 and max(xs) > line.x1 - 1

    def take(self, lines: Sequence[Line]) -> None:
        """Remove lines that a stage has placed."""
        taken = set(map(id, lines))
        self.lines = [line for line in self.lines if id(line) not in taken]


class PageText(Struct):
    """A page's sheets, and the text that is not read."""

    sheets: list[Sheet]
    hidden: list[Hidden]


def read_page(page: Page, *, remove_hidden: bool) -> PageText:
    result = PageText([], [])
    columns = page.glyphs.columns()
    looks = [look_of(style) for style in page.styles]
    if page.status == "unreadable_text":
        result.hidden += _hidden(page, columns, np.arange(len(page.glyphs)), "unreadable")
        columns = select(columns, np.arange(0))
    elif remove_hidden and (columns.flags & GlyphFlag.HIDDEN).any():
        for flag, reason in _REASONS.items():
            result.hidden += _hidden(page, columns, np.flatnonzero(columns.flags & flag), reason)
            columns = select(columns, np.flatnonzero(columns.flags & flag == 0))
    slanted = []
    for angle, part in by_angle(page.styles, columns):
        if angle % 90:
            slanted.append(part)
        else:
            _add_direction(result, page, part, looks, angle)
    if not result.sheets:
        frame = Frame(page.width_pt, page.height_pt)
        empty = in_frame(select(columns, np.arange(0)), np.zeros(0, np.float32), frame)
        result.sheets.append(_sheet(page, frame, Ink(empty, looks), None))
    main = result.sheets[0]
    main.lines += [line for part in slanted for line in _slanted(page, part, looks, main.frame)]
    return result


def _add_direction(result: PageText, page: Page, columns: GlyphColumns, looks: list[Look], angle: int) -> None:
    frame = Frame(page.width_pt, page.height_pt, angle, reads_from_right(columns))
    run = in_frame(columns, np.array([look.size for look in looks], np.float32)[columns.styles], frame)
    repeats, originals = overprints(run)
    if len(repeats):
        result.hidden += _hidden(page, columns, np.unique(repeats), "overprint")
        run, looks = _without_overprints(run, looks, repeats, originals)
    run = attach_accents(run)
    from_right = frame.mirrored if has_right_to_left(run) else None
    if from_right is not None:
        run = in_printed_order(run, every_row=from_right)
    ink = Ink(run, looks, from_right=from_right)
    sheet = _sheet(page, frame, ink, result.sheets[0] if result.sheets else None)
    if not result.sheets:
        result.sheets.append(sheet)
    elif _stands_alone(sheet, result.sheets[0], len(run)):
        _hand_over_graphics(result.sheets[0], sheet)
        result.sheets.append(sheet)
    else:
        result.sheets[0].lines += [_turned(line, frame, result.sheets[0].frame) for line in sheet.lines]


def _without_overprints(
    run: GlyphRun, looks: list[Look], repeats: Indices, originals: Indices
) -> tuple[GlyphRun, list[Look]]:
    """Drop second impressions. One that is offset makes its original bold."""
    run = replace(run, styles=run.styles.copy())
    offset = (run.x0[repeats] != run.x0[originals]) | (run.baselines[repeats] != run.baselines[originals])
    run.styles[np.unique(originals[offset])] += len(looks)
    keep = np.ones(len(run), np.bool_)
    keep[repeats] = False
    return run.take(keep), [*looks, *(replace(look, bold=True) for look in looks)]


def _sheet(page: Page, frame: Frame, ink: Ink, main: Sheet | None) -> Sheet:
    def shapes(found: Sequence[Shape]) -> list[Shape]:
        if main is not None:
            return []
        return list(found) if frame.is_plain else [replace(one, box=frame.from_page(one.box)) for one in found]

    links = [(frame.from_page(link.box), link) for link in page.links]
    lines, rules = ink.fragments(links, shapes(page.rules)) if len(ink.x0) else ([], shapes(page.rules))
    images = [] if main else [replace(image, box=frame.from_page(image.box)) for image in page.images]
    return Sheet(page, frame, ink, lines, rules, shapes(page.fills), shapes(page.drawings), images)


def _stands_alone(sheet: Sheet, main: Sheet, glyph_count: int) -> bool:
    """Whether text in a second direction has a part of the page to itself."""
    if glyph_count < MIN_SHEET_GLYPHS or len(sheet.lines) < MIN_SHEET_LINES:
        return False
    area = main.frame.from_page(sheet.frame.to_page(box_of(sheet.lines)))
    inside = sum(len(line.text) for line in main.lines if area.holds(line.x_mid, line.y_mid))
    return inside < glyph_count / 10 and not any(area.holds(*shape.box[:2]) for shape in main.drawings[::8])


def _hand_over_graphics(main: Sheet, sheet: Sheet) -> None:
    """Move the rules and fills that lie among a second sheet's text to it."""
    area = main.frame.from_page(sheet.frame.to_page(box_of(sheet.lines).grown(2 * sheet.lines[0].size)))
    for source, target in ((main.rules, sheet.rules), (main.fills, sheet.fills)):
        inside = [area.holds((one.box.x0 + one.box.x1) / 2, (one.box.y0 + one.box.y1) / 2) for one in source]
        moved = [one for one, within in zip(source, inside, strict=True) if within]
        target += [replace(one, box=sheet.frame.from_page(main.frame.to_page(one.box))) for one in moved]
        source[:] = [one for one, within in zip(source, inside, strict=True) if not within]


def _turned(line: Line, own: Frame, host: Frame) -> Line:
    x0, y0, x1, y1 = host.from_page(own.to_page(line.box))
    return replace(line, x0=x0, y0=y0, x1=x1, y1=y1, baseline=y1, turned=True)


def _slanted(page: Page, columns: GlyphColumns, looks: list[Look], frame: Frame) -> Iterator[Line]:
    """Text along neither axis, such as a watermark or the ticks of a chart, as turned lines."""
    look = looks[columns.styles[0]]
    steps = np.abs(np.diff(columns.boxes[:, :2], axis=0)).max(axis=1, initial=0)
    for stretch in np.split(np.arange(len(columns.codes)), np.flatnonzero(steps > 2 * look.size) + 1):
        ((region, text),) = _loose_text(page, columns, stretch)
        x0, y0, x1, y1 = frame.from_page(region.box)
        span = Span(text, 0, 0, x0, x1, y1, look, int(columns.mcids[stretch[0]]), None, False, False, False)
        yield Line([span], text, x0, y0, x1, y1, y1, look.size, look, 0, turned=True)


def _hidden(page: Page, columns: GlyphColumns, which: Indices, reason: HiddenReason) -> list[Hidden]:
    found = _loose_text(page, columns, which)
    return [Hidden(regions=[region], runs=[Run(text)], reason=reason) for region, text in found]


def _loose_text(page: Page, columns: GlyphColumns, which: Indices) -> list[tuple[Region, str]]:
    """Each stretch of consecutive glyphs as text, with the spaces that the engine saw."""
    found = []
    for stretch in np.split(which, np.flatnonzero(np.diff(which) > 1) + 1) if len(which) else ():
        spaced = (columns.flags[stretch] & (GlyphFlag.SPACE_BEFORE | GlyphFlag.GAP_BEFORE)).tolist()
        pairs = zip(spaced, columns.codes[stretch].tolist(), strict=True)
        text = "".join([" " + chr(code) if space else chr(code) for space, code in pairs]).lstrip(" ")
        box = union(map(Box._make, columns.boxes[stretch].tolist()))
        found.append((Region(page.number, Box(*(round(edge, 2) for edge in box)), 0, len(text)), text))
    return found
