"""Shapes that stand for characters, and their look-alikes."""

import random

import pytest
from article_kit import BOLD, found, one_page, organize, prose
from pdfs import width_of
from pikepdf import Dictionary, Name

import afpdf
from afpdf.model.article import ListItem, Table

# Paths in a square of ten points, with y upwards.
CIRCLE = "10 5 m 10 7.76 7.76 10 5 10 c 2.24 10 0 7.76 0 5 c 0 2.24 2.24 0 5 0 c 7.76 0 10 2.24 10 5 c h"
ROUNDED = "2 0 m 8 0 l 9 0 10 1 10 2 c 10 8 l 10 9 9 10 8 10 c 2 10 l 1 10 0 9 0 8 c 0 2 l 0 1 1 0 2 0 c h"
BOX = "0 0 10 10 re S"
TICK = "2 5 m 4 2.5 l 8.5 8 l S"
BOLD_TICK = "0 4.5 m 3.7 1 l 10 7.5 l 8.5 9 l 3.7 4 l 1.5 6 l f"
BOLD_CROSS = "0 1.5 m 1.5 0 l 5 3.5 l 8.5 0 l 10 1.5 l 6.5 5 l 10 8.5 l 8.5 10 l 5 6.5 l 1.5 10 l 0 8.5 l 3.5 5 l f"
CROSS = "0 0 m 10 10 l 0 10 m 10 0 l S"


def draw(page, x, baseline, path, scale=0.9):
    page.raw(f"q {scale} 0 0 {scale} {x} {page.height - baseline - 1} cm 0.7 w {path} Q")


def text_of(document):
    return organize(document).text().strip()


@pytest.mark.parametrize(
    ("empty", "chosen", "signs"),
    [
        (BOX, f"{BOX} 0 0 m 10 10 l S 0 10 m 10 0 l S", "☐☒"),
        (BOX, f"0 0 10 10 re {CROSS}", "☐☒"),
        (BOX, f"{BOX} {TICK}", "☐☑"),
        (BOX, f"{BOX} 2 5 m 4 2.5 l S 4 2.5 m 8.5 8 l S", "☐☑"),
        (BOX, f"2.5 2.5 m 7.5 7.5 l 2.5 7.5 m 7.5 2.5 l S {BOX}", "☐☒"),
        (BOX, "0 0 10 10 re B", "☐☑"),
        (BOX, "0 0 1 rg 0 0 10 10 re B", "☐☑"),
        (BOX, f"{BOX} 2.5 2.5 5 5 re f", "☐☑"),
        ("0 0 10 10 re 1 1 8 8 re f*", f"0 0 10 10 re 1 1 8 8 re f* {TICK}", "☐☑"),
        (f"1 g {ROUNDED} f {ROUNDED} S", f"0 0.4 1 rg {ROUNDED} f 1 G {TICK}", "☐☑"),
        (f"{CIRCLE} S", f"{CIRCLE} S 0.5 0 0 0.5 2.5 2.5 cm {CIRCLE} f", "○◉"),
        (f"1 g {CIRCLE} B", f"{CIRCLE} B", "○◉"),
    ],
)
def test_boxes_and_radio_buttons_show_the_choice(empty, chosen, signs):
    document, page = one_page()
    page.text(72, 200, "Crop:")
    for x, path, label in ((102, empty, "Pears"), (148, chosen, "Plums")):
        draw(page, x, 200, path)
        page.text(x + 13, 200, label)
    assert text_of(document) == f"Crop: {signs[0]} Pears {signs[1]} Plums"


def test_a_check_list_keeps_its_marks():
    document, page = one_page()
    for row, path in enumerate([BOX, f"{BOX} {TICK}", BOLD_TICK, BOLD_CROSS]):
        draw(page, 72, 200 + 16 * row, path)
        page.text(90, 200 + 16 * row, prose(row, 6))
    assert [item.marker for item in found(organize(document), ListItem)] == list("☐☑✓✗")


@pytest.mark.parametrize(("yes", "no"), [(TICK, CROSS), (BOLD_TICK, BOLD_CROSS)])
def test_ticks_and_crosses_fill_their_cells(yes, no):
    document, page = one_page()
    page.grid([72, 200, 280, 360], [186, 206, 226, 246])
    for x, y, text in (
        (76, 200, "Tree"),
        (204, 200, "Pruned"),
        (284, 200, "Picked"),
        (76, 220, "Pear"),
        (76, 240, "Fig"),
    ):
        page.text(x, y, text)
    for x, y, path in ((235, 220, yes), (315, 220, no), (235, 240, no), (315, 240, yes)):
        draw(page, x, y, path)
    (table,) = found(organize(document), Table)
    assert [cell.text for cell in table.cells[3:]] == ["Pear", "✓", "✗", "Fig", "✗", "✓"]


@pytest.mark.parametrize("path", ["0 8 m 5 2 l 10 8 l S", "0 5 m 4 0 l 10 10 l f", "2 0 m 8 5 l 2 10 l S"])
def test_arrowheads_and_triangles_are_no_ticks(path):
    document, page = one_page()
    draw(page, 72, 200, path)
    page.text(86, 200, "More about pears")
    assert text_of(document) == "More about pears"


def test_a_legend_and_the_marks_of_a_plot_are_no_signs():
    document, page = one_page()
    for x, path, label in ((102, BOX, "Pears"), (148, "1 0 0 rg 0 0 10 10 re B", "Plums")):
        draw(page, x, 200, path)
        page.text(x + 13, 200, label)
    page.rect((520, 300, 550, 400), fill=(1, 0, 0))
    for y in range(240, 400, 30):
        page.text(72, y, str(y))
    place = random.Random(1).uniform
    for _ in range(20):
        draw(page, place(95, 500), place(230, 400), CROSS, 0.6)
    assert not set(text_of(document)) & set("☐☑✗")


def test_the_square_that_ends_a_proof_is_no_box():
    document, page = one_page()
    draw(page, page.text(72, 200, "So the pears are ripe.") + 8, 199, BOX, 0.6)
    assert text_of(document) == "So the pears are ripe."


def test_the_frames_of_widgets_are_no_characters():
    document, page = one_page()
    draw(page, 72, 200, BOX)
    page.line(page.text(86, 200, "Ripe since:") + 4, 201, 250, 201)
    fields = [
        page.annotation((72, 192, 81, 201), "Widget", FT=Name.Btn, T="ripe", AS=Name.Yes),
        page.annotation((140, 188, 250, 200), "Widget", FT=Name.Tx, T="since", V="May"),
    ]
    document.pdf.Root.AcroForm = Dictionary(Fields=fields)
    assert not set(text_of(document)) & set("○_") and "☐ Ripe" not in text_of(document)
    # With spare cores, a page is read before the document's widgets are known.
    assert afpdf.extract(document.to_bytes(), {"workers": 2}).article == organize(document)


def test_blanks_stay_in_their_sentence():
    document, page = one_page()
    x = 72
    for words in ("We pick", "crates by"):
        x = page.text(x, 200, words) + 60
        page.line(x - 60, 201.2, x, 201.2)
    page.text(x, 200, ", or later.")
    page.text(72, 240, "Signed:")
    page.line(140, 241, 300, 241)
    assert text_of(document) == "We pick ____ crates by ____, or later.\n\nSigned: ____"


def test_bars_borders_and_ornaments_are_no_blanks():
    document, page = one_page()
    page.line(page.text(72, 150, "Harvest", font=BOLD) + 4, 150, 540, 150)
    x = page.text(72, 200, "The share is") + 3
    page.line(x, 197.5, x + 20, 197.5)
    page.text(72, 250, "Picker:")
    page.line(70, 253, 120, 253)
    page.line(120, 253, 300, 253)
    page.text(72, 300, "Crates:")
    page.rect((110, 288, 300, 302))
    assert "_" not in text_of(document)


@pytest.mark.parametrize(("drop", "expected"), [(-0.2, "row3_1 and _old"), (-2.5, "row3 1 and old")])
def test_a_short_rule_on_the_baseline_is_an_underscore(drop, expected):
    document, page = one_page()
    x = 72
    for words in ("row3", "1 and "):
        x = page.text(x, 200, words) + 3.6
        page.line(x - 3, 200 + drop, x, 200 + drop, width=0.4)
    page.text(x, 200, "old")
    assert text_of(document) == expected


def test_a_root_sign_drawn_with_its_number_is_no_tick():
    document, page = one_page()
    x = page.text(72, 200, "The side is")
    draw(page, x + 4, 200, f"{TICK} 9 7 m 13 7 l 9 1 l 13 1 l S")
    assert text_of(document) == "The side is"


def test_an_underlined_space_is_no_underscore():
    document, page = one_page()
    page.text(72, 200, "ripe pears")
    x = 72 + width_of("ripe")
    page.line(x, 201.2, x + width_of(" "), 201.2)
    assert text_of(document) == "ripe pears"


@pytest.mark.parametrize("path", [f"{CROSS} -5 5 m 15 5 l S", f"{BOX} 3 3 m 5 7 l 7 3 l S"])
def test_a_lone_icon_or_the_sample_of_a_plotted_line_is_no_sign(path):
    document, page = one_page()
    draw(page, 72, 200, path)
    page.text(92, 200, "Late pears")
    assert text_of(document) == "Late pears"


@pytest.mark.parametrize("charted", [True, False])
def test_coloured_squares_are_bullets_unless_a_chart_has_their_colours(charted):
    document, page = one_page()
    for row, (colour, label) in enumerate((((1, 0, 0), "Pears"), ((0, 0, 1), "Plums"))):
        page.rect((72, 194 + 16 * row, 77, 199 + 16 * row), fill=colour)
        page.text(84, 200 + 16 * row, label)
        if charted:
            page.rect((300 + 50 * row, 300, 330 + 50 * row, 400), fill=colour)
    assert [item.marker for item in found(organize(document), ListItem)] == ([] if charted else ["•", "•"])


def test_a_drawn_underscore_is_not_underlined_by_its_own_rule():
    document, page = one_page()
    x = page.text(72, 200, "row") + 0.6
    page.line(x, 200, x + 3, 200, width=0.4)
    page.text(x + 3, 200, "count")
    (block,) = organize(document).blocks
    assert [(run.text, run.underline) for run in block.runs] == [("row_count", False)]
