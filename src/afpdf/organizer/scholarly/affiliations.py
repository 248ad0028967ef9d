"""Find the addresses of a paper's authors, and tell whose each is: by its mark, or else by its place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import pairwise

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import (
    BLANK_LINE_EM,
    MAX_INDENT_EM,
    MAX_SHORT_LINE_CHARS,
    MIN_COLUMN_EM,
    MIN_INSET_EM,
    SMALLER_TYPE,
)
from afpdf.organizer.lexicon.scholarly import EMAIL, INSTITUTION, YEAR, parse_note
from afpdf.organizer.roles.body import Body
from afpdf.organizer.roles.front_matter import is_running_text
from afpdf.organizer.scholarly.byline import in_rows
from afpdf.organizer.scholarly.first_page import Opening, has_label, is_close_under, opens_section
from afpdf.organizer.scholarly.names import MAX_NAME_WORDS, Name, lines_on_first_sheet, marks_in, read_names
from afpdf.organizer.types.line import Line, box_of
from afpdf.organizer.types.passage import Passage

_OPENING_MARK = re.compile(r"(\d{1,2}|[*∗†‡§¶]+)[.)]? ?(?=[^\W\d])")
_SIGN_MARK = re.compile(r"(?<![^ ])[*∗†‡§¶]+(?= ?[^\W\d])")  # these stand high without being raised
_LONG_WORD = re.compile(r"[^\W\d]{4,}")
_CONTACT = re.compile(
    r"(?<![\s,;.(<])[\s,;.(<]*"
    r"(?:\b(?:e[-‑]?mails?(?: address)?|tel|phone|fax)\b ?[.:]|[{\[][^@{\[]*@|[^\s@,;.(<][^\s@]{0,64}@|https?:"
    r"|full list of).*",
    re.IGNORECASE,
)
_EDGES = re.compile(r"^[\s,;.)]+|(?:(?<=\w\w)\.)?(?<![\s,;*∗])(?:[\s,;*∗]|\band$)*$")
_REMARK = re.compile(r"\bcontribut|\b(?:work|research) (?:\w+ ){0,3}while\b|\bdeceased\b|\bsupported\b", re.IGNORECASE)

Join = Callable[[Line, Line], tuple[bool, str]]


class Address(Struct):
    text: str
    marks: list[str]
    passage: Passage
    box: Box


def find_affiliations(body: Body, opening: Opening, byline: Sequence[Passage], taken: Set[Passage]) -> list[Passage]:
    """Passages that open with an author's mark, wherever they are, and those that stand right under the names."""
    names = read_names(in_rows(byline))
    marks = {mark for name in names for mark in name.marks}
    page = [x for x in opening.first_page if x not in taken]
    found = [x for x in page if _is_marked_address(x, marks)]
    if len(found) < len(marks):
        later = (x for x in body.passages if x.page > opening.page and x not in body.references)
        found += [x for x in later if x.first.spans[0].shift > 0 and _is_marked_address(x, marks)]
    above = [*byline, *found]
    for passage in in_rows(page):
        if passage in found or passage.kind == "footnote" or has_label(passage) or opens_section(passage):
            continue
        is_institution = bool(INSTITUTION.search(passage.text[:MAX_SHORT_LINE_CHARS]))
        if is_running_text(passage) and not is_institution:
            continue
        if not is_institution and (YEAR.search(passage.text) or ":" in passage.text or _opening_marks(passage.first)):
            continue
        reach_em = 2 * BLANK_LINE_EM if is_institution else MIN_INSET_EM
        if _has_capitals(passage) and any(is_close_under(upper, passage, reach_em) for upper in above):
            found.append(passage)
            above.append(passage)
    surnames = {name.text.split()[-1].lower() for name in names}
    small = [x for x in page if x not in found and x.font.size < SMALLER_TYPE * opening.profile.body.size]
    return found + list(_at_the_foot(small, surnames))


def _at_the_foot(small: list[Passage], surnames: set[str]) -> Iterator[Passage]:
    """Addresses in small print that open with the names of their authors, or stand right under those."""
    named = None
    for passage in small:
        start = passage.text[:MAX_SHORT_LINE_CHARS]
        if passage.kind == "footnote" or not _has_capitals(passage):
            continue
        opening = start.lower().replace(",", " ").split()[:MAX_NAME_WORDS]
        if not surnames.isdisjoint(opening) and not YEAR.search(passage.text):
            named = passage
            yield passage
        elif named and is_close_under(named, passage, MIN_INSET_EM) and INSTITUTION.search(start):
            yield passage


def _is_marked_address(passage: Passage, marks: set[str]) -> bool:
    own = _opening_marks(passage.first)
    if marks.isdisjoint(own) or opens_section(passage) or _REMARK.search(passage.first.text):
        return False
    text = passage.text[: 2 * MAX_SHORT_LINE_CHARS]
    return _has_capitals(passage) and (own[0].isalnum() or bool(INSTITUTION.search(text)))


def _has_capitals(passage: Passage) -> bool:
    """Whether most of the longer words that open a passage have capitals, as in an address and not in a sentence."""
    words = _LONG_WORD.findall(_CONTACT.sub("", passage.text[: 2 * MAX_SHORT_LINE_CHARS]))
    return 2 * sum([not word.islower() for word in words]) > len(words)


def _opening_marks(line: Line) -> list[str]:
    if line.spans[0].shift > 0:
        return marks_in(line.spans[0].text)
    match = _OPENING_MARK.match(line.text)
    return marks_in(match[1]) if match else []


def affiliate(
    names: Sequence[Name], byline: Sequence[Passage], passages: Sequence[Passage], join: Join
) -> list[list[Address]]:
    """The addresses of each name. `passages` are those that `find_affiliations` gave."""
    of_names = {name.line for name in names} | {x.first for x in byline}
    marks = {mark for name in names for mark in name.marks}
    addresses: list[Address] = []
    for passage in in_rows([*byline, *passages]):
        for address in _addresses(passage, of_names, marks, join):
            last = next((x for x in reversed(addresses) if _stands_under(x.box, address.box)), None)
            if last and not address.marks and address.box.y0 - last.box.y1 < passage.first.size / 2:
                last.text += (" " if last.text.endswith(",") else ", ") + address.text
                last.box = address.box
            else:
                addresses.append(address)
    for address in addresses:
        address.text = _EDGES.sub("", _CONTACT.sub("", address.text))
    addresses = [x for x in addresses if any(map(str.isalpha, x.text)) and not _REMARK.search(x.text)]
    unmarked = [address for address in addresses if not address.marks]
    result = []
    for name in names:
        own = [next(x for x in addresses if mark in x.marks) for mark in name.marks if _is_used(mark, addresses)]
        if text := _EDGES.sub("", _CONTACT.sub("", name.address)):
            own.append(Address(text, [], name.passage, name.line.box))
        result.append(own or _next_under(name, names, unmarked))
    return result


def _next_under(name: Name, names: Sequence[Name], addresses: list[Address]) -> list[Address]:
    """The first address under a name's line. Of several in a row, it is the one under the name itself."""
    under = [x for x in addresses if _stands_under(name.line.box, x.box)]
    row = [x for x in under if x.box.y0 < under[0].box.y0 + name.line.size]
    if not (own := [x for x in row if _stands_under(name.boxes[-1], x.box)] or row):
        return []
    between = [x.line for x in names if name.line.y1 < x.line.y_mid < own[0].box.y0]
    tops = [*(line.y0 for line in between), own[0].box.y0]
    steps = [lower - upper for upper, lower in pairwise([name.line.y1, *tops])]
    return own[:1] if max(steps) < MAX_INDENT_EM * name.line.size else []


def _is_used(mark: str, addresses: list[Address]) -> bool:
    return any(mark in address.marks for address in addresses)


def _stands_under(upper: Box, lower: Box) -> bool:
    return upper.y0 < lower.y0 and upper.x0 < lower.x1 and lower.x0 < upper.x1


def _addresses(passage: Passage, of_names: set[Line], marks: set[str], join: Join) -> Iterator[Address]:
    """A passage cut at each mark, without the lines that hold names or tell how to write to someone."""
    runs: list[list[Line]] = [[]]
    for line in lines_on_first_sheet(passage):
        if line in of_names or (EMAIL.search(line.text) and " " not in line.text):
            runs.append([])
        elif parse_note(line.text):
            break
        else:
            runs[-1].append(line)
    if passage.is_one_line and runs[0] and not marks:  # those of names that stand side by side
        glyphs = passage.stack.sheet.glyphs
        gaps = glyphs.gaps(passage.first, MIN_INSET_EM * passage.first.size)
        runs = [[part] for part in glyphs.split(passage.first, [start for start, _ in gaps])]
    for lines in filter(None, runs):
        parts = _cut_at_marks(lines, marks, join)
        for at in range(0, len(parts), 2):
            if text := parts[at].strip():
                yield Address(text, marks_in(parts[at - 1]) if at else [], passage, box_of(lines))


def _cut_at_marks(lines: list[Line], marks: set[str], join: Join) -> list[str]:
    """Texts with the marks between them. Where marks are not raised, they are numbers that count up."""
    text, previous = "", None
    for line in lines:
        if previous:
            drop, glue = join(previous, line)
            text = text[: len(text) - drop] + (", " if _is_broken_by_hand(previous, line) else glue)
        text += "".join([f"\0{x.text}\0" if x.shift > 0 and _are_marks(x.text, marks) else x.text for x in line.spans])
        previous = line
    text = _SIGN_MARK.sub(lambda match: f"\0{match[0]}\0" if _are_marks(match[0], marks) else match[0], text)
    text, *rest = text.replace("\0\0", "").split("\0")
    if not (first := _OPENING_MARK.match(text)) or marks.isdisjoint(marks_in(first[1])):
        return [text, *rest]
    parts = ["", first[1], text[first.end() :]]
    while parts[-2].isdecimal() and (following := str(int(parts[-2]) + 1)) in marks:
        if not (match := re.search(rf"(?<= ){following}[.)]? ?(?=[^\W\da-z])", parts[-1])):
            break
        parts[-1:] = [parts[-1][: match.start()], following, parts[-1][match.end() :]]
    return parts + rest


def _is_broken_by_hand(line: Line, below: Line) -> bool:
    """Whether a line of an address ends on purpose, as short centred lines do."""
    if not line.text[-1].isalpha() or line.text.rpartition(" ")[2].islower():
        return False
    is_centred = abs(line.x_mid - below.x_mid) < line.size / 2 < abs(line.x0 - below.x0)
    return line.x1 < below.x_mid or (is_centred and line.width < MIN_COLUMN_EM * line.size)


def _are_marks(text: str, marks: set[str]) -> bool:
    return text.strip() not in ("st", "nd", "rd", "th") and (text == "," or not marks.isdisjoint(marks_in(text)))
