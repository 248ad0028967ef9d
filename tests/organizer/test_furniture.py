from itertools import product

import pytest
from article_kit import BOLD, centred, found, one_page, organize, prose, set_lines, texts
from pdfs import Document, wrap

from afpdf.model.article import Footnote, Heading, Paragraph, Table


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


def body_of(article):
    return " ".join(article.text().split())


def test_text_between_the_line_numbers_of_pleading_paper_stays():
    document = Document()
    lines = wrap(prose(1, 1500), 400)[:81]
    for start in (0, 27, 54):
        page = document.page()
        page.text(72, 30, f"Orchard v. Quarry, page {start // 27 + 1}", size=8)
        for number in range(1, 29):
            page.text(72, 52 + 24 * number, str(number))
        for number, line in enumerate(lines[start : start + 27], 1):
            page.text(110, 64 + 24 * number, line)
    article = organize(document)
    assert body_of(article) == " ".join(lines)


def test_equal_cells_beside_the_prose_do_not_recur():
    document = book(1)
    document.pages[0].text(72, 400, "Crates packed")
    for x in (555, 575, 595):
        document.pages[0].text(x, 400, "25", size=6)
    assert roles(organize(document)) == []


def test_the_last_row_of_a_table_stays_though_it_reaches_into_the_margin():
    document = book(5)
    for y, *cells in ((705, "Pears", "120", "140"), (725, "Plums", "310", "350"), (745, "All fruit", "430", "490")):
        for x, cell in zip((72, 400, 480), cells, strict=True):
            document.pages[2].text(x, y, cell, size=8)
    assert roles(organize(document)) == []


def test_the_last_paragraph_of_a_full_page_stays():
    document = book(5)
    document.pages[2].paragraph(72, 735, prose(9, 40), size=8)
    assert roles(organize(document)) == []


def test_copies_of_a_page_keep_their_clauses_and_lose_their_page_numbers():
    document = Document()
    clauses = [f"Clause {number}. {prose(number, 25)}" for number in range(1, 19)]
    for number in (1, 2, 3):
        page, y = document.page(), 60
        for clause in clauses:
            y = set_lines(page, 72, y, wrap(clause, 460)) + 10
        centred(page, 775, f"Page {number} of 3")
    assert [text for _, text in roles(organize(document))] == [f"Page {number} of 3" for number in (1, 2, 3)]


def test_pages_from_one_template_keep_their_title_and_what_is_filled_in():
    document = Document()
    for name, amount in (("Ada Lowe", 101), ("Bo Finch", 102), ("Cy Marsh", 103)):
        page = document.page()
        page.text(72, 50, "Notice of renewal", size=18, font=BOLD)
        page.text(72, 100, "Issued to the holder of the plot")
        page.text(400, 100, name)
        page.paragraph(72, 250, prose(1, 200))
        page.text(72, 660, f"Amount due: {amount}")
    text = organize(document).text()
    assert all(words in text for words in ("Notice of renewal", "Ada Lowe", "Cy Marsh", "due: 101", "due: 103"))


@pytest.mark.parametrize("label", ["{}", "A-{}", "Orchard Ltd | Annual report | {}"])
def test_a_footer_that_follows_the_text_goes_at_any_height(label):
    document = Document()
    for number, words in enumerate((200, 420, 90, 310), 1):
        page = document.page()
        y = set_lines(page, 72, 72, wrap(prose(number, words), 460))
        centred(page, y + 30, "Private and confidential")
        centred(page, y + 42, label.format(number))
    footers = [text for number in range(1, 5) for text in ("Private and confidential", label.format(number))]
    assert roles(organize(document)) == [("footer", text) for text in footers]


@pytest.mark.parametrize(("before", "after", "count"), [("and the", "next morning", 4), ("at last.", "Next day", 0)])
def test_numbers_in_mid_page_go_if_they_break_sentences_and_stay_if_they_open_sections(before, after, count):
    document = Document()
    for number, words in enumerate((200, 320, 150, 260), 1):
        page = document.page()
        y = set_lines(page, 72, 72, wrap(f"{prose(number, words)} Rain fell {before}", 460))
        centred(page, y + 20, str(number))
        page.paragraph(72, y + 50, f"{after} {prose(number + 9, 80)}")
    assert len(organize(document).furniture) == count


@pytest.mark.parametrize(("angle", "color"), [(-30, (0.8, 0.8, 0.8)), (-30, (0.3, 0.3, 0.3)), (0, (0.8, 0.8, 0.8))])
def test_a_tiled_watermark_leaves_the_body(angle, color):
    document = book(1)
    for x, y in product((60, 260, 460), (160, 360, 560)):
        document.pages[0].text(x, y, "Copy for A. Lowe", size=12, angle=angle, color=color)
    article = organize(document)
    assert roles(article) == [("watermark", "Copy for A. Lowe")] * 9
    assert [block.text for block in article.blocks] == [prose(1, 200)]


def test_pale_words_that_repeat_beside_the_text_are_no_watermark():
    document = book(1)
    for y in (320, 440, 560, 680):
        document.pages[0].text(72, y, "Not yet picked", color=(0.7, 0.7, 0.7))
    assert roles(organize(document)) == []


@pytest.mark.parametrize(
    ("between", "tables"), [("(continued)", 1), ("Yields (cont’d)", 1), ("Control group", 2), ("Continued care", 2)]
)
def test_only_a_remark_that_a_table_goes_on_joins_its_parts(between, tables):
    document = Document()
    first, second = document.page(), document.page()
    set_lines(first, 72, 100, [*wrap(prose(1, 300), 460), "See the table."])
    second.text(72, 110, between)
    for page, top, fruit in ((first, 600, "Pear"), (second, 130, "Plum")):
        page.grid([72, 220, 370, 520], range(top, top + 101, 20))
        rows = [("Fruit", "Crates", "Price"), *((f"{fruit} {x}", "12", "3.50") for x in "ABCD")]
        for index, row in enumerate(rows):
            for x, cell in zip((78, 226, 376), row, strict=True):
                page.text(x, top + 14 + 20 * index, cell)
    article = organize(document)
    assert len(found(article, Table)) == tables
    assert (between in article.text()) == (tables == 2)


def test_a_sentence_goes_on_over_a_page_break_that_leaves_its_line_short():
    document = Document()
    set_lines(document.page(), 72, 100, [*wrap(prose(1, 120), 460)[:-1], "and the crates are subject"])
    document.page().paragraph(72, 100, f"to a count at the gate. {prose(2, 80)}", width=460)
    assert len(texts(organize(document), Paragraph)) == 1


def test_the_rest_of_a_paragraph_stays_in_the_body_though_tagged_as_a_note():
    document, page = one_page()
    with page.tagged("Note"):
        page.paragraph(72, 100, prose(1, 80))
    with page.tagged("P"):
        page.paragraph(72, 300, prose(2, 80))
    assert texts(organize(document), Paragraph) == [prose(1, 80), prose(2, 80)]


@pytest.mark.parametrize(("line", "count"), [("Signed: A. Lowe", 0), ("The Orchard Year", 1)])
def test_a_filled_in_line_at_the_foot_of_a_lone_page_stays(line, count):
    document = book(1)
    document.pages[0].text(72, 760, line)
    assert len(organize(document).furniture) == count


def test_a_bold_heading_at_the_height_of_the_running_head_stays():
    document = book(5)
    for page, head in zip(document.pages, ["Orchard Ltd"] * 4 + ["Signatures"], strict=True):
        page.text(72, 60, head, font=BOLD)
    assert roles(organize(document)) == [("header", "Orchard Ltd")] * 4


def test_a_footer_that_follows_the_text_may_count_on_from_roman_numbers():
    document = Document()
    for number, (words, folio) in enumerate(zip((200, 420, 90, 310), ("ii", "3", "4", "5"), strict=True)):
        page = document.page()
        centred(page, set_lines(page, 72, 72, wrap(prose(number, words), 460)) + 30, folio)
    assert [text for _, text in roles(organize(document))] == ["ii", "3", "4", "5"]


@pytest.mark.parametrize("typed", [True, False])
def test_an_answer_typed_at_the_bottom_of_a_page_is_no_footer(typed):
    document = book(1)
    if typed:
        document.pages[0].annotation((72, 748, 272, 764), "FreeText", DA="/Helv 8 Tf", Contents="Odile Marsh")
    else:
        document.pages[0].text(72, 756, "Odile Marsh", size=8)
    assert ("Odile Marsh" in organize(document).text()) == typed


@pytest.mark.parametrize("headed", [True, False])
def test_small_print_under_a_heading_at_the_bottom_is_no_footer(headed):
    document = book(1)
    if headed:
        document.pages[0].text(72, 730, "Remark", font=BOLD)
    document.pages[0].text(72, 750, "In force since the first harvest", size=8)
    assert ("In force" in organize(document).text()) == headed


@pytest.mark.parametrize("marked", [True, False])
def test_a_running_footer_that_reads_like_a_caption_goes_if_the_file_marks_it(marked):
    document = book(4)
    for page in document.pages:
        page.raw("/Artifact BMC" if marked else "/Span BMC")
        page.text(72, 756, "Table 4. Harvests by orchard", size=8)
        page.raw("EMC")
    assert bool(organize(document).furniture) == marked


@pytest.mark.parametrize("bold", [True, False])
def test_a_small_bold_line_that_heads_one_later_page_is_its_title(bold):
    document = book(2)
    document.pages[1].text(280, 34, "Late pears", size=9, **({"font": BOLD} if bold else {}))
    assert ("Late pears" in organize(document).text()) == bold


def test_the_numbers_over_two_columns_are_furniture_and_no_page_labels():
    document = Document()
    for number in range(4):
        page = document.page()
        for column, x in enumerate((72, 320), 2 * number + 1):
            page.text(x + 105, 90, str(column), size=13, font=BOLD)
            page.paragraph(x, 106, prose(column, 200), width=220, justify=True)
    article = organize(document)
    assert [block.text for block in article.furniture] == ["1 2", "3 4", "5 6", "7 8"]
    assert not any(page.label for page in article.pages)


def test_a_title_that_every_page_repeats_stays_on_the_first():
    document = Document()
    for number in range(2):
        page = document.page()
        page.text(72, 50, "Orchard Growth Fund", size=18, font=BOLD)
        page.paragraph(72, 130, prose(number, 200))
    article = organize(document)
    assert article.blocks[0].text == "Orchard Growth Fund"
    assert [block.regions[0].page for block in article.furniture] == [2]


def test_a_few_numbers_in_a_gutter_count_lines_when_earlier_pages_have_more():
    document = Document()
    for seed, (lines, numbers) in enumerate([(32, (5, 15, 20, 30)), (32, (5, 10, 25, 30)), (18, (5, 15))]):
        page = document.page()
        for x in (72, 330):
            for at, line in enumerate(wrap(prose(seed + x, 400), 200)[:lines], 1):
                page.text(x, 100 + 12 * at, line)
        for number in numbers:
            page.text(296, 100 + 12 * number, str(number), size=8)
    assert [block.text for block in organize(document).furniture if block.pages == [3]] == ["5", "15"]


def test_the_hanging_marks_of_short_notes_are_no_line_numbers():
    document, page = one_page()
    y = page.paragraph(72, 80, prose(0, 200))
    for mark in range(17, 22):
        page.text(
            page.text(72, y + 12 * (mark - 16), "The pears are picked by hand"),
            y + 12 * (mark - 16) - 4,
            str(mark),
            size=7,
        )
        page.text(74, 650 + 12 * (mark - 16) - 3.5, str(mark), size=6)
        page.text(87, 650 + 12 * (mark - 16), "or with a ladder where the wall is high.", size=8)
    page.line(72, 650, 200, 650)
    article = organize(document)
    assert [text[:2] for text in texts(article, Footnote)] == ["17", "18", "19", "20", "21"]
    assert not article.furniture
