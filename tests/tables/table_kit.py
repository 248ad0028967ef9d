"""Draw tables, and read back what the organizer makes of them."""

from itertools import pairwise

from pdfs import Document, width_of
from pikepdf import Dictionary, Name

from afpdf.engine.document import PdfDocument
from afpdf.model.article import Table, Text, walk
from afpdf.model.options import Limits, Processing
from afpdf.organizer.run import build_article

BOLD = "Helvetica-Bold"
GREY = (0.85, 0.85, 0.85)
PROSE = (
    "The orchard lies on a slope that faces south, and its oldest trees were planted before the road was built. "
    "Pickers start at the lower wall and work uphill, so that the full crates never have to be carried far. "
)
CROP = [["Fruit", "Trees", "Crates"], ["Apple", "120", "840"], ["Pear", "45", "310"], ["Quince", "8", "26"]]
XS = (72, 180, 280, 380)


def new_page():
    """A document whose page opens with a paragraph, which sets the body size."""
    document = Document()
    page = document.page()
    page.paragraph(72, 90, PROSE * 2)
    return document, page


def set_rows(page, rows, xs=XS, top=200, pitch=16, align="left", head_font="Helvetica"):
    """Set rows between the column edges `xs`, and return the row edges. A newline wraps a cell."""
    ys = [top]
    for number, row in enumerate(rows):
        font = "Helvetica" if number else head_font
        for column, (text, (left, right)) in enumerate(zip(row, pairwise(xs), strict=False)):
            for line, words in enumerate(text.split("\n") if text else ()):
                room = right - left - 8 - width_of(words, 9, font)
                shift = {"left": 0, "centre": room / 2, "right": room}[align] if column else 0
                page.text(left + 4 + shift, ys[-1] + pitch / 2 + 3 + 11 * line, words, size=9, font=font)
        ys.append(ys[-1] + pitch + 11 * max(text.count("\n") for text in row))
    return ys


def rule_across(page, ys, xs=XS):
    for y in ys:
        page.line(xs[0], y, xs[-1], y)


def journal_table(page, rows, xs=XS, **layout):
    """A table with a rule above and below it and one under its header."""
    ys = set_rows(page, rows, xs, **layout)
    rule_across(page, (ys[0], ys[1], ys[-1]), xs)
    return ys


def tagged_cell(page, x, y, text, role="TD", **attributes):
    entries = {"A": Dictionary(O=Name.Table, **attributes)} if attributes else {}
    with page.document.element(role, **entries):
        if text:
            with page.content():
                page.text(x, y, text, size=9)


def tagged_rows(page, rows, xs=XS, top=200, role="TD"):
    for number, row in enumerate(rows):
        with page.document.element("TR"):
            for x, text in zip(xs, row, strict=False):
                tagged_cell(page, x, top + 16 * number, text, role)


def organized(document, max_table_cells=1000, **processing):
    with PdfDocument(document.to_bytes()) as pdf:
        evidence = pdf.evidence([pdf.read_page(number + 1)[0] for number in range(pdf.page_count)])
    return build_article(evidence, Processing(**processing), Limits(max_table_cells=max_table_cells))


def tables_in(article):
    return [block for block in article.blocks if isinstance(block, Table)]


def only_table(document, **settings):
    (table,) = tables_in(organized(document, **settings))
    return table


def texts(table):
    """The rows of a table, with the size of each spanning cell. Covered positions are left out."""
    rows = [[] for _ in range(table.rows)]
    for cell in table.cells:
        span = f" ({cell.row_span}x{cell.column_span})" if cell.row_span * cell.column_span > 1 else ""
        rows[cell.row].append(cell.text + span)
    return rows


def roles(table):
    return {cell.text: cell.role for cell in table.cells if cell.role != "data"}


def words_in(article):
    return sorted(word for block in walk(article.blocks) if isinstance(block, Text) for word in block.text.split())
