"""Whatever the article, every renderer gives well-formed output that holds its text and nothing else."""

import re
from collections import Counter

import archives
from articles import archive_of, article
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from strategies import any_articles, lists, seeded, tables, texts

from afpdf.model.article import Code, Formula, Heading, ListItem, Paragraph, Run, Text, walk
from afpdf.model.powers import printed
from afpdf.render.doclang.validation import validate_archive
from afpdf.render.markdown import to_markdown
from afpdf.render.plain import blocks_text, printable
from afpdf.render.runs import live_uri, split_runs

COMMONMARK = MarkdownIt("commonmark").enable(["table", "strikethrough"])
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)
COMMONMARK.validateLink = GITHUB.validateLink = lambda url: True
OUR_TAGS = "div|section|p|h[1-6r]|blockquote|pre|[uo]l|li|t(able|head|body|[rhd])|br|a|code|strong|em|s|del|u|su[bp]"


def ink(text):
    return "".join(printable(text).split())


def unspelled(block):
    """The characters of a block in Markdown, which raises them with tags."""
    return "".join(map(printed, block.runs))


def page_of(markdown, parser=COMMONMARK):
    return html.fragment_fromstring(parser.render(markdown), create_parent="div")


@seeded(25)
@given(any_articles())
def test_any_article_passes_the_official_xsd_and_schematron(source):
    archives.validate(archive_of(source))


@seeded(100)
@given(any_articles())
def test_any_archive_is_valid_loads_in_docling_and_holds_all_the_text(source):
    archive = archive_of(source)
    assert validate_archive(archive) == []
    assert len(archives.load(archive).pages) == source.page_count
    blocks = [block for block in walk([*source.blocks, *source.furniture]) if isinstance(block, Text)]
    meant = Counter(ink("".join(block.text for block in blocks if not isinstance(block, Formula))))
    assert not meant - Counter("".join(archives.xpath(archive, "//text()[not(ancestor::d:head)]")))


@seeded(100)
@given(texts(Paragraph, 1))
def test_docling_reads_a_paragraph_s_text_in_order_however_it_is_styled_and_split(paragraph):
    document = archives.load(archive_of(article(paragraph)))
    read = [archives.text_of(document, child.resolve(document)) for child in document.body.children]
    assert ink("".join(read)) == ink(paragraph.text)


@seeded(100)
@given(lists(1))
def test_docling_holds_all_the_text_of_a_list_and_its_items_in_order(block):
    document = archives.load(archive_of(article(block)))
    read = [found for found, _ in document.iterate_items(traverse_pictures=True)]
    meant = [ink(part.marker) for part in walk([block]) if isinstance(part, ListItem)]
    assert list(filter(None, [ink(getattr(found, "marker", "")) for found in read])) == list(filter(None, meant))
    texts = [found.text for found in document.texts] + [c.text for t in document.tables for c in t.data.table_cells]
    parts = [part for part in walk([block]) if isinstance(part, Text) and not isinstance(part, Formula)]
    assert not Counter(ink("".join(part.text for part in parts))) - Counter("".join(texts))


@seeded(60)
@given(tables(1))
def test_docling_reads_every_cell_at_its_place(table):
    read = archives.load(archive_of(article(table))).tables[0].data
    places = {
        (c.start_row_offset_idx, c.start_col_offset_idx, c.row_span, c.col_span): c.text for c in read.table_cells
    }
    assert (read.num_rows, read.num_cols) == (table.rows, table.columns)
    for cell in table.cells:
        assert ink(places[cell.row, cell.column, cell.row_span, cell.column_span]) == ink(cell.text)


@seeded(150)
@given(any_articles(), st.booleans())
def test_markdown_holds_only_our_markup_and_safe_links(source, page_markers):
    markdown = to_markdown(source, page_markers=page_markers)
    assert markdown == printable(markdown)
    for parser in (COMMONMARK, GITHUB):
        page = page_of(markdown, parser)
        assert all(re.fullmatch(OUR_TAGS, node.tag) for node in page.xpath(".//*"))
        assert all(re.match("https?://|mailto:|#fn", href) for href in page.xpath("//@href"))


@seeded(300)
@given(texts(Paragraph, 1) | texts(Heading, 1, level=1) | tables(1), st.booleans())
def test_markdown_reads_back_as_the_same_text(block, page_markers):
    if not isinstance(block, Text):
        block.caption, block.notes = None, []
    page = page_of(to_markdown(article(block), page_markers=page_markers))
    assert ink(page.text_content()) == ink("".join(unspelled(p) for p in walk([block]) if isinstance(p, Text)))
    assert len(page.xpath("*")) <= 1


@seeded(100)
@given(lists(1), st.booleans())
def test_markdown_lists_keep_their_items_and_depth(block, page_markers):
    def depths(level, depth=0):
        return [d for i in level.items for d in (depth, *(d for s in i.sublists for d in depths(s, depth + 1)))]

    read = page_of(to_markdown(article(block), page_markers=page_markers)).xpath("//li")
    assert [len(item.xpath("ancestor::li")) for item in read] == depths(block)
    for element, item in zip(read, (part for part in walk([block]) if isinstance(part, ListItem)), strict=True):
        own = ink("".join(element.xpath("text() | *[not(self::ul or self::ol)]//text()")))
        held = [p for b in item.blocks if b not in item.sublists for p in walk([b]) if isinstance(p, Text)]
        if not held:
            assert own in (ink(unspelled(item)), ink(item.marker + unspelled(item)))
        assert not Counter(ink("".join(p.text if isinstance(p, Code) else unspelled(p) for p in held))) - Counter(own)


@seeded(50)
@given(any_articles())
def test_plain_text_holds_all_the_text_and_no_control_codes(source):
    plain = blocks_text(source.blocks, page_markers=True)
    assert plain == printable(plain)
    assert not Counter(ink("".join(b.text for b in walk(source.blocks) if isinstance(b, Text)))) - Counter(plain)


@seeded(100)
@given(st.lists(st.text("ab", max_size=3), max_size=4), st.lists(st.integers(0, 14), max_size=3).map(sorted))
def test_runs_are_cut_exactly_at_the_offsets(strings, offsets):
    whole = "".join(strings)
    pieces = split_runs([Run(string) for string in strings], offsets)
    expected = [whole[start:end] for start, end in zip([0, *offsets], [*offsets, None], strict=True)]
    assert ["".join(run.text for run in piece) for piece in pieces] == expected


@seeded(300)
@given(st.text("aZ1.-_~!$&'()*+,;=/:@?#% é", max_size=8))
def test_an_address_is_written_alike_whether_or_not_it_needs_tidying(rest):
    assert live_uri(f"https://a.b{rest}") == live_uri(f" HTTPS://a.b{rest}")
