"""Numbered clauses, paragraphs and annexes make the outline by how their numbers count."""

import pytest
from article_kit import BOLD, ITALIC, centred, found, one_page, organize, prose, sections, set_lines, texts
from pdfs import Document, wrap

from afpdf.model.article import Heading, ListBlock, ListItem, Paragraph
from afpdf.organizer.lexicon.sections import parse_clause_number


def contract(*rows):
    """A row that opens with "#" is bold, with "^" also centred, and with "!" large. "~" stands for a sentence."""
    document = Document()
    page, y = document.page(), 100
    for seed, row in enumerate(("~", *rows)):
        if y > 640:
            page, y = document.page(), 100
        if row[0] == "^":
            centred(page, y + 8, row[1:], font=BOLD)
        elif row[0] in "#!":
            page.text(72, y + 8, row[1:], font=BOLD, size=14 if row[0] == "!" else 10)
        else:
            y = page.paragraph(72, y, row.replace("~", prose(seed, 40))) + 8
            continue
        y += 28
    return organize(document)


def outline(article):
    def spell(section):
        inner = " ".join(map(spell, section.children))
        return (section.label or section.title) + (f"({inner})" if inner else "")

    return " ".join(spell(section) for section in article.sections() if section.level)


def test_plain_clauses_nest_by_their_numbers():
    article = contract("#1. Picking", "1.1 ~", "1.1.1 ~", "1.1.2 ~", "1.2 ~", "#2. Storage", "2.1 ~", "~", "2.2 ~")
    assert outline(article) == "1.(1.1(1.1.1 1.1.2) 1.2) 2.(2.1 2.2)"
    assert texts(article, Heading) == ["1. Picking", "2. Storage"]


def test_numbers_decide_before_type():
    rows = "#1 Picking", "#1.1 Crates", "~", "!1.2 [Reserved]", "~", "!Ladders", "~", "#1.3 Gloves", "~", "#2 FEES", "~"
    assert outline(contract(*rows)) == "1(1.1 1.2(Ladders) 1.3) 2"


def test_articles_hold_the_sections_that_bear_their_number():
    rows = "^ARTICLE I", "Section 1.01. ~", "Section 1.02. ~", "^ARTICLE II", "Section 2.01. ~", "Section 2.02. ~"
    assert outline(contract(*rows)) == "ARTICLE I(Section 1.01. Section 1.02.) ARTICLE II(Section 2.01. Section 2.02.)"


def test_a_list_within_a_clause_stays_a_list():
    article = contract("1. ~", "1.1 ~", "1. ~", "2. ~", "3. ~", "1.2 ~", "2. ~", "2.1 ~", "2.2 ~")
    assert outline(article) == "1.(1.1 1.2) 2.(2.1 2.2)"
    assert [item.marker for item in found(article, ListItem)] == ["1.", "2.", "3."]


def test_annexes_end_the_clauses_and_number_their_own():
    clauses = "#1. Picking", "1.1 ~", "1.2 ~"
    rows = *clauses, "^EXHIBIT A", "~", *clauses, "^Annex 1", "~", "!Form of receipt", "~", "^EXHIBIT B", "~"
    assert outline(contract(*rows)) == "1.(1.1 1.2) EXHIBIT A(1.(1.1 1.2) Annex 1(Form of receipt)) EXHIBIT B"


def test_the_paragraphs_of_a_judgment_count_on_under_its_headings():
    rows = "#Facts", "1. ~", "2. ~", "#The law", "3. ~", "#Discussion", "4. ~", "5. ~", "#Result", "6. ~"
    assert outline(contract(*rows)) == "Facts(1. 2.) The law(3.) Discussion(4. 5.) Result(6.)"


def test_a_quoted_provision_does_not_capture_what_follows():
    rows = "#SEC. 1. CRATES.", "~", '!"TITLE II - LADDERS', "~", "#SEC. 2. GLOVES.", 'Sec. 7. "~"', 'Sec. 8. "~"', "~"
    assert outline(contract(*rows)) == 'SEC. 1.("TITLE II - LADDERS) SEC. 2.'


@pytest.mark.parametrize("text", ["2.5 million crates", "1.5 mg a day", "1998 Was wet", "3rd Row", "S1 Fig. Yields"])
def test_amounts_are_no_clause_numbers(text):
    assert parse_clause_number(text) is None


def items(blocks):
    return [(item.marker, *items(item.blocks)) for x in blocks if isinstance(x, ListBlock) for item in x.items]


def test_an_item_holds_all_that_comes_before_the_next_number():
    article = contract("(a) ~", "(i) ~", "~", "(ii) ~", "~", "(b) ~", "~")
    assert items(article.blocks) == [("(a)", ("(i)",), ("(ii)",)), ("(b)",)]
    assert [type(block) for block in found(article, ListItem)[0].blocks] == [ListBlock, Paragraph]


def test_the_next_number_tells_a_numeral_from_the_ninth_letter():
    article = contract("(g) ~", "(h) ~", "(i) ~", "(ii) ~", "(i) ~", "(j) ~")
    assert items(article.blocks) == [("(g)",), ("(h)", ("(i)",), ("(ii)",)), ("(i)",), ("(j)",)]


def test_a_first_item_may_share_the_line_of_its_clause():
    article = contract("2.1 Late Fees. (a) ~", "(b) ~", "2.2 Notice. (a) ~ (b) ~", "2.3 ~")
    assert texts(article, Heading) == ["2.1 Late Fees.", "2.2 Notice."]
    assert items(article.blocks) == [("(a)",), ("(b)",)]


def test_a_quoted_first_item_has_its_marker_once():
    article = contract("\u2018\u2018(1) ~", "\u2018\u2018(2) ~")
    assert items(article.blocks) == [("\u2018\u2018(1)",), ("\u2018\u2018(2)",)]


def test_a_title_in_plain_type_is_parted_from_its_clause_where_most_have_one():
    article = contract("1.1 Late Fees. ~", "1.2 Notice. ~", "1.3 ~", "2.1 No. ~", "2.2 Not so. ~", "2.3 ~", "2.4 ~")
    assert texts(article, Heading) == ["1.1 Late Fees.", "1.2 Notice."]


def test_a_dissent_is_a_section_of_its_own():
    rows = "!I. Facts", "~", "!II. Law", "~", "PEAR, Circuit Judge, dissenting:", "~", "!I. Facts", "~"
    assert outline(contract(*rows)) == "I. II. PEAR, Circuit Judge, dissenting:(I.)"


def test_typed_rules_and_words_between_dashes_are_no_items():
    assert not found(contract("- - - - - - - -", "~", "- and -", "~", "- - - - - - - -", "~", "- and -"), ListItem)


def test_a_marker_beside_the_middle_of_its_item_opens_it():
    document = Document()
    page, y = document.page(), 100
    for marker in ("(a)", "(b)"):
        page.text(72, y + 12, marker)
        y = page.paragraph(100, y, prose(marker, 50), width=400) + 12
    assert texts(organize(document), ListItem) == [prose(marker, 50) for marker in ("(a)", "(b)")]


def test_a_heading_between_two_numbers_is_within_the_first():
    rows = "#3. Policies", "~", "#Cash", "~", "#Taxes", "~", "#4. Risks", "~"
    assert outline(contract(*rows)) == "3.(Cash Taxes) 4."


def test_the_items_and_notes_of_a_filing_hold_their_headings():
    notes = "#Note 1 - Cash", "~", "#Note 2 - Debt", "~"
    rows = "#Item 1. Accounts", "~", "^BALANCE SHEET", "~", *notes, "#Item 2. Risks", "~", "Note 1: ~", "Note 2: ~"
    assert outline(contract(*rows)) == "Item 1.(BALANCE SHEET(Note 1 Note 2)) Item 2."


def test_a_list_of_annexes_and_their_repeated_labels_open_no_sections():
    rows = "Exhibit A: Crates", "Exhibit B: Ladders", "~", "^EXHIBIT A", "~", "Exhibit A", "~", "^EXHIBIT B", "~"
    assert outline(contract(*rows)) == "EXHIBIT A EXHIBIT B"


def test_annexes_that_one_page_announces_open_no_sections_there():
    document, names = Document(), ["Exhibit A", "Exhibit B", "Exhibit C", "Exhibit D"]
    first = document.page()
    for at, name in enumerate(names):
        first.text(72, 100 + 150 * at, f"{name}: Form of receipt")
        first.paragraph(72, 124 + 150 * at, prose(at))
        page = document.page()
        page.text(260, 100, name.upper())
        page.paragraph(72, 140, prose(at + 4))
    assert outline(organize(document)) == " ".join(names).upper()


def test_a_heading_between_two_items_does_not_end_their_clause():
    article = contract("#1. Picking", "1.1 ~", "1.2 ~", "(a) ~", "!Ladders", "(b) ~", "#2. Storage", "2.1 ~")
    assert outline(article) == "1.(1.1 1.2(Ladders)) 2.(2.1)"


def test_a_clause_whose_parent_is_missing_is_not_within_the_one_before():
    assert outline(contract("#1. Picking", "1.1 ~", "1.2 ~", "2.1 ~", "2.2 ~")) == "1.(1.1 1.2) 2.1 2.2"


def test_the_words_that_close_a_list_do_not_join_an_earlier_item():
    document = Document()
    page = document.page()
    lines = wrap(f"(a) {prose(0, 90)}", 468)[:3]
    y = set_lines(page, 72, 100, lines, width=468)
    page.text(72, y + 12, "(b) nothing else.")
    page.paragraph(72, y + 36, prose(1).lower())
    assert texts(organize(document), ListItem) == [" ".join(lines)[4:], "nothing else."]


def test_one_remark_in_italics_does_not_outweigh_many_italic_headings():
    document, page = one_page()
    y = page.paragraph(72, 60, prose(0, 40), font=ITALIC)
    names = [f"Row {letter}" for letter in "ABCDEFGHJK"]
    sections(page, y, [(name, 10, ITALIC) for name in names])
    assert texts(organize(document), Heading) == names
