import numpy as np
import pytest
from engine_kit import decoded, first_page, form
from pdfs import Document
from pikepdf import Dictionary, Name
from PIL import Image

from afpdf.engine.document import PdfDocument
from afpdf.model.errors import UsageError
from afpdf.model.geometry import Box
from afpdf.model.picture import ImageSpec

BOX = (100, 100, 260, 180)


def shapes(operators):
    doc = Document()
    doc.page().raw(operators)
    return first_page(doc)


def boxes(found):
    return sorted(tuple(shape.box) for shape in found)


def test_each_segment_of_a_path_is_a_rule():
    page = shapes("2 w 100 692 m 200 692 l 100 672 m 200 672 l 200 692 l S")

    assert boxes(page.rules) == [(100, 99, 200, 101), (100, 119, 200, 121), (199, 100, 201, 120)]
    assert not page.fills + page.drawings


@pytest.mark.parametrize(
    ("operators", "counts"),
    [
        ("100 600 100 50 re S", (4, 0, 0)),
        ("100 600 m 200 600 l 200 650 l 100 650 l s", (4, 0, 0)),
        ("100 600 100 50 re B", (4, 1, 0)),
        ("100 600 100 0.5 re 100 620 100 0.5 re 100 640 100 20 re f", (2, 1, 0)),
        ("100 600 100 50 re 101 601 98 48 re f*", (4, 0, 0)),
        ("100 600 m 200 600 l 199 601 l 101 601 l f", (1, 0, 0)),
        ("100 600 m 150 600 l 200 650 l S", (0, 0, 1)),
        ("100 600 m 120 650 180 650 200 600 c f", (0, 0, 1)),
        ("100 600 100 50 re n", (0, 0, 0)),
        ("-200 600 100 50 re f", (0, 0, 0)),
        ("0 0 10 10 re W n 100 600 100 50 re f", (0, 0, 0)),
    ],
)
def test_paths_are_sorted_into_rules_fills_and_drawings(operators, counts):
    page = shapes(operators)

    assert (len(page.rules), len(page.fills), len(page.drawings)) == counts


def test_a_clear_shape_is_left_out():
    doc = Document()
    page = doc.page()
    page.raw(f"{page.resource('ExtGState', Dictionary(ca=0))} gs 100 600 100 50 re f")

    assert first_page(doc).fills == ()


def test_a_shape_in_a_form_is_placed_and_clipped():
    doc = Document()
    page = doc.page()
    inner = form(doc, "1 0 0 rg 0 0 100 20 re f", BBox=[0, 0, 50, 50], Matrix=[2, 0, 0, 2, 0, 0])
    page.raw(f"1 0 0 1 100 600 cm {page.resource('XObject', inner)} Do")
    (fill,) = first_page(doc).fills

    assert (fill.box, fill.rgba) == (Box(100, 152, 200, 192), 0xFF0000FF)


def test_nested_forms_are_read_in_painting_order_and_under_every_clip():
    doc = Document()
    page = doc.page()

    def bar(x):
        return f"{x} 600 10 100 re f"

    inner = form(doc, bar(30))
    first = form(doc, f"{bar(20)} /I Do {bar(40)}", Dictionary(XObject=Dictionary(I=inner)), BBox=[0, 0, 612, 650])
    forms = [page.resource("XObject", one) for one in (first, form(doc, ""), form(doc, bar(60)))]
    page.raw(f"{bar(10)} {forms[0]} Do {bar(50)} {forms[1]} Do {forms[2]} Do {bar(70)}")
    found = [(fill.box.x0, fill.box.height) for fill in first_page(doc).fills]

    assert found == [(10, 100), (20, 50), (30, 50), (40, 50), (50, 100), (60, 100), (70, 100)]


def quarters(mode="RGB"):
    image = Image.new("RGB", (80, 40), "red")
    for corner, colour in (((40, 0), "lime"), ((0, 20), "blue"), ((40, 20), "yellow")):
        image.paste(Image.new("RGB", (40, 20), colour), corner)
    return image.convert(mode)


def test_a_plain_jpeg_passes_through_untouched():
    doc = Document()
    stream = doc.page().image(BOX, quarters(), jpeg=True)
    with PdfDocument(doc.to_bytes()) as pdf:
        (placed,) = pdf.read_page(1)[0].images

        assert (placed.box, placed.width_px, placed.height_px, placed.filters) == (BOX, 80, 40, ("DCTDecode",))
        assert pdf.picture(1, placed.index).data == stream.read_raw_bytes()


def under(operators):
    def draw(page):
        page.raw(operators)
        page.image(BOX, quarters(), jpeg=True)

    return draw


def half_clear(page):
    image = quarters("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 40, 40))
    page.image(BOX, image, jpeg=True)


def on_a_turned_page(page):
    page.obj.Rotate = 90
    page.image(BOX, quarters(), jpeg=True)


LOOKS = {
    "lossless": lambda page: page.image(BOX, quarters()),
    "grey": lambda page: page.image(BOX, quarters("L")),
    "inverted": lambda page: page.image(BOX, quarters(), jpeg=True, Decode=[1, 0] * 3),
    "masked": half_clear,
    "stretched": lambda page: page.image((100, 100, 200, 300), quarters(), jpeg=True),
    "mirrored": under("-1 0 0 1 612 0 cm"),
    "turned": under("0 1 -1 0 792 0 cm"),
    "slanted": under("0.96 0.28 -0.28 0.96 250 0 cm"),
    "cropped": under("150 600 200 70 re W n"),
    "cut round": under("100 612 m 100 720 260 720 260 612 c W n"),
    "page turned": on_a_turned_page,
}


@pytest.mark.parametrize("draw", LOOKS.values(), ids=LOOKS)
def test_a_picture_looks_as_it_does_on_the_page(draw):
    doc = Document()
    draw(doc.page())
    with PdfDocument(doc.to_bytes()) as pdf:
        (placed,) = pdf.read_page(1)[0].images
        picture = decoded(pdf.picture(1, placed.index)).convert("RGBA")
        region = decoded(pdf.render(1, ImageSpec(format="png"), placed.box)).convert("RGB")
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")

    assert picture.width / picture.height == pytest.approx(region.width / region.height, rel=0.06)
    assert np.abs(np.asarray(on_white.resize(region.size), int) - np.asarray(region)).mean() < 12


def test_the_same_image_twice_gives_the_same_bytes():
    doc = Document()
    stream = doc.page().image(BOX, Image.effect_noise((80, 40), 50))
    second = doc.page()
    with second.clipped((33.4, 300.2, 353.2, 460)):
        second.image((33.3, 300.1, 353.3, 460.1), stream)
    with PdfDocument(doc.to_bytes()) as pdf:
        assert pdf.picture(1, 0) == pdf.picture(2, 0)


@pytest.mark.parametrize(
    ("image", "size"), [(None, (2000, 1000)), (ImageSpec(), (666, 333)), (ImageSpec(300), (2000, 1000))]
)
def test_a_figure_far_finer_than_print_is_reduced(image, size):
    doc = Document()
    doc.page().image(BOX, quarters("RGB").resize((2000, 1000), Image.Resampling.NEAREST))
    with PdfDocument(doc.to_bytes()) as pdf:
        assert decoded(pdf.picture(1, 0, image)).size == size


def test_a_page_looks_the_same_after_its_picture_was_taken_and_a_cut_is_a_part_of_it():
    doc = Document()
    page = doc.page()
    page.image(BOX, quarters("RGB"))
    page.text(110, 200, "Pear", color=(1, 0, 0))
    png = ImageSpec(format="png")
    with PdfDocument(doc.to_bytes()) as pdf:
        whole = pdf.read_page(1, png)[1]
    with PdfDocument(doc.to_bytes()) as pdf:
        pdf.read_page(1, figures_follow=True)
        pdf.picture(1, 0)
        assert pdf.render(1, png) == whole
        part = decoded(pdf.cut(1, png, Box(90, 90, 200, 210)))
    assert part.tobytes() == decoded(whole).crop((180, 180, 400, 420)).tobytes()


@pytest.mark.parametrize(("look", "mode"), [(None, "L"), (b"1 0 0 rg 0 0 9 9 re f", "P")])
def test_a_link_adds_colour_only_by_its_appearance(look, mode):
    doc = Document()
    page = doc.page()
    page.text(72, 300, "Pear")
    link = page.annotation(BOX, "Link", C=[1, 0, 0], Border=[0, 0, 2])
    if look:
        link.AP = Dictionary(N=doc.pdf.make_stream(look, Subtype=Name.Form, BBox=[0, 0, 9, 9]))
    with PdfDocument(doc.to_bytes()) as pdf:
        assert decoded(pdf.read_page(1, ImageSpec())[1]).mode == decoded(pdf.render(1, ImageSpec())).mode == mode


@pytest.mark.parametrize("color", [(0, 0, 0), (1, 0, 0)])
@pytest.mark.parametrize(("format", "coloured"), [("auto", "P"), ("png", "RGB"), ("jpeg", "RGB")])
def test_a_page_image_has_colour_only_where_the_page_does(color, format, coloured):
    doc = Document()
    page = doc.page()
    page.image(BOX, quarters("L").convert("RGB"))
    page.text(72, 300, "Pear", color=color)
    with PdfDocument(doc.to_bytes()) as pdf:
        image = decoded(pdf.read_page(1, ImageSpec(format=format))[1])

    assert (image.size, image.mode) == ((1224, 1584), coloured if any(color) else "L")


@pytest.mark.parametrize("rotation", [0, 90])
def test_small_colour_is_kept_wherever_it_lies(rotation):
    doc = Document()
    page = doc.page(Rotate=rotation)
    page.text(72, 40, "Ångström", size=30, color=(1, 0, 0))
    page.text(72, 200, "Pears ripen off the tree.")
    page.text(300, 500, ".", color=(0, 0, 1))
    page.line(72, 791, 200, 791, color=(0, 0.6, 0))
    page.image((400, 600, 410, 605), quarters("RGB"))
    with PdfDocument(doc.to_bytes()) as pdf:
        indexed, exact = decoded(pdf.read_page(1, ImageSpec())[1]), decoded(pdf.render(1, ImageSpec(format="png")))

    assert indexed.mode == "P"
    assert np.abs(np.asarray(indexed.convert("RGB"), int) - np.asarray(exact)).max() <= 15


def test_form_values_are_drawn():
    doc = Document()
    page = doc.page()
    field = page.annotation(BOX, "Widget", FT=Name.Tx, T="name", V="Quince", DA=f"{page.font()} 30 Tf 0 g", F=4)
    doc.pdf.Root.AcroForm = Dictionary(Fields=[field], DR=page.obj.Resources)
    with PdfDocument(doc.to_bytes()) as pdf:
        assert decoded(pdf.render(1, ImageSpec(), Box(*BOX))).convert("L").getextrema()[0] < 50


def test_a_box_off_the_page_is_refused():
    doc = Document()
    doc.page()
    with PdfDocument(doc.to_bytes()) as pdf, pytest.raises(UsageError, match="outside page 1"):
        pdf.render(1, ImageSpec(), Box(700, 0, 800, 100))
