import pytest
from article_kit import BOLD, ITALIC, found, organize, prose, sections, texts
from pdfs import Document

from afpdf.model.article import Heading, Paragraph

PLAIN = {}
SLANTED = {"font": ITALIC}


def lead_in(page, y, parts, seed, gap=3):
    x = 72
    for text, look in parts:
        x = page.text(x, y + 8, text, **look) + gap
    return page.paragraph(72, y + 8, prose(seed, 40), indent=x - 72)


def on_second_page(*lead_ins, gap=3):
    document = Document()
    document.page().paragraph(72, 100, prose(0, 190))
    page, y = document.page(), 100
    for seed, parts in enumerate(lead_ins, 1):
        y = lead_in(page, y, parts, seed, gap)
    return organize(document)


@pytest.mark.parametrize("look", [SLANTED, {"color": (0, 0, 0.6)}, {"font": "Times-Roman"}])
def test_three_lead_ins_on_one_page_are_headings_however_slightly_they_differ(look):
    names = ["Sampling.", "Storage.", "Sale of fruit."]
    assert texts(on_second_page(*[[(name, look)] for name in names]), Heading) == names


def test_numbered_italics_that_open_an_indented_paragraph_are_headings_and_no_items():
    document = Document()
    names = ["1) Wet clay:", "2) Dry loam:"]
    for name in names:
        page = document.page()
        y = page.paragraph(72, 100, prose(name + "before", 50))
        page.paragraph(72, y, prose(name), indent=page.text(82, y, name, font=ITALIC) - 69)
    assert texts(organize(document), Heading) == names


def test_half_a_quad_closes_a_bold_heading():
    names = ["Sampling", "Storage", "Sale of fruit"]
    assert texts(on_second_page(*[[(name, {"font": BOLD})] for name in names], gap=5), Heading) == names
    assert texts(on_second_page(*[[(name, {"font": BOLD})] for name in names]), Heading) == []


def test_lower_case_on_either_side_of_the_stop_only_counts_against_a_heading():
    names = ["mRNA of pears.", "2.1. Storage.", "Sale."]
    parts = [[(name, SLANTED)] for name in names]
    article = on_second_page(
        parts[0],
        [*parts[1], ("qualities", PLAIN)],
        parts[2],
        [("Frost.", SLANTED)],
        [("Pyrus sp.", SLANTED), ("grows", PLAIN)],
    )
    assert texts(article, Heading) == [*names, "Frost."]


def test_an_upright_name_stays_within_an_italic_heading():
    parts = [("2.1. Growth of", SLANTED), ("Pyrus", PLAIN), ("in clay.", SLANTED)]
    assert texts(on_second_page(parts), Heading) == ["2.1. Growth of Pyrus in clay."]


def test_an_italic_name_after_the_full_stop_opens_the_paragraph():
    article = on_second_page([("2.1. Growth in clay. Pyrus", SLANTED), ("and", PLAIN)])
    assert texts(article, Heading) == ["2.1. Growth in clay."]
    assert texts(article, Paragraph)[-1].startswith("Pyrus and")


def test_tags_that_mark_no_heading_do_not_hide_lead_ins():
    document = Document()
    for name in ("Sampling.", "Storage."):
        page = document.page()
        with page.tagged("P"):
            lead_in(page, 200, [(name, SLANTED)], name)
    assert texts(organize(document), Heading) == ["Sampling.", "Storage."]


def test_acknowledgements_are_no_part_of_the_conclusions():
    document = Document()
    names = [("Methods", 13, BOLD), ("Funding", 10, BOLD), ("Conclusions", 13, BOLD), ("Acknowledgments", 10, BOLD)]
    page = document.page()
    sections(page, page.paragraph(72, 100, prose(0)), names)
    assert [heading.level for heading in found(organize(document), Heading)] == [1, 2, 1, 1]


def test_an_acronym_of_three_letters_is_a_run_in_heading():
    names = ["Sampling", "DNA", "Storage"]
    assert texts(on_second_page(*[[(name, {"font": BOLD})] for name in names], gap=10), Heading) == names


def test_a_run_in_heading_ends_at_its_full_stop_before_a_number_and_a_symbol():
    bold = {"font": BOLD}
    parts = [("Weights.", bold), ("3", PLAIN), ("%", {"font": "Times-Roman"})]
    article = on_second_page([("Sampling.", bold)], [("Storage.", bold)], parts)
    assert texts(article, Heading) == ["Sampling.", "Storage.", "Weights."]
