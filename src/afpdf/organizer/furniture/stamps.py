"""Find watermarks, and the stamps that are set along the edge of a page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from afpdf.model.evidence import PlacedImage, Shape
from afpdf.organizer.furniture.edge_rows import MARGIN_ZONE_SHARE, MIN_PAGES_FOR_REPETITION
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import (
    FLOAT_REACH_EM,
    MAX_COMPARED,
    MAX_NUMBER_CHARS,
    MIN_PROSE_LINE_EM,
    POSTER_TYPE,
)
from afpdf.organizer.types.line import FontStyle, Line, box_of
from afpdf.organizer.types.sheet import Sheet

# A watermark is pale enough to read through, on a scale from black to white.
MIN_WATERMARK_LIGHTNESS = 0.65
# It lies across several lines of the text, over this share of each.
MIN_COVERED_SHARE = 0.1
# The box of an upright line is one em thick, and that of a slanted one far thicker.
MIN_SLANTED_THICKNESS_EM = 2
# A tiled watermark has at least so many tiles, spread over this share of the page's height.
MIN_TILES = 4
MIN_TILED_SHARE = 0.4

StampRole = Literal["stamp", "watermark"]


def find_stamps(sheets: Sequence[Sheet], body_size: float) -> Iterator[tuple[Sheet, Line, StampRole]]:
    poster_size = POSTER_TYPE * body_size
    suspects = [
        [line for line in sheet.lines if line.turned or (line.size >= poster_size and _could_be_watermark(line))]
        for sheet in sheets
    ]
    places: dict[tuple[str, int], set[Sheet]] = defaultdict(set)
    for sheet, lines in zip(sheets, suspects, strict=True):
        for line in lines:
            places[_place(line)].add(sheet)
    least = max(2 if len(sheets) < MIN_PAGES_FOR_REPETITION else MIN_PAGES_FOR_REPETITION, len(sheets) / 2)
    for sheet, suspected in zip(sheets, suspects, strict=True):
        if tiles := _tiles(sheet):
            yield from ((sheet, line, "watermark") for line in tiles)
        lines = [line for line in suspected if line not in tiles]
        if not 0 < len(lines) < MAX_COMPARED:
            continue
        odd = set(lines)
        text, graphics = BoxIndex([line for line in sheet.lines if line not in odd]), BoxIndex(sheet.graphics)
        for line in lines:
            recurs = len(places[_place(line)]) >= least
            is_poster = line.size >= poster_size
            if is_poster and (recurs or _is_slanted(line) or _lies_over(line, text)):
                yield sheet, line, "watermark"
            elif line.turned and (recurs or _is_at_edge(sheet, line, text, graphics)):
                yield sheet, line, "stamp"


def _tiles(sheet: Sheet) -> dict[Line, None]:
    """A small watermark: the same pale or slanted words all over the page, with no regard for the text under them."""
    styles: dict[FontStyle, list[Line]] = defaultdict(list)
    for line in sheet.lines:
        if (line.font.rgb and _is_faint(line.font.rgb)) or (line.turned and _is_slanted(line)):
            styles[line.font].append(line)
    tiles: dict[Line, None] = {}
    for font, lines in styles.items():
        if len(lines) < MIN_TILES:
            continue
        words, count = Counter(line.text for line in lines).most_common(1)[0]
        if count < MIN_TILES or len(words) <= MAX_NUMBER_CHARS:
            continue
        alike = [line for line in lines if line.text in words]  # the page's edge cuts some short
        if box_of(alike).height < MIN_TILED_SHARE * sheet.frame.height:
            continue
        if (alike[0].turned and _is_faint(font.rgb)) or _cross_prose(alike, sheet):
            tiles |= dict.fromkeys(alike)
    return tiles


def _cross_prose(tiles: list[Line], sheet: Sheet) -> bool:
    prose = [
        line
        for line in sheet.horizontal_lines
        if line.font != tiles[0].font and line.width > MIN_PROSE_LINE_EM * line.size
    ]
    index = BoxIndex(prose)
    return sum(bool(index.touching(tile.box)) for tile in tiles) > 1


def _place(line: Line) -> tuple[str, int]:
    return line.text, round(line.y0)


def _could_be_watermark(line: Line) -> bool:
    """Of a horizontal line in poster type."""
    return line.spans[0].artifact or _is_faint(line.font.rgb)


@lru_cache(maxsize=256)
def _is_faint(rgb: int) -> bool:
    return sum(rgb.to_bytes(3)) / 3 / 0xFF >= MIN_WATERMARK_LIGHTNESS


def _is_slanted(line: Line) -> bool:
    return line.turned and min(line.x1 - line.x0, line.y1 - line.y0) > MIN_SLANTED_THICKNESS_EM * line.size


def _lies_over(line: Line, text: BoxIndex[Line]) -> bool:
    return sum(holds_most(line.box, other.box, MIN_COVERED_SHARE) for other in text.touching(line.box)) > 1


def _is_at_edge(sheet: Sheet, line: Line, text: BoxIndex[Line], graphics: BoxIndex[Shape | PlacedImage]) -> bool:
    """Whether a turned line lies in a side margin, and is not the title of a chart's axis."""
    margin = MARGIN_ZONE_SHARE * sheet.frame.width
    if margin <= line.x_mid <= sheet.frame.width - margin:
        return False
    reach = line.box.grown(FLOAT_REACH_EM * line.size)
    if sum(len(other.text) <= MAX_NUMBER_CHARS for other in text.touching(reach)) > 1:
        return False
    outside = all(other.x0 > line.x1 for other in text.items) or all(other.x1 < line.x0 for other in text.items)
    return outside or not graphics.touching(reach)
