"""The names and layouts of TeX's fonts, and evidence that lacks what newer evidence has."""

import random

import numpy as np
import pytest
from conservation import lost_and_invented
from maths_kit import displays, inlines
from pdfs import Document

import afpdf
from afpdf.engine.fonts.recovery.names import text_of_name
from afpdf.model.evidence import Evidence, GlyphColumns, Page, PlacedImage, Shape, TextStyle
from afpdf.model.geometry import Box
from afpdf.model.options import Limits, Processing
from afpdf.organizer.run import build_article

STYLES = [TextStyle(name, size, italic="MI" in name) for size in (10, 7) for name in ("CMR10", "CMMI10", "CMSY10")]
STYLES += [TextStyle("CMEX10", 10), TextStyle("MSBM10", 10)]
ROMAN, ITALIC, SYMBOLS, _, SMALL_ITALIC, _, EXTENSION, BLACKBOARD = range(8)


def organize(pieces, **drawn):
    """Each piece is a text, a style, x and a baseline, and perhaps the top and bottom of its ink."""
    glyphs = []
    for text, style, x, y, *ink in pieces:
        size = STYLES[style].size_pt
        top, bottom = ink or (y - 0.8 * size, y + 0.2 * size)
        lefts = [x + at * size / 2 for at in range(len(text))]
        glyphs += [(ord(c), (x, top, x + size / 2, bottom), y, style, -1, 0) for c, x in zip(text, lefts, strict=True)]
    columns = GlyphColumns(*map(np.array, zip(*[glyph for glyph in glyphs if glyph[0] != ord(" ")], strict=True)))
    evidence = Evidence(1, (Page(1, 612, 792, "text", glyphs=columns.pack(), styles=tuple(STYLES), **drawn),))
    article = build_article(evidence, Processing(), Limits())
    assert lost_and_invented(evidence, article) == ({}, {})
    return article


def in_sentence(*pieces, **drawn):
    return organize([("the pears ripen when", ROMAN, 95, 300), *pieces, ("holds at last", ROMAN, 230, 300)], **drawn)


@pytest.mark.parametrize(
    ("name", "text"),
    [("Acal", "𝒜"), ("Rbbb", "ℝ"), ("nelement", "∉"), ("unionsqdisplay", "⊔"), ("hatwide12", "ˆ"), ("nine", "9")],
)
def test_glyph_names_of_mathematical_fonts(name, text):
    assert text_of_name(name) == text


def test_the_font_gives_the_alphabet_and_overlaid_signs_are_one():
    signs = ("\u0338", SYMBOLS, 208, 300), ("∈", SYMBOLS, 208, 300)
    article = in_sentence(("A", SYMBOLS, 200, 300), *signs, ("R", BLACKBOARD, 216, 300), ("n", SMALL_ITALIC, 221, 296))
    assert inlines(article) == [r"\mathcal{A} \notin \mathbb{R}^{n}"]


@pytest.mark.parametrize("marks", [0, 1020])
def test_a_bar_may_be_a_bitmap_and_follow_the_marks_of_a_chart(marks):
    chart = tuple(
        Shape(Box(100 + at % 60 * 7, 500 + at // 60 * 9, 103 + at % 60 * 7, 500.4 + at // 60 * 9))
        for at in range(marks)
    )
    bar = PlacedImage(0, Box(220, 297.3, 223.5, 297.7), 1, 1)
    fraction = ("a", SMALL_ITALIC, 220, 296), ("b", SMALL_ITALIC, 220, 303.5)
    article = in_sentence(("x", ITALIC, 203, 300), ("=", ROMAN, 211, 300), *fraction, images=(bar,), rules=chart)
    assert inlines(article) == [r"x = \frac{a}{b}"]
    assert marks or len(article.blocks) == 1


@pytest.mark.parametrize(("ink", "found"), [((292.5, 302.5), [r"\sum x_{i}"]), ((), [])])
def test_an_operator_that_hangs_from_its_origin_needs_its_ink(ink, found):
    article = in_sentence(("∑", EXTENSION, 208, 292.5, *ink), ("x", ITALIC, 215, 300), ("i", SMALL_ITALIC, 220, 301.5))
    assert [latex for latex in inlines(article) + displays(article) if "sum" in latex] == found
    assert any(one.code == "formula_uncertain" for one in article.diagnostics) == (not ink)


def test_a_sentence_with_an_equation_number_is_a_display():
    words = "Share of the fruit that is fit to be sold at the gate"
    formula = ("x", ITALIC, 370, 300), ("=", ROMAN, 378, 300), ("y", ITALIC, 386, 300)
    (latex,) = displays(organize([(words, ROMAN, 100, 300), *formula, ("(1)", ROMAN, 480, 300)]))
    assert words in latex


def test_endless_nesting_is_uncertain_and_no_error():
    brackets = [
        (text, EXTENSION, 300 + side * (at + 3) / 2, 300, 285, 310)
        for at in range(400)
        for text, side in (("(", -11), (")", 11))
    ]
    article = organize([("x", ITALIC, 300, 300), *brackets])
    assert "formula_uncertain" in [one.code for one in article.diagnostics]


def test_a_sign_far_taller_than_its_page_keeps_its_glyphs():
    article = in_sentence(("∑", EXTENSION, 205, 300, -1e11, 1e11), ("i", SMALL_ITALIC, 206, 310))
    assert "∑" in article.text()


def test_a_speck_within_a_formula_is_no_bar():
    formula = ("x", ITALIC, 203, 300), ("=", ROMAN, 211, 300), ("y", ITALIC, 219, 300)
    assert inlines(in_sentence(*formula, rules=(Shape(Box(209, 297, 209.8, 297.2)),))) == ["x = y"]


def test_a_rule_whose_box_is_upside_down_is_no_error():
    assert "holds at last" in in_sentence(rules=(Shape(Box(200, 301, 225, 300)),)).text()


def test_endless_scripts_of_scripts_are_uncertain_and_no_error():
    document = Document()
    page, x, y = document.page(4000, 4000), 100, 3800
    for at in range(1200):
        size = 40 * 0.7 ** min(at, 3) * 0.997**at
        x, y = page.unicode_text(x, y, "𝑥", size=size), y - 0.4 * size
    result = afpdf.extract_in_process(document.to_bytes())
    assert lost_and_invented(result.basic, result.article) == ({}, {})
    assert "formula_uncertain" in [one.code for one in result.article.diagnostics]


@pytest.mark.parametrize("seed", range(150))
def test_any_heap_of_symbols_organizes_and_keeps_its_glyphs(seed):
    rng = random.Random(seed)
    texts = [*"xy12=+−(){}[]|∑∫√⎛⎝⎡⎣╰╮╭╯⏟→↦ˆ¯,.:#′\u0338\u20d7\ufffd", "lim", "arg", "max", "the pears", "(3)", "mod"]
    pieces, rules, x, y = [], [], 100, 300
    for _ in range(rng.choice([2, 10, 120])):
        x, y = rng.choice([(x + 5, y)] * 4 + [(x, y), (x + 5, y - 4), (x, y + 7), (x + 20, 300), (100, y + 12)])
        ink = rng.choice([(), (), (), (y - 15, y + 9)])
        pieces.append((rng.choice(texts), rng.randrange(len(STYLES)), x, y, *ink))
        rules += [Shape(Box(x, y - z, x + rng.choice([3, 5, 15]), y - z + 0.4)) for z in (0, 8) if rng.random() < 0.1]
    article = organize(pieces, rules=tuple(rules))
    assert all(block.regions[-1].end == len(block.text) for block in article.blocks if hasattr(block, "runs"))
