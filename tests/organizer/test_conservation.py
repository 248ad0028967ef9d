"""The check that the other tests lean on can fail."""

import pytest
from article_kit import one_page, prose
from conservation import lost_and_invented, unproven_furniture
from msgspec.structs import replace

from afpdf import extract_in_process
from afpdf.model.article import Furniture, Run


@pytest.fixture(scope="module")
def result():
    document, page = one_page()
    page.text(72, 300, "At 9:30 the long-term reading of the inter-")
    page.text(72, 312, "national gauge was -1.5 and the international one agreed.")
    page.paragraph(72, 340, prose(1))
    page.text(300, 760, "7")
    return extract_in_process(document.to_bytes())


def test_a_line_end_hyphen_and_a_page_number_may_leave_the_body(result):
    assert "the international gauge" in result.article.text()
    assert [block.text for block in result.article.furniture] == ["7"]
    assert lost_and_invented(result.basic, result.article) == ({}, {})
    assert unproven_furniture(result.article) == []


@pytest.mark.parametrize(
    ("old", "new", "lost", "invented"),
    [
        ("-1.5", "15", {"-": 1, ".": 1}, {}),
        ("9:30", "930", {":": 1}, {}),
        ("long-term", "longterm", {"-": 1}, {}),
        ("9:30", "9:3.0", {}, {".": 1}),
    ],
)
def test_changed_punctuation_is_found(result, old, new, lost, invented):
    first, *rest = result.article.blocks
    changed = replace(result.article, blocks=[replace(first, runs=[Run(first.text.replace(old, new))]), *rest])

    assert lost_and_invented(result.basic, changed) == (lost, invented)


def test_body_text_taken_for_furniture_is_found(result):
    *rest, last = result.article.blocks
    taken = Furniture(regions=last.regions, runs=last.runs, role="footer")
    changed = replace(result.article, blocks=rest, furniture=[*result.article.furniture, taken])

    assert unproven_furniture(changed) == [taken]
