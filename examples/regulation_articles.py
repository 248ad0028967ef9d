"""Print a regulation's articles with their pages: `python examples/regulation_articles.py examples/regulation.pdf`."""

import sys

import afpdf


def articles(sections):
    """The innermost numbered sections. Those around them are parts and chapters."""
    for section in sections:
        inner = list(articles(section.children))
        yield from inner or ([section] if section.label else [])


def main(path):
    for article in articles(afpdf.extract(path).article.sections()):
        first, last = article.pages[0], article.pages[-1]
        pages = f"page {first}" if first == last else f"pages {first}-{last}"
        print(f"== {' '.join(filter(None, [article.label, article.title]))} ({pages})\n{article.text}\n")


if __name__ == "__main__":
    main(sys.argv[1])
