"""Read a paper's facts from the blocks that have their roles, each with its place."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, takewhile

from afpdf.model.article import Article, Footnote, ListItem, Paragraph, Text, TextBlock, Title, walk
from afpdf.model.front_matter import Author, Fact, FrontMatter, Reference, Source
from afpdf.model.powers import plain_text
from afpdf.organizer.geometry.measures import MAX_HEADING_CHARS, MAX_SHORT_LINE_CHARS
from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL, ARXIV_ID, DOI, KEYWORDS_LABEL, YEAR, dois_in
from afpdf.organizer.scholarly.affiliations import affiliate
from afpdf.organizer.scholarly.byline import in_rows
from afpdf.organizer.scholarly.names import read_names
from afpdf.organizer.scholarly.reference_entries import KEY, parse_number
from afpdf.organizer.types.passage import Passage
from afpdf.organizer.wording.hyphens import Vocabulary
from afpdf.organizer.wording.runs import composed

_TITLE_MARKS = "*∗⁎⋆★☆†‡§ "
_OWN_DOI = re.compile(r"\bcit(?:e|ar|ation)\b|reference format", re.IGNORECASE)
_NO_YEAR = re.compile(
    r"(?:https?:|www\.|\b10\.\d{4,9}/|arXiv:)\S+|(?:accessed|retrieved|cited|visited)\b.{0,20}?\d{4}", re.I
)
_YEAR_OF_ISSUE = re.compile(r"\((\d{4})[a-z]?[),]|[.,] (\d{4})[a-z]?(?:[.;]| ?[A-Z][a-z]{2}\b)")

Written = Mapping[Passage, TextBlock]


def read_front_matter(article: Article, written: Written, vocabulary: Vocabulary) -> FrontMatter:
    """`written` has the block of the title and of each passage with a role. The article has its ids."""
    parts: dict[str | None, list[Passage]] = defaultdict(list)
    for passage, block in written.items():
        parts["title" if isinstance(block, Title) else block.role].append(passage)
    titles, abstract = ([written[x] for x in parts[role]] for role in ("title", "abstract"))
    keywords = _own_list(parts["keywords"], parts["abstract"], list(written))
    authors, addresses = _authors(parts["author"], parts["affiliation"], written, vocabulary)
    first_page = _first_page(article)
    doi = _doi(first_page) or (_doi(_imprints(article, written)) if authors else {})
    arxiv_id = _arxiv_id(first_page)
    sources: dict[Fact, Iterable[Text]] = {
        "title": titles,
        "affiliations": [written[x] for x in addresses],
        "abstract": abstract,
        "keywords": [written[x] for x in keywords],
        "doi": doi.values(),
        "arxiv_id": arxiv_id.values(),
    }
    return FrontMatter(
        title=_without_calls(titles[0]).rstrip(_TITLE_MARKS) if titles else "",
        authors=authors,
        abstract=_after(ABSTRACT_LABEL, "\n\n".join(map(_without_calls, abstract))),
        keywords=_keywords(keywords, written),
        doi=next(iter(doi), ""),
        arxiv_id=next(iter(arxiv_id), ""),
        sources={fact: [Source(x.id, x.regions) for x in blocks] for fact, blocks in sources.items() if blocks},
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
    separator = next((x for x in ("[;；\u037e]", "[·•⋅∙◼■▪|]", "[,，、]", r"\. | [–—/-] ") if re.search(x, text)), None)
    if not separator:  # one to a line
        text = _after(KEYWORDS_LABEL, "\n".join([line.text for x in passages for line in x.lines]))
    return [word for part in re.split(f"{separator or ';'}|\n", text) if (word := part.strip(" ."))]


def _first_page(article: Article) -> list[Text]:
    blocks = takewhile(lambda block: block.regions[0].page == 1, article.blocks)
    furniture = takewhile(lambda block: block.regions[0].page == 1, article.furniture)
    return [x for x in (*furniture, *walk(blocks)) if isinstance(x, Text)]


def _imprints(article: Article, written: Written) -> list[Text]:
    """Where else a paper gives its own DOI: in the margins, after its abstract, or in a note that ends it."""
    found: list[Text] = [*article.furniture, *(x for x in written.values() if x.role == "imprint")]
    for above, block in pairwise(article.blocks):
        if isinstance(block, Paragraph) and above.role in ("abstract", "keywords"):
            found.append(block)
    return found


def _doi(blocks: Sequence[Text]) -> dict[str, Text]:
    """The DOI that is printed most often outside running text, where those of other works are."""
    votes: Counter[str] = Counter()
    found: dict[str, dict[str, Text]] = {}
    for block in blocks:
        role = block.role if isinstance(block, TextBlock) else "imprint"
        if role in ("reference", "abstract") or "10." not in (text := block.text):
            continue
        is_apart = role is not None or bool(_OWN_DOI.search(text))
        is_called = isinstance(block, Footnote) and bool(block.mark)
        for doi in dois_in(text):
            ends_text = text.rstrip(".").endswith(doi) and len(text) < MAX_HEADING_CHARS and not is_called
            if is_apart or ends_text or len(text) < MAX_SHORT_LINE_CHARS:
                votes[doi.lower()] += 1 + is_apart + (len(text) < 2 * MAX_SHORT_LINE_CHARS)
                found.setdefault(doi.lower(), {doi: block})
    return found[votes.most_common(1)[0][0]] if votes else {}


def _arxiv_id(blocks: Sequence[Text]) -> dict[str, Text]:
    """That of the stamp, which is a block of its own."""
    for block in blocks:
        is_reference = isinstance(block, TextBlock) and block.role == "reference"
        if not is_reference and (match := ARXIV_ID.match(block.text)):
            return {match[1]: block}
    return {}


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
            references.append(Reference(label, text, _year(text), _cited_doi(block, text), block.id, block.regions))
    return references


def _year(text: str) -> int | None:
    """The year that stands where styles of citation put it. Others belong to a title, an address or a visit."""
    text = _NO_YEAR.sub("", text)
    years = YEAR.findall(text)
    placed = [year for match in _YEAR_OF_ISSUE.finditer(text) if (year := match[1] or match[2]) in years]
    return int(placed[0] if placed else years[-1]) if years else None


def _cited_doi(block: Text, text: str) -> str:
    """A DOI that a line break has parted is whole in its link."""
    printed = next(iter(dois_in(text)), "")
    for run in block.runs:
        if run.href and (linked := DOI.search(run.href)) and linked[0] in text.replace(" ", ""):
            return max(printed, *dois_in(linked[0]), "", key=len)
    return printed
