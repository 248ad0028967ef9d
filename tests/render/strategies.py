"""Hypothesis strategies for any article that the model allows, with text chosen to look like markup."""

from articles import listing
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from afpdf.model import article as model
from afpdf.model.article import Region, Run
from afpdf.model.geometry import Box

PAGES = 3
PIECES = [
    *"\\`*_~$<>&[]()!#|-+=:.\"'^ \n\tab1é梨א",
    *["**", "```", "1. ", "- ", "[x]", "[^1]", "](", "]: ", "&amp;", "&#35;", "<b>", "</td>", "<!--", "-->", "]]>"],
    *["<script>", "<http://a.b>", "<a@b.c>", "---", "    ", "\n\n", "\r", "\x00", "\x1b", "\x85", "\u2028", "\xa0"],
]
strings = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
hrefs = st.sampled_from(["https://a.b/(c)|d&amp;", "mailto:a@b.c", "javascript:x", "#page=2"]) | st.builds(
    "http://{}".format, st.text(":/@[]%#?a1. é", max_size=8)
)
boxes = st.builds(Box, *[st.floats(-100, 2000)] * 4)


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


@st.composite
def runs(draw):
    styles = ["bold", "italic", "underline", "strikethrough", "superscript", "subscript", "code"]
    flags = dict.fromkeys(draw(st.lists(st.sampled_from(styles), max_size=2)), True)
    target = draw(st.sampled_from([None, None, None, "href", "note"]))
    return Run(
        draw(strings), **flags, **({target: draw(hrefs if target == "href" else st.integers(1, 2))} if target else {})
    )


@st.composite
def texts(draw, kind, page, split=True, **fields):
    content = draw(st.lists(runs(), max_size=4))
    length = sum(len(run.text) for run in content)
    starts = [0, *sorted(draw(st.lists(st.integers(0, length), max_size=2 * split)))]
    regions = []
    for start, end in zip(starts, [*starts[1:], length], strict=True):
        regions.append(Region(page, draw(boxes), start, end))
        page = _onward(draw, page)
    drawn = {name: draw(value) if isinstance(value, st.SearchStrategy) else value for name, value in fields.items()}
    return kind(regions=regions, runs=content, rtl=draw(st.sampled_from([False, False, True])), **drawn)


def _onward(draw, page):
    return min(page + draw(st.sampled_from([0, 0, 1])), PAGES)


@st.composite
def lists(draw, page, depth=0):
    markers = st.sampled_from(["1.", "2.", "7)", "•", "(a)"]) | strings
    items = []
    for _ in range(draw(st.integers(1, 3))):
        item = draw(texts(model.ListItem, _onward(draw, page), marker=markers))
        page = item.regions[-1].page
        for _ in range(draw(st.sampled_from([0, 0, 1, 2])) if depth < 2 else 0):
            item.blocks.append(draw(lists(page, depth + 1) | _held(_onward(draw, page))))
            page = item.blocks[-1].regions[-1].page
        items.append(item)
    return listing(*items, ordered=draw(st.booleans()))


def _held(page):
    kinds = st.sampled_from([model.Paragraph, model.Formula, model.Code])
    figures = st.builds(model.Figure, regions=st.just([Region(page, Box(1, 2, 3, 4))]), caption=_captions(page))
    without_notes = tables(page).map(lambda table: replace(table, notes=[]))
    return kinds.flatmap(lambda kind: texts(kind, page)) | without_notes | figures


def footnotes(page):
    return texts(model.Footnote, page, id=st.integers(0, 2), mark=st.sampled_from(["1", "a", "*", ""]))


@st.composite
def tables(draw, page):
    """One or two pages of rows, each tiled at random with cells and gaps."""
    columns, cells, regions, rows = draw(st.integers(1, 3)), [], [], 0
    roles = st.sampled_from(["data", "data", "column_header", "row_header", "corner", "section"])
    for number in range(page, min(page + draw(st.integers(1, 2)), PAGES + 1)):
        first, rows = rows, rows + draw(st.integers(1, 3))
        regions.append(Region(number, draw(boxes), first, rows))
        free = {(row, column) for row in range(first, rows) for column in range(columns)}
        for row, column in sorted(free):
            down, across = draw(st.sampled_from([(1, 1), (1, 1), (1, 1), (1, 2), (2, 1), (2, 2), (0, 0)]))
            taken = {(row + r, column + c) for r in range(down) for c in range(across)}
            if taken and taken <= free:
                free -= taken
                place = {"row": row, "column": column, "row_span": down, "column_span": across}
                cells.append(draw(texts(model.Cell, number, split=False, role=roles, **place)))
    extras = {"caption": draw(_captions(page)), "notes": draw(st.lists(footnotes(regions[-1].page), max_size=1))}
    return model.Table(regions=regions, rows=rows, columns=columns, cells=cells, **extras)


def _captions(page):
    return st.none() | texts(model.Caption, page)


def blocks(page):
    here = boxes.map(lambda box: [Region(page, box)])
    entries = st.lists(texts(model.ContentsEntry, page, split=False, target=strings), min_size=1, max_size=2)
    labels = st.lists(texts(model.Paragraph, page, split=False), max_size=2)
    return st.one_of(
        texts(model.Paragraph, page, label=strings, level=st.integers(0, 3), quotation=st.booleans()),
        texts(model.Heading, page, level=st.integers(1, 8), label=strings),
        st.sampled_from([model.Title, model.Caption, model.Formula, model.Code]).flatmap(lambda k: texts(k, page)),
        footnotes(page),
        lists(page),
        tables(page),
        st.builds(model.Figure, regions=here, caption=_captions(page), labels=labels, alt=strings, scan=st.booleans()),
        st.builds(model.Contents, regions=here, entries=entries),
        st.builds(
            model.Field, regions=here, key=strings, value=strings, name=strings, checked=st.none() | st.booleans()
        ),
    )


@st.composite
def any_articles(draw):
    sizes = st.sampled_from([612, 792, 0.3, 14400.5])
    pages = [model.PageInfo(n, draw(sizes), draw(sizes), "text", draw(strings)) for n in range(1, PAGES + 1)]
    starts = sorted(draw(st.lists(st.integers(1, PAGES), max_size=5)))
    roles = st.sampled_from(["header", "footer", "line_number", "stamp", "watermark", "table_header"])
    furniture = draw(st.lists(texts(model.Furniture, 1, split=False, role=roles), max_size=1))
    return model.Article(PAGES, pages, [draw(blocks(page)) for page in starts], furniture)
