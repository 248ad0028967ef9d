"""Export our own documents and compare what Docling reads with what their sources say."""

import io
import re
import unicodedata
from functools import cache
from pathlib import Path

import archives
import pikepdf
import pypdfium2
import pytest
from PIL import Image, ImageStat

import afpdf

ROOT = Path(__file__).parents[2]
PDFS = ROOT / "groundtruth" / "pdf"
NAMES = sorted(path.stem for path in PDFS.glob("*.pdf"))
HANDBOOKS = ["handbook", "handbook-tagged"]


@cache
def exported(name):
    return afpdf.to_doclang(PDFS / f"{name}.pdf")


@cache
def loaded(name):
    return archives.load(exported(name))


def expected(name):
    """The lines for the body, and those for furniture."""
    text = (ROOT / "groundtruth" / "expected" / f"{name.removesuffix('-tagged')}.txt").read_text(encoding="utf-8")
    body, _, furniture = text.partition("\n\n")
    return body.splitlines(), furniture.splitlines()


def comparable(lines):
    """Lines without the differences that groundtruth/README.md leaves open."""
    notes = [re.sub(r": (\d+) ?", r": \1 ", line, count=1) for line in lines if line.startswith("footnote")]
    others = [line for line in lines if not line.startswith("footnote")]
    return [letters_of_formula(line) if line.startswith("formula") else line for line in others] + notes


def letters_of_formula(line):
    return unicodedata.normalize("NFKC", line).replace(" ", "")


def words_by_page(lines):
    found = (re.fullmatch(r"\w+ @(\d+): (.*)", line) for line in lines)
    return sorted((int(match[1]), word) for match in found for word in match[2].split())


def letters(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))


@pytest.mark.parametrize("name", NAMES)
def test_the_body_is_what_was_meant(name):
    assert comparable(archives.outline(loaded(name))) == comparable(expected(name)[0])


@pytest.mark.parametrize("name", NAMES)
def test_the_furniture_is_what_was_meant(name):
    assert words_by_page(archives.furniture(loaded(name))) == words_by_page(expected(name)[1])


@pytest.mark.parametrize("name", NAMES)
def test_the_archive_is_valid_and_holds_every_page_and_the_source(name):
    archives.validate(exported(name))
    source = (PDFS / f"{name}.pdf").read_bytes()
    assert archives.parts(exported(name))["source.pdf"] == source
    with pypdfium2.PdfDocument(source) as pdf:
        sizes = [page.get_size() for page in pdf]
    for page, (width, height) in zip(loaded(name).pages.values(), sizes, strict=True):
        assert page.image.size.as_tuple() == pytest.approx((2 * width, 2 * height), abs=1)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "form"])
def test_the_boxes_of_a_block_hold_its_text_and_no_other(name):
    document = loaded(name)
    kinds = ("title", "section_header", "text", "caption", "footnote", "code")
    blocks = [item for item in document.texts if item.prov and item.label in kinds]
    located = [(archives.text_of(document, item), [(p.page_no, p.bbox) for p in item.prov]) for item in blocks]
    for table in (table for table in document.tables if len(table.prov) == 1 and table.label == "table"):
        located += [(c.text, [(table.prov[0].page_no, c.bbox)]) for c in table.data.table_cells if c.text]
    assert located
    with pypdfium2.PdfDocument(PDFS / f"{name}.pdf") as pdf:
        glyphs = [glyph_centres(page, document.pages[1].size) for page in pdf]
    for text, boxes in located:
        inside = [c for page, b in boxes for c, x, y in glyphs[page - 1] if b.l <= x <= b.r and b.t <= y <= b.b]
        assert letters("".join(inside)) == letters(text)


def glyph_centres(page, grid):
    """Each character with its centre on the archive's grid, straight from PDFium."""
    (width, height), text = page.get_size(), page.get_textpage()
    boxes = ((text.get_text_range(index, 1), *text.get_charbox(index)) for index in range(text.count_chars()))
    return [
        (character, (left + right) / 2 * grid.width / width, (1 - (top + bottom) / 2 / height) * grid.height)
        for character, left, bottom, right, top in boxes
    ]


@pytest.mark.parametrize("name", HANDBOOKS)
def test_styles_and_links(name):
    document = loaded(name)
    runs = {item.text: item for item in document.texts if item.formatting or item.hyperlink}
    assert runs["with both hands"].formatting.bold
    assert runs["gently"].formatting.italic
    assert runs["never"].formatting.underline
    assert runs["six"].formatting.strikethrough
    assert str(runs["shed page"].hyperlink) == "https://example.org/rota?week=1&shed=2"
    assert not archives.xpath(exported(name), "//d:href[starts-with(@uri, '#')][not(ancestor::d:index)]")
    assert archives.xpath(exported(name), "//d:superscript/text() | //d:subscript/text()") == ["³", "2"]


@pytest.mark.parametrize("name", ["orchard", "orchard-tagged", "regulation", "regulation-tagged"])
def test_the_call_points_at_its_footnote(name):
    [call] = archives.xpath(exported(name), "//d:text[d:xref]")
    assert "".join(call.itertext()) == "¹"
    assert [call[0].get("thread_id")] == archives.xpath(exported(name), "//d:footnote/d:thread/@thread_id")


@pytest.mark.parametrize("name", HANDBOOKS)
def test_a_jpeg_is_stored_once_and_untouched_and_a_masked_picture_looks_as_on_the_page(name):
    pear, stamp, again = archives.xpath(exported(name), "//d:src/@uri")
    parts = archives.parts(exported(name))
    with pikepdf.open(PDFS / f"{name}.pdf") as pdf:
        jpegs = [
            o.read_raw_bytes()
            for o in pdf.objects
            if isinstance(o, pikepdf.Stream) and o.get("/Filter") == "/DCTDecode"
        ]
    assert pear == again
    assert parts[pear] in jpegs
    ring = Image.open(io.BytesIO(parts[stamp])).convert("RGBA")
    shown = Image.alpha_composite(Image.new("RGBA", ring.size, "white"), ring)
    assert min(shown.getpixel((ring.width // 2, ring.height // 2))) > 240
    assert shown.getpixel((ring.width // 2, ring.height // 10))[:3] == pytest.approx((200, 30, 30), abs=20)


def test_tags_give_alternative_text():
    descriptions = archives.xpath(exported("handbook-tagged"), "//d:description/text()")
    assert descriptions == ["A green pear", "A red ring", "A green pear"]


def test_a_chart_is_rendered_in_colour():
    document = loaded("orchard")
    red, green, blue = ImageStat.Stat(document.pictures[0].image.pil_image.convert("RGB")).mean
    assert green > red > blue


def test_form_values_are_drawn_on_the_page_image():
    page = loaded("form").pages[1].image.pil_image.convert("L")
    name, phone = (page.crop((270, top, 500, top + 24)).getextrema()[0] for top in (260, 316))
    assert name < 100 and phone > 200


def test_a_scan_without_text_is_a_picture_of_the_page():
    archive = exported("scan")
    assert archives.xpath(archive, "//afpdf:page/@status") == ["scanned", "text_over_scan"]
    assert archives.xpath(archive, "//d:picture/d:label/@value") == ["full_page_image"]
    assert loaded("scan").pictures[0].prov[0].bbox.as_tuple() == (0, 0, 299, 199)


@pytest.mark.parametrize("name", ["orchard.pdf", "regulation.pdf"])
def test_the_examples_are_copies(name):
    assert (ROOT / "examples" / name).read_bytes() == (PDFS / name).read_bytes()


@pytest.mark.parametrize("name", NAMES)
def test_lines_that_show_no_sign_of_a_break_would_score_none(name, monkeypatch):
    result = afpdf.extract(PDFS / f"{name}.pdf")
    monkeypatch.setattr("afpdf.organizer.paragraphs.breaks.Breaks.wrapped", lambda *_: [])
    assert afpdf.organize(result.basic) == result.article
