from pikepdf import Name
from table_kit import (
    CROP,
    PROSE,
    XS,
    new_page,
    only_table,
    organized,
    roles,
    tables_in,
    tagged_cell,
    tagged_rows,
    texts,
    words_in,
)

WORDS = [["Apple", "Cider"], ["Pear", ""]]


def test_tags_give_a_grid_that_geometry_would_not():
    document, page = new_page()
    with document.element("Table"):
        tagged_rows(page, WORDS)

    assert texts(only_table(document)) == WORDS
    assert tables_in(organized(document, use_tags=False)) == []


def test_spans_and_scopes_are_kept():
    document, page = new_page()
    with document.element("Table"):
        with document.element("TR"):
            tagged_cell(page, 72, 200, "Fruit", "TH", Scope=Name.Both)
            tagged_cell(page, 180, 200, "Yield", "TH", ColSpan=2, Scope=Name.Column)
        with document.element("TR"):
            tagged_cell(page, 72, 216, "Apple", "TH", RowSpan=2, Scope=Name.Row)
            tagged_cell(page, 180, 216, "Upper")
            tagged_cell(page, 280, 216, "12")
        tagged_rows(page, [["Lower", "30"]], XS[1:], top=232)

    table = only_table(document)

    assert texts(table) == [["Fruit", "Yield (1x2)"], ["Apple (2x1)", "Upper", "12"], ["Lower", "30"]]
    assert roles(table) == {"Fruit": "corner", "Yield": "column_header", "Apple": "row_header"}


def test_the_head_holds_headers_and_the_foot_comes_last():
    document, page = new_page()
    with document.element("Table"):
        for section, rows, top in (("THead", CROP[:1], 200), ("TFoot", CROP[3:], 248), ("TBody", CROP[1:3], 216)):
            with document.element(section):
                tagged_rows(page, rows, top=top)

    table = only_table(document)

    assert texts(table) == CROP
    assert roles(table) == dict.fromkeys(CROP[0], "column_header")


def test_cells_a_word_space_apart_are_cut_by_their_tags():
    document, page = new_page()
    with document.element("Table"):
        tagged_rows(page, [["Pear", "Perry"], ["Plum", "Jam"]], (72, 95))

    assert texts(only_table(document)) == [["Pear", "Perry"], ["Plum", "Jam"]]


def test_a_span_is_cut_short_at_the_last_row():
    document, page = new_page()
    with document.element("Table"):
        with document.element("TR"):
            tagged_cell(page, 72, 200, "Apple", RowSpan=1000)
            tagged_cell(page, 180, 200, "Cider")
        tagged_rows(page, [["Sauce"]], XS[1:], top=216)

    assert texts(only_table(document)) == [["Apple (2x1)", "Cider"], ["Sauce"]]


def test_a_box_of_one_cell_is_text():
    document, page = new_page()
    with document.element("Table"):
        tagged_rows(page, [["Mind the wasps."]])

    article = organized(document)

    assert tables_in(article) == []
    assert "wasps." in words_in(article)


def test_a_table_that_lays_out_sections_is_text():
    document, page = new_page()
    with document.element("Table"):
        for y in (200, 330):
            with document.element("TR"):
                for x in (72, 320):
                    with document.element("TD"):
                        with page.tagged("H2"):
                            page.text(x, y, "Picking", size=13)
                        with page.tagged("P"):
                            page.paragraph(x, y + 18, PROSE, width=220)

    article = organized(document)

    assert tables_in(article) == []
    assert words_in(article).count("Picking") == 4


def test_one_table_element_over_two_pages_is_one_table():
    document, first = new_page()
    with document.element("Table"):
        tagged_rows(first, CROP[:2], top=690)
        tagged_rows(document.page(), CROP[2:], top=100)

    table = only_table(document)

    assert texts(table) == CROP
    assert [(region.page, region.start, region.end) for region in table.regions] == [(1, 0, 2), (2, 2, 4)]
