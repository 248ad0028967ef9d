"""Where formulas begin and end among the words of the text."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from math import inf

from afpdf.organizer.geometry.measures import MAX_MARK_CHARS, WORD_SPACE_EM
from afpdf.organizer.maths.faces import Face, Kind
from afpdf.organizer.maths.parts import LIKELY, SURE, Part
from afpdf.organizer.maths.rows import MAX_SCRIPT_GAP_EM, MAX_THIN_SPACE_EM, Row
from afpdf.organizer.maths.tokens import Tokens
from afpdf.organizer.types.formula import Scripts, Symbol
from afpdf.organizer.types.line import MIN_SPACE_EM

# TeX puts the same space on both sides of a sign. An italic correction, or the end of a script, adds up to this.
MAX_UNEVEN_SPACE_EM = 0.03
# Brackets around more words than this belong to the sentence.
MAX_BRACKETED_WORDS = 6

_SIGNS = (Kind.RELATION, Kind.OPERATOR)
_SLANTED_OR_BOLD = ("italic", "bold", "bold_italic")


class Extents:
    """All parts of a sheet in reading order, with the gap before each in ems. Between rows it is infinite."""

    def __init__(self, rows: Sequence[Row], tokens: Tokens) -> None:
        self._tokens = tokens
        self.parts: list[Part] = []
        self.rows: list[Row] = []
        self._gaps: list[float] = []
        self._prose: list[Face] = []
        for row in sorted(rows, key=lambda row: row.bases[0].order):
            parts = row.settle()
            self._gaps += [inf, *[(b.x0 - a.x1) / row.size for a, b in itertools.pairwise(parts)]]
            self._prose += [self._prose_face(parts)] * len(parts)
            self.parts += parts
            self.rows += [row] * len(parts)
        self._gaps.append(inf)

    def formulas(self) -> Iterator[range]:
        """Each formula may run on over several rows."""
        parts, gaps = self.parts, self._gaps
        for at, part in enumerate(parts):
            if part.kind == Kind.WORD and part.face.alphabet in _SLANTED_OR_BOLD and self._is_letter(at):
                part.kind, part.weight = Kind.LETTER, max(part.weight, LIKELY)
            elif part.text == ":" and MIN_SPACE_EM / 2 < gaps[at] < inf:
                part.kind = Kind.RELATION
        for at, part in enumerate(parts):
            if part.kind == Kind.WORD and self._is_name(at):
                part.kind = Kind.NAME
        bracketed = self._bracketed()
        start = 0
        for at in range(1, len(parts) + 1):
            if at == len(parts) or not (at in bracketed or self._are_linked(at)):
                found = self._trimmed(start, at) if at > start + 1 or parts[start].weight else None
                if found and self._is_formula(found):
                    yield found
                start = at

    def _prose_face(self, parts: list[Part]) -> Face:
        lengths: dict[Face, int] = {}
        for part in parts:
            if part.kind <= Kind.OTHER and len(part.text) > MAX_MARK_CHARS:
                lengths[part.face] = lengths.get(part.face, 0) + len(part.text)
        most = max(lengths, key=lengths.__getitem__, default=self._tokens.prose)
        is_shown = (
            most == self._tokens.prose or sum(part.face == most and part.kind <= Kind.OTHER for part in parts) > 1
        )
        return most if is_shown else self._tokens.prose

    def _neighbours(self, at: int) -> tuple[Part | None, Part | None]:
        before = self.parts[at - 1] if self._gaps[at] < inf else None
        return before, self.parts[at + 1] if self._gaps[at + 1] < inf else None

    def _is_letter(self, at: int) -> bool:
        """Whether a short word in the italic or bold of the text is variables."""
        part = self.parts[at]
        if len(part.text) > MAX_MARK_CHARS or (part.face.alphabet == "italic" and self._tokens.has_variables):
            return False
        if part.has_scripts and len(part.text) == 1:
            return True
        in_words = part.face == self._prose[at] or any(
            other and other.kind <= Kind.OTHER and other.face == part.face and other.text[:1].isalpha()
            for other in self._neighbours(at)
        )
        is_whole = min(self._gaps[at : at + 2]) > MIN_SPACE_EM or not isinstance(part.nodes[0], Symbol)
        return not in_words or (
            len(part.text) == 1 and part.text not in "aAI" and part.face.alphabet == "italic" and is_whole
        )

    def _is_name(self, at: int) -> bool:
        """Whether a word is held by the mathematics beside it."""
        part, (before, after) = self.parts[at], self._neighbours(at)
        left, right = self._gaps[at], self._gaps[at + 1]
        if part.has_scripts and (part.weight == SURE or len(part.text) == 1):
            return True
        stands_out = part.face != self._prose[at] and part.face.alphabet != self._prose[at].alphabet
        stands_out = stands_out or self._is_own(part)
        if after:
            if after.kind in _SIGNS and after.text != "/":
                is_even = abs(right - self._gaps[at + 2]) < MAX_UNEVEN_SPACE_EM
                if is_even or stands_out or part.has_scripts or not part.text.islower():
                    return True
            elif after.kind >= Kind.OPENING and after.kind not in (Kind.CLOSING, Kind.POSTFIX):
                is_held = right < MIN_SPACE_EM or stands_out or after.floats
                if right < MAX_THIN_SPACE_EM and (is_held or self._is_thin(at + 1)):
                    return True
            if stands_out and part.face.alphabet == "sans" and after.weight == SURE:
                return True
        if before:
            if before.kind in _SIGNS:
                has_operand = self._gaps[at - 1] < inf and self.parts[at - 2].kind >= Kind.CLOSING
                return has_operand or stands_out
            if before.kind >= Kind.CLOSING and left < MAX_THIN_SPACE_EM:
                is_tight = left < MIN_SPACE_EM or self._is_thin(at)
                return stands_out or (is_tight and (part.has_scripts or part.text not in ("s", "th", "st", "nd", "rd")))
            if stands_out and part.face.alphabet == "sans":
                return before.kind >= Kind.PUNCTUATION
        elif at and stands_out:
            return self.parts[at - 1].kind in _SIGNS
        return False

    def _is_thin(self, at: int) -> bool:
        """Whether the gap before a part is narrower than the word spaces of its line."""
        spaces = [
            self._gaps[other]
            for other in range(max(at - MAX_BRACKETED_WORDS, 1), min(at + MAX_BRACKETED_WORDS, len(self.parts)))
            if self.rows[other] is self.rows[at] and self.parts[other].kind == self.parts[other - 1].kind == Kind.WORD
        ]
        return all(not MIN_SPACE_EM < space < self._gaps[at] + MAX_UNEVEN_SPACE_EM for space in spaces)

    def _is_own(self, part: Part) -> bool:
        """Whether a part is set in a font that the sheet keeps for mathematics."""
        return part.face.is_maths or (part.face.is_tex_text and not self._tokens.prose.is_tex_text)

    def _bracketed(self) -> set[int]:
        """The parts that are linked to the one before by the brackets of a formula around them."""
        parts, gaps = self.parts, self._gaps
        linked: set[int] = set()
        opened: list[int] = []
        for at, part in enumerate(parts):
            if gaps[at] == inf and opened and not self._wraps(at):
                opened.clear()
            if part.kind == Kind.OPENING:
                opened.append(at)
            elif part.kind == Kind.CLOSING and opened:
                start = opened.pop()
                inner = parts[start + 1 : at]
                words = [one for one in inner if one.kind <= Kind.OTHER]
                before = parts[start - 1] if gaps[start] < inf else None
                is_held = before is not None and (
                    before.kind in _SIGNS or (before.kind >= Kind.OPENING and gaps[start] < MAX_THIN_SPACE_EM)
                )
                count = sum([one.text.count(" ") + 1 for one in words])
                if not words or ((is_held or self._is_own(parts[start])) and count <= MAX_BRACKETED_WORDS):
                    linked.update(range(start + 1, at + 1))
                    for word in words:
                        word.kind = Kind.NAME if word.kind == Kind.WORD else word.kind
        return linked

    def _wraps(self, at: int) -> bool:
        """Whether a row carries on a formula that the row before breaks off."""
        before, part = self.parts[at - 1], self.parts[at]
        is_open = before.kind in _SIGNS or before.text == ","
        return is_open and part.x0 < before.x0 and part.baseline > before.baseline

    def _are_linked(self, at: int) -> bool:
        before, part, gap = self.parts[at - 1], self.parts[at], self._gaps[at]
        if before.kind <= Kind.OTHER or part.kind <= Kind.OTHER:
            return False
        if gap == inf:
            return self._wraps(at) and (before.kind in _SIGNS or before.face.is_maths)
        if before.kind == Kind.PUNCTUATION:
            is_list = self._is_own(before) and self._gaps[at - 1] < inf
            return not before.has_scripts and (gap < MAX_THIN_SPACE_EM or is_list)
        if before.kind in (*_SIGNS, Kind.OPENING, Kind.LARGE) or part.kind in (*_SIGNS, Kind.CLOSING, Kind.PUNCTUATION):
            return True
        if gap < WORD_SPACE_EM - MAX_UNEVEN_SPACE_EM or Kind.BAR in (before.kind, part.kind):
            return True
        if part.kind == Kind.OPENING:
            return self._is_own(part) or (
                before.kind in (Kind.FUNCTION, Kind.STRUCTURE) and gap < WORD_SPACE_EM + MIN_SPACE_EM / 2
            )
        if before.kind == Kind.FUNCTION or part.text == "mod" or part.kind == Kind.LARGE:
            return True
        if Kind.STRUCTURE in (before.kind, part.kind) or part.kind == Kind.FUNCTION:
            return gap < MAX_SCRIPT_GAP_EM
        sides = (before, part)
        return all(one.weight or one.kind in (Kind.SIGN, Kind.NAME, Kind.CLOSING) or self._is_own(one) for one in sides)

    def _trimmed(self, start: int, end: int) -> range:
        """Without the punctuation and the brackets of the sentence, and the marks of lists and notes."""
        parts, gaps = self.parts, self._gaps
        depth = sum([(part.kind == Kind.OPENING) - (part.kind == Kind.CLOSING) for part in parts[start:end]])
        while start < end:
            first, last = parts[start], parts[end - 1]
            is_marker = (
                gaps[start] == inf and first.text in "•∘∗⋆▷▶−⋅†‡" and gaps[start + 1] > MAX_SCRIPT_GAP_EM - MIN_SPACE_EM
            )
            if last.kind == Kind.PUNCTUATION or (
                last.kind == Kind.FUNCTION and not last.has_scripts and end - start > 1
            ):
                end -= 1
            elif first.kind in (Kind.PUNCTUATION, Kind.POSTFIX) or (is_marker and first.text):
                start += 1
            elif last.kind == Kind.CLOSING and depth < 0 and not (self._is_own(last) or last.has_scripts):
                end, depth = end - 1, depth + 1
            elif first.kind == Kind.OPENING and depth > 0 and not self._is_own(first):
                start, depth = start + 1, depth - 1
            elif last.kind == Kind.OPENING and gaps[end - 1] > MAX_THIN_SPACE_EM:
                end, depth = end - 1, depth - 1
            else:
                break
        return range(start, end)

    def _is_formula(self, found: range) -> bool:
        """Plain numbers, units and a lone sign or italic word are text."""
        parts, tokens = self.parts[found.start : found.stop], self._tokens
        weight = max([part.weight for part in parts])
        if weight == SURE:
            return not _is_unit(parts) and any(part.kind >= Kind.CLOSING for part in parts)
        if any(part.kind == Kind.STRUCTURE for part in parts):
            return len(self.rows[found.start].bases) > 1 or (
                tokens.is_typeset and parts[0].text == "" and _is_numeric(parts[0])
            )
        if not tokens.is_typeset or _is_unit(parts):
            return False
        operands = [part for part in parts if part.kind >= Kind.NUMBER]
        signs = [part for part in parts if part.kind in _SIGNS and part.text != "/"]
        if weight == LIKELY:
            letters = [part for part in parts if part.kind == Kind.LETTER]
            if any(part.has_scripts and len(part.text) == 1 for part in letters) or (signs and len(operands) > 1):
                return True
            if len(parts) == 1:
                is_variable = parts[0].face.alphabet == "italic" or self._is_own(parts[0])
                return bool(letters) and len(parts[0].text) == 1 and is_variable
            is_label = len(operands) == 1 and parts[-1].kind == Kind.CLOSING
            return (
                bool(letters)
                and not is_label
                and all(part.kind != Kind.PUNCTUATION or part is not parts[1] or part.text == "," for part in parts)
            )
        if not any(self._is_own(part) for part in parts):
            return False
        is_statement = any(part.kind == Kind.RELATION for part in parts[1:-1])
        is_tuple = parts[0].kind == Kind.OPENING and any(part.text == "," and part.face.is_maths for part in parts)
        is_applied = any(part.kind == Kind.FUNCTION or part.text == "∞" for part in parts)
        return len(parts) > 1 and (is_statement or is_tuple or is_applied)


def _is_numeric(part: Part) -> bool:
    return len(part.glyphs) <= 2 * MAX_MARK_CHARS


def _is_unit(parts: list[Part]) -> bool:
    """Whether the only letter is a Greek one that opens a word, as in "5 μm" or "25 °C"."""
    letters = [at for at, part in enumerate(parts) if part.weight]
    if len(letters) != 1 or any(part.kind == Kind.RELATION for part in parts[1:]):
        return False
    at = letters[0]
    return (
        parts[at].text == "μ"
        and not isinstance(parts[at].nodes[0], Scripts)
        and at + 1 < len(parts)
        and parts[at + 1].kind == Kind.NAME
    )
