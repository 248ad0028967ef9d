"""Tell a paper's own DOI and arXiv number from those of the works that it cites."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from urllib.parse import unquote

from afpdf.model.article import Article, Footnote, Furniture, Paragraph, Text, TextBlock, walk
from afpdf.organizer.geometry.measures import MAX_HEADING_CHARS, MAX_SHORT_LINE_CHARS
from afpdf.organizer.lexicon.punctuation import letters_and_digits
from afpdf.organizer.lexicon.scholarly import ARXIV_ID, dois_in

_HOW_TO_CITE = re.compile(r"\bcit(?:e|ar|ation)\b|reference format", re.IGNORECASE)
_INVISIBLE = re.compile("[\u200b\u2060\u00ad]")


def printed_dois(block: Text) -> list[str]:
    """A DOI that spaces or a line break have parted is whole in its link."""
    text = _INVISIBLE.sub("", block.text)
    if "10." not in text:
        return []
    solid = text.replace(" ", "")
    hrefs = dict.fromkeys([run.href for run in block.runs if run.href])
    linked = [doi for href in hrefs for doi in dois_in(unquote(href)) if doi in solid]
    printed = [doi for doi in dois_in(text) if not any(whole.startswith(doi) for whole in linked)]
    return [*printed, *linked]


def own_doi(article: Article, parts: Iterable[TextBlock], title: str, *, is_paper: bool) -> dict[str, Text]:
    """The DOI with the block that prints it, or nothing. `parts` are the blocks that have a role."""
    found = _most_printed(_first_page(article), article, title)
    return found or (_most_printed(_imprints(article, parts), article, title) if is_paper else {})


def own_arxiv_id(article: Article) -> dict[str, Text]:
    """That of the stamp, which is a block of its own."""
    for block in _first_page(article):
        if block.runs and block.runs[0].text.startswith("arXiv") and (match := ARXIV_ID.match(block.text)):
            return {match[1]: block}
    return {}


def _first_page(article: Article) -> Iterator[Text]:
    blocks = takewhile(lambda block: block.regions[0].page == 1, article.blocks)
    furniture = takewhile(lambda block: block.regions[0].page == 1, article.furniture)
    for block in (*furniture, *walk(blocks)):
        if isinstance(block, Text) and not (isinstance(block, TextBlock) and block.role == "reference"):
            yield block


def _imprints(article: Article, parts: Iterable[TextBlock]) -> Iterator[Text]:
    """Where else a paper gives its DOI: in the margins, after its abstract, or in a note that ends it."""
    yield from article.furniture
    yield from (block for block in parts if block.role == "imprint")
    for above, block in pairwise(article.blocks):
        if isinstance(block, Paragraph) and above.role in ("abstract", "keywords"):
            yield block


def _most_printed(blocks: Iterable[Text], article: Article, title: str) -> dict[str, Text]:
    """Those in running text are of other works, unless the metadata has them too."""
    declared = f"{article.metadata.subject} {article.metadata.title}".lower()
    votes: Counter[str] = Counter()
    found: dict[str, dict[str, Text]] = {}
    for block in blocks:
        for doi in printed_dois(block):
            text, key = block.text, doi.lower()
            role = block.role if isinstance(block, TextBlock) else None
            is_note = isinstance(block, Footnote) and bool(block.mark)
            signs = (
                isinstance(block, Furniture),
                role in ("imprint", "licence", "correspondence") or bool(_HOW_TO_CITE.search(text)),
                len(text) < MAX_SHORT_LINE_CHARS,
                len(text) < MAX_HEADING_CHARS and text.rstrip(".").endswith(doi) and not is_note,
                bool(title) and letters_and_digits(title) in letters_and_digits(text),
                key in declared,
            )
            if any(signs):
                votes[key] += sum(signs)
                found.setdefault(key, {doi: block})
    return found[votes.most_common(1)[0][0]] if votes else {}
