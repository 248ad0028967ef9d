"""Tables whose rules or texts show only a part of their grid."""

from pdfs import width_of
from table_kit import (
    BOLD,
    CROP,
    GREY,
    XS,
    journal_table,
    new_page,
    only_table,
    organized,
    rule_across,
    set_rows,
    tables_in,
    texts,
)


def test_words_between_vertical_rules_alone_are_rows():
    rows = [["pear", "fig", "sloe"], ["apple", "plum", "lime"], ["quince", "date", "cherry"], ["olive", "peach", "haw"]]
    document, page = new_page()
    ys = set_rows(page, rows, pitch=11)
    for x in XS[1:-1]:
        page.line(x, ys[0], x, ys[-1])

    assert texts(only_table(document)) == rows


def test_symbols_with_their_names_are_a_table_and_no_list():
    rows = [["§", "section", "©", "copyright"], ["¶", "pilcrow", "®", "registered"]]
    rows += [["¢", "cent", "°", "degree"], ["¬", "negation", "÷", "obelus"]]
    document, page = new_page()
    set_rows(page, rows, (72, 100, 200, 228, 320))

    assert texts(only_table(document)) == rows


def test_an_open_corner_does_not_end_a_boxed_grid():
    rows = [["", "Soil", "Slope"], ["North", "clay", "steep"], ["South", "loam", "gentle"], ["West", "sand", "flat"]]
    document, page = new_page()
    ys = set_rows(page, rows, pitch=50)
    page.grid(XS, ys[1:])
    page.grid(XS[1:], ys[:2])

    assert texts(only_table(document)) == rows


def test_two_rows_show_the_columns_between_two_rules():
    rows = [["Plot", "A", "B", "C", "D"], ["Trees", "n", "m", "k", "j"]]
    xs = (72, 130, 170, 210, 250, 290)
    document, page = new_page()
    page.grid([xs[0], xs[1], xs[3], xs[5]], set_rows(page, rows, xs))

    assert texts(only_table(document)) == rows


def test_a_blank_column_needs_only_its_header():
    rows = [["Variety", "Notes on taste"], ["Bramley", ""], ["Cox", ""], ["Russet", ""], ["Pippin", ""]]
    xs = (72, 72 + width_of("Variety", 9, BOLD) + 8, 220)
    document, page = new_page()
    page.text(72, 190, "Table 1. Tasting", size=9)
    ys = set_rows(page, rows, xs, head_font=BOLD)
    rule_across(page, (ys[0], ys[-1]), xs)

    assert texts(only_table(document)) == rows


def test_indented_labels_of_blank_rows_stay_apart():
    labels = ["Weight", "Colour of skin", "Green", "Red", "Keeping time"]
    document, page = new_page()
    page.text(72, 190, "Table 1. Tasting", size=9)
    set_rows(page, [["Trait", "Early", "Late"]], head_font=BOLD)
    for at, label in enumerate(labels):
        page.text(84 if label in ("Green", "Red") else 76, 227 + 11 * at, label, size=9)
    rule_across(page, (200, 216, 276))

    assert [row[0] for row in texts(only_table(document))] == ["Trait", *labels]


def test_ticks_under_their_headers_make_columns_though_notes_span_them():
    rows = [["Task", "May", "June", "July"], ["Prune", "X", "", ""], ["Thin", "", "X", ""], ["Net", "", "X", ""]]
    rows += [["Pick", "", "", "X"], ["Mow"], ["Water"]]
    xs = (72, 150, 200, 250, 300)
    document, page = new_page()
    page.text(72, 190, "Table 1. Tasks", size=9)
    ys = journal_table(page, rows, xs, align="centre")
    for y in ys[5:7]:
        page.text(160, y + 11, "Whenever the weather calls for it", size=9)

    assert texts(only_table(document))[:5] == rows[:5]


def test_headers_that_touch_are_parted_where_their_columns_start():
    names = ["Barrel number", "Apple juice", "Pear juice", "Added water"]
    rows = [["2", "24 ml", "10 ml", "4 ml"], ["3", "12 ml", "12 ml", "4 ml"], ["4", "14 ml", "12 ml", "12 ml"]]
    xs = [72 + width_of("".join(name + " " for name in names[:at]), 9, BOLD) for at in range(5)]
    document, page = new_page()
    page.text(76, 197, " ".join(names), size=9, font=BOLD)
    set_rows(page, rows, xs)

    assert texts(only_table(document)) == [names, *rows]


def test_a_header_centred_beside_one_of_two_lines_keeps_its_column():
    xs = (72, 140, 220, 280, 360, 420)
    rows = [["Pear", "2.72", "0.06", "6.25", "0.03"], ["Plum", "2.57", "0.04", "1.03", "0.96"]]
    document, page = new_page()
    set_rows(page, [["", "Raw yield\n(kg)", "", "Net yield\n(kg)"]], xs, align="centre")
    set_rows(page, [["", "", "Error", "", "Error"]], xs, top=205.5, align="centre")
    ys = set_rows(page, rows, xs, top=228, align="centre")
    rule_across(page, (200, 228, ys[-1]), xs)

    assert texts(only_table(document)) == [["", "Raw yield (kg)", "Error", "Net yield (kg)", "Error"], *rows]


def test_a_loose_paragraph_between_two_tables_parts_them():
    document, page = new_page()
    bottom = journal_table(page, CROP)[-1]
    sentence = "The second harvest came two weeks later."
    page.text(72, bottom + 28, sentence)
    page.text(72 + width_of(sentence, 10) + 12, bottom + 28, "It was picked")
    page.text(72, bottom + 40, "by hand.")
    journal_table(page, [["Nut", "Trees", "Sacks"], *CROP[1:]], top=bottom + 60)

    assert [table.rows for table in tables_in(organized(document))] == [4, 4]


def test_two_tables_under_one_bar_are_two():
    left, right = [row[:2] for row in CROP], [["Fruit", "Trees"], ["Plum", "12"], ["Fig", "3"]]
    document, page = new_page()
    for rows, xs in ((left, (72, 170, 230)), (right, (250, 350, 410))):
        page.grid(xs, set_rows(page, rows, xs, head_font=BOLD))
    page.line(72, 200, 410, 200)

    assert [texts(table) for table in tables_in(organized(document))] == [left, right]


def test_a_numbered_list_with_a_rule_under_each_item_is_no_table():
    items = ["Prune the old trees before the sap rises", "Graft the young stock in early spring"] * 2
    xs = (72, 100, 380)
    document, page = new_page()
    rule_across(page, set_rows(page, [[str(at), item] for at, item in enumerate(items, 1)], xs, pitch=30), xs)

    assert not tables_in(organized(document))


def test_numbers_with_units_under_a_bold_header_are_a_row():
    rows = [["", "Shift", "Season"], ["Pickers", "8 hours", "3 months"], ["Packers", "12", "14"], ["Drivers", "9", "6"]]
    document, page = new_page()
    ys = set_rows(page, rows, head_font=BOLD)
    rule_across(page, (ys[0], ys[2], ys[-1]))

    assert texts(only_table(document)) == rows


def test_the_last_line_of_a_caption_is_no_header():
    document, page = new_page()
    page.text(76, 184, "Table 1. The trees of the orchard and their yield in a year of", size=9)
    page.text(182, 196, "drought.", size=9)
    set_rows(page, CROP, head_font=BOLD)

    assert texts(only_table(document)) == CROP


def test_labels_centred_beside_equal_groups_span_them_without_rules():
    rows = [[label, f"0.{at + 1}", f"6{at}.5"] for at, label in enumerate(["", "Rack", "", "", "Belt", ""])]
    document, page = new_page()
    journal_table(page, [["Press", "Load", "Yield"], *rows])

    assert [row[0] for row in texts(only_table(document))[1::3]] == ["Rack (3x1)", "Belt (3x1)"]


def test_ruled_groups_of_names_and_values_have_no_header():
    rows = [["Tree", "pear"], ["Soil type", "clay"], ["Rootstock of graft", "Quince of Angers"]] * 3
    document, page = new_page()
    for at, (name, value) in enumerate(rows):
        page.text(76, 213 + 20 * at, name, size=9, font=BOLD)
        page.text(184, 213 + 20 * at, value, size=9)
    rule_across(page, range(200, 381, 60), XS[:3])

    assert texts(only_table(document)) == rows


def test_a_list_beside_a_centred_label_is_one_cell():
    items = ["• Pickers from the village", "• Porters", "• A driver for the cart and one for the van", "• Cooks"]
    xs = (72, 180, 260, 400)
    document, page = new_page()
    ys = set_rows(page, [*CROP[:2], ["\nHelpers", "\n".join(items)]], xs, head_font=BOLD, pitch=12)
    rule_across(page, ys[1:], xs)

    assert texts(only_table(document))[2:] == [["Helpers", " ".join(items) + " (1x2)"]]


def test_lists_with_a_label_each_are_rows_of_their_own():
    rows = [["Fruit", "Uses", "Soil"], *[[row[0], "• Juice\n• Jam", "Clay"] for row in CROP[1:]]]
    document, page = new_page()
    journal_table(page, rows, pitch=11)

    assert texts(only_table(document))[1:] == [[row[0], "• Juice • Jam", "Clay"] for row in CROP[1:]]


def test_a_blank_line_in_a_tall_cell_of_a_table_of_numbers_ends_no_row():
    rows = [
        [*row, note] for row, note in zip(CROP, ["Notes", "Sound", "Late and\nsmall\n\nScab", "Sound"], strict=True)
    ]
    document, page = new_page()
    journal_table(page, rows, (*XS, 460))

    assert texts(only_table(document))[2:] == [[*CROP[2], "Late and small Scab"], rows[3]]


def test_a_painted_header_and_first_column_show_a_table():
    work = "Prune the oldest trees by the lower wall\nand carry the wood up to the drying shed"
    rows = [["", "Spring", "Autumn"], *[[name, work, work] for name in ("Apple", "Pear", "Plum", "Quince")]]
    xs = (72, 180, 360, 540)
    document, page = new_page()
    for left, right in ((180, 360), (360, 540)):
        page.rect((left, 200, right, 240), fill=GREY)
    for number in range(4):
        page.rect((72, 240 + 51 * number, 180, 291 + 51 * number), fill=(0.6, 0.7, 1 - number / 5))
    set_rows(page, rows, xs, pitch=40)

    assert texts(only_table(document)) == [[text.replace("\n", " ") for text in row] for row in rows]


def test_many_names_beside_a_few_recurring_values_are_a_table():
    names = ["Bramley", "Cox", "Discovery", "Egremont", "Fiesta", "Gala", "Idared", "Jonagold", "Katy", "Spartan"]
    rows = [[name, "Kent" if name != "Gala" else "Devon"] for name in names]
    document, page = new_page()
    set_rows(page, rows)

    assert texts(only_table(document)) == rows


def test_a_label_of_two_lines_in_a_box_is_one_row_with_the_values_at_its_foot():
    rows = [*CROP[:2], ["Winter Cooking\nPears", "\n45", "\n310"], CROP[3]]
    xs = (72, 145, 280, 380)
    document, page = new_page()
    page.grid(xs, set_rows(page, rows, xs))

    assert texts(only_table(document))[2:] == [["Winter Cooking Pears", "45", "310"], CROP[3]]


def test_a_captioned_frame_is_one_table_though_a_second_header_parts_its_numbers():
    rows = [["Part (g)", "Values"], ["Water", "3,610"], ["Sugar", "2,639"], ["Fibre", "5,850"]]
    rows += [["Minerals (mg)", "2019 crop"], ["Iron", "6,741"], ["Zinc", "3,171"], ["Copper", "1,715"]]
    document, page = new_page()
    page.text(72, 192, "Table 1: What a quince holds.", size=9)
    ys = journal_table(page, rows, XS[:3], pitch=20)
    rule_across(page, ys[4:6], XS[:3])

    assert texts(only_table(document)) == rows


def test_values_that_end_wrapped_cells_keep_their_labels():
    wrapped, short = "Planted and grafted\n(1996)(4)", "Planted (1987)"
    rows = [
        ["Bramley", wrapped, wrapped, "Planted and grafted\n(1996)"],
        ["Cox", "", "Planted and grafted\n(1996)", ""],
        ["Discovery", wrapped, wrapped, wrapped],
        ["Egremont", wrapped, short, short],
        ["Jonagold", short, wrapped, wrapped],
    ]
    document, page = new_page()
    set_rows(page, [["Fruit", "North", "South", "East"], *rows], (*XS, 480), pitch=13)

    assert texts(only_table(document))[1:] == [[text.replace("\n", " ") for text in row] for row in rows]
