"""Tables of contents, and the tables that look like them."""

import pytest
from article_kit import found, one_page, organize

from afpdf.model.article import Contents

TITLES = ["Planting", "Watering the young trees", "Pruning", "Picking by hand", "Storing", "Selling at market"]


@pytest.mark.parametrize(("header", "is_contents"), [("Minimum age", False), ("Page", True)])
def test_rising_numbers_are_pages_unless_their_header_says_otherwise(header, is_contents):
    document, page = one_page()
    page.text(72, 184, "Task")
    page.text(400, 184, header)
    for row, title in enumerate(TITLES):
        page.text(72, 200 + 16 * row, title)
        page.text(400, 200 + 16 * row, str(10 + 2 * row))
    assert bool(found(organize(document), Contents)) == is_contents


@pytest.mark.parametrize("is_statement", [True, False])
def test_a_leader_to_the_first_of_several_amounts_is_no_entry(is_statement):
    document, page = one_page()
    for row, title in enumerate(TITLES):
        page.text(72, 200 + 16 * row, f"{title} {'.' * (110 - 2 * len(title))}")
        page.text(400, 200 + 16 * row, str(10 + 2 * row))
        if is_statement:
            page.text(460, 200 + 16 * row, f"1,{row}50")
    assert bool(found(organize(document), Contents)) != is_statement


def test_a_title_keeps_the_stop_of_its_last_word():
    document, page = one_page()
    titles = [*TITLES, "Crates, ladders, etc."]
    for row, title in enumerate(titles):
        page.text(72, 200 + 16 * row, title)
        page.text(400, 200 + 16 * row, str(10 + 2 * row))
    (contents,) = found(organize(document), Contents)
    assert [entry.text for entry in contents.entries] == titles
