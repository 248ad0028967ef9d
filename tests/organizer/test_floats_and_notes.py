import pytest
from article_kit import ITALIC, centred, found, one_page, organize, prose, set_lines, split_paragraph, texts
from pdfs import Document
from PIL import Image

from afpdf.model.article import Code, Figure, Footnote, Formula, Paragraph, Table


def chart(page, left, top):
    page.line(left, top, left, top + 120)
    page.line(left, top + 120, left + 170, top + 120)
    for bar, height in enumerate((40, 90, 70, 110)):
        page.rect((left + 12 + 40 * bar, top + 120 - height, left + 40 + 40 * bar, top + 120), fill=(0.2, 0.4, 0.2))
        page.text(left + 16 + 40 * bar, top + 131, str(2020 + bar), size=7)
    page.text(left - 8, top + 80, "Crates", size=7, angle=270)


def test_a_drawn_chart_and_its_labels_are_one_captioned_figure():
    document, page = one_page()
    page.paragraph(72, 100, prose(1))
    chart(page, 200, 170)
    page.text(200, 322, "Figure 2. Crates by year.", size=8)
    page.paragraph(72, 350, prose(2))
    before, figure, after = organize(document).blocks
    assert (before.text, figure.caption.text, after.text) == (prose(1), "Figure 2. Crates by year.", prose(2))
    assert sorted(" ".join(label.text for label in figure.labels).split()) == ["2020", "2021", "2022", "2023", "Crates"]
    assert figure.image is None


def test_figures_side_by_side_keep_their_own_captions():
    document, page = one_page()
    page.paragraph(72, 100, prose(1))
    for number, left in enumerate((72, 320), 1):
        page.image((left, 170, left + 200, 300), Image.new("RGB", (40, 30), "green"))
        page.text(left, 314, f"Fig. {number}. Wall number {number}.", size=8)
    figures = found(organize(document), Figure)
    assert [(figure.image, figure.caption.text[:6]) for figure in figures] == [(0, "Fig. 1"), (1, "Fig. 2")]


def test_captions_above_their_figures_do_not_take_the_figure_before():
    document, page = one_page()
    page.paragraph(72, 100, prose(1))
    for number, top in enumerate((180, 340), 1):
        page.text(72, top, f"Fig. {number}. Wall number {number}.", size=8)
        page.image((72, top + 10, 372, top + 140), Image.new("RGB", (40, 30), "green"))
    figures = found(organize(document), Figure)
    assert [(figure.image, figure.caption.text[:6]) for figure in figures] == [(0, "Fig. 1"), (1, "Fig. 2")]


def test_prose_on_a_backdrop_or_in_a_shaded_box_is_not_swallowed():
    document, page = one_page()
    page.image((0, 0, 612, 792), Image.new("RGB", (20, 20), "ivory"))
    page.paragraph(72, 100, prose(1))
    page.rect((66, 180, 546, 260), fill=(0.9, 0.9, 1), stroke=(0, 0, 1))
    page.paragraph(72, 200, prose(2), size=9)
    assert [block.text for block in organize(document).blocks] == [prose(1), prose(2)]


def test_a_sentence_that_opens_with_a_reference_is_no_caption():
    document, page = one_page()
    page.image((72, 80, 300, 200), Image.new("RGB", (40, 30), "green"))
    page.paragraph(72, 220, "Figure 1 shows the wall. " + prose(1))
    figure, paragraph = organize(document).blocks
    assert figure.caption is None
    assert isinstance(paragraph, Paragraph)


def test_a_footnote_is_linked_to_its_call_and_whole_across_pages():
    document = Document()
    head, tail = split_paragraph(prose(9, 80), 468 / 0.8, 2)
    first, second = document.page(), document.page()
    y = first.paragraph(72, 100, prose(1, 200))
    first.text(first.text(72, y + 10, "Pears ripen late."), y + 6, "1", size=6.5)
    second.paragraph(72, 100, prose(2, 200))
    for page in (first, second):
        page.line(72, 680, 200, 680)
    first.text(72, 691, "1", size=5.5)
    set_lines(first, 72, 694, head, indent=6, size=8, leading=10)
    second.paragraph(72, 694, tail, size=8)
    article = organize(document)
    (note,) = found(article, Footnote)
    assert (note.mark, note.text, note.pages) == ("1", "1 " + prose(9, 80), [1, 2])
    assert [run.text for block in found(article, Paragraph) for run in block.runs if run.note == note.id] == ["1"]


@pytest.mark.parametrize("below, notes", [("https://example.org/pears/1991", 1), (prose(2, 40), 0)])
def test_a_stamped_address_may_stand_under_the_notes(below, notes):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 200))
    page.text(page.text(72, y + 10, "Pears ripen late."), y + 6, "1", size=6.5)
    page.text(72, 674, "1 Or so the pickers say.", size=8)
    page.paragraph(72, 700, below, size=12)
    assert len(found(organize(document), Footnote)) == notes


def test_a_numbered_bibliography_in_small_type_is_not_footnotes():
    document, page = one_page()
    y = page.paragraph(72, 100, prose(1, 300))
    page.text(page.text(72, y + 10, "Others agree."), y + 6, "1", size=6.5)
    y = 560
    for number in range(1, 7):
        y = page.paragraph(86, y, f"{number}. {prose(number, 30)}", size=8, width=450, indent=-14)
    article = organize(document)
    assert not found(article, Footnote)
    assert [item.text for item in article.blocks[-1].items] == [prose(number, 30) for number in range(1, 7)]


def test_a_display_formula_is_one_block_with_its_number():
    document, page = one_page()
    page.paragraph(72, 100, prose(1), justify=True)
    x = page.text(260, 180, "y = ", font=ITALIC)
    page.text(x, 173, "a + b", font=ITALIC)
    page.line(x, 177, x + 24, 177)
    page.text(x + 9, 188, "n", font=ITALIC)
    page.text(526, 180, "(3)")
    page.paragraph(72, 215, prose(2), justify=True)
    before, formula, after = organize(document).blocks
    assert (before.text, after.text) == (prose(1), prose(2))
    assert (type(formula), formula.text, formula.number) == (Formula, "y = (a + b)/n (3)", "(3)")


def test_code_keeps_its_lines_and_indents():
    document, page = one_page()
    page.paragraph(72, 100, prose(1))
    listing = ["for tree in row:", "    if tree.ripe:", "        pick(tree)", "", "store()"]
    set_lines(page, 90, 170, listing, font="Courier")
    assert texts(organize(document), Code) == ["\n".join(listing)]


def test_a_title_centred_on_a_wide_table_is_not_read_in_the_column_above_it():
    document, page = one_page()
    columns = [prose(seed, 60) for seed in range(3)]
    top = 20 + max(page.paragraph(72 + 162 * at, 100, text, width=144) for at, text in enumerate(columns))
    centred(page, top - 6, "CRATES PICKED", 9)
    for row, cells in enumerate([("Fruit", "Trees", "Crates"), ("Apple", "120", "840"), ("Pear", "45", "310")]):
        for column, cell in enumerate(cells):
            page.rect((72 + 156 * column, top + 16 * row, 228 + 156 * column, top + 16 * row + 16), stroke=(0, 0, 0))
            page.text(76 + 156 * column, top + 16 * row + 11, cell, size=9)
    *before, title, table = organize(document).blocks
    assert " ".join(block.text for block in before) == " ".join(columns)
    assert (title.text, type(table)) == ("CRATES PICKED", Table)


@pytest.mark.parametrize(("label", "translated"), [("Figure 2:", False), ("Figura 1.", True)])
def test_a_long_caption_in_body_type_needs_no_float_of_its_own(label, translated):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 120))
    chart(page, 200, y + 10)
    y = page.paragraph(72, y + 160, "Figure 1. Crates by year.")
    page.paragraph(72, y + (8 if translated else 150), f"{label} {prose(1, 50)}")
    assert not any(text.startswith(label) for text in texts(organize(document), Paragraph))


def test_figures_that_head_two_columns_keep_their_own_captions_at_different_heights():
    document, page = one_page()
    for number, (x, top, gap) in enumerate(((72, 100, 150), (316, 115, 175)), 1):
        page.image((x + 10, top, x + 230, top + gap - 18), Image.new("RGB", (60, 40), (90, 60 * number, 0)))
        page.text(x, top + gap + number, f"Figure {number}. Crates by year.", size=9)
        page.paragraph(x, 340, prose(number, 150), width=224)
    assert [x.caption and x.caption.text[:8] for x in found(organize(document), Figure)] == ["Figure 1", "Figure 2"]


def test_a_chart_of_rules_without_a_caption_is_a_figure_with_its_ticks_and_titles():
    document, page = one_page()
    page.paragraph(72, 100, prose(1))
    page.line(200, 200, 200, 320)
    page.line(200, 320, 400, 320)
    for step in range(5):
        x, y = 200 + 40 * step, 320 - 24 * step
        page.line(x, y, x, y - 24)
        page.line(x, y - 24, x + 40, y - 24)
        page.line(196, y, 200, y)
        page.text(180, y + 3, str(10 * step), font="Times-Roman")
    page.text(270, 338, "Years grown", font="Times-Roman")
    page.text(260, 190, "Crates to a tree", size=12, font="Times-Bold")
    page.paragraph(72, 390, prose(2))
    _, figure, _ = organize(document).blocks
    assert {label.text for label in figure.labels} == {"0", "10", "20", "30", "40", "Years grown", "Crates to a tree"}


def test_a_listing_keeps_its_columns_as_spaces():
    rows = ["> summary(orchard)", "[1,]      120       840    late", "[2,]       45       310    early"]
    rows += ["[3,]        8        26    late", "[4,]       17        98    early"]
    document, page = one_page()
    page.paragraph(72, 100, prose(1))
    set_lines(page, 90, 170, rows, font="Courier")
    page.paragraph(72, 240, prose(2))
    assert texts(organize(document), Code) == ["\n".join(rows)]


def test_sections_between_shaded_commands_are_no_table():
    document, page = one_page()
    page.line(72, 60, 540, 60)
    for number, name in enumerate(("prune", "graft", "pick"), 1):
        y = 80 * number
        page.text(72, y + 10, f"7.{number}", size=12, font="Helvetica-Bold")
        page.text(104, y + 10, f"The {name} command", size=12, font="Helvetica-Bold")
        page.text(72, y + 34, f"You can {name} all the trees of one row with this command.")
        page.rect((71, y + 40, 541, y + 56), fill=(0.9, 0.9, 0.9))
        page.text(72, y + 51, f"orchard {name} --row 3", font="Courier")
    page.paragraph(72, 340, prose(1, 120))
    assert found(organize(document), Table) == []
