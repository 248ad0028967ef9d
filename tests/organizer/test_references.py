"""Each entry of a list of references is one block, and one of the article's `references`."""

import pytest
from article_kit import BOLD, one_page, organize, prose, texts
from paper_kit import WORKS, hanging, reference_list, with_role

from afpdf.model.article import Heading, walk


@pytest.mark.parametrize("label", ["[{}]", "{}.", "{}", "({})", "[Ald0{}]", ""])
def test_entries_have_their_label_text_year_and_block(label):
    labels = [label.format(number) for number in range(1, 5)]
    article = organize(reference_list([f"{a} {b}".strip() for a, b in zip(labels, WORKS, strict=True)]))
    assert [(x.label, x.text) for x in article.references] == list(zip(labels, WORKS, strict=True))
    assert [x.year for x in article.references] == [2001, 2004, 2011, 2019]
    blocks = {block.id: block for block in walk(article.blocks)}
    assert all(blocks[x.block].role == "reference" and blocks[x.block].regions == x.regions for x in article.references)


@pytest.mark.parametrize("label", ["{}. ", ""])
def test_an_entry_runs_on_over_a_page_break_after_a_full_stop(label):
    document = reference_list(
        [label.format(at) + work for at, work in enumerate(WORKS[:2], 1)]
        + [label.format(3) + "Cedar, D. (2011). On frost."]
    )
    page = document.page()
    page.text(86, 100, "Fruit Letters, 21, 11-19.", size=9)
    hanging(page, 72, 111, label.format(4) + WORKS[3])
    entry = organize(document).references[2]
    assert entry.text == "Cedar, D. (2011). On frost. Fruit Letters, 21, 11-19."
    assert [region.page for region in entry.regions] == [1, 2]
    assert all(len(x.regions) == 1 for x in organize(document, join_pages=False).references)


def test_the_list_ends_at_the_next_section():
    document = reference_list(WORKS)
    page = document.page()
    page.text(72, 100, "Appendix", size=12, font=BOLD)
    page.paragraph(72, 118, f"Alder, A. (2001) says so. {prose(3)}", size=9)
    article = organize(document)
    assert with_role(article, "reference") == WORKS
    assert texts(article, Heading) == ["References", "Appendix"]


def test_the_year_and_the_doi_are_those_of_the_work():
    entry = "Elder, F. Frosts of 1947. Fruit. 2015;3:1990-1999. (doi:10.1234/fl(15)2020). Accessed 2 May 2021."
    last = organize(reference_list([*WORKS, entry])).references[-1]
    assert (last.year, last.doi) == (2015, "10.1234/fl(15)2020")


def test_a_numbered_list_needs_no_heading_if_it_cites_people():
    works = [f"[{at}] {work}" for at, work in enumerate(WORKS, 1)]
    laws = [f"{at}. Regulation of 3 May 200{at} on pears, pp. 11-19, as amended." for at in range(1, 6)]
    assert len(organize(reference_list(works, heading=None)).references) == len(WORKS)
    assert organize(reference_list(laws, heading=None)).references == []


def test_a_clause_on_references_is_no_list_of_them():
    document, page = one_page()
    page.text(72, 100, "References", size=12, font=BOLD)
    page.paragraph(72, 118, f"References to the Pear Act 1998 include its later forms. {prose(1)}")
    assert organize(document).references == []


@pytest.mark.parametrize(("gap", "count"), [(0, 4), (12, 1)])
def test_a_bold_line_right_under_an_entry_is_part_of_it_and_one_set_apart_ends_the_list(gap, count):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 250)) + 20
    page.text(72, y, "References", size=12, font=BOLD)
    y += 18
    for work in WORKS:
        y = page.paragraph(72, y, work, size=9) + gap
        page.text(72, y, "Full Text", size=9, font=BOLD, color=(0.8, 0.3, 0))
        y += 14
    assert len(organize(document).references) == count
