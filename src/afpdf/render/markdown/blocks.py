"""Each kind of block as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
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
    Formula,
    Heading,
    ListBlock,
    Paragraph,
    Run,
    Table,
    Text,
    Title,
)
from afpdf.render.markdown.inline import escape, escape_label, plain_line, safe_latex, without_own_style
from afpdf.render.markdown.lists import SEPARATOR, contents_lines, list_lines
from afpdf.render.markdown.state import DocumentState
from afpdf.render.markdown.tables import table_markdown
from afpdf.render.plain import field_text, figure_text, page_turns, printable
from afpdf.render.runs import split_runs, with_tag

_DEEPEST_HEADING = 6
_FIGURE = "<!-- figure -->"
_GUARDED_NUMBER = re.compile(r"(\d+)\\(?=[.)])")
_BACKTICKS = re.compile("`+")
# A note that a reader without footnotes would take for the definition of a link: a target and perhaps a title.
_LINK_DEFINITION = re.compile(r"""(<[^<>]*>|[^ ]+)(\s+["'(].*)?""")


def to_markdown(
    article: Article, *, page_markers: bool = False, images: Mapping[int, str] = MappingProxyType({})
) -> str:
    """`images` gives the relative URL of each figure's picture.

    The key is the figure's position in `article.blocks`, or its `id` if a list item holds it.
    """
    state = DocumentState(article, page_markers=page_markers)
    parts: list[str] = []
    after_list = False
    for index, block in enumerate(article.blocks):
        if not (pieces := [*filter(None, _block(block, state, images, index))]):
            continue
        if pieces == [_FIGURE] == parts[-1:]:  # one comment stands for a row of ornaments
            continue
        if isinstance(block, Text):
            after_list = False
        elif isinstance(block, ListBlock | Contents):
            if after_list:
                parts.append(SEPARATOR)
            after_list = True
        else:
            after_list = isinstance(block, Field) and block.checked is not None
        parts += pieces
    return "\n\n".join(parts) + "\n" if parts else ""


def _block(block: Block, state: DocumentState, images: Mapping[int, str], key: int) -> list[str]:
    if isinstance(block, Text):
        return _marked_text(block, state)
    pieces = _marked_text(block.caption, state) if isinstance(block, Table) else []
    pieces.append(state.turn(block.regions[0].page))
    if isinstance(block, Table):
        pieces.append(table_markdown(block, state))
        for note in block.notes:
            pieces += _marked_text(note, state)
    elif isinstance(block, Figure):
        pieces += _figure(block, images.get(key)), plain_line(figure_text(block)), *_marked_text(block.caption, state)
    elif isinstance(block, Field):
        pieces.append(_field(block))
    else:
        if isinstance(block, ListBlock):
            opening, *lines = list_lines(block, state, lambda held: _block(held, state, images, held.id))
        else:
            opening, *lines = contents_lines(block, state)
        pieces += opening, "\n".join(lines)
    return pieces


def _marked_text(block: Text | None, state: DocumentState) -> list[str]:
    return [state.turn(block.regions[0].page), *_text(block, state)] if block else []


def _text(block: Text, state: DocumentState) -> Iterable[str]:
    if isinstance(block, Paragraph):
        line = state.line(block)
        return [f"> {line}" if line and block.quotation else line]
    if isinstance(block, Heading | Title):
        return [_heading(block, state)]
    if isinstance(block, Formula) and block.latex:
        return [f"$${safe_latex(with_tag(block))}$$"]
    if isinstance(block, Footnote) and block.id in state.labels:
        return [_footnote(block, state)]
    return _code(block, state) if isinstance(block, Code) else [state.line(block)]


def _heading(block: Title | Heading, state: DocumentState) -> str:
    """The title takes one hash and top sections two."""
    line = state.line(block, without_own_style(block.runs))
    if number := _GUARDED_NUMBER.match(line):  # after the hashes, a number opens no list
        line = number[1] + line[number.end() :]
    if line.endswith("#") and (words := line.rstrip("#"))[-1:].isspace():  # or they close the heading
        line = f"{words}\\{line[len(words) :]}"
    level = min(max(block.level, 1) + 1, _DEEPEST_HEADING) if isinstance(block, Heading) else 1
    return line and f"{'#' * level} {line}"


def _footnote(note: Footnote, state: DocumentState) -> str:
    label = state.labels[note.id]
    runs: list[Run] | None = None
    text = "".join([run.text for run in note.runs])
    if label.partition("-")[0] == note.mark and text.startswith(note.mark):
        # The label holds the mark, so the text need not. Blanks keep the offsets of the page breaks true.
        end = len(note.mark) + text.startswith((". ", ") "), len(note.mark))
        runs = [Run(" " * end), *split_runs(note.runs, [end])[1]]
    line = state.line(note, runs)
    return f"[^{label}]: {line}" + (f" {SEPARATOR}" if _LINK_DEFINITION.fullmatch(line) else "")


def _code(block: Code, state: DocumentState) -> Iterator[str]:
    """One fence, or with page markers one for each page."""
    text, start = block.text, 0
    for offset, page in page_turns(block).items():
        if marker := state.turn(page):
            yield from (_fenced(text[start:offset]), marker)
            start = offset
    yield _fenced(text[start:])


def _fenced(code: str) -> str:
    code = printable(code).strip("\n")
    fence = max(["``", *_BACKTICKS.findall(code)], key=len) + "`"
    return code and f"{fence}\n{code}\n{fence}"


def _figure(figure: Figure, image: str | None) -> str:
    alt = " ".join(figure.alt.split())
    if image:
        return f"![{escape_label(alt)}]({quote(image, safe='/%')})"
    if alt:
        return plain_line(f"[figure: {alt}]")
    return "<!-- page without a text layer -->" if figure.scan else _FIGURE


def _field(field: Field) -> str:
    text = field_text(field)
    if field.checked is None:
        return plain_line(text)
    box = len("[x] ")
    return f"- {text[:box]}{escape(text[box:])}"
