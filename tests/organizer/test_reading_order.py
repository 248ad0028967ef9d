import pytest
from article_kit import BOLD, centred, found, one_page, organize, prose, set_lines, split_paragraph, texts
from pdfs import Document, wrap
from PIL import Image

from afpdf.model.article import Figure, Heading, Paragraph, Table, Title


@pytest.mark.parametrize("lefts, width", [((72, 316), 224), ((54, 226, 398), 160)])
@pytest.mark.parametrize("drawn_backwards", [False, True])
def test_columns_read_in_turn_under_a_spanning_title(lefts, width, drawn_backwards):
    document, page = one_page()
    centred(page, 110, "Notes on the Late Ripening of Pears", 20, BOLD)
    columns = [(left, [prose((left, 0).__repr__()), prose((left, 1).__repr__())]) for left in lefts]
    for left, paragraphs in columns[:: -1 if drawn_backwards else 1]:
        y = 150
        for text in paragraphs:
            y = page.paragraph(left, y, text, width=width, indent=12, justify=True)
    article = organize(document)
    assert texts(article, Title) == ["Notes on the Late Ripening of Pears"]
    assert texts(article, Paragraph) == [text for _, paragraphs in columns for text in paragraphs]


def test_columns_drawn_row_by_row_are_not_interleaved():
    document, page = one_page()
    left, right = prose(1, 90), prose(2, 90)
    for column in ((72, left), (312, right)):
        assert len(wrap(column[1], 224)) > 6
    for row, lines in enumerate(zip(wrap(left, 224) + [""] * 3, wrap(right, 224) + [""] * 3, strict=False)):
        for x, line in zip((72, 312), lines, strict=True):
            page.text(x, 100 + 12 * row, line)
    assert " ".join(texts(organize(document), Paragraph)) == f"{left} {right}"


def test_gaps_that_line_up_across_columns_do_not_cut_the_page_in_two():
    document, page = one_page()
    for x, heading_y in ((72, 330), (316, 312)):
        y = page.paragraph(x, 100, prose(x, 120), width=224, justify=True)
        assert y < 300
        page.text(x, heading_y, f"Work in row {x}", font=BOLD)
        page.paragraph(x, 350, prose(x + 1), width=224, justify=True)
    order = [block.text for block in organize(document).blocks]
    assert order == [prose(72, 120), "Work in row 72", prose(73), prose(316, 120), "Work in row 316", prose(317)]


def test_a_sideways_page_reads_like_an_upright_one():
    document, page = one_page()
    for row, line in enumerate(wrap(prose(1, 90), 500)):
        page.text(100 + 12 * row, 700, line, angle=270)
    (paragraph,) = found(organize(document), Paragraph)
    assert paragraph.text == prose(1, 90)
    assert paragraph.regions[0].box.height > paragraph.regions[0].box.width


def test_a_paragraph_passes_over_front_matter_at_the_foot_of_a_column():
    document, page = one_page()
    head, tail = split_paragraph(prose(1, 150), 224, 10)
    set_lines(page, 72, 500, head, width=224)
    page.paragraph(72, 660, "Received in May. " + prose(2, 20), width=224, size=7)
    page.paragraph(316, 500, tail, width=224, justify=True)
    assert texts(organize(document), Paragraph)[0] == prose(1, 150)


def test_terms_in_the_margin_stay_with_their_definitions():
    document, page = one_page()
    terms = ["Scion", "Rootstock", "Windfall"]
    for number, term in enumerate(terms):
        page.text(72, 100 + 70 * number, term)
    for number, term in enumerate(terms):
        page.paragraph(200, 100 + 70 * number, prose(term, 40), width=340)
    assert [block.text for block in organize(document).blocks] == [x for t in terms for x in (t, prose(t, 40))]


def test_sound_tags_decide_order_and_roles():
    document, page = one_page()
    for x, name in ((316, "Right"), (72, "Left")):
        with page.tagged("H2"):
            page.text(x, 100, f"{name} bank")
        with page.tagged("P"):
            page.paragraph(x, 112, prose(name), width=224)
    assert texts(organize(document), Heading) == ["Right bank", "Left bank"]
    assert organize(document, use_tags=False).blocks[0].text.startswith("Left bank")


def test_a_tag_for_each_line_falls_back_to_geometry():
    document = Document()
    page = document.page()
    with page.tagged("P"):
        page.text(72, 130, "Harvest", size=14, font=BOLD)
    for row, line in enumerate(wrap(prose(1, 80), 468)):
        with page.tagged("P"):
            page.text(72, 150 + 12 * row, line)
    assert [block.text for block in organize(document).blocks] == ["Harvest", prose(1, 80)]


def test_a_heading_tag_on_the_last_line_of_a_sentence_is_not_followed():
    document = Document()
    page = document.page()
    *lines, last = wrap(prose(1, 80), 468)
    with page.tagged("P"):
        for row, line in enumerate(lines):
            page.text(72, 150 + 12 * row, line)
    with page.tagged("H2"):
        page.text(72, 150 + 12 * len(lines), last)
    assert [block.text for block in organize(document).blocks] == [prose(1, 80)]


def first_words(document, paragraphs):
    """The numbers of the paragraphs, in the order in which they are read."""
    text = organize(document).text()
    return sorted(range(len(paragraphs)), key=lambda at: text.index(" ".join(paragraphs[at].split()[:8])))


def test_a_text_that_strays_over_the_gutter_does_not_end_the_columns():
    document, page = one_page()
    paragraphs = [prose(seed, 50) for seed in range(5)]
    for text, (x, y) in zip(paragraphs, [(72, 100), (72, 200), (72, 360), (316, 100), (316, 360)], strict=True):
        page.paragraph(x, y, text, width=224, justify=True)
    page.paragraph(316, 200, prose(7, 8), width=224)
    page.text(
        288, page.paragraph(316, 236, prose(8, 45), width=224), "and so the whole harvest was in before the frost"
    )
    assert first_words(document, paragraphs) == list(range(5))


def test_a_picture_and_its_legend_across_the_gutter_do_not_end_the_columns():
    document, page = one_page()
    paragraphs = [prose(seed, 45) for seed in range(6)]
    page.image((220, 92, 392, 230), Image.new("RGB", (60, 40), "olive"))
    page.paragraph(226, 246, prose(9, 30), width=160, size=8, font=BOLD)
    for x, inset, (upper, middle, lower) in ((72, 0, paragraphs[:3]), (316, 90, paragraphs[3:])):
        page.paragraph(x + inset, 100, upper, width=134)
        y = page.paragraph(x + inset, 250, middle[:150], width=134)
        y = page.paragraph(x, y, middle[150:] + " " + prose(x, 12), width=224)
        page.paragraph(x, y + 24, lower, width=224)
    assert first_words(document, paragraphs) == list(range(6))


def test_floats_across_the_top_of_two_columns_come_before_both():
    document, page = one_page()
    for number, x in enumerate((72, 316), 1):
        page.image((x, 90, x + 224, 220), Image.new("RGB", (60, 40), ("olive", "teal")[number - 1]))
        page.text(x, 236, f"Figure {number}. Pears in row {number}.", size=8)
        page.paragraph(x, 270, prose(number, 90), width=224, justify=True)
    assert [type(block) for block in organize(document).blocks] == [Figure, Figure, Paragraph, Paragraph]


def test_small_print_under_a_column_waits_for_the_text_of_the_next():
    document, page = one_page()
    head, tail = split_paragraph(prose(1, 150), 224, 10)
    set_lines(page, 72, 500, head, width=224)
    page.paragraph(72, 660, prose(2, 30), width=224, size=7)
    y = page.paragraph(316, 500, tail, width=224, justify=True)
    page.paragraph(316, y + 12, prose(3), width=224, justify=True)
    assert texts(organize(document), Paragraph) == [prose(1, 150), prose(3), prose(2, 30)]


@pytest.mark.parametrize("margin_x, text_x", [(40, 180), (450, 60)])
def test_a_note_in_the_margin_follows_the_paragraph_beside_it(margin_x, text_x):
    document, page = one_page()
    y, expected = 100, []
    for seed in range(4):
        expected.append(prose(seed, 110))
        if seed in (0, 2):
            page.paragraph(margin_x, y + 29, prose(seed + 10, 12), width=110, size=8)
            expected.append(prose(seed + 10, 12))
        y = page.paragraph(text_x, y, prose(seed, 110), width=360, indent=12, justify=True)
    assert texts(organize(document), Paragraph) == expected


def test_a_table_takes_no_lines_from_the_column_beside_it():
    document, page = one_page()
    people = ["Chair: Ida Lee", "Clerk: Ann Pomeroy", "Picker: Bo Vale", "Packer: Cy Hill", "Driver: Di Marsh"]
    page.paragraph(72, 100, prose(72), width=224, justify=True)
    set_lines(page, 72, 222, people, leading=14)
    page.paragraph(72, 320, prose(73), width=224, justify=True)
    page.paragraph(316, 100, prose(316), width=224, justify=True)
    rows = [("Sort", "Row", "Crates"), *[(f"Pear {n}", f"{n + 2}", f"{n * 7}") for n in range(1, 5)]]
    for row, cells in enumerate(rows):
        for x, cell in zip((316, 420, 500), cells, strict=True):
            page.text(x, 219 + 14 * row, cell)
    page.paragraph(316, 320, prose(317), width=224, justify=True)
    article = organize(document)
    assert texts(article, Paragraph) == [prose(72), *people, prose(73), prose(316), prose(317)]
    assert len(found(article, Table)) == 1


def test_text_that_wraps_around_a_picture_follows_the_text_over_it():
    document, page = one_page()
    page.image((60, 90, 370, 280), Image.new("RGB", (60, 40), "olive"))
    page.text(60, 296, "Figure 1. Pears by row, as they were counted in the late autumn of last year.", size=8)
    page.paragraph(384, 100, prose(1, 50), width=156, justify=True)
    head, tail = split_paragraph(prose(2, 110), 156, 6)
    page.paragraph(216, set_lines(page, 384, 250, head, width=156), tail, width=324, justify=True)
    assert texts(organize(document), Paragraph) == [prose(1, 50), prose(2, 110)]
