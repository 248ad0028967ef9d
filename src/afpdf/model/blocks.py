"""The kinds of block that an article is made of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.model.powers import plain_text
from afpdf.model.run import Run as Run

# What a block is for, where its kind says only how it is set.
Role = Literal[
    "author", "affiliation", "abstract", "keywords", "correspondence", "funding", "licence", "imprint",
    "reference", "theorem", "proof", "definition", "algorithm", "formula",
]  # fmt: skip


class Region(Struct, frozen=True, gc=False):
    """Where a block lies. The regions of a text tile it: characters `start` to `end` are in this box.

    The space between two pieces of a paragraph belongs to the second.
    """

    page: int
    box: Box
    start: int = 0
    end: int = 0


class Located(Struct, tag_field="kind", omit_defaults=True, kw_only=True):
    """Anything with a place in the PDF. It has at least one region.

    No two things in an article have the same `id`. That of a block in `article.blocks` is its position there.
    """

    id: int = -1  # until the article is complete
    regions: list[Region]
    confidence: float | None = None  # the mean of its words, from 0 to 1, where afpdf's OCR read them

    @property
    def pages(self) -> list[int]:
        return sorted({region.page for region in self.regions})


class Text(Located, kw_only=True):
    """A block of styled text in logical order. Only code holds layout line breaks."""

    runs: list[Run]
    rtl: bool = False

    @property
    def text(self) -> str:
        """The runs without their styles, character for character. A power is spelled as in 10⁴."""
        return plain_text(self.runs)


class TextBlock(Text, kw_only=True):
    """A text of the body."""

    role: Role | None = None


class CompoundBlock(Located, kw_only=True):
    """A block of the body that is made of parts, such as items or cells."""

    role: Role | None = None


class Title(TextBlock, tag="title"):
    """The document's title."""


class Heading(TextBlock, tag="heading", kw_only=True):
    """A section heading. Top sections have level 1. `label` is the number that opens its text, if any."""

    level: int
    label: str = ""


class Paragraph(TextBlock, tag="paragraph", kw_only=True):
    """A natural paragraph. A run-in provision has the `label` that opens its text, and a `level` in the outline."""

    label: str = ""
    level: int = 0
    quotation: bool = False


class Caption(TextBlock, tag="caption"):
    """The caption of a figure or table. It is a block of its own only where its float was not found."""


class Footnote(TextBlock, tag="footnote", kw_only=True):
    """A note. Its text opens with `mark`, as printed. Calls point at its `id`."""

    mark: str = ""


class Formula(TextBlock, tag="formula", kw_only=True):
    """A display formula. Its text ends with `number`, if it has one, which `latex` leaves out.

    An uncertain formula has no `latex`, and its text is the printed glyphs.
    """

    number: str = ""
    latex: str = ""


class Code(TextBlock, tag="code"):
    """A listing, with its line breaks and indentation."""


class ListItem(TextBlock, tag="item", kw_only=True):
    """An item's text without its printed `marker`. Further paragraphs, lists and so on follow in `blocks`."""

    marker: str = ""
    blocks: list[Block] = []

    @property
    def sublists(self) -> list[ListBlock]:
        return [block for block in self.blocks if isinstance(block, ListBlock)]


class ListBlock(CompoundBlock, tag="list", kw_only=True):
    """Items on one level. It has one region per page."""

    items: list[ListItem]
    ordered: bool = False


CellRole = Literal["data", "column_header", "row_header", "corner", "section"]
COLUMN_HEADERS = ("column_header", "corner")  # the roles of the cells in a table's header rows


class Cell(Text, tag="cell", kw_only=True):
    """A table cell, with a region for each page that it is on. Rows and columns count from 0, in reading direction."""

    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    role: CellRole = "data"


class FrameData(TypedDict):
    """The arguments of `pandas.DataFrame`."""

    columns: list[str]
    data: list[list[str]]


class Table(CompoundBlock, tag="table", kw_only=True):
    """A grid with one region per page, where `start` and `end` count the rows that begin there.

    Cells are in row order and never overlap. A position that no cell covers is empty.
    """

    rows: int
    columns: int
    cells: list[Cell]
    caption: Caption | None = None
    notes: list[Footnote] = []

    def frame_data(self, separator: str = " / ") -> FrameData:
        """The column names and the rows under them, as in `pandas.DataFrame(**table.frame_data())`.

        A name is the headers over its column, joined by `separator`. No name is empty and no two are alike.
        A cell that spans rows is repeated in each. One that spans columns stands in the first.
        """
        head = 0
        for cell in self.cells:
            if cell.row <= head and cell.role in COLUMN_HEADERS:
                head = max(head, cell.row + cell.row_span)
        headers: list[list[str]] = [[] for _ in range(self.columns)]
        rows = [[""] * self.columns for _ in range(self.rows)]
        for cell in self.cells:
            if text := cell.text:
                for stack in headers[cell.column : cell.column + cell.column_span] if cell.row < head else ():
                    stack.append(text)
                for row in rows[cell.row : cell.row + cell.row_span]:
                    row[cell.column] = text
        names: dict[str, None] = {}
        for number, stack in enumerate(headers, 1):
            name = separator.join(stack) or f"Column {number}"
            while name in names:
                name += f" (column {number})"
            names[name] = None
        return {"columns": list(names), "data": rows[head:]}


class Figure(CompoundBlock, tag="figure", kw_only=True):
    """Bitmaps and drawings in one region, with the text printed among them as `labels`.

    `image` is the `PlacedImage.index` of the bitmap where one bitmap is the whole figure.
    `scan` marks a page that is delivered as a picture because its text cannot be read.
    """

    caption: Caption | None = None
    labels: list[Paragraph] = []
    alt: str = ""
    image: int | None = None
    scan: bool = False


class ContentsEntry(Text, tag="entry", kw_only=True):
    """A line of a table of contents. `target` is the page number as printed."""

    target: str = ""


class Contents(CompoundBlock, tag="contents", kw_only=True):
    """A table of contents, with one region per page."""

    entries: list[ContentsEntry]


class Field(CompoundBlock, tag="field", kw_only=True):
    """A form field. `checked` is None unless it is a checkbox or radio button.

    The first region is the widget. A second is the printed prompt, with the part of `key` that it spells.
    """

    key: str
    value: str = ""
    name: str = ""
    checked: bool | None = None
    read_only: bool = False


class Furniture(Text, tag="furniture", kw_only=True):
    """Text that belongs to the page and not to the article. It has one region."""

    role: Literal["header", "footer", "line_number", "stamp", "watermark", "table_header"]


HiddenReason = Literal[
    "clipped", "off_page", "invisible", "blended", "covered", "layer_off", "overprint", "unreadable", "tiny"
]


class Hidden(Text, tag="hidden", kw_only=True):
    """Text that a reader cannot see, sees only once though it is printed twice, or that has no Unicode."""

    reason: HiddenReason


Block = (
    Title | Heading | Paragraph | Caption | Footnote | Formula | Code | ListBlock | Table | Figure | Contents | Field
)


def walk(blocks: Iterable[Located]) -> Iterator[Located]:
    """Each block, then everything nested in it."""
    for block in blocks:
        yield block
        if isinstance(block, Text):
            if isinstance(block, ListItem) and block.blocks:
                yield from walk(block.blocks)
        elif isinstance(block, ListBlock):
            yield from walk(block.items)
        elif isinstance(block, Contents):
            yield from block.entries
        elif isinstance(block, Table | Figure):
            if block.caption:
                yield block.caption
            yield from (*block.cells, *block.notes) if isinstance(block, Table) else block.labels


def figures(blocks: Iterable[Block]) -> dict[int, Figure]:
    """Each figure by the key of its picture: its position in `blocks`, or its `id` if a list item holds it."""
    found = {}
    for position, block in enumerate(blocks):
        if isinstance(block, Figure):
            found[position] = block
        elif isinstance(block, ListBlock):
            found.update({part.id: part for part in walk(block.items) if isinstance(part, Figure)})
    return found
