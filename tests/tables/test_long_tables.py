import pytest
from pdfs import Document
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


def broken(first_row, end="Kept in the cold\nstore until the"):
    """A table whose first page ends with a wrapped cell, and whose second opens with a given row."""
    head = ["Fruit", "Storage", "Crates"]
    document, first = new_page()
    first.grid(
        XS, set_rows(first, [head, ["Apple", "Sold at once.", "840"], ["Pear", end, "310"]], top=650, head_font=BOLD)
    )
    second = document.page()
    second.grid(XS, set_rows(second, [head, first_row, ["Plum", "Dried.", "95"]], top=100, head_font=BOLD))
    (table,) = tables_in(organized(document))
    return table


@pytest.mark.parametrize(
    ("end", "rest"), [("Kept in the cold\nstore until", "spring fair."), ("Kept in the\ncold store.", "Sold in May.")]
)
def test_a_row_that_the_page_cuts_is_one_row_and_its_cell_lies_on_both_pages(end, rest):
    table = broken(["", rest, ""], end)

    whole = f"{end} {rest}".replace("\n", " ")
    assert texts(table)[2:] == [["Pear", whole, "310"], ["Plum", "Dried.", "95"]]
    (cell,) = [cell for cell in table.cells if cell.text == whole]
    assert [(one.page, one.start, one.end) for one in cell.regions] == [(1, 0, len(end)), (2, len(end), len(whole))]
    assert [(region.start, region.end) for region in table.regions] == [(0, 3), (3, 4)]


@pytest.mark.parametrize("row", [["Quince", "not kept", ""], ["", "Both together", "1150"]], ids=["label", "number"])
def test_a_row_with_a_label_or_a_number_of_its_own_is_a_new_row(row):
    assert texts(broken(row))[3] == row


def test_a_sentence_after_a_table_does_not_join_the_one_before_it():
    document = Document()
    first, second = document.page(), document.page()
    first.text(72, 630, "The table lists all that was picked on the slope this year.")
    first.grid(XS, set_rows(first, CROP, top=650, head_font=BOLD))
    second.grid(XS, set_rows(second, MORE, top=100))
    second.text(72, 180, "Windfalls were left for the geese.")

    assert [type(block).__name__ for block in organized(document).blocks] == ["Paragraph", "Table", "Paragraph"]


def test_a_caption_below_the_last_part_names_the_whole_table():
    document, first = new_page()
    first.grid(XS, set_rows(first, CROP, top=650, head_font=BOLD))
    second = document.page()
    ys = set_rows(second, [CROP[0], *MORE], top=100, head_font=BOLD)
    second.grid(XS, ys)
    second.text(72, ys[-1] + 16, "Table 1. The crop", size=9)

    (table,) = tables_in(organized(document))
    assert (texts(table), table.caption.text) == (CROP + MORE, "Table 1. The crop")
