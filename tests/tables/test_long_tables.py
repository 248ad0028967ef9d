import pytest
from table_kit import BOLD, CROP, PROSE, XS, new_page, organized, set_rows, tables_in, texts

MORE = [["Plum", "30", "95"], ["Cherry", "14", "41"], ["Medlar", "2", "5"]]


def two_pages(later_rows, xs=XS, opening=""):
    document, first = new_page()
    first.grid(XS, set_rows(first, CROP, top=650, head_font=BOLD))
    second = document.page()
    top = second.paragraph(72, 100, opening)
    second.grid(xs, set_rows(second, later_rows, xs, top, head_font="Helvetica" if later_rows is MORE else BOLD))
    return organized(document)


def test_a_repeated_header_becomes_furniture():
    article = two_pages([CROP[0], *MORE])

    (table,) = tables_in(article)
    assert texts(table) == CROP + MORE
    assert [(region.page, region.start, region.end) for region in table.regions] == [(1, 0, 4), (2, 4, 7)]
    assert [(block.role, block.text) for block in article.furniture] == [("table_header", text) for text in CROP[0]]


@pytest.mark.parametrize("shift", [0, 60], ids=["same margin", "facing page"])
def test_rows_without_a_header_carry_the_table_on(shift):
    (table,) = tables_in(two_pages(MORE, [x + shift for x in XS]))

    assert texts(table) == CROP + MORE
    assert {cell.row for cell in table.cells if cell.role == "column_header"} == {0}


@pytest.mark.parametrize(
    "later",
    [
        {"later_rows": [["Nut", "Bushes", "Sacks"], *MORE]},
        {"later_rows": [row[:2] for row in MORE], "xs": XS[:3]},
        {"later_rows": MORE, "xs": (72, 120, 170, 220)},
        {"later_rows": MORE, "opening": PROSE},
    ],
    ids=["own header", "fewer columns", "other widths", "text between"],
)
def test_another_table_on_the_next_page_stays_apart(later):
    assert [table.pages for table in tables_in(two_pages(**later))] == [[1], [2]]
