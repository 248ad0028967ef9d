"""Blocks of text, as one element for each region, threaded where there are several."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from afpdf.model.article import Caption, Code, Footnote, Formula, Furniture, Heading, Paragraph, Run, Text, Title
from afpdf.render.doclang.context import Context, Fragment, custom
from afpdf.render.doclang.inline import empty_element, literal, nested_elements, tex
from afpdf.render.runs import is_plain, split_runs

_TAGS = {Title: "heading", Heading: "heading", Footnote: "footnote", Formula: "formula", Code: "code"}


def text_fragments(block: Text, context: Context, *, grouped: bool = False) -> Iterator[Fragment]:
    """`grouped` is for a note in its table's `group`, where Docling makes a paragraph of each child beside a link."""
    tag, attributes = _TAGS.get(type(block), "text"), _level(block)
    split = len(block.regions) > 1
    threaded = split or (isinstance(block, Footnote) and block.id)
    head = _label(block) + (context.thread(block) if threaded else "")
    extension = custom(_extension(block))
    pieces = split_runs(block.runs, [region.start for region in block.regions[1:]]) if split else [block.runs]
    # Docling joins fragments only when each has one child, and reorders them when just some do.
    styled_thread = split and tag in ("text", "footnote") and (block.rtl or not all(map(is_plain, block.runs)))
    for region, runs in zip(block.regions, pieces, strict=True):
        body = _body(block, runs, context)
        if styled_thread or (grouped and nested_elements(body)):
            body = f"<text>{body}</text>"
        location = context.location(region.page, region.box)
        yield region.page, f"<{tag}{attributes}>{head}{location}{extension}{body}</{tag}>"
        extension = ""


def furniture_element(block: Furniture, context: Context) -> str:
    running = block.role in ("header", "footer")
    tag = f"page_{block.role}" if running else "text"
    label = "" if running else f'<label value="{block.role}"/>'
    layer = "background" if block.role == "watermark" else "furniture"
    location = context.location(block.regions[0].page, block.regions[0].box)
    return f'<{tag}>{label}<layer value="{layer}"/>{location}{context.body(block.runs, block.rtl)}</{tag}>'


def _body(block: Text, runs: Sequence[Run], context: Context) -> str:
    if isinstance(block, Formula):
        return tex(runs)
    if isinstance(block, Code):
        return literal("".join([run.text for run in runs]))
    if isinstance(block, Title | Heading) and len(block.regions) > 1:
        # Docling would put the later fragments of a heading before one that holds a link.
        runs = [replace(run, href=None) for run in runs]
    return context.body(runs, block.rtl)


def _level(block: Text) -> str:
    """DocLang's level 1 is the title, so sections start at 2."""
    if isinstance(block, Heading):
        return f' level="{max(block.level, 1) + 1}"'
    return ' level="1"' if isinstance(block, Title) else ""


def _label(block: Text) -> str:
    if isinstance(block, Caption):  # DocLang's `caption` exists only inside a float
        return '<label value="caption"/>'
    return '<label value="quotation"/>' if isinstance(block, Paragraph) and block.quotation else ""


def _extension(block: Text) -> str:
    if isinstance(block, Formula):
        return empty_element("afpdf:formula", origin="glyphs", number=block.number)
    if isinstance(block, Paragraph | Heading) and block.label:
        return empty_element("afpdf:numbering", label=block.label, level=block.level if block.level > 0 else "")
    return ""
