"""Find a section by what people call it: "4", "Methods", "clause 2.12(d)" or its id."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from afpdf.model.blocks import Block, Footnote, Heading, ListBlock, Text, walk
from afpdf.model.errors import AmbiguousSectionError, UnknownSectionError
from afpdf.model.sections import Section, section_id
from afpdf.render.plain import blocks_text

MOST_SUGGESTIONS = 8
MOST_NAME_CHARS = 300  # of a name or a title, when they are compared for likeness, which takes quadratic time

_LAST_SUBDIVISION = re.compile(r"\(\s*(\w{1,8})\s*\)\s*\Z")
_WORDS = re.compile(r"§|\d+(?:\.\d+)*|[^\W\d_]+")
# People put any of these before a number, whatever the document prints there. "Schedule 4" is never "section 4".
_ANY_DIVISION = frozenset(["§", "section", "sec", "clause", "paragraph", "para", "article", "art"])

Key = tuple[str, ...]


def find_section(roots: Sequence[Section], name: str) -> Section:
    """The one section or list item of that name."""
    sections = [section for root in roots for section in root.walk()]
    found = _matches(sections, name.strip())
    if len(found) == 1:
        return found[0]
    if found:
        raise AmbiguousSectionError(f"{len(found)} sections are called {name!r}. Name one by its id: {_listed(found)}.")
    nearest = _nearest(sections, name.strip())
    advice = f"The nearest are: {_listed(nearest)}." if nearest else "The document has no headings or numbered clauses."
    raise UnknownSectionError(f"There is no section {name!r}. {advice}")


def _matches(sections: list[Section], name: str) -> list[Section]:
    if name.startswith("@"):
        return [x for x in sections if x.id == name] or [x for x in _all_items(sections) if x.id == name]
    if not (wanted := _key(name[:MOST_NAME_CHARS])):
        return []
    keyed = [(section, _key(section.label), _key(section.title)) for section in sections]
    number = _without_division(wanted)
    found = [x for x, label, title in keyed if wanted in (label, title, label + title)]
    found = found or [
        x
        for x, label, title in keyed
        if label and number in (_without_division(label), _without_division(label) + title)
    ]
    # A number alone also names the "Chapter 4" or "Annex 4" of a document that has no section 4.
    found = found or [x for x, label, _ in keyed if label[1:] == wanted and label[0].isalpha()]
    if not found and (last := _LAST_SUBDIVISION.search(name, 0, MOST_NAME_CHARS)):
        parents = _matches(sections, name[: last.start()])
        found = [part for parent in parents for part in _subdivisions(parent, last[1])]
        return found or [parent for parent in parents if _counts_within_sentence(parent, last[1])]
    return found


def _key(text: str) -> Key:
    return tuple(_WORDS.findall(unicodedata.normalize("NFKC", text).casefold()))


def _without_division(key: Key) -> Key:
    return key[1:] if len(key) > 1 and key[0] in _ANY_DIVISION else key


def _subdivisions(parent: Section, mark: str) -> list[Section]:
    """Those with the mark that lie least deep. Case counts, since (a) and (A) are different levels."""
    level = _parts(parent)
    while level and not (found := [part for part in level if _WORDS.findall(part.label)[-1:] == [mark]]):
        level = [inner for part in level if not part.label for inner in _parts(part)]
    return found if level else []


def _counts_within_sentence(section: Section, mark: str) -> bool:
    """Whether the one paragraph of a clause or an item has a part with the mark, as in "either (i) … or (ii) …"."""
    texts = [x for x in walk(section.blocks) if isinstance(x, Text) and not isinstance(x, Footnote | Heading)]
    if len(texts) != 1 or section.children:
        return False
    before = [text.split()[-1:] for text in f" {texts[0].text}".split(f" ({mark}) ")[:-1]]
    return any(not word or word[0].casefold().rstrip("s").removeprefix("sub") not in _ANY_DIVISION for word in before)


def _parts(section: Section) -> list[Section]:
    return [*_items(section), *section.children]


def _items(section: Section) -> Iterator[Section]:
    """The list items directly in a section, each as a section with the notes that it calls."""
    notes = {block.id: block for block in section.blocks if isinstance(block, Footnote)}
    lists = [block for block in section.blocks if isinstance(block, ListBlock)]
    if lists and section.id == section_id(lists[0].items[0]):  # the section is itself an item
        lists = lists[0].items[0].sublists
    for block in lists:
        for item in block.items:
            parts = list(walk([item]))
            calls = dict.fromkeys(run.note for part in parts if isinstance(part, Text) for run in part.runs)
            alone = ListBlock(id=block.id, regions=item.regions, items=[item], ordered=block.ordered)
            blocks: list[Block] = [alone, *(notes[call] for call in calls if call in notes)]
            pages = sorted({page for part in (*parts, *blocks) for page in part.pages})
            yield Section(item.marker, "", section.level + 1, pages, blocks, blocks_text(blocks), [], section_id(item))


def _all_items(sections: Sequence[Section]) -> Iterator[Section]:
    for section in sections:
        for item in _items(section):
            yield item
            yield from _all_items([item])


def _nearest(sections: list[Section], name: str) -> list[Section]:
    """The parts of the clause that was meant, if that exists, or else the sections whose names are most alike."""
    from difflib import SequenceMatcher

    last = _LAST_SUBDIVISION.search(name, 0, MOST_NAME_CHARS)
    if last and (parents := _matches(sections, name[: last.start()])):
        return [*parents, *(part for parent in parents for part in _parts(parent))]
    matcher = SequenceMatcher(None, b=" ".join(_without_division(_key(name[:MOST_NAME_CHARS]))))

    def likeness(section: Section) -> float:
        best = 0.0
        for text in (section.id, section.label, section.title[:MOST_NAME_CHARS]):
            matcher.set_seq1(" ".join(_without_division(_key(text))))
            best = max(best, matcher.ratio()) if text else best
        return best

    return sorted([x for x in sections if x.label or x.title], key=likeness, reverse=True)[:MOST_SUGGESTIONS]


def _listed(sections: list[Section]) -> str:
    names = [f"{x.id} {f'{x.label} {x.short_title}'.strip()} (page {x.pages[0]})" for x in sections[:MOST_SUGGESTIONS]]
    return "; ".join(names) + (f"; and {len(sections) - len(names)} more" if len(sections) > len(names) else "")
