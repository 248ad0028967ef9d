import io
import random

import pytest
import typst
from engine_kit import (
    PRINTABLE,
    PROSE,
    block_program,
    codes_of,
    edited,
    first_page,
    helvetica_block,
    set_by_glyph,
    set_type3,
    text_of,
)
from fontTools import agl
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from pdfs import Document
from pikepdf import Dictionary, Name

from afpdf.engine.fonts.recovery.dictionary import program_texts
from afpdf.model.evidence import GlyphFlag

SHUFFLED = "".join(random.Random(1).sample(PRINTABLE, len(PRINTABLE)))
SHIFTED = {character: chr(ord(character) + 3) for character in PRINTABLE[1:-3]} | {" ": " "}


def by_glyph(text, characters, **options):
    doc = Document()
    set_by_glyph(doc.page(), text, characters, **options)
    return first_page(doc)


@pytest.mark.parametrize("table", ["cmap", "post"])
def test_a_font_s_own_tables_stand_in_for_a_missing_map(table):
    page = by_glyph(PROSE, SHUFFLED, keep=[table])

    assert (text_of(page), page.status, page.diagnostics) == (PROSE, "text", ())


def test_a_ligature_is_read_from_the_font_s_substitutions():
    characters = SHUFFLED + "\ue000"
    options = {"blocks": {"\ue000": (20, 0, 600, 700)}, "features": "feature liga { sub c t by uniE000; } liga;"}

    assert by_glyph("fa\ue000", characters, keep=["cmap"], **options).glyphs.text == "fact"


def test_glyphs_in_the_customary_order_need_no_table():
    assert text_of(by_glyph(PROSE, PRINTABLE)) == PROSE


def test_glyphs_in_no_known_order_are_reported_and_not_guessed():
    page = by_glyph(PROSE, SHUFFLED)
    unmapped = page.diagnostics[-1]

    assert (set(page.glyphs.text), page.status) == ({"\ufffd"}, "unreadable_text")
    assert (page.glyphs.columns().flags & GlyphFlag.UNMAPPED).all()
    assert (unmapped.code, unmapped.pages, unmapped.count) == ("unmapped_glyphs", (1,), len(PROSE.replace(" ", "")))
    assert "Blocks" in unmapped.message


def test_a_few_unknown_glyphs_leave_the_page_readable():
    doc = Document()
    page = doc.page()
    page.text(72, 80, PROSE)
    set_by_glyph(page, "ab", SHUFFLED)
    seen = first_page(doc)

    assert (seen.status, codes_of(seen)) == ("text", ["unmapped_glyphs"])


def test_a_wrong_map_is_seen_through():
    assert text_of(by_glyph(PROSE, SHUFFLED, claims=SHIFTED, keep=["cmap"])) == PROSE


@pytest.mark.parametrize("claims", [SHIFTED, {c: chr(0xC0 + ord(c) % 64) for c in PRINTABLE[1:]}])
def test_a_wrong_map_with_nothing_behind_it_is_never_a_success(claims):
    page = by_glyph(PROSE, SHUFFLED, claims=claims)

    assert (set(page.glyphs.text), page.status) == ({"\ufffd"}, "unreadable_text")


@pytest.mark.parametrize(
    "text", ["MKTFLVSPGRHCWDNQ" * 3, "x1=(b*c)/[d+f]; k<-p%q; z^=w|v&m;", "Strc prst skrz krk, vlk zmrzl"]
)
def test_text_that_only_reads_oddly_is_left_alone(text):
    assert text_of(by_glyph(text, SHUFFLED, claims={c: c for c in PRINTABLE})) == text


def test_private_code_points_are_traced_to_their_glyphs():
    claims = {c: c for c in PRINTABLE} | {"q": "\ue001"}

    assert text_of(by_glyph(PROSE, SHUFFLED, claims=claims, keep=["post"])) == PROSE


def test_glyph_names_are_read():
    doc = Document()
    page = doc.page()
    names = [Name("/" + name) for name in ("f_f_i", "T_h", "summationdisplay", "one.oldstyle", "Asmall", "H11021")]
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, FirstChar=1, Widths=[500] * 6)
    font.Encoding = Dictionary(Differences=[1, *names])
    page.raw(f"BT {page.resource('Font', font)} 10 Tf 72 700 Td <41010203040506> Tj ET")

    assert first_page(doc).glyphs.text == "AffiTh∑1a<"


@pytest.mark.parametrize("as_dingbats", [False, True])
def test_bitmap_fonts_named_by_code_are_read_in_their_encoding(as_dingbats):
    doc = Document()
    glyphs = {ord(c): (f"a{ord(c)}", helvetica_block(c)) for c in "Thenstpargow"} | {12: ("a12", (20, 0, 440, 720))}
    claims = {code: agl.toUnicode(f"a{code}", isZapfDingbats=True) for code in glyphs if as_dingbats}
    set_type3(doc.page(), b"The\x0cnestpeargrows", glyphs, claims=claims)

    assert first_page(doc).glyphs.text == "Thefinestpeargrows"


def test_the_bullet_of_a_bitmap_font_of_signs_is_read():
    doc = Document()
    set_type3(doc.page(), [136], {136: ("a136", (110, 140, 390, 420))})

    assert first_page(doc).glyphs.text == "•"


def test_a_true_map_of_a_bitmap_font_keeps_its_dingbats():
    doc = Document()
    set_type3(doc.page(), b"3", {51: ("a51", (40, 0, 700, 700))}, claims={51: "✓"})

    assert first_page(doc).glyphs.text == "✓"


@pytest.mark.parametrize(
    ("font", "private", "expected"),
    [
        ("Symbol", "\uf0b7\uf061\uf0b3", "•α≥"),
        ("Wingdings", "\uf0a7\uf0fc\uf06e", "▪✓■"),
        ("Times-Roman", "\uf761\uf731\uf8eb", "a1⎛"),
    ],
)
def test_private_use_conventions(font, private, expected):
    page = by_glyph("abc", PRINTABLE, name=font, claims=dict(zip("abc", private, strict=True)))

    assert page.glyphs.text == expected


def test_math_operators_named_by_number_are_read():
    doc = Document()
    set_type3(doc.page(), [1, 2], {1: ("C0", (80, 230, 690, 270)), 2: ("C20", (80, -140, 690, 635))})

    assert first_page(doc).glyphs.text == "−≤"


def test_a_few_glyphs_numbered_in_a_larger_font_are_not_guessed_from_their_codes():
    doc = Document()
    set_type3(doc.page(), [18, 25], {18: ("g258", (50, 0, 450, 480)), 25: ("g437", (70, 0, 470, 470))})

    assert first_page(doc).status == "unreadable_text"


def test_math_symbols_that_pose_as_other_glyphs():
    blocks = {"¼": (55, 133, 700, 367), "þ": (55, -80, 700, 583)}

    assert by_glyph("¼þ", "¼þ", blocks=blocks, claims={"¼": "¼", "þ": "þ"}).glyphs.text == "=+"


def test_a_greek_font_s_m_is_mu_and_a_text_font_s_is_not():
    greek = by_glyph("m", "m", blocks={"m": (30, -220, 560, 500)}, claims={"m": "m"})
    latin = by_glyph("m¼þ", "m¼þ", claims={c: c for c in "m¼þ"})

    assert (greek.glyphs.text, latin.glyphs.text) == ("μ", "m¼þ")


def test_ligatures_with_private_code_points_are_read_from_their_shape():
    def make_private(dictionary):
        if "/ToUnicode" in dictionary:
            table = dictionary.ToUnicode.read_bytes()
            for private, letters in ((b"<E001>", b"<00660069>"), (b"<E002>", b"<0066006C>"), (b"<E003>", b"<0068>")):
                assert letters in table
                table = table.replace(b" " + letters, b" " + private)
            dictionary.ToUnicode.write(table)

    source = b'#set text(font: "New Computer Modern"); fine flour, hot'
    page = first_page(edited(typst.compile(source, ignore_system_fonts=True), make_private))

    assert page.glyphs.text == "fineflour,\ufffdot"


def test_a_program_that_cannot_be_unpacked_leaves_the_codes_to_be_guessed():
    doc = Document()
    program = doc.pdf.make_stream(b"not deflated", Filter=Name.FlateDecode)
    font = Dictionary(Subtype=Name.Type0, DescendantFonts=[Dictionary(FontDescriptor=Dictionary(FontFile2=program))])

    assert program_texts(font, thorough=False) == {}


HONEST = {c: c for c in PRINTABLE}


@pytest.mark.parametrize(
    "lies",
    [{"q": "."}, {"y": "“", ",": "T"}, {c: chr(0x3CF + ord(c)) for c in PRINTABLE if c.isalpha()}],
    ids=["one letter", "two", "another script"],
)
def test_glyph_names_overrule_a_map_that_the_ink_belies(lies):
    assert text_of(by_glyph(PROSE, SHUFFLED, claims=HONEST | lies, keep=["post"])) == PROSE


@pytest.mark.parametrize(("glyphs", "claims"), [("αθ≥−", "↵✓\0\0"), ("α", "↵"), ("†", "y")])
def test_mathematical_glyphs_go_by_their_names(glyphs, claims):
    blocks = {"α": (40, -10, 600, 440), "θ": (40, -10, 455, 705), "≥": (80, -137, 694, 636), "†": (56, -216, 387, 705)}
    blocks["−"] = (80, 230, 694, 270)
    page = by_glyph(glyphs, glyphs, blocks=blocks, claims=dict(zip(glyphs, claims, strict=True)), keep=["post"])

    assert page.glyphs.text == glyphs


@pytest.mark.parametrize(("glyphs", "claims"), [("ü", "✓"), ("abc", "жщд"), ("x", "𝑥"), ("❚", "•")])
def test_a_map_stands_where_the_names_may_be_borrowed(glyphs, claims):
    blocks = {"❚": (35, 0, 380, 700)}
    page = by_glyph(glyphs, glyphs, blocks=blocks, claims=dict(zip(glyphs, claims, strict=True)), keep=["post"])

    assert page.glyphs.text == claims


def test_a_truetype_font_with_an_encoding_of_its_own_goes_by_its_names():
    blocks = {"ﬁ": (26, 0, 526, 706), "ﬂ": (26, 0, 526, 706)}
    program = TTFont(io.BytesIO(block_program("ﬁﬂ’a", blocks=blocks, keep=["cmap", "post"])))
    table = CmapSubtable.newSubtable(0)
    table.platformID, table.platEncID, table.language = 1, 0, 0
    table.cmap = dict(zip(b"\x85\x87\x92a", program.getGlyphOrder()[3:], strict=True))
    program["cmap"].tables = [table]
    program.save(saved := io.BytesIO())
    doc = Document()
    page = doc.page()
    font = Dictionary(Type=Name.Font, Subtype=Name.TrueType, BaseFont=Name.Own, FirstChar=0, Widths=[700] * 256)
    font.FontDescriptor = Dictionary(FontName=Name.Own, Flags=4, FontFile2=doc.pdf.make_stream(saved.getvalue()))
    page.raw(f"BT {page.resource('Font', font)} 10 Tf 72 700 Td <85618792> Tj ET")

    assert first_page(doc).glyphs.text == "fiafl’"


def test_subsets_of_one_type_3_face_are_told_apart_by_their_glyphs():
    doc = Document()
    page = doc.page()
    for word in ("the", "wiggly"):
        set_type3(page, word.encode(), {ord(c): (c, helvetica_block(c)) for c in word}, size=len(word) * 4)

    for _, font in page.obj.Resources.Font.items():
        font.Widths = [700] * 256

    assert sorted(first_page(doc).glyphs.text) == sorted("thewiggly")
