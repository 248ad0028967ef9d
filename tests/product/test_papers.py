"""A paper's own facts, through the SDK, saved JSON, DocLang and Docling."""

import io
import json
import zipfile

import pytest
from lxml import etree
from pdfs import Document

import afpdf

WORKS = [
    f"{name}, A. ({year}). On late pears. Fruit Letters, 3, 11-19." for name, year in (("Alder", 2001), ("Birch", 2004))
]


@pytest.fixture(scope="module")
def pdf():
    document = Document()
    page = document.page()
    page.text(72, 100, "What ten harvests tell about frost and late pears", size=18)
    page.text(72, 130, "Ann Pear and Bo Quince", size=12)
    page.text(72, 144, "Fruit Research Station, Appleby", size=9)
    y = page.paragraph(72, 180, "Abstract: " + "We count the pears that the frost has left. " * 6, size=9)
    y = page.paragraph(72, y + 20, "The pickers carry crates along the wall. " * 30)
    page.text(72, y + 20, "References", size=12, font="Helvetica-Bold")
    for number, work in enumerate(WORKS, 1):
        page.text(72, y + 26 + 12 * number, f"[{number}] {work}", size=9)
    return document.to_bytes()


def test_json_has_the_facts_also_when_it_is_organized_again(pdf):
    result = afpdf.extract(pdf)
    report = json.loads(saved := afpdf.to_json(result))
    assert [author["name"] for author in report["front_matter"]["authors"]] == ["Ann Pear", "Bo Quince"]
    assert [(x["label"], x["text"], x["year"]) for x in report["references"]] == [
        ("[1]", WORKS[0], 2001),
        ("[2]", WORKS[1], 2004),
    ]
    again = afpdf.organize(afpdf.load_evidence(saved))
    assert (again.front_matter, again.references) == (result.front_matter, result.references)
    assert result.article.excerpt("References").references == result.references


def test_doclang_has_the_title_and_the_authors_in_its_head(pdf):
    with zipfile.ZipFile(io.BytesIO(afpdf.to_doclang_bytes(pdf))) as archive:
        head = etree.fromstring(archive.read("document.xml")).find("{*}head")
    assert head.findtext("{*}title") == "What ten harvests tell about frost and late pears"
    assert [author.text for author in head.iter("{*}author")] == ["Ann Pear", "Bo Quince"]


def test_docling_gets_each_reference_with_that_label(pdf):
    texts = [item.text for item in afpdf.to_docling(pdf).texts if item.label == "reference"]
    assert texts == [f"[1] {WORKS[0]}", f"[2] {WORKS[1]}"]
