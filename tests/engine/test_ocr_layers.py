"""A scan's OCR layer is set as its print is. None of this needs Tesseract."""

import pytest
from conservation import lost_and_invented
from pdfs import Document
from pikepdf import Array, Dictionary, Name
from PIL import Image
from scans import LEFT, RIGHT, TWO_COLUMNS, Original, scan_page, two_columns

import afpdf
from afpdf.model.article import Figure, Footnote, Heading, ListBlock, Table, Title


def read(pdf):
    result = afpdf.extract_in_process(pdf)
    assert result.pages[0].status == "text_over_scan"
    assert lost_and_invented(result.basic, result.article) == ({}, {})
    return result.article


def only(article, kind):
    (block,) = (block for block in article.blocks if isinstance(block, kind))
    return block


@pytest.mark.parametrize("skew", [0, 0.8, -3])
def test_columns_paragraphs_and_bold_headings_survive_skew_and_false_sizes(skew):
    blocks = read(two_columns().with_layer(skew)).blocks

    assert [block.text for block in blocks] == TWO_COLUMNS
    assert [isinstance(block, Heading | Title) for block in blocks] == [True, False, True, False]
    assert not any(run.bold or run.italic for run in blocks[1].runs)
    assert blocks[1].confidence is None


def test_boxes_stay_on_the_page_as_it_is_shown():
    original = two_columns()
    box = read(original.with_layer(-3)).blocks[2].regions[0].box

    x, y = original.turned(225 + 26, 60 - 3, -3)
    assert ((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2) == pytest.approx((x, y), abs=1.5)


@pytest.mark.parametrize("stretch", [0.9, 1.2])
def test_words_that_a_layer_sets_too_narrow_or_on_top_of_each_other_keep_their_spaces(stretch):
    assert [block.text for block in read(two_columns().with_layer(stretch=stretch)).blocks] == TWO_COLUMNS


def test_a_letter_that_the_layer_sets_on_the_same_letter_is_kept():
    document = Document()
    page = scan_page(document, Image.new("L", (1200, 600), 240))
    end = page.text(30, 60, "ripe", mode=3)
    page.text(end - 5.5, 60, "early", mode=3)

    assert afpdf.extract_in_process(document.to_bytes()).basic.pages[0].glyphs.text == "ripeearly"


def test_italics_are_seen_in_the_print():
    original = Original()
    x = original.text(30, 66, "Keepers call this kind")
    original.text(x, 66, "little winter butter", font="Times-Italic")
    original.lines(30, 78, [LEFT[0].lower(), *LEFT[1:]])

    runs = [run for block in read(original.with_layer(0.5)).blocks for run in block.runs]
    assert [run.text.strip() for run in runs if run.italic] == ["little winter butter"]


def test_the_rules_and_shading_of_a_table_are_seen():
    rows = [["Kind", "Shelf life"], ["Russet", "holds all winter"], ["Bartlett", "half a week"], ["Kandil", "a month"]]
    original = Original()
    original.page.rect((60, 100, 360, 120), fill=(0.2, 0.2, 0.2))
    original.page.grid([60, 200, 360], range(100, 181, 20))
    for row, cells in enumerate(rows):
        for x, cell in zip((66, 206), cells, strict=True):
            original.text(x, 114 + 20 * row, cell, color=(0, 0, 0) if row else (1, 1, 1))
    original.words.append((199, 134, "|", 2, 10))  # the layer took a rule for a stroke

    table = only(read(original.with_layer(1)), Table)
    assert [cell.text for cell in table.cells] == [cell for cells in rows for cell in cells]


def test_a_picture_on_a_scan_is_a_figure_with_its_caption():
    original = Original()
    original.lines(30, 50, LEFT)
    original.page.image((40, 120, 200, 230), Image.radial_gradient("L").point(lambda tone: tone // 2))
    original.text(40, 246, "Figure 1. The mill behind the orchard.")

    figure = only(read(original.with_layer(0.5)), Figure)
    assert figure.caption.text == "Figure 1. The mill behind the orchard."
    assert figure.regions[0].box[:3] == pytest.approx((40, 120, 200), abs=6)


def test_small_print_beside_a_logo_is_no_superscript():
    original = Original()
    x = original.text(30, 43, "ORCHARD", size=14)
    original.text(x + 6, 40, "a journal for the keepers of old trees", size=8)
    original.lines(30, 90, LEFT)

    article = read(original.with_layer())
    assert any("keepers of old trees" in block.text for block in (*article.blocks, *article.furniture))


def test_a_chart_with_scraps_of_ocr_on_its_curve_is_one_figure():
    original = Original()
    original.lines(30, 40, LEFT)
    for step in range(8):
        original.page.line(40 + 20 * step, 130 + 10 * step, 60 + 20 * step, 140 + 10 * step, width=1)
    original.words += [(60 + 50 * step, 146 + 25 * step, "~", 16, 12) for step in range(3)]

    assert only(read(original.with_layer()), Figure).regions[0].box == pytest.approx((40, 130, 200, 210), abs=6)


def test_bullets_that_were_misread_or_passed_over_make_a_list():
    original = Original()
    original.lines(30, 50, LEFT)
    for row, read_as in enumerate("e«_"):
        original.text(40, 125 + 14 * row, "•", read_as=read_as)
        original.text(52, 125 + 14 * row, RIGHT[row])

    assert [item.text for item in only(read(original.with_layer()), ListBlock).items] == RIGHT[:3]


def test_a_hyphen_that_the_layer_lacks_is_seen_but_the_arm_of_a_letter_is_none():
    original = Original()
    original.text(30, 54, "Each autumn the whole family col-", read_as="Each autumn the whole family col")
    original.lines(30, 66, ["lects the fruit that has fallen under", "the trees beside the old mill."])

    text = read(original.with_layer()).text()
    assert (
        text == "Each autumn the whole family collects the fruit that has fallen under the trees beside the old mill."
    )


def test_a_raised_number_is_no_part_of_the_number_before_it():
    original = Original()
    x = original.text(30, 60, "The trees bore about 10", read_as="The trees bore about 104")
    original.page.text(x - 2.5, 56.5, "4", size=7, font="Times-Roman")
    original.text(x + 4, 60, "pears in 2017")

    assert read(original.with_layer()).text() == "The trees bore about 10⁴ pears in 2017"


def test_notes_whose_marks_were_misread_leave_the_body():
    original = Original()
    original.lines(30, 150, LEFT + RIGHT)
    original.page.line(30, 272, 100, 272)
    original.text(
        30, 284, "1 The mill burned down and was rebuilt.", size=8, read_as="' The mill burned down and was rebuilt."
    )
    original.text(
        30, 294, "2 The boat had belonged to the miller.", size=8, read_as="? The boat had belonged to the miller."
    )

    notes = [block.text[2:] for block in read(original.with_layer()).blocks if isinstance(block, Footnote)]
    assert notes == ["The mill burned down and was rebuilt.", "The boat had belonged to the miller."]


def test_numbers_in_the_gutter_count_lines_though_some_were_not_read():
    original = Original(440, 440)
    original.lines(30, 50, [line.lower() for line in LEFT[:4]] * 8)
    original.lines(240, 50, [line.lower() for line in RIGHT[:4]] * 8)
    for number in (5, 15, 20, 30):
        original.text(215, 38 + 12 * number, str(number), size=8)

    article = read(original.with_layer())
    assert [block.text for block in article.furniture] == ["5", "15", "20", "30"]


def test_text_typed_on_a_skewed_scan_stays_one_level_line():
    original = two_columns()
    document = Document()
    page = scan_page(document, original.picture(skew=3))
    for x, y, word, *_ in original.words:
        page.text(*original.turned(x, y, 3), word + " ", font="Times-Roman", mode=3)
    page.text(30, 200, "Received in box 12", word_spacing=4)

    assert read(document.to_bytes()).blocks[-1].text == "Received in box 12"


def test_tesseracts_invisible_font_spells_every_character():
    document = Document()
    page = scan_page(document, Image.new("L", (1200, 600), 240))
    identity = b"1 begincodespacerange <0000> <FFFF> endcodespacerange 1 beginbfrange <0000> <FFFF> <0000> endbfrange"
    name = {"Type": Name.Font, "BaseFont": Name.GlyphLessFont}
    glyphs = Dictionary(**name, Subtype=Name.CIDFontType2, DW=500, CIDToGIDMap=Name.Identity)
    font = Dictionary(**name, Subtype=Name.Type0, Encoding=Name("/Identity-H"), DescendantFonts=Array([glyphs]))
    font.ToUnicode = document.pdf.make_stream(identity)
    text = "keeper’s–果园"
    page.raw(f"BT 3 Tr {page.resource('Font', font)} 10 Tf 30 70 Td <{text.encode('utf-16-be').hex()}> Tj ET")

    assert read(document.to_bytes()).text() == text


def test_a_last_word_that_was_misread_as_capitals_stays_in_its_paragraph():
    original = Original(440, 200)
    original.lines(30, 50, [*LEFT[:4], "recover."])
    x, y, _, width, size = original.words[-1]
    original.words[-1] = x, y, "RECOVER.", width, size

    assert [block.text for block in read(original.with_layer()).blocks] == [" ".join([*LEFT[:4], "RECOVER."])]
