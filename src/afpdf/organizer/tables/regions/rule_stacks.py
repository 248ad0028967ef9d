"""Group rulings into stacks: the horizontal rules of one length, with the vertical rules that touch them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from msgspec import Struct

from afpdf.model.geometry import Box
from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.measures import MIN_CELL_EM
from afpdf.organizer.tables.rulings import MAX_DASH_GAP_PT, Ruling

# Nothing narrower holds two columns.
MIN_WIDTH_EM = 4

_NEIGHBOURS = [(i, j) for i in (0, -1, 1) for j in (0, -1, 1)]


class RuleStack(Struct, eq=False):
    """The heights at which rules run from `x0` to `x1`. `frames` are its places, by how many fragments it held."""

    x0: float
    x1: float
    heights: list[float]
    vertical: list[Ruling]
    frames: dict[int, list[Box]] = {}

    @property
    def box(self) -> Box:
        return Box(self.x0, self.heights[0], self.x1, self.heights[-1])


def find_stacks(index: SheetIndex) -> list[RuleStack]:
    """The widest first, so that the short rules in a header are not taken for a table of their own."""
    if len(index.horizontal.members) + len(index.vertical.members) < 2:
        return []
    em = index.body_size
    parts = list(_parts(index, MIN_WIDTH_EM * em))
    stacks: list[RuleStack] = []
    known: dict[tuple[int, int], RuleStack] = {}
    slack = MIN_CELL_EM * em
    for part in sorted(parts, key=lambda part: part.x0 - part.x1):
        left, right = round(part.x0 / slack), round(part.x1 / slack)
        for i, j in _NEIGHBOURS:
            stack = known.get((left + i, right + j))
            if stack and abs(stack.x0 - part.x0) <= slack and abs(stack.x1 - part.x1) <= slack:
                stack.heights += part.heights
                stack.vertical += part.vertical
                break
        else:
            stacks.append(known.setdefault((left, right), part))
    for stack in stacks:
        stack.heights = sorted(set(stack.heights))
    return [stack for stack in stacks if len(stack.heights) > 1]


def _parts(index: SheetIndex, least_width: float) -> Iterator[RuleStack]:
    for horizontal, vertical in _connected(index.horizontal.members, index.vertical.members):
        x0, x1 = horizontal[0].start, horizontal[0].end
        if vertical:  # they come from right to left
            x0 = min(vertical[-1].at, *[one.start for one in horizontal])
            x1 = max(vertical[0].at, *[one.end for one in horizontal])
        if x1 - x0 >= least_width:
            heights = [one.at for one in horizontal if 2 * (one.end - one.start) >= x1 - x0]
            if vertical:
                heights += min([one.start for one in vertical]), max([one.end for one in vertical])
            yield RuleStack(x0, x1, heights, vertical)


def _connected(horizontal: list[Ruling], vertical: list[Ruling]) -> list[tuple[list[Ruling], list[Ruling]]]:
    """The groups of rulings that touch, in the order of their first horizontal one. Each has one."""
    if not vertical:
        return [([one], []) for one in horizontal]
    groups: list[tuple[list[int], int]] = []  # horizontal rulings by index, and vertical ones as bits
    lone = []
    taken = 0
    for at, met in enumerate(_meetings(horizontal, vertical)):
        if not met:
            lone.append(([at], 0))
            continue
        members, shared, other = [at], met & taken, len(groups)
        while shared:
            other -= 1
            if groups[other][1] & shared:
                earlier, bits = groups.pop(other)
                earlier += members
                members, met, shared = earlier, met | bits, shared & ~bits
        groups.append((members, met))
        taken |= met
    ordered = sorted(groups + lone, key=lambda group: min(group[0]))
    return [([horizontal[at] for at in members], [vertical[at] for at in _set_bits(bits)]) for members, bits in ordered]


def _meetings(horizontal: list[Ruling], vertical: list[Ruling]) -> Iterator[int]:
    """For each horizontal ruling, a bit for each vertical one that it meets."""
    gap, xs = MAX_DASH_GAP_PT, [one.at for one in vertical]
    ends = [(y, 1 << at) for at, one in enumerate(vertical) for y in (one.start - gap, one.end + gap)]
    ends.sort(reverse=True)
    passing = 0
    for one in horizontal:
        while ends and ends[-1][0] < one.at:
            passing ^= ends.pop()[1]
        yield passing and passing & (1 << bisect_right(xs, one.end + gap)) - (1 << bisect_left(xs, one.start - gap))


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        highest = bits.bit_length() - 1
        yield highest
        bits ^= 1 << highest
