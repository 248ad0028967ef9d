"""Draw small test PDFs. Coordinates are points from the top left, and the `y` of text is its baseline.

doc = Document()
page = doc.page()
with page.tagged("H1"):
    page.text(72, 80, "Orchards", size=16, font="Helvetica-Bold")
y = page.paragraph(72, 110, "Pears ripen late. " * 20, width=220, indent=12, justify=True)
data = doc.to_bytes()
"""

import ctypes
import io
import math
import unicodedata
from contextlib import contextmanager
from functools import cache

import pikepdf
import pypdfium2
import pypdfium2.raw as pdfium
from pikepdf import Array, Dictionary, Name

BLACK = (0, 0, 0)
WHITE = (1, 1, 1)
# Codes that paint a visible glyph in WinAnsi, lent to other characters by `Page.unicode_text`.
LENT_CODES = [*range(33, 127), *range(174, 256)]


@cache
def _advances(font):
    """Advance of each WinAnsi character of a base-14 font, in ems."""
    with pypdfium2.PdfDocument.new() as document:
        handle = pdfium.FPDFText_LoadStandardFont(document, font.encode())
        advances, width = {}, ctypes.c_float()
        for character in bytes(range(32, 256)).decode("cp1252", "ignore"):
            pdfium.FPDFFont_GetGlyphWidth(handle, ord(character), 1000, width)
            advances[character] = width.value / 1000
        pdfium.FPDFFont_Close(handle)
    return advances


def width_of(text, size=10, font="Helvetica"):
    """The width of `text` as `Page.text` sets it."""
    return size * sum(_advances(font)[character] for character in text)


def wrap(text, width, *, size=10, font="Helvetica", indent=0):
    """Break `text` into lines at spaces. A newline forces a break."""
    lines = []
    for piece in text.split("\n"):
        lines.append("")
        for word in piece.split():
            longer = f"{lines[-1]} {word}".lstrip()
            if lines[-1] and width_of(longer, size, font) > width - (indent if len(lines) == 1 else 0):
                lines.append(word)
            else:
                lines[-1] = longer
    return lines


def _numbers(*values):
    return " ".join(f"{value:.4f}" for value in values)


class Document:
    """A PDF under construction. `pdf` is the pikepdf object, for whatever the kit does not draw."""

    def __init__(self):
        self.pdf = pikepdf.new()
        self.pages = []
        self.open_elements = []

    def page(self, width=612, height=792, **entries):
        """Add a page. `entries` go into its dictionary, as in `Rotate=90`."""
        self.pages.append(Page(self, width, height, entries))
        return self.pages[-1]

    @contextmanager
    def element(self, role, **entries):
        """A structure element around those made inside, as in `element("TD", A={"/O": Name.Table, "/ColSpan": 2})`."""
        if not self.open_elements:
            self._start_structure()
        parent = self.open_elements[-1]
        node = self.pdf.make_indirect(Dictionary(Type=Name.StructElem, S=Name("/" + role), P=parent, K=[], **entries))
        parent.K.append(node)
        self.open_elements.append(node)
        yield node
        self.open_elements.pop()

    def _start_structure(self):
        root = self.pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot, K=[]))
        self.pdf.Root.StructTreeRoot = root
        self.pdf.Root.MarkInfo = Dictionary(Marked=True)
        self.open_elements.append(root)

    def to_bytes(self, **save_options):
        """The finished file. `save_options` go to `pikepdf.Pdf.save`, as in `encryption=...`."""
        parents = []
        for number, page in enumerate(self.pages):
            page.obj.Contents = self.pdf.make_stream("\n".join(page.operators).encode("latin-1"))
            if page.owners:
                page.obj.StructParents = number
                parents += [number, Array(page.owners)]
        if parents:
            self.pdf.Root.StructTreeRoot.ParentTree = Dictionary(Nums=parents)
        stream = io.BytesIO()
        self.pdf.save(stream, **({"deterministic_id": "encryption" not in save_options} | save_options))
        return stream.getvalue()


class Page:
    """One page. Colours are RGB from 0 to 1; boxes are (left, top, right, bottom). `obj` is its dictionary."""

    def __init__(self, document, width, height, entries):
        self.document, self.width, self.height = document, width, height
        self.obj = document.pdf.add_blank_page(page_size=(width, height)).obj
        self.operators = []
        self.owners = []
        self._fonts = {}
        for key, value in entries.items():
            self.obj["/" + key] = value

    def raw(self, operators):
        """Append content operators, in the PDF's own bottom-left coordinates."""
        self.operators.append(operators)

    def resource(self, category, value):
        """Register a resource such as an `XObject` or `ExtGState`, and return its name for `raw`."""
        if "/" + category not in self.obj.Resources:
            self.obj.Resources["/" + category] = Dictionary()
        known = self.obj.Resources["/" + category]
        name = f"/{category[0]}{len(known) + 1}"
        known[name] = self.document.pdf.make_indirect(value)
        return name

    def font(self, font="Helvetica"):
        """The resource name of a base-14 font."""
        if font not in self._fonts:
            self._fonts[font] = self.resource("Font", _simple_font(font))
        return self._fonts[font]

    def text(self, x, y, text, *, size=10, font="Helvetica", word_spacing=0, **look):
        """Set WinAnsi text and return the x of its end. `look` is `color`, `angle` (clockwise) and render `mode`."""
        self._show(x, y, text.encode("cp1252"), f"{self.font(font)} {size} Tf {word_spacing:.4f} Tw", **look)
        return x + width_of(text, size, font) + word_spacing * text.count(" ")

    def unicode_text(self, x, y, text, *, size=10, font="Helvetica", **look):
        """Set any characters from left to right, and return the x of the end. The glyphs painted are stand-ins.

        East Asian wide characters advance one em, combining marks none, and the rest half an em.
        `text` may be a list of strings, one per glyph, to map a glyph to several characters.
        """
        codes = dict(zip(sorted(set(text) - {" "}), LENT_CODES, strict=False)) | {" ": 32}
        widths = [500] * 256
        for glyph, code in codes.items():
            wide = unicodedata.east_asian_width(glyph[0]) in "WF"
            widths[code] = 0 if unicodedata.combining(glyph[0]) else 1000 if wide else 500
        mapped = _simple_font(font, FirstChar=0, LastChar=255, Widths=widths)
        mapped.ToUnicode = self.document.pdf.make_stream(_to_unicode(codes))
        shown = bytes(codes[glyph] for glyph in text)
        self._show(x, y, shown, f"{self.resource('Font', mapped)} {size} Tf", **look)
        return x + size * sum(widths[code] for code in shown) / 1000

    def _show(self, x, y, codes, state, color=BLACK, angle=0, mode=0):
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        matrix = _numbers(cos, -sin, sin, cos, x, self.height - y)
        self.raw(f"q {_numbers(*color)} rg BT {state} {mode} Tr {matrix} Tm <{codes.hex()}> Tj ET Q")

    def paragraph(self, x, y, text, *, width=468, size=10, font="Helvetica", leading=None, indent=0, justify=False):
        """Set wrapped text and return the baseline of the line after it. A negative `indent` hangs left of `x`."""
        lines = wrap(text, width, size=size, font=font, indent=indent)
        for number, line in enumerate(lines):
            inset = 0 if number else indent
            stretch = justify and number < len(lines) - 1 and " " in line
            spacing = (width - inset - width_of(line, size, font)) / line.count(" ") if stretch else 0
            self.text(x + inset, y, line, size=size, font=font, word_spacing=spacing)
            y += leading or 1.2 * size
        return y

    def line(self, x0, y0, x1, y1, *, width=0.5, color=BLACK):
        start, end = _numbers(x0, self.height - y0), _numbers(x1, self.height - y1)
        self.raw(f"q {_numbers(*color)} RG {width} w {start} m {end} l S Q")

    def rect(self, box, *, fill=None, stroke=None, width=0.5):
        """A rectangle, outlined in black unless a `fill` or `stroke` colour is given."""
        paint = "B" if fill and stroke else "f" if fill else "S"
        colors = f"{_numbers(*fill or BLACK)} rg {_numbers(*stroke or BLACK)} RG"
        self.raw(f"q {colors} {width} w {self._rectangle(box)} re {paint} Q")

    def grid(self, xs, ys, **pen):
        """Rule a table whose column edges are `xs` and row edges `ys`."""
        for x in xs:
            self.line(x, ys[0], x, ys[-1], **pen)
        for y in ys:
            self.line(xs[0], y, xs[-1], y, **pen)

    def image(self, box, image, *, jpeg=False, **entries):
        """Place a Pillow image (L, RGB or RGBA) or an image stream, and return the stream for reuse."""
        stream = image if isinstance(image, pikepdf.Stream) else self._image_stream(image, jpeg, entries)
        x0, y0, x1, y1 = box
        matrix = _numbers(x1 - x0, 0, 0, y1 - y0, x0, self.height - y1)
        self.raw(f"q {matrix} cm {self.resource('XObject', stream)} Do Q")
        return stream

    def _image_stream(self, image, jpeg, entries):
        if image.mode == "RGBA":
            entries = {"SMask": self._image_stream(image.getchannel("A"), False, {})} | entries
            image = image.convert("RGB")
        data = image.tobytes()
        if jpeg:
            image.save(encoded := io.BytesIO(), "JPEG")
            data, entries = encoded.getvalue(), {"Filter": Name.DCTDecode} | entries
        space = Name.DeviceGray if image.mode == "L" else Name.DeviceRGB
        shape = {"Width": image.width, "Height": image.height, "BitsPerComponent": 8, "ColorSpace": space}
        return self.document.pdf.make_stream(data, Type=Name.XObject, Subtype=Name.Image, **(shape | entries))

    def annotation(self, box, subtype, **entries):
        x0, y0, x1, y1 = box
        rect = [x0, self.height - y1, x1, self.height - y0]
        annotation = Dictionary(Type=Name.Annot, Subtype=Name("/" + subtype), Rect=rect, P=self.obj, **entries)
        annotation = self.document.pdf.make_indirect(annotation)
        self.obj.Annots = [*self.obj.get("/Annots", []), annotation]
        return annotation

    def link(self, box, target):
        """Link a box to a URI or to another `Page`."""
        if isinstance(target, Page):
            return self.annotation(box, "Link", Border=[0, 0, 0], Dest=[target.obj, Name.Fit])
        return self.annotation(box, "Link", Border=[0, 0, 0], A=Dictionary(S=Name.URI, URI=target))

    @contextmanager
    def clipped(self, box):
        self.raw(f"q {self._rectangle(box)} re W n")
        yield
        self.raw("Q")

    @contextmanager
    def marked(self, tag, properties=""):
        """Marked content outside the structure tree, as in `marked("Span", "<</ActualText (fi)>>")`."""
        self.raw(f"/{tag} {properties} BDC" if properties else f"/{tag} BMC")
        yield
        self.raw("EMC")

    @contextmanager
    def content(self):
        """Give what is drawn inside to the innermost open `Document.element`."""
        owner, mcid = self.document.open_elements[-1], len(self.owners)
        self.owners.append(owner)
        if "/Pg" not in owner:
            owner.Pg = self.obj
        same_page = owner.Pg.objgen == self.obj.objgen
        owner.K.append(mcid if same_page else Dictionary(Type=Name.MCR, Pg=self.obj, MCID=mcid))
        with self.marked(str(owner.S)[1:], f"<</MCID {mcid}>>"):
            yield

    @contextmanager
    def tagged(self, role, **entries):
        """A structure element that owns what is drawn inside."""
        with self.document.element(role, **entries) as node, self.content():
            yield node

    def _rectangle(self, box):
        x0, y0, x1, y1 = box
        return _numbers(x0, self.height - y1, x1 - x0, y1 - y0)


def _simple_font(font, **entries):
    return Dictionary(
        Type=Name.Font, Subtype=Name.Type1, BaseFont=Name("/" + font), Encoding=Name.WinAnsiEncoding, **entries
    )


def _to_unicode(codes):
    pairs = "\n".join(
        f"1 beginbfchar <{code:02x}> <{glyph.encode('utf-16-be').hex()}> endbfchar" for glyph, code in codes.items()
    )
    return (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapType 2 def\n"
        f"1 begincodespacerange <00> <ff> endcodespacerange\n{pairs}\n"
        "endcmap CMapName currentdict /CMap defineresource pop end end"
    ).encode()
