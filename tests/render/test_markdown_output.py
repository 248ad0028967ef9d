import pytest
from articles import article, at, cell, item, listing, table, text
from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from afpdf.model.article import (
    Caption,
    Code,
    Contents,
    ContentsEntry,
    Field,
    Figure,
    Footnote,
    Furniture,
    Heading,
    Hidden,
    Run,
    Title,
)
from afpdf.render.markdown import to_markdown


def markdown(*blocks, **options):
    return to_markdown(article(*blocks), **options).removesuffix("\n")


def parsed(source, footnotes=True):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    if footnotes:
        parser.use(footnote_plugin)
    return html.fragment_fromstring(parser.render(source), create_parent="div")


def call(mark, note):
    return Run(mark, superscript=True, note=note)


def test_headings_take_their_level_and_drop_a_style_that_covers_them():
    blocks = [
        text(Run("Orchard", bold=True), kind=Title),
        text(Run("1. Of ", bold=True), Run("Pyrus", bold=True, italic=True), kind=Heading, level=1),
        text("Deep #", kind=Heading, level=9),
    ]
    assert markdown(*blocks) == "# Orchard\n\n## 1. Of *Pyrus*\n\n###### Deep \\#"


def test_styles_use_delimiters_where_they_work_and_tags_where_they_would_not():
    runs = [Run("Ripe ", bold=True), Run("old", strikethrough=True), " m", Run("2", superscript=True), " "]
    assert markdown(text(*runs, Run("a*b", code=True))) == "**Ripe** ~~old~~ m<sup>2</sup> `a*b`"
    assert markdown(text(Run("“梨”", bold=True), "木")) == "<strong>“梨”</strong>木"


@pytest.mark.parametrize(
    "hostile",
    [
        "# not a heading",
        "1. not a list",
        "- [x] not a task",
        "> not a quotation",
        "---",
        "```",
        "    not code",
        "*not* _emphasis_ ~~nor~~ `code`",
        "<script>alert(1)</script> <img src=x onerror=y>",
        "[click](javascript:alert(1)) ![x](http://example.org/beacon)",
        "[label]: http://example.org/",
        "<http://example.org/> &copy; &#35; \\* [^1]",
        "<!-- page 9 -->",
    ],
)
def test_text_that_looks_like_markup_stays_text(hostile):
    [paragraph] = parsed(markdown(text(hostile)))
    assert (paragraph.tag, len(paragraph), paragraph.text) == ("p", 0, hostile.strip())


def test_ordinary_prose_is_not_cluttered_with_escapes():
    prose = "Yields rose [12, 13] (p < 0.05, n <10) in plot_a & plot_b; 3-4 kg + 5% > #2."
    assert markdown(text(prose)) == prose
    assert markdown(text("Ripe!", Run("[1]", superscript=True))) == "Ripe!<sup>[1]</sup>"


def test_text_beside_a_link_cannot_make_it_an_image():
    assert not parsed(markdown(text("Look!", Run("here", href="https://example.org/")))).xpath("//img")


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("https://example.org/a (b)", "[x](https://example.org/a%20%28b%29)"),
        ("HTTP://example.org/?a=1&b=2", "[x](http://example.org/?a=1&b=2)"),
        ("mailto:ada@example.org", "[x](mailto:ada@example.org)"),
        ("javascript:alert(1)", "x"),
        ("java\nscript:alert(1)", "x"),
        ("data:text/html,x", "x"),
        ("file:///etc/hosts", "x"),
        ("//example.org/", "x"),
        ("#page=2", "x"),
    ],
)
def test_only_web_and_mail_targets_are_live(href, expected):
    assert markdown(text(Run("x", href=href))) == expected


def test_lists_keep_their_printed_markers():
    points = listing(item("(a)", "age;", sub=[listing(item("•", "young"), item("☑", "old"), ordered=False)]))
    assert markdown(listing(item("3.", "State:", sub=[points]), item("4.", "One.", sub=[text("Two.")]))) == (
        "3. State:\n   - (a) age;\n     - young\n     - ☑ old\n4. One.\n\n   Two."
    )


def test_numbers_that_markdown_would_change_are_kept_as_text():
    source = markdown(listing(item("9.", "a"), item("9a.", "b"), item("12.", "c")))
    assert parsed(source).xpath("//li/text()") == ["9. a", "9a. b", "12. c"]


def test_an_item_that_is_only_a_line_break_does_not_expose_its_sublist_as_html():
    page = parsed(markdown(listing(item("1.", "\u2028", sub=[listing(item("1.", "<script>"))]))))
    assert page.xpath("//li//li/text()") == ["<script>"]


def test_two_lists_in_a_row_stay_two():
    assert len(parsed(markdown(listing(item("1.", "a")), listing(item("1.", "b")))).xpath("ol")) == 2


def test_a_simple_table_is_a_pipe_table():
    cells = [
        cell(0, 0, Run("Plot", bold=True), role="column_header"),
        cell(0, 1, "a|b", role="column_header"),
        cell(1, 1, "x\ny"),
    ]
    assert markdown(table(*cells, caption=text("Table 1", kind=Caption))) == (
        "Table 1\n\n| Plot | a\\|b |\n| --- | --- |\n|  | x<br>y |"
    )


def test_a_table_without_headers_promotes_no_row():
    page = parsed(markdown(table(cell(0, 0, "a"), cell(1, 0, "b"))))
    assert page.xpath("//td/text()") == ["a", "b"]


def test_a_table_with_spans_is_html():
    cells = [cell(0, 0, "<Both>", role="column_header", column_span=2), cell(1, 1, Run("b", bold=True))]
    assert markdown(table(*cells)).splitlines() == [
        "<table>",
        '<tr><th scope="col" colspan="2">&lt;Both&gt;</th></tr>',
        "<tr><td></td><td><strong>b</strong></td></tr>",
        "</table>",
    ]


def test_footnotes_are_linked_under_their_printed_marks():
    blocks = [
        text("Ripe", call("17", 1), "(really) and sweet", call("17", 2), call("*", 3)),
        text("17. In May only.", kind=Footnote, id=1, mark="17"),
        text(Run("17", superscript=True), "The second one.", kind=Footnote, id=2, mark="17"),
        text("* Or so we think.", kind=Footnote, id=3, mark="*"),
    ]
    assert markdown(*blocks).split("\n\n") == [
        "Ripe[^17]\\(really) and sweet[^17-2][^note]",
        "[^17]: In May only.",
        "[^17-2]: The second one.",
        "[^note]: \\* Or so we think.",
    ]


@pytest.mark.parametrize("span", [1, 2])
def test_a_call_in_a_table_is_linked(span):
    note = text("a Dry weight only.", kind=Footnote, id=1, mark="a")
    page = parsed(markdown(table(cell(0, 0, "12", call("a", 1), column_span=span), notes=[note])))
    assert page.xpath("//td//a/@href") == ["#fn1"]
    assert "Dry weight only." in page.xpath("string(//li[@id='fn1'])")


def test_a_note_that_nothing_calls_is_still_shown():
    assert parsed(markdown(text("3 Uncalled.", kind=Footnote, id=1, mark="3"))).text_content().strip() == "3 Uncalled."


@pytest.mark.parametrize("words", ["Ibid.", "javascript:alert(1)", 'See "above"'])
def test_a_short_note_is_no_link_definition_to_a_reader_without_footnotes(words):
    page = parsed(markdown(text("a", call("1", 1)), text(f"1 {words}", kind=Footnote, id=1, mark="1")), footnotes=False)
    assert words in page.text_content()
    assert not page.xpath("//a")


def test_figures_with_and_without_files():
    figure = Figure(regions=at(), caption=text("Figure 1", kind=Caption), labels=[text("N"), text("S")], alt="A [map]")
    assert markdown(figure, images={0: "my%20files/1 (a).png"}) == (
        "![A \\[map\\]](my%20files/1%20%28a%29.png)\n\n[figure text: N; S]\n\nFigure 1"
    )
    assert markdown(Figure(regions=at(), scan=True)) == "<!-- page without a text layer -->"


def test_code_cannot_close_its_own_fence():
    assert parsed(markdown(text("a\n```\n  <b>", kind=Code))).xpath("pre/code/text()") == ["a\n```\n  <b>\n"]


def test_quotations_contents_and_fields():
    blocks = [
        text("So it was.", quotation=True),
        Contents(regions=at(), entries=[text("1. Trees", kind=ContentsEntry, target="4")]),
        Field(regions=at(), key="Name:", value="*Ada*"),
        Field(regions=at(), key="Ladder", checked=True),
    ]
    assert markdown(*blocks) == "> So it was.\n\n- 1\\. Trees … 4\n\nName: \\*Ada\\*\n\n- [x] Ladder"


def test_page_markers_follow_the_text_into_paragraphs_lists_and_tables():
    blocks = [
        text("A water", 2, "course runs."),
        text("1 Note.", kind=Footnote),
        listing(item("1.", "a", page=2), item("2.", "b", page=3)),
        table(cell(0, 0, "c", page=3, role="column_header"), cell(1, 0, "d", page=5)),
    ]
    assert markdown(*blocks, page_markers=True).split("\n\n") == [
        "<!-- page 1 -->",
        "A watercourse<!-- page 2 --> runs.",
        "<!-- page 1 -->",
        "1 Note.",
        "<!-- page 2 -->",
        "1. a<!-- page 3 -->\n2. b",
        "| c |\n| --- |\n| <!-- page 5 -->d |",
    ]
    assert "page" not in markdown(*blocks)


def test_furniture_and_hidden_text_stay_out():
    aside = {
        "furniture": [text("Page 1", kind=Furniture, role="footer")],
        "hidden": [text("secret", kind=Hidden, reason="blended")],
    }
    assert to_markdown(article(text("Body"), **aside)) == "Body\n"


@pytest.mark.parametrize(
    ("printed", "written"),
    [
        ("See https://a.org/~ada/_pears_.", "See <https://a.org/~ada/_pears_>."),
        ("(www.a.org/~ada) or 2*3", "([www.a.org/\\~ada](http://www.a.org/~ada)) or 2\\*3"),
        ("https://a.org/pear_tree costs $5", "https://a.org/pear_tree costs \\$5"),
    ],
)
def test_a_bare_address_still_links(printed, written):
    assert to_markdown(article(text(printed))) == f"{written}\n"


def test_a_heading_shows_only_the_emphasis_that_sets_words_apart():
    numbered = text("2.1 ", Run("Frost damage", italic=True), kind=Heading, level=1)
    species = text(Run("Frost in ", bold=True), Run("Pyrus", italic=True), ":", kind=Heading, level=1)
    assert to_markdown(article(numbered, species)) == "## 2.1 Frost damage\n\n## Frost in *Pyrus*:\n"


def test_a_row_of_ornaments_is_one_comment():
    assert to_markdown(article(*[Figure(regions=at())] * 3, text("Pears"))) == "<!-- figure -->\n\nPears\n"
