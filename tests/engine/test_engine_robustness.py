import base64
import io
import re
import subprocess
import sys
import tracemalloc
import unicodedata
import zlib
from concurrent.futures import ThreadPoolExecutor

import pikepdf
import pytest
from engine_kit import PRINTABLE, PROSE, codes_of, decoded, evidence_of, first_page, form, set_by_glyph, text_of
from pdfs import Document
from pikepdf import Dictionary, Name
from PIL import Image

import afpdf
from afpdf.engine import document
from afpdf.engine.document import PdfDocument
from afpdf.engine.file import source
from afpdf.model import errors
from afpdf.model.options import Limits
from afpdf.model.picture import ImageSpec


def pages(count=2):
    doc = Document()
    for number in range(1, count + 1):
        doc.page().text(72, 100, f"Page {number}. {PROSE}", font="Times-Italic")
    return doc


def with_wrong_offsets(data):
    entries = list(re.finditer(rb"\d{10}(?= 00000 n)", data))
    for entry in entries[2:]:
        data = data[: entry.start()] + b"%010d" % (int(entry[0]) + 7) + data[entry.end() :]
    return data


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"HTTP/1.1 200 OK\r\n\r\n" + data,
        lambda data: b"junk " * 2000 + data,
        lambda data: data + b"\0" * 10_000,
        lambda data: re.sub(rb"startxref\s+\d+", b"startxref\n17", data),
        lambda data: data[: data.rindex(b"\nxref") + 1],
        with_wrong_offsets,
    ],
    ids=["short junk", "long junk", "padding", "wrong start", "no trailer", "wrong offsets"],
)
def test_a_file_that_readers_open_reads_like_a_clean_one(damage):
    data = pages().to_bytes()

    assert evidence_of(damage(data)).pages == evidence_of(data).pages


@pytest.mark.parametrize(
    ("data", "error"),
    [(b"", errors.NotAPdfError), (b"<html>404</html>", errors.NotAPdfError), (b"%PDF-1.7\n1 0", errors.DamagedError)],
)
def test_what_cannot_be_opened_gets_a_typed_error(data, error):
    with pytest.raises(error):
        PdfDocument(data)


def test_passwords():
    locked = pages().to_bytes(encryption=pikepdf.Encryption(user="poiré", owner="other"))
    restricted = pages().to_bytes(encryption=pikepdf.Encryption(user="", owner="other"))

    with pytest.raises(errors.PasswordRequiredError):
        PdfDocument(locked)
    with pytest.raises(errors.WrongPasswordError):
        PdfDocument(locked, password="guess")
    for data, password in ((locked, "poiré"), (restricted, None), (restricted, "for another file")):
        evidence = evidence_of(data, password=password)
        assert (evidence.pages, evidence.metadata.encrypted) == (evidence_of(pages()).pages, True)


@pytest.mark.parametrize("damage", ["corrupt", "lost", "no page"])
def test_a_damaged_page_fails_alone(damage):
    doc = pages(3)
    doc.to_bytes()
    second = doc.pages.pop(1).obj
    second.Contents.write(b"not deflated at all", filter=Name.FlateDecode)
    data = doc.to_bytes(compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    if damage == "lost":
        data = re.sub(rb"\d+ 0 obj\n<< /Filter[^>]*>>\nstream\nnot deflated.*?endobj", b"", data, flags=re.S)
    elif damage == "no page":
        data = re.sub(rb"(/Kids \[ \d 0 R )\d", rb"\g<1>0", data)
    evidence = evidence_of(data)

    assert [page.status for page in evidence.pages] == ["text", "failed", "text"]
    assert codes_of(evidence.pages[1]) == ["page_failed"]


def flushed(content):
    deflater = zlib.compressobj()
    return deflater.compress(content) + deflater.flush(zlib.Z_SYNC_FLUSH)


PACKINGS = {
    "cut short": (lambda content: zlib.compress(content)[:400], True),
    "overwritten": (lambda content: (packed := zlib.compress(content))[:400] + bytes(9) + packed[409:], True),
    "whole": (zlib.compress, False),
    "no checksum": (lambda content: zlib.compress(content)[:-4], False),
    "only flushed": (flushed, False),
}


@pytest.mark.parametrize(("pack", "is_damaged"), PACKINGS.values(), ids=PACKINGS)
@pytest.mark.parametrize("place", ["page", "form", "mended file", "ASCII85"])
def test_content_that_breaks_off_halfway_is_reported(pack, is_damaged, place):
    doc = pages(2)
    for line in range(60):
        doc.pages[1].text(72, 120 + 10 * line, f"Tree {line * 7919} bore {line**5} pears.")
    doc.to_bytes()
    page = doc.pages.pop(1).obj
    stream = page.Contents
    stream.write(pack(stream.read_bytes()), filter=Name.FlateDecode)
    if place == "ASCII85":
        stream.write(base64.a85encode(stream.read_raw_bytes()) + b"~>", filter=[Name.ASCII85Decode, Name.FlateDecode])
    if place == "form":
        stream.Subtype, stream.BBox, stream.Resources = Name.Form, page.MediaBox, page.Resources
        page.Contents, page.Resources = doc.pdf.make_stream(b"/X Do"), Dictionary(XObject=Dictionary(X=stream))
    data = doc.to_bytes(compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    evidence = evidence_of(data.replace(b"\n1 0 obj", b"\n%moved\n1 0 obj") if place == "mended file" else data)

    assert "Tree0bore" in evidence.pages[1].glyphs.text
    assert [(found.code, found.pages) for found in evidence.diagnostics] == [("content_damaged", (2,))] * is_damaged


def losses(evidence):
    found = [*evidence.diagnostics, *(one for page in evidence.pages for one in page.diagnostics)]
    return [one.pages for one in found if one.code == "content_damaged"]


@pytest.mark.parametrize(
    ("damage", "is_damaged"),
    [
        (lambda content: content[:-20], True),
        (lambda content: content[:300] + bytes(200) + content[500:], True),
        (lambda content: content.replace(b"ET", b"ET \x93\xfa\x81k", 1), True),
        (lambda content: content + b"\nBT (caf\xe9 /Lost Do BT) Tj ET" + bytes(99), False),
        (lambda content: content + b"\nBI /W 99 /H 1 /BPC 8 /CS /G ID " + bytes(99) + b" EI", False),
    ],
    ids=["cut", "zeros", "noise", "odd string and padding", "inline image"],
)
def test_damage_to_uncompressed_content_is_reported(damage, is_damaged):
    doc = pages(2)
    for line in range(9):
        doc.pages[1].text(72, 120 + 12 * line, PROSE)
    doc.pages[1].operators = [damage("\n".join(doc.pages[1].operators).encode()).decode("latin-1")]

    assert losses(evidence_of(doc.to_bytes(compress_streams=False))) == [(2,)] * is_damaged


@pytest.mark.parametrize("kind", ["form", "image", "font", "image in a form"])
@pytest.mark.parametrize("fate", ["whole", "unlisted", "dangling"])
def test_a_missing_resource_is_reported_on_its_page(kind, fate):
    doc = pages(2)
    for page in doc.pages:
        if kind == "font":
            page.text(72, 200, PROSE)
        elif kind == "form":
            page.raw(f"{page.resource('XObject', form(doc, '0 0 9 9 re f'))} Do")
        else:
            page.image((72, 200, 172, 300), Image.new("L", (8, 8)))
    holder, name = page.obj.Resources.get("/XObject", page.obj.Resources.Font), "/F2" if kind == "font" else "/X1"
    if kind == "image in a form":
        holder.X1 = form(doc, "/X1 Do", Dictionary(XObject=Dictionary(X1=holder.X1)))
        holder = holder.X1.Resources.XObject
    if fate == "unlisted":
        del holder[name]
    elif fate == "dangling":
        holder[name] = 777777
    data = doc.to_bytes().replace(b" 777777", b" 99 0 R")

    assert losses(evidence_of(data)) == [(2,)] * (fate != "whole")


@pytest.mark.parametrize("held_bytes", [0, source.MAX_HELD_BYTES])
@pytest.mark.parametrize("streams", [pikepdf.ObjectStreamMode.disable, pikepdf.ObjectStreamMode.generate])
def test_one_misplaced_object_is_found_in_a_file_of_any_size(held_bytes, streams, monkeypatch, tmp_path):
    data = pages().to_bytes(object_stream_mode=streams)
    content = re.search(rb"(\d+ 0 obj\n)<< [^<>]*?/Length (\d+)(?: /Filter /FlateDecode)? >>\nstream", data)
    moved = b"%\n" + content[1] + b"<</Filter /FlateDecode /Length %s>>\nstream" % content[2]
    path = tmp_path / "moved.pdf"
    path.write_bytes(data.replace(content[0], moved))
    monkeypatch.setattr(source, "MAX_HELD_BYTES", held_bytes)

    assert evidence_of(path).pages == evidence_of(data).pages


def test_a_fault_of_our_own_costs_one_page_and_is_not_called_damage(monkeypatch):
    read = document.read_evidence
    monkeypatch.setattr(document, "read_evidence", lambda loaded: read(loaded) if loaded.number > 1 else [][0])
    first, second = evidence_of(pages()).pages

    assert (first.status, codes_of(first), second.status) == ("failed", ["internal"], "text")
    with pytest.raises(errors.InternalError, match="IndexError"):
        afpdf.extract_in_process(pages(1).to_bytes())


def test_a_crop_box_that_misses_the_page_counts_as_none():
    doc = pages(1)
    doc.pages[0].obj.CropBox = [1000, 1000, 1200, 1200]

    assert first_page(doc) == first_page(pages(1))


def test_bad_operands_fonts_and_images_cost_only_themselves():
    doc = pages(1)
    page = doc.pages[0]
    huge = "9" * 38
    page.raw(f"q {huge} 0 0 {huge} 0 0 cm {huge} 0 0 {huge} 0 0 cm 0 0 1 1 re f BT {page.font()} 9 Tf (x) Tj ET Q")
    page.raw(f"q 0 0 0 0 0 0 cm BT {page.font()} 0 Tf (y) Tj ET Q /Missing Do /Missing cs (a) /b re f")
    broken = page.image((72, 200, 172, 300), Image.new("RGB", (8, 8)), jpeg=True)
    broken.write(b"not a JPEG", filter=Name.DCTDecode)
    with PdfDocument(doc.to_bytes()) as pdf:
        seen, image = pdf.read_page(1, ImageSpec(dpi=36))

        assert PROSE in text_of(seen)
        assert image is not None
        with pytest.raises(errors.DamagedError, match="image"):
            pdf.picture(1, 0)


def test_a_decompression_bomb_in_an_object_stream_is_not_inflated():
    packer = zlib.compressobj(1)
    bomb = b"".join(packer.compress(bytes(1 << 20)) for _ in range(100)) + packer.flush()
    data = pages(1).to_bytes() + b"99 0 obj <</Type /ObjStm /Filter /FlateDecode>> stream\n" + bomb + b"\nendstream"
    tracemalloc.start()
    page = first_page(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert PROSE in text_of(page)
    assert peak < 90 << 20


def test_a_huge_image_header_is_refused():
    doc = pages(1)
    doc.pages[0].image((0, 0, 10, 10), Image.new("L", (1, 1)), Width=60_000, Height=60_000)

    with pytest.raises(errors.ResourceLimit, match=r"limits\.max_pixels"):
        first_page(doc)


def test_an_a0_drawing_passes_and_a_huge_page_gets_a_smaller_image():
    doc = Document()
    doc.page(2384, 3370).grid(range(0, 2384, 20), range(0, 3370, 20))
    doc.page(14_400, 14_400, UserUnit=10).text(72, 100, "Field", size=100)
    with PdfDocument(doc.to_bytes()) as pdf:
        (drawing, sharp), (field, reduced) = (pdf.read_page(number, ImageSpec()) for number in (1, 2))

    assert (len(drawing.rules), sharp.width_px, drawing.diagnostics) == (289, 4768, ())
    assert (field.width_pt, codes_of(field)) == (144_000, ["page_image_reduced"])
    assert decoded(reduced).width < 10_000


def test_recursive_forms_are_reported():
    doc = pages(1)
    page = doc.pages[0]
    loop = form(doc, "0 0 9 9 re f /X1 Do", page.obj.Resources)
    page.raw(f"{page.resource('XObject', loop)} Do")
    loop.Resources = page.obj.Resources

    seen = first_page(doc)

    assert (PROSE in text_of(seen), codes_of(seen)) == (True, ["content_damaged"])


@pytest.mark.parametrize("depth", [39, 40, 41, 42, 99])
def test_deep_forms_are_read_or_reported(depth):
    doc = pages(1)
    inner = form(doc, "0 0 9 9 re f")
    for _ in range(depth - 1):
        inner = form(doc, "/I Do", Dictionary(XObject=Dictionary(I=inner)))
    doc.pages[0].raw(f"{doc.pages[0].resource('XObject', inner)} Do")
    seen = first_page(doc)

    assert (len(seen.fills), codes_of(seen)) == ((1, []) if depth <= 40 else (0, ["content_damaged"]))


def test_nesting_past_the_limit_is_refused():
    doc = pages(1)
    inner = form(doc, "0 0 9 9 re f")
    for _ in range(5):
        inner = form(doc, "/I Do", Dictionary(XObject=Dictionary(I=inner)))
    doc.pages[0].raw(f"{doc.pages[0].resource('XObject', inner)} Do")

    assert len(first_page(doc, limits=Limits(max_nesting=6)).fills) == 1
    with pytest.raises(errors.ResourceLimit, match=r"limits\.max_nesting"):
        first_page(doc, limits=Limits(max_nesting=5))


@pytest.mark.parametrize(
    "operators", ["0 9 m 9 9 l S\n" * 1_000_000, "0 9 m 9 9 l\n" * 1_000_000 + "S"], ids=["paths", "one path"]
)
def test_a_million_rules_are_refused(operators):
    doc = Document()
    doc.page().raw(operators)

    with pytest.raises(errors.ResourceLimit, match=r"limits\.max_page_objects"):
        first_page(doc)


def tagged():
    doc = Document()
    page = doc.page()
    with doc.element("Sect") as section, page.tagged("P") as paragraph:
        page.text(72, 100, PROSE)
    return doc, section, paragraph


@pytest.mark.parametrize("option", ["max_structure_depth", "max_structure_elements", "max_input_bytes"])
def test_limits_name_their_option(option):
    with pytest.raises(errors.ResourceLimit, match=rf"limits\.{option}"):
        evidence_of(tagged()[0], limits=Limits(**{option: 1}))


@pytest.mark.parametrize("cipher", [{"R": 3, "aes": False, "metadata": False}, {"R": 4}, {"R": 6}], ids=str)
@pytest.mark.parametrize("password", ["poiré", "Škoda 5€"])
@pytest.mark.parametrize("typed_as", ["NFC", "NFD"])
def test_a_password_beyond_ascii_opens_the_tags_too(cipher, password, typed_as):
    locked = tagged()[0].to_bytes(encryption=pikepdf.Encryption(user=password, owner="other", **cipher))
    evidence = evidence_of(locked, password=unicodedata.normalize(typed_as, password))

    assert (evidence.structure, evidence.diagnostics) == (evidence_of(tagged()[0]).structure, ())


def test_a_cyclic_tag_tree_is_dropped_and_a_cyclic_outline_read_once():
    doc, section, paragraph = tagged()
    paragraph.K.append(section)
    entry = doc.pdf.make_indirect(Dictionary(Title="Again"))
    entry.Next = entry.First = entry
    doc.pdf.Root.Outlines = Dictionary(First=entry, Last=entry)
    evidence = evidence_of(doc)

    assert (evidence.structure, codes_of(evidence)) == ((), ["structure_damaged"])
    assert [bookmark.title for bookmark in evidence.bookmarks] == ["Again"]
    assert text_of(evidence.pages[0]) == PROSE


def test_threads_reopening_and_reading_from_disk_change_nothing(monkeypatch, tmp_path):
    path = tmp_path / "päge.pdf"
    path.write_bytes(pages(24).to_bytes())
    with PdfDocument(path) as pdf:
        expected = [pdf.read_page(number, ImageSpec(dpi=36)) for number in range(24, 0, -1)][::-1]
    monkeypatch.setattr(document, "PAGES_PER_SESSION", 5)
    monkeypatch.setattr(source, "MAX_HELD_BYTES", 0)

    with PdfDocument(path) as pdf, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda number: pdf.read_page(number, ImageSpec(dpi=36)), range(1, 25))) == expected
        with pytest.raises(errors.PageRangeError):
            pdf.read_page(25)


def test_a_plain_file_is_read_without_the_slow_imports():
    script = """
import sys
from afpdf.engine.document import PdfDocument
with PdfDocument(sys.stdin.buffer.read()) as pdf:
    pdf.evidence([pdf.read_page(1)[0]])
print(sorted({"pikepdf", "fontTools", "PIL", "numpy.ma"} & set(sys.modules)))
"""
    result = subprocess.run([sys.executable, "-c", script], input=pages().to_bytes(), capture_output=True, check=True)

    assert result.stdout.strip() == b"[]"


def test_a_prepared_process_reads_the_same():
    script = """
import sys
from afpdf.engine.document import PdfDocument
from afpdf.engine.preparation import prepare
prepare()
with PdfDocument(sys.stdin.buffer.read()) as pdf:
    print(pdf.read_page(1)[0].glyphs.text)
"""
    doc = Document()
    set_by_glyph(doc.page(), PROSE, PRINTABLE)
    result = subprocess.run([sys.executable, "-c", script], input=doc.to_bytes(), capture_output=True, check=True)

    assert result.stdout.decode().strip() == PROSE.replace(" ", "")


def test_a_palette_or_the_xmp_of_a_figure_does_not_open_the_file_in_pikepdf(monkeypatch):
    doc = Document()
    page = doc.page()
    page.text(72, 100, PROSE)
    doc.pdf.Root.Palette = doc.pdf.make_stream(bytes(range(256)))
    xmp = {"Type": Name.Metadata, "Subtype": Name.XML}
    doc.pdf.Root.Metadata = doc.pdf.make_stream(b"<x:xmpmeta/>", **xmp)
    figure = form(doc, "", Metadata=doc.pdf.make_stream(b"<dc:title>A figure</dc:title>", **xmp))
    figure.Filler = "x" * source.MAX_CATALOG_BYTES  # sorts before /Metadata, and so parts that from the catalog
    page.resource("XObject", figure)
    data = doc.to_bytes(compress_streams=False, fix_metadata_version=False)
    monkeypatch.setattr(pikepdf, "open", lambda *_, **__: pytest.fail("opened in pikepdf"))
    evidence = evidence_of(data)

    assert (text_of(evidence.pages[0]), evidence.metadata.title, evidence.diagnostics) == (PROSE, "", ())


def test_broken_content_is_reported_when_its_array_is_an_object_of_its_own():
    doc = pages(1)
    with pikepdf.open(io.BytesIO(doc.to_bytes())) as pdf:
        broken = pdf.make_stream(zlib.compress(PROSE.encode())[:-20], Filter=Name.FlateDecode)
        pdf.pages[0].Contents = pdf.make_indirect(pikepdf.Array([pdf.pages[0].Contents, broken]))
        pdf.save(file := io.BytesIO(), compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)

    assert codes_of(evidence_of(file.getvalue())) == ["content_damaged"]
