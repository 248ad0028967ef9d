import io
import subprocess
import sys
import zipfile

import pikepdf
import pytest
from pdfs import Document
from PIL import Image
from product_kit import ORCHARD, noise, saved, text_pdf

import afpdf


def parts(archive):
    return zipfile.ZipFile(io.BytesIO(archive)).namelist()


def test_every_kind_of_source_and_every_entry_point_gives_the_same_result():
    options = afpdf.Options(extract=afpdf.Extract(image_mode="both"))
    expected = afpdf.extract(ORCHARD, options)
    data = ORCHARD.read_bytes()

    assert expected.images and expected.article.blocks
    assert expected.page_count == len(expected.pages) == len(expected.basic.pages)
    assert afpdf.extract(data, {"extract.image_mode": "both"}) == expected
    assert afpdf.extract(io.BytesIO(data), {"extract": {"image_mode": "both"}}) == expected
    assert afpdf.extract_in_process(str(ORCHARD), options) == expected
    assert afpdf.IsolatedParser().parse(bytearray(data), options) == expected


def test_an_archive_has_the_same_bytes_with_any_number_of_workers():
    with pikepdf.open(ORCHARD) as pdf:
        pdf.pages.extend(list(pdf.pages) * (12 // len(pdf.pages)))
        pdf.save(long := io.BytesIO())
    assert len({afpdf.to_doclang_bytes(long.getvalue(), {"workers": workers}) for workers in (1, 2, 3)}) == 1


def test_illustrated_and_plain_pages_give_the_same_archive_with_any_number_of_workers():
    document = Document()
    for number in range(20):
        page = document.page(300, 300)
        page.text(30, 40 + number, "Apples keep best in a cool, dark and airy store.")
        if number % 2:
            page.image((30, 80, 140, 200 + number), noise(number))
            if number % 4 == 1:
                page.image((140, 80, 250, 200 + number), noise(number + 1))
    (archive,) = {afpdf.to_doclang_bytes(document.to_bytes(deterministic_id=True), {"workers": n}) for n in (1, 2, 3)}

    names = parts(archive)
    assert {f"pages/{number}" for number in range(1, 21)} < {name[:-4] for name in names}
    assert sum(name.startswith("assets/") for name in names) == 10


def test_a_path_and_its_bytes_give_the_same_archive():
    assert afpdf.to_doclang(ORCHARD) == afpdf.to_doclang_bytes(ORCHARD.read_bytes(), name=ORCHARD.name)


def test_a_relative_path_is_read_from_the_current_folder(tmp_path, monkeypatch):
    afpdf.extract(text_pdf("The template starts elsewhere"))
    saved(tmp_path / "a.pdf", text_pdf("Here"))
    monkeypatch.chdir(tmp_path)
    assert afpdf.extract_text("a.pdf") == "Here"


def test_text_has_markers_between_pages_and_none_for_one_page():
    assert afpdf.extract_text(text_pdf("Apples.")) == "Apples."
    assert afpdf.extract_text(text_pdf("Apples.", "", "Pears.")) == "Apples.\n\n[page 3]\n\nPears."


def test_a_page_with_only_a_header_is_not_said_to_lack_text():
    document = Document()
    document.page().text(300, 770, "Page 12", size=8)
    assert afpdf.extract_text(document.to_bytes()) == "Page 12"


def test_saved_json_holds_no_control_codes():
    result = afpdf.extract(text_pdf("Apples."))
    result.diagnostics.append(afpdf.Diagnostic("note", "info", "\x1b[2J \x9b2J §"))
    assert "\\u001b[2J \\u009b2J §" in afpdf.to_json(result).decode()


@pytest.mark.parametrize("pages", ["2,4", "4, 2,2", [2, 4], range(2, 5, 2), "2-2,4-", "2,4-99"])
def test_only_the_requested_pages_are_processed(pages):
    result = afpdf.extract(text_pdf("Apples.", "Pears.", "Plums.", "Figs."), pages=pages)
    assert (result.page_count, [page.number for page in result.basic.pages]) == (4, [2, 4])
    assert ("page_range" in [diagnostic.code for diagnostic in result.diagnostics]) == (pages == "2,4-99")


@pytest.mark.parametrize("pages", [3, 0, "3-9", "7-", [], [-1]])
def test_a_range_without_a_page_says_how_many_there_are(pages):
    with pytest.raises(afpdf.PageRangeError, match="has 2 pages"):
        afpdf.extract_text(text_pdf("Apples.", "Pears."), pages)


def test_pages_without_text_raise_when_alone_and_warn_among_others():
    pdf = text_pdf("Apples.", None, "")
    with pytest.raises(afpdf.NoTextLayerError) as caught:
        afpdf.extract_text(pdf, "2-3")
    assert caught.value.pages == 3
    with pytest.warns(afpdf.PartialResultWarning, match=r"2 \(scanned\)"):
        assert afpdf.extract_text(pdf) == "Apples."


LOCKED = text_pdf("Under lock.", encryption=pikepdf.Encryption(user="pêche", owner="keeper"))


@pytest.mark.parametrize("extract", [afpdf.extract, afpdf.extract_in_process])
@pytest.mark.parametrize(
    ("source", "arguments", "code"),
    [
        ("no/such.pdf", {}, "not_found"),
        (".", {}, "not_found"),
        (b"", {}, "not_a_pdf"),
        (b"<html>404</html>", {}, "not_a_pdf"),
        (b"%PDF-1.7\n1 0 obj", {}, "damaged"),
        (LOCKED, {}, "password_required"),
        (LOCKED, {"password": "pomme"}, "wrong_password"),
        (io.StringIO("text"), {}, "usage"),
        (ORCHARD, {"pages": "3-1"}, "usage"),
        (ORCHARD, {"options": {"images.dpi": 0}}, "usage"),
        (ORCHARD, {"options": afpdf.Options(limits=afpdf.Limits(max_pages=-1))}, "usage"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_errors_are_typed(extract, source, arguments, code):
    with pytest.raises(afpdf.AfpdfError) as caught:
        extract(source, **arguments)
    assert caught.value.code == code


def test_a_password_opens_a_locked_file_and_does_no_harm_to_others():
    assert afpdf.extract_text(LOCKED, password="pêche") == "Under lock."
    owner_only = text_pdf("Open to all.", encryption=pikepdf.Encryption(user="", owner="keeper"))
    assert afpdf.extract_text(owner_only, password="pêche") == "Open to all."


@pytest.mark.parametrize("limit", ["max_input_bytes", "max_output_bytes", "max_pages"])
def test_a_limit_names_its_option(limit):
    with pytest.raises(afpdf.ResourceLimit, match=f"limits.{limit}"):
        afpdf.IsolatedParser(afpdf.Limits(**{limit: 1})).parse(text_pdf("Apples.", "Pears."))


def test_a_memory_limit_is_refused_where_it_would_not_hold(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(afpdf.UsageError, match="Linux only"):
        afpdf.IsolatedParser(afpdf.Limits(max_memory_bytes=1 << 30))


def test_a_repeated_bitmap_is_returned_once_with_each_placement():
    document, stream = Document(), noise(1)
    for top in (100, 300):
        stream = document.page().image((100, top, 300, top + 150), stream)
    (image,) = afpdf.extract(document.to_bytes(), {"extract.image_mode": "embedded"}).images

    assert [(place.page, round(place.box.y0)) for place in image.placements] == [(1, 100), (2, 300)]
    assert Image.open(io.BytesIO(image.data)).size == (image.width_px, image.height_px)


def test_a_page_or_a_region_renders_at_the_resolution_asked_for():
    document = Document()
    document.page().rect((100, 200, 172, 236), fill=(1, 0, 0))
    pdf = document.to_bytes()
    page = afpdf.render_page(pdf, 1)
    region = afpdf.render_page(pdf, 1, (100, 200, 172, 236), options={"images": {"dpi": 72, "format": "png"}})

    assert (page.width_px, page.height_px) == (1224, 1584)
    image = Image.open(io.BytesIO(region.data))
    assert (image.format, image.size, image.convert("RGB").getpixel((36, 18))) == ("PNG", (72, 36), (255, 0, 0))


def test_saved_evidence_organizes_again_without_the_engine(tmp_path):
    result = afpdf.extract(ORCHARD)
    path = saved(tmp_path / "saved.json", afpdf.to_json(result))
    assert afpdf.load_evidence(path) == result.basic
    assert afpdf.organize(result.basic) == result.article

    script = f"""
import sys, afpdf
assert "msgspec" not in sys.modules
article = afpdf.organize(afpdf.load_evidence({str(path)!r}))
print(len(article.blocks), {{"pypdfium2_raw", "pikepdf"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{len(result.article.blocks)} set()\n"


def test_every_public_name_exists():
    assert all(getattr(afpdf, name).__name__ == name for name in afpdf.__all__)


def test_the_source_travels_only_with_all_its_pages_unless_asked_for():
    pdf = text_pdf("Apples.", "Pears.")
    assert zipfile.ZipFile(io.BytesIO(afpdf.to_doclang_bytes(pdf))).read("source.pdf") == pdf
    assert "source.pdf" in parts(afpdf.to_doclang_bytes(pdf, pages="1-2"))
    assert "source.pdf" not in parts(afpdf.to_doclang_bytes(pdf, pages=1))
    assert "source.pdf" in parts(afpdf.to_doclang_bytes(pdf, {"doclang.source": True}, pages=1))
    assert "source.pdf" not in parts(afpdf.to_doclang_bytes(pdf, {"doclang.source": False}))
