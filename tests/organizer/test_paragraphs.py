import pytest
from article_kit import BOLD, ITALIC, found, one_page, organize, prose, set_lines, split_paragraph, texts
from pdfs import Document, width_of, wrap
from PIL import Image

from afpdf.model.article import Figure, Paragraph


@pytest.mark.parametrize("justify", [False, True])
@pytest.mark.parametrize("indent, space", [(12, 0), (0, 6), (-14, 0)])
def test_indents_spaces_and_hanging_indents_each_mark_paragraphs(justify, indent, space):
    document, page = one_page()
    y = 100
    for seed in range(5):
        y = space + page.paragraph(90, y, prose(seed), width=400, indent=indent, justify=justify)
    assert texts(organize(document), Paragraph) == [prose(seed) for seed in range(5)]


def across_pages():
    document = Document()
    head, tail = split_paragraph(prose(1, 150), 468, 4)
    set_lines(document.page(), 72, 660, head, width=468)
    page = document.page()
    page.image((150, 80, 450, 250), Image.new("RGB", (60, 40), "olive"))
    page.text(150, 266, "Figure 1. A wall.", size=8)
    page.paragraph(72, 300, tail, justify=True)
    return document, head


def test_a_paragraph_is_whole_across_a_page_and_a_figure_with_a_region_for_each_piece():
    document, head = across_pages()
    paragraph, figure = organize(document).blocks
    assert (paragraph.text, type(figure)) == (prose(1, 150), Figure)
    first, second = paragraph.regions
    assert (first.page, second.page) == (1, 2)
    assert paragraph.text[first.start : first.end] == " ".join(head)
    assert (second.start, second.end) == (first.end, len(paragraph.text))


def test_pages_and_lines_can_be_left_unjoined():
    document, head = across_pages()
    assert len(found(organize(document, join_pages=False), Paragraph)) == 2
    assert texts(organize(document, merge_paragraphs=False), Paragraph)[:4] == head


def test_a_term_in_lower_case_does_not_carry_on_a_finished_paragraph_further_up():
    document, page = one_page()
    y = set_lines(page, 72, 100, [*split_paragraph(prose(1, 80), 468, 3)[0], prose(2, 15)], width=468)
    page.text(72, y + 20, "Grades of fruit", size=13, font=BOLD)
    page.paragraph(72, y + 40, prose(3), justify=True)
    document.page().text(72, 100, "windfall")
    assert organize(document).blocks[-1].text == "windfall"


def joined(ending, opening, elsewhere=""):
    """The words around a line break, in a document that prints `elsewhere` unbroken."""
    document, page = one_page()
    lead = "We have seen in every season of these years that our old trees show"
    width = width_of(f"{lead} {ending}")
    y = set_lines(page, 72, 100, [f"{lead} {ending}"])
    page.text(72, y, f"{opening} as expected.")
    page.paragraph(72, y + 40, f"Compare {elsewhere} here. " + prose(1), width=width, justify=True)
    return texts(organize(document), Paragraph)[0].removeprefix(lead + " ").removesuffix(" as expected.")


@pytest.mark.parametrize(
    "ending, opening, elsewhere, expected",
    [
        ("differ-", "ences", "", "differences"),
        ("long-", "term", "long-term", "long-term"),
        ("long-", "term", "longterm", "longterm"),
        ("frost-", "hardy", "frost hardy", "frost-hardy"),
        ("with-", "out", "with out", "without"),
        ("COVID-", "19", "", "COVID-19"),
        ("non-", "viable", "", "non-viable"),
        ("pre-", "and post-test", "", "pre- and post-test"),
        ("1990–", "1995", "", "1990–1995"),
        ("and/", "or", "", "and/or"),
        ("https://example.org/pear-", "trees/list", "", "https://example.org/pear-trees/list"),
        ("www.example.", "org/pears", "", "www.example.org/pears"),
        ("https://example.org/pears", "growing", "", "https://example.org/pears growing"),
    ],
)
def test_line_ends_join_as_the_words_were_written(ending, opening, elsewhere, expected):
    assert joined(ending, opening, elsewhere) == expected


def test_a_drop_capital_opens_its_paragraph():
    document, page = one_page()
    lines, rest = split_paragraph(prose(1, 90), 440, 3)
    page.text(72, 124, lines[0][0], size=40)
    y = set_lines(page, 102, 100, [lines[0][1:], *lines[1:]], width=438)
    page.paragraph(72, y, rest, justify=True)
    assert texts(organize(document), Paragraph) == [prose(1, 90)]


def test_letter_spaced_words_and_loose_accents_read_as_words():
    document, page = one_page()
    x = 72
    for letter in "FIRST FROST":
        x = page.text(x, 100, letter) + 3
    x = page.text(72, 140, "Our caf")
    page.text(x + 1, 140, "´")
    page.text(x, 140, "e is shut.")
    assert [block.text for block in organize(document).blocks] == ["FIRST FROST", "Our café is shut."]


def test_styles_scripts_and_links_become_runs():
    document, page = one_page()
    x = page.text(72, 100, "Plain then ")
    x = page.text(x, 100, "strong", font=BOLD)
    x = page.text(x, 100, " aslant", font=ITALIC)
    x = page.text(x, 100, " H")
    x = page.text(x, 102, "2", size=6.5)
    x = page.text(x, 100, "O m")
    x = page.text(x, 96, "3", size=6.5)
    for word, drop in (("under", 1.5), ("struck", -3), ("map", None)):
        start = x + width_of(" ")
        x = page.text(x, 100, " " + word)
        if drop:
            page.line(start, 100 + drop, x, 100 + drop)
    page.link((start, 91, x, 103), "https://example.org/map")
    (paragraph,) = organize(document).blocks
    assert paragraph.text == "Plain then strong aslant H2O m³ under struck map"
    traits = ("bold", "italic", "subscript", "superscript", "underline", "strikethrough", "href")
    marked = [[run.text for run in paragraph.runs if getattr(run, trait)] for trait in traits]
    assert marked == [["strong"], ["aslant"], ["2"], ["3"], ["under"], ["struck"], ["map"]]


def test_a_loose_justified_line_stays_one_line():
    document, page = one_page()
    lines = ["Pears ripen late on", "the northern wall and", "are picked when", "frost comes to the"]
    page.text(72, set_lines(page, 72, 100, lines, width=130), "valley.")
    assert texts(organize(document), Paragraph) == [" ".join(lines) + " valley."]


def test_the_next_bare_number_opens_an_entry_even_after_a_full_line():
    document, page = one_page()
    page.paragraph(72, 100, prose(1))
    full = wrap("7 Duty to keep " + "the wall and the gate and " * 9, 468)[0]
    set_lines(page, 72, 200, ["6 Powers of entry", full, "8 Penalties"])
    assert texts(organize(document), Paragraph)[-2:] == [full, "8 Penalties"]


def test_a_justified_paragraph_goes_on_past_a_full_stop_and_a_lettered_figure():
    document, page = one_page()
    lines = wrap(prose(1, 150), 468)[:6]
    lines[-1] += "."
    set_lines(page, 72, 650, lines, width=468)
    page = document.page()
    page.text(72, 90, "A", font=BOLD)
    page.image((72, 130, 540, 300), Image.new("RGB", (60, 40), "olive"))
    page.text(72, 316, "Figure 1. Pears by row.", size=8)
    page.paragraph(72, 360, prose(2), justify=True)
    assert " ".join([*lines, prose(2)]) in texts(organize(document), Paragraph)


def test_a_letter_in_a_circle_is_one_sign():
    document, page = one_page()
    x = page.text(72, 100, "Copyright") + 3
    page.text(x + 0.3, 100, "c")
    x = page.unicode_text(x, 100, "◯")
    page.text(x + 4, 100, "2021 The Orchard")
    assert [block.text for block in organize(document).blocks] == ["Copyright © 2021 The Orchard"]


@pytest.mark.parametrize("between", ["Or else we call:", prose(5, 40)])
def test_a_listing_never_goes_on_past_the_text_after_it(between):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 120))
    y = set_lines(page, 72, y + 8, ["pick --ripe apples", "    in the lower orchard"], font="Courier")
    y = page.paragraph(72, y + 8, between)
    page.text(72, y + 8, "pick --all pears", font="Courier")
    page.paragraph(72, y + 28, prose(1, 120))
    blocks = [block.text for block in organize(document).blocks]
    assert blocks[1:4] == ["pick --ripe apples\n    in the lower orchard", between, "pick --all pears"]


def test_a_sentence_stays_in_order_around_the_listing_that_it_shows():
    document, page = one_page()
    head, tail = split_paragraph(prose(1, 150), 468, 4)
    y = set_lines(page, 72, 100, head, width=468)
    page.text(100, y + 8, "pick --ripe apples", font="Courier")
    page.paragraph(72, y + 28, tail, justify=True)
    assert [block.text for block in organize(document).blocks][1:] == ["pick --ripe apples", tail]


def test_a_sentence_goes_on_past_a_listing_with_a_caption():
    document = Document()
    head, tail = split_paragraph(prose(1, 150), 468, 4)
    set_lines(document.page(), 72, 660, head, width=468)
    page = document.page()
    y = set_lines(page, 72, 80, ["pick --ripe apples", "pick --all pears"], font="Courier")
    page.text(150, y + 8, "Listing 1. The harvest.", size=8)
    page.paragraph(72, y + 44, tail, justify=True)
    assert organize(document).blocks[0].text == prose(1, 150)


def test_a_sentence_that_leads_to_a_listing_does_not_go_on_overleaf():
    document = Document()
    head, _ = split_paragraph(prose(1, 150), 468, 4)
    y = set_lines(page := document.page(), 72, 620, head, width=468)
    page.text(100, y + 8, "pick --ripe apples", font="Courier")
    document.page().paragraph(72, 80, prose(2, 120), justify=True)
    assert [block.text for block in organize(document).blocks][1:] == ["pick --ripe apples", prose(2, 120)]


def test_a_listing_may_take_its_quotes_and_braces_from_another_font():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 120)) + 8
    page.text(72, y, "pick --ripe apples", font="Courier")
    page.text(page.text(72, y + 12, "for crate in crates ", font="Courier"), y + 12, "{")
    page.paragraph(72, y + 36, prose(1, 120))
    assert organize(document).blocks[1].text == "pick --ripe apples\nfor crate in crates {"


def test_words_that_a_listing_centres_in_wide_cells_gain_no_spaces():
    document, page = one_page()
    y, cell, pitch = page.paragraph(72, 100, prose(0, 120)) + 8, 0, 6.9
    for word in ["pick", " ", "orchard", "-", "apples", ".", "ripe"]:
        padding = len(word) * (pitch - 6) / (len(word) + 1) + 1.1 * (word == "-")
        for at, letter in enumerate(word.strip()):
            page.text(72 + cell * pitch + padding + at * (6 + padding), y, letter, font="Courier")
        cell += len(word)
    assert organize(document).blocks[1].text == "pick orchard-apples.ripe"


def test_an_entry_of_an_index_does_not_go_on_past_the_next_letter():
    document, page = one_page()
    y = set_lines(page, 72, 100, ["crate of the harvest and of the", "cutting of an old branch, or of"], width=140)
    page.text(72, y + 40, "D", size=13, font=BOLD)
    set_lines(page, 72, y + 76, ["drain under the wall and the", "dwarf on a weak rootstock, or"], width=140)
    text = " ".join(block.text for block in organize(document).blocks)
    assert text.index("branch") < text.index("D") < text.index("drain")


def test_a_heading_in_body_type_does_not_carry_on_an_address_above_the_abstract():
    document, page = one_page()
    set_lines(page, 400, 100, ["School of the Lower Orchard", "pickers@orchard.example, crates@orchard.example"])
    y = page.paragraph(72, 160, prose(0, 80), width=220, size=8.5, font=BOLD, justify=True)
    page.text(140, y + 24, "I. INTRODUCTION")
    page.paragraph(72, y + 56, prose(1, 200), width=220, justify=True)
    page.paragraph(320, 160, prose(2, 300), width=220, justify=True)
    assert "I. INTRODUCTION" in [block.text for block in organize(document).blocks]
