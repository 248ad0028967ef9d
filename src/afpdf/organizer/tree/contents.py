"""Write the entries of a table of contents."""

from __future__ import annotations

from afpdf.model.article import ContentsEntry, Run
from afpdf.organizer.entries.contents import ENTRY_END
from afpdf.organizer.lexicon.punctuation import without_leader
from afpdf.organizer.types.line import box_of
from afpdf.organizer.types.passage import Passage


def contents_entry(passage: Passage, text: str) -> ContentsEntry:
    """The entry that a passage with this text is: its title without leaders, and the page that it leads to."""
    end = ENTRY_END.search(text) if passage.stack.role == "entry" else None
    title = without_leader(text[: end.start()], ". ") if end else text
    region = passage.stack.sheet.region(box_of(passage.pieces[0].lines), 0, len(title))
    link = next((span.link for span in passage.first.spans if span.link and span.link.page), None)
    runs = [Run(title, href=f"#page={link.page}" if link else None)]
    return ContentsEntry(regions=[region], runs=runs, target=end[1] if end else "")
