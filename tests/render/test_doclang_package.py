import io
import zipfile

import archives
import pytest
from articles import archive_of, article, at, cell, picture, table, text

from afpdf.model.article import Figure, Table
from afpdf.model.errors import OutputFailedError
from afpdf.render.doclang import limits
from afpdf.render.doclang.package import ArchiveWriter
from afpdf.render.doclang.schema import check_markup

PDF = b"%PDF-1.7 " + bytes(5000)


def write(source=PDF, name="orchard.pdf", version="0.10"):
    stream = io.BytesIO()
    with ArchiveWriter(stream) as writer:
        writer.add_source(source, name)
        writer.add_page(1, picture(format="jpeg"))
        writer.add_page(3, picture())
        assets = {index: writer.add_asset(picture(color)) for index, color in enumerate(["red", "blue", "red"])}
        diagnostics = writer.finish(article(*[Figure(regions=at())] * 3, page_count=3), assets, version)
    return stream.getvalue(), diagnostics


@pytest.mark.parametrize("version", ["0.9", "0.10"])
def test_a_full_archive_is_valid_and_holds_each_picture_once(version):
    archive, diagnostics = write(version=version)
    archives.validate(archive)
    parts = archives.parts(archive)
    assert diagnostics == []
    assert parts["source.pdf"] == PDF
    assert [name for name in parts if limits.is_image(name)] == [
        "pages/1.jpg",
        "pages/3.png",
        "assets/1.png",
        "assets/2.png",
    ]
    assert archives.xpath(archive, "//d:src/@uri") == ["assets/1.png", "assets/2.png", "assets/1.png"]
    assert archives.xpath(archive, "string(@version)") == version
    assert [page.image is not None for page in archives.load(archive).pages.values()] == [True, False, True]


def test_the_same_input_gives_the_same_bytes_from_a_path_or_from_memory(tmp_path):
    (tmp_path / "in.pdf").write_bytes(PDF)
    archive, _ = write()
    assert write(tmp_path / "in.pdf")[0] == archive
    assert {part.date_time for part in zipfile.ZipFile(io.BytesIO(archive)).infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_the_source_s_name_is_data():
    archive, _ = write(name='/home/ada/..\\"<a&b>\x00\udcff.pdf')
    archives.validate(archive, schematron=False)
    assert b'name="&quot;&lt;a&amp;b&gt;.pdf"' in archives.parts(archive)["source-metadata.xml"]


def test_markup_is_deflated_but_never_enough_for_the_viewer_to_suspect_a_bomb():
    def ratio(block):
        part = zipfile.ZipFile(io.BytesIO(archive_of(article(block)))).getinfo("document.xml")
        return part.file_size / part.compress_size

    assert 1 < ratio(text("Pears are late. " * 50)) < 100
    assert ratio(Table(regions=at(end=100), rows=100, columns=500, cells=[])) < 100


def test_the_room_that_is_reported_is_really_there(monkeypatch):
    monkeypatch.setattr(limits, "VIEWER_MAX_PARTS", 6)
    monkeypatch.setattr(limits, "VIEWER_MAX_BYTES", 20_000)
    source = article(text("Pears " * 500), page_count=9)
    with ArchiveWriter(io.BytesIO()) as writer:
        page = picture()
        share = writer.bytes_left(source) // writer.parts_left
        for number in range(1, writer.parts_left + 1):
            writer.add_page(number, type(page)(page.data.ljust(share), "png", 16, 16))
        assert writer.parts_left == 0
        assert writer.finish(source, {}) == []


@pytest.mark.parametrize(
    ("limit", "value", "code", "words"),
    [
        ("VIEWER_MAX_PARTS", 8, "viewer_limit", "number of parts is 9"),
        ("VIEWER_MAX_BYTES", 6000, "viewer_limit", "unpacked size"),
        ("VIEWER_MAX_PART_BYTES", 5000, "viewer_limit", "source.pdf"),
        ("DOCLING_MAX_IMAGE_BYTES", 300, "docling_limit", "pages/1.jpg"),
        ("DOCLING_MAX_IMAGE_PIXELS", 255, "docling_limit", "pixels"),
        ("DOCLING_MAX_ELEMENTS", 10, "docling_limit", "XML elements"),
    ],
)
def test_a_limit_that_is_passed_is_reported(monkeypatch, limit, value, code, words):
    monkeypatch.setattr(limits, limit, value)
    [diagnostic] = write()[1]
    assert diagnostic.code == code
    assert words in diagnostic.message


def test_cells_give_up_their_locations_to_stay_inside_docling_s_limit(monkeypatch):
    monkeypatch.setattr(limits, "DOCLING_MAX_ELEMENTS", 100)
    stream = io.BytesIO()
    with ArchiveWriter(stream) as writer:
        diagnostics = writer.finish(article(table(*(cell(0, column, "x") for column in range(30)))), {})
    assert [diagnostic.code for diagnostic in diagnostics] == ["cell_locations_omitted"]
    assert len(archives.load(stream.getvalue()).tables[0].data.table_cells) == 30


@pytest.mark.parametrize("where", [0, 1, 2])
def test_invalid_markup_is_refused_on_whichever_page_it_stands(where):
    pages = ["<text>fine</text>"] * 3
    pages[where] = "<caption>astray</caption>"
    xml = f'<doclang xmlns="https://www.doclang.ai/ns/v0">{"<page_break/>".join(pages)}</doclang>'
    with pytest.raises(OutputFailedError, match="caption"):
        check_markup(xml.encode(), "0.10")


def test_markup_that_is_not_well_formed_is_refused():
    with pytest.raises(OutputFailedError, match="mismatch"):
        check_markup(b'<doclang xmlns="https://www.doclang.ai/ns/v0"><text>open</doclang>', "0.10")
