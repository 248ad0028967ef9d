"""Small files that ask for too much end in a valid archive or in a refusal that names a limit."""

import sys
import zlib

import pytest
from pdfs import Document
from pikepdf import Dictionary, Name


def decompression_bomb(document, page):
    packer = zlib.compressobj(wbits=-15)
    megabyte = packer.compress(b" " * (1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    bomb = document.pdf.make_stream(b"\x78\x9c" + megabyte * 4000, Subtype=Name.Form, BBox=[0, 0, 9, 9])
    bomb.Filter = Name.FlateDecode
    page.raw(f"{page.resource('XObject', bomb)} Do")


def huge_image_header(document, page):
    shape = {"Width": 100_000, "Height": 100_000, "BitsPerComponent": 8, "ColorSpace": Name.DeviceRGB}
    page.image((100, 300, 400, 600), document.pdf.make_stream(b"\0" * 64, Subtype=Name.Image, **shape))


def huge_page(document, page):
    page.obj.MediaBox, page.obj.UserUnit = [0, 0, 14_400, 14_400], 75_000


def recursive_forms(document, page):
    form = document.pdf.make_stream(b"0 0 9 9 re f /F Do /F Do", Subtype=Name.Form, BBox=[0, 0, 612, 792])
    form.Resources = Dictionary(XObject=Dictionary(F=form))
    page.raw(f"{page.resource('XObject', form)} Do")


def million_rules(document, page):
    page.raw("".join(f"50 {y / 2} m 500 {y / 2} l S " for y in range(1000)) * 1000)


def thousand_by_thousand_grid(document, page):
    large = document.page(10_100, 10_100)
    edges = range(50, 10_051, 10)
    large.grid(edges, edges)
    for edge in edges[:-1]:
        large.text(edge + 2, edge + 8, "7", size=6)


def cyclic_tags_and_outline(document, page):
    with document.element("Sect") as section, page.tagged("P") as paragraph:
        page.text(72, 300, "Round and round.")
    paragraph.K.append(section)
    entry = document.pdf.make_indirect(Dictionary(Title="Again"))
    entry.First = entry.Next = entry
    document.pdf.Root.Outlines = Dictionary(First=entry)


HOSTILE = [
    decompression_bomb,
    huge_image_header,
    huge_page,
    recursive_forms,
    million_rules,
    thousand_by_thousand_grid,
    cyclic_tags_and_outline,
]


@pytest.mark.parametrize("spoil", HOSTILE)
def test_a_hostile_file_ends_in_a_result_or_a_refusal(cli, spoil):
    document = Document()
    page = document.page()
    page.text(72, 200, "An ordinary line.")
    spoil(document, page)
    memory = ("--set", f"limits.max_memory_bytes={1 << 30}") if sys.platform == "linux" else ()
    command = ("export", "--doclang", "-", "-o", "out.dclx", "--set", "limits.timeout_s=60", "--set", "images.dpi=36")
    answer = cli(*command, *memory, stdin=document.to_bytes())

    if answer.code == 0:
        assert cli("validate", "out.dclx").result["valid"]
    else:
        assert answer.error["code"] == "resource_limit" and "limits.max_" in answer.error["message"]
