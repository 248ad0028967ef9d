"""Reading test documents, and fonts of our own whose glyphs are plain blocks."""

import io
import string
from functools import cache

import pikepdf
import pypdfium2
from fontTools.agl import UV2AGL
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pdfs import Document
from pikepdf import Dictionary, Name
from PIL import Image

from afpdf.engine.document import PdfDocument
from afpdf.model.evidence import GlyphFlag

PRINTABLE = " " + "".join(sorted(string.ascii_letters + string.digits + string.punctuation))
PROSE = "Every quince grown by the old wall keeps for six weeks, as my journal says."


def as_bytes(source):
    return source.to_bytes() if isinstance(source, Document) else source


def evidence_of(source, numbers=None, **options):
    with PdfDocument(as_bytes(source), **options) as pdf:
        return pdf.evidence([pdf.read_page(number)[0] for number in numbers or range(1, pdf.page_count + 1)])


def first_page(source, **options):
    return evidence_of(source, [1], **options).pages[0]


def text_of(page, flag=None):
    """The text that shows, with its spaces, or that which has `flag`."""
    pairs = zip(page.glyphs.text, page.glyphs.columns().flags.tolist(), strict=True)
    chosen = [(letter, bits) for letter, bits in pairs if (bits & flag if flag else not bits & GlyphFlag.HIDDEN)]
    return "".join(" " * bool(bits & GlyphFlag.SPACE_BEFORE) + letter for letter, bits in chosen).strip()


def style_of(page, word):
    return page.styles[page.glyphs.columns().styles[page.glyphs.text.index(word)]]


def codes_of(holder):
    return [diagnostic.code for diagnostic in holder.diagnostics]


def decoded(picture):
    return Image.open(io.BytesIO(picture.data))


def form(doc, operators, resources=None, **entries):
    entries = {"BBox": [0, 0, 612, 792], "Resources": resources or Dictionary()} | entries
    return doc.pdf.make_stream(operators.encode(), Type=Name.XObject, Subtype=Name.Form, **entries)


@cache
def helvetica_block(character):
    """The ink box of a character of Helvetica, in thousandths of an em."""
    doc = Document()
    doc.page(2000, 2000).text(0, 2000, character, size=1000)
    with pypdfium2.PdfDocument(doc.to_bytes()) as pdf:
        return tuple(round(side) for side in next(pdf[0].get_objects()).get_bounds())


def block_program(characters, *, blocks=None, keep=(), features=""):
    """A TrueType font with these characters from glyph 3 on. `keep` names the tables, `cmap` or `post`, that say so."""
    names = [".notdef", ".null", "return", *(UV2AGL.get(ord(c), f"uni{ord(c):04X}") for c in characters)]
    boxes = [None] * 3 + [(blocks or {}).get(c) or (c != " " and helvetica_block(c)) for c in characters]
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict(zip(map(ord, characters), names[3:], strict=True)))
    builder.setupGlyf({name: _block(box) for name, box in zip(names, boxes, strict=True)})
    builder.setupHorizontalMetrics({name: (700, box[0] if box else 0) for name, box in zip(names, boxes, strict=True)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupPost(keepGlyphNames="post" in keep)
    builder.addOpenTypeFeatures(features)
    if "cmap" not in keep:
        del builder.font["cmap"]
    builder.save(program := io.BytesIO())
    return program.getvalue()


def _block(box):
    pen = TTGlyphPen(None)
    if box:
        left, bottom, right, top = box
        pen.moveTo((left, bottom))
        for corner in ((left, top), (right, top), (right, bottom)):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def set_by_glyph(page, text, characters, *, y=100, name="Blocks", claims=None, **program):
    """Set text by glyph number. `claims` gives, for each character, what a ToUnicode map says that it is."""
    pdf = page.document.pdf
    descriptor = Dictionary(FontName=Name("/" + name), Flags=4)
    descriptor.FontFile2 = pdf.make_stream(block_program(characters, **program))
    inner = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType2, BaseFont=Name("/" + name), DW=700)
    inner.FontDescriptor, inner.CIDToGIDMap = descriptor, Name.Identity
    font = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name("/" + name), DescendantFonts=[inner])
    font.Encoding = Name("/Identity-H")
    if claims:
        pairs = (f"<{characters.index(c) + 3:04x}> <{said.encode('utf-16-be').hex()}>" for c, said in claims.items())
        sections = "\n".join(f"1 beginbfchar {pair} endbfchar" for pair in pairs)
        font.ToUnicode = pdf.make_stream(f"begincmap\n{sections}\nendcmap".encode())
    codes = "".join(f"{characters.index(c) + 3:04x}" for c in text)
    page.raw(f"BT {page.resource('Font', font)} 8 Tf 72 {page.height - y} Td <{codes}> Tj ET")


def set_type3(page, codes, glyphs, *, unit=0.001, size=10, claims=None):
    """Set a Type 3 font. `glyphs` maps each code to its name and its block, which is in thousandths of an em."""
    procedures, differences = Dictionary(), []
    for code, (name, (left, bottom, right, top)) in glyphs.items():
        operators = f"700 0 {left} {bottom} {right} {top} d1 {left} {bottom} {right - left} {top - bottom} re f"
        procedures["/" + name] = page.document.pdf.make_stream(operators.encode())
        differences += [code, Name("/" + name)]
    font = Dictionary(Type=Name.Font, Subtype=Name.Type3, FontBBox=[0, -250, 1000, 800], CharProcs=procedures)
    font.FontMatrix, font.Encoding = [unit, 0, 0, unit, 0, 0], Dictionary(Differences=differences)
    font.FirstChar, font.LastChar, font.Widths = 0, 255, [700 * (code in glyphs) for code in range(256)]
    if claims:
        pairs = "".join(f"<{code:02x}><{text.encode('utf-16-be').hex()}>" for code, text in claims.items())
        font.ToUnicode = page.document.pdf.make_stream(f"{len(claims)} beginbfchar {pairs} endbfchar".encode())
    page.raw(f"BT {page.resource('Font', font)} {size} Tf 72 700 Td <{bytes(codes).hex()}> Tj ET")


def edited(data, edit):
    """A PDF after `edit` has been called on each of its dictionaries."""
    with pikepdf.open(io.BytesIO(data)) as pdf:
        for thing in pdf.objects:
            if isinstance(thing, Dictionary):
                edit(thing)
        pdf.save(result := io.BytesIO())
    return result.getvalue()
