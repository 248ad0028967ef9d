import pytest
from engine_kit import PROSE, codes_of, first_page, form, text_of
from pdfs import BLACK, WHITE, Document
from pikepdf import Dictionary, Name, String
from PIL import Image, ImageDraw

from afpdf.model.evidence import GlyphFlag

AREA = (60, 185, 200, 210)
NAVY = (0, 0, 0.4)


def subject(page, **look):
    page.text(72, 200, "Subject", **look)


def with_state(page, **state):
    page.raw(f"{page.resource('ExtGState', Dictionary(**state))} gs")


def layer(page, name, *, on):
    pdf = page.document.pdf
    group = pdf.make_indirect(Dictionary(Type=Name.OCG, Name=String(name)))
    if "/OCProperties" not in pdf.Root:
        pdf.Root.OCProperties = Dictionary(OCGs=[], D=Dictionary(OFF=[]))
    pdf.Root.OCProperties.OCGs.append(group)
    if not on:
        pdf.Root.OCProperties.D.OFF.append(group)
    return group


def clipped(page):
    with page.clipped((300, 300, 400, 400)):
        subject(page)


def outside_its_form(page):
    shown = form(page.document, f"BT {page.font()} 10 Tf 72 592 Td (Subject) Tj ET", page.obj.Resources)
    shown.BBox = [300, 300, 400, 400]
    page.raw(f"{page.resource('XObject', shown)} Do")


def on_layer(page, on=False):
    with page.marked("OC", page.resource("Properties", layer(page, "Notes", on=on))):
        subject(page)


def in_form_on_layer(page):
    shown = form(page.document, f"BT {page.font()} 10 Tf 72 592 Td (Subject) Tj ET", page.obj.Resources)
    shown.OC = layer(page, "Notes", on=False)
    page.raw(f"{page.resource('XObject', shown)} Do")


def beside_a_layer_that_is_off(page):
    layer(page, "Drafts", on=False)
    on_layer(page, on=True)


def clipped_then_shown(page):
    clipped(page)
    subject(page)


def lettering_with_a_fill_through_it(page):
    page.raw(f"q BT {page.font()} 10 Tf 7 Tr 72 592 Td (Subject) Tj ET")
    page.rect(AREA, fill=NAVY)
    page.raw("Q")


def drawn_as_outlines(page):
    page.raw("72 592 m 80 600 95 600 105 592 c 105 599 l 72 599 l f")
    subject(page, mode=3)


def under_rule(page, *, on, beside_its_opposite=False, **rule):
    group = layer(page, "Notes", on=on)
    entries = {"VE": [Name.Not, group]} if not rule else {"OCGs": [group], **rule}
    if beside_its_opposite:
        page.resource("Properties", Dictionary(Type=Name.OCMD, VE=[Name.And, group]))
    with page.marked("OC", page.resource("Properties", Dictionary(Type=Name.OCMD, **entries))):
        subject(page)


def annotated(subtype, box=AREA, **entries):
    x0, y0, x1, y1 = box
    quad = [x0, 792 - y0, x1, 792 - y0, x0, 792 - y1, x1, 792 - y1]
    marks = {"QuadPoints": quad} if subtype in ("Highlight", "Redact") else {}
    return lambda page: page.annotation(box, subtype, **marks, **entries)


def highlight(corners, colour=BLACK, box=AREA, **entries):
    return lambda page: page.annotation(box, "Highlight", C=colour, QuadPoints=corners, **entries)


ZIGZAG, ROUND = [60, 607, 200, 607, 60, 582, 200, 582], [60, 582, 200, 582, 200, 607, 60, 607]


def in_a_triangle(corners):
    return [lambda page: page.raw(f"q {corners} h W n"), subject, lambda page: page.raw("Q")]


PEN = {"InkList": [[65, 595, 190, 595]], "C": BLACK}

HIDING = {
    "black square": (GlyphFlag.COVERED, [subject, annotated("Square", IC=BLACK)]),
    "white square": (GlyphFlag.COVERED, [subject, annotated("Square", IC=WHITE)]),
    "black highlight": (GlyphFlag.COVERED, [subject, annotated("Highlight", C=BLACK)]),
    "highlight in printer's black": (GlyphFlag.COVERED, [subject, highlight(ZIGZAG, (0, 0, 0, 1))]),
    "black highlight outside its box": (GlyphFlag.COVERED, [subject, highlight(ZIGZAG, box=(0, 0, 0, 0))]),
    "black highlight with its corners in turn": (GlyphFlag.COVERED, [subject, highlight(ROUND)]),
    "black highlight with no corners": (GlyphFlag.COVERED, [subject, highlight([])]),
    "marker pen": (GlyphFlag.COVERED, [subject, annotated("Ink", BS=Dictionary(W=16), **PEN)]),
    "marked for redaction": (GlyphFlag.COVERED, [subject, annotated("Redact")]),
    "bar that misses a tail": (GlyphFlag.COVERED, [subject, lambda page: page.rect((60, 190, 200, 200.7), fill=BLACK)]),
    "rule all off": (GlyphFlag.LAYER_OFF, [lambda page: under_rule(page, on=True, P=Name.AllOff)]),
    "rule any on": (GlyphFlag.LAYER_OFF, [lambda page: under_rule(page, on=False, P=Name.AnyOn)]),
    "expression": (GlyphFlag.LAYER_OFF, [lambda page: under_rule(page, on=True)]),
    "one of two expressions": (GlyphFlag.LAYER_OFF, [lambda p: under_rule(p, on=True, beside_its_opposite=True)]),
    "tiny": (GlyphFlag.TINY, [lambda page: subject(page, size=1)]),
    "in the box of a clip": (GlyphFlag.CLIPPED, in_a_triangle("50 500 m 300 500 l 300 620 l")),
    "black on a black image": (GlyphFlag.BLENDED, [lambda page: page.image(AREA, Image.new("L", (4, 4), 2)), subject]),
    "clip": (GlyphFlag.CLIPPED, [clipped]),
    "form box": (GlyphFlag.CLIPPED, [outside_its_form]),
    "off the page": (GlyphFlag.OFF_PAGE, [lambda page: page.text(-200, 200, "Subject")]),
    "render mode": (GlyphFlag.INVISIBLE, [lambda page: subject(page, mode=3)]),
    "no opacity": (GlyphFlag.INVISIBLE, [lambda page: with_state(page, ca=0), subject]),
    "white on paper": (GlyphFlag.BLENDED, [lambda page: subject(page, color=WHITE)]),
    "nearly white": (GlyphFlag.BLENDED, [lambda page: subject(page, color=(0.99, 0.99, 0.99))]),
    "navy on navy": (GlyphFlag.BLENDED, [lambda page: page.rect(AREA, fill=NAVY), lambda p: subject(p, color=NAVY)]),
    "white on a white image": (
        GlyphFlag.BLENDED,
        [lambda page: page.image(AREA, Image.new("L", (4, 4), 255)), lambda page: subject(page, color=WHITE)],
    ),
    "under a box": (GlyphFlag.COVERED, [subject, lambda page: page.rect(AREA, fill=BLACK)]),
    "under an image": (GlyphFlag.COVERED, [subject, lambda page: page.image(AREA, Image.new("RGB", (4, 4), "red"))]),
    "layer": (GlyphFlag.LAYER_OFF, [on_layer]),
    "form on a layer": (GlyphFlag.LAYER_OFF, [in_form_on_layer]),
}

SHOWING = {
    "in a frame": [subject, annotated("Square", C=BLACK)],
    "under a translucent square": [subject, annotated("Square", IC=BLACK, CA=0.4)],
    "under a square that is not shown": [subject, annotated("Square", IC=BLACK, F=2)],
    "highlighted": [subject, annotated("Highlight", C=(1, 1, 0))],
    "highlighted with the corners in turn": [subject, highlight(ROUND, (1, 1, 0))],
    "under a translucent black highlight": [subject, highlight(ROUND, CA=0.3)],
    "under a thin pen": [subject, annotated("Ink", BS=Dictionary(W=1), **PEN)],
    "rule that shows": [lambda page: under_rule(page, on=False, P=Name.AllOff)],
    "expression that shows": [lambda page: under_rule(page, on=False, beside_its_opposite=True)],
    "small print": [lambda page: subject(page, size=3)],
    "inside a clip": in_a_triangle("50 500 m 300 620 l 50 620 l"),
    "black on a grey image": [lambda page: page.image(AREA, Image.new("L", (4, 4), 90)), subject],
    "white on a band": [lambda page: page.rect(AREA, fill=NAVY), lambda page: subject(page, color=WHITE)],
    "white on a photo": [lambda page: page.image(AREA, Image.new("L", (4, 4), 40)), lambda p: subject(p, color=WHITE)],
    "white on a thick line": [lambda page: page.line(60, 197, 200, 197, width=20), lambda p: subject(p, color=WHITE)],
    "white with an outline": [lambda page: subject(page, color=WHITE, mode=2)],
    "pale grey": [lambda page: subject(page, color=(0.93, 0.93, 0.93))],
    "under a translucent box": [subject, lambda page: with_state(page, ca=0.4), lambda p: p.rect(AREA, fill=NAVY)],
    "under a highlight": [subject, lambda p: with_state(p, BM=Name.Multiply), lambda p: p.rect(AREA, fill=(1, 1, 0))],
    "under a clear image": [subject, lambda page: page.image(AREA, Image.new("RGBA", (4, 4), (255, 0, 0, 0)))],
    "in the bounds of a triangle": [subject, lambda page: page.raw("50 500 m 300 500 l 300 620 l f")],
    "on a layer that is on": [beside_a_layer_that_is_off],
    "clipped, then printed again": [clipped_then_shown],
    "covered, then printed again": [subject, lambda page: page.rect(AREA, fill=WHITE), subject],
    "as a clip for a fill": [lettering_with_a_fill_through_it],
    "drawn as outlines": [drawn_as_outlines],
}


def drawn(steps):
    return page_of([lambda page: page.text(72, 100, "Body"), *steps])


def about_text(page):
    return [(found.code, found.count) for found in page.diagnostics if found.code != "annotations"]


@pytest.mark.parametrize(("flag", "steps"), HIDING.values(), ids=HIDING)
def test_hidden_text_is_flagged_and_counted(flag, steps):
    page = drawn(steps)

    assert (text_of(page), text_of(page, flag), page.status) == ("Body", "Subject", "text")
    assert about_text(page) == [("hidden_text", len("Subject"))]


@pytest.mark.parametrize("steps", SHOWING.values(), ids=SHOWING)
def test_visible_text_is_never_flagged(steps):
    page = drawn(steps)

    assert (text_of(page), about_text(page)) == ("BodySubject", [])


def test_only_the_covered_word_of_a_line_is_hidden():
    page = drawn([lambda page: page.text(72, 200, "kept   secret"), lambda p: p.rect((96, 188, 200, 206), fill=BLACK)])

    assert (text_of(page), text_of(page, GlyphFlag.COVERED)) == ("Bodykept", "secret")


def test_black_text_on_a_dark_background_is_hidden_and_white_text_is_not():
    night = Image.new("L", (4, 4), 3)
    page = page_of(
        [lambda p: p.image((0, 0, 612, 792), night), lambda p: p.text(72, 100, "Body", color=WHITE), subject]
    )

    assert (text_of(page), text_of(page, GlyphFlag.BLENDED)) == ("Body", "Subject")


@pytest.mark.parametrize("bar", [lambda page: page.rect(AREA, fill=BLACK), annotated("Square", IC=BLACK)])
def test_a_bar_hides_lettering_that_is_drawn_as_outlines(bar):
    assert text_of(drawn([drawn_as_outlines, bar])) == "Body"


def scan(page):
    page.image((0, 0, 612, 792), Image.effect_noise((60, 80), 60))


@pytest.mark.parametrize(
    "steps",
    [[scan, lambda page: page.text(72, 200, PROSE, mode=3)], [lambda page: page.text(72, 200, PROSE), scan]],
    ids=["invisible", "behind the image"],
)
def test_the_ocr_layer_of_a_scan_is_its_text(steps):
    doc = Document()
    page = doc.page()
    for step in steps:
        step(page)
    page.text(400, 780, "Archive stamp 000123")
    seen = first_page(doc)

    assert (seen.status, codes_of(seen)) == ("text_over_scan", ["ocr_layer"])
    assert text_of(seen).startswith(PROSE)


def test_invisible_text_on_a_page_with_real_text_is_no_ocr_layer():
    page = drawn([scan, lambda page: page.text(72, 300, PROSE), lambda p: p.text(72, 400, PROSE.upper(), mode=3)])

    assert (page.status, text_of(page, GlyphFlag.INVISIBLE)) == ("text", PROSE.upper())


def printed(box=(0, 0, 612, 792), *, lines=30, paper=235, ink=20, bar=None):
    """A step that places a picture of lines of text, the first with its baseline at 200 pt."""
    image = Image.new("L", (1224, 1584), paper)
    pen = ImageDraw.Draw(image)
    for line in range(lines):
        pen.text((144, 400 + 28 * line), PROSE, fill=ink, font_size=20, anchor="ls")
    if bar:
        pen.rectangle([2 * side for side in bar], fill=10)
    return lambda page: page.image(box, image)


def page_of(steps):
    doc = Document()
    page = doc.page()
    for step in steps:
        step(page)
    return first_page(doc)


QUINCE = (99, 190, 130, 204)


@pytest.mark.parametrize(
    ("steps", "hidden"),
    [
        ([printed(), lambda page: page.rect(QUINCE, fill=BLACK)], "quince"),
        ([printed(), lambda page: page.rect(QUINCE, fill=WHITE)], "quince"),
        ([printed(), annotated("Square", QUINCE, IC=BLACK)], "quince"),
        ([printed(), annotated("Redact", QUINCE)], "quince"),
        ([printed(bar=QUINCE)], "quince"),
        ([printed(), annotated("Highlight", QUINCE, C=(1, 1, 0))], ""),
        ([printed(paper=20, ink=235)], ""),
    ],
    ids=["bar", "white-out", "annotation", "redaction", "in the pixels", "highlight", "white on black"],
)
def test_a_bar_on_a_scan_hides_the_words_of_its_ocr_layer(steps, hidden):
    page = page_of([*steps, lambda page: page.text(72, 200, PROSE, mode=3)])

    assert (page.status, text_of(page, GlyphFlag.HIDDEN)) == ("text_over_scan", hidden)


def test_a_stamp_does_not_displace_a_short_ocr_layer():
    page = page_of([printed(lines=3), lambda p: p.text(72, 200, PROSE, mode=3), lambda p: p.text(250, 400, "RECEIVED")])

    assert (page.status, text_of(page)) == ("text_over_scan", PROSE + "RECEIVED")


def outlines(page, widths=13):
    for x in range(72, 540, 12):
        for y in range(100, 700, 60):
            page.raw(f"{x} {y} m {x + 1} {y + 8} {x + 3} {y + 8} {x + 4 + x % widths / 3} {y} c f")


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ([], "blank"),
        ([lambda page: subject(page, color=WHITE)], "blank"),
        ([scan], "scanned"),
        ([scan, lambda page: page.text(400, 780, "000123")], "scanned"),
        ([scan, subject], "text"),
        ([printed(), subject], "scanned"),
        ([printed(), lambda page: page.text(100, 600, "COPY", size=150, angle=45)], "scanned"),
        ([printed(), lambda page: page.paragraph(72, 100, PROSE * 3)], "scanned"),
        ([printed(lines=1), lambda page: page.paragraph(72, 100, PROSE * 3)], "text"),
        ([printed(lines=0), subject], "text"),
        ([printed((30, 40, 580, 640)), lambda page: page.text(72, 670, "Figure 1. A letter.")], "text"),
        ([outlines, lambda page: page.text(300, 770, "5")], "scanned"),
        ([outlines, subject], "scanned"),
        ([outlines, lambda page: page.text(72, 705, "Figure 1. A letter.")], "text"),
        ([lambda page: outlines(page, widths=1), subject], "text"),
    ],
)
def test_statuses(steps, status):
    assert page_of(steps).status == status
