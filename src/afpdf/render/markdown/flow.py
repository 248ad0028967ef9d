"""What runs through a whole Markdown document: the current page and the labels of footnotes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from afpdf.model.article import Article, Code, Figure, Footnote, Run, Text, walk
from afpdf.model.plain import page_turns, word_end
from afpdf.render.markdown.inline import guard_line, inline
from afpdf.render.runs import split_runs

_LEADING_MARKERS = re.compile(r"^((?:\s*<!-- page \d+ -->)+)(.*)")


class Flow:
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
        return self._lines(block, block.runs if runs is None else runs, [], "")[0]

    def paragraphs(self, item: Text, prefix: str) -> list[str]:
        """A list item's paragraphs. The first opens with the plain text `prefix`."""
        breaks = [found.end() for found in re.finditer("\n+", item.text)]
        runs = [replace(run, text=run.text.replace("\n", " ")) for run in item.runs] if breaks else item.runs
        return list(filter(None, self._lines(item, runs, breaks, prefix)))

    def _lines(self, block: Text, runs: Sequence[Run], breaks: list[int], prefix: str) -> list[str]:
        turns = page_turns(block) if self._marks_pages else {}
        cuts = [(word_end(block.text, offset), self.turn(page)) for offset, page in turns.items()]
        cuts = sorted(cuts + [(offset, "\n") for offset in breaks], key=lambda cut: cut[0])
        first, *others = split_runs(runs, [offset for offset, _ in cuts]) if cuts else [list(runs)]
        text = inline([Run(prefix), *first] if prefix else first, self.labels)
        text += "".join(joint + inline(piece, self.labels) for (_, joint), piece in zip(cuts, others, strict=True))
        return [guard_line(_LEADING_MARKERS.sub(r"\2\1", line) if turns else line) for line in text.split("\n")]


def _footnote_labels(article: Article) -> dict[int, str]:
    """A label for each note that the body calls: its printed mark where that is a free word or number.

    Markdown shows no note that nothing calls, so those get none and stay paragraphs.
    """
    styled = (block.caption if isinstance(block, Figure) else block for block in article.blocks)
    blocks = list(walk(filter(None, styled)))
    notes = [block for block in blocks if isinstance(block, Footnote) and block.id]
    prose = [block for block in blocks if isinstance(block, Text) and not isinstance(block, Footnote | Code)]
    called = {run.note for block in prose for run in block.runs if run.note and run.text.strip()} if notes else set()
    labels: dict[int, str] = {}
    uses: dict[str, int] = {}
    for note in notes:
        if note.id in called and note.id not in labels:
            stem = note.mark if note.mark.isascii() and note.mark.isalnum() else "note"
            use = uses[stem.lower()] = uses.get(stem.lower(), 0) + 1
            labels[note.id] = stem if use == 1 else f"{stem}-{use}"
    return labels
