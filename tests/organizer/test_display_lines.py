"""Titles and headings of several lines, and what stands around the title of a paper."""

import pytest
from article_kit import BOLD, centred, found, one_page, organize, prose, texts
from paper_kit import TITLE, paper
from pdfs import Document
from PIL import Image

from afpdf.model.article import Figure, Heading, Title


@pytest.mark.parametrize(
    ("first", "second", "size", "is_one"),
    [
        ("The orchard year", "2021 to 2022", 28, True),
        ("Late pears:", "What ten harvests tell about frost", 20, True),
        ("The orchard year", "2021 to 2022", 20, False),
    ],
)
def test_a_title_goes_on_in_another_type_of_its_size_or_after_a_colon(first, second, size, is_one):
    document, page = one_page()
    page.text(72, 120, first, size=28, font=BOLD)
    page.text(72, 152, second, size=size)
    page.paragraph(72, 220, prose(0, 200))
    assert texts(organize(document), Title) == [f"{first} {second}" if is_one else first]


@pytest.mark.parametrize(("size", "count"), [(16, 1), (10, 2)])
def test_a_heading_in_display_type_goes_on_after_a_full_stop(size, count):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 120)) + 30
    page.text(72, y, "Frost is here.", size=size, font=BOLD)
    page.text(72, y + 1.2 * size, "What do the pickers do now?", size=size, font=BOLD)
    page.paragraph(72, y + 40, prose(1, 120))
    assert len(organize(document).blocks) == 2 + count


def test_a_centred_heading_of_many_short_lines_is_whole():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 120)) + 30
    words = ["Bring the", "late pears", "safely down", "from all the", "wet upper", "slopes of", "the orchard"]
    for row, text in enumerate(words):
        centred(page, y + 22 * row, text, 18, BOLD)
    page.paragraph(72, y + 160, prose(1, 120))
    assert texts(organize(document), Heading) == [" ".join(words)]


@pytest.mark.parametrize(("under", "titles"), [("Ann Pear and Bo Quince", [TITLE]), ("For use in the sheds", [])])
def test_a_paper_may_start_after_a_nearly_empty_page(under, titles):
    document = Document()
    document.page().text(72, 300, "left blank")
    page = document.page()
    centred(page, 100, TITLE, 18)
    centred(page, 130, under, 12)
    page.text(72, 180, "Abstract", size=12, font=BOLD)
    page.paragraph(72, 198, prose(0, 200))
    article = organize(document)
    assert texts(article, Title) == titles
    assert len(article.front_matter.authors) == 2 * len(titles)


def test_the_kind_of_article_is_no_heading_even_if_tagged():
    document = paper((72, 130, "Ann Pear and Bo Quince", 12))
    with document.pages[0].tagged("H2"):
        document.pages[0].text(440, 60, "FIELD REPORT", size=12)
    assert texts(organize(document), Heading) == ["Abstract", "1 Introduction"]


@pytest.mark.parametrize(("font", "labels"), [("Times-Roman", 2), ("Times-Bold", 1)])
def test_the_title_of_a_panel_is_a_label_when_set_like_one_inside_the_figure(font, labels):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 120)) + 40
    page.text(160, y, "Upper field", size=12, font=font)
    page.image((150, y + 10, 460, y + 200), Image.new("RGB", (60, 40), "olive"))
    page.text(160, y + 110, "Lower field", size=12, font="Times-Roman")
    page.text(72, y + 215, "Figure 1. Pears by row.", size=8)
    page.paragraph(72, y + 240, prose(1, 90))
    assert len(found(organize(document), Figure)[0].labels) == labels


def test_a_running_head_that_lines_up_with_a_numbered_heading_is_no_table_row():
    document = Document()
    for number in range(1, 7):
        page = document.page()
        page.text(72, 95, str(number), font="Times-Italic")
        page.text(100, 95, "Pear and Quince", font="Times-Italic")
        if number == 4:
            page.text(72, 114, "2.1", font=BOLD)
            page.text(100, 114, "Wet clay", font=BOLD)
        page.paragraph(72, 134, prose(number, 200))
    assert "Quince" not in organize(document).text()
