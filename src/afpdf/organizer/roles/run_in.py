"""Propose the headings that open a paragraph's first line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from afpdf.organizer.geometry.measures import MAX_SHORT_LINE_CHARS
from afpdf.organizer.lexicon.punctuation import opens_mid_sentence
from afpdf.organizer.lexicon.sections import has_subsection_number, names_back_matter
from afpdf.organizer.lexicon.theorems import parse_theorem_label
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.headings import tags_headings
from afpdf.organizer.roles.lead_ins import MAX_RUN_IN_LINES, LeadIn, find_lead_in
from afpdf.organizer.roles.weights import total, weigh
from afpdf.organizer.types.line import FontStyle
from afpdf.organizer.types.passage import Passage

# "Step 2.", a supplement's "S1 Table." or a cited author.
_COUNTED_OR_AUTHOR = re.compile(r"\w+\.? [\d.]+(?: \(.*\))?\.?$|S\d+ \w+\.|.*, [A-Z]\.")


def run_in_headings(body: Body) -> Iterator[Proposal]:
    passages = [passage for passage in body.passages[body.start :] if body.is_unlabelled_text(passage)]
    styles: dict[tuple[bool, bool, str, str], list[LeadIn]] = defaultdict(list)
    for passage in passages:
        if lead_in := find_lead_in(passage, body.profile.body):
            font = lead_in.font
            styles[font.bold, font.italic, font.family, lead_in.ending].append(lead_in)
    fonts, trusts_tags = set(), bool(styles) and tags_headings(body)
    for members in styles.values():
        first_page = body.passages[0].page
        recurs = _recurs([x for x in members if _is_typical(x)], first_page)
        closing = [x.passage.page for x in members if x.passage.page > first_page and names_back_matter(x.text)]
        for lead_in in members:
            passage, text = lead_in.passage, lead_in.text
            is_free = (not passage.marker or _is_enumerated(lead_in)) and not (passage.first.tag and trusts_tags)
            is_bold_clause = lead_in.font.bold and passage in body.clauses
            signs = weigh(
                HEADING_TAG=passage.first.opens_with_heading,
                BOOKMARKED=lead_in.ending != ":" and body.bookmarks.lists(text, passage.page),
                SUBSECTION_NUMBER=has_subsection_number(text) and (_leads_text(lead_in) or is_bold_clause),
                RECURRING_RUN_IN=recurs
                and is_free
                and _is_closed(lead_in)
                and (_leads_text(lead_in) or not passage.is_one_line),
                RUN_IN_BACK_MATTER=len(closing) > 1 and passage.page >= closing[0] and is_free,
                LOWER_CASE_START=opens_mid_sentence(passage.first),
                OVER_REST_OF_SENTENCE=lead_in.sentence_goes_on,
                STATEMENT_OR_AUTHOR=_is_label(lead_in),
            )
            if total(signs) > 0 and (parts := lead_in.parts()):
                fonts.add(lead_in.font)
                yield Proposal(passage, "heading", signs, run_in=True, parts=parts)
    for passage in passages if fonts else ():
        if _is_unaccompanied(passage, fonts):
            yield Proposal(passage, "heading", weigh(TYPE_OF_RUN_IN=True), run_in=True)


def _recurs(lead_ins: Sequence[LeadIn], first_page: int) -> bool:
    """Whether lead-ins are a convention. Those on the first page alone are the parts of an abstract.

    On one other page it takes three, or two in bold.
    """
    pages = {lead_in.passage.page for lead_in in lead_ins}
    return len(pages) > 1 or (first_page not in pages and sum([1 + x.font.bold for x in lead_ins]) > 2)


def _is_typical(lead_in: LeadIn) -> bool:
    in_sentence = opens_mid_sentence(lead_in.passage.first) or lead_in.sentence_goes_on
    return _is_closed(lead_in) and _leads_text(lead_in) and not (in_sentence or _is_label(lead_in))


def _is_closed(lead_in: LeadIn) -> bool:
    """A colon more often follows a term or a label than a heading."""
    return lead_in.ending != ":" or _is_enumerated(lead_in)


def _is_enumerated(lead_in: LeadIn) -> bool:
    """Whether a number in the same italics opens an indented paragraph, as in "1) Sampling:". An item would hang."""
    passage, first = lead_in.passage, lead_in.passage.first
    if not passage.marker or passage.marker.is_bullet or not first.spans[0].font.italic or passage.is_one_line:
        return False
    return len(passage.pieces[0].lines) == 1 or passage.lines[1].x0 < first.x0


def _is_label(lead_in: LeadIn) -> bool:
    return bool(_COUNTED_OR_AUTHOR.match(lead_in.text) or parse_theorem_label(lead_in.passage.text))


def _leads_text(lead_in: LeadIn) -> bool:
    return len(lead_in.passage.text) - len(lead_in.text) >= MAX_SHORT_LINE_CHARS


def _is_unaccompanied(passage: Passage, fonts: set[FontStyle]) -> bool:
    """A run-in heading that fills its line, or has a list under it, has become a passage of its own."""
    if passage.marker or passage.last.font not in fonts or not passage.has_at_most(MAX_RUN_IN_LINES - 1):
        return False
    emphasised = passage.font.italic or passage.font.bold
    is_uniform = all(line.font in fonts and line.spans[-1].font in fonts for line in passage.lines)
    return emphasised and passage.last.text[-1] == "." and is_uniform and not parse_theorem_label(passage.text)
