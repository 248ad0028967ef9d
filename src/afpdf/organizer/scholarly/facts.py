"""Read a paper's facts from the blocks that have their roles, each with its place."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import takewhile

from afpdf.model.article import Article, ListItem, Text, TextBlock, Title
from afpdf.model.front_matter import Author, Fact, FactSource, FrontMatter, Reference
from afpdf.model.powers import plain_text
from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL, KEYWORDS_LABEL, YEAR
from afpdf.organizer.scholarly.affiliations import affiliate
from afpdf.organizer.scholarly.byline import in_rows
from afpdf.organizer.scholarly.identifiers import own_arxiv_id, own_doi, printed_dois
from afpdf.organizer.scholarly.names import read_names
from afpdf.organizer.scholarly.reference_entries import KEY, parse_number
from afpdf.organizer.types.passage import Passage
from afpdf.organizer.wording.hyphens import Vocabulary
from afpdf.organizer.wording.runs import composed

_TITLE_MARKS = "*∗⁎⋆★☆†‡§ "
_COPYRIGHT = re.compile(r"(?<=[.)])\s+(?:(?:Crown )?Copyright )?(?:©|Copyright \d{4}).*$")
_NO_YEAR = re.compile(
    r"(?:https?:|www\.|\b10\.\d{4,9}/|arXiv:)\S+|(?:accessed|retrieved|cited|visited)\b.{0,20}?\d{4}", re.I
)
_KEYWORD_SEPARATORS = [re.compile(x) for x in ("[;；\u037e]", "[·•⋅∙◼■▪|]", "[,，、]", r"\. | [–—/-] ")]
_NO_YEAR_CUES = ("http", "www.", "10.", "arxiv:", "accessed", "retrieved", "ited")  # far quicker to look for
_YEAR_OF_ISSUE = re.compile(r"\((\d{4})[a-z]?[),]|[.,] (\d{4})[a-z]?(?:[.;]| ?[A-Z][a-z]{2}\b)")

Written = Mapping[Passage, TextBlock]


def read_front_matter(article: Article, written: Written, vocabulary: Vocabulary) -> FrontMatter:
    """`written` has the block of the title and of each passage with a role. The article has its ids."""
    parts: dict[str | None, list[Passage]] = defaultdict(list)
    for passage, block in written.items():
        parts["title" if isinstance(block, Title) else block.role].append(passage)
    titles, abstract = ([written[x] for x in parts[role]] for role in ("title", "abstract"))
    title = _without_calls(titles[0]).rstrip(_TITLE_MARKS) if titles else ""
    keywords = _own_list(parts["keywords"], parts["abstract"], list(written))
    authors, addresses = _authors(parts["author"], parts["affiliation"], written, vocabulary)
    doi = own_doi(article, written.values(), title, is_paper=bool(authors or abstract))
    arxiv_id = own_arxiv_id(article)
    sources: dict[Fact, Iterable[Text]] = {
        "title": titles,
        "affiliations": [written[x] for x in addresses],
        "abstract": abstract,
        "keywords": [written[x] for x in keywords],
        "doi": doi.values(),
        "arxiv_id": arxiv_id.values(),
    }
    return FrontMatter(
        title=title,
        authors=authors,
        abstract=_COPYRIGHT.sub("", _after(ABSTRACT_LABEL, "\n\n".join(map(_without_calls, abstract)))),
        keywords=_keywords(keywords, written),
        doi=next(iter(doi), ""),
        arxiv_id=next(iter(arxiv_id), ""),
        sources={fact: [FactSource(x.id, x.regions) for x in blocks] for fact, blocks in sources.items() if blocks},
    )


def _without_calls(block: Text) -> str:
    return plain_text([run for run in block.runs if run.note is None]).strip()


def _after(label: re.Pattern[str], text: str) -> str:
    match = label.match(text)
    return text[match.end() :].lstrip() if match else text


def _authors(
    byline: list[Passage], affiliations: list[Passage], written: Written, vocabulary: Vocabulary
) -> tuple[list[Author], list[Passage]]:
    """The authors, and the passages that their addresses come from."""
    names = read_names(in_rows(byline)) if byline else []
    addresses = affiliate(names, byline, affiliations, vocabulary.joint)
    authors = []
    for name, own in zip(names, addresses, strict=True):
        regions = [name.passage.stack.sheet.region(box) for box in name.boxes]
        texts = list(dict.fromkeys([composed(address.text) for address in own]))
        authors.append(Author(composed(name.text), texts, written[name.passage].id, regions))
    return authors, list(dict.fromkeys([address.passage for own in addresses for address in own]))


def _own_list(passages: list[Passage], abstract: list[Passage], order: list[Passage]) -> list[Passage]:
    """Keywords may be given in several languages, each after its abstract."""
    passages = [x for x in passages if abstract and order.index(x) > order.index(abstract[0])] or passages
    rest = takewhile(lambda x: x.page == passages[0].page and not KEYWORDS_LABEL.match(x.text), passages[1:])
    return [*passages[:1], *rest]


def _keywords(passages: list[Passage], written: Written) -> list[str]:
    text = _after(KEYWORDS_LABEL, "\n".join([written[x].text for x in passages])).rstrip(".")
    separator = next((x for x in _KEYWORD_SEPARATORS if x.search(text)), None)
    if not separator:  # one to a line
        text = _after(KEYWORDS_LABEL, "\n".join([line.text for x in passages for line in x.lines]))
    lines = separator.sub("\n", text) if separator else text.replace(";", "\n")
    return [word for part in lines.split("\n") if (word := part.strip(" ."))]


def read_references(written: Written) -> list[Reference]:
    references = []
    for block in written.values():
        if block.role == "reference":
            text = block.text
            if isinstance(block, ListItem):
                label = block.marker
            else:
                key, number = KEY.match(text), parse_number(text)
                label = key[0] if key else number.text if number else ""
                text = text[len(label) :].lstrip()
            doi = next(iter(printed_dois(block)), "")
            references.append(Reference(label, text, _year(text), doi, block.id, block.regions))
    return references


def _year(text: str) -> int | None:
    """The year that stands where styles of citation put it. Others belong to a title, an address or a visit."""
    if any(map(text.lower().__contains__, _NO_YEAR_CUES)):
        text = _NO_YEAR.sub("", text)
    years = YEAR.findall(text)
    placed = (year for match in _YEAR_OF_ISSUE.finditer(text) if (year := match[1] or match[2]) in years)
    return int(next(placed, years[-1]) if len(years) > 1 else years[0]) if years else None
