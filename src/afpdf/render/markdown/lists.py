"""Nested lists that keep their printed markers, and tables of contents."""

from __future__ import annotations

import re

from afpdf.model.article import Contents, ListBlock, ListItem
from afpdf.model.plain import printable
from afpdf.render.markdown.inline import escape, guard_line
from afpdf.render.markdown.state import DocumentState

SEPARATOR = "<!-- -->"  # without it, Markdown runs two lists together and renumbers the second
_NUMBER = re.compile(r"(0|[1-9][0-9]{0,7})([.)])")
_TICKS = frozenset("☐☑☒◉✓✔✗✘")  # bullets that say something


def list_lines(block: ListBlock, flow: DocumentState) -> list[str]:
    """The lines of a list. A page marker ends the line before the first item on that page."""
    lines = [""]
    _add_list(lines, block, flow, "")
    return lines


def contents_lines(block: Contents, flow: DocumentState) -> list[str]:
    lines = [""]
    for entry in block.entries:
        lines[-1] += flow.turn(entry.regions[0].page)
        lines.append(f"- {' … '.join(filter(None, [flow.line(entry), guard_line(escape(entry.target))]))}".rstrip())
    return lines


def _add_list(lines: list[str], block: ListBlock, flow: DocumentState, indent: str) -> None:
    numbered = _counts_up(block)
    opens = True
    for item in block.items:
        bullet = f"{item.marker} " if numbered else "- "
        inner = indent + " " * len(bullet)
        lines[-1] += flow.turn(item.regions[0].page)
        first, *others = flow.paragraphs(item, "" if numbered else _printed(item, block.ordered)) or [""]
        if opens and indent and not (first and bullet in ("- ", "1. ", "1) ")):
            lines.append("")  # only these can interrupt the parent's paragraph
        opens = False
        lines.append(indent + bullet + (first or SEPARATOR))
        for paragraph in others:
            lines += "", inner + paragraph
        for number, sublist in enumerate(item.sublists):
            if number:
                lines.append(inner + SEPARATOR)
            _add_list(lines, sublist, flow, inner)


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
