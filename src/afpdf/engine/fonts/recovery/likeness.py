"""Whether a glyph could be a given character, judged by the box of its ink against PDFium's built-in fonts."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import numpy as np

from afpdf.engine.fonts.probe import InkBox, Probe
from afpdf.engine.fonts.recovery.layouts import Layout
from afpdf.engine.pdfium.native import Floats, Ints, pdfium

# How far text faces differ from the nearest model in the bottom, the top and the width of one letter.
BOTTOM_TOLERANCE_EM, TOP_TOLERANCE_EM, WIDTH_TOLERANCE_FACTOR = 0.09, 0.12, 1.45
# Added to both widths, so that thin strokes compare by their difference rather than their ratio.
WIDTH_PADDING_EM = 0.15
# An order is believed when this share of a font's glyphs fit it. Under a wrong order about half do.
MIN_FITTING_SHARE = 0.85
# Signs and accents vary more between typefaces than letters do.
MIN_REST_SHARE = 0.65
# Old-style digits are up to this far from the models. A glyph that is further off is not what its order says.
MAX_MISFIT = 2.2
# Fewer glyphs than this fit a wrong order by chance, unless each fits to within this share of the tolerances.
MIN_TELLING_GLYPHS, CLOSE_FIT = 8, 0.65

_DELETE = 0x7F
_TEXT_MODELS = (b"Times-Roman", b"Helvetica", b"Times-BoldItalic", b"Helvetica-Bold", b"Courier")
# Characters that the models lack, and one of their size and place.
_LOOKALIKES = {"∘": "•", "μ": "µ", "Δ": "∆", "Ω": "Ω", "ϵ": "ε", "≃": "≈", "∓": "±", "⟨": "(", "⟩": ")", "∥": "|"}


@cache
def _models() -> tuple[Probe, ...]:
    document = pdfium.FPDF_CreateNewDocument()
    fonts = [pdfium.FPDFText_LoadStandardFont(document, name) for name in (*_TEXT_MODELS, b"Symbol")]
    return tuple(Probe(document, font) for font in fonts)


def _proportions(ink: InkBox) -> tuple[float, float, float]:
    """The bottom, top and width of some ink, each in units of its tolerance."""
    width = math.log(ink.right - ink.left + WIDTH_PADDING_EM, WIDTH_TOLERANCE_FACTOR)
    return ink.bottom / BOTTOM_TOLERANCE_EM, ink.top / TOP_TOLERANCE_EM, width


@cache
def model_proportions(text: str) -> list[tuple[float, float, float]]:
    """The proportions of a text in each model that has it."""
    letters = unicodedata.normalize("NFKC", text) if "ﬀ" <= text <= "ﬄ" else text
    found = []
    for model in _models():
        inks = [ink for letter in letters if (ink := model.ink(letter) or model.ink(_LOOKALIKES.get(letter, letter)))]
        if inks and len(inks) == len(letters):
            right = sum(map(model.advance, letters[:-1])) + inks[-1].right
            found.append(
                _proportions(InkBox(inks[0].left, min(i.bottom for i in inks), right, max(i.top for i in inks)))
            )
    return found


@lru_cache(4096)
def misfit(ink: InkBox, text: str) -> float | None:
    """How unlike `text` the ink is, where 1 is the most that typefaces differ. `None` if there is no model."""
    if not (models := model_proportions(text)):
        return math.inf if text.isspace() else None
    if text == "~":  # which TeX's fonts set as high as the accent
        models = models + model_proportions("˜")
    bottom, top, width = _proportions(ink)
    return min([max(abs(bottom - f), abs(top - t), abs(width - w)) for f, t, w in models])


@cache
def _ascii_proportions() -> Floats:
    """By proportion, model and code. The last code stands for all beyond, and like the first ones fits nothing."""
    table = np.full((3, len(_models()), _DELETE + 1), math.inf)
    for code in range(ord("!"), _DELETE):
        found = model_proportions(chr(code))
        table[:, : len(found), code] = np.transpose(found)
    return table


def ascii_misfits(codes: Ints, inks: Floats) -> Floats:
    """The `misfit` of many glyphs at once, which is infinite for all but printable ASCII."""
    left, bottom, right, top = inks.T
    widths = np.log(right - left + WIDTH_PADDING_EM) / math.log(WIDTH_TOLERANCE_FACTOR)
    own = np.array((bottom / BOTTOM_TOLERANCE_EM, top / TOP_TOLERANCE_EM, widths))[:, None]
    misfits: Floats = np.abs(_ascii_proportions().take(codes, 2, mode="clip") - own).max(axis=0).min(axis=0)
    return misfits


def fitting_share(glyphs: Iterable[tuple[InkBox, str]]) -> float:
    """The share of glyphs that could be the text they claim to be."""
    misfits = [found for ink, text in glyphs if (found := misfit(ink, text)) is not None]
    return sum(found <= 1 for found in misfits) / len(misfits) if misfits else 1.0


def read_by_best_layout(inks: Mapping[int, InkBox], layouts: Iterable[Layout], *, fewest: int) -> Layout:
    """The texts of numbered glyphs under the layout that they fit best, or nothing if they fit none."""
    best: tuple[float, Layout] = (0.0, {})
    for layout in layouts:
        misfits = {n: found for n, ink in inks.items() if n in layout and (found := misfit(ink, layout[n])) is not None}
        # Many fonts begin in a customary order, and go their own way after ASCII.
        beginning = {n: found for n, found in misfits.items() if layout[n].isascii()}
        rest = [found for n, found in misfits.items() if n not in beginning]
        if len(beginning) >= MIN_TELLING_GLYPHS and sum(found <= 1 for found in rest) < MIN_REST_SHARE * len(rest):
            layout, misfits = {n: text for n, text in layout.items() if text.isascii()}, beginning
        score = _score(list(misfits.values()), fewest)
        if score > best[0]:
            best = score, {n: text for n, text in layout.items() if misfits.get(n, 0) <= MAX_MISFIT}
    return best[1]


def _score(misfits: list[float], fewest: int) -> float:
    telling = len(misfits) >= MIN_TELLING_GLYPHS
    fitting = [found for found in misfits if found <= (1 if telling else CLOSE_FIT)]
    if len(fitting) < max(fewest, len(misfits) * (MIN_FITTING_SHARE if telling else 1)):
        return 0
    return sum(2 - found for found in fitting) - (len(misfits) - len(fitting))
