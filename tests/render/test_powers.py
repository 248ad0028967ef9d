"""A power reads as a power where styles are lost: in plain text and in Docling's exports."""

import pytest
from archives import load, xpath
from articles import archive_of, article, cell, item, listing, table, text

from afpdf.model.article import Caption, Footnote, Formula, Heading, Run
from afpdf.render.markdown import to_markdown
from afpdf.render.plain import blocks_text


def up(characters, **style):
    return Run(characters, superscript=True, **style)


def down(characters):
    return Run(characters, subscript=True)


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["6 × 10", up("4"), " cells"], "6 × 10⁴ cells"),
        (["10", up("−", italic=True), up("12")], "10⁻¹²"),
        (["N", up("-0"), up(".", italic=True), up("5")], "N⁻⁰·⁵"),
        (["2", up("n+1"), " and x", up("1/2")], "2ⁿ⁺¹ and x¹⁄²"),
        (["2", up("𝑘")], "2ᵏ"),
        (["e", up("st")], "eˢᵗ"),
        (["the 21", up("st"), " or n", up("th"), " or 2", up("ème")], "the 21st or nth or 2ème"),
        (["in 2019", up("3", note=1), " and 1,250", up("(1)")], "in 2019³ and 1,250⁽¹⁾"),
        (["by 5", up("12,14–16")], "by 5¹²,¹⁴⁻¹⁶"),
        (["by 5", up("[12]"), " or 6", up("*")], "by 5[12] or 6*"),
        (["101", down("2"), " is log", down("2"), "32"], "101₂ is log₂32"),
        (["H", down("2"), "O"], "H2O"),
        (["3", up("1"), "/", down("2")], "3¹/₂"),
        ([up("7"), " See above."], "7 See above."),
        ([up("7"), "2019 figures."], "⁷2019 figures."),
    ],
)
def test_scripts_are_spelled_where_they_would_be_misread(pieces, expected):
    block = text(*pieces)
    assert block.text == blocks_text([block]) == expected
    assert block.regions[-1].end == len(expected)


def test_sections_and_page_markers_hold_powers():
    source = article(text("2 The 10", up("3"), " rule", kind=Heading, level=1, label="2"), text("10", up("4"), 2, " m"))
    (section,) = source.sections()
    assert (section.title, section.text) == ("The 10³ rule", "10⁴ m")
    assert source.text(page_markers=True).endswith("10⁴ [page 2] m")


def test_docling_keeps_powers_in_every_kind_of_block():
    grid = table(
        cell(0, 0, "Area in m", up("2"), role="column_header"),
        cell(1, 0, "10", up("−3")),
        caption=text("Table of 10", up("5"), kind=Caption),
    )
    blocks = [
        text("Of 10", up("1"), kind=Heading, level=1),
        text("Some 10", up("4"), " cells"),
        listing(item("1.", "10", up("6"))),
        grid,
        text("Over 10", up("7"), 2, " pages"),
    ]
    document = load(archive_of(article(*blocks)))
    markdown = document.export_to_markdown()
    assert [power for power in ("10¹", "10⁴", "10⁵", "10⁶", "10⁷", "10⁻³", "m²") if power not in markdown] == []
    assert document.tables[0].export_to_dataframe(document).to_dict("list") == {"Area in m²": ["10⁻³"]}


def test_a_markup_that_raises_an_exponent_needs_no_caret():
    power = "10", up("^(2π)")
    assert text(*power).text == "10^(2π)"
    assert "10^(2π)" in load(archive_of(article(text(*power)))).export_to_markdown()
    assert to_markdown(article(text(*power))).strip() == "10<sup>2π</sup>"
    assert xpath(archive_of(article(text(*power, kind=Formula))), "//d:formula/text()") == ["10^{2π}"]


def test_markdown_takes_the_mark_off_a_note_that_opens_with_a_number():
    note = text(up("7"), "2019 figures.", kind=Footnote, id=1, mark="7")
    assert to_markdown(article(text("Sales", up("7", note=1)), note)).endswith("[^7]: 2019 figures.\n")
