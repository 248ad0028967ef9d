"""Find where a sheet may hold mathematics, and cut the glyphs there into parts."""

from __future__ import annotations

from codecs import utf_32_le_decode
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from afpdf.model.geometry import Box
from afpdf.model.maths_fonts import is_maths_font
from afpdf.organizer.geometry.measures import CLOSE_PITCH_EM, LARGE_TYPE, MAX_BASELINE_JITTER_EM
from afpdf.organizer.lexicon import maths as signs
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import AXIS_EM, SURE, Face, as_prose, face_of, read
from afpdf.organizer.maths.parts import Part
from afpdf.organizer.sheets.glyphs import GlyphArrays, Indices, Mask, stretch_ends
from afpdf.organizer.types.formula import UNKNOWN, Symbol
from afpdf.organizer.types.frame import Floats
from afpdf.organizer.types.line import ASCENT_EM, MAX_KERN_EM, MIN_SPACE_EM, FontStyle

# All of a formula lies this close above or below one of its telling glyphs.
MAX_REACH_EM = 3
# And within so many words of one. What is further away is prose, and stays in one piece.
MAX_REACH_WORDS = 2
# A page full of formulas has a third as many telling glyphs. More are the marks of a chart.
MAX_SEEDS = 10_000
# The scripts of scripts are set at 50% to 60% of the text size.
MAX_LEAST_SIZE_RATIO = 0.62

_PLAIN, _LETTER, _DIGIT, _ACCENT, _GREEK, _SIGN, _RELATION, _SURE = _CLASSES = range(8)
# What a glyph tells. Seeds count only if one of the last two shows that there are fonts for mathematics.
_SILENT, _SEED_IF_LONE, _SEED, _TELLING, _VARIABLE = range(5)
_VARIATION_SELECTORS = 0xFE0  # without their last digit
_LATIN_LETTERS = {letter: Symbol(letter, "italic") for letter in "bcdefghijklmnopqrstuvwxyz"}  # "a" is a word
_SIZED = frozenset(
    signs.OPENING
    + signs.CLOSING
    + signs.UPRIGHT_BARS
    + signs.LARGE_OPERATORS
    + "".join(signs.ENLARGED)
    + "/\\√⏞⏟⌠⌡⏐╭╮╯╰"
) | {*map(chr, range(ord("⎛"), ord("⎸"))), UNKNOWN.text}


class Tokens(Struct):
    """`is_typeset` if the sheet's mathematics has fonts of its own, so that even a lone italic letter may be some."""

    parts: list[Part]
    accents: list[Part]
    prose: Face
    prose_style: int
    is_typeset: bool
    has_variables: bool  # in a font of their own, so that the italic of the text is only emphasis


def _classes() -> NDArray[np.int8]:
    """The class of each code point."""
    classes = np.zeros(0x1D801, np.int8)
    classes[0xC0:0x250] = classes[0x41:0x5B] = classes[0x61:0x7B] = classes[0x400:0x530] = _LETTER
    classes[0x30:0x3A] = _DIGIT
    classes[0x391:0x3F6] = classes[0xB5] = _GREEK
    classes[0x2190:0x2300] = classes[0x27C0:0x2800] = classes[[*map(ord, "+<>×÷±·")]] = _SIGN
    classes[[*map(ord, "=∈≡∝⊂⊆≠")]] = _RELATION
    classes[0x1D400:0x1D800] = classes[0x239B:0x23AF] = classes[[*map(ord, signs.LARGE_OPERATORS + "√ℎ")]] = _SURE
    classes[[*map(ord, signs.ACCENTS)]] = _ACCENT
    return classes


_CLASS_OF = _classes()


def may_hold_formulas(glyphs: GlyphArrays, fonts: Sequence[FontStyle], *, has_bars: bool) -> bool:
    """Most sheets do not, and are spared all other work."""
    if not len(glyphs) or any(is_maths_font(font.face) for font in fonts):
        return bool(len(glyphs))
    return bool(_CLASS_OF.take(glyphs.codes, mode="clip").max() >= (_RELATION if has_bars else _SURE))


def find_tokens(glyphs: GlyphArrays, fonts: Sequence[FontStyle], bars: Sequence[Box]) -> Tokens | None:
    """Nothing for a sheet on which no glyph tells of mathematics."""
    faces = [face_of(font.face, font.bold, font.italic, font.monospace) for font in fonts]
    classes = _CLASS_OF.take(glyphs.codes, mode="clip")
    bar_tops = np.array([bar.y0 for bar in bars], np.float32)
    if not any(face.is_maths for face in faces) and not _plain_seeds(glyphs, classes, bar_tops).any():
        return None
    prose_style = int(np.bincount(glyphs.styles, classes == _LETTER).argmax())
    prose = faces[prose_style]
    table = np.frombuffer(b"".join([_roles(face, prose) for face in faces]), np.int8)
    roles = table.take(glyphs.styles * len(_CLASSES) + classes)
    is_typeset = bool(roles.max() >= _TELLING)
    seeds = (roles >= _SEED) | _lone_letters(glyphs, roles) if is_typeset else _plain_seeds(glyphs, classes, bar_tops)
    if not 0 < np.count_nonzero(seeds) <= MAX_SEEDS:
        return None
    reach = MAX_REACH_EM * glyphs.sizes[seeds].max()
    heights = np.concatenate((glyphs.baselines[seeds], bar_tops if is_typeset else bar_tops[:0]))
    cutter = _Cutter(glyphs, faces, fonts[prose_style].size)
    which, others, marks = np.arange(len(glyphs)), glyphs, []
    if len(accents := (classes == _ACCENT).nonzero()[0]):
        accents = accents[is_near(glyphs.baselines[accents], heights, reach)]
        ones = np.ones(len(accents), np.intp)
        marks = cutter.parts(accents, ones, ones == 0)
        which = (classes != _ACCENT).nonzero()[0]
        others, classes, seeds, roles = glyphs.take(which), classes[which], seeds[which], roles[which]
    if not len(which):
        return None
    firsts, is_prose = _cuts(others, classes, seeds, roles == _VARIABLE)
    lengths, baselines = stretch_ends(firsts, len(which)) - firsts, others.baselines[firsts]
    kept = is_near(baselines, heights, reach)
    # Whole lines of prose matter only to what reaches over several lines.
    idle = is_prose.copy()
    idle[1:] &= is_prose[:-1]
    idle[:-1] &= is_prose[1:]
    is_tall = glyphs.bottoms - glyphs.tops > LARGE_TYPE * glyphs.sizes
    edges = np.concatenate((glyphs.tops[is_tall], glyphs.bottoms[is_tall], bar_tops, glyphs.baselines[accents]))
    kept &= ~idle | is_near(baselines, edges, reach / 2)
    parts = cutter.parts(which[kept.repeat(lengths)], lengths[kept], is_prose[kept])
    # Some fonts for mathematics have only the few letters that differ from those of the text.
    lone = [part.kind for part in parts if part.text in _LATIN_LETTERS and part.nodes[0] == _LATIN_LETTERS[part.text]]
    has_variables = lone.count(kinds.VARIABLE) > lone.count(kinds.WORD)
    return Tokens(parts, marks, prose, prose_style, is_typeset, has_variables)


@lru_cache(maxsize=1024)
def _roles(face: Face, prose: Face) -> bytes:
    """What a glyph of each class tells in a face."""
    is_own = face.is_maths or (face.is_tex_text and not prose.is_tex_text)
    is_sans = face.alphabet == "sans" != prose.alphabet and face.is_tex_text
    roles = [_SEED if is_own or is_sans or one >= _GREEK else _SILENT for one in _CLASSES]
    if is_own:
        roles[_GREEK] = roles[_RELATION] = roles[_SURE] = _TELLING
    if face.has_variables:
        roles[_LETTER] = _VARIABLE
    elif not is_sans:
        roles[_LETTER] = _SILENT if face.alphabet == "upright" else _SEED_IF_LONE
    return bytes(roles)


def _plain_seeds(glyphs: GlyphArrays, classes: NDArray[np.int8], bar_tops: Floats) -> Mask:
    """What tells of mathematics in any font: its own signs, and relations that a fraction bar follows or precedes."""
    found: Mask = classes == _SURE
    relations = (classes == _RELATION).nonzero()[0]
    if len(relations) and len(bar_tops):
        sizes = glyphs.sizes[relations]
        axes = glyphs.baselines[relations] - AXIS_EM * sizes
        found[relations[is_near(axes, bar_tops, MIN_SPACE_EM * sizes)]] = True
    return found


def _lone_letters(glyphs: GlyphArrays, roles: NDArray[np.int8]) -> Mask:
    """The italic and bold letters that are no part of a word."""
    lone: Mask = roles == _SEED_IF_LONE
    apart = ~(lone[1:] & lone[:-1]) | (glyphs.styles[1:] != glyphs.styles[:-1])
    apart |= glyphs.x0[1:] - glyphs.x1[:-1] >= MAX_KERN_EM * glyphs.sizes[1:]
    lone[1:] &= apart
    lone[:-1] &= apart
    return lone


def is_near(places: Floats, marks: Floats, reach: float | Floats) -> Mask:
    """Which places lie within reach of one of the marks."""
    marks = np.sort(marks)
    near: Mask = marks.searchsorted(places - reach) < marks.searchsorted(places + reach)
    return near


def _cuts(glyphs: GlyphArrays, classes: NDArray[np.int8], seeds: Mask, variables: Mask) -> tuple[Indices, Mask]:
    """The first glyph of each part, and which parts are stretches of prose."""
    gaps = (glyphs.x0[1:] - glyphs.x1[:-1]) / glyphs.sizes[1:]
    steps = np.abs(glyphs.baselines[1:] - glyphs.baselines[:-1]) / glyphs.sizes[1:]
    shifts = steps > MAX_BASELINE_JITTER_EM
    leaps = shifts | (np.abs(gaps) > 1)
    parted = np.concatenate(([True], leaps | (gaps > MAX_KERN_EM)))
    cuts = parted | variables | ((classes != _LETTER) & (classes != _DIGIT))
    cuts[1:] |= (classes[1:] != classes[:-1]) | (glyphs.styles[1:] != glyphs.styles[:-1])
    # Scripts and fractions tell of mathematics as well: they leave the baseline without starting a line.
    seeds[1:] |= shifts & (gaps > -MAX_REACH_EM)
    words = parted.nonzero()[0]
    lengths = stretch_ends(words, len(glyphs)) - words
    hot = np.zeros(len(words) + 2 * MAX_REACH_WORDS, np.bool_)
    telling = words.searchsorted(seeds.nonzero()[0], "right") - 1
    for step in range(2 * MAX_REACH_WORDS + 1):
        hot[step:][telling] = True
    is_hot = hot[MAX_REACH_WORDS:-MAX_REACH_WORDS].repeat(lengths)
    cuts[1:] &= (is_hot[1:] | is_hot[:-1] | leaps) & (glyphs.codes[1:] >> 4 != _VARIATION_SELECTORS)
    firsts = cuts.nonzero()[0]
    return firsts, ~is_hot[firsts]


class _Cutter:
    def __init__(self, glyphs: GlyphArrays, faces: Sequence[Face], body_size: float) -> None:
        self._glyphs, self._faces, self._body_size = glyphs, faces, body_size

    def parts(self, which: Indices, lengths: Indices, are_prose: Mask) -> list[Part]:
        """The glyphs `which`, cut into parts of these lengths."""
        if not len(which):
            return []
        glyphs, faces, least = self._glyphs, self._faces, MAX_LEAST_SIZE_RATIO * self._body_size
        ends = lengths.cumsum()
        firsts = ends - lengths
        heads, indices, x1s = which[firsts], which.tolist(), glyphs.x1[which]
        styles, sizes = glyphs.styles[heads], glyphs.sizes[heads]
        columns = ends, are_prose, styles, glyphs.x0[heads], np.maximum.reduceat(x1s, firsts), glyphs.baselines[heads]
        texts = self._texts(which, firsts, x1s)
        parts: list[Part] = []
        start = order = 0
        for text, end, is_prose, style, x0, x1, y, size in zip(
            texts, *[column.tolist() for column in (*columns, sizes)], strict=True
        ):
            face = faces[style]
            one = as_prose(text) if is_prose else read(text, face)
            parts.append(
                Part(
                    one.text, one.nodes, one.kind, one.weight, face, x0, y - one.rise_em * size, x1,
                    y + one.drop_em * size, y, size, order, indices[start:end], False, size < least and not is_prose,
                    0, False, False,
                )
            )  # fmt: skip
            start, order = end, order + 1
        tops, bottoms = glyphs.tops[heads], glyphs.bottoms[heads]
        misfits = abs(tops - columns[-1] + ASCENT_EM * sizes) + abs(bottoms - tops - sizes)
        has_ink = misfits > MAX_BASELINE_JITTER_EM * sizes
        hangs = np.array([face.is_extension for face in faces]).take(styles)
        for at in ((has_ink | hangs) & ~are_prose).nonzero()[0].tolist():
            if (part := parts[at]).text in _SIZED:
                if has_ink[at]:
                    self._fit(part, tops.item(at), bottoms.item(at))
                else:  # older evidence does not say how far it hangs below its origin
                    part.nodes, part.weight = (UNKNOWN,), SURE
        return parts

    def _texts(self, which: Indices, firsts: Indices, x1s: Floats) -> list[str]:
        """That of each part, with a space at each gap."""
        glyphs = self._glyphs
        widths = np.ones(len(which), np.intp)
        widths[1:] += glyphs.x0[which[1:]] - x1s[:-1] > MIN_SPACE_EM * glyphs.sizes[which[1:]]
        widths[firsts] = 2
        places = widths.cumsum() - 1
        codes = np.full(places[-1] + 1, ord(" "), "<u4")
        codes[places], codes[places[firsts] - 1] = np.maximum(glyphs.codes[which], 1), 0
        return utf_32_le_decode(codes.tobytes())[0].split("\0")[1:]

    def _fit(self, part: Part, top: float, bottom: float) -> None:
        """Give a symbol the height of its ink."""
        part.y0, part.y1 = top, bottom
        if part.kind == kinds.LARGE and part.size > LARGE_TYPE * self._body_size:  # a letter's size, scaled up
            part.size = self._body_size
        part.centre_on((top + bottom) / 2)
        if large := signs.ENLARGED.get(part.text):
            part.text, part.kind = large, kinds.LARGE
        part.nodes, part.weight = (Symbol(part.text, tall=part.kind <= kinds.BAR),), SURE
        if part.text == "√" and bottom - top > CLOSE_PITCH_EM * part.size:  # it means nothing without its bar
            part.nodes = (UNKNOWN,)
