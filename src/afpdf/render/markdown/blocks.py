"""Each kind of block as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from urllib.parse import quote

from afpdf.model.article import (
    Article,
    Block,
    Code,
    Contents,
    Field,
    Figure,
    Footnote,
    Heading,
    ListBlock,
    Paragraph,
    Run,
    Table,
    Title,
)
from afpdf.model.plain import field_text, figure_text, page_turns, printable
from afpdf.render.markdown.flow import Flow
from afpdf.render.markdown.inline import escape, escape_label, plain_line, without_own_style
from afpdf.render.markdown.lists import SEPARATOR, contents_lines, list_lines
from afpdf.render.markdown.tables import table_markdown
from afpdf.render.runs import split_runs

_DEEPEST_HEADING = 6
# A note that a reader without footnotes would take for the definition of a link: a target and perhaps a title.
_LINK_DEFINITION = re.compile(r"""(<[^<>]*>|[^ ]+)(\s+["'(].*)?""")


def to_markdown(
    article: Article, *, page_markers: bool = False, images: Mapping[int, str] = MappingProxyType({})
) -> str:
    """`images` maps the index of a figure in `article.blocks` to the relative URL of its picture."""
    flow = Flow(article, page_markers=page_markers)
    parts: list[str] = []
    after_list = False
    for index, block in enumerate(article.blocks):
        if not (pieces := list(filter(None, _block(block, flow, images.get(index))))):
            continue
        is_list = isinstance(block, ListBlock | Contents) or (isinstance(block, Field) and block.checked is not None)
        if after_list and isinstance(block, ListBlock | Contents):
            parts.append(SEPARATOR)
        parts += pieces
        after_list = is_list
    return "\n\n".join(parts) + "\n" if parts else ""


def _block(block: Block | None, flow: Flow, image: str | None = None) -> Iterator[str]:
    if block is None:
        return
    if isinstance(block, Table):
        yield from _block(block.caption, flow)
    yield flow.turn(block.regions[0].page)
    if isinstance(block, Title | Heading):
        yield _heading(block, flow)
    elif isinstance(block, Footnote) and block.id in flow.labels:
        yield _footnote(block, flow)
    elif isinstance(block, Code):
        yield from _code(block, flow)
    elif isinstance(block, ListBlock | Contents):
        opening, *lines = list_lines(block, flow) if isinstance(block, ListBlock) else contents_lines(block, flow)
        yield from (opening, "\n".join(lines))
    elif isinstance(block, Table):
        yield table_markdown(block, flow)
        for note in block.notes:
            yield from _block(note, flow)
    elif isinstance(block, Figure):
        yield from (_figure(block, image), plain_line(figure_text(block)))
        yield from _block(block.caption, flow)
    elif isinstance(block, Field):
        yield _field(block)
    else:
        line = flow.line(block)
        yield f"> {line}" if line and isinstance(block, Paragraph) and block.quotation else line


def _heading(block: Title | Heading, flow: Flow) -> str:
    """The title takes one hash and top sections two."""
    line = flow.line(block, without_own_style(block.runs))
    line = re.sub(r"^(\d+)\\(?=[.)])", r"\1", line)  # after the hashes, a number opens no list
    level = min(max(block.level, 1) + 1, _DEEPEST_HEADING) if isinstance(block, Heading) else 1
    return line and "#" * level + " " + re.sub(r"(?<=\s)#+$", r"\\\g<0>", line)


def _footnote(note: Footnote, flow: Flow) -> str:
    label = flow.labels[note.id]
    runs: list[Run] | None = None
    if label.partition("-")[0] == note.mark and note.text.startswith(note.mark):
        # The label holds the mark, so the text need not. Blanks keep the offsets of the page breaks true.
        end = len(note.mark) + note.text.startswith((". ", ") "), len(note.mark))
        runs = [Run(" " * end), *split_runs(note.runs, [end])[1]]
    line = flow.line(note, runs)
    return f"[^{label}]: {line}" + (f" {SEPARATOR}" if _LINK_DEFINITION.fullmatch(line) else "")


def _code(block: Code, flow: Flow) -> Iterator[str]:
    """One fence, or with page markers one for each page."""
    text, start = block.text, 0
    for offset, page in page_turns(block).items():
        if marker := flow.turn(page):
            yield from (_fenced(text[start:offset]), marker)
            start = offset
    yield _fenced(text[start:])


def _fenced(code: str) -> str:
    code = printable(code).strip("\n")
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return code and f"{fence}\n{code}\n{fence}"


def _figure(figure: Figure, image: str | None) -> str:
    alt = " ".join(figure.alt.split())
    if image:
        return f"![{escape_label(alt)}]({quote(image, safe='/%')})"
    if alt:
        return plain_line(f"[figure: {alt}]")
    return "<!-- page without a text layer -->" if figure.scan else "<!-- figure -->"


def _field(field: Field) -> str:
    text = field_text(field)
    if field.checked is None:
        return plain_line(text)
    box = len("[x] ")
    return f"- {text[:box]}{escape(text[box:])}"
