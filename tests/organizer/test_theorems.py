import pytest
from article_kit import BOLD, ITALIC, one_page, organize, prose
from pdfs import width_of

PLAIN = "Helvetica"


def read(*paragraphs):
    """The role and label of each block. A paragraph is (label, its font, the font of the text), or a drawing."""
    document, page = one_page()
    y = page.paragraph(72, 80, prose(0, 150))
    for seed, paragraph in enumerate(paragraphs, 1):
        if callable(paragraph):
            paragraph(page, y - 12)
            continue
        label, label_font, font = paragraph
        if label:
            page.text(72, y + 10, label, font=label_font)
        indent = width_of(label + " ", font=label_font) if label else 0
        y = page.paragraph(72, y + 10, prose(seed, 24), indent=indent, font=font)
    return [(block.role, block.label) for block in organize(document).blocks[1:]]


def tombstone(page, y):
    for x in (520, 527):
        page.line(x, y - 7, x, y)


TEXT = ("", PLAIN, PLAIN)


@pytest.mark.parametrize(
    ("printed", "role", "label"),
    [
        ("Theorem 2.1.", "theorem", "Theorem 2.1"),
        ("Lemma A.3 (Pears)", "theorem", "Lemma A.3"),
        ("Definition 4", "definition", "Definition 4"),
        ("Proof of Theorem 2.", "proof", "Proof of Theorem 2"),
        ("Remark.", None, ""),
        ("Claim 1.", None, ""),  # as in a complaint, which has no theorems
    ],
)
def test_a_label_gives_its_paragraph_a_role_and_stays_in_it(printed, role, label):
    assert read((printed, BOLD, PLAIN), TEXT) == [(role, label), (None, "")]


def test_a_numbered_section_that_holds_a_proof_stays_a_heading():
    assert read(("4.2. Proof of Theorem 1.", BOLD, PLAIN)) == [(None, "4.2."), (None, "")]


def test_a_reference_in_plain_type_is_no_label():
    assert read(("Theorem 2.", PLAIN, PLAIN)) == [(None, "")]


def test_a_theorem_lasts_as_long_as_its_italics_and_a_proof_until_its_tombstone():
    blocks = read(("Lemma 1.", BOLD, ITALIC), ("", PLAIN, ITALIC), ("Proof.", ITALIC, PLAIN), TEXT, tombstone, TEXT)
    assert [role for role, _ in blocks] == ["theorem", "theorem", "proof", "proof", None]
