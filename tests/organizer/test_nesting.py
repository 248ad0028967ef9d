"""Which section holds which, where type alone would mislead, and the lines that only repeat a heading."""

import pytest
from article_kit import BOLD, ITALIC, centred, found, one_page, organize, prose, sections, texts
from paper_kit import WORKS
from pdfs import Document
from pikepdf import OutlineItem
from PIL import Image

from afpdf.model.article import Heading, Paragraph, Title


def drawn(entries):
    """A page of headings, each a (text, size, font), over paragraphs."""
    document, page = one_page()
    sections(page, page.paragraph(72, 80, prose(0)), entries)
    return document


def levels(document):
    return [heading.level for heading in found(organize(document), Heading)]


def bookmark(document, entries):
    with document.pdf.open_outline() as bookmarks:
        path = [bookmarks.root]
        for level, text in entries:
            path[level - 1].append(item := OutlineItem(text, 0))
            path[level:] = [item.children]


@pytest.mark.parametrize("closing", ["References", "Acknowledgements"])
def test_what_closes_a_paper_is_no_part_of_its_last_section(closing):
    entries = [("1 Soil", 12, BOLD), ("2 Conclusion and plans", 12, BOLD), ("2.1 Plans", 12, BOLD), (closing, 10, BOLD)]
    assert levels(drawn(entries)) == [1, 1, 2, 1]


def test_a_lettered_appendix_holds_its_numbered_parts():
    entries = [("1. Soil", 12), ("2. Trees", 12), ("A. Further rows", 12), ("A.1. Upper rows", 11), ("A.2. Wall", 11)]
    assert levels(drawn([(*entry, BOLD) for entry in entries])) == [1, 1, 1, 2, 2]


def test_an_appendix_set_like_a_subsection_ends_the_sections_and_holds_its_own():
    entries = [("I. SOIL AND DRAINS", 1), ("A. Clay", 2), ("II. ORCHARDS", 1), ("Appendix A: Rows", 1), ("1. Wall", 2)]
    document = drawn([(text, 10, BOLD) for text, _ in entries])
    bookmark(document, [(level, text) for text, level in entries[:3]])
    assert levels(document) == [level for _, level in entries]


def test_headings_that_a_skipped_rank_bookmarks_under_the_first_are_its_peers():
    document = drawn([("Soil", 14, BOLD), *[(name, 10, BOLD) for name in ("Clay", "Loam", "Sand")], ("Rows", 14, BOLD)])
    bookmark(document, [(1, "Soil"), (2, "Clay"), (3, "Loam"), (3, "Sand"), (1, "Rows")])
    assert levels(document) == [1, 2, 2, 2, 1]


def test_the_last_number_holds_headings_in_its_own_type_as_the_others_did_and_signatures_end_it():
    names = ["Item 1. Soil", "Clay", "Loam", "Item 2. Trees", "Pears", "SIGNATURES"]
    assert levels(drawn([(name, 10, BOLD) for name in names])) == [1, 2, 2, 1, 2, 1]


def test_a_heading_that_is_set_in_ranks_lower():
    document, page = one_page()
    y = page.paragraph(72, 80, prose(0))
    for x, name in ((72, "Soil"), (96, "Clay"), (96, "Loam"), (72, "Trees"), (96, "Pears")):
        page.text(x, y + 12, name, font=BOLD)
        y = page.paragraph(72, y + 28, prose(name, 35))
    assert levels(document) == [1, 2, 2, 1, 2]


def test_neither_acronyms_nor_a_nearly_black_ink_make_a_rank():
    document = drawn([("PEAR DNA", 10, BOLD), ("Wet clay", 10, BOLD)])
    document.pages[0].text(72, 400, "Dry loam", font=BOLD, color=(0.14, 0.12, 0.13))
    document.pages[0].paragraph(72, 416, prose(1))
    assert levels(document) == [1, 1, 1]


def test_a_remark_in_plain_type_is_parted_from_its_heading():
    document, page = one_page()
    y = page.paragraph(72, 80, prose(0)) + 20
    title = "CONDENSED STATEMENTS OF THE HARVEST OF THE UPPER AND THE LOWER FIELD"
    with page.tagged("P"):
        centred(page, y, title, font=BOLD)
        centred(page, y + 12, "(In crates, except for the weight of pears)")
    page.paragraph(72, y + 36, prose(1))
    assert texts(organize(document), Heading) == [title]


@pytest.mark.parametrize("remark", ["(continued)", "(suite)"])
def test_a_numbered_heading_that_is_continued_opens_no_second_section(remark):
    names = ["1. Soil", "1.1 Clay", f"1. Soil {remark}", f"1.1 Clay {remark}", "1.2 Loam", "2. Trees"]
    article = organize(drawn([(name, 10, BOLD) for name in names]))
    outline = [(block.level, block.text) for block in article.blocks if block.level]
    assert outline == [(1, "1. Soil"), (2, "1.1 Clay"), (2, "1.2 Loam"), (1, "2. Trees")]


def test_a_heading_that_opens_page_after_page_counts_once():
    document = Document()
    document.page().paragraph(72, 100, prose(0))
    for number in range(4):
        sections(document.page(), 150 + 40 * number, [("Notes on the harvest", 12, BOLD)])
    article = organize(document)
    assert texts(article, Heading) == ["Notes on the harvest"]
    assert texts(article, Paragraph).count("Notes on the harvest") == 3


def test_a_numbered_heading_may_stand_right_over_one_in_its_type():
    document, page = one_page()
    y = page.paragraph(72, 80, prose(0)) + 12
    page.text(72, y, "6. Trees", font=BOLD)
    sections(page, y + 10, [("Pears", 10, BOLD)])
    assert texts(organize(document), Heading) == ["6. Trees", "Pears"]


def test_a_name_that_opens_in_lower_case_does_not_carry_on_a_sentence():
    document, page = one_page()
    y = page.paragraph(72, 80, prose(0)) + 12
    page.text(72, y, "Crates", font=ITALIC)
    page.paragraph(72, y + 16, "eCrate " + prose(1).lower())
    assert texts(organize(document), Heading) == ["Crates"]


def test_the_heading_of_the_contents_is_no_title():
    document, page = one_page()
    page.text(72, 120, "Contents", size=24)
    page.paragraph(72, 160, prose(0, 200))
    assert not texts(organize(document), Title)


def test_the_titles_of_pages_that_hold_no_other_text_stay_apart():
    document = Document()
    document.page().paragraph(72, 100, prose(0, 200))
    titles = ["Condensed statements of the whole harvest", "Balance sheets of crates and of ladders"]
    for title in titles:
        page = document.page()
        page.text(72, 120, title, size=18)
        page.image((72, 140, 460, 400), Image.new("RGB", (60, 40), "olive"))
    assert texts(organize(document), Heading) == titles


def test_a_run_in_heading_on_the_last_line_of_a_page_keeps_its_paragraph():
    document = Document()
    for name in (
        "Sampling of the lower field by row and by season of the year.",
        "Storage of the late pears in crates by the wall of the barn.",
    ):
        page = document.page()
        y = page.paragraph(72, 100, prose(name, 190), justify=True) + 8
        page.text(page.text(72, y, name, font=BOLD) + 3, y, "We have seen all of them, and we know that")
        document.page().paragraph(72, 100, prose(name + "after").lower(), justify=True)
    assert [text[:19] for text in texts(organize(document), Heading)] == ["Sampling of the low", "Storage of the late"]


def test_an_abstract_holds_no_section_whatever_the_bookmarks_say():
    names = [("Abstract", 10), ("Introduction", 12), ("Methods", 12)]
    document = drawn([(*name, BOLD) for name in names])
    bookmark(document, [(1, "Abstract"), (2, "Introduction"), (2, "Methods")])
    assert levels(document) == [1, 1, 1]


@pytest.mark.parametrize(
    ("name", "size", "expected"), [("Disclosure", 10, [1, 1, 1, 1]), ("Declarations", 12, [1, 1, 2, 1])]
)
def test_the_statements_before_the_references_end_the_last_section_but_not_their_own_heading(name, size, expected):
    document = drawn([("Methods", 12, BOLD), (name, size, BOLD), ("Funding", 10, BOLD)])
    document.pages[0].text(72, 400, "References", size=12, font=BOLD)
    for row, work in enumerate(WORKS):
        document.pages[0].paragraph(72, 420 + 30 * row, work)
    assert levels(document) == expected


def test_the_title_of_a_box_does_not_hold_the_headings_after_it():
    entries = [("Soil", 14, BOLD), ("In brief", 10, "Times-Bold"), ("Clay", 10, BOLD), ("Loam", 10, BOLD)]
    assert levels(drawn(entries)) == [1, 2, 2, 2]


def test_a_stray_decimal_number_does_not_hold_its_namesake_open():
    document, page = one_page()
    y = sections(page, 80, [(name, 14, BOLD) for name in ("1 Soil", "2 Trees", "3 Yield")])
    for number in ("1.1", "1.2", "1.3"):
        y = page.paragraph(72, y + 10, f"{number} {prose(number, 20)}")
    sections(page, y, [("4 Plans", 14, BOLD)])
    assert levels(document) == [1, 1, 1, 1]


def test_one_large_line_between_two_numbered_sections_stays_within_the_first():
    entries = [("1 Soil", 12), ("2 Trees", 12), ("Orchard sign", 22), ("3 Yield", 12), ("4 Plans", 12)]
    assert levels(drawn([(*entry, BOLD) for entry in entries])) == [1, 1, 2, 1, 1]


def test_a_number_before_a_name_that_opens_with_a_dot_is_a_label():
    document = drawn([(name, 12, BOLD) for name in ("1 Files", "1.1 Logs", "1.2 .orchard settings")])
    assert [(x.label, x.level) for x in found(organize(document), Heading)] == [("1", 1), ("1.1", 2), ("1.2", 2)]


def chapters(numbers, first=1):
    """Chapters of two pages and two sections, each with its number set large under the word."""
    document = Document()
    for place, number in enumerate(numbers, first):
        page = document.page()
        page.text(72, 100, "CHAPTER", size=10, font=BOLD)
        page.text(72, 124, number, size=15, font=BOLD)
        page.text(72, 180, f"THE {['NORTH', 'SOUTH', 'EAST'][place - first]} ORCHARD", size=15, font=BOLD)
        page.paragraph(72, 220, prose(place))
        y = (page := document.page()).paragraph(72, 80, prose(place + 40))
        y = sections(page, y, [(f"{place}.1 Soil of row {number}", 12, BOLD), (f"{place}.2 Trees {number}", 12, BOLD)])
    return document, page, y


@pytest.mark.parametrize(
    "numbers, first", [(["ONE", "TWO", "THREE"], 1), (["NINETEEN", "TWENTY", "TWENTY-ONE"], 19), (["5", "6", "7"], 5)]
)
def test_a_number_under_the_word_chapter_is_one_label_with_it(numbers, first):
    article = organize(chapters(numbers, first)[0])
    assert [(x.label, x.level) for x in found(article, Heading)[::3]] == [(f"CHAPTER {x}", 1) for x in numbers]
    assert [x.level for x in found(article, Heading)] == [1, 2, 2] * 3


def test_numbers_that_a_last_chapter_cites_do_not_keep_an_earlier_one_open():
    document, page, y = chapters(["ONE", "TWO", "THREE"])
    sections(page, y, [("1.2.1 Changed rows", 10, BOLD), ("1.3 Changed walls", 10, BOLD)])
    assert [x.level for x in found(organize(document), Heading) if x.label.startswith("CHAPTER")] == [1, 1, 1]
