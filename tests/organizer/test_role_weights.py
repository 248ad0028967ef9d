"""Each weight of a role has a small document that comes out right with it, and wrong without it."""

from contextlib import nullcontext
from functools import partial

import pytest
from article_kit import BOLD, ITALIC, centred, one_page, organize, prose, sections, texts
from paper_kit import ABSTRACT, STATION, TITLE, WORKS, paper, reference_list, with_role
from pdfs import Document, width_of
from pikepdf import OutlineItem
from PIL import Image

from afpdf.model.article import Heading, ListItem, Paragraph, Title
from afpdf.organizer.roles.weights import Weight

PLAIN, TEXT = "Helvetica", "Wet clay"


def line(text=TEXT, font=BOLD, size=10, *, above=12, below=16, then=None, siblings=0, draw=None, **look):
    """A line between two paragraphs, after so many headings in its type. `then` are short lines to end the page."""
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 90))
    y = sections(page, y, [(name, size, font) for name in ("Soil", "Trees", "Frost", "Wasps")[:siblings]]) + above
    if draw:
        draw(page, y)
    else:
        page.text(72, y, text, size=size, font=font, **look)
    if then is None:
        page.paragraph(72, y + below, prose(1, 90))
    for row, (other, other_font) in enumerate(then or ()):
        page.paragraph(72, y + 24 * (row + 1), other, font=other_font)
    return document


def ruled(page, y):
    page.text(72, y, TEXT + ":", color=(0, 0, 1))
    page.line(72, y + 4, 540, y + 4)


def underlined(page, y):
    page.line(72, y + 1.5, page.text(72, y, TEXT), y + 1.5)


def in_two_parts(page, y, *, gap, font, size=10):
    end = page.text(72, y, "Wet clay soil", font=BOLD, size=size)
    page.text(end + gap, y, "of the lower field", font=font, size=size)


def clauses(tag=None):
    document, page = one_page()
    y = 100
    for text in (f"1. {prose(1)}", f"1.1 {prose(2, 30)}", "2. Late pears", f"2.1 {prose(3)}"):
        with page.tagged(tag) if tag else nullcontext():
            y = page.paragraph(72, y, text) + 10
    return document


def cross_heading():
    document, page = one_page()
    y = page.paragraph(72, page.paragraph(72, 100, f"1. {prose(0)}") + 10, f"1.1 {prose(1)}")
    page.text(72, y + 6, TEXT, font=BOLD)
    page.paragraph(72, page.paragraph(72, y + 46, f"2. {prose(2)}") + 10, f"2.1 {prose(3)}")
    return document


def short_item():
    document, page = one_page()
    y = page.paragraph(72, 100, f"(a) {prose(0)}")
    page.text(72, y + 12, "(b) Wet clay", font=BOLD)
    page.paragraph(72, page.paragraph(72, y + 28, prose(1)) + 12, f"(c) {prose(2)}")
    return document


def bookmarked():
    document = line(font=PLAIN)
    with document.pdf.open_outline() as bookmarks:
        bookmarks.root.append(OutlineItem(TEXT, 0))
    return document


def tagged(role, font):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0))
    for name in ("Soil", "Trees", "Frost", "Wasps", TEXT):
        with page.tagged(role if name == TEXT else "H1"):
            page.text(72, y + 12, name, font=font if name == TEXT else BOLD)
        with page.tagged("P"):
            y = page.paragraph(72, y + 28, prose(name, 35))
    return document


def first_page(*lines, declared=None, tag=None):
    """Centred lines, each a (baseline, text, size), over a paragraph."""
    document, page = one_page()
    for y, text, size in lines:
        with page.tagged(tag) if tag else nullcontext():
            centred(page, y, text, size)
    page.paragraph(72, 300, prose(0, 200))
    if declared:
        document.pdf.docinfo["/Title"] = declared
    return document


def under_a_title(*lines):
    document, page = one_page()
    centred(page, 100, "What ten harvests tell about frost and pears", 18)
    for row, text in enumerate(lines):
        page.text(72, 140 + 26 * row, text, size=14 - 4 * row, font=PLAIN if row else BOLD)
    page.paragraph(72, 134 + 26 * len(lines), prose(0, 200))
    return document


def authors_with_marks():
    document = Document()
    page, x = document.page(), 72
    page.text(72, 120, "What ten harvests tell about late pears", size=13)
    for name in ("First Author,", " Second Author,", " Third Author"):
        x = page.text(page.text(x, 160, name, size=15), 154, "1", size=9)
    page.paragraph(72, 200, prose(1, 200))
    return document


def run_in(*openings, alone=None):
    document = Document()
    for opening in openings:
        page = document.page()
        y = page.paragraph(72, 100, prose(opening + "before")) + 8
        page.text(72, y, opening, font=ITALIC)
        y = page.paragraph(72, y, prose(opening), indent=width_of(opening + " ", font=ITALIC))
    if alone:
        page.text(72, y + 8, alone, font=ITALIC)
    return document


def over_a_table():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 90)) + 12
    page.text(72, y, TEXT, font=BOLD)
    page.grid([72, 200, 330], [y + 20, y + 40, y + 60, y + 80])
    for row, cells in enumerate([("Field", "Crates"), ("Upper", "12"), ("Lower", "7")]):
        for column, cell in enumerate(cells):
            page.text(78 + 128 * column, y + 34 + 20 * row, cell)
    return document


def over_a_chart():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 90)) + 20
    centred(page, y, TEXT, 13, "Times-Bold")
    page.image((150, y + 35, 460, y + 150), Image.new("RGB", (60, 40), "olive"))
    page.text(72, y + 165, "Figure 1. Pears by row.", size=8)
    page.paragraph(72, y + 190, prose(1, 90))
    return document


def before_a_title(*, heads_text):
    document, page = one_page()
    page.text(72, 100, TEXT, size=12, font=BOLD)
    if heads_text:
        page.paragraph(72, 116, "• Pears by the wall")
    centred(page, 180, LONG, 20)
    page.paragraph(72, 220, prose(0, 200))
    return document


def atop_a_page():
    document, page = one_page()
    page.paragraph(72, 100, prose(0))
    page = document.page()
    page.text(72, 140, TEXT, font=ITALIC)
    page.paragraph(72, 156, prose(1))
    return document


def heading(text=TEXT, *args, **options):
    return partial(line, text, *args, **options), text, Heading, True


def no_heading(text=TEXT, *args, **options):
    return partial(line, text, *args, **options), text, Heading, False


def byline(names, *others, y=130, label="Abstract"):
    doi = (72, 60, "doi:10.1234/pears.7", 8)
    return partial(paper, doi, (72, y, names, 12), *others, label=label), names.replace("^1^", "¹"), "author", True


def unlabelled(*, heading=None, **look):
    def draw():
        document, page = one_page()
        page.text(72, 60, "doi:10.1234/pears.7", size=8)
        centred(page, 100, TITLE, 18)
        page.text(72, 130, "Ann Pear and Bo Quince", size=12)
        page.paragraph(72, 170, ABSTRACT, **look)
        if heading:
            page.text(72, 250, heading, size=12, font=BOLD)
        page.paragraph(72, 270, prose(0, 200))
        return document

    return draw, ABSTRACT, "abstract", True


def funded():
    document = paper()
    document.page().paragraph(72, 100, FUNDING)
    return document


def cited():
    document = paper()
    page = document.page()
    page.text(72, 140, "Cite as:", font=BOLD)
    page.paragraph(72, 156, WORKS[0])
    return document


def after_references(text):
    document = reference_list(WORKS)
    document.pages[0].text(72, 600, text, font="Times-Bold")
    document.pages[0].paragraph(72, 616, prose(5))
    return document


def signed(font):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0)) + 30
    page.text(72, y, "(s) Anne Poirier")
    with page.tagged("H1"):
        page.text(72, y + 24, "Mairesse", font=font)
    return document


def over_a_larger_heading(text):
    def draw(page, y):
        page.text(72, y, text, font=BOLD)
        page.text(72, y + 20, "Soil", size=14, font=BOLD)

    return line(draw=draw, below=38)


def over_a_subheading():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 90)) + 12
    page.text(72, y, TEXT, font=ITALIC)
    page.text(92, y + 22, "Drains", font=ITALIC)
    page.paragraph(72, y + 38, prose(1, 90))
    return document


def under_a_lead_in():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 90)[:-1] + ":") + 10
    page.text(72, y, TEXT, font=ITALIC)
    page.paragraph(72, y + 16, prose(1, 90))
    return document


def sentences_on_many_pages():
    document = Document()
    for row in ("first", "second", "third", "fourth", "lower"):
        page = document.page()
        sections(page, page.paragraph(72, 100, prose(row)), [(SENTENCE.replace("lower", row), 10, BOLD)])
    return document


LEAD_IN = "Before the harvest each picker must bring:"
FUNDING = "This work was supported by the Pear Fund."
LONG = "What ten harvests tell about late pears"
OTHER = "The letters of the northern fruit growers"
SENTENCE = "The pears of the lower field are picked before the first frost."
LINES = prose(2, 36)[:-1]
SHORT_LINES = [(f"Gate {name}", PLAIN) for name in ("one", "two", "three", "four")]
CASES = {
    "BEST_TITLE": (partial(first_page, (120, LONG, 18), tag="H1"), LONG, Title, True),
    "HEADING_TAG": (partial(tagged, "H2", PLAIN), TEXT, Heading, True),
    "LEGAL_LABEL": heading("Article 5", PLAIN),
    "CENTRED_NUMERAL": heading("B", draw=lambda page, y: centred(page, y, "B")),
    "LIST_MARKER": (partial(line, "• Pears", PLAIN), "Pears", ListItem, True),
    "SHORT_PASSAGE": no_heading(font=ITALIC, then=SHORT_LINES),
    "BOOKMARKED": (bookmarked, TEXT, Heading, True),
    "TAGGED_AS_TEXT": (partial(tagged, "P", BOLD), TEXT, Heading, False),
    "FRONT_MATTER": (partial(under_a_title, "Ann Pear", "Fruit Station"), "Ann Pear", Heading, False),
    "NAMES_OR_DATE": (partial(under_a_title, "September 3, 2020"), "September 3, 2020", Heading, False),
    "LARGER": heading(TEXT, PLAIN, 11),
    "SIZE": no_heading(TEXT, BOLD, 6),
    "CENTRED": heading(draw=lambda page, y: centred(page, y, TEXT)),
    "BOLD": heading(),
    "ITALIC": heading(font=ITALIC),
    "CAPITALS": heading("WET CLAY", PLAIN),
    "UNDERLINED": heading(draw=underlined),
    "OTHER_COLOUR": heading(font=PLAIN, color=(0, 0, 0.7)),
    "OTHER_FAMILY": heading(font="Times-Roman"),
    "SUBSECTION_NUMBER": heading("2.1 Wet clay", PLAIN),
    "EXCESS_OF_TYPE": no_heading(TEXT, BOLD, 14, then=()),
    "USUAL_NAME": heading("References", PLAIN),
    "LOWER_CASE_START": no_heading("wet clay"),
    "BRACKET_OR_STAR": no_heading("(Wet) clay"),
    "EXCESS_LENGTH": no_heading(
        LINES, draw=lambda page, y: page.paragraph(72, y, LINES, font=BOLD), above=24, below=42
    ),
    "FULL_STOP_AFTER_PHRASE": no_heading("Wet clay.", ITALIC),
    "FULL_STOP_AFTER_SENTENCE": no_heading(SENTENCE),
    "COLON": no_heading("Take these:", ITALIC),
    "PARTLY_BOLD": no_heading(
        "Wet clay soil of the lower field", draw=partial(in_two_parts, gap=3, font=PLAIN, size=11)
    ),
    "ROW_OF_CELLS": no_heading("Wet clay soil of the lower field", draw=partial(in_two_parts, gap=22, font=BOLD)),
    "NOTATION": no_heading("Yield at n = 2"),
    "FEW_LETTERS": no_heading("2019/2020", siblings=2),
    "ADDRESS": no_heading("Write to ann@example.org", siblings=2),
    "CITATION": no_heading("Fruit Letters 2019;12", siblings=2),
    "KEYWORD_LIST": no_heading("Keywords: pears", siblings=2),
    "OPEN_END": no_heading("Dear growers,", siblings=2),
    "SET_LIKE_HEADINGS": heading("Yield at n = 2", siblings=2),
    "OVER_TEXT": heading(font=ITALIC),
    "RULED": heading(TEXT + ":", draw=ruled),
    "OVER_FLOAT": (over_a_table, TEXT, Heading, True),
    "OVER_ITS_LIKE": no_heading(then=[("Dry loam", BOLD), (prose(3), PLAIN)]),
    "OVER_NOTHING": no_heading(TEXT, BOLD, 11, then=()),
    "OVER_REST_OF_SENTENCE": no_heading(then=[(prose(3).lower(), PLAIN)]),
    "PROSE_NEAR": heading(TEXT, PLAIN, 11, then=[("Gate one", PLAIN), (prose(3), PLAIN)]),
    "NO_PROSE_NEAR": no_heading(then=SHORT_LINES),
    "TOP_OF_COLUMN": (atop_a_page, TEXT, Heading, True),
    "CLAUSE_TITLE": (clauses, "2. Late pears", Heading, True),
    "NUMBERED_TEXT": (partial(clauses, "H2"), f"1.1 {prose(2, 30)}", Heading, False),
    "SEPARATE_OPINION": heading(text="ORCHARD, J., dissenting.", font=PLAIN),
    "PARTY_OR_SIGNER": no_heading(text="PEAR FARMS LTD", then=[("By: A. Keeper", PLAIN), (prose(2), PLAIN)]),
    "CONTINUED": no_heading(text="Wet clay (continued)"),
    "LABEL_OF_NOTE": (cited, "Cite as:", Heading, False),
    "AFTER_REFERENCES": (partial(after_references, "Write for us"), "Write for us", Heading, False),
    "UNDER_SIGNATURE": (partial(signed, PLAIN), "Mairesse", Heading, False),
    "KICKER": (partial(over_a_larger_heading, TEXT), TEXT, Heading, False),
    "LEADS_INTO_LIST": no_heading(LEAD_IN, then=[("• A ladder", PLAIN)]),
    "REMARK": no_heading("(Not audited)", BOLD, 12, siblings=4),
    "OVER_SUBHEADING": (over_a_subheading, TEXT, Heading, True),
    "PART_OF_TEXT_ABOVE": (under_a_lead_in, TEXT, Heading, False),
    "ONE_OF_SENTENCES": (sentences_on_many_pages, SENTENCE, Heading, True),
    "SHORT_ITEM": (short_item, "Wet clay", ListItem, True),
    "OVER_CLAUSE": (cross_heading, TEXT, Heading, True),
    "CLAUSE_NUMBER": (clauses, f"1. {prose(1)}", Paragraph, True),
    "SPACE_ABOVE": heading(font=ITALIC),
    "NO_SPACE_ABOVE": no_heading(above=0),
    "MORE_SPACE_BELOW": no_heading(above=6, below=40),
    "REST_OF_STYLE": heading(above=0, siblings=2),
    "REST_OF_COMMON_STYLE": heading(above=0, siblings=4),
    "RECURRING_RUN_IN": (partial(run_in, "Sampling.", "Storage."), "Storage.", Heading, True),
    "TYPE_OF_RUN_IN": (partial(run_in, "Sampling.", "Storage.", alone="Sale."), "Sale.", Heading, True),
    "RUN_IN_BACK_MATTER": (partial(run_in, "Aims:", "Funding:", "Disclosure:"), "Funding:", Heading, True),
    "STATEMENT_OR_AUTHOR": (partial(run_in, "Sampling.", "Storage.", "Step 2."), "Step 2.", Heading, False),
    "TITLE_OF_CHART": (over_a_chart, TEXT, Heading, False),
    "BEFORE_TITLE": (partial(before_a_title, heads_text=False), TEXT, Heading, False),
    "THEOREM_LABEL": no_heading("Lemma 2 (Wet clay)"),
    "AMONG_ITEMS": no_heading("1. Wet clay", then=[("2. Dry loam", PLAIN)]),
    "PROMINENT": (partial(first_page, (120, "Late pears", 14)), "Late pears", Title, True),
    "TITLE_SIZE": (partial(first_page, (120, OTHER, 14), (180, LONG, 18)), LONG, Title, True),
    "SHORT_TITLE": (partial(first_page, (120, "Letters", 22), (180, LONG, 18)), LONG, Title, True),
    "IN_METADATA": (partial(first_page, (120, OTHER, 20), (180, LONG, 16), declared=LONG), LONG, Title, True),
    "RAISED_MARKS": (authors_with_marks, LONG, Title, True),
    "SUBTITLE": (partial(first_page, (120, "On ten late pear harvests", 18), (140, OTHER, 16)), OTHER, Title, False),
    "REFERENCE_ENTRY": (partial(reference_list, WORKS), WORKS[0], "reference", True),
    "FRONT_PART": (paper, ABSTRACT, "abstract", True),
    "WORDING_OF_NOTE": (funded, FUNDING, "funding", True),
    "NAMES_IN_PAPER": byline("Ann Pear"),
    "MARKED_NAMES": byline("Ann Pear^1^", label=None),
    "SEVERAL_NAMES": byline("Ann Pear and Bo Quince", label=None),
    "OVER_ADDRESS": byline("Ann Pear", (72, 144, STATION, 9), label=None),
    "FAR_FROM_TITLE": byline("Ann Pear", (72, 240, "Bo Quince and Cy Medlar", 10)),
    "NAMES_IN_SMALL_PRINT": byline("Ann Pear", (120, 122, "Bo Quince", 8), y=170),
    "COMMON_WORDS": byline("Ann Pear", (72, 124, "Fallen Fruit", 14), y=150),
    "OWN_TYPE": unlabelled(size=9),
    "OWN_MEASURE": unlabelled(width=380),
    "BEFORE_FIRST_SECTION": unlabelled(heading="Introduction"),
    "MISPLACED": (partial(first_page, (70, OTHER, 20), (180, LONG, 18)), LONG, Title, True),
    "ONE_OF_SEVERAL": (
        partial(first_page, (70, LONG, 18), *[(130 + 45 * row, OTHER, 16) for row in range(4)]),
        LONG,
        Title,
        True,
    ),
    "SENTENCE": (
        partial(first_page, (120, "and so the harvest of that year ended.", 14)),
        "and so the harvest of that year ended.",
        Title,
        False,
    ),
}


@pytest.mark.parametrize("name", [name for name in vars(Weight) if name.isupper()])
def test_each_weight_decides_some_role(name, monkeypatch):
    draw, text, kind, expected = CASES[name]
    document = draw()
    read = with_role if isinstance(kind, str) else texts
    assert (text in read(organize(document), kind)) == expected
    monkeypatch.setattr(Weight, name, 0.0)
    assert (text in read(organize(document), kind)) != expected


@pytest.mark.parametrize(
    ("draw", "text"),
    [
        (after_references, "Acknowledgements"),
        (lambda _: signed(BOLD), "Mairesse"),
        (over_a_larger_heading, "2 Wet clay"),
        (partial(line, then=[("• A ladder", PLAIN)]), "Tools:"),
        (line, "Continued growth"),
    ],
)
def test_a_heading_that_only_resembles_a_notice_a_signer_a_kicker_or_a_lead_in_is_kept(draw, text):
    assert text in texts(organize(draw(text)), Heading)


@pytest.mark.parametrize(
    "options",
    [
        {"text": "Continued Table 2"},
        {"text": "Proof of Lemma 2"},
        {"text": "ANN PEAR", "then": [("Datum: 2021.03.04 10:15:00", PLAIN), (prose(2), PLAIN)]},
    ],
)
def test_a_remark_a_proofs_label_and_a_digital_signature_are_no_headings(options):
    assert not texts(organize(line(**options)), Heading)


@pytest.mark.parametrize(("text", "expected"), [("Table of Contents", False), (TEXT, True)])
def test_a_link_to_the_contents_is_no_heading_but_a_heading_may_link_to_them(text, expected):
    def draw(page, y):
        page.link((72, y - 9, page.text(72, y, text, font=BOLD), y + 2), page)

    assert (text in texts(organize(line(draw=draw)), Heading)) == expected


def test_a_heading_before_the_title_stands_over_text_of_its_own():
    assert texts(organize(before_a_title(heads_text=True)), Heading) == [TEXT]


@pytest.mark.parametrize(("text", "expected"), [("WET CLAY", True), ("Wet clay", False)])
def test_a_line_that_nearly_fills_the_measure_is_centred_on_purpose_only_in_capitals(text, expected):
    text = " ".join([text] * (8 if expected else 10))
    document = line(draw=lambda page, y: centred(page, y, text), below=30)
    assert (text in texts(organize(document), Heading)) == expected


def test_a_whole_rank_that_the_author_set_by_hand_is_found_among_tagged_headings():
    document, page = one_page()
    y = 80
    for name in ("Soil", "Trees", "Frost", "Wasps"):
        for role, text, font in (("H1", name, BOLD), ("P", f"{name} in May", ITALIC)):
            with page.tagged(role):
                page.text(72, y + 12, text, font=font)
            with page.tagged("P"):
                y = page.paragraph(72, y + 28, prose(text, 30))
    assert len(texts(organize(document), Heading)) == 8


def test_a_section_numbered_with_a_section_sign_holds_its_smaller_headings():
    document, page = one_page()
    names = [("§1 Soil", 14, BOLD), ("§2 Trees", 14, BOLD), ("Old pears", 10, BOLD), ("§3 Frost", 14, BOLD)]
    sections(page, page.paragraph(72, 100, prose(0)), names)
    assert [x.level for x in organize(document).blocks if isinstance(x, Heading)] == [1, 1, 2, 1]


def test_a_short_word_before_a_wide_gap_is_a_cell_and_no_number():
    def draw(page, y):
        page.text(page.text(72, y, "Inner", font=BOLD) + 25, y, "Outer", font=BOLD)

    assert not texts(organize(line(draw=draw)), Heading)
