"""Part a passage where a label inside it opens another part of a paper."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from afpdf.organizer.lexicon.scholarly import ABSTRACT_LABEL, EMAIL, KEYWORDS_LABEL, REFERENCES_HEADING
from afpdf.organizer.scholarly.first_page import MAX_FRONT_PAGES
from afpdf.organizer.scholarly.reference_entries import as_passage, is_citation, rows_of
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.passage import Passage


def parted_at_labels(entries: Sequence[Passage | Float]) -> list[Passage | Float]:
    """Such labels are often set in the type of the text, with no space above them."""
    result: list[Passage | Float] = []
    for entry in entries:
        if isinstance(entry, Passage) and entry.origin == "text" and (cuts := _cuts(entry)):
            rows = rows_of(entry)
            for start, end in pairwise([0, *cuts, len(rows)]):
                result.append(as_passage(rows[start:end], None if start else entry.marker))
        else:
            result.append(entry)
    return result


def _cuts(passage: Passage) -> list[int]:
    if passage.is_one_line:
        return []
    if REFERENCES_HEADING.fullmatch(passage.first.text) and is_citation(passage.text):
        return [1]
    if passage.page > MAX_FRONT_PAGES:
        return []
    return [at for at, (above, line) in enumerate(pairwise(passage.lines), 1) if _opens_part(above, line)]


def _opens_part(above: Line, line: Line) -> bool:
    text = line.text
    if not text[0].isupper():
        return False
    if line.baseline < above.baseline and EMAIL.search(above.text) and " " not in above.text:
        return True  # the next author of a row
    if not (label := KEYWORDS_LABEL.match(text) or ABSTRACT_LABEL.match(text)) or label.lastgroup == "weak":
        return False
    return label[0].rstrip()[-1] in ":—：" or line.spans[0].font.is_emphasised_in(above.font)
