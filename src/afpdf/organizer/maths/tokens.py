"""Find where a sheet may hold mathematics, and cut the glyphs there into parts."""

from __future__ import annotations

from codecs import utf_32_le_decode
from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from afpdf.model.geometry import Box
from afpdf.model.maths_fonts import is_maths_font
from afpdf.organizer.geometry.measures import CLOSE_PITCH_EM, LARGE_TYPE, MAX_BASELINE_JITTER_EM
from afpdf.organizer.lexicon import maths as signs
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import AXIS_EM, CAP_HEIGHT_EM, NEUTRAL, SURE, Face, Reading, face_of, read
from afpdf.organizer.maths.parts import Part
from afpdf.organizer.sheets.glyphs import GlyphArrays, Indices, Mask, stretch_ends
from afpdf.organizer.types.formula import UNKNOWN, Symbol, Words
from afpdf.organizer.types.line import ASCENT_EM, DESCENT_EM, MAX_KERN_EM, MIN_SPACE_EM, FontStyle

# All of a formula lies this close above or below one of its telling glyphs.
MAX_REACH_EM = 3
# And within so many words of one. What is further away is prose, and stays in one piece.
MAX_REACH_WORDS = 2
# A page full of formulas has a third as many telling glyphs. More are the marks of a chart.
MAX_SEEDS = 10_000
# The scripts of scripts are set at 50% to 60% of the text size.
MAX_LEAST_SIZE_RATIO = 0.62

_PLAIN, _LETTER, _DIGIT, _ACCENT, _GREEK, _SIGN, _RELATION, _SURE = range(8)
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


@cache
def _classes() -> NDArray[np.int8]:
    classes = np.zeros(0x1D801, np.int8)
    classes[0xC0:0x250] = classes[0x41:0x5B] = classes[0x61:0x7B] = classes[0x400:0x530] = _LETTER
    classes[0x30:0x3A] = _DIGIT
    classes[0x391:0x3F6] = classes[0xB5] = _GREEK
    classes[0x2190:0x2300] = classes[0x27C0:0x2800] = classes[[*map(ord, "+<>×÷±·")]] = _SIGN
    classes[[*map(ord, "=∈≡∝⊂⊆≠")]] = _RELATION
    classes[0x1D400:0x1D800] = classes[0x239B:0x23AF] = classes[[*map(ord, signs.LARGE_OPERATORS + "√ℎ")]] = _SURE
    classes[[*map(ord, signs.ACCENTS)]] = _ACCENT
    return classes


def may_hold_formulas(glyphs: GlyphArrays, fonts: Sequence[FontStyle], *, has_bars: bool) -> bool:
    """Most sheets do not, and are spared all other work."""
    if not len(glyphs) or any(is_maths_font(font.face) for font in fonts):
        return bool(len(glyphs))
    return bool(_classes().take(glyphs.codes, mode="clip").max() >= (_RELATION if has_bars else _SURE))


def find_tokens(glyphs: GlyphArrays, fonts: Sequence[FontStyle], bars: Sequence[Box]) -> Tokens | None:
    """Nothing for a sheet on which no glyph tells of mathematics."""
    faces = [face_of(font.face, font.bold, font.italic, font.monospace) for font in fonts]
    classes = _classes().take(glyphs.codes, mode="clip")
    has_maths_font = any(face.is_maths for face in faces)
    seeds = (classes == _SURE) | _beside_bars(glyphs, (classes == _RELATION).nonzero()[0], bars)
    if not has_maths_font and not seeds.any():
        return None

    def set_in(chosen: list[bool]) -> Mask:
        return np.array(chosen).take(glyphs.styles)

    is_letter = classes == _LETTER
    prose_style = int(np.bincount(glyphs.styles, is_letter).argmax())
    prose = faces[prose_style]
    own_font = set_in([face.is_maths or (face.is_tex_text and not prose.is_tex_text) for face in faces])
    variables = is_letter & set_in([face.has_variables for face in faces])
    telling = variables | (own_font & ((classes == _GREEK) | (classes >= _RELATION)))
    is_typeset = bool(telling.any())
    seeds |= telling
    if is_typeset:
        seeds |= set_in([face.alphabet == "sans" != prose.alphabet and face.is_tex_text for face in faces])
        seeds |= own_font & ~is_letter | (classes >= _GREEK) | _lone_letters(glyphs, is_letter, faces)
    elif not seeds.any():
        return None
    if np.count_nonzero(seeds) > MAX_SEEDS:
        return None
    near = _within_reach(glyphs, seeds, bars if is_typeset else ())
    cutter = _Cutter(glyphs, faces, fonts[prose_style].size)
    kept = (near & (classes != _ACCENT)).nonzero()[0]
    accents = (near & (classes == _ACCENT)).nonzero()[0]
    parts = cutter.parts(kept, *_cuts(glyphs.take(kept), classes[kept], seeds[kept], variables[kept]))
    marks = cutter.parts(accents, np.arange(len(accents)), np.zeros(len(accents), np.bool_))
    # Some fonts for mathematics have only the few letters that differ from those of the text.
    lone = [part.kind for part in parts if part.text in _LATIN_LETTERS and part.nodes[0] == _LATIN_LETTERS[part.text]]
    has_variables = lone.count(kinds.VARIABLE) > lone.count(kinds.WORD)
    return Tokens(parts, marks, prose, prose_style, is_typeset, has_variables)


def _beside_bars(glyphs: GlyphArrays, relations: Indices, bars: Sequence[Box]) -> Mask:
    """The relations that a fraction bar follows or precedes."""
    found = np.zeros(len(glyphs), np.bool_)
    if len(relations) and bars:
        ordered = sorted(bars, key=lambda bar: bar.y0)
        sizes = glyphs.sizes[relations]
        axes = glyphs.baselines[relations] - AXIS_EM * sizes
        tops = np.array([bar.y0 for bar in ordered])
        lows, highs = tops.searchsorted(axes - MIN_SPACE_EM * sizes), tops.searchsorted(axes + MIN_SPACE_EM * sizes)
        found[relations[lows < highs]] = True
    return found


def _lone_letters(glyphs: GlyphArrays, is_letter: Mask, faces: Sequence[Face]) -> Mask:
    """The italic and bold letters that are no part of a word."""
    joined = is_letter[1:] & is_letter[:-1] & (glyphs.styles[1:] == glyphs.styles[:-1])
    joined &= glyphs.x0[1:] - glyphs.x1[:-1] < MAX_KERN_EM * glyphs.sizes[1:]
    lone: Mask = is_letter & np.array([face.alphabet != "upright" for face in faces]).take(glyphs.styles)
    lone[1:] &= ~joined
    lone[:-1] &= ~joined
    return lone


def _within_reach(glyphs: GlyphArrays, seeds: Mask, bars: Sequence[Box]) -> Mask:
    heights = np.sort(np.concatenate((glyphs.baselines[seeds], [bar.y0 for bar in bars])))
    reach = MAX_REACH_EM * glyphs.sizes[seeds].max()
    firsts = np.concatenate(([0], (glyphs.baselines[1:] != glyphs.baselines[:-1]).nonzero()[0] + 1))
    baselines = glyphs.baselines[firsts]
    near: Mask = heights.searchsorted(baselines - reach) < heights.searchsorted(baselines + reach)
    return near.repeat(stretch_ends(firsts, len(glyphs)) - firsts)


def _cuts(glyphs: GlyphArrays, classes: NDArray[np.int8], seeds: Mask, variables: Mask) -> tuple[Indices, Mask]:
    """The first glyph of each part, and which parts are stretches of prose."""
    if not len(glyphs):
        return np.arange(0), seeds
    gaps = (glyphs.x0[1:] - glyphs.x1[:-1]) / glyphs.sizes[1:]
    shifts = np.abs(glyphs.baselines[1:] - glyphs.baselines[:-1]) > MAX_BASELINE_JITTER_EM * glyphs.sizes[1:]
    leaps = np.concatenate(([True], shifts | (np.abs(gaps) > 1)))
    parted = np.concatenate(([True], shifts | (gaps > MAX_KERN_EM) | (gaps < -1)))
    cuts = parted | variables | ((classes != _LETTER) & (classes != _DIGIT))
    cuts[1:] |= (classes[1:] != classes[:-1]) | (glyphs.styles[1:] != glyphs.styles[:-1])
    # Scripts and fractions tell of mathematics as well: they leave the baseline without starting a line.
    telling = seeds.copy()
    telling[1:] |= shifts & (gaps > -MAX_REACH_EM)
    words = parted.cumsum() - 1
    hot = np.bincount(words, telling) > 0
    is_prose = (np.convolve(hot, np.ones(2 * MAX_REACH_WORDS + 1))[MAX_REACH_WORDS:-MAX_REACH_WORDS] == 0)[words]
    cuts[1:] &= ~(is_prose[1:] & is_prose[:-1]) | leaps[1:]
    cuts[1:] &= glyphs.codes[1:] >> 4 != _VARIATION_SELECTORS
    firsts = cuts.nonzero()[0]
    return firsts, is_prose[firsts]


class _Cutter:
    def __init__(self, glyphs: GlyphArrays, faces: Sequence[Face], body_size: float) -> None:
        self._glyphs, self._faces, self._body_size = glyphs, faces, body_size

    def parts(self, which: Indices, firsts: Indices, are_prose: Mask) -> list[Part]:
        """The glyphs `which`, cut before each of `firsts`."""
        if not len(which):
            return []
        glyphs, faces, least = self._glyphs, self._faces, MAX_LEAST_SIZE_RATIO * self._body_size
        text, indices = utf_32_le_decode(glyphs.codes[which].tobytes())[0], which.tolist()
        ends, heads = stretch_ends(firsts, len(which)), which[firsts]
        x1s = np.maximum.reduceat(glyphs.x1[which], firsts)
        columns = firsts, ends, are_prose, glyphs.styles[heads], glyphs.x0[heads], x1s, glyphs.baselines[heads]
        spaced, offsets = self._spaced(which) if are_prose.any() else ("", firsts)
        sizes = glyphs.sizes[heads]
        rows = zip(*[column.tolist() for column in (*columns, sizes)], range(len(firsts)), strict=True)
        parts: list[Part] = []
        for start, end, is_prose, style, x0, x1, y, size, order in rows:
            face = faces[style]
            if is_prose:
                words = spaced[offsets[start] : offsets[end]].lstrip()
                one = Reading(words, (Words(words),), kinds.OTHER, NEUTRAL, CAP_HEIGHT_EM, DESCENT_EM)
            else:
                one = read(text[start:end], face)
            parts.append(
                Part(
                    one.text, one.nodes, one.kind, one.weight, face, x0, y - one.rise_em * size, x1,
                    y + one.drop_em * size, y, size, order, indices[start:end], False, size < least and not is_prose,
                )
            )  # fmt: skip
        tops, bottoms = glyphs.tops[heads], glyphs.bottoms[heads]
        misfits = abs(tops - glyphs.baselines[heads] + ASCENT_EM * sizes) + abs(bottoms - tops - sizes)
        has_ink = misfits > MAX_BASELINE_JITTER_EM * sizes
        hangs = np.array([face.is_extension for face in faces]).take(glyphs.styles[heads])
        for at in ((has_ink | hangs) & ~are_prose).nonzero()[0].tolist():
            if (part := parts[at]).text in _SIZED:
                if has_ink[at]:
                    self._fit(part, tops.item(at), bottoms.item(at))
                else:  # older evidence does not say how far it hangs below its origin
                    part.nodes, part.weight = (UNKNOWN,), SURE
        return parts

    def _spaced(self, which: Indices) -> tuple[str, Indices]:
        """The text of glyphs with a space at each gap, and where each glyph starts in it."""
        glyphs = self._glyphs
        widths = np.ones(len(which), np.intp)
        widths[1:] += glyphs.x0[which[1:]] - glyphs.x1[which[:-1]] > MIN_SPACE_EM * glyphs.sizes[which[1:]]
        offsets = np.concatenate(([0], widths.cumsum()))
        codes = np.full(offsets[-1], ord(" "), "<u4")
        codes[offsets[1:] - 1] = glyphs.codes[which]
        return utf_32_le_decode(codes.tobytes())[0], offsets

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
