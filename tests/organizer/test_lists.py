import pytest
from article_kit import found, one_page, organize, prose, set_lines
from pdfs import Document
from PIL import Image

from afpdf.model.article import ListBlock, walk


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


def kinds(blocks):
    return [type(block).__name__ for block in blocks]


def steps(between, after=(), markers=("1.", "2.")):
    """Two items, each followed by what its functions draw. They take the page and a baseline, and return the next."""
    document, page = one_page()
    y = page.paragraph(72, 80, prose("opening")) + 8
    for marker, followers in zip(markers, (between, after), strict=True):
        page.text(72, y, marker)
        y = page.paragraph(96, y, prose(marker, 30), width=444) + 10
        for draw in followers:
            y = draw(page, y) + 10
    return organize(document).blocks[1:]


def paragraph_at(x, words=40, indent=0):
    return lambda page, y: page.paragraph(x, y, prose(x, words), width=540 - x, indent=indent)


def listing(page, y):
    return set_lines(page, 110, y, ["prune --rows 4 {", "    keep(buds);", "}"], font="Courier")


def picture(page, y):
    page.image((220, y, 400, y + 80), Image.effect_noise((60, 30), 60).convert("RGB"))
    return y + 95


def table(page, y):
    page.grid([96, 200, 300], [y, y + 16, y + 32, y + 48])
    for row, (name, count) in enumerate([("Row", "Trees"), ("North", "12"), ("South", "9")]):
        page.text(100, y + 12 + 16 * row, name)
        page.text(204, y + 12 + 16 * row, count)
    return y + 62


def test_an_item_holds_the_blocks_that_are_set_in_under_it():
    outer, closing = steps([paragraph_at(96), listing, picture, table], [paragraph_at(96, 8), paragraph_at(72)])
    assert [kinds(item.blocks) for item in outer.items] == [["Paragraph", "Code", "Figure", "Table"], ["Paragraph"]]
    assert closing.text == prose(72, 40)
    assert outer.regions[0].box.y1 == outer.items[1].blocks[0].regions[0].box.y1


def test_a_paragraph_whose_first_line_alone_is_indented_ends_the_list():
    assert kinds(steps([], [paragraph_at(72, indent=24)])) == ["ListBlock", "Paragraph"]


@pytest.mark.parametrize(("draw", "kind"), [(picture, "Figure"), (paragraph_at(300, 5), "Paragraph")])
def test_a_centred_block_is_in_its_item_only_if_the_list_goes_on(draw, kind):
    outer, last = steps([draw], [draw])
    assert ([kinds(item.blocks) for item in outer.items], kinds([last])) == ([[kind], []], [kind])


def test_a_centred_line_parts_two_lists_of_bullets():
    assert kinds(steps([paragraph_at(300, 5)], markers="••")) == ["ListBlock", "Paragraph", "ListBlock"]


def test_a_paragraph_after_a_sublist_returns_to_the_item_that_it_aligns_with():
    document, page = one_page()
    set_items(page, [(72, "1."), (96, "(a)"), (96, "(b)")])
    page.paragraph(96, 225, prose("further", 30), width=444)
    set_items(page, [(72, "2.")], y=270)
    (outer,) = organize(document).blocks
    assert kinds(outer.items[0].blocks) == ["ListBlock", "Paragraph"]


def test_everything_has_an_id_of_its_own_and_that_of_a_top_block_is_its_position():
    blocks = steps([table, picture], [paragraph_at(72)])
    ids = [part.id for part in walk(blocks)]
    assert ([block.id for block in blocks], sorted(ids)) == ([1, 2], list(range(1, len(ids) + 1)))
