"""Financial statements: found from their numbers, whatever their rules, stripes and tags say."""

import pytest
from pdfs import Document, width_of
from table_kit import BOLD, GREY, PROSE, new_page, only_table, organized, tables_in, tagged_cell, texts

EDGES = (380, 460, 540)
YEARS = ["", "2031", "2030", "2029"]
INCOME = [
    ["Sales:", "", "", ""],
    ["Cider", "4,120", "3,905", "3,310"],
    ["Juice", "1,045", "980", "1,212"],
    ["Total sales", "5,165", "4,885", "4,522"],
    ["Costs:", "", "", ""],
    ["Picking", "(2,310)", "(2,204)", "(1,876)"],
    ["Pressing", "(415)", "(390)", "(402)"],
    ["Profit", "2,440", "2,291", "2,244"],
]


def set_statement(page, rows, top=200, left=72, edges=EDGES, pitch=13):
    """Labels at the margin, and numbers flush right with their brackets hanging. Returns the baselines."""
    ys = [top + pitch * number for number in range(len(rows))]
    for y, (label, *values) in zip(ys, rows, strict=True):
        if label:
            page.text(left + 10 * (len(label) - len(label.lstrip())), y, label.strip(), size=9)
        for edge, value in zip(edges, values, strict=False):
            if value:
                page.text(edge - width_of(value.rstrip(")"), 9), y, value, size=9)
    return ys


def plain(table):
    """The texts of a table, with a label that spans its row written like any other."""
    rows = [[""] * table.columns for _ in range(table.rows)]
    for cell in table.cells:
        rows[cell.row][cell.column] = cell.text
    return rows


def test_rules_under_sums_and_rows_of_labels_do_not_split_a_statement():
    document, page = new_page()
    ys = set_statement(page, [YEARS, *INCOME])
    for y in (ys[0], ys[3], ys[4], ys[7], ys[8]):
        for edge in EDGES:
            page.line(edge - 55, y + 3, edge + 4, y + 3)

    assert plain(only_table(document)) == [YEARS, *INCOME]


def test_stripes_with_narrow_spacing_cells_do_not_split_a_statement():
    document, page = new_page()
    for y in range(203, 300, 26):
        for x, width in [(70, 248), (318, 1.3), (319.3, 75), (394.3, 1.3), (395.6, 75), (470.6, 1.3), (471.9, 75)]:
            page.rect((x, y, x + width, y + 13), fill=GREY)
    set_statement(page, [YEARS, *INCOME])

    assert plain(only_table(document)) == [YEARS, *INCOME]


def test_leaders_are_no_part_of_a_label():
    document, page = new_page()
    rows = [row for row in INCOME if row[1]]
    set_statement(page, [YEARS, *[[f"{label} {'. ' * 32}", *values] for label, *values in rows]])

    assert plain(only_table(document)) == [YEARS, *rows]


def test_currency_and_percent_signs_join_their_numbers():
    document, page = new_page()
    rows = [["Cider", "4,120", "3,905", "12"], ["Juice", "1,045", "980", "7"], ["Perry", "2,310", "2,204", "5"]]
    for y in set_statement(page, [["", "2031", "2030", "Change"], *rows])[1:]:
        for x, sign in ((325, "$"), (400, "$"), (547, "%")):
            page.text(x, y, sign, size=9)

    assert plain(only_table(document))[1] == ["Cider", "$ 4,120", "$ 3,905", "12 %"]


def test_stacked_headers_stay_with_their_statement():
    document, page = new_page()
    edges = (330, 400, 470, 540)
    for x, text in ((275, "Three Months Ended"), (415, "Nine Months Ended")):
        page.text(x + 20, 184, text, size=9, font=BOLD)
        page.line(x, 188, x + 128, 188)
    set_statement(page, [["", *["2031", "2030"] * 2], *[[*row, row[1]] for row in INCOME]], edges=edges)

    assert texts(only_table(document))[0][1:] == ["Three Months Ended (1x2)", "Nine Months Ended (1x2)"]


@pytest.mark.parametrize("rest", [" and other growers", " Other Growers"])
def test_a_wrapped_label_stays_in_its_row(rest):
    document, page = new_page()
    opening = "Amounts owed at the end of the season to the pickers"
    set_statement(page, [YEARS, *INCOME[1:3], [opening], [rest, "1,310", "1,204", "876"], INCOME[-1]])

    assert plain(only_table(document))[3] == [opening + rest, "1,310", "1,204", "876"]


def test_a_new_header_starts_a_new_statement():
    document, page = new_page()
    set_statement(page, [YEARS, *INCOME[1:4], [""], ["", "2028", "2027", "2026"], *INCOME[5:]])

    assert [table.rows for table in tables_in(organized(document))] == [4, 4]


def test_statements_side_by_side_stay_apart():
    document, page = new_page()
    set_statement(page, [YEARS[:3], *[row[:3] for row in INCOME[1:4] * 2]], edges=(200, 260))
    set_statement(page, [YEARS[:3], *[row[:3] for row in INCOME[5:] * 2]], 203, 320, (450, 510), pitch=12)

    assert [(table.rows, table.columns) for table in tables_in(organized(document))] == [(7, 3), (7, 3)]


def test_a_column_of_the_page_beside_a_statement_stays_text():
    document, page = new_page()
    set_statement(page, [YEARS[:3], *[row[:3] for row in INCOME]], edges=(200, 260))
    page.paragraph(320, 187, PROSE * 3, width=220)

    assert only_table(document).columns == 3


def test_tags_that_give_signs_cells_of_their_own_are_overruled():
    document, page = new_page()
    rows = [["", "2031", "2030"], ["Cider", "$", "4,120", "$", "3,905"], ["Juice", "1,045", "1,980"]]
    places = [(72, 358, 438), (72, 330, 357, 410, 437), (72, 357, 437)]
    with document.element("Table"):
        for number, (row, xs) in enumerate(zip(rows, places, strict=True)):
            with document.element("TR"):
                for x, text in zip(xs, row, strict=True):
                    tagged_cell(page, x, 200 + 14 * number, text)

    assert plain(only_table(document)) == [rows[0], ["Cider", "$ 4,120", "$ 3,905"], rows[2]]


def test_a_blank_row_between_ruled_rows_does_not_end_a_statement():
    document, page = new_page()
    rows = [YEARS, *INCOME[1:3], [""], INCOME[3], [""], *INCOME[5:7], [""], INCOME[7]]
    for y in set_statement(page, rows, pitch=20):
        page.line(70, y + 6, 545, y + 6)

    assert plain(only_table(document)) == [row for row in rows if any(row)]


def test_years_set_flush_right_head_the_columns_that_repeat_under_them():
    document, page = new_page()
    head = [["", "", "2031", "", "2030"], ["", *["Crates", "Value"] * 2]]
    set_statement(page, [*head, *[[*row, row[1]] for row in INCOME[1:4]]], edges=(330, 400, 470, 540))

    assert texts(only_table(document))[0][1:] == ["2031 (1x2)", "2030 (1x2)"]


def test_a_header_centred_clear_of_its_values_stays_in_their_column():
    document, page = new_page()
    for edge, year in zip(EDGES, YEARS[1:], strict=True):
        page.text(edge - 55, 187, year, size=9)
    set_statement(page, INCOME[1:4])

    assert plain(only_table(document)) == [YEARS, *INCOME[1:4]]


def test_a_label_that_opens_with_a_bracket_goes_with_the_values_below_it():
    document, page = new_page()
    label = "(Increase) decrease in amounts owed by the shops"
    set_statement(page, [YEARS, INCOME[1], [label], [" and markets", "1,310", "1,204", "876"], INCOME[2]])

    assert [row[0] for row in plain(only_table(document))] == ["", "Cider", f"{label} and markets", "Juice"]


def test_years_that_head_a_statement_on_every_page_are_no_running_head():
    document = Document()
    for number in range(4):
        page = document.page()
        rows = [[f"{label} {number}", *values[:2]] for label, *values in INCOME[1:4]]
        set_statement(page, [YEARS[:3], ["", "$000", "$000"], *rows], top=130)
        page.paragraph(72, 300, f"Season {number}. " + PROSE[20 * number :])

    assert [plain(table)[0] for table in tables_in(organized(document))] == [["", "2031 $000", "2030 $000"]] * 4


def test_a_dot_for_a_missing_value_is_no_leader():
    document, page = new_page()
    set_statement(page, [YEARS, *INCOME[1:3], ["Perry", "1,310", ".", "876"]])

    assert plain(only_table(document))[-1] == ["Perry", "1,310", ".", "876"]


def test_the_last_label_keeps_the_line_under_its_values():
    document, page = new_page()
    opening = "Amounts owed at the end of the season to the pickers and"
    ys = set_statement(page, [YEARS, *INCOME[1:3], [opening, "1,310", "1,204", "876"], ["Other Growers"]])
    page.line(70, ys[0] + 3, 545, ys[0] + 3)

    assert plain(only_table(document))[-1][0] == f"{opening} Other Growers"


def test_a_stripe_that_starts_under_the_first_values_does_not_make_them_a_header():
    rows = [["", "North", "South", "West"], *[[row[0], *["41", "39", "33"]] for row in INCOME[1:4] * 2]]
    document, page = new_page()
    for y in (216, 242, 268):
        page.rect((70, y, 545, y + 13), fill=GREY)
    set_statement(page, rows)

    assert plain(only_table(document)) == rows


def test_a_bracket_that_hangs_apart_closes_its_number():
    document, page = new_page()
    ys = set_statement(page, [YEARS, *INCOME[1:3], ["Picking", "(2,310", "(2,204", "(1,876"]])
    for edge in EDGES:
        page.text(edge + 12, ys[-1], ")", size=9)

    assert plain(only_table(document))[-1] == INCOME[5]
