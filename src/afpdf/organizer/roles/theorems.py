"""Propose the paragraphs that open a theorem, a definition or a proof, and find how far each goes on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import BLANK_LINE_EM, LARGE_TYPE, MAX_COMPARED, SLACK_PT, WORD_SPACE_EM
from afpdf.organizer.lexicon.punctuation import ends_sentence, opens_mid_sentence
from afpdf.organizer.lexicon.theorems import PROOF_ENDS, TheoremLabel, parse_theorem_label
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Decision, Proposal
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.sheets.profile import USUAL_BODY_PT
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import FontStyle
from afpdf.organizer.types.passage import Passage
from afpdf.organizer.types.sheet import Sheet

_KINDS = ("theorem", "definition", "proof")


def theorems(body: Body) -> Iterator[Proposal]:
    labelled = [
        (passage, label)
        for passage in body.passages[body.start :]
        if body.is_unlabelled_text(passage) and (label := parse_theorem_label(passage.first.text))
    ]
    is_mathematics = not all(label.is_everyday_word for _, label in labelled)
    for passage, label in labelled:
        if label.kind and _is_set_off(passage, label, body.profile.body):
            is_term = (
                label.kind == "definition" and passage not in body.clauses and passage.text.rstrip(".:") != label.text
            )
            signs = weigh(THEOREM_LABEL=is_mathematics or is_term)
            yield Proposal(passage, "paragraph", signs, purpose=label.kind)


def _is_set_off(passage: Passage, label: TheoremLabel, body: FontStyle) -> bool:
    """Whether a label has a type of its own, though not the size of a heading."""
    span = next(span for span in passage.first.spans if any(map(str.isalpha, span.text)))
    font = span.font
    if font.size >= LARGE_TYPE * body.size:
        return False
    has_own_face = font.face != body.face and len(span.text) <= len(label.text) + len(" (")
    return font.is_emphasised_in(body) or (label.is_closed and (has_own_face or label.text.isupper()))


def with_whole_theorems(entries: Sequence[Decision | Float]) -> list[Decision | Float]:
    """The entries, where what carries on a theorem, a definition or a proof has its purpose too."""
    whole, small_shapes = list(entries), cache(_small_shapes)
    openings = [(at, x) for at, x in enumerate(entries) if isinstance(x, Decision) and x.purpose in _KINDS]
    for index, (start, opening) in enumerate(openings):
        stop = openings[index + 1][0] if index + 1 < len(openings) else len(entries)
        following = dict(_up_to_heading(entries, start + 1, stop))
        passages = [opening.passage, *(decision.passage for decision in following.values())]
        marked = (count for count, passage in enumerate(passages) if _ends_proof(passage, small_shapes))
        count = next(marked, None) if opening.purpose == "proof" else None
        for at in list(following)[: _carried_on(passages) if count is None else count]:
            whole[at] = replace(following[at], purpose=opening.purpose)
        label = parse_theorem_label(opening.passage.first.text)
        whole[start] = replace(opening, label=label.text if label else "")
    return whole


def _up_to_heading(entries: Sequence[Decision | Float], start: int, stop: int) -> Iterator[tuple[int, Decision]]:
    for at in range(start, stop):
        entry = entries[at]
        if isinstance(entry, Decision) and entry.role not in ("footnote", "caption"):
            if (entry.role == "heading" and entry.label) or entry.purpose or (entry.level and _stands_alone(entry)):
                return
            yield at, entry


def _stands_alone(heading: Decision) -> bool:
    """Whether a heading opens a section, unlike the run-in heading of a step in a proof."""
    return heading.passage.last.text[-1] not in ".:"


def _carried_on(passages: Sequence[Passage]) -> int:
    """How many passages after the first go on with it, where no mark shows the end."""
    in_italics = _is_italic(passages[0])
    for count, passage in enumerate(passages[1:]):
        above = passages[count].last
        is_open = not ends_sentence(above) or above.text[-1] in ":;"
        if passages[count].kind == "formula":
            is_open = False  # its full stop is often left out
        is_part = passage.kind == "formula" or passage.marker or opens_mid_sentence(passage.first)
        if parse_theorem_label(passage.first.text) or not (is_part or is_open or (in_italics and _is_italic(passage))):
            return count
    return len(passages) - 1


def _is_italic(passage: Passage) -> bool:
    """Whether most of its words are in italics. Variables and labels say nothing."""
    spans = [span for line in passage.lines for span in line.spans if " " in span.text.strip() and not span.font.bold]
    return 2 * sum([len(span.text) for span in spans if span.font.italic]) > sum([len(span.text) for span in spans])


def _small_shapes(sheet: Sheet) -> list[Box]:
    """What could be a tombstone or a side of one. More are the marks of a chart."""
    boxes = (shape.box for shape in (*sheet.rules, *sheet.fills))
    return [box for box in boxes if box.width - SLACK_PT < box.height < USUAL_BODY_PT + SLACK_PT][:MAX_COMPARED]


def _ends_proof(passage: Passage, small_shapes: Callable[[Sheet], list[Box]]) -> bool:
    """Whether a tombstone ends a passage or stands under it. It is a character, or a small box that is drawn."""
    last, piece = passage.last, passage.pieces[-1]
    if last.text.endswith(PROOF_ENDS):
        return True
    em, sheet = last.size, piece.stack.sheet
    return any(
        2 * WORD_SPACE_EM * em < box.height < em
        and box.width < em
        and last.x1 < box.x0 < max(piece.margins.right, last.x1) + BLANK_LINE_EM * em
        and last.y0 < box.y1 < last.y1 + 2 * em
        for box in small_shapes(sheet)
    )
