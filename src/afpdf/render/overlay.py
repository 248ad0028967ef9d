"""A page's picture with what afpdf found drawn on it: blocks, their kinds and order, items, cells and furniture."""

from __future__ import annotations

import io
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from afpdf.model.article import (
    Article,
    Block,
    Caption,
    Cell,
    Code,
    Figure,
    Footnote,
    Formula,
    Heading,
    Located,
    Paragraph,
    Table,
    walk,
)
from afpdf.model.geometry import Box
from afpdf.model.picture import Picture

Color = tuple[int, int, int]

_BLUE, _RED, _GREEN, _ORANGE = (0, 92, 185), (200, 30, 45), (0, 125, 75), (190, 95, 0)
_PURPLE, _TEAL, _GREY = (130, 60, 170), (0, 120, 135), (105, 105, 105)
_COLORS = {
    **dict.fromkeys(["title", "heading"], _RED),
    **dict.fromkeys(["list", "item", "contents", "entry"], _GREEN),
    **dict.fromkeys(["table", "cell", "field"], _ORANGE),
    **dict.fromkeys(["figure", "caption"], _PURPLE),
    **dict.fromkeys(["footnote", "formula", "code"], _TEAL),
    **dict.fromkeys(["furniture", "hidden"], _GREY),
}
_TINT_ALPHA = 32  # of 255: enough to keep a place in the palette, and too little to dim the print
_HEADER_ALPHA = 70
_TAG_PT = 6.5  # about the gap between two paragraphs, where a tag hides nothing
_SMALLEST_TAG_PX = 9
_MARGIN_PT = 1  # keeps an outline off the glyphs


class _Mark(NamedTuple):
    page: int
    box: Box
    color: Color
    tag: str = ""
    alpha: int = 0
    nested: bool = False


def draw_pages(
    article: Article, pictures: Iterable[tuple[int, Picture]], threads: int = 1
) -> Iterator[tuple[int, Picture]]:
    """A PNG of each whole page's picture, by page number. Tags count blocks from 1; `+` marks their later pieces."""
    widths_pt = {page.number: page.width_pt for page in article.pages}
    marks = defaultdict(list)
    for mark in _marks(article):
        marks[mark.page].append(mark)
    drawing: deque[tuple[int, Future[Picture]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for number, picture in pictures:
            drawing.append((number, pool.submit(_draw, picture, widths_pt[number], marks[number])))
            if len(drawing) > threads:
                number, drawn = drawing.popleft()
                yield number, drawn.result()
        yield from ((number, drawn.result()) for number, drawn in drawing)


def _draw(picture: Picture, width_pt: float, marks: list[_Mark]) -> Picture:
    with Image.open(io.BytesIO(picture.data)) as original:
        image = original.convert("RGB")
    scale = image.width / width_pt
    draw = ImageDraw.Draw(image, "RGBA")
    for mark in marks:
        box = [value * scale for value in mark.box.grown(0 if mark.nested else _MARGIN_PT)]
        width = 1 if mark.nested else max(round(0.75 * scale), 1)
        draw.rectangle((box[0], box[1], max(box[::2]), max(box[1::2])), (*mark.color, mark.alpha), mark.color, width)
    font = ImageFont.load_default(max(_TAG_PT * scale, _SMALLEST_TAG_PX))
    for mark in marks:
        if mark.tag:
            _draw_tag(draw, mark, font, scale, image.size)
    encoded = io.BytesIO()
    image.quantize(method=Image.Quantize.FASTOCTREE).save(encoded, "PNG", compress_level=1)  # thrice as fast as RGB
    return Picture(encoded.getvalue(), "png", image.width, image.height)


def _draw_tag(
    draw: ImageDraw.ImageDraw,
    mark: _Mark,
    font: ImageFont.FreeTypeFont | ImageFont.ImageFont,
    scale: float,
    size: tuple[int, int],
) -> None:
    """On the top edge at the right, where the line above is most often short."""
    _, top, width, bottom = font.getbbox(f" {mark.tag} ")
    height = bottom - top + 2
    x = max(min((mark.box.x1 + _MARGIN_PT) * scale, size[0]) - width, 0)
    y = max(min((mark.box.y0 - _MARGIN_PT) * scale, size[1]) - height, 0)
    draw.rectangle((x, y, x + width, y + height), (*mark.color, 225))
    draw.text((x, y + 1 - top), f" {mark.tag}", "white", font)


def _marks(article: Article) -> Iterator[_Mark]:
    for furniture in article.furniture:
        yield from _outlines(furniture, "" if furniture.role == "line_number" else furniture.role)
    for hidden in article.hidden:
        yield from _outlines(hidden, f"hidden: {hidden.reason}")
    for order, block in enumerate(article.blocks, 1):
        _, *parts = walk([block])
        yield from _outlines(block, f"{order} {_name(block)}")
        for part in parts:
            if isinstance(part, Caption | Footnote | Code | Formula | Table | Figure):
                yield from _outlines(part, f"{order} {_kind(part)}")
                continue
            alpha = _HEADER_ALPHA if isinstance(part, Cell) and part.role != "data" else 0
            yield from (_Mark(r.page, r.box, _color(block), alpha=alpha, nested=True) for r in part.regions)


def _outlines(block: Located, tag: str) -> Iterator[_Mark]:
    for number, region in enumerate(block.regions):
        yield _Mark(region.page, region.box, _color(block), tag + " +" * (number > 0), _TINT_ALPHA)


def _name(block: Block) -> str:
    if isinstance(block, Heading):
        return f"heading {block.level}"
    if isinstance(block, Paragraph) and (block.quotation or block.label):
        return "quotation" if block.quotation else "provision"
    return _kind(block)


def _kind(block: Located) -> str:
    return str(block.__struct_config__.tag)


def _color(block: Located) -> Color:
    return _COLORS.get(_kind(block), _BLUE)
