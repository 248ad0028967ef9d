"""Find the divisions and provisions of a legal text, trusting a label only where its sequence bears it out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from afpdf.organizer.geometry.measures import LARGER_TYPE, MAX_HEAD_LINES, MAX_HEADING_CHARS
from afpdf.organizer.lexicon.markers import Marker
from afpdf.organizer.lexicon.provisions import (
    OPENING_QUOTES,
    PROVISIONS,
    division_named,
    parse_label,
    parse_titled_number,
)
from afpdf.organizer.lexicon.punctuation import ends_sentence, letters_and_digits
from afpdf.organizer.lexicon.sections import reads_as_title, says_continued
from afpdf.organizer.lexicon.writing_systems import is_ideograph
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.decision import Proposal
from afpdf.organizer.roles.editing import as_entry, joined
from afpdf.organizer.roles.heading_style import LINE_CHARS, MIN_CONVENTION
from afpdf.organizer.roles.weights import weigh
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.line import same_size
from afpdf.organizer.types.passage import Passage

# Repealed provisions leave holes in the numbering.
MAX_NUMBER_STEP = 12
# Quoted provisions of another act may stand between two numbers, up to so many labels.
NEIGHBOUR_REACH = 3

_REMARK_AFTER_SENTENCE = re.compile(r"\S\. \(.*\)$")  # such as the act that amended it
_DEFINED_TERM = re.compile(r".{2,80}?[”’\"»“」]")


class Labels(NamedTuple):
    replaced: dict[Passage, Passage | None]  # a label by itself with its title, and that title by nothing
    labels: dict[Passage, Marker]
    titled: set[Passage]


def provisions(body: Body) -> Iterator[Proposal]:
    for passage in body.labels:
        yield Proposal(passage, "heading" if passage in body.titled else "paragraph", weigh(LEGAL_LABEL=True))


def join_stacked_labels(passages: Sequence[Passage]) -> dict[Passage, tuple[Passage, ...]]:
    """Each label whose number is set in larger type under its name, as at the opening of a book's chapter."""
    found: list[tuple[Passage, tuple[Passage, ...]]] = []
    for name, number in pairwise(passages):
        if name.is_one_line and division_named(name.text) and name.font.size < number.font.size:
            whole = joined(name, number)
            if name.page == number.page and (label := parse_label(whole.text)) and _is_bare(whole, label):
                found += [(name, (whole,)), (number, ())]
    return dict(found) if len(found) > 2 else {}  # a single one stands over the document's own title


def read_labels(passages: Sequence[Passage], profile: Profile) -> Labels:
    """Find the passages that open a division or provision, and join each bare label with the title under it."""
    found = [
        (index, label)
        for index, passage in enumerate(passages)
        if passage.kind == "paragraph" and (label := _label(passage)) and not _is_quoted(passage, label)
        if (label.series != "note" or _is_titled_note(passage, label, profile)) and not says_continued(passage.text)
    ]
    listed = _in_contents(found, passages)
    entries = [passages[at] for at, label in found if at in listed and not _is_bare(passages[at], label)]
    found = _without_echoes([x for x in found if x[0] not in listed], passages)
    replaced, labels, titled = result = Labels({x: as_entry(x) for x in entries}, {}, set())
    for index, label, sequenced in _in_sequence(found, passages, profile):
        passage = passages[index]
        if passage in replaced:
            continue
        following = passages[index + 1] if index + 1 < len(passages) else None
        is_sure = sequenced or label.series == "annex"
        if _is_bare(passage, label) and following and _is_title(following, passage, profile, is_sure):
            whole = joined(passage, following)
            replaced[passage], replaced[following], labels[whole] = whole, None, label
            titled.add(whole)
        else:
            labels[passage] = label
            if _is_heading(passage, label, profile):
                titled.add(passage)
    if len(found) > MIN_CONVENTION:
        originals = {new: passage for passage in passages if (new := replaced.get(passage, passage))}
        for passage in _listed(list(originals), labels):
            replaced[originals[passage]] = as_entry(passage)
            labels.pop(passage, None)
            titled.discard(passage)
    return result


def _label(passage: Passage) -> Marker | None:
    text = passage.first.text
    if division_named(text):
        text = passage.text
    return parse_label(text) or (parse_titled_number(passage.text) if text[0].isdecimal() else None)


def _is_titled_note(passage: Passage, label: Marker, profile: Profile) -> bool:
    """Whether a note has a title and no more, unlike the remark under a table or in a standard."""
    is_titled = reads_as_title(passage.text[len(label.text) :].lstrip(" –—-:")) and not ends_sentence(passage.last)
    return is_titled and (_stands_out(passage, profile) or passage.first.spans[0].underline)


def _is_quoted(passage: Passage, label: Marker) -> bool:
    """Whether a label only cites the quotation after it. A defined term also has quotes, but they close at once."""
    rest = passage.text[len(label.text) :].lstrip()
    return rest[:1] in tuple(OPENING_QUOTES) and not _DEFINED_TERM.match(rest)


def _in_contents(found: list[tuple[int, Marker]], passages: Sequence[Passage]) -> set[int]:
    """The labels that come again after the contents they stand in, and those in a list of annexes."""
    keys = {index: letters_and_digits(label.text) for index, label in found}
    last = {key: index for index, key in keys.items()}
    listed = {index for index, key in keys.items() if last[key] > index and passages[index + 1].kind == "entry"}
    annexes = [index for index, label in found if label.series == "annex"]
    for page, group in groupby(annexes, lambda index: passages[index].page):
        announced = [index for index in group if passages[last[keys[index]]].page > page]
        if len({keys[index] for index in announced}) >= MIN_CONVENTION:
            listed.update(announced)
    for a, b in pairwise(annexes):
        if keys[a] != keys[b] and b - a <= NEIGHBOUR_REACH and passages[a].page == passages[b].page:
            no_text = not any(passage.is_prose for passage in passages[a : b + 1])
            listed.update([at for at in (a, b) if no_text and (b == a + 1 or last[keys[at]] > b)])
    return listed


def _without_echoes(found: list[tuple[int, Marker]], passages: Sequence[Passage]) -> list[tuple[int, Marker]]:
    """Without the label that an annex repeats at the head or foot of its pages."""
    annexes = [(index, letters_and_digits(label.text)) for index, label in found if label.series == "annex"]
    echoes = {
        index
        for (before, one), (index, other) in pairwise(annexes)
        if one == other and passages[index].font.size < LARGER_TYPE * passages[before].font.size
    }
    return [x for x in found if x[0] not in echoes]


def _in_sequence(
    found: list[tuple[int, Marker]], passages: Sequence[Passage], profile: Profile
) -> list[tuple[int, Marker, bool]]:
    """The labels to trust, each with whether a neighbouring number bears it out or only its type."""
    series: dict[str, list[tuple[int, Marker]]] = defaultdict(list)
    for index, label in found:
        series[label.series].append((index, label))
    kept = []
    for members in series.values():
        for at, (index, label) in enumerate(members):
            before, after = members[max(at - NEIGHBOUR_REACH, 0) : at], members[at + 1 : at + 1 + NEIGHBOUR_REACH]
            sequenced = any(_follows(x, label) for _, x in reversed(before)) or any(
                _follows(label, x) for _, x in after
            )
            passage = passages[index]
            if sequenced or _is_bare(passage, label) or (_stands_out(passage, profile) and _is_short(passage)):
                kept.append((index, label, sequenced))
    return sorted(kept, key=lambda pair: pair[0])


def _is_bare(passage: Passage, label: Marker) -> bool:
    return passage.text.removeprefix("• ").rstrip(": ") == label.text


def _follows(earlier: Marker, later: Marker) -> bool:
    steps = [b - a for _, a in earlier.readings for _, b in later.readings]
    return any(0 < step <= MAX_NUMBER_STEP or (step == 0 and earlier.text != later.text) for step in steps)


def _stands_out(passage: Passage, profile: Profile) -> bool:
    font, body, last = passage.last.font, profile.body, passage.last
    emphasised = font.is_emphasised_in(body) or font.size > LARGER_TYPE * body.size
    return emphasised or passage.text.isupper() or (passage.is_centred and last.text[-1] != ".")


def _is_short(passage: Passage) -> bool:
    return passage.has_at_most(MAX_HEAD_LINES) and len(passage.text) <= MAX_HEADING_CHARS


def _is_heading(passage: Passage, label: Marker, profile: Profile) -> bool:
    """Whether what follows a label is a title, and not the text of a run-in provision."""
    if _is_bare(passage, label):
        return True
    if not _is_short(passage):
        return False
    if not ends_sentence(passage.last) and passage.last.text[-1] not in ",，":
        if _REMARK_AFTER_SENTENCE.search(passage.text, len(label.text)):
            return False
        if label.series in PROVISIONS and is_ideograph(label.text[0]):
            return False  # their titles stand on a line above
        return label.series not in PROVISIONS or passage.is_one_line or _stands_out(passage, profile)
    return _stands_out(passage, profile) and passage.last.text[-1] not in ":;：；。" and len(passage.text) < LINE_CHARS


def _is_title(passage: Passage, label: Passage, profile: Profile, is_sure: bool) -> bool:
    if not is_sure and not same_size(passage.font.size, label.font.size):
        return False
    if passage.kind != "paragraph" or passage.marker or parse_label(passage.first.text) or not _is_short(passage):
        return False
    if passage.page > label.page + 1 or passage.last.text[-1] in ":;,：；。":
        return False
    return _stands_out(passage, profile) or (passage.is_one_line and not ends_sentence(passage.last))


def _listed(passages: list[Passage], labels: Mapping[Passage, Marker]) -> list[Passage]:
    """The runs of labelled headings that list the contents, since each comes again later."""
    keys = {passage: "".join(passage.text.casefold().split()) for passage in passages if passage in labels}
    last = {key: passage for passage, key in keys.items()}
    entries = []
    for labelled, run in groupby(passages, key=lambda passage: passage in labels and _is_short(passage)):
        members = list(run)
        listed = [passage for passage in members if last[keys[passage]] is not passage] if labelled else []
        if len({keys[passage] for passage in listed}) >= MIN_CONVENTION:
            entries += members[: members.index(listed[-1]) + 1]  # the body may start right after the list
    return _with_strays(entries, passages) if entries else []


def _with_strays(entries: list[Passage], passages: list[Passage]) -> list[Passage]:
    """A few short lines between two entries are entries too, whose title a page or a long line has broken."""
    known = set(entries)
    places = [at for at, passage in enumerate(passages) if passage in known]
    gaps = [passages[a + 1 : b] for a, b in pairwise(places) if b - a <= 2 * MIN_CONVENTION]
    strays = (x for gap in gaps if not any(ends_sentence(other.last) for other in gap) for x in gap)
    return entries + [x for x in strays if x.kind == "paragraph"]
