import numpy as np
import pikepdf
import pytest
import typst
from engine_kit import edited, first_page, form, helvetica_block, set_by_glyph, set_type3, style_of, text_of
from pdfs import Document, width_of
from pikepdf import Dictionary, Name, String

from afpdf import extract_in_process
from afpdf.engine.fonts.typefaces import traits_of
from afpdf.engine.pdfium.native import distinct_rows
from afpdf.model.evidence import GlyphFlag


def test_boxes_span_the_advance_even_where_the_ink_overhangs():
    doc = Document()
    doc.page().text(72, 100, "of jam", size=20, font="Times-Italic")
    page = first_page(doc)
    columns = page.glyphs.columns()

    assert text_of(page) == "of jam"
    assert columns.boxes[1, 2] == pytest.approx(72 + width_of("of", 20, "Times-Italic"), abs=0.05)
    assert columns.boxes[2, 0] == pytest.approx(72 + width_of("of ", 20, "Times-Italic"), abs=0.05)
    assert set(columns.baselines.tolist()) == {100}


def test_size_and_place_follow_the_text_matrix_and_nested_forms():
    doc = Document()
    page = doc.page()
    font = page.font()
    inner = form(doc, f"BT {font} 1 Tf 6 0 0 6 10 10 Tm (A) Tj ET", Dictionary(Font=page.obj.Resources.Font))
    outer = form(doc, "1 0 0 1 5 0 cm /I Do", Dictionary(XObject=Dictionary(I=inner)), Matrix=[2, 0, 0, 2, 0, 0])
    page.raw(f"1 0 0 1 100 500 cm {page.resource('XObject', outer)} Do")
    seen = first_page(doc)

    assert seen.styles[0].size_pt == 12
    assert (seen.glyphs.columns().boxes[0, 0], seen.glyphs.columns().baselines[0]) == pytest.approx((130, 272))


@pytest.mark.parametrize(
    ("rotate", "size", "baseline"),
    [(0, (500, 700), 58), (90, (700, 500), 642), (180, (500, 700), 642), (270, (700, 500), 58)],
)
@pytest.mark.parametrize("unit", [1, 2])
def test_crop_rotation_and_user_unit_apply(rotate, size, baseline, unit):
    doc = Document()
    doc.page(Rotate=rotate, CropBox=[50, 50, 550, 750], UserUnit=unit).text(72, 100, "Pear")
    page = first_page(doc.to_bytes(object_stream_mode=pikepdf.ObjectStreamMode.generate))

    assert (page.width_pt, page.height_pt) == (size[0] * unit, size[1] * unit)
    assert (page.styles[0].angle, page.styles[0].size_pt) == (rotate, 10 * unit)
    assert page.glyphs.columns().baselines[0] == pytest.approx(baseline * unit)


@pytest.mark.parametrize(("unit", "size"), [(0.001, 10), (1, 0.01), (0.01, 1)])
def test_a_type_3_font_has_its_true_size_whatever_its_units(unit, size):
    doc = Document()
    set_type3(doc.page(), b"Held", {ord(c): (c, helvetica_block(c)) for c in "Held"}, unit=unit, size=size)

    assert first_page(doc).styles[0].size_pt == pytest.approx(10, rel=0.06)


def test_vertical_writing_runs_down_its_column():
    doc = Document()
    page = doc.page()
    system = Dictionary(Registry=String("Adobe"), Ordering=String("Japan1"), Supplement=2)
    inner = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType0, BaseFont=Name.Mincho, CIDSystemInfo=system)
    font = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name.Mincho, DescendantFonts=[inner])
    font.Encoding = Name("/UniJIS-UCS2-V")
    codes = "梨の木".encode("utf-16-be").hex()
    page.raw(f"BT {page.resource('Font', font)} 1 Tf 20 0 0 20 300 692 Tm <{codes}> Tj ET")
    seen = first_page(doc)

    assert (seen.glyphs.text, seen.styles[0].vertical, seen.styles[0].angle) == ("梨の木", True, 90)
    assert seen.glyphs.columns().boxes[1].tolist() == pytest.approx([290, 120, 310, 140], abs=0.1)
    assert set(seen.glyphs.columns().baselines.tolist()) == {300}


def test_text_holds_letters_and_no_control_characters():
    doc = Document()
    doc.page().unicode_text(72, 100, "oﬃce 𝒜 \x01 x\u200by")
    page = first_page(doc)

    assert page.glyphs.text.startswith("office𝒜")
    assert page.glyphs.text.endswith("xy")
    assert page.glyphs.text.isprintable()


@pytest.mark.parametrize("hyphen", ["-", "\xad"])
def test_a_line_end_hyphen_keeps_its_kind(hyphen):
    doc = Document()
    page = doc.page()
    page.unicode_text(72, 100, f"well-kept or{hyphen}")
    page.unicode_text(72, 112, "chard and or\xad")
    page.unicode_text(72, 124, "chid")
    seen = first_page(doc)

    assert seen.glyphs.text == f"well-keptor{hyphen}chardandor\xadchid"
    assert sorted(set(seen.glyphs.columns().baselines.tolist())) == [100, 112, 124]


def test_a_soft_hyphen_that_shows_inside_a_line_is_a_hyphen():
    doc = Document()
    doc.page().unicode_text(72, 100, "well\xadkept")

    assert first_page(doc).glyphs.text == "well-kept"


@pytest.mark.parametrize("line", ["אב (גד) הו", "(אב)", "אב (xy) הו", "ab (גד) cd", "(ab) (גד)", "ab (12) «גד» [1] x"])
def test_brackets_are_as_the_pdf_maps_them(line):
    doc = Document()
    doc.page().unicode_text(72, 100, line)
    glyphs = first_page(doc).glyphs

    assert "".join(glyphs.text[at] for at in glyphs.columns().boxes[:, 0].argsort()) == line.replace(" ", "")


@pytest.mark.parametrize(("glyph", "letters"), [("لا", "لا"), ("ﻻ", "لا"), ("لم", "لم"), ("مج", "مج"), ("ﷲ", "الله")])
def test_the_letters_of_an_arabic_ligature_are_in_logical_order(glyph, letters):
    doc = Document()
    doc.page().unicode_text(72, 100, ["ﺐ", glyph, "ت"])

    assert first_page(doc).glyphs.text == f"ت{letters}ب"


def test_actual_text_reads_once_and_spans_what_it_replaces():
    doc = Document()
    page = doc.page()
    with page.marked("Span", "<</ActualText (ck)>>"):
        page.text(72, 100, "k")
        page.text(90, 100, "k")
    page.text(80, 100, "e")
    glyphs = first_page(doc).glyphs

    assert glyphs.text == "cke"
    assert glyphs.columns().boxes[1, 2] == pytest.approx(95, abs=0.2)


def test_actual_text_on_a_drawing_is_text_unless_it_describes_a_figure():
    doc = Document()
    page = doc.page()
    with page.marked("Span", "<</ActualText (P)>>"):
        page.rect((72, 80, 92, 110), fill=(1, 0, 0))
    page.text(94, 90, "ears")
    with page.marked("Figure", "<</ActualText (A chart of the yield of pears by year)>>"):
        page.rect((72, 200, 172, 280), fill=(1, 0, 0))
    glyphs = first_page(doc).glyphs

    assert (glyphs.text, glyphs.columns().boxes[-1].tolist()) == ("earsP", [72, 80, 92, 110])


def test_artifacts_are_flagged():
    doc = Document()
    page = doc.page()
    with page.marked("Artifact"):
        page.text(72, 40, "Header")
    with page.marked("ArtifactOfAnotherKind"):
        page.text(72, 100, "Body")

    assert text_of(first_page(doc), GlyphFlag.ARTIFACT) == "Header"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *[(name, "b") for name in ("Serif-B", "AdvOT12ab34.B+20", "Grotesk-Bd", "Roman-Medi", "Sans-Semibold")],
        *[(name, "b") for name in ("CMBX10", "SFBX1200", "Gothic-W6")],
        *[(name, "bi") for name in ("Serif-BI", "Sans,BoldItalic", "CMBXTI10", "Grotesk-BdIt")],
        *[(name, "i") for name in ("CMTI10", "CMMI8", "Book-It", "Sans-Oblique")],
        *[(name, "m") for name in ("CMTT9", "Courier", "SomeSansMono")],
        *[(name, "") for name in ("Sans-SemiCn", "AdvP7B6C", "BNazanin", "Gothic-W3", "MonotypeGarden", "Digitals")],
        *[(name, "") for name in ("KaiTi", "KaiTi_GB2312", "SongTi")],
    ],
)
def test_traits_in_a_font_name(name, expected):
    assert "".join(letter for letter, has in zip("bim", traits_of(name), strict=True) if has) == expected


def test_fonts_whose_names_say_nothing_are_measured():
    def anonymise(dictionary):
        for key in ("/BaseFont", "/FontName"):
            if key in dictionary:
                dictionary[key] = Name("/F1")
        if "/FontName" in dictionary:
            dictionary.Flags, dictionary.ItalicAngle, dictionary.StemV = 4, 0, 80

    source = b"plain hill *bolden hill* _slanting hill_ *_heavier hill nil_* `typed in mill`"
    page = first_page(edited(typst.compile(source, ignore_system_fonts=True), anonymise))
    styles = [style_of(page, word) for word in ("plain", "bolden", "slanting", "heavier", "typed")]

    assert [style.bold for style in styles] == [False, True, False, True, False]
    assert [style.italic for style in styles] == [False, False, True, True, False]
    assert [style.monospace for style in styles] == [False, False, False, False, True]


def test_stroked_text_is_bold_and_sheared_text_italic():
    doc = Document()
    page = doc.page()
    page.text(72, 100, "stroked", mode=2)
    page.raw(f"BT {page.font()} 10 Tf 1 0 0.3 1 72 600 Tm (sheared) Tj ET")
    seen = first_page(doc)

    assert (style_of(seen, "stroked").bold, style_of(seen, "stroked").italic) == (True, False)
    assert (style_of(seen, "sheared").italic, style_of(seen, "sheared").size_pt) == (True, 10)


@pytest.mark.parametrize(("second_color", "bold"), [((0, 0, 0), True), ((1, 0, 0), False)])
def test_double_printing_reads_once_and_is_bold_unless_it_is_a_shadow(second_color, bold):
    doc = Document()
    page = doc.page()
    page.text(72, 100, "Harvest")
    page.text(72.3, 100, "Harvest", color=second_color)
    page.text(72, 120, "plain")
    seen = first_page(doc)

    assert seen.glyphs.text == "Harvestplain"
    assert (style_of(seen, "Harvest").bold, style_of(seen, "plain").bold) == (bold, False)


@pytest.mark.parametrize(("glyph", "letters"), [("-\xad\u2010", "-"), ("\xad\u2010", "-"), ("--", "--")])
def test_a_glyph_that_is_mapped_to_every_kind_of_hyphen_is_one(glyph, letters):
    doc = Document()
    doc.page().unicode_text(72, 100, ["a", glyph, "b"])

    assert first_page(doc).glyphs.text == f"a{letters}b"


@pytest.mark.parametrize(
    ("name", "stems", "bold"),
    [("F1", (115, 160), [False, True]), ("F1", (80, 115), [False, True]), ("Sans-Bold", (115, 160), [True, True])],
)
def test_weight_is_relative_to_the_body_where_names_say_nothing(name, stems, bold):
    doc = Document()
    page = doc.page()
    for y, text, font, stem in zip((300, 400), ("lin" * 20, "nil"), (name, "F2"), stems, strict=True):
        blocks = dict.fromkeys("lin", (50, 0, 50 + stem, 700))
        set_by_glyph(page, text, "lin", y=y, name=font, blocks=blocks, claims={c: c for c in "lin"})
    blocks = extract_in_process(doc.to_bytes()).article.blocks

    assert [run.bold for block in blocks for run in block.runs if run.text.strip()] == bold


@pytest.mark.parametrize("count", [0, 1, 7, 5000])
def test_distinct_rows_are_the_first_of_each_key_though_keys_share_slots(count):
    generator = np.random.default_rng(1)
    keys = generator.choice(generator.integers(-(2**62), 2**62, count // 2 + 1), count)
    firsts, places = distinct_rows(keys)

    assert firsts.tolist() == sorted(np.unique(keys, return_index=True)[1].tolist())
    assert keys[firsts][places].tolist() == keys.tolist()
