"""Nested lists, cut into one threaded `list` for each page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from afpdf.model.article import Block, Figure, ListBlock, ListItem
from afpdf.model.powers import spelled
from afpdf.render.doclang.context import Context, Fragment, custom
from afpdf.render.doclang.inline import literal, nested_elements, without_emphasis


class _Division(NamedTuple):
    """What follows one `ldiv`: an item, or the block with which an item goes on at the top of a page."""

    opening: ListItem | Block
    elements: list[str]


def list_fragments(
    block: ListBlock, context: Context, write: Callable[[Block], list[Fragment]], parent_page: int | None = None
) -> list[Fragment]:
    """A list's elements in reading order, including those that resume its blocks at the top of a later page.

    `write` gives the elements of a block that is no list. For a sublist, the first element is what its parent item
    on `parent_page` holds. That is an empty list, only to hold the thread, when the first item is on a later page.
    """
    parts = [part for item in block.items for part in (item, *item.blocks)]
    pages = {part.regions[0].page for part in parts if not isinstance(part, ListBlock)}
    thread = context.thread() if len({*pages, parent_page} - {None}) > 1 else ""
    fragments: list[Fragment] = []
    divisions: list[_Division] = []
    resumed: list[Fragment] = []
    page = parent_page

    def close() -> None:
        if page is not None and (divisions or not fragments):
            fragments.append((page, _list(block, thread, page, divisions, context)))
        fragments.extend(resumed)
        divisions.clear()
        resumed.clear()

    for part in parts:
        if isinstance(part, ListBlock):
            if part.items:
                (_, sublist), *later = list_fragments(part, context, write, page)
                divisions[-1].elements.append(sublist)
                resumed += later
            continue
        if part.regions[0].page != page:
            close()
            page = part.regions[0].page
        if isinstance(part, ListItem) or not divisions:
            divisions.append(_Division(part, []))
        if not isinstance(part, ListItem):
            written = write(part)
            divisions[-1].elements.extend([xml for number, xml in written if number == page])
            resumed += [fragment for fragment in written if fragment[0] != page]
    close()
    return fragments


def cut_at_held_blocks(block: ListBlock) -> Iterator[Block]:
    """A list in pieces, with its items' further blocks between them.

    Docling gives an item its `text` only if it holds nothing but lists and pictures.
    """
    items: list[ListItem] = []
    for item in block.items:
        parts = [
            x for held in item.blocks for x in (cut_at_held_blocks(held) if isinstance(held, ListBlock) else [held])
        ]
        kept = list(takewhile(lambda part: isinstance(part, ListBlock | Figure), parts))
        items.append(replace(item, blocks=kept))
        if len(kept) < len(parts):
            yield replace(block, items=items, regions=[])
            yield from parts[len(kept) :]
            items = []
    if items:
        yield replace(block, items=items, regions=block.regions if len(items) == len(block.items) else [])


def _list(block: ListBlock, thread: str, page: int, divisions: list[_Division], context: Context) -> str:
    location = context.location_on(page, block.regions) or context.location_on(
        page, [opening.regions[0] for opening, _ in divisions]
    )
    # Docling never joins a split item, so its whole text stands at its first region.
    later = "".join(
        [
            context.extra_region(region, item=number)
            for number, (item, _) in enumerate(divisions, 1)
            if isinstance(item, ListItem)
            for region in item.regions[1:]
        ]
    )
    body = "".join([_division(opening, "".join(elements), context) for opening, elements in divisions])
    kind = "ordered" if block.ordered else "unordered"
    return f'<list class="{kind}">{thread}{location}{custom(later)}{body}</list>'


def _division(item: ListItem | Block, blocks: str, context: Context) -> str:
    if not isinstance(item, ListItem):
        # Docling would make up a number for an item that has no marker.
        return f"<ldiv><marker><content> </content></marker></ldiv>{blocks}"
    opening = f"<ldiv><marker>{literal(item.marker)}</marker></ldiv>" if item.marker else "<ldiv/>"
    location = context.location(item.regions[0].page, item.regions[0].box)
    runs = spelled(item.runs)
    if blocks:
        # Docling reads a parent item of several styles as an empty item followed by a paragraph.
        runs = without_emphasis(runs) if len(runs) > 1 else runs
        return f"{opening}<text>{location}{context.body(runs, item.rtl)}</text>{blocks}"
    body = context.body(runs, item.rtl)
    if len(item.runs) > 1 and nested_elements(body) > 1:
        body = f"<text>{body}</text>"  # or the second link reads as a second paragraph
    return opening + location + body
