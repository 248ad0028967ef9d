"""Blocks of text, as one element for each region, threaded where there are several."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from afpdf.model.article import (
    Caption,
    Code,
    Footnote,
    Formula,
    Furniture,
    Heading,
    ListItem,
    Paragraph,
    Run,
    Text,
    Title,
)
from afpdf.model.powers import spelled
from afpdf.render.doclang.context import Context, Fragment, custom
from afpdf.render.doclang.inline import empty_element, literal, nested_elements, tex
from afpdf.render.runs import is_plain, split_runs, with_strikes_marked, with_tag, without_jumps

_TAGS = {Title: "heading", Heading: "heading", Footnote: "footnote", Formula: "formula", Code: "code"}


def text_fragments(block: Text, context: Context, *, grouped: bool = False) -> list[Fragment]:
    """`grouped` is for a note in its table's `group`, where Docling makes a paragraph of each child beside a link."""
    tag = _TAGS.get(type(block), "text")
    attributes, head, extension = _properties(block)
    split = len(block.regions) > 1
    if split or context.is_called(block):
        head += context.thread(block)
    runs = block.runs if tag == "formula" else spelled(block.runs)
    pieces = split_runs(runs, [region.start for region in block.regions[1:]]) if split else [runs]
    # Docling joins fragments only when each has one child, and reorders them when just some do.
    joins = split and context.styles and tag in ("text", "footnote")
    styled_thread = joins and (block.rtl or not all(map(is_plain, without_jumps(block.runs))))
    # It drops the styles of what it joins, so fragments with struck-out words get more children and stay apart.
    struck_thread = styled_thread and any(run.strikethrough for run in runs)
    fragments = []
    for at, region in enumerate(block.regions):
        body = _body(tag, block, pieces[at], context)
        if struck_thread:
            body = f"<content/>{body}<content/>"
        elif styled_thread or (grouped and nested_elements(body)):
            body = f"<text>{body}</text>"
        elif tag == "footnote" and nested_elements(body):
            # The viewer cuts a note at each link directly inside it, and Docling drops the links of an only child.
            body = f"<content/><text>{body}</text>"
        location = context.location(region.page, region.box)
        fragments.append((region.page, f"<{tag}{attributes}>{head}{location}{extension}{body}</{tag}>"))
        extension = ""
    return fragments


def as_paragraph(item: ListItem) -> Paragraph:
    """An item with its marker as text, since Docling has the label `reference` for a text and not for an item."""
    marker = item.marker and f"{item.marker} "
    regions = [replace(x, start=x.start and x.start + len(marker), end=x.end + len(marker)) for x in item.regions]
    runs = [Run(marker), *item.runs] if marker else item.runs
    return Paragraph(id=item.id, regions=regions, runs=runs, rtl=item.rtl, role=item.role)


def furniture_element(block: Furniture, context: Context) -> str:
    running = block.role in ("header", "footer")
    tag = f"page_{block.role}" if running else "text"
    label = "" if running else f'<label value="{block.role}"/>'
    layer = "background" if block.role == "watermark" else "furniture"
    location = context.location(block.regions[0].page, block.regions[0].box)
    return f'<{tag}>{label}<layer value="{layer}"/>{location}{context.body(spelled(block.runs), block.rtl)}</{tag}>'


def _body(tag: str, block: Text, runs: Sequence[Run], context: Context) -> str:
    if type(block) is Formula:
        return literal(with_tag(block)) if block.latex else tex(runs)
    if tag == "code":
        return literal("".join([run.text for run in runs]))
    if tag == "heading":
        if len(block.regions) > 1:  # Docling would put the later fragments before one that holds a link
            runs = [replace(run, href=None) for run in runs]
        if context.styles:
            runs = with_strikes_marked(runs)  # it drops a heading's styles
    return context.body(runs, block.rtl)


def _properties(block: Text) -> tuple[str, str, str]:
    """An element's attributes, its label and our extension to it."""
    if isinstance(block, Paragraph):
        label = block.role or ("quotation" if block.quotation else "")
        return "", label and f'<label value="{label}"/>', _numbering(block)
    if isinstance(block, Heading):  # DocLang's level 1 is the title, so sections start at 2
        return f' level="{max(block.level, 1) + 1}"', "", _numbering(block)
    if isinstance(block, Caption):  # DocLang's `caption` exists only inside a float
        return "", '<label value="caption"/>', ""
    if isinstance(block, Formula):
        origin = "structure" if block.latex else "glyphs"
        return "", "", custom(empty_element("afpdf:formula", origin=origin, number=block.number))
    return ' level="1"' if isinstance(block, Title) else "", "", ""


def _numbering(block: Paragraph | Heading) -> str:
    level = block.level if block.level > 0 else ""
    return block.label and custom(empty_element("afpdf:numbering", label=block.label, level=level))
