"""Tables as word processors, spreadsheets and slides set them."""

from itertools import pairwise

import pytest
from pdfs import Document, width_of
from table_kit import (
    BOLD,
    CROP,
    GREY,
    PROSE,
    XS,
    new_page,
    only_table,
    organized,
    roles,
    rule_across,
    set_rows,
    tables_in,
    tagged_cell,
    tagged_rows,
    texts,
)

TRIPS = [["Driver", "Trips", "Hours"], ["Nadia", "9", "89.5"], ["Bruno", "34", "27.5"], ["Cyril", "18", "74.0"]]


def set_right(page, x, y, text, size=9):
    page.text(x - width_of(text, size, "Helvetica"), y, text, size=size)


@pytest.mark.parametrize("count", [2, 10], ids=["a few", "more than the upright text"])
def test_turned_headers_of_several_lines_head_their_columns(count):
    document = Document()
    page = document.page()
    xs = [72, *range(130, 131 + 40 * count, 40)]
    rows = [[name, *[str(10 + n + len(name)) for n in range(count)]] for name in ("Apple", "Pear", "Quince")]
    page.grid(xs, [100, *set_rows(page, rows, xs)])
    for n, x in enumerate(xs[1:-1]):
        page.text(x + 15, 190, f"Crates picked in week {n}", size=9, angle=270)
        page.text(x + 26, 190, "on the lower slope", size=9, angle=270)

    assert texts(only_table(document)) == [
        ["", *[f"Crates picked in week {n} on the lower slope" for n in range(count)]],
        *rows,
    ]


def test_in_a_spreadsheet_a_number_is_parted_from_the_text_that_it_meets_and_lies_under_its_header():
    rows = [["Fruit", "Row", "Kind", "Crates", "Lost"], ["Apple", "7", "Dessert", "840", "12"]]
    rows += [["Pear", "38", "Perry", "31", "0"], ["Quince", "112", "Jam", "6", "3"]]
    document, page = new_page()
    for number, row in enumerate(rows):
        for x, text in zip(range(72, 400, 70), row, strict=True):
            if text.isdigit():
                set_right(page, x + 68, 200 + 13 * number, text)
            else:
                page.text(x, 200 + 13 * number, text, size=9)

    assert texts(only_table(document)) == rows


@pytest.mark.parametrize("tagged", [False, True])
def test_a_table_in_a_cell_gives_its_rows_to_the_outer_one(tagged):
    document, page = new_page()
    inner = (186, 250, 310, 370)
    page.grid((72, 180, 380), (180, 196, 286, 302))
    page.grid(inner, range(214, 279, 16))
    with document.element("Table"):
        tagged_rows(page, [["Field", "Details"]], (76, 184), top=191)
        with document.element("TR"):
            tagged_cell(page, 76, 207, "Harvest")
            with document.element("TD"):
                tagged_cell(page, 184, 207, "As counted at the lower gate on the last day", "P")
                with document.element("Table"):
                    tagged_rows(page, CROP, [x + 4 for x in inner], top=225)
        tagged_rows(page, [["Yard", "North"]], (76, 184), top=297)

    table = only_table(document, use_tags=tagged)
    assert texts(table) == [
        ["Field", "Details (1x3)"],
        ["Harvest (5x1)", "As counted at the lower gate on the last day (1x3)"],
        *CROP,
        ["Yard", "North (1x3)"],
    ]
    assert [text for text, role in roles(table).items() if role == "column_header"] == ["Field", "Details"]


def test_totals_beside_the_terms_are_a_table_of_their_own():
    items = [["Item", "Crates", "Sum"], ["Apple", "6", "510.00"], ["Pear", "1", "94.00"], ["Plum", "4", "120.00"]]
    totals = [["Subtotal", "724.00"], ["Tax", "144.80"], ["Total", "868.80"]]
    document, page = new_page()
    set_rows(page, items, (72, 300, 380, 480), align="right", head_font=BOLD)
    set_rows(page, totals, (340, 400, 480), top=274, align="right")
    terms = [
        "All crates remain ours and are to be sent",
        "back within a month, clean and dry, to the",
        "yard by the gate.",
    ]
    for number, line in enumerate(terms):
        page.text(76, 285 + 11 * number, line, size=9)

    article = organized(document)
    assert list(map(texts, tables_in(article))) == [items, totals]
    assert " ".join(terms) in [getattr(block, "text", "") for block in article.blocks]


@pytest.mark.parametrize(("start", "expected"), [(320, [CROP, TRIPS]), (230, [list(map(list.__add__, CROP, TRIPS))])])
def test_labels_that_start_again_after_a_wide_gutter_open_a_second_table(start, expected):
    document, page = new_page()
    set_rows(page, CROP, (72, 130, 180, 230))
    set_rows(page, TRIPS, range(start, start + 151, 50))

    assert list(map(texts, tables_in(organized(document)))) == expected


@pytest.mark.parametrize(
    "rows",
    [[CROP[0], *[["", "", ""]] * 8], [["Name", ""], ["Address", ""], ["Phone", ""]]],
    ids=["headers", "prompts"],
)
def test_a_table_for_filling_in_keeps_its_empty_cells(rows):
    document, page = new_page()
    xs = XS[: len(rows[0]) + 1]
    page.grid(xs, set_rows(page, rows, xs))

    table = only_table(document)
    assert texts(table) == rows and "Name" not in roles(table)


def slide(head_colour):
    rows = [["Phase", "Goal", "Owner"], ["Prune", "Let the light in", "Nadia"], ["Pick", "Fill the store", "Bruno"]]
    document = Document()
    page = document.page()
    for number, row in enumerate(rows):
        for x, text in zip(range(60, 500, 160), row, strict=True):
            y = 150 + 70 * number
            page.rect((x, y, x + 150, y + 60), fill=GREY if number else head_colour)
            page.text(x + 10, y + 35, text, size=16)
    return rows, list(map(texts, tables_in(organized(document))))


def test_coloured_boxes_with_a_header_are_a_table_but_cards_that_are_all_alike_are_not():
    rows, found = slide((0.6, 0.7, 1))

    assert found == [rows]
    assert slide(GREY)[1] == []


def test_one_boxed_column_of_long_entries_under_a_header_is_a_table():
    rows = [
        ["Questions"],
        *[[f"Is wall {n} sound along\nthe whole of its length,\nand its gate shut?"] for n in range(4)],
    ]
    document, page = new_page()
    page.grid((72, 400), set_rows(page, rows, (72, 400), head_font=BOLD))

    assert texts(only_table(document)) == [[text.replace("\n", " ")] for (text,) in rows]


def test_ruled_headings_over_entries_with_dates_at_the_margin_are_no_table():
    document, page = new_page()
    for number, heading in enumerate(["Schools", "Orchards", "Markets", "Prizes"]):
        top = 200 + 60 * number
        page.text(72, top, heading, size=11, font=BOLD)
        rule_across(page, [top + 4], (72, 540))
        for line, entry in enumerate(["Upper terrace", "Lower terrace"], 1):
            page.text(72, top + 16 * line, entry, size=9)
            set_right(page, 540, top + 16 * line, f"May {2010 + number} to June {2015 + line}")

    assert tables_in(organized(document)) == []


@pytest.mark.parametrize("cut", [1, 3], ids=["header", "last row"])
def test_one_row_that_a_page_cuts_off_stays_with_its_table(cut):
    document, first = new_page()
    first.grid(XS, set_rows(first, CROP[:cut], top=650))
    second = document.page()
    second.grid(XS, set_rows(second, CROP[cut:], top=100))
    second.paragraph(72, 200, PROSE)

    table = only_table(document)
    assert texts(table) == CROP and roles(table)["Trees"] == "column_header"


@pytest.mark.parametrize(
    "stripe", [["Apple", "Keeps in the cold store until\nthe spring fair is over", "Nadia"], ["", "", ""]]
)
def test_cells_that_are_shaded_in_every_other_row_show_the_grid(stripe):
    plain = ["Pear", "Ripens within a week and is\nsold at the gate", "Bruno"] if stripe[0] else stripe
    rows = [["Fruit", "Storage", "Picker"], plain, stripe, plain, stripe]
    document, page = new_page()
    xs = (72, 140, 320, 400)
    ys = set_rows(Document().page(), rows, xs)
    for number in (0, 2, 4):
        for left, right in pairwise(xs):
            page.rect((left, ys[number], right, ys[number + 1]), fill=GREY)
    set_rows(page, rows, xs, head_font=BOLD)

    assert texts(only_table(document)) == [[text.replace("\n", " ") for text in row] for row in rows]


def test_a_numbered_heading_between_two_boxed_tables_belongs_to_neither():
    document, page = new_page()
    page.grid(XS, set_rows(page, CROP))
    page.text(76, 285, "3.3.4", font=BOLD)
    page.text(120, 285, "Transport", font=BOLD)
    page.grid(XS, set_rows(page, TRIPS, top=298))

    assert list(map(texts, tables_in(organized(document)))) == [CROP, TRIPS]


def test_paragraphs_that_hang_under_a_bold_header_are_cells():
    storage = "Keeps in the cold store by the lower gate until\nthe spring fair is over and the road is dry."
    rows = [["Fruit", "Storage", "Picker"], *[[row[0], storage, "Nadia"] for row in CROP[1:]]]
    document, page = new_page()
    set_rows(page, rows, (72, 140, 360, 420), head_font=BOLD)

    assert texts(only_table(document)) == [[text.replace("\n", " ") for text in row] for row in rows]


def test_bold_names_beside_plain_values_have_no_header_row():
    document, page = new_page()
    names = ["Orchard", "Picker", "Store"]
    page.grid(XS[:3], set_rows(page, [["", value] for value in ("South slope", "Nadia", "Lower barn")]))
    for number, name in enumerate(names):
        page.text(76, 211 + 16 * number, name, size=9, font=BOLD)

    assert roles(only_table(document)) == dict.fromkeys(names, "row_header")


@pytest.mark.parametrize("angle", [315, 45], ids=["rising", "falling"])
def test_slanted_headers_head_the_columns_that_they_stand_on(angle):
    names = ["Picked in June", "Picked in July", "Left on the tree"]
    rows = [["Apple", "12", "40", "18"], ["Pear", "45", "31", "22"], ["Quince", "18", "26", "14"]]
    document, page = new_page()
    set_rows(page, rows, (72, 130, 160, 190, 220), align="right")
    for x, name in zip((136, 166, 196), names, strict=True):
        back = (width_of(name, 9, "Helvetica") / 2**0.5) * (angle == 45)
        page.text(x - back + 18 * (angle == 45), 197 - back, name, size=9, angle=angle)

    assert texts(only_table(document)) == [["", *names], *rows]


@pytest.mark.parametrize("count", [1, 2])
def test_addresses_are_no_columns_of_the_details_beside_them(count):
    addresses = [["Bill to", "Marsh Cider Ltd", "Mill Lane", "Ashford"], ["Ship to", "Jo Marsh", "Dock Road", "Dover"]]
    details = [["Invoice no.", "10482"], ["Customer", "3307"], ["Order", "77-120"], ["Amount due", "$1,570.00"]]
    document, page = new_page()
    for x, address in zip((72, 220), addresses[:count], strict=False):
        set_rows(page, [[line] for line in address], (x, x + 100), head_font="Helvetica-Bold")
    set_rows(page, details, (380, 460, 530))

    assert texts(only_table(document)) == details
