"""Nested lists, cut into one threaded `list` for each page."""

from __future__ import annotations

from afpdf.model.article import ListBlock, ListItem
from afpdf.model.powers import spelled
from afpdf.render.doclang.context import Context, Fragment, custom
from afpdf.render.doclang.inline import literal, nested_elements, without_emphasis


def list_fragments(block: ListBlock, context: Context, parent_page: int | None = None) -> list[Fragment]:
    """A list's elements in reading order, including those that resume its sublists at the top of a later page.

    For a sublist, the first is what its parent item on `parent_page` holds. That is an empty list, there only
    to hold the thread, when the first item is on a later page.
    """
    pages = [item.regions[0].page for item in block.items]
    threaded = len({*pages, parent_page} - {None}) > 1
    thread = context.thread() if threaded else ""
    fragments: list[Fragment] = []
    held: list[tuple[ListItem, str]] = []
    page = parent_page

    def close() -> None:
        if page is not None and (held or not fragments):
            fragments.append((page, _list(block, thread, page, held, context)))
        held.clear()

    for item, item_page in zip(block.items, pages, strict=True):
        if item_page != page:
            close()
            page = item_page
        if not item.sublists:
            held.append((item, _item(item, "", context)))
            continue
        sublists = [list_fragments(sublist, context, page) for sublist in item.sublists if sublist.items]
        held.append((item, _item(item, "".join(sublist[0][1] for sublist in sublists), context)))
        if resumed := [fragment for sublist in sublists for fragment in sublist[1:]]:
            close()
            fragments += resumed
    close()
    return fragments


def _list(block: ListBlock, thread: str, page: int, items: list[tuple[ListItem, str]], context: Context) -> str:
    location = context.location_on(page, block.regions) or context.location_on(
        page, [item.regions[0] for item, _ in items]
    )
    # Docling never joins a split item, so its whole text stands at its first region.
    later = "".join(
        [
            context.extra_region(region, item=number)
            for number, (item, _) in enumerate(items, 1)
            for region in item.regions[1:]
        ]
    )
    kind = "ordered" if block.ordered else "unordered"
    return f'<list class="{kind}">{thread}{location}{custom(later)}{"".join([xml for _, xml in items])}</list>'


def _item(item: ListItem, sublists: str, context: Context) -> str:
    opening = f"<ldiv><marker>{literal(item.marker)}</marker></ldiv>" if item.marker else "<ldiv/>"
    location = context.location(item.regions[0].page, item.regions[0].box)
    runs = spelled(item.runs)
    if sublists:
        # Docling reads a parent item of several styles as an empty item followed by a paragraph.
        runs = without_emphasis(runs) if len(runs) > 1 else runs
        return f"{opening}<text>{location}{context.body(runs, item.rtl)}</text>{sublists}"
    body = context.body(runs, item.rtl)
    if len(item.runs) > 1 and nested_elements(body) > 1:
        body = f"<text>{body}</text>"  # or the second link reads as a second paragraph
    return opening + location + body
