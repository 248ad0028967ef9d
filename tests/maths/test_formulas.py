"""What becomes a formula, and how each kind is spelled."""

import pytest
from maths_kit import PROSE, displays, inlines, read

from afpdf.model.article import Cell, Formula, Heading, Paragraph, Table, walk


@pytest.mark.parametrize(
    ("source", "latex", "text"),
    [
        ('"softmax"(frac(Q K^T, sqrt(d_k))) V', r"\mathrm{softmax}\left( \frac{QK^{T}}{\sqrt{d_{k}}} \right)V", None),
        ("y = sqrt(x) z", r"y = \sqrt{x}z", "y = √x z"),
        ("y = 1/T", r"y = \frac{1}{T}", "y = 1/T"),
        ("y = (a + b)/2 x", r"y = \frac{a + b}{2}x", "y = ((a + b)/2)x"),
        ("x_i^2 + e^(-k t)", r"x_{i}^{2} + e^{-kt}", "xᵢ² + e⁻ᵏᵗ"),
        ("lim_(n -> oo) a_n = 0", r"\lim_{n \to \infty}a_{n} = 0", "lim_(n→∞) aₙ = 0"),
        ("binom(n, k) in bb(N)", r"\binom{n}{k} \in \mathbb{N}", "binom(n, k) ∈ ℕ"),
        ("underbrace(a + b + c, n) = 1", r"\underbrace{a + b + c}_{n} = 1", "(a + b + c)ₙ = 1"),
        ("abs(a/b) < norm(x)", r"\left| \frac{a}{b} \right| < \|x\|", "|a/b| < ∥x∥"),
        ("f'(x) in.not A", r"f'(x) \notin A", "f′(x) ∉ A"),
        (
            'f = cases(1 quad & "if" x > 0, 0 & "otherwise")',
            r"f = \begin{cases} 1 & \text{if }x > 0 \\ 0 & \mathrm{otherwise} \end{cases}",
            "f = {1, if x > 0; 0, otherwise}",
        ),
        (r"a &= b + c \ &<= 2 d", r"\begin{aligned} a &= b + c \\ &\leq 2d \end{aligned}", "a = b + c ≤ 2d"),
    ],
)
def test_a_display_is_spelled_as_latex_and_on_one_line(source, latex, text):
    before, formula, after = read(f"{PROSE} $ {source} $ {PROSE}").blocks
    assert (before.text, formula.latex, after.text) == (PROSE, latex, PROSE)
    assert text is None or formula.text == text


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_number_is_kept_apart_on_either_side(side):
    rule = f'#set math.equation(numbering: "(1)", number-align: {side})\n'
    article = read(f"{rule}{PROSE} $ a = b/2 $ $ c = d^2 $ {PROSE}")
    found = [(block.latex, block.number, block.text) for block in article.blocks if isinstance(block, Formula)]
    assert found == [(r"a = \frac{b}{2}", "(1)", "a = b/2 (1)"), ("c = d^{2}", "(2)", "c = d² (2)")]


def test_a_tall_inline_symbol_stays_out_of_the_line_above():
    (paragraph,) = read(f"{PROSE} {PROSE} that $1/sqrt(d_k)$ is small. {PROSE}.").blocks
    assert paragraph.text == f"{PROSE} {PROSE} that 1/√dₖ is small. {PROSE}."
    assert [(run.latex, run.printed) for run in paragraph.runs if run.latex] == [(r"\frac{1}{\sqrt{d_{k}}}", "1√𝑑𝑘")]


def test_a_formula_is_whole_across_a_line_break():
    terms = " + ".join(f"x_{index}" for index in range(10))
    article = read(f"{PROSE} $y = {terms}$ at the gate.")
    assert inlines(article) == ["y = " + " + ".join(f"x_{{{index}}}" for index in range(10))]


def test_formulas_are_found_in_headings_items_and_cells():
    table = "#table(columns: 2, [Rule], [Cost], [Slow], $n^2/2$, [Fast], $n log n$)"
    article = read(f"= Bounds on $L^p$ norms\n{PROSE}.\n\n- First $a < b$ holds\n- Then $b < c$ holds\n\n{table}")
    assert inlines(article) == ["L^{p}", "a < b", "b < c", r"\frac{n^{2}}{2}", r"n\log n"]
    assert [block.text for block in article.blocks if isinstance(block, Heading)] in ([], ["Bounds on Lᵖ norms"])
    assert [cell.text for cell in walk(article.blocks) if isinstance(cell, Cell)][-3:] == ["n²/2", "Fast", "n log n"]


def test_words_units_numbers_and_marks_stay_text():
    text = "_Pyrus communis_ and _P. nivalis_ cover 10#super[4] m#super[2] at 25 °C (5 ± 2 μm) [12], for \\$5"
    assert inlines(read(f"{PROSE} $x + y$. {text}. {PROSE}.")) == ["x + y"]


def test_the_punctuation_and_brackets_of_the_sentence_stay_outside():
    article = read(f"{PROSE} (see $x_1$), the $k$-th row, and $f(x)$, $g(x)$.")
    assert inlines(article) == ["x_{1}", "k", "f(x)", "g(x)"]


def test_the_word_after_the_mark_of_a_note_stays_prose():
    assert inlines(read(f"{PROSE} $x + 1$.#footnote[See $y_j$ here.] {PROSE}.")) == ["x + 1", "y_{j}"]


def test_a_centred_statement_may_be_mostly_words():
    (latex,) = displays(read(f'{PROSE} {PROSE} $ "for all" x in X "there is some" y $ {PROSE} {PROSE}.'))
    assert latex == r"\text{for all }x \in X\text{ there is some }y"


def test_numbered_equations_are_no_table():
    rows = "".join(f"$ {name}_1 = {name}_2 + {index} $" for index, name in enumerate("abcde"))
    article = read(f'#set math.equation(numbering: "(1)")\n{PROSE} {rows} {PROSE}')
    assert len(displays(article)) == 5
    assert not any(isinstance(block, Table) for block in article.blocks)


def test_a_display_at_the_foot_of_a_page_is_no_footer():
    pages = [f"{PROSE} {word}. #v(1fr) $ y = {word}_1 + x $" for word in "abc"]
    assert len(displays(read("#pagebreak()".join(pages)))) == 3


def test_the_switch_leaves_the_glyphs_as_text():
    article = read(f"{PROSE} $x_1$ and $ y = x^2 $ {PROSE}", formulas=False)
    assert inlines(article) == displays(article) == []
    assert all(isinstance(block, Paragraph) for block in article.blocks)


def test_a_sentence_that_stands_alone_is_no_display():
    sentence = "And then we let $sum_(i=1)^n x_i y_i + a b c$ be the sum and $f(x, y) + g(x, y, z)$ be its bound."
    article = read(f"{PROSE} {PROSE} $ y = x^2 $ #align(center)[{sentence}] {PROSE} {PROSE}.")
    assert displays(article) == ["y = x^{2}"]


def test_a_sentence_that_is_tagged_as_a_formula_is_a_display():
    words = "The share of the fruit that is fit to be sold at the gate"
    source = f'$ #text(font: "Libertinus Serif")[{words}] quad s = a/b $'
    (latex,) = displays(read(f"{PROSE} {PROSE} {source} {PROSE}."))
    assert words in latex
