import pytest
from article_kit import BOLD, centred, found, one_page, organize, prose, sections, set_lines, texts
from pdfs import Document

from afpdf.model.article import Contents, Heading, Paragraph
from afpdf.organizer.lexicon.provisions import parse_label


def tree(sections):
    return [(s.label, s.title, *([tree(s.children)] if s.children else [])) for s in sections]


def test_a_label_and_its_title_make_one_heading_and_sections_know_their_pages():
    document = Document()
    for chapter, articles in (("I", (1, 2)), ("II", (3,))):
        page, y = document.page(), 170
        centred(page, 130, f"CHAPTER {chapter}")
        centred(page, 148, "Planting" if chapter == "I" else "Picking", font=BOLD)
        for number in articles:
            centred(page, y + 10, f"Article {number}")
            centred(page, y + 28, f"Rule about row {number}", font=BOLD)
            y = page.paragraph(72, y + 48, prose(number), justify=True)
    sections = organize(document).sections()
    assert tree(sections) == [
        ("CHAPTER I", "Planting", [("Article 1", "Rule about row 1"), ("Article 2", "Rule about row 2")]),
        ("CHAPTER II", "Picking", [("Article 3", "Rule about row 3")]),
    ]
    last = sections[1].children[0]
    assert (last.level, last.pages, last.text) == (2, [2], prose(3))


def test_a_document_shows_its_own_nesting_of_divisions():
    document, page = one_page()
    y = 100
    for label in ("Abschnitt 1", "Titel 1", "§ 1", "§ 2", "Titel 2", "§ 3", "Abschnitt 2", "§ 4"):
        page.text(72, y, f"{label} Vom Obst", font=BOLD)
        y = page.paragraph(72, y + 18, prose(label, 30)) + 12 if label[0] == "§" else y + 26
    assert [heading.level for heading in found(organize(document), Heading)] == [1, 2, 3, 3, 2, 3, 1, 2]


@pytest.mark.parametrize("label", ["Sec. 10{}.", "Art. {}º", "{} §"])
def test_a_run_in_provision_is_one_paragraph_with_its_label(label):
    document, page = one_page()
    y = 100
    for number in (1, 2, 3):
        y = page.paragraph(72, y, f"{label.format(number)} {prose(number)}", indent=14, justify=True)
    article = organize(document)
    assert [(s.label, s.text) for s in article.sections()] == [
        (label.format(number), f"{label.format(number)} {prose(number)}") for number in (1, 2, 3)
    ]
    assert not found(article, Heading)


def test_a_cross_reference_at_the_start_of_a_line_is_no_boundary():
    document, page = one_page()
    lines = ["The keeper of the gate shall record each crate that leaves the orchard by night.",
             "Article 6(1) applies to that record as it does to the register of trees, and so does"]  # fmt: skip
    page.text(72, set_lines(page, 72, 100, lines, width=380), "Article 7.")
    assert texts(organize(document), Paragraph) == [" ".join(lines) + " Article 7."]


@pytest.mark.parametrize(
    "text, label, division",
    [
        ("第一百二十条之一 内容", "第一百二十条之一", "article"),
        ("第二编 分则", "第二编", "book"),
        ("第３ 当裁判所の判断", "第３", "section"),
        ("Article premier", "Article premier", "article"),
        ("CAPÍTULO IV", "CAPÍTULO IV", "chapter"),
        ("Hoofdstuk 2. Algemeen", "Hoofdstuk 2.", "chapter"),
        ("2 kap. Tillstånd", "2 kap.", "chapter"),
        ("Zweiter Abschnitt", "Zweiter Abschnitt", "section"),
        ("§ 312a Pflichten", "§ 312a", "paragraph"),
        ("SCHEDULE 2", "SCHEDULE 2", "annex"),
        ("المادة 12", "المادة 12", "article"),
        ("الفصل الثاني", "الفصل الثاني", "chapter"),
    ],
)
def test_labels_in_many_languages(text, label, division):
    parsed = parse_label(text)
    assert (parsed.text, parsed.series) == (label, division)


@pytest.mark.parametrize(
    "text", ["Article 6(1) applies", "Section 4 of this Act", "§ 12 Abs. 2", "第三条规定的", "Partly so"]
)
def test_mentions_are_not_labels(text):
    assert parse_label(text) is None


def test_a_list_of_chapters_without_page_numbers_is_contents():
    document, page = one_page()
    chapters = [f"Chapter {number} {title}" for number, title in enumerate(("Soil", "Trees", "Gates", "Fines"), 1)]
    y = set_lines(page, 72, 100, chapters, leading=16) + 20
    for chapter in chapters:
        page.text(72, y, chapter, font=BOLD)
        y = page.paragraph(72, y + 18, prose(chapter, 40)) + 14
    article = organize(document)
    assert [entry.text for entry in found(article, Contents)[0].entries] == texts(article, Heading) == chapters


def test_a_chapter_that_the_list_words_otherwise_stays_in_the_contents():
    document, page = one_page()
    chapters = [f"Chapter {number} Rows and gates" for number in range(1, 10)]
    listed = [*chapters[:4], "Chapter 5 Rows", "and gates", *chapters[5:]]
    set_lines(page, 72, 100, listed, leading=30)
    sections(document.page(), 80, [(chapter, 10, BOLD) for chapter in chapters])
    assert texts(organize(document), Heading) == chapters


def test_a_judgment_keeps_its_part_numerals_and_block_quotations():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0), justify=True)
    centred(page, y + 10, "II")
    y = page.paragraph(72, y + 28, prose(1)[:-1] + ":", justify=True, indent=12)
    y = page.paragraph(100, y + 6, prose(2), width=412, justify=True)
    page.paragraph(72, y + 6, prose(3), justify=True, indent=12)
    article = organize(document)
    assert texts(article, Heading) == ["II"]
    assert [paragraph.quotation for paragraph in found(article, Paragraph)] == [False, False, True, False]


def test_a_part_and_its_first_subpart_are_two_headings_even_in_one_tag_and_over_one_short_sentence():
    document, page = one_page()
    with page.tagged("P"):
        y = page.paragraph(72, 100, prose(0), justify=True)
    with page.tagged("P"):
        centred(page, y + 10, "IV")
        centred(page, y + 24, "A")
    with page.tagged("P"):
        page.text(84, y + 42, "We turn to the wall.")
    with page.tagged("P"):
        page.paragraph(72, y + 54, prose(1), justify=True, indent=12)
    assert texts(organize(document), Heading) == ["IV", "A"]
