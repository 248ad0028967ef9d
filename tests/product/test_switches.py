"""Each switch changes the result in the way it says."""

import io
import zipfile

import pytest
from pdfs import Document
from PIL import Image
from product_kit import noise, text_pdf

import afpdf

PROSE = "the pickers move along the rows before noon and carry each full basket to the cart by the gate and "


@pytest.fixture(scope="module")
def pdf():
    document = Document()
    pages = [document.page() for _ in range(3)]
    for number, page in enumerate(pages, 1):
        page.text(72, 40, "Orchard gazette", size=8)
        page.text(300, 760, str(number), size=8)
    first, second, third = pages
    first.paragraph(72, 100, "In autumn " + PROSE * 3 + "go home.", justify=True)
    for row, item in enumerate(["Prune in winter.", "Thin in spring.", "Pick in autumn."]):
        first.text(80, 170 + 14 * row, f"{row + 1}.")
        first.text(96, 170 + 14 * row, item)
    first.grid([72, 200, 330], [240, 260, 280, 300])
    for row, cells in enumerate([("Fruit", "Crates"), ("Pear", "12"), ("Plum", "31")]):
        for column, text in enumerate(cells):
            first.text(78 + 128 * column, 254 + 20 * row, text)
    first.image((150, 340, 450, 560), noise(1))
    first.text(72, 600, "Unseen words", mode=3)
    second.paragraph(72, 100, "At first " + PROSE * 2 + "rest.", justify=True)
    line = "the pickers move along the rows before noon and carry each full basket to the cart by the gate and then"
    for y in range(150, 720, 12):
        second.text(72, y, line)
    third.paragraph(72, 100, "they " + PROSE * 2 + "sleep.", justify=True)
    return document.to_bytes()


def kinds(article, kind):
    return sum(type(block).__name__ == kind for block in article.blocks)


@pytest.mark.parametrize(
    ("switch", "value", "holds"),
    [
        ("remove_furniture", False, lambda article: "Orchard gazette" not in article.text()),
        ("remove_hidden", False, lambda article: "Unseen" not in article.text()),
        ("merge_paragraphs", False, lambda article: kinds(article, "Paragraph") < 10),
        ("join_pages", False, lambda article: any(block.pages == [2, 3] for block in article.blocks)),
        ("place_images", False, lambda article: kinds(article, "Figure") == 1),
        ("lists", False, lambda article: kinds(article, "ListBlock") == 1),
        ("tables", False, lambda article: kinds(article, "Table") == 1),
        ("pages_with_tables", [2], lambda article: kinds(article, "Table") == 1),
    ],
)
def test_a_processing_switch(pdf, switch, value, holds):
    assert holds(afpdf.extract(pdf).article)
    changed = afpdf.extract(pdf, {f"processing.{switch}": value}).article
    assert not holds(changed)
    assert "Plum" in changed.text() and "Thin in spring." in changed.text()


def test_tags_decide_unless_switched_off():
    document = Document()
    page = document.page()
    for top, role, text in [(100, "P", PROSE * 3), (160, "H1", "We rest, and then go on."), (190, "P", PROSE * 3)]:
        with page.tagged(role):
            page.paragraph(72, top, text)
    evidence = afpdf.extract(document.to_bytes()).basic

    assert afpdf.organize(evidence).sections()[-1].title == "We rest, and then go on."
    assert afpdf.organize(evidence, afpdf.Processing(use_tags=False)).sections()[-1].title == ""


@pytest.mark.parametrize(
    ("keywords", "element"),
    [({"lists": False}, b"<list"), ({"tables": False}, b"<table"), ({"pages_with_tables": {2}}, b"<table")],
)
def test_the_keywords_of_to_doclang(pdf, keywords, element):
    def markup(**keywords):
        return zipfile.ZipFile(io.BytesIO(afpdf.to_doclang_bytes(pdf, pages=1, **keywords))).read("document.xml")

    assert element in markup() and element not in markup(**keywords)


def archive(options):
    return zipfile.ZipFile(io.BytesIO(afpdf.to_doclang_bytes(text_pdf("Apples."), options)))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"images.format": "png"}, [("PNG", (1224, 1584))]),
        ({"images.format": "jpeg", "images.dpi": 72}, [("JPEG", (612, 792))]),
        ({"doclang.page_images": False}, []),
    ],
)
def test_page_image_switches(options, expected):
    parts = archive(options)
    images = [Image.open(parts.open(name)) for name in parts.namelist() if name.startswith("pages/")]
    assert [(image.format, image.size) for image in images] == expected


def test_the_declared_version():
    assert b'version="0.10"' in archive({}).read("document.xml")
    assert b'version="0.9"' in archive({"doclang.version": "0.9"}).read("document.xml")
