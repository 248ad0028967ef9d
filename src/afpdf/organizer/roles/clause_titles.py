"""Propose the title that opens a clause's text, as in "3.2 Late Fees. The", whatever its type."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from afpdf.organizer.geometry.measures import MAX_SHORT_LINE_CHARS, MOST
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.lexicon.sections import reads_as_title
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.lead_ins import LeadIn
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.types.passage import Passage

_STOP = re.compile(r"(?<=[^\W\d]{2}[\w)\]])\.(?= [A-Z“\"(])")
_FEW_WORDS = re.compile(r"[A-Z]\S*(?: \S+){0,2}")  # which need no capitals to be a title


def clause_titles(body: Body) -> Iterator[Proposal]:
    """A short first sentence is a title only where most clauses beside it have one."""
    siblings: dict[tuple[int, ...], list[tuple[bool, LeadIn | None]]] = defaultdict(list)
    for passage, clause in body.clauses.items():
        key = clause.count, *clause.number.path[:-1]
        siblings[key].append((clause.titled, _title(passage, clause.number)))
    for passage, label in body.labels.items():
        if label.depth > 1 and label.series != "annex":
            siblings[0, *label.path[:-1]].append((passage in body.titled, _title(passage, label)))
    for members in siblings.values():
        if sum([titled or title is not None for titled, title in members]) > max(MOST * len(members), 1):
            for title in filter(None, [title for _, title in members]):
                signs = weigh(LEGAL_LABEL=title.passage in body.labels, CLAUSE_TITLE=True)
                if parts := title.parts():
                    yield Proposal(title.passage, "heading", signs, run_in=True, parts=parts)


def _title(passage: Passage, number: Marker) -> LeadIn | None:
    start = len(number.text)
    stop = _STOP.search(passage.text, start, start + MAX_SHORT_LINE_CHARS)
    if not stop or passage.stack.sheet.glyphs.is_bidirectional:
        return None
    title = passage.text[start : stop.end()].strip()
    if not (reads_as_title(title) or _FEW_WORDS.fullmatch(title)):
        return None
    offset = stop.end() + 1
    for row, line in enumerate(passage.pieces[0].lines):
        if offset < len(line.text):
            return LeadIn(passage, passage.text[: stop.end()], line.font, ".", row, offset)
        offset -= len(line.text) + 1
    return None
