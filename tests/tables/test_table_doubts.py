"""The warning `table_uncertain`."""

import pytest
from table_kit import new_page, organized, set_rows

XS = (72, 250, 350, 450)
HEAD = ["Produce", "Sold", "Stored"]
ROWS = [["Cider", "4,120", "3,905"], ["Juice", "1,045", "1,980"], ["Perry", "2,310", "2,204"], ["Must", "415", "390"]]


def doubts_of(document):
    return [(one.message, one.pages) for one in organized(document).diagnostics if one.code == "table_uncertain"]


def doubts_about(rows):
    document, page = new_page()
    page.grid(XS, set_rows(page, rows, XS))
    return doubts_of(document)


@pytest.mark.parametrize("value", ["4,120", "4.1 (0.2)", "4 120 000", "4.1 ± 0.2"])
def test_a_sound_table_raises_no_doubt(value):
    assert doubts_about([HEAD, ["Vinegar", value, "12.5"], *ROWS]) == []


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([HEAD, ["Vinegar", "4,120 3,905", "12.5"], *ROWS], "several numbers"),
        (ROWS, "no header"),
        ([["Produce", "Litres", "Litres"], *ROWS], "the same header"),
        ([HEAD, *ROWS, ["Produce", "2031", "2030"], *ROWS], "among its rows"),
        ([HEAD, *ROWS, ["Amounts owed by", "", ""], ["the shops", "1,210", "1,115"]], "split over two rows"),
    ],
)
def test_signs_of_failure_name_the_page(rows, reason):
    ((message, pages),) = doubts_about(rows)

    assert reason in message
    assert pages == (1,)


def test_rows_of_numbers_left_as_text_are_reported():
    document, page = new_page()
    for number, row in enumerate(ROWS[:3]):
        page.text(72, 200 + 30 * number, " ".join(row))

    ((message, pages),) = doubts_of(document)

    assert "read as text" in message
    assert pages == (1,)
