"""A formula as a tree."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from afpdf.model.article import Region
from afpdf.model.geometry import Box
from afpdf.organizer.types.frame import Frame

Alphabet = Literal["italic", "upright", "bold", "bold_italic", "calligraphic", "blackboard", "fraktur", "sans", "mono"]


class Symbol(Struct, frozen=True, gc=False):
    """Letters, digits or a sign. `tall` is for a bracket that is set larger and has no partner."""

    text: str
    alphabet: Alphabet = "upright"
    tall: bool = False


class Words(Struct, frozen=True, gc=False):
    """Text within a formula, with the spaces that set it off."""

    text: str
    alphabet: Alphabet = "upright"


class Gap(Struct, frozen=True, gc=False):
    """The wide space between two statements on a row."""


class Scripts(Struct, frozen=True, gc=False):
    """`stacked` scripts stand under and over their base, as limits do."""

    base: Nodes
    below: Nodes
    above: Nodes
    stacked: bool = False


class Fraction(Struct, frozen=True, gc=False):
    """Without a bar, it is a binomial coefficient in its brackets."""

    numerator: Nodes
    denominator: Nodes
    has_bar: bool = True


class Root(Struct, frozen=True, gc=False):
    body: Nodes
    degree: Nodes = ()


class Accent(Struct, frozen=True, gc=False):
    """`mark` is a combining character or a horizontal brace."""

    mark: str
    body: Nodes


class Fenced(Struct, frozen=True, gc=False):
    """What tall brackets enclose. One of them may be missing."""

    left: str
    body: Nodes
    right: str


class Matrix(Struct, frozen=True, gc=False):
    """Rows of cells. Outside brackets, it is the lines of a limit."""

    rows: tuple[tuple[Nodes, ...], ...]


Node = Symbol | Words | Gap | Scripts | Fraction | Root | Accent | Fenced | Matrix
Nodes = tuple[Node, ...]

# Stands in a tree for a glyph that cannot be read or placed, and makes the whole formula uncertain.
UNKNOWN = Symbol("\ufffd")


class FormulaTree(Struct, eq=False, gc=False):
    """A formula, or as much of it as stands on one line."""

    nodes: Nodes
    box: Box
    page: int
    frame: Frame

    @property
    def region(self) -> Region:
        return Region(self.page, Box(*[round(edge, 2) for edge in self.frame.to_page(self.box)]))
