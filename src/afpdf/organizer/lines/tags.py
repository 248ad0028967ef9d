"""Read the structure tree as evidence about lines: which block owns each, and in which role."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from afpdf.model.evidence import StructElement
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import holds_most
from afpdf.organizer.geometry.measures import MAX_MARK_CHARS, MOST
from afpdf.organizer.types.float import Float, Item
from afpdf.organizer.types.line import Line, Tag, WholeLine
from afpdf.organizer.types.sheet import Sheet
from afpdf.organizer.types.stack import Stack

Tags = dict[int, dict[int, Tag]]  # page → MCID → block

_BLOCKS = frozenset(
    ["P", "H", "Title", "LI", "Caption", "Note", "FENote", "TOCI", "BlockQuote", "BibEntry", "Figure", "TD", "TH"]
)
# These are blocks where they stand alone, and inline within one.
_BLOCK_OR_INLINE = frozenset(("Formula", "Code"))
_SECTIONS = frozenset(("Sect", "Part", "Art"))


def index_tags(structure: Sequence[StructElement]) -> Tags:
    tags: Tags = {}
    # For each element: its block, and how many sections and lists lie around it.
    contexts: dict[int, tuple[Tag | None, int, int]] = {0: (None, 0, 0)}
    opened: set[Tag] = set()
    for index, element in enumerate(structure):
        outer, sections, lists = contexts.pop(index, (None, 0, 0))
        tag = _block(element, index, outer, sections, lists, opened)
        context = tag, sections + (element.role in _SECTIONS), lists + (element.role == "L")
        for child in element.children:
            if isinstance(child, int):
                contexts[child] = context
            elif tag:
                tags.setdefault(child.page, {}).setdefault(child.mcid, tag)
    return tags


def _block(
    element: StructElement, index: int, outer: Tag | None, sections: int, lists: int, opened: set[Tag]
) -> Tag | None:
    role, level = element.role, 0
    if role[:1] == "H" and (role == "H" or role[1:].isdecimal()):
        role, level = "H", int(role[1:4] or max(sections, 1))
    elif role == "LI":
        level = lists
    stands_alone = role in _BLOCK_OR_INLINE and (outer is None or outer.role == "BlockQuote")
    if role not in _BLOCKS and not stands_alone:
        return outer
    if outer and role == "P" and outer.role not in ("P", "TD", "TH", "BlockQuote") and outer not in opened:
        opened.add(outer)  # the first paragraph of an item, note or caption is that block, with its label
        return outer
    note = index if role in ("Note", "FENote") else outer.note if outer else None
    return Tag(role, index, level, element.alt, note, role == "BlockQuote" or bool(outer and outer.quoted))


def tag_lines(lines: Sequence[WholeLine], tags: dict[int, Tag]) -> None:
    for line in lines:
        span = line.spans[0] if len(line.spans) == 1 else max(line.spans, key=lambda span: len(span.text))
        line.tag, opening, closing = tags.get(span.mcid), tags.get(line.spans[0].mcid), tags.get(line.spans[-1].mcid)
        if opening and closing and opening.role == "H" != closing.role and len(line.spans[-1].text) > MAX_MARK_CHARS:
            line.tag, line.opens_with_heading = closing, True


def in_tag_order(items: list[Item]) -> list[Item]:
    """Items in the order of their tags, if that is sound. An untagged one keeps its place after its predecessor."""
    stacks = [item for item in items if isinstance(item, Stack)]
    tagged = [stack for stack in stacks if stack.lines[0].tag]
    if len(tagged) < MOST * len(stacks):
        return items
    places: dict[Item, int] = {}
    place = -1
    for item in items:
        place = places[item] = _place(item.lines[0], place) if isinstance(item, Stack) else place
    ordered = sorted(items, key=places.__getitem__)
    stacks = [item for item in ordered if isinstance(item, Stack)]
    return items if any(_climbs(a, b) for a, b in pairwise(stacks)) else ordered


def _place(line: Line, otherwise: int) -> int:
    return line.tag.order if line.tag else otherwise


def _climbs(first: Stack, second: Stack) -> bool:
    """Whether the order runs up a column, as no reader does."""
    a, b = first.box, second.box
    return b.y1 <= a.y0 and min(a.x1, b.x1) - max(a.x0, b.x0) > min(a.width, b.width) / 2


def describe(floats: Sequence[Float], sheet: Sheet, tags: dict[int, Tag]) -> None:
    """Give each figure the alternative text of the graphics in it."""
    figures = [item for item in floats if not item.grids]
    if not figures or not any(tag.alt for tag in tags.values()):
        return
    graphics = BoxIndex(sheet.graphics)
    for figure in figures:
        found = (tags.get(part.mcid) for part in graphics.touching(figure.box) if holds_most(figure.box, part.box))
        figure.alt = " ".join(dict.fromkeys(tag.alt for tag in found if tag and tag.alt))
