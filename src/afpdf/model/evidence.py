"""What the engine saw in a PDF, before any decision about layout."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from afpdf.model.diagnostics import Diagnostic
from afpdf.model.geometry import Box

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PageStatus = Literal["text", "scanned", "text_over_scan", "ocr", "blank", "unreadable_text", "failed"]
Outline = Literal["", "tick", "cross", "slash", "backslash", "ring", "disc", "target", "frame", "square"]
NO_MCID = -1
OCR_FONT = "OCR"  # of recognised text whose size, weight and slant were measured in the picture


class GlyphFlag:
    """Bits of `Glyphs.flags`. Plain integers, so that they combine with numpy columns."""

    SPACE_BEFORE = 1  # the PDF holds a white-space character between the previous glyph and this one
    GAP_BEFORE = 2  # PDFium inferred a space there from the distance
    UNMAPPED = 4  # no Unicode value could be found; the text holds U+FFFD
    ARTIFACT = 8  # inside /Artifact marked content
    CLIPPED = 16
    OFF_PAGE = 32
    INVISIBLE = 64  # render mode 3 or 7, or no opacity; never set on the OCR layer of a scan
    BLENDED = 128  # the colour of its background
    COVERED = 256  # under an opaque shape or image
    LAYER_OFF = 512
    TINY = 1024  # too small to read
    RECOGNISED = 2048  # an OCR program read it in a picture: afpdf's own, or the one that made the file
    STRUCK = 16384  # a strike-out annotation marks it
    OVERLAID = 32768  # an annotation prints it across the page's own text
    HIDDEN = CLIPPED | OFF_PAGE | INVISIBLE | BLENDED | COVERED | LAYER_OFF | TINY


class TextStyle(Struct, frozen=True, omit_defaults=True):
    """How a run of glyphs is set. `size_pt` is the size on the page, and is positive."""

    font: str
    size_pt: float
    bold: bool = False
    italic: bool = False
    monospace: bool = False
    rgba: int = 0x000000FF
    render_mode: int = 0
    angle: int = 0  # direction of the baseline on the page, in degrees clockwise: 90 runs down, 270 runs up
    vertical: bool = False  # upright glyphs in vertical writing mode; `angle` is then 90
    stem_em: float = 0.0  # the width of the font's stems where that alone made it `bold`, or else 0


class Glyphs(Struct, frozen=True):
    """A page's glyphs in content order, as little-endian columns. White space is a flag, not a glyph.

    `text` holds one code point per glyph. The letters of a ligature are separate glyphs that share a box.
    A box spans the glyph's advance along the line and the font's height across it. For a large operator,
    a root sign, a tall bracket and its pieces, it spans their ink across the line.
    A baseline is the y of the glyph's origin, or its x where the line runs up or down the page.
    """

    text: str = ""
    boxes: bytes = b""  # 4 × float32
    baselines: bytes = b""  # float32
    styles: bytes = b""  # int32, an index into the page's styles
    mcids: bytes = b""  # int32, unique within the page; NO_MCID outside marked content
    flags: bytes = b""  # uint16, GlyphFlag bits

    def __post_init__(self) -> None:
        count = len(self.text)
        sizes = (len(self.boxes), len(self.baselines), len(self.styles), len(self.mcids), len(self.flags))
        if sizes != (16 * count, 4 * count, 4 * count, 4 * count, 2 * count):
            raise ValueError("glyph columns differ in length")

    def __len__(self) -> int:
        return len(self.text)

    def columns(self) -> GlyphColumns:
        """Read-only numpy views of the columns."""
        import numpy as np

        return GlyphColumns(
            codes=np.frombuffer(self.text.encode("utf-32-le"), "<u4"),
            boxes=np.frombuffer(self.boxes, "<f4").reshape(-1, 4),
            baselines=np.frombuffer(self.baselines, "<f4"),
            styles=np.frombuffer(self.styles, "<i4"),
            mcids=np.frombuffer(self.mcids, "<i4"),
            flags=np.frombuffer(self.flags, "<u2"),
        )


class GlyphColumns(Struct):
    """`Glyphs` as arrays with one row per glyph."""

    codes: NDArray[np.uint32]
    boxes: NDArray[np.float32]
    baselines: NDArray[np.float32]
    styles: NDArray[np.int32]
    mcids: NDArray[np.int32]
    flags: NDArray[np.uint16]

    def pack(self) -> Glyphs:
        return Glyphs(
            text=self.codes.astype("<u4", copy=False).tobytes().decode("utf-32-le"),
            boxes=self.boxes.astype("<f4", copy=False).tobytes(),
            baselines=self.baselines.astype("<f4", copy=False).tobytes(),
            styles=self.styles.astype("<i4", copy=False).tobytes(),
            mcids=self.mcids.astype("<i4", copy=False).tobytes(),
            flags=self.flags.astype("<u2", copy=False).tobytes(),
        )


class Shape(Struct, frozen=True, array_like=True, gc=False):
    """Something drawn, cut to its clip and to the page. The box includes the stroke's width."""

    box: Box
    rgba: int = 0x000000FF
    mcid: int = NO_MCID
    outline: Outline = ""  # what a small drawing looks like


class PlacedImage(Struct, frozen=True, omit_defaults=True):
    """A bitmap on a page. `index` counts the page's images in content order; `box` is the part that shows."""

    index: int
    box: Box
    width_px: int
    height_px: int
    bits_per_pixel: int = 0
    color_space: str = ""
    filters: tuple[str, ...] = ()
    mcid: int = NO_MCID


class Link(Struct, frozen=True, omit_defaults=True):
    """A link annotation, to a URI or to a page of this document."""

    box: Box
    href: str | None = None
    page: int | None = None


class Widget(Struct, frozen=True, omit_defaults=True):
    """One place where an AcroForm field shows."""

    page: int
    box: Box
    kind: Literal["text", "checkbox", "radio", "choice", "signature", "button"]
    name: str  # fully qualified
    tooltip: str = ""
    value: str = ""  # of a checkbox or radio button, the name of its on state
    checked: bool = False
    read_only: bool = False


AnnotationKind = Literal[
    "comment",
    "highlight",
    "underline",
    "strikeout",
    "insertion",
    "redaction",
    "drawing",
    "attachment",
    "typed_text",
    "stamp",
]


class Annotation(Struct, frozen=True):
    """Something that was added to a finished page. `text` is what it says; `marked_text` is the words it marks."""

    kind: AnnotationKind
    page: int
    box: Box
    text: str = ""
    marked_text: str = ""
    author: str = ""


class RecognisedWord(Struct, frozen=True, array_like=True, gc=False):
    """Where afpdf's own OCR read a word, and how sure it was, from 0 to 1."""

    box: Box
    confidence: float


class Page(Struct, frozen=True, omit_defaults=True):
    """One page's evidence. `number` counts from 1."""

    number: int
    width_pt: float
    height_pt: float
    status: PageStatus
    rotation: int = 0  # the page's /Rotate, already applied to every box
    label: str = ""
    glyphs: Glyphs = Glyphs()
    styles: tuple[TextStyle, ...] = ()
    rules: tuple[Shape, ...] = ()  # level or upright strokes, sides of stroked rectangles, thin filled rectangles
    fills: tuple[Shape, ...] = ()  # other filled upright rectangles
    drawings: tuple[Shape, ...] = ()  # curves, slanted lines, polygons and shadings
    images: tuple[PlacedImage, ...] = ()
    links: tuple[Link, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    matrix: tuple[float, float, float, float, float, float] | None = None  # from the PDF's user space to these boxes
    annotations: tuple[Annotation, ...] = ()
    skew: float = 0.0  # of a scan's print, in degrees clockwise. Boxes are upright, and hold the skewed print
    words: tuple[RecognisedWord, ...] = ()

    @property
    def is_recognised(self) -> bool:
        """Whether its text, rules, fills and drawings were read from its picture."""
        return self.status in ("text_over_scan", "ocr")


class Mark(Struct, frozen=True, array_like=True, gc=False):
    """A marked-content sequence that a structure element owns."""

    page: int
    mcid: int


class StructElement(Struct, frozen=True, omit_defaults=True):
    """A node of the structure tree. `role` is the standard type after role mapping, such as `P`, `H2` or `TD`.

    A child is a `Mark`, or the index of an element in `Evidence.structure`, always greater than its parent's.
    """

    role: str
    children: tuple[int | Mark, ...] = ()
    alt: str = ""
    actual_text: str | None = None
    row_span: int = 1
    column_span: int = 1
    scope: Literal["", "row", "column", "both"] = ""


class Bookmark(Struct, frozen=True, omit_defaults=True):
    """An entry of the PDF's outline. Top entries have level 1."""

    title: str
    level: int
    page: int | None = None
    y: float | None = None


class Metadata(Struct, frozen=True, omit_defaults=True):
    """The PDF's own description of itself. Dates are ISO 8601; `language` is a BCP 47 tag."""

    title: str = ""
    author: str = ""
    subject: str = ""
    keywords: str = ""
    creator: str = ""
    producer: str = ""
    created: str = ""
    modified: str = ""
    language: str = ""
    pdf_version: str = ""
    encrypted: bool = False
    tagged: bool = False


class Evidence(Struct, frozen=True, omit_defaults=True):
    """Everything the organizer needs. `pages` holds the requested pages in order; `page_count` counts all."""

    page_count: int
    pages: tuple[Page, ...]
    metadata: Metadata = Metadata()
    bookmarks: tuple[Bookmark, ...] = ()
    structure: tuple[StructElement, ...] = ()  # in document order; the first is the root
    widgets: tuple[Widget, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
