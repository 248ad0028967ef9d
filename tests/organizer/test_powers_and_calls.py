"""What is raised is a call only where it looks like one, and a change of font splits no number or word."""

import re

import pytest
from article_kit import BOLD, ITALIC, found, one_page, organize, prose

from afpdf.model.article import Paragraph
from afpdf.render.markdown import to_markdown

FONTS = {"*": ITALIC, "!": BOLD, "~": "Times-Italic"}


def set_line(page, y, source):
    """`{^2}` is raised, `{_2}` lowered, `{@2}` a link, and `{*a}` in one of the fonts."""
    x = 72
    for sign, marked, plain in re.findall(r"\{(.)(.*?)\}|([^{]+)", source):
        start = x
        if sign in ("^", "_"):
            x = page.text(x, y + (-4 if sign == "^" else 2), marked, size=6.5)
        else:
            x = page.text(x, y, marked or plain, font=FONTS.get(sign, "Helvetica"))
        if sign == "@":
            page.link((start, y - 8, x, y + 2), 1)


def article_of(*lines, notes=""):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 200))
    for number, line in enumerate(lines, 1):
        set_line(page, y + 24 * number, line)
    page.paragraph(72, y + 24 * len(lines) + 30, prose(2, 100))
    page.line(72, 680, 200, 680)
    for number, mark in enumerate(notes):
        page.text(72, 691 + 10 * number, mark, size=5.5)
        page.text(78, 694 + 10 * number, prose(mark, 8), size=8)
    return organize(document)


@pytest.mark.parametrize(
    "rival",
    [
        "a factor of 10{^2}",
        "some 6 × 10{^2}",
        "about 10{^-2}",
        "about 10{^2.5}",
        "a plot of 40 m{^2}",
        "a speed in m/s{^2}",
        "the value of {*x}{^2}",
        "the value of (a + b){^2}",
        "the value of e{^2n}",
        "an image of 224{^2}",
        "the work of others [{@2}]",
        "the work of others [7, {@2}]",
        "the work of others{^2–5}",
        "the rule in Eq. ({@2})",
        "the rule in Section {@2}",
    ],
)
def test_only_the_mark_after_the_word_calls_the_note(rival):
    markdown = to_markdown(article_of(f"They speak of {rival} in the book.", "Pears ripen late.{^2}", notes="2"))
    assert re.findall(r"\S+\[\^2\]", markdown) == ["late.[^2]"]


@pytest.mark.parametrize("base", ["2019", "Schedule A", "Article 10", "$1,250", "the report (draft)"])
def test_a_call_may_follow_a_number_or_a_letter(base):
    markdown = to_markdown(article_of(f"The plot of 40 m{{^2}} is in {base}{{^2}} and no other.", notes="2"))
    assert f"40 m<sup>2</sup> is in {base}[^2] and" in markdown.replace("\\", "")


def test_a_unit_is_no_call_even_where_nothing_else_calls_the_note():
    assert "[^2]" not in to_markdown(article_of("The plot covers 40 m{^2} in all.", notes="2"))


def test_each_mark_of_a_list_calls_its_own_note():
    markdown = to_markdown(article_of("Pears ripen late.{^1,2,9} Plums do not.", notes="12"))
    assert "late.[^1]<sup>,</sup>[^2]<sup>,9</sup> Plums" in markdown


def test_a_citation_does_not_call_an_affiliation():
    article = article_of("Ada Grower{^1} and Bo Li{^1}", "It is known that pears ripen late.{^1}", notes="1")
    assert re.findall(r"\S+\[\^1\]", to_markdown(article)) == ["Grower[^1]", "Li[^1]"]


def test_an_exponent_with_no_raised_form_gets_a_caret_that_the_regions_count():
    article = article_of("There are 2{^q+1} rows and 2{^n+1} trees.")
    block = found(article, Paragraph)[1]
    assert block.text == "There are 2^(q+1) rows and 2ⁿ⁺¹ trees."
    assert block.regions[-1].end == len(block.text)
    assert "2<sup>q+1</sup> rows" in to_markdown(article)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("0{*.}98", "0.98"),
        ("1{*,}000{*,}000", "1,000,000"),
        ("{!0}{*.}{!98}", "**0.98**"),
        ("{*p = .}05", "*p =* .05"),
        ("{*-}5", "-5"),
        ("in{*fl}amed", "inflamed"),
        ("{*fi}eld", "field"),
        ("caf{~é}", "café"),
        ("caf{*é}", "caf*é*"),
        ("{*un}ripe", "*un*ripe"),
        ("{!P}ear", "**P**ear"),
        ("{*Fig.}5", "<em>Fig.</em>5"),
    ],
)
def test_a_style_splits_a_number_or_word_only_on_purpose(source, expected):
    assert f"gives {expected} for" in to_markdown(article_of(f"The second count gives {source} for the lower field."))
