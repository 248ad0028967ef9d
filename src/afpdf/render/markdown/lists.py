"""Nested lists that keep their printed markers, and tables of contents."""

from __future__ import annotations

import re
from collections.abc import Callable

from afpdf.model.article import Block, Contents, ListBlock, ListItem
from afpdf.render.markdown.inline import escape, guard_line
from afpdf.render.markdown.state import DocumentState
from afpdf.render.plain import printable

SEPARATOR = "<!-- -->"  # without it, Markdown runs two lists together and renumbers the second
_NUMBER = re.compile(r"(0|[1-9][0-9]{0,7})([.)])")
_TICKS = frozenset("☐☑☒◉✓✔✗✘")  # bullets that say something


_Write = Callable[[Block], list[str]]  # the paragraphs of a block that is no list


def list_lines(block: ListBlock, state: DocumentState, write: _Write) -> list[str]:
    """The lines of a list. A page marker ends the line before the first item on that page."""
    lines = [""]
    _add_list(lines, block, state, write, "")
    return lines if lines[-1] else [lines[0], *lines[1:-1]]


def contents_lines(block: Contents, state: DocumentState) -> list[str]:
    lines = [""]
    for entry in block.entries:
        lines[-1] += state.turn(entry.regions[0].page)
        lines.append(f"- {' … '.join(filter(None, [state.line(entry), guard_line(escape(entry.target))]))}".rstrip())
    return lines


def _add_list(lines: list[str], block: ListBlock, state: DocumentState, write: _Write, indent: str) -> None:
    numbered = _counts_up(block)
    inner = indent
    for number, item in enumerate(block.items):
        marker = state.turn(item.regions[0].page)
        if marker and len(lines) > 1 and not lines[-1]:
            lines.append(inner)  # the line before may close a fence or a table
        lines[-1] += marker
        bullet = f"{item.marker} " if numbered else "- "
        inner = indent + " " * len(bullet)
        text = state.line(item, prefix="" if numbered else _printed(item, block.ordered))
        if not number and indent and lines[-1] and not (text and bullet in ("- ", "1. ", "1) ")):
            lines.append("")  # only these can interrupt the parent's paragraph
        lines.append(indent + bullet + (text or SEPARATOR))
        if item.blocks:
            _add_blocks(lines, item, state, write, inner)


def _add_blocks(lines: list[str], item: ListItem, state: DocumentState, write: _Write, indent: str) -> None:
    after_list = False
    for block in item.blocks:
        if isinstance(block, ListBlock):
            if after_list:
                lines.append(indent + SEPARATOR)
            _add_list(lines, block, state, write, indent)
            after_list = True
            continue
        for paragraph in filter(None, write(block)):
            if lines[-1]:
                lines.append("")
            lines += *[line and indent + line for line in paragraph.split("\n")], ""
            after_list = False


def _counts_up(block: ListBlock) -> bool:
    """Whether Markdown's own numbering gives exactly the printed markers."""
    first = _NUMBER.fullmatch(block.items[0].marker) if block.items else None
    return first is not None and all(
        item.marker == f"{number}{first[2]}" for number, item in enumerate(block.items, int(first[1]))
    )


def _printed(item: ListItem, ordered: bool) -> str:
    """The marker to keep as text after Markdown's bullet."""
    marker = printable(item.marker).strip()
    return f"{marker} " if marker and (ordered or len(marker) > 1 or marker in _TICKS) else ""
