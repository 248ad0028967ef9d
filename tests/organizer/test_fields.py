"""The keys that form fields take from their printed prompts."""

import pytest
from article_kit import found, one_page, organize
from pikepdf import Dictionary, Name

from afpdf.model.article import Field


@pytest.mark.parametrize(
    ("prompt", "key"),
    [
        ("Crate no.", "Crate no."),
        ("Crate no.:", "Crate no."),
        (".5 kg bags:", ".5 kg bags"),
        ("Grower.....", "Grower"),
        ("Grower. . . .", "Grower"),
        ("....Grower:", "Grower"),
    ],
)
def test_a_prompt_loses_its_colon_and_leader_but_not_its_stop(prompt, key):
    document, page = one_page()
    page.text(72, 200, prompt)
    widget = page.annotation((160, 190, 260, 202), "Widget", FT=Name.Tx, T="f1", V="7")
    document.pdf.Root.AcroForm = Dictionary(Fields=[widget])
    assert [field.key for field in found(organize(document), Field)] == [key]
