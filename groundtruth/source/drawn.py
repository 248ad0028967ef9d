"""The documents and pictures that are drawn rather than typeset: a form, a scan, and the handbook's two images."""

import io

import pypdfium2
from pdfs import Document
from pikepdf import Dictionary, Name
from PIL import Image, ImageDraw

READ_ONLY, RADIO, COMBO = 1, 1 << 15, 1 << 17  # field flags


def pictures():
    pear = Image.new("RGB", (240, 180), (235, 228, 205))
    draw = ImageDraw.Draw(pear)
    draw.ellipse((75, 70, 165, 165), (140, 170, 60))
    draw.ellipse((97, 30, 143, 105), (140, 170, 60))
    draw.line((120, 32, 128, 12), (90, 60, 30), 4)
    stamp = Image.new("RGBA", (120, 120))
    ImageDraw.Draw(stamp).ellipse((6, 6, 114, 114), outline=(200, 30, 30, 255), width=14)
    return {"pear.jpg": pear, "stamp.png": stamp}


def form():
    """Filled, empty and read-only text fields, a choice, two checkboxes and a pair of radio buttons."""
    document = Document()
    page = document.page(420, 420)
    page.text(50, 60, "Picker Registration", size=18, font="Helvetica-Bold")
    page.paragraph(50, 90, "Fill in this card before your first day and hand it to the clerk at the shed.", width=320)
    fields = [
        _text_field(page, 140, "Full name", "name", V="North Crew"),
        _text_field(page, 168, "Telephone", "phone"),
        _text_field(page, 196, "Card number", "card", V="0042", Ff=READ_ONLY),
        _text_field(page, 224, "Terrace", "terrace", FT=Name.Ch, Ff=COMBO, Opt=["Top", "Foot"], V="Foot"),
        _button(page, 256, "I have my own ladder", "Yes", on=True, FT=Name.Btn, T="ladder", V=Name.Yes),
        _button(page, 280, "I need a bed", "Yes", on=False, FT=Name.Btn, T="bed", V=Name.Off),
    ]
    shift = document.pdf.make_indirect(Dictionary(FT=Name.Btn, Ff=RADIO, T="shift", TU="Shift", V=Name.Evening))
    shift.Kids = [
        _button(page, 312, "Morning", "Morning", on=False, Parent=shift),
        _button(page, 336, "Evening", "Evening", on=True, Parent=shift),
    ]
    fonts = Dictionary(Font=Dictionary(Helv=page.obj.Resources.Font[page.font()]))
    document.pdf.Root.AcroForm = Dictionary(Fields=[*fields, shift], DA="/Helv 10 Tf 0 g", DR=fonts)
    return document.to_bytes()


def _text_field(page, y, label, name, **entries):
    page.text(50, y, label)
    box = (130, y - 13, 370, y + 5)
    page.rect(box)
    field = page.annotation(box, "Widget", F=4, T=name, **({"FT": Name.Tx} | entries))
    field.AP = Dictionary(N=_appearance(page, 240, 18, f"BT {page.font()} 10 Tf 3 5 Td ({entries.get('V', '')}) Tj ET"))
    return field


def _button(page, y, label, state, *, on, **entries):
    page.text(70, y, label)
    frame = "0.5 w 0.5 0.5 11 11 re S"
    looks = {f"/{state}": _appearance(page, 12, 12, f"{frame} 3 3 6 6 re f"), "/Off": _appearance(page, 12, 12, frame)}
    shown = Name(f"/{state}") if on else Name.Off
    return page.annotation((50, y - 10, 62, y + 2), "Widget", F=4, AS=shown, AP={"/N": looks}, **entries)


def _appearance(page, width, height, operators):
    resources = Dictionary(Font=page.obj.Resources.Font)
    return page.document.pdf.make_stream(
        operators.encode(), Type=Name.XObject, Subtype=Name.Form, BBox=[0, 0, width, height], Resources=resources
    )


def scan():
    """A letter of two scanned pages. Only the second has a text layer, invisible as OCR leaves it."""
    pages = [
        ["The weir was repaired on Monday and the", "stream is back at its usual height."],
        ["Please tell the holders on the lower terraces", "that they may draw water again."],
    ]
    document = Document()
    for number, lines in enumerate(pages):
        page = document.page(300, 200)
        page.image((0, 0, 300, 200), _photographed(lines), jpeg=True)
        if number:
            _type(page, lines, mode=3)
    return document.to_bytes()


def _type(page, lines, mode=0):
    for row, line in enumerate(lines):
        page.text(40, 80 + 15 * row, line, size=12, font="Times-Roman", mode=mode)


def _photographed(lines):
    original = Document()
    page = original.page(300, 200)
    page.rect((0, 0, 300, 200), fill=(0.95, 0.95, 0.95))
    _type(page, lines)
    with pypdfium2.PdfDocument(io.BytesIO(original.to_bytes())) as pdf:
        return pdf[0].render(scale=2).to_pil().convert("L")
