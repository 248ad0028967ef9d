"""Give everything in a finished article its id."""

from __future__ import annotations

from msgspec.structs import replace

from afpdf.model.article import Article, Footnote, Text, walk


def with_ids(article: Article) -> Article:
    """Number the blocks, then their parts, the furniture and the hidden text.

    Until now a called note and its calls share a number above 0. The calls now get the note's id.
    """
    parts = [part for block in article.blocks for part in walk([block]) if part is not block]
    everything = [*article.blocks, *parts, *article.furniture, *article.hidden]
    notes: dict[int, int] = {}
    for number, part in enumerate(everything):
        if part.id > 0 and isinstance(part, Footnote):
            notes.setdefault(part.id, number)
        part.id = number
    for part in everything:
        if isinstance(part, Text):
            for at, run in enumerate(part.runs):
                if run.note is not None:
                    part.runs[at] = replace(run, note=notes.get(run.note))
    return article
