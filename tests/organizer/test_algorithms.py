import pytest
from article_kit import BOLD, found, organize, prose, set_lines, split_paragraph, texts
from pdfs import Document

from afpdf.model.article import Caption, Code, Paragraph, Table

STEPS = [(0, "for", "each row do"), (1, "if", "it is ripe then"), (2, "return", "the crate"), (0, "end", "of rows")]
LISTING = ["for each row do", "  if it is ripe then", "    return the crate", "end of rows"]


def caption(page, y):
    page.text(page.text(72, y, "Algorithm 1:", font=BOLD) + 3, y, "Picking pears")


def steps(page, y, *, numbered=False):
    for row, (depth, keyword, rest) in enumerate(STEPS):
        if numbered:
            page.text(76, y + 12 * row, f"{row + 1}:", size=8)
        page.text(page.text(90 + 10 * depth, y + 12 * row, keyword, font=BOLD) + 3, y + 12 * row, rest)


def ruled(page):
    caption(page, 100)
    steps(page, 116)
    for y in (89, 104, 157):
        page.line(72, y, 540, y)


def caption_below(page):
    steps(page, 100)
    caption(page, 154)


@pytest.mark.parametrize("draw", [ruled, caption_below])
def test_an_algorithm_is_one_listing_and_the_paragraph_around_it_is_whole(draw):
    document = Document()
    lines, rest = split_paragraph(prose(1, 140), 468, 4)
    set_lines(document.page(), 72, 660, lines, width=468)
    draw(page := document.page())
    page.paragraph(72, 190, rest, justify=True)
    article = organize(document)
    assert [(block.text, block.role) for block in article.blocks] == [
        (prose(1, 140), None),
        ("Algorithm 1: Picking pears", "algorithm"),
        ("\n".join(LISTING), "algorithm"),
    ]


def test_line_numbers_stay_left_of_the_indents():
    document = Document()
    caption(page := document.page(), 100)
    steps(page, 116, numbered=True)
    page.paragraph(72, 190, prose(1))
    assert texts(organize(document), Code) == ["\n".join(f"{n}: {line}" for n, line in enumerate(LISTING, 1))]


def test_a_sentence_and_a_table_that_name_algorithms_are_none():
    document = Document()
    page = document.page()
    page.paragraph(72, 100, "Algorithm 1 sorts them. " + prose(1))
    page.grid([72, 200, 330], [200, 216, 232, 248])
    for row in range(3):
        page.text(76, 212 + 16 * row, f"Algorithm {row + 1}")
        page.text(204, 212 + 16 * row, f"{row + 7} crates")
    article = organize(document)
    assert [type(block) for block in article.blocks] == [Paragraph, Table]
    assert not found(article, Caption)
