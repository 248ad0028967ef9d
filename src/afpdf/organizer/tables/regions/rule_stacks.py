"""Group rulings into stacks: the horizontal rules of one length, with the vertical rules that touch them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from afpdf.organizer.tables.area import SheetIndex
from afpdf.organizer.tables.measures import MIN_CELL_EM
from afpdf.organizer.tables.rulings import MAX_DASH_GAP_PT, Ruling

# Nothing narrower holds two columns.
MIN_WIDTH_EM = 4

_NEIGHBOURS = [(i, j) for i in (0, -1, 1) for j in (0, -1, 1)]


class RuleStack(Struct, eq=False):
    """The heights at which rules run from `x0` to `x1`."""

    x0: float
    x1: float
    heights: list[float]
    vertical: list[Ruling]


def find_stacks(index: SheetIndex) -> list[RuleStack]:
    """The widest first, so that the short rules in a header are not taken for a table of their own."""
    if not index.horizontal.members:
        return []
    em = index.body_size
    parts = [part for part in _parts(index) if part.x1 - part.x0 >= MIN_WIDTH_EM * em]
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
    return stacks


def _parts(index: SheetIndex) -> Iterator[RuleStack]:
    for horizontal, vertical in _connected(index.horizontal.members, index.vertical.members):
        if not vertical:
            yield RuleStack(horizontal[0].start, horizontal[0].end, [horizontal[0].at], vertical)
            continue
        x0 = min([one.start for one in horizontal] + [one.at for one in vertical])
        x1 = max([one.end for one in horizontal] + [one.at for one in vertical])
        ends = [min([one.start for one in vertical]), max([one.end for one in vertical])]
        yield RuleStack(x0, x1, ends + [one.at for one in horizontal if 2 * (one.end - one.start) >= x1 - x0], vertical)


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


def _meetings(horizontal: list[Ruling], vertical: list[Ruling]) -> list[int]:
    """For each horizontal ruling, a bit for each vertical one that it meets."""
    y, left, right = np.array([(one.at, one.start, one.end) for one in horizontal], np.float32).T[:, :, None]
    x, top, bottom = np.array([(one.at, one.start, one.end) for one in vertical], np.float32).T
    gap = MAX_DASH_GAP_PT
    meets = (x >= left - gap) & (x <= right + gap) & (y >= top - gap) & (y <= bottom + gap)
    packed, size = np.packbits(meets, axis=1, bitorder="little").tobytes(), (len(vertical) + 7) // 8
    return [int.from_bytes(packed[start : start + size], "little") for start in range(0, len(packed), size)]


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        highest = bits.bit_length() - 1
        yield highest
        bits ^= 1 << highest
