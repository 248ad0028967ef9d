"""Group rulings into stacks: the level rules of one length, with the upright rules that touch them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from afpdf.organizer.tables.regions.rulings import Ruling
from afpdf.organizer.tables.structure.area import Surface

# Rules that are meant to meet may stop this short of each other.
MAX_JOINT_GAP_PT = 2.5
# Nothing narrower holds two columns.
MIN_WIDTH_EM = 4
# The rules of one table end this close to each other.
SAME_EDGE_EM = 0.8

_NEIGHBOURS = [(i, j) for i in (0, -1, 1) for j in (0, -1, 1)]


class RuleStack(Struct, eq=False):
    """The heights at which rules run from `x0` to `x1`."""

    x0: float
    x1: float
    levels: list[float]
    upright: list[Ruling]


def find_stacks(surface: Surface) -> list[RuleStack]:
    """The widest first, so that the short rules in a header are not taken for a table of their own."""
    if not surface.level.members:
        return []
    em = surface.body_size
    parts = [part for part in _parts(surface) if part.x1 - part.x0 >= MIN_WIDTH_EM * em]
    stacks: list[RuleStack] = []
    known: dict[tuple[int, int], RuleStack] = {}
    slack = SAME_EDGE_EM * em
    for part in sorted(parts, key=lambda part: part.x0 - part.x1):
        left, right = round(part.x0 / slack), round(part.x1 / slack)
        for i, j in _NEIGHBOURS:
            stack = known.get((left + i, right + j))
            if stack and abs(stack.x0 - part.x0) <= slack and abs(stack.x1 - part.x1) <= slack:
                stack.levels += part.levels
                stack.upright += part.upright
                break
        else:
            stacks.append(known.setdefault((left, right), part))
    return stacks


def _parts(surface: Surface) -> Iterator[RuleStack]:
    for level, upright in _connected(surface.level.members, surface.upright.members):
        if not upright:
            yield RuleStack(level[0].start, level[0].end, [level[0].at], upright)
            continue
        x0 = min([one.start for one in level] + [one.at for one in upright])
        x1 = max([one.end for one in level] + [one.at for one in upright])
        ends = [min([one.start for one in upright]), max([one.end for one in upright])]
        yield RuleStack(x0, x1, ends + [one.at for one in level if 2 * (one.end - one.start) >= x1 - x0], upright)


def _connected(level: list[Ruling], upright: list[Ruling]) -> list[tuple[list[Ruling], list[Ruling]]]:
    """The groups of rulings that touch, in the order of their first level one. Each has one."""
    if not upright:
        return [([one], []) for one in level]
    groups: list[tuple[list[int], int]] = []  # level rulings by index, and upright ones as bits
    lone = []
    taken = 0
    for at, met in enumerate(_meetings(level, upright)):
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
    return [([level[at] for at in members], [upright[at] for at in _set_bits(bits)]) for members, bits in ordered]


def _meetings(level: list[Ruling], upright: list[Ruling]) -> list[int]:
    """For each level ruling, a bit for each upright one that it meets."""
    y, left, right = np.array([(one.at, one.start, one.end) for one in level], np.float32).T[:, :, None]
    x, top, bottom = np.array([(one.at, one.start, one.end) for one in upright], np.float32).T
    gap = MAX_JOINT_GAP_PT
    meets = (x >= left - gap) & (x <= right + gap) & (y >= top - gap) & (y <= bottom + gap)
    packed, size = np.packbits(meets, axis=1, bitorder="little").tobytes(), (len(upright) + 7) // 8
    return [int.from_bytes(packed[start : start + size], "little") for start in range(0, len(packed), size)]


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        highest = bits.bit_length() - 1
        yield highest
        bits ^= 1 << highest
