import io

from articles import article, cell, picture, table, text
from PIL import Image

from afpdf.model.article import Furniture, Heading
from afpdf.render.overlay import draw_pages

PAGE = picture(size=(1224, 1584), format="jpeg")


def drawn(source, page=1):
    [(_, picture)] = draw_pages(source, [(page, PAGE)])
    return Image.open(io.BytesIO(picture.data)).convert("RGB")


def inked(image):
    return image.point(lambda level: level < 250).getbbox()


def test_a_block_is_outlined_where_it_lies_with_a_tag_above():
    left, top, right, bottom = inked(drawn(article(text("a", box=(100, 200, 300, 250)))))
    assert (left, right, bottom) == (198, 603, 503)
    assert 370 < top < 395


def test_only_the_pieces_on_this_page_are_drawn():
    source = article(text("a", 3, " b"))
    assert [inked(drawn(source, page)) is not None for page in (1, 2, 3)] == [True, False, True]


def test_kinds_differ_in_colour():
    sources = [
        article(text("a")),
        article(text("a", kind=Heading, level=1)),
        article(table(cell(0, 0, "a"))),
        article(furniture=[text("a", kind=Furniture, role="header")]),
    ]
    assert len({drawn(source).getpixel((142, 220)) for source in sources}) == 4


def test_cells_are_ruled_and_headers_shaded():
    cells = cell(0, 0, "a", box=(72, 100, 150, 120), role="row_header"), cell(0, 1, "b", box=(150, 100, 300, 120))
    image = drawn(article(table(*cells)))
    header, rule, data = (sum(image.getpixel((x, 220))) for x in (250, 300, 350))
    assert rule < header < data
