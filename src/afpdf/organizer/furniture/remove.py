"""Take running headers and footers, page numbers, stamps and watermarks out of the body."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from statistics import median
from typing import Literal

from msgspec import Struct

from afpdf.model.article import Furniture, Run
from afpdf.organizer.furniture.line_numbers import take_line_numbers
from afpdf.organizer.sheets.sheet import Sheet
from afpdf.organizer.text.captions import caption_kind
from afpdf.organizer.text.line import Line, box_of, join_lines, rows_of
from afpdf.organizer.text.markers import parse_marker
from afpdf.organizer.text.provisions import parse_label

Edge = Literal["header", "footer"]
Role = Literal["header", "footer", "line_number", "stamp", "watermark"]

# Repeated text is looked for this far into the page, since small formats are often printed on large paper.
REPEAT_ZONE_SHARE = 0.24
# Text that does not repeat must lie in the margin proper: the outer inch or so of the page.
MARGIN_ZONE_SHARE = 0.1
MAX_ROWS = 6
# Running heads alternate between facing pages and skip chapter openings and full-page floats.
REPEAT_REACH_PAGES = 4
SAME_HEIGHT_PT = 2.5
# A height is a running head's when most pages with text there repeat it; the body's first line seldom repeats.
MIN_REPEAT_SHARE = 0.5
# White space between furniture and the body, beyond that between two lines.
MIN_SEPARATION_EM = 0.75
# Rows of a table may be spaced this far apart.
MIN_TABLE_SEPARATION_EM = 1.3
# Repetition says nothing with fewer pages than this.
MIN_PAGES_FOR_REPETITION = 3
MIN_SIDE_HEAD_SHARE = 0.3
# A page with more turned lines than this is a chart or a map.
MAX_STAMPS = 200
MIN_WATERMARK_SIZE_RATIO = 1.8
MIN_WATERMARK_LIGHTNESS = 0.65

_NUMBER = re.compile(r"(\d{1,9}|^[ivx]{1,6}\b|(?<= )[ivx]{1,6}$)")
_PAGE_NUMBER = re.compile(
    r"[-–—|\[ ]*(?:(?:page|p\.|seite|página|pagina|sida|第) ?)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|von|de|sur|/|\|) ?\d{1,4})?(?: ?页| ?\| ?page)?[-–—|\] ]*",
    re.IGNORECASE,
)


class _Row(Struct, eq=False):
    """A row of text near the top or bottom of a sheet. `depth` is its baseline's distance from that edge."""

    sheet: Sheet
    lines: list[Line]
    depth: float
    clearance_em: float  # white space between it and the next row inwards
    size: float
    tabular: bool  # its fragments line up with those of the next row inwards
    repeats: bool = False
    running: bool = False


def remove_furniture(sheets: Sequence[Sheet], body_size: float) -> list[Furniture]:
    printed = [sheet.lines[:] for sheet in sheets]
    marks = Counter(
        (x.text, round(x.y0)) for sheet in sheets for x in sheet.lines if x.turned or _could_be_watermark(x, body_size)
    )
    recurring = {mark for mark, count in marks.items() if count >= max(2 + (len(sheets) > 2), len(sheets) / 2)}
    found = [block for sheet in sheets for block in _stamps(sheet, body_size, recurring)]
    found += _side_heads(sheets)
    edges: tuple[Edge, Edge] = ("header", "footer")
    for edge in edges:
        margins = [_outer_rows(sheet, edge) for sheet in sheets]
        _mark_running([row for rows in margins for row in rows])
        _unmark_body(margins)
        _mark_strays([row for rows in margins for row in rows])
        body_depth = _body_depth(margins)
        for rows in margins:
            for row in _furniture_rows(rows, edge, body_size, body_depth):
                row.sheet.take(row.lines)
                found.append(_block(row.sheet, row.lines, edge))
    found += [_block(sheet, [line], "line_number") for sheet, line in take_line_numbers(sheets)]
    if not any(sheet.lines or sheet.graphics for sheet in sheets):  # a label or a ticket: this was all there is
        for sheet, lines in zip(sheets, printed, strict=True):
            sheet.lines = lines
        return []
    return sorted(found, key=lambda block: (block.regions[0].page, block.regions[0].box.y0))


def _block(sheet: Sheet, lines: list[Line], role: Role) -> Furniture:
    text = join_lines(lines).text
    return Furniture(regions=[sheet.region(box_of(lines), 0, len(text))], runs=[Run(text)], role=role)


def _stamps(sheet: Sheet, body_size: float, recurring: set[tuple[str, int]]) -> Iterator[Furniture]:
    """Watermarks, and text set along the edge of the page."""
    odd = [line for line in sheet.lines if line.turned or _could_be_watermark(line, body_size)]
    level = [line for line in sheet.lines if line not in odd] if 0 < len(odd) < MAX_STAMPS else []
    for line in odd if len(odd) < MAX_STAMPS else ():
        role: Role | None = None
        if _could_be_watermark(line, body_size):
            over_text = sum(other.box.shared_area(line.box) > other.box.area / 10 for other in level) > 1
            slanted = line.turned and min(line.box.width, line.box.height) > 2 * line.size
            role = "watermark" if over_text or slanted or (line.text, round(line.y0)) in recurring else None
        if line.turned and not role and ((line.text, round(line.y0)) in recurring or _is_at_edge(sheet, line, level)):
            role = "stamp"
        if role:
            sheet.take([line])
            yield _block(sheet, [line], role)


def _could_be_watermark(line: Line, body_size: float) -> bool:
    return line.size >= MIN_WATERMARK_SIZE_RATIO * body_size and (
        line.turned or line.spans[0].artifact or _is_faint(line)
    )


def _is_faint(line: Line) -> bool:
    rgb = line.look.rgb
    return ((rgb >> 16) + (rgb >> 8 & 0xFF) + (rgb & 0xFF)) / (3 * 0xFF) >= MIN_WATERMARK_LIGHTNESS


def _is_at_edge(sheet: Sheet, line: Line, level: list[Line]) -> bool:
    """Whether a turned line lies in a side margin, outside everything else."""
    margin = MARGIN_ZONE_SHARE * sheet.frame.width
    reach = line.box.grown(2 * line.size)
    in_margin = line.x_mid < margin or line.x_mid > sheet.frame.width - margin
    beside_chart = any(shape.box.touches(reach) for shape in sheet.graphics)
    outside = all(other.x0 > line.x1 for other in level) or all(other.x1 < line.x0 for other in level)
    near_labels = sum(other.box.touches(reach) and len(other.text) < 8 for other in level) > 1
    return in_margin and (outside or not beside_chart) and not near_labels


def _side_heads(sheets: Sequence[Sheet]) -> list[Furniture]:
    """Page numbers and running heads that recur in a side margin, level with the body."""
    places: dict[tuple[str, int, int], list[tuple[Sheet, Line]]] = defaultdict(list)
    for sheet in sheets:
        prose = [line for line in sheet.lines if line.x1 - line.x0 > 20 * line.size]
        if len(prose) < 3:
            continue
        left, _, right, _ = box_of(prose)
        for line in sheet.lines:
            if (line.x0 > right + line.size or line.x1 < left - line.size) and not line.turned:
                text = str(int(line.text) - sheet.number) if line.text.isdecimal() and len(line.text) < 6 else line.text
                places[text, line.x0 > right, round(line.baseline / 4)].append((sheet, line))
    least = max(MIN_PAGES_FOR_REPETITION, MIN_SIDE_HEAD_SHARE * len(sheets))
    recurring = [
        pair for (text, *_), pairs in places.items() if len(pairs) >= least for pair in pairs if not parse_marker(text)
    ]
    for sheet, line in recurring:
        sheet.take([line])
    return [_block(sheet, [x], "header" if x.y0 < sheet.frame.height / 2 else "footer") for sheet, x in recurring]


def _outer_rows(sheet: Sheet, edge: Edge) -> list[_Row]:
    """The rows nearest an edge, from the outside in."""
    height = sheet.frame.height
    zone = REPEAT_ZONE_SHARE * height
    level = sorted([x for x in sheet.lines if not x.turned], key=attrgetter("baseline"), reverse=edge == "footer")
    rows = rows_of(level[: 5 * MAX_ROWS])
    if edge == "footer":
        rows.reverse()
    result = []
    for index, lines in enumerate(rows[:MAX_ROWS]):
        main = max(lines, key=lambda line: line.width)
        depth = main.baseline if edge == "header" else height - main.baseline
        if depth > zone or (sheet.is_boxed(main) and (index or depth > MARGIN_ZONE_SHARE * height)):
            break
        inner = rows[index + 1] if index + 1 < len(rows) else []
        gaps = [line.y0 - main.y1 if edge == "header" else main.y0 - line.y1 for line in inner]
        aligned = sum(any(_line_up(a, b) for b in inner) for a in lines) if len(lines) > 1 else 0
        tabular = (
            aligned > max(1, len(lines) / 2)
            and min(gaps) < MIN_TABLE_SEPARATION_EM * main.size
            and len(inner) <= len(lines) + 2
        )
        result.append(_Row(sheet, lines, depth, min(gaps, default=height) / main.size, main.size, tabular))
    return result


def _line_up(a: Line, b: Line) -> bool:
    return abs(a.x0 - b.x0) < 1 or abs(a.x1 - b.x1) < 1 or abs(a.x0 + a.x1 - b.x0 - b.x1) < 2


def _mark_running(rows: list[_Row]) -> None:
    """Mark the rows that repeat on nearby pages, and those at a height where most rows repeat."""
    seen: dict[str, list[tuple[_Row, list[str]]]] = defaultdict(list)
    matched: dict[_Row, dict[int, int]] = defaultdict(dict)
    for row in rows:
        for line in row.lines:
            text = line.text.lower()
            parts = _NUMBER.split(text)
            numbers = parts[1::2]
            earlier = seen["#".join(parts[::2]).replace(" ", "")]
            for other, other_numbers in earlier[-2 * REPEAT_REACH_PAGES :]:
                if _recurs(other, other_numbers, row, numbers) and (
                    numbers == other_numbers or not _is_bare_label(line)
                ):
                    weight = len(text) if numbers == other_numbers or row.clearance_em < MIN_SEPARATION_EM else 1000
                    matched[row][id(line)] = matched[other][hash(text)] = weight
            earlier.append((row, numbers))
    for row, weights in matched.items():
        row.repeats = 2 * sum(weights.values()) >= sum(len(line.text) for line in row.lines)
    heights: dict[tuple[int, int], list[_Row]] = defaultdict(list)
    for row in rows:
        heights[round(row.sheet.frame.height / 10), round(row.depth / SAME_HEIGHT_PT)].append(row)
    for (paper, step), here in heights.items():
        near = [row for at in (step - 1, step, step + 1) for row in heights.get((paper, at), ())]
        sizes = {row.size for row in near if row.repeats}
        if sum(row.repeats for row in near) >= max(2, MIN_REPEAT_SHARE * len(near)):
            for row in here:
                row.running = row.repeats or (row.size in sizes and row.clearance_em >= MIN_SEPARATION_EM)


def _unmark_body(margins: list[list[_Row]]) -> None:
    """A row that repeats where most other pages have their body, as in a form letter, is body too."""
    starts = sorted(depth for rows in margins if (depth := next((x.depth for x in rows if not x.running), None)))
    running = sorted(row.depth for rows in margins for row in rows if row.running)
    for rows in margins:
        for row in rows:
            if row.running and not _is_page_number(row):
                peers = bisect(running, row.depth + SAME_HEIGHT_PT) - bisect(running, row.depth - SAME_HEIGHT_PT)
                row.running = bisect(starts, row.depth + row.size) <= peers


def _is_bare_label(line: Line) -> bool:
    """Whether a line is like "Article 7", whose number may rise with the page by chance."""
    label = parse_label(line.text)
    return label is not None and label.text == line.text


def _mark_strays(rows: list[_Row]) -> None:
    """A page of another size has its running head at a height of its own."""
    known = {_NUMBER.sub("#", row.lines[0].text) for row in rows if row.running and len(row.lines[0].text) > 8}
    for row in rows:
        in_margin = row.depth < MARGIN_ZONE_SHARE * max(row.sheet.frame.height, row.sheet.frame.width)
        if in_margin and row.repeats and _NUMBER.sub("#", row.lines[0].text) in known:
            row.running = True


def _recurs(earlier: _Row, earlier_numbers: list[str], later: _Row, later_numbers: list[str]) -> bool:
    """Whether a text stands at the same height on a later page, with at most a page number changed."""
    pages = later.sheet.number - earlier.sheet.number
    if not pages or abs(earlier.depth - later.depth) > 2 * SAME_HEIGHT_PT:
        return False
    changed = [(a, b) for a, b in zip(earlier_numbers, later_numbers, strict=False) if a != b]
    return all(not (a.isdecimal() and b.isdecimal()) or int(b) - int(a) in (pages, 2 * pages) for a, b in changed)


def _body_depth(margins: list[list[_Row]]) -> float | None:
    """How far from this edge the body usually starts, if enough pages show it."""
    depths = [depth for rows in margins if (depth := next((row.depth for row in rows if not row.running), None))]
    return median(depths) if len(depths) >= MIN_PAGES_FOR_REPETITION else None


def _furniture_rows(rows: list[_Row], edge: Edge, body_size: float, body_depth: float | None) -> list[_Row]:
    """The outer rows that are furniture: those up to the last that is, provided white space follows."""
    count = 0
    for index, row in enumerate(rows):
        if _is_furniture(row, edge, body_size, body_depth, outermost=index == count):
            if row.clearance_em >= MIN_SEPARATION_EM or _is_sure(row):
                count = index + 1
        elif not any(inner.running and inner.repeats for inner in rows[index + 1 :]) or row.size > 1.2 * body_size:
            break
    return rows[:count]


def _is_sure(row: _Row) -> bool:
    """Furniture even where it is set close to the body. A table's header row also repeats, but has many cells."""
    return (row.running and row.repeats and len(row.lines) <= 3) or _is_page_number(row)


def _is_page_number(row: _Row) -> bool:
    return len(row.lines) <= 3 and bool(_PAGE_NUMBER.fullmatch(" ".join([line.text for line in row.lines])))


def _is_furniture(row: _Row, edge: Edge, body_size: float, body_depth: float | None, *, outermost: bool) -> bool:
    first, last = row.lines[0], row.lines[-1]
    in_margin = row.depth <= MARGIN_ZONE_SHARE * row.sheet.frame.height
    if (
        caption_kind(first.text)
        or (row.tabular and not (row.repeats and len(row.lines) <= 2))
        or (first.spans[0].shift > 0 and not row.repeats)
    ):
        return False
    if row.running and row.repeats:  # slides and forms repeat their headings too, but lower down and in larger type
        return in_margin or row.size <= 1.05 * body_size or not first.look.bold
    if parse_marker(first.text) and not _is_page_number(row):
        return False
    if row.running:
        return row.size <= 1.5 * body_size
    if all(line.spans[0].artifact for line in row.lines) and in_margin:
        return True
    if row.size > 1.2 * body_size:
        return False
    if _is_page_number(row):
        return outermost and (in_margin or row.clearance_em >= 2 * MIN_SEPARATION_EM)
    if first.text[0] in "*†‡":
        return False
    if body_depth is not None:
        return row.depth < body_depth - 1.2 * row.size and in_margin and row.size <= body_size
    numbered = _PAGE_NUMBER.fullmatch(last.text) or _PAGE_NUMBER.fullmatch(first.text)
    if numbered and len(row.lines) > 1:
        apart = max(b.x0 - a.x1 for a, b in zip(row.lines, row.lines[1:], strict=False)) > 2 * row.size
        return (in_margin or (apart and outermost)) and len(row.lines) <= 4 and (apart or not first.look.bold)
    far_out = (
        row.depth < MARGIN_ZONE_SHARE / 2 * row.sheet.frame.height and row.clearance_em > 2 and not first.look.bold
    )
    return in_margin and (row.size < body_size or far_out) and last.text[-1] != "."
