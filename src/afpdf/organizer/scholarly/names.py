"""Read the names of people, and the marks that tie them to their addresses, from lines of print."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from unicodedata import category

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.measures import MIN_INDENT_EM
from afpdf.organizer.lexicon.scholarly import EMAIL, INSTITUTION
from afpdf.organizer.lexicon.writing_systems import is_hangul, is_ideograph
from afpdf.organizer.types.line import FontStyle, Line, same_size
from afpdf.organizer.types.passage import Passage
from afpdf.organizer.types.sheet_glyphs import SheetGlyphs
from afpdf.organizer.wording.runs import composed

RAISED, GAP = "\0", "\t"  # stand for a raised character and for a space that parts two names

_SIGNS = "*∗⁎⋆★†‡§¶‖#✉\ufffd"
_MARK = re.compile(rf"\d+|[a-z]|([{_SIGNS}])\1*")
_SEPARATOR = re.compile(
    rf"(?:[{RAISED}{GAP}{_SIGNS},;|·•⋅∙◼■▪&，、]|(?<!\d)\d\d?(?!\d)"
    rf"|\(.{{0,3}}\)|(?<= )\.|\b(?:and|AND|und)\b| (?=\W))[ ]*"
)
_BETWEEN = re.compile(rf"(?:{_SEPARATOR.pattern})+")
_DEGREE = re.compile(
    r"(?:(?:[A-Z][a-z]{0,4}\.?-?){1,2}[A-Z][A-Za-z]{0,4}\.?(?: ?\(\w+\))?|[JS]r\.?|(?:\w+ )?(?:Member|Fellow))"
)
_AFFIXES = re.compile(r"^(?:(?:by|By|Dr|Prof|Authors?:)\.? )+| (?:Ph\.? ?D|M\.?D|M\.?Sc|MPH|RN)\.?$")
_PARTICLES = r"d[aeiou]|d[ao]s|de[lnr]|della|v[ao]n|l[ae]|los|te[nr]?|bin|binti|ibn|[ae]l|zu|[ey]"
_WORD = re.compile(r"(?:(?:d|l|[ae]l)[’'-])?(?P<initial>[^\W\d_])(?:[^\W\d_]|[.’'‘´\u0300-\u036f\u2010\u2011-])*")
_PARTICLE = re.compile(_PARTICLES)
_NO_NAME = re.compile(
    r"(?i:\b(?:of|the|for|in|on(?= )|with|from|at|abstract|article|paper|review|report|editor|draft|version|volume"
    r"|journal|appendix|authors?|street|avenue|road|united|republic)\b)|^An? (?![A-Z]\b)\w+ "
)
_PRINTED, _LETTER, _AND = re.compile(r"\S"), re.compile(r"[^\W\d]"), re.compile(r"\b(?:and|und)\b")
_INITIALS = re.compile(r"(?:[A-Z]\.[ -]?)+")
# With their particles, Iberian and Arabic names run to so many words.
MAX_NAME_WORDS = 7
MAX_IDEOGRAPHS = 4  # of a Chinese, Japanese or Korean name


class Name(Struct):
    """A stretch of a byline between two separators. It has a box on each line that it is printed on."""

    text: str
    marks: list[str]
    boxes: list[Box]
    passage: Passage
    line: Line
    start: int  # in the text of that line
    is_open: bool  # nothing follows it on its line
    address: str = ""  # what follows the names on that line


def masked(line: Line, glyphs: SheetGlyphs) -> str:
    """A line's text, character for character, with `RAISED` and `GAP` put in."""
    text = "".join([_PRINTED.sub(RAISED, span.text) if span.shift > 0 else span.text for span in line.spans])
    text = text if text.isascii() else "".join([RAISED if category(char) == "Co" else char for char in text])  # icons
    parts, words = text.split(" "), glyphs.words(line)
    if len(parts) != len(words) or len(words) == 1:
        return text
    gaps = [right.x0 - left.x1 for left, right in pairwise(words)]
    wide = max(min(gaps), 0) + MIN_INDENT_EM * line.size
    result, font = parts[0], words[0].spans[0].font
    for part, word, gap in zip(parts[1:], words[1:], gaps, strict=True):
        own = word.spans[0].font if part[:1].isupper() else font
        result += (GAP if gap > wide or not same_type(own, font) else " ") + part
        font = own
    return result


def same_type(a: FontStyle, b: FontStyle) -> bool:
    return same_size(a.size, b.size) and (a.bold, a.italic) == (b.bold, b.italic)


def type_of(line: Line) -> FontStyle:
    """The type of a line's first word, after any marks."""
    return next((x.font for x in line.spans if not x.shift and any(map(str.isalpha, x.text))), line.font)


def marks_in(text: str) -> list[str]:
    return [match[0] for match in _MARK.finditer(_AND.sub("", text).replace("∗", "*"))]


def is_name(text: str) -> bool:
    if is_ideograph(text[0]) or is_hangul(text[0]):
        solid = text.replace(" ", "")
        return 1 < len(solid) <= MAX_IDEOGRAPHS and solid.isalpha() and not INSTITUTION.search(text)
    text = composed(text)
    words = text.split()
    if not 1 < len(words) <= MAX_NAME_WORDS or _NO_NAME.search(text) or INSTITUTION.search(text):
        return False
    return all(_is_capitalised(x) or _PARTICLE.fullmatch(x) for x in words) and not _INITIALS.fullmatch(text)


def _is_capitalised(word: str) -> bool:
    match = _WORD.fullmatch(word)
    return match is not None and match["initial"].isupper()


def read_names(passages: Sequence[Passage]) -> list[Name]:
    """The names in a byline, which are all in the type of the first. Other lines of it are addresses."""
    if not _has_capitals(passages[0].first):
        return []
    names: list[Name] = []
    font, tail = type_of(passages[0].first), None
    marks_lead = passages[0].first.spans[0].shift > 0
    for passage in passages:
        under_address = False
        lines = lines_on_first_sheet(passage)
        for line, below in zip(lines, [*lines[1:], None], strict=True):
            parts = list(_parts(passage, line, marks_lead=marks_lead)) if same_type(type_of(line), font) else []
            if parts and tail and _goes_on(tail, parts[0], names):
                if names and names[-1] is tail:
                    names.pop()
                parts[0] = _joined(tail, parts[0])
            elif line.spans[0].shift > 0 and not marks_lead and not (names and names[-1] is tail):
                parts = []
            found = _names_among(parts, line)
            if found and found[0].address and names and not names[0].address and len(found) == 1:
                found = []  # a town or a firm, before the rest of an address
            if found and under_address and not found[-1].marks and not found[0].address:
                found = found if below and INSTITUTION.search(below.text) else []
            if not found and not names:
                return []
            names += found
            tail = parts[-1] if found and parts[-1].is_open and not found[-1].address else None
            under_address = not found and bool(_LETTER.search(line.text))
    return names


def _has_capitals(line: Line) -> bool:
    """Whether a line could open with a name. Most cannot, and this is quick to see."""
    words = line.text.split()[:MAX_NAME_WORDS]
    return 2 * sum([word.isalpha() and word.islower() and not _PARTICLE.fullmatch(word) for word in words]) < len(words)


def lines_on_first_sheet(passage: Passage) -> list[Line]:
    return [line for piece in passage.pieces if piece.stack.sheet is passage.stack.sheet for line in piece.lines]


def _parts(passage: Passage, line: Line, *, marks_lead: bool) -> Iterator[Name]:
    glyphs = passage.stack.sheet.glyphs
    text = masked(line, glyphs)
    edges = [0, *(at for match in _BETWEEN.finditer(text) for at in match.span()), len(text), len(text)]
    for at in range(0, len(edges) - 1, 2):
        start, end, following = edges[at : at + 3]
        if words := _AFFIXES.sub("", text[start:end].strip()):
            marks = marks_in(line.text[edges[max(at - 1, 0)] : start] if marks_lead else line.text[end:following])
            box = Box(glyphs.x_at(line, start), line.y0, glyphs.x_at(line, end), line.y1)
            yield Name(words, marks, [box], passage, line, start, is_open=end == len(text))


def _goes_on(tail: Name, head: Name, names: list[Name]) -> bool:
    """Whether a line break parts one name in two."""
    if head.start or not is_name(_joined(tail, head).text) or _DEGREE.fullmatch(head.text):
        return False
    if not is_name(tail.text) or tail.text[-1] == "-":
        return True
    in_list = len(names) > 1 and names[-2].line is tail.line
    return in_list and (" " not in head.text or bool(names[-2].marks and head.marks and head.passage is tail.passage))


def _joined(tail: Name, head: Name, glue: str = " ") -> Name:
    text = tail.text + ("" if tail.text[-1] == "-" else glue) + head.text
    return Name(text, head.marks, tail.boxes + head.boxes, head.passage, head.line, head.start, head.is_open)


def _names_among(parts: list[Name], line: Line) -> list[Name]:
    """The names that open a line. Degrees are left out, and give their marks to the name before them."""
    names: list[Name] = []
    for at, part in enumerate(parts):
        following = parts[at + 1] if at + 1 < len(parts) else None
        if is_name(part.text):
            names.append(part)
        elif _DEGREE.fullmatch(part.text) or _INITIALS.fullmatch(part.text):
            if names:
                names[-1].marks += part.marks
        elif _is_capitalised(part.text) and following and not part.marks and _INITIALS.fullmatch(following.text):
            names.append(_joined(part, following, ", "))
        elif _is_capitalised(part.text) and names and part.marks and names[-1].marks:
            names.append(part)  # a person with one name
        elif not (part.is_open and all(map(_is_capitalised, part.text.split())) and not INSTITUTION.search(part.text)):
            rest = line.text[part.start :]
            if not (INSTITUTION.search(rest) or EMAIL.search(rest)):
                return names if len(names) > 1 or (names and names[0].marks) else []
            if len(names) == 1 and not names[0].marks and line.text[: part.start].endswith((" and ", " & ")):
                return []  # the first words of an institution's name
            if len(names) == 1:
                names[0].address = rest
            break
    return names
