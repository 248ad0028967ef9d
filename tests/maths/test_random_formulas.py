"""Random formula trees are typeset, and must come back as the same trees."""

import random
import re

import pytest
from maths_kit import PROSE, displays, inlines, read

LETTERS = [*zip("abcdkmnpxyzABFP", "abcdkmnpxyzABFP", strict=True)]
LETTERS += [("alpha", r"\alpha"), ("lambda", r"\lambda"), ("Omega", r"\Omega")]
STYLED = [("bb(R)", r"\mathbb{R}"), ("cal(L)", r"\mathcal{L}"), ("frak(g)", r"\mathfrak{g}")]
STYLED += [("bold(v)", r"\boldsymbol{v}"), ("2", "2"), ("17", "17")]
SIGNS = [("+", "+"), ("-", "-"), ("=", "="), ("<=", r"\leq"), ("times", r"\times"), ("!=", r"\neq"), ("in", r"\in")]
ACCENTS = [("hat", r"\hat"), ("tilde", r"\tilde"), ("dot", r"\dot"), ("arrow", r"\vec")]
OPERATORS = [("sum", r"\sum"), ("product", r"\prod"), ("integral", r"\int")]


def fill(source, latex, *parts):
    """A tree is its Typst source and its LaTeX. Each @ stands for a part."""
    for own_source, own_latex in parts:
        source, latex = source.replace("@", own_source, 1), latex.replace("@", own_latex, 1)
    return source, latex


def row(rng, depth):
    tree = term(rng, depth)
    for _ in range(rng.randrange(2)):
        tree = fill("@ @ @", "@ @ @", tree, rng.choice(SIGNS), term(rng, depth))
    return tree


def script(rng, depth):
    if depth and rng.random() < 0.3:
        return fill(*rng.choice([("@^(@)", "@^{@}"), ("@_(@)", "@_{@}")]), rng.choice(LETTERS), rng.choice(LETTERS))
    return row(rng, 0)


def term(rng, depth):
    letter = rng.choice(LETTERS)
    if not depth:
        return rng.choice([letter, letter, rng.choice(STYLED)])

    def inner():
        return row(rng, rng.randrange(depth))

    def small():
        return script(rng, depth - 1)

    return rng.choice(
        [
            lambda: fill("frac(@, @)", r"\frac{@}{@}", inner(), inner()),
            lambda: fill("sqrt(@)", r"\sqrt{@}", inner()),
            lambda: fill("root(@, @)", r"\sqrt[@]{@}", letter, inner()),
            lambda: fill("@^(@)", "@^{@}", letter, small()),
            lambda: fill("@_(@)", "@_{@}", letter, small()),
            lambda: fill("@_(@)^(@)", "@_{@}^{@}", letter, small(), small()),
            lambda: fill("@(@)", "@{@}", rng.choice(ACCENTS), letter),
            lambda: fill("overline(@ + @)", r"\overline{@+@}", letter, term(rng, 0)),
            lambda: fill("(@)^(@)", "(@)^{@}", inner(), small()),
            lambda: fill("@_(@)^(@) @", "@_{@}^{@} @", rng.choice(OPERATORS), row(rng, 0), letter, letter),
            lambda: fill("mat(@, @; @, @)", r"\begin{pmatrix}@&@\\@&@\end{pmatrix}", *(row(rng, 0) for _ in range(4))),
        ]
    )()


def formulas(seed, depth, count=40):
    rng = random.Random(seed)
    return [fill("y = @", "y = @", row(rng, rng.randint(1, depth))) for _ in range(count)]


def shown(latex):
    """Without the spaces, and the sizes of brackets, which the typesetter chooses."""
    return re.sub(r"\s|\\left(?=\()|\\right(?=\))", "", latex)


@pytest.mark.parametrize("seed", range(4))
def test_displayed_trees_come_back(seed):
    trees = formulas(seed, depth=3)
    article = read("\n".join(f"{PROSE} $ {source} $" for source, _ in trees))
    assert list(map(shown, displays(article))) == [shown(latex) for _, latex in trees]


@pytest.mark.parametrize("seed", range(4, 8))
def test_inline_trees_come_back_and_leave_the_prose_whole(seed):
    trees = formulas(seed, depth=2)
    article = read("#set par(leading: 1em)\n" + "\n\n".join(f"{PROSE} ${x}$ at the gate. {PROSE}." for x, _ in trees))
    assert list(map(shown, inlines(article))) == [shown(latex) for _, latex in trees]
    prose = "".join(run.text for block in article.blocks for run in block.runs if not run.latex)
    assert prose == f"{PROSE}  at the gate. {PROSE}." * len(trees)
