"""What runs through a whole Markdown document: the current page and the labels of footnotes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from afpdf.model.article import Article, Code, Footnote, Run, Text, figures, walk
from afpdf.render.markdown.inline import guard_line, inline
from afpdf.render.plain import page_turns, word_end
from afpdf.render.runs import called_notes, split_runs

_LEADING_MARKERS = re.compile(r"^((?:\s*<!-- page \d+ -->)+)(.*)")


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

    def line(self, block: Text, runs: Sequence[Run] | None = None, prefix: str = "") -> str:
        """A block as one line, with a marker at each page break in it.

        `runs` restyle the block's text, and `prefix` is plain text that opens it.
        """
        runs = block.runs if runs is None else runs
        opening = [Run(prefix)] if prefix else []
        if not (self._marks_pages and (turns := page_turns(block))):
            return guard_line(inline([*opening, *runs] if prefix else runs, self.labels))
        text = block.text
        first, *others = split_runs(runs, [word_end(text, offset) for offset in turns])
        line = inline([*opening, *first], self.labels)
        for page, piece in zip(turns.values(), others, strict=True):
            line += self.turn(page) + inline(piece, self.labels)
        return guard_line(_LEADING_MARKERS.sub(r"\2\1", line))


def _footnote_labels(article: Article) -> dict[int, str]:
    """A label for each note that the body calls: its printed mark where that is a free word or number.

    Markdown shows no note that nothing calls, so those get none and stay paragraphs.
    """
    notes = called_notes(article.blocks)
    if not notes:
        return {}
    unstyled = {id(label) for figure in figures(article.blocks).values() for label in figure.labels}
    called = {
        run.note
        for block in walk(article.blocks)
        for run in getattr(block, "runs", ())
        if run.note is not None
        and run.text.strip()
        and not (isinstance(block, Footnote | Code) or id(block) in unstyled)
    }
    labels: dict[int, str] = {}
    uses: dict[str, int] = {}
    for note in notes:
        if note.id in called and note.id not in labels:
            stem = note.mark if note.mark.isascii() and note.mark.isalnum() else "note"
            use = uses[stem.lower()] = uses.get(stem.lower(), 0) + 1
            labels[note.id] = stem if use == 1 else f"{stem}-{use}"
    return labels
