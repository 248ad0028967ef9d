import random

import pytest
from table_kit import (
    CROP,
    PROSE,
    XS,
    journal_table,
    new_page,
    only_table,
    organized,
    set_rows,
    tables_in,
    tagged_cell,
    tagged_rows,
    texts,
    words_in,
)

ALL_WORDS = sorted([*(PROSE * 2).split(), *(text for row in CROP for text in row)])


def boxed(page):
    page.grid(XS, set_rows(page, CROP))


def aligned(page):
    journal_table(page, CROP)


def tagged(page):
    with page.document.element("Table"):
        tagged_rows(page, CROP)


@pytest.mark.parametrize("draw", [boxed, aligned, tagged])
@pytest.mark.parametrize(
    ("settings", "found", "reported"),
    [({"max_table_cells": 12}, 1, False), ({"max_table_cells": 11}, 0, True), ({"tables": False}, 0, False)],
)
def test_every_word_appears_once_with_or_without_its_table(draw, settings, found, reported):
    document, page = new_page()
    draw(page)

    article = organized(document, **settings)

    assert len(tables_in(article)) == found
    assert words_in(article) == ALL_WORDS
    assert [one.pages for one in article.diagnostics if one.code == "table_too_large"] == [(1,)] * reported


@pytest.mark.parametrize(("draw", "elsewhere"), [(boxed, 0), (aligned, 0), (tagged, 1)])
def test_pages_with_tables_limits_geometry_but_not_tags(draw, elsewhere):
    document, page = new_page()
    draw(page)
    document.page().paragraph(72, 90, PROSE)

    assert len(tables_in(organized(document, pages_with_tables=(1,)))) == 1
    assert len(tables_in(organized(document, pages_with_tables=(2,)))) == elsewhere


def test_an_enormous_span_is_refused_and_its_text_kept():
    document, page = new_page()
    with document.element("Table"):
        tagged_rows(page, [["Apple", "Cider"]])
        with document.element("TR"):
            tagged_cell(page, 72, 216, "Windfalls", ColSpan=2_000_000_000)

    article = organized(document)

    assert tables_in(article) == []
    assert "Windfalls" in words_in(article)


def test_a_table_is_found_beside_thousands_of_stray_rules():
    document, page = new_page()
    boxed(page)
    chance = random.Random(0)
    for _ in range(5000):
        x, y = chance.uniform(72, 500), chance.uniform(400, 700)
        page.line(x, y, x + 6, y)
        page.line(x, y, x, y + 6)

    assert texts(only_table(document)) == CROP
