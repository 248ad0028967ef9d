"""Content outside the pages is reported."""

import pytest
from pdfs import Document
from pikepdf import Dictionary, Name

from afpdf.engine.document import PdfDocument


def reports(document):
    with PdfDocument(document.to_bytes()) as pdf:
        return [(one.code, one.severity) for one in pdf.evidence([pdf.read_page(1)[0]]).diagnostics]


def test_attached_files_are_noted_and_a_portfolio_is_a_warning():
    document = Document()
    document.page().text(72, 100, "Open this in a reader.")
    assert reports(document) == []
    document.pdf.attachments["harvest.txt"] = b"Pears"
    assert reports(document) == [("attached_files", "info")]
    document.pdf.Root.Collection = Dictionary(View=Name.D)
    assert reports(document) == [("portfolio", "warning")]


@pytest.mark.parametrize(
    ("shown", "stored", "expected"),
    [("", "Pears", [("xfa_form", "warning")]), ("Pears", "Pears", []), ("", "Off", []), ("", "0", [])],
)
def test_answers_that_are_only_in_the_xfa_data_are_reported(shown, stored, expected):
    document = Document()
    field = document.page().annotation((72, 90, 200, 110), "Widget", FT=Name.Tx, T="crop", V=shown)
    data = f"<xfa:datasets><xfa:data\n><form\n>\n  <crop\n>{stored}</crop\n>\n  </form\n></xfa:data\n></xfa:datasets>"
    document.pdf.Root.AcroForm = Dictionary(Fields=[field], XFA=["datasets", document.pdf.make_stream(data.encode())])
    assert reports(document) == expected
