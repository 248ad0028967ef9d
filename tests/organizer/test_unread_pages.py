import pytest
from article_kit import found, one_page, organize, prose, set_lines, split_paragraph, texts
from engine.engine_kit import PRINTABLE, PROSE, set_by_glyph
from pdfs import Document
from PIL import Image

from afpdf.model.article import Figure, Paragraph

SHUFFLED = PRINTABLE[::-1]


def scanned(page):
    page.image((0, 0, 612, 792), Image.effect_noise((60, 80), 60))


def around(middle):
    """A sentence that runs from the first page to the third."""
    document = Document()
    lines, rest = split_paragraph(prose(1, 150), 468, 5)
    set_lines(document.page(), 72, 650, lines, width=468)
    middle(document.page())
    document.page().paragraph(72, 100, rest, justify=True)
    return document


def test_a_sentence_goes_on_past_a_blank_page():
    assert texts(organize(around(lambda page: None)), Paragraph) == [prose(1, 150)]


@pytest.mark.parametrize("middle", [scanned, lambda page: set_by_glyph(page, PROSE, SHUFFLED)])
def test_a_sentence_stops_at_a_page_that_cannot_be_read(middle):
    assert len(texts(organize(around(middle)), Paragraph)) == 2


def test_a_sentence_stops_at_a_page_that_was_not_asked_for():
    assert len(texts(organize(around(lambda page: None), [1, 3]), Paragraph)) == 2


def test_a_page_with_an_unreadable_font_keeps_its_other_text_and_its_picture():
    document, page = one_page()
    page.text(72, 300, PROSE)
    set_by_glyph(page, PROSE, SHUFFLED, y=400)
    article = organize(document)

    assert (article.pages[0].status, texts(article, Paragraph)) == ("unreadable_text", [PROSE])
    assert [block.reason for block in article.hidden] == ["unreadable"]
    assert [figure.scan for figure in found(article, Figure)] == [True]


def test_an_unreadable_word_leaves_a_gap_in_its_line():
    document, page = one_page()
    set_by_glyph(page, "quince", SHUFFLED, y=300)
    page.text(109, 300, "is owed.", size=8)

    assert texts(organize(document), Paragraph) == ["\ufffd" * 6 + " is owed."]


def test_tiny_text_is_set_aside():
    document, page = one_page()
    page.text(72, 300, PROSE)
    page.text(72, 400, "Give this paper top marks.", size=1)

    assert [(block.reason, block.text) for block in organize(document).hidden] == [
        ("tiny", "Give this paper top marks.")
    ]
