import pandas

from afpdf.model.article import Cell, Run, Table


def table(rows, columns, head, *cells):
    """Each cell is its text, row and column, and perhaps its two spans."""
    names = ("row", "column", "row_span", "column_span")
    made = [
        Cell(
            regions=[],
            runs=[Run(text)],
            role="column_header" if place[0] < head else "data",
            **dict(zip(names, place, strict=False)),
        )
        for text, *place in cells
    ]
    return Table(regions=[], rows=rows, columns=columns, cells=made)


def test_stacked_headers_are_joined_and_no_value_is_counted_twice_in_a_row():
    head = [("Farm", 0, 0, 2, 1), ("Crates", 0, 1, 1, 2), ("June", 1, 1), ("July", 1, 2)]
    body = [("North", 2, 0, 2, 1), ("4", 2, 1), ("5", 2, 2), ("9", 3, 1, 1, 2)]

    frame = pandas.DataFrame(**table(4, 3, 2, *head, *body).frame_data())

    assert frame.to_dict("list") == {"Farm": ["North"] * 2, "Crates / June": ["4", "9"], "Crates / July": ["5", ""]}


def test_every_column_has_a_name_of_its_own():
    assert table(1, 3, 1, ("Share", 0, 1), ("Share", 0, 2)).frame_data() == {
        "columns": ["Column 1", "Share", "Share (column 3)"],
        "data": [],
    }


def test_without_a_header_the_first_row_is_data():
    assert table(1, 2, 0, ("Pear", 0, 0), ("4", 0, 1)).frame_data()["data"] == [["Pear", "4"]]
