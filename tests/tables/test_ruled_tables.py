from itertools import pairwise, product

import pytest
from pdfs import WHITE, Document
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
    texts,
)


def strokes(page, xs, ys):
    page.grid(xs, ys)


def thin_rectangles(page, xs, ys):
    for x in xs:
        page.rect((x - 0.3, ys[0], x + 0.3, ys[-1]), fill=(0, 0, 0))
    for y in ys:
        page.rect((xs[0], y - 0.3, xs[-1], y + 0.3), fill=(0, 0, 0))


def cell_outlines(page, xs, ys):
    for (x0, x1), (y0, y1) in product(pairwise(xs), pairwise(ys)):
        page.rect((x0, y0, x1, y1))


def dashes(page, xs, ys):
    for x, y in product(xs, range(ys[0], ys[-1], 4)):
        page.line(x, y, x, y + 2.5)
    for y, x in product(ys, range(xs[0], xs[-1], 4)):
        page.line(x, y, x + 2.5, y)


def double_rules(page, xs, ys):
    page.grid(xs, ys)
    page.grid([x + 2 for x in xs], [y + 2 for y in ys])


def shaded_cells(page, xs, ys):
    for (x0, x1), (y0, y1) in product(pairwise(xs), pairwise(ys)):
        page.rect((x0 + 0.7, y0 + 0.7, x1 - 0.7, y1 - 0.7), fill=GREY)


def white_rules(page, xs, ys):
    page.rect((xs[0], ys[0], xs[-1], ys[-1]), fill=GREY)
    page.grid(xs, ys, color=WHITE, width=1)


def inner_rules(page, xs, ys):
    for x in xs[1:-1]:
        page.line(x, ys[0], x, ys[-1])
    rule_across(page, ys[1:-1], xs)


def stripes(page, xs, ys):
    for y0, y1 in list(pairwise(ys))[::2]:
        page.rect((xs[0], y0, xs[-1], y1), fill=GREY)


def scaled_strokes(page, xs, ys):
    page.raw(f"q 0.5 0 0 0.5 0 {page.height / 2} cm")
    page.grid([2 * x for x in xs], [2 * y for y in ys])
    page.raw("Q")


@pytest.mark.parametrize(
    "draw",
    [
        strokes,
        thin_rectangles,
        cell_outlines,
        dashes,
        double_rules,
        shaded_cells,
        white_rules,
        inner_rules,
        stripes,
        scaled_strokes,
    ],
)
def test_every_way_of_drawing_rules_gives_the_same_grid(draw):
    rows = [["Fruit", "Use"], ["Apple", "Cider"], ["Pear", "Perry"], ["Quince", "Jelly"]]
    document, page = new_page()
    draw(page, XS[:3], list(range(200, 265, 16)))
    set_rows(page, rows)

    assert texts(only_table(document)) == rows


def test_a_missing_inner_rule_makes_a_span():
    document, page = new_page()
    ys = set_rows(page, [["Fruit", "Yield", ""], ["", "Trees", "Crates"], *CROP[1:3]])
    rule_across(page, [ys[0], *ys[2:]])
    page.line(XS[1], ys[1], XS[3], ys[1])
    for x in XS:
        page.line(x, ys[x == XS[2]], x, ys[-1])

    table = only_table(document)

    assert texts(table) == [["Fruit (2x1)", "Yield (1x2)"], ["Trees", "Crates"], *CROP[1:3]]
    assert [text for text, role in roles(table).items() if role == "column_header"] == [
        "Fruit",
        "Yield",
        "Trees",
        "Crates",
    ]


def test_figures_that_align_inside_one_ruled_band_are_rows():
    document, page = new_page()
    ys = set_rows(page, CROP)
    page.grid(XS, [ys[0], ys[1], ys[-1]])

    assert texts(only_table(document)) == CROP


def test_wrapped_cells_inside_one_ruled_band_are_one_row():
    rows = [
        ["Fruit", "Keeping", "Loss"],
        ["Late russet\napple", "In straw, away\nfrom frost", "12.5\n(3.1)"],
        ["Pear", "Cool", "20.0"],
    ]
    document, page = new_page()
    page.grid(XS, set_rows(page, rows))

    assert texts(only_table(document))[1] == ["Late russet apple", "In straw, away from frost", "12.5 (3.1)"]


def test_text_that_runs_up_to_a_rule_is_cut_there():
    document, page = new_page()
    page.grid((72, 130, 190), (200, 216, 232))
    for y, text in ((211, "Bitter cherry Morello"), (227, "Bitter cherry Amarelle")):
        page.text(79, y, text, size=9)

    assert texts(only_table(document)) == [["Bitter cherry", "Morello"], ["Bitter cherry", "Amarelle"]]


def test_a_worksheet_keeps_its_empty_cells():
    rows = [CROP[0], *([row[0], "", ""] for row in CROP[1:])]
    document, page = new_page()
    page.grid(XS, set_rows(page, rows))

    assert texts(only_table(document)) == rows


def test_a_boxed_column_under_a_bold_header_is_a_table():
    rows = [["Varieties"], ["Russet"], ["Pippin"], ["Codlin"], ["Costard"]]
    document, page = new_page()
    page.grid(XS[:2], set_rows(page, rows, head_font=BOLD))

    assert texts(only_table(document)) == rows


def test_a_caption_and_a_note_inside_the_frame_are_not_rows():
    document, page = new_page()
    ys = set_rows(page, [["Table 1. The crop of the lower field"], *CROP, ["Source: the pickers' own tallies."]])
    page.grid(XS, ys[1:-1])
    page.rect((XS[0], ys[0], XS[-1], ys[-1]))

    table = only_table(document)

    assert texts(table) == CROP
    assert table.caption.text == "Table 1. The crop of the lower field"
    assert [note.text for note in table.notes] == ["Source: the pickers' own tallies."]


@pytest.mark.parametrize("second, count", [("** Counted twice.", 2), ("Counted twice.", 1)])
def test_a_star_opens_a_note_after_a_full_line(second, count):
    document, page = new_page()
    ys = set_rows(page, CROP)
    page.grid(XS, ys)
    page.text(XS[0], ys[-1] + 12, "* From the pickers' own tallies in the lower field.", size=7)
    page.text(XS[0], ys[-1] + 20, second, size=7)

    assert len(only_table(document).notes) == count


@pytest.mark.parametrize(("right", "down"), [(240, 0), (0, 80)], ids=["side by side", "one under the other"])
def test_neighbouring_grids_stay_apart(right, down):
    document, page = new_page()
    for dx, dy in ((0, 0), (right, down)):
        xs = [x + dx for x in (72, 142, 212, 282)]
        page.grid(xs, set_rows(page, CROP, xs, top=200 + dy))

    assert [texts(table) for table in tables_in(organized(document))] == [CROP, CROP]


def test_a_sideways_table_is_read_along_its_text():
    document = Document()
    page = document.page(792, 612, Rotate=270)
    page.grid(XS, set_rows(page, CROP))

    table = only_table(document)

    assert texts(table) == CROP
    assert table.regions[0].box.height == pytest.approx(XS[-1] - XS[0], abs=1)


def test_cells_keep_styles_scripts_and_links():
    document, page = new_page()
    page.grid(XS, set_rows(page, [*CROP, [""]]))
    page.text(76, 275, "Medlar", size=9, font="Helvetica-Oblique")
    page.text(page.text(184, 275, "40 m", size=9), 271.5, "2", size=6)
    page.link((283, 266, page.text(284, 275, "tally", size=9), 278), "https://example.org/tally")

    name, area, link = only_table(document).cells[-3:]

    assert [(run.text, run.italic) for run in name.runs] == [("Medlar", True)]
    assert [(run.text, run.superscript) for run in area.runs] == [("40 m", False), ("2", True)]
    assert [run.href for run in link.runs] == ["https://example.org/tally"]


def test_a_frame_round_a_paragraph_is_no_table():
    document, page = new_page()
    page.rect((66, 195, 546, page.paragraph(72, 210, PROSE * 2)))

    assert tables_in(organized(document)) == []


@pytest.mark.parametrize("draw", [strokes, lambda page, xs, ys: None], ids=["ruled", "unruled"])
def test_a_frame_round_the_page_leaves_the_table_in_it_alone(draw):
    document, page = new_page()
    page.rect((40, 40, 572, 752))
    draw(page, XS, set_rows(page, CROP))

    assert texts(only_table(document)) == CROP


def test_a_bar_chart_is_no_table():
    document, page = new_page()
    page.grid((100, 400), range(200, 321, 30))
    for number, y in enumerate(range(200, 321, 30)):
        page.text(82, y + 3, str(40 - 10 * number), size=8)
    for x, height, name in ((130, 100, "Apple"), (220, 70, "Pear"), (310, 45, "Plum")):
        page.rect((x, 320 - height, x + 50, 320), fill=GREY, stroke=(0, 0, 0))
        page.text(x + 18, 335 - height, str(height // 3), size=8)
        page.text(x + 12, 333, name, size=8)

    assert tables_in(organized(document)) == []


def test_the_boxes_and_blanks_of_a_form_are_no_table():
    document, page = new_page()
    for y, label in zip(range(200, 290, 30), ("Name", "Field", "Date"), strict=True):
        page.text(72, y + 12, label)
        page.rect((130, y, 300, y + 18))
        page.text(320, y + 12, "Checked by")
        page.line(385, y + 14, 500, y + 14)

    assert tables_in(organized(document)) == []
