"""What runs through a whole Markdown document: the current page and the labels of footnotes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from afpdf.model.article import Article, Code, Figure, Footnote, Run, Text, walk
from afpdf.model.plain import page_turns, word_end
from afpdf.render.markdown.inline import guard_line, inline
from afpdf.render.runs import linked_notes, split_runs

_LEADING_MARKERS = re.compile(r"^((?:\s*<!-- page \d+ -->)+)(.*)")
_PARAGRAPH_BREAK = re.compile("\n+")


class DocumentState:
    def __init__(self, article: Article, *, page_markers: bool) -> None:
        self.labels = _footnote_labels(article)
        self._marks_pages = page_markers
        self._page = 0

    def turn(self, page: int) -> str:
        """The marker for moving to `page`, if one is due.

        It must never open a line that goes on: Markdown would take the rest of that line for raw HTML.
        """
        if not self._marks_pages or page == self._page:
            return ""
        self._page = page
        return f"<!-- page {page} -->"

    def line(self, block: Text, runs: Sequence[Run] | None = None) -> str:
        """A block as one line, with a marker at each page break in it. `runs` restyle the block's text."""
        runs = block.runs if runs is None else runs
        if self._marks_pages and len(block.regions) > 1:
            return self._lines(block, runs, [], "")[0]
        return guard_line(inline(runs, self.labels))

    def paragraphs(self, item: Text, prefix: str) -> list[str]:
        """A list item's paragraphs. The first opens with the plain text `prefix`."""
        text, runs, breaks = item.text, item.runs, []
        if "\n" in text:
            breaks = [found.end() for found in _PARAGRAPH_BREAK.finditer(text)]
            runs = [replace(run, text=run.text.replace("\n", " ")) for run in runs]
        return list(filter(None, self._lines(item, runs, breaks, prefix)))

    def _lines(self, block: Text, runs: Sequence[Run], breaks: list[int], prefix: str) -> list[str]:
        turns = page_turns(block) if self._marks_pages else {}
        if not turns and not breaks:
            return [guard_line(inline(_prefixed(prefix, runs), self.labels))]
        text = block.text
        cuts = [(word_end(text, offset), self.turn(page)) for offset, page in turns.items()]
        cuts = sorted(cuts + [(offset, "\n") for offset in breaks], key=lambda cut: cut[0])
        first, *others = split_runs(runs, [offset for offset, _ in cuts])
        text = inline(_prefixed(prefix, first), self.labels)
        text += "".join(joint + inline(piece, self.labels) for (_, joint), piece in zip(cuts, others, strict=True))
        return [guard_line(_LEADING_MARKERS.sub(r"\2\1", line) if turns else line) for line in text.split("\n")]


def _prefixed(prefix: str, runs: Sequence[Run]) -> Sequence[Run]:
    return [Run(prefix), *runs] if prefix else runs


def _footnote_labels(article: Article) -> dict[int, str]:
    """A label for each note that the body calls: its printed mark where that is a free word or number.

    Markdown shows no note that nothing calls, so those get none and stay paragraphs.
    """
    notes = linked_notes(article)
    if not notes:
        return {}
    styled = [block.caption if isinstance(block, Figure) else block for block in article.blocks]
    called = {
        run.note
        for block in walk(filter(None, styled))
        if isinstance(block, Text)
        for run in block.runs
        if run.note and run.text.strip() and not isinstance(block, Footnote | Code)
    }
    labels: dict[int, str] = {}
    uses: dict[str, int] = {}
    for note in notes:
        if note.id in called and note.id not in labels:
            stem = note.mark if note.mark.isascii() and note.mark.isalnum() else "note"
            use = uses[stem.lower()] = uses.get(stem.lower(), 0) + 1
            labels[note.id] = stem if use == 1 else f"{stem}-{use}"
    return labels
