from article_kit import found, one_page, organize, prose
from pdfs import Document

from afpdf.model.article import ListBlock


def shape(block):
    return [(item.marker, *map(shape, item.sublists)) if item.sublists else item.marker for item in block.items]


def set_items(page, items, y=130):
    for x, marker in items:
        page.text(x, y, marker)
        y = page.paragraph(x + 24, y, prose(marker, 25), width=516 - x) + 3


def test_items_nest_and_keep_their_printed_markers_across_pages():
    document = Document()
    set_items(document.page(), [(72, "9."), (72, "9a."), (96, "(a)"), (120, "(i)"), (120, "(ii)")], y=580)
    set_items(document.page(), [(96, "(b)"), (72, "10.")])
    (outer,) = organize(document).blocks
    assert shape(outer) == ["9.", ("9a.", [("(a)", ["(i)", "(ii)"]), "(b)"]), "10."]
    assert (outer.ordered, outer.pages, outer.items[0].text) == (True, [1, 2], prose("9.", 25))
    assert not found(organize(document, lists=False), ListBlock)


def test_the_ninth_letter_is_not_a_numeral_and_statutes_nest_without_indents():
    document, page = one_page()
    set_items(page, [(72, marker) for marker in ("1.", "(g)", "(h)", "(i)", "(j)", "2.")])
    assert shape(organize(document).blocks[0]) == [("1.", ["(g)", "(h)", "(i)", "(j)"]), "2."]


def test_drawn_squares_are_bullets():
    document, page = one_page()
    y = 100
    for seed in range(3):
        page.rect((76, y - 5, 80, y - 1), fill=(0.1, 0.1, 0.1))
        y = page.paragraph(90, y, prose(seed, 25), width=450)
    (block,) = organize(document).blocks
    assert [(item.marker, item.text) for item in block.items] == [("•", prose(seed, 25)) for seed in range(3)]


def test_an_initial_or_a_lone_number_is_no_marker():
    document, page = one_page()
    y = page.paragraph(72, 100, "J. Picker wrote so. " + prose(1))
    page.paragraph(72, y + 10, "1848. That was the year. " + prose(2))
    assert not found(organize(document), ListBlock)
