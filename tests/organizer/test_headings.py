import pytest
from article_kit import BOLD, ITALIC, centred, found, one_page, organize, prose, sections, set_lines, texts
from pdfs import Document, width_of
from pikepdf import OutlineItem
from PIL import Image

from afpdf.model.article import Contents, Heading, Paragraph, Table, Title


def outline(article):
    return [(heading.level, heading.text) for heading in found(article, Heading)]


def test_levels_follow_size_and_weight():
    document, page = one_page()
    page.paragraph(72, 90, prose(0))
    ranks = {1: (14, BOLD), 2: (10, BOLD), 3: (10, ITALIC)}
    meant = [(1, "Soil"), (2, "Clay"), (3, "Wet clay"), (2, "Loam"), (1, "Trees"), (2, "Pears")]
    sections(page, 150, [(text, *ranks[level]) for level, text in meant])
    assert outline(organize(document)) == meant


def test_levels_follow_numbering_when_the_type_is_the_same():
    document, page = one_page()
    meant = [(1, "1 Soil"), (2, "1.1 Clay"), (3, "1.1.1 Drains"), (2, "1.2 Loam"), (1, "2 Trees")]
    sections(page, 100, [(text, 10, BOLD) for _, text in meant])
    article = organize(document)
    assert outline(article) == meant
    assert [heading.label for heading in found(article, Heading)] == ["1", "1.1", "1.1.1", "1.2", "2"]


def test_levels_follow_bookmarks_when_nothing_else_tells():
    document, page = one_page()
    sections(page, 100, [(text, 10, BOLD) for text in ("Soil", "Clay", "Trees")])
    with document.pdf.open_outline() as bookmarks:
        bookmarks.root += [OutlineItem("Soil", 0), OutlineItem("Trees", 0)]
        bookmarks.root[0].children.append(OutlineItem("Clay", 0))
    assert outline(organize(document)) == [(1, "Soil"), (2, "Clay"), (1, "Trees")]


def test_a_masthead_and_authors_are_not_headings_and_a_title_broken_by_hand_is_whole():
    document, page = one_page()
    centred(page, 70, "Fruit Letters", 22, BOLD)
    centred(page, 130, "Late pears:", 18, BOLD)
    centred(page, 152, "what ten harvests tell about frost", 18, BOLD)
    centred(page, 185, "First Author, Second Author, Third Author", 12, BOLD)
    sections(page, 220, [("Abstract", 12, BOLD), ("Methods", 12, BOLD)])
    article = organize(document)
    assert texts(article, Title) == ["Late pears: what ten harvests tell about frost"]
    assert texts(article, Heading) == ["Abstract", "Methods"]


def test_authors_with_raised_marks_do_not_outscore_a_short_title():
    document, page = one_page()
    page.text(72, 120, "Late Pears", size=17, font=BOLD)
    x = 72
    for name in ("First Author,", " Second Author,", " Third Author"):
        x = page.text(page.text(x, 150, name, size=13), 145, "1", size=8)
    page.paragraph(72, 190, prose(1))
    assert texts(organize(document), Title) == ["Late Pears"]


def test_a_grid_of_authors_is_no_table():
    document, page = one_page()
    for x, name in ((90, "First"), (250, "Second"), (410, "Third")):
        rows = [f"{name} Author", f"{name.lower()}@example.org", f"Station {x}", f"Field {x + 1}", f"Gate {x + 2}"]
        set_lines(page, x, 150, rows)
    page.paragraph(72, 260, prose(1))
    assert not found(organize(document), Table)


def run_in(openings):
    document = Document()
    for opening in openings:
        page = document.page()
        y = page.paragraph(72, 100, prose(opening + "before")) + 8
        page.text(72, y, opening, font=BOLD)
        page.paragraph(72, y, prose(opening), indent=width_of(opening + " ", font=BOLD))
    return organize(document)


def test_run_in_headings_leave_their_paragraphs():
    article = run_in(["Sampling.", "Storage of fruit."])
    assert texts(article, Heading) == ["Sampling.", "Storage of fruit."]
    assert texts(article, Paragraph)[1::2] == [prose("Sampling."), prose("Storage of fruit.")]


def test_numbered_statements_and_labels_are_not_run_in_headings():
    assert not found(run_in(["Lemma 1.", "Lemma 2.", "S1 Table.", "S2 Table.", "Aims:", "Findings:"]), Heading)


def test_the_sections_after_a_large_abstract_are_not_part_of_it():
    document, page = one_page()
    sections(page, 100, [("Abstract", 14, BOLD), ("Introduction", 12, BOLD), ("Soil", 12, BOLD)])
    assert outline(organize(document, pages=[1]))[-2:] == [(1, "Introduction"), (1, "Soil")]


def test_contents_entries_are_not_headings():
    document, page = one_page()
    page.text(72, 100, "Contents", size=14, font=BOLD)
    entries = [("1 Soil", "2"), ("2 Trees and their care", "5"), ("3 Harvest", "11")]
    for row, (title, number) in enumerate(entries):
        end = page.text(72, 125 + 16 * row, title, font=BOLD)
        page.text(end + 4, 125 + 16 * row, "." * int((520 - end) / width_of(".")))
        page.text(540 - width_of(number), 125 + 16 * row, number)
    page.paragraph(72, 220, prose(1))
    article = organize(document)
    assert [(entry.text, entry.target) for entry in found(article, Contents)[0].entries] == entries
    assert texts(article, Heading | Title) == ["Contents"]


@pytest.mark.parametrize(("size", "font"), [(12, BOLD), (10, BOLD), (10, ITALIC)])
@pytest.mark.parametrize(
    "text", ["CD4+ and CD8+ T cells", "Programming in C++", "Results at 1:10 dilution", "The case n = 2"]
)
def test_notation_does_not_undo_a_heading_that_is_set_like_its_siblings(text, size, font):
    document, page = one_page()
    names = ["Soil", text, "Trees"]
    sections(page, page.paragraph(72, 100, prose(0)), [(name, size, font) for name in names])
    assert outline(organize(document)) == [(1, name) for name in names]


def test_an_acronym_does_not_outrank_the_headings_beside_it():
    document, page = one_page()
    names = [("Methods", 13, BOLD), ("DNA", 10, BOLD), ("Proteins", 10, BOLD), ("PCR-2", 10, BOLD)]
    sections(page, page.paragraph(72, 100, prose(0)), names)
    assert [level for level, _ in outline(organize(document))] == [1, 2, 2, 2]


def test_a_heading_that_shares_a_tag_with_its_text_is_parted_from_it():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0))
    with page.tagged("P"):
        page.text(72, y + 12, "Wet clay", font=BOLD)
        page.paragraph(72, y + 24, prose(1))
    assert texts(organize(document), Heading) == ["Wet clay"]


def test_a_small_numbered_heading_beside_a_figure_is_no_label():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0))
    page.text(200, y + 20, "IV. RESULTS FROM THE ORCHARD", size=9, font=BOLD)
    page.image((150, y + 30, 460, y + 150), Image.new("RGB", (60, 40), "olive"))
    page.text(72, y + 165, "Figure 1. Pears by row.", size=8)
    page.paragraph(72, y + 190, prose(1))
    assert texts(organize(document), Heading) == ["IV. RESULTS FROM THE ORCHARD"]


def test_a_postal_address_in_bold_is_no_heading():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 90))
    page.text(72, y + 12, "Appleby, CA 95000", font=BOLD)
    page.paragraph(72, y + 28, prose(1, 90))
    assert outline(organize(document)) == []


def test_lettered_headings_between_two_numbers_are_within_the_first_however_they_are_set():
    document, page = one_page()
    names = [("1. Soil", 10, BOLD), ("A. Wet clay", 11, BOLD), ("B. Dry sand", 11, BOLD), ("2. Trees", 10, BOLD)]
    sections(page, page.paragraph(72, 100, prose(0, 90)), names)
    assert [level for level, _ in outline(organize(document))] == [1, 2, 2, 1]
