from article_kit import BOLD, centred, one_page, organize, prose, set_lines, texts
from pdfs import Document, wrap

from afpdf.model.article import Heading, Paragraph


def book(pages=6):
    document = Document()
    for number in range(1, pages + 1):
        document.page().paragraph(72, 130, prose(number, 200), indent=12)
    return document


def roles(article):
    return [(block.role, block.text) for block in article.furniture]


def test_alternating_and_per_chapter_heads_and_page_numbers_leave_the_body():
    document = book()
    heads = ["The Orchard Year", "Spring", "The Orchard Year", "Spring", "The Orchard Year", "Summer"]
    for number, (page, head) in enumerate(zip(document.pages, heads, strict=True), 41):
        page.text(72, 95, head)
        centred(page, 740, str(number))
    article = organize(document)
    assert texts(article, Paragraph) == [prose(number, 200) for number in range(1, 7)]
    assert roles(article) == [x for n, head in enumerate(heads, 41) for x in (("header", head), ("footer", str(n)))]
    assert not organize(document, remove_furniture=False).furniture


def test_numbered_headings_at_the_top_of_each_page_stay():
    document = book(4)
    for page, number in zip(document.pages, (3, 7, 8, 12), strict=True):
        page.text(72, 110, f"Article {number}", font=BOLD)
    article = organize(document)
    assert texts(article, Heading) == ["Article 3", "Article 7", "Article 8", "Article 12"]


def test_a_numbered_clause_at_the_height_of_the_page_numbers_stays():
    document = book(4)
    for number, page in enumerate(document.pages[:3], 1):
        centred(page, 740, str(number))
    document.pages[3].text(72, 740, "(4) Keep the gate shut.")
    assert "Keep the gate shut." in organize(document).text()


def test_the_only_text_of_a_document_is_never_furniture():
    document, page = one_page()
    page.text(30, 30, "Crate 7")
    page.text(30, 770, "12")
    assert [block.text for block in organize(document).blocks] == ["Crate 7", "12"]


def test_a_page_number_in_the_side_margin_takes_no_line_of_text_with_it():
    document = book(4)
    for number, page in enumerate(document.pages, 1):
        page.text(575, 130, str(number), font=BOLD)
    article = organize(document)
    assert [text for _, text in roles(article)] == ["1", "2", "3", "4"]
    assert texts(article, Paragraph) == [prose(number, 200) for number in range(1, 5)]


def test_stamps_and_watermarks_leave_the_body():
    document = book(1)
    document.pages[0].text(20, 600, "Downloaded by a reader on a rainy day", size=8, angle=270)
    document.pages[0].text(160, 330, "DRAFT", size=90, angle=-35, color=(0.85, 0.85, 0.85))
    article = organize(document)
    assert sorted(roles(article)) == [("stamp", "Downloaded by a reader on a rainy day"), ("watermark", "DRAFT")]
    assert [block.text for block in article.blocks] == [prose(1, 200)]


def test_the_same_axis_title_on_a_row_of_charts_is_no_stamp():
    document = book(3)
    for x in (150, 280, 410):
        document.pages[0].text(x, 600, "Crates", size=8, angle=270)
    assert roles(organize(document)) == []


def test_margin_line_numbers_go_and_double_spaced_lines_join():
    document, page = one_page()
    lines = wrap(prose(1, 120), 400)
    for number, line in enumerate(lines, 1):
        page.text(100, 100 + 24 * number, str(number))
        page.text(125, 100 + 24 * number, line)
    article = organize(document)
    assert texts(article, Paragraph) == [prose(1, 120)]
    assert roles(article) == [("line_number", str(number)) for number in range(1, len(lines) + 1)]


def test_a_manuscript_s_small_line_numbers_go_even_beside_names_and_addresses():
    document, page = one_page()
    for number in range(1, 15):
        page.text(50, 100 + 20 * number, str(number), size=5)
        centred(page, 100 + 20 * number, f"Orchard Station North, Gate {'ABCDEFGHIJKLMNO'[number]}")
    assert roles(organize(document)) == [("line_number", str(number)) for number in range(1, 15)]


def test_paragraph_numbers_in_the_margin_are_not_line_numbers():
    document, page = one_page()
    y = 100
    for number in range(1, 7):
        page.text(80, y, str(number))
        y = set_lines(page, 110, y, wrap(prose(number, 45), 400)) + 8
    article = organize(document)
    assert [block.text for block in article.blocks] == [f"{n} {prose(n, 45)}" for n in range(1, 7)]


def test_too_few_pages_are_reported():
    assert [d.code for d in organize(book(), pages=[2]).diagnostics] == ["furniture_uncertain"]
    assert not organize(book()).diagnostics
