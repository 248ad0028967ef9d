import pytest
from articles import article, item, listing, text

import afpdf
from afpdf.model.article import Footnote, Heading, Run
from afpdf.organizer.tree.ids import with_ids


def heading(label, title, level, page=1):
    return text(f"{label} {title}".strip(), kind=Heading, label=label, level=level, page=page)


def contract():
    fees = [item("(i)", "In May."), item("(ii)", "In June", Run("1", superscript=True, note=900), page=2)]
    return with_ids(
        article(
            heading("Article 2", "Payments", 1),
            heading("2.1", "Fees", 2),
            listing(item("(a)", "Rent is due."), item("(b)", "Dues are paid:", sub=[listing(*fees)])),
            text("2.12 Late sums bear interest.", label="2.12", level=2, page=2),
            text("1 Or later.", kind=Footnote, mark="1", id=900, page=2),
            heading("Schedule 2", "Prices", 1, page=3),
            heading("", "Fees", 2, page=3),
            text("Ten a crate.", page=3),
        )
    )


@pytest.mark.parametrize("name", ["2", "section 2", "Article 2", "payments", "2 Payments", "@0"])
def test_a_section_comes_with_all_beneath_it_and_nothing_else(name):
    found = contract().excerpt(name)
    assert found.text().startswith("Article 2 Payments\n\n2.1 Fees") and "Late sums" in found.text()
    assert "Prices" not in found.text() and [page.number for page in found.pages] == [1, 2]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("§ 2.12", "[page 2]\n\n2.12 Late sums bear interest."),
        ("2.1(a)", "(a) Rent is due."),
        ("clause 2.1 (b)(ii)", "[page 2]\n\n(ii) In June¹\n\n1 Or later."),
        ("Schedule 2", "[page 3]\n\nSchedule 2 Prices\n\nFees\n\nTen a crate."),
    ],
)
def test_a_name_reaches_down_to_an_item_and_brings_its_notes(name, expected):
    source = contract()
    assert source.excerpt(name).text(page_markers=True) == expected
    assert source.section(source.section(name).id) == source.section(name)


def test_a_part_that_runs_on_in_a_sentence_is_found_with_that_sentence():
    items = item("(a)", "(i) Rent and (ii) dues, as in clause (iv) below."), item("(b)", "Tolls.")
    source = with_ids(article(heading("2.1", "Fees", 1), listing(*items)))
    assert source.section("2.1(a)(i)") == source.section("2.1(a)(ii)") == source.section("2.1(a)")
    for name in ("2.1(a)(iii)", "2.1(a)(iv)", "2.1(ii)"):
        with pytest.raises(afpdf.UnknownSectionError):
            source.section(name)


def test_an_ambiguous_name_lists_each_with_its_id():
    with pytest.raises(afpdf.AmbiguousSectionError, match=r"@1 2\.1 Fees \(page 1\); @6 Fees \(page 3\)"):
        contract().section("Fees")


@pytest.mark.parametrize(
    ("name", "nearest"),
    [("Paymnets", "are: @0 Article 2"), ("2.13", r"are: @\d 2\.1"), ("2.1(c)", r"\(a\) Rent.*\(b\) Dues"), ("", "are")],
)
def test_an_unknown_name_lists_the_nearest(name, nearest):
    with pytest.raises(afpdf.UnknownSectionError, match=nearest):
        contract().section(name)
