"""An article as DocLang's `document.xml`, in which every element stands on the page where it is printed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from types import MappingProxyType

from afpdf.model.article import Article, Block, Contents, Field, Figure, ListBlock, Table, Text, Title
from afpdf.render.doclang.context import Context, Fragment, custom, page_size
from afpdf.render.doclang.inline import empty_element, escape, literal
from afpdf.render.doclang.lists import cut_at_held_blocks, list_fragments
from afpdf.render.doclang.otsl import index_fragments, table_fragments
from afpdf.render.doclang.texts import as_paragraph, furniture_element, text_fragments
from afpdf.render.plain import text_with_strikes

NAMESPACE = "https://www.doclang.ai/ns/v0"
EXTENSION_NAMESPACE = "urn:afpdf:doclang:1"
_METADATA = ("title", "subject", "keywords", "creator", "producer", "created", "modified", "language", "pdf_version")


def document_xml(
    article: Article,
    assets: Mapping[int, str] = MappingProxyType({}),
    *,
    version: str = "0.10",
    styles: bool = True,
    locate_cells: bool = True,
) -> bytes:
    """`assets` maps the keys of `figures(article.blocks)` to the names of their pictures in the archive.

    Without `styles`, every text is one plain string.
    Without `locate_cells`, a table cell takes one element instead of five.
    """
    context = Context(article, styles=styles, locate_cells=locate_cells)
    pages: defaultdict[int, list[str]] = defaultdict(list)
    for page, element in _fragments(article, assets, context):
        pages[page].append(element)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<doclang xmlns="{NAMESPACE}" xmlns:afpdf="{EXTENSION_NAMESPACE}" version="{escape(version)}">',
        "<head>",
        *_head(article, context),
        "</head>",
    ]
    for number in range(1, max([article.page_count, *pages]) + 1):
        if number > 1:
            lines.append("<page_break/>")
        lines += pages.get(number, ())
    lines.append("</doclang>\n")
    return "\n".join(lines).encode()


def _head(article: Article, context: Context) -> Iterator[str]:
    metadata = article.metadata
    if title := _title(article):
        yield f"<title>{escape(title)}</title>"
    if authors := [author.name for author in article.front_matter.authors] or [*filter(None, [metadata.author])]:
        yield f"<author_info>{''.join([f'<author>{escape(name)}</author>' for name in authors])}</author_info>"
    if metadata.created:
        yield f"<date>{escape(metadata.created.partition('T')[0])}</date>"
    yield "<generated_by>afpdf</generated_by>"
    width, height = context.resolution
    yield empty_element("default_resolution", width=width, height=height)
    yield empty_element("page_size", width=width, height=height)
    for page in article.pages:
        if (size := page_size(page)) != context.resolution:
            yield empty_element("page_size", page_no=page.number, width=size[0], height=size[1])
    yield empty_element("afpdf:metadata", **{name: getattr(metadata, name) for name in _METADATA})
    for page in article.pages:
        yield empty_element("afpdf:page", number=page.number, status=page.status, label=page.label)


def _title(article: Article) -> str:
    """The printed title, or else the declared one."""
    block = next((block for block in article.blocks if isinstance(block, Title)), None)
    if block is None:
        return article.metadata.title
    is_struck = any(run.strikethrough for run in block.runs)
    return text_with_strikes(block) if is_struck else article.front_matter.title or block.text


def _fragments(article: Article, assets: Mapping[int, str], context: Context) -> Iterator[Fragment]:
    """Headers, then the body, then other furniture: the order in which they stand on each page."""
    yield from _furniture(article, context, headers=True)
    for form_page, group in groupby(enumerate(article.blocks), lambda pair: _form_page(pair[1])):
        if form_page:
            yield form_page, _form([block for _, block in group if isinstance(block, Field)], form_page, context)
            continue
        for index, block in group:
            yield from _block(block, assets, context, index)
    yield from _furniture(article, context, headers=False)


def _block(block: Block, assets: Mapping[int, str], context: Context, key: int) -> list[Fragment]:
    if isinstance(block, Text):
        return text_fragments(block, context)
    if isinstance(block, ListBlock) and all(item.role == "reference" for item in block.items):
        parts = [part for item in block.items for part in (as_paragraph(item), *item.blocks)]
        return [fragment for part in parts for fragment in _block(part, assets, context, part.id)]
    if isinstance(block, ListBlock):

        def write(held: Block) -> list[Fragment]:
            return _block(held, assets, context, held.id)

        return [
            fragment
            for part in ([block] if context.styles else cut_at_held_blocks(block))
            for fragment in (list_fragments(part, context, write) if isinstance(part, ListBlock) else write(part))
        ]
    if isinstance(block, Table):
        return list(table_fragments(block, context))
    if isinstance(block, Contents):
        return list(index_fragments(block, context))
    page = block.regions[0].page
    if isinstance(block, Figure):
        return [(page, _picture(block, assets.get(key), context))]
    return [(page, _form([block], page, context))]


def _furniture(article: Article, context: Context, *, headers: bool) -> Iterator[Fragment]:
    for block in article.furniture:
        if (block.role == "header") == headers:
            yield block.regions[0].page, furniture_element(block, context)


def _picture(figure: Figure, asset: str | None, context: Context) -> str:
    region = figure.regions[0]
    parts = [
        '<label value="full_page_image"/>' if figure.scan else "",
        context.location(region.page, region.box),
        context.caption(figure.caption, region.page),
        figure.alt and f"<description>{literal(figure.alt)}</description>",
        empty_element("src", uri=asset) if asset else "",
        *(element for label in figure.labels for _, element in text_fragments(label, context)),
    ]
    return f"<picture>{''.join(parts)}</picture>"


def _form_page(block: Block) -> int | None:
    return block.regions[0].page if isinstance(block, Field) else None


def _form(fields: list[Field], page: int, context: Context) -> str:
    location = context.location_on(page, [region for field in fields for region in field.regions])
    return "\n".join([f"<field_region>{location}", *(_field(f, page, context) for f in fields), "</field_region>"])


def _field(field: Field, page: int, context: Context) -> str:
    """The first region is the widget. A second one is the printed label from which the key was read."""
    widget = context.location(page, field.regions[0].box)
    name = custom(field.name and empty_element("afpdf:field", name=field.name))
    key = f"<key>{context.location_on(page, field.regions[1:]) or widget}{literal(field.key)}</key>"
    checkbox = "" if field.checked is None else f'<checkbox class="{"" if field.checked else "un"}selected"/>'
    kind = "read_only" if field.read_only else "fillable"
    value = f'<value class="{kind}">{widget}{checkbox}{literal(field.value)}</value>'
    return f"<field_item>{context.location_on(page, field.regions)}{name}{key}{value}</field_item>"
