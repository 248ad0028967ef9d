"""Tables of results, whose rules part groups of rows and columns and not single ones."""

import pytest
from table_kit import (
    CROP,
    GREY,
    journal_table,
    new_page,
    only_table,
    organized,
    rule_across,
    set_rows,
    tables_in,
    texts,
)

XS = (72, 160, 230, 300, 370)
SCORES = [
    ["Press", "Cloth", "Yield", "Hours"],
    ["Rack", "C12", "61.5", "3.1"],
    ["", "C16", "63.0", "3.4"],
    ["Belt", "C12", "70.2", "1.2"],
    ["", "C16", "71.8", "1.5"],
]


def test_several_rows_between_two_rules_stay_apart():
    document, page = new_page()
    ys = set_rows(page, SCORES, XS, pitch=11)
    page.grid(XS, [ys[0], ys[1], ys[3], ys[5]])

    assert [row[-3:] for row in texts(only_table(document))] == [row[1:] for row in SCORES]


def test_sparse_columns_between_two_rules_stay_apart():
    rows = [["Run", "Depth", "Width", "Yield"], ["base", "6", "512", "61.5"]]
    rows += [[f"d{size}", size, "", "60.1"] for size in "248"] + [[f"w{x}", "", x, "62.4"] for x in ("64", "96", "128")]
    document, page = new_page()
    ys = set_rows(page, rows, XS)
    rule_across(page, (ys[0], ys[1], ys[-1]), XS)
    for x in (XS[1], XS[3]):
        page.line(x, ys[0], x, ys[-1])

    assert texts(only_table(document)) == rows


def test_a_label_centred_between_two_rules_spans_their_rows():
    rows = [SCORES[0], ["", *SCORES[1][1:]], ["Rack", *SCORES[2][1:]], SCORES[4], SCORES[3]]
    document, page = new_page()
    ys = journal_table(page, rows, XS)
    rule_across(page, [ys[4]], XS)

    assert [row[0] for row in texts(only_table(document))] == ["Press", "Rack (3x1)", "C16", "C16", "Belt"]


def test_a_label_in_the_middle_of_its_row_is_a_section():
    document, page = new_page()
    ys = journal_table(page, [SCORES[0], SCORES[1], [""], SCORES[3], SCORES[3]], XS)
    page.text(195, ys[2] + 11, "With a motor", size=9)

    assert texts(only_table(document))[2] == ["With a motor (1x4)"]


def test_stacked_tables_with_a_subcaption_between_stay_apart():
    document, page = new_page()
    for top, subcaption in ((200, "(a) Early harvest"), (290, "(b) Late harvest")):
        ys = set_rows(page, CROP, top=top)
        rule_across(page, [ys[1]])
        page.line(180, ys[0], 180, ys[-1])
        page.text(190, ys[-1] + 12, subcaption, size=9)

    assert [texts(table) for table in tables_in(organized(document))] == [CROP, CROP]


def test_the_axis_of_a_chart_above_is_no_header():
    document, page = new_page()
    for x, tick in ((185, "200"), (285, "400")):
        page.text(x, 184, tick, size=8, font="Times-Roman")
    page.text(215, 195, "trees planted", size=8, font="Times-Roman")
    ys = set_rows(page, CROP)
    rule_across(page, (ys[1], ys[-1]))

    assert texts(only_table(document)) == CROP


def test_two_unruled_columns_whose_numbers_rise_are_no_contents():
    rows = [["Fruit", "Trees"], ["Quince", "8"], ["Plum", "19"], ["Pear", "45"], ["Apple", "120"]]
    document, page = new_page()
    set_rows(page, rows)

    assert texts(only_table(document)) == rows


def test_unruled_rows_of_prose_with_values_and_citations_are_a_table():
    trial = "Trial of a wash on the trees of the lower\nslope, compared with plain water"
    rows = [
        [name, trial, "4", "30", "A = B", f"({number})"] for number, name in enumerate(["Lime", "Soap", "Clay"], 31)
    ]
    document, page = new_page()
    set_rows(page, rows, (72, 130, 330, 370, 410, 470, 520), pitch=12)

    assert texts(only_table(document)) == [[text.replace("\n", " ") for text in row] for row in rows]


def test_a_header_over_numbered_columns_spans_those_it_is_centred_on():
    xs = (72, 160, 210, 260, 310, 360, 410, 460)
    rows = [["", "", "Yield", "", "", "Price", ""], ["", *[f"({number})" for number in range(1, 7)]]]
    rows += [[name, *["0.12"] * 6] for name in ("Frost", "Slope", "Rain")]
    document, page = new_page()
    ys = set_rows(page, rows, xs, align="centre")
    rule_across(page, (ys[0], ys[2], ys[-1]), xs)

    assert texts(only_table(document))[0][1:] == ["Yield (1x3)", "Price (1x3)"]


@pytest.mark.parametrize("labels", [["T = 4, s = 1", "T = 4, s = 2", "T = 8, s = 2"], ["Apples", "GraphQ", "Pears"]])
def test_labels_that_read_like_equations_or_captions_leave_it_a_table(labels):
    rows = [["Setting", "Press", "Error"], *[[label, "Rack", "12.5"] for label in labels]]
    document, page = new_page()
    page.rect((180, 232, 380, 248), fill=GREY)
    journal_table(page, rows)

    assert texts(only_table(document)) == rows


def test_a_header_centred_between_two_rows_of_headers_adds_no_row():
    document, page = new_page()
    ys = set_rows(page, [["", "", "Outcome"], ["", "Cloth", "Yield", "Hours"], *SCORES[1::2]], XS, pitch=22)
    page.text(76, ys[1] + 3, "Press", size=9)
    page.line(XS[2], ys[1] - 2, XS[4], ys[1] - 2)
    rule_across(page, (ys[0], ys[2], ys[-1]), XS)

    assert only_table(document).rows == 4
