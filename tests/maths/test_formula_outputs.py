"""Formulas in each output, those that are uncertain, and text that must not become a command."""

import io
import json
import re
import zipfile

import msgspec
import pytest
from lxml import etree
from markdown_it import MarkdownIt
from maths_kit import PROSE, read, typeset
from mdit_py_plugins.dollarmath import dollarmath_plugin

import afpdf
from afpdf.model.article import Figure, Formula, Run
from afpdf.model.options import DocLang, Options
from afpdf.organizer.maths.latex import latex
from afpdf.organizer.types.formula import Symbol, Words
from afpdf.render.markdown import to_markdown
from afpdf.render.markdown.inline import inline

SOURCE = f'#set math.equation(numbering: "(1)")\n{PROSE} $a < b/2$ for \\$5 and \\$6. $ y = sqrt(x) $ {PROSE}.'
# Two signs printed over each other make one that has no name.
UNKNOWN_SIGN = "plus.o #h(-1em) approx"


def test_markdown_has_dollars_around_formulas_only():
    tokens = MarkdownIt().use(dollarmath_plugin).parse(to_markdown(read(SOURCE)))
    found = [x.content for token in tokens for x in token.children or [token] if x.type.startswith("math")]
    assert found == [r"a < \frac{b}{2}", r"y = \sqrt{x} \tag{1}"]


@pytest.mark.parametrize("styles", [True, False])
def test_doclang_holds_latex(styles):
    archive = afpdf.to_doclang(typeset(SOURCE), options=Options(doclang=DocLang(styles=styles, page_images=False)))
    root = etree.fromstring(zipfile.ZipFile(io.BytesIO(archive)).read("document.xml"))
    found = [text for element in root.iter("{*}formula") if (text := "".join(element.itertext()))]
    assert found == [r"a < \frac{b}{2}"] * styles + [r"y = \sqrt{x} \tag{1}"]
    assert (r"$a < \frac{b}{2}$" in "".join(root.itertext())) != styles


def test_json_has_latex_beside_the_printed_glyphs():
    paragraph, formula, _ = json.loads(msgspec.json.encode(read(SOURCE)))["blocks"]
    assert paragraph["runs"][1] == {"text": "a < b/2", "latex": r"a < \frac{b}{2}", "printed": "𝑎<𝑏2"}
    assert (formula["latex"], formula["runs"][0]) == (r"y = \sqrt{x}", {"text": "y = √x", "printed": "𝑦=√𝑥"})


@pytest.mark.parametrize("source", [f"$ a {UNKNOWN_SIGN} b $", f"$a {UNKNOWN_SIGN} b$"])
def test_an_uncertain_formula_keeps_its_glyphs_and_gets_a_picture(source):
    source = f"{PROSE}. #pagebreak() {PROSE} {source} at the gate."
    article = read(source)
    assert "𝑎" in article.text() and "$" not in to_markdown(article)
    assert not any(block.latex for block in article.blocks if isinstance(block, Formula))
    (picture,) = [block for block in article.blocks if isinstance(block, Figure)]
    assert (picture.role, picture.pages) == ("formula", [2])
    assert [(one.pages, one.count) for one in article.diagnostics if one.code == "formula_uncertain"] == [((2,), 1)]
    archive = afpdf.to_doclang(typeset(source), options=Options(doclang=DocLang(page_images=False)))
    assert (
        sum(name.endswith((".png", ".jpg", ".jpeg")) for name in zipfile.ZipFile(io.BytesIO(archive)).namelist()) == 1
    )


@pytest.mark.parametrize("text", [r"\input{x}", r"}\href{a}{b", "$$ % # & _ ^ ~", "<script>", r"\\"])
@pytest.mark.parametrize("alphabet", ["upright", "italic", "mono"])
def test_document_text_never_becomes_a_command(text, alphabet):
    for nodes in ([Words(text, alphabet)], [Symbol(char, alphabet) for char in text.replace(" ", "")]):
        spelled = latex(nodes)
        commands = set(re.findall(r"\\([A-Za-z]+)", spelled))
        assert commands <= {"text", "textit", "texttt", "mathrm", "mathtt", "backslash", "wedge", "sim"}
        bare = re.sub(r"\\.", "", spelled)
        assert bare.count("{") == bare.count("}") and not set(bare) & set("$%#&_^~")


@pytest.mark.parametrize("stored", ["a$ <img src=x> $b", "[a](https://example.org)", "a\n\n# b", "`a` \\"])
def test_latex_from_a_saved_result_stays_inside_its_dollars(stored):
    line = inline([Run("x", latex=stored), Run("5 pears")], {})
    (token,) = [x for x in MarkdownIt().use(dollarmath_plugin).parse(line) if x.children]
    assert [child.type for child in token.children] == ["math_inline", "html_inline", "text"]
    assert not re.search("<(img|a|h1|code)", MarkdownIt().render(line))
