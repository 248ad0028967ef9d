"""A paper's title, authors, abstract, keywords and identifiers, and the notes on its first page."""

import pytest
from article_kit import BOLD, centred, one_page, organize, prose, set_lines, texts
from paper_kit import ABSTRACT, COLLEGE, STATION, TITLE, paper, with_role
from pdfs import wrap

from afpdf.model.article import Heading, Title, walk
from afpdf.model.front_matter import FrontMatter


def authors(document):
    return [(author.name, author.affiliations) for author in organize(document).front_matter.authors]


def test_marks_tie_authors_to_their_addresses():
    document = paper(
        (72, 130, "Ann Pear^1,2^*, Bo van Quince, PhD^2^ and C. D. Medlar^1^", 12),
        (72, 150, f"^1^{STATION}; ^2^{COLLEGE}. Email: bo@example.org", 8),
    )
    assert authors(document) == [
        ("Ann Pear", [STATION, COLLEGE]),
        ("Bo van Quince", [COLLEGE]),
        ("C. D. Medlar", [STATION]),
    ]


def test_names_side_by_side_have_the_address_under_them_and_are_no_headings():
    document = paper(
        (110, 140, "Ann Pear", 12, BOLD),
        (72, 154, STATION, 9),
        (400, 140, "Bo Quince", 12, BOLD),
        (350, 154, COLLEGE, 9),
    )
    assert authors(document) == [("Ann Pear", [STATION]), ("Bo Quince", [COLLEGE])]
    assert texts(organize(document), Heading) == ["Abstract", "1 Introduction"]


def test_a_name_may_wrap_to_the_next_line():
    first = "Ann Pear, Bo Quince, Cecily Medlar, Dorothea Damson, Everard Sloe, Fenella"
    document = paper((72, 130, first, 12), (72, 144, "Bullace and Gil Rowan", 12))
    assert [name for name, _ in authors(document)][-3:] == ["Everard Sloe", "Fenella Bullace", "Gil Rowan"]


def test_each_fact_points_at_its_block_and_each_name_has_its_own_box():
    document = paper(
        (72, 60, "https://doi.org/10.1234/pears.7.", 8),
        (72, 130, "Ann Pear and Bo Quince", 12),
        (72, 144, STATION, 9),
        (72, 345, "Keywords: late pears; frost, early; wasps.", 9),
        (72, 740, "arXiv:2401.01234v2 [q-bio.PE] 3 Jan 2024", 9),
    )
    article = organize(document)
    front = article.front_matter
    assert (front.title, front.abstract, front.doi) == (TITLE, ABSTRACT, "10.1234/pears.7")
    assert (front.keywords, front.arxiv_id) == (["late pears", "frost, early", "wasps"], "2401.01234v2")
    blocks = {block.id: block for block in [*walk(article.blocks), *article.furniture]}
    printed = {"title": TITLE, "abstract": ABSTRACT, "affiliations": STATION, "keywords": "wasps"}
    for fact, text in {**printed, "doi": front.doi, "arxiv_id": front.arxiv_id}.items():
        (source,) = front.sources[fact]
        assert text in blocks[source.block].text
        assert source.regions == blocks[source.block].regions
    ann, bo = front.authors
    assert blocks[ann.block].role == "author"
    assert ann.regions[0].box.x1 < bo.regions[0].box.x0


def test_a_structured_abstract_has_all_its_parts_and_no_more():
    parts = [f"{label}: {prose(label, 25)}" for label in ("Background", "Methods", "Results")]
    document, page = one_page()
    centred(page, 100, TITLE, 18)
    page.text(72, 130, "Ann Pear and Bo Quince", size=12)
    y = 170
    for text in (*parts, "Abbreviations: LP = late pear."):
        y = page.paragraph(72, y, text, size=9) + 6
    page.text(72, y + 20, "Introduction", size=12, font=BOLD)
    page.paragraph(72, y + 38, prose(0, 200))
    assert organize(document).front_matter.abstract == "\n\n".join(parts)


def test_notes_at_the_foot_of_the_first_page_move_ahead_of_the_text():
    notes = {
        "correspondence": "Corresponding author: ann@example.org",
        "funding": "This work was supported by the Pear Fund.",
        "imprint": "Received 3 May 2020; accepted 9 June 2020",
        "licence": "Copyright 2020 The Authors. All rights reserved.",
    }
    lines = [(72, 640 + 20 * row, text, 8) for row, text in enumerate(notes.values())]
    article = organize(paper((72, 130, "Ann Pear", 12), *lines))
    assert [block.role for block in article.blocks] == [None, "author", *notes, None, "abstract", None, None]
    assert article.sections()[-1].text == prose(0, 120)


def test_the_doi_of_another_work_is_not_taken():
    cites = f"{prose(5, 80)} The counts are at https://doi.org/10.1234/counts.1 for all to see."
    document = paper((72, 130, "Ann Pear", 12), then=lambda page, y: page.paragraph(72, y + 12, cites))
    assert organize(document).front_matter.doi == ""


@pytest.mark.parametrize("line", ["Ann Pear and Bo Quince", "Northern Growers"])
def test_a_document_that_is_no_paper_has_only_its_title(line):
    article = organize(paper((72, 130, line, 12), (72, 144, "Pear Company, Appleby", 9), label=None))
    assert article.front_matter == FrontMatter(TITLE, sources=article.front_matter.sources)
    assert with_role(article, "author") == []


def test_later_pages_alone_have_no_front_matter():
    document = paper((72, 130, "Ann Pear", 12))
    document.page().paragraph(72, 100, "Abstract: " + prose(7))
    assert organize(document, pages=[2]).front_matter == FrontMatter()


def test_a_title_keeps_lines_that_are_set_far_apart():
    document, page = one_page()
    for y, text in ((120, "A Comparison of"), (170, "Late Pears")):
        centred(page, y, text, 24)
    page.paragraph(72, 300, prose(0, 200))
    assert texts(organize(document), Title) == ["A Comparison of Late Pears"]


def test_a_doi_ends_before_the_web_address_on_the_next_line():
    document = paper((400, 50, "DOI: 10.1234/5678901234567", 7), (400, 58, "letters.example.org/home/pear", 7))
    assert organize(document).front_matter.doi == "10.1234/5678901234567"


def test_a_firm_or_a_town_in_the_type_of_the_names_is_no_author():
    rows = (("Ann Pear", "Bo Quince"), ("Wexcombe College", "Acme Robotics"), ("New York", "Appleby"))
    lines = [
        (x, 140 + 14 * at, text, 12) for at, row in enumerate(rows) for x, text in zip((130, 380), row, strict=True)
    ]
    assert [name for name, _ in authors(paper(*lines))] == ["Ann Pear", "Bo Quince"]


def test_an_abstract_goes_on_overleaf_past_the_keywords_in_the_margin():
    parts = [f"{label}: {prose(label, 25)}" for label in ("Background", "Results", "Conclusions")]
    document, page = one_page()
    centred(page, 100, TITLE, 18)
    page.text(72, 560, "Abstract", size=12, font=BOLD)
    page.paragraph(72, page.paragraph(72, 580, parts[0]) + 6, parts[1])
    page.text(72, 660, "Keywords", size=8, font=BOLD)
    page.text(72, 670, "pears, frost", size=8)
    page = document.page()
    page.paragraph(72, 100, parts[2])
    page.text(72, 160, "Introduction", size=12, font=BOLD)
    page.paragraph(72, 178, prose(0, 200))
    assert organize(document).front_matter.abstract == "\n\n".join(parts)


def test_keywords_in_the_last_line_of_an_abstract_are_no_part_of_it():
    document, page = one_page()
    centred(page, 100, TITLE, 18)
    lines = wrap(f"Abstract: {prose(1, 80)}", 468)[:3]
    y = set_lines(page, 72, 140, lines, width=468)
    page.text(72, y, "Keywords: pears, frost")
    front = organize(document).front_matter
    assert (front.abstract, front.keywords) == (" ".join(lines).removeprefix("Abstract: "), ["pears", "frost"])


def test_an_address_at_the_foot_leaves_the_text_and_is_not_given_to_everyone():
    document = paper((72, 130, "Ann Pear and Bo Quince", 12), (72, 680, "A. Pear", 8), (72, 690, STATION, 8))
    article = organize(document)
    assert STATION in " ".join(with_role(article, "affiliation"))
    assert article.sections()[-1].text == prose(0, 120)
    assert article.front_matter.authors[1].affiliations == []


def test_the_numbers_of_addresses_need_not_be_raised():
    document = paper(
        (72, 130, "Ann Pear^1^* and Bo Quince^2^", 12), (72, 146, f"1 {STATION}, 2 {COLLEGE} * ann@example.org", 8)
    )
    assert authors(document) == [("Ann Pear", [STATION]), ("Bo Quince", [COLLEGE])]


def test_a_manuscript_in_one_size_has_its_title_over_the_names():
    document, page = one_page()
    for y, text in ((100, "Working papers of the growers"), (160, TITLE), (190, "Ann Pear")):
        centred(page, y, text)
    page.paragraph(72, 240, f"Abstract: {ABSTRACT}")
    front = organize(document).front_matter
    assert (front.title, [author.name for author in front.authors]) == (TITLE, ["Ann Pear"])


def test_a_subtitle_over_the_names_is_no_heading():
    document = paper((150, 126, "A study of the lower field", 12, BOLD), (150, 160, "Ann Pear", 10))
    assert texts(organize(document), Heading) == ["Abstract", "1 Introduction"]
