import msgspec
import pikepdf
import pytest
from engine_kit import codes_of, evidence_of, first_page, form
from pdfs import Document
from pikepdf import Array, Dictionary, Name, String

from afpdf.engine.document import PdfDocument
from afpdf.model.evidence import Bookmark, Evidence, Link, Mark
from afpdf.model.geometry import Box

BOX = (100, 100, 200, 120)


def roles(evidence):
    return [element.role for element in evidence.structure]


def marked_text(evidence, element):
    texts = []
    for mark in element.children:
        glyphs = next(page for page in evidence.pages if page.number == mark.page).glyphs
        texts += [c for c, mcid in zip(glyphs.text, glyphs.columns().mcids, strict=True) if mcid == mark.mcid]
    return "".join(texts)


def report():
    doc = Document()
    first, second = doc.page(), doc.page()
    with first.tagged("Heading", Alt="The title"):
        first.text(72, 80, "Pears")
    with doc.element("P", ActualText="One two"):
        for page, word in ((first, "one"), (second, "two")):
            with page.content():
                page.text(72, 120, word)
    with doc.element("Table"), doc.element("TR"):
        with second.tagged("TH", A={"/O": Name.Table, "/ColSpan": 2, "/Scope": Name.Column}):
            second.text(72, 200, "Kind")
        with doc.element("TD", C=Name.Tall):
            pass
    root = doc.pdf.Root.StructTreeRoot
    root.RoleMap = Dictionary(Heading=Name.Chapter, Chapter=Name.H1)
    root.ClassMap = Dictionary(Tall=Dictionary(O=Name.Table, RowSpan=3))
    return doc


def test_the_structure_tree_has_standard_roles_marks_and_attributes():
    evidence = evidence_of(report())
    _, heading, paragraph, _, _, header, empty = evidence.structure

    assert roles(evidence) == ["Document", "H1", "P", "Table", "TR", "TH", "TD"]
    assert (heading.alt, marked_text(evidence, heading)) == ("The title", "Pears")
    assert (paragraph.actual_text, paragraph.children) == ("One two", (Mark(1, 1), Mark(2, 0)))
    assert (header.column_span, header.scope, empty.row_span) == (2, "column", 3)
    assert msgspec.json.decode(msgspec.json.encode(evidence), type=Evidence) == evidence


@pytest.mark.parametrize("parent_tree", [True, False])
@pytest.mark.parametrize(("number", "expected"), [(1, ["H1", "P"]), (2, ["P", "Table", "TR", "TH", "TD"])])
def test_a_page_range_gets_only_its_part_of_the_tree(number, expected, parent_tree):
    doc = report()
    doc.to_bytes()
    root = doc.pdf.Root.StructTreeRoot
    root.ParentTree = doc.pdf.make_indirect(root.ParentTree if parent_tree else Dictionary(Nums=[]))
    for page in doc.pages:
        page.owners = []

    assert roles(evidence_of(doc, [number])) == ["Document", *expected]


def test_namespaces_map_roles():
    doc = Document()
    page = doc.page()
    standard = doc.pdf.make_indirect(Dictionary(NS="http://iso.org/pdf2/ssn"))
    own = doc.pdf.make_indirect(Dictionary(NS="urn:orchard", RoleMapNS=Dictionary(section=[Name.H2, standard])))
    with page.tagged("section", NS=own):
        page.text(72, 80, "Pears")

    assert roles(evidence_of(doc)) == ["Document", "H2"]


def test_the_mcids_of_a_form_stay_apart_from_the_page_s():
    doc = Document()
    page = doc.page()
    with page.tagged("P"):
        page.text(72, 80, "outer")
    inner = form(doc, f"/P <</MCID 0>> BDC BT {page.font()} 10 Tf 72 600 Td (inner) Tj ET EMC", page.obj.Resources)
    page.raw(f"{page.resource('XObject', inner)} Do")
    with doc.element("P") as element:
        element.K.append(Dictionary(Type=Name.MCR, Pg=page.obj, Stm=inner, MCID=0))
    evidence = evidence_of(doc)

    assert [marked_text(evidence, element) for element in evidence.structure[1:]] == ["outer", "inner"]


def test_widgets():
    doc = Document()
    page = doc.page()
    person = doc.pdf.make_indirect(Dictionary(T="person", FT=Name.Tx))
    group = doc.pdf.make_indirect(Dictionary(T="size", FT=Name.Btn, Ff=1 << 15, V=Name.Large))

    def button(state, **entries):
        page.annotation(BOX, "Widget", AP={"/N": {state: form(doc, ""), "/Off": form(doc, "")}}, **entries)

    page.annotation(BOX, "Widget", Parent=person, T="name", TU="Your name", V="Zoë", Ff=1)
    page.annotation(BOX, "Widget", FT=Name.Tx, T="unseen", V="x", F=2)
    page.annotation(BOX, "Widget", FT=Name.Ch, T="fruit", V="q", Opt=[["p", "Pear"], ["q", "Quince"]])
    button("/Yes", FT=Name.Btn, T="agree", AS=Name.Yes)
    button("/Small", Parent=group)
    button("/Large", Parent=group)
    doc.pdf.Root.AcroForm = Dictionary(Fields=page.obj.Annots)
    widgets = evidence_of(doc).widgets

    assert [(widget.kind, widget.name, widget.value, widget.checked) for widget in widgets] == [
        ("text", "person.name", "Zoë", False),
        ("choice", "fruit", "Quince", False),
        ("checkbox", "agree", "Yes", True),
        ("radio", "size", "Small", False),
        ("radio", "size", "Large", True),
    ]
    assert (widgets[0].box, widgets[0].tooltip, widgets[0].read_only) == (BOX, "Your name", True)


def test_text_outside_the_page_content_is_reported():
    doc = Document()
    doc.page()
    doc.pdf.Root.AcroForm = Dictionary(Fields=[], XFA=doc.pdf.make_stream(b"<xdp/>"))
    doc.pdf.Root.NeedsRendering = True
    evidence = evidence_of(doc)

    assert codes_of(evidence) == ["xfa_form"]


def test_links_lead_to_addresses_and_pages():
    doc = Document()
    first, second = doc.page(), doc.page()
    first.link(BOX, "https://example.org/\x1bpears")
    first.link(BOX, second)

    assert first_page(doc).links == (Link(Box(*BOX), href="https://example.org/pears"), Link(Box(*BOX), page=2))


def test_bookmarks_and_labels():
    doc = Document()
    first, second = doc.page(), doc.page(CropBox=[0, 0, 612, 700])
    with doc.pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem("Trees", Array([first.obj, Name.Fit])))
        outline.root[0].children.append(pikepdf.OutlineItem("Pears", Array([second.obj, Name.XYZ, 72, 600, 0])))
    doc.pdf.Root.PageLabels = Dictionary(Nums=[0, Dictionary(S=Name.r), 1, Dictionary(S=Name.D, P="A-")])
    evidence = evidence_of(doc)

    assert evidence.bookmarks == (Bookmark("Trees", 1, 1), Bookmark("Pears", 2, 2, 100))
    assert [page.label for page in evidence.pages] == ["i", "A-1"]


@pytest.mark.parametrize("title", [b"Caf\xe9 \x84", "\ufeffCafé —".encode("utf-16-be"), "\ufeffCafé —".encode()])
def test_metadata_decodes(title):
    doc = Document()
    doc.page()
    doc.pdf.docinfo.Title, doc.pdf.docinfo.CreationDate = String(title), "D:20240229133000+01'00'"
    doc.pdf.docinfo.ModDate, doc.pdf.Root.Lang = "last spring", "en-GB"
    metadata = evidence_of(doc).metadata

    assert (metadata.title, metadata.language) == ("Café —", "en-GB")
    assert (metadata.created, metadata.modified) == ("2024-02-29T13:30:00+01:00", "")


def with_xmp(**entries):
    doc = Document()
    doc.page()
    with doc.pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as xmp:
        xmp.update({key.replace("_", ":"): value for key, value in entries.items()})
    return doc


def test_xmp_gives_what_the_info_dictionary_lacks():
    doc = with_xmp(
        dc_title="Pears & frost",
        dc_creator=["Ann Pear", "Bo Quince"],
        pdf_Producer="Other press",
        xmp_CreateDate="2024-02-29T13:30:00.25+01:00",
    )
    doc.pdf.docinfo.Producer = "Orchard press"
    metadata = evidence_of(doc).metadata

    assert (metadata.title, metadata.author) == ("Pears & frost", "Ann Pear; Bo Quince")
    assert (metadata.producer, metadata.created) == ("Orchard press", "2024-02-29T13:30:00+01:00")


@pytest.mark.parametrize(
    "packet",
    [
        b"<x:xmpmeta><dc:title>cut off",
        b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><dc:title>&b;</dc:title>',
        b"<dc:title>\xff\x00",
    ],
)
def test_damaged_xmp_is_passed_over(packet):
    doc = Document()
    doc.page().text(72, 100, "Pears")
    doc.pdf.Root.Metadata = doc.pdf.make_stream(packet, Type=Name.Metadata, Subtype=Name.XML)
    with PdfDocument(doc.to_bytes(fix_metadata_version=False)) as pdf:
        evidence = pdf.evidence([pdf.read_page(1)[0]])

    assert (evidence.metadata.title, evidence.pages[0].glyphs.text) == ("", "Pears")
