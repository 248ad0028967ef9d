import pytest
from pdfs import Document, width_of
from table_kit import (
    BOLD,
    CROP,
    PROSE,
    XS,
    journal_table,
    new_page,
    only_table,
    organized,
    roles,
    rule_across,
    set_rows,
    tables_in,
    texts,
)

WIDE = (72, 150, 220, 290, 360, 430)


def unwrapped(rows):
    return [[text.replace("\n", " ") for text in row] for row in rows]


@pytest.mark.parametrize("draw", [journal_table, set_rows], ids=["three rules", "no rules"])
@pytest.mark.parametrize("align", ["left", "centre", "right"])
def test_white_space_parts_the_columns(draw, align):
    document, page = new_page()
    draw(page, CROP, align=align)

    table = only_table(document)

    assert texts(table) == CROP
    assert roles(table) == dict.fromkeys(CROP[0], "column_header") | {row[0]: "row_header" for row in CROP[1:]}


def test_figures_aligned_at_the_point_are_one_column():
    document, page = new_page()
    journal_table(page, [["Fruit", "Tonnes"], ["Apple"], ["Pear"], ["Quince"]], XS[:3])
    figures = ["1204.5", "3.125", "17"]
    for y, figure in zip((227, 243, 259), figures, strict=True):
        page.text(215 - width_of(figure.partition(".")[0], 9), y, figure, size=9)

    assert [row[1] for row in texts(only_table(document))] == ["Tonnes", *figures]


@pytest.mark.parametrize("pitch", [11, 16], ids=["set solid", "rows spaced"])
def test_wrapped_cells_stay_in_their_row(pitch):
    rows = [
        ["Fruit", "Keeping", "Weeks"],
        ["Russet apple from the\nlower field", "In straw", "20"],
        ["Pear", "On slatted shelves,\nTurned weekly", "6"],
        ["Quince", "Apart from the rest, as\nits scent spreads", "10"],
    ]
    document, page = new_page()
    journal_table(page, rows, pitch=pitch)

    assert texts(only_table(document)) == unwrapped(rows)


def test_figures_may_stand_beside_the_last_line_of_a_label():
    document, page = new_page()
    journal_table(page, [*CROP[:2], ["Pears of the upper and"], ["lower fields", "45", "310"], CROP[3]], pitch=11)

    assert texts(only_table(document))[2] == ["Pears of the upper and lower fields", "45", "310"]


def test_a_label_centred_beside_two_rows_spans_them():
    document, page = new_page()
    journal_table(page, [["Fruit", "Field", "Crates"], *[["", "Upper", "12"], ["", "Lower", "30"]] * 2], pitch=12)
    page.text(76, 227, "Apple", size=9)
    page.text(76, 251, "Pear", size=9)

    assert [row[0] for row in texts(only_table(document))] == ["Fruit", "Apple (2x1)", "Lower", "Pear (2x1)", "Lower"]


def test_group_rows_and_sparse_rows_keep_their_places():
    rows = [
        CROP[0],
        ["Pomes", "", ""],
        ["   Apple", "120", "840"],
        ["   Pear", "", "310"],
        ["Drupes", "", ""],
        ["   Plum", "8", ""],
    ]
    document, page = new_page()
    journal_table(page, rows, pitch=11)

    assert texts(only_table(document)) == [[text.strip() for text in row] for row in rows]


def test_a_label_across_the_columns_is_a_section():
    label = "Fruit that keeps until the spring"
    document, page = new_page()
    journal_table(page, [CROP[0], [label], *CROP[1:]])

    table = only_table(document)

    assert texts(table) == [CROP[0], [f"{label} (1x3)"], *CROP[1:]]
    assert roles(table)[label] == "section"


@pytest.mark.parametrize("short_rules", [True, False], ids=["short rules", "centring"])
def test_a_stacked_header_spans_its_columns(short_rules):
    body = [["Apple", "12", "84", "10", "71"], ["Pear", "45", "31", "40", "28"], ["Plum", "8", "26", "9", "30"]]
    document, page = new_page()
    ys = set_rows(page, [["Fruit"], ["", "Trees", "Crates", "Trees", "Crates"], *body], WIDE, align="centre")
    rule_across(page, (ys[0], ys[2], ys[-1]), WIDE)
    for text, left, right in (("Upper field", WIDE[1], WIDE[3]), ("Lower field", WIDE[3], WIDE[5])):
        page.text(left + 8 if short_rules else (left + right - width_of(text, 9)) / 2, 211, text, size=9)
        if short_rules:
            page.line(left + 6, ys[1], right - 6, ys[1])

    head = [["Fruit (2x1)", "Upper field (1x2)", "Lower field (1x2)"], ["Trees", "Crates"] * 2]
    assert texts(only_table(document)) == head + body


def test_a_wrapped_header_is_one_row():
    rows = [["Fruit", "Trees\nPlanted", "Crates\n(full)"], *CROP[1:]]
    document, page = new_page()
    journal_table(page, rows)

    assert texts(only_table(document)) == unwrapped(rows)


def test_a_figure_keeps_its_sign_and_its_error():
    document, page = new_page()
    journal_table(page, [["Fruit", "Price", "Weight"], *[[row[0], "$      12", "4.1    ±    0.2"] for row in CROP[1:]]])

    assert texts(only_table(document))[1] == ["Apple", "$ 12", "4.1 ± 0.2"]


def test_a_header_above_the_first_rule_and_rows_below_the_last_belong_to_the_table():
    document, page = new_page()
    rule_across(page, set_rows(page, CROP)[1:3])

    assert texts(only_table(document)) == CROP


def test_typed_dashes_are_rules():
    document, page = new_page()
    set_rows(page, [["-" * 100], CROP[0], ["-" * 100], *CROP[1:], ["-" * 100]], pitch=11)

    assert texts(only_table(document)) == CROP


def test_names_and_values_in_two_styles_are_a_table():
    rows = [["Soil", "Loam over chalk"], ["Aspect", "South"], ["Shelter", "Alder hedge"], ["Water", "Spring"]]
    document, page = new_page()
    for number, (name, value) in enumerate(rows):
        page.text(72, 200 + 14 * number, name, font=BOLD)
        page.text(180, 200 + 14 * number, value)

    assert texts(only_table(document)) == rows


@pytest.mark.parametrize("between", ["Table 2. The next year", "The next year", ""])
def test_two_tables_of_one_width_stay_apart(between):
    document, page = new_page()
    bottom = journal_table(page, CROP)[-1]
    page.text(72, bottom + 16, between, size=9)
    journal_table(page, CROP, top=bottom + 24)

    assert [texts(table) for table in tables_in(organized(document))] == [CROP, CROP]


@pytest.mark.parametrize("draw", [journal_table, set_rows], ids=["three rules", "no rules"])
def test_a_table_in_one_column_leaves_the_other_column_alone(draw):
    document = Document()
    page = document.page()
    page.paragraph(72, 90, PROSE * 6, width=220, justify=True)
    bottom = draw(page, CROP, (320, 400, 470, 540), top=page.paragraph(320, 90, PROSE, width=220, justify=True) + 6)[-1]
    page.paragraph(320, bottom + 24, PROSE, width=220, justify=True)

    assert texts(only_table(document)) == CROP


def test_columns_of_prose_under_the_last_rule_are_no_further_row():
    document, page = new_page()
    bottom = journal_table(page, [row[:2] for row in CROP], (72, 316, 540))[-1]
    page.text(72, bottom + 18, "Picking", size=9)
    page.paragraph(72, bottom + 29, PROSE, width=220, size=9)
    page.paragraph(320, bottom + 18, PROSE.lower(), width=220, size=9)

    assert texts(only_table(document)) == [row[:2] for row in CROP]


def test_rules_and_a_header_outweigh_numbers_that_rise_like_pages():
    rows = [["Stage", "Age"], ["Whip", "1"], ["Maiden", "2"], ["Bush", "5"], ["Standard", "13"]]
    document, page = new_page()
    journal_table(page, rows, XS[:3])

    assert texts(only_table(document)) == rows


@pytest.mark.parametrize("draw", [journal_table, set_rows], ids=["three rules", "no rules"])
def test_columns_of_mail_addresses_on_the_first_page_are_a_table(draw):
    names = ("Russet", "Pippin", "Codlin", "Bramley")
    rows = [["Grower", "Orders", "Invoices"], *[[name, f"{name}@a.example", f"{name}@b.example"] for name in names]]
    document, page = new_page()
    draw(page, rows, (72, 180, 320, 460))

    assert texts(only_table(document)) == rows


def two_columns(page):
    rule_across(page, (185, 400), (72, 540))
    for x in (72, 320):
        page.paragraph(x, 200, PROSE * 3, width=220)


def three_columns(page):
    rule_across(page, (185, 460), (72, 540))
    for x in (72, 232, 392):
        page.paragraph(x, 200, PROSE * 4, width=148, size=9)


def hanging_list(page):
    for number, item in enumerate(("Prune in winter", "Thin in June", "Pick by hand", "Store in straw", "Sell early")):
        page.text(72, 200 + 14 * number, f"({'abcde'[number]})")
        page.text(110, 200 + 14 * number, item)


def authors(page):
    names = ["Ada Russet", "Ben Pippin", "Cora Codlin"]
    mails = [f"{name.split()[0].lower()}@example.org" for name in names]
    set_rows(
        page,
        [["", *names], ["", *["Orchard College"] * 3], ["", *mails]],
        (0, 72, 228, 384, 540),
        pitch=12,
        align="centre",
    )


def bibliography(page):
    y = 200
    for number in range(1, 6):
        page.text(72, y, f"[{number}]")
        y = page.paragraph(100, y, f"Russet, A. ({1990 + number}). {PROSE[:150]}", width=440)


def contents(page):
    entries = zip("1234", ("Soil", "Planting", "Pruning", "Harvest"), ("3", "9", "14", "22"), strict=True)
    set_rows(page, list(entries), (72, 100, 480, 540))


def index(page):
    terms = [
        "bark",
        "blossom",
        "bud",
        "canker",
        "cordon",
        "dwarf",
        "espalier",
        "graft",
        "mulch",
        "scion",
        "spur",
        "whip",
    ]
    set_rows(page, [terms[row::4] for row in range(4)])


def equations(page):
    set_rows(page, [[name, "= 2 a + b", f"({number})"] for number, name in enumerate("xyzw", 1)], (200, 225, 500, 540))


@pytest.mark.parametrize(
    "draw", [two_columns, three_columns, hanging_list, authors, bibliography, contents, index, equations]
)
def test_other_aligned_text_is_no_table(draw):
    document, page = new_page()
    draw(page)

    assert tables_in(organized(document)) == []
