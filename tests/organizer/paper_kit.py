"""Draw the first page and the references of a small paper."""

from article_kit import BOLD, centred, one_page, prose
from pdfs import wrap

from afpdf.model.article import walk

TITLE = "What ten harvests tell about frost and late pears"
ABSTRACT = prose("abstract", 50)
STATION, COLLEGE = "Fruit Research Station, Appleby", "Department of Soil, Wexcombe College"
WORKS = [
    f"{name}, {initial}. and Quince, B. ({year}). {prose(name, 22)} Fruit Letters, {year - 1990}, 11-19."
    for name, initial, year in (("Alder", "A", 2001), ("Birch", "C", 2004), ("Cedar", "D", 2011), ("Damson", "E", 2019))
]


def marked(page, x, y, text, size=10, font="Helvetica"):
    """A line in which what stands between two carets is raised."""
    for at, part in enumerate(text.split("^")):
        if part:
            x = page.text(x, y - at % 2 * 0.4 * size, part, size=size * (0.65 if at % 2 else 1), font=font)


def paper(*lines, label="Abstract", then=None):
    """A title, lines that are each an (x, baseline, text, size), an abstract and a first section."""
    document, page = one_page()
    centred(page, 100, TITLE, 18)
    for line in lines:
        marked(page, *line)
    if label:
        page.text(72, 270, label, size=12, font=BOLD)
        page.paragraph(72, 288, ABSTRACT)
    page.text(72, 380, "1 Introduction", size=12, font=BOLD)
    y = page.paragraph(72, 398, prose(0, 120))
    if then:
        then(page, y)
    return document


def hanging(page, x, y, text, *, width=468, size=9, rows=slice(None)):
    """Set lines of an entry with a hanging indent. Returns the next baseline."""
    for number, line in list(enumerate(wrap(text, width - 14, size=size)))[rows]:
        page.text(x + (14 if number else 0), y, line, size=size)
        y += 11
    return y


def reference_list(entries, heading="References"):
    document, page = one_page()
    y = page.paragraph(72, 100, prose(0, 250)) + 20
    if heading:
        page.text(72, y, heading, size=12, font=BOLD)
    y += 18
    for entry in entries:
        y = hanging(page, 72, y, entry)
    return document


def with_role(article, role):
    return [block.text for block in walk(article.blocks) if getattr(block, "role", None) == role]
