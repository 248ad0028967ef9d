"""Write running text, and read back what the organizer makes of it."""

import random

from conservation import lost_and_invented, unproven_furniture
from pdfs import Document, width_of, wrap

from afpdf.engine.document import PdfDocument
from afpdf.model.article import walk
from afpdf.model.options import Limits, Processing
from afpdf.organizer.run import build_article

BOLD, ITALIC = "Helvetica-Bold", "Helvetica-Oblique"
_WORDS = [
    "the",
    "pickers",
    "carry",
    "crates",
    "along",
    "a",
    "wall",
    "where",
    "old",
    "pear",
    "trees",
    "lean",
    "over",
    "wet",
    "grass",
    "and",
    "each",
    "row",
    "is",
    "pruned",
    "before",
    "frost",
    "settles",
    "on",
    "lower",
    "slopes",
    "while",
    "wasps",
    "gather",
    "near",
    "fallen",
    "fruit",
    "beside",
    "our",
    "narrow",
    "gate",
]


def prose(seed, words=60):
    """One long sentence that no other seed gives."""
    return " ".join(random.Random(seed).choices(_WORDS, k=words)).capitalize() + " today."


def organize(document, pages=None, **processing):
    """The article of a drawn document, which must hold each of its glyphs once."""
    with PdfDocument(document.to_bytes()) as pdf:
        evidence = pdf.evidence([pdf.read_page(number)[0] for number in pages or range(1, pdf.page_count + 1)])
    article = build_article(evidence, Processing(**processing), Limits())
    assert lost_and_invented(evidence, article) == ({}, {})
    assert unproven_furniture(article) == []
    return article


def found(article, kind):
    return [block for block in walk(article.blocks) if isinstance(block, kind)]


def texts(article, kind):
    return [block.text for block in found(article, kind)]


def one_page():
    document = Document()
    return document, document.page()


def set_lines(page, x, y, lines, *, width=None, indent=0, leading=12, **look):
    """Set given lines, justified to `width` if there is one. Returns the next baseline."""
    for number, line in enumerate(lines):
        inset = 0 if number else indent
        slack = width - inset - width_of(line, look.get("size", 10)) if width else 0
        page.text(x + inset, y, line, word_spacing=slack / max(line.count(" "), 1), **look)
        y += leading
    return y


def split_paragraph(text, width, at):
    """The first `at` lines of a paragraph, and the rest as text."""
    lines = wrap(text, width)
    return lines[:at], " ".join(lines[at:])


def centred(page, y, text, size=10, font="Helvetica"):
    page.text(306 - width_of(text, size, font) / 2, y, text, size=size, font=font)


def sections(page, y, entries):
    """Set each (heading, size, font) over a paragraph. Returns the next baseline."""
    for heading, size, font in entries:
        page.text(72, y + 12, heading, size=size, font=font)
        y = page.paragraph(72, y + 28, prose(heading, 35))
    return y
