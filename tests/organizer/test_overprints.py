"""Letters that share a place: replacement text, shadows, pages printed in strips, and what only looks like them."""

import pytest
from article_kit import one_page, organize

GREY = (0.7, 0.7, 0.7)


def letter_by_letter(page, x, y, text, **look):
    for letter in text:
        x = page.text(x, y, letter, **look)


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
@pytest.mark.parametrize("text", ["1,001,010.10", "Mississippi hills fill up"])
def test_replacement_text_keeps_its_repeated_letters(text, angle):
    document, page = one_page()
    with page.marked("Span", f"<</ActualText ({text})>>"):
        page.text(300, 300, text, angle=angle)

    assert organize(document).text().strip() == text


def test_a_replaced_ligature_stays_in_its_word():
    document, page = one_page()
    x = page.text(72, 300, "The o")
    with page.marked("Span", "<</ActualText (ffi)>>"):
        x = page.text(x, 300, "W")
    page.text(x, 300, "ce opens")

    assert organize(document).text().strip() == "The office opens"


@pytest.mark.parametrize("y", [300, 302.5])
@pytest.mark.parametrize("shift", [(1.5, 1.5), (2.2, 2.2), (-2, 2), (2, 0)])
def test_a_shadow_reads_once_and_is_not_bold(shift, y):
    document, page = one_page()
    letter_by_letter(page, 72 + shift[0], y + shift[1], "Stalls will fill", size=14, color=GREY)
    letter_by_letter(page, 72, y, "Stalls will fill", size=14)
    (block,) = organize(document).blocks

    assert block.text == "Stalls will fill"
    assert not any(run.bold for run in block.runs)


def test_narrow_letters_side_by_side_are_no_shadows():
    document, page = one_page()
    page.raw("70 Tz")
    page.text(72, 300, "Hawaii hajj still fills... III")

    assert organize(document).text().strip() == "Hawaii hajj still fills... III"


def test_a_page_printed_in_strips_keeps_its_letters_and_their_order():
    document, page = one_page()
    with page.clipped((0, 0, 612, 293.4)):
        page.text(72, 300, "C")
    with page.clipped((0, 293.4, 612, 792)):
        page.text(72, 300, "Clay holds 1")
    page.raw(f"BT {page.font()} 10 Tf 72 400 Td [(1) -278 (9)] TJ ET BT {page.font()} 10 Tf 77.56 400 Td (.) Tj ET")

    assert organize(document).text().split() == ["Clay", "holds", "1", "1.9"]


def test_a_hidden_letter_under_another_letter_stays_hidden():
    document, page = one_page()
    with page.clipped((0, 0, 612, 100)):
        page.text(72, 300, "6")
    page.text(72, 300, "5 crates")
    article = organize(document)

    assert (article.text().strip(), [block.text for block in article.hidden]) == ("5 crates", ["6"])
